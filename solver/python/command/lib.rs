//! The sources of the `patdb` binary, built as a library.

#[path = "../../src/bin/patdb/main.rs"]
mod program;

pub use program::run;
// Those sources look for each other at the root of their crate.
#[allow(clippy::wildcard_imports)]
use program::*;
