//! The library as the page's workers call it: a request in JSON, and a reply in JSON.
//!
//! `requests` answers them, and `host` tells the worker of progress and of new tables meanwhile.
//! `src/protocol.ts` has the same messages as TypeScript's types.

mod host;
mod requests;

use std::cell::RefCell;

use patdb::{Error, Settings, Size, Table, TableError, Toolkit};
use serde::Deserialize;
use serde_json::Value;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
struct Puzzle {
    name: String,
    settings: Settings,
}

thread_local! {
    /// The last puzzle, with the text that named it. It keeps its solvers for the next request.
    static OPEN: RefCell<Option<(String, Toolkit)>> = const { RefCell::new(None) };
}

/// Answers a request about a puzzle.
///
/// # Errors
/// The library's message, if the request cannot be carried out.
#[wasm_bindgen]
pub fn call(puzzle: &str, request: &str) -> Result<String, String> {
    let reply = || -> Result<Value, Error> {
        let Puzzle { name, settings } = parse(puzzle)?;
        let (memory, toolkit) = (settings.memory, open(puzzle, &name, settings)?);
        host::take_notes();
        parse::<requests::Request>(request)?.answer(&toolkit, memory.unwrap_or(Size(u64::MAX)))
    };
    let reply = reply();
    host::hand_over_new_tables();
    reply.map(|reply| reply.to_string()).map_err(|error| error.to_string())
}

/// Checks the bytes of a table's file, and puts it to use. Returns what is wrong with a damaged one.
///
/// # Errors
/// The library's message, if a table that may be sound cannot be used.
#[wasm_bindgen]
pub fn load(bytes: &[u8]) -> Result<Option<String>, String> {
    match Table::from_bytes(bytes) {
        Ok(table) => host::insert(table),
        Err(TableError::Damaged { reason, .. }) => return Ok(Some(reason)),
        Err(error) => return Err(error.to_string()),
    }
    Ok(None)
}

fn open(text: &str, name: &str, mut settings: Settings) -> Result<Toolkit, Error> {
    OPEN.with_borrow_mut(|open| {
        if let Some((_, toolkit)) = open.as_ref().filter(|(known, _)| known == text) {
            return Ok(toolkit.clone());
        }
        settings.store = Some(host::store());
        Ok(open.insert((text.to_owned(), Toolkit::open(name, &settings)?)).1.clone())
    })
}

fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Error> {
    let refusal = |why: serde_json::Error| Error::Invalid(why.to_string());
    // Through a value, a message has no place in a text that the user has never seen.
    T::deserialize(serde_json::from_str::<Value>(json).map_err(refusal)?).map_err(refusal)
}
