//! The files of a table folder: their names, their locks and their leftovers.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::platform::{Lock, try_lock};
use crate::table::write::PARTIAL;
use crate::table::{MAGIC, open_regular};
use crate::{Blueprint, Error, Monitor};

const TABLE: &str = "patdb";
const LOCK: &str = "lock";
/// Build times differ from run to run and a table's bytes must not, so the time lies beside it.
const BUILD_TIME: &str = "seconds";

/// `puzzle-pattern-fingerprint.patdb`, with only safe characters from the names.
pub(super) fn file_name(blueprint: &Blueprint) -> String {
    let names = format!("{} {}", blueprint.puzzle, blueprint.pattern).to_ascii_lowercase();
    let words: Vec<&str> =
        names.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let words = if words.is_empty() { "table".to_owned() } else { words.join("-") };
    format!("{words:.80}-{:016x}.{TABLE}", blueprint.fingerprint())
}

/// Whether the store could have made this name, with this extension.
fn is_ours(path: &Path, extension: &str) -> bool {
    let fingerprint = path.file_stem().and_then(|stem| stem.to_str()?.rsplit_once('-'));
    path.extension().is_some_and(|found| found == extension)
        && fingerprint
            .is_some_and(|(_, hex)| hex.len() == 16 && u64::from_str_radix(hex, 16).is_ok())
}

fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        entries => entries?.map(|entry| Ok(entry?.path())).collect(),
    }
}

/// The files named like tables, sorted.
pub(super) fn tables(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut paths = files(folder).map_err(Error::io("list", folder))?;
    paths.retain(|path| path.extension().is_some_and(|found| found == TABLE) && path.is_file());
    paths.sort();
    Ok(paths)
}

/// Deletes a table and its build time. A damaged table is known by its name.
pub(super) fn remove(path: &Path) -> Result<(), Error> {
    let mut start = [0; MAGIC.len()];
    let has_magic = open_regular(path)?.read_exact(&mut start).is_ok() && start == MAGIC;
    if !has_magic && !is_ours(path, TABLE) {
        let reason = format!("{} is not a patdb table, so it was left alone", path.display());
        return Err(Error::Unsupported(reason));
    }
    fs::remove_file(path).map_err(Error::io("remove", path))?;
    if is_ours(path, TABLE) {
        let _ = fs::remove_file(path.with_extension(BUILD_TIME));
    }
    Ok(())
}

/// Deletes what killed builds left behind: the partial files and locks that nobody holds.
pub(super) fn sweep(folder: &Path) {
    for path in files(folder).unwrap_or_default() {
        let extension = path.extension().and_then(OsStr::to_str).unwrap_or_default();
        let is_partial = extension.trim_end_matches(|c: char| c.is_ascii_digit()) == PARTIAL;
        // Taking a lock and dropping it deletes its file.
        if (is_partial || extension == LOCK)
            && is_ours(&path, extension)
            && let Ok(Some(_lock)) = try_lock(&path.with_extension(LOCK))
            && is_partial
        {
            let _ = fs::remove_file(&path);
        }
    }
}

pub(super) fn build_time(table: &Path) -> Option<Duration> {
    let mut text = String::new();
    let file = open_regular(&table.with_extension(BUILD_TIME)).ok()?;
    file.take(64).read_to_string(&mut text).ok()?;
    Duration::try_from_secs_f64(text.trim().parse().ok()?).ok()
}

/// Failing to write the time is no error, since only reports use it.
pub(super) fn keep_build_time(table: &Path, time: Duration) {
    let _ = fs::write(table.with_extension(BUILD_TIME), format!("{:.6}\n", time.as_secs_f64()));
}

/// Waits for the right to build `table`, among all processes. It polls, so that the wait can be
/// cancelled.
pub(super) fn lock_table(table: &Path, monitor: &Monitor) -> Result<Lock, Error> {
    let (path, mut task) = (table.with_extension(LOCK), None);
    loop {
        if let Some(lock) = try_lock(&path).map_err(Error::io("create or lock", &path))? {
            return Ok(lock);
        }
        task.get_or_insert_with(|| monitor.task("waiting for another process's build"));
        monitor.check()?;
        std::thread::sleep(Duration::from_millis(10));
    }
}
