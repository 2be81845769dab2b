//! The heuristics: the general engine's tables, and for pancakes the gaps.

use std::sync::Arc;

use patdb_generator::{Abstraction, Monitor, Size, Store};

use super::gap::GapTree;
use super::{Kind, Reversals, Row};
use crate::error::Result;
use crate::heuristic::{Alphabet, Offer, Plan, Vocabulary};
use crate::model::{
    AnySearcher, Distribution, Ladder, Searchable, Searcher, SetUp, SimpleTree, StandIn,
};
use crate::puzzles::tws::Tws;
use crate::search::{Aim, Answer, Request, Status, plain};

type EngineTerm = <Tws as Vocabulary>::Term;

#[derive(Clone, PartialEq)]
pub(crate) enum Term {
    Gap,
    Engine(EngineTerm),
}

impl Term {
    fn engines(&self) -> Option<&EngineTerm> {
        if let Self::Engine(term) = self { Some(term) } else { None }
    }
}

fn lifted(plan: Plan<EngineTerm>) -> Plan<Term> {
    Plan::max(plan.spec, plan.sums.concat().into_iter().map(Term::Engine))
}

fn engines_part(plan: &Plan<Term>) -> Plan<EngineTerm> {
    Plan::max(&plan.spec, plan.terms().filter_map(Term::engines).cloned())
}

impl Reversals {
    fn has_gaps(&self) -> bool {
        self.rules.kind != Kind::TopSpin
    }
}

impl Vocabulary for Reversals {
    type Term = Term;

    fn offers(&self, memory: Size) -> Vec<Offer> {
        let gap = Offer::new("gap", "the default: pancakes that do not lie on a neighbour in size");
        self.engine.offers(memory).into_iter().chain(self.has_gaps().then_some(gap)).collect()
    }

    fn default_spec(&self) -> &'static str {
        if self.has_gaps() { "gap" } else { "pdb" }
    }

    fn alphabet(&self, memory: Size) -> Alphabet {
        self.engine.alphabet(memory)
    }

    fn preset(&self, name: &str, memory: Size) -> Option<Result<Plan<Term>, String>> {
        if name == "gap" && self.has_gaps() {
            return Some(Ok(Plan::max(name, [Term::Gap])));
        }
        Some(self.engine.preset(name, memory)?.map(lifted))
    }

    fn default_family(&self, memory: Size) -> Result<Plan<Term>, String> {
        self.engine.default_family(memory).map(lifted)
    }

    fn pieces(&self, text: &str) -> Result<Term, String> {
        self.engine.pieces(text).map(Term::Engine)
    }

    fn compress(&self, term: &Term, factor: u64) -> Result<Term, String> {
        let table = term.engines().ok_or("only a table can be compressed")?;
        self.engine.compress(table, factor).map(Term::Engine)
    }

    /// A stack and its inverse have as many gaps.
    fn dual(&self, term: &Term) -> Result<Term, String> {
        term.engines().map_or(Ok(Term::Gap), |table| self.engine.dual(table).map(Term::Engine))
    }

    fn symmetric(&self, _: &Term) -> Result<Vec<Term>, String> {
        Err("no symmetry of this puzzle is known to patdb: leave out symmetric(…)".to_owned())
    }

    fn tables(&self, term: &Term) -> Vec<Arc<dyn Abstraction>> {
        term.engines().map_or_else(Vec::new, |term| self.engine.tables(term))
    }

    fn is_consistent(&self, term: &Term) -> bool {
        term.engines().is_none_or(|term| self.engine.is_consistent(term))
    }
}

impl Searchable for Reversals {
    fn set_up(&self, work: SetUp, monitor: &Monitor) -> Result<()> {
        if let SetUp::Family(_) = work { self.engine.set_up(work, monitor) } else { Ok(()) }
    }

    fn compile(self: &Arc<Self>, plan: &Plan<Term>, store: &Store) -> Result<AnySearcher<Self>> {
        let (counts_gaps, part) = (plan.terms().any(|term| *term == Term::Gap), engines_part(plan));
        let needs_engine = !counts_gaps || !part.sums.is_empty();
        let tables = needs_engine.then(|| self.engine.compile(&part, store)).transpose()?;
        Ok(Box::new(RowSearcher { puzzle: Arc::clone(self), counts_gaps, tables }))
    }

    fn ladder(&self) -> Ladder {
        let mut ladder = self.engine.ladder();
        ladder.specs.extend(self.has_gaps().then(|| "gap".to_owned()));
        ladder
    }

    fn is_exact(&self, term: &Term) -> bool {
        term.engines().is_some_and(|term| self.engine.is_exact(term))
    }

    fn stand_ins(&self, plan: &Plan<Term>) -> Vec<StandIn<Term>> {
        let own = (!self.has_gaps()).then(|| self.engine.stand_ins(&engines_part(plan)));
        let lift = |StandIn { plan, allowance }| StandIn { plan: lifted(plan), allowance };
        own.into_iter().flatten().map(lift).collect()
    }

    fn facts(&self, memory: Size, store: &Store) -> Vec<String> {
        // The first is on the engine's own moves.
        self.engine.facts(memory, store).split_off(1)
    }
}

struct RowSearcher {
    puzzle: Arc<Reversals>,
    counts_gaps: bool,
    tables: Option<AnySearcher<Tws>>,
}

impl RowSearcher {
    fn read_tables(&self, row: &Row) -> Result<(u32, u32)> {
        self.tables.as_ref().map_or(Ok((0, 0)), |tables| tables.rate(&self.puzzle.position(row)))
    }
}

impl Searcher<Reversals> for RowSearcher {
    fn estimate(&self, row: &Row) -> Result<u32> {
        Ok(self.rate(row)?.0)
    }

    fn rate(&self, row: &Row) -> Result<(u32, u32)> {
        let gaps = if self.counts_gaps { self.puzzle.rules.gaps(row) } else { 0 };
        let (estimate, score) = self.read_tables(row)?;
        Ok((estimate.max(gaps), score.saturating_add(gaps)))
    }

    fn rating_cost(&self) -> u64 {
        32 + self.tables.as_ref().map_or(0, |tables| tables.rating_cost())
    }

    fn search(&self, &start: &Row, request: &Request<'_>) -> Result<Answer> {
        let (puzzle, rules) = (&*self.puzzle, self.puzzle.rules);
        let Some(tables) = &self.tables else {
            return plain(&GapTree { rules, start, other: |_: &Row| 0 }, request);
        };
        // A table that cannot be read fails here, and not in the middle of a search.
        self.read_tables(&start)?;
        let other = |row: &Row| self.read_tables(row).map_or(0, |(estimate, _)| estimate);
        if self.counts_gaps {
            return plain(&GapTree { rules, start, other }, request);
        } else if request.aim == Aim::All && rules.kind == Kind::TopSpin {
            // What the engine prunes on a ring could not be put back in the puzzle's own moves.
            return plain(&SimpleTree { puzzle, start: &start, estimate: other }, request);
        }
        let mut answer = tables.search(&puzzle.position(&start), request)?;
        if let Status::Solved(moves) = &mut answer.status {
            puzzle.translate(&start, moves);
        }
        Ok(answer)
    }

    fn upgrade_cost(&self) -> Option<u64> {
        self.tables.as_ref().filter(|_| !self.counts_gaps)?.upgrade_cost()
    }

    fn upgrade(&self) -> Result<AnySearcher<Reversals>> {
        let tables = self.tables.as_ref().map(|tables| tables.upgrade()).transpose()?;
        Ok(Box::new(Self { puzzle: Arc::clone(&self.puzzle), tables, ..*self }))
    }

    fn distribution(&self, monitor: &Monitor) -> Result<Option<Distribution>> {
        let tables = self.tables.as_ref().filter(|_| !self.counts_gaps);
        tables.map_or(Ok(None), |tables| tables.distribution(monitor))
    }
}
