//! `patdb scramble`.

use std::time::{Duration, Instant};

use patdb::{ScrambleOptions, ScrambleRecord};

use crate::arguments::PuzzleArguments;
use crate::output::Format;
use crate::{Context, Exit, Result};

/// Print random states, one to a line
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  patdb scramble rotation --count 5 --depth 11 --seed 1")]
pub(crate) struct Scramble {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// How many [default: 1, or all the hardest]
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// The same seed gives the same states [default: drawn, and shown]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// States whose shortest solution has just this length [default: uniformly random states]
    #[arg(long, value_name = "D")]
    depth: Option<u32>,
    /// The states that need the most moves
    #[arg(long, conflicts_with = "depth")]
    hardest: bool,
}

impl Scramble {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        let mut options = ScrambleOptions::default();
        (options.count, options.seed) = (self.count, self.seed);
        (options.depth, options.hardest) = (self.depth, self.hardest);
        let (records, format) = (self.puzzle.open(context)?.scramble(&options)?, context.format);
        let (mut text, mut flushed) = (format.header(&ScrambleRecord::default()), Instant::now());
        for record in records {
            match record {
                Ok(record) if format == Format::Text => text.extend([&record.state, "\n"]),
                Ok(record) => text += &format.row(&record),
                Err(error) => return context.console.print(&text).and(Err(error)),
            }
            if text.len() > 1 << 16 || flushed.elapsed() > Duration::from_millis(100) {
                context.console.print(&std::mem::take(&mut text))?;
                flushed = Instant::now();
            }
        }
        context.console.print(&text).map(|()| Exit::Done)
    }
}
