//! The pieces of a regular solid, and how they move when a part of it is turned.

use std::f64::consts::TAU;

/// To the right, up, and toward the viewer.
pub(super) type Vector = [f64; 3];

pub(super) struct Face {
    pub letter: char,
    /// Of length 1, pointing outward.
    pub normal: Vector,
    /// Its neighbours as it is drawn, in the order that the cells of a picture refer to.
    pub neighbours: &'static str,
    /// Its place among the [paints](crate::model::PAINTS).
    pub paint: usize,
}

pub(super) struct Solid(pub &'static [Face]);

/// A piece or a slot, as the letters of its faces: clockwise, from the one that is listed first.
pub(super) type Piece = Vec<char>;

fn dot(a: Vector, b: Vector) -> f64 {
    (0..3).map(|axis| a[axis] * b[axis]).sum()
}

fn cross(a: Vector, b: Vector) -> Vector {
    [1, 2, 0].map(|next| a[next] * b[(next + 1) % 3] - a[(next + 1) % 3] * b[next])
}

/// The place of the piece that has just these faces.
pub(super) fn place_of(pieces: &[Piece], faces: &[char]) -> Option<usize> {
    pieces
        .iter()
        .position(|it| it.len() == faces.len() && faces.iter().all(|face| it.contains(face)))
}

impl Solid {
    pub(super) fn face(&self, letter: char) -> &Face {
        self.0.iter().find(|face| face.letter == letter).expect("the solid has this face")
    }

    /// The direction of the face, edge or corner where some faces meet.
    fn direction(&self, faces: &[char]) -> Vector {
        let sum = [0, 1, 2].map(|axis| faces.iter().map(|&it| self.face(it).normal[axis]).sum());
        sum.map(|part| part / dot(sum, sum).sqrt())
    }

    /// All the places where so many faces meet.
    pub(super) fn pieces(&self, stickers: u32) -> Vec<Piece> {
        let piece = |chosen: u32| {
            let faces = self.0.iter().zip(0..).filter(|(_, place)| chosen >> place & 1 == 1);
            let mut faces: Vec<_> = faces.map(|(face, _)| face).collect();
            let touch =
                |a: &Face, b: &Face| a.letter == b.letter || a.neighbours.contains(b.letter);
            if let [a, b, c] = faces[..]
                && dot(cross(a.normal, b.normal), c.normal) > 0.0
            {
                faces.swap(1, 2);
            }
            let meet = faces.iter().all(|a| faces.iter().all(|b| touch(a, b)));
            meet.then(|| faces.iter().map(|face| face.letter).collect())
        };
        (0..1_u32 << self.0.len())
            .filter(|it| it.count_ones() == stickers)
            .filter_map(piece)
            .collect()
    }

    /// Whether a piece is on the same side of the middle as the place where the `axis` faces meet.
    pub(super) fn is_near(&self, piece: &[char], axis: &[char]) -> bool {
        dot(self.direction(piece), self.direction(axis)) > 0.1
    }

    /// The face on which a sticker lands in the least clockwise turn about `axis` (Rodrigues' formula).
    fn image(&self, letter: char, axis: &[char]) -> char {
        let steps = if let [face] = axis { self.face(*face).neighbours.len() } else { axis.len() };
        let (from, axis) = (self.face(letter).normal, self.direction(axis));
        let ((sin, cos), across) = ((-TAU / steps as f64).sin_cos(), cross(axis, from));
        let to = [0, 1, 2]
            .map(|it| from[it] * cos + across[it] * sin + axis[it] * dot(axis, from) * (1.0 - cos));
        self.0.iter().find(|face| dot(face.normal, to) > 0.99).expect("the solid is regular").letter
    }

    /// For each slot, where its piece comes from and how it is twisted, if those that `moves` picks
    /// are turned about `axis`.
    pub(super) fn turn(
        &self,
        pieces: &[Piece],
        axis: &[char],
        moves: impl Fn(&Piece) -> bool,
    ) -> Vec<(u8, u8)> {
        let mut slots: Vec<_> = (0..pieces.len() as u8).map(|slot| (slot, 0)).collect();
        for (piece, from) in pieces.iter().zip(0..).filter(|(piece, _)| moves(piece)) {
            let image: Piece = piece.iter().map(|&letter| self.image(letter, axis)).collect();
            let to = place_of(pieces, &image).expect("a turn takes pieces to pieces");
            let twist = pieces[to].iter().take_while(|&&letter| letter != image[0]).count();
            slots[to] = (from, twist as u8);
        }
        slots
    }
}
