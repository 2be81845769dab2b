//! `patdb scramble`.

use std::time::{Duration, Instant};

use patdb::{ScrambleOptions, ScrambleRecord};

use crate::arguments::PuzzleArguments;
use crate::output::Format;
use crate::{Context, Exit, Result};

/// Print random states, or moves that lead to them, one to a line
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  patdb scramble rotation --count 5 --depth 11 --seed 1
  patdb scramble cube --as moves")]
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
    /// Print each as a state, or as moves that lead from the goal to it
    #[arg(long = "as", value_name = "FORM", default_value = "state", value_parser = ["state", "moves"])]
    form: String,
}

impl Scramble {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        let mut options = ScrambleOptions::default();
        (options.count, options.seed) = (self.count, self.seed);
        (options.depth, options.hardest) = (self.depth, self.hardest);
        options.as_moves = self.form == "moves";
        let mut blank = ScrambleRecord::default();
        blank.scramble = options.as_moves.then(String::new);
        let (records, format) = (self.puzzle.open(context)?.scramble(&options)?, context.format);
        let (mut text, mut flushed) = (format.header(&blank), Instant::now());
        for record in records {
            match record {
                Ok(record) if format == Format::Text => {
                    if record.scramble.as_deref() == Some("") {
                        let index = record.index;
                        context
                            .console
                            .note(&format!("scramble {index} has no moves, so its line is empty"));
                    }
                    text.extend([record.scramble.as_ref().unwrap_or(&record.state), "\n"]);
                }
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
