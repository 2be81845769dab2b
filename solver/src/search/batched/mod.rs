//! The batched IDA*, for tables that are far larger than the cache.
//!
//! A read that depends on the one before costs some fifty times more than one of dozens that were
//! prefetched together. So nodes are expanded a slice at a time, still depth-first, with one buffer
//! per depth.

mod cut;

use std::ops::ControlFlow::{self, Continue};
use std::sync::{Arc, Mutex};

use patdb_generator::internal::lock;

use cut::{Cut, Part};

use super::deepen::deepen;
use super::walk::{Prefix, Walk, Walker};
use super::{Answer, Move, Nodes, Request};
use crate::error::Result;

/// One instance under one plan, a slice of nodes at a time.
pub(crate) trait Expander: Sync {
    /// Small: a state or its indexes, and what pruning needs.
    type Node: Clone + Send + Sync;
    /// A thread's buffers for [`expand`](Self::expand).
    type Scratch: Default;

    /// The most parents in one call of [`expand`](Self::expand).
    const BATCH: usize = 64;
    /// How much the bound rises: 2 where all solutions have one parity.
    const BOUND_STEP: u32 = 1;
    /// The largest iterations are cut at the first depth that has this many nodes.
    const PREFIXES: usize = 2048;
    /// In judging how promising a prefix is, a node counts for so many of the depth above it.
    const DEPTH_WEIGHT: u64 = 1;

    /// A lower bound on the solution's length, or [`NO_WAY`](super::NO_WAY).
    fn first_bound(&self) -> u32;

    /// The start, for an iteration with this bound.
    fn root(&self, bound: u32) -> Self::Node;

    /// Appends, in a fixed order, each child that may still reach a goal in `moves_left - 1`
    /// moves. `moves_left` is at least 1. Returns the number of children generated.
    fn expand(
        &self,
        parents: &[Self::Node],
        moves_left: u32,
        scratch: &mut Self::Scratch,
        children: &mut Children<Self::Node>,
    ) -> u64;

    /// For a node with no moves left, and the steps that led to it: the solution, if it is a goal.
    fn solution(&self, node: &Self::Node, steps: &[Step]) -> Option<Vec<Move>>;
}

/// The expander's own label for the way from a parent to a child. It need not be a [`Move`].
pub(crate) type Step = u16;

/// Where a child came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Link {
    /// The parent's place in the slice that was expanded.
    pub parent: u32,
    pub step: Step,
}

/// The nodes at one depth. The two lists stay equally long.
pub(crate) struct Children<N> {
    pub nodes: Vec<N>,
    pub links: Vec<Link>,
}

impl<N> Default for Children<N> {
    fn default() -> Self {
        Self { nodes: Vec::new(), links: Vec::new() }
    }
}

impl<N> Children<N> {
    #[inline(always)]
    pub(crate) fn push(&mut self, node: N, parent: usize, step: Step) {
        self.nodes.push(node);
        self.links.push(Link { parent: parent as u32, step });
    }

    fn clear(&mut self) {
        self.nodes.clear();
        self.links.clear();
    }
}

/// Finds a shortest solution.
pub(crate) fn batched(expander: &impl Expander, request: &Request<'_>) -> Result<Answer> {
    deepen(&Batched { expander, last_cut: Mutex::new(None) }, request)
}

struct Batched<'a, E: Expander> {
    expander: &'a E,
    last_cut: Mutex<Option<Arc<Cut<E::Node>>>>,
}

/// The nodes at one depth of a walk.
struct Level<N> {
    children: Children<N>,
    /// For each node, the place in the first level of the node that it descends from.
    origins: Vec<u32>,
}

struct Buffers<E: Expander> {
    /// `levels[0]` holds the nodes that the walk starts from.
    levels: Vec<Level<E::Node>>,
    /// For each of those, the weight of its descendants so far.
    promise: Vec<u64>,
    scratch: E::Scratch,
}

impl<E: Expander> Default for Buffers<E> {
    fn default() -> Self {
        Self { levels: Vec::new(), promise: Vec::new(), scratch: E::Scratch::default() }
    }
}

impl<E: Expander> Buffers<E> {
    fn start(&mut self, nodes: impl Iterator<Item = E::Node>, bound: u32) {
        let level = || Level { children: Children::default(), origins: Vec::new() };
        self.levels.resize_with(self.levels.len().max(bound as usize + 1), level);
        let Level { children, origins } = &mut self.levels[0];
        children.clear();
        nodes.for_each(|node| children.push(node, 0, 0));
        origins.clear();
        origins.extend(0..children.nodes.len() as u32);
        self.promise.clear();
        self.promise.resize(origins.len(), 0);
    }

    fn nodes(&self, depth: usize) -> &[E::Node] {
        &self.levels[depth].children.nodes
    }

    /// Appends the steps from the first level to a node.
    fn trace(&self, depth: usize, mut place: usize, steps: &mut Vec<Step>) {
        let start = steps.len();
        for level in self.levels[1..=depth].iter().rev() {
            let link = level.children.links[place];
            steps.push(link.step);
            place = link.parent as usize;
        }
        steps[start..].reverse();
    }

    /// Credits each prefix with its descendants at `depth`.
    fn weigh(&mut self, depth: usize) {
        let (above, below) = self.levels.split_at_mut(depth);
        let (parents, Level { children, origins }) = (&above[depth - 1].origins, &mut below[0]);
        origins.clear();
        origins.extend(children.links.iter().map(|link| parents[link.parent as usize]));
        let weight = E::DEPTH_WEIGHT.saturating_pow(depth as u32).min(1 << 24);
        for &origin in &*origins {
            self.promise[origin as usize] += weight;
        }
    }
}

impl<E: Expander> Batched<'_, E> {
    /// Expands the nodes at `depth` from `first` on, until the next level holds `enough` nodes or
    /// none are left. Returns where it stopped.
    fn fill(
        &self,
        buffers: &mut Buffers<E>,
        (depth, moves_left): (usize, u32),
        mut first: usize,
        enough: usize,
        walk: &mut Walk<'_>,
    ) -> ControlFlow<(), usize> {
        let (above, below) = buffers.levels.split_at_mut(depth + 1);
        let (parents, children) = (&above[depth].children.nodes, &mut below[0].children);
        children.clear();
        while first < parents.len() && children.nodes.len() < enough {
            walk.proceed()?;
            let batch = &parents[first..parents.len().min(first + E::BATCH)];
            let known = children.links.len();
            let generated = self.expander.expand(batch, moves_left, &mut buffers.scratch, children);
            for link in &mut children.links[known..] {
                link.parent += first as u32;
            }
            walk.report.nodes += Nodes { generated, expanded: batch.len() as u64 };
            first += batch.len();
        }
        Continue(first)
    }

    fn search(
        &self,
        part: &Part<E::Node>,
        buffers: &mut Buffers<E>,
        depth: usize,
        walk: &mut Walk<'_>,
    ) -> ControlFlow<()> {
        let moves_left = walk.bound - (part.depth() + depth) as u32;
        if moves_left == 0 {
            let mut steps = Vec::new();
            for (place, node) in buffers.nodes(depth).iter().enumerate() {
                steps.clear();
                steps.extend(part.path(buffers.levels[depth].origins[place] as usize));
                buffers.trace(depth, place, &mut steps);
                if let Some(moves) = self.expander.solution(node, &steps) {
                    walk.solved(moves)?;
                }
            }
            return Continue(());
        }
        let mut first = 0;
        while first < buffers.nodes(depth).len() {
            // Most children are pruned, so several batches are gathered to keep the next ones full.
            first = self.fill(buffers, (depth, moves_left), first, 4 * E::BATCH, walk)?;
            buffers.weigh(depth + 1);
            self.search(part, buffers, depth + 1, walk)?;
        }
        Continue(())
    }

    /// Expands whole levels from the root until one has `wanted` nodes.
    fn cut(&self, wanted: usize, walk: &mut Walk<'_>) -> ControlFlow<(), Cut<E::Node>> {
        let mut buffers = Buffers::<E>::default();
        buffers.start([self.expander.root(walk.bound)].into_iter(), walk.bound);
        let mut depth = 0;
        while depth < walk.bound as usize && buffers.nodes(depth).len() < wanted {
            self.fill(&mut buffers, (depth, walk.bound - depth as u32), 0, usize::MAX, walk)?;
            depth += 1;
        }
        let mut paths = Vec::with_capacity(depth * buffers.nodes(depth).len());
        (0..buffers.nodes(depth).len()).for_each(|place| buffers.trace(depth, place, &mut paths));
        Continue(Cut::new(buffers.levels.swap_remove(depth).children.nodes, depth, paths))
    }
}

impl<E: Expander> Walker for Batched<'_, E> {
    type Node = Part<E::Node>;
    type Scratch = Buffers<E>;

    fn first_bound(&self) -> u32 {
        self.expander.first_bound()
    }

    fn root(&self, bound: u32) -> Self::Node {
        Part::new(&Arc::new(Cut::new(vec![self.expander.root(bound)], 0, Vec::new())), &[0])
    }

    fn walk(&self, part: &Self::Node, buffers: &mut Buffers<E>, walk: &mut Walk<'_>) {
        buffers.start(part.nodes().cloned(), walk.bound);
        let _ = self.search(part, buffers, 0, walk);
        part.record(&buffers.promise);
        walk.report.next_bound = walk.bound + E::BOUND_STEP;
    }

    fn split(&self, last: Nodes, walk: &mut Walk<'_>) -> Vec<Prefix<Self::Node>> {
        // A finer cut gives a better order, but must cost far less than the iteration.
        let expanded = last.expanded.max(1) as usize;
        let wanted = (expanded / 4).min(4096).max(expanded / 64).min(E::PREFIXES).max(16);
        walk.report.next_bound = walk.bound + E::BOUND_STEP;
        let Continue(cut) = self.cut(wanted, walk) else { return Vec::new() };
        let cut = Arc::new(cut);
        let mut last_cut = lock(&self.last_cut);
        let order = cut.order(last_cut.replace(Arc::clone(&cut)).as_deref());
        // One prefix may have too little below it to fill a batch, so a part takes several.
        let share = (order.len() * 2 * E::BATCH / expanded).min(order.len() / 32).max(1);
        let parts = order.chunks(share).map(|places| Part::new(&cut, places));
        parts.map(|node| Prefix { node, path: Vec::new(), lead: walk.take_nodes() }).collect()
    }
}
