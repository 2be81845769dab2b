//! The one channel for progress, notes and cancellation.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use crate::Error;
use crate::internal::Instant;

/// Something that long work tells its observer. Tasks nest: events belong to the latest one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A task begins.
    Started {
        /// What it does, such as `building rotation: 8 tokens`.
        title: &'a str,
    },
    /// The task has come this far.
    Progress {
        /// The units of work done.
        done: u64,
        /// The units of work in all.
        total: u64,
    },
    /// What the task is doing now.
    Status(&'a str),
    /// The task has ended, well or badly.
    Finished,
    /// Something that the user should know, such as that a damaged table is being rebuilt.
    Note(&'a str),
    /// The best that the work has found so far. It replaces the one before, and an empty text
    /// withdraws it.
    Best(&'a str),
    /// Whole lines of an answer that is not yet finished, for a caller that has asked for them.
    Lines(&'a str),
    /// What [`Best`](Self::Best) has just said of a search, as data.
    Bounds {
        /// No solution is shorter than this.
        lower: u32,
        /// The length of the best solution so far.
        upper: u32,
        /// Its moves.
        moves: &'a str,
    },
    /// A build's breadth-first search has finished a level.
    Level {
        /// The level's distance from the goal.
        distance: u32,
        /// The number of its states.
        count: u64,
    },
}

type Observer = dyn Fn(Event<'_>) + Send + Sync;

/// Carries events out of long work, and a request to stop into it. Clones share both.
#[derive(Clone, Default)]
pub struct Monitor {
    observer: Option<Arc<Observer>>,
    cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Monitor {
    /// A monitor that hands every event to `observer`, from any thread.
    pub fn new(observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..Self::default() }
    }

    /// A clone that also stops its work once `timeout` has passed. It is no part of the API.
    #[doc(hidden)]
    #[must_use]
    pub fn with_timeout(&self, timeout: Option<Duration>) -> Self {
        let deadline = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        Self { deadline, ..self.clone() }
    }

    /// A clone that reports to nobody. It is no part of the API.
    #[doc(hidden)]
    #[must_use]
    pub fn silenced(&self) -> Self {
        Self { observer: None, ..self.clone() }
    }

    /// Asks all work under this monitor to stop with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Withdraws [`cancel`](Self::cancel), so that new work can run.
    pub fn resume(&self) {
        self.cancelled.store(false, Relaxed);
    }

    /// Called by long work every few milliseconds.
    ///
    /// # Errors
    /// [`Error::Cancelled`] once the work should stop.
    pub fn check(&self) -> Result<(), Error> {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late || self.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Starts a task, which lasts until the result is dropped.
    pub fn task(&self, title: &str) -> Task<'_> {
        self.send(Event::Started { title });
        Task(self)
    }

    /// Reports how far the current task has come. Call it per chunk of work, not per entry.
    pub fn progress(&self, done: u64, total: u64) {
        self.send(Event::Progress { done, total });
    }

    /// Reports what the current task is doing.
    pub fn status(&self, text: &str) {
        self.send(Event::Status(text));
    }

    /// Tells the user something.
    pub fn note(&self, text: &str) {
        self.send(Event::Note(text));
    }

    /// Reports any event. It is no part of the API.
    #[doc(hidden)]
    pub fn send(&self, event: Event<'_>) {
        if let Some(observer) = &self.observer {
            observer(event);
        }
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Monitor").field("cancelled", &self.cancelled).finish_non_exhaustive()
    }
}

/// A running task. Dropping it sends [`Event::Finished`].
#[derive(Debug)]
#[must_use = "the task ends when this is dropped"]
pub struct Task<'a>(&'a Monitor);

impl Drop for Task<'_> {
    fn drop(&mut self) {
        self.0.send(Event::Finished);
    }
}
