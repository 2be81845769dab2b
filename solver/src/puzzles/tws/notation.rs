//! The names of moves: every power of every base move has one.

use std::collections::HashMap;

use super::Transform;
use crate::input::moves::{is_prime, suffix};
use crate::input::quote;

/// The most powers that the base moves of one definition may have between them.
pub(super) const MAX_POWERS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Searched, unless `--moves` leaves it out.
    Move,
    /// Turns the whole puzzle; searched only if `--moves` names it.
    Rotation,
    /// Searched only if `--moves` names it: the others do all that it does.
    Spare,
    /// Never searched.
    Alias,
}

impl Role {
    /// The format tells rotations from moves by name alone: `^([xyz][2']?|[A-Z_]+v)$`.
    pub(super) fn of_name(name: &str) -> Self {
        let axis = name.strip_suffix(['2', '\'']).unwrap_or(name);
        let grip = name.strip_suffix('v').filter(|grip| !grip.is_empty());
        let is_grip = |grip: &str| grip.bytes().all(|b| b.is_ascii_uppercase() || b == b'_');
        if matches!(axis, "x" | "y" | "z") || grip.is_some_and(is_grip) {
            Self::Rotation
        } else {
            Self::Move
        }
    }
}

/// A move as the file defines it.
#[derive(Clone, Debug)]
pub(super) struct Base {
    pub(super) name: String,
    pub(super) role: Role,
    pub(super) transform: Transform,
    pub(super) order: usize,
}

impl Base {
    pub(super) fn power_name(&self, exponent: usize) -> String {
        let (count, mark) =
            if 2 * exponent <= self.order { (exponent, "") } else { (self.order - exponent, "'") };
        match count {
            0 | 1 => format!("{}{mark}", self.name),
            _ => format!("{}{count}{mark}", self.name),
        }
    }
}

/// A power of a base move. An exponent of 0 does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Power {
    pub(super) base: usize,
    pub(super) exponent: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Notation {
    bases: Vec<Base>,
    by_name: HashMap<String, Power>,
    /// Whether a count may go all the way round, as in `M7`.
    pub(super) takes_any_count: bool,
}

impl Notation {
    pub(super) fn bases(&self) -> &[Base] {
        &self.bases
    }

    pub(super) fn set_role(&mut self, base: usize, role: Role) {
        self.bases[base].role = role;
    }

    /// Adds a base move and its powers. A name may be taken twice only for the same transform.
    pub(super) fn define(
        &mut self,
        name: &str,
        role: Role,
        transform: Transform,
        moduli: &[u8],
    ) -> Result<(), String> {
        let repeats = |base: &Base| base.name == name && base.role == role;
        if self.bases.iter().any(|base| repeats(base) && base.transform == transform) {
            return Ok(());
        }
        let order = transform.order(moduli, MAX_POWERS.saturating_sub(self.by_name.len())).ok_or_else(|| {
            format!(
                "the order of {name} is too high: the moves may have {MAX_POWERS} powers in all; \
                 check its rows"
            )
        })?;
        let base = self.bases.len();
        self.bases.push(Base { name: name.to_owned(), role, transform, order });
        for exponent in usize::from(order > 1)..order {
            let power = Power { base, exponent };
            let name = self.bases[base].power_name(exponent);
            let taken = *self.by_name.entry(name.clone()).or_insert(power);
            if taken != power && self.evaluate(taken, moduli) != self.evaluate(power, moduli) {
                let [old, new] = [taken, power].map(|power| self.describe(power));
                return Err(format!(
                    "the name {name} would mean two different moves, {old} and {new}; \
                     rename one of them"
                ));
            }
        }
        Ok(())
    }

    fn describe(&self, power: Power) -> String {
        let name = &self.bases[power.base].name;
        match power.exponent {
            0 | 1 => format!("move {name}"),
            exponent => format!("power {exponent} of move {name}"),
        }
    }

    pub(super) fn evaluate(&self, power: Power, moduli: &[u8]) -> Transform {
        self.bases[power.base].transform.power(power.exponent, moduli)
    }

    pub(super) fn product(
        &self,
        powers: impl IntoIterator<Item = Power>,
        moduli: &[u8],
    ) -> Transform {
        let then = |so_far: Transform, power| so_far.then(&self.evaluate(power, moduli), moduli);
        powers.into_iter().fold(Transform::identity(moduli.len()), then)
    }

    /// The power with exactly this name.
    pub(super) fn exact(&self, name: &str) -> Option<Power> {
        self.by_name.get(name).copied()
    }

    /// Also takes the cube's other spellings of a power (`R3`, `R'2`, `R’`, `Ri`), if just one base
    /// move fits.
    pub(super) fn find(&self, name: &str) -> Option<Power> {
        let name = name.replace(is_prime, "'");
        self.exact(&name).or_else(|| {
            let mut readings = self.bases.iter().enumerate().filter_map(|(base, known)| {
                let marks = name.strip_prefix(&known.name)?;
                let (_, is_inverted, "") = suffix(marks) else { return None };
                let count = match marks.trim_matches(|mark: char| !mark.is_ascii_digit()) {
                    "" => 1,
                    digits if self.takes_any_count => digits.parse::<usize>().ok()? % known.order,
                    digits if digits.starts_with('0') => return None,
                    digits => digits.parse().ok().filter(|&count| count < known.order)?,
                };
                let exponent = if is_inverted { known.order - count } else { count };
                Some(Power { base, exponent: exponent % known.order })
            });
            readings.next().filter(|_| readings.next().is_none())
        })
    }

    /// As [`find`](Self::find), and also through the quotes and semicolons of a spreadsheet.
    pub(super) fn read(&self, word: &str) -> Result<Power, String> {
        let bare = || word.trim_matches(['"', '“', '”', ';']);
        self.find(word).or_else(|| self.find(bare())).ok_or_else(|| self.unknown(word))
    }

    pub(super) fn unknown(&self, word: &str) -> String {
        const SHOWN: usize = 24;
        let mut names: Vec<_> = self.bases.iter().take(SHOWN).map(|base| &*base.name).collect();
        if self.bases.len() > SHOWN {
            names.push("...");
        }
        format!(
            "{} is not a move of this puzzle; use {} or their powers, with spaces between moves",
            quote(word),
            names.join(" ")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cycle(length: usize) -> Notation {
        let mut turn = Transform::identity(length);
        turn.from.rotate_left(1);
        let mut notation = Notation::default();
        notation.define("M", Role::Move, turn, &vec![1; length]).unwrap();
        notation
    }

    #[test]
    fn powers_are_named_by_the_shorter_way_round() {
        let names =
            |k| (1..k).map(|j| cycle(k).bases[0].power_name(j)).collect::<Vec<_>>().join(" ");
        assert_eq!(names(2), "M");
        assert_eq!(names(3), "M M'");
        assert_eq!(names(4), "M M2 M'");
        assert_eq!(names(5), "M M2 M2' M'");
        assert_eq!(names(6), "M M2 M3 M2' M'");
    }

    #[test]
    fn other_spellings_of_a_power_are_understood() {
        let exponent = |order, name| cycle(order).find(name).unwrap().exponent;
        assert_eq!(["M3", "M2'", "M’", "M1"].map(|name| exponent(4, name)), [3, 2, 3, 1]);
        assert_eq!(["Mi", "M-", "M'2", "M2i"].map(|name| exponent(5, name)), [4, 4, 3, 3]);
        assert_eq!(exponent(2, "M'"), 1);
        let others = ["M4", "M0", "M+1", "m", "M''", "M--", "Min"];
        assert!(others.iter().all(|name| cycle(4).find(name).is_none()));
    }

    #[test]
    fn rotations_are_known_by_name() {
        let rotates = |name: &&str| Role::of_name(name) == Role::Rotation;
        assert!(["x", "y'", "z2", "Fv", "D_BRv"].iter().all(rotates));
        assert!(!["v", "2Fv", "rv", "xv", "X", "T", "Fp"].iter().any(rotates));
    }
}
