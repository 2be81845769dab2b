//! `CPOS`: a position as one word, with each slot's `label * modulus + twist` in base 62.

use super::block::check_pieces;
use crate::input::quote;
use crate::puzzles::tws::{Definition, Position, Set, WILD};

const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Digits for each slot. The format stops at two; a third covers every set that it allows.
fn width(set: &Set) -> u32 {
    let largest = set.slots.len() * usize::from(set.modulus) - 1;
    largest.max(1).ilog(DIGITS.len()) + 1
}

pub(crate) fn format(definition: &Definition, position: &Position) -> String {
    let mut text = "CPOS ".to_owned();
    for set in &definition.sets {
        for slot in set.slots.clone() {
            let twist = position.twist_or_zero(slot);
            let value =
                usize::from(position.labels[slot]) * usize::from(set.modulus) + usize::from(twist);
            for place in (0..width(set)).rev() {
                text.push(char::from(DIGITS[value / DIGITS.len().pow(place) % DIGITS.len()]));
            }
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
    let mut position = definition.goal.clone();
    for set in &definition.sets {
        let modulus = usize::from(set.modulus);
        for slot in set.slots.clone() {
            let places = digits.by_ref().take(width(set) as usize);
            let value = places.fold(0, |value, digit| value * DIGITS.len() + digit);
            if value / modulus >= set.labels.len() {
                let slot = definition.slot_name(slot);
                return Err(format!("CPOS puts a piece that the goal does not have in {slot}"));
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
