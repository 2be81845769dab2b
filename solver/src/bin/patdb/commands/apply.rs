//! `patdb apply`.

use patdb::Input;
use patdb::text::counted;

use crate::arguments::PuzzleArguments;
use crate::output::Format;
use crate::{Context, Exit, Result};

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
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    state: Option<String>,
    /// Draw the result
    #[arg(long)]
    show: bool,
}

impl Apply {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        let toolkit = self.puzzle.open(context)?;
        if self.show {
            context.require_text("--show")?;
        }
        let position = toolkit.apply(self.state.as_ref().map(Input::state), &self.moves)?;
        let end = position.record();
        context.console.print(&if context.format == Format::Text {
            let picture =
                if self.show { position.draw(context.console.colour) } else { String::new() };
            let verdict = if end.solved { "solved" } else { "not solved" };
            format!("{picture}{}\n{verdict} after {}\n", end.state, counted(end.length, "move"))
        } else {
            context.format.rows([end])
        })?;
        Ok(Exit::Done)
    }
}
