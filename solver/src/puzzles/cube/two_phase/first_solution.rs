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

impl<const GUIDES: usize> TwoPhase<GUIDES> {
    fn first_solution(&self, start: &Cube, incumbent: &mut Incumbent<'_>) {
        let (mut detour, monitor) = (Vec::new(), Monitor::default());
        while incumbent.nodes_left() > 0 {
            let max_nodes = Some(PATIENCE.min(incumbent.nodes_left()));
            let limits = Limits { max_depth: Some(MAX_DEPTH), max_nodes, timeout: None };
            let budget = Budget { limits, memory: None, monitor: &monitor };
            let mut attempt = Incumbent::new(budget, incumbent.parallel);
            let cube = HeldCube::from(*start).after(&detour).cube;
            while !attempt.is_over() {
                self.round(&cube, &mut attempt);
            }
            incumbent.count(attempt.nodes, COST);
            if detour.is_empty() {
                incumbent.round = attempt.round;
                incumbent.rule_out_below(attempt.lower_bound());
            }
            if let Some(moves) = attempt.best() {
                self.turns_of(moves).for_each(|turn| push_cancelling(&mut detour, turn));
                return incumbent.offer(self.spell(&detour));
            }
            detour.extend([Face::R, Face::U, Face::F].map(|it| Turn::new(Layers::Outer, it, 1)));
        }
        incumbent.offer(self.spell(&CornersFirst::built_in().face_turns(start)));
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
