//! Memory straight from the kernel, and files mapped into it, on huge pages where there are any.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;

#[cfg(target_os = "linux")]
use memmap2::Advice;
pub(crate) use memmap2::{Mmap as ReadOnlyPages, MmapMut as Pages};

pub(crate) fn zeroed_pages(length: usize) -> io::Result<Pages> {
    let pages = Pages::map_anon(length)?;
    #[cfg(target_os = "linux")]
    let _ = pages.advise(Advice::HugePage);
    Ok(pages)
}

pub(crate) fn make_read_only(pages: Pages) -> io::Result<ReadOnlyPages> {
    pages.make_read_only()
}

/// Maps a whole file from offset 0, asking for huge pages before the first touch.
pub(crate) fn map_file(file: &File) -> io::Result<ReadOnlyPages> {
    // SAFETY: tables are replaced by renaming and never written in place. Another program that
    // truncates a mapped table is the one limit that the manual states.
    let map = unsafe { ReadOnlyPages::map(file) }?;
    #[cfg(target_os = "linux")]
    if map.advise(Advice::HugePage).is_ok() && map.len() > 2 * crate::platform::HUGE_PAGE {
        // A file that is read back from disk comes in small pages. This merges them in the system's
        // cache, so later runs find nothing left to do. A kernel before 6.1 just refuses.
        const MADV_COLLAPSE: libc::c_int = 25;
        // SAFETY: the range is the mapping's own, and this advice changes none of its bytes.
        unsafe { libc::madvise(map.as_ptr().cast_mut().cast(), map.len(), MADV_COLLAPSE) };
    }
    Ok(map)
}
