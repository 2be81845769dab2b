//! The lists of children that a batch is whittled down in.

use crate::puzzles::cube::state::FACE_TURN_COUNT;

/// The most parents at a time. A job has one byte for its parent.
pub(super) const BATCH: usize = 256;

/// Room for every turn of a batch, and for writing a list of faces whole.
pub(super) const JOBS: usize = (BATCH * FACE_TURN_COUNT + 8).next_power_of_two();

/// A turn of a parent, and the bounds that are known for the child: a byte for each.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Job(u32);

impl Job {
    /// The job for another turn of the same face.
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

/// A list that is filtered without branches: every job is written, and only some are counted.
pub(super) struct Jobs {
    slots: Box<[Job; JOBS]>,
    count: usize,
}

impl Default for Jobs {
    fn default() -> Self {
        let slots = vec![Job::default(); JOBS].try_into().expect("the lengths are equal");
        Self { slots, count: 0 }
    }
}

impl Jobs {
    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[Job] {
        &self.slots[..self.count]
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) -> &mut Self {
        self.count = 0;
        self
    }

    /// Lets `write` append jobs, each with whether to keep it.
    #[inline(always)]
    pub(super) fn append(&mut self, write: impl FnOnce(&mut Writer<'_>)) {
        let mut writer = Writer { slots: &mut self.slots, count: self.count };
        write(&mut writer);
        self.count = writer.count;
    }
}

/// Keeps a list's count in a register while it grows.
pub(super) struct Writer<'a> {
    slots: &'a mut [Job; JOBS],
    count: usize,
}

impl Writer<'_> {
    #[inline(always)]
    pub(super) fn push_if(&mut self, keep: bool, job: Job) {
        self.slots[self.count % JOBS] = job;
        self.count += usize::from(keep);
    }

    /// Appends a parent's jobs for the first `count` of `turns`.
    #[inline(always)]
    pub(super) fn push_turns(&mut self, parent: usize, turns: [u32; 8], count: u32) {
        let jobs = turns.map(|turn| Job((parent as u32) << 8 | turn));
        self.slots[self.count..self.count + 8].copy_from_slice(&jobs);
        self.count += count as usize;
    }
}
