//! The node count that Korf, Reid and Edelkamp (2001) predict, and the measurement to match it.
//!
//! Under a consistent heuristic, one complete iteration with bound `d` expands just the nodes of
//! the brute-force tree whose depth `i` and estimate `h` have `i + h ≤ d`. From a uniformly random
//! start each such node is a uniformly random state of its class, so the mean count is the sum over
//! depths and classes of (nodes there) × P(h ≤ d − i).

use std::collections::btree_map::{BTreeMap, Entry};

use patdb_generator::Monitor;
use rayon::prelude::*;

use super::statistics::mean_and_error;
use crate::error::Result;
use crate::model::{Distribution, Random, SetUp, Surveyable};
use crate::search::{Aim, Budget, Limits, Move, Request};
use crate::solve::{Method, Solver};

/// The states drawn where the exact distribution of h is not to be had.
const SAMPLE: usize = 200_000;
/// The bound is the largest at which one start is predicted to expand no more than this.
const NODES_PER_START: f64 = 10_000.0;
/// About so many nodes are expanded in all, over a number of starts within `STARTS`.
const NODES_IN_ALL: f64 = 2e6;
const STARTS: (usize, usize) = (200, 20_000);
/// No value of h, and no bound, goes beyond this.
const VALUES: usize = 1 << 10;

/// Nodes expanded in one complete iteration, as a mean over uniformly random starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prediction {
    pub bound: u32,
    pub predicted: f64,
    /// The distribution of h was sampled, so its rare low values, which matter most, may be missed.
    pub is_sampled: bool,
    pub measured: f64,
    /// The standard error of `measured`.
    pub error: f64,
    pub starts: usize,
}

/// Predicts and measures at a bound of about `max_bound`. `None` where the formula does not hold,
/// or if the time limit is met.
pub(crate) fn predict<P: Surveyable>(
    solver: &Solver<P>,
    max_bound: u32,
    seed: u64,
    limits: Limits,
) -> Result<Option<Prediction>> {
    if solver.method != Method::Optimal || solver.weight.is_some() {
        return Ok(None);
    }
    let budget = solver.budget(limits);
    let prediction =
        budget.in_time(|monitor| predict_and_measure(solver, max_bound, seed, monitor))?;
    Ok(prediction.unwrap_or_else(|| {
        let (heuristic, monitor) = (solver.heuristic(), budget.monitor);
        monitor
            .note(&format!("the prediction for {heuristic} met the time limit, and is left out"));
        None
    }))
}

fn predict_and_measure<P: Surveyable>(
    solver: &Solver<P>,
    max_bound: u32,
    seed: u64,
    monitor: &Monitor,
) -> Result<Option<Prediction>> {
    solver.set_up(SetUp::Pruning, monitor)?;
    solver.set_up(SetUp::Invariants, monitor)?;
    let (puzzle, mut random) = (solver.puzzle(), Random::new(seed));
    let start = solver.is_consistent().then(|| puzzle.random_state(&mut random));
    let Some(mut tree) = start.and_then(|start| BruteForceTree::new(puzzle, start)) else {
        return Ok(None);
    };
    let _task = monitor.task(&format!("testing the prediction for {}", solver.heuristic()));
    let searcher = solver.searcher()?;
    let (shares, is_sampled) = match searcher.distribution(monitor)? {
        Some(exact) => (exact, false),
        None => (sample_distribution(solver, tree.classes.len(), &mut random, monitor)?, true),
    };
    let mut levels = vec![tree.next_level()];
    let mut predicted = expected_nodes(&levels, &shares);
    // Random starts may lie far beyond the instances, and expand nothing at their bound.
    while levels.len() <= max_bound as usize || predicted < 1.0 && levels.len() < VALUES {
        monitor.check()?;
        levels.push(tree.next_level());
        match expected_nodes(&levels, &shares) {
            deeper if deeper <= NODES_PER_START => predicted = deeper,
            _ => {
                levels.pop();
                break;
            }
        }
    }
    let bound = levels.len() as u32 - 1;
    let starts = ((NODES_IN_ALL / predicted) as usize).clamp(STARTS.0, STARTS.1);
    let states = (0..starts).map(|_| monitor.check().map(|()| puzzle.random_state(&mut random)));
    let states = states.collect::<Result<Vec<_>, _>>()?;
    let request = Request {
        aim: Aim::Iteration(bound),
        plain: true,
        parallel: false,
        ..Request::new(Budget { monitor, ..solver.budget(Limits::default()) })
    };
    let expanded = |state| Ok(searcher.search(state, &request)?.nodes.expanded as f64);
    let sample = states.par_iter().map(expanded).collect::<Result<Vec<f64>>>()?;
    Ok(mean_and_error(&sample).map(|(measured, error)| Prediction {
        bound,
        predicted,
        is_sampled,
        measured,
        error: error.unwrap_or_default(),
        starts,
    }))
}

/// The formula, for the bound that is the depth of the last level.
fn expected_nodes(levels: &[Vec<f64>], shares: &Distribution) -> f64 {
    let at_most = |shares: &Vec<f64>, h: usize| {
        shares.iter().take(h + 1).sum::<f64>() / shares.iter().sum::<f64>().max(f64::MIN_POSITIVE)
    };
    let by_slack = levels.iter().rev().enumerate();
    by_slack
        .flat_map(|(slack, level)| {
            level.iter().zip(shares).map(move |(n, s)| n * at_most(s, slack))
        })
        .sum()
}

fn sample_distribution<P: Surveyable>(
    solver: &Solver<P>,
    classes: usize,
    random: &mut Random,
    monitor: &Monitor,
) -> Result<Distribution> {
    let mut shares = vec![vec![0.0; VALUES]; classes];
    // Large states are slow to draw.
    for _ in 0..SAMPLE.min(SAMPLE * 64 / solver.puzzle().state_bytes().max(1)) {
        monitor.check()?;
        let state = solver.puzzle().random_state(random);
        let class = solver.puzzle().class_of(&state).unwrap_or_default();
        shares[class][(solver.estimate(&state)? as usize).min(VALUES - 1)] += 1.0;
    }
    Ok(shares)
}

/// The search tree with no heuristic, as a number of nodes for each class and last move.
struct BruteForceTree<'a, P> {
    puzzle: &'a P,
    /// For each class, its legal moves and the classes that they lead to.
    classes: BTreeMap<usize, Vec<(Move, usize)>>,
    nodes: BTreeMap<(usize, Option<Move>), f64>,
}

impl<'a, P: Surveyable> BruteForceTree<'a, P> {
    fn new(puzzle: &'a P, state: P::State) -> Option<Self> {
        let (mut classes, mut pending) = (BTreeMap::new(), vec![state]);
        while let Some(state) = pending.pop() {
            if let Entry::Vacant(class) = classes.entry(puzzle.class_of(&state)?) {
                let moves: &mut Vec<_> = class.insert(Vec::new());
                for next in 0..puzzle.move_count() {
                    let Some(child) = puzzle.apply(&state, next) else { continue };
                    moves.push((next, puzzle.class_of(&child)?));
                    pending.push(child);
                }
            }
        }
        let nodes =
            classes.keys().map(|&class| ((class, None), 1.0 / classes.len() as f64)).collect();
        Some(Self { puzzle, classes, nodes })
    }

    /// The mean number of nodes of each class at the next depth, starting from the root's.
    fn next_level(&mut self) -> Vec<f64> {
        let mut level = vec![0.0; self.classes.len()];
        for ((class, last), count) in std::mem::take(&mut self.nodes) {
            level[class] += count;
            for &(next, child) in &self.classes[&class] {
                if last.is_none_or(|last| self.puzzle.may_follow(last, next)) {
                    *self.nodes.entry((child, Some(next))).or_default() += count;
                }
            }
        }
        level
    }
}
