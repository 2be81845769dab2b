//! A perimeter that is kept as a table, for a puzzle that has symmetries.
//!
//! With one entry for a whole class, it reaches a move or two farther than a pattern database of
//! its size, and takes too long to build on every run.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use patdb_generator::internal::Buffer;
use patdb_generator::{Abstraction, Assurance, Blueprint, Error, Monitor, Size, Store, Table};
use rayon::prelude::*;

use super::filter::{AMPLE_BYTES, Marker, may_hold, whole_words};
use crate::model::Random;
use crate::puzzles::tws::{Edge, Model, Pruning, recipe};

pub(crate) const SCHEME: &str = "tws-perimeter";

/// The fewest bytes for each class of the last filter. They give false alarms a sixth of the time.
/// Where keys cost more, so much more is asked, which keeps the time of a build in step with its size.
const SCANT_BYTES: f64 = 0.5;
/// A smaller perimeter is not worth a table.
const LEAST_RADIUS: usize = 3;
/// A limit for puzzles whose levels hardly grow.
const MAX_RADIUS: usize = 64;
/// A build is cut into at least so many parts, where it has that many sequences.
const PARTS: usize = 4096;
/// The walks from the goal that a table is checked against.
const WALKS: usize = 20_000;

/// A filter for each distance from 0 to the radius, one after the other.
#[derive(Debug)]
pub(crate) struct StoredPerimeter {
    model: Arc<Model>,
    /// The size of each filter.
    bytes: Vec<u64>,
    /// About how many they hold in all.
    classes: f64,
}

impl PartialEq for StoredPerimeter {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl StoredPerimeter {
    /// The deepest that fits in `room`. `None` if the puzzle has no symmetries, or there is no room.
    /// Its own size as the room gives the same one again.
    pub(crate) fn new(model: &Arc<Model>, room: Size) -> Option<Arc<Self>> {
        let classes = Some(model.classes()).filter(|classes| classes.are_symmetric())?;
        let positions = model.pruning().sequence_counts(&[Pruning::START]).take(MAX_RADIUS + 1);
        let counts: Vec<_> =
            positions.take_while(|&count| count > 0.0).map(|count| classes.among(count)).collect();
        // The last filter gets what the others leave, and the one before it only half of ample.
        let fitted = |radius: usize| {
            let ample = |count: f64| whole_words((count * AMPLE_BYTES).min(1e17));
            let mut bytes: Vec<_> = counts[..=radius].iter().copied().map(ample).collect();
            if bytes.iter().sum::<u64>() > room.0 {
                bytes[radius - 1] = ample(counts[radius - 1] / 2.0);
                let left = room.0.checked_sub(bytes[..radius].iter().sum())? / 8 * 8;
                bytes[radius] = bytes[radius].min(left);
            }
            let fits = bytes[radius] as f64 >= counts[radius] * SCANT_BYTES * classes.key_cost();
            fits.then(|| Self {
                model: Arc::clone(model),
                bytes,
                classes: counts[..=radius].iter().sum(),
            })
        };
        (LEAST_RADIUS..counts.len()).map_while(fitted).last().map(Arc::new)
    }

    pub(crate) fn radius(&self) -> usize {
        self.bytes.len() - 1
    }

    pub(crate) fn bytes(&self) -> Size {
        Size(self.bytes.iter().sum())
    }

    /// About the nodes that could be generated in the time that it takes to build.
    pub(crate) fn cost(&self) -> f64 {
        // A class is marked once for a position, and once for its inverse.
        2.0 * self.classes
    }

    /// The filters of its table, from distance 0.
    pub(super) fn filters<'a>(&self, table: &'a Table) -> Vec<&'a [u64]> {
        let mut words: &[u64] = bytemuck::cast_slice(table.payload());
        let cut = |&bytes: &u64| words.split_off(..bytes as usize / 8);
        self.bytes.iter().map_while(cut).collect()
    }

    /// Marks the filter for one distance.
    fn mark(&self, distance: usize, words: &mut [u64], monitor: &Monitor) -> Result<(), Error> {
        let classes = self.model.classes();
        let (cells, pruning) = (&classes.cells, classes.pruning(&self.model));
        let (mut starts, mut moves_left) = (vec![(cells.goal.clone(), Pruning::START)], distance);
        while moves_left > 1 && starts.len() < PARTS {
            let children = |(position, history): &(Vec<u32>, u16)| -> Vec<_> {
                let child = |edge: &Edge| {
                    let mut child = position.clone();
                    cells.make(position, edge.turn.into(), &mut child);
                    (child, edge.next)
                };
                pruning.edges(*history).iter().map(child).collect()
            };
            (starts, moves_left) = (starts.iter().flat_map(children).collect(), moves_left - 1);
        }
        monitor.status(&format!("distance {distance}"));
        let (words, done, parts) = (Mutex::new(words), AtomicU64::new(0), starts.len() as u64);
        starts.into_par_iter().try_for_each(|(mut path, history)| {
            path.resize(cells.len() * moves_left.max(1), 0);
            Marker::new(classes, pruning, &words).descend(&mut path, history, moves_left);
            monitor.progress(done.fetch_add(1, Relaxed) + 1, parts);
            monitor.check()
        })
    }

    /// Walks away from the goal by the simple move code, with no pruning but that of pairs. The
    /// filters must hold each position within as many moves as made it.
    fn check_walks(&self, table: &Table, monitor: &Monitor) -> Result<(), Error> {
        let (model, filters, mut random) = (&*self.model, self.filters(table), Random::new(1));
        let (classes, pruning, mut keys) = (model.classes(), model.pruning(), Vec::new());
        for _ in 0..WALKS {
            monitor.check()?;
            let (mut position, mut history) = (model.definition.goal.clone(), Pruning::START);
            for moves in 0..filters.len() {
                let cells: Vec<u32> = classes.cells.of(&position).collect();
                classes.push_keys(&cells, [None].into_iter(), &mut Vec::new(), &mut keys);
                if !keys.drain(..).all(|key| filters[..=moves].iter().any(|it| may_hold(it, key))) {
                    return Err(Error::Disproved(format!(
                        "it lacks a position {moves} moves away"
                    )));
                }
                let edges = pruning.edges(history);
                let Some(edge) = edges.get(random.below(edges.len().max(1))) else { break };
                let turn = &model.moves.moves[usize::from(edge.turn)].transform;
                (position, history) = (turn.apply(&position, &model.definition.moduli), edge.next);
            }
        }
        Ok(())
    }
}

impl Abstraction for StoredPerimeter {
    fn blueprint(&self) -> Blueprint {
        Blueprint {
            puzzle: self.model.name.clone(),
            pattern: format!("perimeter of {} moves", self.radius()),
            scheme: SCHEME.to_owned(),
            encoding: "bloom".to_owned(),
            recipe: recipe::write_perimeter(&self.model, self.bytes()),
            entries: self.classes as u64,
            bytes: self.bytes().0,
        }
    }

    fn working_bytes(&self) -> u64 {
        (PARTS * self.model.moves.moves.len() * 4 * self.model.definition.moduli.len()) as u64
    }

    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
        let mut rest: &mut [u64] = bytemuck::cast_slice_mut(payload);
        for (distance, &bytes) in self.bytes.iter().enumerate() {
            let words;
            (words, rest) = rest.split_at_mut(bytes as usize / 8);
            self.mark(distance, words, store.monitor())?;
        }
        Ok(None)
    }

    fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error> {
        self.check_walks(table, store.monitor())?;
        let mut fresh = Buffer::zeroed(self.bytes().0)?;
        self.fill(&mut fresh, store)?;
        if *fresh != *table.payload() {
            return Err(Error::Disproved("its filters are not a fresh build's".to_owned()));
        }
        let radius = self.radius();
        Ok(Assurance::Checked(format!(
            "{WALKS} seeded walks of {radius} moves; every byte equals a fresh build's"
        )))
    }
}
