//! A lock among processes, held on a file.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// Held until it is dropped, which deletes its file. The system releases it if its holder dies.
pub(crate) struct Lock {
    path: PathBuf,
    /// Closing it releases the lock.
    file: Option<File>,
}

/// Locks `path`, which is made if need be. `None` if another process has the lock.
pub(crate) fn try_lock(path: &Path) -> io::Result<Option<Lock>> {
    const SHARING_VIOLATION: i32 = 32;
    let mut reading = File::options();
    reading.read(true);
    // Others may read and write it (1 | 2), but not delete it while it is open here.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut reading, 1 | 2);
    // Windows cannot lock a file that is open only for appending, and NFS needs it open for
    // writing. Another user's lock file in a shared folder may be readable only.
    let file = match reading.clone().write(true).create(true).truncate(false).open(path) {
        // The last holder is deleting it just now.
        Err(error) if cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION) => {
            return Ok(None);
        }
        opened => opened.or_else(|error| reading.open(path).map_err(|_| error))?,
    };
    match file.try_lock() {
        Ok(()) if is_still_at(&file, path) => {
            Ok(Some(Lock { path: path.to_owned(), file: Some(file) }))
        }
        Ok(()) | Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

impl Drop for Lock {
    /// Unix deletes the file while it is still locked. Windows can once nobody has it open.
    fn drop(&mut self) {
        self.file.take_if(|_| cfg!(windows));
        let _ = fs::remove_file(&self.path);
    }
}

/// A holder deletes the lock file as it leaves. A process that had opened the file before then can
/// lock it, but keeps nobody out, since the next process makes a new file.
#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), path.metadata()), (Ok(held), Ok(named)) if held.ino() == named.ino())
}

/// On Windows, a lock file that is open cannot have been deleted.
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
        assert_eq!(lock.file.as_ref().unwrap().read(&mut [0]).unwrap(), 0);
        drop(lock);
        assert!(try_lock(&path).unwrap().is_some());
    }
}
