//! Runs the library's work on threads of its own, while the calling thread waits without the GIL.
//!
//! All that needs Python is done by that waiting thread: looking for Ctrl-C, showing progress, and
//! the *errands* that the work sends it, such as calling a heuristic. So the caller's function runs
//! on the caller's thread, and no thread of ours can hold the GIL at a fork or at exit.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{hint, mem, process};

use patdb::{Activity, Error, Event, Monitor, TableError, available_threads};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::output::exception;

/// A waiting thread looks up this often, for Ctrl-C or a cancellation.
const WAKE: Duration = Duration::from_millis(10);
/// It spins for this long first, if there is another core for the sender. Waking it would take longer
/// than most heuristics do, and so would yielding on a busy machine.
static SPIN: LazyLock<Duration> =
    LazyLock::new(|| Duration::from_micros(if available_threads() > 1 { 50 } else { 0 }));
const REDRAW: Duration = Duration::from_millis(100);

type Errand = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

enum Message {
    Errand(Errand),
    Note(String),
    /// The work's result, or its panic.
    Done(Box<dyn Any + Send>),
}

/// The work's way back to the thread that waits for it.
#[derive(Clone)]
pub(crate) struct Caller {
    outbox: Sender<Message>,
    monitor: Monitor,
}

impl Caller {
    /// Has the waiting thread run `errand`. If that raises an exception, the thread raises it in
    /// turn, and the work is cancelled.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        errand: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Error> {
        let (reply, replies) = mpsc::sync_channel(1);
        let errand = move |py: Python<'_>| errand(py).map(|answer| drop(reply.send(answer)));
        self.monitor.check()?;
        let _ = self.outbox.send(Message::Errand(Box::new(errand)));
        loop {
            match receive(&replies) {
                Ok(answer) => return Ok(answer),
                Err(RecvTimeoutError::Timeout) => self.monitor.check()?,
                Err(RecvTimeoutError::Disconnected) => return Err(TableError::Cancelled.into()),
            }
        }
    }
}

/// Serves one call at a time.
pub(crate) struct Worker {
    /// It is taken only when the worker is dropped.
    pool: Option<ThreadPool>,
    process: u32,
    pub(crate) caller: Caller,
    inbox: Receiver<Message>,
    activity: Arc<Mutex<Activity>>,
    console: Py<PyAny>,
    drawn: Instant,
    /// Whether work that was cancelled may still be running.
    is_unsettled: bool,
}

impl Worker {
    pub(crate) fn new(threads: usize, console: Py<PyAny>) -> PyResult<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(|why| {
            PyRuntimeError::new_err(format!("cannot start {threads} threads: {why}"))
        })?;
        let ((outbox, inbox), activity) = (mpsc::channel(), Arc::<Mutex<Activity>>::default());
        let (notes, observed) = (outbox.clone(), Arc::clone(&activity));
        let monitor = Monitor::new(move |event| match event {
            Event::Note(text) => drop(notes.send(Message::Note(text.to_owned()))),
            _ => lock(&observed).update(event),
        });
        Ok(Self {
            pool: Some(pool),
            process: process::id(),
            caller: Caller { outbox, monitor },
            inbox,
            activity,
            console,
            drawn: Instant::now(),
            is_unsettled: false,
        })
    }

    pub(crate) fn monitor(&self) -> &Monitor {
        &self.caller.monitor
    }

    /// Whether it has come through a fork, which leaves its threads behind.
    pub(crate) fn is_inherited(&self) -> bool {
        self.process != process::id()
    }

    /// Runs `work` to its end, unless Python raises an exception meanwhile.
    pub(crate) fn run<T: Send + 'static>(
        &mut self,
        py: Python<'_>,
        work: impl FnOnce() -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let pool = self.pool.as_ref().filter(|_| !self.is_inherited() && !self.is_unsettled);
        let pool = pool.ok_or_else(|| PyRuntimeError::new_err("this work began before a fork"))?;
        let outbox = self.caller.outbox.clone();
        pool.spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(work));
            let _ =
                outbox.send(Message::Done(result.map_or_else(|panic| panic, |it| Box::new(it))));
        });
        let result = self.wait(py).inspect_err(|_| {
            self.monitor().cancel();
            self.is_unsettled = true;
        })?;
        let panic = |_| PyRuntimeError::new_err("internal fault: the work has panicked");
        result.downcast::<Result<T, Error>>().map_err(panic)?.map_err(exception)
    }

    fn wait(&mut self, py: Python<'_>) -> PyResult<Box<dyn Any + Send>> {
        loop {
            py.check_signals()?;
            if self.drawn.elapsed() >= REDRAW {
                self.draw(py)?;
            }
            let inbox = &mut self.inbox;
            match py.detach(move || receive(inbox)) {
                Ok(Message::Done(result)) => return Ok(result),
                Ok(Message::Errand(errand)) => errand(py)?,
                Ok(Message::Note(text)) => {
                    let lines: Vec<_> = text.lines().map(patdb::text::printable).collect();
                    self.console.call_method1(py, "note", (lines.join("\n"),))?;
                }
                Err(_) => {}
            }
        }
    }

    fn draw(&mut self, py: Python<'_>) -> PyResult<()> {
        let activity = lock(&self.activity);
        let shown = (activity.doing(), activity.fraction(), activity.best().map(str::to_owned));
        drop(activity);
        self.drawn = Instant::now();
        self.console.call_method1(py, "show", shown).map(drop)
    }

    /// Waits for cancelled work to end, for at most so long. Returns whether it can be used again.
    pub(crate) fn settle(&mut self, py: Python<'_>, patience: Duration) -> bool {
        let started = Instant::now();
        while self.is_unsettled && !self.is_inherited() && started.elapsed() < patience {
            let inbox = &mut self.inbox;
            if let Ok(Message::Done(_)) = py.detach(move || receive(inbox)) {
                self.is_unsettled = false;
                self.monitor().resume();
            }
        }
        !self.is_unsettled
    }
}

impl Drop for Worker {
    /// After a fork, a lock of the pool may be held by a thread that is gone.
    fn drop(&mut self) {
        if self.is_inherited() {
            mem::forget(self.pool.take());
        }
    }
}

fn receive<T>(inbox: &Receiver<T>) -> Result<T, RecvTimeoutError> {
    let started = Instant::now();
    loop {
        match inbox.try_recv() {
            Ok(message) => return Ok(message),
            Err(TryRecvError::Empty) if started.elapsed() < *SPIN => hint::spin_loop(),
            Err(_) => return inbox.recv_timeout(WAKE),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
