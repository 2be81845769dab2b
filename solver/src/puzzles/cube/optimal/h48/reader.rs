//! Reads an H48 table, for one cube or for hundreds at once.

use patdb_generator::Table;
use patdb_generator::internal::{Cascade, CascadeReads};

use super::{H48, key_of};
use crate::puzzles::cube::optimal::tetrads::{CORNER_CLASSES, CornerClasses};
use crate::puzzles::cube::optimal::vector::{EDGE_VIEWS, EdgeView, Kernel, Lanes};
use crate::puzzles::cube::symmetry::Reduction;

/// The most reads under way at once. It is small enough that their cache lines and the [`Pipeline`]
/// fit in the L1 cache together.
const CHUNK: usize = 192;

/// Above this many bytes, translating an address tends to miss the cache too.
const LARGE_TABLE: usize = 512 << 20;

/// The buffers in which each loop of [`Reader::read_all`] leaves its results for the next.
#[derive(Debug)]
#[repr(C, align(64))]
pub(crate) struct Pipeline {
    edges: [[u8; 16]; CHUNK],
    corners: [[u8; 8]; CHUNK],
    coordinates: [u32; CHUNK],
    reductions: [Reduction; CHUNK],
    keys: [u32; CHUNK],
    reads: CascadeReads<CHUNK>,
}

impl Default for Pipeline {
    fn default() -> Self {
        Self {
            edges: [[0; 16]; CHUNK],
            corners: [[0; 8]; CHUNK],
            coordinates: [0; CHUNK],
            reductions: [Reduction::NONE; CHUNK],
            keys: [0; CHUNK],
            reads: CascadeReads::default(),
        }
    }
}

/// An open table, with all that its index needs at hand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader<'a> {
    shape: H48,
    encoding: Cascade,
    payload: &'a [u8],
    classes: &'static CornerClasses,
    views: &'static [EdgeView; 64],
}

impl<'a> Reader<'a> {
    pub fn new(shape: H48, table: &'a Table) -> Self {
        let (encoding, payload) = (shape.encoding(), table.payload());
        Self { shape, encoding, payload, classes: &CORNER_CLASSES, views: &EDGE_VIEWS }
    }

    pub fn encoding(&self) -> Cascade {
        self.encoding
    }

    /// A lower bound on a cube's distance.
    #[inline(always)]
    pub fn read(&self, kernel: impl Kernel, cube: &Lanes) -> u8 {
        let corners = self.classes.reduce(cube.corners());
        let place = self.shape.place(corners.class(), self.key(kernel, &cube.edges(), corners));
        self.encoding.read(self.payload, place)
    }

    /// Sets each of `bounds` to the lower bound for the cube that `cube_of` makes of the matching
    /// item.
    ///
    /// The work is cut into short loops. A read that misses the cache holds its place in the
    /// processor's window until its address is translated, so the fewer instructions lie between
    /// two reads, the more of them overlap.
    #[inline(always)]
    pub fn read_all<Item: Copy>(
        self,
        kernel: impl Kernel,
        pipeline: &mut Pipeline,
        items: &[Item],
        cube_of: impl Fn(Item) -> Lanes,
        bounds: &mut [u8],
    ) {
        let Pipeline { edges, corners, coordinates, reductions, keys, reads } = pipeline;
        let classes = &*self.classes.reductions;
        let is_large = self.payload.len() > LARGE_TABLE;
        let even_share = items.len().div_ceil(items.len().div_ceil(CHUNK).max(1)).max(1);
        for (items, bounds) in items.chunks(even_share).zip(bounds.chunks_mut(even_share)) {
            let count = items.len().min(CHUNK);
            for index in 0..count {
                let cube = cube_of(items[index]);
                (corners[index], edges[index]) = (cube.corners(), cube.edges());
            }
            let eights = corners.as_chunks().0.iter().zip(coordinates.as_chunks_mut().0);
            for (corners, coordinates) in eights.take(count.div_ceil(8)) {
                *coordinates = kernel.corner_coordinates(corners);
            }
            for index in 0..count {
                reductions[index] = classes[coordinates[index] as usize % classes.len()];
            }
            for index in 0..count {
                keys[index] = self.key(kernel, &edges[index], reductions[index]);
            }
            // This runs on to the end of a vector, over what earlier chunks have left.
            for index in 0..count.next_multiple_of(16).min(CHUNK) {
                reads.locate(index, self.shape.place(reductions[index].class(), keys[index]));
            }
            // In a large table each line is asked for twice. A busy processor drops some
            // prefetches, and each one that it drops would cost a whole trip to memory.
            for _ in 0..=u8::from(is_large) {
                (0..count).for_each(|index| reads.prefetch(self.payload, index));
            }
            reads.finish(self.encoding, self.payload, &mut bounds[..count]);
        }
    }

    #[inline(always)]
    fn key(&self, kernel: impl Kernel, edges: &[u8; 16], corners: Reduction) -> u32 {
        key_of(kernel.edge_bits(edges, &self.views[corners.symmetry()]))
    }
}
