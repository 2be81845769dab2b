//! The platform of a program that is alone with its heap: one thread, no mapping and no locks.

#![allow(clippy::unnecessary_wraps, reason = "the signatures are those of `native`")]

use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::{Deref, DerefMut, Range};
use std::path::Path;

use crate::{Error, Size};

/// The alignment of a mapping, which readers of tables rely on.
const PAGE: usize = 4096;

/// The memory that this process may use: the most that one allocation can have.
pub fn usable_memory() -> Size {
    Size(isize::MAX as u64)
}

/// The number of threads that this process may use.
pub fn available_threads() -> usize {
    1
}

pub(crate) fn file_size_ulimit() -> Option<Size> {
    None
}

pub(crate) fn free_disk(_: &Path) -> Option<Size> {
    None
}

pub(crate) fn on_own_threads<T>(_: usize, work: impl FnOnce() -> T) -> Result<T, Error> {
    Ok(work())
}

/// The page-aligned part of an allocation.
#[derive(Debug)]
pub(crate) struct Pages(Vec<u8>, Range<usize>);
pub(crate) type ReadOnlyPages = Pages;

impl Deref for Pages {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }
}

impl DerefMut for Pages {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0[self.1.clone()]
    }
}

pub(crate) fn zeroed_pages(length: usize) -> io::Result<Pages> {
    let mut bytes = Vec::<u8>::new();
    bytes.try_reserve_exact(length.saturating_add(PAGE))?;
    let start = bytes.as_ptr().align_offset(PAGE);
    bytes.resize(start + length, 0);
    Ok(Pages(bytes, start..start + length))
}

pub(crate) fn make_read_only(pages: Pages) -> io::Result<ReadOnlyPages> {
    Ok(pages)
}

pub(crate) fn map_file(mut file: &File) -> io::Result<ReadOnlyPages> {
    let mut pages = zeroed_pages(file.metadata()?.len().try_into().map_err(io::Error::other)?)?;
    file.rewind().and_then(|()| file.read_exact(&mut pages)).map(|()| pages)
}

/// There is no other process to keep out.
pub(crate) struct Lock;

pub(crate) fn try_lock(_: &Path) -> io::Result<Option<Lock>> {
    Ok(Some(Lock))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn pages_are_zeroed_and_aligned_as_a_mapping_is() {
        for length in [0, 1, PAGE, 3 * PAGE + 5] {
            let pages = zeroed_pages(length).unwrap();
            assert_eq!((pages.as_ptr().addr() % PAGE, &*pages), (0, &*vec![0; length]));
        }
        assert_eq!(zeroed_pages(usize::MAX).unwrap_err().kind(), io::ErrorKind::OutOfMemory);
    }

    #[test]
    fn a_file_is_read_whole_from_its_start() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(b"table").unwrap();
        assert_eq!(&*map_file(&file).unwrap(), b"table");
    }
}
