//! The bytes in front of a payload. `docs/table-format.md` specifies them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bincode::config::{Config, legacy};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{Encoding, Error};

pub(crate) const FORMAT_VERSION: u32 = 1;
pub(crate) const MAGIC: [u8; 8] = *b"\x89PATDB\r\n";
/// The magic, the version, the body's length and the body's hash.
const PREAMBLE: usize = 24;
const MAX_BODY: usize = 16 << 20;
const ALIGNMENT: usize = 4096;
/// The payload is hashed in chunks of this many bytes.
pub(crate) const CHUNK: usize = 4 << 20;

/// All that decides a table's bytes. A file is used only if its blueprint is the one wanted.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Blueprint {
    /// The puzzle's name, for people.
    pub puzzle: String,
    /// What the abstraction keeps, for people.
    pub pattern: String,
    /// Names the way states become indexes. A new layout gets a new name.
    pub scheme: String,
    /// Names the way entries become bytes: an [`Encoding`], or the abstraction's own.
    pub encoding: String,
    /// The goal, moves, metric and pattern, as text from which the puzzle can make the abstraction
    /// again. When it comes from a file, it is untrusted.
    pub recipe: String,
    /// The number of entries.
    pub entries: u64,
    /// The payload's length.
    pub bytes: u64,
}

impl Blueprint {
    /// A hash of the whole blueprint, which names the table's file.
    pub(crate) fn fingerprint(&self) -> u64 {
        xxh3_64(&Body::new(self.clone(), None, Vec::new()).encode())
    }

    /// At least the length of the table's file.
    pub(crate) fn file_bytes(&self) -> u64 {
        let header = self.recipe.len() as u64 + self.bytes / CHUNK as u64 * 8;
        self.bytes.saturating_add(header + 2 * ALIGNMENT as u64)
    }
}

/// The part of the header that bincode writes, field by field in this order.
#[derive(bincode::Encode, bincode::Decode)]
struct Body {
    puzzle: String,
    pattern: String,
    scheme: String,
    encoding: String,
    recipe: String,
    entries: u64,
    bytes: u64,
    counts: Option<Vec<u64>>,
    hashes: Vec<u64>,
}

/// Without the limit, one damaged length would make the decoder allocate without bound.
fn config() -> impl Config {
    legacy().with_limit::<MAX_BODY>()
}

impl Body {
    fn new(blueprint: Blueprint, counts: Option<Vec<u64>>, hashes: Vec<u64>) -> Self {
        let Blueprint { puzzle, pattern, scheme, encoding, recipe, entries, bytes } = blueprint;
        Self { puzzle, pattern, scheme, encoding, recipe, entries, bytes, counts, hashes }
    }

    fn encode(&self) -> Vec<u8> {
        bincode::encode_to_vec(self, config()).expect("strings and numbers always encode")
    }
}

/// What a table's file says about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub(crate) blueprint: Blueprint,
    pub(crate) counts: Option<Vec<u64>>,
    pub(crate) hashes: Vec<u64>,
}

impl Header {
    /// Reads and checks a file's header and length, but not its payload.
    ///
    /// # Errors
    /// [`Error::Io`], [`Error::Damaged`] and [`Error::LaterVersion`].
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::read_file(&open_regular(path)?, path).map(|(header, _)| header)
    }

    /// What the table is.
    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    /// The number of entries at each value, unless the encoding is lossy.
    pub fn counts(&self) -> Option<&[u64]> {
        self.counts.as_deref()
    }

    /// The header's bytes, padded up to the payload.
    pub(crate) fn encode(&self) -> Result<Vec<u8>, Error> {
        let Self { blueprint, counts, hashes } = self.clone();
        let body = Body::new(blueprint, counts, hashes).encode();
        if body.len() > MAX_BODY {
            return Err(Error::Unsupported("the table's header would exceed 16 MiB".to_owned()));
        }
        let mut bytes = MAGIC.to_vec();
        bytes.extend(FORMAT_VERSION.to_le_bytes());
        bytes.extend((body.len() as u32).to_le_bytes());
        bytes.extend(xxh3_64(&body).to_le_bytes());
        bytes.extend(body);
        bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
        Ok(bytes)
    }

    /// Returns the header and the payload's offset.
    pub(crate) fn read_file(file: &File, path: &Path) -> Result<(Self, usize), Error> {
        Self::read_from(file, file.metadata().map_err(Error::io("read", path))?.len(), path)
    }

    /// The same for any source of `length` bytes. `path` names it in errors.
    pub(crate) fn read_from(
        mut file: impl Read,
        length: u64,
        path: &Path,
    ) -> Result<(Self, usize), Error> {
        let damaged = |reason: &str| Error::damaged(path, reason);
        let mut read = |count: usize| {
            let mut bytes = Vec::new();
            let mut next = file.by_ref().take(count as u64);
            next.read_to_end(&mut bytes).map_err(Error::io("read", path))?;
            if bytes.len() == count { Ok(bytes) } else { Err(damaged("it ends inside its header")) }
        };
        let mut number = |width: usize| {
            read(width).map(|bytes| bytes.iter().rfold(0, |n, &byte| n << 8 | u64::from(byte)))
        };
        if number(8)?.to_le_bytes() != MAGIC {
            return Err(damaged("it does not begin as a patdb table does"));
        }
        match number(4)? as u32 {
            FORMAT_VERSION => {}
            0 => return Err(damaged("its format version is 0")),
            version => return Err(Error::LaterVersion { path: path.to_owned(), version }),
        }
        let (body_length, hash) = (number(4)? as usize, number(8)?);
        if body_length > MAX_BODY {
            return Err(damaged("its header claims more than 16 MiB"));
        }
        let offset = (PREAMBLE + body_length).next_multiple_of(ALIGNMENT);
        let rest = read(offset - PREAMBLE)?;
        let (body, padding) = rest.split_at(body_length);
        if xxh3_64(body) != hash || padding.iter().any(|&byte| byte != 0) {
            return Err(damaged("its header does not match its checksum"));
        }
        let header = Self::decode(body).ok_or_else(|| damaged("its header makes no sense"))?;
        let expected = header.blueprint.bytes.saturating_add(offset as u64);
        if length != expected {
            return Err(damaged(&format!("it has {length} bytes instead of {expected}")));
        }
        Ok((header, offset))
    }

    fn decode(source: &[u8]) -> Option<Self> {
        let (body, used) = bincode::decode_from_slice(source, config()).ok()?;
        let Body { puzzle, pattern, scheme, encoding, recipe, entries, bytes, counts, hashes } =
            body;
        let counted = counts.iter().flatten().try_fold(0u64, |sum, &n| sum.checked_add(n))?;
        let is_coherent = used == source.len()
            && counted <= entries
            && hashes.len() as u64 == bytes.div_ceil(CHUNK as u64)
            && Encoding::from_name(&encoding).is_none_or(|known| known.bytes(entries) == bytes);
        let blueprint = Blueprint { puzzle, pattern, scheme, encoding, recipe, entries, bytes };
        is_coherent.then_some(Self { blueprint, counts, hashes })
    }
}

/// The hash of the payload's `number`th chunk.
pub(crate) fn hash_chunk((number, chunk): (usize, &[u8])) -> u64 {
    xxh3_64_with_seed(chunk, number as u64)
}

/// Opens a file, unless it is a folder, or a pipe that opening would wait on.
pub(crate) fn open_regular(path: &Path) -> Result<File, Error> {
    if !path.metadata().map_err(Error::io("open", path))?.is_file() {
        return Err(Error::io("open", path)(std::io::Error::other("it is not a regular file")));
    }
    File::open(path).map_err(Error::io("open", path))
}
