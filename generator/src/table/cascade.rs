//! Lower bounds for far more states than there are bits, whose distances crowd into a few values.
//!
//! A cache line serves a range of states with three layers of bits. A state within `base + 2` sets
//! its bit in the first layer, one within `base + 1` in the second too, and one within `base` in
//! all three. A read stops at the first bit that is clear; if none is, it gets the least distance
//! in the line. States that share a bit in one layer are spread over the next, so a false
//! positive must get past every layer.
//!
//! This grew out of Tomas Rokicki's two-bit entries, from nxopt. Those spend as much on the rare
//! near states as on the many far ones, whose false positives are what a search pays for.

use crate::memory::prefetch;

const LINE_BYTES: usize = 64;

/// The bits of each layer. They follow each other, and leave four for the least distance.
const LAYERS: [u64; 3] = [352, 128, 28];

/// The encoding. A state reads as a lower bound on the distance that it was marked with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cascade {
    base: u8,
}

/// Where a state is, in units of 2^-32 of a line. A search finds this some time before it reads
/// the line, so that the line can be prefetched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CascadePlace(pub u64);

impl CascadePlace {
    #[inline]
    const fn line(self) -> usize {
        (self.0 >> 32) as usize
    }

    /// The state's bit in each layer: the digits of its place within the line, in mixed radix.
    #[inline(always)]
    fn bits(self) -> [usize; 3] {
        let (mut rest, mut start) = (self.0, 0);
        LAYERS.map(|length| {
            rest = u64::from(rest as u32) * length;
            start += length;
            (start - length + (rest >> 32)) as usize
        })
    }
}

impl Cascade {
    /// The size of a line.
    pub const LINE_BYTES: u64 = LINE_BYTES as u64;
    /// The number of ranges of states that a line tells apart in its first layer.
    pub const LINE_ENTRIES: u64 = LAYERS[0];

    /// The encoding around `base`, or `None` if `base` does not fit in four bits.
    pub const fn new(base: u8) -> Option<Self> {
        if base < 16 { Some(Self { base }) } else { None }
    }

    /// The name in a table's header.
    pub fn name(self) -> String {
        format!("cascade, base {}", self.base)
    }

    /// The greatest distance that is marked in all the layers.
    #[inline]
    pub const fn base(self) -> u8 {
        self.base
    }

    /// The greatest distance that is marked at all.
    #[inline]
    pub const fn farthest(self) -> u8 {
        self.base + 2
    }

    /// A lower bound on a state's distance.
    ///
    /// # Panics
    /// If its line is not within `bytes`.
    #[inline(always)]
    pub fn read(self, bytes: &[u8], place: CascadePlace) -> u8 {
        let bits = place.bits().map(|bit| bit as u32);
        self.bound(words_of(bytes, place.line(), bits), bits) as u8
    }

    /// The bound for a state that has these bits, in these words of its line.
    #[inline(always)]
    fn bound(self, words: [u32; 3], bits: [u32; 3]) -> u32 {
        let [first, second, third] = [0, 1, 2].map(|layer| words[layer] >> (bits[layer] % 32) & 1);
        let below_base = (words[2] >> 28).min(self.base.into());
        let (both, all) = (first & second, first & second & third);
        u32::from(self.base) + 3 - first - both - all - (below_base & all.wrapping_neg())
    }

    /// Marks states that are at most `distance` away, in bytes that started as zeros. The order of
    /// marks does not matter.
    pub(crate) fn mark(self, bytes: &mut [u8], places: &[CascadePlace], distance: u8) {
        let lines: &mut [[u8; LINE_BYTES]] = bytes.as_chunks_mut().0;
        let mut set = |place: &CascadePlace, layer: usize| {
            let at = place.bits()[layer];
            lines[place.line()][at / 8] |= 1 << (at % 8);
        };
        for place in places {
            set(place, 0);
        }
        for layer in (1..LAYERS.len()).take(usize::from(self.farthest() - distance)) {
            for place in places {
                set(place, layer);
            }
        }
        if distance < self.base {
            for place in places {
                let last = &mut lines[place.line()][LINE_BYTES - 1];
                *last = (*last).max(*last & 0x0f | (self.base - distance) << 4);
            }
        }
    }
}

/// The words of a line that hold a state's bits. The last layer lies within the last word.
#[inline(always)]
fn words_of(bytes: &[u8], line: usize, bits: [u32; 3]) -> [u32; 3] {
    let line: &[u8; LINE_BYTES] = &bytes.as_chunks().0[line];
    [bits[0] / 32 % 16, bits[1] / 32 % 16, 15]
        .map(|at| u32::from_le_bytes(line.as_chunks().0[at as usize]))
}

/// Up to `N` reads that are made together. Their arithmetic is done in loops of its own over these
/// arrays, which the compiler vectorises.
#[derive(Debug)]
#[repr(C, align(64))]
pub struct CascadeReads<const N: usize> {
    lines: [u32; N],
    bits: [[u32; N]; 3],
    words: [[u32; N]; 3],
}

impl<const N: usize> Default for CascadeReads<N> {
    fn default() -> Self {
        Self { lines: [0; N], bits: [[0; N]; 3], words: [[0; N]; 3] }
    }
}

impl<const N: usize> CascadeReads<N> {
    /// Says where one of the reads is.
    #[inline(always)]
    pub fn locate(&mut self, read: usize, place: CascadePlace) {
        self.lines[read] = place.line() as u32;
        [self.bits[0][read], self.bits[1][read], self.bits[2][read]] =
            place.bits().map(|it| it as u32);
    }

    /// Starts to fetch the line of one of the reads.
    #[inline(always)]
    pub fn prefetch(&self, bytes: &[u8], read: usize) {
        prefetch(bytes, self.lines[read] as usize * LINE_BYTES);
    }

    /// Makes the first reads, one for each of `bounds`.
    ///
    /// # Panics
    /// If there are more than `N`, or a line is not within `bytes`.
    #[inline(always)]
    pub fn finish(&mut self, encoding: Cascade, bytes: &[u8], bounds: &mut [u8]) {
        let Self { lines, bits, words } = self;
        let count = lines[..bounds.len()].len();
        for at in 0..count {
            let own = words_of(bytes, lines[at] as usize, [bits[0][at], bits[1][at], 0]);
            [words[0][at], words[1][at], words[2][at]] = own;
        }
        for at in 0..count.next_multiple_of(16).min(N) {
            let own = [bits[0][at], bits[1][at], bits[2][at]];
            lines[at] = encoding.bound([words[0][at], words[1][at], words[2][at]], own);
        }
        for (bound, &own) in bounds.iter_mut().zip(&*lines) {
            *bound = own as u8;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The place in a line that has these bits of the layers.
    fn place(line: u64, [first, second, third]: [u64; 3]) -> CascadePlace {
        let digits = (first * LAYERS[1] + second) * LAYERS[2] + third;
        CascadePlace((line << 32) + (digits << 32).div_ceil(LAYERS.iter().product()))
    }

    #[test]
    fn the_layers_fill_a_line_but_for_four_bits() {
        assert_eq!(CascadePlace(0).bits(), [0, 352, 480]);
        assert_eq!(CascadePlace(u64::MAX).bits(), [351, 479, 507]);
        assert_eq!((place(3, [5, 6, 7]).bits(), place(3, [5, 6, 7]).line()), ([5, 358, 487], 3));
    }

    #[test]
    fn a_read_stops_at_the_first_layer_that_no_mark_has_reached() {
        let (encoding, mut bytes) = (Cascade::new(8).unwrap(), [0; 128]);
        let marks = [([0, 0, 0], 10), ([1, 1, 1], 9), ([2, 2, 27], 3), ([3, 3, 3], 8)];
        for (bits, distance) in marks {
            encoding.mark(&mut bytes, &[place(0, bits)], distance);
        }
        encoding.mark(&mut bytes, &[place(1, [3, 3, 3])], 8);
        let read = |bits| encoding.read(&bytes, place(0, bits));
        assert_eq!(marks.map(|(bits, _)| read(bits)), [10, 9, 3, 3]);
        assert_eq!([[4, 2, 27], [2, 4, 27], [2, 2, 4], [0, 1, 3]].map(read), [11, 10, 9, 3]);
        assert_eq!(encoding.read(&bytes, place(1, [3, 3, 3])), 8);

        let (mut reads, mut bounds) = (CascadeReads::<16>::default(), [0; 5]);
        let bits = [[4, 2, 27], [2, 4, 27], [2, 2, 4], [0, 1, 3], [1, 1, 1]];
        (0..).zip(bits).for_each(|(read, bits)| reads.locate(read, place(0, bits)));
        reads.finish(encoding, &bytes, &mut bounds);
        assert_eq!(bounds, bits.map(read));
    }
}
