//! What every command runs with: the common options, the console, threads and Ctrl-C.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use patdb::{Error, Input, Monitor, Size, Store, available_threads, default_folder};
use signal_hook::consts::SIGABRT;

use crate::arguments::Common;
use crate::console::Console;
use crate::output::Format;
use crate::{Exit, Result};

pub(crate) struct Context {
    pub console: Arc<Console>,
    pub monitor: Monitor,
    pub format: Format,
    pub memory: Option<Size>,
    /// The command line, after the program's name.
    pub words: Vec<OsString>,
    threads: usize,
    common: Common,
}

impl Context {
    pub(crate) fn new(common: Common, words: Vec<OsString>) -> Self {
        let console = Arc::new(Console::new(common.quiet));
        let observer = Arc::clone(&console);
        let monitor = Monitor::new(move |event| observer.observe(event));
        let threads = common.threads.map_or_else(available_threads, usize::from);
        Self {
            console,
            monitor,
            format: common.format,
            threads,
            memory: common.memory,
            words,
            common,
        }
    }

    /// Starts the threads, and takes over Ctrl-C and aborts.
    pub(crate) fn start(&self) -> Result<()> {
        // Large allocations fail as errors. If a small one fails, Rust says so and aborts, and this
        // turns the abort into the status of a fault.
        let (fault, always) = (Exit::Fault.code().into(), Arc::new(true.into()));
        let _ = signal_hook::flag::register_conditional_shutdown(SIGABRT, fault, always);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build_global();
        pool.map_err(|why| Error::Fault(format!("cannot start {} threads: {why}", self.threads)))?;
        let (monitor, console) = (self.monitor.clone(), Arc::clone(&self.console));
        // Without a handler Ctrl-C still ends the process, and a later build sweeps up.
        let _ = ctrlc::set_handler(move || interrupt(&monitor, &console));
        Ok(())
    }

    pub(crate) fn store(&self) -> Result<Store> {
        let folder = self.common.tables.clone().map_or_else(default_folder, Ok)?;
        Ok(Store::new(folder).with_monitor(self.monitor.clone()).with_threads(self.threads))
    }

    /// The instances in files, of which `-` is standard input.
    pub(crate) fn files(&self, paths: &[PathBuf]) -> Input {
        if paths.iter().any(|path| path == "-") && io::stdin().is_terminal() {
            let keys = if cfg!(windows) { "Ctrl-Z, then Enter," } else { "Ctrl-D" };
            self.console.note(&format!("reading instances from the keyboard; {keys} ends them"));
        }
        Input::files(paths)
    }

    /// Refuses an option that only text output can honour.
    pub(crate) fn require_text(&self, what: &str) -> Result<()> {
        match self.format {
            Format::Text => Ok(()),
            _ => Err(Error::Invalid(format!("{what} gives text only: leave out --format"))),
        }
    }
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
