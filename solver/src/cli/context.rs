//! What every command runs with: the common options, the console, threads and Ctrl-C.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use patdb_generator::internal::{address_space, usable_memory};

use super::arguments::Common;
use super::console::Console;
use super::exit::Exit;
use super::output::Format;
use crate::error::{Error, Result};
use crate::puzzles::default_folder;
use crate::{Monitor, Options, Size, Store};

/// The C library reserves 64 MiB of addresses for each thread that allocates, and a build has
/// threads of its own. That counts against `ulimit -v`, of which half should be left for tables.
const THREAD_ADDRESSES: Size = Size::mib(256);

pub(super) struct Context {
    pub console: Arc<Console>,
    pub monitor: Monitor,
    pub format: Format,
    pub threads: usize,
    pub memory: Option<Size>,
    common: Common,
}

impl Context {
    pub(super) fn new(common: Common) -> Self {
        let console = Arc::new(Console::new(common.quiet));
        let observer = Arc::clone(&console);
        let monitor = Monitor::new(move |event| observer.observe(event));
        let threads = common.threads.map_or_else(default_threads, usize::from);
        Self { console, monitor, format: common.format, threads, memory: common.memory, common }
    }

    /// Starts the threads, and takes over Ctrl-C.
    pub(super) fn start(&self) -> Result<()> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build_global();
        pool.map_err(|why| Error::Fault(format!("cannot start {} threads: {why}", self.threads)))?;
        let (monitor, console) = (self.monitor.clone(), Arc::clone(&self.console));
        // Without a handler Ctrl-C still ends the process, and a later build sweeps up.
        let _ = ctrlc::set_handler(move || interrupt(&monitor, &console));
        Ok(())
    }

    pub(super) fn store(&self) -> Result<Store> {
        let folder = self.common.tables.clone().map_or_else(default_folder, Ok)?;
        Ok(Store::new(folder).with_monitor(self.monitor.clone()).with_threads(self.threads))
    }

    pub(super) fn options(&self, store: &Store, heuristic: Option<&str>) -> Options {
        let options = Options::default().store(store.clone());
        let options = self.memory.into_iter().fold(options, Options::memory);
        heuristic.into_iter().fold(options, Options::heuristic)
    }

    /// The memory for the states of a breadth-first search or a census.
    pub(super) fn state_memory(&self) -> Size {
        let usable = usable_memory().0;
        self.memory.map_or(Size(usable / 2), |memory| memory.min(Size(usable / 8 * 7)))
    }

    /// The given seed, or a new one, which is shown.
    pub(super) fn seed(&self, given: Option<u64>) -> u64 {
        given.unwrap_or_else(|| {
            let seed = RandomState::new().hash_one(0) >> 32;
            self.console.note(&format!("the seed is {seed}; repeat this run with --seed {seed}"));
            seed
        })
    }

    /// Refuses an option that only text output can honour.
    pub(super) fn require_text(&self, what: &str) -> Result<()> {
        match self.format {
            Format::Text => Ok(()),
            _ => Err(Error::invalid(format!("{what} gives text only: leave out --format"))),
        }
    }
}

/// The standard library knows of affinity and control groups; a Slurm job may have neither.
fn default_threads() -> usize {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let granted = std::env::var("SLURM_CPUS_PER_TASK").ok().and_then(|cpus| cpus.parse().ok());
    let room = address_space().map(|bytes| (bytes / THREAD_ADDRESSES.0) as usize);
    [granted, room].into_iter().flatten().fold(cores, usize::min).max(1)
}

/// Asks the work to stop, so that it can print its answers and remove its files. A process that is
/// waiting for input never sees that, and is ended from here.
fn interrupt(monitor: &Monitor, console: &Console) {
    monitor.cancel();
    for tenths in 1..=50 {
        thread::sleep(Duration::from_millis(100));
        if monitor.check().is_ok() {
            return;
        }
        if tenths >= 3 && !console.progress.is_busy() {
            break;
        }
    }
    std::process::exit(Exit::Interrupted.code().into());
}
