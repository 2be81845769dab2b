//! The table of the edges' slices and all their flips, reduced by symmetry.
//!
//! It is small and exact. An H48 table tells only some of the flips apart, so this one gives the
//! better bound for a cube that is hard because of the others. It also solves short scrambles
//! before a large table is built.

use std::array;
use std::collections::VecDeque;
use std::sync::LazyLock;

use patdb_generator::{
    Abstraction, Assurance, BlockSpace, Blueprint, Encoding, Error, Frontier, Space, Store, Table,
    block_search_bytes, fill_blocks, prove,
};

use super::nibbles::record_nibbles;
use super::slices::{ARRANGEMENTS, EdgeBits, FREE_FLIPS, SLICE_RANKS, recount_flips};
use super::vector::{EDGE_VIEWS, Kernel, Lanes};
use crate::model::{ones, set_bits};
use crate::puzzles::cube::symmetry::{Reduction, SYMMETRIES, inverse_symmetry, symmetries_where};
use crate::puzzles::cube::{Cube, FACE_TURNS, cubie, piece_of};

/// The arrangements of slices fall into this many classes under the 48 symmetries.
const CLASS_COUNT: usize = 782;

/// The number of ways to flip the edges.
const FLIPS: usize = 1 << FREE_FLIPS;

struct SliceClasses {
    /// Indexed by the arrangement's rank.
    reductions: Vec<Reduction>,
    /// For each class a cube with no flips, and the symmetries that keep its arrangement.
    representatives: Vec<(Cube, u64)>,
}

static SLICE_CLASSES: LazyLock<SliceClasses> = LazyLock::new(|| {
    let rank = |edges| usize::from(SLICE_RANKS.rank(EdgeBits::of(edges).slices));
    let mut reductions = vec![Reduction::NONE; ARRANGEMENTS];
    let mut representatives = Vec::with_capacity(CLASS_COUNT);
    let mut queue = VecDeque::from([Cube::SOLVED]);
    while let Some(cube) = queue.pop_front() {
        let own = rank(cube.edges);
        if reductions[own] != Reduction::NONE {
            continue;
        }
        for reduction in Reduction::all(representatives.len()) {
            let image = inverse_symmetry(reduction.symmetry()).apply_to_edges(cube.edges);
            reductions[rank(image)] = reduction;
        }
        let keeping = symmetries_where(|symmetry| rank(symmetry.apply_to_edges(cube.edges)) == own);
        representatives.push((with_flips(&cube, 0), keeping));
        queue.extend(FACE_TURNS.iter().map(|turn| cube.then(turn)));
    }
    SliceClasses { reductions, representatives }
});

impl SliceClasses {
    #[inline]
    fn reduce(&self, edges: EdgeBits) -> Reduction {
        self.reductions[usize::from(SLICE_RANKS.rank(edges.slices))]
    }
}

/// The cube with these eleven flips, and the twelfth that makes their number even.
fn with_flips(cube: &Cube, flips: usize) -> Cube {
    let flips = flips | (flips.count_ones() as usize % 2) << FREE_FLIPS;
    let edge = |slot: usize| cubie(piece_of(cube.edges[slot]) as u8, (flips >> slot & 1) as u8);
    Cube { edges: recount_flips(array::from_fn(edge)), ..*cube }
}

/// The table's abstraction. It is both a [`Space`], which the proof uses, and a [`BlockSpace`],
/// which builds it. An index is a class of slice arrangements, and the flips of the cube after the
/// symmetry that takes it to that class's representative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slices;

impl Slices {
    /// A cube's distance from having its edges oriented and in their slices.
    #[inline(always)]
    pub(super) fn read(kernel: impl Kernel, payload: &[u8], cube: &Lanes) -> u8 {
        let (edges, views) = (cube.edges(), &*EDGE_VIEWS);
        let reduction = SLICE_CLASSES.reduce(kernel.edge_bits(&edges, &views[0]));
        let flips = kernel.edge_bits(&edges, &views[reduction.symmetry()]).flips as usize;
        Encoding::Nibble.raw(payload, (reduction.class() * FLIPS + flips % FLIPS) as u64)
    }
}

impl Space for Slices {
    fn size(&self) -> u64 {
        (CLASS_COUNT * FLIPS) as u64
    }

    fn goals(&self, mut visit: impl FnMut(u64)) {
        visit(0);
    }

    /// If some symmetries fix a class's representative, one cube has several indexes in that class.
    /// All of them are visited, so that all get its distance.
    fn successors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        let (classes, index) = (&*SLICE_CLASSES, index as usize);
        let cube = with_flips(&classes.representatives[index / FLIPS].0, index % FLIPS);
        for turn in &FACE_TURNS {
            let edges = cube.then(turn).edges;
            let reduction = classes.reduce(EdgeBits::of(edges));
            let edges = SYMMETRIES[reduction.symmetry()].apply_to_edges(edges);
            for symmetry in ones(classes.representatives[reduction.class()].1) {
                let flips = EdgeBits::of(SYMMETRIES[symmetry].apply_to_edges(edges)).flips as usize;
                visit((reduction.class() * FLIPS + flips % FLIPS) as u64, 1);
            }
        }
    }

    fn predecessors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.successors(index, visit);
    }
}

impl BlockSpace for Slices {
    fn blocks(&self) -> usize {
        CLASS_COUNT
    }

    fn states(&self, _: usize) -> u64 {
        FLIPS as u64
    }

    fn words(&self, _: usize) -> usize {
        FLIPS / 64
    }

    fn goals(&self, mut visit: impl FnMut(usize, usize)) {
        visit(0, 0);
    }

    fn gather(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        _: &[u64],
        reached: &mut [u64],
        _: &mut Vec<u64>,
    ) -> bool {
        let classes = &*SLICE_CLASSES;
        let mut any = false;
        for turn in &FACE_TURNS {
            let neighbour = classes.representatives[block].0.then(turn);
            let reduction = classes.reduce(EdgeBits::of(neighbour.edges));
            let Some(theirs) = frontier.block(reduction.class()) else { continue };
            any = true;
            // The symmetry and the turn only permute flips among slots, and add a constant. So each
            // bit of the neighbour's index toggles fixed bits of this block's, and two small tables
            // map a whole index.
            let symmetry = &SYMMETRIES[reduction.symmetry()];
            let unflipped = EdgeBits::of(symmetry.apply_to_edges(neighbour.edges)).flips as usize;
            let ours = |slot: usize| 1 << piece_of(turn.edges[symmetry.edge_source(slot)]);
            let (mut low, mut high) = ([0; 64], [0; 32]);
            for (table, first_slot) in [(&mut low[..], 0), (&mut high[..], 6)] {
                for bit in 0..table.len().ilog2() as usize {
                    let toggled: usize = (ours(first_slot + bit) ^ ours(11)) % FLIPS;
                    (0..1 << bit).for_each(|rest| table[1 << bit | rest] = table[rest] ^ toggled);
                }
            }
            for flips in set_bits(theirs) {
                let changes = flips ^ unflipped;
                let place = low[changes % 64] ^ high[changes / 64 % 32];
                reached[place / 64] |= 1 << (place % 64);
            }
        }
        any
    }

    fn bytes(&self, _: usize) -> usize {
        FLIPS / 2
    }

    fn max_distance(&self) -> u32 {
        Encoding::Nibble.max_distance()
    }

    fn record(&self, _: usize, distance: u32, fresh: &[u64], bytes: &mut [u8]) {
        record_nibbles(set_bits(fresh), distance, bytes);
    }
}

impl Abstraction for Slices {
    fn blueprint(&self) -> Blueprint {
        Blueprint {
            puzzle: "cube".to_owned(),
            pattern: "slices and flips".to_owned(),
            scheme: "slice-class/flips".to_owned(),
            encoding: Encoding::Nibble.name().to_owned(),
            recipe: "slices".to_owned(),
            entries: self.size(),
            bytes: Encoding::Nibble.bytes(self.size()),
        }
    }

    fn working_bytes(&self) -> u64 {
        block_search_bytes(CLASS_COUNT as u64, self.size() / 64)
    }

    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
        payload.fill(u8::MAX);
        fill_blocks(self, payload, store.monitor()).map(Some)
    }

    fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error> {
        prove(self, |index| table.distance(index), store.monitor())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::cube::testing::STORE;

    #[test]
    fn the_block_form_builds_what_the_simple_form_proves() {
        assert_eq!(SLICE_CLASSES.representatives.len(), CLASS_COUNT);
        assert!(!SLICE_CLASSES.reductions.contains(&Reduction::NONE));
        let table = STORE.table(&Slices).unwrap();
        assert_eq!(Slices.prove(&table, &STORE).unwrap(), Assurance::Proved);
    }
}
