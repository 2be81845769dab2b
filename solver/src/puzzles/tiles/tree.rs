//! The textbook search tree, with each estimate updated from its parent's.

use super::estimator::Estimator;
use super::lookup::{Reading, SLOTS, Step};
use super::totals::Totals;
use super::{Board, Direction};
use crate::search::{Move, Tree};

#[derive(Clone)]
pub(super) struct Node<const LOOKUPS: usize, const SUMS: usize> {
    readings: [Reading; LOOKUPS],
    totals: Totals<SUMS>,
    formula: u16,
    board: Board,
    /// The direction that would undo the last move, as a bit.
    back: u8,
}

/// The blank moves up, left, right and down, and never straight back.
pub(super) struct TileTree<'a, const LOOKUPS: usize, const SUMS: usize> {
    estimator: &'a Estimator,
    root: Node<LOOKUPS, SUMS>,
}

impl<'a, const LOOKUPS: usize, const SUMS: usize> TileTree<'a, LOOKUPS, SUMS> {
    pub(super) fn new(estimator: &'a Estimator, board: &Board) -> Self {
        let (readings, totals) = estimator.read(board);
        let formula = estimator.formula.as_ref().map_or(0, |formula| formula.value(board));
        Self { estimator, root: Node { readings, totals, formula, board: *board, back: 0 } }
    }
}

impl<const LOOKUPS: usize, const SUMS: usize> Tree for TileTree<'_, LOOKUPS, SUMS> {
    type Node = Node<LOOKUPS, SUMS>;

    fn root(&self) -> Self::Node {
        self.root.clone()
    }

    fn move_count(&self) -> Move {
        4
    }

    #[inline]
    fn moves(&self, node: &Self::Node) -> impl Iterator<Item = Move> {
        (0..4).filter(|next| node.back >> next & 1 == 0)
    }

    #[inline(always)]
    fn child(&self, node: &Self::Node, next: Move) -> Option<Self::Node> {
        let Estimator { formula, lookups, lookups_of, targets, .. } = self.estimator;
        let step = Step::new(node.board.blank(), usize::from(next));
        let target = Some(targets[step.index()]).filter(|&target| target != u8::MAX)?;
        let tile = node.board.tile_on(usize::from(target));

        let mut child = node.clone();
        child.board.slide_from(usize::from(target));
        child.back = 1 << Direction::of(next).reverse() as u8;
        if let Some(formula) = formula {
            child.formula = formula.update(node.formula, &node.board, &child.board, tile);
        }
        if LOOKUPS > 0 {
            for &slot in &lookups_of[tile % SLOTS] {
                let (lookup, before) = (&lookups[slot], node.readings[slot]);
                child.readings[slot] = lookup.update(before, &node.board, step, tile);
                let change = i16::from(child.readings[slot].value()) - i16::from(before.value());
                child.totals.add(change, &lookup.weights);
            }
        }
        Some(child)
    }

    #[inline]
    fn estimate(&self, node: &Self::Node) -> u32 {
        node.formula.max(node.totals.estimate()).into()
    }

    #[inline]
    fn is_goal(&self, node: &Self::Node) -> bool {
        self.estimate(node) == 0 && node.board == self.estimator.goal().board
    }

    #[inline]
    fn fingerprint(&self, node: &Self::Node) -> u128 {
        node.board.fingerprint()
    }
}
