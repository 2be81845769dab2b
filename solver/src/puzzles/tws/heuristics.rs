//! The spec language for a `.tws` puzzle, and the account of what `pdb` chooses.

use std::mem;
use std::path::PathBuf;
use std::sync::Arc;

use patdb_generator::internal::lock;
use patdb_generator::{Abstraction, Compressed, Header, Size, Store};

use super::model::Model;
use super::pattern::Pattern;
use super::pattern::choice::{Choice, choose, tables_to_cover};
use super::pattern::split::Split;
use super::pattern::table::{Lookup, PatternTable, Storage};
use super::recipe;
use super::resumable::Resumable;
use super::search::{TwsSearcher, Workspace, build_cost};
use super::{StoredPerimeter, Tws, View};
use crate::error::Result;
use crate::heuristic::{Alphabet, Offer, Plan, Vocabulary};
use crate::input::{counted, quote};
use crate::model::StandIn;

/// If it would take more tables than this to see every piece, half the memory goes to a perimeter.
const THIN_COVER: f64 = 3.0;
/// If it would take no more than this, they leave a perimeter nothing to add.
const FULL_COVER: f64 = 1.5;
/// A table that costs no more nodes than this is built just to show its mean.
const MOMENT: f64 = 4e6;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term {
    /// A table, with the minimum kept of every `factor` entries. It is read for the position or for
    /// its inverse, and perhaps through every symmetry.
    Table { source: Arc<PatternTable>, factor: u64, is_dual: bool, is_symmetric: bool },
    /// A table for the batched search. It adds nothing to a state's estimate.
    Perimeter(Arc<StoredPerimeter>),
    /// What the batched search may build in memory. It too adds nothing to a state's estimate.
    Workspace(Workspace),
}

/// What `pdb` stands for at one size.
#[derive(Debug)]
pub(super) struct Selection {
    tables: Vec<Choice>,
    stored: Option<Arc<StoredPerimeter>>,
    /// The room for a perimeter that is built in memory.
    perimeter: Size,
}

fn abstraction(source: &Arc<PatternTable>, factor: u64) -> Arc<dyn Abstraction> {
    let source: Arc<dyn Abstraction> = source.clone();
    if factor == 1 {
        return source;
    }
    Arc::new(Compressed::new(source, factor).expect("a compressed term is stored as bytes"))
}

async fn select(model: Arc<Model>, memory: Size) -> Arc<Selection> {
    let cover = tables_to_cover(&model, 4.0 * memory.0 as f64);
    let wants_perimeter = cover > THIN_COVER || !model.definition.bans.is_empty();
    let stored = (cover > FULL_COVER).then(|| StoredPerimeter::new(&model, Size(memory.0 / 8 * 7)));
    let stored = stored.flatten();
    let left = memory.0 - stored.as_ref().map_or(0, |stored| stored.bytes().0);
    let room = if wants_perimeter { left.min(memory.0 / 2) } else { left };
    let tables = choose(&model, 4.0 * room as f64).await;
    let used: f64 = tables.iter().map(|table| table.split.entries / 4.0).sum();
    let is_built_in_memory = wants_perimeter && stored.is_none();
    let perimeter = Size(if is_built_in_memory { left - used as u64 } else { 0 });
    Arc::new(Selection { tables, stored, perimeter })
}

impl Tws {
    /// The choice of `pdb` at this size, which may not have been made yet.
    pub(super) fn selecting(&self, memory: Size) -> Arc<Resumable<Arc<Selection>>> {
        let start = || Arc::new(Resumable::new(select(Arc::clone(&self.model), memory)));
        let mut selections = lock(&self.selections);
        Arc::clone(selections.entry(memory.0).or_insert_with(start))
    }

    fn selection(&self, memory: Size) -> Arc<Selection> {
        Arc::clone(self.selecting(memory).get())
    }

    fn table(&self, pattern: Pattern, split: Split) -> Term {
        let source = PatternTable::new(&self.model, pattern, split, Storage::Residues);
        Term::Table { source, factor: 1, is_dual: false, is_symmetric: false }
    }

    pub(super) fn open_plan(&self, plan: &Plan<Term>, store: &Store) -> Result<TwsSearcher> {
        let (mut tables, mut stored, mut workspace) = (Vec::new(), None, Workspace::default());
        for term in plan.terms() {
            match term {
                &Term::Table { ref source, factor, is_dual, is_symmetric } => {
                    let table = store.table(&*abstraction(source, factor))?;
                    let lookup = Lookup::new(source, table, factor);
                    let symmetries = match is_symmetric.then(|| self.model.symmetries()) {
                        Some(Ok(all)) => all.views(&self.model, &source.pattern),
                        _ => vec![0],
                    };
                    let views = symmetries.into_iter().map(|symmetry| View { is_dual, symmetry });
                    tables.extend(views.map(|view| lookup.through(view)));
                }
                Term::Perimeter(own) => stored = Some((Arc::clone(own), store.table(&**own)?)),
                Term::Workspace(own) => workspace = *own,
            }
        }
        Ok(TwsSearcher::new(&self.model, tables, stored, workspace, store))
    }

    /// The cost model chooses a table's split, and an earlier release's may have chosen another.
    /// A stored table of the same pattern is as good, so it is taken instead of building a new one.
    pub(super) fn prefer_stored_split(&self, term: &mut Term, store: &Store) {
        let Term::Table { source, factor, .. } = term else { return };
        let blueprint = |source: &_| abstraction(source, *factor).blueprint();
        let wanted = blueprint(source);
        let stored = |path: PathBuf| {
            let header =
                Header::read(&path).ok().filter(|it| it.blueprint().pattern == wanted.pattern)?;
            let name = recipe::field(&header.blueprint().recipe, "split")?;
            let other = source.with_split(Split::named(&self.model, &source.pattern, name)?);
            store.has(&blueprint(&other)).then_some(other)
        };
        if !store.has(&wanted)
            && let Some(other) = store.files().into_iter().flatten().find_map(stored)
        {
            *source = other;
        }
    }

    /// `quick` within the memory of `plan`, until it has done half the work of building that plan.
    pub(super) fn stand_in(&self, plan: &Plan<Term>) -> StandIn<Term> {
        let (mut memory, mut cost) = (0, 0.0);
        for term in plan.terms() {
            match term {
                Term::Table { source, .. } => {
                    memory += source.split.entries as u64 / 4;
                    cost += build_cost(&self.model, &source.split);
                }
                Term::Perimeter(perimeter) => {
                    memory += perimeter.bytes().0;
                    cost += perimeter.cost();
                }
                Term::Workspace(workspace) => memory += workspace.perimeter.0,
            }
        }
        StandIn { plan: quick(Size(memory)), allowance: (cost / 2.0) as u64 }
    }

    /// `zero`, and a few sizes of `pdb` that each have other tables than the one before.
    pub(super) fn ladder_specs(&self) -> Vec<String> {
        let (mut specs, mut last) = (vec!["zero".to_owned()], Vec::new());
        for size in [16 << 10, 256 << 10, 4 << 20].map(Size) {
            let selection = self.selection(size);
            let patterns: Vec<_> = selection.tables.iter().map(|it| it.pattern.clone()).collect();
            if patterns != last {
                specs.push(format!("pdb({})", size.exact()));
            }
            last = patterns;
        }
        specs
    }

    /// The mean value of a table that is stored, or that can be built in a moment.
    fn mean(&self, pattern: &Pattern, split: &Split, store: &Store) -> Option<f64> {
        let mut term = self.table(pattern.clone(), split.clone());
        self.prefer_stored_split(&mut term, store);
        let table = self.tables(&term).pop()?;
        let (wanted, files) = (table.blueprint(), store.files().unwrap_or_default());
        let mut headers = files.iter().filter_map(|path| Header::read(path).ok());
        let build = || Some(store.transient_table(&*table).ok()?.header().clone());
        let header = headers
            .find(|header| *header.blueprint() == wanted)
            .or_else(|| (build_cost(&self.model, split) <= MOMENT).then(build)?)?;
        let counts = header.counts()?;
        let total: u64 = counts.iter().zip(0..).map(|(count, value)| count * value).sum();
        Some(total as f64 / counts.iter().sum::<u64>() as f64)
    }

    pub(super) fn explain(&self, memory: Size, store: &Store) -> Vec<String> {
        let (model, selection) = (&self.model, self.selection(memory));
        let mobile = model.orbits.iter().filter(|orbit| orbit.is_mobile()).count();
        let mut lines = vec![format!(
            "{} in the {}-turn metric, on {}",
            counted(model.moves.moves.len(), "move"),
            model.moves.metric.name(),
            counted(mobile, "orbit"),
        )];
        lines.push(match model.invariants().state_factors() {
            Some(factors) => format!("{} states, by Schreier-Sims", product_in_decimal(factors)),
            None => "the number of states is not known, and neither is every unsolvable position: \
                     give solve a limit"
                .to_owned(),
        });
        lines.push(match selection.tables.len() {
            0 => format!("pdb({memory}) has no room for a useful table"),
            count => format!("pdb({memory}) takes the maximum of {}:", counted(count, "table")),
        });
        for Choice { pattern, split, candidates, .. } in &selection.tables {
            let why = if *pattern == model.target {
                "the whole puzzle fits, so it is exact".to_owned()
            } else {
                format!("the best of {}", counted(*candidates, "candidate"))
            };
            let why = match self.mean(pattern, split, store) {
                Some(mean) => format!("mean {mean:.2}; {why}"),
                None => why,
            };
            let size = Size(split.entries as u64 / 4);
            lines.push(format!("  pdb({}), {size}: {why}", pattern.name(&model.definition)));
        }
        if let Some(stored) = &selection.stored {
            let (size, moves) = (stored.bytes(), counted(stored.radius(), "move"));
            lines.push(format!(
                "  and solve reads a table of {size} of the positions within {moves}, with one entry \
                 for a position, its inverse and their rotations"
            ));
        }
        if selection.perimeter.0 > 0 {
            let why = if model.definition.bans.is_empty() {
                "each table sees little of so large a puzzle"
            } else {
                "tables ignore `Illegal`"
            };
            let size = selection.perimeter;
            lines.push(format!("  and solve keeps up to {size} of positions near the goal: {why}"));
        }
        lines
    }
}

fn quick(memory: Size) -> Plan<Term> {
    let workspace = Workspace { perimeter: Size(memory.0 / 4 * 3), tables: Size(memory.0 / 5) };
    Plan::max("quick", [Term::Workspace(workspace)])
}

fn product_in_decimal(factors: impl Iterator<Item = usize>) -> String {
    // Groups of three digits, the lowest first.
    let mut groups = vec![1];
    for factor in factors {
        let mut carry = 0;
        for group in &mut groups {
            carry += *group * factor;
            (*group, carry) = (carry % 1000, carry / 1000);
        }
        groups.extend((carry > 0).then_some(carry));
    }
    let groups: Vec<_> = groups.iter().rev().map(|group| format!("{group:03}")).collect();
    groups.join(",").trim_start_matches('0').to_owned()
}

impl Vocabulary for Tws {
    type Term = Term;

    fn offers(&self, memory: Size) -> Vec<Offer> {
        let mut offers = vec![
            Offer::new("zero", "no guidance: plain iterative deepening"),
            Offer::new("quick", "stores nothing: solve builds what it needs in memory as it goes"),
        ];
        for table in &self.selection(memory).tables {
            let name = table.pattern.name(&self.model.definition);
            offers.push(Offer::new(format!("pdb({name})"), "one of the tables that pdb chose"));
        }
        offers.push(Offer::new("pdb", "patterns chosen to fit --memory"));
        offers
    }

    fn alphabet(&self, memory: Size) -> Alphabet {
        let (definition, selection) = (&self.model.definition, self.selection(memory));
        let parts = self.model.target.parts(definition);
        // Of a piece and its place alone, only the first is listed.
        let places = |Choice { pattern, .. }: &Choice| {
            let mut covered = Pattern::empty(definition);
            let adds = |&place: &usize| {
                let larger = covered.or(&parts[place]);
                let is_within = larger.and(pattern).tracks == larger.tracks;
                is_within && mem::replace(&mut covered, larger.clone()) != larger
            };
            (0..parts.len()).filter(adds).collect()
        };
        let of_pdb = selection.tables.iter().map(places).collect();
        Alphabet { of_pdb, ..Alphabet::new(parts.iter().map(|part| part.name(definition))) }
    }

    fn preset(&self, name: &str, memory: Size) -> Option<Result<Plan<Term>, String>> {
        (name == "quick").then(|| Ok(quick(memory)))
    }

    fn default_family(&self, memory: Size) -> Result<Plan<Term>, String> {
        let Selection { tables, stored, perimeter } = &*self.selection(memory);
        let tables =
            tables.iter().map(|table| self.table(table.pattern.clone(), table.split.clone()));
        let workspace = Workspace { perimeter: *perimeter, tables: Size(0) };
        let workspace = (perimeter.0 > 0).then_some(Term::Workspace(workspace));
        Ok(Plan::max(
            format!("pdb({})", memory.exact()),
            tables.chain(stored.clone().map(Term::Perimeter)).chain(workspace),
        ))
    }

    fn pieces(&self, text: &str) -> Result<Term, String> {
        let model = &self.model;
        let pattern = Pattern::parse(text, &model.definition)?;
        if !pattern.is_coarser_than(&model.target, &model.definition) {
            return Err(format!(
                "{} would overestimate, as it asks for more than the goal does: choose among {}",
                quote(text),
                model.target.name(&model.definition)
            ));
        }
        match Split::best(model, &pattern) {
            Ok(split) => Ok(self.table(pattern, split)),
            Err(states) => Err(format!(
                "this pattern has about {:.0e} states, too many for a table: name fewer pieces",
                states.min(f64::MAX)
            )),
        }
    }

    fn compress(&self, term: &Term, factor: u64) -> Result<Term, String> {
        match term {
            &Term::Table { ref source, factor: 1, is_dual, is_symmetric } => {
                let source = source.stored_as(Storage::Bytes);
                Ok(Term::Table { source, factor, is_dual, is_symmetric })
            }
            _ => Err("compress the table once, by the product of the factors".to_owned()),
        }
    }

    fn dual(&self, term: &Term) -> Result<Term, String> {
        self.model.symmetries().map_err(|why| format!("dual(…) could overestimate here: {why}"))?;
        let mut dual = term.clone();
        if let Term::Table { is_dual, .. } = &mut dual {
            *is_dual ^= true;
        }
        Ok(dual)
    }

    fn symmetric(&self, term: &Term) -> Result<Vec<Term>, String> {
        let refusal = |why| format!("symmetric(…) could overestimate here: {why}");
        if self.model.symmetries().map_err(refusal)?.all.len() == 1 {
            return Err("this puzzle has no rotation, such as x or Uv, that takes the moves in use to each other: leave out symmetric(…)".to_owned());
        }
        let mut symmetric = term.clone();
        if let Term::Table { is_symmetric, .. } = &mut symmetric {
            *is_symmetric = true;
        }
        Ok(vec![symmetric])
    }

    fn tables(&self, term: &Term) -> Vec<Arc<dyn Abstraction>> {
        match term {
            Term::Table { source, factor, .. } => vec![abstraction(source, *factor)],
            Term::Perimeter(perimeter) => vec![perimeter.clone()],
            Term::Workspace(_) => Vec::new(),
        }
    }

    fn is_consistent(&self, term: &Term) -> bool {
        !matches!(term, Term::Table { factor: 2.., .. } | Term::Table { is_dual: true, .. })
    }
}
