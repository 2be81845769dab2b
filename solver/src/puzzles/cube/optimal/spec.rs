//! The cube's words in the spec language, and the tables behind them.

use std::collections::HashSet;
use std::sync::Arc;

use patdb_generator::{Abstraction, Compressed, Size};

use super::edges::Slices;
use super::h48::H48;
use super::pieces::Pieces;
use crate::heuristic::{Alphabet, Offer, Plan, Vocabulary};
use crate::puzzles::cube::symmetry::SYMMETRIES;
use crate::puzzles::cube::{Piece, RubiksCube, two_phase};

/// Korf's patterns: the corners, and the edges in two sets of six.
const KORF: [&str; 3] = ["corners", "UB,UF,UR,DR,FR,BR", "UL,DF,DL,DB,FL,BL"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    /// An H48 table and the table of slices, each read for the cube and for its inverse.
    H48(H48),
    /// The table of slices, read for the cube and for its inverse.
    Slices,
    /// A table of pieces, keeping the minimum of every `factor` entries.
    Pieces { pieces: Pieces, factor: u64, view: View },
}

/// What a table of pieces is read for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct View {
    /// Whether it is the cube's inverse.
    pub(super) is_dual: bool,
    /// The place in [`SYMMETRIES`] of the symmetry that is applied to it.
    pub(super) symmetry: usize,
}

impl Term {
    fn pieces(pieces: Pieces) -> Self {
        Self::Pieces { pieces, factor: 1, view: View::default() }
    }

    /// The term's own table, or the larger of its two.
    pub(super) fn table(self) -> Arc<dyn Abstraction> {
        match self {
            Self::H48(shape) => Arc::new(shape),
            Self::Slices => Arc::new(Slices),
            Self::Pieces { pieces, factor: 1, .. } => Arc::new(pieces),
            Self::Pieces { pieces, factor, .. } => Arc::new(
                Compressed::new(Arc::new(pieces), factor).expect("nibbles can be compressed"),
            ),
        }
    }
}

pub(super) fn h48_plan(shape: H48) -> Plan<Term> {
    Plan::max(format!("pdb({})", shape.size_name()), [Term::H48(shape)])
}

pub(super) fn slices_plan() -> Plan<Term> {
    Plan::max("slices", [Term::Slices])
}

fn h48_bytes(shape: H48) -> Size {
    Size(shape.blueprint().bytes + Slices.blueprint().bytes)
}

/// The abstraction that a table's recipe names.
pub(crate) fn rebuild(scheme: &str, recipe: &str) -> Option<Arc<dyn Abstraction>> {
    let pieces = recipe.strip_prefix("pieces ").and_then(|names| Pieces::parse(names).ok());
    let pieces = pieces.map(Term::pieces);
    let terms = H48::all().map(Term::H48).chain([Term::Slices]).chain(pieces);
    terms.map(Term::table).chain(two_phase::all_tables()).find(|table| {
        let blueprint = table.blueprint();
        (&*blueprint.scheme, &*blueprint.recipe) == (scheme, recipe)
    })
}

impl Vocabulary for RubiksCube {
    type Term = Term;

    fn offers(&self, memory: Size) -> Vec<Offer> {
        let mut offers = vec![
            Offer::new("zero", "no heuristic: about seven moves deep"),
            Offer::new("pdb(corners)", "the eight corners; pdb(…) takes any corners and edges"),
            Offer::new("slices", "the edges' flips and slices, for the cube and its inverse"),
            Offer::new("korf", "the corners and two sets of six edges (Korf, 1997)"),
        ];
        let chosen = H48::all().rfind(|&shape| h48_bytes(shape) <= memory);
        for shape in H48::all() {
            let remark = if Some(shape) == chosen { "; what pdb stands for" } else { "" };
            let about = format!("H48: under two bits an entry, reduced by 48 symmetries{remark}");
            offers.push(Offer::new(h48_plan(shape).spec, about));
        }
        offers
    }

    fn alphabet(&self, _: Size) -> Alphabet {
        Alphabet::new(Piece::all())
    }

    fn preset(&self, name: &str, _: Size) -> Option<Result<Plan<Term>, String>> {
        match name {
            "slices" => Some(Ok(slices_plan())),
            "korf" => {
                let terms: Result<Vec<_>, _> =
                    KORF.iter().map(|names| self.pieces(names)).collect();
                Some(terms.map(|terms| Plan::max(name, terms)))
            }
            _ => None,
        }
    }

    fn default_family(&self, memory: Size) -> Result<Plan<Term>, String> {
        H48::all().rfind(|&shape| h48_bytes(shape) <= memory).map(h48_plan).ok_or_else(|| {
            format!(
                "the cube's smallest pdb takes {}, which is more than {memory}: allow 32M, or use \
                 slices ({})",
                h48_bytes(H48::SMALLEST),
                Size(Slices.blueprint().bytes)
            )
        })
    }

    fn pieces(&self, text: &str) -> Result<Term, String> {
        Pieces::parse(text).map(Term::pieces)
    }

    fn compress(&self, term: &Term, factor: u64) -> Result<Term, String> {
        match *term {
            Term::Pieces { pieces, factor: before, view } => {
                Ok(Term::Pieces { pieces, factor: before.saturating_mul(factor), view })
            }
            Term::H48(_) => Err("this table is packed already: choose a smaller size, such as \
                                 pdb(32M), or compress a table of pieces"
                .to_owned()),
            Term::Slices => Err("only a table of pieces, such as pdb(corners), can be \
                                 compressed"
                .to_owned()),
        }
    }

    /// The other tables are read for both the cube and its inverse as it is.
    fn dual(&self, term: &Term) -> Result<Term, String> {
        let mut dual = *term;
        if let Term::Pieces { view, .. } = &mut dual {
            view.is_dual ^= true;
        }
        Ok(dual)
    }

    /// The other tables are the same under every symmetry.
    fn symmetric(&self, term: &Term) -> Result<Vec<Term>, String> {
        let Term::Pieces { pieces, factor, view } = *term else { return Ok(vec![*term]) };
        // Symmetries that show an exact table the same pieces give the same value.
        let mut seen = HashSet::new();
        let is_new = |&symmetry: &usize| factor > 1 || seen.insert(pieces.seen_through(symmetry));
        let image = |symmetry| Term::Pieces { pieces, factor, view: View { symmetry, ..view } };
        Ok((0..SYMMETRIES.len()).filter(is_new).map(image).collect())
    }

    fn tables(&self, term: &Term) -> Vec<Arc<dyn Abstraction>> {
        match term {
            Term::H48(_) => vec![term.table(), Term::Slices.table()],
            _ => vec![term.table()],
        }
    }

    /// Only exact tables of pieces are consistent. The others are compressed, or are also read for
    /// the cube's inverse, whose bound one turn can change by more than 1.
    fn is_consistent(&self, term: &Term) -> bool {
        matches!(term, Term::Pieces { factor: 1, view: View { is_dual: false, .. }, .. })
    }
}
