//! Find, then prove: short solutions beside an exact search that is long, or that meets a limit.
//!
//! With a solution of `n` moves in hand, IDA* need only rule out the shorter lengths. So between its
//! iterations, [`Anytime`] rounds get a small share of the work.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::anytime::{Anytime, FIXED_WORK, Lead};
use super::{Share, Solved, Solver};
use crate::error::Result;
use crate::model::Puzzle;
use crate::search::{Answer, Interlude, Limit, Limits, Request, Status};

/// A proof is long once it has generated so many nodes. That is more than
/// the scheduler lets an instance try on one thread.
const LONG_PROOF: u64 = 4_000_000;
/// A long proof lets rounds begin while their work is below its own, divided by this.
const PROOF_DIVISOR: u64 = 4;
/// A proof leaves a quarter of its time, but no more than this, for finding any solution.
const MOST_RESERVED: Duration = Duration::from_millis(50);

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
            let (nodes, search) = (AtomicU64::new(0), Mutex::new(None));
            let companion = Companion { solver: self, state, request, nodes, search };
            let budget = request.budget.map_time(|time| time.saturating_sub(reserve(time)));
            let proof = share.of(Request { budget, interlude: Some(&companion), ..*request });
            let result = self.escalation.search(state, &proof, &self.store);
            match &result {
                Ok((Answer { status: Status::Solved(_), .. }, _))
                    if companion.nodes.load(Relaxed) < LONG_PROOF =>
                {
                    result
                }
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
    /// The nodes that the proof has told of.
    nodes: AtomicU64,
    search: Mutex<Option<Anytime<'a, 'b, P>>>,
}

impl<'a, 'b, P: Puzzle> Companion<'a, 'b, P> {
    /// The rounds may generate as many nodes as the proof, which is told nothing of them.
    fn start(&self) -> Anytime<'a, 'b, P> {
        let Request { mut budget, parallel, .. } = *self.request;
        budget.limits.max_depth = None;
        Anytime::new(self.solver, self.state, budget, parallel)
    }

    /// A proof does without the rounds if their tables cannot be had.
    fn improve(
        search: &mut Anytime<'_, '_, P>,
        lead: Lead,
        work: u64,
        time: Option<Duration>,
    ) -> Result<()> {
        let incumbent = &mut search.incumbent;
        incumbent.budget.limits.timeout = time.map(|time| incumbent.time.saturating_add(time));
        incumbent.most_work = work.saturating_mul(2);
        if incumbent.work < work && !incumbent.is_over() {
            let _ = search.improve(Some(work), lead);
        }
        search.show();
        Ok(search.incumbent.budget.monitor.check()?)
    }

    fn has_proof(&self, search: &Anytime<'_, '_, P>) -> bool {
        search.incumbent.is_proved()
            && search.incumbent.upper_bound() <= self.request.budget.max_depth()
            && !self.solver.has_tie_rule
    }

    /// Adds what the rounds know to the result of the proof.
    #[cold]
    fn conclude(&self, result: Result<(Answer, &'a str)>) -> Result<(Answer, &'a str)> {
        let begun = self.search.lock().unwrap_or_else(PoisonError::into_inner).take();
        let mut search = begun.unwrap_or_else(|| self.start());
        let Some((mut answer, spec)) = search.unless_interrupted(result)? else {
            let mut answer = Answer::new(Status::Limit(Limit::Time));
            answer.lower_bound = search.incumbent.lower_bound();
            answer.nodes.generated = self.nodes.load(Relaxed);
            answer.best = search.incumbent.best().map(<[_]>::to_vec);
            return Ok((answer, ""));
        };
        if answer.status == Status::Limit(Limit::Depth) && self.has_proof(&search) {
            let Answer { status, lower_bound, .. } = search.incumbent.answer();
            (answer.status, answer.lower_bound) = (status, lower_bound);
        } else if let Status::Limit(_) = answer.status {
            let (spent, timeout) = (search.incumbent.time, self.request.budget.limits.timeout);
            search.incumbent.rule_out_below(answer.lower_bound);
            let improved =
                Self::improve(&mut search, Lead::Limit, FIXED_WORK, timeout.map(reserve));
            search.unless_interrupted(improved)?;
            answer.time += search.incumbent.time.saturating_sub(spent);
            answer.best = search.incumbent.best().map(<[_]>::to_vec);
        }
        Ok((answer, spec))
    }
}

impl<P: Puzzle> Interlude for Companion<'_, '_, P> {
    #[inline]
    fn is_proved(&self, bound: u32, nodes: u64, time_left: Option<Duration>) -> Result<bool> {
        let nodes = self.nodes.fetch_add(nodes, Relaxed) + nodes;
        if nodes < LONG_PROOF {
            return Ok(false);
        }
        let _task = self.request.budget.monitor.task("searching");
        let mut search = self.search.lock().unwrap_or_else(PoisonError::into_inner);
        let search = search.get_or_insert_with(|| self.start());
        search.incumbent.rule_out_below(bound);
        Self::improve(search, Lead::Proof, nodes / PROOF_DIVISOR, time_left)?;
        Ok(self.has_proof(search))
    }
}
