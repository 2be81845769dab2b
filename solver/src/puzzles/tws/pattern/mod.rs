//! Patterns, which keep track of some pieces and forget the rest, and their tables.
//!
//! A [`Pattern`] is dealt into two halves ([`split`]), each half is numbered as a [`coordinate`],
//! and the table is the matrix of the two ([`layout`]). A move permutes the matrix's rows and its
//! columns, which [`blocks`] does 64 bits at a time.

mod blocks;
pub(super) mod choice;
mod coordinate;
pub(super) mod layout;
mod names;
pub(super) mod proof;
pub(super) mod split;
pub(super) mod table;
mod transpose;

pub(super) use blocks::Blocks;

use super::{Definition, Position, Set, WILD};

/// What a pattern knows about the pieces with one label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Track {
    Nothing,
    /// Their orientations, without telling them from the set's other such pieces.
    Twist,
    Place,
    Both,
}

impl Track {
    pub(super) const ALL: [Self; 4] = [Self::Nothing, Self::Twist, Self::Place, Self::Both];

    pub(super) fn has_place(self) -> bool {
        matches!(self, Self::Place | Self::Both)
    }

    pub(super) fn has_twist(self) -> bool {
        matches!(self, Self::Twist | Self::Both)
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self::ALL[self as usize | other as usize]
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self::ALL[self as usize & other as usize]
    }
}

/// The pieces of a set that a pattern cannot tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Class {
    Blank,
    /// All whose orientation alone is tracked.
    Twisted,
    Label(u8),
}

/// All that a pattern sees of one piece: its class, and its twist if that is tracked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Look {
    pub(super) class: Class,
    pub(super) twist: Option<u8>,
}

impl Look {
    /// A number that differs between different looks in one set.
    pub(super) fn code(self) -> u16 {
        let twist = u16::from(self.twist.unwrap_or(0));
        match self.class {
            Class::Blank => 0,
            Class::Twisted => 128 + twist,
            Class::Label(label) => 256 + 128 * u16::from(label) + twist,
        }
    }
}

/// An abstraction of the puzzle: a [`Track`] for each label, indexed by [`Set::piece`]. It never
/// tracks the twist of a piece that has no orientation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pattern(pub(super) Vec<Track>);

impl Pattern {
    pub(super) fn empty(definition: &Definition) -> Self {
        Self(vec![Track::Nothing; definition.moduli.len()])
    }

    pub(super) fn whole(definition: &Definition) -> Self {
        let mut pattern = Self::empty(definition);
        for set in &definition.sets {
            for slot in set.slots.clone() {
                let is_oriented = set.modulus > 1 && definition.goal.twists[slot] != WILD;
                let track = if is_oriented { Track::Both } else { Track::Place };
                pattern.add(set, definition.goal.labels[slot], track);
            }
        }
        pattern
    }

    pub(super) fn track(&self, set: &Set, label: u8) -> Track {
        self.0[set.piece(label)]
    }

    pub(super) fn add(&mut self, set: &Set, label: u8, track: Track) {
        self.0[set.piece(label)] = self.track(set, label).or(track);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().all(|&track| track == Track::Nothing)
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, &b)| a.and(b)).collect())
    }

    pub(super) fn or(&self, other: &Self) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(a, &b)| a.or(b)).collect())
    }

    pub(super) fn look(&self, set: &Set, label: u8, twist: u8) -> Look {
        let track = self.track(set, label);
        let class = match track {
            Track::Nothing => Class::Blank,
            Track::Twist => Class::Twisted,
            Track::Place | Track::Both => Class::Label(label),
        };
        Look { class, twist: track.has_twist().then_some(twist) }
    }

    pub(super) fn look_at(&self, set: &Set, position: &Position, slot: usize) -> Look {
        self.look(set, position.labels[slot], position.twists[slot])
    }

    /// Whether positions that look alike through `finer` also look alike through this pattern.
    /// Only then is its table admissible for the goal `finer`.
    pub(super) fn is_coarser_than(&self, finer: &Self, definition: &Definition) -> bool {
        let keeps_merged = |set: &Set| {
            let merged = set.ranks().filter(|&label| finer.track(set, label) == Track::Twist);
            let tracks: Vec<Track> = merged.map(|label| self.track(set, label)).collect();
            tracks.iter().all(|&track| track == tracks[0])
        };
        self.and(finer) == *self && definition.sets.iter().all(keeps_merged)
    }
}
