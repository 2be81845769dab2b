//! Any permutation puzzle, from a definition in the `.tws` format of Tomas Rokicki's twsearch, or
//! in the KPuzzle JSON of cubing.js.
//!
//! `parse` reads a `definition`, and `moves` picks what is searched; together they are the `model`.
//! `group` says what can be solved, `pruning` which sequences are worth trying, `pattern` chooses
//! and builds tables, `symmetry` gives other positions to read them for, and `search` uses them.
//! `goals` gives a puzzle other states to reach. `docs/tws.md` is the manual.

mod census;
mod definition;
mod draw;
mod goals;
mod group;
mod hash;
mod heuristics;
mod model;
mod moves;
mod notation;
mod parse;
mod pattern;
mod pruning;
mod recipe;
mod resumable;
mod search;
mod survey;
mod symmetry;
#[cfg(test)]
mod tests;
mod transform;

use std::collections::HashMap;
use std::path::Path;
use std::str::FromStr;
use std::sync::{Arc, Mutex};

use patdb_generator::{Abstraction, Monitor, Size, Store};

use definition::{Ban, Definition, Set};
pub(crate) use goals::TwsGoals;
use group::Invariants;
use hash::splitmix64;
use heuristics::{Selection, Term};
use model::Model;
use moves::{Metric, MoveSet};
use notation::{Power, Role};
use parse::scramble::Scrambles;
pub(crate) use parse::write_block;
use pattern::layout::{Layout, PatternState};
use pattern::split::{CostModel, Split};
use pattern::table::{Lookup, PatternTable, Storage};
use pattern::{Blocks, Pattern, Track};
use pruning::{Edge, Pruning};
use resumable::Resumable;
use search::stored::StoredPerimeter;
use symmetry::{Symmetries, Symmetry, View};
pub use transform::Position;
use transform::{Transform, WILD, add_twists, gcd};

use crate::error::{Error, Result};
use crate::heuristic::Plan;
use crate::input::{Reader, printable, quote, read_text};
use crate::model::{
    AnySearcher, Ladder, Notation, Puzzle, Searchable, SetUp, Settings, StandIn, Teachable,
};
use crate::search::Move;

const MAX_FILE: Size = Size::mib(64);

pub(crate) fn open(name: &str, settings: &Settings) -> Result<Option<Tws>> {
    let path = Path::new(name);
    let has_ending = |ending| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
    if !has_ending("tws") && !has_ending("json") && !path.is_file() {
        return Ok(None);
    }
    settings.allow("a defined puzzle", &Tws::OPTIONS)?;
    Tws::describe(name, &read_text(path, MAX_FILE)?, settings).map(Some)
}

fn read_definition(source: &str, text: &str) -> Result<Definition> {
    let refusal = |fault: parse::Fault| format!("{source}:{}: {}", fault.line, fault.message);
    parse::definition::parse(text).map_err(refusal).map_err(Error::Invalid)
}

pub(crate) fn rebuild(scheme: &str, recipe: &str) -> Option<Arc<dyn Abstraction>> {
    match scheme {
        pattern::table::SCHEME => Some(recipe::read(recipe)?),
        search::stored::SCHEME => Some(recipe::read_perimeter(recipe)?),
        _ => None,
    }
}

/// A permutation puzzle, from a definition in the `.tws` format or in KPuzzle JSON.
///
/// ```
/// use patdb::{Builtin, Options, Puzzle, Solver, Store, Tws};
///
/// let ring: Tws = "Set BEADS 4 1\nSolved\nEnd\nMove T\nBEADS\n2 3 4 1\nEnd".parse()?;
/// let position = ring.parse_state("T T T")?;
/// let solver = Solver::new(ring, &Options::default().store(Store::in_memory()))?;
/// let answer = solver.solve(&position)?;
/// assert_eq!(solver.puzzle().format_moves(answer.solution().unwrap()), "T");
/// # Ok::<(), patdb::Error>(())
/// ```
#[derive(Debug)]
pub struct Tws {
    model: Arc<Model>,
    /// What `pdb` has chosen, by its size.
    selections: Mutex<HashMap<u64, Arc<Resumable<Arc<Selection>>>>>,
    /// Whether to tell the user which moves are searched, as the file does not say.
    lists_moves: bool,
}

impl FromStr for Tws {
    type Err = Error;

    fn from_str(definition: &str) -> Result<Self> {
        Self::describe("definition", definition, &Settings::default())
    }
}

impl Tws {
    pub(super) const OPTIONS: [&str; 4] = ["goal", "moves", "metric", "only"];

    /// Reads a definition in either format. `source` names the text in errors, and what follows
    /// its last `/` names the puzzle.
    pub(super) fn describe(source: &str, text: &str, settings: &Settings) -> Result<Self> {
        let source = printable(source);
        if !text.trim_start().starts_with('{') {
            return Self::new(&source, read_definition(&source, text)?, settings);
        }
        let definition = parse::kpuzzle::definition(text);
        let definition = definition.map_err(|why| Error::invalid(format!("{source}: {why}")))?;
        Ok(Self {
            lists_moves: settings.moves.is_none(),
            ..Self::new(&source, definition, settings)?
        })
    }

    /// Applies the settings' `moves`, `metric` and `only`.
    fn new(source: &str, definition: Definition, settings: &Settings) -> Result<Self> {
        let metric = Metric::from_name(settings.metric.as_deref().unwrap_or("half"))
            .map_err(Error::invalid)?;
        let moves = MoveSet::new(&definition, settings.moves.as_deref(), metric)
            .map_err(|reason| Error::invalid(format!("{source}: {reason}")))?;
        let target = match &settings.only {
            Some(text) => Pattern::parse(text, &definition)
                .map_err(|reason| Error::invalid(format!("--only: {reason}")))?,
            None => Pattern::whole(&definition),
        };
        let name = Path::new(source).file_name().unwrap_or_default().to_string_lossy();
        let model = Arc::new(Model::new(name.into_owned(), definition, moves, target));
        Ok(Self::of(&model))
    }

    fn of(model: &Arc<Model>) -> Self {
        Self { model: Arc::clone(model), selections: Mutex::default(), lists_moves: false }
    }

    /// The position with these pieces: for each set and slot, a label from 0 and an orientation.
    /// Each set must hold the goal's labels.
    pub(super) fn state_of(&self, sets: &[Vec<(u8, u8)>]) -> Position {
        let definition = &self.model.definition;
        let pieces = definition.sets.iter().zip(sets).flat_map(|(set, pieces)| {
            let twist = |label, twist| {
                if set.modulus > 1 && definition.is_wild(set, label) { WILD } else { twist }
            };
            pieces.iter().map(move |&(label, own)| (label, twist(label, own)))
        });
        let (labels, twists) = pieces.unzip();
        Position { labels, twists }
    }

    /// Whether the goal takes two pieces of a set for the same, each a label and an orientation.
    pub(super) fn look_alike(&self, set: usize, first: (u8, u8), second: (u8, u8)) -> bool {
        let set = &self.model.definition.sets[set];
        let look = |(label, twist)| self.model.target.look(set, label, twist);
        look(first) == look(second)
    }

    /// The inverse of [`state_of`](Self::state_of). It keeps the pieces that `--only` ignores.
    pub(super) fn pieces_of(&self, position: &Position) -> Vec<Vec<(u8, u8)>> {
        let piece = |slot: usize| (position.labels[slot], position.twist_or_zero(slot));
        let sets = &self.model.definition.sets;
        sets.iter().map(|set| set.slots.clone().map(piece).collect()).collect()
    }
}

impl Puzzle for Tws {
    type State = Position;

    fn name(&self) -> String {
        self.model.name.clone()
    }

    fn move_count(&self) -> Move {
        self.model.moves.moves.len() as Move
    }

    fn apply(&self, state: &Position, next: Move) -> Option<Position> {
        self.model.apply(state, next.into())
    }

    fn is_goal(&self, state: &Position) -> bool {
        self.model.is_goal(state)
    }

    fn format_state(&self, state: &Position) -> String {
        match self.model.check_shape(state) {
            Ok(()) => parse::compact::format(&self.model.definition, state),
            Err(reason) => reason,
        }
    }

    fn write_move(&self, next: Move, text: &mut String) {
        if let Some(turn) = self.model.moves.moves.get(usize::from(next)) {
            text.push_str(&turn.name);
        }
    }

    fn may_follow(&self, last: Move, next: Move) -> bool {
        last.max(next) < self.move_count() && self.model.pruning().may_follow(last, next)
    }

    fn why_unsolvable(&self, state: &Position) -> Option<String> {
        self.model.invariants().check(&self.model, state).err()
    }
}

impl Notation for Tws {
    fn reader(&self) -> Box<dyn Reader<Position>> {
        Box::new(Scrambles::new(&self.model, &self.model.definition.goal))
    }

    fn apply_text(&self, state: &Position, text: &str) -> Result<(Position, usize), String> {
        let definition = &self.model.definition;
        let (mut position, mut length) = (state.clone(), 0);
        for power in parse::moves::pasted(&definition.notation, text)? {
            let word = &parse::moves::name(&definition.notation, power);
            if !self.model.moves.allows(definition, power) {
                let (word, list) = (quote(word), self.model.moves.list());
                return Err(format!("{word} is not among --moves {list}"));
            }
            position = definition.apply(&position, power);
            length += self.model.moves.cost(definition, power);
            if let Some(ban) = definition.broken_ban(&position) {
                let (word, slot) = (quote(word), definition.slot_name(ban.slot));
                return Err(format!(
                    "{word} is `Illegal` here, for the piece that it puts in {slot}"
                ));
            }
        }
        Ok((position, length))
    }

    fn move_help(&self) -> String {
        let moves = self.model.moves.list().replace(',', " ");
        format!("{moves} and their powers: add ' for the inverse, 2 for twice")
    }

    fn cells(&self, state: &Position) -> Vec<i32> {
        parse::compact::values(&self.model.definition, state).map(|(_, it)| it as i32).collect()
    }

    fn draw(&self, state: &Position, colour: bool) -> String {
        draw::draw(&self.model, state, &self.model.definition.goal, colour)
    }

    fn notice(&self) -> Option<String> {
        let lost = self.model.moves.lost_moves(&self.model.definition).join(", ");
        let on_lost = (!lost.is_empty()).then(|| {
            format!(
                "not searched: {lost}, as x, y and z name rotations of the whole puzzle; to search \
                 such a move, rename it or list it in --moves"
            )
        });
        let searched = || format!("searching {}; --moves narrows them", self.model.moves.list());
        self.lists_moves.then(searched).into_iter().chain(on_lost).reduce(|a, b| a + "; " + &b)
    }
}

impl Searchable for Tws {
    const HAS_SET_UP: bool = true;

    fn set_up(&self, work: SetUp, monitor: &Monitor) -> Result<()> {
        match work {
            SetUp::Pruning => self.model.pruning.resume(monitor, || false)?,
            SetUp::Invariants => self.model.invariants().resume(monitor)?,
            SetUp::Family(memory) => {
                self.model.invariants().states(monitor)?;
                self.selecting(memory).resume(monitor, || false)?;
            }
        }
        Ok(())
    }

    fn why_plainly_unsolvable(&self, state: &Position) -> Option<String> {
        Invariants::check_plainly(&self.model, state).err()
    }

    fn compile(self: &Arc<Self>, plan: &Plan<Term>, store: &Store) -> Result<AnySearcher<Self>> {
        Ok(Box::new(self.open_plan(plan, store)?))
    }

    /// As deep as plain deepening, the weakest heuristic, can go in a fraction of a second.
    fn ladder(&self) -> Ladder {
        let most = (self.model.states_at_most() / 4.0).min(1e6);
        let depth = (1..32).take_while(|&depth| self.model.sequences_within(depth) <= most).last();
        Ladder { specs: self.ladder_specs(), count: 20, depth: depth.or(Some(1)) }
    }

    /// Tables ignore `Illegal`.
    fn is_exact(&self, term: &Term) -> bool {
        matches!(term, Term::Table { source, factor: 1, .. } if source.pattern == self.model.target)
            && self.model.definition.bans.is_empty()
    }

    fn stand_ins(&self, plan: &Plan<Term>) -> Vec<StandIn<Term>> {
        vec![self.stand_in(plan)]
    }

    fn prefer_stored(&self, plan: &mut Plan<Term>, store: &Store) {
        plan.sums.iter_mut().flatten().for_each(|term| self.prefer_stored_split(term, store));
    }

    fn facts(&self, memory: Size, store: &Store) -> Vec<String> {
        self.explain(memory, store)
    }
}

impl Teachable for Tws {}
