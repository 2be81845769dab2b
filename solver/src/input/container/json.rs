//! Finds the states in a JSON value of any shape.
//!
//! An object with a field for the state is one record. Any other value is searched, and the goal
//! or event that an object gives holds for all the records within it.

use std::borrow::Cow;
use std::mem::{self, discriminant};

use serde_json::{Map, Value};

use super::row::{self, Cell};
use super::schema::Schema;
use super::timer;
use crate::input::premises::puzzle_named;
use crate::input::record::{Assumption, Premise, Record, shared_name};
use crate::input::role::Role;
use crate::input::text::small_number;
use crate::input::{Look, Reader, counted, quote};

/// What a value holds.
#[derive(Default)]
pub(super) struct Contents {
    pub records: Vec<Record>,
    /// Premises that have met no record yet.
    pub premises: Vec<Premise>,
}

impl Contents {
    fn of(records: Vec<Record>) -> Self {
        Self { records, premises: Vec::new() }
    }

    /// Whether it has neither a record nor a goal for the records after it.
    pub(super) fn is_empty(&self) -> bool {
        self.records.is_empty() && self.premises.iter().all(|(role, _)| *role != Role::Goal)
    }

    /// Gives each record the premises that it does not state for itself.
    fn settled(mut self) -> Self {
        if !self.records.is_empty() {
            for premise in self.premises.drain(..) {
                for Record { premises, .. } in &mut self.records {
                    let is_stated =
                        premise.0 != Role::Kind && premises.iter().any(|own| own.0 == premise.0);
                    if !is_stated && premises.len() < MAX_PREMISES {
                        premises.push(premise.clone());
                    }
                }
            }
        }
        self
    }
}

/// No record needs more, and a bound keeps records times premises within memory.
const MAX_PREMISES: usize = 16;

/// `wanted` is the field that the user has named as the state's.
pub(super) fn search<S>(value: &Value, wanted: Option<&str>, reader: &dyn Reader<S>) -> Contents {
    Search { wanted, reader }.value(value)
}

pub(super) fn no_state(wanted: Option<&str>) -> String {
    match wanted {
        Some(name) => format!("this JSON value has no field {}", quote(name)),
        None => "found no state in this JSON value: call its field `state`, or pass --column NAME"
            .to_owned(),
    }
}

struct Search<'a, S> {
    wanted: Option<&'a str>,
    reader: &'a dyn Reader<S>,
}

impl<S> Search<'_, S> {
    fn value(&self, value: &Value) -> Contents {
        match value {
            Value::Object(object) => self.object(object),
            Value::Array(items) => self.list(value, items),
            Value::String(_) if self.look(value) >= Look::Flawed => {
                Contents::of(vec![record(value)])
            }
            Value::Number(_) if self.look(value) == Look::Whole => {
                Contents::of(vec![record(value)])
            }
            _ => Contents::default(),
        }
    }

    /// How a value looks as a state. Where the user has named a field, nothing else is one.
    fn look(&self, value: &Value) -> Look {
        let is_open = self.wanted.is_none() && is_flat(value, 3);
        if is_open { row::look(&text(value), self.reader) } else { Look::Prose }
    }

    fn list(&self, list: &Value, items: &[Value]) -> Contents {
        let look = self.look(list);
        let is_one = |item: &Value| self.look(item) == Look::Whole;
        // A board after a number would pass for a numbered row.
        if look == Look::Whole && (self.reader.profile().has_moves || !items.iter().any(is_one)) {
            return Contents::of(vec![record(list)]);
        }
        let found: Vec<Contents> = items.iter().map(|item| self.value(item)).collect();
        let holding: Vec<&Value> = (items.iter().zip(&found))
            .filter_map(|(item, found)| (!found.records.is_empty()).then_some(item))
            .collect();
        let is_alike = |item: &Value| {
            item.is_null()
                || holding.iter().take(1).all(|it| discriminant(*it) == discriminant(item))
        };
        let is_row = !items.iter().all(is_alike) || holding.len() == 1 && holding[0].is_string();
        let is_cell =
            |(item, found): (&Value, &Contents)| is_flat(item, 2) && found.records.len() <= 1;
        if holding.is_empty() && look >= Look::Flawed {
            return Contents::of(vec![record(list)]);
        }
        if !holding.is_empty() && is_row && items.len() > 1 && items.iter().zip(&found).all(is_cell)
        {
            let cells = items.iter().map(|item| Cell::new(text(item).into_owned(), self.reader));
            return Contents::of(row::records(cells.collect(), false, self.reader));
        }
        let mut all = Contents::default();
        let is_list = !holding.is_empty() && (!is_row || holding.len() > 1);
        for (item, mut found) in items.iter().zip(found) {
            // Among states, an item that has none is a bad one, and keeps its place.
            if is_list && found.is_empty() {
                let flat = is_flat(item, 3) && self.wanted.is_none();
                found.records.push(if flat {
                    record(item)
                } else {
                    Record::new(Err(no_state(self.wanted)))
                });
            }
            all.records.append(&mut found.records);
            all.premises.extend(found.premises.into_iter().take(MAX_PREMISES - all.premises.len()));
        }
        all.settled()
    }

    fn object(&self, object: &Map<String, Value>) -> Contents {
        if let Some(records) = timer::sessions(object).filter(|_| self.wanted.is_none()) {
            return Contents::of(records);
        }
        if let Some(state) = self.reader.object(object).filter(|_| self.wanted.is_none()) {
            return Contents::of(vec![Record::new(state)]);
        }
        if let Some(rows) = rows_of_frame(object) {
            return self.value(&rows);
        }
        let (mut names, mut values) = (Vec::new(), Vec::new());
        let mut faces = Vec::new();
        for (name, value) in object.iter().filter(|(_, value)| !value.is_null()) {
            if self.reader.is_part(name, "") && self.reader.is_part(name, &text(value)) {
                faces.push(format!("{name}: {}", text(value).replace('\n', " ")));
            }
            names.push(name.clone());
            values.push(value);
        }
        let whole = Value::from(faces.join("\n"));
        if faces.len() > 1 && !object.contains_key("state") {
            names.push("state".to_owned());
            values.push(&whole);
        }
        let profile = self.reader.profile();
        let mut schema = match Schema::new(&names, self.wanted, profile) {
            Ok(schema) => schema,
            Err(reason) => return Contents::of(vec![Record::new(Err(reason))]),
        };
        // Fields such as `scramble1` to `scramble5` are five states, and not the cells of one.
        schema.states.retain(|(fields, _)| {
            fields.len() == 1
                || Some(fields.len()) == profile.cells
                    && self.look(values[fields[0]]) < Look::Flawed
        });
        // `rows` and `puzzle` may hold the states themselves.
        schema.premises.retain(|(role, fields)| {
            let value = values[fields[0]];
            match role {
                Role::Kind | Role::Width | Role::Height => is_flat(value, 0),
                _ => true,
            }
        });
        let cell = |at: usize| field_text(values[at], schema.roles[at]);
        let own = (!schema.states.is_empty()).then(|| self.own_record(&schema, &values));
        let is_state = |record: &Record| {
            let looks_right = |state: &String| row::look(state, self.reader) >= Look::Move;
            schema.is_certain || record.state.as_ref().is_ok_and(looks_right)
        };
        let mut within = match &own {
            Some(own) if is_state(own) => self.settings(&schema, &values),
            _ => self.fields(&schema, &names, &values),
        };
        if within.records.is_empty() {
            within.records.extend(own);
        }
        let mut premises = schema.premises(&cell, profile);
        premises.append(&mut within.premises);
        premises.truncate(MAX_PREMISES);
        Contents { records: within.records, premises }.settled()
    }

    fn own_record(&self, schema: &Schema, values: &[&Value]) -> Record {
        let mut record = schema.record(|at| field_text(values[at], schema.roles[at]), self.reader);
        record.premises.clear();
        record.name = record.name.filter(|_| schema.label.is_some_and(|at| is_flat(values[at], 0)));
        if schema.states.iter().any(|(fields, _)| fields.len() == 1 && values[fields[0]].is_f64())
            && schema.is_certain
        {
            record.state =
                Err("the state is too long for a JSON number: put it in quotes".to_owned());
        }
        record
    }

    /// The premises in the objects that stand beside a state, such as `"options": {"goal": …}`.
    fn settings(&self, schema: &Schema, values: &[&Value]) -> Contents {
        let others = values
            .iter()
            .zip(&schema.roles)
            .filter(|(value, role)| value.is_object() && role.is_none());
        let premises = others.flat_map(|(value, _)| self.value(value).premises);
        Contents { records: Vec::new(), premises: premises.collect() }
    }

    /// Searches the fields of an object that names no state.
    fn fields(&self, schema: &Schema, names: &[String], values: &[&Value]) -> Contents {
        let is_other = |at: usize| match schema.roles[at] {
            Some(Role::Goal | Role::End | Role::Solution | Role::Size | Role::Event) => true,
            Some(Role::Label | Role::Remark) => is_flat(values[at], 1),
            _ => false,
        };
        let mut found: Vec<(usize, Contents)> = (0..values.len())
            .filter(|&at| !is_other(at))
            .map(|at| (at, self.value(values[at])))
            .collect();
        let is_state =
            |(at, found): &&(usize, Contents)| found.records.len() == 1 && is_flat(values[*at], 3);
        let states = found.iter().filter(is_state).count();
        let label = schema.label.map(|at| values[at]).filter(|label| is_flat(label, 0));
        if states > 1 && label.is_some() {
            return Contents::of(vec![Record::new(Err(schema.ambiguous()))]);
        }
        let mut all = Contents::default();
        for (at, found) in &mut found {
            let (name, value) = (&names[*at], values[*at]);
            // In a map from names to scrambles, one move is a scramble too.
            if states > 0 && label.is_none() && self.look(value) == Look::Move {
                found.records = vec![record(value)];
            }
            if let [only @ Record { name: None, .. }] = &mut found.records[..] {
                only.name =
                    Some(label.map_or_else(|| name.clone(), |label| shared_name(&text(label))));
            }
            for record in found.records.iter_mut().filter(|_| is_flat(value, 3)) {
                record.assumption = record.assumption.or(Some(Assumption::OddName));
            }
            // States may be filed under their event, but 222 also follows 221.
            let is_numbered = || {
                small_number(name).is_some()
                    && *at > 0
                    && small_number(&names[*at - 1]).map(|last| last + 1) == small_number(name)
            };
            let events = [name.as_str()].into_iter().filter(|_| !is_numbered());
            for event in events.chain(label.and_then(Value::as_str)) {
                if !found.records.is_empty()
                    && puzzle_named(event, self.reader.profile().has_moves).is_some()
                {
                    found.premises.push((Role::Kind, event.into()));
                }
            }
            let mut found = mem::take(found).settled();
            all.records.append(&mut found.records);
            all.premises.append(&mut found.premises);
        }
        let count = schema.roles.iter().position(|&role| role == Some(Role::Count));
        if let Some(count) = count.and_then(|at| values[at].as_u64())
            && states == 0
            && ![0, count].contains(&(all.records.len() as u64))
        {
            let found = counted(all.records.len(), "instance");
            let reason =
                format!("the count is {count}, but there are {found}: correct it, or remove it");
            all.records.push(Record::new(Err(reason)));
        }
        all
    }
}

/// The rows of a data frame that pandas has written with its column names apart.
fn rows_of_frame(object: &Map<String, Value>) -> Option<Value> {
    let (names, rows) = (object.get("columns")?.as_array()?, object.get("data")?.as_array()?);
    let row = |row: &Value| {
        let names = names.iter().map(|name| shared_name(&text(name)));
        Some(Value::Object(names.zip(row.as_array()?.iter().cloned()).collect()))
    };
    rows.iter().map(row).collect::<Option<Vec<_>>>().map(Value::Array)
}

fn record(value: &Value) -> Record {
    Record::new(Ok(text(value).into_owned()))
}

fn text(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::Borrowed)
}

/// A field's text. An event may be an object, with its name as `id`.
fn field_text(value: &Value, role: Option<Role>) -> Cow<'_, str> {
    let name = value.get("id").or(value.get("name")).filter(|_| role == Some(Role::Event));
    text(name.unwrap_or(value))
}

/// Whether a value has no objects, and lists no more than `depth` deep.
fn is_flat(value: &Value, depth: usize) -> bool {
    match value {
        Value::Object(_) => false,
        Value::Array(items) => depth > 0 && items.iter().all(|item| is_flat(item, depth - 1)),
        _ => true,
    }
}
