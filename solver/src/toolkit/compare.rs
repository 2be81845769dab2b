//! `compare`: finding the heuristics and the instances, and running them.

use std::sync::Arc;

use super::comparison::Entry;
use super::{Comparison, ScrambleOptions, Toolkit, with_puzzle};
use crate::compare::{measure, median_length, predict};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::model::{Builtin, Ladder};
use crate::search::{Limits, Weight};
use crate::solve::{Method, Solver};

/// All the answers are kept for the statistics.
const MAX_INSTANCES: u64 = 1_000_000;

/// What to compare. The default is the puzzle's own ladder, which takes about a minute.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct CompareOptions {
    /// The heuristics' specs. Ratios are to the first.
    pub heuristics: Vec<String>,
    /// Without an input, draws so many instances, as `scramble` does.
    pub random: Option<u64>,
    /// Draws them at just this distance from the goal.
    pub depth: Option<u32>,
    /// The seed of the instances and of the prediction. Without one, one is drawn and noted.
    pub seed: Option<u64>,
    /// The limits for each instance. The time limit also holds for each heuristic's prediction.
    pub limits: Limits,
    /// Also predicts each heuristic's node count, and tests the prediction.
    pub predict: bool,
    /// Searches with bidirectional pathmax, which helps a heuristic that is not consistent.
    pub pathmax: bool,
    /// Each is run with each heuristic that it can use. The default is IDA*.
    pub methods: Vec<Method>,
    /// A factor on the heuristics of IDA* and A*, as in [`SolveOptions`](super::SolveOptions).
    pub weight: Option<f64>,
}

impl Toolkit {
    /// Runs each method and heuristic on the same instances. IDA* and A* are the plain searches, in
    /// the same move order.
    ///
    /// `on_error` is told of each invalid instance and each file that cannot be read, before any
    /// search. Pass `&mut Err` to stop at the first. A heuristic that is found to overestimate is an
    /// [`Error::Fault`], unless it is the caller's own and not vouched for.
    pub fn compare(
        &self,
        input: Option<Input>,
        options: &CompareOptions,
        on_error: &mut dyn FnMut(Error) -> Result<()>,
    ) -> Result<Comparison> {
        if input.is_some() && options.random.is_some() {
            return Err(Error::invalid("--random cannot go with files of instances"));
        }
        if options.depth.is_some() && options.random.is_none() {
            return Err(Error::invalid("--depth needs --random"));
        }
        with_puzzle!(&self.puzzle, puzzle => self.compare_on(puzzle, input, options, on_error))
    }

    /// A solver for each method, with each heuristic that it can use.
    fn contestants<P: Builtin>(
        &self,
        puzzle: &Arc<P>,
        options: &CompareOptions,
    ) -> Result<Vec<Solver<P>>> {
        let methods =
            if options.methods.is_empty() { &[Method::Optimal] } else { &*options.methods };
        let weight = options.weight.map(Weight::new).transpose()?.flatten();
        let is_guided = |method: &Method| method.takes_heuristic(puzzle, None).unwrap_or(false);
        let own: Vec<_> = options.heuristics.iter().filter(|it| self.own(it).is_some()).collect();
        let beams_own = methods.contains(&Method::Fast) && !own.is_empty();
        let refusals = [
            (methods.contains(&Method::CornersFirst), "corners-first is no search: use solve"),
            (
                options.weight.is_some() && !methods.iter().any(|it| it.takes_weight()),
                "--weight needs --method optimal or astar",
            ),
            (
                options.pathmax && (weight.is_some() || !methods.contains(&Method::Optimal)),
                "--pathmax needs --method optimal, and no --weight",
            ),
            (
                !options.heuristics.is_empty() && !methods.iter().any(is_guided) && !beams_own,
                "none of these methods takes a heuristic on this puzzle: leave out -H",
            ),
        ];
        if let Some((_, reason)) = refusals.into_iter().find(|&(applies, _)| applies) {
            return Err(Error::invalid(reason));
        } else if options.pathmax {
            puzzle.require_reversible("--pathmax")?;
        }
        let mut solvers = Vec::new();
        for &method in methods {
            let solver = |spec: Option<&str>| {
                Solver::by_method(puzzle, (method, weight), &self.options(spec))
            };
            match &options.heuristics[..] {
                _ if !is_guided(&method) => {
                    solvers.push(solver(None)?);
                    for name in own.iter().filter(|_| method == Method::Fast) {
                        solvers.push(solver(Some(name))?);
                    }
                }
                // Of the ladder, the heuristics that fit in the memory.
                [] => solvers.extend(puzzle.ladder().specs.iter().flat_map(|it| solver(Some(it)))),
                specs => {
                    for spec in specs {
                        solvers.push(solver(Some(spec))?);
                    }
                }
            }
        }
        Ok(solvers)
    }

    fn compare_on<P: Builtin>(
        &self,
        puzzle: &Arc<P>,
        input: Option<Input>,
        options: &CompareOptions,
        on_error: &mut dyn FnMut(Error) -> Result<()>,
    ) -> Result<Comparison> {
        let solvers = self.contestants(puzzle, options)?;
        let (seed, mut entries, mut states) = (self.seed(options.seed), Vec::new(), Vec::new());
        let mut add = |index, name, state: Result<P::State, String>| {
            if entries.len() as u64 == MAX_INSTANCES {
                return Err(Error::invalid("compare takes at most a million instances"));
            }
            let place = state.map(|it| states.push(it)).map(|()| states.len() - 1);
            entries.push(Entry { index, name, place });
            Ok(())
        };
        if let Some(input) = input {
            for batch in self.read(puzzle, input) {
                let Some(batch) =
                    batch.map(Some).or_else(|error| on_error(error).map(|()| None))?
                else {
                    continue;
                };
                for (place, instance) in batch.instances.iter().enumerate() {
                    let state = instance.state.clone().map_err(|why| batch.locate(place, &why));
                    if let Err(error) = &state {
                        on_error(Error::invalid(error))?;
                    }
                    add(batch.index(place), instance.name.clone(), state)?;
                }
            }
        } else {
            let given =
                options.random.map(|count| Ladder { specs: vec![], count, depth: options.depth });
            let Ladder { count, depth, .. } = given.unwrap_or_else(|| puzzle.ladder());
            let draw = ScrambleOptions {
                count: Some(count),
                seed: Some(seed),
                depth,
                hardest: false,
                as_moves: false,
            };
            for (state, index) in self.draw_states(puzzle, &draw)?.zip(1..) {
                add(index, None, Ok(state?))?;
            }
        }
        if states.is_empty() || solvers.is_empty() {
            return Err(Error::invalid("nothing to compare: it takes a heuristic and an instance"));
        }
        let valid: Vec<&Entry> = entries.iter().filter(|entry| entry.place.is_ok()).collect();
        let trials = measure(&solvers, &states, (options.limits, options.pathmax), &|place| {
            valid[place].label()
        })?;
        let bound = median_length(&trials);
        let prediction =
            |solver| options.predict.then(|| predict(solver, bound, seed, options.limits));
        let predictions = solvers.iter().map(|solver| prediction(solver).unwrap_or(Ok(None)));
        let predictions = predictions.collect::<Result<_>>()?;
        Ok(Comparison { puzzle: puzzle.name(), seed, entries, trials, predictions })
    }
}
