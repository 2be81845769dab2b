//! Records as rows of CSV.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::input::printable;

/// A record's fields, in their order.
pub fn fields(record: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(record) {
        Ok(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}

/// The line of CSV that names the fields of records like this one.
pub fn csv_header(record: &impl Serialize) -> String {
    line(fields(record).into_iter().map(|(name, _)| name))
}

/// A record as a line of CSV.
pub fn csv_row(record: &impl Serialize) -> String {
    line(fields(record).into_values().map(cell))
}

/// A list is written as JSON. Text that a spreadsheet would run as a formula gets an apostrophe.
fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{}", printable(&text))
        }
        Value::String(text) => printable(&text).into_owned(),
        other => other.to_string(),
    }
}

fn line(cells: impl Iterator<Item = String>) -> String {
    let mut row = Vec::new();
    // Many spreadsheets split at semicolons. The writer quotes a cell that has its comment mark.
    let mut writer =
        csv::WriterBuilder::new().comment(Some(b';')).buffer_capacity(256).from_writer(&mut row);
    writer.write_record(cells).expect("writing to memory cannot fail");
    drop(writer);
    String::from_utf8_lossy(&row).into_owned()
}
