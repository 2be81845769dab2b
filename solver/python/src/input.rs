//! Python's values as the library takes them.

use std::io::Cursor;
use std::iter;
use std::path::PathBuf;
use std::sync::Arc;

use patdb::{Input, Item, OwnHeuristic};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString, PyTuple};
use serde::de::DeserializeOwned;

use crate::worker::Caller;

/// Reads options from JSON. An error names the option that is wrong.
pub(crate) fn options<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    let json: serde_json::Value =
        serde_json::from_str(json).map_err(|why| PyValueError::new_err(why.to_string()))?;
    serde_path_to_error::deserialize(json).map_err(|why| {
        let name =
            why.path().iter().rfind(|it| matches!(it, serde_path_to_error::Segment::Map { .. }));
        PyValueError::new_err(format!(
            "{}: {}",
            name.map_or(String::new(), ToString::to_string),
            why.inner()
        ))
    })
}

/// `patdb._input.Source`, of which just one of the first four fields is set.
#[derive(FromPyObject)]
pub(crate) struct Source {
    state: Option<String>,
    path: Option<PathBuf>,
    text: Option<String>,
    chunks: Option<Py<PyAny>>,
    column: Option<String>,
}

impl Source {
    pub(crate) fn open(self, caller: &Caller) -> Input {
        let input = match self {
            Self { state: Some(state), .. } => Input::state(state),
            Self { path: Some(path), .. } => Input::files([path]),
            Self { chunks: Some(chunks), .. } => {
                let (caller, chunks) = (caller.clone(), Arc::new(chunks));
                Input::lists(iter::from_fn(move || {
                    let chunks = Arc::clone(&chunks);
                    let next = move |py: Python<'_>| {
                        chunks.bind(py).try_iter()?.next().map(|chunk| items(&chunk?)).transpose()
                    };
                    caller.ask(next).transpose()
                }))
            }
            Self { text, .. } => Input::stream("the text", Cursor::new(text.unwrap_or_default())),
        };
        self.column.into_iter().fold(input, Input::column)
    }
}

/// A solution, a length and a heuristic's value.
type Claims = (Option<String>, Option<String>, Option<String>);

/// The instances of a `patdb._input.Chunk`.
fn items(chunk: &Bound<'_, PyAny>) -> PyResult<Vec<Item>> {
    let (states, width, claims): (Bound<'_, PyAny>, usize, Option<Vec<Claims>>) =
        chunk.extract()?;
    let items: Vec<Item> = if let Ok(array) = states.cast::<PyBytes>() {
        let cells = array.as_bytes().as_chunks().0.iter().copied().map(i32::from_ne_bytes);
        Item::rows(&cells.collect::<Vec<_>>(), width)
    } else {
        let plain = chunk.py().import("patdb._input")?.getattr("plain")?;
        let convert =
            |state: Bound<'_, PyAny>| item(&state).or_else(|_| item(&plain.call1((&state,))?));
        states.cast::<PyList>()?.iter().map(convert).collect::<PyResult<_>>()?
    };
    let Some(claims) = claims else { return Ok(items) };
    let claim = |(item, (solution, length, h)): (Item, Claims)| item.claiming(solution, length, h);
    Ok(items.into_iter().zip(claims).map(claim).collect())
}

/// A string, or a list or tuple of small whole numbers.
fn item(state: &Bound<'_, PyAny>) -> PyResult<Item> {
    if let Ok(text) = state.cast::<PyString>() {
        return Ok(text.to_str()?.to_owned().into());
    } else if !state.is_instance_of::<PyTuple>() {
        state.cast::<PyList>()?;
    }
    Ok(state.extract::<Vec<i32>>()?.into())
}

/// A heuristic's name, whether it is admissible and batched, and a function from a list of tuples of
/// cells to a list of numbers.
pub(crate) type Own = (String, bool, bool, Py<PyAny>);

pub(crate) fn heuristic((name, admissible, batched, values): Own, caller: &Caller) -> OwnHeuristic {
    let (caller, values) = (caller.clone(), Arc::new(values));
    let mut own = OwnHeuristic::new(name, move |states| {
        let (values, states) = (Arc::clone(&values), states.to_vec());
        caller.ask(move |py| {
            let states = states.into_iter().map(|cells| PyTuple::new(py, cells));
            values.call1(py, (states.collect::<PyResult<Vec<_>>>()?,))?.extract(py)
        })
    });
    (own.admissible, own.batched) = (admissible, batched);
    own
}
