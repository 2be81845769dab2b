//! What a definition file says, with its aliases and sequences resolved.

use std::fmt;
use std::ops::Range;

use super::notation::Notation;
use super::{Position, Power, Role, WILD};

/// Slots whose pieces mix only with each other.
#[derive(Clone, Debug)]
pub(super) struct Set {
    pub(super) name: String,
    pub(super) slots: Range<usize>,
    /// The number of orientations that a piece has.
    pub(super) modulus: u8,
    /// The goal's different labels in rising order, as written but counted from 0.
    pub(super) labels: Vec<u8>,
}

impl Set {
    /// A number for the pieces with this label that no other set uses.
    pub(super) fn piece(&self, label: u8) -> usize {
        self.slots.start + usize::from(label)
    }

    /// The set's labels as positions hold them: each as its index in `labels`.
    pub(super) fn ranks(&self) -> Range<u8> {
        0..self.labels.len() as u8
    }
}

/// An `Illegal` rule: no move may leave this label in this slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ban {
    pub(super) slot: usize,
    pub(super) label: u8,
}

#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub(super) sets: Vec<Set>,
    /// The modulus of each slot's set.
    pub(super) moduli: Vec<u8>,
    pub(super) goal: Position,
    pub(super) notation: Notation,
    /// Sorted.
    pub(super) bans: Vec<Ban>,
}

impl Definition {
    pub(super) fn set_of(&self, slot: usize) -> &Set {
        &self.sets[self.sets.partition_point(|set| set.slots.end <= slot)]
    }

    /// The slot as the file counts it, for messages.
    pub(super) fn slot_name(&self, slot: usize) -> String {
        let set = self.set_of(slot);
        format!("slot {} of {}", slot - set.slots.start + 1, set.name)
    }

    pub(super) fn broken_ban(&self, position: &Position) -> Option<Ban> {
        self.bans.iter().copied().find(|ban| position.labels[ban.slot] == ban.label)
    }

    /// Whether the pieces with this label have no orientation.
    pub(super) fn is_wild(&self, set: &Set, label: u8) -> bool {
        let goal = &self.goal;
        set.slots.clone().any(|slot| goal.labels[slot] == label && goal.twists[slot] == WILD)
    }

    pub(super) fn apply(&self, position: &Position, power: Power) -> Position {
        self.notation.evaluate(power, &self.moduli).apply(position, &self.moduli)
    }
}

/// The definition as `.tws` text, in one form for all the ways to write it.
impl fmt::Display for Definition {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for set in &self.sets {
            writeln!(out, "Set {} {} {}", set.name, set.slots.len(), set.modulus)?;
        }
        writeln!(out, "StartState")?;
        for set in &self.sets {
            write_rows(out, set, |slot| self.goal.labels[slot], &self.goal.twists)?;
        }
        writeln!(out, "End")?;
        for base in self.notation.bases().iter().filter(|base| base.role != Role::Alias) {
            writeln!(out, "MoveTransformation {}", base.name)?;
            let turn = &base.transform;
            for set in self.sets.iter().filter(|set| set.slots.clone().any(|s| turn.touches(s))) {
                let source = |slot| (turn.source(slot) - set.slots.start) as u8;
                write_rows(out, set, source, &turn.twists)?;
            }
            writeln!(out, "End")?;
        }
        Ok(())
    }
}

fn write_rows(
    out: &mut fmt::Formatter<'_>,
    set: &Set,
    first_row: impl Fn(usize) -> u8,
    twists: &[u8],
) -> fmt::Result {
    writeln!(out, "{}", set.name)?;
    set.slots.clone().try_for_each(|slot| write!(out, " {}", first_row(slot)))?;
    writeln!(out)?;
    if set.modulus > 1 {
        for &twist in &twists[set.slots.clone()] {
            if twist == WILD { write!(out, " ?") } else { write!(out, " {twist}") }?;
        }
        writeln!(out)?;
    }
    Ok(())
}
