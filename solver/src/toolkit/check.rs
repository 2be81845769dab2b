//! `check`.

use std::collections::HashSet;
use std::iter;
use std::sync::Arc;

use super::eval::values;
use super::solve::Solve;
use super::{CheckRecord, SolveOptions, Stream, Toolkit, with_puzzle};
use crate::compare::{Judge, Judgement, Verdict};
use crate::error::{Error, Result};
use crate::input::{Answers, Batch, Input};
use crate::model::Builtin;
use crate::search::Limits;
use crate::solve::Solver;

/// How to find the distances that claims are held to.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The spec of patdb's own heuristic, as in [`SolveOptions`].
    pub heuristic: Option<String>,
    /// A heuristic whose value is claimed of each instance: the caller's own, or a spec.
    pub judged: Option<String>,
    /// The limits for each search.
    pub limits: Limits,
}

impl Toolkit {
    /// Judges what is claimed of each instance: in its own row, as a `solution`, a `length` or an
    /// `h`, or else in `answers`, which has what `solve` would print for the same input.
    pub fn check(
        &self,
        input: Input,
        answers: Option<Input>,
        options: &CheckOptions,
    ) -> Result<Stream<CheckRecord>> {
        with_puzzle!(&self.puzzle, puzzle => self.check_on(puzzle, input, answers, options))
    }

    fn check_on<P: Builtin>(
        &self,
        puzzle: &Arc<P>,
        input: Input,
        answers: Option<Input>,
        CheckOptions { heuristic, judged, limits }: &CheckOptions,
    ) -> Result<Stream<CheckRecord>> {
        let judged =
            judged.as_deref().map(|spec| self.estimator(puzzle, Some(spec))).transpose()?;
        let (heuristic, limits) = (heuristic.clone(), *limits);
        let options = SolveOptions { heuristic, limits, brief: true, ..SolveOptions::default() };
        let solve = Solve::new(self, puzzle, &options)?;
        let (names, names_states) = (HashSet::from_iter(self.moves()), judged.is_some());
        let (batches, puzzle) =
            (with_answers(self.read(puzzle, input), answers, puzzle), Arc::clone(puzzle));
        let batches = batches.map(move |batch| match &judged {
            Some(solver) => with_values(batch?, solver),
            None => batch,
        });
        Ok(self.stream_of(batches, CheckRecord::default(), move |batch, place, share, record| {
            let (instance, mut nodes) = (&batch.instances[place], 0_u64);
            let search = &mut |state: &P::State, depth: Option<u32>| {
                let max_depth = depth.into_iter().chain(limits.max_depth).min();
                let answer = solve.run(state, Limits { max_depth, ..limits }, share)?.answer;
                nodes = nodes.saturating_add(answer.nodes.generated);
                Ok(answer)
            };
            let judge = Judge { puzzle: &*puzzle, names: &names };
            let judgement = match &instance.state {
                Ok(start) => judge.judge(start, instance.claim.as_deref(), search)?,
                Err(reason) => Judgement { reason: Some(reason.clone()), ..Judgement::default() },
            };
            let Judgement { verdict, mut reason, claimed, distance, h, parts } = judgement;
            if let (Verdict::Overestimates, true, Some(reason), Ok(start)) =
                (verdict, names_states, &mut reason, &instance.state)
            {
                *reason = format!("for {}, {reason}", puzzle.format_state(start));
            }
            let (index, name) = (batch.index(place), instance.name.clone());
            let error = reason.as_ref().map(|reason| batch.locate(place, reason));
            *record =
                CheckRecord { index, name, verdict, claimed, distance, error, reason, h, parts };
            Ok(solve.is_settled().then_some(nodes))
        }))
    }
}

/// Claims a heuristic's value of each instance.
fn with_values<P: Builtin>(
    mut batch: Batch<P::State>,
    solver: &Solver<P>,
) -> Result<Batch<P::State>> {
    let values = match &solver.own {
        Some(own) => own.values(solver.puzzle(), &batch.states().collect::<Vec<_>>())?,
        None => values(solver, &batch)?
            .into_iter()
            .map(|h| h.map_or(f64::INFINITY, f64::from))
            .collect(),
    };
    for (instance, h) in batch.instances.iter_mut().filter(|it| it.state.is_ok()).zip(values) {
        if instance.claim.get_or_insert_default().h.replace(h.to_string()).is_some() {
            let name = solver.heuristic();
            return Err(Error::Invalid(format!(
                "values of h are given, and also {name}: leave out one of them"
            )));
        }
    }
    Ok(batch)
}

/// Gives each instance its answer, if there are any. After a file that cannot be read, no answer
/// could be matched with its instance, so that ends the batches.
fn with_answers<P: Builtin, B: Iterator<Item = Result<Batch<P::State>>> + Send>(
    mut batches: B,
    answers: Option<Input>,
    puzzle: &Arc<P>,
) -> impl Iterator<Item = Result<Batch<P::State>>> + Send + use<P, B> {
    let mut answers = answers.map(|input| Answers::new(input, P::HAS_GOAL_DIGIT));
    let (puzzle, mut has_ended) = (Arc::clone(puzzle), false);
    iter::from_fn(move || {
        let Some(answers) = answers.as_mut() else { return batches.next() };
        if has_ended {
            return None;
        }
        let batch = batches.next().map(|batch| {
            let mut batch = batch?;
            for instance in &mut batch.instances {
                answers.attach(instance, |state| puzzle.is_goal(state))?;
            }
            Ok(batch)
        });
        has_ended = !matches!(batch, Some(Ok(_)));
        batch.or_else(|| answers.finish().err().map(Err))
    })
}
