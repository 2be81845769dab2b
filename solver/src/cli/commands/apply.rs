//! `patdb apply`.

use std::sync::Arc;

use super::PuzzleCommand;
use crate::Error;
use crate::cli::arguments::PuzzleArguments;
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::output::{Format, Rows};
use crate::cli::source::parse_state;
use crate::error::Result;
use crate::input::counted;
use crate::puzzles::Engine;
use serde_json::json;

/// Apply moves to a state, and say whether it is then solved
#[derive(Debug, clap::Args)]
#[command(after_help = "\
A tile move (U, D, L, R) names the direction in which the blank goes.

Example:
  patdb apply rotation AC --state 111132323132231222312133")]
pub(crate) struct Apply {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// The moves, as one argument
    moves: String,
    /// The state to start from [default: the goal, where there is only one]
    #[arg(long, value_name = "TEXT")]
    state: Option<String>,
    /// Draw the result
    #[arg(long)]
    show: bool,
}

impl PuzzleCommand for Apply {
    fn puzzle(&self) -> &PuzzleArguments {
        &self.puzzle
    }

    fn run<P: Engine>(&self, puzzle: Arc<P>, context: &Context) -> Result<Exit> {
        if self.show {
            context.require_text("--show")?;
        }
        let many_goals =
            || Error::invalid("this puzzle has many goals to start from: give --state");
        let start = match &self.state {
            Some(text) => parse_state(&*puzzle, text, context)?,
            None => puzzle.goal().ok_or_else(many_goals)?,
        };
        let (end, length) = puzzle.apply_text(&start, &self.moves).map_err(Error::Invalid)?;
        let (state, solved) = (puzzle.format_state(&end), puzzle.is_goal(&end));
        let text = if context.format == Format::Text {
            let picture =
                if self.show { puzzle.draw(&end, context.console.colour) } else { String::new() };
            let verdict = if solved { "solved" } else { "not solved" };
            format!("{picture}{state}\n{verdict} after {}\n", counted(length, "move"))
        } else {
            let object = json!({ "state": state, "solved": solved, "length": length });
            Rows::new(context.format, &["state", "solved", "length"]).all([object])
        };
        context.console.print(&text)?;
        Ok(Exit::Done)
    }
}
