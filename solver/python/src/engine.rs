//! The library's `Toolkit`, with a worker to run it.

use std::iter;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use patdb::{Error, Input, Settings, Store, Toolkit, available_threads, default_folder};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict};
use serde_json::json;

use crate::input::{self, Own, Source};
use crate::output::{Entries, Page, array, exception, json};
use crate::worker::Worker;

/// Scrambles are handed over at least this often.
const PAGE_TIME: Duration = Duration::from_millis(20);

type Pages = Box<dyn Iterator<Item = Result<Page, Error>> + Send>;

/// An open puzzle that serves one call at a time. A method that gives many records only starts
/// them, and `next_page` then gives them.
#[pyclass(frozen, module = "patdb._core")]
pub(crate) struct Engine {
    toolkit: Toolkit,
    store: Store,
    session: Mutex<(Worker, Option<Pages>)>,
}

impl Engine {
    /// Waiting for the lock would hold up the GIL, which its holder needs.
    fn session(&self) -> PyResult<MutexGuard<'_, (Worker, Option<Pages>)>> {
        self.session.try_lock().map_err(|_| PyRuntimeError::new_err("the engine is in use"))
    }

    /// Runs `work` on the toolkit with the caller's `own` heuristics, and on the source's instances.
    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        (source, own): (Option<Source>, Vec<Own>),
        work: impl FnOnce(&Toolkit, Option<Input>) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let (worker, _) = &mut *self.session()?;
        let own = own.into_iter().map(|own| input::heuristic(own, &worker.caller));
        let toolkit = own.fold(self.toolkit.clone(), Toolkit::with_heuristic);
        let input = source.map(|source| source.open(&worker.caller));
        worker.run(py, move || work(&toolkit, input))
    }

    /// The same, where there is always a source.
    fn run_on<T: Send + 'static>(
        &self,
        py: Python<'_>,
        (source, own): (Source, Vec<Own>),
        work: impl FnOnce(&Toolkit, Input) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        self.run(py, (Some(source), own), |it, input| work(it, input.expect("there is a source")))
    }

    fn start(&self, pages: Pages) -> PyResult<()> {
        self.session().map(|mut session| session.1 = Some(pages))
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(
        py: Python<'_>,
        name: String,
        settings: &str,
        tables: Option<PathBuf>,
        threads: Option<i128>,
        console: Py<PyAny>,
    ) -> PyResult<Self> {
        let mut settings: Settings = input::options(settings)?;
        let threads = match threads {
            None => available_threads(),
            Some(threads @ 1..=4096) => threads as usize,
            Some(_) => return Err(PyValueError::new_err("threads must be from 1 to 4096")),
        };
        let mut worker = Worker::new(threads, console)?;
        let store = Store::new(tables.map_or_else(default_folder, Ok).map_err(exception)?);
        let store = store.with_monitor(worker.monitor().clone()).with_threads(threads);
        settings.store = Some(store.clone());
        let toolkit = worker.run(py, move || Toolkit::open(&name, &settings))?;
        Ok(Self { toolkit, store, session: Mutex::new((worker, None)) })
    }

    /// Whether it has come through a fork, and so cannot work.
    fn is_inherited(&self) -> PyResult<bool> {
        Ok(self.session()?.0.is_inherited())
    }

    /// Ends the call, and waits at most so long for its work to stop. Returns whether that has.
    fn settle(&self, py: Python<'_>, milliseconds: u64) -> PyResult<bool> {
        let (worker, pages) = &mut *self.session()?;
        *pages = None;
        Ok(worker.settle(py, Duration::from_millis(milliseconds)))
    }

    fn next_page<'py>(&self, blank: Bound<'py, PyDict>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let (worker, pages) = &mut *self.session()?;
        let Some(mut rest) = pages.take() else { return Ok(None) };
        let (page, rest) = worker.run(blank.py(), move || Ok((rest.next().transpose()?, rest)))?;
        *pages = Some(rest);
        page.map(|page| page.into_python(&blank)).transpose()
    }

    fn facts(&self) -> String {
        let it = &self.toolkit;
        json(&json!({ "name": it.name(), "moves": it.moves(), "methods": it.methods() }))
    }

    fn heuristics(&self, py: Python<'_>) -> PyResult<String> {
        self.run(py, Default::default(), |toolkit, _| Ok(json(&toolkit.heuristics())))
    }

    /// Returns the blank answer.
    fn solve(
        &self,
        py: Python<'_>,
        source: Source,
        own: Vec<Own>,
        options: &str,
    ) -> PyResult<String> {
        let options = input::options(options)?;
        let answers = self.run_on(py, (source, own), move |it, input| it.solve(input, &options))?;
        let blank = json(answers.blank());
        self.start(Box::new(answers.pages(Vec::push).map(|page| page.map(Page::Answers))))?;
        Ok(blank)
    }

    fn check(
        &self,
        py: Python<'_>,
        source: Source,
        own: Vec<Own>,
        options: &str,
        answers: Option<PathBuf>,
    ) -> PyResult<()> {
        let (options, answers) = (input::options(options)?, answers.map(|it| Input::files([it])));
        let verdicts =
            self.run_on(py, (source, own), move |it, input| it.check(input, answers, &options))?;
        self.start(Box::new(verdicts.pages(Vec::push).map(|page| Ok(Page::Json(json(&page?))))))
    }

    fn scramble(&self, py: Python<'_>, options: &str) -> PyResult<()> {
        let options = input::options(options)?;
        let mut drawn = self.run(py, Default::default(), move |it, _| it.scramble(&options))?;
        self.start(Box::new(iter::from_fn(move || {
            let (started, first) = (Instant::now(), drawn.next()?);
            let more = iter::from_fn(|| (started.elapsed() < PAGE_TIME).then(|| drawn.next())?);
            let page: Result<Vec<_>, _> = iter::once(first).chain(more).collect();
            Some(page.map(|page| Page::Json(json(&page))))
        })))
    }

    fn estimate<'py>(
        &self,
        py: Python<'py>,
        source: Source,
        own: Vec<Own>,
        spec: Option<String>,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let values =
            self.run_on(py, (source, own), move |it, input| it.estimate(input, spec.as_deref()))?;
        Ok(array(py, values.into_iter().map(|h| h.map_or(-1, i64::from))))
    }

    /// Returns the cells of all the states, and how many each has.
    fn cells<'py>(
        &self,
        py: Python<'py>,
        source: Source,
    ) -> PyResult<(Bound<'py, PyByteArray>, usize)> {
        let states = self.run_on(py, (source, Vec::new()), Toolkit::cells)?;
        let width = states.first().map_or(0, Vec::len);
        Ok((array(py, states.into_iter().flatten().map(i64::from)), width))
    }

    fn compare(
        &self,
        py: Python<'_>,
        source: Option<Source>,
        own: Vec<Own>,
        options: &str,
        per: String,
    ) -> PyResult<String> {
        let options = input::options(options)?;
        self.run(py, (source, own), move |toolkit, input| {
            let it = toolkit.compare(input, &options, &mut Err)?;
            let per_heuristic: Vec<_> = it.per_heuristic().collect();
            let rows = match &*per {
                "instance" => json!(it.per_instance().collect::<Vec<_>>()),
                "iteration" => json!(it.per_iteration().collect::<Vec<_>>()),
                _ => json!(per_heuristic),
            };
            let tables: Vec<_> = iter::once(it.summary()).chain(it.prediction_summary()).collect();
            let overestimates = per_heuristic.iter().filter_map(|row| row.overestimates());
            let warnings: Vec<_> = it.unsolvable().chain(overestimates.map(str::to_owned)).collect();
            let (plots, seed) = (it.plots()?, it.seed);
            Ok(json(&json!({ "rows": rows, "tables": tables, "plots": plots, "warnings": warnings, "seed": seed })))
        })
    }

    fn tune(&self, py: Python<'_>, source: Option<Source>, options: &str) -> PyResult<String> {
        let options = input::options(options)?;
        self.run(py, (source, Vec::new()), move |it, input| Ok(json(&it.tune(input, &options)?)))
    }

    /// Returns the record, and why it stops short if it does.
    fn census(&self, py: Python<'_>, max_depth: &str) -> PyResult<(String, Option<String>)> {
        let patdb::Limits { max_depth, .. } = input::options(max_depth)?;
        let census =
            self.run(py, Default::default(), move |it, _| it.census(max_depth, &mut drop))?;
        Ok((json(&census), census.error))
    }

    /// Returns the record, the picture as text, and the diagram.
    fn apply(&self, py: Python<'_>, source: Option<Source>, moves: String) -> PyResult<String> {
        self.run(py, (source, Vec::new()), move |toolkit, input| {
            let end = toolkit.apply(input, &moves)?;
            Ok(json(&(end.record(), end.draw(false), end.diagram())))
        })
    }

    fn generate(
        &self,
        py: Python<'_>,
        spec: Option<String>,
        method: String,
        force: bool,
    ) -> PyResult<String> {
        self.run(py, Default::default(), move |toolkit, _| {
            Ok(json(&toolkit.generate_for(method.parse()?, spec.as_deref(), force)?))
        })
    }

    fn entries(&self, py: Python<'_>, path: PathBuf) -> PyResult<Entries> {
        let store = self.store.clone();
        self.run(py, Default::default(), move |_, _| {
            Toolkit::unpack_table(&store, &path).map(Entries)
        })
    }
}
