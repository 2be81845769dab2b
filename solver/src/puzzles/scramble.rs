//! Drawing states at a given distance from the goal, for any puzzle.
//!
//! What is drawn depends only on the seed, the order of moves and true distances, and so not on
//! the machine or on which tables are built. The constants here are part of that promise.

use std::sync::Arc;

use patdb_generator::Store;

use super::census::{Levels, Room};
use super::{Engine, Options, Random, Solver};
use crate::error::{Error, Result};
use crate::search::{Limits, Move};

/// Up to so many states are listed in order to draw from a level uniformly.
const LISTED_FOR_DEPTH: u64 = 200_000;
/// Up to so many states are listed in order to find the deepest level.
const LISTED_FOR_HARDEST: u64 = 4_000_000;
/// A climb gives up after so many steps for each move of depth.
const STEPS_PER_MOVE: u32 = 200;

/// Draws one state after another.
pub(crate) type Sampler<S> = Box<dyn FnMut(&mut Random) -> Result<S>>;

/// Draws uniformly from `states`.
pub(crate) fn among<S: Clone + 'static>(states: Vec<S>) -> Sampler<S> {
    Box::new(move |random| Ok(states[random.below(states.len())].clone()))
}

pub(crate) fn no_such_depth(depth: u32, deepest: u32) -> Error {
    Error::invalid(format!("no state needs {depth} moves: the hardest need {deepest}"))
}

/// Uniform where the level can be listed; beyond that, the end of a random climb.
pub(crate) fn at_depth<P: Engine>(
    puzzle: &Arc<P>,
    depth: u32,
    store: &Store,
) -> Result<Sampler<P::State>> {
    let mut levels = Levels::new(&**puzzle, store.monitor())?;
    for reached in 0..depth {
        let mut room = Room::for_states(LISTED_FOR_DEPTH);
        match levels.advance(&mut room)? {
            Some(0) => return Err(no_such_depth(depth, reached)),
            Some(_) => {}
            None => {
                let mut options = Options::default().store(store.clone());
                options.is_hidden = true;
                let solver = Solver::shared(puzzle, &options)?;
                let starts = levels.states;
                return Ok(Box::new(move |random| {
                    let start = starts[random.below(starts.len())].clone();
                    climb(&solver, start, reached, depth, random)
                }));
            }
        }
    }
    Ok(among(levels.states))
}

/// Takes moves that lead farther from the goal. At a dead end it takes a few at random.
fn climb<P: Engine>(
    solver: &Solver<P>,
    mut state: P::State,
    mut distance: u32,
    depth: u32,
    random: &mut Random,
) -> Result<P::State> {
    let puzzle = solver.puzzle();
    // A neighbour that has no solution within `distance` moves has one of just one more.
    let measure = |neighbour: &P::State, distance: u32| -> Result<u32> {
        let limits = Limits { max_depth: Some(distance), ..Limits::default() };
        let answer = solver.solve_within(neighbour, limits)?;
        Ok(answer.solution().map_or(distance + 1, |moves| moves.len() as u32))
    };
    let mut aimless_steps = 0;
    for _ in 0..depth.saturating_mul(STEPS_PER_MOVE).min(20_000) {
        let mut moves: Vec<Move> = (0..puzzle.move_count()).collect();
        random.shuffle(&mut moves);
        let mut step = None;
        for neighbour in moves.into_iter().filter_map(|next| puzzle.apply(&state, next)) {
            let (reached, _) = step.insert((measure(&neighbour, distance)?, neighbour));
            if *reached > distance || aimless_steps > 0 {
                break;
            }
        }
        let Some((reached, neighbour)) = step else { break };
        aimless_steps = match aimless_steps {
            0 if reached > distance => 0,
            0 => 1 + random.below(8),
            left => left - 1,
        };
        (distance, state) = (reached, neighbour);
        if distance == depth {
            return Ok(state);
        }
    }
    Err(Error::invalid(format!(
        "found no state that needs {depth} moves: there are few or none, so ask for less"
    )))
}

pub(crate) fn hardest<P: Engine>(puzzle: &P, store: &Store) -> Result<Vec<P::State>> {
    let mut levels = Levels::new(puzzle, store.monitor())?;
    // Large states lower the limit, which only decides between an answer and a refusal.
    let listed = LISTED_FOR_HARDEST.min((1 << 29) / puzzle.state_bytes().max(1) as u64);
    loop {
        match levels.advance(&mut Room::for_states(listed))? {
            Some(0) => return Ok(levels.states),
            Some(_) => {}
            None => return Err(too_large_for_hardest()),
        }
    }
}

pub(crate) fn too_large_for_hardest() -> Error {
    Error::invalid(
        "finding the hardest states means visiting every state, and this puzzle has too many: \
         use --depth",
    )
}
