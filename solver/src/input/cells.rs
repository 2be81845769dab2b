//! A row of a delimited table as its cells, with CSV's quoting.

use std::io::{Cursor, SeekFrom};

use csv::{Position, ReaderBuilder, StringRecord};

use super::is_space;

/// Splits one row at a time, so that each can be answered before the next has arrived.
#[derive(Debug)]
pub(super) struct Splitter {
    /// `None` is any run of spaces.
    delimiter: Option<char>,
    /// Kept from row to row, since it takes far longer to build than to run.
    parser: Box<csv::Reader<Cursor<String>>>,
    record: StringRecord,
}

impl Splitter {
    /// The delimiter is an ASCII character.
    pub(super) fn new(delimiter: Option<char>) -> Self {
        let parser = ReaderBuilder::new()
            .delimiter(delimiter.unwrap_or(' ') as u8)
            .has_headers(false)
            .flexible(true)
            .from_reader(Cursor::default());
        Self { delimiter, parser: Box::new(parser), record: StringRecord::new() }
    }

    /// The row's cells, trimmed. `None` if a quotation is left open.
    pub(super) fn split(&mut self, row: &str) -> Option<Vec<String>> {
        // People put a space after a delimiter, where CSV would no longer see a quotation.
        let row = match self.delimiter {
            Some(mark) => row.replace(&format!("{mark} \""), &format!("{mark}\"")),
            None => row.replace(is_space, " "),
        };
        // A closed row ends at the first of these line ends. An open quotation takes in both.
        let text = format!("{}\n\n", row.trim_start_matches(' '));
        let length = text.len() as u64;
        self.parser.seek_raw(SeekFrom::Start(0), Position::new()).ok()?;
        *self.parser.get_mut() = Cursor::new(text);
        let has_cells = self.parser.read_record(&mut self.record).ok()?;
        let cells = (self.record.iter())
            .map(|cell| cell.trim_matches(is_space).to_owned())
            .filter(|cell| self.delimiter.is_some() || !cell.is_empty());
        (!has_cells || self.parser.position().byte() < length).then(|| cells.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_is_split_for_itself() {
        let mut commas = Splitter::new(Some(','));
        assert_eq!(commas.split(r#"a, "b,""c""" ,,d"e"#).unwrap(), ["a", "b,\"c\"", "", "d\"e"]);
        assert_eq!(commas.split("a,\"b"), None);
        assert_eq!(commas.split("a,\"b\nc\n\"").unwrap(), ["a", "b\nc"]);
        assert!(commas.split("").unwrap().is_empty());
        assert_eq!(Splitter::new(None).split(" a\t \"b c\" ").unwrap(), ["a", "b c"]);
    }
}
