//! One instance as the textbook searches see it, and their one entry point.

use super::graph::astar;
use super::ida::ida;
use super::sample::sample;
use super::{Answer, Move, Request, Strategy};
use crate::error::Result;

/// One instance under one heuristic, a node at a time.
pub(crate) trait Tree: Sync {
    /// A state, with whatever makes its children and their estimates cheap.
    type Node: Clone + Sync;

    fn root(&self) -> Self::Node;

    /// The puzzle's moves are `0..move_count`.
    fn move_count(&self) -> Move;

    /// The moves worth trying at a node, given how it was reached, in the puzzle's fixed order.
    fn moves(&self, node: &Self::Node) -> impl Iterator<Item = Move>;

    /// The node after any move, or `None` if the move is illegal there.
    fn child(&self, node: &Self::Node, next: Move) -> Option<Self::Node>;

    /// A lower bound on the moves to a goal, or [`NO_WAY`](super::NO_WAY).
    fn estimate(&self, node: &Self::Node) -> u32;

    /// A lower bound on the estimate after a legal move, if that is far cheaper than the child.
    #[inline(always)]
    fn estimate_after(&self, _node: &Self::Node, _next: Move) -> u32 {
        0
    }

    fn is_goal(&self, node: &Self::Node) -> bool;

    /// The [fingerprint](super::fingerprint) of a node's state, however that was reached.
    fn fingerprint(&self, node: &Self::Node) -> u128;

    /// About the memory that a node points to.
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// Searches a tree one node at a time, by the request's strategy.
#[inline]
pub(crate) fn plain(tree: &impl Tree, request: &Request<'_>) -> Result<Answer> {
    match request.strategy {
        Strategy::Deepening => ida(tree, request),
        Strategy::BestFirst => astar(tree, request),
        Strategy::Sampling { bound } => sample(tree, bound, request),
    }
}
