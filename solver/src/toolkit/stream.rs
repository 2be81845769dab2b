//! The records of a command that reads instances, made as the instances arrive.

use std::sync::Arc;
use std::{fmt, iter};

use super::Toolkit;
use crate::error::{Error, Result};
use crate::input::{Batch, Input, Instance};
use crate::model::Builtin;
use crate::solve::{AnswerFn, Scheduler, Share};

/// Enough instances for the threads to share, and few enough to stay in cache.
const BATCH_BYTES: usize = 1 << 20;

/// One record for each instance of an [`Input`], in the input's order and in bounded memory.
/// Nothing is read or searched until it is iterated.
///
/// A bad instance is a record like any other. An `Err` is either a file that cannot be read, after
/// which the other files follow, or a fault that ends the stream.
#[must_use]
pub struct Stream<R> {
    batches: Box<dyn Iterator<Item = Result<Work<R>>> + Send>,
    blank: R,
}

/// The number of instances in a batch, and the way to answer each.
type Work<R> = (usize, Box<AnswerFn<'static, R>>);

impl<R: Default + Send + 'static> Stream<R> {
    /// A record that has this stream's fields and no values, from which to take a CSV header.
    pub fn blank(&self) -> &R {
        &self.blank
    }

    /// The records in *pages*, which is quicker where there are millions. A page starts as its
    /// default, and `add` puts a run of neighbouring records on it, on the thread that made them.
    /// Each page is handed over before the stream waits for input or starts on a slow instance.
    pub fn pages<Page: Default + Send>(
        mut self,
        add: impl Fn(&mut Page, R) + Sync,
    ) -> impl Iterator<Item = Result<Page>> {
        let (mut scheduler, mut current) = (Scheduler::new(), None);
        iter::from_fn(move || {
            loop {
                let (count, answer) =
                    match current.take().map(Ok).or_else(|| self.batches.next())? {
                        Ok(batch) => batch,
                        Err(error @ Error::Table(_)) => {
                            self.batches = Box::new(iter::empty());
                            return Some(Err(error));
                        }
                        Err(unreadable) => return Some(Err(unreadable)),
                    };
                let Some(page) = scheduler.next_page(count, &*answer, &add) else { continue };
                match page {
                    Ok(_) => current = Some((count, answer)),
                    Err(_) => self.batches = Box::new(iter::empty()),
                }
                return Some(page);
            }
        })
    }
}

impl<R: Default + Send + 'static> IntoIterator for Stream<R> {
    type Item = Result<R>;
    type IntoIter = Box<dyn Iterator<Item = Result<R>> + Send>;

    fn into_iter(self) -> Self::IntoIter {
        let records = |page: Result<Vec<_>>| page.unwrap_or_else(|error| vec![Err(error)]);
        Box::new(self.pages(|page: &mut Vec<_>, record| page.push(Ok(record))).flat_map(records))
    }
}

impl<R> fmt::Debug for Stream<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").finish_non_exhaustive()
    }
}

impl Toolkit {
    /// `answer` is an [`AnswerFn`] that is also given the batch.
    pub(super) fn stream<P: Builtin, R>(
        &self,
        puzzle: &Arc<P>,
        input: Input,
        blank: R,
        answer: impl Fn(&Batch<P::State>, usize, Share, &mut R) -> Result<Option<u64>>
        + Send
        + Sync
        + 'static,
    ) -> Stream<R> {
        self.stream_of(self.read(puzzle, input), blank, answer)
    }

    pub(super) fn stream_of<S: Send + Sync + 'static, R>(
        &self,
        batches: impl Iterator<Item = Result<Batch<S>>> + Send + 'static,
        blank: R,
        answer: impl Fn(&Batch<S>, usize, Share, &mut R) -> Result<Option<u64>> + Send + Sync + 'static,
    ) -> Stream<R> {
        let (answer, monitor) = (Arc::new(answer), self.store.monitor().clone());
        let bind = move |batch: Batch<S>| -> Work<R> {
            let (answer, monitor, count) =
                (Arc::clone(&answer), monitor.clone(), batch.instances.len());
            let bound = move |place, share, record: &mut R| {
                monitor.check()?;
                answer(&batch, place, share, record)
            };
            (count, Box::new(bound))
        };
        // The last instance may have been cut short, and still have given its best solution.
        let monitor = self.store.monitor().clone();
        let interruption =
            iter::once(()).filter_map(move |()| Some(Err(monitor.check().err()?.into())));
        let batches = batches.map(move |batch| batch.map(&bind)).chain(interruption);
        Stream { batches: Box::new(batches), blank }
    }

    pub(super) fn read<P: Builtin>(
        &self,
        puzzle: &Arc<P>,
        input: Input,
    ) -> impl Iterator<Item = Result<Batch<P::State>>> + Send + use<P> {
        let most = BATCH_BYTES.div_ceil(puzzle.state_bytes() + size_of::<Instance<()>>());
        let puzzle = Arc::clone(puzzle);
        input.batches(move || puzzle.reader(), most, self.store.monitor().clone())
    }
}
