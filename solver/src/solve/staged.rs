//! A solution by a method for people, replayed stage by stage.

use crate::error::{Error, Result};
use crate::model::{Expert, Notation, Stage};

pub(crate) struct Staged<S> {
    pub stages: Vec<Stage>,
    /// The length of each stage.
    pub lengths: Vec<usize>,
    /// The start, and the state after each stage.
    pub states: Vec<S>,
}

impl<S: Clone> Staged<S> {
    pub(crate) fn solve<P: Notation<State = S>>(
        puzzle: &P,
        expert: &dyn Expert<S>,
        start: &S,
    ) -> Result<Self> {
        let fault = |why: &str| {
            let state = puzzle.format_state(start);
            Error::Fault(format!("internal fault: the stages for {state} {why}"))
        };
        let (stages, mut lengths, mut states) = (expert.solve(start)?, vec![], vec![start.clone()]);
        for (done, stage) in stages.iter().enumerate() {
            let played = puzzle.apply_text(&states[done], &stage.moves);
            let (state, length) = played.map_err(|why| fault(&format!("do not replay: {why}")))?;
            lengths.push(length);
            states.push(state);
        }
        if !puzzle.is_goal(&states[stages.len()]) {
            return Err(fault("do not solve it"));
        }
        Ok(Self { stages, lengths, states })
    }
}
