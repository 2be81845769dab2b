//! `patdb heuristics`.

use patdb::text::printable;
use patdb::{HeuristicRecord, Size};

use crate::arguments::PuzzleArguments;
use crate::output::{Format, aligned};
use crate::{Context, Exit, Result};

/// List a puzzle's heuristics, with their sizes
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Specs combine: max(A,B), sum(A,B), compress(A,N), pdb(PIECES), pdb(SIZE).

Example:
  patdb heuristics rotation")]
pub(crate) struct Heuristics {
    #[command(flatten)]
    puzzle: PuzzleArguments,
}

impl Heuristics {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        let toolkit = self.puzzle.open(context)?;
        let (records, facts) = (toolkit.heuristics(), toolkit.facts());
        if context.format != Format::Text {
            for fact in &facts {
                context.console.note(fact);
            }
            return context.console.print(&context.format.rows(records)).map(|()| Exit::Done);
        }
        let mut rows = vec![["heuristic", "tables", "built", "about"].map(str::to_owned).to_vec()];
        for HeuristicRecord { heuristic, bytes, built, about, .. } in records {
            let (size, built) = match bytes {
                0 => ("-".to_owned(), "-"),
                _ => (Size(bytes).to_string(), if built { "yes" } else { "no" }),
            };
            rows.push(vec![heuristic, size, built.to_owned(), about]);
        }
        let facts: String = facts.iter().map(|fact| printable(fact).into_owned() + "\n").collect();
        let gap = if facts.is_empty() { "" } else { "\n" };
        context.console.print(&(aligned(&rows, [1]) + gap + &facts)).map(|()| Exit::Done)
    }
}
