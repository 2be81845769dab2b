//! The formats: records as JSON or CSV, and tables for people and their papers.

use comfy_table::{CellAlignment, Table, presets};
use patdb::text::{csv_header, csv_row, printable};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Text,
    /// One object to a line
    Json,
    /// A header row, then the same fields as in JSON
    Csv,
    /// A table, for compare
    Markdown,
    /// A tabular, for compare
    Latex,
}

impl Format {
    /// CSV's header row for records like this one. The other formats have none.
    pub(crate) fn header(self, blank: &impl Serialize) -> String {
        if self == Self::Csv { csv_header(blank) } else { String::new() }
    }

    /// A record as a line of CSV, or else of JSON.
    pub(crate) fn row(self, record: &impl Serialize) -> String {
        match self {
            Self::Csv => csv_row(record),
            _ => serde_json::to_string(record).expect("records are plain data") + "\n",
        }
    }

    /// Whether it shows tables of cells, and not records.
    pub(crate) fn is_for_people(self) -> bool {
        !matches!(self, Self::Json | Self::Csv)
    }

    /// A table whose first row is the header, and whose columns but the first hold figures.
    pub(crate) fn table(self, rows: &[Vec<String>]) -> String {
        let figures = rows[0].len() - 1;
        let lines = |escape: fn(char) -> String, [start, separator, end]: [&str; 3]| {
            let cell = |cell: &String| printable(cell).chars().map(escape).collect::<String>();
            let line = |row: &Vec<String>| row.iter().map(cell).collect::<Vec<_>>().join(separator);
            let mut lines = rows.iter().map(|row| format!("{start}{}{end}\n", line(row)));
            (lines.next().unwrap_or_default(), lines.collect::<String>())
        };
        match self {
            Self::Markdown => {
                let (header, body) = lines(markdown_character, ["| ", " | ", " |"]);
                format!("{header}|:--|{}\n{body}", "--:|".repeat(figures))
            }
            Self::Latex => {
                let (header, body) = lines(latex_character, ["", " & ", r" \\"]);
                let (begin, rule) =
                    (format!(r"\begin{{tabular}}{{l{}}}", "r".repeat(figures)), r"\hline");
                format!("{begin}\n{rule}\n{header}{rule}\n{body}{rule}\n\\end{{tabular}}\n")
            }
            _ => aligned(rows, 1..),
        }
    }

    /// The header and all the rows.
    pub(crate) fn rows<R: Serialize + Default>(
        self,
        records: impl IntoIterator<Item = R>,
    ) -> String {
        let rows = records.into_iter().map(|record| self.row(&record));
        [self.header(&R::default())].into_iter().chain(rows).collect()
    }
}

fn markdown_character(c: char) -> String {
    if r"\|*_`<[&~$".contains(c) { format!(r"\{c}") } else { c.to_string() }
}

fn latex_character(c: char) -> String {
    match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!(r"\{c}"),
        '<' | '>' | '|' => format!("${c}$"),
        // After a row's end, these would be read as its options.
        '[' | '*' => format!("{{{c}}}"),
        '\\' => r"\textbackslash{}".to_owned(),
        '~' | '^' => format!(r"\{c}{{}}"),
        '≥' => r"$\geq$".to_owned(),
        '≤' => r"$\leq$".to_owned(),
        '±' => r"$\pm$".to_owned(),
        '×' => r"$\times$".to_owned(),
        _ => c.to_string(),
    }
}

/// Aligns rows, of which the first is the header. The `figures` columns go to the right.
pub(crate) fn aligned(rows: &[Vec<String>], figures: impl IntoIterator<Item = usize>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING);
    table.add_rows(rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
    table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
    for place in figures {
        let Some(column) = table.column_mut(place) else { break };
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt() + "\n"
}
