//! The slots that the moves in use mix with each other.

use super::super::definition::Definition;
use super::super::moves::MoveSet;
use super::super::transform::{Transform, add_twists, gcd};

#[derive(Debug)]
pub(in super::super) struct Orbit {
    pub(in super::super) set: usize,
    /// In rising order.
    pub(in super::super) slots: Vec<usize>,
    pub(in super::super) modulus: u8,
    /// For each slot, the twist that a piece gains along one path to it from the orbit's first
    /// slot. Other paths differ from that by a multiple of `twist_step`.
    pub(in super::super) twist_offsets: Vec<u8>,
    /// A piece that comes back to a slot has been twisted by a multiple of this.
    pub(in super::super) twist_step: u8,
    /// Whether any move twists a piece here.
    pub(in super::super) is_twisted: bool,
    /// Whether every move keeps the sum of the twists.
    pub(in super::super) keeps_twist_sum: bool,
    /// Whether every move is an even permutation.
    pub(in super::super) is_even: bool,
}

impl Orbit {
    /// The number of orientations in which one piece can reach a slot.
    pub(in super::super) fn reachable_twists(&self) -> u8 {
        self.modulus / self.twist_step
    }

    pub(in super::super) fn is_mobile(&self) -> bool {
        self.slots.len() > 1 || self.is_twisted
    }

    pub(in super::super) fn twist_sum(&self, twists: &[u8]) -> u8 {
        self.slots.iter().fold(0, |sum, &slot| add_twists(sum, twists[slot], self.modulus))
    }
}

pub(in super::super) fn orbits(definition: &Definition, moves: &MoveSet) -> Vec<Orbit> {
    let mut twist_offsets = vec![None; definition.moduli.len()];
    let mut orbits = Vec::new();
    for (index, set) in definition.sets.iter().enumerate() {
        for first in set.slots.clone() {
            if twist_offsets[first].is_none() {
                orbits.push(trace(moves, index, set.modulus, first, &mut twist_offsets));
            }
        }
    }
    orbits
}

fn trace(
    moves: &MoveSet,
    set: usize,
    modulus: u8,
    first: usize,
    twist_offsets: &mut [Option<u8>],
) -> Orbit {
    let mut found = vec![(first, 0)];
    let mut twist_step = usize::from(modulus);
    twist_offsets[first] = Some(0);
    let mut next = 0;
    while let Some(&(slot, offset)) = found.get(next) {
        next += 1;
        for turn in moves.generators() {
            let source = turn.source(slot);
            let expected = (offset + modulus - turn.twists[slot]) % modulus;
            if let Some(known) = twist_offsets[source] {
                twist_step = gcd(twist_step, usize::from(known.abs_diff(expected)));
            } else {
                twist_offsets[source] = Some(expected);
                found.push((source, expected));
            }
        }
    }
    found.sort_unstable();
    let (slots, twist_offsets): (Vec<usize>, _) = found.into_iter().unzip();
    let total =
        |turn: &Transform| slots.iter().map(|&s| usize::from(turn.twists[s])).sum::<usize>();
    Orbit {
        is_twisted: moves.generators().any(|turn| total(turn) > 0),
        keeps_twist_sum: moves.generators().all(|turn| total(turn) % usize::from(modulus) == 0),
        is_even: !moves.generators().any(|turn| turn.is_odd_on(&slots)),
        twist_step: twist_step as u8,
        set,
        slots,
        modulus,
        twist_offsets,
    }
}
