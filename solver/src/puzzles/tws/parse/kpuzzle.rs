//! KPuzzle JSON, the format of cubing.js: its definitions, and its patterns as positions.
//!
//! An orbit is a `Set`, `defaultPattern` a `StartState` and a move a `MoveTransformation`, so these
//! are written out as such for the `.tws` reader. Derived moves are then added to the result.

use std::collections::HashSet;
use std::fmt::Write;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::block::{check_pieces, write_block};
use super::definition::{MAX_NAME, check_room};
use super::moves;
use crate::input::quote;
use crate::puzzles::tws::{Definition, Position, Power, Role, Set, Transform, WILD};
use crate::search::fingerprint;

/// The limit on a derived move's length times the number of slots, which bounds the time to read it.
const MAX_DERIVED_AREA: usize = 1 << 22;

type Object = Map<String, Value>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct File {
    orbits: Vec<Orbit>,
    default_pattern: Object,
    moves: Object,
    #[serde(default)]
    derived_moves: Option<Object>,
    #[serde(default, rename = "name")]
    _name: Value,
    #[serde(default, rename = "$schema")]
    _schema: Value,
    #[serde(default, rename = "experimentalPuzzleDescription")]
    _description: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Orbit {
    #[serde(rename = "orbitName")]
    name: String,
    num_pieces: usize,
    num_orientations: usize,
}

/// One orbit of a pattern, by slot.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Slots {
    pieces: Vec<usize>,
    orientation: Vec<usize>,
    orientation_mod: Option<Vec<usize>>,
}

/// One orbit of a move, by slot.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Turn {
    permutation: Vec<usize>,
    orientation_delta: Vec<usize>,
}

impl Orbit {
    fn of(set: &Set) -> Self {
        let (num_pieces, num_orientations) = (set.slots.len(), set.modulus.into());
        Self { name: set.name.clone(), num_pieces, num_orientations }
    }

    /// Refuses a row unless it has a number below `bound` for each slot.
    fn check_row(&self, field: &str, row: &[usize], bound: usize) -> Result<(), String> {
        if row.len() != self.num_pieces {
            return Err(format!("{field} has {} numbers, expected {}", row.len(), self.num_pieces));
        }
        let too_large = row.iter().find(|&&number| number >= bound);
        too_large.map_or(Ok(()), |number| {
            Err(format!("{field} has {number}, expected less than {bound}"))
        })
    }

    /// For each slot, a label and a twist, which is [`WILD`] if it does not count.
    fn pieces(&self, rows: Slots) -> Result<Vec<(u8, u8)>, String> {
        let (Slots { pieces, orientation, orientation_mod }, sides) = (rows, self.num_orientations);
        let moduli = orientation_mod.unwrap_or_else(|| vec![0; pieces.len()]);
        self.check_row("pieces", &pieces, 256)?;
        self.check_row("orientation", &orientation, sides)?;
        self.check_row("orientationMod", &moduli, sides.saturating_add(1))?;
        let piece = |slot: usize| match moduli[slot] {
            modulus if modulus == 0 || modulus == sides => {
                Ok((pieces[slot] as u8, orientation[slot] as u8))
            }
            1 => Ok((pieces[slot] as u8, WILD)),
            modulus => Err(format!(
                "orientationMod {modulus} is not supported: a piece's orientation counts in full \
                 (0), or not at all (1)"
            )),
        };
        (0..pieces.len()).map(piece).collect()
    }

    fn turn(&self, Turn { permutation, orientation_delta }: Turn) -> Result<Vec<(u8, u8)>, String> {
        self.check_row("permutation", &permutation, self.num_pieces)?;
        self.check_row("orientationDelta", &orientation_delta, self.num_orientations)?;
        if permutation.iter().collect::<HashSet<_>>().len() < permutation.len() {
            return Err("permutation has a number twice".to_owned());
        }
        Ok(permutation
            .iter()
            .zip(orientation_delta)
            .map(|(&from, twist)| (from as u8, twist as u8))
            .collect())
    }
}

/// Reads an object that has a field for each orbit, and no other.
fn by_orbit<T: DeserializeOwned>(
    object: &Object,
    orbits: &[Orbit],
    read: impl Fn(&Orbit, T) -> Result<Vec<(u8, u8)>, String>,
) -> Result<Vec<Vec<(u8, u8)>>, String> {
    let is_known = |name: &String| orbits.iter().any(|orbit| orbit.name == *name);
    if let Some(other) = object.keys().find(|name| !is_known(name)) {
        return Err(format!("this puzzle has no orbit {}", quote(other)));
    }
    let rows = |orbit @ Orbit { name, .. }: &Orbit| {
        let value = object.get(name).ok_or_else(|| format!("orbit {name} is missing"))?;
        let rows = T::deserialize(value).map_err(|error| error.to_string());
        rows.and_then(|rows| read(orbit, rows)).map_err(|why| format!("orbit {name}: {why}"))
    };
    orbits.iter().map(rows).collect()
}

fn check_name(name: &str) -> Result<(), String> {
    let is_allowed = |c: char| c.is_ascii_graphic() && !",#".contains(c);
    if (1..=MAX_NAME).contains(&name.len()) && name.chars().all(is_allowed) {
        return Ok(());
    }
    Err(format!(
        "{} is not a name; use up to {MAX_NAME} ASCII letters, digits and signs",
        quote(name)
    ))
}

pub(in super::super) fn definition(json: &str) -> Result<Definition, String> {
    let File { orbits, default_pattern, moves, derived_moves, .. } = serde_json::from_str(json)
        .map_err(|error| format!("this is no KPuzzle definition: {error}"))?;
    let (mut text, names) = (String::new(), || orbits.iter().map(|orbit| &orbit.name));
    for Orbit { name, num_pieces, num_orientations } in &orbits {
        check_name(name)?;
        if !(1..=255).contains(num_pieces) || !(1..=127).contains(num_orientations) {
            return Err(format!("orbit {name} may have 1 to 255 pieces, of 1 to 127 orientations"));
        }
        let _ = writeln!(text, "Set {name} {num_pieces} {num_orientations}");
    }
    if orbits.is_empty() || moves.is_empty() {
        return Err("expected at least one orbit and one move".to_owned());
    }
    let goal = by_orbit(&default_pattern, &orbits, Orbit::pieces);
    let goal = goal.map_err(|why| format!("defaultPattern: {why}"))?;
    write_block(&mut text, "StartState", names().zip(goal));
    for (name, value) in &moves {
        check_name(name)?;
        let object = value.as_object().ok_or_else(|| "expected a field for each orbit".to_owned());
        let turn = object.and_then(|object| by_orbit(object, &orbits, Orbit::turn));
        let turn = turn.map_err(|why| format!("move {name}: {why}"))?;
        write_block(&mut text, &format!("MoveTransformation {name}"), names().zip(turn));
    }
    let mut definition = super::definition::parse(&text).map_err(|fault| fault.message)?;
    definition.notation.takes_any_count = true;
    for (base, name) in moves.keys().enumerate() {
        definition.notation.set_role(base, role_of(name));
    }
    add_derived_moves(&mut definition, &derived_moves.unwrap_or_default())?;
    spare_duplicates(&mut definition);
    Ok(definition)
}

fn role_of(name: &str) -> Role {
    if name.len() > 1 && name.ends_with('v') { Role::Rotation } else { Role::of_name(name) }
}

/// Defines each derived move as soon as all those in it are known.
fn add_derived_moves(definition: &mut Definition, derived: &Object) -> Result<(), String> {
    let Definition { notation, moduli, .. } = definition;
    check_room(notation.bases().len() + derived.len(), moduli.len())?;
    let mut pending: Vec<_> = derived.iter().collect();
    while !pending.is_empty() {
        let (mut waiting, mut fault) = (Vec::new(), String::new());
        for &(name, alg) in &pending {
            check_name(name)?;
            let text = alg.as_str().ok_or_else(|| format!("derived move {name} is no text"))?;
            let powers = match moves::sequence(notation, text) {
                Ok(sequence) => sequence.moves,
                Err(why) => {
                    fault = format!("derived move {name}: {why}");
                    waiting.push((name, alg));
                    continue;
                }
            };
            if powers.len() * moduli.len() > MAX_DERIVED_AREA {
                return Err(format!("derived move {name} is too long"));
            }
            let rotates = |power: &Power| notation.bases()[power.base].role == Role::Rotation;
            let role = if powers.iter().all(rotates) { Role::Rotation } else { role_of(name) };
            let transform = notation.product(powers, moduli);
            notation.define(name, role, transform, moduli)?;
        }
        if waiting.len() == pending.len() {
            return Err(fault);
        }
        pending = waiting;
    }
    Ok(())
}

/// Takes out of the search each move that is a power of an earlier one.
fn spare_duplicates(Definition { notation, moduli, .. }: &mut Definition) {
    let mut known = HashSet::new();
    for place in 0..notation.bases().len() {
        let base = &notation.bases()[place];
        if base.role == Role::Move && known.contains(&fingerprint(&base.transform)) {
            notation.set_role(place, Role::Spare);
        } else if base.role == Role::Move {
            let next = |power: &Transform| Some(power.then(&base.transform, moduli));
            let powers = std::iter::successors(Some(base.transform.clone()), next);
            known.extend(powers.take(base.order).map(|power| fingerprint(&power)));
        }
    }
}

/// The position of an object that is meant as a pattern, bare or as `KPattern.toJSON()` wraps it.
pub(super) fn pattern(
    definition: &Definition,
    object: &Object,
) -> Option<Result<Position, String>> {
    let object = object.get("patternData").and_then(Value::as_object).unwrap_or(object);
    let is_orbit =
        |value: &Value| value.get("pieces").is_some() && value.get("orientation").is_some();
    object.values().any(is_orbit).then(|| position(definition, object))
}

fn position(definition: &Definition, object: &Object) -> Result<Position, String> {
    let orbits: Vec<_> = definition.sets.iter().map(Orbit::of).collect();
    let mut position = definition.goal.clone();
    for (set, pieces) in definition.sets.iter().zip(by_orbit(object, &orbits, Orbit::pieces)?) {
        for (slot, (written, twist)) in set.slots.clone().zip(pieces) {
            let piece = || format!("piece {written} of orbit {}", set.name);
            let label = set.labels.binary_search(&written);
            let label = label.map_err(|_| format!("the goal has no {}", piece()))? as u8;
            let is_wild = definition.is_wild(set, label);
            if twist == WILD && !is_wild {
                return Err(format!(
                    "{} has orientationMod 1 here, but not in the goal: put it in the definition too",
                    piece()
                ));
            }
            (position.labels[slot], position.twists[slot]) =
                (label, if is_wild { WILD } else { twist });
        }
        check_pieces(definition, set, &position, 0)?;
    }
    Ok(position)
}
