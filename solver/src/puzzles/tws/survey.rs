//! Questions about every position: uniform draws, those at a given distance, and the hardest.

use std::hash::Hasher;
use std::sync::Arc;

use patdb_generator::Error as TableError;

use super::group::ProductReplacement;
use super::{CostModel, Lookup, Model, PatternTable, Position, Split, Storage, Tws, census};
use crate::error::{Error, Result};
use crate::model::{
    Census, Random, Sampler, Survey, Surveyable, no_such_depth, too_large_for_hardest,
};
use crate::search::{Fingerprinter, fingerprint};

/// Up to this many entries, a byte each, the whole puzzle is searched to find its levels.
const MOST_ENTRIES: f64 = (1 << 29) as f64;
/// Up to this many sequences, listing positions from the goal is quicker than that.
const FEW_SEQUENCES: f64 = 1e5;
const MOST_HARDEST: u64 = 4_000_000;

fn has_exact_draws(model: &Model) -> bool {
    model.invariants().is_complete() && model.is_whole()
}

fn uniform(model: &Model, random: &mut Random) -> Position {
    let definition = &model.definition;
    if has_exact_draws(model) {
        let scramble = model.invariants().random_scramble(|bound| random.below(bound));
        return scramble.apply(&definition.goal, &definition.moduli);
    }
    if definition.bans.is_empty() {
        let generators: Vec<_> = model.moves.generators().cloned().collect();
        let mut sampler =
            ProductReplacement::new(&generators, &definition.moduli, |bound| random.below(bound));
        return sampler.draw().apply(&definition.goal, &definition.moduli);
    }
    // Staying put on an illegal move, and now and then for no reason, makes the limit uniform.
    let moves = model.moves.moves.len();
    (0..1024 * moves).fold(definition.goal.clone(), |position, _| {
        let turn = Some(random.below(moves + 1)).filter(|&turn| turn < moves);
        turn.and_then(|turn| model.apply(&position, turn)).unwrap_or(position)
    })
}

/// The distance of every state, a byte each. States are drawn by their entries' numbers, so its
/// layout decides what a seed gives.
struct DistanceTable {
    model: Arc<Model>,
    lookup: Lookup,
}

impl DistanceTable {
    /// `None` if the puzzle is too large or too deep, or has `Illegal` rules.
    fn new(model: &Arc<Model>, survey: Survey<'_>) -> Result<Option<Self>> {
        let split = Split::cheapest(model, &model.target, &CostModel::OF_SEEDS).ok();
        let fits =
            |split: &Split| split.entries <= MOST_ENTRIES && model.definition.bans.is_empty();
        let Some(split) = split.filter(fits) else { return Ok(None) };
        survey.budget.reserve("the table of all positions", split.entries as u64)?;
        let source = PatternTable::new(model, model.target.clone(), split, Storage::Bytes);
        match survey.store.transient_table(&*source) {
            Ok(table) => {
                let lookup = Lookup::new(&source, table, 1);
                lookup.prepare()?;
                Ok(Some(Self { model: Arc::clone(model), lookup }))
            }
            Err(TableError::Overflow { .. } | TableError::Unsupported(_)) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    fn counts(&self) -> &[u64] {
        self.lookup.counts().unwrap_or_default()
    }

    fn level(&self, depth: usize) -> Vec<u32> {
        memchr::memchr_iter(depth as u8, self.lookup.reader().payload).map(|at| at as u32).collect()
    }

    /// Undoes the way from an entry down to the goal.
    fn position(&self, entry: u32) -> Position {
        let (reader, definition) = (self.lookup.reader(), &self.model.definition);
        let way: Vec<usize> = reader.descent(reader.layout.state(entry as usize)).collect();
        way.into_iter().rev().fold(definition.goal.clone(), |position, turn| {
            let undo = self.model.moves.moves[turn].transform.inverse(&definition.moduli);
            undo.apply(&position, &definition.moduli)
        })
    }
}

impl Surveyable for Tws {
    fn goal(&self) -> Option<Position> {
        Some(self.model.definition.goal.clone())
    }

    fn is_goal_partial(&self) -> bool {
        !self.model.is_whole()
    }

    fn fingerprint(&self, position: &Position) -> u128 {
        let Model { definition, target, .. } = &*self.model;
        if !self.model.target_decides_bans() {
            return fingerprint(position);
        }
        let mut hasher = Fingerprinter::default();
        for set in &definition.sets {
            for slot in set.slots.clone() {
                hasher.write_u16(target.look_at(set, position, slot).code());
            }
        }
        hasher.fingerprint()
    }

    fn goals(&self, _: &Position) -> Result<impl Iterator<Item = Position>> {
        let refusal = "`Illegal` rules name pieces that --only leaves out, so there are too many \
                       goals to search from: use another --method";
        let goal = self.model.target_decides_bans().then(|| self.goal().into_iter());
        goal.ok_or_else(|| Error::invalid(refusal))
    }

    fn random_state(&self, random: &mut Random) -> Position {
        uniform(&self.model, random)
    }

    fn state_bytes(&self) -> usize {
        size_of::<Position>() + 2 * self.model.definition.moduli.len().next_multiple_of(16) + 32
    }

    /// Predictions need the same moves everywhere, and a large random sample.
    fn class_of(&self, _state: &Position) -> Option<usize> {
        let (model, slots) = (&self.model, self.model.definition.moduli.len());
        // Whether `uniform` is quick enough for a sample of some hundred thousand.
        let draws_quickly = || slots <= 32 || slots <= 64 && has_exact_draws(model);
        (model.definition.bans.is_empty() && draws_quickly()).then_some(0)
    }

    fn census(&self, survey: Survey<'_>, on_level: &mut dyn FnMut(u64)) -> Result<Option<Census>> {
        census::census(&self.model, survey.budget, on_level).map(Some)
    }

    fn at_depth(
        self: &Arc<Self>,
        depth: u32,
        survey: Survey<'_>,
    ) -> Result<Option<Sampler<Position>>> {
        let model = &self.model;
        if model.is_whole() && model.sequences_within(depth) <= FEW_SEQUENCES {
            return Ok(None);
        }
        let Some(table) = DistanceTable::new(model, survey)? else { return Ok(None) };
        if depth as usize >= table.counts().len() {
            return Err(no_such_depth(depth, table.counts().len() as u32 - 1));
        }
        let level = table.level(depth as usize);
        Ok(Some(Box::new(move |random| Ok(table.position(level[random.below(level.len())])))))
    }

    fn hardest(&self, survey: Survey<'_>) -> Result<Option<Vec<Position>>> {
        let model = &self.model;
        match DistanceTable::new(model, survey)? {
            Some(table) if table.counts().last().is_some_and(|&count| count <= MOST_HARDEST) => {
                let level = table.level(table.counts().len() - 1);
                Ok(Some(level.into_iter().map(|entry| table.position(entry)).collect()))
            }
            // Without an exact count, the puzzle may be far smaller than it looks.
            None if model.is_whole()
                && (!model.invariants().is_complete() || model.states_at_most() < MOST_ENTRIES) =>
            {
                Ok(None)
            }
            _ => Err(too_large_for_hardest()),
        }
    }
}
