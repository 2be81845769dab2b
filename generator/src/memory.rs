//! Large allocations, sharing them among threads, and prefetch.

#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU8;

use crate::platform::{HUGE_PAGE, Pages, usable_memory, zeroed_pages};
use crate::{Error, Size};

/// Zeroed memory on huge pages, where the system has them. Failing to get it is an error, not an
/// abort.
#[derive(Debug)]
pub struct Buffer(pub(crate) Pages);

impl Buffer {
    /// Reserves `bytes` zero bytes.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if the system refuses.
    pub fn zeroed(bytes: u64) -> Result<Self, Error> {
        let pages = usize::try_from(bytes).ok().and_then(|bytes| zeroed_pages(bytes).ok());
        pages.map(Self).ok_or_else(|| out_of_memory(bytes))
    }

    /// Reserves at least `bytes` zero bytes for what a search reads at random. Unless that is
    /// little, it is rounded up so that all of it can be on huge pages.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if the system refuses.
    pub fn for_random_reads(bytes: usize) -> Result<Self, Error> {
        let bytes = if bytes > HUGE_PAGE / 4 { bytes.next_multiple_of(HUGE_PAGE) } else { bytes };
        Self::zeroed(bytes as u64)
    }

    /// The buffer as 64-bit words.
    #[inline]
    pub fn words(&self) -> &[u64] {
        // SAFETY: every bit pattern is a `u64`. The memory is page-aligned, so no byte is skipped.
        unsafe { self.0.align_to().1 }
    }

    /// The buffer as mutable 64-bit words.
    pub fn words_mut(&mut self) -> &mut [u64] {
        // SAFETY: as in `words`.
        unsafe { self.0.align_to_mut().1 }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

pub(crate) fn out_of_memory(bytes: u64) -> Error {
    Error::OutOfMemory { wanted: Size(bytes), usable: usable_memory() }
}

/// Makes room for so many more items. Failing to get it is an error, not an abort.
pub(crate) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<(), Error> {
    items.try_reserve(more).map_err(|_| out_of_memory(more.saturating_mul(size_of::<T>()) as u64))
}

/// Like [`Iterator::collect`], but failing to get the memory is an error.
pub(crate) fn collect<T>(source: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    reserve(&mut items, source.len())?;
    items.extend(source);
    Ok(items)
}

/// Like [`slice::concat`], but failing to get the memory is an error.
pub(crate) fn concat<T: Copy>(parts: &[&[T]]) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    reserve(&mut items, parts.iter().map(|part| part.len()).sum())?;
    for part in parts {
        items.extend_from_slice(part);
    }
    Ok(items)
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
