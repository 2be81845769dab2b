//! Raw memory: mapping, huge pages, sharing and prefetch. All the crate's `unsafe` is here.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU8;

#[cfg(target_os = "linux")]
use memmap2::Advice;
use memmap2::{Mmap, MmapMut};

use crate::internal::usable_memory;
use crate::{Error, Size};

/// Linux backs memory, or a file, with huge pages only in aligned blocks of this size.
pub const HUGE_PAGE: usize = 2 << 20;

/// Zeroed memory on huge pages, where the system has them. Failing to get it is an error, not an
/// abort.
#[derive(Debug)]
pub struct Buffer(MmapMut);

impl Buffer {
    /// Reserves `bytes` zero bytes.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if the system refuses.
    pub fn zeroed(bytes: u64) -> Result<Self, Error> {
        let map = usize::try_from(bytes).ok().and_then(|bytes| MmapMut::map_anon(bytes).ok());
        let map =
            map.ok_or_else(|| Error::OutOfMemory { wanted: Size(bytes), usable: usable_memory() })?;
        #[cfg(target_os = "linux")]
        let _ = map.advise(Advice::HugePage);
        Ok(Self(map))
    }

    /// The buffer as 64-bit words.
    pub fn words(&self) -> &[u64] {
        // SAFETY: every bit pattern is a `u64`. A mapping is page-aligned, so no byte is skipped.
        unsafe { self.0.align_to().1 }
    }

    /// The buffer as mutable 64-bit words.
    pub fn words_mut(&mut self) -> &mut [u64] {
        // SAFETY: as in `words`.
        unsafe { self.0.align_to_mut().1 }
    }

    pub(crate) fn freeze(self) -> io::Result<Mmap> {
        self.0.make_read_only()
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

/// Maps a whole file from offset 0, asking for huge pages before the first touch.
pub(crate) fn map_file(file: &File) -> io::Result<Mmap> {
    // SAFETY: tables are replaced by renaming and never written in place. Another program that
    // truncates a mapped table is the one limit that the manual states.
    let map = unsafe { Mmap::map(file) }?;
    #[cfg(target_os = "linux")]
    if map.advise(Advice::HugePage).is_ok() && map.len() > 2 * HUGE_PAGE {
        // A file that is read back from disk comes in small pages. This merges them in the system's
        // cache, so later runs find nothing left to do. A kernel before 6.1 just refuses.
        const MADV_COLLAPSE: libc::c_int = 25;
        // SAFETY: the range is the mapping's own, and this advice changes none of its bytes.
        unsafe { libc::madvise(map.as_ptr().cast_mut().cast(), map.len(), MADV_COLLAPSE) };
    }
    Ok(map)
}

/// Lends bytes to several threads at once.
pub fn as_atomic(bytes: &mut [u8]) -> &[AtomicU8] {
    // SAFETY: `AtomicU8` has the layout of `u8`, and the exclusive borrow rules out plain access
    // for as long as the result lives.
    unsafe { &*(std::ptr::from_mut(bytes) as *const [AtomicU8]) }
}

/// Starts to bring `items[index]` into the cache. An index out of range is harmless.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and every x86-64 has SSE.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch(address.cast(), _MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, whatever the address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
