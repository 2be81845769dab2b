//! Keeps a toolkit's last few solvers, so that a loop of single calls is as quick as one batch:
//! tables are opened once, and stand-ins are used up by all the calls together.

use std::any::Any;
use std::sync::{Arc, Mutex};

use patdb_generator::internal::lock;

use super::Toolkit;
use crate::error::Result;
use crate::model::Builtin;
use crate::search::Weight;
use crate::solve::{Method, Options, Solver};

/// A solver may hold on to what it has built in memory, so few are kept.
const KEPT: usize = 4;

/// How a solver searches: its method and weight, its spec, and whether it gives advice.
type Key = ((Method, Option<Weight>), Option<String>, bool);
type Entry = (Key, Arc<dyn Any + Send + Sync>);

/// The latest comes last.
#[derive(Default)]
pub(super) struct Recent(Mutex<Vec<Entry>>);

impl Recent {
    /// Forgets them, as a solver may choose otherwise once other tables are built.
    pub(super) fn clear(&self) {
        lock(&self.0).clear();
    }

    /// What was made for these options before, or else what `make` gives.
    pub(super) fn get<T: Any + Send + Sync>(
        &self,
        method: (Method, Option<Weight>),
        options: &Options,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        if options.own.is_some() {
            return make().map(Arc::new);
        }
        let key = (method, options.heuristic.clone(), options.advises);
        let is_wanted = |(it, solver): &mut Entry| *it == key && solver.is::<T>();
        let known = lock(&self.0).extract_if(.., is_wanted).next();
        let known = known.and_then(|(_, solver)| solver.downcast().ok());
        // The list is not locked meanwhile, since making a solver can take long.
        let made: Arc<T> = known.map_or_else(|| make().map(Arc::new), Ok)?;
        let mut kept = lock(&self.0);
        if kept.len() == KEPT {
            kept.remove(0);
        }
        kept.push((key, Arc::clone(&made) as _));
        Ok(made)
    }
}

impl Toolkit {
    /// See [`Solver::by_method`].
    pub(super) fn solver<P: Builtin>(
        &self,
        puzzle: &Arc<P>,
        method: (Method, Option<Weight>),
        options: &Options,
    ) -> Result<Arc<Solver<P>>> {
        self.solvers.get(method, options, || Solver::by_method(puzzle, method, options))
    }
}
