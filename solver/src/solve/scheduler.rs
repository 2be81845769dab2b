//! Shares many instances among the threads, and keeps their answers in order.
//!
//! Easy instances are many, so threads take them a window at a time, one each. An instance that
//! turns out not to be easy is put off until the answers before it have been handed over, and then
//! has all the threads to itself.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use patdb_generator::internal::Instant;
use rayon::prelude::*;

use crate::error::Result;
use crate::search::Request;

/// An instance is easy if it takes fewer nodes than this: a few milliseconds.
const EASY_NODES: u64 = 300_000;
/// A window grows while it takes less than this, which bounds the wait for a finished answer.
const WINDOW_TIME: Duration = Duration::from_millis(50);
const MAX_WINDOW: usize = 1 << 14;

/// What the scheduler gives an instance.
#[derive(Clone, Copy)]
pub(crate) enum Share {
    AllThreads,
    OneThread { nodes: u64 },
}

impl Share {
    #[inline]
    pub(crate) fn of(self, request: Request<'_>) -> Request<'_> {
        let Self::OneThread { nodes } = self else { return request };
        Request { budget: request.budget.at_most(nodes), parallel: false, ..request }
    }

    /// Whether an answer that took so many nodes is dropped, to be asked for again.
    #[inline]
    pub(crate) fn is_used_up(self, generated: u64) -> bool {
        matches!(self, Self::OneThread { nodes } if generated >= nodes)
    }

    /// The same share, with so many times the nodes.
    pub(crate) fn times(self, factor: u64) -> Self {
        let Self::OneThread { nodes } = self else { return self };
        Self::OneThread { nodes: nodes.saturating_mul(factor) }
    }
}

/// Answers the instance at a place in a batch, by filling in a record that starts as its default.
/// Returns how many nodes that took, or `None` as long as answers depend on their order: instances
/// then take turns.
pub(crate) type AnswerFn<'a, R> =
    dyn Fn(usize, Share, &mut R) -> Result<Option<u64>> + Send + Sync + 'a;

/// Answers batches into *pages*: runs of neighbouring records, each gathered by one thread.
pub(crate) struct Scheduler<Page> {
    easy_nodes: u64,
    /// How many instances to try side by side. It is 0 while they have been hard.
    window: usize,
    /// The place of the batch's first instance that has not been tried.
    untried: usize,
    /// The rest of the last window, in order.
    pending: VecDeque<Piece<Page>>,
}

enum Piece<Page> {
    Answered(Result<Page>),
    PutOff(usize),
}

impl<Page: Default + Send> Scheduler<Page> {
    pub(crate) fn new() -> Self {
        Self { easy_nodes: EASY_NODES, window: 0, untried: 0, pending: VecDeque::new() }
    }

    /// Gives each instance one thread however hard it is, so that their times can be compared.
    pub(crate) fn one_thread_each() -> Self {
        Self { easy_nodes: u64::MAX, window: MAX_WINDOW, ..Self::new() }
    }

    /// The next page of a batch of `count` instances, made by calling `add` with each record.
    /// `None` ends the batch, and the scheduler is then ready for another.
    pub(crate) fn next_page<R: Default>(
        &mut self,
        count: usize,
        answer: &AnswerFn<'_, R>,
        add: &(impl Fn(&mut Page, R) + Sync),
    ) -> Option<Result<Page>> {
        if self.pending.is_empty() && self.untried == count {
            self.untried = 0;
            return None;
        } else if self.pending.is_empty() && self.window > 0 {
            self.try_window(count, answer, add);
        }
        let place = match self.pending.pop_front() {
            Some(Piece::Answered(page)) => return Some(page),
            Some(Piece::PutOff(place)) => place,
            None => self.untried,
        };
        let mut record = R::default();
        Some(answer(place, Share::AllThreads, &mut record).map(|nodes| {
            if place == self.untried {
                self.untried += 1;
                let is_easy = nodes.is_some_and(|nodes| nodes < self.easy_nodes);
                self.window = if is_easy { least_window() } else { 0 };
            }
            let mut page = Page::default();
            add(&mut page, record);
            page
        }))
    }

    /// Gives each of the next instances one thread, and as many nodes as an easy one takes.
    fn try_window<R: Default>(
        &mut self,
        count: usize,
        answer: &AnswerFn<'_, R>,
        add: &(impl Fn(&mut Page, R) + Sync),
    ) {
        let (started, threads, most) =
            (Instant::now(), rayon::current_num_threads(), self.easy_nodes);
        let window = self.untried..count.min(self.untried + self.window);
        let run = if threads == 1 { window.len() } else { window.len().div_ceil(16 * threads) };
        let try_run = |first: usize| {
            let (mut pieces, mut page) = (Vec::new(), Page::default());
            for place in first..window.end.min(first + run) {
                let mut record = R::default();
                match answer(place, Share::OneThread { nodes: most }, &mut record) {
                    Ok(Some(nodes)) if nodes < most => add(&mut page, record),
                    Ok(_) => pieces
                        .extend([Piece::Answered(Ok(mem::take(&mut page))), Piece::PutOff(place)]),
                    Err(error) => {
                        pieces.extend([Ok(page), Err(error)].map(Piece::Answered));
                        return pieces;
                    }
                }
            }
            pieces.push(Piece::Answered(Ok(page)));
            pieces
        };
        let firsts = window.clone().into_par_iter().step_by(run).with_max_len(1);
        self.pending = match threads {
            1 => try_run(window.start).into(),
            _ => firsts.flat_map_iter(try_run).collect(),
        };
        let put_off = self.pending.iter().filter(|piece| matches!(piece, Piece::PutOff(_))).count();
        self.untried = window.end;
        self.window = match started.elapsed() < WINDOW_TIME {
            _ if put_off * 2 > window.len() => 0,
            true => self.window.max(window.len() * 4).min(MAX_WINDOW),
            false => (self.window / 2).max(least_window()),
        };
    }
}

fn least_window() -> usize {
    2 * rayon::current_num_threads()
}
