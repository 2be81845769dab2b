//! Expanding a batch of nodes, so that its table reads overlap.
//!
//! A move changes one table of each sum. Most children that fail are ruled out by the sum that led
//! at their parent, so each candidate first has only that one looked up. The survivors are made
//! into nodes, and get the other look-ups of the moved tile: each once, however many sums share it.

use std::array;

use super::board::Board;
use super::duplicates::{Machine, State};
use super::estimator::Estimator;
use super::lookup::Step;
use super::probes::{MOST_PROBES, Packed, Passes, Probe};
use super::schedule::{MOVES, Schedule, Turn, move_of};
use super::table::Reader;
use super::totals::{Totals, Weights};
use crate::model::vectorised;
use crate::search::{self, Children, Expander, Link, Move, Request};

/// The room for the candidates of a batch, each of which is numbered by a byte.
const CANDIDATES: usize = MOST_PROBES;
/// Only the root has more than three moves, so this many parents never have too many candidates.
const PARENTS: usize = 84;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Node<const LOOKUPS: usize, const SUMS: usize> {
    lookups: [Packed; LOOKUPS],
    totals: Totals<SUMS>,
    board: Board,
    state: State,
}

/// A child that is not made yet: a parent in the batch, and one of its moves.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
struct Candidate {
    step: Step,
    parent: u8,
    /// The parent's [leader](Totals::leader).
    leader: u8,
    /// The tile and the direction, as [`move_of`] numbers them.
    motion: u8,
}

pub(super) struct Buffers<'a> {
    /// It has room to write four at once.
    candidates: [Candidate; CANDIDATES + 4],
    /// The leaders' probes, one for each candidate.
    firsts: [Probe; CANDIDATES],
    /// The survivors' other probes.
    others: Vec<Probe>,
    passes: Passes<'a>,
}

impl Default for Buffers<'_> {
    fn default() -> Self {
        Self {
            candidates: [Candidate::default(); _],
            firsts: [Probe::default(); _],
            others: Vec::new(),
            passes: Passes::default(),
        }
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

/// Its arrays repeat the plan's look-ups and sums until they are full, so that a mask can bound an
/// index.
pub(super) struct TileExpander<'a, const LOOKUPS: usize, const SUMS: usize, const TILES: usize> {
    estimator: &'a Estimator,
    readers: [Reader<'a>; LOOKUPS],
    weights: [&'a Weights; LOOKUPS],
    turns: [&'a [Turn; MOVES]; SUMS],
    schedule: &'a Schedule,
    machine: &'a Machine,
    root: Node<LOOKUPS, SUMS>,
}

impl<'a, const LOOKUPS: usize, const SUMS: usize, const TILES: usize>
    TileExpander<'a, LOOKUPS, SUMS, TILES>
{
    pub(super) fn new(
        estimator: &'a Estimator,
        schedule: &'a Schedule,
        board: &Board,
        request: &Request<'_>,
    ) -> Self {
        let all = &estimator.lookups;
        let (mut lookups, mut totals) = ([Packed::default(); LOOKUPS], Totals::default());
        for (packed, lookup) in lookups.iter_mut().zip(all) {
            *packed = lookup.pack(board);
            totals.add(packed.value().into(), &lookup.weights);
        }
        Self {
            estimator,
            readers: array::from_fn(|slot| all[slot % all.len()].entries.reader()),
            weights: array::from_fn(|slot| &all[slot % all.len()].weights),
            turns: array::from_fn(|sum| &schedule.turns[sum % schedule.turns.len()]),
            schedule,
            machine: estimator.machine(totals.estimate().into(), request),
            root: Node { lookups, totals, board: *board, state: Machine::start(board.blank()) },
        }
    }

    #[inline(always)]
    fn turn(&self, candidate: Candidate) -> &Turn {
        &self.turns[usize::from(candidate.leader) % SUMS][usize::from(candidate.motion) % MOVES]
    }

    /// Makes probes of these nodes.
    #[inline(always)]
    fn run(&self, nodes: &[Node<LOOKUPS, SUMS>], probes: &[Probe], passes: &mut Passes<'a>) {
        let before = |probe: Probe| nodes[probe.node()].lookups[probe.lookup() % LOOKUPS];
        passes.run::<LOOKUPS, TILES>((&self.schedule.atlas, &self.readers), probes, before);
    }

    /// Gives a node the result of the probe at some place.
    #[inline(always)]
    fn record(&self, node: &mut Node<LOOKUPS, SUMS>, probe: Probe, passes: &Passes<'_>, at: usize) {
        node.lookups[probe.lookup() % LOOKUPS] = passes.packed(at);
        node.totals.add(passes.change(at), self.weights[probe.lookup() % LOOKUPS]);
    }

    /// Lists the moves that the machine allows, and their first probes. Returns their number.
    #[inline(always)]
    fn list(&self, parents: &[Node<LOOKUPS, SUMS>], buffers: &mut Buffers<'a>) -> usize {
        let mut count = 0;
        for (place, parent) in parents.iter().enumerate() {
            let (directions, allowed) =
                DIRECTIONS[usize::from(self.machine.allowed(parent.state)) % 16];
            let leader = parent.totals.leader() as u8;
            let candidates = directions.map(|direction| Candidate {
                step: Step::new(parent.board.blank(), usize::from(direction)),
                parent: place as u8,
                leader,
                motion: 0,
            });
            buffers.candidates[count % CANDIDATES..][..4].copy_from_slice(&candidates);
            count += usize::from(allowed);
        }
        for (candidate, first) in buffers.candidates[..count].iter_mut().zip(&mut buffers.firsts) {
            let Candidate { step, parent, .. } = *candidate;
            let target = self.estimator.targets[step.index()].into();
            let tile = parents[usize::from(parent)].board.tile_on(target);
            let named = Candidate { motion: move_of(tile, step.direction()) as u8, ..*candidate };
            (*candidate, *first) = (named, self.turn(named).first.of_node(parent));
        }
        count
    }

    /// Appends the children of those of `count` candidates whose leaders' totals are at most `most`,
    /// with only that look-up made.
    #[inline(always)]
    fn make_survivors(
        &self,
        parents: &[Node<LOOKUPS, SUMS>],
        (count, most): (usize, u16),
        Buffers { candidates, firsts, passes, .. }: &mut Buffers<'a>,
        children: &mut Children<Node<LOOKUPS, SUMS>>,
    ) {
        self.run(parents, &firsts[..count], passes);
        let (mut survivors, mut kept) = ([0_u8; CANDIDATES], 0);
        for (place, candidate) in candidates[..count.min(CANDIDATES)].iter().enumerate() {
            let totals = &parents[usize::from(candidate.parent)].totals;
            let total = totals
                .of(usize::from(candidate.leader) % SUMS)
                .wrapping_add_signed(passes.change(place));
            survivors[kept % CANDIDATES] = place as u8;
            kept += usize::from(total <= most);
        }
        let (survivors, first) = (&survivors[..kept], children.nodes.len());
        let parent = |&place: &u8| parents[usize::from(candidates[usize::from(place)].parent)];
        children.nodes.extend(survivors.iter().map(parent));
        for (kept, (child, &place)) in children.nodes[first..].iter_mut().zip(survivors).enumerate()
        {
            let place = usize::from(place);
            let candidate = candidates[place];
            child.board.slide_from(self.estimator.targets[candidate.step.index()].into());
            child.state = self.machine.next(child.state, candidate.step.direction());
            self.record(child, firsts[place], passes, place);
            candidates[kept % CANDIDATES] = candidate;
        }
        children.links.extend(candidates[..kept].iter().map(|candidate| Link {
            parent: candidate.parent.into(),
            step: candidate.step.direction() as search::Step,
        }));
    }

    /// Makes the survivors' other look-ups.
    #[inline(always)]
    fn finish(&self, survivors: &mut [Node<LOOKUPS, SUMS>], buffers: &mut Buffers<'a>) {
        let Buffers { candidates, others, passes, .. } = buffers;
        others.resize(others.len().max(survivors.len() * SUMS), Probe::default());
        let (others, mut count) = (&mut others[..], 0);
        for (node, &candidate) in candidates[..survivors.len()].iter().enumerate() {
            let probes = self.schedule.probes::<SUMS>(candidate.motion.into());
            let others: &mut [Probe; SUMS] =
                others[count..].first_chunk_mut().expect("there is room");
            for (other, probe) in others.iter_mut().zip(*probes) {
                *other = probe.of_node(node as u8);
            }
            // The last probe takes the place of the one that is made already.
            let turn = self.turn(candidate);
            others[usize::from(turn.place) % SUMS] =
                probes[usize::from(turn.count) % SUMS].of_node(node as u8);
            count += usize::from(turn.count);
        }
        for probes in others[..count].chunks(MOST_PROBES) {
            self.run(survivors, probes, passes);
            for (at, &probe) in probes.iter().enumerate() {
                self.record(&mut survivors[probe.node()], probe, passes, at);
            }
        }
    }

    /// Removes the children from `first` on whose estimates are above `most`. They are few, so the
    /// last child takes the place of each.
    #[inline(always)]
    fn drop_failures(children: &mut Children<Node<LOOKUPS, SUMS>>, first: usize, most: u16) {
        let (mut failures, mut count) = ([0_u8; CANDIDATES], 0);
        for (place, child) in children.nodes[first..].iter().enumerate() {
            failures[count % CANDIDATES] = place as u8;
            count += usize::from(child.totals.estimate() > most);
        }
        for &place in failures[..count].iter().rev() {
            children.nodes.swap_remove(first + usize::from(place));
            children.links.swap_remove(first + usize::from(place));
        }
    }
}

impl<'a, const LOOKUPS: usize, const SUMS: usize, const TILES: usize> Expander
    for TileExpander<'a, LOOKUPS, SUMS, TILES>
{
    type Node = Node<LOOKUPS, SUMS>;
    type Scratch = Buffers<'a>;

    /// A batch of large nodes must be smaller, to stay in the first-level cache with its children.
    const BATCH: usize = if LOOKUPS > 8 { PARENTS / 2 } else { PARENTS };
    const BOUND_STEP: u32 = 2;
    /// In ordering the prefixes of an iteration, deep nodes weigh more than shallow ones: a subtree
    /// that came near the goal is more promising than one that was merely wide.
    const DEPTH_WEIGHT: u64 = 2;

    fn first_bound(&self) -> u32 {
        self.estimator.goal().round_up(&self.root.board, self.root.totals.estimate().into())
    }

    fn root(&self, _bound: u32) -> Self::Node {
        self.root
    }

    fn expand(
        &self,
        parents: &[Self::Node],
        moves_left: u32,
        buffers: &mut Buffers<'a>,
        children: &mut Children<Self::Node>,
    ) -> u64 {
        vectorised(
            #[inline(always)]
            || {
                let (most, first) = (moves_left as u16 - 1, children.nodes.len());
                let generated = self.list(parents, buffers);
                self.make_survivors(parents, (generated, most), buffers, children);
                self.finish(&mut children.nodes[first..], buffers);
                Self::drop_failures(children, first, most);
                generated as u64
            },
        )
    }

    fn solution(&self, node: &Self::Node, steps: &[search::Step]) -> Option<Vec<Move>> {
        (node.board == self.estimator.goal().board).then(|| steps.to_vec())
    }
}
