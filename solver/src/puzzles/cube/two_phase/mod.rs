//! Kociemba's two-phase algorithm: short solutions in milliseconds.
//!
//! Phase 1 brings the cube into the subgroup ⟨U, D, R2, L2, F2, B2⟩, where nothing is twisted or
//! flipped and the middle slice holds its own edges. Phase 2 solves it without leaving that group.
//! Trying ever longer first phases gives shorter solutions, and in the end a shortest.
//!
//! - `metric` has the moves of either phase, and `coordinates` the cube as a few small numbers.
//! - `first_phase` reads the tables of `guide`, and `second_phase` those of `permutations`.
//! - `rounds` puts the phases together, and shares the work among threads.
//! - `first_solution` sees to it that there is always an answer.

mod coordinates;
mod first_phase;
mod first_solution;
mod guide;
mod metric;
mod permutations;
mod rounds;
mod second_phase;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use first_phase::FirstPhase;
use guide::{GuideTable, Lens};
pub(super) use metric::Metric;
use patdb_generator::{Abstraction, Store};
use permutations::{PermutationTable, Pieces};
use rounds::TwoPhase;
use second_phase::SecondPhase;

use super::HeldCube;
use crate::model::{FinderPlan, Puzzle};
use crate::search::Move;

/// Three views of a part of phase 1 each, and the smaller tables of phase 2.
const SMALL: ([Lens; 3], &[Pieces]) =
    ([Lens::Twists, Lens::TwistsAcross, Lens::Slices], &[Pieces::Corners, Pieces::Edges]);

/// The whole of phase 1, and two more tables for phase 2.
const LARGE: ([Lens; 1], &[Pieces]) = ([Lens::Whole], &Pieces::ALL);

/// About how many nodes of IDA* take as long as building the large tables.
const LARGE_COST: u64 = 600_000_000;

/// The search on small tables, and on large ones. `moves` has the puzzle's number for each of the
/// metric's turns, in the order of [`FACE_TURNS`](super::FACE_TURNS).
pub(super) fn plans<P>(metric: Metric, moves: &[usize]) -> Vec<FinderPlan<P>>
where
    P: Puzzle<State = HeldCube>,
{
    let moves: Vec<_> = moves.iter().map(|&number| number as Move).collect();
    vec![
        plan("two-phase(small)", 0, metric, SMALL, moves.clone()),
        plan("two-phase(large)", LARGE_COST, metric, LARGE, moves),
    ]
}

fn plan<P: Puzzle<State = HeldCube>, const GUIDES: usize>(
    name: &str,
    cost: u64,
    metric: Metric,
    (lenses, pieces): ([Lens; GUIDES], &'static [Pieces]),
    moves: Vec<Move>,
) -> FinderPlan<P> {
    let open = move |store: &Store| {
        let first = FirstPhase::open(metric, lenses, store)?;
        let second = SecondPhase::open(metric, pieces, store)?;
        Ok(Box::new(TwoPhase::new(metric, first, second, &moves)) as _)
    };
    let tables = abstractions(metric, &lenses, pieces);
    FinderPlan { name: name.to_owned(), tables, cost, open: Box::new(open) }
}

fn abstractions(metric: Metric, lenses: &[Lens], pieces: &[Pieces]) -> Vec<Arc<dyn Abstraction>> {
    let own = lenses.iter().filter(|&&lens| lens == lens.of_table());
    let guides = own.map(|&lens| Arc::new(GuideTable { metric, lens }) as _);
    guides
        .chain(pieces.iter().map(|&pieces| Arc::new(PermutationTable { metric, pieces }) as _))
        .collect()
}

/// Every table that the search can have.
pub(super) fn all_tables() -> impl Iterator<Item = Arc<dyn Abstraction>> {
    let lenses = [&SMALL.0[..], &LARGE.0].concat();
    Metric::ALL.into_iter().flat_map(move |metric| abstractions(metric, &lenses, LARGE.1))
}
