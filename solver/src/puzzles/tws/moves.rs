//! The moves that a search may make: the base moves, cut down by `--moves` and the metric.

use super::notation::Base;
use super::parse::words;
use super::{Definition, Power, Role, Transform, gcd};
use crate::input::quote;

/// The most moves that a search chooses among.
pub(super) const MAX_MOVES: usize = 2_048;

/// What counts as one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Metric {
    /// Any power of a generator.
    Half,
    /// A generator or its inverse.
    Quarter,
}

impl Metric {
    pub(super) fn name(self) -> &'static str {
        if self == Self::Half { "half" } else { "quarter" }
    }

    pub(super) fn from_name(name: &str) -> Result<Self, String> {
        let known = [Self::Half, Self::Quarter].into_iter().find(|metric| metric.name() == name);
        known.ok_or_else(|| format!("there is no metric {}: expected half or quarter", quote(name)))
    }
}

/// The powers of one generator, which is a base move or the power of it named in `--moves`.
#[derive(Clone, Debug)]
pub(super) struct Family {
    pub(super) name: String,
    pub(super) generator: Transform,
    pub(super) order: usize,
    power: Power,
}

#[derive(Clone, Debug)]
pub(super) struct Move {
    pub(super) name: String,
    pub(super) family: usize,
    /// Which power of the family's generator it is.
    pub(super) exponent: usize,
    pub(super) transform: Transform,
}

/// Moves of cost 1, in the order of their families. The inverse of each is among them.
#[derive(Clone, Debug)]
pub(super) struct MoveSet {
    pub(super) metric: Metric,
    pub(super) families: Vec<Family>,
    pub(super) moves: Vec<Move>,
    /// Whether `--moves` chose them.
    is_selection: bool,
}

impl MoveSet {
    pub(super) fn new(
        definition: &Definition,
        selection: Option<&str>,
        metric: Metric,
    ) -> Result<Self, String> {
        let bases = definition.notation.bases();
        let steps = match selection {
            Some(list) => selected_steps(definition, list)?,
            None => bases.iter().map(|base| (base.role == Role::Move).then_some(1)).collect(),
        };
        let (mut families, mut moves) = (Vec::new(), Vec::new());
        for (index, (base, step)) in bases.iter().zip(steps).enumerate() {
            let Some(step) = step.filter(|_| base.order > 1) else { continue };
            let order = base.order / step;
            let generator = base.transform.power(step, &definition.moduli);
            let counts = |&j: &usize| metric == Metric::Half || j == 1 || j == order - 1;
            for exponent in (1..order).filter(counts) {
                if moves.len() == MAX_MOVES {
                    return Err(format!(
                        "there are more than {MAX_MOVES} moves to search, counting powers; use \
                         --metric quarter or --moves"
                    ));
                }
                let transform = generator.power(exponent, &definition.moduli);
                let name = base.power_name(exponent * step);
                moves.push(Move { name, family: families.len(), exponent, transform });
            }
            let power = Power { base: index, exponent: step };
            families.push(Family { name: base.power_name(step), generator, order, power });
        }
        if moves.is_empty() && bases.iter().any(|base| base.role == Role::Rotation) {
            return Err("no move is left to search: names such as x, y, z and Fv mean rotations \
                        of the whole puzzle; rename the moves, or list them in --moves"
                .into());
        }
        if moves.is_empty() {
            return Err("no move is left to search; define a `Move` that moves a piece".into());
        }
        Ok(Self { metric, families, moves, is_selection: selection.is_some() })
    }

    pub(super) fn generators(&self) -> impl Iterator<Item = &Transform> + Clone {
        self.families.iter().map(|family| &family.generator)
    }

    /// Whether a named move may be part of a solution: under `--moves`, only their multiples may.
    pub(super) fn allows(&self, definition: &Definition, power: Power) -> bool {
        let base = &definition.notation.bases()[power.base];
        let is_multiple = |family: &Family| {
            family.power.base == power.base && power.exponent.is_multiple_of(family.power.exponent)
        };
        let is_alias = || {
            let transform = base.transform.power(power.exponent, &definition.moduli);
            self.moves.iter().any(|own| own.transform == transform)
        };
        !self.is_selection || self.families.iter().any(is_multiple) || is_alias()
    }

    /// The length of a named move. A rotation that is not searched is free.
    pub(super) fn cost(&self, definition: &Definition, power: Power) -> usize {
        let base = &definition.notation.bases()[power.base];
        let family = self.families.iter().find(|family| family.power.base == power.base);
        let step = family.map(|family| family.power.exponent);
        let turns = power.exponent.min(base.order - power.exponent);
        match self.metric {
            _ if base.role == Role::Rotation && family.is_none() => 0,
            Metric::Half => turns.min(1),
            Metric::Quarter => turns / step.filter(|&step| turns.is_multiple_of(step)).unwrap_or(1),
        }
    }

    /// The moves called x, y or z that are left out of the search because their names mean
    /// rotations, but that do not act like one: a rotation conjugates every move into a move or its
    /// inverse.
    pub(super) fn lost_moves<'a>(&self, definition: &'a Definition) -> Vec<&'a str> {
        let (bases, moduli) = (definition.notation.bases(), &definition.moduli);
        let is_move = |base: &&Base| matches!(base.role, Role::Move | Role::Spare);
        let moves = || bases.iter().filter(is_move).map(|base| &base.transform);
        let is_rotation = |rotation: &Transform| {
            let undo = rotation.inverse(moduli);
            moves().all(|turn| {
                let turned = undo.then(turn, moduli).then(rotation, moduli);
                moves().any(|other| *other == turned || other.inverse(moduli) == turned)
            })
        };
        let is_searched = |name: &str| self.families.iter().any(|family| family.name == name);
        let axes = bases.iter().filter(|base| matches!(&*base.name, "x" | "y" | "z"));
        let lost = axes.filter(|base| !is_searched(&base.name) && !is_rotation(&base.transform));
        lost.map(|base| &*base.name).collect()
    }

    /// The selection as `--moves` would give it.
    pub(super) fn list(&self) -> String {
        self.families.iter().map(|family| &*family.name).collect::<Vec<_>>().join(",")
    }
}

/// For each base move, the power of it whose multiples `list` keeps.
fn selected_steps(definition: &Definition, list: &str) -> Result<Vec<Option<usize>>, String> {
    let notation = &definition.notation;
    let mut steps = vec![None; notation.bases().len()];
    if words(list).is_empty() {
        return Err("--moves names no move; list some, with commas between them".into());
    }
    for word in words(list) {
        // A move that the file defines under this very name wins over another move's power.
        let own = notation.bases().iter().position(|b| b.name == word && b.role != Role::Alias);
        let (index, step) = match (own, notation.find(word)) {
            (Some(index), _) => (index, 1),
            (_, Some(power)) => (power.base, power.exponent.max(1)),
            _ => return Err(format!("--moves: {}", notation.unknown(word))),
        };
        let base = &notation.bases()[index];
        if base.role == Role::Alias {
            return Err(format!(
                "--moves: {word} is a MoveAlias, which is never searched; name the move that it \
                 stands for, or make it a MoveSequence"
            ));
        }
        if !base.order.is_multiple_of(step) {
            let simplest = base.power_name(gcd(base.order, step));
            return Err(format!("--moves: write {simplest} for {word}; inverses are included"));
        }
        if steps[index].replace(step).is_some() {
            return Err(format!(
                "--moves names {} twice; name it once, and its multiples are included",
                base.name
            ));
        }
    }
    Ok(steps)
}
