//! Random positions: uniform ones, and those at a given distance.

use std::sync::Arc;

use super::group::ProductReplacement;
use super::model::Model;
use super::pattern::split::{CostModel, Split};
use super::pattern::table::{Lookup, PatternTable, Storage};
use super::transform::Position;
use crate::error::Result;
use crate::model::{Random, Sampler, Survey, no_such_depth, too_large_for_hardest};

/// Up to this many entries, a byte each, the whole puzzle is searched to find its levels.
const MOST_ENTRIES: f64 = (1 << 29) as f64;
/// Up to this many sequences, listing positions from the goal is quicker than that.
const FEW_SEQUENCES: f64 = 1e5;
const MOST_HARDEST: u64 = 4_000_000;

fn has_exact_draws(model: &Model) -> bool {
    model.invariants().is_complete() && model.is_whole()
}

/// Whether [`uniform`] is quick enough for a sample of some hundred thousand.
pub(super) fn draws_quickly(model: &Model) -> bool {
    let slots = model.definition.moduli.len();
    model.definition.bans.is_empty() && (slots <= 32 || slots <= 64 && has_exact_draws(model))
}

pub(super) fn uniform(model: &Model, random: &mut Random) -> Position {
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
        let fits =
            |split: &Split| split.entries <= MOST_ENTRIES && model.definition.bans.is_empty();
        let Some(split) =
            Split::cheapest(model, &model.target, &CostModel::OF_SEEDS).ok().filter(fits)
        else {
            return Ok(None);
        };
        survey.budget.reserve("the table of all positions", split.entries as u64)?;
        let source = PatternTable::new(model, model.target.clone(), split, Storage::Bytes);
        match survey.store.transient_table(&*source) {
            Ok(table) => {
                Ok(Some(Self { model: Arc::clone(model), lookup: Lookup::new(&source, table, 1)? }))
            }
            Err(
                patdb_generator::Error::Overflow { .. } | patdb_generator::Error::Unsupported(_),
            ) => Ok(None),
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

pub(super) fn at_depth(
    model: &Arc<Model>,
    depth: u32,
    survey: Survey<'_>,
) -> Result<Option<Sampler<Position>>> {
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

pub(super) fn hardest(model: &Arc<Model>, survey: Survey<'_>) -> Result<Option<Vec<Position>>> {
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
