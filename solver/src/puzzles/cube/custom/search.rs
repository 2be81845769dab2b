//! Heuristics and searches over all the views: a cube is as far from solved as its nearest goal.

use std::sync::Arc;

use patdb_generator::{Abstraction, Monitor, Size, Store};

use super::super::held::HeldCube;
use super::super::holding::Holding;
use super::super::moves::Turn;
use super::super::two_phase::{self, Metric};
use super::CustomCube;
use super::engine::translate_pieces;
use super::views::View;
use crate::error::Result;
use crate::heuristic::{Alphabet, Offer, Plan, Vocabulary};
use crate::model::{
    Distribution, FinderPlan, Ladder, OFTEN_SHORTEST, Searchable, Searcher, SimpleTree, StandIn,
};
use crate::puzzles::tws::{Position, Tws};
use crate::search::{Aim, Answer, Limit, NO_WAY, Request, Status, plain};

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

/// The engines' searchers, taking cubes.
struct NearestGoal {
    puzzle: Arc<CustomCube>,
    searchers: Vec<Arc<dyn Searcher<Tws>>>,
}

impl NearestGoal {
    fn search_view(
        &self,
        (view, start): &(&View, Position),
        request: &Request<'_>,
    ) -> Result<Answer> {
        let mut answer = self.searchers[view.engine].search(start, request)?;
        let first = if let Status::Solved(moves) = &mut answer.status { Some(moves) } else { None };
        for moves in first.into_iter().chain(&mut answer.solutions) {
            self.puzzle.views.translate(view, moves);
        }
        Ok(answer)
    }

    /// Deepens all the views together, so that none goes past the nearest goal.
    fn search_views(&self, starts: &[(&View, Position)], request: &Request<'_>) -> Result<Answer> {
        let mut total = Answer::new(Status::Limit(Limit::Depth));
        let (mut bounds, mut found) = (vec![request.lower_bound; starts.len()], Vec::new());
        let status = 'deepening: loop {
            let Some(depth) = bounds.iter().copied().min().filter(|&it| it != NO_WAY) else {
                break Status::Unsolvable("no sequence of moves leads to the goal".to_owned());
            };
            total.lower_bound = depth;
            if request.stops_before(depth, 0, request.budget.after(&total).limits.timeout)? {
                break Status::Limit(Limit::Depth);
            }
            for (start, bound) in starts.iter().zip(&mut bounds).filter(|(_, it)| **it == depth) {
                let mut budget = request.budget.after(&total);
                budget.limits.max_depth = Some(depth);
                let mut answer =
                    self.search_view(start, &Request { budget, lower_bound: depth, ..*request })?;
                *bound = answer.lower_bound.max(depth + 1);
                found.append(&mut answer.solutions);
                total = Answer { lower_bound: depth, ..total.followed_by(answer) };
                match &total.status {
                    Status::Unsolvable(_) => *bound = NO_WAY,
                    Status::Limit(Limit::Depth) => {}
                    Status::Solved(_) if request.aim == Aim::All => {}
                    status => break 'deepening status.clone(),
                }
            }
            if let Some(first) = found.first() {
                total.solutions.clone_from(&found);
                break Status::Solved(first.clone());
            }
        };
        Ok(Answer { status, ..total })
    }
}

impl Searcher<CustomCube> for NearestGoal {
    fn estimate(&self, held: &HeldCube) -> Result<u32> {
        self.puzzle.views.starts(held).iter().try_fold(NO_WAY, |least, (view, start)| {
            Ok(least.min(self.searchers[view.engine].estimate(start)?))
        })
    }

    fn rating_cost(&self) -> u64 {
        16 + self.searchers[0].rating_cost()
            * self.puzzle.views.starts(&HeldCube::SOLVED).len() as u64
    }

    fn search(&self, held: &HeldCube, request: &Request<'_>) -> Result<Answer> {
        match &self.puzzle.views.starts(held)[..] {
            // The plain search must take the moves in the user's order.
            [only] if !request.plain || only.0.rotation == Holding::HOME => {
                self.search_view(only, request)
            }
            _ if request.plain => {
                let estimate = |held: &HeldCube| self.estimate(held).unwrap_or(0);
                plain(&SimpleTree { puzzle: &*self.puzzle, start: held, estimate }, request)
            }
            starts => self.search_views(starts, request),
        }
    }

    fn upgrade_cost(&self) -> Option<u64> {
        self.searchers.iter().filter_map(|it| it.upgrade_cost()).reduce(u64::saturating_add)
    }

    fn upgrade(&self) -> Result<Box<dyn Searcher<CustomCube>>> {
        let mut searchers = self.searchers.clone();
        for searcher in searchers.iter_mut().filter(|it| it.upgrade_cost().is_some()) {
            *searcher = searcher.upgrade()?.into();
        }
        Ok(Box::new(Self { puzzle: Arc::clone(&self.puzzle), searchers }))
    }

    fn distribution(&self, monitor: &Monitor) -> Result<Option<Distribution>> {
        if self.puzzle.has_one_goal() { self.searchers[0].distribution(monitor) } else { Ok(None) }
    }
}
