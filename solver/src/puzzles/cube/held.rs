//! A cube in someone's hands: its pieces, and which colour is on which side.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::facelets::Layout;
use super::holding::Holding;
use super::reader::CubeReader;
use super::{Cube, Face, Layers, Turn, facelets, notation};
use crate::error::Error;
use crate::input::{Column, Reader};

/// The symbol of the centre on each side, in the order of [`Face::ALL`].
pub(super) type Centres = [char; 6];

/// The centres of a cube whose colours were not given: each is named after the side on which it
/// starts.
pub(super) const FACE_LETTERS: Centres = ['U', 'R', 'F', 'D', 'L', 'B'];

/// A Rubik's cube as it is held.
///
/// The pieces are always described relative to the centres where they now are, so face turns that
/// solve them solve the cube in the hand, whatever slices and rotations came before.
///
/// It is parsed from a scramble or from 54 facelets, and is displayed as facelets.
///
/// ```
/// let cube: patdb::HeldCube = "[R, U] M2".parse()?;
/// assert_eq!(cube.to_string().parse::<patdb::HeldCube>()?, cube);
/// # Ok::<(), patdb::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct HeldCube {
    pub(super) cube: Cube,
    pub(super) centres: Centres,
    /// How the centres have been carried since the pieces of a partial goal were named. Only such
    /// a goal keeps count of it, and a cube that is read has none.
    pub(super) drift: Holding,
    /// Under `--neutral`, a bit for each way to hold it that lacks one of the moves made so far.
    pub(super) ruled_out: u32,
}

impl From<Cube> for HeldCube {
    fn from(cube: Cube) -> Self {
        Self { cube, ..Self::SOLVED }
    }
}

impl FromStr for HeldCube {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let reader: &mut dyn Reader<Self> = &mut CubeReader::new(Layout::default());
        reader.whole(text, Column::State).map_err(Error::Invalid)
    }
}

impl fmt::Display for HeldCube {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&facelets::format(self, Layout::default()))
    }
}

impl fmt::Debug for HeldCube {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "HeldCube({self})")
    }
}

impl HeldCube {
    /// The solved cube.
    pub const SOLVED: Self =
        Self { cube: Cube::SOLVED, centres: FACE_LETTERS, drift: Holding::HOME, ruled_out: 0 };

    pub(super) fn is_solved(&self) -> bool {
        self.cube == Cube::SOLVED
    }

    #[inline]
    pub(super) fn turned(&self, turn: Turn) -> Self {
        let effect = turn.effect();
        let cube = self.cube.then(&effect.pieces);
        if turn.layers() == Layers::Outer {
            return Self { cube, ..*self };
        }
        Self {
            cube: effect.renaming.then(&cube),
            centres: centres_after(self.centres, &[turn]),
            ..*self
        }
    }

    pub(super) fn after(&self, turns: &[Turn]) -> Self {
        turns.iter().fold(*self, |cube, &turn| cube.turned(turn))
    }

    /// The rotations that bring a cube with these centres into the way that this one is held.
    pub(super) fn rotations_from(&self, centres: Centres) -> String {
        notation::format(rotation_between(centres, self.centres))
    }

    /// The same cube, held so that its centres are at `centres`.
    pub(super) fn held_with(&self, centres: Centres) -> Self {
        self.after(rotation_between(self.centres, centres))
    }
}

/// What is on each side's centre after some moves.
pub(super) fn centres_after<T: Copy>(centres: [T; 6], turns: &[Turn]) -> [T; 6] {
    turns
        .iter()
        .fold(centres, |centres, turn| turn.effect().centres.map(|from| centres[from.index()]))
}

/// A way to turn the whole cube.
struct Rotation {
    /// At most two of `x`, `y` and `z`.
    turns: Vec<Turn>,
    /// The sides from which the new top and the new front come.
    top_and_front: [Face; 2],
}

/// The 24 rotations, each spelled as briefly as it can be.
static ROTATIONS: LazyLock<Vec<Rotation>> = LazyLock::new(|| {
    let singles = Turn::all().filter(|turn| turn.is_rotation());
    let pairs =
        singles.clone().flat_map(|first| singles.clone().map(move |next| vec![first, next]));
    let mut rotations = Vec::<Rotation>::new();
    for turns in [Vec::new()].into_iter().chain(singles.clone().map(|turn| vec![turn])).chain(pairs)
    {
        let top_and_front = [Face::U, Face::F]
            .map(|side| turns.iter().rfold(side, |side, turn| turn.effect().centres[side.index()]));
        if rotations.iter().all(|known| known.top_and_front != top_and_front) {
            rotations.push(Rotation { turns, top_and_front });
        }
    }
    rotations
});

/// The rotations that bring each of `tops` to the top, with each of the four fronts.
pub(super) fn rotations_with_top(tops: &[Face]) -> impl Iterator<Item = &'static [Turn]> {
    let rotations = ROTATIONS.iter().filter(|rotation| tops.contains(&rotation.top_and_front[0]));
    rotations.map(|rotation| rotation.turns.as_slice())
}

/// The shortest rotation from one way of holding a cube to another way of holding the same cube.
pub(super) fn rotation_between(from: Centres, to: Centres) -> &'static [Turn] {
    let wanted = [to[Face::U.index()], to[Face::F.index()]];
    let fits =
        |rotation: &&Rotation| rotation.top_and_front.map(|side| from[side.index()]) == wanted;
    &ROTATIONS.iter().find(fits).expect("both are holds of one cube").turns
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::cube::notation::parse;

    fn after(moves: &str) -> HeldCube {
        HeldCube::SOLVED.after(&parse(moves).unwrap())
    }

    #[test]
    fn slices_and_wide_turns_are_face_turns_and_a_rotation() {
        for (turn, parts) in [
            ("M", "R L' x'"),
            ("E", "U D' y'"),
            ("S", "F' B z"),
            ("Rw", "L x"),
            ("d'", "U' y"),
            ("b2", "F2 z2"),
        ] {
            assert_eq!(
                after(&format!("F R' D {turn}")),
                after(&format!("F R' D {parts}")),
                "{turn}"
            );
        }
    }

    #[test]
    fn the_pieces_are_relative_to_the_cube_as_held() {
        assert!(after("x y2 z'").is_solved());
        assert_eq!(after("F x").cube, after("U").cube);
        assert_eq!(after("x").centres, ['F', 'R', 'D', 'B', 'L', 'U']);
    }

    #[test]
    fn a_cube_can_be_brought_back_from_all_24_holds() {
        let cube = after("R U F'");
        assert_eq!(rotations_with_top(&Face::ALL).count(), 24);
        for rotation in rotations_with_top(&Face::ALL) {
            assert_eq!(cube.after(rotation).held_with(cube.centres), cube);
        }
    }

    #[test]
    fn a_renamed_turn_is_the_same_physical_turn() {
        let cube = after("R U F'");
        for rotation in Turn::all().filter(|turn| turn.is_rotation()) {
            for turn in Turn::all() {
                let renamed = turn.after(rotation);
                assert_eq!(cube.after(&[turn, rotation]), cube.after(&[rotation, renamed]));
            }
        }
    }
}
