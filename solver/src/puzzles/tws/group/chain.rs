//! A stabiliser chain, by the randomised Schreier-Sims method (Seress, *Permutation Group
//! Algorithms*, section 4.3).
//!
//! The base is just the facts that the caller can know about an element, so the chain answers
//! "does some element have these values?", and counts the combinations of values that occur.

use super::super::hash::scatter;
use super::super::transform::{Transform, add_twists};
use super::Shaker;

/// While the chain is incomplete, a uniform element shows it with probability at least 1/2.
const QUIET_DRAWS: u32 = 64;

/// One value of a transform. A slot's `Twist` must follow its `Source`.
#[derive(Clone, Copy, Debug)]
pub(in super::super) enum Fact {
    Source(usize),
    Twist(usize),
}

impl Fact {
    fn of(self, element: &Transform) -> usize {
        match self {
            Self::Source(slot) => element.source(slot),
            Self::Twist(slot) => usize::from(element.twists[slot]),
        }
    }
}

#[derive(Debug)]
struct Level {
    fact: Fact,
    /// The values that the fact takes in the subgroup that leaves the earlier facts alone.
    values: Vec<usize>,
    /// By value, the inverse of an element of that subgroup with the value.
    undo: Vec<Option<Transform>>,
}

/// A strong generator, which leaves the facts before `level` alone.
struct Generator {
    level: usize,
    forward: Transform,
    backward: Transform,
}

#[derive(Debug)]
pub(in super::super) struct Chain {
    moduli: Vec<u8>,
    levels: Vec<Level>,
}

impl Chain {
    pub(in super::super) fn new(generators: &[Transform], moduli: &[u8], base: &[Fact]) -> Self {
        let identity = Transform::identity(moduli.len());
        let level = |&fact: &Fact| {
            let count = match fact {
                Fact::Source(_) => moduli.len(),
                Fact::Twist(slot) => usize::from(moduli[slot]),
            };
            let (value, mut undo) = (fact.of(&identity), vec![None; count]);
            undo[value] = Some(identity.clone());
            Level { fact, values: vec![value], undo }
        };
        let mut chain = Self { levels: base.iter().map(level).collect(), moduli: moduli.to_vec() };
        let mut counter = 0;
        let mut shaker = Shaker::new(generators, moduli, |bound| {
            counter += 1;
            scatter(counter) as usize % bound
        });
        let mut strong = Vec::new();
        for generator in generators {
            chain.absorb(generator.clone(), &mut strong);
        }
        let mut quiet = 0;
        while quiet < QUIET_DRAWS {
            quiet = if chain.absorb(shaker.draw().clone(), &mut strong) { 0 } else { quiet + 1 };
        }
        chain
    }

    /// Whether some element of the group agrees with `element` on every fact of the base. Its
    /// other values need only be in range.
    pub(in super::super) fn admits(&self, mut element: Transform) -> bool {
        self.sift(&mut element).is_none()
    }

    /// The factors of the number of combinations of values.
    pub(in super::super) fn factors(&self) -> impl Iterator<Item = usize> {
        self.levels.iter().map(|level| level.values.len())
    }

    /// The inverse of an element whose values for the base are uniformly random.
    pub(in super::super) fn random_inverse(
        &self,
        mut below: impl FnMut(usize) -> usize,
    ) -> Transform {
        let levels = self.levels.iter().rev().filter(|level| level.values.len() > 1);
        let factors =
            levels.filter_map(|level| level.undo[level.values[below(level.values.len())]].as_ref());
        factors.fold(Transform::identity(self.moduli.len()), |so_far, undo| {
            so_far.then(undo, &self.moduli)
        })
    }

    /// Undoes one fact after another, and returns the level at which that fails.
    fn sift(&self, element: &mut Transform) -> Option<usize> {
        for (index, level) in self.levels.iter().enumerate() {
            let value = level.fact.of(element);
            if value == level.values[0] {
                continue;
            }
            let Some(undo) = &level.undo[value] else { return Some(index) };
            let slots = element.from.iter_mut().zip(&mut element.twists).zip(&self.moduli);
            for ((from, twist), &modulus) in slots {
                *twist = add_twists(*twist, undo.twists[usize::from(*from)], modulus);
                *from = undo.from[usize::from(*from)];
            }
        }
        None
    }

    /// Extends the chain by an element of the group, and says whether it had to.
    fn absorb(&mut self, mut element: Transform, strong: &mut Vec<Generator>) -> bool {
        let Some(level) = self.sift(&mut element) else { return false };
        strong.push(Generator { level, backward: element.inverse(&self.moduli), forward: element });
        for index in 0..=level {
            self.close(index, strong);
        }
        true
    }

    /// Closes a level's values under the strong generators, of which only the last is new.
    fn close(&mut self, index: usize, strong: &[Generator]) {
        let (level, moduli) = (&mut self.levels[index], &self.moduli);
        let (old, mut next) = (level.values.len(), 0);
        while let Some(&value) = level.values.get(next) {
            let untried = if next < old { &strong[strong.len() - 1..] } else { strong };
            for generator in untried.iter().filter(|generator| generator.level >= index) {
                let image = match level.fact {
                    Fact::Source(_) => generator.forward.source(value),
                    Fact::Twist(slot) => {
                        add_twists(generator.forward.twists[slot], value as u8, moduli[slot]).into()
                    }
                };
                if let (None, Some(undo)) = (&level.undo[image], &level.undo[value]) {
                    level.undo[image] = Some(undo.then(&generator.backward, moduli));
                    level.values.push(image);
                }
            }
            next += 1;
        }
    }
}
