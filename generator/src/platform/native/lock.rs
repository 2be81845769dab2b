//! A lock among processes, held on a file.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// Held until it is dropped. The system releases it if its holder dies.
pub(crate) struct Lock {
    path: PathBuf,
    #[cfg_attr(not(test), allow(dead_code, reason = "closing it releases the lock"))]
    file: File,
}

/// Locks `path`, which is made if need be. `None` if another process has the lock.
pub(crate) fn try_lock(path: &Path) -> io::Result<Option<Lock>> {
    // Windows cannot lock a file that is open only for appending, and NFS needs it open for
    // writing. Another user's lock file in a shared folder may be readable only.
    let file = (File::options().read(true).write(true).create(true).truncate(false).open(path))
        .or_else(|error| File::open(path).map_err(|_| error))?;
    match file.try_lock() {
        Ok(()) if is_still_at(&file, path) => Ok(Some(Lock { path: path.to_owned(), file })),
        Ok(()) | Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// A holder deletes the lock file as it leaves. A process that had opened the file before then can
/// lock it, but keeps nobody out, since the next process makes a new file.
#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), path.metadata()), (Ok(held), Ok(named)) if held.ino() == named.ino())
}

/// Elsewhere the lock file is never deleted.
#[cfg(not(unix))]
fn is_still_at(_: &File, _: &Path) -> bool {
    true
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn a_lock_has_one_holder_at_a_time() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let lock = try_lock(&path).unwrap().unwrap();
        assert!(try_lock(&path).unwrap().is_none());
        // Windows needs the right to read, or to write anywhere.
        assert_eq!((&lock.file).read(&mut [0]).unwrap(), 0);
        drop(lock);
        assert!(try_lock(&path).unwrap().is_some());
    }
}
