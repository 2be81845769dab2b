//! `patdb generate`.

use super::tables::listing;
use crate::arguments::PuzzleArguments;
use crate::{Context, Exit, Result};

/// Build a heuristic's tables, unless they are there already
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  patdb generate cube --memory 2G")]
pub(crate) struct Generate {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// The heuristic; `patdb heuristics PUZZLE` lists some [default: pdb]
    #[arg(short = 'H', long, value_name = "SPEC")]
    heuristic: Option<String>,
    /// Build them again even if they are there
    #[arg(long)]
    force: bool,
}

impl Generate {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        let tables = self.puzzle.open(context)?.generate(self.heuristic.as_deref(), self.force)?;
        context.console.print(&listing(tables, context.format))?;
        Ok(Exit::Done)
    }
}
