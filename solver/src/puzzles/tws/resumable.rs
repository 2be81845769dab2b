//! One-off work that can be put down when its time is up, and taken up again where it stopped.
//!
//! The work is an `async` function that serves as a coroutine. It waits for nothing, and only
//! pauses now and then, so its result does not depend on where it was stopped.

use std::fmt;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::{Mutex, OnceLock, TryLockError};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use patdb_generator::{Error, Monitor};

/// Work pauses after about so many elementary steps, which take a few milliseconds. A small
/// puzzle's is done before its first pause, so not even the shortest time limit stops it.
const STEPS_PER_PAUSE: usize = 1 << 22;

/// Counts the steps since the last pause.
#[derive(Default)]
pub(super) struct Pace(usize);

impl Pace {
    pub(super) async fn spend(&mut self, steps: usize) {
        self.0 = self.0.saturating_add(steps);
        let pause = |_: &mut Context<'_>| {
            if self.0 < STEPS_PER_PAUSE {
                return Poll::Ready(());
            }
            self.0 = 0;
            Poll::Pending
        };
        poll_fn(pause).await;
    }
}

/// Runs work up to its next pause.
fn advance<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    work.poll(&mut Context::from_waker(Waker::noop()))
}

/// Runs work to its end.
pub(super) fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(result) = advance(work.as_mut()) {
            return result;
        }
    }
}

type Work<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// A value that is worked out when it is first wanted, by whichever threads want it.
pub(super) struct Resumable<T> {
    work: Mutex<Work<T>>,
    result: OnceLock<T>,
}

impl<T> Resumable<T> {
    pub(super) fn new(work: impl Future<Output = T> + Send + 'static) -> Self {
        Self { work: Mutex::new(Box::pin(work)), result: OnceLock::new() }
    }

    /// The value, however long it takes.
    pub(super) fn get(&self) -> &T {
        while self.result.get().is_none() {
            self.advance();
        }
        self.result.wait()
    }

    /// Works until the value is there, or the work has come far enough, or `monitor` stops it.
    pub(super) fn resume(
        &self,
        monitor: &Monitor,
        is_far_enough: impl Fn() -> bool,
    ) -> Result<(), Error> {
        let is_done = || self.result.get().is_some() || is_far_enough();
        while !is_done() {
            self.advance();
            if !is_done() {
                monitor.check()?;
            }
        }
        Ok(())
    }

    fn advance(&self) {
        match self.work.try_lock() {
            Ok(mut work) => {
                if self.result.get().is_none()
                    && let Poll::Ready(result) = advance(work.as_mut())
                {
                    self.result.get_or_init(|| result);
                }
            }
            // A lock need not be fair, so waiting for it could outlast this thread's time limit.
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            Err(TryLockError::Poisoned(_)) => panic!("the work has panicked on another thread"),
        }
    }
}

impl<T: fmt::Debug> fmt::Debug for Resumable<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.result.fmt(out)
    }
}
