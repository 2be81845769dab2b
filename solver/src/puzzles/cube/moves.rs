//! Every move of standard notation: face turns, wide turns, slice turns and rotations.

use std::fmt;

use super::{Cube, FACE_TURN_COUNT, Face};

/// How much of the cube a move turns, counted from the face that gives it its direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layers {
    /// The face alone: `R`.
    Outer,
    /// The face and the slice behind it: `Rw`.
    Wide,
    /// The slice alone: `M`.
    Slice,
    /// The whole cube: `x`.
    All,
}

/// The faces whose direction `M`, `E` and `S` follow.
const SLICE_FACES: [Face; 3] = [Face::L, Face::D, Face::F];
/// The faces whose direction `x`, `y` and `z` follow.
const ROTATION_FACES: [Face; 3] = [Face::R, Face::U, Face::F];

/// A move. Its index is three times its letter's, plus its clockwise quarters less one. The
/// letters run `U R F D L B`, the six wide turns, `M E S` and `x y z`, so face turns come first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Turn(u8);

impl Turn {
    pub(super) const COUNT: u8 = 54;

    pub(super) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..Self::COUNT).map(Self)
    }

    pub(super) fn face_turns() -> impl Iterator<Item = Self> + Clone {
        Self::all().take(FACE_TURN_COUNT)
    }

    pub(super) fn from_index(index: u16) -> Option<Self> {
        u8::try_from(index).ok().filter(|&index| index < Self::COUNT).map(Self)
    }

    /// Turns `layers` by 1 to 3 quarters, clockwise as seen from `face`.
    pub(super) fn new(layers: Layers, face: Face, quarters: u8) -> Self {
        debug_assert!((1..=3).contains(&quarters));
        let (first_letter, faces): (u8, &[Face]) = match layers {
            Layers::Outer => (0, &Face::ALL),
            Layers::Wide => (6, &Face::ALL),
            Layers::Slice => (12, &SLICE_FACES),
            Layers::All => (15, &ROTATION_FACES),
        };
        match (first_letter..).zip(faces).find(|&(_, &named)| named == face) {
            Some((letter, _)) => Self(letter * 3 + quarters - 1),
            None => Self::new(layers, face.opposite(), 4 - quarters),
        }
    }

    /// The clockwise quarter turn that a letter names. `r` is the wide turn `Rw`.
    pub(super) fn from_letter(letter: char) -> Option<Self> {
        let letter = if matches!(letter, 'X'..='Z') { letter.to_ascii_lowercase() } else { letter };
        "URFDLBurfdlbMESxyz".find(letter).map(|place| Self(place as u8 * 3))
    }

    pub(super) const fn layers(self) -> Layers {
        match self.0 / 3 {
            0..6 => Layers::Outer,
            6..12 => Layers::Wide,
            12..15 => Layers::Slice,
            _ => Layers::All,
        }
    }

    /// The face from which the move is seen to go clockwise.
    pub(super) const fn face(self) -> Face {
        let letter = self.0 as usize / 3;
        match self.layers() {
            Layers::Outer | Layers::Wide => Face::ALL[letter % 6],
            Layers::Slice => SLICE_FACES[letter % 3],
            Layers::All => ROTATION_FACES[letter % 3],
        }
    }

    pub(super) const fn quarters(self) -> u8 {
        self.0 % 3 + 1
    }

    pub(super) const fn is_rotation(self) -> bool {
        matches!(self.layers(), Layers::All)
    }

    /// The same layers turned by any number of quarters; `None` if that is whole turns.
    pub(super) fn with_quarters(self, quarters: u8) -> Option<Self> {
        (quarters % 4).checked_sub(1).map(|power| Self(self.0 / 3 * 3 + power))
    }

    pub(super) const fn inverse(self) -> Self {
        Self(self.0 / 3 * 3 + 3 - self.quarters())
    }

    /// Where the centre on `side` is after this move.
    pub(super) const fn carries_centre(self, mut side: Face) -> Face {
        let mut quarter = 0;
        while quarter < self.quarters() && !matches!(self.layers(), Layers::Outer) {
            side = side.turned_about(self.face());
            quarter += 1;
        }
        side
    }

    /// The name that the same physical turn has once the cube has been turned by `rotation`.
    pub(super) fn after(self, rotation: Self) -> Self {
        Self::new(self.layers(), rotation.carries_centre(self.face()), self.quarters())
    }

    pub(super) fn effect(self) -> &'static Effect {
        &EFFECTS[usize::from(self.0)]
    }

    /// Appends the move's name.
    #[inline]
    pub(super) fn write(self, text: &mut String) {
        text.push(char::from(b"URFDLBURFDLBMESxyz"[usize::from(self.0 / 3)]));
        if self.layers() == Layers::Wide {
            text.push('w');
        }
        match self.quarters() {
            1 => {}
            2 => text.push('2'),
            _ => text.push('\''),
        }
    }

    fn shares_axis_with(self, other: Self) -> bool {
        self.face() == other.face() || self.face() == other.face().opposite()
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = String::new();
        self.write(&mut name);
        formatter.write_str(&name)
    }
}

impl fmt::Debug for Turn {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

/// What a move does to a cube that is described relative to its centres.
#[derive(Clone, Copy)]
pub(super) struct Effect {
    /// How the corners and edges move in space.
    pub(super) pieces: Cube,
    /// Pieces are named relative to the centres, so a move that carries centres renames them.
    /// Composing this in front of the cube does that.
    pub(super) renaming: Cube,
    /// For each side, the side from which its centre comes.
    pub(super) centres: [Face; 6],
}

static EFFECTS: [Effect; Turn::COUNT as usize] = {
    let rest = Effect { pieces: Cube::SOLVED, renaming: Cube::SOLVED, centres: Face::ALL };
    let mut effects = [rest; Turn::COUNT as usize];
    let mut index = 0;
    while index < Turn::COUNT {
        effects[index as usize] = effect_of(Turn(index));
        index += 1;
    }
    effects
};

const fn effect_of(turn: Turn) -> Effect {
    let (nearest, farthest) = match turn.layers() {
        Layers::Outer => (1, 1),
        Layers::Wide => (1, 0),
        Layers::Slice => (0, 0),
        Layers::All => (1, -1),
    };
    let (mut pieces, mut rotation) = (Cube::SOLVED, Cube::SOLVED);
    let mut quarter = 0;
    while quarter < turn.quarters() {
        pieces = pieces.then(&Cube::quarter_turn(turn.face(), nearest, farthest));
        if farthest <= 0 {
            rotation = rotation.then(&Cube::quarter_turn(turn.face(), 1, -1));
        }
        quarter += 1;
    }
    let mut centres = Face::ALL;
    let mut side = 0;
    while side < centres.len() {
        centres[turn.carries_centre(Face::ALL[side]).index()] = Face::ALL[side];
        side += 1;
    }
    Effect { pieces, renaming: rotation.inverse(), centres }
}

/// The number of moves, where a slice or a wide turn is one and a rotation none.
pub(super) fn length(turns: &[Turn]) -> usize {
    turns.iter().filter(|turn| !turn.is_rotation()).count()
}

/// Appends a move, merging it into an earlier turn of the same layers if nothing stands between
/// them but rotations and other turns about the same axis: `U D U` is `U2 D`, `R y F` is `R2 y`.
pub(super) fn push_cancelling(turns: &mut Vec<Turn>, turn: Turn) {
    let mut probe = turn;
    for place in (0..turns.len()).rev() {
        let earlier = turns[place];
        if (earlier.layers(), earlier.face()) == (probe.layers(), probe.face()) {
            match earlier.with_quarters(earlier.quarters() + probe.quarters()) {
                Some(merged) => turns[place] = merged,
                None => drop(turns.remove(place)),
            }
            return;
        }
        if !earlier.shares_axis_with(probe) {
            if !earlier.is_rotation() || probe.is_rotation() {
                break;
            }
            probe = probe.after(earlier.inverse());
        }
    }
    turns.push(turn);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::cube::notation::{format, parse};

    #[test]
    fn a_turn_is_rebuilt_from_its_parts() {
        for turn in Turn::all() {
            assert_eq!(Turn::new(turn.layers(), turn.face(), turn.quarters()), turn);
            assert_eq!(turn.effect().pieces.inverse(), turn.inverse().effect().pieces);
        }
        assert_eq!(Turn::new(Layers::Slice, Face::R, 1).to_string(), "M'");
    }

    #[test]
    fn moves_cancel_across_their_axis_and_across_rotations() {
        for (moves, expected) in [
            ("R U U' R", "R2"),
            ("U D E U", "U2 D E"),
            ("R y F", "R2 y"),
            ("R y R", "R y R"),
            ("y U y'", "U"),
            ("x y x", "x y x"),
            ("M y S", "y"),
        ] {
            let mut turns = Vec::new();
            parse(moves).unwrap().into_iter().for_each(|turn| push_cancelling(&mut turns, turn));
            assert_eq!(format(&turns), expected, "{moves}");
        }
    }
}
