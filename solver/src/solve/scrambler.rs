//! Moves that lead from the goal to a state: a short solution, played backward.
//!
//! The tables and the work are fixed, so the moves do not depend on what is built, or on the clock.

use std::sync::Arc;

use patdb_generator::Size;

use super::{Method, Options, Solver};
use crate::error::{Error, Result};
use crate::model::Builtin;
use crate::search::{Limits, Move, Status};

/// The size of the tables, which then take seconds to build at most.
const MEMORY: Size = Size::mib(32);
/// The exact search gets so many nodes where the quick one finds nothing.
const MOST_NODES: u64 = 50_000_000;

pub(crate) struct Scrambler<P: Builtin> {
    solver: Solver<P>,
    goal: P::State,
}

impl<P: Builtin> Scrambler<P> {
    pub(crate) fn new(puzzle: &Arc<P>, options: &Options) -> Result<Self> {
        let many_goals =
            "this puzzle has many goals, so no moves lead from the goal: leave out --as";
        let goal = puzzle.goal().ok_or_else(|| Error::invalid(many_goals))?;
        let memory = options.memory.map_or(MEMORY, |memory| memory.min(MEMORY));
        let options = match puzzle.default_spec() {
            _ if !puzzle.finders().is_empty() => options.clone().memory(memory),
            "pdb" => options.clone().heuristic(format!("pdb({})", memory.exact())),
            spec => options.clone().heuristic(spec),
        };
        Ok(Self { solver: Solver::by_method(puzzle, (Method::Fast, None), &options)?, goal })
    }

    pub(crate) fn moves_to(&self, text: &str) -> Result<String> {
        let (solver, puzzle) = (&self.solver, self.solver.puzzle());
        let (state, max_depth) = (puzzle.parse_state(text)?, P::LONGEST_SCRAMBLE);
        let mut answer = solver.solve_fast(&state, Limits { max_depth, ..Limits::default() })?;
        if let Status::Limit(_) = answer.status {
            let limits = Limits { max_nodes: Some(MOST_NODES), ..Limits::default() };
            answer = solver.solve_within(&state, limits)?;
        }
        let solution = answer.best().ok_or_else(|| {
            Error::Limit(format!(
                "found no moves that lead to {text}: draw states nearer to the goal, with --depth"
            ))
        })?;
        let end = solver.replay(&state, solution)?;
        // A puzzle that is solved however it is held must first be held as the solution leaves it.
        let rotations = puzzle.rotations_to(&end);
        let start = if rotations.is_empty() { self.goal.clone() } else { end };
        let moves = self.backward(&state, solution, start).ok_or_else(|| {
            Error::Fault(format!("internal fault: the solution of {text} cannot be undone"))
        })?;
        Ok(format!("{rotations} {}", puzzle.format_moves(&moves)).trim().to_owned())
    }

    /// The moves from `goal` through the states of a solution, last to first. On a ring those may
    /// all be rotated, so they are known by their fingerprints.
    fn backward(
        &self,
        state: &P::State,
        solution: &[Move],
        mut goal: P::State,
    ) -> Option<Vec<Move>> {
        let (puzzle, mut rest) = (self.solver.puzzle(), solution.iter());
        let after = |state: &P::State| puzzle.apply(state, *rest.next()?);
        let states: Vec<_> = std::iter::successors(Some(state.clone()), after).collect();
        let undo = |wanted: &P::State| {
            let from = goal.clone();
            let children =
                || (0..puzzle.move_count()).filter_map(|it| Some((it, puzzle.apply(&from, it)?)));
            let is_alike = |(_, child): &_| puzzle.fingerprint(child) == puzzle.fingerprint(wanted);
            let (next, child) = children()
                .find(|(_, child)| child == wanted)
                .or_else(|| children().find(is_alike))?;
            goal = child;
            Some(next)
        };
        states.iter().rev().skip(1).map(undo).collect()
    }
}
