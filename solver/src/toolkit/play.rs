//! `apply`, and the rest of what playing a puzzle by hand takes.

use std::sync::Arc;

use patdb_generator::Size;
use serde::Serialize;

use super::{Toolkit, with_puzzle};
use crate::error::{Error, Result};
use crate::input::{Input, counted};
use crate::model::{Builtin, Notation, Puzzle};
use crate::search::{Limits, Status};
use crate::solve::Solver;

/// Where a method for people can give the hint, a shortest solution gets only so many nodes.
const HINT_NODES: u64 = 2_000_000;

/// A state after some moves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ApplyRecord {
    /// The state, on one line.
    pub state: String,
    /// Whether it is solved.
    pub solved: bool,
    /// The number of moves, in the puzzle's metric.
    pub length: usize,
}

impl Toolkit {
    /// Applies moves to a state, or to the goal where there is only one.
    pub fn apply(&self, state: Option<&str>, moves: &str) -> Result<ApplyRecord> {
        with_puzzle!(&self.puzzle, puzzle => self.apply_to(puzzle, state, moves))
    }

    /// A picture of a state, each line ending in `\n`. With `colour` it may hold ANSI codes.
    pub fn draw(&self, state: &str, colour: bool) -> Result<String> {
        with_puzzle!(&self.puzzle, puzzle => Ok(puzzle.draw(&puzzle.parse_state(state)?, colour)))
    }

    /// One line on how moves are written.
    pub fn move_help(&self) -> String {
        with_puzzle!(&self.puzzle, puzzle => puzzle.move_help())
    }

    /// Why a state cannot be solved, if an invariant shows it.
    pub fn why_unsolvable(&self, state: &str) -> Result<Option<String>> {
        with_puzzle!(&self.puzzle, puzzle => Ok(puzzle.why_unsolvable(&puzzle.parse_state(state)?)))
    }

    /// The input's first instance, on one line. If there are more, that is noted.
    pub fn first_state(&self, input: Input) -> Result<String> {
        with_puzzle!(&self.puzzle, puzzle => Ok(puzzle.format_state(&self.first(puzzle, input)?)))
    }

    /// A phrase on what to play next: the first move of a shortest solution or, on a cube that is
    /// far from solved, the next stage of the corners-first method. `None` if the state is solved.
    pub fn hint(&self, state: &str) -> Result<Option<String>> {
        with_puzzle!(&self.puzzle, puzzle => self.hint_for(puzzle, &puzzle.parse_state(state)?))
    }

    fn first<P: Builtin>(&self, puzzle: &Arc<P>, input: Input) -> Result<P::State> {
        for batch in self.read(puzzle, input) {
            let batch = batch?;
            if batch.instances.len() > 1 {
                self.store.monitor().note(&batch.locate(0, "taking only this first instance"));
            }
            if let Some(first) = batch.instances.first() {
                return first.state.clone().map_err(|why| Error::Invalid(batch.locate(0, &why)));
            }
        }
        Err(Error::invalid("the input holds no instance"))
    }

    fn apply_to<P: Builtin>(
        &self,
        puzzle: &Arc<P>,
        state: Option<&str>,
        moves: &str,
    ) -> Result<ApplyRecord> {
        let many_goals =
            || Error::invalid("this puzzle has many goals to start from: give --state");
        let start = match state {
            Some(text) => self.first(puzzle, Input::state(text))?,
            None => puzzle.goal().ok_or_else(many_goals)?,
        };
        let (end, length) = puzzle.apply_text(&start, moves).map_err(Error::Invalid)?;
        Ok(ApplyRecord { state: puzzle.format_state(&end), solved: puzzle.is_goal(&end), length })
    }

    fn hint_for<P: Builtin>(&self, puzzle: &Arc<P>, state: &P::State) -> Result<Option<String>> {
        let answer = if puzzle.expert().is_some() {
            let memory = self.memory.unwrap_or(Size::mib(64));
            let solver = Solver::breadth_first(puzzle, Some(memory));
            let limits = Limits { max_nodes: Some(HINT_NODES), ..Limits::default() };
            solver.with_monitor(self.store.monitor().clone()).solve_within(state, limits)?
        } else {
            Solver::shared(puzzle, &self.options(None))?.solve(state)?
        };
        match (answer.status, puzzle.expert()) {
            (Status::Solved(moves), _) => Ok(moves.first().map(|&first| {
                let (first, all) = (puzzle.format_moves(&[first]), counted(moves.len(), "move"));
                format!("{first} starts a shortest solution, of {all}")
            })),
            (Status::Unsolvable(reason), _) => Err(Error::invalid(format!("unsolvable: {reason}"))),
            (Status::Limit(limit), None) => Err(Error::invalid(format!("the search met {limit}"))),
            (Status::Limit(_), Some(expert)) => {
                let next = expert.next_stage(state)?;
                Ok(next.map(|next| format!("{} ({}: {})", next.moves, next.name, next.goal)))
            }
        }
    }
}
