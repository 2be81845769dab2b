//! Where the faces, stickers and pieces of a cube are. Every move is derived from this.
//!
//! The x axis points right, y up and z to the front, and the 27 small cubes sit at the points
//! whose coordinates are -1, 0 or 1. Faces, facelets and pieces are numbered as Kociemba does.

use std::fmt;

/// A position or a direction.
pub(super) type Vector = [i8; 3];

/// The number of stickers on a cube.
pub(super) const FACELETS: usize = 54;

/// A side of the cube as it is held, and so also the colour of that side's centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Face {
    U,
    R,
    F,
    D,
    L,
    B,
}

use Face::{B, D, F, L, R, U};

/// The faces of each corner slot: the top or bottom one first, then clockwise.
pub(super) const CORNER_FACES: [[Face; 3]; 8] =
    [[U, R, F], [U, F, L], [U, L, B], [U, B, R], [D, F, R], [D, L, F], [D, B, L], [D, R, B]];

/// The faces of each edge slot: the top or bottom one first, or else the front or back one.
pub(super) const EDGE_FACES: [[Face; 2]; 12] = [
    [U, R],
    [U, F],
    [U, L],
    [U, B],
    [D, R],
    [D, F],
    [D, L],
    [D, B],
    [F, R],
    [F, L],
    [B, L],
    [B, R],
];

/// The facelets of each corner slot, in the order of [`CORNER_FACES`].
pub(super) const CORNER_FACELETS: [[usize; 3]; 8] = slot_facelets(&CORNER_FACES);

/// The facelets of each edge slot, in the order of [`EDGE_FACES`].
pub(super) const EDGE_FACELETS: [[usize; 2]; 12] = slot_facelets(&EDGE_FACES);

impl Face {
    /// The six faces, in the order in which facelets are numbered.
    pub(super) const ALL: [Self; 6] = [U, R, F, D, L, B];

    /// The face's place in [`Face::ALL`].
    pub(super) const fn index(self) -> usize {
        self as usize
    }

    pub(super) const fn opposite(self) -> Self {
        Self::ALL[(self.index() + 3) % 6]
    }

    pub(super) const fn letter(self) -> char {
        b"URFDLB"[self.index()] as char
    }

    /// The facelet in the middle of this face.
    pub(super) const fn centre(self) -> usize {
        self.index() * 9 + 4
    }

    /// The direction in which the face looks.
    pub(super) const fn normal(self) -> Vector {
        match self {
            U => [0, 1, 0],
            R => [1, 0, 0],
            F => [0, 0, 1],
            D => [0, -1, 0],
            L => [-1, 0, 0],
            B => [0, 0, -1],
        }
    }

    /// The face that looks in a direction, which must be along an axis.
    pub(super) const fn looking(direction: Vector) -> Self {
        let mut index = 0;
        while dot(Self::ALL[index].normal(), direction) != 1 {
            index += 1;
        }
        Self::ALL[index]
    }

    /// Where this face goes when the whole cube is turned a quarter, clockwise as seen from `axis`.
    pub(super) const fn turned_about(self, axis: Self) -> Self {
        Self::looking(quarter_turn(self.normal(), axis))
    }

    /// The directions in which the face's rows and columns are counted in the unfolded net.
    const fn down_and_right(self) -> (Vector, Vector) {
        let down = match self {
            U => F,
            D => B,
            R | F | L | B => D,
        };
        (down.normal(), cross(self.normal(), down.normal()))
    }
}

impl fmt::Display for Face {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(formatter)
    }
}

pub(super) const fn dot(a: Vector, b: Vector) -> i8 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

const fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// `start`, moved by `steps` in `direction`.
const fn shifted(start: Vector, steps: i8, direction: Vector) -> Vector {
    [
        start[0] + steps * direction[0],
        start[1] + steps * direction[1],
        start[2] + steps * direction[2],
    ]
}

/// Turns a vector by a quarter, clockwise as seen from outside the face `axis`.
pub(super) const fn quarter_turn(vector: Vector, axis: Face) -> Vector {
    let normal = axis.normal();
    shifted(cross(vector, normal), dot(vector, normal), normal)
}

/// The position of the slot that touches these faces.
pub(super) const fn position(faces: &[Face]) -> Vector {
    let mut position = [0; 3];
    let mut index = 0;
    while index < faces.len() {
        position = shifted(position, 1, faces[index].normal());
        index += 1;
    }
    position
}

/// The number of the facelet on `face` of the small cube at `position`.
pub(super) const fn facelet(position: Vector, face: Face) -> usize {
    let (down, right) = face.down_and_right();
    let place = (dot(position, down) + 1) * 3 + dot(position, right) + 1;
    face.index() * 9 + place.unsigned_abs() as usize
}

const fn slot_facelets<const SIDES: usize, const SLOTS: usize>(
    slots: &[[Face; SIDES]; SLOTS],
) -> [[usize; SIDES]; SLOTS] {
    let mut facelets = [[0; SIDES]; SLOTS];
    let mut index = 0;
    while index < SLOTS * SIDES {
        let (slot, side) = (index / SIDES, index % SIDES);
        facelets[slot][side] = facelet(position(&slots[slot]), slots[slot][side]);
        index += 1;
    }
    facelets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn facelets_are_numbered_as_kociemba_does() {
        assert_eq!(CORNER_FACELETS[0], [8, 9, 20], "URF is U9 R1 F3");
        assert_eq!(CORNER_FACELETS[6], [33, 53, 42], "DBL is D7 B9 L7");
        assert_eq!(EDGE_FACELETS[3], [1, 46], "UB is U2 B2");
        assert_eq!(EDGE_FACELETS[11], [48, 14], "BR is B4 R6");
    }

    #[test]
    fn every_facelet_belongs_to_one_piece() {
        let mut facelets = [CORNER_FACELETS.as_flattened(), EDGE_FACELETS.as_flattened()].concat();
        facelets.extend(Face::ALL.map(Face::centre));
        facelets.sort_unstable();
        assert_eq!(facelets, (0..FACELETS).collect::<Vec<_>>());
    }

    #[test]
    fn corners_list_their_faces_clockwise() {
        for [first, second, third] in CORNER_FACES {
            assert_eq!(second.turned_about(first), third);
        }
    }
}
