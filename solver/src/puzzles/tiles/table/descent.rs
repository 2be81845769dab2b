//! Reads whole distances off a one-bit table, for many placements at once.
//!
//! A distance is the length of a walk downhill, as in [`Entries::value`], which is this file's slow
//! twin. Here many walks take turns, each asking for its next entry a turn before it reads it. A walk
//! first tries the moves that bring a tile nearer to its home, since most of those lead downhill.
//! Walks run together as they near the goal, so those last stretches are remembered.

use std::hint::select_unpredictable;
use std::mem;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use patdb_generator::Encoding;

use super::entries::{Entries, Reader};
use super::layout::Layout;
use super::order::passing;
use super::space::Placement;
use crate::model::vectorised;
use crate::puzzles::tiles::{CellSet, Direction, members, set_of};

/// So many walks keep the memory busy.
const WALKS: usize = 32;
/// A walk asks for its entry so many turns after it has asked for the zones that locate it.
const LAG: usize = 4;
/// Walks look for a known distance at every fourth step. Those up to this one are remembered, in a
/// table of so many bits of index.
const REMEMBERED: u8 = 12;
const MEMO_BITS: u32 = 16;
/// Arrays by cell and by tile have these lengths, so that a mask can replace the bounds check.
const CELLS: usize = 32;
const TILES: usize = 16;
/// Stands on a cell that has none of the pattern's tiles.
const NO_TILE: u8 = TILES as u8 - 1;

/// A set of moves, each a tile's cell and its direction: bit `CELLS * direction + cell`.
type Moves = u128;

/// What the walks on one table need to know of its pattern.
pub(super) struct Descent {
    /// For a tile on a cell, the moves that bring it nearer to its home.
    homeward: [[Moves; CELLS]; TILES],
    /// See [`passing`]. It is 0 for [`NO_TILE`].
    passing: [[i32; TILES]; TILES],
    /// What each direction adds to a cell.
    offsets: [isize; 4],
    goal_address: usize,
    /// Entries that push each other out, each a distance above 0 in its low byte and an address.
    memo: Box<[AtomicU64]>,
    /// The cells that change the parity of every path to the goal, and that parity without them.
    odd_cells: (CellSet, u32),
}

/// A placement, as far as finding its entry takes.
#[derive(Clone, Copy)]
struct Index {
    set: CellSet,
    order: u32,
    rank: u32,
    blank: u8,
}

struct Walk {
    here: Index,
    /// The neighbour that is being tried, whose blank is where the tile came from, and its entry.
    next: Index,
    address: usize,
    /// It goes on past the last cell, so that any four neighbours can be read at once.
    tile_on: [u8; CELLS + 4],
    homeward: Moves,
    untried: Moves,
    /// A number that equals the distance from here modulo 4.
    residue: u8,
    steps: u8,
    /// The address and the steps at which it last found no known distance.
    unknown: Option<(usize, u8)>,
    /// The place of its result.
    place: u32,
}

impl Walk {
    /// Finds the entry of the neighbour that is being tried, and starts to fetch it.
    #[inline(always)]
    fn ask(&mut self, reader: &Reader<'_>) {
        let Index { order, rank, blank, .. } = self.next;
        self.address = reader.address(rank as usize, blank.into(), order as usize);
    }
}

impl Descent {
    pub(super) fn new(entries: &Entries) -> Box<Self> {
        let (pattern, tiles) = (entries.pattern(), entries.pattern().tiles());
        let (shape, width) = (pattern.shape, pattern.shape.width() as isize);
        let mut descent = Box::new(Self {
            homeward: [[0; CELLS]; TILES],
            passing: [[0; TILES]; TILES],
            offsets: [-width, -1, 1, width],
            odd_cells: (
                set_of((0..shape.cells()).filter(|&it| shape.distance(0, it) % 2 == 1)),
                pattern.parity(0) as u32,
            ),
            memo: (0..1 << MEMO_BITS).map(|_| AtomicU64::new(0)).collect(),
            goal_address: entries.reader().find(&pattern.goal()),
        });
        for (tile, home) in members(pattern.cells).enumerate() {
            for cell in 0..shape.cells() {
                let is_nearer = |next| shape.distance(next, home) < shape.distance(cell, home);
                let ways = Direction::ALL.into_iter();
                let ways = ways.filter(|&way| shape.step(cell, way).is_some_and(is_nearer));
                descent.homeward[tile][cell] =
                    ways.map(|it| 1 << (CELLS * it as usize + cell)).sum();
            }
            (0..tiles).for_each(|other| descent.passing[tile][other] = passing(tiles, tile, other));
        }
        descent
    }

    pub(super) fn distances(
        &self,
        entries: &Entries,
        mut placements: impl Iterator<Item = Placement>,
    ) -> Vec<u8> {
        let (reader, layout) = (entries.reader(), entries.layout());
        let (mut walks, mut distances) = (Vec::<Walk>::with_capacity(WALKS), Vec::new());
        vectorised(
            #[inline(always)]
            || loop {
                let mut turn = 0;
                while let Some(walk) = walks.get_mut(turn) {
                    if self.go_on(walk, &reader, layout) {
                        turn += 1;
                        if let Some(earlier) = walks.get_mut(turn.wrapping_sub(LAG)) {
                            earlier.ask(&reader);
                        }
                    } else {
                        distances[walk.place as usize] = walk.steps;
                        walks.swap_remove(turn);
                    }
                }
                let asked = walks.len().saturating_sub(LAG - 1);
                for placement in placements.by_ref().take(WALKS - walks.len()) {
                    walks.push(self.start(&placement, distances.len() as u32, &reader));
                    distances.push(0);
                }
                if walks.is_empty() {
                    break;
                }
                walks[asked..].iter_mut().for_each(|walk| walk.ask(&reader));
            },
        );
        distances
    }

    /// A walk that is about to arrive on its first placement.
    fn start(&self, placement: &Placement, place: u32, reader: &Reader<'_>) -> Walk {
        let (set, order, blank) =
            (placement.set(), placement.order() as u32, placement.blank as u8);
        let here = Index { set, order, rank: reader.fetch_rank(set) as u32, blank };
        let (mut tile_on, mut homeward) = ([NO_TILE; _], 0);
        for (tile, &cell) in placement.cells().iter().enumerate() {
            tile_on[cell] = tile as u8;
            homeward |= self.homeward[tile][cell];
        }
        let parity = ((set & self.odd_cells.0).count_ones() + self.odd_cells.1) as u8 % 2;
        let (address, untried, steps, unknown) = Default::default();
        Walk {
            here,
            next: here,
            address,
            tile_on,
            homeward,
            untried,
            residue: parity + 1,
            steps,
            unknown,
            place,
        }
    }

    /// Reads the entry of the neighbour that the walk is trying, goes there if it is nearer, and
    /// chooses another. Returns whether there is one.
    #[inline(always)]
    fn go_on(&self, walk: &mut Walk, reader: &Reader<'_>, layout: &Layout) -> bool {
        let value = reader.value(walk.address, walk.residue);
        let has_moved = walk.next.set != walk.here.set;
        if !has_moved || value == walk.residue.wrapping_sub(1) {
            let Index { set, rank, blank, .. } = walk.next;
            let from = usize::from(blank) % CELLS;
            if has_moved {
                let to = (set & !walk.here.set).trailing_zeros() as usize % CELLS;
                let tile = mem::replace(&mut walk.tile_on[from], NO_TILE);
                let homeward = &self.homeward[usize::from(tile) % TILES];
                walk.homeward ^= homeward[from] ^ homeward[to];
                (walk.tile_on[to], walk.steps) = (tile, walk.steps + 1);
            }
            (walk.here, walk.residue) = (walk.next, value);
            let is_lost = u32::from(walk.steps) == Encoding::Byte.max_distance();
            if is_lost || value.is_multiple_of(4) && self.finishes(walk) {
                return false;
            }
            let region = layout.zones(rank as usize).cells_beside(from) & !set & layout.shape.all();
            let [up, left, right, down] =
                layout.shape.leading_into(region).map(|it| Moves::from(it & set));
            walk.untried = up | left << CELLS | right << (2 * CELLS) | down << (3 * CELLS);
        }
        if walk.untried == 0 {
            return false;
        }
        let likely = walk.untried & walk.homeward;
        let choice =
            select_unpredictable(likely == 0, walk.untried, likely).trailing_zeros() as usize;
        walk.untried ^= 1 << choice;
        let from = choice % CELLS;
        let to = from.wrapping_add_signed(self.offsets[choice / CELLS % 4]) % CELLS;
        walk.next = self.after(walk, from, to, reader);
        true
    }

    /// Ends the walk if the distance from here is known. It then also knows that of four steps back.
    #[inline(always)]
    fn finishes(&self, walk: &mut Walk) -> bool {
        let slot = |address: usize| {
            &self.memo[((address as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - MEMO_BITS))
                as usize]
        };
        if walk.address != self.goal_address {
            let known = slot(walk.address).load(Relaxed);
            if known >> 8 != walk.address as u64 || known == 0 {
                walk.unknown = Some((walk.address, walk.steps));
                return false;
            }
            walk.steps = walk.steps.saturating_add(known as u8);
        }
        if let Some((address, steps)) = walk.unknown.filter(|it| walk.steps - it.1 <= REMEMBERED) {
            slot(address).store((address as u64) << 8 | u64::from(walk.steps - steps), Relaxed);
        }
        true
    }

    /// Where the walk would be if the tile on one cell went to another.
    #[inline(always)]
    fn after(&self, walk: &Walk, from: usize, to: usize, reader: &Reader<'_>) -> Index {
        let passing = &self.passing[usize::from(walk.tile_on[from]) % TILES];
        // Rows are the short side, so at most four cells lie between the two. Ones blot out the rest.
        let passed = walk.tile_on[from.min(to) + 1..].first_chunk().expect("it goes on far enough");
        let passed =
            u32::from_le_bytes(*passed) | (u64::MAX << (8 * (from.abs_diff(to) - 1))) as u32;
        let change = |nth: u32| passing[(passed >> (8 * nth)) as usize % TILES];
        let change = change(0) + change(1) + change(2) + change(3);
        let order =
            walk.here.order.wrapping_add_signed(select_unpredictable(from < to, change, -change));
        let set = walk.here.set ^ (1 << from | 1 << to);
        Index { set, order, rank: reader.fetch_rank(set) as u32, blank: from as u8 }
    }
}
