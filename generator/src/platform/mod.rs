//! All that the crate asks of the system, apart from reading and writing files: how much it may
//! use, memory mapping, locks, threads and the time.
//!
//! There are two implementations with the same items. `native` asks an operating system, and
//! `fallback` is for WebAssembly, which has none. The tests compile and run both.

#[cfg(any(target_family = "wasm", test))]
#[cfg_attr(test, allow(dead_code))]
mod fallback;
#[cfg(not(target_family = "wasm"))]
mod native;

#[cfg(target_family = "wasm")]
pub use fallback::*;
#[cfg(not(target_family = "wasm"))]
pub use native::*;
// This is the standard library's clock, except in a browser, where that one panics.
pub use web_time::Instant;

/// Linux backs memory, or a file, with huge pages only in aligned blocks of this size.
pub const HUGE_PAGE: usize = 2 << 20;
