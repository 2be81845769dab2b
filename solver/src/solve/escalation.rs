//! Keeps the work of building tables in proportion to the instances.
//!
//! A search starts with what is cheap, and goes on until it has spent a share of what the next
//! *stage* would cost to build. Then it builds that stage and tries again. So an easy instance
//! never waits for a large table, and a hard one loses only a fraction of the table's build time.
//!
//! The stages are those of the stand-in plans, and then those of the solver's own plan. A plan has
//! one stage, or several if its searcher can [upgrade](Searcher::upgrade) itself in memory.
//!
//! A stand-in's stages are used up once, by all instances together, and their work counts as part
//! of getting the tables. Each instance goes through the own plan's stages by itself, so that its
//! counts do not depend on the other instances or on the threads.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use patdb_generator::Store;
use patdb_generator::internal::lock;

use crate::error::{Error, Result};
use crate::model::{Finder, Puzzle, Searcher};
use crate::search::{Answer, Limit, Request, Status};

/// A stand-in's stage may spend the cost of its upgrade divided by this.
const STAND_IN_DIVISOR: u64 = 3;
/// The same for the own plan, where every instance spends that share again.
const OWN_DIVISOR: u64 = 24;
/// An upgrade that costs fewer nodes than this is built at once.
const NEGLIGIBLE_COST: u64 = 256;
/// Once stand-ins have generated so many nodes, a user has had to wait for them.
const NOTICEABLE_NODES: u64 = 5_000_000;

/// What a stage holds: a [`Searcher`] or a [`Finder`].
pub(super) trait Upgradable {
    /// See [`Searcher::upgrade_cost`].
    fn cost(&self) -> Option<u64>;
    fn upgraded(&self) -> Result<Box<Self>>;
}

impl<P: Puzzle> Upgradable for dyn Searcher<P> {
    fn cost(&self) -> Option<u64> {
        self.upgrade_cost()
    }

    fn upgraded(&self) -> Result<Box<Self>> {
        self.upgrade()
    }
}

impl<P: Puzzle> Upgradable for dyn Finder<P> {
    fn cost(&self) -> Option<u64> {
        None
    }

    fn upgraded(&self) -> Result<Box<Self>> {
        Err(Error::Fault("internal fault: a finder has no upgrade".to_owned()))
    }
}

type Open<S> = Box<dyn Fn(&Store) -> Result<Box<S>> + Send + Sync>;

/// A plan whose tables are not opened until an instance needs them.
pub(super) struct LazyPlan<S: ?Sized> {
    pub spec: String,
    pub open: Open<S>,
    /// The nodes that a stand-in may generate in all its stages. The own plan has no limit.
    pub allowance: Option<u64>,
    /// Whether [rounds](Escalation::rounds) would gain nothing by a later plan.
    pub suffices_for_rounds: bool,
}

pub(super) struct Escalation<S: ?Sized> {
    /// The stand-ins, weakest first, and then the own plan.
    plans: Vec<LazyPlan<S>>,
    /// The first plan that is not used up, and its current stage once it is open.
    current: Mutex<(usize, Option<Arc<Stage<S>>>)>,
    /// The first stage of the own plan. Once that is open, the stand-ins are passed over.
    own: OnceLock<Arc<Stage<S>>>,
    /// The nodes that stand-ins have generated.
    spent: AtomicU64,
    /// What to tell the user, once, if stand-ins answer after noticeable work. That work is
    /// forgotten between runs, so runs that each stay within the allowance never build a table.
    advice: Mutex<Option<String>>,
}

struct Stage<S: ?Sized> {
    searcher: Box<S>,
    /// Its place in the list of plans.
    plan: usize,
    /// The nodes that it may generate before the next stage takes over.
    allowance: AtomicU64,
    /// The allowance of the plan's later stages, if it has any.
    later: Option<u64>,
    upgraded: OnceLock<Arc<Self>>,
}

impl<S: Upgradable + ?Sized> Escalation<S> {
    pub(super) fn new(plans: Vec<LazyPlan<S>>, advice: Option<String>) -> Self {
        let (current, own, spent) = Default::default();
        Self { plans, current, own, spent, advice: Mutex::new(advice) }
    }

    /// The own plan's spec.
    pub(super) fn spec(&self) -> &str {
        &self.plans[self.plans.len() - 1].spec
    }

    /// The own plan's searcher, if it is open.
    #[inline]
    pub(super) fn opened(&self) -> Option<&S> {
        self.own.get().map(|stage| &*stage.searcher)
    }

    /// The own plan's searcher. Two threads may both open it, but the store builds each table once.
    #[inline]
    pub(super) fn searcher(&self, store: &Store) -> Result<&S> {
        if self.own.get().is_none() {
            self.open(self.plans.len() - 1, store)?;
        }
        Ok(&*self.own.wait().searcher)
    }

    /// Runs the rounds of an anytime search, and returns the spec of the plan that ran the last.
    /// `round` is told whether its stage is stronger than the last round's, and says how much work
    /// it did and whether to go on. Unless the work `earns` stronger stages, it all falls to the
    /// current one.
    pub(super) fn rounds(
        &self,
        store: &Store,
        earns: bool,
        mut round: impl FnMut(&S, bool) -> Result<ControlFlow<u64, u64>>,
    ) -> Result<&str> {
        let mut stage = self.current(store)?;
        let mut allowance = stage.allowance.load(Relaxed);
        loop {
            let earns = |stage: &Stage<S>| earns && !self.plans[stage.plan].suffices_for_rounds;
            let is_used_up = earns(&stage) && allowance == 0;
            while earns(&stage) && allowance == 0 {
                stage = self.next(stage, true, store)?;
                allowance = stage.allowance.load(Relaxed);
            }
            let (plan, flow) = (&self.plans[stage.plan], round(&stage.searcher, is_used_up)?);
            let (ControlFlow::Continue(work) | ControlFlow::Break(work)) = flow;
            allowance = allowance.saturating_sub(work);
            if earns(&stage) && plan.allowance.is_some() {
                stage.allowance.store(allowance, Relaxed);
            }
            if flow.is_break() {
                return Ok(&plan.spec);
            }
        }
    }

    /// The stage after one that is used up: its upgrade if that is wanted, or else the next plan.
    fn next(&self, stage: Arc<Stage<S>>, upgrades: bool, store: &Store) -> Result<Arc<Stage<S>>> {
        let later = stage.later.filter(|_| upgrades);
        let next = later.map(|allowance| self.upgrade(&stage, allowance)).transpose()?;
        if self.plans[stage.plan].allowance.is_some() {
            *lock(&self.current) = (stage.plan + usize::from(next.is_none()), next.clone());
        }
        // What a stand-in has built in memory is freed before the next plan's tables are built.
        drop(stage);
        next.map_or_else(|| self.current(store), Ok)
    }

    /// The stage at which an instance starts.
    fn current(&self, store: &Store) -> Result<Arc<Stage<S>>> {
        let (plan, stage) = lock(&self.current).clone();
        self.own.get().cloned().or(stage).map_or_else(|| self.open(plan, store), Ok)
    }

    #[cold]
    fn open(&self, plan: usize, store: &Store) -> Result<Arc<Stage<S>>> {
        let LazyPlan { open, allowance, .. } = &self.plans[plan];
        let stage = self.stage(plan, open(store)?, allowance.unwrap_or(u64::MAX));
        if allowance.is_none() {
            return Ok(Arc::clone(self.own.get_or_init(|| stage)));
        }
        *lock(&self.current) = (plan, Some(Arc::clone(&stage)));
        Ok(stage)
    }

    fn upgrade(&self, stage: &Stage<S>, allowance: u64) -> Result<Arc<Stage<S>>> {
        if stage.upgraded.get().is_none() {
            let _ =
                stage.upgraded.set(self.stage(stage.plan, stage.searcher.upgraded()?, allowance));
        }
        Ok(Arc::clone(stage.upgraded.wait()))
    }

    /// Divides `allowance` between a searcher and its upgrades. An upgrade that costs more than
    /// all of it could never pay for itself.
    fn stage(&self, plan: usize, searcher: Box<S>, allowance: u64) -> Arc<Stage<S>> {
        let divisor = self.plans[plan].allowance.map_or(OWN_DIVISOR, |_| STAND_IN_DIVISOR);
        let cost = searcher.cost().filter(|&cost| cost <= allowance);
        let share = cost.map(|cost| if cost < NEGLIGIBLE_COST { 0 } else { cost / divisor });
        let (later, upgraded) = (share.map(|share| allowance - share), OnceLock::new());
        let allowance = share.unwrap_or(allowance).into();
        Arc::new(Stage { searcher, plan, allowance, later, upgraded })
    }
}

impl<P: Puzzle> Escalation<dyn Searcher<P>> {
    /// The answer, and the spec of the plan that gave it.
    #[inline(always)]
    pub(super) fn search(
        &self,
        state: &P::State,
        request: &Request<'_>,
        store: &Store,
    ) -> Result<(Answer, &str)> {
        if request.plain || self.own.get().is_some_and(|stage| stage.later.is_none()) {
            return Ok((self.searcher(store)?.search(state, request)?, self.spec()));
        }
        self.escalate(state, request, store)
    }

    fn escalate(
        &self,
        state: &P::State,
        request: &Request<'_>,
        store: &Store,
    ) -> Result<(Answer, &str)> {
        let (mut stage, mut total) =
            (self.current(store)?, Answer::new(Status::Limit(Limit::Nodes)));
        loop {
            let (plan, allowance) = (&self.plans[stage.plan], stage.allowance.load(Relaxed));
            let mut wants_upgrade = true;
            if allowance > 0 {
                // Shares must grow even where costs do not, or no iteration would ever be finished.
                let (share, left) =
                    (allowance.max(total.nodes.generated / 4), request.budget.after(&total));
                let (budget, lower_bound) = (left.at_most(share), total.lower_bound);
                let answer =
                    stage.searcher.search(state, &Request { budget, lower_bound, ..*request })?;
                wants_upgrade =
                    answer.status == Status::Limit(Limit::Nodes) && budget.limits != left.limits;
                if plan.allowance.is_none() {
                    total = total.followed_by(answer);
                    if !wants_upgrade {
                        return Ok((total, &plan.spec));
                    }
                } else if let Status::Limit(Limit::Nodes | Limit::Time) = answer.status {
                    total.lower_bound = lower_bound.max(answer.lower_bound);
                    self.spent.fetch_add(answer.nodes.generated, Relaxed);
                    // A short solution comes before the wait for the next tables, and may spare it.
                    let (nodes, time) = (answer.nodes.generated, left.limits.timeout);
                    if request.stops_before(total.lower_bound, nodes, time)? {
                        let status = Status::Limit(Limit::Depth);
                        return Ok((total.followed_by(Answer { status, ..answer }), &plan.spec));
                    }
                } else {
                    let unused = allowance.saturating_sub(answer.nodes.generated);
                    stage.allowance.store(unused, Relaxed);
                    self.advise(answer.nodes.generated, store);
                    return Ok((total.followed_by(answer), &plan.spec));
                }
            }
            stage = self.next(stage, wants_upgrade, store)?;
        }
    }

    fn advise(&self, nodes: u64, store: &Store) {
        if self.spent.fetch_add(nodes, Relaxed) + nodes >= NOTICEABLE_NODES
            && let Some(advice) = lock(&self.advice).take()
        {
            store.monitor().note(&advice);
        }
    }
}
