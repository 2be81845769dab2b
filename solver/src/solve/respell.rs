//! Puts back the solutions that move pruning left out.

use std::collections::{BTreeSet, HashMap};

use patdb_generator::Monitor;

use crate::error::Result;
use crate::model::Puzzle;
use crate::search::{Limit, Move};

/// Every solution that comes from one of `found` by respelling two adjacent moves, any number of
/// times: `U D` as `D U`, or `U U` as `U' U'`. They are sorted by their text. `None` if there are
/// too many.
pub(super) fn all_spellings<P: Puzzle>(
    puzzle: &P,
    start: &P::State,
    found: Vec<Vec<Move>>,
    monitor: &Monitor,
) -> Result<Option<Vec<Vec<Move>>>> {
    let moves = || 0..puzzle.move_count();
    // A puzzle that is searched in another's moves may have found `U' U'`, and not `U U`.
    let pruned: Vec<[Move; 2]> = moves()
        .flat_map(|last| moves().map(move |next| [last, next]))
        .filter(|&[last, next]| last == next || !puzzle.may_follow(last, next))
        .collect();
    let after = |state: &P::State, pair: &[Move]| puzzle.apply_all(state, pair);
    // The pairs that lead from one state to another.
    let mut spellings: HashMap<_, Vec<[Move; 2]>> = HashMap::new();
    let mut all: BTreeSet<Vec<Move>> = found.iter().cloned().collect();
    let mut pending = found;
    while let Some(solution) = pending.pop() {
        let mut state = start.clone();
        for (place, pair) in solution.windows(2).enumerate() {
            monitor.check()?;
            let Some(end) = after(&state, pair) else { break };
            let others =
                spellings.entry((state.clone(), end)).or_insert_with_key(|(state, end)| {
                    let candidates = pruned.iter().copied();
                    candidates.filter(|other| after(state, other).as_ref() == Some(end)).collect()
                });
            let swapped = [pair[1], pair[0]];
            let commutes = after(&state, &swapped) == after(&state, pair);
            for other in others.iter().chain(commutes.then_some(&swapped)) {
                let respelt = [&solution[..place], &other[..], &solution[place + 2..]].concat();
                if all.insert(respelt.clone()) {
                    pending.push(respelt);
                }
            }
            let Some(next) = puzzle.apply(&state, pair[0]) else { break };
            state = next;
        }
        if all.len() > Limit::MAX_SOLUTIONS {
            return Ok(None);
        }
    }
    let mut all: Vec<_> = all.into_iter().collect();
    all.sort_by_cached_key(|moves| puzzle.format_moves(moves));
    Ok(Some(all))
}
