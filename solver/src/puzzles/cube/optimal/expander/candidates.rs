//! Candidates: the children of a batch that are still to be tested, before any is made a node.

use crate::puzzles::cube::FACE_TURN_COUNT;

/// The most parents in a batch, since a candidate holds its parent's index in one byte.
pub(super) const BATCH: usize = 256;

/// The capacity of a list: every turn of every parent, and the eight slots that
/// [`Writer::push_turns`] always writes. It is a power of two, so that a mask can bound an index.
pub(super) const CAPACITY: usize = (BATCH * FACE_TURN_COUNT + 8).next_power_of_two();

/// A child that is not made yet. From the lowest, its four bytes are the turn, the parent's index
/// in the batch, and the lower bounds read so far for the child's two sides.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Candidate(u32);

impl Candidate {
    /// The candidate that turns the same face by so many more quarters.
    #[inline(always)]
    pub(super) fn turned_further(self, quarters: u32) -> Self {
        Self(self.0 + quarters)
    }

    #[inline(always)]
    pub(super) fn without_bounds(self) -> Self {
        Self(self.0 & 0xffff)
    }

    #[inline(always)]
    pub(super) fn turn(self) -> usize {
        self.0 as usize % 32
    }

    /// The turn's face, as a set.
    #[inline(always)]
    pub(super) fn face(self) -> u8 {
        const FACES: [u8; 32] = {
            let (mut faces, mut turn) = ([0; 32], 0);
            while turn < FACE_TURN_COUNT {
                faces[turn] = 1 << (turn / 3);
                turn += 1;
            }
            faces
        };
        FACES[self.turn()]
    }

    #[inline(always)]
    pub(super) fn parent(self) -> usize {
        (self.0 >> 8) as usize % BATCH
    }

    #[inline(always)]
    pub(super) fn with_bound(self, side: usize, bound: u8) -> Self {
        Self(self.0 | u32::from(bound) << (16 + 8 * side))
    }

    #[inline(always)]
    pub(super) fn bound(self, side: usize) -> u8 {
        (self.0 >> (16 + 8 * side)) as u8
    }
}

/// A list that is filled without branching on a test's outcome, which cannot be predicted: every
/// candidate is written, and the count advances only past those that are kept.
pub(super) struct Candidates {
    slots: Box<[Candidate; CAPACITY]>,
    count: usize,
}

impl Default for Candidates {
    fn default() -> Self {
        let slots = vec![Candidate::default(); CAPACITY].try_into().expect("the lengths are equal");
        Self { slots, count: 0 }
    }
}

impl Candidates {
    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[Candidate] {
        &self.slots[..self.count]
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) -> &mut Self {
        self.count = 0;
        self
    }

    /// Lets `write` append candidates, each with whether to keep it.
    #[inline(always)]
    pub(super) fn append(&mut self, write: impl FnOnce(&mut Writer<'_>)) {
        let mut writer = Writer { slots: &mut self.slots, count: self.count };
        write(&mut writer);
        self.count = writer.count;
    }
}

/// Appends to a list. It has its own copy of the count, which can then stay in a register.
pub(super) struct Writer<'a> {
    slots: &'a mut [Candidate; CAPACITY],
    count: usize,
}

impl Writer<'_> {
    #[inline(always)]
    pub(super) fn push_if(&mut self, keep: bool, candidate: Candidate) {
        self.slots[self.count % CAPACITY] = candidate;
        self.count += usize::from(keep);
    }

    /// Appends a parent's candidates for the first `count` of `turns`. All eight are written, since
    /// a copy of a fixed length needs no loop.
    #[inline(always)]
    pub(super) fn push_turns(&mut self, parent: usize, turns: [u32; 8], count: u32) {
        let candidates = turns.map(|turn| Candidate((parent as u32) << 8 | turn));
        self.slots[self.count..self.count + 8].copy_from_slice(&candidates);
        self.count += count as usize;
    }
}
