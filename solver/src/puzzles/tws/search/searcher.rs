//! A plan's tables, together with what has been built in memory to strengthen them.
//!
//! There are two such upgrades: one more distance of the perimeter, and a larger tier of tables.
//! The searcher offers whichever is cheaper, and the solver decides when that has been earned.

use std::sync::{Arc, Mutex};

use patdb_generator::internal::{Buffer, lock};
use patdb_generator::{Monitor, Size, Store, Table};

use super::descent::descend;
use super::expander::Instance;
use super::node::Nodes;
use super::perimeter::Perimeter;
use super::stored::StoredPerimeter;
use super::tree::PlainTree;
use crate::error::{Error, Result};
use crate::model::{AnySearcher, Distribution, Searcher, SimpleTree};
use crate::puzzles::tws::pattern::choice::choose;
use crate::puzzles::tws::resumable::finish;
use crate::puzzles::tws::{Lookup, Model, PatternTable, Position, Split, Storage, Tws};
use crate::search::{Aim, Answer, Limit, NO_WAY, Request, Status, plain};

/// The entries in each tier of tables that is built in memory.
const TIERS: [f64; 3] = [(1 << 21) as f64, (1 << 24) as f64, (1 << 27) as f64];

/// Within a stored perimeter a table adds little, so it is read only if this share of its entries
/// lie beyond.
const USEFUL_SHARE: f64 = 0.25;

/// About the nodes that could be generated in the time that a table takes to build.
pub(crate) fn build_cost(model: &Model, split: &Split) -> f64 {
    split.cost * model.moves.moves.len() as f64 / 48.0
}

/// The memory that a search may fill as it goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Workspace {
    pub(crate) perimeter: Size,
    pub(crate) tables: Size,
}

/// What a searcher shares with its upgrades.
struct Shared {
    model: Arc<Model>,
    /// The plan's own tables.
    tables: Vec<Lookup>,
    /// With this, no perimeter is built in memory.
    stored: Option<(Arc<StoredPerimeter>, Table)>,
    workspace: Workspace,
    perimeter: Mutex<Perimeter>,
    store: Store,
}

#[derive(Clone)]
pub(crate) struct TwsSearcher {
    shared: Arc<Shared>,
    /// The plan's tables, and those of the last of so many tiers.
    tables: Vec<Lookup>,
    tiers: usize,
    /// The perimeter's filters, from distance 0.
    filters: Vec<Arc<Buffer>>,
    /// The positions in the next filter, if there is room for it. 0 means that none is left out.
    next_filter: Option<f64>,
}

enum Upgrade {
    Filter,
    Tier,
}

impl TwsSearcher {
    pub(crate) fn new(
        model: &Arc<Model>,
        tables: Vec<Lookup>,
        stored: Option<(Arc<StoredPerimeter>, Table)>,
        workspace: Workspace,
        store: &Store,
    ) -> Self {
        let is_wanted = stored.is_none() && model.target_decides_bans();
        let memory = if is_wanted { workspace.perimeter } else { Size(0) };
        let perimeter = Perimeter::new(model, memory);
        let (next_filter, perimeter) = (perimeter.size(model, 0), Mutex::new(perimeter));
        let (model, store) = (Arc::clone(model), store.clone());
        let shared = Shared { model, tables: tables.clone(), stored, workspace, perimeter, store };
        Self { shared: Arc::new(shared), tables, tiers: 0, filters: Vec::new(), next_filter }
    }

    /// The cheapest upgrade, and its cost in nodes.
    fn next_upgrade(&self) -> Option<(Upgrade, f64)> {
        let Shared { model, workspace, .. } = &*self.shared;
        let is_exact = self.tiers > 0 && self.tables.iter().any(Lookup::is_exact);
        if is_exact && model.definition.bans.is_empty() {
            return None;
        }
        let filter =
            self.next_filter.filter(|&size| size > 0.0).map(|size| (Upgrade::Filter, size));
        let tier =
            TIERS.get(self.tiers).filter(|&&entries| entries / 4.0 <= workspace.tables.0 as f64);
        // Small tables are dearer by the entry, for their choice and their move tables.
        let cost = |entries: f64| {
            (entries / 48.0 + entries.sqrt() * 16.0) * model.moves.moves.len() as f64
        };
        let tier = tier.map(|&entries| (Upgrade::Tier, cost(entries)));
        filter.into_iter().chain(tier).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn add_filter(&mut self) -> Result<()> {
        let Shared { model, perimeter, store, .. } = &*self.shared;
        let mut perimeter = lock(perimeter);
        let distance = self.filters.len();
        self.filters.push(perimeter.filter(distance, model, store.monitor())?);
        self.next_filter = perimeter.size(model, distance + 1);
        Ok(())
    }

    fn add_tier(&mut self) -> Result<()> {
        let Shared { model, tables, store, .. } = &*self.shared;
        self.tables.clone_from(tables);
        for choice in finish(choose(model, TIERS[self.tiers])) {
            let source = PatternTable::new(model, choice.pattern, choice.split, Storage::Residues);
            if source.layout().is_ok() {
                self.tables.push(Lookup::new(&source, store.transient_table(&*source)?, 1));
            }
        }
        self.tiers += 1;
        Ok(())
    }
}

impl Searcher<Tws> for TwsSearcher {
    fn estimate(&self, state: &Position) -> Result<u32> {
        Ok(self.rate(state)?.0)
    }

    /// The sum of the tables tells apart many states that have the same maximum.
    fn rate(&self, state: &Position) -> Result<(u32, u32)> {
        self.shared.model.check_shape(state).map_err(Error::Invalid)?;
        self.tables.iter().try_for_each(|table| table.prepare().map(drop))?;
        let value = |table: &Lookup| table.evaluate(state).map_or(NO_WAY, |(_, value)| value);
        let add = |(most, sum): (u32, u32), value| (most.max(value), sum.saturating_add(value));
        Ok(self.tables.iter().map(value).fold((0, 0), add))
    }

    /// With no parent's value to go by, a table's is the length of a walk downhill.
    fn rating_cost(&self) -> u64 {
        8 + (3 * self.tables.len() * self.shared.model.moves.moves.len()) as u64
    }

    fn search(&self, start: &Position, request: &Request<'_>) -> Result<Answer> {
        let Shared { model, stored, .. } = &*self.shared;
        let radius = stored.as_ref().filter(|_| !request.plain).map(|(it, _)| it.radius());
        let pays = |table: &&Lookup| radius.is_none_or(|it| table.share_above(it) >= USEFUL_SHARE);
        let tables = self.tables.iter().filter(pays).map(Lookup::prepare);
        let tables = tables.collect::<Result<Vec<_>, _>>()?;
        if let Some(answer) = descend(model, &tables, start, request) {
            return Ok(answer);
        } else if tables.iter().any(|table| table.view.is_dual) {
            // A move changes the inverse at its other end, so such a table is read afresh each time.
            let estimate = |state: &Position| self.estimate(state).unwrap_or(0);
            let tree = SimpleTree { puzzle: &Tws::of(model), start, estimate };
            return plain(
                &tree,
                &Request { pathmax: request.pathmax || !request.plain, ..*request },
            );
        }
        let classes = model.classes();
        let Some(nodes) = Nodes::new(&classes.cells, &tables, start) else {
            return Ok(Answer::new(Status::no_way()));
        };
        if request.plain {
            return plain(&PlainTree { nodes: &nodes, pruning: model.pruning() }, request);
        }
        let pairwise = (request.aim == Aim::All).then(|| model.pruning().pairwise());
        let filters = match stored {
            Some((perimeter, table)) => perimeter.filters(table),
            None => self.filters.iter().map(|filter| filter.words()).collect(),
        };
        let instance = Instance {
            nodes: &nodes,
            classes,
            pruning: pairwise.as_ref().unwrap_or(model.pruning()),
            filters: &filters,
            // The iteration before is cheap, and shows the engine how to divide the next.
            first_bound: request.lower_bound.saturating_sub(1),
            is_start_legal: model.definition.broken_ban(start).is_none(),
        };
        // Where the perimeter holds every position, no solution is longer than it is deep.
        let (mut within, depth) = (*request, self.filters.len() as u32);
        let is_cut = self.next_filter == Some(0.0) && request.budget.max_depth() >= depth;
        if is_cut {
            within.budget.limits.max_depth = Some(depth);
        }
        let mut answer = instance.search(&within)?;
        if is_cut && answer.status == Status::Limit(Limit::Depth) && answer.lower_bound > depth {
            answer.status = Status::no_way();
        }
        Ok(answer)
    }

    fn upgrade_cost(&self) -> Option<u64> {
        self.next_upgrade().map(|(_, cost)| cost as u64)
    }

    fn upgrade(&self) -> Result<AnySearcher<Tws>> {
        let mut stronger = self.clone();
        match self.next_upgrade() {
            Some((Upgrade::Filter, _)) => stronger.add_filter()?,
            Some((Upgrade::Tier, _)) => stronger.add_tier()?,
            None => {}
        }
        Ok(Box::new(stronger))
    }

    /// Every state of a pattern stands for equally many states of the puzzle.
    fn distribution(&self, _: &Monitor) -> Result<Option<Distribution>> {
        Ok(match &self.tables[..] {
            [] => Some(vec![vec![1.0]]),
            [only] => only.counts().map(|counts| vec![counts.iter().map(|&n| n as f64).collect()]),
            _ => None,
        })
    }
}
