//! The cube as twenty pieces, and the group that they form.
//!
//! Conventions, all Kociemba's:
//! - An array is indexed by slot and says which piece is there. Piece `n` belongs in slot `n`.
//! - A piece's orientation is the place, among its slot's faces, of the piece's own first sticker
//!   (see [`CORNER_FACES`] and [`EDGE_FACES`]). So only quarter turns of F and B flip edges.
//! - A move is the cube that it makes of a solved one, and `a.then(&b)` is `a` followed by `b`.

use std::fmt;

use super::geometry::{dot, position};
use super::{CORNER_FACES, EDGE_FACES, Face};
use crate::model::is_odd;

/// The corners and edges of a cube, relative to its centres.
///
/// Each byte holds a piece in its low four bits and that piece's orientation in the high four.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cube {
    pub(super) corners: [u8; 8],
    pub(super) edges: [u8; 12],
}

/// The byte for a piece in an orientation.
pub(super) const fn cubie(piece: u8, orientation: u8) -> u8 {
    piece | (orientation << 4)
}

pub(super) const fn piece_of(cubie: u8) -> usize {
    (cubie & 0x0f) as usize
}

pub(super) const fn orientation_of(cubie: u8) -> u8 {
    cubie >> 4
}

/// The number of face turns.
pub(super) const FACE_TURN_COUNT: usize = 18;

/// The face turns `U U2 U' R R2 R' F ...`: entry `face * 3 + quarters - 1`.
pub(super) const FACE_TURNS: [Cube; FACE_TURN_COUNT] = {
    let mut turns = [Cube::SOLVED; FACE_TURN_COUNT];
    let mut index = 0;
    while index < FACE_TURN_COUNT {
        let quarter = Cube::quarter_turn(Face::ALL[index / 3], 1, 1);
        turns[index] = if index % 3 == 0 { quarter } else { turns[index - 1].then(&quarter) };
        index += 1;
    }
    turns
};

impl Cube {
    pub(super) const SOLVED: Self =
        Self { corners: [0, 1, 2, 3, 4, 5, 6, 7], edges: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] };

    /// A clockwise quarter turn of the layers from `nearest` to `farthest`, where `face` itself is
    /// layer 1, the slice behind it is 0, and the opposite face is -1. The centres are left out.
    pub(super) const fn quarter_turn(face: Face, nearest: i8, farthest: i8) -> Self {
        Self {
            corners: turn_slots(&CORNER_FACES, face, nearest, farthest),
            edges: turn_slots(&EDGE_FACES, face, nearest, farthest),
        }
    }

    /// This cube after the moves that make `next` of a solved one.
    #[inline]
    pub(super) const fn then(&self, next: &Self) -> Self {
        Self {
            corners: compose(&self.corners, &next.corners, 3),
            edges: compose(&self.edges, &next.edges, 2),
        }
    }

    /// The cube that undoes this one.
    pub(super) const fn inverse(&self) -> Self {
        Self { corners: invert(&self.corners, 3), edges: invert(&self.edges, 2) }
    }

    /// Whether a slot holds its own piece, the right way round.
    pub(super) fn has_solved(&self, slot: Piece) -> bool {
        match slot {
            Piece::Corner(corner) => self.corners[corner] == Self::SOLVED.corners[corner],
            Piece::Edge(edge) => self.edges[edge] == Self::SOLVED.edges[edge],
        }
    }

    /// The corners' total twist in clockwise thirds of a turn. No move changes it.
    pub(super) fn twist(&self) -> u8 {
        self.corners.into_iter().map(orientation_of).sum::<u8>() % 3
    }

    /// 1 if an odd number of edges is flipped, else 0. No move changes it.
    pub(super) fn flip(&self) -> u8 {
        self.edges.into_iter().map(orientation_of).sum::<u8>() % 2
    }

    /// Whether an odd number of swaps would put all pieces in place. No move changes it.
    pub(super) fn has_odd_swaps(&self) -> bool {
        is_odd(&self.corners, piece_of) != is_odd(&self.edges, piece_of)
    }

    pub(super) fn is_solvable(&self) -> bool {
        self.twist() == 0 && self.flip() == 0 && !self.has_odd_swaps()
    }
}

#[inline]
const fn compose<const SLOTS: usize>(
    first: &[u8; SLOTS],
    second: &[u8; SLOTS],
    sides: u8,
) -> [u8; SLOTS] {
    let full_turn = cubie(0, sides);
    let mut result = [0; SLOTS];
    let mut slot = 0;
    while slot < SLOTS {
        result[slot] = first[piece_of(second[slot])] + (second[slot] & 0xf0);
        slot += 1;
    }
    // Orientations are reduced in a second loop, which compiles to vector code with no branch to
    // mispredict.
    while slot > 0 {
        slot -= 1;
        result[slot] -= full_turn * (result[slot] >= full_turn) as u8;
    }
    result
}

const fn invert<const SLOTS: usize>(cubies: &[u8; SLOTS], sides: u8) -> [u8; SLOTS] {
    let mut result = [0; SLOTS];
    let mut slot = 0_u8;
    while (slot as usize) < SLOTS {
        let here = cubies[slot as usize];
        result[piece_of(here)] = cubie(slot, (sides - orientation_of(here)) % sides);
        slot += 1;
    }
    result
}

/// Carries each piece of the turning layers to its new slot, following its first sticker.
const fn turn_slots<const SIDES: usize, const SLOTS: usize>(
    slots: &[[Face; SIDES]; SLOTS],
    axis: Face,
    nearest: i8,
    farthest: i8,
) -> [u8; SLOTS] {
    let mut result = [0; SLOTS];
    let mut piece = 0_u8;
    while (piece as usize) < SLOTS {
        let mut faces = slots[piece as usize];
        let layer = dot(position(&faces), axis.normal());
        let mut side = 0;
        while side < SIDES && farthest <= layer && layer <= nearest {
            faces[side] = faces[side].turned_about(axis);
            side += 1;
        }
        let arrival = position(&faces);
        let mut slot = 0;
        while dot(position(&slots[slot]), arrival) != dot(arrival, arrival) {
            slot += 1;
        }
        let mut orientation = 0_u8;
        while slots[slot][orientation as usize].index() != faces[0].index() {
            orientation += 1;
        }
        result[slot] = cubie(piece, orientation);
        piece += 1;
    }
    result
}

/// A corner or an edge, or the slot in which it belongs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Piece {
    Corner(usize),
    Edge(usize),
}

impl Piece {
    /// The eight corners, then the twelve edges.
    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..CORNER_FACES.len()).map(Self::Corner).chain((0..EDGE_FACES.len()).map(Self::Edge))
    }

    /// The piece with these face letters, in any order and either case: `UFR`, `urf`, `FU`.
    pub(super) fn from_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_uppercase();
        Self::all().find(|piece| {
            let faces = piece.faces();
            faces.len() == name.len() && faces.iter().all(|face| name.contains(face.letter()))
        })
    }

    pub(super) fn kind(self) -> &'static str {
        match self {
            Self::Corner(_) => "corner",
            Self::Edge(_) => "edge",
        }
    }

    pub(super) fn faces(self) -> &'static [Face] {
        match self {
            Self::Corner(corner) => &CORNER_FACES[corner],
            Self::Edge(edge) => &EDGE_FACES[edge],
        }
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.faces().iter().try_for_each(|face| write!(formatter, "{face}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_derived_front_turn_is_kociembas() {
        let front = FACE_TURNS[Face::F.index() * 3];
        assert_eq!(front.corners.map(piece_of), [1, 5, 2, 3, 0, 4, 6, 7]);
        assert_eq!(front.corners.map(orientation_of), [1, 2, 0, 0, 2, 1, 0, 0]);
        assert_eq!(front.edges.map(piece_of), [0, 9, 2, 3, 4, 8, 6, 7, 1, 5, 10, 11]);
        assert_eq!(front.edges.map(orientation_of), [0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0]);
    }

    #[test]
    fn each_turn_is_undone_by_its_opposite_and_keeps_the_invariants() {
        for (index, turn) in FACE_TURNS.iter().enumerate() {
            assert_eq!(turn.inverse(), FACE_TURNS[index / 3 * 3 + 2 - index % 3]);
            assert!(turn.is_solvable());
        }
    }

    #[test]
    fn pieces_are_found_by_any_spelling_of_their_name() {
        for piece in Piece::all() {
            assert_eq!(Piece::from_name(&piece.to_string()), Some(piece));
        }
        assert_eq!(Piece::from_name("ufr"), Some(Piece::Corner(0)));
        assert_eq!(Piece::from_name("UD"), None);
        assert_eq!(Piece::from_name("UUF"), None);
    }
}
