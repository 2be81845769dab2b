//! `pdb(PIECES)`: the exact distances of some corners and edges, as in Korf's 1997 solver.
//!
//! An index is where the pieces are (their *placement*), then how each is oriented. Both are taken
//! by piece and not by slot, and so are read off the cube's inverse.

mod blocks;

use std::fmt;

use blocks::Blocks;
use patdb_generator::{
    Abstraction, Assurance, Blueprint, Encoding, Error, Space, Store, Table, arrangements,
    fill_blocks, prove, rank_arrangement, unrank_arrangement,
};

use crate::input::quote;
use crate::puzzles::cube::symmetry::inverse_symmetry;
use crate::puzzles::cube::{Cube, FACE_TURNS, Piece, cubie, orientation_of, piece_of};

/// Some pieces of one kind, which has `SLOTS` slots and `SIDES` orientations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Orbit<const SLOTS: usize, const SIDES: u8> {
    /// One bit for each piece.
    chosen: u16,
}

impl<const SLOTS: usize, const SIDES: u8> Orbit<SLOTS, SIDES> {
    /// The names of the chosen pieces, or the one name for `all` of them.
    fn names(self, all: &str, kind: fn(usize) -> Piece) -> Vec<String> {
        let each = self.pieces().map(|piece| kind(piece).to_string());
        if self.count() == SLOTS { vec![all.to_owned()] } else { each.collect() }
    }

    #[inline]
    fn pieces(self) -> impl Iterator<Item = usize> {
        let mut rest = self.chosen;
        (0..self.count()).map(move |_| {
            let piece = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            piece
        })
    }

    #[inline]
    fn count(self) -> usize {
        self.chosen.count_ones() as usize
    }

    /// The number of pieces whose orientation is in the index. If all are chosen, the last is left
    /// out, since the others determine it.
    #[inline]
    fn digits(self) -> usize {
        self.count().min(SLOTS - 1)
    }

    fn placements(self) -> u64 {
        arrangements(SLOTS as u32, self.count() as u32)
    }

    fn orientations(self) -> u64 {
        u64::from(SIDES).pow(self.digits() as u32)
    }

    /// The ranks of the placement and of the orientations. The first piece's digit is the highest.
    #[inline]
    fn rank(self, inverse: &[u8; SLOTS]) -> (u64, u64) {
        let (mut slots, mut orientations) = ([0; SLOTS], 0);
        for (place, piece) in self.pieces().enumerate() {
            slots[place] = piece_of(inverse[piece]) as u8;
            if place < SLOTS - 1 {
                let digit = orientation_of(inverse[piece]);
                orientations = orientations * u64::from(SIDES) + u64::from(digit);
            }
        }
        (rank_arrangement(&slots[..self.count()], SLOTS as u32), orientations)
    }

    /// The chosen pieces' part of an inverse with these ranks. The rest is left as zeros.
    fn unrank(self, placement: u64, orientations: u64) -> [u8; SLOTS] {
        let (mut slots, mut inverse) = ([0; SLOTS], [0; SLOTS]);
        unrank_arrangement(placement, SLOTS as u32, &mut slots[..self.count()]);
        let (sides, mut weight) = (u64::from(SIDES), self.orientations());
        for (piece, slot) in self.pieces().zip(slots) {
            weight /= sides;
            let digit = orientations.checked_div(weight).map_or(0, |high| high % sides);
            inverse[piece] = cubie(slot, digit as u8);
        }
        inverse
    }
}

/// The pieces that a table tracks. This is the table's abstraction, and the [`Space`] that its
/// proof uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pieces {
    corners: Orbit<8, 3>,
    edges: Orbit<12, 2>,
    /// The numbers of the edges' placements, of the edges' orientations, and of all orientations.
    /// They are kept because every index needs them.
    radixes: [u64; 3],
}

impl Pieces {
    /// Reads names such as `UF,UFR,corners,edges`.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let (mut corners, mut edges) = (Orbit::default(), Orbit::default());
        let names = text.split(|letter: char| letter == ',' || letter.is_whitespace());
        for name in names.filter(|name| !name.is_empty()) {
            let (chosen, more) = match Piece::from_name(name) {
                Some(Piece::Corner(corner)) => (&mut corners.chosen, 1 << corner),
                Some(Piece::Edge(edge)) => (&mut edges.chosen, 1 << edge),
                None if name.eq_ignore_ascii_case("corners") => (&mut corners.chosen, 0xff),
                None if name.eq_ignore_ascii_case("edges") => (&mut edges.chosen, 0xfff),
                None => {
                    return Err(format!(
                        "{} is no piece of a cube: expected an edge such as UF, a corner such as \
                         UFR, corners, edges, or one size such as 256M",
                        quote(name)
                    ));
                }
            };
            if *chosen & more != 0 {
                return Err(format!("{} names a piece a second time", quote(name)));
            }
            *chosen |= more;
        }
        if corners.count() + edges.count() == 0 {
            return Err("expected pieces, such as pdb(corners) or pdb(UF,UR,UFR)".to_owned());
        }
        let orientations = corners.orientations() * edges.orientations();
        let radixes = [edges.placements(), edges.orientations(), orientations];
        Ok(Self { corners, edges, radixes })
    }

    /// The corners and the edges of a cube that the table sees, if it is read for the cube's image
    /// under a symmetry. Each is a set of bits.
    pub(super) fn seen_through(&self, symmetry: usize) -> [u16; 2] {
        let undo = inverse_symmetry(symmetry);
        let corners = self.corners.pieces().map(|corner| 1 << undo.corner_image(corner));
        [corners.sum(), self.edges.pieces().map(|edge| 1 << undo.edge_image(edge)).sum()]
    }

    /// The index of the cube that has this inverse.
    #[inline]
    pub(super) fn index(&self, inverse: &Cube) -> u64 {
        let (placement, orientations) = self.rank(inverse);
        placement * self.orientations() + orientations
    }

    fn placements(&self) -> u64 {
        self.corners.placements() * self.radixes[0]
    }

    #[inline]
    fn orientations(&self) -> u64 {
        self.radixes[2]
    }

    #[inline]
    fn rank(&self, inverse: &Cube) -> (u64, u64) {
        let [placements, orientations, _] = self.radixes;
        let (corners, edges) =
            (self.corners.rank(&inverse.corners), self.edges.rank(&inverse.edges));
        (corners.0 * placements + edges.0, corners.1 * orientations + edges.1)
    }

    fn unrank(&self, placement: u64, orientations: u64) -> Cube {
        let [edge_placements, flips, _] = self.radixes;
        Cube {
            corners: self.corners.unrank(placement / edge_placements, orientations / flips),
            edges: self.edges.unrank(placement % edge_placements, orientations % flips),
        }
    }
}

impl fmt::Display for Pieces {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let corners = self.corners.names("corners", Piece::Corner);
        let edges = self.edges.names("edges", Piece::Edge);
        formatter.write_str(&[corners, edges].concat().join(","))
    }
}

impl Space for Pieces {
    fn size(&self) -> u64 {
        self.placements().saturating_mul(self.orientations())
    }

    fn goals(&self, mut visit: impl FnMut(u64)) {
        visit(self.index(&Cube::SOLVED));
    }

    fn successors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        let inverse = self.unrank(index / self.orientations(), index % self.orientations());
        // A turn after a cube is the opposite turn before its inverse.
        for turn in &FACE_TURNS {
            visit(self.index(&turn.then(&inverse)), 1);
        }
    }

    fn predecessors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.successors(index, visit);
    }
}

impl Abstraction for Pieces {
    fn blueprint(&self) -> Blueprint {
        Blueprint {
            puzzle: "cube".to_owned(),
            pattern: self.to_string(),
            scheme: "seating/orientations".to_owned(),
            encoding: Encoding::Nibble.name().to_owned(),
            recipe: format!("pieces {self}"),
            entries: self.size(),
            bytes: Encoding::Nibble.bytes(self.size()),
        }
    }

    fn working_bytes(&self) -> u64 {
        Blocks::working_bytes(self)
    }

    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
        payload.fill(u8::MAX);
        fill_blocks(&Blocks::new(*self), payload, store.monitor()).map(Some)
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
        for text in ["UF", "DBL", "UF,DR,BL", "URF,DLF,DBL,ULB", "URF,DBL,UF,BL"] {
            let pieces = Pieces::parse(text).unwrap();
            let table = STORE.table(&pieces).unwrap();
            assert_eq!(pieces.prove(&table, &STORE).unwrap(), Assurance::Proved, "{text}");
        }
    }

    #[test]
    fn a_pattern_has_one_name_however_it_is_spelt() {
        let name = |text| Pieces::parse(text).map(|pieces| pieces.to_string());
        assert_eq!(name("fu, ufr RU").unwrap(), "URF,UR,UF");
        assert_eq!(name("URF,UFL,ULB,UBR,DFR,DLF,DBL,DRB,Edges").unwrap(), "corners,edges");
        assert!(name("corners,UFR").unwrap_err().contains("second time"));
        assert!(name("UD").unwrap_err().contains("no piece"));
        assert!(name(" , ").unwrap_err().contains("expected pieces"));
    }

    #[test]
    fn the_size_of_the_whole_cube_saturates() {
        let whole = Pieces::parse("corners,edges").unwrap();
        assert_eq!(whole.size(), u64::MAX);
        assert_eq!(whole.working_bytes(), u64::MAX);
    }
}
