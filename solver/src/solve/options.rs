//! Which heuristic a solver uses, and where its tables live.

use std::path::PathBuf;

use etcetera::BaseStrategy;
use patdb_generator::internal::usable_memory;
use patdb_generator::{Size, Store};

use super::OwnHeuristic;
use crate::error::{Error, Result};
use crate::heuristic::{DEFAULT_MEMORY, Plan, family_sizes};
use crate::model::{Searchable, SetUp};

/// How to set up a [`Solver`](super::Solver) for a built-in puzzle. The default is what
/// `patdb solve` does with no flags.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) heuristic: Option<String>,
    pub(crate) memory: Option<Size>,
    pub(crate) store: Option<Store>,
    /// Whether to tell the user which tables are in use, and how to get stronger ones.
    pub(crate) advises: bool,
    /// The caller's own heuristic, if that is what `heuristic` names.
    pub(crate) own: Option<OwnHeuristic>,
}

impl Options {
    /// Uses exactly this heuristic, such as `max(misplaced,compress(pdb,4))`. Without one, `pdb`
    /// is used, and easy instances may be answered before its tables are built.
    pub fn heuristic(self, spec: impl Into<String>) -> Self {
        Self { heuristic: Some(spec.into()), ..self }
    }

    /// Bounds the total size of the tables, and sets the size of `pdb`, by default 256 MiB.
    pub fn memory(self, memory: Size) -> Self {
        Self { memory: Some(memory), ..self }
    }

    /// Keeps tables here. The default is the [`default_folder`].
    pub fn store(self, store: Store) -> Self {
        Self { store: Some(store), ..self }
    }

    pub(super) fn is_unchosen(&self) -> bool {
        self.heuristic.is_none() && self.memory.is_none()
    }

    pub(crate) fn open_store(&self) -> Result<Store> {
        self.store.clone().map_or_else(|| default_folder().map(Store::new), Ok)
    }

    /// The plan that the options name, whether or not its tables are built.
    pub(crate) fn plan<P: Searchable>(&self, puzzle: &P, store: &Store) -> Result<Plan<P::Term>> {
        let spec = self.heuristic.as_deref().unwrap_or(puzzle.default_spec());
        let size = self.memory.unwrap_or(DEFAULT_MEMORY);
        for size in family_sizes(spec, size) {
            puzzle.set_up(SetUp::Family(size), store.monitor())?;
        }
        let mut plan = Plan::resolve(spec, puzzle, size)?;
        for note in Plan::notes(spec, puzzle, size) {
            store.monitor().note(&note);
        }
        if let Some(memory) = self.memory.filter(|&memory| plan.bytes(puzzle) > memory) {
            return Err(Error::invalid(format!(
                "the tables of {} take {}, and --memory allows {memory}: raise it, or choose a \
                 smaller heuristic",
                plan.spec,
                plan.bytes(puzzle)
            )));
        }
        puzzle.prefer_stored(&mut plan, store);
        Ok(plan)
    }

    /// As [`plan`](Self::plan); but where nothing was chosen, a larger size of `pdb` if one is
    /// already built and fits in memory.
    pub(super) fn best_plan<P: Searchable>(
        &self,
        puzzle: &P,
        store: &Store,
    ) -> Result<Plan<P::Term>> {
        let plan = self.plan(puzzle, store)?;
        if !self.is_unchosen() || puzzle.default_spec() != "pdb" {
            return Ok(plan);
        }
        let name = puzzle.name();
        let headers = store.files().unwrap_or_default().into_iter();
        let headers = headers.filter_map(|path| patdb_generator::Header::read(&path).ok());
        let blueprints = headers.map(|header| header.blueprint().clone());
        let built: u64 =
            blueprints.filter(|found| found.puzzle == name).map(|found| found.bytes).sum();
        if Size(built) <= DEFAULT_MEMORY {
            return Ok(plan);
        }
        // Four sizes to each doubling, largest first. A family's members may lie far apart.
        let sizes =
            (6..18).flat_map(|shift| (5..=8).map(move |fourths| Size::mib(fourths << shift)));
        let sizes: Vec<Size> = sizes.take_while(|size| size.0 / 2 <= built).collect();
        let is_ready = |larger: &Plan<P::Term>| {
            let bytes = larger.bytes(puzzle);
            bytes > plan.bytes(puzzle)
                && bytes <= usable_memory()
                && larger.is_stored(puzzle, store)
        };
        let mut larger =
            sizes.into_iter().rev().filter_map(|size| puzzle.default_family(size).ok());
        Ok(larger.find(is_ready).unwrap_or(plan))
    }
}

/// Says which size of `pdb` is in use and how to get a stronger one, where that is of any use.
pub(super) fn advice<P: Searchable>(puzzle: &P, plan: &Plan<P::Term>) -> Option<String> {
    let bytes = plan.bytes(puzzle);
    if bytes > DEFAULT_MEMORY {
        return Some(format!("using {}, which is already built", plan.spec));
    }
    let larger = Size(DEFAULT_MEMORY.0 * 8);
    let stronger =
        (bytes >= Size::mib(16)).then(|| puzzle.default_family(larger).ok()).flatten()?;
    (stronger.bytes(puzzle) > bytes).then(|| {
        format!(
            "using {}; for hard instances, --memory {} gives a stronger one",
            plan.spec,
            larger.exact()
        )
    })
}

/// Where tables are kept unless the caller says: the folder that `PATDB_TABLES` names, or else
/// `patdb` in the user's cache folder.
///
/// # Errors
/// [`Error::Invalid`] if there is neither.
pub fn default_folder() -> Result<PathBuf> {
    if let Some(folder) = std::env::var_os("PATDB_TABLES").filter(|folder| !folder.is_empty()) {
        return Ok(folder.into());
    }
    let no_home = |_| Error::invalid("there is no home folder to keep tables in: set PATDB_TABLES");
    Ok(etcetera::base_strategy::choose_native_strategy()
        .map_err(no_home)?
        .cache_dir()
        .join("patdb"))
}
