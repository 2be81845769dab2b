//! What a piece of work may spend: moves, nodes, time and memory, until it is cancelled.

use std::time::Duration;

use patdb_generator::internal::usable_memory;
use patdb_generator::{Error as TableError, Monitor, Size};
use serde::de::{Deserialize, Deserializer, Error as _};

use super::{Answer, MAX_DEPTH};
use crate::error::{Error, Result};

/// When to give up on one instance. Building tables does not count against these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// The longest solution to look for.
    pub max_depth: Option<u32>,
    /// The most nodes to generate. The last expansion may pass it.
    pub max_nodes: Option<u64>,
    /// The longest time to search.
    #[serde(deserialize_with = "seconds")]
    pub timeout: Option<Duration>,
}

/// Reads a time limit that is given as a number of seconds.
pub(crate) fn seconds<'a, D: Deserializer<'a>>(from: D) -> Result<Option<Duration>, D::Error> {
    let refusal = |_| D::Error::custom("expected a number of seconds, such as 10 or 0.5");
    Option::deserialize(from)?.map(Duration::try_from_secs_f64).transpose().map_err(refusal)
}

/// All that bounds a piece of work. Every loop that can grow or last is given one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget<'a> {
    pub limits: Limits,
    /// `--memory`, if it was given.
    pub memory: Option<Size>,
    /// Takes progress and notes, and says when the work is cancelled.
    pub monitor: &'a Monitor,
}

impl Budget<'_> {
    pub(crate) fn max_depth(&self) -> u32 {
        self.limits.max_depth.unwrap_or(u32::MAX)
    }

    /// The longest solution that an exact search looks for.
    #[inline]
    pub(crate) fn longest(&self) -> u32 {
        self.max_depth().min(MAX_DEPTH)
    }

    /// The memory for stored states. Some of what the process may use is always left for the rest.
    pub(crate) fn state_memory(&self) -> Size {
        let usable = usable_memory().0;
        self.memory.map_or(Size(usable / 2), |memory| memory.min(Size(usable / 8 * 7)))
    }

    /// Refuses work that would keep more than `--memory` allows.
    pub(crate) fn reserve(&self, work: &str, bytes: u64) -> Result<()> {
        if self.memory.is_some_and(|memory| memory.0 < bytes) {
            Err(self.refusal(work))
        } else {
            Ok(())
        }
    }

    /// The error for work that does not fit in [`state_memory`](Self::state_memory): the caller's
    /// mistake if it was `--memory` that forbade it, and otherwise the machine's limit.
    pub(crate) fn refusal(&self, work: &str) -> Error {
        let (memory, is_chosen) = (self.state_memory(), self.memory == Some(self.state_memory()));
        let message = format!("{work} takes more than {memory} of memory");
        if is_chosen { Error::Invalid(message + ": raise --memory") } else { Error::Fault(message) }
    }

    /// The same budget, with no more than so many nodes.
    pub(crate) fn at_most(mut self, nodes: u64) -> Self {
        self.limits.max_nodes = Some(self.limits.max_nodes.unwrap_or(nodes).min(nodes));
        self
    }

    /// What is left after the work that gave this answer.
    pub(crate) fn after(mut self, spent: &Answer) -> Self {
        let Limits { max_nodes, timeout, .. } = &mut self.limits;
        *max_nodes = max_nodes.map(|nodes| nodes.saturating_sub(spent.nodes.generated));
        *timeout = timeout.map(|time| time.saturating_sub(spent.time));
        self
    }

    /// The same budget with another time limit, if it has one.
    pub(crate) fn map_time(mut self, change: impl FnOnce(Duration) -> Duration) -> Self {
        self.limits.timeout = self.limits.timeout.map(change);
        self
    }

    /// Holds `work` to the time limit, by giving it a monitor that cancels it when the time is up.
    /// The result is then `None`.
    pub(crate) fn in_time<T>(&self, work: impl FnOnce(&Monitor) -> Result<T>) -> Result<Option<T>> {
        match work(&self.monitor.with_timeout(self.limits.timeout)) {
            Err(Error::Table(TableError::Cancelled)) if self.monitor.check().is_ok() => Ok(None),
            result => result.map(Some),
        }
    }
}
