//! Random positions: uniform ones, and those at a given distance.

use std::sync::Arc;

use patdb_generator::Store;

use super::Tws;
use super::group::ProductReplacement;
use super::model::Model;
use super::pattern::split::Split;
use super::pattern::table::{Lookup, PatternTable, Storage};
use super::transform::Position;
use crate::error::{Error, Result};
use crate::puzzles::scramble::{self, no_such_depth, too_large_for_hardest};
use crate::puzzles::{Options, Puzzle, Random, Sampler, Solver};
use crate::search::Limits;

/// Up to this many entries, a byte each, the whole puzzle is searched to find its levels.
const MOST_ENTRIES: f64 = (1 << 29) as f64;
/// Up to this many sequences, listing positions from the goal is quicker than that.
const FEW_SEQUENCES: f64 = 1e5;
const MOST_HARDEST: u64 = 4_000_000;
const WALKS: usize = 2_000;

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

/// The distance of every state, a byte each.
struct Atlas {
    model: Arc<Model>,
    lookup: Lookup,
}

impl Atlas {
    /// `None` if the puzzle is too large or too deep, or has `Illegal` rules.
    fn new(model: &Arc<Model>, store: &Store) -> Result<Option<Self>> {
        let fits =
            |split: &Split| split.entries <= MOST_ENTRIES && model.definition.bans.is_empty();
        let Some(split) = Split::best(model, &model.target).ok().filter(fits) else {
            return Ok(None);
        };
        let source = PatternTable::new(model, model.target.clone(), split, Storage::Bytes);
        match store.transient_table(&*source) {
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

pub(super) fn at_depth(puzzle: &Arc<Tws>, depth: u32, store: &Store) -> Result<Sampler<Position>> {
    let model = &puzzle.model;
    let sequences = model.sequences_within(depth);
    if model.is_whole() && sequences <= FEW_SEQUENCES {
        return scramble::at_depth(puzzle, depth, store);
    }
    if let Some(atlas) = Atlas::new(model, store)? {
        if depth as usize >= atlas.counts().len() {
            return Err(no_such_depth(depth, atlas.counts().len() as u32 - 1));
        }
        let level = atlas.level(depth as usize);
        return Ok(Box::new(move |random| Ok(atlas.position(level[random.below(level.len())]))));
    }
    if model.is_whole() {
        return scramble::at_depth(puzzle, depth, store);
    }
    // Listing whole positions would count moves that `--only` does not see, so walks are tried.
    let solver = Solver::shared(puzzle, &Options::default().store(store.clone()))?;
    Ok(Box::new(move |random| {
        for _ in 0..WALKS {
            if let Some(position) = walk_to_depth(&solver, depth, random)? {
                return Ok(position);
            }
        }
        Err(Error::invalid(format!("found no state that needs {depth} moves: ask for less")))
    }))
}

/// Walks from the goal until no shorter solution than `depth` is left, which takes a first step to
/// just that distance.
fn walk_to_depth(
    solver: &Solver<Tws>,
    depth: u32,
    random: &mut Random,
) -> Result<Option<Position>> {
    let puzzle = solver.puzzle();
    let mut position = puzzle.model.definition.goal.clone();
    let Some(shorter) = depth.checked_sub(1) else { return Ok(Some(position)) };
    let limits = Limits { max_depth: Some(shorter), ..Limits::default() };
    for step in 1..=4 * depth.min(1 << 10) {
        let turn = random.below(puzzle.move_count().into());
        position = puzzle.model.apply(&position, turn).unwrap_or(position);
        if step >= depth && solver.solve_within(&position, limits)?.solution().is_none() {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

pub(super) fn hardest(puzzle: &Tws, store: &Store) -> Result<Vec<Position>> {
    let model = &puzzle.model;
    match Atlas::new(model, store)? {
        Some(atlas) if atlas.counts().last().is_some_and(|&count| count <= MOST_HARDEST) => {
            let level = atlas.level(atlas.counts().len() - 1);
            Ok(level.into_iter().map(|entry| atlas.position(entry)).collect())
        }
        // Without an exact count, the puzzle may be far smaller than it looks.
        None if model.is_whole()
            && (!model.invariants().is_complete() || model.states_at_most() < MOST_ENTRIES) =>
        {
            scramble::hardest(puzzle, store)
        }
        _ => Err(too_large_for_hardest()),
    }
}
