//! What speedcubers' timers write around their scrambles.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::line::Kind;
use crate::input::record::Record;
use crate::input::role::Role;
use crate::input::text::small_number;
use crate::input::{Column, Look, is_space};

/// The first line of a text export names the timer in every language.
pub(super) fn opens_export(text: &str) -> bool {
    text.contains("csTimer")
}

/// Whether a line may belong to the summary above the solves, as `single` and `best: DNF` do.
pub(super) fn is_statistic(kind: &Kind<'_>) -> bool {
    match *kind {
        Kind::Nothing | Kind::Blank | Kind::Prose { .. } => true,
        Kind::State { label: Some(label), look, .. } => {
            small_number(label).is_none() && matches!(look, Look::Part | Look::Flawed)
        }
        _ => false,
    }
}

/// Skips a result: `9.50`, `1:02.34`, `(12.04+)`, `DNF(8.21)` or `9.50[a comment]`.
pub(super) fn without_time(text: &str) -> &str {
    let time = text.trim_start_matches(is_space);
    let end = time.find(|mark| is_space(mark) || mark == '[').unwrap_or(time.len());
    let word = time[..end].trim_start_matches('(');
    let figure = word.strip_prefix("DNF").unwrap_or(word);
    let is_figure = figure.chars().all(|c| c.is_ascii_digit() || ".:+=()s".contains(c));
    if !is_figure || figure.len() == word.len() && !word.contains('.') {
        return text;
    }
    let comment = time[end..].strip_prefix('[').and_then(|comment| comment.split_once(']'));
    comment.map_or(&time[end..], |(_, rest)| rest.strip_prefix(')').unwrap_or(rest))
}

/// Drops the `@2026-01-05 10:00:00` that may follow a scramble.
pub(super) fn without_date(text: &str) -> &str {
    text.find(" @").map_or(text, |date| &text[..date])
}

/// The solves in csTimer's JSON export, if this is one. A solve is a list with the scramble in its
/// second place, and each session's event is kept apart from it, in a string of JSON.
pub(super) fn sessions(export: &Map<String, Value>) -> Option<Vec<Record>> {
    let unpacked = |value: &Value| match value {
        Value::String(json) => serde_json::from_str(json).unwrap_or_default(),
        _ => value.clone(),
    };
    let number = |key: &str| key.strip_prefix("session").and_then(small_number);
    let mut sessions =
        export.iter().filter_map(|(key, solves)| Some((number(key)?, solves))).peekable();
    sessions.peek()?;
    let properties = export.get("properties").map(unpacked).unwrap_or_default();
    let settings = unpacked(&properties["sessionData"]);
    let mut records = Vec::new();
    for (number, solves) in sessions {
        let settings = &settings[number.to_string()];
        let event = settings["opt"]["scrType"].as_str().or(settings["scr"].as_str());
        let event = event.map(|event| (Role::Event, Arc::from(event)));
        for solve in unpacked(solves).as_array()? {
            let scramble = solve[1].as_str().filter(|_| solve[0].is_array())?;
            records.push(Record {
                column: Column::Scramble,
                premises: event.iter().cloned().collect(),
                ..Record::new(Ok(scramble.to_owned()))
            });
        }
    }
    Some(records)
}
