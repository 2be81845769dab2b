//! `patdb tune`.

use std::time::Duration;

use patdb::TuneOptions;

use crate::arguments::{InputArguments, PuzzleArguments, seconds};
use crate::output::Format;
use crate::{Context, Exit, Result};

/// Search for the heuristic that makes the fewest nodes within --memory
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The first line that it prints is a spec for -H.

Example:
  patdb tune topspin:14 --memory 1M --timeout 20")]
#[command(mut_arg("files", |it| it.help("Files of instances; - is standard input [default: random instances]")))]
#[command(mut_arg("column", |it| it.requires("files")))]
pub(crate) struct Tune {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    #[command(flatten)]
    input: InputArguments,
    /// About how long to take, unless building pdb's tables takes longer [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// The seed of the instances and of the search [default: drawn, and shown]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
}

impl Tune {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        let (toolkit, mut options) = (self.puzzle.open(context)?, TuneOptions::default());
        (options.timeout, options.seed) = (self.timeout, self.seed);
        let best = toolkit.tune(self.input.open_if_given(context), &options)?;
        if context.format == Format::Text {
            context.console.print(&best.to_string())?;
        } else {
            context.console.note(best.to_string().lines().last().unwrap_or_default());
            context.console.print(&context.format.rows([best]))?;
        }
        Ok(Exit::Done)
    }
}
