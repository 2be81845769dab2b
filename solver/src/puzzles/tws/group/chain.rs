//! A stabiliser chain, by the randomised Schreier-Sims method (Seress, *Permutation Group
//! Algorithms*, section 4.3).
//!
//! The base is only those values of a transform that the caller can know, such as where the
//! distinguishable pieces are. So the chain answers "does some element of the group have these
//! values?", and counts the combinations of values that occur.

use super::super::hash::splitmix64;
use super::super::resumable::{Pace, finish};
use super::super::transform::{Transform, add_twists};
use super::ProductReplacement;

/// The chain is taken to be complete once this many random elements in a row have added nothing to
/// it. While it is incomplete, a uniform element extends it with probability at least 1/2.
const REDUNDANT_DRAWS: u32 = 64;

/// A point of the base: one value of a transform, which is either where a slot's piece comes from
/// or how it is twisted. In a base, a slot's `Twist` must follow its `Source`.
#[derive(Clone, Copy, Debug)]
pub(in super::super) enum BasePoint {
    Source(usize),
    Twist(usize),
}

impl BasePoint {
    fn of(self, element: &Transform) -> usize {
        match self {
            Self::Source(slot) => element.source(slot),
            Self::Twist(slot) => usize::from(element.twists[slot]),
        }
    }
}

#[derive(Debug)]
struct Level {
    point: BasePoint,
    /// The basic orbit: the values that the point takes in the subgroup that fixes the earlier
    /// points. The identity's value is first.
    orbit: Vec<usize>,
    /// The transversal, inverted: for each value in the orbit, the inverse of an element of that
    /// subgroup that has the value.
    undo: Vec<Option<Transform>>,
}

/// A strong generator, which fixes the base points before `level`.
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
    pub(in super::super) fn new(
        generators: &[Transform],
        moduli: &[u8],
        base: &[BasePoint],
    ) -> Self {
        finish(Self::build(generators, moduli, base, |_| {}))
    }

    /// `on_growth` is told the [`order`](Self::order) so far, which only rises.
    pub(in super::super) async fn build(
        generators: &[Transform],
        moduli: &[u8],
        base: &[BasePoint],
        on_growth: impl Fn(f64),
    ) -> Self {
        let identity = Transform::identity(moduli.len());
        let level = |&point: &BasePoint| {
            let count = match point {
                BasePoint::Source(_) => moduli.len(),
                BasePoint::Twist(slot) => usize::from(moduli[slot]),
            };
            let (value, mut undo) = (point.of(&identity), vec![None; count]);
            undo[value] = Some(identity.clone());
            Level { point, orbit: vec![value], undo }
        };
        let mut chain = Self { levels: base.iter().map(level).collect(), moduli: moduli.to_vec() };
        let mut counter = 0;
        let mut sampler = ProductReplacement::new(generators, moduli, |bound| {
            counter += 1;
            splitmix64(counter) as usize % bound
        });
        let (mut strong, mut pace) = (Vec::new(), Pace::default());
        for generator in generators {
            chain.extend(generator.clone(), &mut strong, &mut pace).await;
            on_growth(chain.order());
        }
        let mut redundant = 0;
        while redundant < REDUNDANT_DRAWS {
            let is_new = chain.extend(sampler.draw().clone(), &mut strong, &mut pace).await;
            redundant = if is_new { 0 } else { redundant + 1 };
            on_growth(chain.order());
        }
        chain
    }

    /// Whether some element of the group agrees with `element` on every point of the base. Its
    /// other values need only be in range.
    pub(in super::super) fn admits(&self, mut element: Transform) -> bool {
        self.sift(&mut element).is_none()
    }

    /// The sizes of the basic orbits. Their product is the number of combinations of values.
    pub(in super::super) fn factors(&self) -> impl Iterator<Item = usize> {
        self.levels.iter().map(|level| level.orbit.len())
    }

    /// The number of combinations of values. It may be infinite.
    pub(in super::super) fn order(&self) -> f64 {
        self.factors().map(|factor| factor as f64).product()
    }

    /// The inverse of an element whose values for the base are uniformly random.
    pub(in super::super) fn random_inverse(
        &self,
        mut below: impl FnMut(usize) -> usize,
    ) -> Transform {
        let levels = self.levels.iter().rev().filter(|level| level.orbit.len() > 1);
        let factors =
            levels.filter_map(|level| level.undo[level.orbit[below(level.orbit.len())]].as_ref());
        factors.fold(Transform::identity(self.moduli.len()), |so_far, undo| {
            so_far.then(undo, &self.moduli)
        })
    }

    /// Divides `element` by the transversal of each level in turn, so that it fixes one base point
    /// after another. Returns the first level whose orbit lacks its value, if there is one.
    fn sift(&self, element: &mut Transform) -> Option<usize> {
        for (index, level) in self.levels.iter().enumerate() {
            let value = level.point.of(element);
            if value == level.orbit[0] {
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
    async fn extend(
        &mut self,
        mut element: Transform,
        strong: &mut Vec<Generator>,
        pace: &mut Pace,
    ) -> bool {
        pace.spend(self.levels.len() * self.moduli.len()).await;
        let Some(level) = self.sift(&mut element) else { return false };
        strong.push(Generator { level, backward: element.inverse(&self.moduli), forward: element });
        for index in 0..=level {
            let old = self.levels[index].orbit.len();
            self.close(index, strong);
            let new = self.levels[index].orbit.len() - old;
            pace.spend(old + new * (self.moduli.len() + strong.len())).await;
        }
        true
    }

    /// Closes a level's values under the strong generators, of which only the last is new.
    fn close(&mut self, index: usize, strong: &[Generator]) {
        let (level, moduli) = (&mut self.levels[index], &self.moduli);
        let (old, mut next) = (level.orbit.len(), 0);
        while let Some(&value) = level.orbit.get(next) {
            let untried = if next < old { &strong[strong.len() - 1..] } else { strong };
            for generator in untried.iter().filter(|generator| generator.level >= index) {
                let image = match level.point {
                    BasePoint::Source(_) => generator.forward.source(value),
                    BasePoint::Twist(slot) => {
                        add_twists(generator.forward.twists[slot], value as u8, moduli[slot]).into()
                    }
                };
                if let (None, Some(undo)) = (&level.undo[image], &level.undo[value]) {
                    level.undo[image] = Some(undo.then(&generator.backward, moduli));
                    level.orbit.push(image);
                }
            }
            next += 1;
        }
    }
}
