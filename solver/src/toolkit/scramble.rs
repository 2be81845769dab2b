//! `scramble`.

use std::sync::Arc;

use serde::Serialize;

use super::{Toolkit, registry, with_puzzle};
use crate::error::{Error, Result};
use crate::model::{Builtin, Notation, Random, SetUp, Settings};
use crate::search::Limits;
use crate::solve::{Scrambler, Solver};
use crate::survey::{self, Distance};

/// Which states to draw. The default is one, uniformly at random.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ScrambleOptions {
    /// How many. The default is 1, or all the hardest.
    pub count: Option<u64>,
    /// A seed gives the same states in every release. Without one, one is drawn and noted.
    pub seed: Option<u64>,
    /// Only states whose shortest solution has just this length.
    pub depth: Option<u32>,
    /// Only the states that need the most moves.
    pub hardest: bool,
    /// Also finds moves that lead to each. Where none are found, that is an [`Error::Limit`].
    pub as_moves: bool,
}

/// A state that was drawn.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ScrambleRecord {
    /// Its place among them, from 1.
    pub index: u64,
    /// The state, on one line.
    pub state: String,
    /// Moves that lead from the goal to it, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scramble: Option<String>,
}

type Drawn<T> = Box<dyn Iterator<Item = Result<T>> + Send>;
type MovesTo = Box<dyn Fn(&str) -> Result<String> + Send>;

const NOT_A_STATE: &str =
    "these moves are for apply: on this puzzle solve reads only states, so give it those instead";
const FROM_THE_GOAL: &str = "these moves start from --goal, but solve reads moves as starting from \
                             the solved puzzle: give it the states instead";

impl Toolkit {
    /// Draws states, each as it is asked for.
    pub fn scramble(
        &self,
        options: &ScrambleOptions,
    ) -> Result<impl Iterator<Item = Result<ScrambleRecord>> + Send + use<>> {
        with_puzzle!(&self.puzzle, puzzle => self.scramble_records(puzzle, options))
    }

    fn scramble_records<P: Builtin>(
        &self,
        puzzle: &Arc<P>,
        options: &ScrambleOptions,
    ) -> Result<Drawn<ScrambleRecord>> {
        let moves_to = options.as_moves.then(|| self.scrambler()).transpose()?;
        let (states, puzzle) = (self.draw_states(puzzle, options)?, Arc::clone(puzzle));
        let record = move |(state, index): (Result<_>, _)| {
            let state = puzzle.format_state(&state?);
            let scramble = moves_to.as_ref().map(|moves_to| moves_to(&state)).transpose()?;
            Ok(ScrambleRecord { index, state, scramble })
        };
        Ok(Box::new(states.zip(1..).map(record)))
    }

    /// Finds moves to a state's text. They must lead to that very state, whatever part of it is to
    /// be solved, so it is the whole puzzle that is searched.
    fn scrambler(&self) -> Result<MovesTo> {
        let (name, settings) = &*self.request;
        let mut whole =
            Settings { only: None, step: None, neutral: false, auf: false, ..settings.clone() };
        whole.metric.take_if(|_| name == "cube");
        // Under `--neutral` they may have had any names.
        whole.moves.take_if(|_| settings.neutral);
        with_puzzle!(&registry::open(name, &whole)?, puzzle => {
            let scrambler = Scrambler::new(puzzle, &self.options(None))?;
            if !puzzle.reader().profile().has_moves {
                self.store.monitor().note(NOT_A_STATE);
            } else if whole.goal.is_some() {
                self.store.monitor().note(FROM_THE_GOAL);
            }
            Ok(Box::new(move |state| scrambler.moves_to(state)))
        })
    }

    /// The states that `scramble` and `compare` share.
    pub(super) fn draw_states<P: Builtin>(
        &self,
        puzzle: &Arc<P>,
        &ScrambleOptions { count, seed, depth, hardest, .. }: &ScrambleOptions,
    ) -> Result<Drawn<P::State>> {
        let (survey, monitor) = (self.survey(None), self.store.monitor().clone());
        puzzle
            .set_up(if depth.is_some() { SetUp::Pruning } else { SetUp::Invariants }, &monitor)?;
        if !hardest {
            let distance = || self.distance(puzzle);
            let mut draw = survey::sampler(puzzle, depth, survey, distance)?;
            let mut random = Random::new(self.seed(seed));
            let next =
                move |_| monitor.check().map_err(Error::from).and_then(|()| draw(&mut random));
            return Ok(Box::new((0..count.unwrap_or(1)).map(next)));
        }
        if depth.is_some() {
            return Err(Error::invalid("--hardest cannot go with --depth"));
        }
        let mut states = survey::hardest(&**puzzle, survey)?;
        if let Some(count) = count {
            if count > states.len() as u64 {
                let all = states.len();
                return Err(Error::invalid(format!(
                    "there are only {all} hardest states: ask for fewer"
                )));
            }
            Random::new(self.seed(seed)).shuffle(&mut states);
            states.truncate(count as usize);
        }
        Ok(Box::new(states.into_iter().map(Ok)))
    }

    fn distance<P: Builtin>(&self, puzzle: &Arc<P>) -> Result<Distance<P::State>> {
        let solver = Solver::shared(puzzle, &self.options(None))?;
        Ok(Box::new(move |state, most| {
            let limits = Limits { max_depth: Some(most), ..Limits::default() };
            Ok(solver.solve_within(state, limits)?.solution().map(|moves| moves.len() as u32))
        }))
    }
}
