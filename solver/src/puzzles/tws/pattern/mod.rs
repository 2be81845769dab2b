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

use std::collections::HashMap;

pub(super) use blocks::Blocks;

use super::{Definition, Position, Set, WILD};

/// What a pattern knows about the pieces with one label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Track {
    Nothing,
    /// Their orientations, without telling them from the other pieces of their group.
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
    /// One group of those whose orientation alone is tracked, by its [number](Pattern::groups).
    Twisted(u8),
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
            Class::Twisted(0) => 128 + twist,
            Class::Twisted(label) | Class::Label(label) => 256 + 128 * u16::from(label) + twist,
        }
    }
}

/// An abstraction of the puzzle: a [`Track`] for each label, indexed by [`Set::piece`]. It never
/// tracks the twist of a piece that has no orientation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pattern {
    pub(super) tracks: Vec<Track>,
    /// The group of each label that has [`Track::Twist`], and 0 for the others. A set's first group
    /// is 0, and each later one is numbered by its least label.
    pub(super) groups: Vec<u8>,
}

impl Pattern {
    /// The pattern with these tracks, and at most one group in each set.
    pub(super) fn new(tracks: Vec<Track>) -> Self {
        Self { groups: vec![0; tracks.len()], tracks }
    }

    pub(super) fn empty(definition: &Definition) -> Self {
        Self::new(vec![Track::Nothing; definition.moduli.len()])
    }

    /// The same tracks, with two labels of a set in one group just if their `keys` are equal.
    pub(super) fn grouped_by(mut self, keys: &[impl PartialEq], definition: &Definition) -> Self {
        for set in &definition.sets {
            let key = |label: u8| &keys[set.piece(label)];
            let mut leasts = Vec::new();
            for label in set.ranks().filter(|&label| self.tracks[set.piece(label)] == Track::Twist)
            {
                let known = leasts.iter().copied().find(|&least| key(least) == key(label));
                leasts.extend(known.is_none().then_some(label));
                let least = known.unwrap_or(label);
                self.groups[set.piece(label)] = if least == leasts[0] { 0 } else { least };
            }
        }
        self
    }

    pub(super) fn class(&self, set: &Set, label: u8) -> Class {
        match self.track(set, label) {
            Track::Nothing => Class::Blank,
            Track::Twist => Class::Twisted(self.groups[set.piece(label)]),
            Track::Place | Track::Both => Class::Label(label),
        }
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
        self.tracks[set.piece(label)]
    }

    pub(super) fn add(&mut self, set: &Set, label: u8, track: Track) {
        self.tracks[set.piece(label)] = self.track(set, label).or(track);
    }

    /// Small patterns from which to build any within this one: for each set its pieces, then their
    /// places alone, and then all their twists.
    pub(super) fn parts(&self, definition: &Definition) -> Vec<Self> {
        let mut parts: Vec<Self> = Vec::new();
        for set in &definition.sets {
            let singles = |track| set.ranks().map(move |label| (label..label + 1, track));
            let twists = (set.ranks(), Track::Twist);
            for (labels, track) in singles(Track::Both).chain(singles(Track::Place)).chain([twists])
            {
                let mut part = Self::empty(definition);
                labels.for_each(|label| part.add(set, label, track.and(self.track(set, label))));
                if !part.is_empty() && !parts.contains(&part) {
                    parts.push(part);
                }
            }
        }
        parts
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tracks.iter().all(|&track| track == Track::Nothing)
    }

    /// What both track. Like [`or`](Self::or), it merges each set's groups.
    pub(super) fn and(&self, other: &Self) -> Self {
        Self::new(self.tracks.iter().zip(&other.tracks).map(|(a, &b)| a.and(b)).collect())
    }

    pub(super) fn or(&self, other: &Self) -> Self {
        Self::new(self.tracks.iter().zip(&other.tracks).map(|(a, &b)| a.or(b)).collect())
    }

    pub(super) fn look(&self, set: &Set, label: u8, twist: u8) -> Look {
        let twist = self.track(set, label).has_twist().then_some(twist);
        Look { class: self.class(set, label), twist }
    }

    pub(super) fn look_at(&self, set: &Set, position: &Position, slot: usize) -> Look {
        self.look(set, position.labels[slot], position.twists[slot])
    }

    /// Whether positions that look alike through `finer` also look alike through this pattern.
    /// Only then is its table admissible for the goal `finer`.
    pub(super) fn is_coarser_than(&self, finer: &Self, definition: &Definition) -> bool {
        let keeps_merged = |set: &Set| {
            let mut images = HashMap::new();
            set.ranks().all(|label| {
                let class = self.class(set, label);
                *images.entry(finer.class(set, label)).or_insert(class) == class
            })
        };
        self.and(finer).tracks == self.tracks && definition.sets.iter().all(keeps_merged)
    }
}
