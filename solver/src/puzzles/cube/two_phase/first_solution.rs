//! Makes sure that every cube gets some solution, and soon.
//!
//! The first takes a few milliseconds, so it is awaited whatever the time limit.

use patdb_generator::Monitor;

use super::rounds::{COST, TwoPhase};
use crate::model::{Finder, Puzzle};
use crate::puzzles::cube::corners_first::CornersFirst;
use crate::puzzles::cube::moves::push_cancelling;
use crate::puzzles::cube::{Cube, Face, HeldCube, Layers, Turn};
use crate::search::{Budget, Incumbent, Limits, MAX_DEPTH};

/// Nearly every cube has a solution within so many nodes. A few, such as the superflip, need tens of
/// millions; those are first turned into more ordinary cubes.
const PATIENCE: u64 = 500_000;

/// A depth limit is usually met within so many nodes, and longer solutions are then only in the way.
/// One beyond the diameter is about as easy as none, and gets all the patience.
const DIRECT_NODES: u64 = 50_000;

impl<const GUIDES: usize> TwoPhase<GUIDES> {
    fn first_solution(&self, start: &Cube, incumbent: &mut Incumbent<'_>) {
        if let Some(longest) = incumbent.budget.limits.max_depth {
            let nodes = if longest > self.metric.diameter() { PATIENCE } else { DIRECT_NODES };
            self.attempt(start, &[], (longest, nodes), incumbent);
        }
        let mut detour = Vec::new();
        while incumbent.best().is_none() && incumbent.nodes_left() > 0 {
            self.attempt(start, &detour, (MAX_DEPTH, PATIENCE), incumbent);
            detour.extend([Face::R, Face::U, Face::F].map(|it| Turn::new(Layers::Outer, it, 1)));
        }
        if incumbent.best().is_none() {
            incumbent.offer(self.spell(&CornersFirst::built_in().face_turns(start)));
        }
    }

    /// Looks for any solution of at most so many moves after a detour, for at most so many nodes.
    fn attempt(
        &self,
        start: &Cube,
        detour: &[Turn],
        (longest, nodes): (u32, u64),
        incumbent: &mut Incumbent<'_>,
    ) {
        let (max_nodes, monitor) = (Some(nodes.min(incumbent.nodes_left())), Monitor::default());
        let limits = Limits { max_depth: Some(longest), max_nodes, timeout: None };
        let mut attempt =
            Incumbent::new(Budget { limits, memory: None, monitor: &monitor }, incumbent.parallel);
        let cube = HeldCube::from(*start).after(detour).cube;
        while !attempt.is_over() {
            self.round(&cube, &mut attempt);
        }
        incumbent.count(attempt.nodes, COST);
        if detour.is_empty() {
            incumbent.round = incumbent.round.max(attempt.round);
            incumbent.rule_out_below(attempt.lower_bound());
        }
        if let Some(moves) = attempt.best() {
            let mut turns = detour.to_vec();
            self.turns_of(moves).for_each(|turn| push_cancelling(&mut turns, turn));
            incumbent.offer(self.spell(&turns));
        }
    }
}

impl<P: Puzzle<State = HeldCube>, const GUIDES: usize> Finder<P> for TwoPhase<GUIDES> {
    fn improve(&self, HeldCube { cube, .. }: &HeldCube, incumbent: &mut Incumbent<'_>) {
        match incumbent.best() {
            None => self.first_solution(cube, incumbent),
            Some(_) => self.round(cube, incumbent),
        }
    }
}
