//! Runs the searches of a comparison, and holds the heuristics to each other.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Trial;
use crate::error::{Error, Result};
use crate::input::counted;
use crate::model::Puzzle;
use crate::search::{Answer, Limits, Move, NO_WAY, Request};
use crate::solve::{Method, Scheduler, Share, Solved, Solver};

/// Runs each solver's heuristic on the same instances, with the plain IDA* in the same move order,
/// so that node counts differ by the heuristic alone.
///
/// # Errors
/// [`Error::Fault`] shows a state on which a heuristic overestimates, or an instance on whose
/// length two disagree. [`Error::Table`] if a table cannot be had.
pub fn compare<P: Puzzle>(
    solvers: &[Solver<P>],
    instances: &[P::State],
    limits: Limits,
) -> Result<Vec<Trial>> {
    measure(solvers, instances, (limits, false), &|place| format!("instance {}", place + 1))
}

/// `name` says what errors call the instance at a place. The flag asks for pathmax.
pub(crate) fn measure<P: Puzzle>(
    solvers: &[Solver<P>],
    instances: &[P::State],
    (limits, pathmax): (Limits, bool),
    name: &dyn Fn(usize) -> String,
) -> Result<Vec<Trial>> {
    let trials = solvers.iter().map(|solver| run_trial(solver, instances, limits, pathmax));
    let mut trials: Vec<Trial> = trials.collect::<Result<_>>()?;
    for (place, start) in instances.iter().enumerate() {
        let answers = trials.iter().map(|trial| &trial.answers[place]);
        let shortest = answers.filter_map(Answer::found).min_by_key(|moves| moves.len());
        let Some(shortest) = shortest.map(<[Move]>::to_vec) else { continue };
        for (solver, trial) in
            solvers.iter().zip(&mut trials).filter(|it| it.1.overestimate.is_none())
        {
            if let Some(fault) = find_fault(solver, start, (trial, place), &shortest)? {
                let state = solver.puzzle().format_state(start);
                let fault = format!("{} ({state}): {fault}", name(place));
                if solver.is_admissible() {
                    return Err(Error::Fault(fault));
                }
                trial.overestimate = Some(fault);
            }
        }
    }
    Ok(trials)
}

fn run_trial<P: Puzzle>(
    solver: &Solver<P>,
    instances: &[P::State],
    limits: Limits,
    pathmax: bool,
) -> Result<Trial> {
    let estimate = |state| -> Result<_> {
        let h =
            if solver.is_unsolvable(state, limits)? { NO_WAY } else { solver.estimate(state)? };
        Ok(Some(h).filter(|&h| h != NO_WAY))
    };
    let estimates = instances.iter().map(estimate).collect::<Result<_>>()?;
    let mut trial = Trial {
        heuristic: Some(solver.heuristic())
            .filter(|it| !it.is_empty())
            .unwrap_or("zero")
            .to_owned(),
        method: solver.method,
        weight: solver.weight,
        estimates,
        is_vouched_for: solver.is_admissible(),
        ..Trial::default()
    };
    let request = Request { plain: true, pathmax, ..Request::new(solver.budget(limits)) };
    let (monitor, done) = (request.budget.monitor, AtomicU64::new(0));
    let _task = monitor.task(&format!("solving with {}", trial.label()));
    let answer = |place: usize, share: Share, slot: &mut Option<_>| {
        let is_settled = solver.is_settled();
        let Solved { answer, spec, .. } = solver.answer(&instances[place], &request, share)?;
        monitor.check()?;
        monitor.progress(done.fetch_add(1, Relaxed) + 1, instances.len() as u64);
        let (answer, _) = slot.insert((answer, spec));
        Ok(is_settled.then(|| solver.effort(answer)))
    };
    // Only IDA* needs so little memory that every thread can have a hard instance of its own.
    let goes_round = solver.method == Method::Optimal
        && solver.own.is_none()
        && instances.len() >= 4 * rayon::current_num_threads();
    let mut scheduler = if goes_round { Scheduler::one_thread_each() } else { Scheduler::new() };
    let mut answers = Vec::new();
    while let Some(page) =
        scheduler.next_page(instances.len(), &answer, &|page: &mut Vec<_>, slot| page.extend(slot))
    {
        answers.append(&mut page?);
    }
    (trial.bytes, trial.build_time) = (solver.bytes(), solver.build_time());
    // A puzzle's own search for short solutions is known by the last tables that it came to use.
    let mut specs =
        answers.iter().rev().map(|&(_, spec)| spec).filter(|_| solver.method == Method::Fast);
    if let Some(spec) = specs.find(|&spec| spec != solver.heuristic())
        && let Some(bytes) = solver.finder_bytes(spec)
    {
        (trial.heuristic, trial.bytes, trial.build_time) = (spec.to_owned(), bytes, None);
    }
    trial.answers = answers.into_iter().map(|(answer, _)| answer).collect();
    Ok(trial)
}

/// The median of the instances' lengths, or where those are unknown of the best lower bounds.
pub(crate) fn median_length(trials: &[Trial]) -> u32 {
    let length = |place: usize| trials.iter().map(|trial| trial.answers[place].lower_bound).max();
    let mut lengths: Vec<u32> = (0..trials[0].answers.len()).filter_map(length).collect();
    lengths.sort_unstable();
    lengths[lengths.len() / 2]
}

/// A heuristic that missed the shortest solution must overestimate somewhere along it.
fn find_fault<P: Puzzle>(
    solver: &Solver<P>,
    start: &P::State,
    (trial, place): (&Trial, usize),
    shortest: &[Move],
) -> Result<Option<String>> {
    let (puzzle, heuristic) = (solver.puzzle(), solver.heuristic());
    let mut state = Some(start.clone());
    for done in 0..=shortest.len() {
        let (Some(here), rest) = (state, &shortest[done..]) else { break };
        let estimate = solver.estimate(&here)?;
        if estimate as usize > rest.len() {
            let (board, moves) = (puzzle.format_state(&here), puzzle.format_moves(rest));
            return Ok(Some(format!(
                "{heuristic} overestimates: it gives {estimate} for {board}, which `{moves}` \
                 solves in {}",
                counted(rest.len(), "move")
            )));
        }
        state = rest.first().and_then(|&next| puzzle.apply(&here, next));
    }
    // A method that is not exact claims only its lower bound.
    let answer = &trial.answers[place];
    let claimed = answer.solution().map_or(answer.lower_bound as usize, <[Move]>::len);
    Ok((claimed > shortest.len()).then(|| {
        format!("{} needs {claimed} moves, and another {}", trial.label(), shortest.len())
    }))
}
