//! The 24 ways to hold a cube, as a group.

use std::sync::LazyLock;

use super::geometry::Face;
use super::held;
use super::moves::Turn;
use super::state::Cube;

/// A way to hold the cube, and so also the rotation that leads to it from [`HOME`](Self::HOME).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Holding(u8);

const COUNT: usize = 24;

struct Rotation {
    turns: &'static [Turn],
    pieces: Cube,
    centres: [Face; 6],
    /// This rotation followed by each of the others.
    products: [Holding; COUNT],
}

static ROTATIONS: LazyLock<Vec<Rotation>> = LazyLock::new(|| {
    let spellings: Vec<_> = held::rotations_with_top(&Face::ALL).collect();
    let all_centres: Vec<_> =
        spellings.iter().map(|turns| held::centres_after(Face::ALL, turns)).collect();
    let rotation = |(&turns, &centres): (&&'static [Turn], &[Face; 6])| Rotation {
        turns,
        pieces: turns.iter().fold(Cube::SOLVED, |cube, turn| cube.then(&turn.effect().pieces)),
        centres,
        products: std::array::from_fn(|next| {
            let product = held::centres_after(centres, spellings[next]);
            let place = all_centres.iter().position(|&known| known == product);
            Holding(place.expect("the rotations are a group") as u8)
        }),
    };
    spellings.iter().zip(&all_centres).map(rotation).collect()
});

impl Holding {
    /// No rotation. It is the least of the 24.
    pub(super) const HOME: Self = Self(0);

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (0..COUNT as u8).map(Self)
    }

    /// The holding that has these [`centres`](Self::centres).
    pub(super) fn of(centres: [Face; 6]) -> Self {
        Self::all().find(|it| it.centres() == centres).expect("moves only rotate the centres")
    }

    fn rotation(self) -> &'static Rotation {
        &ROTATIONS[usize::from(self.0)]
    }

    /// Its briefest spelling.
    pub(super) fn turns(self) -> &'static [Turn] {
        self.rotation().turns
    }

    /// How the corners and edges move in space.
    pub(super) fn pieces(self) -> &'static Cube {
        &self.rotation().pieces
    }

    /// For each side, the side from which its centre comes.
    pub(super) fn centres(self) -> [Face; 6] {
        self.rotation().centres
    }

    pub(super) fn then(self, next: Self) -> Self {
        self.rotation().products[usize::from(next.0)]
    }

    /// The holding after a move has carried the centres.
    pub(super) fn after(self, turn: Turn) -> Self {
        self.then(Self::of(turn.effect().centres))
    }

    pub(super) fn inverse(self) -> Self {
        Self::all().find(|&it| self.then(it) == Self::HOME).expect("the rotations are a group")
    }

    /// The name that the same physical turn has after this rotation.
    pub(super) fn rename(self, turn: Turn) -> Turn {
        self.rotation().turns.iter().fold(turn, |turn, &part| turn.after(part))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_and_renamed_turns_agree_with_the_pieces() {
        assert_eq!(*Holding::HOME.pieces(), Cube::SOLVED);
        for first in Holding::all() {
            for next in Holding::all() {
                assert_eq!(*first.then(next).pieces(), first.pieces().then(next.pieces()));
            }
            for turn in Turn::all() {
                let renamed = &first.rename(turn).effect().pieces;
                assert_eq!(turn.effect().pieces.then(first.pieces()), first.pieces().then(renamed));
            }
        }
    }
}
