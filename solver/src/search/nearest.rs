//! Finds the nearest of several goals, each of which has a search of its own.

use super::{Aim, Answer, Limit, NO_WAY, Request, Status};
use crate::error::Result;

/// Deepens the searches for all the `goals` together, so that none goes past the nearest.
pub(crate) fn nearest<G>(
    goals: &[G],
    request: &Request<'_>,
    search: impl Fn(&G, &Request<'_>) -> Result<Answer>,
) -> Result<Answer> {
    let mut total = Answer::new(Status::Limit(Limit::Depth));
    let (mut bounds, mut found) = (vec![request.lower_bound; goals.len()], Vec::new());
    let status = 'deepening: loop {
        let Some(depth) = bounds.iter().copied().min().filter(|&it| it != NO_WAY) else {
            break Status::no_way();
        };
        total.lower_bound = depth;
        if request.stops_before(depth, 0, request.budget.after(&total).limits.timeout)? {
            break Status::Limit(Limit::Depth);
        }
        for (goal, bound) in goals.iter().zip(&mut bounds).filter(|(_, it)| **it == depth) {
            let mut budget = request.budget.after(&total);
            budget.limits.max_depth = Some(depth);
            let mut answer = search(goal, &Request { budget, lower_bound: depth, ..*request })?;
            *bound = answer.lower_bound.max(depth + 1);
            found.append(&mut answer.solutions);
            total = Answer { lower_bound: depth, ..total.followed_by(answer) };
            match &total.status {
                Status::Unsolvable(_) => *bound = NO_WAY,
                Status::Limit(Limit::Depth) => {}
                Status::Solved(_) if request.aim == Aim::All => {}
                status => break 'deepening status.clone(),
            }
        }
        if let Some(first) = found.first() {
            total.solutions.clone_from(&found);
            break Status::Solved(first.clone());
        }
    };
    Ok(Answer { status, ..total })
}
