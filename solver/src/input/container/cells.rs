//! A row of a delimited table as its cells, with CSV's quoting.

use std::collections::HashMap;
use std::io::{Cursor, SeekFrom};

use csv::{Position, ReaderBuilder, StringRecord};

use crate::input::is_space;

/// What may stand between cells, in the order in which they are tried. A space stands for any run
/// of spaces.
pub(super) const DELIMITERS: [char; 5] = ['\t', ',', ';', '|', ' '];
/// The bars of a table that is drawn with box characters.
const DRAWN_BARS: [char; 3] = ['│', '┃', '║'];

/// Whether splitting at a delimiter could give several cells.
pub(super) fn has_delimiter(row: &str, delimiter: char) -> bool {
    row.contains(delimiter) || delimiter == '|' && row.contains(DRAWN_BARS)
}

/// Splits one row at a time, so that each can be answered before the next has arrived.
#[derive(Default)]
pub(in crate::input) struct Splitter {
    /// A parser takes far longer to build than to run, so each delimiter's is kept.
    parsers: HashMap<char, csv::Reader<Cursor<String>>>,
    record: StringRecord,
}

impl Splitter {
    /// The row's cells, trimmed. `None` if a quotation is left open.
    pub(in crate::input) fn split(&mut self, row: &str, delimiter: char) -> Option<Vec<String>> {
        let row = match delimiter {
            ' ' => row.replace(is_space, " "),
            '|' => row.replace(DRAWN_BARS, "|"),
            _ => row.to_owned(),
        };
        // People put a space after a delimiter, where CSV would no longer see a quotation.
        let row = row.replace(&format!("{delimiter} \""), &format!("{delimiter}\""));
        // A closed row ends at the first of these line ends. An open quotation takes in both.
        let text = format!("{}\n\n", row.trim_start_matches(' '));
        let length = text.len() as u64;
        let parser = self.parsers.entry(delimiter).or_insert_with(|| {
            let mut builder = ReaderBuilder::new();
            builder.delimiter(delimiter as u8).has_headers(false).flexible(true);
            builder.from_reader(Cursor::default())
        });
        parser.seek_raw(SeekFrom::Start(0), Position::new()).ok()?;
        *parser.get_mut() = Cursor::new(text);
        let has_cells = parser.read_record(&mut self.record).ok()?;
        let cells = (self.record.iter())
            .map(|cell| cell.trim_matches(is_space).to_owned())
            .filter(|cell| delimiter != ' ' || !cell.is_empty());
        (!has_cells || parser.position().byte() < length).then(|| cells.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_is_split_for_itself() {
        let mut splitter = Splitter::default();
        let mut commas = |row| splitter.split(row, ',');
        assert_eq!(commas(r#"a, "b,""c""" ,,d"e"#).unwrap(), ["a", "b,\"c\"", "", "d\"e"]);
        assert_eq!(commas("a,\"b"), None);
        assert_eq!(commas("a,\"b\nc\n\"").unwrap(), ["a", "b\nc"]);
        assert!(commas("").unwrap().is_empty());
        assert_eq!(splitter.split(" a\t \"b c\" ", ' ').unwrap(), ["a", "b c"]);
    }
}
