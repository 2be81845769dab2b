//! `apply`, and the rest of what playing a puzzle by hand takes.

use std::any::Any;
use std::sync::Arc;

use serde::Serialize;

use super::solve::Solve;
use super::{Method, SolveOptions, SolveRecord, Toolkit, with_puzzle};
use crate::error::{Error, Result};
use crate::input::{Input, counted};
use crate::model::{Builtin, Notation, Puzzle, Square};
use crate::search::{Limits, Move, Status};
use crate::solve::Share;

/// A state after some moves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ApplyRecord {
    /// The state, on one line.
    pub state: String,
    /// Whether it is solved.
    pub solved: bool,
    /// The number of moves, in the puzzle's metric.
    pub length: usize,
}

/// A state that is being played, and the number of moves that led to it.
#[derive(Clone, Debug)]
pub struct Position {
    toolkit: Toolkit,
    /// The puzzle's own state. Text would forget where a partial goal's pieces have been carried.
    state: Arc<dyn Any + Send + Sync>,
    length: usize,
}

impl Toolkit {
    /// Applies moves to the input's first instance, or without one to the puzzle's only goal.
    pub fn apply(&self, start: Option<Input>, moves: &str) -> Result<Position> {
        let state = with_puzzle!(&self.puzzle, puzzle => Arc::new(self.start(puzzle, start)?) as _);
        Position { toolkit: self.clone(), state, length: 0 }.after(moves)
    }

    /// One line on how moves are written.
    pub fn move_help(&self) -> String {
        with_puzzle!(&self.puzzle, puzzle => puzzle.move_help())
    }

    /// The moves that a search makes.
    pub fn moves(&self) -> Vec<String> {
        with_puzzle!(&self.puzzle, it => (0..it.move_count()).map(|next| it.format_moves(&[next])).collect())
    }

    /// The moves of a solution as it is printed.
    pub fn split_moves<'a>(&self, solution: &'a str) -> Vec<&'a str> {
        with_puzzle!(&self.puzzle, it => it.move_words(solution).filter(|it| !it.is_empty()).collect())
    }

    fn start<P: Builtin>(&self, puzzle: &Arc<P>, input: Option<Input>) -> Result<P::State> {
        let Some(input) = input else {
            let many_goals = "this puzzle has many goals to start from: give --state";
            return puzzle.goal().ok_or_else(|| Error::invalid(many_goals));
        };
        for batch in self.read(puzzle, input) {
            let batch = batch?;
            if batch.instances.len() > 1 {
                self.store.monitor().note(&batch.locate(0, "taking only this first instance"));
            }
            if let Some(first) = batch.instances.first() {
                return first.state.clone().map_err(|why| Error::Invalid(batch.locate(0, &why)));
            }
        }
        Err(Error::invalid("the input holds no instance"))
    }
}

impl Position {
    /// The position after more moves, as a person writes them.
    pub fn after(&self, moves: &str) -> Result<Self> {
        with_puzzle!(&self.toolkit.puzzle, puzzle => {
            let (end, more) = puzzle.apply_text(self.state(), moves).map_err(Error::Invalid)?;
            Ok(Self { state: Arc::new(end), length: self.length + more, ..self.clone() })
        })
    }

    /// The state as text, whether it is solved, and the moves so far.
    pub fn record(&self) -> ApplyRecord {
        with_puzzle!(&self.toolkit.puzzle, puzzle => {
            let (state, solved) = (puzzle.format_state(self.state()), puzzle.is_goal(self.state()));
            ApplyRecord { state, solved, length: self.length }
        })
    }

    /// A picture, each line ending in `\n`. With `colour` it may hold ANSI codes.
    pub fn draw(&self, colour: bool) -> String {
        with_puzzle!(&self.toolkit.puzzle, puzzle => puzzle.draw(self.state(), colour))
    }

    /// The same picture as squares. Only the Rotation Game, tiles and the cube have any.
    pub fn diagram(&self) -> Vec<Square> {
        with_puzzle!(&self.toolkit.puzzle, puzzle => puzzle.diagram(self.state()))
    }

    /// Why it cannot be solved, if an invariant shows that.
    pub fn why_unsolvable(&self) -> Option<String> {
        with_puzzle!(&self.toolkit.puzzle, puzzle => puzzle.why_unsolvable(self.state()))
    }

    /// Solves it from here.
    pub fn solve(&self, options: &SolveOptions) -> Result<SolveRecord> {
        with_puzzle!(&self.toolkit.puzzle, puzzle => {
            let solve = Solve::new(&self.toolkit, puzzle, options)?;
            let mut record = solve.blank();
            solve.fill(self.state(), Share::AllThreads, &mut record)?;
            Ok(self.toolkit.store.monitor().check().map(|()| record)?)
        })
    }

    /// A phrase on what to play next: the first move of a short solution, and whether that is a
    /// shortest. On a cube that is far from solved, the next stage of the corners-first method comes
    /// first. `None` if it is solved.
    pub fn hint(&self) -> Result<Option<String>> {
        with_puzzle!(&self.toolkit.puzzle, puzzle => self.toolkit.hint(puzzle, self.state()))
    }

    fn state<S: 'static>(&self) -> &S {
        self.state.downcast_ref().expect("the toolkit's own puzzle made the state")
    }
}

impl Toolkit {
    fn hint<P: Builtin>(&self, puzzle: &Arc<P>, state: &P::State) -> Result<Option<String>> {
        let solver = self.solver(puzzle, (Method::Fast, None), &self.options(None))?;
        let mut answer = solver.solve_fast(state, Limits::default())?;
        if let Status::Limit(_) = answer.status {
            answer = solver.solve(state)?;
        }
        let first_move = |moves: &[Move], quality: &str| {
            let first = puzzle.format_moves(&[*moves.first()?]);
            Some(format!("{first} starts {quality}, of {}", counted(moves.len(), "move")))
        };
        match answer.status {
            Status::Solved(moves) => Ok(first_move(&moves, "a shortest solution")),
            Status::Unsolvable(reason) => Err(Error::invalid(format!("unsolvable: {reason}"))),
            Status::Limit(limit) => Err(Error::invalid(format!("the search met {limit}"))),
            Status::Unproved(moves) => {
                let stage = puzzle.expert().map(|it| it.next_stage(state)).transpose()?.flatten();
                let stage = stage.map(|it| format!("{} ({}: {}); or ", it.moves, it.name, it.goal));
                let hint = first_move(&moves, "a solution that is not proved shortest");
                Ok(hint.map(|hint| stage.unwrap_or_default() + &hint))
            }
        }
    }
}
