//! `patdb check`.

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use patdb::{CheckOptions, CheckRecord, CheckSummary, Error, Input, Outcome, Verdict};

use crate::arguments::{InputArguments, LimitArguments, PuzzleArguments};
use crate::output::Format;
use crate::page::{Page, print_all};
use crate::{Context, Exit, Result};

/// Judge solutions, lengths or a heuristic's values that were made elsewhere
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Each FILE is a table or JSON with a state, and a `solution`, a `length` or an `h`. With --answers,
it need hold only instances. The exit status is 1 if a claim is false, and 4 if one is left open.

Examples:
  patdb check rotation boards.txt --answers output.txt
  patdb check 15-puzzle estimates.csv --timeout 10")]
pub(crate) struct Check {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    #[command(flatten)]
    input: InputArguments,
    /// An answer for each instance, in the form that solve prints; - is standard input
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// The heuristic with which patdb finds the true distances [default: as for solve]
    #[arg(short = 'H', long, value_name = "SPEC")]
    heuristic: Option<String>,
    #[command(flatten)]
    limits: LimitArguments,
}

impl Check {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        if self.answers.as_ref().is_some_and(|path| path == "-") && self.input.is_standard_input() {
            let reason = "the instances and the answers cannot both be standard input: name a FILE";
            return Err(Error::Invalid(reason.to_owned()));
        }
        let (toolkit, format, console) =
            (self.puzzle.open(context)?, context.format, &context.console);
        let mut options = CheckOptions::default();
        (options.heuristic, options.limits) = (self.heuristic.clone(), self.limits.limits());
        let answers = self.answers.as_ref().map(|path| Input::files([path]));
        let verdicts = toolkit.check(self.input.open(context), answers, &options)?;
        console.print(&format.header(verdicts.blank()))?;
        let summary = Mutex::new(CheckSummary::default());
        let exit = print_all(verdicts, context, |page: &mut Page, record: CheckRecord| {
            summary.lock().unwrap_or_else(PoisonError::into_inner).add(&record);
            match format {
                Format::Text => _ = write!(page.text, "{record}"),
                _ => page.text += &format.row(&record),
            }
            match (record.verdict, record.error) {
                (Verdict::Invalid, Some(error)) => page.refuse(Outcome::Invalid, error),
                (verdict, _) if verdict.is_false() => page.exit = page.exit.max(Exit::False),
                (_, Some(_)) => page.exit = page.exit.max(Exit::Limit),
                (_, None) => {}
            }
        })?;
        let summary = summary.into_inner().unwrap_or_else(PoisonError::into_inner).to_string();
        match format {
            Format::Text => console.print(&format!("\n{summary}"))?,
            _ => console.note(&summary),
        }
        Ok(exit)
    }
}
