//! `patdb eval`.

use std::sync::Arc;

use super::PuzzleCommand;
use crate::cli::arguments::InputArguments;
use crate::cli::arguments::PuzzleArguments;
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::output::{Format, Rows};
use crate::cli::source;
use crate::error::Result;
use crate::input::printable;
use crate::puzzles::Engine;
use crate::{NO_WAY, Solver};
use serde_json::json;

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
    /// A heuristic; repeat it for more
    #[arg(short = 'H', long = "heuristic", value_name = "SPEC", default_value = "pdb")]
    heuristics: Vec<String>,
}

impl PuzzleCommand for Eval {
    fn puzzle(&self) -> &PuzzleArguments {
        &self.puzzle
    }

    fn run<P: Engine>(&self, puzzle: Arc<P>, context: &Context) -> Result<Exit> {
        let (store, console) = (context.store()?, &context.console);
        let solver = |spec: &String| Solver::shared(&puzzle, &context.options(&store, Some(spec)));
        let solvers: Vec<_> = self.heuristics.iter().map(solver).collect::<Result<_>>()?;
        let rows = Rows::new(context.format, &["index", "name", "heuristic", "h", "error"]);
        console.print(&rows.header())?;
        let mut exit = Exit::Done;
        let (files, state) = (&self.input.files, self.input.state.as_deref());
        let read = source::read(&puzzle, files, state, context, |batch| {
            let mut text = String::new();
            for (index, instance) in batch.indexed() {
                let fault = match &instance.state {
                    Ok(state) => puzzle.why_unsolvable(state).map(|why| (Exit::Unsolvable, why)),
                    Err(why) => Some((Exit::Invalid, why.clone())),
                };
                let error = fault.map(|(status, why)| {
                    exit = exit.max(status);
                    batch.locate(instance, &why)
                });
                if let Some(error) = &error {
                    console.error(error);
                }
                let state = instance.state.as_ref().ok().filter(|_| error.is_none());
                let mut cells = Vec::new();
                for solver in &solvers {
                    let h = state.map(|state| solver.estimate(state)).transpose()?;
                    let (h, heuristic) = (h.filter(|&h| h != NO_WAY), solver.heuristic());
                    if context.format == Format::Text {
                        let h = h.map_or("-".to_owned(), |h| h.to_string());
                        cells.push(format!("{heuristic} = {h}"));
                    } else {
                        let name = &instance.name;
                        let object = json!({
                            "index": index, "name": name, "heuristic": heuristic, "h": h, "error": error,
                        });
                        rows.write(&object, &mut text);
                    }
                }
                if context.format == Format::Text {
                    let label = instance.name.clone().unwrap_or_else(|| index.to_string());
                    text.extend([&*printable(&label), ": ", &cells.join(", "), "\n"]);
                }
            }
            context.monitor.check()?;
            console.print(&text)
        })?;
        Ok(exit.max(read))
    }
}
