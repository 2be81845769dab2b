//! A definition's moves as words of the shared grammar, which adds groups and commutators.

use super::super::notation::{Notation, Power};
use crate::input::moves::{self, Alphabet, Fault, Sequence, Word};

impl Alphabet for &Notation {
    type Move = Power;

    fn inverse(&self, power: Power) -> Power {
        inverse(self, power)
    }

    fn exact(&self, name: &str) -> Option<Power> {
        let has_punctuation = || name.contains(|c| "()[]:./;|".contains(c));
        Notation::exact(self, name).or_else(|| has_punctuation().then(|| self.find(name))?)
    }

    fn word(&mut self, word: &Word<'_>, powers: &mut Vec<Power>) -> Result<(), Fault> {
        let power = self.read(&word.text[word.range.clone()]);
        powers.push(power.map_err(|reason| Fault::at(word.text, word.range.start, reason))?);
        Ok(())
    }
}

pub(super) fn sequence(mut notation: &Notation, text: &str) -> Result<Sequence<Power>, String> {
    moves::parse(text, &mut notation).map_err(|fault| fault.message)
}

/// Moves to apply, which may have a label before them and an answer's `(N moves)` after.
pub(in super::super) fn pasted(mut notation: &Notation, text: &str) -> Result<Vec<Power>, String> {
    moves::parse_pasted(text, &mut notation).map_err(|fault| fault.message)
}

pub(super) fn inverse(notation: &Notation, power: Power) -> Power {
    let order = notation.bases()[power.base].order;
    Power { exponent: (order - power.exponent) % order, ..power }
}

pub(in super::super) fn name(notation: &Notation, power: Power) -> String {
    notation.bases()[power.base].power_name(power.exponent)
}
