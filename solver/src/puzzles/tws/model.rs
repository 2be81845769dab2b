//! A definition together with the options that it is used with.

use std::sync::{Arc, OnceLock};

use patdb_generator::Monitor;

use super::group::{Invariants, Orbit, orbits};
use super::pattern::split::{members, size_bound};
use super::resumable::Resumable;
use super::search::Classes;
use super::{Definition, MoveSet, Pattern, Position, Pruning, Set, Symmetries, WILD};

#[derive(Debug)]
pub(crate) struct Model {
    /// The puzzle's name, which tables' headers show to people.
    pub(super) name: String,
    pub(super) definition: Arc<Definition>,
    pub(super) moves: Arc<MoveSet>,
    /// What has to be solved: everything, unless `--only` says less.
    pub(super) target: Pattern,
    pub(super) orbits: Vec<Orbit>,
    invariants: OnceLock<Invariants>,
    symmetries: OnceLock<Result<Symmetries, &'static str>>,
    classes: OnceLock<Classes>,
    pub(super) pruning: Resumable<Pruning>,
}

impl Model {
    pub(super) fn new(
        name: String,
        definition: Definition,
        moves: MoveSet,
        target: Pattern,
    ) -> Self {
        let orbits = orbits(&definition, &moves);
        let (definition, moves) = (Arc::new(definition), Arc::new(moves));
        let shared = (Arc::clone(&definition), Arc::clone(&moves));
        let pruning = Resumable::new(async move { Pruning::new(&shared.0, &shared.1).await });
        let (invariants, symmetries, classes) = Default::default();
        Self { name, definition, moves, target, orbits, invariants, symmetries, classes, pruning }
    }

    pub(super) fn invariants(&self) -> &Invariants {
        self.invariants.get_or_init(|| Invariants::new(self))
    }

    /// `Err` says why a position's inverse or conjugate may be at another distance.
    pub(super) fn symmetries(&self) -> Result<&Symmetries, &'static str> {
        self.symmetries.get_or_init(|| Symmetries::new(self)).as_ref().map_err(|why| *why)
    }

    pub(super) fn classes(&self) -> &Classes {
        self.classes.get_or_init(|| Classes::new(self))
    }

    pub(super) fn pruning(&self) -> &Pruning {
        self.pruning.get()
    }

    /// An upper bound on the number of states that the target tells apart. It may be infinite.
    pub(super) fn states_at_most(&self) -> f64 {
        let known = self.invariants().states(&Monitor::default()).ok().flatten();
        known.unwrap_or_else(|| size_bound(self, &members(self, &self.target)))
    }

    pub(super) fn set(&self, orbit: usize) -> &Set {
        &self.definition.sets[self.orbits[orbit].set]
    }

    /// The number of sequences of at most `depth` moves that the pruning accepts. May be infinite.
    pub(super) fn sequences_within(&self, depth: u32) -> f64 {
        self.pruning().sequence_counts(&[Pruning::START]).take(depth.min(255) as usize + 1).sum()
    }

    /// Whether every piece has to be solved.
    pub(super) fn is_whole(&self) -> bool {
        self.target == Pattern::whole(&self.definition)
    }

    /// Whether `position` has a piece for each slot. One from another puzzle may not.
    pub(super) fn has_slots_of(&self, position: &Position) -> bool {
        position.labels.len() == self.definition.moduli.len()
    }

    /// Refuses a position with a slot, a label or an orientation that this puzzle lacks.
    pub(super) fn check_shape(&self, position: &Position) -> Result<(), String> {
        let fits = |set: &Set, slot: usize| {
            let (label, twist) = (position.labels[slot], position.twists[slot]);
            set.ranks().contains(&label)
                && (twist < set.modulus || twist == WILD && self.definition.is_wild(set, label))
        };
        let mut sets = self.definition.sets.iter();
        if self.has_slots_of(position) && sets.all(|set| set.slots.clone().all(|s| fits(set, s))) {
            return Ok(());
        }
        Err(format!("this is a position of another puzzle than {}", self.name))
    }

    /// The position after a searched move, unless it is illegal or there is no such move.
    pub(super) fn apply(&self, position: &Position, turn: usize) -> Option<Position> {
        let turn = self.moves.moves.get(turn).filter(|_| self.has_slots_of(position))?;
        let next = turn.transform.apply(position, &self.definition.moduli);
        self.definition.broken_ban(&next).is_none().then_some(next)
    }

    pub(super) fn is_goal(&self, position: &Position) -> bool {
        let goal = &self.definition.goal;
        let is_solved = |set: &Set| {
            let look = |of, slot| self.target.look_at(set, of, slot);
            set.slots.clone().all(|slot| {
                set.ranks().contains(&position.labels[slot])
                    && look(position, slot) == look(goal, slot)
            })
        };
        self.has_slots_of(position) && self.definition.sets.iter().all(is_solved)
    }

    /// Whether positions that differ only outside the target are equally far from it. `Illegal`
    /// rules on pieces that `--only` leaves out break this.
    pub(super) fn target_decides_bans(&self) -> bool {
        let definition = &self.definition;
        let is_placed = |slot, label| self.target.track(definition.set_of(slot), label).has_place();
        definition.bans.iter().all(|ban| is_placed(ban.slot, ban.label))
    }
}
