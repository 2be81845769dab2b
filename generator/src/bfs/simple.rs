//! Levels over the simple form: a byte per index, lowered from the goals outward.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use super::Levels;
use crate::{Error, Monitor, Space, UNREACHABLE, as_atomic};

/// The entries that a worker takes at a time.
const CHUNK: usize = 1 << 14;

/// Writes each index's distance to the nearest goal, or [`UNREACHABLE`], into `distances`, and
/// returns the number of indexes at each distance.
///
/// # Errors
/// [`Error::Overflow`] if a distance is above 254, and [`Error::Cancelled`].
///
/// # Panics
/// If `distances` is not as long as the space, or the space names an index outside itself.
pub fn fill_distances(
    space: &impl Space,
    distances: &mut [u8],
    monitor: &Monitor,
) -> Result<Vec<u64>, Error> {
    assert_eq!(distances.len() as u64, space.size(), "one byte per index");
    distances.fill(UNREACHABLE);
    space.goals(|goal| distances[goal as usize] = 0);
    let mut levels = Bytes { space, entries: as_atomic(distances), farthest: 0 };
    let limit = u32::from(UNREACHABLE) - 1;
    let counts = super::run(&mut levels, space.size(), limit, monitor, &mut |_| {})?;
    if levels.farthest > limit && levels.left_something_out() {
        return Err(Error::Overflow { limit });
    }
    Ok(counts)
}

/// Dial's algorithm, with the table itself for its buckets. Entries only ever fall, so the order
/// in which workers lower them cannot change the result.
struct Bytes<'a, S> {
    space: &'a S,
    entries: &'a [AtomicU8],
    /// The largest distance yet offered to an unreached entry.
    farthest: u32,
}

impl<S: Space> Bytes<'_, S> {
    /// Offers a route to every predecessor of the chunk's entries at `distance`. Returns their
    /// number, the longest route that was news, and whether such a route ended in a free move.
    fn expand(&self, chunk: usize, distance: u8) -> (u64, u32, bool) {
        let (mut farthest, mut met_free_move) = (0, false);
        let mut pending = self.find(chunk, distance);
        let count = pending.len() as u64;
        if S::UNIT_COSTS {
            self.step_back(&pending, distance.saturating_add(1));
            return (count, u32::from(distance) + u32::from(count > 0), false);
        }
        while let Some(index) = pending.pop() {
            self.space.predecessors(index, |previous, cost| {
                let (entry, route) =
                    (&self.entries[previous as usize], distance.saturating_add(cost));
                // A route too long to store still has to be noticed.
                if route.min(UNREACHABLE - 1) < entry.load(Relaxed) {
                    farthest = farthest.max(u32::from(distance) + u32::from(cost));
                    if entry.fetch_min(route, Relaxed) > route && cost == 0 {
                        met_free_move = true;
                        pending.push(previous);
                    }
                }
            });
        }
        (count, farthest, met_free_move)
    }

    /// With unit costs all the workers write the same value, so a plain store will do. Whether an
    /// entry is new cannot be predicted: an old one's store goes to a decoy, and takes no branch.
    #[inline(never)]
    fn step_back(&self, indexes: &[u64], route: u8) {
        let (entries, decoy) = (self.entries, &AtomicU8::new(0));
        for &index in indexes {
            self.space.predecessors(
                index,
                #[inline(always)]
                |previous, _| {
                    let entry = &entries[previous as usize];
                    select_unpredictable(entry.load(Relaxed) == UNREACHABLE, entry, decoy)
                        .store(route, Relaxed);
                },
            );
        }
    }

    /// The indexes of a chunk that are at `distance`, found without a branch per entry.
    fn find(&self, chunk: usize, distance: u8) -> Vec<u64> {
        let start = chunk * CHUNK;
        let entries = &self.entries[start..self.entries.len().min(start + CHUNK)];
        let mut found = Vec::new();
        for (first, group) in (start as u64..).step_by(64).zip(entries.chunks(64)) {
            let mut bytes = [UNREACHABLE; 64];
            bytes.iter_mut().zip(group).for_each(|(byte, entry)| *byte = entry.load(Relaxed));
            let mut bits = positions_of(distance, &bytes);
            while bits != 0 {
                found.push(first + u64::from(bits.trailing_zeros()));
                bits &= bits - 1;
            }
        }
        found
    }

    /// Whether an entry marked unreachable has a move to one that is not.
    fn left_something_out(&self) -> bool {
        let is_reached = |index: u64| self.entries[index as usize].load(Relaxed) != UNREACHABLE;
        (0..self.space.size()).into_par_iter().filter(|&index| !is_reached(index)).any(|index| {
            let mut has_route = false;
            self.space.successors(index, |next, _| has_route |= is_reached(next));
            has_route
        })
    }
}

impl<S: Space> Levels for Bytes<'_, S> {
    fn settle(&mut self, distance: u32, monitor: &Monitor) -> Result<Option<u64>, Error> {
        if distance > self.farthest {
            return Ok(None);
        }
        let chunks = || (0..self.entries.len().div_ceil(CHUNK)).into_par_iter();
        let (count, farthest, met_free_move) = chunks()
            .map(|chunk| monitor.check().map(|()| self.expand(chunk, distance as u8)))
            .try_reduce(|| (0, 0, false), |a, b| Ok((a.0 + b.0, a.1.max(b.1), a.2 | b.2)))?;
        // Free moves add to the level while it is being counted.
        let recount = || chunks().map(|chunk| self.find(chunk, distance as u8).len() as u64).sum();
        let count = if met_free_move { recount() } else { count };
        self.farthest = self.farthest.max(farthest);
        Ok(Some(count))
    }
}

/// A bit for each byte that equals `value`.
fn positions_of(value: u8, bytes: &[u8; 64]) -> u64 {
    /// Multiplying by this moves the lowest bits of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let matches: [u8; 64] = std::array::from_fn(|at| u8::from(bytes[at] == value));
    let eights = matches.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
    eights.rfold(0, |bits, eight| bits << 8 | eight.wrapping_mul(GATHER) >> 56)
}
