//! The rows of numbers between a keyword and its `End`.

use std::fmt::{Display, Write};

use super::{Fault, number};
use crate::input::quote;
use crate::puzzles::tws::{Definition, Position, Set, Transform, WILD};

/// How a block counts slots and labels, and where a move lists its twists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    /// `Solved`, `Move`, `Scramble`: from 1, twists by the slot that a piece leaves.
    FromOne,
    /// `StartState`, `MoveTransformation`, `ScrambleState`: from 0, twists by where it arrives.
    FromZero,
}

impl Form {
    fn first(self) -> usize {
        usize::from(self == Self::FromOne)
    }
}

#[derive(Debug)]
struct Row {
    line: usize,
    /// Counted from 0, whatever the form.
    values: Vec<u8>,
}

/// A set's name and the rows under it.
#[derive(Debug)]
struct Entry {
    set: usize,
    line: usize,
    rows: Vec<Row>,
}

#[derive(Debug)]
pub(super) struct Block {
    /// The line of the keyword that opened it.
    pub(super) line: usize,
    form: Form,
    entries: Vec<Entry>,
}

impl Block {
    pub(super) fn new(line: usize, form: Form) -> Self {
        Self { line, form, entries: Vec::new() }
    }

    /// Takes one line that is not blank, and says whether it was the `End`.
    pub(super) fn push(
        &mut self,
        sets: &[Set],
        line: usize,
        words: &[&str],
    ) -> Result<bool, Fault> {
        if words[0].starts_with(|c: char| c.is_ascii_digit() || matches!(c, '?' | '-' | '+')) {
            self.push_row(sets, line, words).map_err(|message| Fault::new(line, message))?;
            return Ok(false);
        }
        if let Some(entry) = self.entries.last().filter(|entry| entry.rows.is_empty()) {
            let name = &sets[entry.set].name;
            let message = format!("set {name} has no row; add one, or remove the set's name");
            return Err(Fault::new(entry.line, message));
        }
        let set = sets.iter().position(|set| set.name == words[0]);
        let message = match (set, words) {
            (_, ["End"]) => return Ok(true),
            (Some(set), [name]) if self.entries.iter().any(|entry| entry.set == set) => {
                format!("set {name} appears twice in this block; keep one of the two")
            }
            (Some(set), [_]) => {
                self.entries.push(Entry { set, line, rows: Vec::new() });
                return Ok(false);
            }
            (Some(_), [name, ..]) | (_, [name @ "End", ..]) => {
                format!("{name} must stand alone on its line; move the rest to the next line")
            }
            _ => format!(
                "found {}, expected the name of a set (such as {}), or the `End` of the block \
                 that starts on line {}",
                quote(words[0]),
                sets[0].name,
                self.line
            ),
        };
        Err(Fault::new(line, message))
    }

    fn push_row(&mut self, sets: &[Set], line: usize, words: &[&str]) -> Result<(), String> {
        let entry = self.entries.last_mut().filter(|entry| entry.rows.len() < 2).ok_or(
            "this row belongs to no set; a set's name takes a row of pieces and at most one row \
             of orientations",
        )?;
        let set = &sets[entry.set];
        if words.len() != set.slots.len() {
            return Err(format!(
                "found {} numbers, expected {} for set {}; put the whole row on one line",
                words.len(),
                set.slots.len(),
                set.name
            ));
        }
        let first = self.form.first();
        let value = |word: &&str| match (entry.rows.is_empty(), *word) {
            (true, "?") => Err("`?` cannot stand for a piece; to ignore pieces, give them one \
                                shared label and `?` orientations, or use --only"
                .to_owned()),
            (true, word) => number(word, "a piece", first, 255).map(|n| (n - first) as u8),
            (false, "?") => Ok(WILD),
            (false, word) => {
                number(word, "an orientation", 0, usize::from(set.modulus) - 1).map(|n| n as u8)
            }
        };
        let values = words.iter().map(value).collect::<Result<_, _>>()?;
        entry.rows.push(Row { line, values });
        Ok(())
    }

    pub(super) fn into_move(self, sets: &[Set], slots: usize) -> Result<Transform, Fault> {
        let mut turn = Transform::identity(slots);
        let first = self.form.first();
        for entry in &self.entries {
            let (set, sources) = (&sets[entry.set], &entry.rows[0]);
            let size = set.slots.len();
            if let Some(missing) = (0..size).find(|&slot| !sources.values.contains(&(slot as u8))) {
                let message = format!(
                    "this row is not a permutation: it lacks {}; list each of {first} to {} once \
                     (`Move` counts from 1, `MoveTransformation` from 0)",
                    missing + first,
                    size - 1 + first
                );
                return Err(Fault::new(sources.line, message));
            }
            let twists = entry.rows.get(1);
            if let Some(row) = twists.filter(|row| row.values.contains(&WILD)) {
                return Err(Fault::new(row.line, "a move cannot twist by `?`; give a number"));
            }
            for (at, &source) in sources.values.iter().enumerate() {
                let listed = if self.form == Form::FromOne { usize::from(source) } else { at };
                turn.from[set.slots.start + at] = set.slots.start as u16 + u16::from(source);
                turn.twists[set.slots.start + at] = twists.map_or(0, |row| row.values[listed]);
            }
        }
        Ok(turn)
    }

    /// The goal. Records in `sets` which labels it uses.
    pub(super) fn into_goal(self, sets: &mut [Set]) -> Result<Position, Fault> {
        let labels: Vec<u8> = sets.iter().flat_map(Set::ranks).collect();
        let mut goal = Position { twists: vec![0; labels.len()], labels };
        for entry in &self.entries {
            let (set, written) = (&mut sets[entry.set], &entry.rows[0].values);
            set.labels.clone_from(written);
            set.labels.sort_unstable();
            set.labels.dedup();
            for (slot, label) in set.slots.clone().zip(written) {
                goal.labels[slot] = set.labels.partition_point(|known| known < label) as u8;
            }
            let Some(row) = entry.rows.get(1).filter(|_| set.modulus > 1) else { continue };
            let pieces = || written.iter().zip(&row.values);
            for (&label, _) in pieces().filter(|&(_, &twist)| twist == WILD) {
                if pieces().any(|(&other, &twist)| other == label && twist != WILD) {
                    let message = format!(
                        "only some pieces labelled {} have the orientation `?`; give it to all \
                         of them, or give those a label of their own",
                        usize::from(label) + self.form.first()
                    );
                    return Err(Fault::new(row.line, message));
                }
            }
            goal.twists[set.slots.clone()].copy_from_slice(&row.values);
        }
        Ok(goal)
    }

    pub(super) fn into_scramble(self, definition: &Definition) -> Result<Position, Fault> {
        let goal = &definition.goal;
        let mut position = goal.clone();
        for (index, set) in definition.sets.iter().enumerate() {
            let Some(entry) = self.entries.iter().find(|entry| entry.set == index) else {
                if goal.twists[set.slots.clone()].iter().any(|&twist| twist != 0 && twist != WILD) {
                    let message = format!(
                        "set {} is left out, which could mean orientation 0 or the goal's own \
                         orientations; write its rows",
                        set.name
                    );
                    return Err(Fault::new(self.line, message));
                }
                continue;
            };
            let (labels, twists) = (&entry.rows[0], entry.rows.get(1));
            for (at, slot) in set.slots.clone().enumerate() {
                let written = usize::from(labels.values[at]) + self.form.first();
                let label = set.labels.binary_search(&labels.values[at]).map_err(|_| {
                    let message = format!(
                        "the goal has no piece {written} in set {} (`Scramble` counts from 1, \
                         `ScrambleState` from 0)",
                        set.name
                    );
                    Fault::new(labels.line, message)
                })? as u8;
                position.labels[slot] = label;
                position.twists[slot] = match twists {
                    _ if definition.is_wild(set, label) => WILD,
                    Some(row) if set.modulus > 1 && row.values[at] == WILD => {
                        let message = format!(
                            "piece {written} has an orientation in the goal; replace its `?` \
                             with a number"
                        );
                        return Err(Fault::new(row.line, message));
                    }
                    Some(row) if set.modulus > 1 => row.values[at],
                    _ => 0,
                };
            }
            check_pieces(definition, set, &position, self.form.first())
                .map_err(|message| Fault::new(labels.line, message))?;
        }
        Ok(position)
    }
}

/// A position must have the goal's pieces. Messages count labels from `first`.
pub(super) fn check_pieces(
    definition: &Definition,
    set: &Set,
    position: &Position,
    first: usize,
) -> Result<(), String> {
    for label in set.ranks() {
        let count = |of: &Position| set.slots.clone().filter(|&s| of.labels[s] == label).count();
        let (found, expected) = (count(position), count(&definition.goal));
        if found != expected {
            return Err(format!(
                "found {found} of piece {} in set {}, expected {expected} as in the goal; \
                 look for a repeated or missing piece",
                usize::from(set.labels[usize::from(label)]) + first,
                set.name
            ));
        }
    }
    Ok(())
}

/// Appends a `.tws` block: for each set its name, and a label or a source and a twist for each slot.
pub(crate) fn write_block(
    text: &mut String,
    heading: &str,
    sets: impl IntoIterator<Item = (impl Display, Vec<(u8, u8)>)>,
) {
    let _ = writeln!(text, "{heading}");
    for (name, slots) in sets {
        let twist =
            |&(_, twist): &(u8, u8)| if twist == WILD { "?".to_owned() } else { twist.to_string() };
        let firsts: Vec<_> = slots.iter().map(|slot| slot.0.to_string()).collect();
        let twists: Vec<_> = slots.iter().map(twist).collect();
        let _ = writeln!(text, "{name}\n{}\n{}", firsts.join(" "), twists.join(" "));
    }
    text.push_str("End\n");
}
