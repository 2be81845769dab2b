//! The cube in the general engine's terms: a `.tws` definition, its positions and its piece names.

use std::fmt::Write;

use super::super::geometry::Face;
use super::super::held::{self, FACE_LETTERS, HeldCube};
use super::super::move_list::MoveList;
use super::super::moves::{Layers, Turn};
use super::super::notation;
use super::super::state::{Cube, Piece, cubie, orientation_of, piece_of};
use crate::input::{quote, tokens};

/// For each set and each of its slots, a piece and its orientation.
pub(super) type Sets = Vec<Vec<(u8, u8)>>;

/// The cube under a choice of moves.
///
/// Face turns keep the centres still, so those fix what "solved" means. Slices and wide turns move
/// them; then a piece that never moves takes their place, and the centres are a third set.
pub(super) struct Description {
    /// The moves whose multiples are searched.
    pub(super) generators: Vec<Turn>,
    anchor: Option<Piece>,
    /// What each of the 24 rotations does to the pieces and to the centres.
    rotations: Vec<(Cube, [Face; 6])>,
}

impl Description {
    pub(super) fn new(MoveList { generators }: MoveList) -> Result<Self, String> {
        let rotation = |turns: &[Turn]| {
            let pieces =
                turns.iter().fold(Cube::SOLVED, |cube, turn| cube.then(&turn.effect().pieces));
            (pieces, held::centres_after(Face::ALL, turns))
        };
        let rotations = held::rotations_with_top(&Face::ALL).map(rotation).collect();
        let mut description = Self { generators, anchor: None, rotations };
        if description.generators.iter().any(|turn| turn.layers() != Layers::Outer) {
            let anchor = description.unmoved().next().ok_or(
                "slices and wide turns need a piece that no listed move carries, to say which way up \
                 the solved cube is: list fewer moves, as in M,U",
            )?;
            description.anchor = Some(anchor);
        }
        Ok(description)
    }

    /// The slots that no move touches.
    pub(super) fn unmoved(&self) -> impl Iterator<Item = Piece> {
        Piece::all().filter(|&slot| {
            self.generators.iter().all(|turn| turn.effect().pieces.has_solved(slot))
        })
    }

    /// The generators as `--moves` gives them.
    pub(super) fn list(&self) -> String {
        notation::format(&self.generators).replace(' ', ",")
    }

    pub(super) fn definition(&self) -> String {
        let names = ["CORNER", "EDGE", "CENTRE"];
        let mut text = "Name cube\nSet CORNER 8 3\nSet EDGE 12 2\n".to_owned();
        text.extend(self.anchor.map(|_| "Set CENTRE 6 1\n"));
        text.push_str("Solved\nEnd\n");
        let is_used =
            |turn: &Turn| self.generators.iter().any(|used| used.with_quarters(1) == Some(*turn));
        for turn in Turn::all().filter(is_used) {
            let _ = writeln!(text, "MoveTransformation {turn}");
            for (name, set) in
                names.iter().zip(self.sets(&turn.effect().pieces, turn.effect().centres))
            {
                let row = |part: fn(&(u8, u8)) -> u8| {
                    set.iter().map(|slot| part(slot).to_string()).collect::<Vec<_>>().join(" ")
                };
                let _ = writeln!(text, "{name}\n{}\n{}", row(|slot| slot.0), row(|slot| slot.1));
            }
            text.push_str("End\n");
        }
        text
    }

    /// The pieces and the centres, named after the sides on which the moves would solve them.
    pub(super) fn in_place(&self, held: &HeldCube) -> (Cube, [Face; 6]) {
        let mut renamed =
            self.rotations.iter().map(|(pieces, centres)| (pieces.then(&held.cube), *centres));
        let anchored =
            self.anchor.and_then(|anchor| renamed.find(|(cube, _)| cube.has_solved(anchor)));
        anchored.unwrap_or((held.cube, Face::ALL))
    }

    pub(super) fn sets_of(&self, held: &HeldCube) -> Sets {
        let (cube, centres) = self.in_place(held);
        self.sets(&cube, centres)
    }

    /// The inverse of [`sets_of`](Self::sets_of), for a position that moves have made.
    pub(super) fn cube_of(&self, sets: &Sets) -> HeldCube {
        let byte = |set: usize, slot: usize| cubie(sets[set][slot].0, sets[set][slot].1);
        let corners = std::array::from_fn(|slot| byte(0, slot));
        let edges = std::array::from_fn(|slot| byte(1, slot));
        let source = |side: Face| {
            sets.get(2).map_or(side, |set| Face::ALL[usize::from(set[side.index()].0)])
        };
        let centres = Face::ALL.map(source);
        let rotation = self.rotations.iter().find(|rotation| rotation.1 == centres);
        let renaming = rotation.expect("moves only rotate the centres").0.inverse();
        let cube = renaming.then(&Cube { corners, edges });
        HeldCube { cube, centres: centres.map(|face| FACE_LETTERS[face.index()]) }
    }

    fn sets(&self, cube: &Cube, centres: [Face; 6]) -> Sets {
        let set = |cubies: &[u8]| {
            cubies.iter().map(|&cubie| (piece_of(cubie) as u8, orientation_of(cubie))).collect()
        };
        let centres = self.anchor.map(|_| centres.map(|face| (face as u8, 0)).into());
        [set(&cube.corners), set(&cube.edges)].into_iter().chain(centres).collect()
    }

    /// The text of `--only` for the general engine. Pieces are solved relative to the centres.
    pub(super) fn target(&self, pieces: &str) -> Result<String, String> {
        Ok(translate_pieces(pieces)? + self.anchor.map_or("", |_| ",CENTRE"))
    }
}

/// Turns `UF,corners` into `EDGE:2,CORNER`. The engine's own spellings, in which it reports the
/// patterns that it chose, pass unchanged.
pub(super) fn translate_pieces(text: &str) -> Result<String, String> {
    let is_engines = ["CORNER", "EDGE", "CENTRE"].iter().any(|set| {
        text.split(',')
            .filter_map(|item| item.trim().strip_prefix(set))
            .any(|rest| !rest.starts_with('S'))
    });
    if is_engines {
        return Ok(text.to_owned());
    }
    let translate = |item: &str| match Piece::from_name(item) {
        Some(Piece::Corner(corner)) => Ok(format!("CORNER:{}", corner + 1)),
        Some(Piece::Edge(edge)) => Ok(format!("EDGE:{}", edge + 1)),
        None if item.eq_ignore_ascii_case("corners") => Ok("CORNER".to_owned()),
        None if item.eq_ignore_ascii_case("edges") => Ok("EDGE".to_owned()),
        None => Err(format!(
            "{} is no piece of the cube: expected an edge such as UF, a corner such as UFR, `edges` \
             or `corners`",
            quote(item)
        )),
    };
    Ok(tokens(text).map(translate).collect::<Result<Vec<_>, _>>()?.join(","))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cube_turned_by_slices_comes_back_from_its_sets() {
        let description = Description::new("<M, U, r>".parse().unwrap()).unwrap();
        let held: HeldCube = "M U2 r' U M2 U' r2".parse().unwrap();
        assert_eq!(description.cube_of(&description.sets_of(&held)), held);
    }

    #[test]
    fn pieces_are_translated_and_the_engines_names_pass() {
        assert_eq!(translate_pieces("fu, UFR,EDGES").unwrap(), "EDGE:2,CORNER:1,EDGE");
        assert_eq!(translate_pieces("EDGE.twist:1-3,7").unwrap(), "EDGE.twist:1-3,7");
        assert!(translate_pieces("UD").unwrap_err().contains("no piece"));
    }
}
