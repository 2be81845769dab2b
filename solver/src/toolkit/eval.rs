//! `eval`, and states and their estimates as plain numbers.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::{Method, Outcome, Stream, Toolkit, with_puzzle};
use crate::error::Result;
use crate::input::{Batch, Input};
use crate::model::{Builtin, Notation, Puzzle, SetUp};
use crate::search::{Limits, NO_WAY};
use crate::solve::Solver;

/// A searcher is given so many states at once.
const CHUNK: usize = 512;

/// One heuristic's value for one instance.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EvalRecord {
    /// The instance's place in the input, from 1 and on through all files.
    pub index: u64,
    /// The input's own label.
    pub name: Option<String>,
    /// The resolved spec.
    pub heuristic: String,
    /// The value, unless the instance is invalid or cannot be solved.
    pub h: Option<u32>,
    /// What is wrong with the instance, and where it is.
    pub error: Option<String>,
    /// With an `error`, whether the instance is invalid or unsolvable.
    #[serde(skip)]
    pub fault: Option<Outcome>,
}

impl Toolkit {
    /// For each instance, the value of each heuristic, without solving it.
    pub fn eval(&self, input: Input, heuristics: &[&str]) -> Result<Stream<Vec<EvalRecord>>> {
        with_puzzle!(&self.puzzle, puzzle => {
            let solver = |spec| self.estimator(puzzle, Some(spec));
            let solvers: Vec<_> = heuristics.iter().copied().map(solver).collect::<Result<_>>()?;
            let specs = solvers.iter().map(|solver| solver.heuristic().to_owned()).collect();
            let batches = self.read(puzzle, input).map(move |batch| evaluated(&solvers, batch?));
            Ok(self.eval_records(Box::new(batches), specs))
        })
    }

    /// One heuristic's value for each instance, or `None` where that is known to be unsolvable. It
    /// is quicker than [`eval`](Self::eval), and an invalid instance is an error.
    pub fn estimate(&self, input: Input, heuristic: Option<&str>) -> Result<Vec<Option<u32>>> {
        with_puzzle!(&self.puzzle, puzzle => {
            let solver = self.estimator(puzzle, heuristic)?;
            map_valid(self.read(puzzle, input), |batch| values(&solver, batch))
        })
    }

    /// Each instance as a list of numbers, its *cells*. An invalid instance is an error.
    ///
    /// They are the numbers in a state's text. For the cube they are its facelets, each from 0 to 5
    /// for the side, in the order `URFDLB`, whose centre has its colour. For a defined puzzle, the
    /// 2x2x2, the Skewb and the Pyraminx, each slot has its piece's number from 0, times its set's
    /// number of orientations, plus its orientation.
    pub fn cells(&self, input: Input) -> Result<Vec<Vec<i32>>> {
        with_puzzle!(&self.puzzle, puzzle => {
            let cells = |batch: &Batch<_>| Ok(batch.states().map(|it| puzzle.cells(it)).collect());
            map_valid(self.read(puzzle, input), cells)
        })
    }

    pub(super) fn estimator<P: Builtin>(
        &self,
        puzzle: &Arc<P>,
        spec: Option<&str>,
    ) -> Result<Arc<Solver<P>>> {
        let spec = spec.unwrap_or(self.default_heuristic());
        self.solver(puzzle, (Method::Optimal, None), &self.options(Some(spec)))
    }

    fn eval_records(&self, batches: Evaluated, specs: Vec<String>) -> Stream<Vec<EvalRecord>> {
        self.stream_of(batches, Vec::new(), move |batch, place, _, records| {
            let instance = &batch.instances[place];
            let (values, fault) = match &instance.state {
                Ok(Ok(values)) => (&values[..], None),
                Ok(Err(why)) => (&[][..], Some((Outcome::Unsolvable, why))),
                Err(why) => (&[][..], Some((Outcome::Invalid, why))),
            };
            let (fault, error) = fault.map(|(it, why)| (it, batch.locate(place, why))).unzip();
            let record = |(column, spec): (usize, &String)| EvalRecord {
                index: batch.index(place),
                name: instance.name.clone(),
                heuristic: spec.clone(),
                h: values.get(column).copied().flatten(),
                error: error.clone(),
                fault,
            };
            *records = specs.iter().enumerate().map(record).collect();
            Ok(Some(0))
        })
    }
}

/// Each heuristic's value for a state, or why it cannot be solved.
type Row = Result<Vec<Option<u32>>, String>;
type Evaluated = Box<dyn Iterator<Item = Result<Batch<Row>>> + Send>;

/// Joins what `each` makes of the batches. An invalid instance is an error.
fn map_valid<S, T>(
    batches: impl Iterator<Item = Result<Batch<S>>>,
    each: impl Fn(&Batch<S>) -> Result<Vec<T>>,
) -> Result<Vec<T>> {
    let mut all = Vec::new();
    for batch in batches {
        let batch = batch?;
        batch.require_valid()?;
        all.append(&mut each(&batch)?);
    }
    Ok(all)
}

fn evaluated<P: Puzzle>(solvers: &[Arc<Solver<P>>], batch: Batch<P::State>) -> Result<Batch<Row>> {
    let Some(first) = solvers.first() else { return Ok(batch.map(|_| Ok(Vec::new()))) };
    let (solvable, faults) = sift(first, &batch)?;
    let column = |solver: &Arc<Solver<P>>| Ok(estimates(solver, &solvable)?.into_iter());
    let mut columns: Vec<_> = solvers.iter().map(column).collect::<Result<_>>()?;
    let mut faults = faults.into_iter();
    Ok(batch.map(|_| match faults.next().flatten() {
        Some(why) => Err(why),
        None => Ok(columns.iter_mut().map(|column| column.next().flatten()).collect()),
    }))
}

/// h of each state that could be read, unless it is known to be unsolvable.
pub(super) fn values<P: Puzzle>(
    solver: &Solver<P>,
    batch: &Batch<P::State>,
) -> Result<Vec<Option<u32>>> {
    let (solvable, faults) = sift(solver, batch)?;
    let mut values = estimates(solver, &solvable)?.into_iter();
    Ok(faults.iter().map(|fault| fault.is_none().then(|| values.next().flatten())?).collect())
}

/// The states that may be solvable; and for each state that could be read, why it is not.
type Sifted<'a, S> = (Vec<&'a S>, Vec<Option<String>>);

fn sift<'a, P: Puzzle>(
    solver: &Solver<P>,
    batch: &'a Batch<P::State>,
) -> Result<Sifted<'a, P::State>> {
    let states: Vec<_> = batch.states().collect();
    if !states.is_empty() {
        solver.set_up(SetUp::Invariants, solver.budget(Limits::default()).monitor)?;
    }
    let fault = |state: &&P::State| solver.puzzle().why_unsolvable(state);
    let faults: Vec<_> = states.par_iter().with_min_len(CHUNK).map(fault).collect();
    let solvable = states.into_iter().zip(&faults).filter(|(_, fault)| fault.is_none());
    Ok((solvable.map(|(state, _)| state).collect(), faults))
}

/// h of each state, unless the heuristic knows that it has no way to the goal.
fn estimates<P: Puzzle>(solver: &Solver<P>, states: &[&P::State]) -> Result<Vec<Option<u32>>> {
    if states.is_empty() {
        return Ok(Vec::new());
    }
    // The tables are opened here, and not by the threads that will share the work.
    let (searcher, monitor) = (solver.searcher()?, solver.budget(Limits::default()).monitor);
    let estimate = |chunk: &[&P::State]| {
        monitor.check()?;
        searcher.estimate_all(chunk)
    };
    let values: Vec<_> = states.par_chunks(CHUNK).map(estimate).collect::<Result<_>>()?;
    Ok(values.into_iter().flatten().map(|h| (h != NO_WAY).then_some(h)).collect())
}
