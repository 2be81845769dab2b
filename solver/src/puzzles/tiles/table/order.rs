//! The order in which a pattern's tiles are met when the board is read row by row.
//!
//! An order of `k` tiles is ranked in the factorial number system. Tile `t`'s digit counts the
//! later-numbered tiles that come before it, and weighs `(k - 1 - t)!`. Two things follow. When one
//! tile passes another the rank changes by a constant ([`passing`]), which the search uses. And the
//! orders that place tile 0 alike are one run of ranks, in which the other tiles are ranked by the
//! same rule, which lets the generator move a whole bitset of orders at once ([`Slider`]).

use std::array;

/// The most tiles in one pattern: 12! is the last factorial to fit 32 bits.
pub(crate) const MAX_TILES: usize = 12;

/// The number of orders of `tiles` tiles.
pub(crate) const fn orders(tiles: usize) -> usize {
    if tiles == 0 { 1 } else { tiles * orders(tiles - 1) }
}

/// The rank of the order in which tile `t` stands on `cells[t]`.
pub(crate) fn rank(cells: &[usize]) -> usize {
    cells.iter().enumerate().fold(0, |rank, (tile, cell)| {
        let digit = cells[tile + 1..].iter().filter(|&other| other < cell).count();
        rank * (cells.len() - tile) + digit
    })
}

/// Fills `places` with each tile's place in the order of this rank.
pub(crate) fn unrank(mut rank: usize, places: &mut [usize]) {
    for tile in (0..places.len()).rev() {
        let radix = places.len() - tile;
        let place = rank % radix;
        rank /= radix;
        places[tile] = place;
        for other in &mut places[tile + 1..] {
            *other += usize::from(*other >= place);
        }
    }
}

/// The change in rank when `tile` goes from just before `other` to just after it.
pub(crate) fn passing(tiles: usize, tile: usize, other: usize) -> i32 {
    let weight = orders(tiles - 1 - tile.min(other)) as i32;
    weight * other.cmp(&tile) as i32
}

/// The tile in place `from` of the order goes to place `to`, and those between close up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slide {
    pub(crate) from: usize,
    pub(crate) to: usize,
}

impl Slide {
    /// Where the tile in `place` goes.
    fn place(self, place: usize) -> usize {
        if place == self.from {
            return self.to;
        }
        let closed_up = place - usize::from(place > self.from);
        closed_up + usize::from(closed_up >= self.to)
    }

    /// The same slide as the other tiles see it, without the one in `place`.
    fn without(self, place: usize) -> Self {
        if place == self.from {
            return Self { from: 0, to: 0 };
        }
        Self {
            from: self.from - usize::from(place < self.from),
            to: self.to - usize::from(self.place(place) < self.to),
        }
    }

    /// The rank to which this slide takes an order.
    pub(crate) fn rank(self, tiles: usize, rank: usize) -> usize {
        if self.from == self.to {
            return rank;
        }
        let run = orders(tiles - 1);
        self.place(rank / run) * run + self.without(rank / run).rank(tiles - 1, rank % run)
    }
}

/// The 24 orders of four tiles, one bit each.
type Four = [u8; 3];
/// The 120 orders of five tiles: five [`Four`]s.
pub(crate) type Five = [u8; 15];

/// Applies slides to bitsets of orders, 24 orders in three look-ups.
pub(crate) struct Slider {
    /// For each slide of four tiles, what each value of each byte of a [`Four`] becomes.
    fours: Box<[[[u32; 256]; 3]; 16]>,
    /// For each slide of five tiles and each run of the result: its source, and which of `fours`.
    fives: [[[(usize, usize); 5]; 5]; 5],
}

impl Slider {
    /// The fewest tiles that [`Self::merge`] takes.
    pub(crate) const MIN_TILES: usize = 5;

    pub(crate) fn new() -> Self {
        let fours = Box::new(array::from_fn(|index| {
            let slide = Slide { from: index / 4, to: index % 4 };
            array::from_fn(|byte| {
                let images: [u32; 8] = array::from_fn(|bit| 1 << slide.rank(4, byte * 8 + bit));
                array::from_fn(|value| {
                    (0..8).filter(|bit| value >> bit & 1 == 1).map(|bit| images[bit]).sum()
                })
            })
        }));
        let fives = array::from_fn(|from| {
            array::from_fn(|to| {
                array::from_fn(|run| {
                    let source = Slide { from: to, to: from }.place(run);
                    let rest = Slide { from, to }.without(source);
                    (source, if rest.from == rest.to { 0 } else { rest.from * 4 + rest.to })
                })
            })
        });
        Self { fours, fives }
    }

    /// Adds to `target` the image of every order in `source`. Both have `tiles!` bits.
    pub(crate) fn merge(&self, tiles: usize, slide: Slide, source: &[u8], target: &mut [u8]) {
        if slide.from == slide.to {
            for (target, source) in target.iter_mut().zip(source) {
                *target |= source;
            }
            return;
        }
        if tiles <= Self::MIN_TILES + 1 {
            let (source, target) = (source.as_chunks().0, target.as_chunks_mut().0);
            if tiles == Self::MIN_TILES {
                return self.merge_five(slide, &source[0], &mut target[0]);
            }
            for (place, source) in source.iter().enumerate() {
                if widen(source) != 0 {
                    self.merge_five(slide.without(place), source, &mut target[slide.place(place)]);
                }
            }
            return;
        }
        let run = source.len() / tiles;
        for (place, source) in source.chunks_exact(run).enumerate() {
            let target = &mut target[slide.place(place) * run..][..run];
            self.merge(tiles - 1, slide.without(place), source, target);
        }
    }

    #[inline]
    fn merge_five(&self, slide: Slide, source: &Five, target: &mut Five) {
        let mut merged = widen(target);
        if slide.from == slide.to {
            merged |= widen(source);
        } else {
            let runs: &[Four] = source.as_chunks().0;
            for (run, &(source, rest)) in self.fives[slide.from][slide.to].iter().enumerate() {
                let [low, middle, high] = runs[source].map(usize::from);
                let images = &self.fours[rest % 16];
                merged |=
                    u128::from(images[0][low] | images[1][middle] | images[2][high]) << (24 * run);
            }
        }
        target.copy_from_slice(&merged.to_le_bytes()[..15]);
    }
}

/// The 120 bits of a [`Five`] as one number, read as two words that overlap by a byte.
#[inline]
pub(crate) fn widen(five: &Five) -> u128 {
    let word = |start: usize| u64::from_le_bytes(array::from_fn(|byte| five[start + byte]));
    u128::from(word(0)) | u128::from(word(7) >> 8) << 64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slides(tiles: usize) -> impl Iterator<Item = Slide> {
        (0..tiles).flat_map(move |from| (0..tiles).map(move |to| Slide { from, to }))
    }

    #[test]
    fn slides_and_passes_agree_with_ranking_afresh() {
        let mut places = [0; 5];
        for before in 0..orders(5) {
            unrank(before, &mut places);
            assert_eq!(rank(&places), before);
            let tile_in = |place| places.iter().position(|&other| other == place).unwrap();
            for slide in slides(5) {
                let after = rank(&places.map(|place| slide.place(place)));
                assert_eq!(slide.rank(5, before), after);
                if slide.to == slide.from + 1 {
                    let change = passing(5, tile_in(slide.from), tile_in(slide.to));
                    assert_eq!(before.checked_add_signed(change as isize), Some(after));
                }
            }
        }
    }

    #[test]
    fn a_bitset_slides_as_its_members_do() {
        let slider = Slider::new();
        for tiles in 5..=7 {
            let chosen = || (0..orders(tiles)).filter(|rank| rank * rank % 11 < 4);
            let bitset = |ranks: &mut dyn Iterator<Item = usize>| {
                let mut bytes = vec![0; orders(tiles) / 8];
                ranks.for_each(|rank| bytes[rank / 8] |= 1 << (rank % 8));
                bytes
            };
            for slide in slides(tiles) {
                let mut target = bitset(&mut [7].into_iter());
                slider.merge(tiles, slide, &bitset(&mut chosen()), &mut target);
                let mut expected = chosen().map(|rank| slide.rank(tiles, rank)).chain([7]);
                assert_eq!(target, bitset(&mut expected), "{tiles} tiles, {slide:?}");
            }
        }
    }
}
