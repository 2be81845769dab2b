//! A puzzle that differs from its base only in its goals has all the base's heuristics and tables.

use std::sync::Arc;

use patdb_generator::{Abstraction, Monitor, Size, Store};

use super::{
    AnySearcher, Finder, FinderPlan, Ladder, NearestGoal, Searchable, SetUp, StandIn, View, Viewed,
};
use crate::error::Result;
use crate::heuristic::{Alphabet, Offer, Plan, Vocabulary};
use crate::search::Incumbent;

pub(crate) trait Derived: Viewed<Base: Searchable> + Sized {
    fn base(&self) -> &Arc<Self::Base>;

    /// See [`Searchable::is_reversible`].
    fn can_undo(&self) -> bool {
        true
    }
}

/// A view is a state of the base like any other, so whatever is admissible there is so here.
impl<P: Derived> Vocabulary for P {
    type Term = <P::Base as Vocabulary>::Term;

    fn offers(&self, memory: Size) -> Vec<Offer> {
        self.base().offers(memory)
    }

    fn alphabet(&self, memory: Size) -> Alphabet {
        self.base().alphabet(memory)
    }

    fn preset(&self, name: &str, memory: Size) -> Option<Result<Plan<Self::Term>, String>> {
        self.base().preset(name, memory)
    }

    fn default_family(&self, memory: Size) -> Result<Plan<Self::Term>, String> {
        self.base().default_family(memory)
    }

    fn pieces(&self, text: &str) -> Result<Self::Term, String> {
        self.base().pieces(text)
    }

    fn compress(&self, term: &Self::Term, factor: u64) -> Result<Self::Term, String> {
        self.base().compress(term, factor)
    }

    fn dual(&self, term: &Self::Term) -> Result<Self::Term, String> {
        self.base().dual(term)
    }

    fn symmetric(&self, term: &Self::Term) -> Result<Vec<Self::Term>, String> {
        self.base().symmetric(term)
    }

    fn tables(&self, term: &Self::Term) -> Vec<Arc<dyn Abstraction>> {
        self.base().tables(term)
    }

    fn is_consistent(&self, term: &Self::Term) -> bool {
        self.can_undo() && self.base().is_consistent(term)
    }
}

impl<P: Derived> Searchable for P {
    const HAS_SET_UP: bool = <P::Base as Searchable>::HAS_SET_UP;

    fn set_up(&self, work: SetUp, monitor: &Monitor) -> Result<()> {
        self.base().set_up(work, monitor)
    }

    fn why_plainly_unsolvable(&self, state: &P::State) -> Option<String> {
        match &self.views(state)[..] {
            [only] => self.base().why_plainly_unsolvable(&only.start),
            _ => self.why_unsolvable(state),
        }
    }

    fn is_reversible(&self) -> bool {
        self.can_undo()
    }

    fn compile(self: &Arc<Self>, plan: &Plan<Self::Term>, store: &Store) -> Result<AnySearcher<P>> {
        let searchers = vec![self.base().compile(plan, store)?.into()];
        Ok(Box::new(NearestGoal { puzzle: Arc::clone(self), searchers }))
    }

    fn ladder(&self) -> Ladder {
        self.base().ladder()
    }

    fn is_exact(&self, term: &Self::Term) -> bool {
        self.base().is_exact(term)
    }

    /// A finder also proves lower bounds, which would not hold for a second goal.
    fn finders(self: &Arc<Self>) -> Vec<FinderPlan<P>> {
        let plans = if self.goal_count() == 1 { self.base().finders() } else { Vec::new() };
        let through_view = |FinderPlan { name, tables, cost, open }: FinderPlan<P::Base>| {
            let puzzle = Arc::clone(self);
            let open = move |store: &Store| {
                Ok(Box::new(ViewFinder { puzzle: Arc::clone(&puzzle), finder: open(store)? }) as _)
            };
            FinderPlan { name, tables, cost, open: Box::new(open) }
        };
        plans.into_iter().map(through_view).collect()
    }

    fn companion_divisor(&self) -> u64 {
        self.base().companion_divisor()
    }

    fn stand_ins(&self, plan: &Plan<Self::Term>) -> Vec<StandIn<Self::Term>> {
        self.base().stand_ins(plan)
    }

    fn prefer_stored(&self, plan: &mut Plan<Self::Term>, store: &Store) {
        self.base().prefer_stored(plan, store);
    }

    fn facts(&self, memory: Size, store: &Store) -> Vec<String> {
        let goals = self.goal_count();
        let preface = (goals > 1)
            .then(|| format!("{goals} goals share the tables; what follows is for one of them"));
        preface.into_iter().chain(self.base().facts(memory, store)).collect()
    }
}

/// The base's finder, on a puzzle's only view.
struct ViewFinder<P: Viewed> {
    puzzle: Arc<P>,
    finder: Box<dyn Finder<P::Base>>,
}

impl<P: Viewed> Finder<P> for ViewFinder<P> {
    fn improve(&self, state: &P::State, incumbent: &mut Incumbent<'_>) {
        if let [View { start, moves: None, .. }] = &self.puzzle.views(state)[..] {
            self.finder.improve(start, incumbent);
        }
    }
}
