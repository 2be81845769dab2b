//! Whole positions as the searches hold them: a word for each slot that the moves can change.
//!
//! A *cell* is a piece's label and twist as one number, chosen so that twisting is an addition and
//! one look-up. A position's *key* is its hash: a weighted sum over its slots. A move changes only
//! the terms of the slots that it touches, so a child's key can be found without making the child.

use std::collections::HashMap;
use std::hash::Hasher;
use std::ops::Range;

use crate::puzzles::tws::{Model, Position, Transform, splitmix64};
use crate::search::Fingerprinter;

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
pub(super) struct Shift {
    pub(super) from: u16,
    pub(super) to: u16,
    pub(super) twist: u32,
}

/// One product in the change that a move makes to a key: the index of a term, and its weight.
#[derive(Clone, Copy, Debug)]
struct Summand {
    term: usize,
    weight: u64,
}

/// A move is illegal if `slot` holds, before it, a cell from `first` to `first + count - 1`.
#[derive(Clone, Copy, Debug)]
struct Guard {
    slot: usize,
    first: u32,
    count: u32,
}

/// The tables by which moves act on positions of cells, and on their keys.
#[derive(Debug)]
pub(crate) struct Cells {
    slots: Vec<Slot>,
    weights: Vec<u64>,
    /// A position's *terms* are the codes of its cells, followed by one for each of these pairs:
    /// the code of the cell at that place, after that twist.
    twisted_terms: Vec<(usize, u32)>,
    /// For each move, what it adds to the key.
    differences: Vec<Vec<Summand>>,
    shifts: Vec<Vec<Shift>>,
    guards: Vec<Vec<Guard>>,
    /// Each label has twice as many cells as orientations, so that adding a twist stays within the
    /// label. This maps each cell to the one with its twist reduced.
    wrap: Vec<u32>,
    /// A random code for each cell. Two cells of a set have the same code just when the target
    /// cannot tell them apart.
    codes: Vec<u64>,
    pub(super) goal: Vec<u32>,
}

/// The twisted terms that the moves need, and what each move adds to a key.
fn differences(moves: &[Vec<Shift>], weights: &[u64]) -> (Vec<(usize, u32)>, Vec<Vec<Summand>>) {
    let (mut twisted, mut numbers) = (Vec::new(), HashMap::new());
    let difference = |shifts: &Vec<Shift>| {
        let mut summands = Vec::new();
        for &Shift { from, to, twist } in shifts {
            let (from, arriving) = (usize::from(from), weights[usize::from(to)]);
            if twist == 0 {
                summands.push(Summand { term: from, weight: arriving.wrapping_sub(weights[from]) });
                continue;
            }
            let term = *numbers.entry((from, twist)).or_insert_with(|| {
                twisted.push((from, twist));
                weights.len() + twisted.len() - 1
            });
            summands.push(Summand { term, weight: arriving });
            summands.push(Summand { term: from, weight: weights[from].wrapping_neg() });
        }
        summands
    };
    let differences = moves.iter().map(difference).collect();
    (twisted, differences)
}

/// What `turn` does to each of the slots that `scope` touches.
fn shifts_of(slots: &[Slot], scope: &Transform, turn: &Transform) -> impl Iterator<Item = Shift> {
    let touched = (0..).zip(slots).filter(|(_, slot)| scope.touches(slot.number));
    touched.map(|(to, slot)| Shift {
        from: slots.partition_point(|other| other.number < turn.source(slot.number)) as u16,
        to,
        twist: turn.twists[slot.number].into(),
    })
}

impl Cells {
    pub(crate) fn new(model: &Model) -> Self {
        let definition = &model.definition;
        let is_banned = |slot| definition.bans.binary_search_by_key(&slot, |ban| ban.slot).is_ok();
        let (mut slots, mut wrap, mut codes) = (Vec::new(), Vec::new(), Vec::new());
        let mut numbers = vec![0; definition.moduli.len()];
        for set in &definition.sets {
            let (first, modulus) = (wrap.len() as u32, u32::from(set.modulus));
            for label in set.ranks() {
                let start = wrap.len() as u32;
                for twist in (0..2 * modulus).map(|twist| twist % modulus) {
                    wrap.push(start + twist);
                    let look = model.target.look(set, label, twist as u8);
                    codes.push(splitmix64(look.code().into()));
                }
            }
            for slot in set.slots.clone() {
                if is_banned(slot) || model.moves.generators().any(|turn| turn.touches(slot)) {
                    numbers[slot] = slots.len();
                    slots.push(Slot { number: slot, cells: first..wrap.len() as u32, modulus });
                }
            }
        }
        let weights: Vec<u64> = (0..slots.len()).map(|at| splitmix64(!(at as u64)) | 1).collect();
        let (mut shifts, mut guards) = (Vec::<Vec<Shift>>::new(), Vec::new());
        for turn in model.moves.moves.iter().map(|turn| &turn.transform) {
            shifts.push(shifts_of(&slots, turn, turn).collect());
            let guard = |slot: usize, label: u8| {
                let (first, count) =
                    (slots[numbers[slot]].cell(label, 0), slots[numbers[slot]].modulus);
                Guard { slot: numbers[turn.source(slot)], first, count }
            };
            guards.push(definition.bans.iter().map(|ban| guard(ban.slot, ban.label)).collect());
        }
        let (twisted_terms, differences) = differences(&shifts, &weights);
        let goal = Vec::new();
        let mut cells =
            Self { slots, weights, twisted_terms, differences, shifts, guards, wrap, codes, goal };
        cells.goal = cells.of(&definition.goal).collect();
        cells
    }

    #[inline(always)]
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

    /// The slot at a place, and the label and the twist of a cell there.
    pub(super) fn piece(&self, place: usize, cell: u32) -> (usize, u8, u8) {
        let Slot { number, ref cells, modulus } = self.slots[place];
        (
            number,
            ((cell - cells.start) / (2 * modulus)) as u8,
            ((cell - cells.start) % modulus) as u8,
        )
    }

    /// What a power of `generator` does to each of the places that the generator touches.
    pub(super) fn shifts(
        &self,
        generator: &Transform,
        power: &Transform,
    ) -> impl Iterator<Item = Shift> {
        shifts_of(&self.slots, generator, power)
    }

    pub(super) fn cell_count(&self) -> usize {
        self.wrap.len()
    }

    #[inline(always)]
    pub(super) fn code(&self, cell: u32) -> u64 {
        self.codes[cell as usize]
    }

    pub(super) fn is_goal(&self, cells: &[u32]) -> bool {
        cells.iter().zip(&self.goal).all(|(&cell, &goal)| self.code(cell) == self.code(goal))
    }

    /// The same for positions that the target cannot tell apart, unless `Illegal` rules may.
    pub(super) fn fingerprint(&self, words: &[u32]) -> u128 {
        let mut hasher = Fingerprinter::default();
        for &cell in &words[..self.len()] {
            hasher.write_u64(if self.has_guards() { cell.into() } else { self.code(cell) });
        }
        hasher.fingerprint()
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
    pub(super) fn keys<'a>(&'a self, cells: &[u32], terms: &'a mut Vec<u64>) -> Keys<'a> {
        terms.resize(self.len() + self.twisted_terms.len(), 0);
        let (plain, twisted) = terms.split_at_mut(self.len());
        let mut own = 0_u64;
        for ((term, &cell), &weight) in plain.iter_mut().zip(cells).zip(&self.weights) {
            *term = self.code(cell);
            own = own.wrapping_add(term.wrapping_mul(weight));
        }
        for (term, &(place, twist)) in twisted.iter_mut().zip(&self.twisted_terms) {
            *term = self.code(cells[place] + twist);
        }
        Keys { own, differences: &self.differences, terms }
    }
}

/// The keys of a position and its children.
pub(super) struct Keys<'a> {
    own: u64,
    differences: &'a [Vec<Summand>],
    terms: &'a [u64],
}

/// Mixes a sum's high bits into its low ones, which otherwise depend only on the terms' low bits.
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
        let product = |summand: &Summand| self.terms[summand.term].wrapping_mul(summand.weight);
        finish(self.differences[turn].iter().map(product).fold(self.own, u64::wrapping_add))
    }
}
