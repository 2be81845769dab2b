//! The library's one error type.

/// Something kept a request from being carried out. An instance that is unsolvable or meets a
/// limit is no error: see [`Status`](crate::Status).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The request, or some input, is wrong. The text says how to mend it.
    #[error("{0}")]
    Invalid(String),
    /// A table could not be built or opened, or the work was cancelled.
    #[error(transparent)]
    Table(#[from] patdb_generator::Error),
    /// Reading or writing failed.
    #[error("cannot {action}: {source}")]
    Io {
        /// What was being done, as a verb phrase.
        action: String,
        /// The system's reason.
        source: std::io::Error,
    },
    /// A result failed its check: a solution did not replay, or a heuristic overestimated. Or the
    /// machine has too little memory for the work.
    #[error("{0}")]
    Fault(String),
    /// A search that the request needs did not end within its limits.
    #[error("{0}")]
    Limit(String),
}

impl Error {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::Invalid(message.into())
    }

    pub(crate) fn io(action: impl Into<String>) -> impl FnOnce(std::io::Error) -> Self {
        move |source| Self::Io { action: action.into(), source }
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;
