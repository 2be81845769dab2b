//! Searches for the heuristic that makes the fewest nodes within a budget of memory.
//!
//! It is a local search. `variation` changes the best patterns so far, and a `panel` of instances
//! says whether the change is for the better, by sampling the trees that IDA* would search. The
//! result must then beat `pdb` on instances that had no part in choosing it.

mod panel;
mod variation;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use panel::Panel;
use patdb_generator::internal::Instant;
use patdb_generator::{Abstraction, Blueprint, Error as TableError, Monitor, Size, Store, Table};
use variation::Variation;

use crate::error::{Error, Result};
use crate::heuristic::{DEFAULT_MEMORY, Offer, Patterns, Plan};
use crate::model::{AnySearcher, Builtin, Random};
use crate::solve::{Options, Solver};

/// The search ends early once so many changes in a row have brought nothing.
const PATIENCE: u32 = 3_000;
/// The share of the time that is for the local search. The rest is for checking its result.
const SEARCH_SHARE: f64 = 0.85;
/// To find its length, an instance may take so many nodes for each second of the time.
const NODES_PER_SECOND: f64 = 4e3;
/// A heuristic takes the place of a simpler one only with at most this share of its nodes.
const CLEAR_GAIN: f64 = 0.97;

/// A heuristic, and the nodes that it is predicted to take for an instance.
#[derive(Clone)]
pub(crate) struct Tuned {
    pub spec: String,
    pub bytes: u64,
    pub predicted: f64,
    /// Whether some instances were too hard to find their lengths, so that more nodes are needed.
    pub is_partial: bool,
}

/// A plan with its tables open.
struct Candidate<P: Builtin> {
    plan: Plan<P::Term>,
    searcher: AnySearcher<P>,
    tables: HashMap<Blueprint, Table>,
}

/// The best heuristic that is found in the time, and `pdb`, if any size of that fits. Of the
/// `instances`, the first set guides the search and the second checks it.
pub(crate) fn tune<P: Builtin>(
    puzzle: &Arc<P>,
    options: &Options,
    instances: [&[P::State]; 2],
    (time, seed): (Duration, u64),
) -> Result<(Tuned, Option<Tuned>)> {
    let (started, store) = (Instant::now(), options.open_store()?);
    let (monitor, memory) = (store.monitor(), options.memory.unwrap_or(DEFAULT_MEMORY));
    let _task = monitor.task("tuning");
    let pdb = match options.clone().heuristic("pdb").plan(&**puzzle, &store) {
        Err(Error::Invalid(_)) => None,
        plan => Some(plan?),
    };
    let fitting = |offer: Offer| within(&**puzzle, &offer.spec, memory);
    let plan = pdb.clone().or_else(|| puzzle.offers(memory).into_iter().rev().find_map(fitting));
    let plan = plan.unwrap_or_else(|| Plan::max("zero", []));
    let baseline = Candidate::open(puzzle, plan, &HashMap::new(), |table| store.table(table))?;
    let nodes = (time.as_secs_f64().min(60.0) * NODES_PER_SECOND) as u64;
    // The instances' lengths come from the default heuristic, which may be far stronger than `pdb`.
    let default =
        within(&**puzzle, puzzle.default_spec(), memory).filter(|_| puzzle.default_spec() != "pdb");
    let default = default.map(|plan| puzzle.compile(&plan, &store)).transpose()?;
    let measure = default.as_ref().unwrap_or(&baseline.searcher);
    let [guide, check] = instances.map(|states| Panel::new(states, &**measure, nodes, monitor));
    let (guide, check) = (guide?, check?);
    let mut tuner =
        Tuner { puzzle, memory, panel: &guide, best: None, tables: baseline.tables.clone() };
    if !baseline.plan.terms().any(|term| puzzle.is_exact(term)) {
        let report = |best: &str| {
            monitor.progress(started.elapsed().as_millis() as u64, time.as_millis() as u64);
            monitor.status(best);
            monitor.check()
        };
        let quiet = |share| {
            monitor
                .silenced()
                .with_timeout(Some(time.mul_f64(share).saturating_sub(started.elapsed())))
        };
        unless_late(tuner.climb(&mut Random::new(seed), &quiet(SEARCH_SHARE), &report), monitor)?;
        tuner.embellish(monitor, &quiet(1.0))?;
    }
    let tuned = |candidate: &Candidate<P>| -> Result<_> {
        let (spec, bytes) = (candidate.plan.spec.clone(), candidate.plan.bytes(&**puzzle).0);
        Ok(Tuned {
            spec,
            bytes,
            predicted: check.solving_plainly(&*candidate.searcher, monitor)?,
            is_partial: check.has_hard_ones,
        })
    };
    let mut result = tuned(&baseline)?;
    let pdb = pdb.map(|_| result.clone());
    if let Some((best, _)) = &tuner.best {
        let [after, before] = [best, &baseline].map(|it| check.counts(&*it.searcher, monitor));
        let found = tuned(best)?;
        if panel::ratio(&after?, &before?) <= CLEAR_GAIN && found.predicted <= result.predicted {
            // `solve` also reads what no estimate shows, such as the perimeter that `pdb` may have.
            let [own, theirs] =
                [best, &baseline].map(|it| check.solving(&it.solver(puzzle, options)?));
            if own? <= theirs? || pdb.is_none() {
                result = found;
            } else {
                monitor.note(&format!(
                    "{} makes fewer nodes than pdb in compare's plain search, but more in solve's",
                    found.spec
                ));
            }
        }
    }
    Ok((result, pdb))
}

/// A spec's plan, unless the puzzle refuses it or its tables do not fit.
fn within<P: Builtin>(puzzle: &P, spec: &str, memory: Size) -> Option<Plan<P::Term>> {
    Plan::resolve(spec, puzzle, memory).ok().filter(|plan| plan.bytes(puzzle) <= memory)
}

/// Running out of time is no error, unless the user has cancelled the work.
fn unless_late(result: Result<()>, monitor: &Monitor) -> Result<()> {
    match result {
        Err(Error::Table(TableError::Cancelled)) => Ok(monitor.check()?),
        other => other,
    }
}

impl<P: Builtin> Candidate<P> {
    /// Takes the tables that are `known`, and gets the others from `obtain`.
    fn open(
        puzzle: &Arc<P>,
        plan: Plan<P::Term>,
        known: &HashMap<Blueprint, Table>,
        obtain: impl Fn(&dyn Abstraction) -> Result<Table, TableError>,
    ) -> Result<Self> {
        let (mut tables, store) = (HashMap::new(), Store::in_memory());
        for abstraction in plan.tables(&**puzzle) {
            let blueprint = abstraction.blueprint();
            let table = known.get(&blueprint).cloned().map_or_else(|| obtain(&*abstraction), Ok)?;
            store.insert(table.clone());
            tables.insert(blueprint, table);
        }
        Ok(Self { searcher: puzzle.compile(&plan, &store)?, plan, tables })
    }

    fn solver(&self, puzzle: &Arc<P>, options: &Options) -> Result<Solver<P>> {
        let store = Store::in_memory().with_monitor(options.open_store()?.monitor().silenced());
        self.tables.values().for_each(|table| store.insert(table.clone()));
        Solver::shared(puzzle, &options.clone().heuristic(&self.plan.spec).store(store))
    }
}

struct Tuner<'a, P: Builtin> {
    puzzle: &'a Arc<P>,
    memory: Size,
    panel: &'a Panel<'a, P>,
    /// With its count for each instance of the panel.
    best: Option<(Candidate<P>, Vec<f64>)>,
    /// Those of `pdb`. They and the best candidate's are all that is kept, and none is stored.
    tables: HashMap<Blueprint, Table>,
}

impl<P: Builtin> Tuner<'_, P> {
    /// Makes a spec the best, if it needs less than `share` of the best one's nodes.
    fn offer(&mut self, spec: &str, share: f64, monitor: &Monitor) -> Result<bool> {
        let Some(plan) = within(&**self.puzzle, spec, self.memory) else { return Ok(false) };
        let mut known = self.tables.clone();
        known.extend(self.best.iter().flat_map(|(best, _)| best.tables.clone()));
        let store = Store::in_memory().with_monitor(monitor.clone());
        let candidate = match Candidate::open(self.puzzle, plan, &known, |table| store.table(table))
        {
            Err(Error::Table(TableError::Unsupported(_) | TableError::Overflow { .. })) => {
                return Ok(false);
            }
            candidate => candidate?,
        };
        let rival = self.best.as_ref().map(|(_, counts)| (&counts[..], share));
        let counts = self.panel.race(&*candidate.searcher, rival, monitor)?;
        Ok(counts.map(|counts| self.best = Some((candidate, counts))).is_some())
    }

    /// Tries some likely patterns, and then one change after another to the best.
    fn climb(
        &mut self,
        random: &mut Random,
        monitor: &Monitor,
        report: &dyn Fn(&str) -> Result<(), TableError>,
    ) -> Result<()> {
        let (puzzle, memory) = (Arc::clone(self.puzzle), self.memory);
        let alphabet = puzzle.alphabet(memory);
        let is_additive = puzzle.check_sum(&[]).is_ok();
        let spec = |patterns: &[Vec<usize>]| {
            alphabet.spec(if is_additive { "sum" } else { "max" }, patterns)
        };
        let bytes = |patterns: &[Vec<usize>]| {
            let plan = Plan::resolve(&spec(patterns), &*puzzle, memory);
            plan.map_or(u64::MAX, |plan| plan.bytes(&*puzzle).0)
        };
        let mut variation = Variation::new(alphabet.pieces.len(), is_additive, memory.0, &bytes);
        let mut seeds = variation.seeds(alphabet.of_pdb.clone()).into_iter();
        let (mut best, mut tried, mut failures) = (Patterns::new(), HashSet::new(), 0);
        while failures < PATIENCE {
            monitor.check()?;
            report(self.best.as_ref().map_or("", |(best, _)| &best.plan.spec))?;
            let patterns = seeds.next().unwrap_or_else(|| variation.change(best.clone(), random));
            failures += 1;
            if !patterns.is_empty()
                && tried.insert(patterns.clone())
                && self.offer(&spec(&patterns), 1.0, monitor)?
            {
                (best, failures) = (patterns, 0);
            }
        }
        Ok(())
    }

    /// Tries what needs no more memory: formulas, alone and beside the tables, and symmetry. A formula
    /// alone is tried even if the time is up.
    fn embellish(&mut self, monitor: &Monitor, in_time: &Monitor) -> Result<()> {
        let best = |tuner: &Self| {
            tuner.best.as_ref().map_or("zero", |(best, _)| &best.plan.spec).to_owned()
        };
        if !best(self).contains("symmetric") {
            let symmetric = self.offer(&format!("symmetric({})", best(self)), CLEAR_GAIN, in_time);
            unless_late(symmetric.map(drop), monitor)?;
        }
        let tables = best(self);
        let tables =
            tables.strip_prefix("max(").and_then(|it| it.strip_suffix(')')).unwrap_or(&tables);
        for Offer { spec, .. } in self.puzzle.offers(self.memory) {
            let plan = within(&**self.puzzle, &spec, self.memory);
            if plan.is_some_and(|plan| plan.tables(&**self.puzzle).is_empty()) {
                self.offer(&spec, CLEAR_GAIN, monitor)?;
                let both = self.offer(&format!("max({spec},{tables})"), CLEAR_GAIN, in_time);
                unless_late(both.map(drop), monitor)?;
            }
        }
        Ok(())
    }
}
