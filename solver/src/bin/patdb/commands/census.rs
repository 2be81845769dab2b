//! `patdb census`.

use patdb::text::grouped;

use crate::arguments::PuzzleArguments;
use crate::output::Format;
use crate::{Context, Exit, Result};

/// Count the states at each distance from the goal
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  patdb census cube --max-depth 5")]
pub(crate) struct Census {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    /// The last distance to count [default: all]
    #[arg(long, value_name = "N")]
    max_depth: Option<u32>,
}

impl Census {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        let (console, is_text) = (&context.console, context.format == Format::Text);
        let (mut distance, mut printed) = (0, Ok(()));
        let census = self.puzzle.open(context)?.census(self.max_depth, &mut |count| {
            if !is_text {
                console.note(&format!("distance {distance}: {}", grouped(count)));
            } else if printed.is_ok() {
                let header = if distance == 0 { "distance           states\n" } else { "" };
                printed = console.print(&format!("{header}{distance:>8} {:>16}\n", grouped(count)));
                printed.as_ref().inspect_err(|_| context.monitor.cancel()).ok();
            }
            distance += 1;
        });
        let census = printed.and(census)?;
        console.print(&if is_text {
            let label = if census.complete { "in all" } else { "so far" };
            format!("{label:>8} {:>16}\n", grouped(census.counts.iter().sum()))
        } else {
            context.format.rows([census.clone()])
        })?;
        Ok(census.error.inspect(|error| console.error(error)).map_or(Exit::Done, |_| Exit::Limit))
    }
}
