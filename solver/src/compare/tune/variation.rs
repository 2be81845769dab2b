//! Patterns that fit the memory: some to start from, and random changes to them.
//!
//! Where tables add up, the patterns are a partition of the pieces. Otherwise they may overlap, and
//! each change is followed by filling the memory again.

use std::collections::HashMap;

use crate::heuristic::Patterns;
use crate::model::Random;

/// Each further table makes every node dearer, for ever less gain.
const MOST_TABLES: usize = 8;

/// The size of some patterns' tables, or `u64::MAX` if the puzzle refuses them.
type Bytes<'a> = &'a dyn Fn(&[Vec<usize>]) -> u64;

pub(super) struct Variation<'a> {
    /// The pieces are `0..pieces`.
    pieces: usize,
    is_additive: bool,
    memory: u64,
    bytes: Bytes<'a>,
    /// The sizes of single patterns, as far as they have been asked for.
    sizes: HashMap<Vec<usize>, u64>,
}

impl<'a> Variation<'a> {
    pub(super) fn new(pieces: usize, is_additive: bool, memory: u64, bytes: Bytes<'a>) -> Self {
        Self { pieces, is_additive, memory, bytes, sizes: HashMap::new() }
    }

    fn size(&mut self, pattern: &[usize]) -> u64 {
        let mut sorted = pattern.to_vec();
        sorted.sort_unstable();
        *self.sizes.entry(sorted).or_insert_with_key(|it| (self.bytes)(std::slice::from_ref(it)))
    }

    /// What is left of the memory, unless the patterns take more.
    fn room(&mut self, patterns: &Patterns) -> Option<u64> {
        patterns.iter().try_fold(self.memory, |left, pattern| left.checked_sub(self.size(pattern)))
    }

    /// The longest run of neighbouring pieces from `first` on that fits in `room`.
    fn run(&mut self, first: usize, room: u64) -> Vec<usize> {
        let mut pattern = Vec::new();
        for piece in (first..self.pieces).chain(0..first) {
            pattern.push(piece);
            if self.size(&pattern) > room {
                pattern.pop();
                break;
            }
        }
        pattern
    }

    /// Those of `pdb`, and then runs of neighbours: for each number of tables the longest that fit.
    pub(super) fn seeds(&mut self, of_pdb: Patterns) -> Vec<Patterns> {
        let (mut seeds, all) = (vec![of_pdb], (0..self.pieces).collect::<Vec<_>>());
        if self.is_additive {
            let longest = self.run(0, self.memory).len();
            for length in (longest.saturating_sub(1).max(1)..=longest).rev() {
                seeds.push(all.chunks(length).map(<[usize]>::to_vec).collect());
                seeds.push(all.rchunks(length).map(<[usize]>::to_vec).collect());
            }
        } else {
            for count in (1..=MOST_TABLES).rev() {
                let (pieces, room) = (self.pieces, self.memory / count as u64);
                seeds
                    .push((0..count).map(|table| self.run(table * pieces / count, room)).collect());
            }
        }
        seeds.into_iter().map(tidied).collect()
    }

    pub(super) fn change(&mut self, mut patterns: Patterns, random: &mut Random) -> Patterns {
        if patterns.is_empty() {
            return patterns;
        }
        let changed = random.below(patterns.len());
        if self.is_additive {
            for _ in 0..=random.below(2) {
                self.trade(&mut patterns, changed, random);
            }
        } else {
            self.alter(&mut patterns, changed, random);
        }
        tidied(patterns)
    }

    /// Brings a piece from elsewhere into a pattern, mostly in exchange for one of its own.
    fn trade(&self, patterns: &mut Patterns, changed: usize, random: &mut Random) {
        let (piece, own) = (random.below(self.pieces), random.below(patterns[changed].len()));
        let Some(other) =
            patterns.iter().position(|it| it.contains(&piece)).filter(|&it| it != changed)
        else {
            return;
        };
        patterns[other].retain(|&it| it != piece);
        if random.below(4) > 0 {
            let given = patterns[changed].swap_remove(own);
            patterns[other].push(given);
        }
        patterns[changed].push(piece);
    }

    /// Changes one pattern, and then makes the others fit beside it and fill the memory.
    fn alter(&mut self, patterns: &mut Patterns, changed: usize, random: &mut Random) {
        let (mut pattern, piece) = (patterns.swap_remove(changed), random.below(self.pieces));
        let own = random.below(pattern.len());
        match random.below(8) {
            0 => {
                let room = self.size(&pattern);
                pattern = self.run(piece, room);
            }
            1 => pattern.push(piece),
            2 => _ = pattern.swap_remove(own),
            3 => pattern.iter_mut().for_each(|it| *it = (*it + 1) % self.pieces),
            4 => pattern.iter_mut().for_each(|it| *it = (*it + self.pieces - 1) % self.pieces),
            _ => pattern[own] = piece,
        }
        pattern.sort_unstable();
        pattern.dedup();
        patterns.insert(0, pattern);
        patterns.retain(|pattern| !pattern.is_empty());
        while patterns.len() > 1 && self.room(patterns).is_none() {
            let victim = 1 + random.below(patterns.len() - 1);
            let dropped = random.below(patterns[victim].len());
            patterns[victim].swap_remove(dropped);
            patterns.retain(|pattern| !pattern.is_empty());
        }
        if let Some(room) = self.room(patterns).filter(|_| patterns.len() < MOST_TABLES) {
            patterns.push(self.run(random.below(self.pieces), room));
        }
    }
}

/// In one order, and without patterns that are empty or lie within another.
fn tidied(mut patterns: Patterns) -> Patterns {
    for pattern in &mut patterns {
        pattern.sort_unstable();
    }
    patterns.sort();
    patterns.dedup();
    let is_within = |pattern: &Vec<usize>| {
        patterns.iter().any(|other| other != pattern && pattern.iter().all(|it| other.contains(it)))
    };
    patterns.iter().filter(|it| !it.is_empty() && !is_within(it)).cloned().collect()
}
