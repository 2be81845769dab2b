//! The instances that heuristics are judged on, each with the bound of the iteration that is sampled.

use patdb_generator::Monitor;
use rayon::prelude::*;

use crate::compare::statistics::mean_and_error;
use crate::error::Result;
use crate::model::{Puzzle, Searcher};
use crate::search::{Budget, Limits, Request, Status, Strategy};
use crate::solve::Solver;

/// An instance that is not solved within its nodes gets the first bound at which an iteration is
/// predicted to take this many.
const HARD_NODES: f64 = 3e5;
/// A plain search is run, and not predicted, if it is likely to take fewer nodes than this.
const COUNTED_NODES: u64 = 100_000;
/// A race looks at so many instances, and then at twice as many, and so on.
const FIRST_HEAT: usize = 8;
/// The instances that are really searched, and the most nodes for each.
const SOLVED: usize = 32;
const MOST_NODES: u64 = 1_000_000;

pub(super) struct Panel<'a, P: Puzzle> {
    instances: Vec<(&'a P::State, u32)>,
    /// Whether the length of some instance is not known.
    pub has_hard_ones: bool,
}

fn request(limits: Limits, monitor: &Monitor) -> Request<'_> {
    let budget = Budget { limits, memory: None, monitor };
    Request { plain: true, parallel: false, detailed: false, ..Request::new(budget) }
}

fn sample<P: Puzzle>(
    searcher: &dyn Searcher<P>,
    (state, bound): (&P::State, u32),
    monitor: &Monitor,
) -> Result<f64> {
    let strategy = Strategy::Sampling { bound };
    let request = Request { strategy, ..request(Limits::default(), monitor) };
    Ok(searcher.search(state, &request)?.nodes.generated.max(1) as f64)
}

fn log_ratios(counts: &[f64], others: &[f64]) -> Vec<f64> {
    counts.iter().zip(others).map(|(count, other)| (count / other).ln()).collect()
}

/// The geometric mean of the ratios, instance by instance.
pub(super) fn ratio(counts: &[f64], others: &[f64]) -> f64 {
    mean_and_error(&log_ratios(counts, others)).map_or(1.0, |(mean, _)| mean.exp())
}

impl<'a, P: Puzzle> Panel<'a, P> {
    /// An instance that the baseline solves within so many `nodes` has its length as its bound.
    pub(super) fn new(
        states: &'a [P::State],
        baseline: &dyn Searcher<P>,
        nodes: u64,
        monitor: &Monitor,
    ) -> Result<Self> {
        let limits = Limits { max_nodes: Some(nodes), ..Limits::default() };
        let bounded = |state| {
            let answer =
                baseline.search(state, &Request { plain: false, ..request(limits, monitor) })?;
            let (mut bound, is_hard) =
                (answer.lower_bound, matches!(answer.status, Status::Limit(_)));
            while is_hard
                && bound < answer.lower_bound + 32
                && sample(baseline, (state, bound), monitor)? < HARD_NODES
            {
                bound += 1;
            }
            Ok(((state, bound), is_hard))
        };
        let (instances, hard): (_, Vec<bool>) =
            states.par_iter().map(bounded).collect::<Result<_>>()?;
        Ok(Self { instances, has_hard_ones: hard.contains(&true) })
    }

    /// The mean of the nodes that plain IDA* takes. Where they are too many to count, they are those
    /// predicted for the iteration below the bound, which is the last that must be finished.
    pub(super) fn solving_plainly(
        &self,
        searcher: &dyn Searcher<P>,
        monitor: &Monitor,
    ) -> Result<f64> {
        let nodes = |&(state, bound): &(_, u32)| {
            let proof = sample(searcher, (state, bound.saturating_sub(1)), monitor)?;
            if proof > COUNTED_NODES as f64 / 8.0 {
                return Ok(proof);
            }
            let limits =
                Limits { max_depth: Some(bound), max_nodes: Some(COUNTED_NODES), timeout: None };
            Ok(searcher.search(state, &request(limits, monitor))?.nodes.generated as f64)
        };
        let counts = self.instances.par_iter().map(nodes).collect::<Result<Vec<_>>>()?;
        Ok(counts.iter().sum::<f64>() / counts.len() as f64)
    }

    /// The nodes that are predicted for each instance's whole iteration.
    pub(super) fn counts(&self, searcher: &dyn Searcher<P>, monitor: &Monitor) -> Result<Vec<f64>> {
        Ok(self.race(searcher, None, monitor)?.unwrap_or_default())
    }

    /// The same, if they are below a share of a rival's. It gives up as soon as that looks unlikely.
    pub(super) fn race(
        &self,
        searcher: &dyn Searcher<P>,
        rival: Option<(&[f64], f64)>,
        monitor: &Monitor,
    ) -> Result<Option<Vec<f64>>> {
        let mut counts = Vec::new();
        while counts.len() < self.instances.len() {
            let heat = self.instances[counts.len()..].par_iter().take(counts.len().max(FIRST_HEAT));
            counts
                .extend(heat.map(|&it| sample(searcher, it, monitor)).collect::<Result<Vec<_>>>()?);
            if let Some((theirs, share)) = rival
                && let Some((mean, error)) = mean_and_error(&log_ratios(&counts, theirs))
            {
                let doubt = error.filter(|_| counts.len() < self.instances.len()).unwrap_or(0.0);
                if mean - doubt >= share.ln() {
                    return Ok(None);
                }
            }
        }
        Ok(Some(counts))
    }

    /// The nodes that `solve`'s own search generates for the first instances, up to their bounds.
    pub(super) fn solving(&self, solver: &Solver<P>) -> Result<u64> {
        let nodes = |&(state, bound): &(&P::State, u32)| {
            let limits =
                Limits { max_depth: Some(bound), max_nodes: Some(MOST_NODES), timeout: None };
            Ok(solver.run(state, &Request::new(solver.budget(limits)))?.answer.nodes.generated)
        };
        self.instances.iter().take(SOLVED).map(nodes).sum()
    }
}
