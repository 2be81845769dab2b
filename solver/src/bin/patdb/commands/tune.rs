//! `patdb tune`.

use std::path::PathBuf;
use std::time::Duration;

use patdb::{Input, TuneOptions};

use crate::arguments::{PuzzleArguments, seconds};
use crate::output::Format;
use crate::{Context, Exit, Result};

/// Search for the heuristic that makes the fewest nodes within --memory
#[derive(Debug, clap::Args)]
#[command(after_help = "\
The first line that it prints is a spec for -H.

Example:
  patdb tune topspin:14 --memory 1M --timeout 20")]
pub(crate) struct Tune {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// Files of instances; - is standard input [default: random instances]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The column or JSON field that holds the state [default: found by its name]
    #[arg(long, value_name = "NAME", requires = "files")]
    column: Option<String>,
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
        let files = self.files.first().map(|_| context.files(&self.files));
        let best =
            toolkit.tune(files.map(|it| self.column.iter().fold(it, Input::column)), &options)?;
        if context.format == Format::Text {
            context.console.print(&best.to_string())?;
        } else {
            context.console.note(best.to_string().lines().last().unwrap_or_default());
            context.console.print(&context.format.rows([best]))?;
        }
        Ok(Exit::Done)
    }
}
