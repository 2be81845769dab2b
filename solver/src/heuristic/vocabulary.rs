//! What a puzzle must say for specs to mean something.

use std::sync::Arc;

use patdb_generator::{Abstraction, Size};

use super::{Alphabet, Plan};

/// The size of `pdb` when none is asked for.
pub(crate) const DEFAULT_MEMORY: Size = Size::mib(256);

/// A heuristic that `patdb heuristics` lists.
pub(crate) struct Offer {
    pub spec: String,
    /// One line on what it is.
    pub about: String,
}

impl Offer {
    pub(crate) fn new(spec: impl Into<String>, about: impl Into<String>) -> Self {
        Self { spec: spec.into(), about: about.into() }
    }
}

/// A puzzle's words in the spec language. `zero`, `max`, `sum`, `compress`, `dual` and `symmetric`
/// are common to all.
///
/// Nothing here builds or opens a stored table. An `Err` is a reason, which the caller shows under
/// the place in the spec.
pub(crate) trait Vocabulary {
    /// Plain data: a table or a formula, seen through a view.
    type Term: Clone + PartialEq + Send + Sync + 'static;

    /// The functions of one heuristic, such as `reflect`, that [`transform`](Self::transform) takes.
    const TRANSFORMS: &'static [&'static str] = &[];

    /// What there is to choose from, weakest first.
    fn offers(&self, memory: Size) -> Vec<Offer>;

    /// What is used where no heuristic is named.
    fn default_spec(&self) -> &'static str {
        "pdb"
    }

    /// What patterns are made of, and which of them `pdb` takes at this size.
    fn alphabet(&self, memory: Size) -> Alphabet;

    /// A named heuristic, or `None` if there is no such name. One that builds in memory as it
    /// searches keeps within `memory`.
    fn preset(&self, name: &str, memory: Size) -> Option<Result<Plan<Self::Term>, String>>;

    /// The strongest member of the default family whose tables fit in `memory`. The plan's spec is
    /// what `pdb` is reported as, and must resolve to the same plan.
    fn default_family(&self, memory: Size) -> Result<Plan<Self::Term>, String>;

    /// `pdb(PIECES)`.
    fn pieces(&self, text: &str) -> Result<Self::Term, String>;

    /// The term with its table compressed by `factor`, which is at least 2.
    fn compress(&self, term: &Self::Term, factor: u64) -> Result<Self::Term, String>;

    /// Applies one of [`TRANSFORMS`](Self::TRANSFORMS) to a term.
    fn transform(&self, _name: &str, term: &Self::Term) -> Result<Self::Term, String> {
        Ok(term.clone())
    }

    /// The term read for the inverse state.
    fn dual(&self, term: &Self::Term) -> Result<Self::Term, String>;

    /// Terms whose maximum is the term's over the puzzle's symmetries. Where terms can be added, all
    /// give as many, in the same order of symmetries.
    fn symmetric(&self, term: &Self::Term) -> Result<Vec<Self::Term>, String>;

    /// Accepts a sum only if each move is charged to at most one of its terms.
    fn check_sum(&self, _terms: &[Self::Term]) -> Result<(), String> {
        Err("a sum would overestimate, because one move of this puzzle can bring every term \
             nearer to its goal: use max(…)"
            .to_owned())
    }

    /// The tables that a term reads, for an ordinary instance.
    fn tables(&self, term: &Self::Term) -> Vec<Arc<dyn Abstraction>>;

    /// Whether a move changes the term by at most 1. A projection counts as inconsistent.
    fn is_consistent(&self, term: &Self::Term) -> bool;
}
