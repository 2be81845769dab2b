//! Bytes to lines: encodings, line ends and the limit on a line's length.

use std::fs::File;
use std::io::{self, Read};
use std::iter;
use std::path::Path;

use encoding_rs::{Decoder, UTF_8};
use patdb_generator::Size;

use super::printable;
use crate::error::{Error, Result};

/// The longest line, in bytes of UTF-8.
pub(crate) const MAX_LINE: usize = 16 << 20;
const READ_SIZE: usize = 256 << 10;
/// A file that is not text has a zero byte among this many at its start.
const SIGNATURE: usize = 16;

/// One line, without its end. `text` is `None` if it is longer than [`MAX_LINE`].
pub(super) struct Line<'a> {
    pub number: u64,
    pub text: Option<&'a str>,
}

/// Splits a stream into lines. Taking lines and waiting for more are separate steps, so that the
/// caller can answer what it has before it waits.
pub(super) struct Lines<R> {
    source: R,
    pub name: String,
    /// Follows a byte-order mark. It is fed directly, because an adapter that looks ahead for the
    /// mark would keep a pipe's first line waiting if that is shorter than three bytes.
    decoder: Decoder,
    chunk: Vec<u8>,
    text: String,
    /// How many bytes came before `text`.
    passed: usize,
    /// Where the next line starts in `text`, and how far it is known to have no end.
    start: usize,
    scanned: usize,
    number: u64,
    after_carriage_return: bool,
    in_overlong_line: bool,
    pub at_end: bool,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(source: R, name: &str) -> Self {
        Self {
            source,
            name: printable(name).into_owned(),
            decoder: UTF_8.new_decoder(),
            chunk: vec![0; READ_SIZE],
            text: String::new(),
            passed: 0,
            start: 0,
            scanned: 0,
            number: 0,
            after_carriage_return: false,
            in_overlong_line: false,
            at_end: false,
        }
    }

    /// The next line among those already read.
    #[inline]
    pub(super) fn next(&mut self) -> Option<Line<'_>> {
        let bytes = self.text.as_bytes();
        loop {
            if self.after_carriage_return && self.start < self.text.len() {
                self.after_carriage_return = false;
                self.start += usize::from(bytes[self.start] == b'\n');
                self.scanned = self.start;
            }
            let found = memchr::memchr2(b'\n', b'\r', &bytes[self.scanned..]);
            let (start, end) = (self.start, found.map_or(self.text.len(), |at| self.scanned + at));
            let was_overlong = self.in_overlong_line;
            let is_overlong = was_overlong || end - start > MAX_LINE;
            if found.is_none() && !is_overlong && (!self.at_end || start == end) {
                self.scanned = end;
                return None;
            }
            self.after_carriage_return = bytes.get(end) == Some(&b'\r');
            self.start = end + usize::from(found.is_some());
            self.scanned = self.start;
            self.in_overlong_line = is_overlong && found.is_none();
            if !was_overlong {
                self.number += 1;
                let text = (!is_overlong).then(|| &self.text[start..end]);
                return Some(Line { number: self.number, text });
            }
            found?;
        }
    }

    /// Waits for one more read.
    pub(super) fn refill(&mut self) -> Result<()> {
        self.text.drain(..self.start);
        // The decoder touches all the spare room on every call, and a long line leaves a lot of it.
        self.text.shrink_to(2 * self.text.len() + 4 * READ_SIZE);
        self.passed = self.passed.saturating_add(self.start);
        (self.scanned, self.start) = (self.scanned - self.start, 0);
        let count = loop {
            match self.source.read(&mut self.chunk) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result.map_err(Error::io(format!("read {}", self.name)))?,
            }
        };
        self.at_end = count == 0;
        self.text.reserve(self.decoder.max_utf8_buffer_length(count).unwrap_or_default());
        let _ = self.decoder.decode_to_string(&self.chunk[..count], &mut self.text, self.at_end);
        self.refuse_binary()
    }

    fn refuse_binary(&self) -> Result<()> {
        let mut signature = self.text.bytes().take(SIGNATURE.saturating_sub(self.passed));
        let what = if self.passed == 0 && self.text.starts_with("PK\x03\x04") {
            "a spreadsheet or another zip archive"
        } else if signature.any(|byte| byte == 0) {
            "a binary file, UTF-32, or UTF-16 without a byte-order mark"
        } else {
            return Ok(());
        };
        Err(Error::invalid(format!("{} looks like {what}: save it as UTF-8 text", self.name)))
    }

    /// The next line, however long that takes to arrive. An overlong one is an error.
    fn wait_for_line(&mut self) -> Result<Option<String>> {
        loop {
            if let Some(Line { number, text }) = self.next() {
                return text.map(|text| Some(text.to_owned())).ok_or_else(|| {
                    Error::invalid(format!("{}, line {number}: {}", self.name, overlong()))
                });
            }
            if self.at_end {
                return Ok(None);
            }
            self.refill()?;
        }
    }
}

pub(super) fn open(path: &Path) -> Result<File> {
    let name = path.display().to_string();
    let unreadable = |why| Error::invalid(format!("cannot read {}: {why}", printable(&name)));
    if path.is_dir() {
        return Err(unreadable("it is a folder; name a file".to_owned()));
    }
    File::open(path).map_err(|why| unreadable(why.to_string()))
}

/// The whole of a definition file, decoded, with every line ending in `\n`.
pub(crate) fn read_text(path: &Path, limit: Size) -> Result<String> {
    let mut lines = Lines::new(open(path)?, &path.display().to_string());
    let mut text = String::new();
    while let Some(line) = lines.wait_for_line()? {
        if Size((text.len() + line.len()) as u64) > limit {
            let name = &lines.name;
            return Err(Error::invalid(format!("{name} is larger than the limit of {limit}")));
        }
        text.extend([&line, "\n"]);
    }
    Ok(text)
}

/// The lines of a stream, each as soon as it has arrived, without their ends.
///
/// The stream is read as instances are: it may be UTF-8, or UTF-16 with a byte-order mark, and its
/// lines may end in LF, CRLF or CR. A byte that fits no character becomes U+FFFD. `name` stands for
/// the stream in errors.
///
/// An error ends the lines. It comes if the stream cannot be read, is not text, or has a line of
/// more than 16 MiB.
pub fn lines(stream: impl Read + Send, name: &str) -> impl Iterator<Item = Result<String>> {
    owned_lines(stream, name)
}

/// As [`lines`], without borrowing the name.
pub(super) fn owned_lines<R: Read>(
    stream: R,
    name: &str,
) -> impl Iterator<Item = Result<String>> + use<R> {
    let mut lines = Some(Lines::new(stream, name));
    iter::from_fn(move || {
        let line = lines.as_mut()?.wait_for_line();
        if line.is_err() {
            lines = None;
        }
        line.transpose()
    })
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
                found.push(line.text.map(str::to_owned));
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
    fn a_short_first_line_is_given_before_any_more_is_read() {
        struct Silent;
        impl Read for Silent {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(io::ErrorKind::TimedOut.into())
            }
        }
        let found: Vec<_> = lines(b"R\n".chain(Silent), "test").map(Result::ok).collect();
        assert_eq!(found, [Some("R".to_owned()), None]);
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
