//! Instances as JSON objects, which is how `scramble --format json` prints them.

use serde_json::Value;

use super::columns::Row;
use super::{Column, is_space};

/// Whether a line starts an object, or a list of them.
pub(super) fn is_objects(text: &str) -> bool {
    let text = text.trim_start_matches(is_space);
    let body = text.strip_prefix('[').unwrap_or(text).trim_start().strip_prefix('{');
    body.is_some_and(|body| body.trim_start().starts_with('"') && body.contains(':'))
}

/// A row for each of a line's objects. A line that is not JSON gives one bad row.
pub(super) fn rows(text: &str) -> Vec<(Row, Column)> {
    match serde_json::from_str(text).unwrap_or_default() {
        Value::Array(objects) => objects.iter().map(row).collect(),
        object => vec![row(&object)],
    }
}

fn row(object: &Value) -> (Row, Column) {
    let field = |names: &[&str]| {
        names.iter().find_map(|name| object.get(name).filter(|value| !value.is_null()))
    };
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let state = field(&["state", "facelets"]);
    let column = if state.is_some() { Column::State } else { Column::Scramble };
    let state = match state.or_else(|| field(&["scramble"])) {
        None => Err("expected a JSON object on one line, with a `state` field".to_owned()),
        Some(number) if number.is_f64() => {
            Err("the state is too long for a JSON number: put it in quotes".to_owned())
        }
        Some(state) => Ok(text(state)),
    };
    (Row { name: field(&["id", "name"]).map(text), state }, column)
}
