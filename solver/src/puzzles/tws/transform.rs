//! Positions and the moves that act on them.
//!
//! The slots of all sets are numbered in one run. Both types are indexed by slot, and a transform
//! names the slot that each piece *comes from*. `a.then(b)` is `a` first, then `b`.

/// The twist of a piece that has no orientation. Real twists are below 127.
pub(super) const WILD: u8 = u8::MAX;

/// A position of a [`Tws`](super::Tws) puzzle: what is in each slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The piece's label, as its rank among the labels of its set, from 0.
    pub(super) labels: Vec<u8>,
    /// The piece's orientation, or [`WILD`].
    pub(super) twists: Vec<u8>,
}

impl Position {
    pub(super) fn twist_or_zero(&self, slot: usize) -> u8 {
        if self.twists[slot] == WILD { 0 } else { self.twists[slot] }
    }
}

/// A move, or a product of moves.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Transform {
    /// The slot whose piece arrives here.
    pub(super) from: Vec<u16>,
    /// What is added to the orientation of the piece that arrives here.
    pub(super) twists: Vec<u8>,
}

/// The sum of two twists that are below `modulus`.
pub(super) fn add_twists(a: u8, b: u8, modulus: u8) -> u8 {
    let sum = a + b;
    sum.min(sum.wrapping_sub(modulus))
}

impl Transform {
    pub(super) fn identity(slots: usize) -> Self {
        Self { from: (0..slots as u16).collect(), twists: vec![0; slots] }
    }

    pub(super) fn source(&self, slot: usize) -> usize {
        usize::from(self.from[slot])
    }

    /// Whether the piece in `slot` is replaced or twisted.
    pub(super) fn touches(&self, slot: usize) -> bool {
        self.source(slot) != slot || self.twists[slot] != 0
    }

    pub(super) fn apply(&self, position: &Position, moduli: &[u8]) -> Position {
        let twist = |slot| match position.twists[self.source(slot)] {
            WILD => WILD,
            twist => add_twists(twist, self.twists[slot], moduli[slot]),
        };
        Position {
            labels: self.from.iter().map(|&from| position.labels[usize::from(from)]).collect(),
            twists: (0..moduli.len()).map(twist).collect(),
        }
    }

    pub(super) fn then(&self, next: &Self, moduli: &[u8]) -> Self {
        let twist =
            |slot| add_twists(self.twists[next.source(slot)], next.twists[slot], moduli[slot]);
        Self {
            from: next.from.iter().map(|&from| self.from[usize::from(from)]).collect(),
            twists: (0..moduli.len()).map(twist).collect(),
        }
    }

    pub(super) fn inverse(&self, moduli: &[u8]) -> Self {
        let mut inverse = Self::identity(moduli.len());
        for (slot, &modulus) in moduli.iter().enumerate() {
            inverse.from[self.source(slot)] = slot as u16;
            inverse.twists[self.source(slot)] = (modulus - self.twists[slot]) % modulus;
        }
        inverse
    }

    pub(super) fn power(&self, mut exponent: usize, moduli: &[u8]) -> Self {
        let mut result = Self::identity(moduli.len());
        let mut square = self.clone();
        while exponent > 0 {
            if exponent % 2 == 1 {
                result = result.then(&square, moduli);
            }
            exponent /= 2;
            if exponent > 0 {
                square = square.then(&square, moduli);
            }
        }
        result
    }

    pub(super) fn commutes_with(&self, other: &Self, moduli: &[u8]) -> bool {
        moduli.iter().enumerate().all(|(slot, &modulus)| {
            let (mine, theirs) = (self.source(slot), other.source(slot));
            self.from[theirs] == other.from[mine]
                && add_twists(self.twists[theirs], other.twists[slot], modulus)
                    == add_twists(other.twists[mine], self.twists[slot], modulus)
        })
    }

    /// The least power that is the identity, twists included, unless it is above `limit`.
    pub(super) fn order(&self, moduli: &[u8], limit: usize) -> Option<usize> {
        let mut visited = vec![false; moduli.len()];
        let mut order = 1;
        for (start, &modulus) in moduli.iter().enumerate() {
            let (mut slot, mut length, mut twist) = (start, 0, 0);
            while !std::mem::replace(&mut visited[slot], true) {
                length += 1;
                twist += usize::from(self.twists[slot]);
                slot = self.source(slot);
            }
            if length > 0 {
                let period = length * usize::from(modulus) / gcd(usize::from(modulus), twist);
                order = Some(order / gcd(order, period) * period).filter(|&lcm| lcm <= limit)?;
            }
        }
        Some(order)
    }

    /// Whether the permutation of `slots` is odd. They must lie in one set, and map onto themselves.
    pub(super) fn is_odd_on(&self, slots: &[usize]) -> bool {
        // A set's slots are at most 255 in a row, so their low bytes differ.
        let (mut visited, mut cycles) = ([false; 256], 0);
        for &start in slots {
            cycles += usize::from(!visited[start % 256]);
            let mut slot = start;
            while !std::mem::replace(&mut visited[slot % 256], true) {
                slot = self.source(slot);
            }
        }
        (slots.len() - cycles) % 2 == 1
    }
}

pub(super) fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
