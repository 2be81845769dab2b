//! The platform of a process under an operating system.

mod limits;
mod lock;
mod pages;
mod threads;

pub use limits::{available_threads, usable_memory};
pub(crate) use limits::{file_size_ulimit, free_disk};
pub(crate) use lock::{Lock, try_lock};
pub(crate) use pages::{Pages, ReadOnlyPages, make_read_only, map_file, zeroed_pages};
pub(crate) use threads::on_own_threads;
