//! `patdb generate`.

use std::sync::Arc;

use super::PuzzleCommand;
use super::tables::Listing;
use crate::cli::arguments::PuzzleArguments;
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::error::Result;
use crate::puzzles::Engine;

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

impl PuzzleCommand for Generate {
    fn puzzle(&self) -> &PuzzleArguments {
        &self.puzzle
    }

    fn run<P: Engine>(&self, puzzle: Arc<P>, context: &Context) -> Result<Exit> {
        let store = context.store()?;
        let plan = context.options(&store, self.heuristic.as_deref()).plan(&*puzzle)?;
        let abstractions = plan.tables(&*puzzle);
        if abstractions.is_empty() {
            context.console.note(&format!("{} has no table to build", plan.spec));
        }
        store.check_fit(&abstractions)?;
        store.sweep();
        let mut listing = Listing::default();
        for abstraction in abstractions {
            // A store of its own lets go of each table before the next is built.
            let store = context.store()?;
            let table =
                if self.force { store.rebuild(&*abstraction) } else { store.table(&*abstraction) }?;
            listing.add(table.path().unwrap_or("".as_ref()), table.header(), &store);
        }
        context.console.print(&listing.render(context.format))?;
        Ok(Exit::Done)
    }
}
