//! A finished table, mapped from its file or held in memory.

mod cascade;
mod encoding;
mod header;
mod prove;
pub(crate) mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

pub use cascade::{Cascade, CascadePlace, CascadeReads};
pub use encoding::{Encoding, UNREACHABLE};
pub use header::{Blueprint, Header};
use header::{CHUNK, hash_chunk};
pub(crate) use header::{FORMAT_VERSION, MAGIC, open_regular};
pub use prove::prove;

use crate::Error;
use crate::memory::{Buffer, concat};
use crate::platform::{ReadOnlyPages, make_read_only, map_file};

/// Stands for the path of a table that has no file, in errors.
const NO_PATH: &str = "a table in memory";

/// A table whose every byte has been checked. Clones share it.
#[derive(Clone, Debug)]
pub struct Table(Arc<Contents>);

#[derive(Debug)]
struct Contents {
    header: Header,
    encoding: Option<Encoding>,
    map: ReadOnlyPages,
    offset: usize,
    path: Option<PathBuf>,
}

impl Table {
    /// Maps a file and checks its header, its padding and its payload.
    ///
    /// # Errors
    /// [`Error::Io`], [`Error::Damaged`] and [`Error::LaterVersion`].
    pub fn open(path: &Path) -> Result<Self, Error> {
        let file = open_regular(path)?;
        let (header, offset) = Header::read_file(&file, path)?;
        let map = map_file(&file).map_err(Error::io("map", path))?;
        check_payload(&header, map.get(offset..).unwrap_or_default(), path)?;
        Ok(Self::new(header, map, offset, Some(path.to_owned())))
    }

    /// Checks the bytes of a table's file as [`open`](Self::open) does, and copies its entries.
    /// [`Store::insert`](crate::Store::insert) puts the result to use.
    ///
    /// # Errors
    /// [`Error::Damaged`], [`Error::LaterVersion`] and [`Error::OutOfMemory`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let (header, offset) = Header::read_from(bytes, bytes.len() as u64, NO_PATH.as_ref())?;
        check_payload(&header, &bytes[offset..], NO_PATH.as_ref())?;
        let mut payload = Buffer::zeroed(header.blueprint.bytes)?;
        payload.copy_from_slice(&bytes[offset..]);
        Self::in_memory(header, payload)
    }

    /// The bytes of the table's file, whether or not it has one.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`], and [`Error::Unsupported`] if the header is too large for a file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        concat(&[&self.header().encode()?, self.payload()])
    }

    /// The same distances with a byte to an entry, if the table is in one of the [`Encoding`]s.
    /// It is no part of the API.
    #[doc(hidden)]
    pub fn unpacked(&self) -> Result<Option<Self>, Error> {
        if self.0.encoding != Some(Encoding::Nibble) {
            return Ok(self.0.encoding.map(|_| self.clone()));
        }
        let Header { mut blueprint, counts, .. } = self.header().clone();
        (blueprint.bytes, blueprint.encoding) = (blueprint.entries, Encoding::Byte.name().into());
        let mut payload = Buffer::zeroed(blueprint.bytes)?;
        payload.par_iter_mut().enumerate().for_each(|(index, byte)| {
            *byte = self.distance(index as u64).map_or(UNREACHABLE, |distance| distance as u8);
        });
        let hashes = hash_payload(&payload);
        Self::in_memory(Header { blueprint, counts, hashes }, payload).map(Some)
    }

    pub(crate) fn in_memory(header: Header, payload: Buffer) -> Result<Self, Error> {
        let map = make_read_only(payload.0).map_err(Error::io("protect", NO_PATH.as_ref()))?;
        Ok(Self::new(header, map, 0, None))
    }

    fn new(header: Header, map: ReadOnlyPages, offset: usize, path: Option<PathBuf>) -> Self {
        let encoding = Encoding::from_name(&header.blueprint.encoding);
        Self(Arc::new(Contents { header, encoding, map, offset, path }))
    }

    /// What the table says about itself.
    pub fn header(&self) -> &Header {
        &self.0.header
    }

    /// What the table is.
    pub fn blueprint(&self) -> &Blueprint {
        &self.0.header.blueprint
    }

    /// The table's file, unless it lives only in memory.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The entries' bytes, aligned to 4,096. A hot loop takes this once.
    #[inline]
    pub fn payload(&self) -> &[u8] {
        &self.0.map[self.0.offset..]
    }

    /// An entry's distance. `None` if no goal can be reached from it, if there is no such entry,
    /// or if the table is not in one of the [`Encoding`]s.
    #[inline]
    pub fn distance(&self, index: u64) -> Option<u32> {
        self.0.encoding.filter(|_| index < self.blueprint().entries)?.read(self.payload(), index)
    }
}

fn check_payload(header: &Header, payload: &[u8], path: &Path) -> Result<(), Error> {
    if hash_payload(payload) == header.hashes {
        return Ok(());
    }
    Err(Error::damaged(path, "its entries do not match their checksums"))
}

/// The hash of each chunk. A small payload is hashed without waking any thread.
pub(crate) fn hash_payload(payload: &[u8]) -> Vec<u64> {
    if is_small(payload.len() as u64) {
        payload.chunks(CHUNK).enumerate().map(hash_chunk).collect()
    } else {
        payload.par_chunks(CHUNK).enumerate().map(hash_chunk).collect()
    }
}

/// Whether hashing a payload of so many bytes takes less time than starting threads for it would.
pub(crate) fn is_small(bytes: u64) -> bool {
    bytes <= CHUNK as u64
}
