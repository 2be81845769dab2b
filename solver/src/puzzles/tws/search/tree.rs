//! The tree for the plain search. It has the same nodes as the generic tree over positions, but
//! updates each table's index by the move instead of finding it afresh.

use super::node::Nodes;
use crate::puzzles::tws::Pruning;
use crate::search::{Move, Tree};

pub(super) struct PlainTree<'a> {
    pub(super) nodes: &'a Nodes<'a>,
    pub(super) pruning: &'a Pruning,
}

impl Tree for PlainTree<'_> {
    /// A node's words, and the move that led to it.
    type Node = (Vec<u32>, Option<Move>);

    fn root(&self) -> Self::Node {
        (self.nodes.root.clone(), None)
    }

    fn move_count(&self) -> Move {
        self.pruning.edges(Pruning::START).len() as Move
    }

    fn moves(&self, &(_, last): &Self::Node) -> impl Iterator<Item = Move> {
        let all = self.pruning.edges(Pruning::START).iter().map(|edge| edge.turn);
        all.filter(move |&next| last.is_none_or(|last| self.pruning.may_follow(last, next)))
    }

    fn child(&self, (words, _): &Self::Node, next: Move) -> Option<Self::Node> {
        self.nodes.cells.allows(words, next.into()).then(|| {
            let mut child = words.clone();
            self.nodes.make(words, next.into(), &mut child);
            (child, Some(next))
        })
    }

    fn estimate(&self, (words, _): &Self::Node) -> u32 {
        self.nodes.estimate(words)
    }

    fn is_goal(&self, (words, _): &Self::Node) -> bool {
        self.nodes.cells.is_goal(words)
    }

    #[inline]
    fn fingerprint(&self, (words, _): &Self::Node) -> u128 {
        self.nodes.cells.fingerprint(words)
    }

    fn heap_bytes(&self) -> usize {
        size_of_val(&self.nodes.root[..]).next_multiple_of(16) + 16
    }
}
