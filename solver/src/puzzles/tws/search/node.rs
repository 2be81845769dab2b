//! A node of either search: its cells, then its place and value in each table.

use super::cells::Cells;
use crate::puzzles::tws::pattern::table::Reader;
use crate::puzzles::tws::{Lookup, PatternState, Position};

/// The words that a node has for each table: the frame, the row, the column and the value.
const TABLE_WORDS: usize = 4;

/// A node's words: an array where that is large enough, so that copying one allocates nothing.
pub(super) trait Words: Clone + Send + Sync + AsRef<[u32]> + AsMut<[u32]> {
    fn starting_with(words: &[u32]) -> Self;
}

impl<const N: usize> Words for [u32; N] {
    fn starting_with(words: &[u32]) -> Self {
        std::array::from_fn(|at| words.get(at).copied().unwrap_or(0))
    }
}

impl Words for Vec<u32> {
    fn starting_with(words: &[u32]) -> Self {
        words.to_vec()
    }
}

/// The layout of one search's nodes: the cells and tables that their words refer to, and the root's
/// words.
#[derive(Debug)]
pub(super) struct Nodes<'a> {
    pub(super) cells: &'a Cells,
    pub(super) tables: Vec<Reader<'a>>,
    pub(super) root: Vec<u32>,
}

impl<'a> Nodes<'a> {
    /// `None` if a table shows that `start` cannot be solved.
    pub(super) fn new(cells: &'a Cells, tables: &[&'a Lookup], start: &Position) -> Option<Self> {
        let mut root: Vec<u32> = cells.of(start).collect();
        for table in tables {
            let (PatternState { frame, row, column }, value) = table.evaluate(start)?;
            root.extend([frame, row, column, value]);
        }
        Some(Self { cells, tables: tables.iter().map(|table| table.reader()).collect(), root })
    }

    /// A node's place and value in one table.
    #[inline(always)]
    pub(super) fn in_table(&self, words: &[u32], table: usize) -> (PatternState, u32) {
        let own = &words[self.cells.len() + TABLE_WORDS * table..][..TABLE_WORDS];
        (PatternState { frame: own[0], row: own[1], column: own[2] }, own[3])
    }

    pub(super) fn estimate(&self, words: &[u32]) -> u32 {
        (0..self.tables.len()).map(|table| self.in_table(words, table).1).max().unwrap_or(0)
    }

    /// Turns `child`, a copy of `parent`, into the node after a move.
    #[inline(always)]
    pub(super) fn make(&self, parent: &[u32], turn: usize, child: &mut [u32]) {
        self.cells.make(parent, turn, child);
        let places = child[self.cells.len()..].as_chunks_mut::<TABLE_WORDS>().0;
        for (index, (table, own)) in self.tables.iter().zip(places).enumerate() {
            let (state, value) = self.in_table(parent, index);
            let state = table.layout.around(state).after(table.turns[turn].into());
            *own = [
                state.frame,
                state.row,
                state.column,
                table.value_beside(value, table.entry(state)),
            ];
        }
    }
}
