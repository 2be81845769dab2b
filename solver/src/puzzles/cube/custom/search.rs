//! Heuristics and searches over all the views: a cube is as far from solved as its nearest goal.

use std::sync::Arc;

use patdb_generator::{Abstraction, Size, Store};

use super::super::held::HeldCube;
use super::super::moves::Turn;
use super::super::two_phase::{self, Metric};
use super::CustomCube;
use super::engine::translate_pieces;
use crate::error::Result;
use crate::heuristic::{Alphabet, Offer, Plan, Vocabulary};
use crate::model::{
    FinderPlan, Ladder, NearestGoal, OFTEN_SHORTEST, Searchable, Searcher, StandIn, View, Viewed,
};
use crate::puzzles::tws::Tws;

type EngineTerm = <Tws as Vocabulary>::Term;

/// What some of the engines read, each with its place among them.
type Term = Vec<(usize, EngineTerm)>;

/// One engine's part of a plan. The engines allow no sums.
fn part(plan: &Plan<Term>, engine: usize) -> Plan<EngineTerm> {
    let own = plan.terms().flatten().filter(|(place, _)| *place == engine);
    Plan::max(&plan.spec, own.map(|(_, term)| term.clone()))
}

/// The plan that has one part for each engine.
fn join(spec: &str, parts: &[Plan<EngineTerm>]) -> Plan<Term> {
    let terms = parts
        .iter()
        .enumerate()
        .flat_map(|(engine, part)| part.terms().map(move |term| vec![(engine, term.clone())]));
    Plan::max(spec, terms)
}

impl CustomCube {
    fn engines(&self) -> impl Iterator<Item = &Arc<Tws>> {
        self.views.engines.iter().map(|engine| &engine.tws)
    }

    /// A term with each part changed in a way that needs a single goal.
    fn for_one_goal(
        &self,
        term: &Term,
        change: impl Fn(&Tws, &EngineTerm) -> Result<EngineTerm, String>,
    ) -> Result<Term, String> {
        if !self.has_one_goal() {
            return Err(
                "this would overestimate, as these options make several states the goal".to_owned()
            );
        }
        term.iter().map(|(at, own)| Ok((*at, change(&self.views.engines[*at].tws, own)?))).collect()
    }

    /// Each engine's share of the memory.
    fn share(&self, memory: Size) -> Size {
        Size(memory.0 / self.views.engines.len() as u64)
    }
}

impl Viewed for CustomCube {
    type Base = Tws;

    fn views(&self, held: &HeldCube) -> Vec<View<'_, Tws>> {
        self.views.starts(held)
    }

    fn goal_count(&self) -> usize {
        let reached = self.views.starts(&HeldCube::SOLVED).len();
        if self.has_one_goal() { 1 } else { reached.max(2) }
    }
}

impl Vocabulary for CustomCube {
    type Term = Term;

    fn offers(&self, memory: Size) -> Vec<Offer> {
        self.tws().offers(self.share(memory))
    }

    fn alphabet(&self, memory: Size) -> Alphabet {
        self.tws().alphabet(self.share(memory))
    }

    fn preset(&self, name: &str, memory: Size) -> Option<Result<Plan<Term>, String>> {
        let parts = self.engines().map(|engine| engine.preset(name, self.share(memory)));
        Some(parts.collect::<Option<Result<Vec<_>, _>>>()?.map(|parts| join(name, &parts)))
    }

    fn default_family(&self, memory: Size) -> Result<Plan<Term>, String> {
        let parts = self.engines().map(|engine| engine.default_family(self.share(memory)));
        Ok(join(&format!("pdb({})", memory.exact()), &parts.collect::<Result<Vec<_>, _>>()?))
    }

    fn pieces(&self, text: &str) -> Result<Term, String> {
        let text = translate_pieces(text)?;
        self.engines().enumerate().map(|(at, engine)| Ok((at, engine.pieces(&text)?))).collect()
    }

    fn compress(&self, term: &Term, factor: u64) -> Result<Term, String> {
        let engines = &self.views.engines;
        term.iter().map(|(at, own)| Ok((*at, engines[*at].tws.compress(own, factor)?))).collect()
    }

    fn dual(&self, term: &Term) -> Result<Term, String> {
        self.for_one_goal(term, Tws::dual)
    }

    fn symmetric(&self, term: &Term) -> Result<Vec<Term>, String> {
        Ok(vec![self.for_one_goal(term, |engine, own| Ok(engine.symmetric(own)?.remove(0)))?])
    }

    fn tables(&self, term: &Term) -> Vec<Arc<dyn Abstraction>> {
        term.iter().flat_map(|(at, own)| self.views.engines[*at].tws.tables(own)).collect()
    }

    fn is_consistent(&self, term: &Term) -> bool {
        term.iter().all(|(at, own)| self.views.engines[*at].tws.is_consistent(own))
    }
}

impl Searchable for CustomCube {
    fn compile(
        self: &Arc<Self>,
        plan: &Plan<Term>,
        store: &Store,
    ) -> Result<Box<dyn Searcher<Self>>> {
        let compile = |(at, engine): (usize, &Arc<Tws>)| {
            engine.compile(&part(plan, at), store).map(Arc::from)
        };
        let searchers = self.engines().enumerate().map(compile).collect::<Result<_>>()?;
        Ok(Box::new(NearestGoal { puzzle: Arc::clone(self), searchers }))
    }

    fn ladder(&self) -> Ladder {
        self.tws().ladder()
    }

    fn is_exact(&self, term: &Term) -> bool {
        term.iter().all(|(at, own)| self.views.engines[*at].tws.is_exact(own))
    }

    /// Two-phase search needs every face, and solves the whole cube.
    fn finders(self: &Arc<Self>) -> Vec<FinderPlan<Self>> {
        let own = self.views.own();
        let quarter_turns = Turn::face_turns().filter(|turn| turn.quarters() != 2);
        let moves: Option<Vec<_>> =
            quarter_turns.map(|turn| own.turns.iter().position(|&it| it == turn)).collect();
        match moves.filter(|moves| moves.len() == own.turns.len() && !self.is_partial) {
            Some(moves) => two_phase::plans(Metric::Quarter, &moves),
            None => Vec::new(),
        }
    }

    fn companion_divisor(&self) -> u64 {
        OFTEN_SHORTEST
    }

    fn stand_ins(&self, plan: &Plan<Term>) -> Vec<StandIn<Term>> {
        let each = self.engines().enumerate().map(|(at, it)| it.stand_ins(&part(plan, at)));
        let each: Vec<_> = each.collect();
        let stages = each.iter().map(Vec::len).min().unwrap_or(0);
        let joined = |stage: usize| {
            let parts: Vec<_> = each.iter().map(|own| own[stage].plan.clone()).collect();
            let allowance = each.iter().map(|own| own[stage].allowance).sum();
            StandIn { plan: join(&parts[0].spec, &parts), allowance }
        };
        (0..stages).map(joined).collect()
    }

    fn prefer_stored(&self, plan: &mut Plan<Term>, store: &Store) {
        let stored = |(at, engine): (usize, &Arc<Tws>)| {
            let mut part = part(plan, at);
            engine.prefer_stored(&mut part, store);
            part
        };
        let parts: Vec<_> = self.engines().enumerate().map(stored).collect();
        *plan = join(&plan.spec, &parts);
    }

    fn facts(&self, memory: Size, store: &Store) -> Vec<String> {
        let preface = (!self.has_one_goal()).then(|| {
            format!(
                "the centres can end in {} ways, each a goal; what follows is for one of them, \
                 with its {} of the memory",
                self.goal.holdings.len(),
                self.share(memory)
            )
        });
        preface.into_iter().chain(self.tws().facts(self.share(memory), store)).collect()
    }
}
