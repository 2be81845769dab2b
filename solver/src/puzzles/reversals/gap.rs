//! The gap heuristic (Helmert, 2010): the places in a stack, the plate included, where a pancake does
//! not lie on its neighbour in size. A flip parts only one pair, so it closes at most one gap.

use super::{Kind, Row, Rules};
use crate::search::{Move, Tree, fingerprint};

impl Rules {
    /// Burnt neighbours must also lie the same way up.
    #[inline(always)]
    fn is_gap(self, upper: i8, lower: i8) -> bool {
        lower - upper != 1 && (self.kind == Kind::Burnt || upper - lower != 1)
    }

    pub(super) fn gaps(self, Row(pieces): &Row) -> u32 {
        pieces.windows(2).filter(|pair| self.is_gap(pair[0], pair[1])).count() as u32
    }
}

/// The search under the greater of the gaps and another estimate.
pub(super) struct GapTree<H> {
    pub rules: Rules,
    pub start: Row,
    pub other: H,
}

#[derive(Clone)]
pub(super) struct Node {
    row: Row,
    gaps: u16,
    last: Move,
}

impl<H: Fn(&Row) -> u32 + Sync> Tree for GapTree<H> {
    type Node = Node;

    fn root(&self) -> Node {
        Node { row: self.start, gaps: self.rules.gaps(&self.start) as u16, last: Move::MAX }
    }

    fn move_count(&self) -> Move {
        self.rules.move_count()
    }

    #[inline(always)]
    fn moves(&self, node: &Node) -> impl Iterator<Item = Move> {
        (0..self.move_count()).filter(|&next| next != node.last)
    }

    #[inline]
    fn child(&self, node: &Node, next: Move) -> Option<Node> {
        let gaps = self.estimate_after(node, next) as u16;
        Some(Node { row: self.rules.after(&node.row, next), gaps, last: next })
    }

    #[inline]
    fn estimate(&self, node: &Node) -> u32 {
        (self.other)(&node.row).max(node.gaps.into())
    }

    /// The top pancake comes to lie on the first that is not flipped.
    #[inline(always)]
    fn estimate_after(&self, Node { row: Row(pieces), gaps, .. }: &Node, next: Move) -> u32 {
        let (rules, below) = (self.rules, usize::from(next) + self.rules.first_number());
        let top = if rules.kind == Kind::Burnt { -pieces[0] } else { pieces[0] };
        let gap_under = |upper| u32::from(rules.is_gap(upper, pieces[below]));
        u32::from(*gaps) + gap_under(top) - gap_under(pieces[below - 1])
    }

    #[inline]
    fn is_goal(&self, node: &Node) -> bool {
        node.gaps == 0
    }

    #[inline]
    fn fingerprint(&self, node: &Node) -> u128 {
        fingerprint(&node.row)
    }
}
