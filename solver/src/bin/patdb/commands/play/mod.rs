//! `patdb play`.

mod game;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use game::{Flow, Game};
use patdb::{Error, Input, ScrambleOptions, Toolkit};
use rustyline::error::ReadlineError;

use crate::arguments::PuzzleArguments;
use crate::{Context, Exit, Result, io_error};

/// Play a puzzle at a prompt, with undo, hints and a solver at hand
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  patdb play cube --state \"R U F2\"")]
pub(crate) struct Play {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// Start from the first instance in this file [default: a random state]
    file: Option<PathBuf>,
    /// The file's column or JSON field that holds the state [default: found by its name]
    #[arg(long, value_name = "NAME", requires = "file", conflicts_with_all = ["state", "seed"])]
    column: Option<String>,
    /// Start from this state
    #[arg(long, value_name = "TEXT", conflicts_with = "file", allow_hyphen_values = true)]
    state: Option<String>,
    /// The seed of the random state [default: drawn, and shown]
    #[arg(long, value_name = "S", conflicts_with_all = ["file", "state"])]
    seed: Option<u64>,
}

impl Play {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        let toolkit = self.puzzle.open_with_sequences(context)?;
        context.require_text("play")?;
        let mut game = Game::start(&toolkit, self.start(&toolkit)?, context)?;
        if io::stdin().is_terminal() {
            return prompt(&mut game, context).map(|()| Exit::Done);
        }
        for line in patdb::text::lines(io::stdin(), "standard input") {
            if game.obey(&line?)? == Flow::Quit {
                break;
            }
        }
        Ok(Exit::Done)
    }

    fn start(&self, toolkit: &Toolkit) -> Result<Input> {
        match (&self.state, &self.file) {
            (Some(text), _) => Ok(Input::state(text)),
            (_, Some(path)) if path.as_os_str() == "-" => {
                Err(Error::Invalid("play reads moves from standard input: use --state".to_owned()))
            }
            (_, Some(path)) => Ok(self.column.iter().fold(Input::files([path]), Input::column)),
            (_, None) => {
                let mut options = ScrambleOptions::default();
                options.seed = self.seed;
                let state: Result<String> =
                    toolkit.scramble(&options)?.map(|it| Ok(it?.state)).collect();
                state.map(Input::state)
            }
        }
    }
}

/// At the prompt, Ctrl-C drops the line or stops the search, and Ctrl-D ends the game.
fn prompt(game: &mut Game<'_>, context: &Context) -> Result<()> {
    let broken = |why| io_error("read from the terminal")(io::Error::other(why));
    let mut editor = rustyline::DefaultEditor::new().map_err(broken)?;
    loop {
        let line = match editor.readline("> ") {
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Io(why)) if why.kind() == io::ErrorKind::InvalidData => {
                context.console.error("that line was not UTF-8 text; nothing was changed");
                continue;
            }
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
