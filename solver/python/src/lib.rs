//! `patdb._core`, on which the Python package is built.
//!
//! An `engine` offers the library's `Toolkit`. Its `worker` runs each call on threads that never
//! touch Python, while the calling thread waits. Options come in as JSON, and most records go out as
//! JSON; `input` and `output` convert the rest.

#![allow(clippy::needless_pass_by_value, reason = "pyo3 hands arguments over by value")]

mod engine;
mod input;
mod output;
mod worker;

/// The native part of patdb. It is no part of the API.
#[pyo3::pymodule]
mod _core {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{engine::Engine, output::Entries};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line in place of the interpreter, and returns its exit status.
    #[pyfunction]
    fn command(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| patdb_command::run(words))
    }
}
