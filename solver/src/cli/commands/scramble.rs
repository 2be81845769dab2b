//! `patdb scramble`.

use std::sync::Arc;

use super::PuzzleCommand;
use crate::cli::arguments::PuzzleArguments;
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::output::{Format, Rows};
use crate::error::Result;
use crate::puzzles::Engine;
use crate::puzzles::{Random, Sampler};
use crate::{Error, Store};
use serde_json::json;
use std::time::{Duration, Instant};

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

/// Draws the states that `scramble` and `compare --random` share.
pub(super) fn sampler<P: Engine>(
    puzzle: &Arc<P>,
    depth: Option<u32>,
    store: &Store,
) -> Result<Sampler<P::State>> {
    let uniform = Arc::clone(puzzle);
    match depth {
        Some(depth) => puzzle.at_depth(depth, store),
        None => Ok(Box::new(move |random| uniform.random_state(random))),
    }
}

impl PuzzleCommand for Scramble {
    fn puzzle(&self) -> &PuzzleArguments {
        &self.puzzle
    }

    fn run<P: Engine>(&self, puzzle: Arc<P>, context: &Context) -> Result<Exit> {
        let store = context.store()?;
        if !self.hardest {
            let mut draw = sampler(&puzzle, self.depth, &store)?;
            let mut random = Random::new(context.seed(self.seed));
            return print(
                &*puzzle,
                (0..self.count.unwrap_or(1)).map(|_| draw(&mut random)),
                context,
            );
        }
        let mut states = puzzle.hardest(&store)?;
        if let Some(count) = self.count {
            if count > states.len() as u64 {
                let reason =
                    format!("there are only {} hardest states: ask for fewer", states.len());
                return Err(Error::invalid(reason));
            }
            Random::new(context.seed(self.seed)).shuffle(&mut states);
            states.truncate(count as usize);
        }
        print(&*puzzle, states.into_iter().map(Ok), context)
    }
}

fn print<P: Engine>(
    puzzle: &P,
    states: impl Iterator<Item = Result<P::State>>,
    context: &Context,
) -> Result<Exit> {
    let rows = Rows::new(context.format, &["index", "state"]);
    let (mut text, mut flushed) = (rows.header(), Instant::now());
    for (state, index) in states.zip(1u64..) {
        let state = context.monitor.check().map_err(Error::from).and(state);
        if state.is_err() {
            context.console.print(&text)?;
        }
        let state = puzzle.format_state(&state?);
        match context.format {
            Format::Text => text.extend([&state, "\n"]),
            _ => rows.write(&json!({ "index": index, "state": state }), &mut text),
        }
        if text.len() > 1 << 16 || flushed.elapsed() > Duration::from_millis(100) {
            context.console.print(&std::mem::take(&mut text))?;
            flushed = Instant::now();
        }
    }
    context.console.print(&text)?;
    Ok(Exit::Done)
}
