//! Find, then prove: short solutions beside an exact search that is long, or that meets a limit.
//!
//! With a solution of `n` moves in hand, IDA* need only rule out the shorter lengths. So between its
//! iterations, [`Anytime`] rounds get a small share of the work.

use std::mem;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use patdb_generator::internal::{Instant, lock};

use super::anytime::{Anytime, FIXED_WORK, Lead};
use super::{Share, Solved, Solver};
use crate::error::Result;
use crate::model::Puzzle;
use crate::search::{Answer, Interlude, Limit, Limits, Request, Status};

/// A proof leaves a quarter of its time, but no more than this, for finding any solution.
const MOST_RESERVED: Duration = Duration::from_millis(50);
/// On its small tables a finder seldom spares the proof an iteration, so its share is cut by this.
const WEAK_FINDER_DIVISOR: u64 = 32;

impl<P: Puzzle> Solver<P> {
    /// The exact search. If it is long or meets a limit, a solution is found beside it.
    #[inline]
    pub(crate) fn find_then_prove(
        &self,
        state: &P::State,
        request: &Request<'_>,
        share: Share,
    ) -> Result<Solved<'_, P::State>> {
        let Limits { max_depth, max_nodes, timeout } = request.budget.limits;
        if max_depth.is_some() && max_nodes.is_none() && timeout.is_none() {
            return self.run(state, &share.of(*request));
        }
        self.checked(state, request, |request| {
            let (nodes, running, search) = Default::default();
            let companion = Companion { solver: self, state, request, nodes, running, search };
            let budget = request.budget.map_time(|time| time.saturating_sub(reserve(time)));
            let proof = share.of(Request { budget, interlude: Some(&companion), ..*request });
            let result = self.escalation.search(state, &proof, &self.store);
            match &result {
                Ok((Answer { status: Status::Solved(_), .. }, _)) => result,
                Ok((answer, _)) if share.is_used_up(answer.nodes.generated) => result,
                _ => companion.conclude(result),
            }
        })
    }
}

/// The part of a time limit that a proof leaves unused.
fn reserve(timeout: Duration) -> Duration {
    (timeout / 4).min(MOST_RESERVED)
}

/// Finds solutions between the iterations of a proof.
struct Companion<'a, 'b, P: Puzzle> {
    solver: &'a Solver<P>,
    state: &'b P::State,
    request: &'b Request<'b>,
    /// The nodes of the proof's finished iterations, and those of all its iterations so far.
    nodes: AtomicU64,
    running: AtomicU64,
    search: Mutex<Option<Anytime<'a, 'b, P>>>,
}

impl<'a, 'b, P: Puzzle> Companion<'a, 'b, P> {
    /// A proof is long once the first rounds are within their share of its nodes. That is more than
    /// the scheduler lets an instance try on one thread.
    #[inline]
    fn long_proof(&self) -> u64 {
        FIXED_WORK * self.solver.companion_divisor
    }

    /// The rounds' work is the proof's, divided by this.
    fn divisor(&self) -> u64 {
        let Solver { finders, store, companion_divisor, .. } = self.solver;
        let is_weak = finders.get(store).is_some_and(|chosen| !chosen.serves_proofs);
        companion_divisor * if is_weak { WEAK_FINDER_DIVISOR } else { 1 }
    }

    /// The first rounds. They are the same whenever they run, as they are told nothing of the proof.
    /// They keep to one thread, since the others may be busy with it.
    fn start(&self, time: Option<Duration>) -> Anytime<'a, 'b, P> {
        let Request { mut budget, parallel, .. } = *self.request;
        budget.limits.max_depth = None;
        let mut search = Anytime::new(self.solver, self.state, budget, parallel);
        let parallel = mem::take(&mut search.incumbent.parallel);
        Self::improve(&mut search, Lead::Nobody, FIXED_WORK, time);
        search.incumbent.parallel = parallel;
        search
    }

    /// Runs rounds until they have had so much work in all. A proof does without them if their tables
    /// cannot be had, and sees for itself when it is cancelled.
    fn improve(search: &mut Anytime<'_, '_, P>, lead: Lead, work: u64, time: Option<Duration>) {
        let incumbent = &mut search.incumbent;
        incumbent.budget.limits.timeout = time.map(|time| incumbent.time.saturating_add(time));
        incumbent.most_work = work.saturating_mul(2);
        if incumbent.work < work && incumbent.budget.monitor.check().is_ok() {
            let _ = search.improve(Some(work), lead);
        }
        search.show();
    }

    fn has_proof(&self, search: &Anytime<'_, '_, P>) -> bool {
        search.incumbent.is_proved()
            && search.incumbent.upper_bound() <= self.request.budget.max_depth()
            && !self.solver.has_tie_rule
    }

    /// Adds what the rounds know to the result of the proof.
    #[cold]
    fn conclude(&self, result: Result<(Answer, &'a str)>) -> Result<(Answer, &'a str)> {
        let begun = lock(&self.search).take();
        let (mut answer, spec) = match (result, &begun) {
            (Ok(found @ (Answer { status: Status::Limit(_), .. }, _)), _) => found,
            (Err(error), Some(search)) => {
                search.unless_interrupted::<()>(Err(error))?;
                let mut answer = Answer::new(Status::Limit(Limit::Time));
                answer.lower_bound = search.incumbent.lower_bound();
                answer.nodes.generated = self.running.load(Relaxed);
                (answer, "")
            }
            (result, _) => return result,
        };
        let spent = begun.as_ref().map_or(Duration::ZERO, |search| search.incumbent.time);
        let reserved = self.request.budget.limits.timeout.map(reserve);
        let mut search = match begun {
            Some(search)
                if answer.status == Status::Limit(Limit::Depth) && self.has_proof(&search) =>
            {
                let Answer { status, lower_bound, .. } = search.incumbent.answer();
                return Ok((Answer { status, lower_bound, ..answer }, spec));
            }
            begun => begun.unwrap_or_else(|| self.start(reserved)),
        };
        if answer.status == Status::Limit(Limit::Time) && search.incumbent.best().is_some() {
            let used = search.incumbent.time.saturating_sub(spent);
            let left = reserved.map(|time| time.saturating_sub(used));
            search.incumbent.rule_out_below(answer.lower_bound);
            Self::improve(&mut search, Lead::Nobody, u64::MAX, left);
        }
        answer.time += search.incumbent.time.saturating_sub(spent);
        answer.best = search.incumbent.best().map(<[_]>::to_vec);
        Ok((answer, spec))
    }
}

impl<P: Puzzle> Interlude for Companion<'_, '_, P> {
    #[inline]
    fn is_proved(&self, bound: u32, nodes: u64, time_left: Option<Duration>) -> Result<bool> {
        let nodes = self.nodes.fetch_add(nodes, Relaxed) + nodes;
        if nodes < self.long_proof() {
            return Ok(false);
        }
        let (monitor, started) = (self.request.budget.monitor, Instant::now());
        let (_task, mut search) = (monitor.task("searching"), lock(&self.search));
        let search = search.get_or_insert_with(|| self.start(time_left));
        let time_left = time_left.map(|time| time.saturating_sub(started.elapsed()));
        search.incumbent.rule_out_below(bound);
        Self::improve(search, Lead::Proof, nodes / self.divisor(), time_left);
        monitor.check()?;
        Ok(self.has_proof(search))
    }

    fn meanwhile(&self, nodes: u64, deadline: Option<Instant>) {
        let before = self.running.fetch_add(nodes, Relaxed);
        if (before + 1..=before + nodes).contains(&self.long_proof()) {
            let time_left = deadline.map(|it| it.saturating_duration_since(Instant::now()));
            lock(&self.search).get_or_insert_with(|| self.start(time_left));
        }
    }
}
