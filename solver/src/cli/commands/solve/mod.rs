//! `patdb solve`.

mod answerer;
mod stream;

use std::sync::Arc;

use super::PuzzleCommand;
use crate::cli::arguments::PuzzleArguments;
use crate::cli::arguments::{InputArguments, LimitArguments};
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::source;
use crate::error::Result;
use crate::puzzles::Engine;
use crate::search::{Aim, Request};
use crate::{Error, Limits, Solver};
use answerer::{Answerer, Method};
use std::str::FromStr;
use stream::Stream;

/// Find shortest solutions, building a missing table on the way
#[derive(Debug, clap::Args)]
#[command(after_help = "\
A tile move (U, D, L, R) names the direction in which the blank goes.

Examples:
  patdb solve rotation boards.txt
  patdb solve cube --state \"R U R' F2 D\"")]
pub(crate) struct Solve {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    #[command(flatten)]
    input: InputArguments,
    /// The heuristic; `patdb heuristics PUZZLE` lists some [default: pdb]
    #[arg(short = 'H', long, value_name = "SPEC")]
    heuristic: Option<String>,
    /// IDA* with a heuristic; breadth-first search with none; or, for the cube, eight stages that
    /// a person can learn
    #[arg(long, default_value = OPTIMAL, value_parser = [OPTIMAL, BREADTH_FIRST, "corners-first"])]
    method: String,
    /// List every shortest solution
    #[arg(long)]
    all: bool,
    /// Draw the state after each move, or each stage
    #[arg(long)]
    show: bool,
    /// Solve only every Nth instance, from the Ith on
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    limits: LimitArguments,
}

const OPTIMAL: &str = "optimal";
const BREADTH_FIRST: &str = "bfs";

#[derive(Clone, Copy, Debug)]
struct Shard {
    first: u64,
    step: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(first, step): (&str, &str)| Some((first.parse().ok()?, step.parse().ok()?));
        match text.split_once('/').and_then(parse) {
            Some((first, step)) if (1..=step).contains(&first) => Ok(Self { first, step }),
            _ => Err("expected I/N with I from 1 to N, such as 2/8"),
        }
    }
}

impl Solve {
    fn method<P: Engine>(&self, puzzle: &Arc<P>, context: &Context) -> Result<Method<P>> {
        let (store, method) = (context.store()?, self.method.as_str());
        let refuse = |is_given: bool, option: &str| {
            let reason = format!("{option} cannot go with --method {method}");
            if is_given { Err(Error::Invalid(reason)) } else { Ok(()) }
        };
        if method == OPTIMAL {
            let options = context.options(&store, self.heuristic.as_deref());
            return Ok(Method::Search(Box::new(Solver::shared(puzzle, &options)?)));
        }
        refuse(self.heuristic.is_some(), "a heuristic")?;
        if method == BREADTH_FIRST {
            let solver = Solver::breadth_first(puzzle, context.state_memory(), store);
            return Ok(Method::Search(Box::new(solver)));
        }
        refuse(self.all, "--all")?;
        refuse(self.limits.limits() != Limits::default(), "a limit")?;
        let expert = if P::EXPERT_METHOD == Some(method) { puzzle.expert(&store)? } else { None };
        let none = || {
            Error::invalid(format!(
                "this puzzle, with these puzzle options, has no method {method}: use optimal or bfs"
            ))
        };
        expert.map(Method::Expert).ok_or_else(none)
    }
}

impl PuzzleCommand for Solve {
    fn puzzle(&self) -> &PuzzleArguments {
        &self.puzzle
    }

    fn uses_expert(&self) -> bool {
        ![OPTIMAL, BREADTH_FIRST].contains(&self.method.as_str())
    }

    fn run<P: Engine>(&self, puzzle: Arc<P>, context: &Context) -> Result<Exit> {
        if self.show {
            context.require_text("--show")?;
        }
        let request = Request {
            aim: if self.all { Aim::All } else { Aim::First },
            detailed: context.format != crate::cli::output::Format::Text,
            ..Request::new(self.limits.limits(), &context.monitor)
        };
        let method = self.method(&puzzle, context)?;
        let answerer = Answerer::new(&*puzzle, method, request, self.show, context);
        context.console.print(&answerer.header())?;
        let mut stream = Stream::new(&answerer, context);
        let is_mine = |index: u64| {
            self.shard.is_none_or(|shard| index % shard.step == shard.first % shard.step)
        };
        let (files, state) = (&self.input.files, self.input.state.as_deref());
        let read = source::read(&puzzle, files, state, context, |batch| {
            let mine: Vec<_> = batch.indexed().filter(|&(index, _)| is_mine(index)).collect();
            stream.answer(&batch, &mine)
        })?;
        Ok(read.max(stream.exit))
    }
}
