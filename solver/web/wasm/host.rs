//! The one store of tables, and what it tells the worker while a request runs.

use std::cell::RefCell;
use std::collections::HashSet;

use patdb::{Activity, Event, Monitor, Size, Store, Table};
use serde_json::json;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = patdbHost)]
extern "C" {
    fn report(news: &str);
    fn keep(description: &str, bytes: Vec<u8>);
}

thread_local! {
    static STORE: Store = Store::in_memory().with_monitor(Monitor::new(observe));
    static ACTIVITY: RefCell<Activity> = RefCell::default();
    static NOTES: RefCell<Vec<String>> = RefCell::default();
    /// The keys of the tables that the page has.
    static KEPT: RefCell<HashSet<String>> = RefCell::default();
}

pub(crate) fn store() -> Store {
    STORE.with(Store::clone)
}

pub(crate) fn insert(table: Table) {
    KEPT.with_borrow_mut(|kept| kept.insert(key(&table)));
    store().insert(table);
}

/// The notes since the last call.
pub(crate) fn take_notes() -> Vec<String> {
    NOTES.take()
}

pub(crate) fn hand_over_new_tables() {
    for table in store().tables_in_memory() {
        let (key, about) = (key(&table), table.blueprint());
        if KEPT.with_borrow_mut(|kept| kept.insert(key.clone()))
            && let Ok(bytes) = table.to_bytes()
        {
            let size = Size(about.bytes).to_string();
            let description = json!({ "key": key, "puzzle": about.puzzle, "pattern": about.pattern, "size": size });
            keep(&description.to_string(), bytes);
        }
    }
}

fn key(table: &Table) -> String {
    let it = table.blueprint();
    format!("{}; {}; {}; {}; {}", it.puzzle, it.pattern, it.scheme, it.encoding, it.recipe)
}

fn observe(event: Event<'_>) {
    // Stop ends the worker, so a table that a long search has built cannot wait for its end.
    if let Event::Started { .. } = event {
        hand_over_new_tables();
    }
    let news = match event {
        Event::Note(text) => return NOTES.with_borrow_mut(|notes| notes.push(text.to_owned())),
        Event::Level { distance, count } => json!({ "kind": "level", "distance": distance, "count": count }),
        Event::Bounds { lower, upper, moves } => json!({ "kind": "bounds", "lower": lower, "upper": upper, "moves": moves }),
        _ => ACTIVITY.with_borrow_mut(|activity| {
            activity.update(event);
            json!({ "kind": "progress", "doing": activity.doing(), "fraction": activity.fraction() })
        }),
    };
    report(&news.to_string());
}
