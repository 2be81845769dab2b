//! Beam search: breadth-first search that keeps only the most promising states of each layer.
//!
//! A child is first only a [`Candidate`], which is cheap to score. Those that stay in the beam are
//! then made into nodes. Threads share both steps, and the result does not depend on them.

use std::mem;

use patdb_generator::Size;
use patdb_generator::internal::Instant;
use rayon::prelude::*;

use super::{Incumbent, MAX_DEPTH, Move, Nodes};

/// The first round's width. Each round is [`GROWTH`] times as wide as the last.
const FIRST_WIDTH: u64 = 24;
const GROWTH: u64 = 3;
/// The most memory that a beam takes, if `--memory` allows it.
const MOST_MEMORY: Size = Size::mib(384);
/// A layer of fewer chunks is not worth sharing among threads.
const SHARED_CHUNKS: usize = 4;
/// About so many candidates are looked at to find the score that a full beam reaches down to.
const SAMPLE: usize = 1024;

/// One instance of a puzzle, with a score that is lower for states that look nearer to the goal.
pub(crate) trait Ranking: Sync {
    type Node: Send + Sync;
    /// What a candidate keeps of the work of scoring it.
    type Change: Send + Sync;

    /// The parents that are expanded together, with no look at the clock between them.
    const CHUNK: usize;
    /// A beam is stuck after so many layers in which its best score has not improved.
    const PATIENCE: u32;

    /// How many nodes of IDA* take as long as one candidate.
    fn cost(&self) -> u64;

    /// About the memory that a node and its candidates take.
    fn bytes(&self) -> usize;

    /// The start, which is no goal.
    fn root(&self) -> Self::Node;

    /// Appends the parents' children, except those that need more than `moves_left` further moves.
    /// Returns the number of children generated.
    fn expand(
        &self,
        parents: &[Self::Node],
        moves_left: u32,
        candidates: &mut Vec<Candidate<Self::Change>>,
    ) -> u64;

    fn child(&self, parent: &Self::Node, candidate: &Candidate<Self::Change>) -> Self::Node;
}

pub(crate) struct Candidate<C> {
    /// Equal for equal states, and otherwise random in every bit.
    pub hash: u64,
    /// [`Candidate::GOAL`] for a goal, and more for any other state.
    pub score: u32,
    /// The parent's place among those that were expanded together.
    pub parent: u16,
    pub next: Move,
    pub change: C,
}

impl<C> Candidate<C> {
    pub(crate) const GOAL: u32 = 0;

    /// The order of preference. Each round breaks ties in another way.
    #[inline]
    fn key(&self, round: u32) -> u64 {
        u64::from(self.score) << 32 | self.hash.rotate_left(round) >> 32
    }
}

/// How a node came about: its parent's place in the layer before, and the move.
type Link = (u32, Move);

/// Runs the incumbent's next round: one beam, for a solution that is shorter than its best.
/// If the beam gets stuck, this returns the moves to the most promising state that it met.
pub(crate) fn beam<R: Ranking>(ranking: &R, incumbent: &mut Incumbent<'_>) -> Option<Vec<Move>> {
    let longest = (incumbent.upper_bound() - 1).min(MAX_DEPTH);
    let per_state = ranking.bytes() + Seen::BYTES_PER_STATE + longest as usize * size_of::<Link>();
    let widest = widest(incumbent, per_state as u64) as usize;
    let mut beam = Beam::new(ranking, widest, incumbent);
    let (started, first_expanded) = (Instant::now(), incumbent.nodes.expanded);
    let (mut record, mut record_depth, mut record_link) = (u32::MAX, 0, (0, 0));
    for depth in 1..=longest {
        let (nodes, front_runner) = beam.expand(longest - depth, incumbent);
        incumbent.count(nodes, ranking.cost());
        // Each state that was expanded stays as a link of the trail.
        incumbent.stored = incumbent.stored.max(incumbent.nodes.expanded - first_expanded);
        if incumbent.is_over()
            && front_runner.is_none_or(|(score, _)| score != Candidate::<R::Change>::GOAL)
        {
            return None;
        }
        let Some((score, link)) = front_runner else { break };
        if score == Candidate::<R::Change>::GOAL {
            incumbent.offer(beam.path(depth, link));
            break;
        } else if score < record {
            (record, record_depth, record_link) = (score, depth, link);
        } else if depth - record_depth > R::PATIENCE {
            incumbent.round += 1;
            return Some(beam.path(record_depth, record_link));
        }
        // A beam that is cut off gives nothing, so under a time limit it narrows to finish in time.
        let expanded = (incumbent.nodes.expanded - first_expanded) as f64;
        let affordable = incumbent.time_left().filter(|_| incumbent.best().is_some()).map(|left| {
            expanded * left.div_duration_f64(started.elapsed()) / f64::from(longest - depth + 1)
        });
        let is_timed = expanded > (SHARED_CHUNKS * R::CHUNK) as f64;
        beam.advance(affordable.filter(|_| is_timed).map_or(widest, |it| widest.min(it as usize)));
    }
    incumbent.round += 1;
    None
}

/// The width of the incumbent's next round, if each state takes so many bytes.
fn widest(incumbent: &Incumbent<'_>, per_state: u64) -> u64 {
    let wanted = FIRST_WIDTH.saturating_mul(GROWTH.saturating_pow(incumbent.round));
    let budget = &incumbent.budget;
    let is_trifling = budget.memory.is_none() && wanted <= Size::mib(4).0 / per_state;
    // Asking the system how much memory there is would take longer than a narrow beam does.
    let room = if is_trifling { MOST_MEMORY } else { budget.state_memory().min(MOST_MEMORY) };
    wanted.min(room.0 / per_state).max(FIRST_WIDTH)
}

struct Beam<'a, R: Ranking> {
    ranking: &'a R,
    round: u32,
    parallel: bool,
    layer: Vec<R::Node>,
    /// The layer before, whose room the next one takes.
    spare: Vec<R::Node>,
    /// The candidates of each chunk of the layer.
    chunks: Vec<Vec<Candidate<R::Change>>>,
    /// The links of every layer after the start.
    trail: Vec<Vec<Link>>,
    seen: Seen,
}

impl<'a, R: Ranking> Beam<'a, R> {
    fn new(ranking: &'a R, width: usize, incumbent: &Incumbent<'_>) -> Self {
        Self {
            ranking,
            round: incumbent.round,
            parallel: incumbent.parallel,
            layer: vec![ranking.root()],
            spare: Vec::new(),
            chunks: Vec::new(),
            trail: Vec::new(),
            seen: Seen::new(width),
        }
    }

    /// Scores the layer's children. Also returns the lowest score, and the first child that has it.
    fn expand(
        &mut self,
        moves_left: u32,
        incumbent: &Incumbent<'_>,
    ) -> (Nodes, Option<(u32, Link)>) {
        // The layer is cut short where it would pass the node limit, if each has a child.
        self.layer.truncate(incumbent.nodes_left().try_into().unwrap_or(usize::MAX));
        self.chunks.resize_with(self.layer.len().div_ceil(R::CHUNK), Vec::new);
        let expand = |(place, (parents, candidates)): (usize, (_, &mut Vec<Candidate<_>>))| {
            candidates.clear();
            let is_late = incumbent.is_late();
            let count =
                if is_late { 0 } else { self.ranking.expand(parents, moves_left, candidates) };
            let best = candidates.iter().min_by_key(|candidate| candidate.score);
            (count, best.map(|best| (best.score, link::<R>(place, best))))
        };
        let join = |a: (u64, Option<_>), b: (u64, _)| (a.0 + b.0, a.1.into_iter().chain(b.1).min());
        let (generated, front_runner) = if self.parallel && self.chunks.len() >= SHARED_CHUNKS {
            let chunks = self.layer.par_chunks(R::CHUNK).zip(&mut self.chunks);
            chunks.enumerate().map(expand).reduce(|| (0, None), join)
        } else {
            let chunks = self.layer.chunks(R::CHUNK).zip(&mut self.chunks);
            chunks.enumerate().map(expand).fold((0, None), join)
        };
        (Nodes { generated, expanded: self.layer.len() as u64 }, front_runner)
    }

    /// Makes the next layer of about the best `width` candidates, less the states already met.
    fn advance(&mut self, width: usize) {
        let (last_key, round) = (self.last_key(width), self.round);
        let mut kept = Vec::with_capacity(width + width / 8);
        for (place, chunk) in self.chunks.iter().enumerate() {
            for candidate in chunk.iter().filter(|it| it.key(round) <= last_key) {
                if self.seen.insert(candidate.hash) {
                    kept.push((link::<R>(place, candidate), candidate));
                }
            }
        }
        let child = |&((parent, _), candidate): &(Link, _)| {
            self.ranking.child(&self.layer[parent as usize], candidate)
        };
        if self.parallel && kept.len() >= SHARED_CHUNKS * R::CHUNK {
            kept.par_iter().with_min_len(R::CHUNK).map(child).collect_into_vec(&mut self.spare);
        } else {
            self.spare.clear();
            self.spare.extend(kept.iter().map(child));
        }
        self.trail.push(kept.iter().map(|&(link, _)| link).collect());
        mem::swap(&mut self.layer, &mut self.spare);
    }

    /// The key up to which there are about `width` candidates, going by an even sample of them.
    fn last_key(&self, width: usize) -> u64 {
        let count: usize = self.chunks.iter().map(Vec::len).sum();
        if count <= width {
            return u64::MAX;
        }
        let stride = (width / SAMPLE).max(1);
        let (mut keys, mut passed) = (Vec::new(), 0_usize);
        for chunk in &self.chunks {
            let sample =
                chunk.iter().skip(passed.next_multiple_of(stride) - passed).step_by(stride);
            keys.extend(sample.map(|candidate| candidate.key(self.round)));
            passed += chunk.len();
        }
        *keys.select_nth_unstable(width.saturating_sub(1) / stride).1
    }

    /// The moves from the start to a candidate of so many moves.
    fn path(&self, depth: u32, (mut parent, last): Link) -> Vec<Move> {
        let mut moves = vec![last];
        for links in self.trail[..depth as usize - 1].iter().rev() {
            let (grandparent, earlier) = links[parent as usize];
            moves.push(earlier);
            parent = grandparent;
        }
        moves.reverse();
        moves
    }
}

#[inline]
fn link<R: Ranking>(chunk: usize, candidate: &Candidate<R::Change>) -> Link {
    ((chunk * R::CHUNK) as u32 + u32::from(candidate.parent), candidate.next)
}

/// The states of the last few layers, by their hashes. A new state pushes an old one out, so one
/// may be met twice; that only wastes a place in the beam.
struct Seen(Vec<u32>);

impl Seen {
    const SLOTS_PER_STATE: usize = 4;
    const BYTES_PER_STATE: usize = 2 * Self::SLOTS_PER_STATE * size_of::<u32>();
    /// A narrow beam remembers many layers, which keeps it from going round in circles.
    const FEWEST_SLOTS: usize = 1 << 14;

    fn new(width: usize) -> Self {
        Self(vec![0; (width * Self::SLOTS_PER_STATE).max(Self::FEWEST_SLOTS).next_power_of_two()])
    }

    /// Whether the state is new.
    #[inline]
    fn insert(&mut self, hash: u64) -> bool {
        let (slot, fingerprint) = (hash as usize & (self.0.len() - 1), (hash >> 32) as u32 | 1);
        mem::replace(&mut self.0[slot], fingerprint) != fingerprint
    }
}
