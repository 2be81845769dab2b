//! A blocked Bloom filter of the classes at one distance from the goal. Each key sets four bits of
//! one word, so a test is one cache miss.

use std::sync::Mutex;

use patdb_generator::internal::{lock, prefetch};

use super::classes::Classes;
use crate::model::vectorised;
use crate::puzzles::tws::{Edge, Pruning};

/// The bytes for each class when there is room. They give false alarms about 0.5% of the time, and
/// half as many 3%.
pub(super) const AMPLE_BYTES: f64 = 2.0;
/// Keys are marked so many at once.
const BATCH: usize = 512;

/// The size of a filter that is given about so many bytes.
pub(super) fn whole_words(bytes: f64) -> u64 {
    (bytes as u64).next_multiple_of(8).max(64)
}

#[inline(always)]
fn word_of(words: &[u64], key: u64) -> usize {
    ((u128::from(key) * words.len() as u128) >> 64) as usize
}

#[inline(always)]
fn bits_of(key: u64) -> u64 {
    [0, 6, 12, 18].into_iter().fold(0_u64, |bits, shift| bits | 1 << (key >> shift & 63)).to_le()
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

/// Marks a filter by depth-first search. Several may share one, and the order of their marks does
/// not matter. The last marks are made when it is dropped.
pub(super) struct Marker<'a, 'b> {
    classes: &'a Classes,
    pruning: &'a Pruning,
    words: &'a Mutex<&'b mut [u64]>,
    /// Keys that wait to be marked together.
    keys: Vec<u64>,
    terms: Vec<u64>,
}

impl<'a, 'b> Marker<'a, 'b> {
    pub(super) fn new(
        classes: &'a Classes,
        pruning: &'a Pruning,
        words: &'a Mutex<&'b mut [u64]>,
    ) -> Self {
        Self { classes, pruning, words, keys: Vec::new(), terms: Vec::new() }
    }

    /// Marks all that is `moves_left` moves from the first position in `path`, which has room for
    /// those on the way.
    pub(super) fn descend(&mut self, path: &mut [u32], history: u16, moves_left: usize) {
        let Self { classes, keys, terms, .. } = self;
        let cells = &classes.cells;
        let (position, rest) = path.split_at_mut(cells.len());
        let edges = self.pruning.edges(history).iter();
        let edges = edges.filter(|edge| cells.allows(position, edge.turn.into()));
        match moves_left {
            0 => classes.push_keys(position, [None].into_iter(), terms, keys),
            1 => vectorised(
                #[inline(always)]
                || classes.push_keys(position, edges.map(|it| Some(it.turn.into())), terms, keys),
            ),
            _ => {
                for &Edge { turn, next } in edges {
                    rest[..cells.len()].copy_from_slice(position);
                    cells.make(position, turn.into(), rest);
                    self.descend(rest, next, moves_left - 1);
                }
            }
        }
        if self.keys.len() >= BATCH {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let words = &mut **lock(self.words);
        prefetch_all(words, &self.keys);
        for key in self.keys.drain(..) {
            words[word_of(words, key)] |= bits_of(key);
        }
    }
}

impl Drop for Marker<'_, '_> {
    fn drop(&mut self) {
        self.flush();
    }
}
