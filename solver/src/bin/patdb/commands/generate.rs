//! `patdb generate`.

use patdb::Method;

use super::solve::methods;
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
    /// The method to build for; fast has tables of its own for the cube
    #[arg(long, default_value = "optimal", value_parser = methods())]
    method: Method,
    /// Build them again even if they are there
    #[arg(long)]
    force: bool,
}

impl Generate {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        let toolkit = self.puzzle.open(context)?;
        let tables = toolkit.generate_for(self.method, self.heuristic.as_deref(), self.force)?;
        context.console.print(&listing(tables, context.format))?;
        Ok(Exit::Done)
    }
}
