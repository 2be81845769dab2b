//! The answer to one instance, as a row and as text.

use std::fmt::{self, Formatter, Write};

use serde::Serialize;

use super::Extra;
use crate::input::{counted, printable};
use crate::model::Stage;
use crate::solve::describe_bounds;

/// What became of an instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    /// It has a solution, which `optimal` says to be shortest or not.
    Solved,
    /// It has none.
    Unsolvable,
    /// It could not be read.
    #[default]
    Invalid,
    /// A limit was met first.
    Limit,
}

/// One solution of a list: its text, its length, and the digit that it reaches.
pub(super) type Listed = (String, usize, Option<u8>);

/// The answer to one instance. It displays as the lines that `patdb solve` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SolveRecord {
    /// The instance's place in the input, from 1 and on through all files.
    pub index: u64,
    /// The input's own label.
    pub name: Option<String>,
    /// What became of it.
    pub status: Outcome,
    /// The number of moves in the solution.
    pub length: Option<usize>,
    /// The moves.
    pub solution: Option<String>,
    /// Whether every shorter length was ruled out.
    pub optimal: Option<bool>,
    /// The resolved spec of the heuristic that gave the answer.
    pub heuristic: Option<String>,
    /// The nodes generated.
    pub generated: Option<u64>,
    /// The nodes expanded.
    pub expanded: Option<u64>,
    /// The time spent searching, without that for tables.
    pub seconds: Option<f64>,
    /// No solution is shorter than this.
    pub lower_bound: Option<u32>,
    /// Why there is no solution, and where the instance is.
    pub error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) digit: Extra<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) solutions: Extra<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) stages: Extra<Vec<Stage>>,
    /// The shortest solution known, whatever the status.
    pub best: Option<String>,
    /// Its length.
    pub upper_bound: Option<usize>,
    /// The length and the digit of each of the `solutions`.
    #[serde(skip)]
    details: Vec<(usize, Option<u8>)>,
    /// Whether their lines have been sent already.
    #[serde(skip)]
    pub(super) is_sent: bool,
    #[serde(skip)]
    pub(super) stage_lengths: Vec<usize>,
    /// Under `show`, the start and the state after each move or stage.
    #[serde(skip)]
    pub(super) pictures: Vec<String>,
}

impl SolveRecord {
    /// For the Rotation Game, the digit that the solution brings to the centre.
    pub fn digit(&self) -> Option<u8> {
        self.digit.flatten()
    }

    /// The solutions, shortest first, if a list of them was asked for.
    pub fn solutions(&self) -> &[String] {
        self.solutions.iter().flatten().next().map_or(&[], Vec::as_slice)
    }

    /// The parts of a solution by the corners-first method.
    pub fn stages(&self) -> &[Stage] {
        self.stages.iter().flatten().next().map_or(&[], Vec::as_slice)
    }

    pub(super) fn set_list(&mut self, list: impl Iterator<Item = Listed>) {
        let (texts, details) = list.map(|(text, length, digit)| (text, (length, digit))).unzip();
        (self.solutions, self.details) = (Some(Some(texts)), details);
    }

    /// What it displays for one solution of its list.
    pub(super) fn line(&self, (moves, length, digit): &Listed) -> String {
        let mut line = String::new();
        let _ = self.write_solution(&mut line, moves, (*length, *digit));
        line
    }

    pub(super) fn refuse_as_unsolvable(&mut self, reason: &str) {
        (self.status, self.error) = (Outcome::Unsolvable, Some(format!("unsolvable: {reason}")));
    }

    fn write_name(&self, f: &mut impl Write, end: &str) -> fmt::Result {
        self.name.as_ref().map_or(Ok(()), |name| write!(f, "{}{end}", printable(name)))
    }

    /// With a digit, this is the format of the Rotation Game's judge.
    #[inline(always)]
    fn write_solution(
        &self,
        f: &mut impl Write,
        moves: &str,
        (length, digit): (usize, Option<u8>),
    ) -> fmt::Result {
        let Some(digit) = digit else {
            self.write_name(f, ": ")?;
            let moves = if moves.is_empty() { "Already solved" } else { moves };
            write!(f, "{moves} ({})", counted(length, "move"))?;
            return match self.lower_bound.filter(|_| self.optimal == Some(false)) {
                Some(least) => writeln!(f, " // not proved shortest: at least {least} are needed"),
                None => writeln!(f),
            };
        };
        f.write_str(if moves.is_empty() { crate::puzzles::rotation::NO_MOVES } else { moves })?;
        // One write for the digit and the line ends on both sides of it.
        f.write_str(&"\n0\n1\n2\n3\n4\n5\n6\n7\n8\n9\n"[2 * usize::from(digit)..][..3])
    }

    /// An instance without a solution keeps its place, and as many lines as any other.
    fn write_unsolved(&self, f: &mut impl Write) -> fmt::Result {
        self.write_name(f, ": ")?;
        match (self.status, self.lower_bound) {
            (Outcome::Limit, _) if !self.details.is_empty() => {
                writeln!(f, "limit (there may be more)")
            }
            (Outcome::Limit, Some(least)) if let Some(best) = &self.best => {
                writeln!(
                    f,
                    "limit ({})",
                    describe_bounds(least, self.upper_bound.unwrap_or(0), best)
                )
            }
            (Outcome::Limit, Some(least)) => writeln!(f, "limit (at least {least} moves)"),
            (Outcome::Unsolvable, _) => writeln!(f, "unsolvable"),
            _ => writeln!(f, "invalid"),
        }?;
        self.digit.map_or(Ok(()), |_| writeln!(f, "-"))
    }

    fn write_stages(&self, f: &mut impl Write) -> fmt::Result {
        let picture =
            |done: usize| self.pictures.get(done).map_or(String::new(), |it| format!("\n{it}\n"));
        self.write_name(f, ":\n")?;
        f.write_str(&picture(0))?;
        for ((stage, &length), number) in self.stages().iter().zip(&self.stage_lengths).zip(1..) {
            writeln!(f, "{number}. {}: {}", stage.name, stage.goal)?;
            stage.steps.iter().try_for_each(|step| writeln!(f, "   - {}", printable(step)))?;
            match &stage.moves[..] {
                "" => writeln!(f, "   already done"),
                moves => writeln!(f, "   {moves} ({})", counted(length, "move")),
            }?;
            f.write_str(&picture(number))?;
        }
        writeln!(f, "Solved in {}.\n", counted(self.length.unwrap_or(0), "move"))
    }

    /// Writes what it displays as, which is quicker than `write!` for millions of records.
    #[inline]
    pub fn write_text(&self, f: &mut impl Write) -> fmt::Result {
        for (moves, &details) in
            self.solutions().iter().zip(&self.details).filter(|_| !self.is_sent)
        {
            self.write_solution(f, moves, details)?;
        }
        match (&self.solution, &self.solutions) {
            (None, _) => return self.write_unsolved(f),
            _ if self.stages.is_some() => return self.write_stages(f),
            (Some(moves), None) => {
                self.write_solution(f, moves, (self.length.unwrap_or(0), self.digit()))?;
            }
            (Some(_), Some(_)) => writeln!(f)?,
        }
        self.pictures.iter().try_for_each(|picture| write!(f, "\n{picture}"))?;
        if self.pictures.is_empty() { Ok(()) } else { writeln!(f) }
    }
}

impl fmt::Display for SolveRecord {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_text(f)
    }
}
