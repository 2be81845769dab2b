//! The textbook search tree, with each estimate updated from its parent's.

use super::estimator::Estimator;
use super::lookup::{Reading, SLOTS, Step};
use super::{Board, Direction};
use crate::search::{Move, Tree};

#[derive(Clone)]
pub(super) struct Node<const LOOKUPS: usize, const SUMS: usize> {
    readings: [Reading; LOOKUPS],
    totals: [u16; SUMS],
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

    #[inline]
    fn moves(&self, node: &Self::Node) -> impl Iterator<Item = Move> {
        (0..4).filter(|next| node.back >> next & 1 == 0)
    }

    #[inline(always)]
    fn child(&self, node: &Self::Node, next: Move) -> Option<Self::Node> {
        let Estimator { formula, sums, lookups, targets, .. } = self.estimator;
        let step = Step::new(node.board.blank(), usize::from(next));
        let target = Some(targets[step.index()]).filter(|&target| target != u8::MAX)?;
        let tile = node.board.tile_on(usize::from(target));

        let mut child = node.clone();
        child.board.slide_from(usize::from(target));
        child.back = 1 << Direction::of(next).reverse() as u8;
        if let Some(formula) = formula {
            child.formula = formula.update(node.formula, &node.board, &child.board, tile);
        }
        for (total, sum) in child.totals.iter_mut().zip(sums) {
            let slot = usize::from(sum.lookup_of[tile % SLOTS]);
            if let Some(&before) = node.readings.get(slot) {
                let after = lookups[slot].update(before, &node.board, step, tile);
                child.readings[slot] = after;
                *total = *total + u16::from(after.value()) - u16::from(before.value());
            }
        }
        Some(child)
    }

    #[inline]
    fn estimate(&self, node: &Self::Node) -> u32 {
        node.totals.into_iter().fold(node.formula, u16::max).into()
    }

    #[inline]
    fn is_goal(&self, node: &Self::Node) -> bool {
        self.estimate(node) == 0 && node.board == self.estimator.goal().board
    }
}
