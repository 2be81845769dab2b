//! The other positions that are just as far from the goal: a position's inverse, and its conjugates
//! by rotations of the whole puzzle.
//!
//! Both treat a position as the one transform that makes it of the goal, so the positions must be a
//! group.

use std::collections::HashSet;

use super::{Definition, Model, Pattern, Position, Role, Track, Transform, WILD, add_twists};

/// No more rotations than this are looked for. A solid has at most 120, mirror images included.
const MOST_ROTATIONS: usize = 240;

/// A rotation that takes every searched move to a searched move.
#[derive(Debug)]
pub(super) struct Symmetry {
    rotation: Transform,
    undo: Transform,
    /// The image of each move.
    pub(super) moves: Vec<u16>,
}

/// What a puzzle's positions have in common with their inverses and their conjugates.
#[derive(Debug)]
pub(super) struct Symmetries {
    /// The slot in which each piece belongs, by its [number](super::Set::piece).
    homes: Vec<u16>,
    /// The identity comes first.
    pub(super) all: Vec<Symmetry>,
}

impl Symmetries {
    /// `Err` says why the positions are no group.
    pub(super) fn new(model: &Model) -> Result<Self, &'static str> {
        let (definition, goal) = (&model.definition, &model.definition.goal);
        let is_partly_wild = |set: &super::Set| {
            let twists = &goal.twists[set.slots.clone()];
            twists.contains(&WILD) && twists.iter().any(|&twist| twist != WILD)
        };
        if !definition.bans.is_empty() {
            return Err("`Illegal` rules make a sequence legal from one position and not another");
        } else if definition.sets.iter().any(|set| set.labels.len() < set.slots.len()) {
            return Err("with identical pieces, the goal stands for several arrangements");
        } else if definition.sets.iter().any(is_partly_wild) {
            return Err("where only some pieces have an orientation, the goal is several states");
        } else if !model.is_whole() {
            return Err("under --only, the goal is several states");
        }
        let mut homes = vec![0; goal.labels.len()];
        for (slot, &label) in goal.labels.iter().enumerate() {
            homes[definition.set_of(slot).piece(label)] = slot as u16;
        }
        let all =
            rotations(definition).into_iter().filter_map(|it| Symmetry::new(model, it)).collect();
        Ok(Self { homes, all })
    }

    /// The transform that makes a position of the goal.
    fn transform(&self, model: &Model, position: &Position) -> Transform {
        let definition = &model.definition;
        let mut transform = Transform::identity(self.homes.len());
        for set in &definition.sets {
            for slot in set.slots.clone() {
                let home = self.homes[set.piece(position.labels[slot])];
                let undone =
                    (set.modulus - definition.goal.twist_or_zero(home.into())) % set.modulus;
                transform.from[slot] = home;
                transform.twists[slot] =
                    add_twists(position.twist_or_zero(slot), undone, set.modulus);
            }
        }
        transform
    }

    /// The conjugate of a position by one of [`all`](Self::all), or of its inverse. Each of its sets
    /// must have each label once.
    pub(super) fn image(&self, model: &Model, position: &Position, view: View) -> Position {
        let (moduli, Symmetry { rotation, undo, .. }) =
            (&model.definition.moduli, &self.all[view.symmetry]);
        let own = self.transform(model, position);
        let own = if view.is_dual { own.inverse(moduli) } else { own };
        undo.then(&own, moduli).then(rotation, moduli).apply(&model.definition.goal, moduli)
    }

    /// What one piece becomes in each conjugate of a position, and in each conjugate's inverse: a
    /// number for its slot, its home and its twist there. No other piece has any bearing on that.
    pub(super) fn images_of_piece(
        &self,
        model: &Model,
        slot: usize,
        label: u8,
        twist: u8,
    ) -> Vec<u64> {
        let (definition, set) = (&model.definition, model.definition.set_of(slot));
        let home = usize::from(self.homes[set.piece(label)]);
        let modulus = if definition.goal.twists[home] == WILD { 1 } else { u64::from(set.modulus) };
        let own = u64::from(twist + set.modulus - definition.goal.twist_or_zero(home));
        let images = |Symmetry { rotation, undo, .. }: &Symmetry| {
            let (to, from) = (undo.source(slot), undo.source(home));
            let twist =
                (u64::from(undo.twists[home]) + own + u64::from(rotation.twists[to])) % modulus;
            let number =
                |to: usize, from: usize, twist| (to as u64) << 24 | (from as u64) << 8 | twist;
            [number(to, from, twist), number(from, to, (modulus - twist) % modulus)]
        };
        self.all.iter().flat_map(images).collect()
    }

    /// The symmetries through which a pattern sees different things, as places in [`all`](Self::all).
    pub(super) fn views(&self, model: &Model, pattern: &Pattern) -> Vec<usize> {
        let mut sights = HashSet::new();
        (0..self.all.len())
            .filter(|&at| sights.insert(self.all[at].sight(model, pattern)))
            .collect()
    }
}

/// A way to read a table for a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct View {
    /// Whether it is read for the inverse.
    pub(super) is_dual: bool,
    /// A place among [`Symmetries::all`].
    pub(super) symmetry: usize,
}

/// For each slot: what is tracked of the piece that belongs there, its group, and how the twists
/// there are counted.
type Sight = Vec<(Track, u8, u8)>;

impl Symmetry {
    fn new(model: &Model, rotation: Transform) -> Option<Self> {
        let (moduli, moves) = (&model.definition.moduli, &model.moves.moves);
        let undo = rotation.inverse(moduli);
        let image = |turn: &super::moves::Move| {
            let image = undo.then(&turn.transform, moduli).then(&rotation, moduli);
            moves.iter().position(|other| other.transform == image).map(|place| place as u16)
        };
        let moves = moves.iter().map(image).collect::<Option<_>>()?;
        Some(Self { rotation, undo, moves })
    }

    /// What a pattern sees of a position through this symmetry.
    fn sight(&self, model: &Model, pattern: &Pattern) -> Sight {
        let definition = &model.definition;
        let mut sight = vec![(Track::Nothing, 0, 0); definition.moduli.len()];
        for set in &definition.sets {
            // Only pieces that are not told apart can show where each slot's twists are counted from.
            let counts_twists = set.ranks().any(|label| pattern.track(set, label) == Track::Twist);
            let first = self.undo.twists[set.slots.start];
            for slot in set.slots.clone() {
                let piece = set.piece(definition.goal.labels[self.undo.source(slot)]);
                let offset = (self.undo.twists[slot] + set.modulus - first) % set.modulus;
                sight[slot] = (
                    pattern.tracks[piece],
                    pattern.groups[piece],
                    offset * u8::from(counts_twists),
                );
            }
        }
        sight
    }
}

/// The products of the file's rotations, the identity first. They are known by their names, which
/// are all that a table's header keeps of them.
pub(super) fn rotations(definition: &Definition) -> Vec<Transform> {
    let (bases, moduli) = (definition.notation.bases(), &definition.moduli);
    let (mut all, mut done) = (vec![Transform::identity(moduli.len())], 0);
    while let Some(known) = all.get(done).cloned() {
        for base in bases.iter().filter(|base| Role::of_name(&base.name) == Role::Rotation) {
            let product = known.then(&base.transform, moduli);
            if all.len() < MOST_ROTATIONS && !all.contains(&product) {
                all.push(product);
            }
        }
        done += 1;
    }
    all
}
