//! Beam search for sliding tiles. Boards are ordered by their [score](super::score) and by how far
//! the pattern databases, or else the linear conflicts, put them above the Manhattan distance.

use super::estimator::Estimator;
use super::lookup::{Reading, SLOTS, Step};
use super::score::{CONFLICT, EXCESS, Scoring};
use super::table::Reader;
use super::{Board, MAX_CELLS, rows};
use crate::search::{Candidate, Incumbent, Move, Ranking, beam};

/// Runs the incumbent's next round, and leaves it with some solution whatever the limits.
pub(super) fn improve<B: Bounds<ROOM>, const ROOM: usize>(
    scoring: &Scoring<ROOM>,
    bounds: &B,
    start: &Board<ROOM>,
    incumbent: &mut Incumbent<'_>,
) {
    let least = incumbent.lower_bound().max(scoring.conflicts.value(start).into());
    incumbent.rule_out_below(scoring.goal.round_up(start, least));
    if incumbent.best().is_none() {
        incumbent.offer(rows::finish(&scoring.goal, start, &[]));
    }
    // A narrow beam may get stuck with a few tiles wrong, far from each other.
    if let Some(moves) = beam(&TileRanking { scoring, bounds, start }, incumbent) {
        incumbent.offer(rows::finish(&scoring.goal, start, &moves));
    }
}

/// Lower bounds from tables, which a beam updates from move to move.
pub(super) trait Bounds<const ROOM: usize>: Sync {
    /// What a node keeps.
    type Readings: Copy + Send + Sync;
    /// What a move changes of that.
    type Change: Copy + Send + Sync;

    const ARE_TABLES: bool;

    fn read(&self, board: &Board<ROOM>) -> Self::Readings;

    /// Starts to look up the board after the blank goes in a direction, where it displaces `tile`.
    fn start(
        &self,
        readings: &Self::Readings,
        board: &Board<ROOM>,
        direction: usize,
        tile: usize,
    ) -> Self::Change;

    /// Goes on with that.
    fn locate(&self, change: &mut Self::Change);

    /// Finishes it, and returns two lower bounds.
    fn finish(&self, readings: &Self::Readings, change: &mut Self::Change) -> [u16; 2];

    fn apply(&self, readings: &Self::Readings, change: &Self::Change) -> Self::Readings;
}

pub(super) struct NoTables;

impl<const ROOM: usize> Bounds<ROOM> for NoTables {
    type Readings = ();
    type Change = ();

    const ARE_TABLES: bool = false;

    fn read(&self, _: &Board<ROOM>) {}

    fn start(&self, (): &(), _: &Board<ROOM>, _: usize, _: usize) {}

    fn locate(&self, (): &mut ()) {}

    fn finish(&self, (): &(), (): &mut ()) -> [u16; 2] {
        [0; 2]
    }

    fn apply(&self, (): &(), (): &()) {}
}

/// The most tables that a beam reads.
const LOOKUPS: usize = 8;

/// Two of a plan's sums, or one of them twice.
pub(super) struct Tables<'a> {
    estimator: &'a Estimator,
    readers: [Reader<'a>; LOOKUPS],
    sums: [usize; 2],
    /// For each tile, the look-up of either sum that its moves change.
    lookups_of: [[u8; 2]; SLOTS],
}

impl<'a> Tables<'a> {
    /// `None` unless the plan's first sum is small enough, and counts every tile.
    pub(super) fn of(estimator: &'a Estimator) -> Option<Self> {
        let tiles = 1..estimator.goal().shape.cells();
        let lookup_of = |sum: &[usize], tile: usize| {
            let is_own = |slot: &usize| *slot < LOOKUPS && sum.contains(slot);
            estimator.lookups_of[tile].iter().copied().find(is_own)
        };
        let is_whole = |sum: &&Vec<usize>| tiles.clone().all(|tile| lookup_of(sum, tile).is_some());
        let sums = [0, estimator.sums.iter().take(2).take_while(is_whole).count().checked_sub(1)?];
        let lookups_of = std::array::from_fn(|tile| {
            sums.map(|sum| lookup_of(&estimator.sums[sum], tile).unwrap_or(0) as u8)
        });
        let lookups = &estimator.lookups;
        let readers = std::array::from_fn(|slot| lookups[slot % lookups.len()].entries.reader());
        Some(Self { estimator, readers, sums, lookups_of })
    }
}

/// A look-up that a move changes.
#[derive(Clone, Copy)]
pub(super) struct Pending {
    reading: Reading,
    /// The rank of the set of cells, and once located the entry's address.
    address: usize,
    lookup: u8,
    blank: u8,
}

impl Bounds<MAX_CELLS> for Tables<'_> {
    /// Each look-up's reading, and each sum's total.
    type Readings = ([Reading; LOOKUPS], [u16; 2]);
    type Change = [Pending; 2];

    const ARE_TABLES: bool = true;

    fn read(&self, board: &Board) -> Self::Readings {
        let (readings, totals) = self.estimator.read::<LOOKUPS, 2>(board);
        (readings, self.sums.map(|sum| totals.of(sum)))
    }

    #[inline(always)]
    fn start(&self, kept: &Self::Readings, board: &Board, way: usize, tile: usize) -> Self::Change {
        let step = Step::new(board.blank(), way);
        let start = |lookup: u8| {
            let slot = usize::from(lookup) % LOOKUPS;
            let moved = self.estimator.lookups[slot].follow(kept.0[slot], board, step, tile);
            let address = self.readers[slot].fetch_rank(moved.set);
            Pending { reading: moved.reading, address, lookup, blank: moved.blank }
        };
        let [first, second] = self.lookups_of[tile % SLOTS];
        [start(first), start(second)]
    }

    #[inline(always)]
    fn locate(&self, change: &mut Self::Change) {
        for Pending { reading, address, lookup, blank } in change {
            let reader = self.readers[usize::from(*lookup) % LOOKUPS];
            *address = reader.address(*address, usize::from(*blank), reading.order());
        }
    }

    #[inline(always)]
    fn finish(&self, (_, totals): &Self::Readings, change: &mut Self::Change) -> [u16; 2] {
        let mut totals = *totals;
        for (Pending { reading, address, lookup, .. }, total) in change.iter_mut().zip(&mut totals)
        {
            let reader = self.readers[usize::from(*lookup) % LOOKUPS];
            let value = reader.value(*address, reading.value());
            *total = *total + u16::from(value) - u16::from(reading.value());
            *reading = reading.with_value(value);
        }
        totals
    }

    #[inline(always)]
    fn apply(&self, before: &Self::Readings, change: &Self::Change) -> Self::Readings {
        let (mut readings, mut totals) = *before;
        for (&Pending { reading, lookup, .. }, total) in change.iter().zip(&mut totals) {
            let slot = usize::from(lookup) % LOOKUPS;
            *total = *total + u16::from(reading.value()) - u16::from(before.0[slot].value());
            readings[slot] = reading;
        }
        (readings, totals)
    }
}

struct TileRanking<'a, B, const ROOM: usize> {
    scoring: &'a Scoring<ROOM>,
    bounds: &'a B,
    start: &'a Board<ROOM>,
}

/// What a beam keeps up to date of a board, beside the tables' readings.
#[derive(Clone, Copy)]
struct Measures {
    sum: u32,
    manhattan: u16,
    /// The value of `linear-conflict`.
    conflicts: u16,
}

struct Node<R, const ROOM: usize> {
    board: Board<ROOM>,
    measures: Measures,
    readings: R,
    hash: u64,
    /// The cell that the blank came from.
    previous: u8,
}

impl<B: Bounds<ROOM>, const ROOM: usize> Ranking for TileRanking<'_, B, ROOM> {
    type Node = Node<B::Readings, ROOM>;
    type Change = (Measures, B::Change);

    const CHUNK: usize = 256;
    const PATIENCE: u32 = 100;

    fn cost(&self) -> u64 {
        2
    }

    fn bytes(&self) -> usize {
        2 * size_of::<Self::Node>() + 4 * size_of::<Candidate<Self::Change>>()
    }

    fn root(&self) -> Self::Node {
        let (board, formula) = (*self.start, &self.scoring.conflicts);
        let (sum, manhattan) = (self.scoring.sum(&board), formula.by_tile(&board));
        let measures = Measures { sum, manhattan, conflicts: formula.value(&board) };
        Node { board, measures, readings: self.bounds.read(&board), hash: 0, previous: u8::MAX }
    }

    /// All the children's look-ups are started before any is read, so that their waits overlap.
    fn expand(
        &self,
        parents: &[Self::Node],
        moves_left: u32,
        candidates: &mut Vec<Candidate<Self::Change>>,
    ) -> u64 {
        let (scoring, formula, bounds) = (self.scoring, &self.scoring.conflicts, self.bounds);
        for (node, parent) in parents.iter().zip(0..) {
            let (board, blank) = (&node.board, node.board.blank());
            for (direction, cell) in scoring.neighbours[blank].into_iter().enumerate() {
                if usize::from(cell) == blank || cell == node.previous {
                    continue;
                }
                let (cell, mut child) = (usize::from(cell), *board);
                let (tile, Measures { sum, manhattan, conflicts }) =
                    (board.tile_on(cell), node.measures);
                child.slide_from(cell);
                let measures = Measures {
                    sum: scoring.sum_after(sum, board, cell),
                    manhattan: manhattan + formula.cost(tile, blank) - formula.cost(tile, cell),
                    conflicts: formula.update(conflicts, board, &child, tile),
                };
                candidates.push(Candidate {
                    hash: node.hash ^ scoring.keys[tile][cell] ^ scoring.keys[tile][blank],
                    score: measures.sum + scoring.outlook(board, cell),
                    parent,
                    next: direction as Move,
                    change: (measures, bounds.start(&node.readings, board, direction, tile)),
                });
            }
        }
        let generated = candidates.len() as u64;
        for candidate in &mut *candidates {
            bounds.locate(&mut candidate.change.1);
        }
        candidates.retain_mut(|Candidate { score, parent, change: (measures, change), .. }| {
            let [first, second] = bounds.finish(&parents[usize::from(*parent)].readings, change);
            let excess = |bound: u16| u32::from(bound.saturating_sub(measures.manhattan));
            *score += if B::ARE_TABLES {
                EXCESS * (excess(measures.conflicts) + excess(first) + excess(second))
            } else {
                CONFLICT * excess(measures.conflicts)
            };
            if measures.manhattan == 0 {
                *score = Candidate::<Self::Change>::GOAL;
            }
            u32::from(first.max(second).max(measures.conflicts)) <= moves_left
        });
        generated
    }

    #[inline]
    fn child(&self, parent: &Self::Node, candidate: &Candidate<Self::Change>) -> Self::Node {
        let (mut board, blank) = (parent.board, parent.board.blank());
        let (measures, change) = &candidate.change;
        board.slide_from(self.scoring.neighbours[blank][usize::from(candidate.next) % 4].into());
        let readings = self.bounds.apply(&parent.readings, change);
        Node { board, measures: *measures, readings, hash: candidate.hash, previous: blank as u8 }
    }
}
