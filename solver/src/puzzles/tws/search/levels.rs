//! Breadth-first search from the goal over whole positions, each packed into a few words.

use std::collections::HashMap;
use std::ops::Range;

use patdb_generator::internal::prefetch;
use patdb_generator::{Error, Monitor, Size};

use super::cells::Cells;
use crate::puzzles::tws::{Edge, Pruning};

/// Where one place's piece sits in a packed position.
#[derive(Debug)]
struct Field {
    word: usize,
    shift: u32,
    mask: u64,
    /// Where its set starts in `examples`.
    examples: usize,
}

/// Packs only what the target can see, so equal words mean the same state.
#[derive(Debug)]
struct Packer {
    fields: Vec<Field>,
    words: usize,
    /// For each cell, the number of its look (what the target sees of it) within its set. This is
    /// what is packed.
    looks: Vec<u16>,
    /// For each set and look, one cell that has that look, which is what unpacking gives.
    examples: Vec<u32>,
}

impl Packer {
    fn new(cells: &Cells) -> Self {
        let (mut fields, mut examples) = (Vec::new(), Vec::new());
        let mut looks = vec![0; cells.cell_count()];
        let (mut set, mut start, mut word, mut shift) = (0..0, 0, 0, 0);
        for range in cells.ranges() {
            if range != set {
                (set, start) = (range.clone(), examples.len());
                let mut numbers = HashMap::new();
                for cell in range {
                    looks[cell as usize] = *numbers.entry(cells.code(cell)).or_insert_with(|| {
                        examples.push(cell);
                        (examples.len() - 1 - start) as u16
                    });
                }
            }
            let bits = (examples.len() - start).next_power_of_two().ilog2();
            if shift + bits.max(1) > 64 {
                (word, shift) = (word + 1, 0);
            }
            fields.push(Field { word, shift, mask: (1 << bits) - 1, examples: start });
            shift += bits;
        }
        Self { fields, words: word + 1, looks, examples }
    }

    /// Writes each of `changes`, a place and its new cell, into a packed position.
    #[inline(always)]
    fn make(&self, packed: &mut [u64], changes: impl Iterator<Item = (usize, u32)>) {
        for (place, cell) in changes {
            let Field { word, shift, mask, .. } = self.fields[place];
            let look = u64::from(self.looks[cell as usize]);
            packed[word] = packed[word] & !(mask << shift) | look << shift;
        }
    }

    fn unpack(&self, packed: &[u64], cells: &mut [u32]) {
        for (cell, field) in cells.iter_mut().zip(&self.fields) {
            let look = packed[field.word] >> field.shift & field.mask;
            *cell = self.examples[field.examples + look as usize];
        }
    }
}

/// Every state up to some depth. The search meets each state by the first of its shortest sequences
/// in dictionary order. The move pruning always accepts that sequence, so using it here loses no
/// state.
#[derive(Debug)]
pub(crate) struct Levels {
    packer: Packer,
    states: Vec<u64>,
    /// For each state, the pruning's state after its sequence.
    histories: Vec<u16>,
    /// A hash table with linear probing. A slot is 0 if it is empty. Otherwise its high half is
    /// that of a state's key, and its low half is the state's number plus 1.
    slots: Vec<u64>,
    last: Range<usize>,
    pub(crate) depth: usize,
}

const HIGH_HALF: u64 = !0 << 32;
/// Children are looked up in batches of about this many, so that their cache misses overlap.
const BATCH: usize = 256;

/// The slot at which the probe for a key starts.
fn home(slots: &[u64], key: u64) -> usize {
    (key >> (64 - slots.len().ilog2())) as usize
}

/// Makes room for `more` items, if the system allows. It adds an eighth where a `Vec` would double,
/// since `ulimit` counts what is reserved even if it is never used.
fn reserve<T>(items: &mut Vec<T>, more: usize) -> bool {
    items.capacity() - items.len() >= more
        || items.try_reserve_exact(more.max(items.len() / 8)).is_ok()
}

impl Levels {
    pub(crate) fn new(cells: &Cells) -> Self {
        let packer = Packer::new(cells);
        let mut goal = vec![0; packer.words];
        packer.make(&mut goal, cells.goal.iter().copied().enumerate());
        let (states, histories, slots) = (Vec::new(), Vec::new(), vec![0; 256]);
        let mut levels = Self { packer, states, histories, slots, last: 0..1, depth: 0 };
        levels.insert(cells.keys(&cells.goal, &mut Vec::new()).own(), &goal, Pruning::START);
        levels
    }

    /// Memory that is enough for so many states.
    pub(super) fn bytes(&self, states: f64) -> f64 {
        states * (8 * self.packer.words + 2 + 24) as f64
    }

    pub(super) fn len(&self) -> usize {
        self.histories.len()
    }

    /// The pruning's state for each state of the last level.
    pub(super) fn last_histories(&self) -> &[u16] {
        &self.histories[self.last.clone()]
    }

    /// Writes out a state of the last level.
    pub(super) fn unpack_last(&self, index: usize, cells: &mut [u32]) {
        self.packer.unpack(self.state(self.last.start + index), cells);
    }

    fn state(&self, number: usize) -> &[u64] {
        &self.states[number * self.packer.words..][..self.packer.words]
    }

    /// Adds a level and returns its size, unless that takes more than `memory` or than the system
    /// gives. After that, or a cancellation, the last level is still the one before.
    pub(crate) fn grow(
        &mut self,
        cells: &Cells,
        pruning: &Pruning,
        memory: Size,
        monitor: &Monitor,
        on_progress: impl Fn(u64, u64),
    ) -> Result<Option<usize>, Error> {
        let (mut parent, mut terms) = (cells.goal.clone(), Vec::new());
        let (mut keys, mut children) = (Vec::new(), Vec::new());
        let words = self.packer.words;
        for number in self.last.clone() {
            self.packer.unpack(self.state(number), &mut parent);
            let parent_keys = cells.keys(&parent, &mut terms);
            for &Edge { turn, next } in pruning.edges(self.histories[number]) {
                if cells.allows(&parent, turn.into()) {
                    let key = parent_keys.after(turn.into());
                    keys.push((key, next));
                    children.extend_from_slice(self.state(number));
                    let child = &mut children[(keys.len() - 1) * words..];
                    self.packer.make(child, cells.changes(&parent, turn.into()));
                }
            }
            if keys.len() >= BATCH || number + 1 == self.last.end {
                monitor.check()?;
                if !self.make_room(keys.len(), memory) {
                    return Ok(None);
                }
                for &(key, _) in &keys {
                    prefetch(&self.slots, home(&self.slots, key));
                }
                for ((key, history), child) in keys.drain(..).zip(children.chunks_exact(words)) {
                    self.insert(key, child, history);
                }
                children.clear();
            }
            if number % (1 << 16) == 0 {
                on_progress((number - self.last.start) as u64, self.last.len() as u64);
            }
        }
        self.last = self.last.end..self.len();
        self.depth += 1;
        Ok(Some(self.last.len()))
    }

    /// Whether any state lies beyond the last level.
    pub(crate) fn has_more(&self, cells: &Cells, pruning: &Pruning) -> bool {
        let (mut parent, mut terms) = (cells.goal.clone(), Vec::new());
        self.last.clone().any(|number| {
            self.packer.unpack(self.state(number), &mut parent);
            let keys = cells.keys(&parent, &mut terms);
            let turns = pruning.edges(self.histories[number]).iter().map(|edge| edge.turn.into());
            turns.filter(|&turn| cells.allows(&parent, turn)).any(|turn| {
                let mut child = self.state(number).to_vec();
                self.packer.make(&mut child, cells.changes(&parent, turn));
                self.vacancy(keys.after(turn), &child).is_some()
            })
        })
    }

    /// The slot for `state`, unless it is there already.
    #[inline(always)]
    fn vacancy(&self, key: u64, state: &[u64]) -> Option<usize> {
        let mut at = home(&self.slots, key);
        while self.slots[at] != 0 {
            let slot = self.slots[at];
            if (slot ^ key) & HIGH_HALF == 0 && self.state((slot as u32 - 1) as usize) == state {
                return None;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        Some(at)
    }

    #[inline(always)]
    fn insert(&mut self, key: u64, state: &[u64], history: u16) {
        let Some(at) = self.vacancy(key, state) else { return };
        self.states.extend_from_slice(state);
        self.histories.push(history);
        self.slots[at] = key & HIGH_HALF | self.len() as u64;
    }

    /// Whether `more` states can now be inserted. While the hash table doubles, the old one is held
    /// too. Where there is no room for both, it fills further instead.
    fn make_room(&mut self, more: usize, memory: Size) -> bool {
        let (states, words) = ((self.len() + more) as u64, self.packer.words);
        let fits = |slots: u64| states * (8 * words as u64 + 2) + 8 * slots <= memory.0;
        let mut slots = self.slots.len() as u64;
        while 3 * states > 2 * slots && fits(3 * slots) && self.double() {
            slots *= 2;
        }
        states < 1 << 31
            && 16 * states <= 15 * slots
            && fits(slots)
            && reserve(&mut self.states, more * words)
            && reserve(&mut self.histories, more)
    }

    /// Whether the system gave the memory.
    #[cold]
    fn double(&mut self) -> bool {
        let mut slots = Vec::new();
        if !reserve(&mut slots, 2 * self.slots.len()) {
            return false;
        }
        slots.resize(2 * self.slots.len(), 0);
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut at = home(&slots, slot);
            while slots[at] != 0 {
                at = (at + 1) & (slots.len() - 1);
            }
            slots[at] = slot;
        }
        self.slots = slots;
        true
    }
}
