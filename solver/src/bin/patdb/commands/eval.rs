//! `patdb eval`.

use patdb::EvalRecord;
use patdb::text::printable;

use crate::arguments::{InputArguments, PuzzleArguments};
use crate::output::Format;
use crate::page::{Page, print_all};
use crate::{Context, Exit, Result};

/// Print heuristics' values for states, without solving them
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Example:
  patdb eval rotation --state 111132323132231222312133 -H misplaced -H pdb")]
pub(crate) struct Eval {
    #[command(flatten)]
    puzzle: PuzzleArguments,
    #[command(flatten)]
    input: InputArguments,
    /// A heuristic; repeat it for more [default: pdb, or gap for pancakes]
    #[arg(short = 'H', long = "heuristic", value_name = "SPEC")]
    heuristics: Vec<String>,
}

impl Eval {
    pub(super) fn run(&self, context: &Context) -> Result<Exit> {
        let (toolkit, format) = (self.puzzle.open(context)?, context.format);
        let mut specs: Vec<&str> = self.heuristics.iter().map(String::as_str).collect();
        specs.extend(specs.is_empty().then(|| toolkit.default_heuristic()));
        let values = toolkit.eval(self.input.open(context), &specs)?;
        context.console.print(&format.header(&EvalRecord::default()))?;
        print_all(values, context, |page: &mut Page, records: Vec<EvalRecord>| {
            let EvalRecord { index, name, fault, error, .. } = &records[0];
            if let Some((fault, error)) = fault.zip(error.clone()) {
                page.refuse(fault, error);
            }
            if format != Format::Text {
                return page.text.extend(records.iter().map(|record| format.row(record)));
            }
            let cell = |record: &EvalRecord| {
                let h = record.h.map_or("-".to_owned(), |h| h.to_string());
                format!("{} = {h}", record.heuristic)
            };
            let cells: Vec<_> = records.iter().map(cell).collect();
            let label = name.clone().unwrap_or_else(|| index.to_string());
            page.text.extend([&*printable(&label), ": ", &cells.join(", "), "\n"]);
        })
    }
}
