//! A game in progress, and the commands of its prompt.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use patdb::text::{counted, is_space, lines, quote};
use patdb::{ApplyRecord, Error, Input, Method, Outcome, Position, SolveOptions, Toolkit};

use crate::{Context, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Continue,
    Quit,
}

pub(super) struct Game<'a> {
    toolkit: &'a Toolkit,
    context: &'a Context,
    has_corners_first: bool,
    /// The position after each line. The first is the start.
    history: Vec<Position>,
}

fn refuse<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::Invalid(reason.into()))
}

impl<'a> Game<'a> {
    /// Greets the player, and draws the start.
    pub(super) fn start(toolkit: &'a Toolkit, input: Input, context: &'a Context) -> Result<Self> {
        let start = toolkit.apply(Some(input), "")?;
        if let Some(reason) = start.why_unsolvable() {
            context.console.note(&format!("this state is unsolvable: {reason}"));
        }
        let has_corners_first = toolkit.methods().contains(&Method::CornersFirst);
        let game = Self { toolkit, context, has_corners_first, history: vec![start] };
        game.say(&format!("Moves: {}. Type `help` for the commands.", toolkit.move_help()))?;
        game.draw().map(|()| game)
    }

    /// Carries out one line. A mistyped one is reported, and changes nothing.
    pub(super) fn obey(&mut self, line: &str) -> Result<Flow> {
        let line = line.trim_matches(is_space);
        let (word, rest) = line.split_once(is_space).unwrap_or((line, ""));
        let rest = rest.trim_matches(is_space);
        let rest = if rest.starts_with('#') || rest.starts_with("// ") { "" } else { rest };
        let done = match (word.to_ascii_lowercase().as_str(), rest) {
            _ if line.is_empty() || line.starts_with('#') => Ok(()),
            ("quit" | "exit", "") => return Ok(Flow::Quit),
            ("help" | "?", "") => self.help(),
            ("undo", "") if self.history.len() == 1 => refuse("nothing to undo"),
            ("undo", "") => self.go_back_to(self.history.len() - 1),
            ("reset", "") => self.go_back_to(1),
            ("save", path) => self.save(path.trim_matches(['"', '\''])),
            ("hint" | "solve", "") if self.now().record().solved => self.say("Already solved."),
            ("hint", "") => self.hint(),
            ("solve", "") => self.solve(Method::Fast),
            ("h", "") if self.has_corners_first => self.solve(Method::CornersFirst),
            _ => match self.play(line) {
                Ok(()) => self.draw(),
                Err(reason) => refuse(format!("{reason}; nothing was changed")),
            },
        };
        match done {
            Err(Error::Invalid(reason)) => self.context.console.error(&reason),
            other => other?,
        }
        Ok(Flow::Continue)
    }

    fn now(&self) -> &Position {
        &self.history[self.history.len() - 1]
    }

    fn say(&self, line: &str) -> Result<()> {
        self.context.console.print(&format!("{line}\n"))
    }

    fn draw(&self) -> Result<()> {
        let ApplyRecord { solved, length, .. } = self.now().record();
        let picture = self.now().draw(self.context.console.colour);
        let verdict = if solved { "Solved, after " } else { "" };
        self.say(&format!("\n{picture}\n{verdict}{}.", counted(length, "move")))
    }

    fn play(&mut self, moves: &str) -> Result<()> {
        self.history.push(self.now().after(moves)?);
        Ok(())
    }

    fn go_back_to(&mut self, lines: usize) -> Result<()> {
        self.history.truncate(lines);
        self.draw()
    }

    fn help(&self) -> Result<()> {
        let hand_over = "h          hand over: finish by the corners-first method\n";
        self.say(&format!(
            "MOVES      {}\n\
             undo       take back the last line\n\
             reset      go back to the start\n\
             hint       suggest what to play next\n\
             solve      play a short solution: a shortest, if that is quickly proved\n\
             {}\
             save FILE  write the state to a file\n\
             quit       leave",
            self.toolkit.move_help(),
            if self.has_corners_first { hand_over } else { "" }
        ))
    }

    /// Replaces only what an earlier `save` could have written.
    fn save(&self, path: &str) -> Result<()> {
        if path.is_empty() {
            return refuse("save needs the name of a file");
        }
        let holds_one_state = || {
            let text: Result<String> = lines(File::open(path).ok()?.take(1 << 20), path)
                .map(|line| Ok(line? + "\n"))
                .collect();
            let text = text.ok()?.trim().to_owned();
            Some(
                text.is_empty()
                    || self.toolkit.apply(Some(Input::state(&text)), "").ok()?.record().state
                        == text,
            )
        };
        if Path::new(path).is_file() && holds_one_state() != Some(true) {
            return refuse(format!(
                "{} holds more than a saved state: choose another name",
                quote(path)
            ));
        }
        match std::fs::write(path, format!("{}\n", self.now().record().state)) {
            Ok(()) => self.say(&format!("Saved to {}.", quote(path))),
            Err(why) => refuse(format!("cannot write {}: {why}", quote(path))),
        }
    }

    fn hint(&self) -> Result<()> {
        let hint = self.now().hint()?;
        hint.map_or(Ok(()), |hint| self.say(&format!("Hint: {hint}.")))
    }

    fn solve(&mut self, method: Method) -> Result<()> {
        let mut options = SolveOptions::default();
        (options.method, options.colour) = (method, self.context.console.colour);
        options.show = method == Method::CornersFirst;
        let mut answer = self.now().solve(&options)?;
        if answer.status == Outcome::Limit {
            answer = self.now().solve(&SolveOptions::default())?;
        }
        let Some(moves) = &answer.solution else { return refuse(answer.error.unwrap_or_default()) };
        self.play(moves)?;
        if options.show {
            return self.context.console.print(&answer.to_string());
        }
        let is_shortest = answer.optimal == Some(true);
        let quality =
            if is_shortest { "shortest solution" } else { "solution, not proved shortest" };
        self.say(&format!("A {quality}: {moves}"))?;
        self.draw()
    }
}
