//! `patdb heuristics`.

use std::sync::Arc;

use super::PuzzleCommand;
use crate::cli::arguments::PuzzleArguments;
use crate::cli::context::Context;
use crate::cli::exit::Exit;
use crate::cli::output::{Format, Rows, aligned};
use crate::error::Result;
use crate::heuristic::{DEFAULT_MEMORY, Plan};
use crate::puzzles::Engine;
use serde_json::json;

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

impl PuzzleCommand for Heuristics {
    fn puzzle(&self) -> &PuzzleArguments {
        &self.puzzle
    }

    fn run<P: Engine>(&self, puzzle: Arc<P>, context: &Context) -> Result<Exit> {
        let (store, memory) = (context.store()?, context.memory.unwrap_or(DEFAULT_MEMORY));
        let mut rows = vec![["heuristic", "tables", "built", "about"].map(str::to_owned).to_vec()];
        let mut objects = Vec::new();
        for offer in puzzle.offers(memory) {
            // With little memory, an offer may have no member at all.
            let Ok(plan) = Plan::resolve(&offer.spec, &*puzzle, memory) else { continue };
            let (tables, bytes) = (plan.tables(&*puzzle), plan.bytes(&*puzzle));
            let is_built = tables.iter().all(|table| store.has(&table.blueprint()));
            let (size, built) = match is_built {
                _ if tables.is_empty() => ("-".to_owned(), "-"),
                true => (bytes.to_string(), "yes"),
                false => (bytes.to_string(), "no"),
            };
            objects.push(json!({
                "heuristic": offer.spec,
                "bytes": bytes.0,
                "built": is_built,
                "about": offer.about,
            }));
            rows.push(vec![offer.spec, size, built.to_owned(), offer.about]);
        }
        let facts = puzzle.facts(memory);
        let text = if context.format == Format::Text {
            let facts = facts.iter().map(|fact| crate::input::printable(fact).into_owned() + "\n");
            let facts: String = facts.collect();
            aligned(&rows, [1]) + if facts.is_empty() { "" } else { "\n" } + &facts
        } else {
            for fact in &facts {
                context.console.note(fact);
            }
            Rows::new(context.format, &["heuristic", "bytes", "built", "about"]).all(objects)
        };
        context.console.print(&text)?;
        Ok(Exit::Done)
    }
}
