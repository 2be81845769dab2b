//! The eight stages, and the steps into which they divide.
//!
//! Goals are stated relative to the centres. Until stage 7 the side centres do not matter, so
//! the top and bottom layers may be turned together against them.

use std::fmt::{self, Write};
use std::ops::Range;

use super::pattern::{Pattern, Tracking};
use crate::puzzles::cube::{Cube, Face, HeldCube, Layers, Turn, orientation_of, piece_of};

/// The edges that a step on the top or the bottom places. The whole cube is rotated until the edge
/// to be placed is this one, so the other three sides need no tasks of their own.
const TOP_FRONT: usize = 1;
const BOTTOM_FRONT: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    TopX,
    BottomX,
    Corners,
    TopEdges,
    BottomEdges,
    LastTopEdge,
    MiddlePlaces,
    MiddleFlips,
}

/// How the top and bottom layers must stand when a step ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Finish {
    /// In any position, since the next step's set-up turns them again.
    Loose,
    /// Matching each other.
    Together,
    /// Matching each other and the side centres.
    Centred,
}

/// One thing to achieve, such as one more edge, without undoing what is done.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    /// What is right before the task, but for turns of the top and bottom layers.
    pub(super) kept: Pattern,
    /// What is right after it.
    pub(super) wanted: Pattern,
    /// In a stage that chooses an edge, the edges that are kept, as [`matched_edges`] gives them.
    pub(super) edges_done: u8,
    pub(super) finish: Finish,
}

impl Stage {
    pub(super) const ALL: [Self; 8] = [
        Self::TopX,
        Self::BottomX,
        Self::Corners,
        Self::TopEdges,
        Self::BottomEdges,
        Self::LastTopEdge,
        Self::MiddlePlaces,
        Self::MiddleFlips,
    ];

    /// The stage's number, from 1.
    pub(super) fn number(self) -> usize {
        self as usize + 1
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::TopX => "top X",
            Self::BottomX => "bottom X",
            Self::Corners => "corners",
            Self::TopEdges => "three top edges",
            Self::BottomEdges => "bottom edges",
            Self::LastTopEdge => "last top edge",
            Self::MiddlePlaces => "place the middle edges",
            Self::MiddleFlips => "orient the middle edges",
        }
    }

    pub(super) fn goal(self) -> &'static str {
        match self {
            Self::TopX => "the four top corners show the top centre's colour upward",
            Self::BottomX => "the four bottom corners show the bottom centre's colour downward",
            Self::Corners => "all eight corners are right relative to each other",
            Self::TopEdges => "three top edges match their corners; the fourth place is the hole",
            Self::BottomEdges => "the four bottom edges match their corners",
            Self::LastTopEdge => "the hole is filled, so top and bottom are complete",
            Self::MiddlePlaces => {
                "the side centres match the corners and the middle edges are in place"
            }
            Self::MiddleFlips => "the middle edges are oriented: the cube is solved",
        }
    }

    /// The single turns that may be made between sequences. Stage 1 has nothing else.
    pub(super) fn set_up_turns(self) -> Vec<Turn> {
        let is_level = |turn: &Turn| matches!(turn.face(), Face::U | Face::D);
        match self {
            Self::TopX => Turn::face_turns().collect(),
            Self::BottomX | Self::Corners => Turn::face_turns().filter(is_level).collect(),
            _ => Turn::all()
                .filter(|turn| matches!(turn.layers(), Layers::Outer | Layers::Slice))
                .filter(is_level)
                .collect(),
        }
    }

    /// The faces that may be on top while one of the stage's sequences is made.
    pub(super) fn tops(self) -> &'static [Face] {
        match self {
            Self::BottomX | Self::Corners => &[Face::U, Face::D],
            _ => &[Face::U],
        }
    }

    /// The stage's steps in order, each as the tasks among which the solver may choose.
    pub(super) fn steps(self) -> Vec<Vec<Task>> {
        let top_x = Pattern::NOTHING.with_corners(0..4, Tracking::LayerAndTwist);
        let both_xs = Pattern::NOTHING.with_corners(0..8, Tracking::LayerAndTwist);
        let two_layers = Pattern::CORNERS.with_edges(0..8, Tracking::Full);
        let placed = two_layers.with_edges(8..12, Tracking::Place);
        let single =
            |kept, wanted, finish| vec![vec![Task { kept, wanted, edges_done: 0, finish }]];
        match self {
            Self::TopX => single(Pattern::NOTHING, top_x, Finish::Loose),
            Self::BottomX => single(top_x, both_xs, Finish::Loose),
            Self::Corners => single(both_xs, Pattern::CORNERS, Finish::Together),
            Self::TopEdges => {
                (0..3).map(|done| edge_tasks(TOP_FRONT, done, 0, done == 2)).collect()
            }
            Self::BottomEdges => {
                (0..4).map(|done| edge_tasks(BOTTOM_FRONT, 3, done, done == 3)).collect()
            }
            Self::LastTopEdge => vec![edge_tasks(TOP_FRONT, 3, 4, true)],
            Self::MiddlePlaces => single(two_layers, placed, Finish::Centred),
            Self::MiddleFlips => {
                single(placed, placed.with_edges(8..12, Tracking::Full), Finish::Centred)
            }
        }
    }

    /// Whether a step could start with any of the four sides as its front.
    pub(super) fn chooses_an_edge(self) -> bool {
        matches!(self, Self::TopEdges | Self::BottomEdges | Self::LastTopEdge)
    }

    /// Appends the words by which a person recognises the case, such as `2 matched pairs`. The cube
    /// must be held as its task expects.
    pub(super) fn recognise(self, held: &HeldCube, text: &mut String) {
        let Cube { corners, edges } = &held.cube;
        let upright = |cubies: &[u8], pieces: Range<usize>| {
            let counts =
                |&&cubie: &&u8| pieces.contains(&piece_of(cubie)) && orientation_of(cubie) == 0;
            cubies.iter().filter(counts).count()
        };
        let (count, noun, rest) = match self {
            Self::TopX => (upright(&corners[..4], 0..4), "corner", " of the X"),
            Self::BottomX => (upright(&corners[4..], 4..8), "corner", " of the X"),
            Self::Corners => (matched_pairs(*corners), "matched pair", ""),
            Self::MiddleFlips => (4 - upright(&edges[8..], 8..12), "flipped edge", ""),
            Self::MiddlePlaces => return text.push_str("middle layer"),
            Self::TopEdges | Self::BottomEdges | Self::LastTopEdge => {
                let layer = if self == Self::BottomEdges { Face::D } else { Face::U };
                text.push_str("edge ");
                return text.extend([layer, Face::F].map(|face| held.centres[face.index()]));
            }
        };
        let _ = write!(text, "{count} {noun}{}{rest}", if count == 1 { "" } else { "s" });
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "stage {} ({})", self.number(), self.name())
    }
}

/// The tasks that place `edge` when so many other top and bottom edges are done.
fn edge_tasks(edge: usize, top_done: u32, bottom_done: u32, ends_stage: bool) -> Vec<Task> {
    let finish = if ends_stage { Finish::Together } else { Finish::Loose };
    (0..=u8::MAX)
        .filter(|done| {
            (done & 0x0f).count_ones() == top_done && (done >> 4).count_ones() == bottom_done
        })
        .filter(|done| done & (1 << edge) == 0)
        .map(|done| {
            let kept = Pattern::CORNERS
                .with_edges((0..8).filter(|edge| done & (1 << edge) != 0), Tracking::Full);
            Task { kept, wanted: kept.with_edges([edge], Tracking::Full), edges_done: done, finish }
        })
        .collect()
}

/// The top and bottom edges that match their corners, a bit for each, once those are right.
///
/// A layer numbers its corners and its edges in the same direction, so turning it shifts both alike.
pub(super) fn matched_edges(cube: &Cube) -> u8 {
    (0..8).fold(0, |matched, slot| {
        let first = slot / 4 * 4;
        let edge = first + (slot + piece_of(cube.corners[first])) % 4;
        matched | (u8::from(usize::from(cube.edges[slot]) == edge) << edge)
    })
}

/// The number of neighbouring corners in one layer that show the same colour on their shared side.
///
/// With both X's made, that is so just when the second corner is the one that follows the first.
fn matched_pairs(corners: [u8; 8]) -> usize {
    let next_in_layer = |corner: usize| corner / 4 * 4 + (corner + 1) % 4;
    let piece = |slot: usize| piece_of(corners[slot]);
    (0..8).filter(|&slot| piece(next_in_layer(slot)) == next_in_layer(piece(slot))).count()
}
