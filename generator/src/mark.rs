//! The marking driver: projected tables of spaces that are far too large to hold.
//!
//! Only the states near the goal are ever stored, as a sorted list of keys for each block and
//! distance. Those a few moves farther out are reached by carrying whole lists along walks, and are
//! marked in the table as they go by. A worker gathers every walk that ends in its own block, so it
//! reads lists in order and writes to one small part of the table: there are no atomics and few
//! cache misses, and the bytes do not depend on the number of threads.

use std::iter::repeat_n;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::internal::{Cascade, CascadePlace};
use crate::memory::{collect, concat, reserve};
use crate::{Error, Monitor};

/// A space whose states are a block and a key, and whose table has many keys to a bit.
///
/// Every move must cost 1, have an inverse, and send all states of a block to one block.
pub trait MarkedSpace: Sync {
    /// What a sequence of moves does to the keys of the block in which it starts.
    type Walk;

    /// The number of blocks.
    fn blocks(&self) -> usize;

    /// The greatest distance at which all states may be kept in memory, at four bytes each.
    fn kept_distance(&self) -> u8;

    /// The keys of the goals in a block.
    fn goals(&self, block: usize) -> Vec<u32>;

    /// Visits the walks of `moves` moves that end in `block`, each with the block that it starts
    /// in. A walk may be left out if another one, as long or shorter, has the same effect.
    fn walks(&self, block: usize, moves: u8, visit: impl FnMut(usize, &Self::Walk));

    /// Appends the key at which a walk ends, for each key at which it starts.
    fn keys_after(&self, walk: &Self::Walk, starts: &[u32], ends: &mut Vec<u32>);

    /// Like [`MarkedSpace::keys_after`], but appends the keys' places, counted within their block.
    fn places_after(&self, walk: &Self::Walk, starts: &[u32], ends: &mut Vec<CascadePlace>);
}

/// For each block, the sorted keys of the states at one distance.
type Level = Vec<Box<[u32]>>;

/// Marks every state within the encoding's reach in `payload`, which starts as zeros. The blocks
/// share the payload equally, and each must get whole lines of the encoding.
///
/// # Errors
/// [`Error::Unsupported`] if the payload does not divide so, [`Error::OutOfMemory`] and
/// [`Error::Cancelled`].
pub fn fill_marks(
    space: &impl MarkedSpace,
    encoding: Cascade,
    payload: &mut [u8],
    monitor: &Monitor,
) -> Result<(), Error> {
    let marker = Marker::new(space, encoding, payload.len(), monitor)?;
    let shares = payload.par_chunks_mut(marker.block_bytes).enumerate().with_max_len(1);
    shares.try_for_each(|(block, bytes)| marker.mark(block, bytes))
}

/// Marks every block afresh, and compares `payload` with the result.
///
/// # Errors
/// [`Error::Disproved`] names the first block that differs. Otherwise as for [`fill_marks`].
pub fn check_marks(
    space: &impl MarkedSpace,
    encoding: Cascade,
    payload: &[u8],
    monitor: &Monitor,
) -> Result<(), Error> {
    let marker = Marker::new(space, encoding, payload.len(), monitor)?;
    let check = |(block, bytes): (usize, &[u8])| {
        let mut fresh = collect(repeat_n(0, bytes.len()))?;
        marker.mark(block, &mut fresh)?;
        if fresh == bytes {
            return Ok(());
        }
        Err(Error::Disproved(format!("block {block} does not hold its states' distances")))
    };
    let shares = payload.par_chunks(marker.block_bytes).enumerate();
    shares.find_map_first(|share| check(share).err()).map_or(Ok(()), Err)
}

struct Marker<'a, S> {
    space: &'a S,
    encoding: Cascade,
    levels: Vec<Level>,
    block_bytes: usize,
    blocks_done: AtomicU64,
    monitor: &'a Monitor,
}

impl<'a, S: MarkedSpace> Marker<'a, S> {
    fn new(
        space: &'a S,
        encoding: Cascade,
        bytes: usize,
        monitor: &'a Monitor,
    ) -> Result<Self, Error> {
        if bytes == 0 || !bytes.is_multiple_of(space.blocks() * Cascade::LINE_BYTES as usize) {
            return Err(Error::Unsupported("each block needs whole lines".to_owned()));
        }
        let levels = near_levels(space, space.kept_distance().min(encoding.farthest()), monitor)?;
        monitor.status(&format!("marking up to distance {}", encoding.farthest()));
        let (block_bytes, blocks_done) = (bytes / space.blocks(), AtomicU64::new(0));
        Ok(Self { space, encoding, levels, block_bytes, blocks_done, monitor })
    }

    fn mark(&self, block: usize, bytes: &mut [u8]) -> Result<(), Error> {
        self.monitor.check()?;
        let mut places = Vec::new();
        // A walk may turn back toward the goal, and mark a state as farther than it is. That does
        // no harm, since the state's true distance sets the same bits and more.
        for distance in 0..=self.encoding.farthest() {
            let kept = distance.min(self.levels.len() as u8 - 1);
            let level = &self.levels[usize::from(kept)];
            try_walks(self.space, block, distance - kept, |start, walk| {
                places.clear();
                reserve(&mut places, level[start].len())?;
                self.space.places_after(walk, &level[start], &mut places);
                self.encoding.mark(bytes, &places, distance);
                Ok(())
            })?;
        }
        let done = self.blocks_done.fetch_add(1, Relaxed) + 1;
        self.monitor.progress(done, self.space.blocks() as u64);
        Ok(())
    }
}

/// The levels from the goals out to `last`, by breadth-first search.
fn near_levels(space: &impl MarkedSpace, last: u8, monitor: &Monitor) -> Result<Vec<Level>, Error> {
    let blocks = 0..space.blocks();
    let mut levels = vec![blocks.clone().map(|block| sorted(space.goals(block)).into()).collect()];
    for distance in 1..=last {
        monitor.status(&format!("distance {distance}"));
        let next = |block| monitor.check().and_then(|()| next_keys(space, &levels, block));
        let level = blocks.clone().into_par_iter().with_max_len(16).map(next);
        levels.push(level.collect::<Result<_, _>>()?);
    }
    Ok(levels)
}

/// The keys of a block that are one move beyond the last of `levels`.
fn next_keys(
    space: &impl MarkedSpace,
    levels: &[Level],
    block: usize,
) -> Result<Box<[u32]>, Error> {
    let frontier = &levels[levels.len() - 1];
    let mut keys = Vec::new();
    try_walks(space, block, 1, |start, walk| {
        reserve(&mut keys, frontier[start].len())?;
        space.keys_after(walk, &frontier[start], &mut keys);
        Ok(())
    })?;
    let mut keys = sorted(keys);
    // Moves have inverses, so a neighbour of the frontier is at most one level behind it.
    for level in levels.iter().rev().take(2) {
        let mut known = level[block].iter().peekable();
        keys.retain(|key| {
            while known.next_if(|&known| known < key).is_some() {}
            known.peek() != Some(&key)
        });
    }
    // The copy is of just the right size, and the larger vector is freed whole for the next block.
    Ok(concat(&[&keys])?.into())
}

/// [`MarkedSpace::walks`] with a visitor that can fail. After a failure it is not called again.
fn try_walks<S: MarkedSpace>(
    space: &S,
    block: usize,
    moves: u8,
    mut visit: impl FnMut(usize, &S::Walk) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut result = Ok(());
    space.walks(block, moves, |start, walk| {
        if result.is_ok() {
            result = visit(start, walk);
        }
    });
    result
}

fn sorted(mut keys: Vec<u32>) -> Vec<u32> {
    keys.sort_unstable();
    keys.dedup();
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A king on a 5 by 400 torus. A block is a row, which takes two lines.
    struct King {
        kept_distance: u8,
    }

    const ROWS: i32 = 5;
    const COLUMNS: i32 = 400;

    impl MarkedSpace for King {
        type Walk = i32;

        fn blocks(&self) -> usize {
            ROWS as usize
        }

        fn kept_distance(&self) -> u8 {
            self.kept_distance
        }

        fn goals(&self, block: usize) -> Vec<u32> {
            if block == 0 { vec![0] } else { Vec::new() }
        }

        fn walks(&self, block: usize, moves: u8, mut visit: impl FnMut(usize, &i32)) {
            let reach = -i32::from(moves)..=i32::from(moves);
            for rows in reach.clone() {
                let start = (block as i32 + rows).rem_euclid(ROWS) as usize;
                reach.clone().for_each(|columns| visit(start, &columns));
            }
        }

        fn keys_after(&self, walk: &i32, starts: &[u32], ends: &mut Vec<u32>) {
            ends.extend(starts.iter().map(|&key| (key as i32 + walk).rem_euclid(COLUMNS) as u32));
        }

        fn places_after(&self, walk: &i32, starts: &[u32], ends: &mut Vec<CascadePlace>) {
            let mut keys = Vec::new();
            self.keys_after(walk, starts, &mut keys);
            ends.extend(keys.into_iter().map(place));
        }
    }

    fn place(column: u32) -> CascadePlace {
        CascadePlace((u64::from(column) << 33) / COLUMNS as u64)
    }

    #[test]
    fn every_state_is_marked_with_its_distance_however_many_levels_are_kept() {
        let encoding = Cascade::new(6).unwrap();
        let mut expected = vec![0; ROWS as usize * 128];
        for (row, bytes) in (0..).zip(expected.chunks_mut(128)) {
            for column in 0..COLUMNS {
                let distance = column.min(COLUMNS - column).max(i32::min(row, ROWS - row));
                if distance <= 8 {
                    encoding.mark(bytes, &[place(column as u32)], distance as u8);
                }
            }
        }
        let read = |column| encoding.read(&expected, place(column));
        assert_eq!([0, 6, 7, 8, 9, 200].map(read), [0, 0, 7, 8, 9, 9]);
        for kept_distance in [0, 3, 6, 20] {
            let mut payload = vec![0; expected.len()];
            fill_marks(&King { kept_distance }, encoding, &mut payload, &Monitor::default())
                .unwrap();
            assert_eq!(payload, expected);
        }
    }

    #[test]
    fn the_check_finds_one_changed_bit() {
        let (king, encoding) = (King { kept_distance: 2 }, Cascade::new(6).unwrap());
        let (mut payload, monitor) = ([0; 640], Monitor::default());
        fill_marks(&king, encoding, &mut payload, &monitor).unwrap();
        check_marks(&king, encoding, &payload, &monitor).unwrap();
        payload[400] ^= 4;
        let fault = check_marks(&king, encoding, &payload, &monitor).unwrap_err();
        assert!(fault.to_string().contains("block 3"), "{fault}");
    }

    #[test]
    fn a_misfit_payload_and_a_cancelled_build_are_errors() {
        let (king, encoding) = (King { kept_distance: 2 }, Cascade::new(6).unwrap());
        let monitor = Monitor::default();
        let misfit = fill_marks(&king, encoding, &mut [0; 100], &monitor);
        assert!(matches!(misfit, Err(Error::Unsupported(_))));
        monitor.cancel();
        let cancelled = fill_marks(&king, encoding, &mut [0; 640], &monitor);
        assert!(matches!(cancelled, Err(Error::Cancelled)));
    }
}
