//! A game in progress, and the commands of its prompt.

use std::path::Path;
use std::sync::Arc;

use crate::cli::context::Context;
use crate::cli::walkthrough::Staged;
use crate::error::{Error, Result};
use crate::input::{counted, is_space, quote, read_text};
use crate::puzzles::{Builtin, Engine, Expert};
use crate::{Limits, Move, Size, Solver, Status};

/// Where there is an expert to fall back on, a hint looks no further than this for the optimum.
const HINT_NODES: u64 = 2_000_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flow {
    Continue,
    Quit,
}

pub(super) struct Game<'a, P: Engine> {
    puzzle: &'a Arc<P>,
    context: &'a Context,
    solver: Solver<P>,
    expert: Option<Box<dyn Expert<P::State>>>,
    /// The state after each line, with the moves made so far. The first is the start.
    history: Vec<(P::State, usize)>,
}

impl<'a, P: Engine> Game<'a, P> {
    pub(super) fn new(puzzle: &'a Arc<P>, start: P::State, context: &'a Context) -> Result<Self> {
        let store = context.store()?;
        let solver = Solver::shared(puzzle, &context.options(&store, None))?;
        let expert = P::EXPERT_METHOD.map(|_| puzzle.expert(&store)).transpose()?.flatten();
        Ok(Self { puzzle, context, solver, expert, history: vec![(start, 0)] })
    }

    pub(super) fn greet(&self) -> Result<()> {
        if let Some(reason) = self.puzzle.why_unsolvable(self.state()) {
            self.context.console.note(&format!("this state is unsolvable: {reason}"));
        }
        self.say(&format!("Moves: {}. Type `help` for the commands.", self.puzzle.notation()))?;
        self.draw()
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
            ("undo", "") if self.history.len() == 1 => Err(Error::invalid("nothing to undo")),
            ("undo", "") => self.go_back_to(self.history.len() - 1),
            ("reset", "") => self.go_back_to(1),
            ("save", path) => self.save(path.trim_matches(['"', '\''])),
            ("hint" | "solve", "") if self.puzzle.is_goal(self.state()) => {
                self.say("Already solved.")
            }
            ("hint", "") => self.hint(),
            ("solve", "") => self.solve(),
            ("h", "") if self.expert.is_some() => self.hand_over(),
            _ => match self.puzzle.apply_text(self.state(), line) {
                Ok((state, length)) => self.advance(state, length),
                Err(reason) => Err(Error::Invalid(format!("{reason}; nothing was changed"))),
            },
        };
        match done {
            Err(Error::Invalid(reason)) => self.context.console.error(&reason),
            other => other?,
        }
        Ok(Flow::Continue)
    }

    fn state(&self) -> &P::State {
        &self.history[self.history.len() - 1].0
    }

    fn moves_made(&self) -> usize {
        self.history[self.history.len() - 1].1
    }

    fn say(&self, line: &str) -> Result<()> {
        self.context.console.print(&format!("{line}\n"))
    }

    fn draw(&self) -> Result<()> {
        let verdict = if self.puzzle.is_goal(self.state()) { "Solved, after " } else { "" };
        let picture = self.puzzle.draw(self.state(), self.context.console.colour);
        self.say(&format!("\n{picture}\n{verdict}{}.", counted(self.moves_made(), "move")))
    }

    fn advance(&mut self, state: P::State, length: usize) -> Result<()> {
        self.history.push((state, self.moves_made() + length));
        self.draw()
    }

    fn go_back_to(&mut self, lines: usize) -> Result<()> {
        self.history.truncate(lines);
        self.draw()
    }

    fn help(&self) -> Result<()> {
        let method = P::EXPERT_METHOD.filter(|_| self.expert.is_some());
        let hand_over =
            method.map(|method| format!("h          hand over: finish by the {method} method\n"));
        self.say(&format!(
            "MOVES      {}\n\
             undo       take back the last line\n\
             reset      go back to the start\n\
             hint       suggest what to play next\n\
             solve      play a shortest solution; Ctrl-C stops the search\n\
             {}\
             save FILE  write the state to a file\n\
             quit       leave",
            self.puzzle.notation(),
            hand_over.unwrap_or_default()
        ))
    }

    /// Replaces only what an earlier `save` could have written.
    fn save(&self, path: &str) -> Result<()> {
        if path.is_empty() {
            return Err(Error::invalid("save needs the name of a file"));
        }
        let holds_one_state = || {
            read_text(Path::new(path), Size::mib(1)).is_ok_and(|text| {
                let is_saved = |state| self.puzzle.format_state(&state) == text.trim();
                text.trim().is_empty() || self.puzzle.parse_state(&text).is_ok_and(is_saved)
            })
        };
        if Path::new(path).is_file() && !holds_one_state() {
            return Err(Error::invalid(format!(
                "{} holds more than a saved state: choose another name",
                quote(path)
            )));
        }
        let written = std::fs::write(path, self.puzzle.format_state(self.state()) + "\n");
        written.map_err(|why| Error::invalid(format!("cannot write {}: {why}", quote(path))))?;
        self.say(&format!("Saved to {}.", quote(path)))
    }

    /// A shortest solution, unless a limit is met.
    fn shortest(&self, solver: &Solver<P>, limits: Limits) -> Result<Option<Vec<Move>>> {
        match solver.solve_within(self.state(), limits)?.status {
            Status::Solved(moves) => Ok(Some(moves)),
            Status::Unsolvable(reason) => Err(Error::invalid(format!("unsolvable: {reason}"))),
            Status::Limit(_) => Ok(None),
        }
    }

    fn stages(&self) -> Result<Staged<P::State>> {
        match (&self.expert, self.puzzle.why_unsolvable(self.state())) {
            (_, Some(reason)) => Err(Error::invalid(format!("unsolvable: {reason}"))),
            (Some(expert), _) => Staged::solve(&**self.puzzle, &**expert, self.state()),
            (None, _) => Err(Error::invalid("no solution was found")),
        }
    }

    fn hint(&self) -> Result<()> {
        let shortest = if self.expert.is_some() {
            let blind = Solver::breadth_first(self.puzzle, Size::mib(64), self.context.store()?);
            self.shortest(&blind, Limits { max_nodes: Some(HINT_NODES), ..Limits::default() })?
        } else {
            self.shortest(&self.solver, Limits::default())?
        };
        if let Some(moves) = shortest {
            let (first, all) =
                (self.puzzle.format_moves(&moves[..1]), counted(moves.len(), "move"));
            return self.say(&format!("Hint: {first} starts a shortest solution, of {all}."));
        }
        let staged = self.stages()?;
        let next = staged.stages().find(|stage| !stage.moves.is_empty());
        next.map_or(Ok(()), |next| {
            self.say(&format!("Hint: {} ({}: {}).", next.moves, next.name, next.goal))
        })
    }

    fn solve(&mut self) -> Result<()> {
        let moves = self.shortest(&self.solver, Limits::default())?;
        let end = moves.as_ref().and_then(|moves| self.puzzle.apply_all(self.state(), moves));
        let (moves, end) = moves.zip(end).ok_or_else(|| Error::invalid("no solution was found"))?;
        self.say(&format!("A shortest solution: {}", self.puzzle.format_moves(&moves)))?;
        self.advance(end, moves.len())
    }

    fn hand_over(&mut self) -> Result<()> {
        let (staged, mut text) = (self.stages()?, String::new());
        staged.write(&**self.puzzle, None, Some(self.context.console.colour), &mut text);
        self.context.console.print(&text)?;
        self.history.push((staged.end().clone(), self.moves_made() + staged.length()));
        Ok(())
    }
}
