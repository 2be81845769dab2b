//! One file to a command. None knows a puzzle by name.

mod apply;
mod census;
mod compare;
mod completions;
mod eval;
mod generate;
mod heuristics;
mod play;
mod scramble;
mod solve;
mod tables;

use std::sync::Arc;

use super::arguments::PuzzleArguments;
use super::context::Context;
use super::exit::Exit;
use crate::error::{Error, Result};
use crate::puzzles::Engine;
use crate::puzzles::registry::{self, Job};

#[derive(Debug, clap::Subcommand)]
pub(super) enum Command {
    Generate(generate::Generate),
    Solve(solve::Solve),
    Compare(compare::Compare),
    Eval(eval::Eval),
    Apply(apply::Apply),
    Scramble(scramble::Scramble),
    Census(census::Census),
    Play(play::Play),
    #[command(subcommand)]
    Tables(tables::Tables),
    Heuristics(heuristics::Heuristics),
    Completions(completions::Completions),
}

impl Command {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        match self {
            Self::Generate(command) => on_puzzle(command, context),
            Self::Solve(command) => on_puzzle(command, context),
            Self::Compare(command) => on_puzzle(command, context),
            Self::Eval(command) => on_puzzle(command, context),
            Self::Apply(command) => on_puzzle(command, context),
            Self::Scramble(command) => on_puzzle(command, context),
            Self::Census(command) => on_puzzle(command, context),
            Self::Play(command) => on_puzzle(command, context),
            Self::Tables(command) => command.run(context),
            Self::Heuristics(command) => on_puzzle(command, context),
            Self::Completions(command) => command.run(context),
        }
    }
}

/// A command whose first argument is a puzzle.
trait PuzzleCommand {
    fn puzzle(&self) -> &PuzzleArguments;

    fn run<P: Engine>(&self, puzzle: Arc<P>, context: &Context) -> Result<Exit>;

    /// Whether it can call on the puzzle's expert method.
    fn uses_expert(&self) -> bool {
        false
    }
}

fn on_puzzle(command: &impl PuzzleCommand, context: &Context) -> Result<Exit> {
    struct Bound<'a, C>(&'a C, &'a Context);

    impl<C: PuzzleCommand> Job for Bound<'_, C> {
        type Output = Exit;

        fn run<P: Engine>(&mut self, puzzle: P) -> Result<Exit> {
            if let Some(notice) = puzzle.notice() {
                self.1.console.note(&notice);
            }
            self.0.run(Arc::new(puzzle), self.1)
        }
    }

    let variant = command.puzzle().variant();
    if variant.sequences.is_some() && !command.uses_expert() {
        let reason = "--sequences applies only to `play` and to `solve --method corners-first`";
        return Err(Error::invalid(reason));
    }
    registry::open(&command.puzzle().name, &variant, &mut Bound(command, context))
}
