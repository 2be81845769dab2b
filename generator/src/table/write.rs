//! Puts a table on disk, complete or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::memory::concat;
use crate::platform::HUGE_PAGE;
use crate::{Error, Header, Monitor};

/// The steps that can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    Create,
    Write,
    Sync,
    Rename,
    SyncFolder,
}

/// The extension of a table that is still being written. A number may follow it.
pub(crate) const PARTIAL: &str = "partial";

/// Writes `path`, replacing what is there. The caller holds the table's lock.
pub(crate) fn write(
    path: &Path,
    header: &Header,
    payload: &[u8],
    monitor: &Monitor,
) -> Result<(), Error> {
    write_with(path, &header.encode()?, payload, monitor, &|_| Ok(()))
}

/// The first free name for a table's partial file, other than the one `in_use`. Under the table's
/// lock, any other such file is left over and is deleted. One that cannot be, such as another user's
/// in a shared folder, is passed over.
fn partial_path(table: &Path, in_use: Option<&Path>) -> PathBuf {
    let mut path = table.with_extension(PARTIAL);
    for number in 2u64.. {
        let is_free = || fs::remove_file(&path).is_ok() || path.symlink_metadata().is_err();
        if in_use != Some(&path) && is_free() {
            break;
        }
        path.set_extension(format!("{PARTIAL}{number}"));
    }
    path
}

/// Renames a finished file over the table. Windows will not replace or delete a file that some
/// process has mapped, but lets it be renamed: it then becomes a leftover for a later sweep.
fn replace(partial: &Path, table: &Path) -> io::Result<()> {
    fs::rename(partial, table).or_else(|refusal| {
        if !cfg!(windows) || fs::rename(table, partial_path(table, Some(partial))).is_err() {
            return Err(refusal);
        }
        fs::rename(partial, table)
    })
}

/// `before` runs before each step, so that a test can fail it.
fn write_with(
    path: &Path,
    header: &[u8],
    payload: &[u8],
    monitor: &Monitor,
    before: &dyn Fn(Step) -> io::Result<()>,
) -> Result<(), Error> {
    // The file gets huge pages only if it is written in whole ones.
    let lead = header.len().next_multiple_of(HUGE_PAGE) - header.len();
    let (lead, rest) = payload.split_at(lead.min(payload.len()));
    let first_block = concat(&[header, lead])?;
    let partial = partial_path(path, None);
    let steps = || {
        before(Step::Create)?;
        let mut file = File::create_new(&partial)?;
        for block in [&first_block[..]].into_iter().chain(rest.chunks(4 * HUGE_PAGE)) {
            monitor.check().map_err(io::Error::other)?;
            before(Step::Write)?;
            file.write_all(block)?;
        }
        before(Step::Sync)?;
        file.sync_all()?;
        before(Step::Rename)?;
        replace(&partial, path)?;
        before(Step::SyncFolder)?;
        match path.parent() {
            Some(folder) if cfg!(unix) => File::open(folder)?.sync_all(),
            _ => Ok(()),
        }
    };
    steps().map_err(|source| {
        let _ = fs::remove_file(&partial);
        monitor.check().err().unwrap_or_else(|| Error::io("write", path)(source))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_at_any_step_leaves_the_old_file_or_the_whole_new_one() {
        for failing in [Step::Create, Step::Write, Step::Sync, Step::Rename, Step::SyncFolder] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("table.patdb");
            fs::write(&path, "old").unwrap();
            let fault = |step| match step {
                _ if step == failing => Err(io::ErrorKind::StorageFull.into()),
                _ => Ok(()),
            };
            let result = write_with(&path, b"new ", b"table", &Monitor::default(), &fault);
            assert!(matches!(result, Err(Error::Io { .. })), "{failing:?}");
            let expected = if failing == Step::SyncFolder { "new table" } else { "old" };
            assert_eq!(fs::read_to_string(&path).unwrap(), expected, "{failing:?}");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "{failing:?}");
        }
    }

    #[test]
    fn a_cancelled_write_leaves_nothing() {
        let (folder, monitor) = (tempfile::tempdir().unwrap(), Monitor::default());
        monitor.cancel();
        let result = write_with(&folder.path().join("t.patdb"), b"a", b"b", &monitor, &|_| Ok(()));
        assert!(matches!(result, Err(Error::Cancelled)));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
