//! What can go wrong with a table.

use std::io;
use std::path::{Path, PathBuf};

use crate::Size;

/// A table could not be built, stored, opened or proved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused something.
    #[error("cannot {action} {}: {source}", path.display())]
    Io {
        /// What was being done, as a verb phrase.
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A file's bytes are not those of a whole table.
    #[error("{} is damaged: {reason}", path.display())]
    Damaged {
        /// The file.
        path: PathBuf,
        /// The first check that failed.
        reason: String,
    },
    /// A file claims a format that this release does not know. It is left untouched.
    #[error(
        "{} has format version {version}, and this patdb reads version {}. If a later patdb \
         wrote it, upgrade or use another table folder; if not, it is damaged: remove the file",
        path.display(),
        crate::table::FORMAT_VERSION
    )]
    LaterVersion {
        /// The file.
        path: PathBuf,
        /// The version in its header.
        version: u32,
    },
    /// A build would not fit.
    #[error("{what} needs {needed} of {resource}, and there is {available}")]
    TooLarge {
        /// What was to be built.
        what: String,
        /// `memory` or `disk space`.
        resource: &'static str,
        /// How much it needs.
        needed: Size,
        /// How much there is.
        available: Size,
    },
    /// A build that seemed to fit was refused memory, beside all else that the process holds.
    #[error("cannot get {wanted} more memory; this process may use {usable} in all")]
    OutOfMemory {
        /// What was asked for.
        wanted: Size,
        /// The most that the process may use.
        usable: Size,
    },
    /// A distance is too large for the table's encoding.
    #[error("a distance is above {limit}, the most that the table's encoding holds")]
    Overflow {
        /// The largest distance that fits.
        limit: u32,
    },
    /// A table's entries are not those of its abstraction.
    #[error("the table is wrong: {0}")]
    Disproved(String),
    /// An abstraction or a request breaks the generator's rules.
    #[error("{0}")]
    Unsupported(String),
    /// [`Monitor::cancel`](crate::Monitor::cancel) was called.
    #[error("interrupted")]
    Cancelled,
}

impl Error {
    pub(crate) fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action, path: path.to_owned(), source }
    }

    pub(crate) fn damaged(path: &Path, reason: impl Into<String>) -> Self {
        Self::Damaged { path: path.to_owned(), reason: reason.into() }
    }
}
