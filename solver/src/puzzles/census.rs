//! Counting the states at each distance, and the way that works for any puzzle.

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::mem;

use patdb_generator::{Monitor, Size, Store};
use xxhash_rust::xxh3::xxh3_128;

use super::{Engine, Puzzle};
use crate::error::{Error, Result};

pub(crate) struct CensusRequest<'a> {
    /// The last distance to count; `u32::MAX` for all.
    pub max_depth: u32,
    /// Bounds the states kept.
    pub memory: Size,
    pub store: &'a Store,
    /// Gets each count as its level ends.
    pub on_level: &'a mut dyn FnMut(u64),
}

/// A census that is neither complete nor as deep as was asked has run out of memory.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Census {
    pub counts: Vec<u64>,
    /// Whether it is known that no state lies deeper.
    pub is_complete: bool,
}

pub(crate) fn by_hashing<P: Engine>(puzzle: &P, request: &mut CensusRequest<'_>) -> Result<Census> {
    let mut levels = Levels::new(puzzle, request.store.monitor())?;
    let mut counts = vec![1];
    (request.on_level)(1);
    for depth in 1..=request.max_depth {
        // Fingerprints are far smaller than states, so a level that is too large to go on from
        // may still be counted.
        let mut room = Room::new(request.memory, puzzle.state_bytes(), depth < request.max_depth);
        match levels.advance(&mut room)? {
            Some(0) => return Ok(Census { counts, is_complete: true }),
            Some(count) => counts.push(count),
            None => break,
        }
        (request.on_level)(counts[depth as usize]);
        if !room.keeps_states {
            break;
        }
    }
    Ok(Census { counts, is_complete: false })
}

/// How much a level may take.
pub(super) struct Room {
    bytes: u64,
    state_bytes: u64,
    /// Cleared when the states no longer fit beside the fingerprints.
    pub keeps_states: bool,
}

impl Room {
    /// A fingerprint's share of a hash set at its emptiest, while it is being regrown.
    const FINGERPRINT_BYTES: u64 = 48;

    pub(super) fn new(memory: Size, state_bytes: usize, keeps_states: bool) -> Self {
        Self { bytes: memory.0, state_bytes: state_bytes as u64, keeps_states }
    }

    /// Room for so many states in three neighbouring levels, whatever their size in memory.
    pub(super) fn for_states(count: u64) -> Self {
        Self::new(Size(count * Self::FINGERPRINT_BYTES), 0, true)
    }

    fn holds(&self, fingerprints: usize, states: usize) -> bool {
        fingerprints as u64 * Self::FINGERPRINT_BYTES + states as u64 * self.state_bytes
            <= self.bytes
    }
}

/// Breadth-first search from the goal. Moves are reversible, so only the last two levels can come
/// up again. States are told apart by 128-bit hashes.
pub(super) struct Levels<'a, P: Puzzle> {
    puzzle: &'a P,
    monitor: &'a Monitor,
    /// The deepest level, in the order in which it was found.
    pub states: Vec<P::State>,
    current: Fingerprints,
    previous: Fingerprints,
    bytes: Bytes,
}

type Fingerprints = HashSet<u128, BuildHasherDefault<LowBits>>;

impl<'a, P: Engine> Levels<'a, P> {
    pub(super) fn new(puzzle: &'a P, monitor: &'a Monitor) -> Result<Self> {
        let goal = puzzle.goal().ok_or_else(|| Error::invalid("this puzzle has no single goal"))?;
        let mut bytes = Bytes::default();
        let current = Fingerprints::from_iter([bytes.fingerprint(&goal)]);
        Ok(Self {
            puzzle,
            monitor,
            states: vec![goal],
            current,
            previous: HashSet::default(),
            bytes,
        })
    }

    /// Counts the next level, and moves on to it unless it is empty. `None` if it does not fit.
    pub(super) fn advance(&mut self, room: &mut Room) -> Result<Option<u64>> {
        let _task = self.monitor.task("counting states");
        let (mut next, mut states) = (Fingerprints::default(), Vec::new());
        for (done, state) in self.states.iter().enumerate() {
            if done % 256 == 0 {
                self.monitor.check()?;
                self.monitor.progress(done as u64, self.states.len() as u64);
            }
            for child in (0..self.puzzle.move_count()).filter_map(|m| self.puzzle.apply(state, m)) {
                let print = self.bytes.fingerprint(&child);
                let is_old = self.previous.contains(&print) || self.current.contains(&print);
                if !is_old && next.insert(print) && room.keeps_states {
                    states.push(child);
                }
            }
            let fingerprints = self.previous.len() + self.current.len() + next.len();
            if !room.holds(fingerprints, self.states.len() + states.capacity()) {
                (room.keeps_states, states) = (false, Vec::new());
                if !room.holds(fingerprints, self.states.len()) {
                    return Ok(None);
                }
            }
        }
        let count = next.len() as u64;
        if count > 0 {
            self.previous = mem::replace(&mut self.current, next);
            self.states = states;
        }
        Ok(Some(count))
    }
}

/// Collects the bytes that a state hashes, so that they can be hashed in one call.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn fingerprint(&mut self, state: &impl Hash) -> u128 {
        self.0.clear();
        state.hash(self);
        xxh3_128(&self.0)
    }
}

impl Hasher for Bytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        xxh3_128(&self.0) as u64
    }
}

/// A fingerprint is a hash already.
#[derive(Default)]
struct LowBits(u64);

impl Hasher for LowBits {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.first_chunk().map_or(0, |low| u64::from_ne_bytes(*low));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
