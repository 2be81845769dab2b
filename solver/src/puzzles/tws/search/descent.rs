//! With an exact table there is nothing to search: each move that lowers its value is on a shortest way.

use patdb_generator::internal::Instant;

use crate::puzzles::tws::{Lookup, Model, Position};
use crate::search::{Aim, Answer, Iteration, Limit, Nodes, Request, Status};

/// The answer that a search would give, if one of the prepared tables is exact and no limit on
/// nodes is in the way.
pub(super) fn descend(
    model: &Model,
    tables: &[&Lookup],
    start: &Position,
    request: &Request<'_>,
) -> Option<Answer> {
    let applies = request.aim == Aim::First && !request.plain && model.definition.bans.is_empty();
    let table = tables.iter().find(|table| applies && table.is_exact())?;
    let started = request.detailed.then(Instant::now);
    let moves = table.way_down(start)?;
    let (bound, tried) = (moves.len() as u32, moves.iter().map(|&turn| u64::from(turn) + 1));
    let nodes = Nodes { generated: 1 + tried.sum::<u64>(), expanded: bound.into() };
    if request.budget.limits.max_nodes.is_some_and(|most| most < nodes.generated) {
        return None;
    }
    let is_within = bound <= request.budget.longest();
    let status = if is_within { Status::Solved(moves) } else { Status::Limit(Limit::Depth) };
    let mut answer = Answer { nodes, lower_bound: bound, ..Answer::new(status) };
    if let Some(started) = started {
        answer.time = started.elapsed();
        answer.iterations.push(Iteration { bound, nodes, is_complete: false });
    }
    Some(answer)
}
