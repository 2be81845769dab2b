//! The [`BlockSpace`] that builds a pattern's table. A level of the breadth-first search is a bit
//! matrix for each frame, and a block is 64 of its rows.
//!
//! A move permutes the rows, which is only a choice of where to read, and the columns. Transposed,
//! a block's column is one word, so any permutation of columns costs a few cycles for 64 states.

use patdb_generator::{BlockSpace, Frontier};

use super::layout::{Layout, PatternState, Step};
use super::table::Storage;
use super::transpose::{LANES, Tile, transpose};
use crate::model::ones;
use crate::model::vectorised;

/// A bitset counts as sparse if it has less than one state for this many words. Handling its states
/// one at a time is then faster than transposing it.
const SPARSE_WORDS: u64 = 4;

pub(crate) struct Blocks<'a> {
    layout: &'a Layout,
    storage: Storage,
    /// The number of blocks in a frame.
    strips: usize,
    row_words: usize,
    /// The inverse of the columns' move table: for each action and column, the column that the
    /// action takes there.
    origins: Vec<u32>,
}

impl<'a> Blocks<'a> {
    pub(crate) fn new(layout: &'a Layout, storage: Storage) -> Self {
        let (columns, row_words) = (&layout.columns, layout.stride.div_ceil(64).max(LANES));
        let mut origins = vec![0; columns.width * row_words * 64];
        for column in 0..columns.len() {
            for (action, &image) in columns.starting_at(column)[..columns.width].iter().enumerate()
            {
                origins[action * row_words * 64 + image as usize] = column as u32;
            }
        }
        Self { layout, storage, strips: layout.height.div_ceil(64), row_words, origins }
    }

    fn height(&self, block: usize) -> usize {
        (self.layout.height - block % self.strips * 64).min(64)
    }

    /// Finds the frontier's rows that `step` takes the block's rows to. Returns how many states
    /// their blocks hold between them, counting a block once for each row.
    #[inline(always)]
    fn sources<'f>(
        &self,
        block: usize,
        step: Step,
        frontier: &'f Frontier<'_>,
        sources: &mut [&'f [u64]; 64],
    ) -> u64 {
        let rows = &self.layout.rows;
        let images = &rows.starting_at(block % self.strips * 64)[step.actions[0] as usize..];
        let images = images.iter().step_by(rows.width).take(self.height(block));
        let mut states = 0;
        for (source, &image) in sources.iter_mut().zip(images) {
            let block = step.frame as usize * self.strips + image as usize / 64;
            if let Some(words) = frontier.block(block) {
                *source = &words[image as usize % 64 * self.row_words..][..self.row_words];
                states += frontier.count(block);
            }
        }
        states
    }

    /// Lets each state that is not yet seen look for a neighbour in the frontier. This is the
    /// faster way once a block has few such states left.
    fn gather_bottom_up(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        seen: &[u64],
        reached: &mut [u64],
    ) {
        let is_in_frontier = |state: PatternState| {
            let (row, column) = (state.row as usize, state.column as usize);
            let words = frontier.block(state.frame as usize * self.strips + row / 64);
            words.is_some_and(|words| {
                words[row % 64 * self.row_words + column / 64] >> (column % 64) & 1 == 1
            })
        };
        let (frame, first_row) = ((block / self.strips) as u32, block % self.strips * 64);
        let rows = seen.chunks_exact(self.row_words).zip(reached.chunks_exact_mut(self.row_words));
        for (row, (seen, reached)) in (first_row as u32..).zip(rows) {
            let unseen = seen
                .iter()
                .enumerate()
                .flat_map(|(at, &word)| ones(!word).map(move |bit| 64 * at + bit));
            for column in unseen.take_while(|&column| column < self.layout.columns.len()) {
                let around = self.layout.around(PatternState { frame, row, column: column as u32 });
                let is_reached =
                    (0..self.layout.moves).any(|turn| is_in_frontier(around.after(turn)));
                reached[column / 64] |= u64::from(is_reached) << (column % 64);
            }
        }
    }

    /// Where each tile of a row starts. The last may overlap the one before, which does no harm.
    #[inline(always)]
    fn tile_starts(&self) -> impl Iterator<Item = usize> {
        (0..self.row_words).step_by(LANES).map(|start| start.min(self.row_words - LANES))
    }

    #[inline(always)]
    fn gather_inline(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        reached: &mut [u64],
        scratch: &mut Vec<u64>,
    ) -> bool {
        scratch.resize(65 * self.row_words, 0);
        let (columns, empty_row) = scratch.split_at_mut(64 * self.row_words);
        let mut tile: Tile = [[0; LANES]; 64];
        let mut is_reached = false;
        for &step in self.layout.steps(block / self.strips) {
            let mut sources = [&*empty_row; 64];
            let states = self.sources(block, step, frontier, &mut sources);
            if states == 0 {
                continue;
            }
            is_reached = true;
            let origins = &self.origins[step.actions[1] as usize * columns.len()..];
            if states * SPARSE_WORDS < 64 * columns.len() as u64 {
                scatter_bits(&sources, empty_row, origins, columns);
                continue;
            }
            for start in self.tile_starts() {
                for (words, source) in tile.iter_mut().zip(&sources) {
                    words.copy_from_slice(&source[start..start + LANES]);
                }
                transpose(&mut tile);
                let origins = origins[64 * start..][..64 * LANES].as_chunks::<64>().0;
                for (lane, origins) in origins.iter().enumerate() {
                    for (words, &origin) in tile.iter().zip(origins) {
                        columns[origin as usize] |= words[lane];
                    }
                }
            }
        }
        if is_reached {
            for start in self.tile_starts() {
                let columns = &columns[64 * start..][..64 * LANES];
                tile = std::array::from_fn(|k| std::array::from_fn(|lane| columns[64 * lane + k]));
                transpose(&mut tile);
                for (row, words) in reached.chunks_exact_mut(self.row_words).zip(&tile) {
                    row[start..start + LANES].copy_from_slice(words);
                }
            }
            columns.fill(0);
        }
        is_reached
    }
}

#[inline(always)]
fn scatter_bits(sources: &[&[u64]; 64], empty_row: &[u64], origins: &[u32], columns: &mut [u64]) {
    for (row, source) in sources.iter().enumerate().filter(|(_, s)| !std::ptr::eq(**s, empty_row)) {
        for (group, words) in source.chunks(64).enumerate() {
            let marks = words.iter().enumerate().map(|(at, &word)| u64::from(word != 0) << at);
            for at in ones(marks.fold(0, |a, b| a | b)) {
                for bit in ones(words[at]) {
                    columns[origins[(group * 64 + at) * 64 + bit] as usize] |= 1 << row;
                }
            }
        }
    }
}

/// Moves bit `i` to bit `2 * i`.
fn spread(bits: u32) -> u64 {
    [16, 8, 4, 2, 1].into_iter().fold(u64::from(bits), |word, shift| {
        (word | word << shift) & (u64::MAX / ((1 << shift) + 1))
    })
}

impl BlockSpace for Blocks<'_> {
    fn blocks(&self) -> usize {
        self.layout.frames.len() * self.strips
    }

    fn states(&self, block: usize) -> u64 {
        (self.height(block) * self.layout.columns.len()) as u64
    }

    fn words(&self, block: usize) -> usize {
        self.height(block) * self.row_words
    }

    fn goals(&self, mut visit: impl FnMut(usize, usize)) {
        visit(0, 0);
    }

    fn gather(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        seen: &[u64],
        reached: &mut [u64],
        scratch: &mut Vec<u64>,
    ) -> bool {
        let seen_states: u64 = seen.iter().map(|word| u64::from(word.count_ones())).sum();
        if (self.states(block) - seen_states) * SPARSE_WORDS < seen.len() as u64 {
            self.gather_bottom_up(block, frontier, seen, reached);
            return true;
        }
        vectorised(
            #[inline(always)]
            || self.gather_inline(block, frontier, reached, scratch),
        )
    }

    fn bytes(&self, block: usize) -> usize {
        self.storage.bytes((self.height(block) * self.layout.stride) as u64) as usize
    }

    fn max_distance(&self) -> u32 {
        self.storage.max_distance()
    }

    /// The payload starts as all ones, so a residue is written by clearing the bits that it lacks.
    fn record(&self, block: usize, distance: u32, fresh: &[u64], bytes: &mut [u8]) {
        let rows = bytes.chunks_exact_mut(bytes.len() / self.height(block));
        for (row, fresh) in rows.zip(fresh.chunks_exact(self.row_words)) {
            if self.storage == Storage::Bytes {
                for (entries, &word) in row.chunks_mut(64).zip(fresh) {
                    ones(word).for_each(|bit| entries[bit] = distance as u8);
                }
                continue;
            }
            let cleared = |word: u64| {
                let half =
                    |bits: u64| u128::from(spread(bits as u32) * u64::from(3 - distance % 3));
                half(word) | half(word >> 32) << 64
            };
            let (whole, tail) = row.as_chunks_mut::<16>();
            for (entries, &word) in whole.iter_mut().zip(fresh).filter(|(_, word)| **word != 0) {
                *entries = (u128::from_le_bytes(*entries) ^ cleared(word)).to_le_bytes();
            }
            let last = fresh.get(whole.len()).map_or(0, |&word| cleared(word));
            tail.iter_mut().zip(last.to_le_bytes()).for_each(|(byte, bits)| *byte ^= bits);
        }
    }
}
