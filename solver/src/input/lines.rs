//! Bytes to lines: encodings, line ends and the limit on a line's length.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use patdb_generator::Size;

use super::printable;
use crate::error::{Error, Result};

/// The longest line, in bytes of UTF-8.
pub(crate) const MAX_LINE: usize = 16 << 20;
const READ_SIZE: usize = 256 << 10;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

/// One line, without its end. `bytes` is `None` if it is longer than [`MAX_LINE`].
pub(super) struct Line<'a> {
    pub number: u64,
    pub bytes: Option<&'a [u8]>,
}

/// Splits a stream into lines. Taking lines and waiting for more are separate steps, so that the
/// caller can answer what it has before it waits.
pub(super) struct Lines<'a> {
    source: Box<dyn Read + Send + 'a>,
    pub name: String,
    encoding: Option<Encoding>,
    chunk: Vec<u8>,
    last_read: usize,
    /// Bytes read but not yet decoded: part of a byte-order mark, or of a UTF-16 character.
    undecoded: Vec<u8>,
    text: Vec<u8>,
    /// Where the next line starts in `text`, and how far it is known to have no end.
    start: usize,
    scanned: usize,
    number: u64,
    after_carriage_return: bool,
    in_overlong_line: bool,
    pub at_end: bool,
}

impl<'a> Lines<'a> {
    pub(super) fn new(source: impl Read + Send + 'a, name: &str) -> Self {
        Self {
            source: Box::new(source),
            name: printable(name).into_owned(),
            encoding: None,
            chunk: vec![0; READ_SIZE],
            last_read: 0,
            undecoded: Vec::new(),
            text: Vec::new(),
            start: 0,
            scanned: 0,
            number: 0,
            after_carriage_return: false,
            in_overlong_line: false,
            at_end: false,
        }
    }

    pub(super) fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let unreadable = |why| Error::invalid(format!("cannot read {}: {why}", printable(&name)));
        if path.is_dir() {
            return Err(unreadable("it is a folder; name a file".to_owned()));
        }
        Ok(Self::new(File::open(path).map_err(|why| unreadable(why.to_string()))?, &name))
    }

    /// The next line among those already read.
    #[inline]
    pub(super) fn next(&mut self) -> Option<Line<'_>> {
        loop {
            if self.after_carriage_return && self.start < self.text.len() {
                self.after_carriage_return = false;
                self.start += usize::from(self.text[self.start] == b'\n');
                self.scanned = self.start;
            }
            let found = memchr::memchr2(b'\n', b'\r', &self.text[self.scanned..]);
            let (start, end) = (self.start, found.map_or(self.text.len(), |at| self.scanned + at));
            let was_overlong = self.in_overlong_line;
            let is_overlong = was_overlong || end - start > MAX_LINE;
            if found.is_none() && !is_overlong && (!self.at_end || start == end) {
                self.scanned = end;
                return None;
            }
            self.after_carriage_return = self.text.get(end) == Some(&b'\r');
            self.start = end + usize::from(found.is_some());
            self.scanned = self.start;
            self.in_overlong_line = is_overlong && found.is_none();
            if !was_overlong {
                self.number += 1;
                let bytes = (!is_overlong).then(|| &self.text[start..end]);
                return Some(Line { number: self.number, bytes });
            }
            found?;
        }
    }

    /// Whether the writer stopped of its own accord at the end of a line, and not because a buffer
    /// was full.
    pub(super) fn is_drained(&self) -> bool {
        self.start == self.text.len() && !self.last_read.is_multiple_of(512)
    }

    /// Waits for one more read.
    pub(super) fn refill(&mut self) -> Result<()> {
        self.text.drain(..self.start);
        (self.scanned, self.start) = (self.scanned - self.start, 0);
        let count = loop {
            match self.source.read(&mut self.chunk) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result.map_err(Error::io(format!("read {}", self.name)))?,
            }
        };
        (self.at_end, self.last_read) = (count == 0, count);
        if self.encoding == Some(Encoding::Utf8) {
            self.text.extend_from_slice(&self.chunk[..count]);
            return Ok(());
        }
        self.undecoded.extend_from_slice(&self.chunk[..count]);
        if self.encoding.is_none() {
            self.detect_encoding()?;
        }
        match self.encoding {
            Some(Encoding::Utf8) => self.text.append(&mut self.undecoded),
            Some(Encoding::Utf16 { big_endian }) => self.decode_utf16(big_endian),
            None => {}
        }
        Ok(())
    }

    fn detect_encoding(&mut self) -> Result<()> {
        let refuse = |what: &str| {
            Err(Error::invalid(format!("{} looks like {what}: save it as UTF-8 text", self.name)))
        };
        let (encoding, mark) = match self.undecoded[..] {
            [0xef | 0xfe | 0xff, ..] if self.undecoded.len() < 4 && !self.at_end => return Ok(()),
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return refuse("UTF-32"),
            [b'P', b'K', 3, 4, ..] => return refuse("a spreadsheet or another zip archive"),
            [0xef, 0xbb, 0xbf, ..] => (Encoding::Utf8, 3),
            [0xff, 0xfe, ..] => (Encoding::Utf16 { big_endian: false }, 2),
            [0xfe, 0xff, ..] => (Encoding::Utf16 { big_endian: true }, 2),
            _ if self.undecoded.iter().take(16).any(|&byte| byte == 0) => {
                return refuse("a binary file, or UTF-16 without a byte-order mark");
            }
            _ => (Encoding::Utf8, 0),
        };
        self.encoding = Some(encoding);
        self.undecoded.drain(..mark);
        Ok(())
    }

    fn decode_utf16(&mut self, big_endian: bool) {
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let mut units: Vec<u16> = self.undecoded.as_chunks().0.iter().map(|&b| unit(b)).collect();
        // The first half of a surrogate pair waits for its second.
        units.pop_if(|last| (0xd800..0xdc00).contains(last));
        self.text.extend(String::from_utf16_lossy(&units).bytes());
        self.undecoded.drain(..2 * units.len());
        if self.at_end && !self.undecoded.is_empty() {
            self.text.extend("\u{fffd}".bytes());
        }
    }
}

/// The whole of a definition file, decoded, with every line ending in `\n`.
pub(crate) fn read_text(path: &Path, limit: Size) -> Result<String> {
    let mut lines = Lines::open(path)?;
    let too_large = format!("{} is larger than the limit of {limit}", lines.name);
    let mut text = String::new();
    while !lines.at_end {
        lines.refill()?;
        while let Some(line) = lines.next() {
            let fits = |bytes: &&[u8]| Size((text.len() + bytes.len()) as u64) <= limit;
            let bytes = line.bytes.filter(fits).ok_or_else(|| Error::invalid(&too_large))?;
            text.push_str(&String::from_utf8_lossy(bytes));
            text.push('\n');
        }
    }
    Ok(text)
}

/// Hands `visit` each line as it arrives, for as long as it returns `true`.
pub(crate) fn for_each_line(
    stream: impl Read + Send,
    name: &str,
    mut visit: impl FnMut(&str) -> Result<bool>,
) -> Result<()> {
    let mut lines = Lines::new(stream, name);
    while !lines.at_end {
        lines.refill()?;
        while let Some(Line { number, bytes }) = lines.next() {
            let too_long = || Error::invalid(format!("{name}, line {number}: {}", overlong()));
            if !visit(&String::from_utf8_lossy(bytes.ok_or_else(too_long)?))? {
                return Ok(());
            }
        }
    }
    Ok(())
}

pub(super) fn overlong() -> String {
    format!("the line is longer than the limit of {} MiB: split it", MAX_LINE >> 20)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Hands out a few bytes at a time, as a slow pipe does.
    struct Trickle<'a>(&'a [u8], usize);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let count = buffer.len().min(self.1);
            self.0.read(&mut buffer[..count])
        }
    }

    fn split(bytes: &[u8], step: usize) -> Result<Vec<Option<String>>> {
        let (mut lines, mut found) = (Lines::new(Trickle(bytes, step), "test"), Vec::new());
        while !lines.at_end {
            lines.refill()?;
            while let Some(line) = lines.next() {
                found.push(line.bytes.map(|bytes| String::from_utf8_lossy(bytes).into_owned()));
                assert_eq!(line.number, found.len() as u64);
            }
        }
        Ok(found)
    }

    #[test]
    fn encodings_and_line_ends_agree_however_reads_are_cut() {
        let expected = ["a𝄞", "", "é b", "c"].map(|line| Some(line.to_owned()));
        for end in ["\n", "\r\n", "\r"] {
            let text = ["\u{feff}a𝄞", "", "é b", "c"].join(end);
            let utf16 = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
            let files: [Vec<u8>; 4] = [
                text.clone().into(),
                (text[3..].to_owned() + end).into(),
                utf16(u16::to_le_bytes),
                utf16(u16::to_be_bytes),
            ];
            for (file, step) in files.iter().flat_map(|file| [1, 3, 99].map(|step| (file, step))) {
                assert_eq!(split(file, step).unwrap(), expected, "{file:?} by {step}");
            }
        }
    }

    #[test]
    fn an_overlong_line_keeps_its_place() {
        let file = [b"a\n", &vec![b'7'; MAX_LINE + READ_SIZE * 2][..], b"\r\nb"].concat();
        let expected = [Some("a".to_owned()), None, Some("b".to_owned())];
        assert_eq!(split(&file, usize::MAX).unwrap(), expected);
    }

    #[test]
    fn files_that_are_not_text_are_named() {
        assert!(split(b"1\0 \x002\0", 99).unwrap_err().to_string().contains("UTF-16"));
        assert!(split(b"PK\x03\x04..", 99).unwrap_err().to_string().contains("spreadsheet"));
    }
}
