//! Whole positions as the searches hold them: a word for each slot that the moves can change.
//!
//! A *cell* numbers a piece's label and twist so that twisting is an addition and one look-up. A
//! position's *key* is a sum over its slots, so a move changes only the terms that it touches, and
//! a child's key needs no child.

use std::ops::Range;

use super::super::hash::scatter;
use super::super::model::Model;
use super::super::transform::Position;

/// A slot of the puzzle that has a place in the searches' positions.
#[derive(Debug)]
struct Slot {
    number: usize,
    /// The cells of its set.
    cells: Range<u32>,
    modulus: u32,
}

impl Slot {
    fn cell(&self, label: u8, twist: u8) -> u32 {
        self.cells.start + u32::from(label) * 2 * self.modulus + u32::from(twist)
    }
}

/// One slot that a move changes.
#[derive(Clone, Copy, Debug)]
struct Shift {
    from: u16,
    to: u16,
    twist: u32,
    /// The weight of `to`.
    weight: u64,
}

/// A move is illegal if `slot` holds, before it, a cell from `first` to `first + count - 1`.
#[derive(Clone, Copy, Debug)]
struct Guard {
    slot: usize,
    first: u32,
    count: u32,
}

#[derive(Debug)]
pub(in super::super) struct Cells {
    slots: Vec<Slot>,
    weights: Vec<u64>,
    shifts: Vec<Vec<Shift>>,
    guards: Vec<Vec<Guard>>,
    /// Each label has twice its modulus of cells. This takes the upper half to the lower.
    wrap: Vec<u32>,
    /// By cell: equal within a set just when the target cannot tell the pieces apart.
    codes: Vec<u64>,
    pub(super) goal: Vec<u32>,
}

impl Cells {
    pub(in super::super) fn new(model: &Model) -> Self {
        let definition = &model.definition;
        let is_banned = |slot| definition.bans.iter().any(|ban| ban.slot == slot);
        let (mut slots, mut wrap, mut codes) = (Vec::new(), Vec::new(), Vec::new());
        let mut numbers = vec![0; definition.moduli.len()];
        for set in &definition.sets {
            let (first, modulus) = (wrap.len() as u32, u32::from(set.modulus));
            for label in set.ranks() {
                let start = wrap.len() as u32;
                for twist in (0..2 * modulus).map(|twist| twist % modulus) {
                    wrap.push(start + twist);
                    codes.push(scatter(model.target.look(set, label, twist as u8).code().into()));
                }
            }
            for slot in set.slots.clone() {
                if is_banned(slot) || model.moves.generators().any(|turn| turn.touches(slot)) {
                    numbers[slot] = slots.len();
                    slots.push(Slot { number: slot, cells: first..wrap.len() as u32, modulus });
                }
            }
        }
        let weights: Vec<u64> = (0..slots.len()).map(|at| scatter(!(at as u64)) | 1).collect();
        let (mut shifts, mut guards) = (Vec::new(), Vec::new());
        for turn in model.moves.moves.iter().map(|turn| &turn.transform) {
            let shift = |slot: usize| Shift {
                from: numbers[turn.source(slot)] as u16,
                to: numbers[slot] as u16,
                twist: turn.twists[slot].into(),
                weight: weights[numbers[slot]],
            };
            shifts.push((0..numbers.len()).filter(|&s| turn.touches(s)).map(shift).collect());
            let guard = |slot: usize, label: u8| {
                let (first, count) =
                    (slots[numbers[slot]].cell(label, 0), slots[numbers[slot]].modulus);
                Guard { slot: numbers[turn.source(slot)], first, count }
            };
            guards.push(definition.bans.iter().map(|ban| guard(ban.slot, ban.label)).collect());
        }
        let mut cells = Self { slots, weights, shifts, guards, wrap, codes, goal: Vec::new() };
        cells.goal = cells.of(&definition.goal).collect();
        cells
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn has_guards(&self) -> bool {
        !self.guards[0].is_empty()
    }

    pub(super) fn of(&self, position: &Position) -> impl Iterator<Item = u32> {
        self.slots.iter().map(|slot| {
            slot.cell(position.labels[slot.number], position.twist_or_zero(slot.number))
        })
    }

    /// For each place in a position, the cells of its set.
    pub(super) fn ranges(&self) -> impl Iterator<Item = Range<u32>> {
        self.slots.iter().map(|slot| slot.cells.clone())
    }

    pub(super) fn cell_count(&self) -> usize {
        self.wrap.len()
    }

    pub(super) fn code(&self, cell: u32) -> u64 {
        self.codes[cell as usize]
    }

    pub(super) fn is_goal(&self, cells: &[u32]) -> bool {
        cells.iter().zip(&self.goal).all(|(&cell, &goal)| self.code(cell) == self.code(goal))
    }

    #[inline(always)]
    pub(super) fn allows(&self, cells: &[u32], turn: usize) -> bool {
        self.guards[turn].iter().all(|g| cells[g.slot].wrapping_sub(g.first) >= g.count)
    }

    /// The places that a move changes, each with its new cell.
    #[inline(always)]
    pub(super) fn changes(&self, cells: &[u32], turn: usize) -> impl Iterator<Item = (usize, u32)> {
        self.shifts[turn].iter().map(|shift| {
            let twisted = cells[usize::from(shift.from)] + shift.twist;
            (usize::from(shift.to), self.wrap[twisted as usize])
        })
    }

    /// Turns `child`, a copy of `cells`, into the position after a move.
    #[inline(always)]
    pub(super) fn make(&self, cells: &[u32], turn: usize, child: &mut [u32]) {
        self.changes(cells, turn).for_each(|(place, cell)| child[place] = cell);
    }

    /// Prepares to give the keys of the children of `cells`. `terms` is scratch.
    #[inline(always)]
    pub(super) fn keys<'a>(&'a self, cells: &'a [u32], terms: &'a mut Vec<u64>) -> Keys<'a> {
        terms.clear();
        terms.extend(cells.iter().take(self.len()).map(|&cell| self.code(cell)));
        let weighted = terms.iter().zip(&self.weights).map(|(term, &w)| term.wrapping_mul(w));
        Keys { own: weighted.fold(0, u64::wrapping_add), table: self, cells, terms }
    }
}

/// The keys of a position and its children.
pub(super) struct Keys<'a> {
    own: u64,
    table: &'a Cells,
    cells: &'a [u32],
    terms: &'a [u64],
}

/// A sum's low bits depend on few of its terms' bits; this spreads the high ones over them.
#[inline(always)]
fn finish(sum: u64) -> u64 {
    sum ^ sum >> 32
}

impl Keys<'_> {
    pub(super) fn own(&self) -> u64 {
        finish(self.own)
    }

    #[inline(always)]
    pub(super) fn after(&self, turn: usize) -> u64 {
        finish(self.table.shifts[turn].iter().fold(self.own, |sum, shift| {
            let arriving = self.table.code(self.cells[usize::from(shift.from)] + shift.twist);
            let change = arriving.wrapping_sub(self.terms[usize::from(shift.to)]);
            sum.wrapping_add(change.wrapping_mul(shift.weight))
        }))
    }
}
