//! The positions a few moves from the goal, as one Bloom filter for each distance.
//!
//! Patterns see little of a large puzzle, and most short sequences leave each of them nearly
//! solved. A perimeter (Dillenburg and Nelson, 1994) sees every piece, and takes the last moves off
//! each iteration. IDA* has ruled out every shorter solution, so a node with `d` moves left is worth
//! keeping only if it is exactly `d` from the goal. A filter never misses such a node, and a false
//! alarm costs only time.

use std::sync::Arc;

use patdb_generator::internal::{Buffer, prefetch};
use patdb_generator::{Error, Monitor, Size};

use super::cells::Cells;
use super::levels::Levels;
use crate::puzzles::tws::{Edge, Pruning};

/// Bytes for each position when there is room, and the fewest that are still of use. They give
/// false alarms about 0.5% and 3% of the time.
const FILTER_BYTES: (f64, f64) = (2.0, 1.0);
/// Adding a position to the core takes about as long as marking this many in a filter.
const EXACT_COST: f64 = 8.0;
/// A limit on the number of filters. In a puzzle whose levels hardly grow, the limit on memory
/// alone would allow millions.
const MAX_FILTERS: usize = 256;
const BATCH: usize = 512;

/// A blocked Bloom filter: each key sets four bits of one word, so a test is one cache miss.
pub(super) type Filter = Buffer;

#[inline(always)]
fn word_of(words: &[u64], key: u64) -> usize {
    ((u128::from(key) * words.len() as u128) >> 64) as usize
}

#[inline(always)]
fn bits_of(key: u64) -> u64 {
    [0, 6, 12, 18].into_iter().fold(0, |bits, shift| bits | 1 << (key >> shift & 63))
}

#[inline(always)]
pub(super) fn may_hold(words: &[u64], key: u64) -> bool {
    bits_of(key) & !words[word_of(words, key)] == 0
}

/// Prefetches the word of every key. This is a loop of its own because the processor overlaps the
/// prefetches' page-table walks only if few instructions lie between them.
#[inline(always)]
pub(super) fn prefetch_all(words: &[u64], keys: &[u64]) {
    for &key in keys {
        prefetch(words, word_of(words, key));
    }
}

/// Builds the filters in order of distance, each when it is first wanted.
#[derive(Debug)]
pub(super) struct Perimeter {
    /// The nearest positions, without duplicates. Farther ones are reached from its last level.
    core: Levels,
    filters: Vec<Arc<Filter>>,
    /// For each filter that is built, and for the next one, an upper bound on the number of
    /// positions that it marks.
    sizes: Vec<f64>,
    /// The memory that further filters may take.
    room: f64,
    core_room: f64,
}

impl Perimeter {
    pub(super) fn new(cells: &Cells, memory: Size) -> Self {
        let core_room = (memory.0 as f64 / 8.0).min(f64::from(32 << 20));
        let room = memory.0 as f64 - core_room;
        Self { core: Levels::new(cells), filters: Vec::new(), sizes: vec![1.0], room, core_room }
    }

    /// The number of positions in the filter for `distance`, whose predecessor must be built.
    /// `None` if there is no room for it, and 0 if no position is so far away.
    pub(super) fn size(&self, distance: usize) -> Option<f64> {
        let size = *self.sizes.get(distance)?;
        let has_room = distance < MAX_FILTERS && size * FILTER_BYTES.1 <= self.room;
        (distance < self.filters.len() || has_room).then_some(size)
    }

    pub(super) fn filter(
        &mut self,
        distance: usize,
        cells: &Cells,
        pruning: &Pruning,
        monitor: &Monitor,
    ) -> Result<Arc<Filter>, Error> {
        while self.filters.len() <= distance {
            self.extend(cells, pruning, monitor)?;
        }
        Ok(Arc::clone(&self.filters[distance]))
    }

    /// The number of sequences that lead from the core to `distance`.
    fn sequences(&self, pruning: &Pruning, distance: usize) -> f64 {
        let mut counts = pruning.sequence_counts(self.core.last_histories());
        counts.nth(distance - self.core.depth).unwrap_or(0.0)
    }

    fn extend(&mut self, cells: &Cells, pruning: &Pruning, monitor: &Monitor) -> Result<(), Error> {
        let distance = self.filters.len();
        while self.core.depth < distance {
            let next = self.sequences(pruning, self.core.depth + 1);
            let walked = pruning.sequence_counts(self.core.last_histories()).skip(1);
            let walked: f64 = walked.take(distance - self.core.depth).sum();
            let pays = next < 256.0 || next * EXACT_COST <= walked;
            if !pays || self.core.bytes(self.core.len() as f64 + next) > self.core_room {
                break;
            }
            let memory = Size(self.core_room as u64);
            if self.core.grow(cells, pruning, memory, monitor, |_, _| {})?.is_none() {
                break;
            }
        }
        let bytes = (self.sequences(pruning, distance) * FILTER_BYTES.0).min(self.room);
        let mut filter = Buffer::zeroed((bytes as u64).next_multiple_of(8).max(64))?;
        let (words, keys, terms) = (filter.words_mut(), Vec::new(), Vec::new());
        let mut marker = Marker { cells, pruning, words, keys, terms };
        let moves_left = distance - self.core.depth;
        let mut path = vec![0; cells.len() * moves_left.max(1)];
        for (index, &history) in self.core.last_histories().iter().enumerate() {
            monitor.check()?;
            self.core.unpack_last(index, &mut path);
            marker.descend(&mut path, history, moves_left);
        }
        marker.flush();
        self.room -= bytes;
        self.filters.push(Arc::new(filter));
        self.sizes.push(self.sequences(pruning, distance + 1));
        Ok(())
    }
}

/// Fills a filter, by depth-first search from the core's last level.
struct Marker<'a> {
    cells: &'a Cells,
    pruning: &'a Pruning,
    words: &'a mut [u64],
    /// Keys that wait to be marked together.
    keys: Vec<u64>,
    terms: Vec<u64>,
}

impl Marker<'_> {
    /// Marks all that is `moves_left` moves from the first position in `path`.
    fn descend(&mut self, path: &mut [u32], history: u16, moves_left: usize) {
        let cells = self.cells;
        let (position, rest) = path.split_at_mut(cells.len());
        let edges = self.pruning.edges(history).iter();
        let edges = edges.filter(|edge| cells.allows(position, edge.turn.into()));
        if moves_left > 1 {
            for &Edge { turn, next } in edges {
                rest[..cells.len()].copy_from_slice(position);
                cells.make(position, turn.into(), rest);
                self.descend(rest, next, moves_left - 1);
            }
            return;
        }
        let keys = cells.keys(position, &mut self.terms);
        if moves_left == 0 {
            self.keys.push(keys.own());
        } else {
            for edge in edges {
                self.keys.push(keys.after(edge.turn.into()));
            }
        }
        if self.keys.len() >= BATCH {
            self.flush();
        }
    }

    fn flush(&mut self) {
        prefetch_all(self.words, &self.keys);
        for key in self.keys.drain(..) {
            self.words[word_of(self.words, key)] |= bits_of(key);
        }
    }
}
