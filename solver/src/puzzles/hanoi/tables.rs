//! The tables, and the words of a spec (Felner, Korf and Hanan, 2004).
//!
//! A move takes one disc, so the distances of disjoint sets of discs add up. Only the order of sizes
//! matters, so every set of as many discs reads the same table: that of the smaller puzzle.

use std::iter::successors;
use std::sync::Arc;

use patdb_generator::{Abstraction, Compressed, Exact, Size, Space};

use super::{Hanoi, PEGS, Towers};
use crate::heuristic::{Alphabet, Offer, Patterns, Plan, Vocabulary};
use crate::input::{counted, number_list};
use crate::model::StandIn;

/// With more, a table would take 256 GiB.
pub(super) const MOST_DISCS: u32 = 18;
/// A table below this size is built at once, with nothing standing in for it.
const QUICK_TABLE: Size = Size::mib(1);
/// A node of A* takes as long as building so many bytes of a table.
const BYTES_PER_NODE: u64 = 8;

impl Space for Hanoi {
    const UNIT_COSTS: bool = true;

    fn size(&self) -> u64 {
        self.solved().0 + 1
    }

    fn goals(&self, mut visit: impl FnMut(u64)) {
        visit(self.solved().0);
    }

    /// Between two pegs, only the smaller of the top discs can move.
    #[inline]
    fn successors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        let tops = [0, 1, 2, 3].map(|peg| self.top(Towers(index), peg));
        for (one, other) in (0..PEGS).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let disc = tops[one as usize].min(tops[other as usize]);
            if let Some(change) = u64::from(one ^ other).checked_shl(disc) {
                visit(index ^ change, 1);
            }
        }
    }

    #[inline]
    fn predecessors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.successors(index, visit);
    }
}

/// The table of some discs, a bit for each, keeping the least of every `factor` entries. A factor of
/// 4 forgets where the smallest is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Term {
    pub(super) discs: u32,
    pub(super) factor: u64,
}

impl Hanoi {
    pub(super) fn table(self, factor: u64) -> Arc<dyn Abstraction> {
        let whole = Arc::new(Exact::new("hanoi", &counted(self.discs as usize, "disc"), self));
        if factor == 1 {
            return whole;
        }
        Arc::new(Compressed::new(whole, factor).expect("the table is in bytes"))
    }

    /// The discs in the largest groups that suit `memory`, from the largest disc down. Unless one
    /// group has them all, half of the memory is left for the states of A*.
    fn groups(self, memory: Size) -> Patterns {
        let fitting = |bytes: u64| (bytes.max(1).ilog(PEGS.into())).min(MOST_DISCS);
        let size = if fitting(memory.0) >= self.discs { self.discs } else { fitting(memory.0 / 2) };
        let discs: Vec<usize> = (0..self.discs as usize).filter(|_| size > 0).collect();
        discs.rchunks(size.max(1) as usize).map(<[usize]>::to_vec).collect()
    }

    /// Ever smaller tables, the smallest first, each for as long as the next takes to build.
    pub(super) fn weaker_plans(self, plan: &Plan<Term>) -> Vec<StandIn<Term>> {
        let smaller = |plan: &Plan<Term>| {
            let bytes = Some(plan.bytes(&self)).filter(|&bytes| bytes > Size(2 * QUICK_TABLE.0))?;
            let plan = self.default_family(Size(bytes.0 / 8)).ok()?;
            Some(StandIn { plan, allowance: bytes.0 / BYTES_PER_NODE })
        };
        let mut stand_ins: Vec<_> = successors(smaller(plan), |last| smaller(&last.plan)).collect();
        stand_ins.reverse();
        stand_ins
    }
}

impl Vocabulary for Hanoi {
    type Term = Term;

    fn offers(&self, _: Size) -> Vec<Offer> {
        let (half, all) = (self.discs / 2, self.discs);
        vec![
            Offer::new("zero", "no heuristic"),
            Offer::new("misplaced", "the discs that are not on the last peg"),
            Offer::new(
                format!("sum(pdb(1-{half}),pdb({}-{all}))", half + 1),
                "the smaller discs and the larger, each alone",
            ),
            Offer::new("pdb", "the largest tables that suit --memory, added up"),
        ]
    }

    fn alphabet(&self, memory: Size) -> Alphabet {
        Alphabet { of_pdb: self.groups(memory), ..Alphabet::new(1..=self.discs) }
    }

    fn preset(&self, name: &str, _: Size) -> Option<Result<Plan<Term>, String>> {
        let singles = (0..self.discs).map(|disc| Term { discs: 1 << disc, factor: 1 });
        (name == "misplaced")
            .then(|| Ok(Plan { spec: name.to_owned(), sums: vec![singles.collect()] }))
    }

    fn default_family(&self, memory: Size) -> Result<Plan<Term>, String> {
        let alphabet = self.alphabet(memory);
        let spec = if alphabet.of_pdb.is_empty() {
            "zero".to_owned()
        } else {
            alphabet.spec("sum", &alphabet.of_pdb)
        };
        Plan::resolve(&spec, self, memory).map_err(|error| error.to_string())
    }

    fn pieces(&self, text: &str) -> Result<Term, String> {
        let discs = number_list(text, "disc", 1..=self.discs as usize)?;
        if discs.len() > MOST_DISCS as usize {
            return Err(format!("a table can have at most {MOST_DISCS} discs: add up several"));
        }
        Ok(Term { discs: discs.iter().map(|disc| 1 << (disc - 1)).sum(), factor: 1 })
    }

    fn compress(&self, term: &Term, factor: u64) -> Result<Term, String> {
        Ok(Term { factor: term.factor.saturating_mul(factor), ..*term })
    }

    fn dual(&self, _: &Term) -> Result<Term, String> {
        Err("the towers are no group, so a state has no inverse: leave out dual(…)".to_owned())
    }

    /// A table gives the same however the first three pegs are named.
    fn symmetric(&self, term: &Term) -> Result<Vec<Term>, String> {
        Ok(vec![*term])
    }

    fn check_sum(&self, terms: &[Term]) -> Result<(), String> {
        let add = |counted: u32, term: &Term| match counted & term.discs {
            0 => Ok(counted | term.discs),
            twice => Err(format!(
                "this sum would count the moves of disc {} twice, and overestimate: use max(…)",
                twice.trailing_zeros() + 1
            )),
        };
        terms.iter().try_fold(0, add).map(drop)
    }

    fn tables(&self, term: &Term) -> Vec<Arc<dyn Abstraction>> {
        vec![Self { discs: term.discs.count_ones() }.table(term.factor)]
    }

    fn is_consistent(&self, term: &Term) -> bool {
        term.factor == 1
    }
}
