//! `patdb census`.

use std::sync::Arc;

use super::PuzzleCommand;
use crate::cli::arguments::PuzzleArguments;
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::output::{Format, Rows};
use crate::compare::grouped;
use crate::error::Result;
use crate::puzzles::CensusRequest;
use crate::puzzles::Engine;
use serde_json::json;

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

impl PuzzleCommand for Census {
    fn puzzle(&self) -> &PuzzleArguments {
        &self.puzzle
    }

    fn run<P: Engine>(&self, puzzle: Arc<P>, context: &Context) -> Result<Exit> {
        let (console, is_text) = (&context.console, context.format == Format::Text);
        let (mut distance, mut printed) = (0, Ok(()));
        let mut on_level = |count| {
            if !is_text {
                console.note(&format!("distance {distance}: {}", grouped(count)));
            } else if printed.is_ok() {
                let header = if distance == 0 { "distance           states\n" } else { "" };
                printed = console.print(&format!("{header}{distance:>8} {:>16}\n", grouped(count)));
                printed.as_ref().inspect_err(|_| context.monitor.cancel()).ok();
            }
            distance += 1;
        };
        let (max_depth, memory) = (self.max_depth.unwrap_or(u32::MAX), context.state_memory());
        let store = &context.store()?;
        let census =
            puzzle.census(&mut CensusRequest { max_depth, memory, store, on_level: &mut on_level });
        let census = printed.and(census)?;
        console.print(&if is_text {
            let label = if census.is_complete { "in all" } else { "so far" };
            format!("{label:>8} {:>16}\n", grouped(census.counts.iter().sum()))
        } else {
            let object = json!({ "counts": census.counts, "complete": census.is_complete });
            Rows::new(context.format, &["counts", "complete"]).all([object])
        })?;
        if census.is_complete || census.counts.len() > max_depth as usize {
            return Ok(Exit::Done);
        }
        console.error(&format!(
            "distance {} does not fit in {memory}: raise --memory, or stop short with --max-depth",
            census.counts.len()
        ));
        Ok(Exit::Limit)
    }
}
