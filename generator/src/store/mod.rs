//! Where tables are kept, so that each is built once.

mod folder;

use std::collections::HashMap;
use std::path::{self, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{fs, io};

use crate::internal::lock;
use crate::memory::Buffer;
use crate::platform::{Instant, file_size_ulimit, free_disk, on_own_threads, usable_memory};
use crate::table::{hash_payload, is_small, write::write};
use crate::{Abstraction, Assurance, Blueprint, Encoding, Error, Header, Monitor, Size, Table};

/// A table in use. Its mutex makes the threads that want it wait for the first of them.
type Slot = Arc<Mutex<Option<Table>>>;
type TimedTable = (Table, Option<Duration>);

/// A folder of tables, or none at all. Clones share the tables that are open.
#[derive(Clone, Debug, Default)]
pub struct Store {
    folder: Option<PathBuf>,
    monitor: Monitor,
    threads: usize,
    open: Arc<Mutex<HashMap<Blueprint, Slot>>>,
    /// The tables that were built in memory or inserted, with their build times where known.
    in_memory: Arc<Mutex<HashMap<Blueprint, TimedTable>>>,
    /// During a build, the build times of the source tables that it found ready. They count toward
    /// its own, so that the figure does not depend on what happened to be stored.
    source_time: Arc<Mutex<Duration>>,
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

    /// A clone that closes its tables when it is dropped. It is no part of the API.
    #[doc(hidden)]
    #[must_use]
    pub fn scoped(&self) -> Self {
        // Closing a table that has no file would lose it.
        let open = if self.folder.is_some() { Arc::default() } else { Arc::clone(&self.open) };
        Self { open, ..self.clone() }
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

    /// Makes the store and its clones use `table` wherever its blueprint is wanted, instead of
    /// looking for a file or building one. Nothing is written to the folder.
    pub fn insert(&self, table: Table) {
        lock(&self.in_memory).insert(table.blueprint().clone(), (table, None));
    }

    /// The tables that were inserted, or that a store with no folder has built, in no order.
    pub fn tables_in_memory(&self) -> Vec<Table> {
        lock(&self.in_memory).values().map(|(table, _)| table.clone()).collect()
    }

    /// A table that is needed only to make or check another. If it is not stored, it is built in
    /// memory and not kept.
    ///
    /// # Errors
    /// As for [`table`](Self::table).
    pub fn transient_table(&self, abstraction: &dyn Abstraction) -> Result<Table, Error> {
        let blueprint = abstraction.blueprint();
        let from_file = || self.find(&self.path(&blueprint)?, &blueprint).ok()?;
        let Some(table) = self.find_in_memory(&blueprint).or_else(from_file) else {
            return self.build_in_memory(abstraction);
        };
        let build_time = self.build_time(&blueprint).unwrap_or_default();
        let mut source_time = lock(&self.source_time);
        *source_time = source_time.saturating_add(build_time);
        Ok(table)
    }

    /// Checks all that `table` says: that it is the abstraction's, its entries, by
    /// [`Abstraction::prove`], and the counts in its header.
    ///
    /// # Errors
    /// [`Error::Disproved`] says what is wrong. Any other error means that the proof did not end.
    pub fn prove(&self, abstraction: &dyn Abstraction, table: &Table) -> Result<Assurance, Error> {
        let (blueprint, claimed) = (abstraction.blueprint(), table.header().counts());
        if *table.blueprint() != blueprint {
            return Err(Error::Disproved("it is another abstraction's".to_owned()));
        }
        let assurance = abstraction.prove(table, self)?;
        let counts = match (Encoding::from_name(&blueprint.encoding), claimed, &assurance) {
            (Some(encoding), Some(_), _) => {
                Some(encoding.count(table.payload(), blueprint.entries))
            }
            // A table that is too large to prove is not built again to learn that it has no counts.
            (_, None, Assurance::Checked(_)) => None,
            // Distances cannot be read off an encoding such as residues, so a fresh build counts them.
            _ => match self.build_in_memory(abstraction) {
                Err(Error::TooLarge { .. }) => {
                    let extent = match &assurance {
                        Assurance::Proved => "every entry",
                        Assurance::Checked(extent) => extent,
                    };
                    return Ok(Assurance::Checked(format!("{extent}; not the header's counts")));
                }
                fresh => fresh?.header().counts.clone(),
            },
        };
        if claimed != counts.as_deref() {
            return Err(Error::Disproved("its header's counts are not its entries'".to_owned()));
        }
        Ok(assurance)
    }

    /// Whether a table is there, going by its header and length alone.
    pub fn has(&self, blueprint: &Blueprint) -> bool {
        let is_there = |path: PathBuf| Header::read(&path).is_ok_and(|h| h.blueprint == *blueprint);
        self.find_in_memory(blueprint).is_some() || self.path(blueprint).is_some_and(is_there)
    }

    /// How long a table took to build, with the tables that it was made from, if that is known.
    pub fn build_time(&self, blueprint: &Blueprint) -> Option<Duration> {
        match self.path(blueprint) {
            Some(path) => folder::build_time(&path),
            None => lock(&self.in_memory).get(blueprint)?.1,
        }
    }

    /// Refuses a set of tables, before any is built, unless all fit in memory together and the
    /// missing ones can be built.
    ///
    /// # Errors
    /// [`Error::TooLarge`], with both figures.
    pub fn check_fit(&self, abstractions: &[Arc<dyn Abstraction>]) -> Result<(), Error> {
        let (mut all, mut missing) = (0u64, Vec::new());
        for abstraction in abstractions {
            let blueprint = abstraction.blueprint();
            all = all.saturating_add(blueprint.bytes);
            if !self.has(&blueprint) {
                check_build_memory(&**abstraction)?;
                missing.push(blueprint.file_bytes());
            }
        }
        if missing.is_empty() {
            return Ok(());
        }
        check_memory("the set of tables", all)?;
        self.check_disk("building the tables", &missing)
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
        let table = match (self.find_in_memory(&blueprint), self.path(&blueprint)) {
            (Some(table), _) if !force => table,
            (_, Some(path)) => self.obtain_file(&path, abstraction, &blueprint, force)?,
            (_, None) => {
                let (table, time) = self.timed(|store| store.build_in_memory(abstraction))?;
                lock(&self.in_memory).insert(blueprint, (table.clone(), Some(time)));
                table
            }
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
        check_build_memory(abstraction)?;
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder).map_err(Error::io("create the table folder", folder))?;
        self.sweep();
        let _lock = folder::lock_table(path, &self.monitor)?;
        // Another process may have built it while this one waited.
        match self.find(path, blueprint) {
            Ok(Some(table)) if !force => return Ok(table),
            Ok(_) | Err(Error::Damaged { .. }) => {}
            Err(error) => return Err(error),
        }
        let title = title(blueprint);
        self.check_disk(&title, &[blueprint.file_bytes()])?;
        self.monitor.note(&format!("{title} ({}) in {}", Size(blueprint.bytes), folder.display()));
        let ((), time) = self.timed(|store| {
            let (header, payload) = store.build(abstraction)?;
            let _task = self.monitor.task("writing the table");
            write(path, &header, &payload, &self.monitor)
        })?;
        folder::keep_build_time(path, time);
        self.find(path, blueprint)?.ok_or_else(|| Error::damaged(path, "it has vanished"))
    }

    fn find_in_memory(&self, blueprint: &Blueprint) -> Option<Table> {
        lock(&self.in_memory).get(blueprint).map(|(table, _)| table.clone())
    }

    fn find(&self, path: &Path, blueprint: &Blueprint) -> Result<Option<Table>, Error> {
        let opened = if is_small(blueprint.bytes) {
            Table::open(path)
        } else {
            let _task = self.monitor.task("checking the table");
            on_own_threads(self.threads, || Table::open(path))?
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
        let fill =
            || Ok::<_, Error>((abstraction.fill(&mut payload, self)?, hash_payload(&payload)));
        let (counts, hashes) = on_own_threads(self.threads, fill)??;
        Ok((Header { blueprint, counts, hashes }, payload))
    }

    fn build_in_memory(&self, abstraction: &dyn Abstraction) -> Result<Table, Error> {
        check_build_memory(abstraction)?;
        let (header, payload) = self.build(abstraction)?;
        Table::in_memory(header, payload)
    }

    /// Runs a build, and returns its time together with that of the source tables that it used.
    fn timed<T>(
        &self,
        build: impl FnOnce(&Self) -> Result<T, Error>,
    ) -> Result<(T, Duration), Error> {
        let (started, store) =
            (Instant::now(), Self { source_time: Arc::default(), ..self.clone() });
        let built = build(&store)?;
        Ok((built, started.elapsed().saturating_add(*lock(&store.source_time))))
    }

    /// Refuses files of these lengths unless each is allowed, and all fit together.
    fn check_disk(&self, what: &str, files: &[u64]) -> Result<(), Error> {
        let Some(folder) = self.folder() else { return Ok(()) };
        if let (Some(limit), Some(&largest)) = (file_size_ulimit(), files.iter().max()) {
            check("one table's file, under `ulimit -f`,", "disk space", largest, limit)?;
        }
        // A folder that is yet to be made will be on the disk of the nearest ancestor that exists.
        let free =
            path::absolute(folder).ok().and_then(|path| path.ancestors().find_map(free_disk));
        let all = files.iter().copied().fold(0, u64::saturating_add);
        free.map_or(Ok(()), |free| check(what, "disk space", all, free))
    }
}

fn title(blueprint: &Blueprint) -> String {
    format!("building the table for {}, {}", blueprint.puzzle, blueprint.pattern)
}

fn check_build_memory(abstraction: &dyn Abstraction) -> Result<(), Error> {
    let blueprint = abstraction.blueprint();
    let peak = blueprint.bytes.saturating_add(abstraction.working_bytes());
    check_memory(&title(&blueprint), peak)
}

/// A small need is not checked, since asking the system would take a good part of a short run's
/// time. If even that much is not there, the allocation fails cleanly.
fn check_memory(what: &str, needed: u64) -> Result<(), Error> {
    if Size(needed) <= Size::mib(16) {
        Ok(())
    } else {
        check(what, "memory", needed, usable_memory())
    }
}

fn check(what: &str, resource: &'static str, needed: u64, available: Size) -> Result<(), Error> {
    if Size(needed) <= available {
        return Ok(());
    }
    Err(Error::TooLarge { what: what.to_owned(), resource, needed: Size(needed), available })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn free_space_is_checked_for_a_folder_that_is_yet_to_be_made() {
        for folder in ["new", "./new", "new/deeper", "/new/deeper"] {
            let refusal = Store::new(folder).check_disk("this", &[1 << 61, 1 << 61]);
            assert!(matches!(refusal, Err(Error::TooLarge { .. })), "{folder}");
        }
    }
}
