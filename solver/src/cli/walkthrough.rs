//! Solutions spelt out for people: move by move, all of them, or stage by stage.

use crate::error::{Error, Result};
use crate::input::{counted, printable};
use crate::puzzles::{Engine, Expert, Stage};
use crate::search::Move;

/// Draws the start, and the state after each move.
pub(super) fn draw_moves<P: Engine>(
    puzzle: &P,
    start: &P::State,
    moves: &[Move],
    colour: bool,
    text: &mut String,
) {
    text.extend(["\nstart\n", &puzzle.draw(start, colour)]);
    for done in 1..=moves.len() {
        let Some(state) = puzzle.apply_all(start, &moves[..done]) else { break };
        let name = puzzle.format_moves(&moves[done - 1..done]);
        text.extend(
            [&format!("\n{done}. {name}\n"), &puzzle.draw(&state, colour)].map(String::as_str),
        );
    }
    text.push('\n');
}

/// Lists one instance's shortest solutions, and ends the list with an empty line.
pub(super) fn write_all<P: Engine>(
    puzzle: &P,
    name: Option<&str>,
    start: &P::State,
    solutions: &[Vec<Move>],
    text: &mut String,
) {
    for moves in solutions {
        if let Some(end) = puzzle.apply_all(start, moves) {
            puzzle.write_answer(name, moves, &end, text);
        }
    }
    text.push('\n');
}

/// An expert's solution, replayed.
pub(super) struct Staged<S> {
    start: S,
    /// Each stage, with its length and the state after it.
    steps: Vec<(Stage, usize, S)>,
}

impl<S: Clone> Staged<S> {
    pub(super) fn solve<P: Engine<State = S>>(
        puzzle: &P,
        expert: &dyn Expert<S>,
        start: &S,
    ) -> Result<Self> {
        let fault = |why: String| {
            Error::Fault(format!(
                "internal fault: the stages for {} {why}",
                puzzle.format_state(start)
            ))
        };
        let mut staged = Self { start: start.clone(), steps: Vec::new() };
        for stage in expert.solve(start)? {
            let played = puzzle.apply_text(staged.end(), &stage.moves);
            let (state, length) = played.map_err(|why| fault(format!("do not replay: {why}")))?;
            staged.steps.push((stage, length, state));
        }
        if puzzle.is_goal(staged.end()) { Ok(staged) } else { Err(fault("do not solve it".into())) }
    }

    pub(super) fn end(&self) -> &S {
        self.steps.last().map_or(&self.start, |(_, _, state)| state)
    }

    pub(super) fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.steps.iter().map(|(stage, ..)| stage)
    }

    pub(super) fn length(&self) -> usize {
        self.steps.iter().map(|(_, length, _)| length).sum()
    }

    pub(super) fn moves(&self) -> String {
        let parts =
            self.stages().map(|stage| stage.moves.as_str()).filter(|moves| !moves.is_empty());
        parts.collect::<Vec<_>>().join(" ")
    }

    /// With `show`, draws the state after each stage, in colour or not.
    pub(super) fn write<P: Engine<State = S>>(
        &self,
        puzzle: &P,
        name: Option<&str>,
        show: Option<bool>,
        text: &mut String,
    ) {
        let draw = |state| {
            show.map_or(String::new(), |colour| format!("\n{}\n", puzzle.draw(state, colour)))
        };
        text.extend(name.into_iter().flat_map(|name| [name, ":\n"]));
        text.push_str(&draw(&self.start));
        for ((stage, length, state), number) in self.steps.iter().zip(1..) {
            let mut lines = vec![format!("{number}. {}: {}", stage.name, stage.goal)];
            lines.extend(stage.steps.iter().map(|step| format!("   - {}", printable(step))));
            lines.push(match &stage.moves[..] {
                "" => "   already done".to_owned(),
                moves => format!("   {moves} ({})", counted(*length, "move")),
            });
            text.extend([lines.join("\n"), "\n".to_owned(), draw(state)]);
        }
        text.extend(["Solved in ", &counted(self.length(), "move"), ".\n\n"]);
    }
}
