//! The cube in the general engine's terms: a `.tws` definition, its positions and its piece names.

use std::sync::Arc;

use super::super::geometry::Face;
use super::super::held::{FACE_LETTERS, HeldCube};
use super::super::holding::Holding;
use super::super::move_list::MoveList;
use super::super::moves::Turn;
use super::super::notation;
use super::super::state::{Cube, Piece, cubie, orientation_of, piece_of};
use crate::error::{Error, Result};
use crate::input::{quote, tokens};
use crate::model::{Puzzle, Settings};
use crate::puzzles::tws::{Position, Tws, write_block};
use crate::search::Move;

/// The general engine for one list of moves. Its slots are fixed in space, and its goal has the
/// centres at home.
pub(super) struct Engine {
    pub(super) tws: Arc<Tws>,
    pub(super) list: MoveList,
    /// The engine's moves, by their indexes.
    pub(super) turns: Vec<Turn>,
    metric: Option<String>,
    /// `None` stands for the whole cube.
    pub(super) pieces: Option<Pieces>,
}

/// Those that have to be solved.
#[derive(Clone)]
pub(super) struct Pieces {
    /// As the engine names them.
    pub(super) names: String,
    /// The only centre that counts, if not all do.
    pub(super) anchor: Option<Face>,
}

impl Engine {
    pub(super) fn new(
        list: MoveList,
        metric: Option<String>,
        pieces: Option<Pieces>,
    ) -> Result<Self> {
        let with_centres = |Pieces { names, anchor }: &Pieces| match anchor {
            _ if !list.carries_centres() => names.clone(),
            Some(face) => format!("{names},CENTRE:{}", face.index() + 1),
            None => format!("{names},CENTRE"),
        };
        let settings = Settings {
            moves: Some(list.to_string()),
            metric: metric.clone(),
            only: pieces.as_ref().map(with_centres),
            ..Settings::default()
        };
        let tws = Arc::new(Tws::describe("cube", &definition(&list), &settings)?);
        let names = tws.format_moves(&(0..tws.move_count()).collect::<Vec<_>>());
        let turns = notation::parse(&names).map_err(|error| Error::Fault(error.to_string()))?;
        Ok(Self { tws, list, turns, metric, pieces })
    }

    /// The engine for the same physical moves, under the names that they have after a rotation.
    pub(super) fn rotated(&self, rotation: Holding) -> Result<Self> {
        let renamed = self.list.generators.iter().map(|&turn| rotation.rename(turn));
        let clockwise = |turn: Turn| if turn.quarters() == 3 { turn.inverse() } else { turn };
        let list = MoveList { generators: renamed.map(clockwise).collect() };
        Self::new(list, self.metric.clone(), self.pieces.clone())
    }

    /// Whether this has the moves that [`rotated`](Self::rotated) would give `other`.
    pub(super) fn is_rotated(&self, other: &Self, rotation: Holding) -> bool {
        other.turns.iter().all(|&turn| self.turns.contains(&rotation.rename(turn)))
    }

    pub(super) fn index_of(&self, turn: Turn) -> Move {
        self.turns.iter().position(|&own| own == turn).expect("it is one of the moves") as Move
    }

    /// Whether no invariant shows a position to be unsolvable.
    pub(super) fn may_solve(&self, position: &Position) -> bool {
        self.tws.why_unsolvable(position).is_none()
    }

    /// The position with the pieces and the centres at these places in space.
    pub(super) fn position(&self, pieces: &Cube, centres: Holding) -> Position {
        self.tws.state_of(&sets(&self.list, pieces, centres.centres()))
    }

    /// The cube in a position that moves have made, with its pieces named as it is then held.
    pub(super) fn cube(&self, position: &Position) -> HeldCube {
        let sets = self.tws.pieces_of(position);
        let byte = |set: usize, slot: usize| cubie(sets[set][slot].0, sets[set][slot].1);
        let corners = std::array::from_fn(|slot| byte(0, slot));
        let edges = std::array::from_fn(|slot| byte(1, slot));
        let source = |side: Face| {
            sets.get(2).map_or(side, |set| Face::ALL[usize::from(set[side.index()].0)])
        };
        let centres = Face::ALL.map(source);
        let cube = Holding::of(centres).inverse().pieces().then(&Cube { corners, edges });
        HeldCube { centres: centres.map(|face| FACE_LETTERS[face.index()]), ..cube.into() }
    }
}

/// The centres are a set only if some move carries them.
fn definition(list: &MoveList) -> String {
    let names = ["CORNER", "EDGE", "CENTRE"];
    let mut text = "Name cube\nSet CORNER 8 3\nSet EDGE 12 2\n".to_owned();
    text.extend(list.carries_centres().then_some("Set CENTRE 6 1\n"));
    text.push_str("Solved\nEnd\n");
    let is_used =
        |turn: &Turn| list.generators.iter().any(|used| used.with_quarters(1) == Some(*turn));
    for turn in Turn::all().filter(is_used) {
        let sets = sets(list, &turn.effect().pieces, turn.effect().centres);
        write_block(&mut text, &format!("MoveTransformation {turn}"), names.iter().zip(sets));
    }
    text
}

/// For each set and each of its slots, a piece and its orientation.
fn sets(list: &MoveList, cube: &Cube, centres: [Face; 6]) -> Vec<Vec<(u8, u8)>> {
    let set = |cubies: &[u8]| {
        cubies.iter().map(|&cubie| (piece_of(cubie) as u8, orientation_of(cubie))).collect()
    };
    let centres = list.carries_centres().then(|| centres.map(|face| (face as u8, 0)).into());
    [set(&cube.corners), set(&cube.edges)].into_iter().chain(centres).collect()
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
        let engine = Engine::new("<M, U, r>".parse().unwrap(), None, None).unwrap();
        let turns = notation::parse("M U2 r' U M2 U' r2").unwrap();
        let moves: Vec<_> = turns.iter().map(|&turn| engine.index_of(turn)).collect();
        let end = engine.tws.apply_all(&engine.position(&Cube::SOLVED, Holding::HOME), &moves);
        assert_eq!(engine.cube(&end.unwrap()), HeldCube::SOLVED.after(&turns));
    }

    #[test]
    fn pieces_are_translated_and_the_engines_names_pass() {
        assert_eq!(translate_pieces("fu, UFR,EDGES").unwrap(), "EDGE:2,CORNER:1,EDGE");
        assert_eq!(translate_pieces("EDGE.twist:1-3,7").unwrap(), "EDGE.twist:1-3,7");
        assert!(translate_pieces("UD").unwrap_err().contains("no piece"));
    }
}
