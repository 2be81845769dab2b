//! The slots that the moves in use mix with each other.

use crate::puzzles::tws::{Definition, MoveSet, Transform, add_twists, gcd};

#[derive(Debug)]
pub(crate) struct Orbit {
    pub(crate) set: usize,
    /// In rising order.
    pub(crate) slots: Vec<usize>,
    pub(crate) modulus: u8,
    /// For each slot, the twist that a piece gains along one path to it from the orbit's first
    /// slot. Other paths differ from that by a multiple of `twist_step`.
    pub(crate) twist_offsets: Vec<u8>,
    /// A piece that comes back to a slot has been twisted by a multiple of this.
    pub(crate) twist_step: u8,
    /// Whether any move twists a piece here.
    pub(crate) is_twisted: bool,
    /// Whether every move keeps the sum of the twists.
    pub(crate) keeps_twist_sum: bool,
    /// Whether every move is an even permutation.
    pub(crate) is_even: bool,
}

impl Orbit {
    /// The number of orientations in which one piece can reach a slot.
    pub(crate) fn reachable_twists(&self) -> u8 {
        self.modulus / self.twist_step
    }

    pub(crate) fn is_mobile(&self) -> bool {
        self.slots.len() > 1 || self.is_twisted
    }

    pub(crate) fn twist_sum(&self, twists: &[u8]) -> u8 {
        self.slots.iter().fold(0, |sum, &slot| add_twists(sum, twists[slot], self.modulus))
    }
}

pub(crate) fn orbits(definition: &Definition, moves: &MoveSet) -> Vec<Orbit> {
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
