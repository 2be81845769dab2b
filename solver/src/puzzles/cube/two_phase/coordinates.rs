//! The cube as a few small numbers, each of which a turn changes by a look-up.

use std::array;
use std::sync::LazyLock;

use patdb_generator::{rank_arrangement, rank_subset, unrank_arrangement, unrank_subset};

use crate::model::ones;
use crate::puzzles::cube::{Cube, FACE_TURN_COUNT, FACE_TURNS, cubie, orientation_of, piece_of};

/// The twists of seven corners decide the eighth, and the flips of eleven edges the twelfth.
pub(super) const TWISTS: usize = 2187;
pub(super) const FLIPS: usize = 2048;
/// The ways to choose four slots of twelve, and of eight.
pub(super) const SLICES: usize = 495;
pub(super) const LAYERS: usize = 70;
/// The orders of four pieces.
pub(super) const ORDERS: usize = 24;

pub(super) fn twist_of(cube: &Cube) -> u16 {
    cube.corners[..7].iter().rfold(0, |twist, &it| twist * 3 + u16::from(orientation_of(it)))
}

pub(super) fn flip_of(cube: &Cube) -> u16 {
    cube.edges[..11].iter().rfold(0, |flip, &it| flip * 2 + u16::from(orientation_of(it)))
}

/// A cube with these coordinates of phase 1.
pub(super) fn oriented(twist: usize, flip: usize, slice: usize) -> Cube {
    fn orient(cubies: &mut [u8], mut digits: usize, sides: usize) {
        let (last, others) = cubies.split_last_mut().expect("there are pieces");
        let mut total = 0;
        for piece in others {
            *piece = cubie(*piece, (digits % sides) as u8);
            (total, digits) = (total + digits % sides, digits / sides);
        }
        *last = cubie(*last, ((sides - total % sides) % sides) as u8);
    }
    let mut cube = Cube { edges: [0; 12], ..Cube::SOLVED };
    Quad::new(slice, 0).place(8, &mut cube.edges);
    cube.edges.iter_mut().filter(|edge| **edge < 8).zip(0..).for_each(|(edge, it)| *edge = it);
    orient(&mut cube.corners, twist, 3);
    orient(&mut cube.edges, flip, 2);
    cube
}

/// Where four pieces with consecutive numbers are: the set of their slots, and their order in those.
/// The sets are ranked so that those within the first eight slots come first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Quad(u16);

impl Quad {
    /// Powers of two above the numbers of sets and of orders, which spare bounds checks.
    const SETS: usize = 512;
    const ORDERS: usize = 32;

    #[inline]
    pub(super) fn new(set: usize, order: usize) -> Self {
        Self((set * Self::ORDERS + order) as u16)
    }

    /// The quad of the pieces from `first` on.
    pub(super) fn of(cubies: &[u8], first: usize) -> Self {
        let (mut slots, mut order, mut found) = (0, [0; 4], 0);
        for (slot, &cubie) in cubies.iter().enumerate() {
            if let Some(piece @ 0..4) = piece_of(cubie).checked_sub(first) {
                (slots, order[found], found) = (slots | 1 << slot, piece as u8, found + 1);
            }
        }
        Self::new(rank_subset(slots) as usize, rank_arrangement(&order, 4) as usize)
    }

    /// Puts the pieces from `first` on into their slots.
    pub(super) fn place(self, first: u8, cubies: &mut [u8]) {
        for (slot, piece) in ones(unrank_subset(self.set() as u64, 4)).zip(order(self.order())) {
            cubies[slot] = first + piece;
        }
    }

    #[inline]
    pub(super) fn set(self) -> usize {
        usize::from(self.0) / Self::ORDERS % Self::SETS
    }

    #[inline]
    pub(super) fn order(self) -> usize {
        usize::from(self.0) % Self::ORDERS
    }
}

fn order(rank: usize) -> [u8; 4] {
    let mut order = [0; 4];
    unrank_arrangement(rank as u64, 4, &mut order);
    order
}

/// Where all the pieces are. Within the subgroup, that is the whole cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Permutation {
    /// The corners of U, and those of D.
    pub(super) corners: [Quad; 2],
    /// The edges of U, and those of D.
    pub(super) edges: [Quad; 2],
    /// The edges of the middle slice.
    pub(super) slice: Quad,
}

impl Permutation {
    pub(super) fn of(cube: &Cube) -> Self {
        Self {
            corners: [0, 4].map(|first| Quad::of(&cube.corners, first)),
            edges: [0, 4].map(|first| Quad::of(&cube.edges, first)),
            slice: Quad::of(&cube.edges, 8),
        }
    }

    /// The cube with its pieces here, none twisted or flipped.
    pub(super) fn cube(&self) -> Cube {
        let mut cube = Cube::SOLVED;
        for (layer, first) in [0, 4].into_iter().enumerate() {
            self.corners[layer].place(first, &mut cube.corners);
            self.edges[layer].place(first, &mut cube.edges);
        }
        self.slice.place(8, &mut cube.edges);
        cube
    }
}

/// What one turn does to each coordinate.
pub(super) struct Turning {
    pub(super) twists: [u16; TWISTS],
    pub(super) flips: [u16; FLIPS],
    /// For each set of slots, what becomes of a quad there that is in order.
    corners: [Quad; Quad::SETS],
    edges: [Quad; Quad::SETS],
    /// `reordered[a][b]` is what order `b` becomes under a turn that gives order 0 the order `a`.
    reordered: &'static [[u8; Quad::ORDERS]; Quad::ORDERS],
}

/// The effect of each face turn.
pub(super) fn turnings() -> &'static [Turning; FACE_TURN_COUNT] {
    static TURNINGS: LazyLock<Vec<Turning>> = LazyLock::new(|| {
        let twisted: Vec<_> = (0..TWISTS).map(|it| oriented(it, it % FLIPS, it % SLICES)).collect();
        FACE_TURNS.iter().map(|turn| Turning::new(turn, &twisted)).collect()
    });
    TURNINGS[..].try_into().expect("there is one for each turn")
}

impl Turning {
    /// The cube at each place of `samples` has that twist, flip and slice, as far as there are any.
    fn new(turn: &Cube, samples: &[Cube]) -> Self {
        static REORDERED: LazyLock<[[u8; Quad::ORDERS]; Quad::ORDERS]> = LazyLock::new(|| {
            let product = |a: usize, b: usize| order(a).map(|place| order(b)[usize::from(place)]);
            let rank = |a, b| rank_arrangement(&product(a % ORDERS, b % ORDERS), 4) as u8;
            array::from_fn(|a| array::from_fn(|b| rank(a, b)))
        });
        let turned: Vec<_> = samples.iter().map(|cube| cube.then(turn)).collect();
        let corners = |set: usize| {
            let mut cube = Cube { corners: [7; 8], ..Cube::SOLVED };
            Quad::new(set, 0).place(0, &mut cube.corners);
            Quad::of(&cube.then(turn).corners, 0)
        };
        Self {
            twists: array::from_fn(|twist| twist_of(&turned[twist])),
            flips: array::from_fn(|flip| flip_of(&turned[flip])),
            corners: array::from_fn(
                |set| if set < LAYERS { corners(set) } else { Quad::default() },
            ),
            edges: array::from_fn(|set| Quad::of(&turned[set].edges, 8)),
            reordered: &REORDERED,
        }
    }

    #[inline(always)]
    fn quad(&self, moved: &[Quad; Quad::SETS], quad: Quad) -> Quad {
        let moved = moved[quad.set()];
        Quad::new(moved.set(), self.reordered[moved.order()][quad.order()].into())
    }

    #[inline(always)]
    pub(super) fn corners(&self, [up, down]: [Quad; 2]) -> [Quad; 2] {
        [self.quad(&self.corners, up), self.quad(&self.corners, down)]
    }

    #[inline(always)]
    pub(super) fn edges(&self, [up, down]: [Quad; 2]) -> [Quad; 2] {
        [self.quad(&self.edges, up), self.quad(&self.edges, down)]
    }

    #[inline(always)]
    pub(super) fn slice(&self, slice: Quad) -> Quad {
        self.quad(&self.edges, slice)
    }

    #[inline(always)]
    pub(super) fn permutation(&self, before: &Permutation) -> Permutation {
        Permutation {
            corners: self.corners(before.corners),
            edges: self.edges(before.edges),
            slice: self.slice(before.slice),
        }
    }
}

/// What phase 1 must put right. Only the slice's set matters there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Coset {
    pub(super) twist: u16,
    pub(super) flip: u16,
    pub(super) slice: Quad,
}

impl Coset {
    pub(super) fn of(cube: &Cube) -> Self {
        Self { twist: twist_of(cube), flip: flip_of(cube), slice: Quad::of(&cube.edges, 8) }
    }

    #[inline(always)]
    pub(super) fn turned(self, turning: &Turning) -> Self {
        Self {
            twist: turning.twists[usize::from(self.twist)],
            flip: turning.flips[usize::from(self.flip) % FLIPS],
            slice: turning.slice(self.slice),
        }
    }
}
