//! Where tables are kept, so that each is built once.

mod folder;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use folder::Lock;

use crate::internal::{Buffer, usable_memory};
use crate::machine::free_disk;
use crate::table::{hash_payload, is_small, write::write};
use crate::{Abstraction, Blueprint, Error, Header, Monitor, Size, Table};

/// A table in use. Its mutex makes the threads that want it wait for the first of them.
type Slot = Arc<Mutex<Option<Table>>>;

/// A folder of tables, or none at all. Clones share the tables that are open.
#[derive(Clone, Debug, Default)]
pub struct Store {
    folder: Option<PathBuf>,
    monitor: Monitor,
    threads: usize,
    open: Arc<Mutex<HashMap<Blueprint, Slot>>>,
    build_times: Arc<Mutex<HashMap<Blueprint, Duration>>>,
    /// During a build, the time that it was spared by finding its sources stored.
    spared: Arc<Mutex<Duration>>,
}

impl Store {
    /// Keeps tables in `folder`, which is made when the first is built.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        let folder = if folder.as_os_str().is_empty() { ".".into() } else { folder };
        Self { folder: Some(folder), ..Self::default() }
    }

    /// Builds tables in memory, and never touches the disk.
    pub fn in_memory() -> Self {
        Self::default()
    }

    /// Reports to `monitor`, and stops when it says so.
    #[must_use]
    pub fn with_monitor(self, monitor: Monitor) -> Self {
        Self { monitor, ..self }
    }

    /// Builds on so many threads. The default, 0, is as many as rayon chooses.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Where builds report.
    pub fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    /// The folder, unless the store is in memory.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The abstraction's table: checked and mapped if it is there, built if it is missing or
    /// damaged.
    ///
    /// # Errors
    /// [`Error::TooLarge`] before any work, [`Error::LaterVersion`], and whatever stops the build.
    pub fn table(&self, abstraction: &dyn Abstraction) -> Result<Table, Error> {
        self.obtain(abstraction, false)
    }

    /// Builds the abstraction's table even if it is there.
    ///
    /// # Errors
    /// As for [`table`](Self::table). The old file then stays.
    pub fn rebuild(&self, abstraction: &dyn Abstraction) -> Result<Table, Error> {
        self.obtain(abstraction, true)
    }

    /// A table that is needed only to make or check another. If it is not stored, it is built in
    /// memory and not kept.
    ///
    /// # Errors
    /// As for [`table`](Self::table).
    pub fn transient_table(&self, abstraction: &dyn Abstraction) -> Result<Table, Error> {
        let blueprint = abstraction.blueprint();
        if let Some(Ok(Some(table))) = self.path(&blueprint).map(|p| self.find(&p, &blueprint)) {
            let mut spared = lock(&self.spared);
            *spared = spared.saturating_add(self.build_time(&blueprint).unwrap_or_default());
            return Ok(table);
        }
        check_memory(abstraction)?;
        let (header, payload) = self.build(abstraction)?;
        Table::in_memory(header, payload)
    }

    /// Whether a table is there, going by its header and length alone.
    pub fn has(&self, blueprint: &Blueprint) -> bool {
        match self.path(blueprint) {
            Some(path) => Header::read(&path).is_ok_and(|header| header.blueprint == *blueprint),
            None => lock(&self.build_times).contains_key(blueprint),
        }
    }

    /// How long a table took to build, with the tables that it was made from, if that is known.
    pub fn build_time(&self, blueprint: &Blueprint) -> Option<Duration> {
        match self.path(blueprint) {
            Some(path) => folder::build_time(&path),
            None => lock(&self.build_times).get(blueprint).copied(),
        }
    }

    /// Refuses a set of tables, before any is built, unless all fit in memory together and the
    /// missing ones can be built.
    ///
    /// # Errors
    /// [`Error::TooLarge`], with both figures.
    pub fn check_fit(&self, abstractions: &[Arc<dyn Abstraction>]) -> Result<(), Error> {
        let (mut all, mut missing) = (0u64, 0u64);
        for abstraction in abstractions {
            let blueprint = abstraction.blueprint();
            all = all.saturating_add(blueprint.bytes);
            if !self.has(&blueprint) {
                check_memory(&**abstraction)?;
                missing = missing.saturating_add(blueprint.file_bytes());
            }
        }
        if missing == 0 {
            return Ok(());
        }
        check("the set of tables", "memory", all, usable_memory())?;
        self.check_disk("building the tables", missing)
    }

    /// The files in the folder that are named like tables, sorted.
    ///
    /// # Errors
    /// [`Error::Io`]. A folder that does not exist is empty.
    pub fn files(&self) -> Result<Vec<PathBuf>, Error> {
        self.folder().map_or(Ok(Vec::new()), folder::tables)
    }

    /// Deletes a table's file, whole or damaged, in this folder or any other.
    ///
    /// # Errors
    /// [`Error::Unsupported`] if the file is not a table, and [`Error::Io`].
    pub fn remove(&self, path: &Path) -> Result<(), Error> {
        folder::remove(path)
    }

    /// Deletes what killed builds left in the folder. Every build does this first.
    pub fn sweep(&self) {
        if let Some(folder) = self.folder() {
            folder::sweep(folder);
        }
    }

    fn path(&self, blueprint: &Blueprint) -> Option<PathBuf> {
        Some(self.folder()?.join(folder::file_name(blueprint)))
    }

    fn obtain(&self, abstraction: &dyn Abstraction, force: bool) -> Result<Table, Error> {
        let blueprint = abstraction.blueprint();
        let slot = Arc::clone(lock(&self.open).entry(blueprint.clone()).or_default());
        let mut slot = lock(&slot);
        if let Some(table) = slot.as_ref().filter(|_| !force) {
            return Ok(table.clone());
        }
        let table = if let Some(path) = self.path(&blueprint) {
            self.obtain_file(&path, abstraction, &blueprint, force)?
        } else {
            let started = Instant::now();
            let table = self.transient_table(abstraction)?;
            lock(&self.build_times).insert(blueprint, started.elapsed());
            table
        };
        Ok(slot.insert(table).clone())
    }

    fn obtain_file(
        &self,
        path: &Path,
        abstraction: &dyn Abstraction,
        blueprint: &Blueprint,
        force: bool,
    ) -> Result<Table, Error> {
        match self.find(path, blueprint) {
            Ok(Some(table)) if !force => return Ok(table),
            Err(damage @ Error::Damaged { .. }) => {
                self.monitor.note(&format!("{damage}; rebuilding it"));
            }
            other => drop(other?),
        }
        check_memory(abstraction)?;
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder).map_err(Error::io("create the table folder", folder))?;
        self.sweep();
        let _lock = Lock::take(path, &self.monitor)?;
        // Another process may have built it while this one waited.
        match self.find(path, blueprint) {
            Ok(Some(table)) if !force => return Ok(table),
            Ok(_) | Err(Error::Damaged { .. }) => {}
            Err(error) => return Err(error),
        }
        let title = title(blueprint);
        self.check_disk(&title, blueprint.file_bytes())?;
        self.monitor.note(&format!("{title} ({}) in {}", Size(blueprint.bytes), folder.display()));
        let (started, builder) = (Instant::now(), Self { spared: Arc::default(), ..self.clone() });
        let (header, payload) = builder.build(abstraction)?;
        let task = self.monitor.task("writing the table");
        write(path, &header, &payload, &self.monitor)?;
        drop((task, payload));
        folder::keep_build_time(path, started.elapsed().saturating_add(*lock(&builder.spared)));
        self.find(path, blueprint)?.ok_or_else(|| Error::damaged(path, "it has vanished"))
    }

    fn find(&self, path: &Path, blueprint: &Blueprint) -> Result<Option<Table>, Error> {
        let opened = if is_small(blueprint.bytes) {
            Table::open(path)
        } else {
            let _task = self.monitor.task("checking the table");
            self.on_own_threads(|| Table::open(path))
        };
        match opened {
            Ok(table) if table.blueprint() == blueprint => Ok(Some(table)),
            Ok(_) => Err(Error::damaged(path, "it holds another table than its name says")),
            Err(Error::Io { source, .. }) if source.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn build(&self, abstraction: &dyn Abstraction) -> Result<(Header, Buffer), Error> {
        let blueprint = abstraction.blueprint();
        let _task = self.monitor.task(&title(&blueprint));
        let mut payload = Buffer::zeroed(blueprint.bytes)?;
        let (counts, hashes) = self.on_own_threads(|| {
            Ok((abstraction.fill(&mut payload, self)?, hash_payload(&payload)))
        })?;
        Ok((Header { blueprint, counts, hashes }, payload))
    }

    /// Runs `work` on a pool of its own, while this thread only waits.
    ///
    /// A rayon worker that waits on its own pool takes up other jobs meanwhile. If one of those
    /// wanted the table whose mutex that worker holds, it would wait for itself.
    fn on_own_threads<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
        let no_threads = |why: &dyn std::error::Error| {
            Error::Unsupported(format!("cannot start the build's threads: {why}"))
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build();
        let pool = pool.map_err(|why| no_threads(&why))?;
        if rayon::current_thread_index().is_none() {
            return pool.install(work);
        }
        thread::scope(|scope| {
            let waiter = thread::Builder::new().spawn_scoped(scope, || pool.install(work));
            let result = waiter.map_err(|why| no_threads(&why))?.join();
            result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn check_disk(&self, what: &str, needed: u64) -> Result<(), Error> {
        let free = self.folder().and_then(|folder| folder.ancestors().find_map(free_disk));
        free.map_or(Ok(()), |free| check(what, "disk space", needed, free))
    }
}

fn title(blueprint: &Blueprint) -> String {
    format!("building the table for {}, {}", blueprint.puzzle, blueprint.pattern)
}

fn check_memory(abstraction: &dyn Abstraction) -> Result<(), Error> {
    let blueprint = abstraction.blueprint();
    let peak = blueprint.bytes.saturating_add(abstraction.working_bytes());
    check(&title(&blueprint), "memory", peak, usable_memory())
}

fn check(what: &str, resource: &'static str, needed: u64, available: Size) -> Result<(), Error> {
    if Size(needed) <= available {
        return Ok(());
    }
    Err(Error::TooLarge { what: what.to_owned(), resource, needed: Size(needed), available })
}

/// A panic in a build leaves its slot empty, which is a sound state to go on from.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
