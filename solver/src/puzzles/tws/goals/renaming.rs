//! Other names for a puzzle's pieces, under which one position looks like another.

use super::super::{Definition, Position, WILD, add_twists};

/// For each piece, by its [number](super::super::Set::piece), a new label and a twist to add. Moves
/// act on slots, so it makes no difference whether they come before a renaming or after it.
pub(super) struct Renaming(Vec<(u8, u8)>);

impl Renaming {
    /// The renaming that makes `from` look like `to`, unless they have identical pieces, or pieces
    /// without an orientation, in different places.
    pub(super) fn between(definition: &Definition, from: &Position, to: &Position) -> Option<Self> {
        let mut names = vec![None; definition.moduli.len()];
        for set in &definition.sets {
            for slot in set.slots.clone() {
                let twist =
                    (to.twist_or_zero(slot) + set.modulus - from.twist_or_zero(slot)) % set.modulus;
                let name = (to.labels[slot], twist);
                let is_alike = (from.twists[slot] == WILD) == (to.twists[slot] == WILD);
                if !is_alike || *names[set.piece(from.labels[slot])].get_or_insert(name) != name {
                    return None;
                }
            }
        }
        Some(Self(names.into_iter().map(Option::unwrap_or_default).collect()))
    }

    /// The new label and twist of the piece in a slot.
    pub(super) fn piece_at(
        &self,
        definition: &Definition,
        position: &Position,
        slot: usize,
    ) -> (u8, u8) {
        let set = definition.set_of(slot);
        let (label, more) = self.0[set.piece(position.labels[slot])];
        match position.twists[slot] {
            WILD => (label, WILD),
            twist => (label, add_twists(twist, more, set.modulus)),
        }
    }

    pub(super) fn apply(&self, definition: &Definition, position: &Position) -> Position {
        let slots = 0..position.labels.len();
        let (labels, twists) = slots.map(|slot| self.piece_at(definition, position, slot)).unzip();
        Position { labels, twists }
    }
}
