//! The Rotation Game's heuristics. A spec describes one digit; the least over the digits is taken
//! outside it.

use std::sync::Arc;

use patdb_generator::{Abstraction, Size};

use super::board::images;
use super::{ALL_CELLS, CELLS, Digit, FEWEST_TOKENS, Mask, Rotation};
use crate::heuristic::{Alphabet, Offer, Plan, Vocabulary};
use crate::input::number_list;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    /// The centre cells that do not hold the digit.
    Misplaced,
    /// The table of the watched cells, keeping the least of every `factor` entries.
    Table { watched: Mask, factor: u64 },
}

pub(super) const EXACT: Term = Term::Table { watched: ALL_CELLS, factor: 1 };

impl Vocabulary for Rotation {
    type Term = Term;

    fn offers(&self, _: Size) -> Vec<Offer> {
        vec![
            Offer::new("zero", "no heuristic: plain iterative deepening"),
            Offer::new("misplaced", "the centre cells that do not hold the digit"),
            Offer::new("pdb(6-8,11-12,15-17)", "a table that watches only the centre"),
            Offer::new("pdb(2-3,5-9,11-12,14-18,20-21)", "watches all but the ends of the lines"),
            Offer::new("compress(pdb,16)", "keeps the least of every 16 entries of pdb"),
            Offer::new("compress(pdb,4)", "keeps the least of every 4 entries of pdb"),
            Offer::new("pdb", "the exact distance, for each digit"),
        ]
    }

    fn alphabet(&self, _: Size) -> Alphabet {
        Alphabet::new(0..CELLS)
    }

    fn preset(&self, name: &str, _: Size) -> Option<Result<Plan<Term>, String>> {
        (name == "misplaced").then(|| Ok(Plan::max(name, [Term::Misplaced])))
    }

    fn default_family(&self, memory: Size) -> Result<Plan<Term>, String> {
        let whole = Digit { tokens: FEWEST_TOKENS, watched: ALL_CELLS }.blueprint().bytes;
        Ok(match memory.0 {
            0 => Plan::max("misplaced", [Term::Misplaced]),
            bytes if bytes >= whole => Plan::max("pdb", [EXACT]),
            bytes => {
                let factor = whole.div_ceil(bytes);
                let term = Term::Table { watched: ALL_CELLS, factor };
                Plan::max(format!("compress(pdb(0-23),{factor})"), [term])
            }
        })
    }

    fn pieces(&self, text: &str) -> Result<Term, String> {
        let cells = number_list(text, "cell", 0..=CELLS - 1)?;
        Ok(Term::Table { watched: cells.iter().map(|cell| 1 << cell).sum(), factor: 1 })
    }

    fn compress(&self, term: &Term, more: u64) -> Result<Term, String> {
        match *term {
            Term::Table { watched, factor } => {
                Ok(Term::Table { watched, factor: factor.saturating_mul(more) })
            }
            Term::Misplaced => Err("only a table can be compressed".to_owned()),
        }
    }

    fn dual(&self, _: &Term) -> Result<Term, String> {
        Err("a board has no inverse, since its tokens are identical: leave out dual(…)".to_owned())
    }

    /// A table of some cells, on the turned or mirrored board, is the table of other cells.
    fn symmetric(&self, term: &Term) -> Result<Vec<Term>, String> {
        let Term::Table { watched, factor } = *term else { return Ok(vec![*term]) };
        Ok(images(watched).map(|watched| Term::Table { watched, factor }).collect())
    }

    fn tables(&self, term: &Term) -> Vec<Arc<dyn Abstraction>> {
        match *term {
            Term::Table { watched, factor } => {
                vec![Digit { tokens: FEWEST_TOKENS, watched }.compressed(factor)]
            }
            Term::Misplaced => Vec::new(),
        }
    }

    fn is_consistent(&self, term: &Term) -> bool {
        [Term::Misplaced, EXACT].contains(term)
    }
}
