//! `patdb play`.

mod game;

use std::sync::Arc;

use super::PuzzleCommand;
use crate::Error;
use crate::cli::arguments::PuzzleArguments;
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::source;
use crate::error::Result;
use crate::input::lines;
use crate::puzzles::Engine;
use crate::puzzles::Random;
use game::{Flow, Game};
use rustyline::error::ReadlineError;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

/// Play a puzzle at a prompt, with undo, hints and a solver at hand
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  patdb play cube --state \"R U F2\"")]
pub(crate) struct Play {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// Start from the first instance in this file [default: a random state]
    file: Option<PathBuf>,
    /// Start from this state
    #[arg(long, value_name = "TEXT", conflicts_with = "file")]
    state: Option<String>,
    /// The seed of the random state [default: drawn, and shown]
    #[arg(long, value_name = "S", conflicts_with_all = ["file", "state"])]
    seed: Option<u64>,
}

impl Play {
    fn start<P: Engine>(&self, puzzle: &P, context: &Context) -> Result<P::State> {
        let path = match (&self.state, &self.file) {
            (Some(text), _) => return source::parse_state(puzzle, text, context),
            (_, None) => return puzzle.random_state(&mut Random::new(context.seed(self.seed))),
            (_, Some(path)) if path.as_os_str() == "-" => {
                return Err(Error::invalid("play reads moves from standard input: use --state"));
            }
            (_, Some(path)) => path,
        };
        let mut stream = crate::input::Instances::from_file(path, puzzle.reader())?;
        while let Some(found) = stream.next_batch(2)? {
            if found.instances.len() > 1 {
                context.console.note(&format!("playing the first instance of {}", stream.name()));
            }
            if let Some(first) = found.instances.into_iter().next() {
                let located = |why| format!("{}, line {}: {why}", stream.name(), first.line);
                return first.state.map_err(|why| Error::Invalid(located(why)));
            }
        }
        Err(Error::invalid(format!("{} holds no instance", stream.name())))
    }
}

impl PuzzleCommand for Play {
    fn puzzle(&self) -> &PuzzleArguments {
        &self.puzzle
    }

    fn uses_expert(&self) -> bool {
        true
    }

    fn run<P: Engine>(&self, puzzle: Arc<P>, context: &Context) -> Result<Exit> {
        context.require_text("play")?;
        let mut game = Game::new(&puzzle, self.start(&*puzzle, context)?, context)?;
        game.greet()?;
        if io::stdin().is_terminal() {
            prompt(&mut game, context)?;
        } else {
            for line in lines(io::stdin(), "standard input") {
                if game.obey(&line?)? == Flow::Quit {
                    break;
                }
            }
        }
        Ok(Exit::Done)
    }
}

/// At the prompt, Ctrl-C drops the line or stops the search, and Ctrl-D ends the game.
fn prompt<P: Engine>(game: &mut Game<'_, P>, context: &Context) -> Result<()> {
    let broken = |why| Error::io("read from the terminal")(io::Error::other(why));
    let mut editor = rustyline::DefaultEditor::new().map_err(broken)?;
    loop {
        let line = match editor.readline("> ") {
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Interrupted) => continue,
            line => line.map_err(broken)?,
        };
        editor.add_history_entry(&line).map_err(broken)?;
        // Pasted lines arrive together.
        for line in line.split(['\n', '\r']) {
            match game.obey(line) {
                Ok(Flow::Quit) => return Ok(()),
                Ok(Flow::Continue) => {}
                Err(Error::Table(error)) => {
                    context.monitor.resume();
                    context.console.error(&error.to_string());
                    break;
                }
                Err(error) => return Err(error),
            }
        }
    }
}
