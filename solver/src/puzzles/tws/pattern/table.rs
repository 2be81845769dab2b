//! A pattern's table: what the generator needs to build it, and how a search reads it.

use std::sync::{Arc, OnceLock};

use patdb_generator::{
    Abstraction, Assurance, Blueprint, Encoding, Error, Store, Table, fill_blocks,
};

use super::layout::{Layout, PatternState};
use super::split::Split;
use super::{Blocks, Pattern, proof};
use crate::puzzles::tws::moves::MAX_MOVES;
use crate::puzzles::tws::{Model, Position, Symmetries, View, recipe};
use crate::search::Move;

pub(crate) const SCHEME: &str = "tws-matrix";
/// In two bits, marks an entry with no way to the goal.
const NO_RESIDUE: u8 = 3;

/// Every move as its own image.
static SAME_TURNS: [u16; MAX_MOVES] = {
    let (mut turns, mut turn) = ([0; MAX_MOVES], 0);
    while turn < MAX_MOVES {
        turns[turn] = turn as u16;
        turn += 1;
    }
    turns
};

/// How a table holds its distances. All ones means unreachable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// Two bits for the distance modulo 3. Every move can be undone, so it changes the distance by
    /// at most 1, and a neighbour's distance gives the rest (Cooperman and Finkelstein, 1992).
    Residues,
    /// A byte for the distance, which `compress` needs.
    Bytes,
}

impl Storage {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Residues => "mod-3",
            Self::Bytes => Encoding::Byte.name(),
        }
    }

    pub(super) fn bytes(self, entries: u64) -> u64 {
        if self == Self::Residues { entries.div_ceil(4) } else { entries }
    }

    pub(super) fn max_distance(self) -> u32 {
        if self == Self::Residues { u16::MAX.into() } else { Encoding::Byte.max_distance() }
    }

    /// What an entry holds for `distance`.
    pub(super) fn encode(self, distance: Option<u32>) -> u8 {
        match self {
            Self::Residues => distance.map_or(NO_RESIDUE, |distance| (distance % 3) as u8),
            Self::Bytes => distance.map_or(u8::MAX, |distance| distance as u8),
        }
    }

    #[inline(always)]
    pub(super) fn read(self, payload: &[u8], index: usize) -> u8 {
        match self {
            Self::Residues => payload[index / 4] >> (index % 4 * 2) & 3,
            Self::Bytes => payload[index],
        }
    }
}

/// A table that may not exist yet. Making this is cheap; the move tables come when they are needed.
#[derive(Debug)]
pub(crate) struct PatternTable {
    model: Arc<Model>,
    pub(crate) pattern: Pattern,
    pub(crate) split: Split,
    storage: Storage,
    layout: OnceLock<Option<Layout>>,
}

impl PartialEq for PatternTable {
    fn eq(&self, other: &Self) -> bool {
        self.pattern == other.pattern && self.storage == other.storage
    }
}

impl PatternTable {
    pub(crate) fn new(
        model: &Arc<Model>,
        pattern: Pattern,
        split: Split,
        storage: Storage,
    ) -> Arc<Self> {
        let model = Arc::clone(model);
        Arc::new(Self { model, pattern, split, storage, layout: OnceLock::new() })
    }

    pub(crate) fn with_split(&self, split: Split) -> Arc<Self> {
        Self::new(&self.model, self.pattern.clone(), split, self.storage)
    }

    pub(crate) fn stored_as(&self, storage: Storage) -> Arc<Self> {
        Self::new(&self.model, self.pattern.clone(), self.split.clone(), storage)
    }

    /// The number of entries, which is the split's upper bound, since that is known without making
    /// the move tables. Any entries beyond the layout's are marked unreachable.
    fn entries(&self) -> u64 {
        self.split.entries as u64
    }

    pub(crate) fn layout(&self) -> Result<&Layout, Error> {
        let make =
            || Layout::new(&self.model, &self.split).filter(|l| l.entries() <= self.entries());
        self.layout.get_or_init(make).as_ref().ok_or_else(|| {
            let name = self.pattern.name(&self.model.definition);
            Error::Unsupported(format!(
                "the move tables of {name} are too large; track fewer pieces"
            ))
        })
    }
}

impl Abstraction for PatternTable {
    fn blueprint(&self) -> Blueprint {
        Blueprint {
            puzzle: self.model.name.clone(),
            pattern: self.pattern.name(&self.model.definition),
            scheme: SCHEME.to_owned(),
            encoding: self.storage.name().to_owned(),
            recipe: recipe::write(&self.model, &self.pattern, &self.split, self.storage),
            entries: self.entries(),
            bytes: self.storage.bytes(self.entries()),
        }
    }

    fn working_bytes(&self) -> u64 {
        self.split.working_bytes as u64
    }

    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
        payload.fill(u8::MAX);
        fill_blocks(&Blocks::new(self.layout()?, self.storage), payload, store.monitor()).map(Some)
    }

    fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error> {
        let (layout, monitor) = (self.layout()?, store.monitor());
        proof::check_move_tables(&self.model, layout, monitor)?;
        proof::check_entries(layout, self.storage, table.payload(), self.entries(), monitor)?;
        Ok(Assurance::Proved)
    }

    fn with_whole_distances(&self) -> Option<Arc<dyn Abstraction>> {
        Some(self.stored_as(Storage::Bytes))
    }
}

/// An open table, with the move tables that index it.
#[derive(Clone, Debug)]
pub(crate) struct Lookup {
    source: Arc<PatternTable>,
    table: Table,
    /// The number of the source's entries that share one of the table's. Above 1 only for bytes.
    factor: usize,
    pub(crate) view: View,
}

/// The parts of a [`Lookup`] that a search's inner loop needs, copied out once.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader<'a> {
    pub(crate) layout: &'a Layout,
    pub(crate) payload: &'a [u8],
    /// What each move does in the table, which is another move if it is read through a symmetry.
    pub(crate) turns: &'a [u16],
    storage: Storage,
    factor: usize,
}

impl Lookup {
    pub(crate) fn new(source: &Arc<PatternTable>, table: Table, factor: u64) -> Self {
        Self { source: Arc::clone(source), table, factor: factor as usize, view: View::default() }
    }

    /// Makes the move tables, unless that is done. It must come before any reading.
    pub(crate) fn prepare(&self) -> Result<&Self, Error> {
        self.source.layout().map(|_| self)
    }

    /// The share of the entries that are above some value, or 1 if that is not known.
    pub(crate) fn share_above(&self, value: usize) -> f64 {
        let total = |counts: &[u64]| counts.iter().sum::<u64>() as f64;
        self.counts().map_or(1.0, |all| total(all.get(value + 1..).unwrap_or(&[])) / total(all))
    }

    /// The same table, read for another position. The puzzle must have symmetries.
    pub(crate) fn through(&self, view: View) -> Self {
        Self { view, ..self.clone() }
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        let turns = match self.view.symmetry {
            0 => &SAME_TURNS[..],
            place => &self.symmetries().all[place].moves,
        };
        Reader {
            turns,
            layout: self.source.layout().expect("the table was prepared"),
            payload: self.table.payload(),
            storage: self.source.storage,
            factor: self.factor,
        }
    }

    fn symmetries(&self) -> &Symmetries {
        self.source.model.symmetries().expect("the spec was refused otherwise")
    }

    pub(crate) fn is_exact(&self) -> bool {
        self.source.pattern == self.source.model.target && self.factor == 1
    }

    /// The number of the pattern's states at each distance, unless the table is compressed.
    pub(crate) fn counts(&self) -> Option<&[u64]> {
        self.table.header().counts().filter(|_| self.factor == 1)
    }

    /// The [descent](Reader::descent) from a position itself, whatever the view, unless it cannot be solved.
    pub(crate) fn way_down(&self, position: &Position) -> Option<Vec<Move>> {
        let reader = self.reader();
        let state = reader.layout.locate(&self.source.model, position)?;
        let is_reached =
            reader.storage.read(reader.payload, reader.entry(state)) != reader.storage.encode(None);
        is_reached.then(|| reader.descent(state).map(|turn| turn as Move).collect())
    }

    /// Where `position` is in the table and its value, unless it cannot be solved.
    pub(crate) fn evaluate(&self, position: &Position) -> Option<(PatternState, u32)> {
        let (reader, model) = (self.reader(), &self.source.model);
        let image = (self.view != View::default())
            .then(|| self.symmetries().image(model, position, self.view));
        let state = reader.layout.locate(model, image.as_ref().unwrap_or(position))?;
        Some((state, reader.value(state)?))
    }
}

impl Reader<'_> {
    #[inline(always)]
    pub(crate) fn entry(&self, state: PatternState) -> usize {
        let index = self.layout.index(state);
        if self.factor == 1 { index } else { index / self.factor }
    }

    /// The byte that holds an entry.
    #[inline(always)]
    pub(crate) fn byte(&self, entry: usize) -> usize {
        if self.storage == Storage::Residues { entry / 4 } else { entry }
    }

    /// The value of an entry that is one move from an entry of value `parent`.
    #[inline(always)]
    pub(crate) fn value_beside(&self, parent: u32, entry: usize) -> u32 {
        // Five fields of two bits, indexed by `raw + 2 - parent % 3`. Each holds the change in
        // distance from the parent, plus 1.
        const CHANGES: u32 = 0b00_10_01_00_10;
        let raw = u32::from(self.storage.read(self.payload, entry));
        if self.storage == Storage::Bytes {
            return raw;
        }
        (parent + (CHANGES >> (2 * (raw + 2 - parent % 3)) & 3)).saturating_sub(1)
    }

    /// Prepares the test of [`passes`](Self::passes), which keeps the neighbours of an entry of
    /// value `parent` whose values are at most `most`. For residues this is the set of those that
    /// pass, a bit each; for bytes it is `most` itself.
    #[inline(always)]
    pub(crate) fn passing(&self, parent: u32, most: u32) -> u32 {
        if self.storage == Storage::Bytes {
            return most;
        }
        // A neighbour's value is `parent - 1`, `parent` or `parent + 1`. `lowest` has a bit for
        // each of these that passes, and the three bits are then rotated to their residues.
        let lowest = (1 << (most + 2).saturating_sub(parent).min(3)) - 1;
        (lowest * 0b1001) << ((parent + 2) % 3) >> 3 & 0b111
    }

    #[inline(always)]
    pub(crate) fn passes(&self, entry: usize, passing: u32) -> bool {
        let raw = u32::from(self.storage.read(self.payload, entry));
        if self.storage == Storage::Bytes { raw <= passing } else { passing >> raw & 1 == 1 }
    }

    /// Residues are turned into a distance by walking down to the goal.
    fn value(&self, state: PatternState) -> Option<u32> {
        match self.storage.read(self.payload, self.entry(state)) {
            raw if raw == self.storage.encode(None) => None,
            raw if self.storage == Storage::Bytes => Some(raw.into()),
            _ => Some(self.descent(state).count() as u32),
        }
    }

    /// The moves of a shortest way from `state` to the goal, in a table that is not compressed.
    pub(crate) fn descent(&self, mut state: PatternState) -> impl Iterator<Item = usize> {
        let read = |state| self.storage.read(self.payload, self.entry(state));
        let step = move || {
            let raw = Some(read(state)).filter(|_| state != PatternState::default())?;
            let lower =
                if self.storage == Storage::Bytes { raw.checked_sub(1)? } else { (raw + 2) % 3 };
            let around = self.layout.around(state);
            let turn = (0..self.layout.moves).find(|&turn| read(around.after(turn)) == lower)?;
            state = around.after(turn);
            Some(turn)
        };
        std::iter::from_fn(step).take(self.storage.max_distance() as usize)
    }
}
