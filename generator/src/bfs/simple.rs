//! Levels over the simple form: a byte per index, lowered from the goals outward.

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
        while let Some(index) = pending.pop() {
            self.space.predecessors(index, |previous, cost| {
                let entry = &self.entries[previous as usize];
                let route = u32::from(distance) + u32::from(cost);
                // A route too long to store still has to be noticed.
                if route.min(u32::from(UNREACHABLE) - 1) < u32::from(entry.load(Relaxed)) {
                    farthest = farthest.max(route);
                    let stored = route.min(UNREACHABLE.into()) as u8;
                    if entry.fetch_min(stored, Relaxed) > stored && cost == 0 {
                        met_free_move = true;
                        pending.push(previous);
                    }
                }
            });
        }
        (count, farthest, met_free_move)
    }

    /// The indexes of a chunk that are at `distance`, found without a branch per entry.
    fn find(&self, chunk: usize, distance: u8) -> Vec<u64> {
        let start = chunk * CHUNK;
        let entries = &self.entries[start..self.entries.len().min(start + CHUNK)];
        let mut found = Vec::new();
        for (first, group) in (start as u64..).step_by(64).zip(entries.chunks(64)) {
            let is_found = |entry: &AtomicU8| u64::from(entry.load(Relaxed) == distance);
            let mut bits = group.iter().rfold(0, |bits, entry| bits * 2 + is_found(entry));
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
