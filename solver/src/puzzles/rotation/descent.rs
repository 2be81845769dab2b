//! A short cut for the exact table. With exact distances, IDA* goes straight to the goal and never
//! backtracks.
//!
//! All that the search does then is to take each node's first child that is nearer. That depends on
//! one digit's mask alone, so the way down from a mask is found once and remembered, and most boards
//! of a long file cost one look-up. A test holds answers and counts to those of the plain search.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use patdb_generator::internal::Instant;

use super::{ENCODING, Estimator, MOVES, Mask, inverse, moved};
use crate::search::{Aim, Answer, Iteration, Move, NO_WAY, Nodes, Request, Status};

const LONGEST: u32 = ENCODING.max_distance();

/// A cache of each mask's first shortest solution, indexed by the mask's rank.
///
/// A route is written in octal as a 1 and then a digit for each letter. So routes of one length
/// compare in dictionary order, and 0 means that the route is not known yet. Threads that race
/// write the same value, and only the pages in use take memory.
pub(super) struct Routes(Vec<AtomicU64>);

impl Routes {
    pub(super) fn new(masks: u64) -> Self {
        Self(bytemuck::zeroed_vec(masks as usize))
    }

    #[inline(always)]
    fn get(&self, mask: Mask, distance: u32, exact: &Estimator) -> u64 {
        let slot = &self.0[exact.ranker.rank(mask) as usize];
        let mut route = slot.load(Relaxed);
        if route == 0 {
            route = self.find(mask, distance, exact);
            slot.store(route, Relaxed);
        }
        route
    }

    #[inline(never)]
    fn find(&self, mask: Mask, distance: u32, exact: &Estimator) -> u64 {
        let Some(left) = distance.checked_sub(1) else { return 1 };
        let distance_of = exact.exact();
        let is_nearer = |letter| u32::from(distance_of(moved(mask, letter)) == left) << letter;
        let letter = (0..MOVES).map(is_nearer).sum::<u32>().trailing_zeros() as usize;
        // Adding 7 turns the shorter route's leading 1 into 10 in octal: a new leading 1, and a
        // free digit after it for the letter.
        self.get(moved(mask, letter), left, exact) + ((7 + letter as u64) << (3 * left))
    }
}

/// Whether the short cut gives what the plain search would: the request is for one solution, and
/// its limits are too high to stop any descent.
#[inline]
pub(super) fn suits(request: &Request<'_>) -> bool {
    let limits = &request.budget.limits;
    request.aim == Aim::First
        && !request.plain
        && limits.timeout.is_none()
        && limits.max_depth.is_none_or(|depth| depth >= LONGEST)
        && limits.max_nodes.is_none_or(|nodes| nodes > u64::from(LONGEST) * MOVES as u64)
}

/// Solves a board, given the masks of its candidate digits. There must be at least one.
#[inline]
pub(super) fn descend(digits: &[Option<(Mask, &Estimator)>; 3], request: &Request<'_>) -> Answer {
    let started = request.detailed.then(Instant::now);
    let mut distances = [NO_WAY; 3];
    for (distance, (mask, plan)) in distances.iter_mut().zip(digits.iter().flatten()) {
        *distance = plan.exact()(*mask);
    }
    let length = distances[0].min(distances[1]).min(distances[2]);
    let mut nearest: u32 = (0..3).map(|at| u32::from(distances[at] == length) << at).sum();
    let mut route = u64::MAX;
    while let Some(&Some((mask, exact))) = digits.get(nearest.trailing_zeros() as usize) {
        route = route.min(exact.routes().get(mask, length, exact));
        nearest &= nearest - 1;
    }
    // The loop always runs for the longest possible route, and the excess is cut off after it, so
    // that no branch depends on this route's length. It also counts the children that the plain
    // search would have generated.
    let padded = route << (3 * (LONGEST - length));
    let letter = |done| (padded >> (3 * (LONGEST - 1 - done)) & 7) as Move;
    let mut moves: Vec<Move> = (0..LONGEST).map(letter).collect();
    moves.truncate(length as usize);
    let work = started.map(|started| (plain_counts(&moves), started));
    let mut answer = Answer::new(Status::Solved(moves));
    answer.lower_bound = length;
    if let Some((nodes, started)) = work {
        answer.nodes = Nodes { generated: nodes.generated + 1, ..nodes };
        answer.iterations.push(Iteration { bound: length, nodes, is_complete: false });
        answer.time = started.elapsed();
    }
    answer
}

/// The plain search tries the letters in order up to each of the solution's, except for the undo.
fn plain_counts(moves: &[Move]) -> Nodes {
    let undos = [Move::MAX].into_iter().chain(moves.iter().copied().map(inverse));
    let tried = moves.iter().zip(undos).map(|(&letter, undo)| letter + Move::from(letter < undo));
    Nodes { generated: tried.map(u64::from).sum(), expanded: moves.len() as u64 }
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::prelude::*;

    use super::*;
    use crate::puzzles::rotation::board::RotationBoard;
    use crate::{Limits, Options, Rotation, Solver, Store};

    static SOLVER: LazyLock<Solver<Rotation>> = LazyLock::new(|| {
        Solver::new(Rotation, &Options::default().store(Store::in_memory())).unwrap()
    });

    proptest! {
        #![proptest_config(crate::seeded_cases(3000))]

        #[test]
        fn the_descent_is_the_plain_search(
            even in Just([[1; 8], [2; 8], [3; 8]].concat()).prop_shuffle(),
            (cell, digit) in (0..24usize, 1..=4u8),
        ) {
            let mut board = RotationBoard::new(even.try_into().unwrap()).unwrap();
            board.0[cell] = digit;
            let [quick, plain] = [false, true].map(|plain| {
                let request = Request { plain, ..Request::new(SOLVER.budget(Limits::default())) };
                let answer = SOLVER.run(&board, &request).unwrap().answer;
                (answer.status, answer.nodes, answer.lower_bound, answer.iterations)
            });
            prop_assert_eq!(quick, plain);
        }
    }
}
