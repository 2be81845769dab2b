//! The classes of positions that a perimeter tells apart, and a key for each.
//!
//! Where the positions are a group and the puzzle has rotations, a position is as far from the goal
//! as its conjugates and their inverses, so they are one class: 48 to a class on a cube. Its key
//! needs no representative. Each *image* has a Zobrist hash of 16 bits, all of which a move updates
//! in a few vector operations, and the key is a function of them that ignores their order.

use std::ops::Range;
use std::{array, mem};

use patdb_generator::internal::Buffer;
use wide::{i16x8, i32x4};

use super::cells::Cells;
use crate::puzzles::tws::{Model, Pruning, splitmix64};

/// The numbers of hashes that there is code for. Few images are hashed several times over, which
/// gives a key enough bits.
const WIDTHS: [usize; 4] = [16, 48, 128, 256];
/// Beyond this many numbers for the hashes, a class is one position.
const MOST_NUMBERS: usize = 1 << 23;

#[derive(Debug)]
pub(crate) struct Classes {
    pub(super) cells: Cells,
    images: Option<Images>,
}

#[derive(Debug)]
struct Images {
    /// Of sequences from the goal that rotations take to each other, it accepts only the first.
    pruning: Pruning,
    /// The positions in most classes.
    count: usize,
    /// One of [`WIDTHS`].
    width: usize,
    /// For each place in a position and each cell there, a row of the bits that it toggles in each hash.
    numbers: Buffer,
    /// For each place, what is added to a cell to give its row. The addition wraps.
    rows: Vec<u32>,
    /// For each move, its family, and its part of `arrivals`.
    moves: Vec<(usize, Range<usize>)>,
    /// For each place that a move's family changes: the place that its cell comes from, and what is
    /// added to that cell to give the row of its arrival.
    arrivals: Vec<(usize, u32)>,
}

impl Classes {
    pub(crate) fn new(model: &Model) -> Self {
        let cells = Cells::new(model);
        Self { images: Images::new(model, &cells), cells }
    }

    pub(super) fn are_symmetric(&self) -> bool {
        self.images.is_some()
    }

    /// The work of finding a key, where the cube's is 1.
    pub(super) fn key_cost(&self) -> f64 {
        self.images.as_ref().map_or(1.0, |images| (images.width as f64 / 48.0).max(1.0))
    }

    /// Accepts a shortest sequence from the goal to some position of each class.
    pub(super) fn pruning<'a>(&'a self, model: &'a Model) -> &'a Pruning {
        self.images.as_ref().map_or_else(|| model.pruning(), |images| &images.pruning)
    }

    /// About how many classes so many positions fall into. Some near the goal are their own images.
    pub(super) fn among(&self, positions: f64) -> f64 {
        let shared = |images: &Images| positions / images.count as f64 + 4.0 * positions.sqrt();
        self.images.as_ref().map_or(positions, shared).min(positions)
    }

    /// The same for the positions at the ends of so many sequences that [`pruning`](Self::pruning)
    /// accepts. It does not prune inverses.
    pub(super) fn reached_by(&self, sequences: f64) -> f64 {
        if self.are_symmetric() { sequences / 2.0 } else { sequences }
    }

    /// Appends the keys of a position after each of some moves, where `None` is no move. `terms` is
    /// scratch.
    #[inline(always)]
    pub(super) fn push_keys(
        &self,
        position: &[u32],
        turns: impl Iterator<Item = Option<usize>>,
        terms: &mut Vec<u64>,
        keys: &mut Vec<u64>,
    ) {
        match self.images.as_ref().map(|images| (images, images.width)) {
            Some((images, 16)) => images.push_keys::<16, 4>(position, turns, terms, keys),
            Some((images, 48)) => images.push_keys::<48, 12>(position, turns, terms, keys),
            Some((images, 128)) => images.push_keys::<128, 32>(position, turns, terms, keys),
            Some((images, _)) => images.push_keys::<256, 64>(position, turns, terms, keys),
            None => {
                let own = self.cells.keys(position, terms);
                for turn in turns {
                    keys.push(turn.map_or_else(|| own.own(), |turn| own.after(turn)));
                }
            }
        }
    }
}

impl Images {
    fn new(model: &Model, cells: &Cells) -> Option<Self> {
        let symmetries = model.symmetries().ok().filter(|it| it.all.len() > 1)?;
        let images = 2 * symmetries.all.len();
        let width = WIDTHS.into_iter().find(|&width| width >= images)?;
        if cells.ranges().map(|range| range.len()).sum::<usize>() * width > MOST_NUMBERS {
            return None;
        }
        let (mut numbers, mut rows) = (Vec::new(), Vec::new());
        for (place, range) in cells.ranges().enumerate() {
            rows.push(((numbers.len() / width) as u32).wrapping_sub(range.start));
            for cell in range {
                let (slot, label, twist) = cells.piece(place, cell);
                let seen = symmetries.images_of_piece(model, slot, label, twist);
                let numbered = (0..width as u64 / images as u64).flat_map(|copy| {
                    seen.iter().map(move |&piece| splitmix64(piece << 8 | copy) as u16)
                });
                numbers.extend(numbered.chain(std::iter::repeat(0)).take(width));
            }
        }
        let (mut moves, mut arrivals) = (Vec::new(), Vec::new());
        for turn in &model.moves.moves {
            let (generator, first) = (&model.moves.families[turn.family].generator, arrivals.len());
            let shifts = cells.shifts(generator, &turn.transform);
            arrivals.extend(
                shifts.map(|it| (it.from.into(), rows[usize::from(it.to)].wrapping_add(it.twist))),
            );
            moves.push((turn.family, first..arrivals.len()));
        }
        let (listed, mut numbers) =
            (&numbers[..], Buffer::for_random_reads(2 * numbers.len()).ok()?);
        numbers[..2 * listed.len()].copy_from_slice(bytemuck::cast_slice::<u16, _>(listed));
        let pruning = model.pruning().up_to(&symmetries.all)?;
        Some(Self { pruning, count: images, width, numbers, rows, moves, arrivals })
    }

    /// The hashes are held as `WORDS` words.
    #[inline(always)]
    fn push_keys<const WIDTH: usize, const WORDS: usize>(
        &self,
        position: &[u32],
        turns: impl Iterator<Item = Option<usize>>,
        hashes: &mut Vec<u64>,
        keys: &mut Vec<u64>,
    ) {
        let numbers: &[[u64; WORDS]] = self.numbers.words().as_chunks().0;
        let toggle = |hashes: [u64; WORDS], place: usize, offset: u32| -> [u64; WORDS] {
            let row = &numbers[position[place].wrapping_add(offset) as usize];
            array::from_fn(|word| hashes[word] ^ row[word])
        };
        let places = self.rows.iter().enumerate();
        let own = places.fold([0; WORDS], |sum, (place, &offset)| toggle(sum, place, offset));
        // The moves of one family come together, and lift the same pieces.
        let (mut lifted, mut rest) = (None, own);
        hashes.clear();
        for turn in turns {
            let (family, arrivals) = turn.map_or((None, &[][..]), |turn| {
                let (family, arrivals) = self.moves[turn].clone();
                (Some(family), &self.arrivals[arrivals])
            });
            if mem::replace(&mut lifted, family) != family {
                rest =
                    arrivals.iter().fold(own, |sum, &(from, _)| toggle(sum, from, self.rows[from]));
            }
            hashes.extend(
                arrivals.iter().fold(rest, |sum, &(from, offset)| toggle(sum, from, offset)),
            );
        }
        for hashes in bytemuck::cast_slice(hashes).as_chunks::<WIDTH>().0 {
            keys.push(key_of(hashes));
        }
    }
}

/// Made of the sum of the hashes and the sum of their squares, which have 48 bits between them.
#[inline(always)]
fn key_of<const WIDTH: usize>(hashes: &[i16; WIDTH]) -> u64 {
    let (mut sums, mut squares) = (i16x8::ZERO, i32x4::ZERO);
    for vector in hashes.as_chunks().0.iter().copied().map(i16x8::from_array) {
        (sums, squares) = (sums + vector, squares + vector.dot(vector));
    }
    splitmix64(u64::from(sums.reduce_add() as u16) << 32 | u64::from(squares.reduce_add() as u32))
}
