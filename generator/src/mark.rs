//! The marking driver: projected tables of spaces that are far too large to hold.
//!
//! Only the states near the goal are ever stored, as a sorted list of keys for each block and
//! distance. Those a few moves farther out are reached by carrying whole lists along walks, and are
//! marked in the table as they go by. A worker gathers every walk that ends in its own block, so it
//! reads lists in order and writes to one small part of the table: there are no atomics and few
//! cache misses, and the bytes do not depend on the number of threads.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::internal::Packed;
use crate::{Error, Monitor};

/// A space whose states are a block and a key, and whose table has many keys to an entry.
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

    /// Like [`MarkedSpace::keys_after`], but appends the keys' entries, counted within their block.
    fn entries_after(&self, walk: &Self::Walk, starts: &[u32], ends: &mut Vec<u32>);
}

/// For each block, the sorted keys of the states at one distance.
type Level = Vec<Box<[u32]>>;

/// Gives each entry of `payload` the least distance of its states. The blocks share the payload
/// equally, and each must get whole groups of the encoding.
///
/// # Errors
/// [`Error::Unsupported`] if the payload does not divide so, and [`Error::Cancelled`].
pub fn fill_marks(
    space: &impl MarkedSpace,
    encoding: Packed,
    payload: &mut [u8],
    monitor: &Monitor,
) -> Result<(), Error> {
    let marker = Marker::new(space, encoding, payload.len(), monitor)?;
    let shares = payload.par_chunks_mut(marker.block_bytes).enumerate().with_max_len(1);
    shares.try_for_each(|(block, bytes)| marker.mark(block, bytes))
}

/// Marks every block afresh, and holds `payload` to the result.
///
/// # Errors
/// [`Error::Disproved`] names the first block that differs. Otherwise as for [`fill_marks`].
pub fn check_marks(
    space: &impl MarkedSpace,
    encoding: Packed,
    payload: &[u8],
    monitor: &Monitor,
) -> Result<(), Error> {
    let marker = Marker::new(space, encoding, payload.len(), monitor)?;
    let check = |(block, bytes): (usize, &[u8])| {
        let mut fresh = vec![0; bytes.len()];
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
    encoding: Packed,
    levels: Vec<Level>,
    block_bytes: usize,
    blocks_done: AtomicU64,
    monitor: &'a Monitor,
}

impl<'a, S: MarkedSpace> Marker<'a, S> {
    fn new(
        space: &'a S,
        encoding: Packed,
        bytes: usize,
        monitor: &'a Monitor,
    ) -> Result<Self, Error> {
        if bytes == 0 || !bytes.is_multiple_of(space.blocks() * Packed::bytes_for(1) as usize) {
            return Err(Error::Unsupported("each block needs whole groups of entries".to_owned()));
        }
        let levels = near_levels(space, space.kept_distance().min(encoding.farthest()), monitor)?;
        monitor.status(&format!("marking up to distance {}", encoding.farthest()));
        let (block_bytes, blocks_done) = (bytes / space.blocks(), AtomicU64::new(0));
        Ok(Self { space, encoding, levels, block_bytes, blocks_done, monitor })
    }

    fn mark(&self, block: usize, bytes: &mut [u8]) -> Result<(), Error> {
        self.monitor.check()?;
        let mut entries = Vec::new();
        bytes.fill(Packed::UNMARKED);
        // A walk may turn back toward the goal. Nearer levels come later and overwrite its marks.
        for distance in (0..=self.encoding.farthest()).rev() {
            let kept = distance.min(self.levels.len() as u8 - 1);
            let level = &self.levels[usize::from(kept)];
            self.space.walks(block, distance - kept, |start, walk| {
                entries.clear();
                self.space.entries_after(walk, &level[start], &mut entries);
                self.encoding.mark(bytes, &entries, distance);
            });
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
        let next = |block| monitor.check().map(|()| next_keys(space, &levels, block));
        let level = blocks.clone().into_par_iter().with_max_len(16).map(next);
        levels.push(level.collect::<Result<_, _>>()?);
    }
    Ok(levels)
}

/// The keys of a block that are one move beyond the last of `levels`.
fn next_keys(space: &impl MarkedSpace, levels: &[Level], block: usize) -> Box<[u32]> {
    let frontier = &levels[levels.len() - 1];
    let mut keys = Vec::new();
    space.walks(block, 1, |start, walk| {
        space.keys_after(walk, &frontier[start], &mut keys);
    });
    let mut keys = sorted(keys);
    // Moves have inverses, so a neighbour of the frontier is at most one level behind it.
    for level in levels.iter().rev().take(2) {
        let mut known = level[block].iter().peekable();
        keys.retain(|key| {
            while known.next_if(|&known| known < key).is_some() {}
            known.peek() != Some(&key)
        });
    }
    keys.as_slice().into()
}

fn sorted(mut keys: Vec<u32>) -> Vec<u32> {
    keys.sort_unstable();
    keys.dedup();
    keys
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::internal::PackedPlace;

    /// A king on a 5 by 400 torus. A block is a row, and three squares share an entry.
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

        fn entries_after(&self, walk: &i32, starts: &[u32], ends: &mut Vec<u32>) {
            let first = ends.len();
            self.keys_after(walk, starts, ends);
            ends[first..].iter_mut().for_each(|key| *key /= 3);
        }
    }

    #[test]
    fn each_entry_is_the_least_of_its_states_however_many_levels_are_kept() {
        let encoding = Packed::new(6).unwrap();
        for kept_distance in [0, 3, 6, 20] {
            let mut payload = vec![0; ROWS as usize * 48];
            fill_marks(&King { kept_distance }, encoding, &mut payload, &Monitor::default())
                .unwrap();
            for (row, bytes) in (0..).zip(payload.chunks(48)) {
                let least = |entries: std::ops::Range<i32>| {
                    let columns = entries.start * 3..COLUMNS.min(entries.end * 3);
                    let across = columns.map(|column| column.min(COLUMNS - column)).min().unwrap();
                    across.max(i32::min(row, ROWS - row))
                };
                for entry in 0..=COLUMNS / 3 {
                    let expected = match least(entry..entry + 1) {
                        ..=6 => least(entry / 62 * 62..entry / 62 * 62 + 62),
                        distance => distance.min(9),
                    };
                    let found = encoding.read(bytes, PackedPlace::new(0, entry as u32));
                    assert_eq!(i32::from(found), expected, "row {row}, entry {entry}");
                }
            }
        }
    }

    #[test]
    fn the_check_finds_one_changed_entry() {
        let (king, encoding) = (King { kept_distance: 2 }, Packed::new(6).unwrap());
        let (mut payload, monitor) = ([0; 240], Monitor::default());
        fill_marks(&king, encoding, &mut payload, &monitor).unwrap();
        check_marks(&king, encoding, &payload, &monitor).unwrap();
        payload[170] ^= 4;
        let fault = check_marks(&king, encoding, &payload, &monitor).unwrap_err();
        assert!(fault.to_string().contains("block 3"), "{fault}");
    }

    #[test]
    fn a_misfit_payload_and_a_cancelled_build_are_errors() {
        let (king, encoding) = (King { kept_distance: 2 }, Packed::new(6).unwrap());
        let monitor = Monitor::default();
        let misfit = fill_marks(&king, encoding, &mut [0; 100], &monitor);
        assert!(matches!(misfit, Err(Error::Unsupported(_))));
        monitor.cancel();
        let cancelled = fill_marks(&king, encoding, &mut [0; 240], &monitor);
        assert!(matches!(cancelled, Err(Error::Cancelled)));
    }
}
