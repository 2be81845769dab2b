//! `CPOS`: a position as one word, with each slot's `label * modulus + twist` in base 62.

use super::block::check_pieces;
use crate::input::{expect_cells, quote};
use crate::puzzles::tws::{Definition, Position, Set, WILD};

const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Digits for each slot. The format stops at two; a third covers every set that it allows.
fn width(set: &Set) -> u32 {
    let largest = set.slots.len() * usize::from(set.modulus) - 1;
    largest.max(1).ilog(DIGITS.len()) + 1
}

/// The number in each slot, with the slot's set.
pub(crate) fn values<'a>(
    definition: &'a Definition,
    position: &Position,
) -> impl Iterator<Item = (&'a Set, usize)> {
    slots(definition).map(|(set, slot)| {
        let (label, twist) = (position.labels[slot], position.twist_or_zero(slot));
        (set, usize::from(label) * usize::from(set.modulus) + usize::from(twist))
    })
}

fn slots(definition: &Definition) -> impl Iterator<Item = (&Set, usize)> {
    definition.sets.iter().flat_map(|set| set.slots.clone().map(move |slot| (set, slot)))
}

pub(crate) fn format(definition: &Definition, position: &Position) -> String {
    let mut text = "CPOS ".to_owned();
    for (set, value) in values(definition, position) {
        for place in (0..width(set)).rev() {
            text.push(char::from(DIGITS[value / DIGITS.len().pow(place) % DIGITS.len()]));
        }
    }
    text
}

pub(super) fn parse(definition: &Definition, word: &str) -> Result<Position, String> {
    let digit = |c: char| {
        DIGITS.iter().position(|&digit| char::from(digit) == c).ok_or_else(|| {
            format!("found {} after CPOS, expected only 0-9, A-Z and a-z", quote(&c.to_string()))
        })
    };
    let digits: Vec<usize> = word.chars().map(digit).collect::<Result<_, _>>()?;
    let expected: usize =
        definition.sets.iter().map(|set| set.slots.len() * width(set) as usize).sum();
    if digits.len() != expected {
        return Err(format!(
            "found {} characters after CPOS, expected {expected}; is it a position of this puzzle?",
            digits.len()
        ));
    }
    let mut digits = digits.into_iter();
    let value = |(set, _)| {
        let places = digits.by_ref().take(width(set) as usize);
        places.fold(0, |value, digit| value * DIGITS.len() + digit) as i32
    };
    position(definition, &slots(definition).map(value).collect::<Vec<_>>())
}

/// The position that has these [`values`].
pub(super) fn position(definition: &Definition, values: &[i32]) -> Result<Position, String> {
    expect_cells(values, definition.moduli.len())?;
    let mut position = definition.goal.clone();
    for set in &definition.sets {
        let modulus = usize::from(set.modulus);
        for slot in set.slots.clone() {
            let value = values[slot] as usize;
            if value / modulus >= set.labels.len() {
                let slot = definition.slot_name(slot);
                return Err(format!("this puts a piece that the goal does not have in {slot}"));
            }
            let label = (value / modulus) as u8;
            position.labels[slot] = label;
            position.twists[slot] =
                if definition.is_wild(set, label) { WILD } else { (value % modulus) as u8 };
        }
        check_pieces(definition, set, &position, 1)?;
    }
    Ok(position)
}
