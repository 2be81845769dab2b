//! Breadth-first search over a [`Space`]: a byte for each index, lowered from the goals outward.

use std::hint::{black_box, select_unpredictable};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use super::Levels;
use crate::internal::{Buffer, as_atomic};
use crate::{Error, Monitor, Space, UNREACHABLE};

/// The entries that a worker takes at a time.
const CHUNK: usize = 1 << 14;

/// Writes each index's distance to the nearest goal, or [`UNREACHABLE`], into `distances`, and
/// returns the number of indexes at each distance.
///
/// # Errors
/// [`Error::Overflow`] if a distance is above 254, [`Error::OutOfMemory`] and [`Error::Cancelled`].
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
    let level = Buffer::zeroed(simple_search_bytes(space.size()))?;
    let mut levels =
        ByteSearch { space, entries: distances, level, unsettled: space.size(), farthest: 0 };
    let limit = u32::from(UNREACHABLE) - 1;
    let counts = super::run(&mut levels, space.size(), limit, monitor, &mut |_| {})?;
    if levels.farthest > limit && levels.has_overflowed() {
        return Err(Error::Overflow { limit });
    }
    Ok(counts)
}

/// The memory that a search over so many indexes needs, beside the distances.
pub(crate) fn simple_search_bytes(size: u64) -> u64 {
    size.div_ceil(64) * 8
}

/// Dial's algorithm, with the table itself for its buckets. Entries only ever fall, so the order
/// in which workers lower them cannot change the result.
struct ByteSearch<'a, S> {
    space: &'a S,
    entries: &'a mut [u8],
    /// A bit for each entry at the distance that is being settled.
    level: Buffer,
    unsettled: u64,
    /// The longest route that has been found to any entry. No level lies beyond it.
    farthest: u32,
}

impl<S: Space> ByteSearch<'_, S> {
    /// Marks the entries at `distance` in `level`, and counts them.
    fn find(&mut self, distance: u8) -> u64 {
        let find_in = |(words, entries): (&mut [u64], &[u8])| {
            let (groups, rest) = entries.as_chunks();
            let mut last = [!distance; 64];
            last[..rest.len()].copy_from_slice(rest);
            for (word, group) in words.iter_mut().zip(groups.iter().chain([&last])) {
                *word = positions_of(distance, group);
            }
            words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>()
        };
        let words = self.level.words_mut().par_chunks_mut(CHUNK / 64);
        words.zip(self.entries.par_chunks(CHUNK)).map(find_in).sum()
    }

    /// Whether an entry marked unreachable has a move to one that is not, which means that its
    /// distance was too large for a byte.
    fn has_overflowed(&self) -> bool {
        let is_reached = |index: u64| self.entries[index as usize] != UNREACHABLE;
        (0..self.space.size()).into_par_iter().filter(|&index| !is_reached(index)).any(|index| {
            let mut has_route = false;
            self.space.successors(index, |next, _| has_route |= is_reached(next));
            has_route
        })
    }
}

impl<S: Space> Levels for ByteSearch<'_, S> {
    fn settle(&mut self, distance: u32, monitor: &Monitor) -> Result<Option<u64>, Error> {
        if distance > self.farthest {
            return Ok(None);
        }
        let count = self.find(distance as u8);
        self.unsettled -= count;
        // Once fewer entries are unreached than this level holds, it is cheaper for those to look
        // for a successor in it (Beamer, Asanović and Patterson's direction-optimising search).
        let is_bottom_up = S::UNIT_COSTS && self.unsettled < count;
        if is_bottom_up {
            self.find(UNREACHABLE);
        }
        let (space, entries) = (self.space, as_atomic(self.entries));
        let expand = |(chunk, words): (usize, &[u64])| {
            monitor.check()?;
            let indexes = indexes_of(words, (chunk * CHUNK) as u64);
            Ok(if is_bottom_up {
                bottom_up_step(space, entries, &indexes, distance as u8)
            } else if S::UNIT_COSTS {
                top_down_step(space, entries, &indexes, distance as u8)
            } else {
                relax_predecessors(space, entries, indexes, distance as u8)
            })
        };
        let chunks = self.level.words().par_chunks(CHUNK / 64).enumerate();
        let farthest = chunks.map(expand).try_reduce(|| 0, |a, b| Ok(a.max(b)))?;
        self.farthest = self.farthest.max(farthest);
        // Free moves add to the level while it is being expanded.
        Ok(Some(if S::UNIT_COSTS { count } else { self.find(distance as u8) }))
    }
}

/// Lowers every predecessor of entries that are at `distance` to the length of the route through
/// them, where that is shorter. Returns the longest such route.
fn relax_predecessors(
    space: &impl Space,
    entries: &[AtomicU8],
    mut pending: Vec<u64>,
    distance: u8,
) -> u32 {
    let mut farthest = 0;
    while let Some(index) = pending.pop() {
        space.predecessors(index, |previous, cost| {
            let (entry, route) = (&entries[previous as usize], distance.saturating_add(cost));
            // A route too long to store still has to be noticed.
            if route.min(UNREACHABLE - 1) < entry.load(Relaxed) {
                farthest = farthest.max(u32::from(distance) + u32::from(cost));
                if entry.fetch_min(route, Relaxed) > route && cost == 0 {
                    pending.push(previous);
                }
            }
        });
    }
    farthest
}

/// The same for unit costs, where all the workers write one value, so that a plain store will do.
/// The processor cannot predict whether an entry is new, so there is no branch: the store for an
/// entry that is already reached goes to a dummy.
#[inline(never)]
fn top_down_step(space: &impl Space, entries: &[AtomicU8], indexes: &[u64], distance: u8) -> u32 {
    let dummy = AtomicU8::new(0);
    let (dummy, route) = (black_box(&dummy), distance + 1);
    for &index in indexes {
        space.predecessors(
            index,
            #[inline(always)]
            |previous, _| {
                let entry = &entries[previous as usize];
                select_unpredictable(entry.load(Relaxed) == UNREACHABLE, entry, dummy)
                    .store(route, Relaxed);
            },
        );
    }
    if indexes.is_empty() { 0 } else { route.into() }
}

/// The reverse of [`top_down_step`]: each unreached entry looks for a successor at `distance`.
#[inline(never)]
fn bottom_up_step(
    space: &impl Space,
    entries: &[AtomicU8],
    unreached: &[u64],
    distance: u8,
) -> u32 {
    for &index in unreached {
        let mut is_next = false;
        space.successors(index, |next, _| {
            is_next |= entries[next as usize].load(Relaxed) == distance;
        });
        entries[index as usize].store(if is_next { distance + 1 } else { UNREACHABLE }, Relaxed);
    }
    u32::from(distance) + 1
}

/// A bit for each byte that equals `value`.
#[inline]
fn positions_of(value: u8, bytes: &[u8; 64]) -> u64 {
    /// Multiplying by this moves the lowest bits of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let matches: [u8; 64] = std::array::from_fn(|at| u8::from(bytes[at] == value));
    let eights = matches.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight));
    eights.rfold(0, |bits, eight| bits << 8 | eight.wrapping_mul(GATHER) >> 56)
}

/// The set bits, numbered from `first`.
fn indexes_of(words: &[u64], first: u64) -> Vec<u64> {
    let mut indexes = Vec::new();
    for (start, &word) in (first..).step_by(64).zip(words) {
        let mut bits = word;
        while bits != 0 {
            indexes.push(start + u64::from(bits.trailing_zeros()));
            bits &= bits - 1;
        }
    }
    indexes
}
