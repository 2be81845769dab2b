//! The library's results as Python's values.

use std::io;

use patdb::{Error, Outcome, SolveRecord, Table, TableError};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict, PyList, PyString};
use pyo3::{IntoPyObjectExt, intern};
use serde::Serialize;

pub(crate) fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Invalid(_) | Error::Table(TableError::Unsupported(_)) => {
            PyValueError::new_err(message)
        }
        Error::Io { source, .. } | Error::Table(TableError::Io { source, .. }) => {
            io::Error::new(source.kind(), message).into()
        }
        Error::Table(
            TableError::OutOfMemory { .. } | TableError::TooLarge { resource: "memory", .. },
        ) => PyMemoryError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

pub(crate) fn json(records: &impl Serialize) -> String {
    serde_json::to_string(records).expect("records are plain data")
}

/// The memory of an array of `int64`.
pub(crate) fn array(py: Python<'_>, numbers: impl Iterator<Item = i64>) -> Bound<'_, PyByteArray> {
    PyByteArray::new(py, numbers.map(i64::to_ne_bytes).collect::<Vec<_>>().as_flattened())
}

/// A run of a stream's records.
pub(crate) enum Page {
    Answers(Vec<SolveRecord>),
    /// A list of any other records.
    Json(String),
}

impl Page {
    /// `blank` is the dictionary of which each answer starts as a copy.
    pub(crate) fn into_python<'py>(
        self,
        blank: &Bound<'py, PyDict>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = blank.py();
        match self {
            Self::Json(text) => loads(py, &text),
            Self::Answers(records) => {
                // Most answers name the same heuristic, and can share one string.
                let spec = records.last().and_then(|record| record.heuristic.as_deref());
                let spec = spec.map(|spec| (spec, PyString::new(py, spec)));
                let answers = records.iter().map(|record| answer(record, blank, spec.as_ref()));
                Ok(PyList::new(py, answers.collect::<PyResult<Vec<_>>>()?)?.into_any())
            }
        }
    }
}

fn loads<'py>(py: Python<'py>, json: &str) -> PyResult<Bound<'py, PyAny>> {
    py.import(intern!(py, "json"))?.call_method1(intern!(py, "loads"), (json,))
}

/// Going through JSON takes several times as long as solving an easy instance, so the usual answer,
/// one solution, is filled in directly. A test holds both kinds to the command line's rows.
fn answer<'py>(
    record: &SolveRecord,
    blank: &Bound<'py, PyDict>,
    usual_spec: Option<&(&str, Bound<'py, PyString>)>,
) -> PyResult<Bound<'py, PyDict>> {
    let py = blank.py();
    let answer = blank.get_type().call1((blank,))?.cast_into::<PyDict>()?;
    let is_usual = record.status == Outcome::Solved
        && record.solutions().is_empty()
        && record.stages().is_empty();
    if !is_usual {
        answer.update(loads(py, &json(record))?.cast()?)?;
        return Ok(answer);
    }
    macro_rules! fill {
        ($($field:ident: $value:expr),*) => {
            $(if let Some(value) = $value {
                answer.set_item(intern!(py, stringify!($field)), value.into_py_any(py)?)?;
            })*
        };
    }
    let moves = record.solution.as_deref().map(|moves| PyString::new(py, moves));
    let spec = record.heuristic.as_deref().map(|spec| match usual_spec {
        Some((usual, string)) if *usual == spec => string.clone(),
        _ => PyString::new(py, spec),
    });
    fill!(index: Some(record.index), name: &record.name, status: Some(intern!(py, "solved")));
    fill!(length: record.length, solution: &moves, optimal: record.optimal);
    fill!(heuristic: spec, generated: record.generated, expanded: record.expanded);
    fill!(seconds: record.seconds, lower_bound: record.lower_bound, digit: record.digit());
    fill!(best: &moves, upper_bound: record.upper_bound);
    untrack(&answer);
    Ok(answer)
}

/// Hides a dictionary of strings and numbers from the collector of cycles, as Python does with its
/// plain ones. Walking a growing list of answers again and again would take longer than solving them.
#[allow(unsafe_code)]
fn untrack(dictionary: &Bound<'_, PyDict>) {
    // SAFETY: the GIL is held, and the object is alive and of a type that the collector knows. Such
    // an object may be untracked at any time; at worst, a cycle that is made through it later leaks.
    unsafe { pyo3::ffi::PyObject_GC_UnTrack(dictionary.as_ptr().cast()) }
}

/// A table's entries, a byte each. An array that is made of them keeps this alive, and so the table.
#[pyclass(frozen, module = "patdb._core")]
pub(crate) struct Entries(pub Table);

#[pymethods]
impl Entries {
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (interface, bytes, is_read_only) = (PyDict::new(py), self.0.payload(), true);
        interface.set_item("version", 3)?;
        interface.set_item("typestr", "|u1")?;
        interface.set_item("shape", (bytes.len().min(self.0.blueprint().entries as usize),))?;
        interface.set_item("data", (bytes.as_ptr().expose_provenance(), is_read_only))?;
        Ok(interface)
    }
}
