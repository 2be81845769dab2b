//! What the words of a spec mean for sliding tiles.

use std::iter::successors;
use std::sync::Arc;

use patdb_generator::{Abstraction, Compressed, Size, arrangements};

use super::Tiles;
use super::board::{Goal, TileSet};
use super::formula::Formula;
use super::partition::{PRESETS, companions, family};
use super::shape::{Symmetry, list, members, set_of};
use super::table::{Database, Form, check_size};
use crate::heuristic::{Alphabet, DEFAULT_MEMORY, Offer, Plan, Vocabulary};
use crate::input::number_list;
use crate::model::{Ladder, StandIn};

/// A stand-in gets a node for so many bytes of the next tables, and so less time than their build.
const BYTES_PER_NODE: u64 = 4;
/// A catalogue gains less over its first partition, so that gets about as long as the build takes.
const NODES_PER_CATALOGUE_BYTE: u64 = 2;

pub(super) const NO_DUAL: &str = "sliding tiles are no group: a board's inverse is as far from the goal only when the blank is at home. Leave out dual(…)";

/// One term of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    Formula(Formula),
    Table(TableTerm),
}

/// A table of some tiles. The reflected look-up needs no term of its own: it is the table of the
/// tiles that belong on the mirrored cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TableTerm {
    pub(super) tiles: TileSet,
    pub(super) is_zero_aware: bool,
    pub(super) compression: u64,
}

impl TableTerm {
    fn classic(tiles: TileSet) -> Self {
        Self { tiles, is_zero_aware: false, compression: 1 }
    }

    /// The database that is read, or that is compressed to make what is read.
    pub(super) fn database(self, goal: &Goal) -> Database {
        let form = match (self.is_zero_aware, self.compression) {
            (false, _) => Form::Classic,
            (true, 1) => Form::ZeroAware,
            (true, _) => Form::Whole,
        };
        Database::new(goal, self.tiles, form)
    }

    pub(super) fn abstraction(self, goal: &Goal) -> Arc<dyn Abstraction> {
        let database = Arc::new(self.database(goal));
        if self.compression == 1 {
            return database;
        }
        Arc::new(Compressed::new(database, self.compression).expect("the source is in bytes"))
    }
}

fn formula_plan(formula: Formula) -> Plan<Term> {
    Plan::max(formula.name(), [Term::Formula(formula)])
}

impl Tiles {
    /// A partition in its strongest use: zero-aware, and reflected if the goal allows.
    fn strongest_use(&self, patterns: &[TileSet]) -> Plan<Term> {
        let mut presets = PRESETS.iter().filter(|preset| preset.shape() == self.goal.shape);
        let tables: Vec<String> =
            patterns.iter().map(|&tiles| format!("pdb({})", list(tiles))).collect();
        let sum = match presets.find(|preset| preset.patterns(&self.goal) == patterns) {
            Some(preset) => preset.name.to_owned(),
            None if tables.len() == 1 => tables.concat(),
            None => format!("sum({})", tables.join(",")),
        };
        let is_new =
            |&tiles: &TileSet| self.mirror(tiles).is_ok_and(|image| !patterns.contains(&image));
        let spec =
            if patterns.iter().any(is_new) { format!("max({sum},reflect({sum}))") } else { sum };
        Plan::resolve(&format!("zero-aware({spec})"), self, Size(0))
            .expect("a partition is a valid sum")
    }

    /// The strongest single partition whose tables fit, and its plan.
    fn strongest_partition(&self, memory: Size) -> Option<(Vec<TileSet>, Plan<Term>)> {
        // A table takes at least a bit for each placement. Testing that first avoids counting the
        // regions of patterns that are far too large.
        let cells = self.goal.shape.cells() as u32;
        let may_fit = |tiles: &TileSet| arrangements(cells, tiles.count_ones()) / 8 <= memory.0;
        let partitions = family(&self.goal).filter(|patterns| patterns.iter().all(may_fit));
        let mut plans =
            partitions.map(|patterns| (patterns.clone(), self.strongest_use(&patterns)));
        plans.find(|(_, plan)| plan.bytes(self) <= memory)
    }

    /// The partition that leads `plan`, if that is a catalogue of the default family.
    pub(super) fn leading_partition(&self, plan: &Plan<Term>) -> Option<Plan<Term>> {
        let (_, first) = self.strongest_partition(plan.bytes(self))?;
        (first.sums.len() < plan.sums.len() && plan.sums.starts_with(&first.sums)).then_some(first)
    }

    /// What to try before building the tables of `plan`: a formula, and then far smaller tables.
    pub(super) fn weaker_plans(&self, plan: &Plan<Term>) -> Vec<StandIn<Term>> {
        let smaller = |plan: &Plan<Term>| {
            let bytes = plan.bytes(self);
            if let Some(plan) = self.leading_partition(plan) {
                return Some(StandIn { plan, allowance: bytes.0 * NODES_PER_CATALOGUE_BYTE });
            }
            let weaker =
                (bytes >= Size::mib(1)).then(|| self.default_family(Size(bytes.0 / 16)))?;
            Some(StandIn { plan: weaker.ok()?, allowance: bytes.0 / BYTES_PER_NODE })
        };
        let mut stand_ins: Vec<_> =
            successors(smaller(plan), |stand_in| smaller(&stand_in.plan)).collect();
        if let Some(weakest) = stand_ins.last_mut() {
            weakest.plan = formula_plan(Formula::LinearConflict);
        }
        stand_ins.reverse();
        stand_ins
    }

    /// What `compare` runs unless it is told. Only the smallest shapes suit `misplaced`, or
    /// uniformly random boards.
    pub(super) fn default_ladder(&self) -> Ladder {
        let is_small = self.goal.shape.cells() <= 9;
        let suits = |spec: &String| {
            let plan = Plan::resolve(spec, self, DEFAULT_MEMORY);
            (is_small || spec != "misplaced")
                && plan.is_ok_and(|plan| plan.bytes(self) <= DEFAULT_MEMORY)
        };
        let specs =
            self.offers(DEFAULT_MEMORY).into_iter().map(|offer| offer.spec).filter(suits).collect();
        if is_small {
            Ladder { specs, count: 100, depth: None }
        } else {
            Ladder { specs, count: 20, depth: Some(40) }
        }
    }

    /// The tiles that stand for these on the board reflected in the blank's diagonal.
    fn mirror(&self, tiles: TileSet) -> Result<TileSet, String> {
        let goal = &self.goal;
        let Some(mirror) = goal.shape.diagonal_through(goal.board.blank()) else {
            return Err(
                "only a square board with the blank's goal on a diagonal can be reflected: \
                        leave out reflect(…)"
                    .to_owned(),
            );
        };
        Ok(goal.tiles_of(mirror.image(goal.homes_of(tiles))))
    }

    /// The tiles whose moves a term counts.
    fn counted_tiles(&self, term: &Term) -> TileSet {
        match term {
            Term::Formula(_) => self.goal.tiles(),
            Term::Table(table) => table.tiles,
        }
    }
}

impl Vocabulary for Tiles {
    type Term = Term;

    const TRANSFORMS: &'static [&'static str] = &["reflect", "zero-aware"];

    fn offers(&self, memory: Size) -> Vec<Offer> {
        let mut offers = Vec::from(Formula::ALL.map(Formula::offer));
        for preset in PRESETS.iter().filter(|preset| preset.shape() == self.goal.shape) {
            let patterns: Vec<String> = preset.patterns(&self.goal).into_iter().map(list).collect();
            offers.push(Offer::new(
                preset.name,
                format!("classic tables of tiles {}", patterns.join(" + ")),
            ));
        }
        if let Some(Offer { spec, .. }) = offers[3..].last().filter(|_| self.mirror(0).is_ok()) {
            let about = "the same tables, also asked about the mirrored board";
            offers.push(Offer::new(format!("max({spec},reflect({spec}))"), about));
        }
        offers
            .push(Offer::new("pdb", format!("the strongest zero-aware tables that fit {memory}")));
        offers
    }

    fn alphabet(&self, memory: Size) -> Alphabet {
        let patterns = self.strongest_partition(memory).map(|(patterns, _)| patterns);
        let places = |tiles: TileSet| members(tiles).map(|tile| tile - 1).collect();
        Alphabet {
            of_pdb: patterns.unwrap_or_default().into_iter().map(places).collect(),
            functions: &["symmetric", "zero-aware"],
            ..Alphabet::new(1..self.goal.shape.cells())
        }
    }

    fn preset(&self, name: &str, _: Size) -> Option<Result<Plan<Term>, String>> {
        if let Some(formula) = Formula::named(name) {
            return Some(Ok(formula_plan(formula)));
        }
        let preset = PRESETS.iter().find(|preset| preset.name == name)?;
        if preset.shape() != self.goal.shape {
            let shape = preset.shape();
            return Some(Err(format!(
                "{name} is for tiles:{shape}: here use pdb, or sum(pdb(…),…)"
            )));
        }
        let sum = preset.patterns(&self.goal).into_iter().map(TableTerm::classic).map(Term::Table);
        Some(Ok(Plan { spec: name.to_owned(), sums: vec![sum.collect()] }))
    }

    fn default_family(&self, memory: Size) -> Result<Plan<Term>, String> {
        let Some((patterns, mut plan)) = self.strongest_partition(memory) else {
            return Ok(formula_plan(Formula::LinearConflict));
        };
        for companion in companions(&self.goal, &patterns) {
            let sums = [plan.sums.clone(), self.strongest_use(&companion).sums].concat();
            let larger = Plan { spec: String::new(), sums };
            let mebibytes = larger.bytes(self).0.div_ceil(Size::mib(1).0);
            if Size::mib(mebibytes) > memory {
                break;
            }
            plan = Plan { spec: format!("pdb({mebibytes}M)"), ..larger };
        }
        Ok(plan)
    }

    fn pieces(&self, text: &str) -> Result<Term, String> {
        let tiles = number_list(text, "tile", 1..=self.goal.shape.cells() - 1)?;
        check_size(self.goal.shape, tiles.len())?;
        Ok(Term::Table(TableTerm::classic(set_of(tiles))))
    }

    fn compress(&self, term: &Term, factor: u64) -> Result<Term, String> {
        let Term::Table(table) = *term else {
            return Err("only a table can be compressed".to_owned());
        };
        Ok(Term::Table(TableTerm {
            compression: table.compression.saturating_mul(factor),
            ..table
        }))
    }

    fn transform(&self, name: &str, term: &Term) -> Result<Term, String> {
        match (name, *term) {
            // The formulas are the same in the mirror.
            ("reflect", Term::Formula(_)) => self.mirror(0).map(|_| *term),
            ("reflect", Term::Table(table)) => {
                Ok(Term::Table(TableTerm { tiles: self.mirror(table.tiles)?, ..table }))
            }
            (_, Term::Formula(formula)) => {
                Err(format!("{} is a formula, and only a table can be zero-aware", formula.name()))
            }
            (_, Term::Table(table)) => Ok(Term::Table(TableTerm { is_zero_aware: true, ..table })),
        }
    }

    fn dual(&self, _: &Term) -> Result<Term, String> {
        Err(NO_DUAL.to_owned())
    }

    /// The symmetries are those that leave the blank's goal where it is.
    fn symmetric(&self, term: &Term) -> Result<Vec<Term>, String> {
        let (goal, blank) = (&self.goal, self.goal.board.blank());
        let upright = goal.shape.symmetries().next().expect("a shape has symmetries");
        let keeping = goal.shape.symmetries().filter(|it| it.cell(blank) == upright.cell(blank));
        let image = |symmetry: Symmetry| match *term {
            Term::Formula(_) => *term,
            Term::Table(table) => {
                let cells = upright.preimage(symmetry.image(goal.homes_of(table.tiles)));
                Term::Table(TableTerm { tiles: goal.tiles_of(cells), ..table })
            }
        };
        Ok(keeping.map(image).collect())
    }

    fn check_sum(&self, terms: &[Term]) -> Result<(), String> {
        let mut counted = 0;
        for tiles in terms.iter().map(|term| self.counted_tiles(term)) {
            let twice = counted & tiles;
            if twice != 0 {
                let noun = if members(twice).count() == 1 { "tile" } else { "tiles" };
                return Err(format!(
                    "the terms overlap, so this sum would count the moves of {noun} {} twice \
                     and overestimate: use max(…), or patterns that stay disjoint when reflected",
                    list(twice)
                ));
            }
            counted |= tiles;
        }
        Ok(())
    }

    fn tables(&self, term: &Term) -> Vec<Arc<dyn Abstraction>> {
        match term {
            Term::Formula(_) => Vec::new(),
            Term::Table(table) => vec![table.abstraction(&self.goal)],
        }
    }

    fn is_consistent(&self, term: &Term) -> bool {
        match term {
            Term::Formula(_) => true,
            Term::Table(table) => table.is_zero_aware && table.compression == 1,
        }
    }
}
