//! The batched IDA*, for tables that are far larger than the cache.
//!
//! A read that depends on the one before costs some fifty times more than one of dozens that were
//! prefetched together. So nodes are expanded a slice at a time, still depth-first, with one buffer
//! per depth.

use std::collections::HashMap;
use std::ops::ControlFlow::{self, Continue};

use super::deepen::deepen;
use super::walk::{History, Prefix, Walk, Walker};
use super::{Answer, Move, Request};
use crate::error::Result;

/// One instance under one plan, a slice of nodes at a time.
pub(crate) trait Expander: Sync {
    /// Small: a state or its indexes, and what pruning needs.
    type Node: Clone + Sync;
    /// A thread's buffers for [`expand`](Self::expand).
    type Scratch: Default;

    /// The most parents in one call of [`expand`](Self::expand).
    const BATCH: usize = 64;
    /// How much the bound rises: 2 where all solutions have one parity.
    const BOUND_STEP: u32 = 1;
    /// A large iteration is cut into at least this many prefixes.
    const PREFIXES: usize = 2048;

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
    deepen(&Batched(expander), request)
}

struct Batched<'a, E>(&'a E);

struct Buffers<E: Expander> {
    /// `levels[0]` holds the node that the walk starts from.
    levels: Vec<Children<E::Node>>,
    scratch: E::Scratch,
}

impl<E: Expander> Default for Buffers<E> {
    fn default() -> Self {
        Self { levels: Vec::new(), scratch: E::Scratch::default() }
    }
}

impl<E: Expander> Buffers<E> {
    fn start(&mut self, node: E::Node, depth: usize) {
        self.levels.resize_with(self.levels.len().max(depth + 1), Children::default);
        self.levels[0].clear();
        self.levels[0].push(node, 0, 0);
    }

    /// Appends the steps from the walk's start to a node.
    fn trace(&self, depth: usize, mut place: usize, steps: &mut Vec<Step>) {
        let start = steps.len();
        for level in self.levels[1..=depth].iter().rev() {
            steps.push(level.links[place].step);
            place = level.links[place].parent as usize;
        }
        steps[start..].reverse();
    }
}

impl<E: Expander> Batched<'_, E> {
    /// Expands the nodes at `depth` from `first` on, until the next level holds `enough` nodes or
    /// none are left. Returns where it stopped.
    fn fill(
        &self,
        buffers: &mut Buffers<E>,
        depth: usize,
        mut first: usize,
        enough: usize,
        walk: &mut Walk<'_>,
    ) -> ControlFlow<(), usize> {
        let moves_left = walk.bound - (walk.path.len() + depth) as u32;
        let (above, below) = buffers.levels.split_at_mut(depth + 1);
        let (parents, children) = (&above[depth].nodes, &mut below[0]);
        children.clear();
        while first < parents.len() && children.nodes.len() < enough {
            walk.proceed()?;
            let batch = &parents[first..parents.len().min(first + E::BATCH)];
            let known = children.links.len();
            let generated = self.0.expand(batch, moves_left, &mut buffers.scratch, children);
            for link in &mut children.links[known..] {
                link.parent += first as u32;
            }
            walk.report.nodes.generated += generated;
            walk.report.nodes.expanded += batch.len() as u64;
            first += batch.len();
        }
        Continue(first)
    }

    fn search(
        &self,
        buffers: &mut Buffers<E>,
        depth: usize,
        walk: &mut Walk<'_>,
    ) -> ControlFlow<()> {
        if walk.path.len() + depth == walk.bound as usize {
            let mut steps = walk.path.clone();
            for (place, node) in buffers.levels[depth].nodes.iter().enumerate() {
                steps.truncate(walk.path.len());
                buffers.trace(depth, place, &mut steps);
                if let Some(moves) = self.0.solution(node, &steps) {
                    walk.solved(moves)?;
                }
            }
            return Continue(());
        }
        let mut first = 0;
        while first < buffers.levels[depth].nodes.len() {
            // Most children are pruned, so several batches are gathered to keep the next ones full.
            first = self.fill(buffers, depth, first, 4 * E::BATCH, walk)?;
            self.search(buffers, depth + 1, walk)?;
        }
        Continue(())
    }
}

impl<E: Expander> Walker for Batched<'_, E> {
    type Node = E::Node;
    type Scratch = Buffers<E>;

    fn first_bound(&self) -> u32 {
        self.0.first_bound()
    }

    fn root(&self, bound: u32) -> E::Node {
        self.0.root(bound)
    }

    fn walk(&self, node: &E::Node, buffers: &mut Buffers<E>, walk: &mut Walk<'_>) {
        buffers.start(node.clone(), walk.bound as usize);
        let _ = self.search(buffers, 0, walk);
        walk.report.next_bound = walk.bound + E::BOUND_STEP;
    }

    /// A prefix that survived deep into the last iteration is likelier to hold a solution, so those
    /// go first (Rokicki's nxopt).
    fn split(&self, last: &History, walk: &mut Walk<'_>) -> Vec<Prefix<E::Node>> {
        // A prefix with little below it cannot fill a batch.
        let wanted = E::PREFIXES.min(last.nodes.expanded as usize / E::BATCH).max(16);
        let mut buffers = Buffers::<E>::default();
        buffers.start(self.0.root(walk.bound), walk.bound as usize);
        walk.report.next_bound = walk.bound + E::BOUND_STEP;
        let mut depth = 0;
        while depth < walk.bound as usize && buffers.levels[depth].nodes.len() < wanted {
            if self.fill(&mut buffers, depth, 0, usize::MAX, walk).is_break() {
                return Vec::new();
            }
            depth += 1;
        }
        let prefix = |(place, node): (usize, &E::Node)| {
            let mut path = Vec::with_capacity(depth);
            buffers.trace(depth, place, &mut path);
            Prefix { node: node.clone(), path, lead: super::Nodes::default() }
        };
        let mut prefixes: Vec<_> =
            buffers.levels[depth].nodes.iter().enumerate().map(prefix).collect();
        let promise: HashMap<&[Step], u64> =
            last.prefixes.iter().map(|(path, nodes)| (&path[..], nodes.expanded)).collect();
        let known = last.prefixes.first().map_or(0, |(path, _)| path.len()).min(depth);
        prefixes.sort_by_cached_key(|prefix| {
            std::cmp::Reverse(promise.get(&prefix.path[..known]).copied())
        });
        if let Some(first) = prefixes.first_mut() {
            first.lead = walk.take_nodes();
        }
        prefixes
    }
}
