//! The positions a few moves from the goal, as one filter for each distance, built in memory.
//!
//! Patterns see little of a large puzzle, and most short sequences leave each of them nearly
//! solved. A perimeter (Dillenburg and Nelson, 1994) sees every piece, and takes the last moves off
//! each iteration. IDA* has ruled out every shorter solution, so a node with `d` moves left is worth
//! keeping only if it is exactly `d` from the goal. A filter never misses such a node, and a false
//! alarm costs only time.

use std::sync::{Arc, Mutex};

use patdb_generator::internal::Buffer;
use patdb_generator::{Error, Monitor, Size};

use super::filter::{AMPLE_BYTES, Marker, whole_words};
use super::levels::Levels;
use crate::puzzles::tws::{Model, Pruning};

/// Adding a position to the core takes about as long as marking this many in a filter.
const EXACT_COST: f64 = 8.0;
/// A limit on the number of filters. In a puzzle whose levels hardly grow, the limit on memory
/// alone would allow millions.
const MAX_FILTERS: usize = 256;

/// Builds the filters in order of distance, each when it is first wanted.
#[derive(Debug)]
pub(super) struct Perimeter {
    /// The nearest positions, without duplicates. Farther ones are reached from its last level.
    core: Levels,
    filters: Vec<Arc<Buffer>>,
    /// For each filter that is built, and for the next one, an upper bound on the number of
    /// positions that it marks.
    sizes: Vec<f64>,
    /// The memory that further filters may take.
    room: f64,
    core_room: f64,
}

impl Perimeter {
    pub(super) fn new(model: &Model, memory: Size) -> Self {
        let core_room = (memory.0 as f64 / 8.0).min(f64::from(32 << 20));
        let room = memory.0 as f64 - core_room;
        let core = Levels::new(&model.classes().cells);
        Self { core, filters: Vec::new(), sizes: vec![1.0], room, core_room }
    }

    /// The number of positions in the filter for `distance`, whose predecessor must be built.
    /// `None` if there is no room for it, and 0 if no position is so far away.
    pub(super) fn size(&self, model: &Model, distance: usize) -> Option<f64> {
        let size = *self.sizes.get(distance)?;
        let has_room = distance < MAX_FILTERS
            && model.classes().reached_by(size) * AMPLE_BYTES / 2.0 <= self.room;
        (distance < self.filters.len() || has_room).then_some(size)
    }

    pub(super) fn filter(
        &mut self,
        distance: usize,
        model: &Model,
        monitor: &Monitor,
    ) -> Result<Arc<Buffer>, Error> {
        while self.filters.len() <= distance {
            self.extend(model, monitor)?;
        }
        Ok(Arc::clone(&self.filters[distance]))
    }

    /// The number of sequences that lead from the core to `distance`.
    fn sequences(&self, pruning: &Pruning, distance: usize) -> f64 {
        let mut counts = pruning.sequence_counts(self.core.last_histories());
        counts.nth(distance - self.core.depth).unwrap_or(0.0)
    }

    fn extend(&mut self, model: &Model, monitor: &Monitor) -> Result<(), Error> {
        let classes = model.classes();
        let (cells, pruning) = (&classes.cells, classes.pruning(model));
        let distance = self.filters.len();
        while self.core.depth < distance {
            let next = self.sequences(pruning, self.core.depth + 1);
            let walked = pruning.sequence_counts(self.core.last_histories()).skip(1);
            let walked: f64 = walked.take(distance - self.core.depth).sum();
            let pays = next < 256.0 || next * EXACT_COST <= walked;
            if !pays || self.core.bytes(self.core.len() as f64 + next) > self.core_room {
                break;
            }
            let memory = Size(self.core_room as u64);
            if self.core.grow(cells, pruning, memory, monitor, |_, _| {})?.is_none() {
                break;
            }
        }
        let bytes =
            (classes.reached_by(self.sequences(pruning, distance)) * AMPLE_BYTES).min(self.room);
        let mut filter = Buffer::zeroed(whole_words(bytes))?;
        let words = Mutex::new(filter.words_mut());
        let mut marker = Marker::new(classes, pruning, &words);
        let moves_left = distance - self.core.depth;
        let mut path = vec![0; cells.len() * moves_left.max(1)];
        for (index, &history) in self.core.last_histories().iter().enumerate() {
            monitor.check()?;
            self.core.unpack_last(index, &mut path);
            marker.descend(&mut path, history, moves_left);
        }
        drop(marker);
        self.room -= bytes;
        self.filters.push(Arc::new(filter));
        self.sizes.push(self.sequences(pruning, distance + 1));
        Ok(())
    }
}
