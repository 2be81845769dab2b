//! Expanding a batch of nodes, so that its table reads overlap.
//!
//! The candidates go through the plan's sums in turn, and only the survivors of one are looked up
//! in the next. A move changes one table of a sum, so the candidates are first sorted into a bucket
//! for each table. Every loop then serves a single table, and is short and free of unpredictable
//! branches. A node is copied only for a child that has survived everything.

use super::board::Board;
use super::duplicates::{Machine, State};
use super::estimator::{Estimator, Sum};
use super::lookup::{Lookup, Reading, SLOTS, Step};
use super::table::Reader;
use crate::search::{self, Children, Expander, Link, Move, Request};

/// The most tables in one sum. One more bucket holds the moves of tiles that are in no table, and
/// the lengths of all eight fit in one word.
pub(super) const MAX_PER_SUM: usize = 7;
/// Candidates are numbered by a byte.
const CANDIDATES: usize = 256;
/// Only the root has more than three moves, so this many parents never have too many candidates.
const PARENTS: usize = 84;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Node<const LOOKUPS: usize, const SUMS: usize> {
    readings: [Reading; LOOKUPS],
    totals: [u16; SUMS],
    board: Board,
    state: State,
}

/// A child that is not made yet: a parent in the batch, and one of its moves. `number` is its index
/// in the batch's first list, which stays the same while others are dropped.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
struct Candidate {
    number: u8,
    parent: u8,
    step: Step,
    tile: u8,
}

/// A table read that has been prefetched and not yet made.
#[derive(Clone, Copy, Default)]
struct Probe {
    reading: Reading,
    /// After the first loop of [`probe`], the set's rank and the blank's cell packed together.
    /// After the second, the entry's address.
    place: usize,
}

pub(super) struct Buffers<const SUMS: usize> {
    /// The candidates that no sum has ruled out, with room to write four at once.
    alive: [Candidate; CANDIDATES + 4],
    buckets: [[Candidate; CANDIDATES]; MAX_PER_SUM + 1],
    probes: [Probe; CANDIDATES],
    /// For each sum, each candidate's new reading. With many sums it is too large for a stack.
    readings: Box<[[Reading; CANDIDATES]; SUMS]>,
}

impl<const SUMS: usize> Default for Box<Buffers<SUMS>> {
    fn default() -> Self {
        Box::new(Buffers {
            alive: [Candidate::default(); _],
            buckets: [[Candidate::default(); _]; _],
            probes: [Probe::default(); _],
            readings: vec![[Reading::default(); _]; SUMS]
                .try_into()
                .map_err(drop)
                .expect("it is that long"),
        })
    }
}

/// For each set of directions: its members, padded to four, and their number.
static DIRECTIONS: [([u8; 4], u8); 16] = {
    let mut lists = [([0; 4], 0); 16];
    let mut index = 0;
    while index < 16 * 4 {
        let (set, direction) = (index / 4, index % 4);
        if set >> direction & 1 == 1 {
            let (members, count) = &mut lists[set];
            members[*count as usize] = direction as u8;
            *count += 1;
        }
        index += 1;
    }
    lists
};

pub(super) struct TileExpander<'a, const LOOKUPS: usize, const SUMS: usize> {
    estimator: &'a Estimator,
    readers: Vec<Reader<'a>>,
    machine: &'a Machine,
    root: Node<LOOKUPS, SUMS>,
    first_bound: u32,
}

impl<'a, const LOOKUPS: usize, const SUMS: usize> TileExpander<'a, LOOKUPS, SUMS> {
    pub(super) fn new(estimator: &'a Estimator, board: &Board, request: &Request<'_>) -> Self {
        let (readings, totals) = estimator.read(board);
        let estimate = u32::from(totals.into_iter().max().unwrap_or(0));
        Self {
            estimator,
            readers: estimator.lookups.iter().map(|lookup| lookup.entries.reader()).collect(),
            machine: estimator.machine(estimate, request),
            root: Node { readings, totals, board: *board, state: Machine::start(board.blank()) },
            first_bound: estimate + (estimate + estimator.goal().parity(board) as u32) % 2,
        }
    }

    /// Lists the moves that the machine allows, and returns their number.
    fn list(
        &self,
        parents: &[Node<LOOKUPS, SUMS>],
        alive: &mut [Candidate; CANDIDATES + 4],
    ) -> usize {
        let mut count = 0;
        for (place, parent) in parents.iter().enumerate() {
            let (directions, allowed) =
                DIRECTIONS[usize::from(self.machine.allowed(parent.state)) % 16];
            let candidates = directions.map(|direction| Candidate {
                parent: place as u8,
                step: Step::new(parent.board.blank(), usize::from(direction)),
                ..Candidate::default()
            });
            alive[count % CANDIDATES..][..4].copy_from_slice(&candidates);
            count += usize::from(allowed);
        }
        for (number, candidate) in alive[..count].iter_mut().enumerate() {
            let target = usize::from(self.estimator.targets[candidate.step.index()]);
            let tile = parents[usize::from(candidate.parent)].board.tile_on(target) as u8;
            *candidate = Candidate { number: number as u8, tile, ..*candidate };
        }
        count
    }

    /// Keeps those of `count` candidates whose total in one sum is at most `most`.
    fn filter_by_sum(
        &self,
        parents: &[Node<LOOKUPS, SUMS>],
        which: usize,
        most: u16,
        count: usize,
        buffers: &mut Buffers<SUMS>,
    ) -> usize {
        let Buffers { alive, buckets, probes, readings } = buffers;
        let sum = &self.estimator.sums[which];
        let lengths = sort_by_table(sum, &alive[..count], buckets);
        let buckets =
            || buckets.iter().zip(lengths).map(|(bucket, length)| &bucket[..usize::from(length)]);

        let mut start = 0;
        for (slot, bucket) in sum.lookups.clone().zip(buckets()) {
            let lookup = &self.estimator.lookups[slot];
            probe(
                lookup,
                self.readers[slot],
                slot,
                parents,
                bucket,
                &mut probes[start..][..bucket.len()],
            );
            start += bucket.len();
        }

        let mut kept = 0;
        let mut keep = |candidate: Candidate, gain: u8, loss: u8| {
            let total = parents[usize::from(candidate.parent)].totals[which];
            alive[kept % CANDIDATES] = candidate;
            kept += usize::from(total + u16::from(gain) - u16::from(loss) <= most);
        };
        let (mut probes, readings) = (&probes[..], &mut readings[which]);
        for (&reader, bucket) in self.readers[sum.lookups.clone()].iter().zip(buckets()) {
            for (&candidate, &Probe { reading, place }) in bucket.iter().zip(probes) {
                let value = reader.value(place, reading.value());
                readings[usize::from(candidate.number)] = reading.with_value(value);
                keep(candidate, value, reading.value());
            }
            probes = &probes[bucket.len()..];
        }
        buckets().skip(MAX_PER_SUM).flatten().for_each(|&candidate| keep(candidate, 0, 0));
        kept
    }

    /// Makes nodes of the survivors.
    fn make_children(
        &self,
        parents: &[Node<LOOKUPS, SUMS>],
        count: usize,
        buffers: &Buffers<SUMS>,
        children: &mut Children<Node<LOOKUPS, SUMS>>,
    ) {
        let survivors = &buffers.alive[..count];
        let known = children.nodes.len();
        children
            .nodes
            .extend(survivors.iter().map(|survivor| parents[usize::from(survivor.parent)]));
        children.links.extend(survivors.iter().map(|survivor| Link {
            parent: survivor.parent.into(),
            step: survivor.step.direction() as search::Step,
        }));
        for (child, survivor) in children.nodes[known..].iter_mut().zip(survivors) {
            child.board.slide_from(usize::from(self.estimator.targets[survivor.step.index()]));
            child.state = self.machine.next(child.state, survivor.step.direction());
            for ((total, readings), sum) in
                child.totals.iter_mut().zip(&*buffers.readings).zip(&self.estimator.sums)
            {
                let slot = usize::from(sum.lookup_of[usize::from(survivor.tile) % SLOTS]);
                if let Some(reading) = child.readings.get_mut(slot) {
                    let before = std::mem::replace(reading, readings[usize::from(survivor.number)]);
                    *total = *total + u16::from(reading.value()) - u16::from(before.value());
                }
            }
        }
    }
}

/// Sorts candidates into a bucket for each table of a sum, and returns the buckets' lengths.
fn sort_by_table(
    sum: &Sum,
    candidates: &[Candidate],
    buckets: &mut [[Candidate; CANDIDATES]; MAX_PER_SUM + 1],
) -> [u8; 8] {
    // The lengths are the bytes of one word, which stays in a register. In an array, each increment
    // would wait for the store of the one before.
    let mut lengths = 0_u64;
    for &candidate in candidates {
        let slot = usize::from(sum.lookup_of[usize::from(candidate.tile) % SLOTS]);
        let bucket = (slot - sum.lookups.start).min(MAX_PER_SUM);
        buckets[bucket][usize::from((lengths >> (8 * bucket)) as u8)] = candidate;
        lengths += 1 << (8 * bucket);
    }
    lengths.to_le_bytes()
}

/// Finds and prefetches each candidate's entry in one table. Out of line, it keeps the table's
/// pointers in registers.
#[inline(never)]
fn probe<const LOOKUPS: usize, const SUMS: usize>(
    lookup: &Lookup,
    reader: Reader<'_>,
    slot: usize,
    parents: &[Node<LOOKUPS, SUMS>],
    bucket: &[Candidate],
    probes: &mut [Probe],
) {
    for (probe, candidate) in probes.iter_mut().zip(bucket) {
        let parent = &parents[usize::from(candidate.parent)];
        let moved = lookup.follow(
            parent.readings[slot],
            &parent.board,
            candidate.step,
            usize::from(candidate.tile),
        );
        *probe = Probe {
            reading: moved.reading,
            place: reader.rank(moved.set) * SLOTS + usize::from(moved.blank),
        };
    }
    for Probe { reading, place } in probes {
        *place = reader.address(*place / SLOTS, *place % SLOTS, reading.order());
    }
}

impl<const LOOKUPS: usize, const SUMS: usize> Expander for TileExpander<'_, LOOKUPS, SUMS> {
    type Node = Node<LOOKUPS, SUMS>;
    type Scratch = Box<Buffers<SUMS>>;

    const BATCH: usize = PARENTS;
    const BOUND_STEP: u32 = 2;
    /// In ordering the prefixes of an iteration, deep nodes weigh more than shallow ones: a subtree
    /// that came near the goal is more promising than one that was merely wide.
    const DEPTH_WEIGHT: u64 = 2;

    fn first_bound(&self) -> u32 {
        self.first_bound
    }

    fn root(&self, _bound: u32) -> Self::Node {
        self.root
    }

    // Inlined into the search's loop, it takes a twelfth more instructions.
    #[inline(never)]
    fn expand(
        &self,
        parents: &[Self::Node],
        moves_left: u32,
        buffers: &mut Self::Scratch,
        children: &mut Children<Self::Node>,
    ) -> u64 {
        let generated = self.list(parents, &mut buffers.alive);
        let filter_by_sum = |count, which| {
            self.filter_by_sum(parents, which, moves_left as u16 - 1, count, buffers)
        };
        let survivors = (0..self.estimator.sums.len()).fold(generated, filter_by_sum);
        self.make_children(parents, survivors, buffers, children);
        generated as u64
    }

    fn solution(&self, node: &Self::Node, steps: &[search::Step]) -> Option<Vec<Move>> {
        (node.board == self.estimator.goal().board).then(|| steps.to_vec())
    }
}
