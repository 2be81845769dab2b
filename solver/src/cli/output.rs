//! The three formats: rows as JSON or CSV, and aligned tables for people.

use comfy_table::{CellAlignment, Table, presets};
use serde_json::Value;

use crate::input::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    /// One object to a line
    Json,
    /// A header row, then the same fields as in JSON
    Csv,
}

/// Turns JSON objects into lines. All of a command's objects have the same fields, in one order.
pub(super) struct Rows {
    format: Format,
    fields: Vec<&'static str>,
}

impl Rows {
    pub(super) fn new(format: Format, fields: &[&'static str]) -> Self {
        Self { format, fields: fields.to_vec() }
    }

    /// CSV's header row. The other formats have none.
    pub(super) fn header(&self) -> String {
        if self.format == Format::Csv { self.fields.join(",") + "\n" } else { String::new() }
    }

    /// Appends a row. A field that the object lacks is null.
    pub(super) fn write(&self, object: &Value, text: &mut String) {
        debug_assert!(self.format != Format::Text);
        if self.format == Format::Json {
            for (place, field) in self.fields.iter().enumerate() {
                let opening = if place == 0 { "{\"" } else { ",\"" };
                text.extend([opening, field, "\":", &object[field].to_string()]);
            }
            text.push_str("}\n");
        } else {
            let cells: Vec<String> =
                self.fields.iter().map(|field| csv_cell(&object[field])).collect();
            text.extend([&cells.join(","), "\n"]);
        }
    }

    /// The header and all the rows.
    pub(super) fn all(&self, objects: impl IntoIterator<Item = Value>) -> String {
        let mut text = self.header();
        objects.into_iter().for_each(|object| self.write(&object, &mut text));
        text
    }
}

/// A list is written as JSON. Text that a spreadsheet would run as a formula gets an apostrophe.
fn csv_cell(value: &Value) -> String {
    let text = match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{}", printable(text))
        }
        Value::String(text) => printable(text).into_owned(),
        other => other.to_string(),
    };
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// Aligns rows, of which the first is the header. The `figures` columns go to the right.
pub(super) fn aligned(rows: &[Vec<String>], figures: impl IntoIterator<Item = usize>) -> String {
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
