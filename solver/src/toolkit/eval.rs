//! `eval`.

use serde::Serialize;

use super::{Outcome, Stream, Toolkit, with_puzzle};
use crate::error::Result;
use crate::input::{Batch, Input};
use crate::model::Puzzle;
use crate::search::NO_WAY;
use crate::solve::Solver;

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
            let solver = |spec| Solver::shared(puzzle, &self.options(Some(spec)));
            let solvers: Vec<_> = heuristics.iter().copied().map(solver).collect::<Result<_>>()?;
            Ok(self.stream(puzzle, input, Vec::new(), move |batch, place, _, records| {
                let nodes = solvers.iter().all(Solver::is_open).then_some(0);
                *records = evaluate(&solvers, batch, place)?;
                Ok(nodes)
            }))
        })
    }
}

fn evaluate<P: Puzzle>(
    solvers: &[Solver<P>],
    batch: &Batch<P::State>,
    place: usize,
) -> Result<Vec<EvalRecord>> {
    let instance = &batch.instances[place];
    let unsolvable =
        |state| Some((Outcome::Unsolvable, solvers.first()?.puzzle().why_unsolvable(state)?));
    let invalid = |why: &String| Some((Outcome::Invalid, why.clone()));
    let fault = instance.state.as_ref().map_or_else(invalid, unsolvable);
    let (fault, error) = fault.map(|(fault, why)| (fault, batch.locate(place, &why))).unzip();
    let state = instance.state.as_ref().ok().filter(|_| fault.is_none());
    let record = |solver: &Solver<P>| {
        Ok(EvalRecord {
            index: batch.index(place),
            name: instance.name.clone(),
            heuristic: solver.heuristic().to_owned(),
            h: state.map(|state| solver.estimate(state)).transpose()?.filter(|&h| h != NO_WAY),
            error: error.clone(),
            fault,
        })
    };
    solvers.iter().map(record).collect()
}
