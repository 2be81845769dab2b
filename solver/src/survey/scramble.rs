//! Drawing states: uniformly, at a given distance from the goal, or the hardest.
//!
//! What is drawn depends only on the seed, the order of moves and true distances, and so not on
//! the machine, the memory or which tables are built. The constants here are part of that promise.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::model::{
    Level, Levels, Puzzle, Random, Sampler, Survey, Surveyable, among, no_such_depth,
    too_large_for_hardest,
};
use crate::search::Move;

/// Up to so many states are listed in order to draw from a level uniformly.
const LISTED_FOR_DEPTH: usize = 200_000;
/// Up to so many states are listed in order to find the deepest level.
const LISTED_FOR_HARDEST: usize = 4_000_000;
/// A climb gives up after so many steps for each move of depth.
const STEPS_PER_MOVE: u32 = 200;
/// So many walks are tried for one state.
const WALKS: usize = 2_000;

/// A state's distance from the goal, if that is at most the given number of moves.
pub(crate) type Distance<S> = Box<dyn Fn(&S, u32) -> Result<Option<u32>> + Send>;

/// Draws uniformly from all states, or from those at `depth`. Where that level is too large to
/// list, the draw is the end of a random climb, and `distance` is made in order to steer it.
pub(crate) fn sampler<P: Surveyable>(
    puzzle: &Arc<P>,
    depth: Option<u32>,
    survey: Survey<'_>,
    distance: impl FnOnce() -> Result<Distance<P::State>>,
) -> Result<Sampler<P::State>> {
    let shared = Arc::clone(puzzle);
    let Some(depth) = depth else {
        return Ok(Box::new(move |random| Ok(shared.random_state(random))));
    };
    if let Some(sampler) = puzzle.at_depth(depth, survey)? {
        return Ok(sampler);
    }
    // Listing whole states would count moves that a partial goal does not see.
    if let Some(goal) = puzzle.goal().filter(|_| puzzle.is_goal_partial()) {
        let distance = distance()?;
        return Ok(Box::new(move |random| walk(&*shared, &goal, depth, &distance, random)));
    }
    let mut levels = Levels::new(&**puzzle, survey.budget)?;
    for reached in 0..depth {
        match levels.advance(LISTED_FOR_DEPTH, true)? {
            Level::Listed(_) => {}
            Level::Empty => return Err(no_such_depth(depth, reached)),
            Level::Counted(_) | Level::OutOfMemory => return Err(out_of_memory(survey)),
            Level::TooMany => {
                let (distance, starts) = (distance()?, levels.states);
                return Ok(Box::new(move |random| {
                    let start = starts[random.below(starts.len())].clone();
                    climb(&*shared, (start, reached), depth, &distance, random)
                }));
            }
        }
    }
    Ok(among(levels.states))
}

/// All the states that are farthest from the goal, in a fixed order.
pub(crate) fn hardest<P: Surveyable>(puzzle: &P, survey: Survey<'_>) -> Result<Vec<P::State>> {
    if let Some(states) = puzzle.hardest(survey)? {
        return Ok(states);
    }
    let mut levels = Levels::new(puzzle, survey.budget)?;
    // Large states lower the limit, which only decides between an answer and a refusal.
    let most = LISTED_FOR_HARDEST.min((1 << 29) / puzzle.state_bytes().max(1));
    loop {
        match levels.advance(most, true)? {
            Level::Listed(_) => {}
            Level::Empty => return Ok(levels.states),
            Level::TooMany => return Err(too_large_for_hardest()),
            Level::Counted(_) | Level::OutOfMemory => return Err(out_of_memory(survey)),
        }
    }
}

/// Another way of drawing would need less, but would give other states for the seed.
fn out_of_memory(survey: Survey<'_>) -> Error {
    survey.budget.refusal("listing the states near the goal")
}

/// Takes moves that lead farther from the goal. At a dead end it takes a few at random.
fn climb<P: Puzzle>(
    puzzle: &P,
    (mut state, mut distance): (P::State, u32),
    depth: u32,
    within: &Distance<P::State>,
    random: &mut Random,
) -> Result<P::State> {
    // A neighbour that has no solution within `distance` moves has one of just one more.
    let measure =
        |neighbour: &_, distance| within(neighbour, distance).map(|it| it.unwrap_or(distance + 1));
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
    Err(not_found(depth))
}

/// Walks from the goal until no shorter solution than `depth` is left. The step that first brings
/// that about leads to just that distance, unless it has also changed what the goal asks for.
fn walk<P: Surveyable>(
    puzzle: &P,
    goal: &P::State,
    depth: u32,
    within: &Distance<P::State>,
    random: &mut Random,
) -> Result<P::State> {
    let Some(shorter) = depth.checked_sub(1) else { return Ok(goal.clone()) };
    for _ in 0..WALKS {
        let mut state = goal.clone();
        let mut has_changed_goal = false;
        for step in 1..=4 * depth.min(1 << 10) {
            let next = random.below(puzzle.move_count().into()) as Move;
            let moved = puzzle.apply(&state, next).unwrap_or(state);
            state = puzzle.as_instance(&moved);
            has_changed_goal |= state != moved;
            if step >= depth && within(&state, shorter)?.is_none() {
                if has_changed_goal && within(&state, depth)?.is_none() {
                    break;
                }
                return Ok(state);
            }
        }
    }
    Err(not_found(depth))
}

fn not_found(depth: u32) -> Error {
    Error::invalid(format!(
        "found no state that needs {depth} moves: there are few or none, so ask for less"
    ))
}
