//! The 2x2x2, the Skewb and the Pyraminx, in the notation of the World Cube Association.
//!
//! Each is a definition for the general engine, worked out from its `solid`, and a `net` to draw.

mod net;
mod solid;

use std::fmt::Write;

use solid::{Face, Piece, Solid};

use super::tws::{TwsGoals, write_block};
use crate::error::Result;
use crate::model::Settings;

struct Twisty {
    name: &'static str,
    solid: Solid,
    sets: &'static [Set],
    /// Each move's name, and the faces that meet on its axis. It turns the half on that side, or if
    /// its name is a small letter, only the tip.
    moves: &'static [(&'static str, &'static str)],
    /// The moves that are not searched, since they differ from others only by a rotation.
    spare: &'static [&'static str],
    rotations: &'static [(&'static str, &'static str)],
    /// The faces in each band of the picture. A small letter is drawn upside down.
    net: &'static [&'static str],
    /// The rows of a face. A cell is a set's initial, and the places among the face's neighbours of
    /// the piece's other faces.
    cells: &'static [&'static str],
}

struct Set {
    name: &'static str,
    initial: char,
    /// How many each piece has, and so the number of its orientations.
    stickers: u32,
}

const CORNERS: Set = Set { name: "CORNER", initial: 'c', stickers: 3 };
const EDGES: Set = Set { name: "EDGE", initial: 'e', stickers: 2 };
const CENTRES: Set = Set { name: "CENTRE", initial: 'm', stickers: 1 };
const TIPS: Set = Set { name: "TIP", initial: 't', stickers: 3 };

/// Neighbours are above, to the right, below and to the left. U and D come first, so that a corner's
/// twist is counted from them.
const CUBE: Solid = Solid(&[
    Face { letter: 'U', normal: [0.0, 1.0, 0.0], neighbours: "BRFL", paint: 0 },
    Face { letter: 'D', normal: [0.0, -1.0, 0.0], neighbours: "FRBL", paint: 3 },
    Face { letter: 'R', normal: [1.0, 0.0, 0.0], neighbours: "UBDF", paint: 1 },
    Face { letter: 'L', normal: [-1.0, 0.0, 0.0], neighbours: "UFDB", paint: 4 },
    Face { letter: 'F', normal: [0.0, 0.0, 1.0], neighbours: "URDL", paint: 2 },
    Face { letter: 'B', normal: [0.0, 0.0, -1.0], neighbours: "ULDR", paint: 5 },
]);
const CUBE_ROTATIONS: &[(&str, &str)] = &[("x", "R"), ("y", "U"), ("z", "F")];
const CUBE_NET: &[&str] = &[" U", "LFRB", " D"];

/// Neighbours are to the left, to the right and along the base.
const TETRAHEDRON: Solid = Solid(&[
    Face { letter: 'F', normal: [0.0, 0.333, 0.943], neighbours: "LRD", paint: 2 },
    Face { letter: 'R', normal: [0.816, 0.333, -0.471], neighbours: "FLD", paint: 5 },
    Face { letter: 'L', normal: [-0.816, 0.333, -0.471], neighbours: "RFD", paint: 1 },
    Face { letter: 'D', normal: [0.0, -1.0, 0.0], neighbours: "LRF", paint: 3 },
]);

static PUZZLES: [Twisty; 3] = [
    Twisty {
        name: "2x2x2",
        solid: CUBE,
        sets: &[CORNERS],
        moves: &[("U", "U"), ("R", "R"), ("F", "F"), ("D", "D"), ("L", "L"), ("B", "B")],
        spare: &["D", "L", "B"],
        rotations: CUBE_ROTATIONS,
        net: CUBE_NET,
        cells: &["c03 c01", "c23 c21"],
    },
    Twisty {
        name: "skewb",
        solid: CUBE,
        sets: &[CORNERS, CENTRES],
        moves: &[("R", "DRB"), ("U", "ULB"), ("L", "DLF"), ("B", "DLB")],
        spare: &[],
        rotations: CUBE_ROTATIONS,
        net: CUBE_NET,
        cells: &["c03 m c01", "m m m", "c23 m c21"],
    },
    Twisty {
        name: "pyraminx",
        solid: TETRAHEDRON,
        sets: &[EDGES, CORNERS, TIPS],
        moves: &[
            ("U", "FRL"),
            ("L", "FLD"),
            ("R", "FRD"),
            ("B", "RLD"),
            ("u", "FRL"),
            ("l", "FLD"),
            ("r", "FRD"),
            ("b", "RLD"),
        ],
        spare: &[],
        rotations: &[("y", "FRL"), ("Uv", "FRL"), ("Lv", "FLD"), ("Rv", "FRD"), ("Bv", "RLD")],
        net: &["LFR", " d"],
        cells: &[". . t01 . .", ". e0 c01 e1 .", "t02 c02 e2 c12 t12"],
    },
];

pub(crate) fn open(name: &str, settings: &Settings) -> Result<Option<TwsGoals>> {
    let Some(puzzle) = PUZZLES.iter().find(|puzzle| puzzle.name == name) else { return Ok(None) };
    let slots: Vec<_> = puzzle.sets.iter().map(|set| puzzle.solid.pieces(set.stickers)).collect();
    let text = puzzle.definition(&slots);
    let picture = Box::new(move |position: &[_], colour| puzzle.draw(&slots, position, colour));
    TwsGoals::held_any_way((name, &text), puzzle.spare, picture, settings).map(Some)
}

impl Twisty {
    /// In the `.tws` format.
    fn definition(&self, slots: &[Vec<Piece>]) -> String {
        let mut text = String::new();
        for (Set { name, stickers, .. }, pieces) in self.sets.iter().zip(slots) {
            let _ = writeln!(text, "Set {name} {} {stickers}", pieces.len());
        }
        text.push_str("Solved\nEnd\n");
        for turn @ (name, axis) in self.moves.iter().chain(self.rotations) {
            let axis: Piece = axis.chars().collect();
            let rows = |(set, pieces): (&Set, &Vec<Piece>)| {
                let is_reached = set.name == TIPS.name || name.starts_with(char::is_uppercase);
                let moves = |piece: &Piece| {
                    self.rotations.contains(turn) || is_reached && self.solid.is_near(piece, &axis)
                };
                (set.name, self.solid.turn(pieces, &axis, moves))
            };
            write_block(
                &mut text,
                &format!("MoveTransformation {name}"),
                self.sets.iter().zip(slots).map(rows),
            );
        }
        text
    }
}
