//! The states that a search has met, with the least depth of each, in 15 to 23 bytes a state.
//!
//! A state is known by 84 bits of its fingerprint. Among a billion states, the chance that any two
//! share them is below one in ten million.

use std::mem;
use std::ops::ControlFlow::{self, Continue};

use patdb_generator::internal::{Buffer, HUGE_PAGE, prefetch};

use super::Account;
use crate::search::Limit;

/// Each shard is a hash table that grows by itself, so that growing needs little memory to spare.
const SHARDS: usize = 16;

/// 80 bits of a fingerprint, and in the last 16 the depth plus 1. An empty slot is all zeros. The
/// first word also says where in its shard the slot belongs.
type Slot = [u32; 3];

const MARK: u32 = 0xffff;

#[inline]
fn slot_of(fingerprint: u128) -> Slot {
    [(fingerprint >> 96) as u32, (fingerprint >> 64) as u32, (fingerprint >> 32) as u32 & !MARK]
}

/// A large shard is read at random, which on small pages would miss the cache of addresses too.
enum Slots {
    Small(Vec<Slot>),
    Large(Buffer),
}

impl Slots {
    fn zeroed(length: usize, account: &mut Account<'_>) -> ControlFlow<(), Self> {
        let bytes = length * size_of::<Slot>();
        if bytes < HUGE_PAGE {
            let mut slots = account.allocate(length)?;
            slots.resize(length, Slot::default());
            return Continue(Self::Small(slots));
        }
        account.charge(bytes)?;
        match Buffer::zeroed(bytes as u64) {
            Ok(buffer) => Continue(Self::Large(buffer)),
            Err(_) => account.walk.meet(Limit::Memory),
        }
    }
}

struct Shard {
    slots: Slots,
    filled: usize,
}

impl Shard {
    #[inline]
    fn slots(&self) -> &[Slot] {
        match &self.slots {
            Slots::Small(slots) => slots,
            Slots::Large(buffer) => bytemuck::cast_slice(buffer),
        }
    }

    #[inline]
    fn slots_mut(&mut self) -> &mut [Slot] {
        match &mut self.slots {
            Slots::Small(slots) => slots,
            Slots::Large(buffer) => bytemuck::cast_slice_mut(buffer),
        }
    }

    #[cold]
    fn grow(&mut self, account: &mut Account<'_>) -> ControlFlow<()> {
        let slots = Slots::zeroed(self.slots().len() * 3 / 2 + 8, account)?;
        let old = mem::replace(self, Self { slots, filled: self.filled });
        let slots = self.slots_mut();
        for &slot in old.slots().iter().filter(|slot| slot[2] != 0) {
            slots[find(slots, slot)] = slot;
        }
        account.refund(size_of_val(old.slots()));
        Continue(())
    }
}

#[inline]
fn home(slots: &[Slot], slot: Slot) -> usize {
    ((u64::from(slot[0]) * slots.len() as u64) >> 32) as usize
}

/// The place of a state, or the empty one where it belongs. There must be slots.
#[inline]
fn find(slots: &[Slot], wanted: Slot) -> usize {
    let mut place = home(slots, wanted);
    loop {
        let [high, middle, low] = slots[place];
        if low == 0 || [high, middle, low | MARK] == [wanted[0], wanted[1], wanted[2] | MARK] {
            return place;
        }
        place = if place + 1 == slots.len() { 0 } else { place + 1 };
    }
}

pub(super) struct Visited([Shard; SHARDS]);

impl Visited {
    pub(super) fn new() -> Self {
        Self(std::array::from_fn(|_| Shard { slots: Slots::Small(Vec::new()), filled: 0 }))
    }

    /// Starts to fetch the slots of some states. The fewer instructions lie between two fetches, the
    /// more of them overlap, so the places are found first.
    pub(super) fn prefetch(&self, fingerprints: &[u128]) {
        let shards = self.0.each_ref().map(Shard::slots);
        for fingerprints in fingerprints.chunks(128) {
            let mut homes: [&[Slot]; 128] = [&[]; _];
            for (own, &fingerprint) in homes.iter_mut().zip(fingerprints) {
                let slots = shards[fingerprint as usize % SHARDS];
                *own = &slots[home(slots, slot_of(fingerprint))..];
            }
            // A search for a free slot often runs into the next cache lines.
            for ahead in [0, 5, 10] {
                homes[..fingerprints.len()].iter().for_each(|slots| prefetch(slots, ahead));
            }
        }
    }

    #[inline]
    pub(super) fn depth(&self, fingerprint: u128) -> Option<u32> {
        let slots =
            Some(self.0[fingerprint as usize % SHARDS].slots()).filter(|it| !it.is_empty())?;
        (slots[find(slots, slot_of(fingerprint))][2] & MARK).checked_sub(1)
    }

    /// Records a depth. Returns whether the state is new, or was known only at a greater one.
    #[inline(always)]
    pub(super) fn lower(
        &mut self,
        fingerprint: u128,
        depth: u32,
        account: &mut Account<'_>,
    ) -> ControlFlow<(), bool> {
        let (shard, mut wanted) =
            (&mut self.0[fingerprint as usize % SHARDS], slot_of(fingerprint));
        if shard.filled * 5 >= shard.slots().len() * 4 {
            shard.grow(account)?;
        }
        let slots = shard.slots_mut();
        let place = find(slots, wanted);
        let known = slots[place][2] & MARK;
        if (1..=depth + 1).contains(&known) {
            return Continue(false);
        }
        wanted[2] |= depth + 1;
        slots[place] = wanted;
        shard.filled += usize::from(known == 0);
        account.states += u64::from(known == 0);
        Continue(true)
    }
}
