//! For each move, the look-ups that it changes, in the form in which the batched search needs them.

use std::array;

use patdb_generator::Error;

use super::Direction;
use super::estimator::Estimator;
use super::lookup::SLOTS;
use super::probes::Probe;
use super::table::Atlas;
use crate::heuristic::MAX_TERMS;

/// A move is a tile and the direction in which the blank goes.
pub(super) const MOVES: usize = 4 * SLOTS;

#[inline(always)]
pub(super) fn move_of(tile: usize, direction: usize) -> usize {
    (4 * tile + direction) % MOVES
}

/// The probes of one move, when one sum leads.
pub(super) struct Turn {
    /// The leader's, or an idle one if the leader does not count the tile.
    pub(super) first: Probe,
    /// The number of the others.
    pub(super) count: u16,
    /// The place of the leader's among all the move's probes, or else their number.
    pub(super) place: u16,
}

pub(super) struct Schedule {
    pub(super) atlas: Atlas,
    /// The probes of each move in turn, and then padding.
    probes: Vec<Probe>,
    starts: [usize; MOVES],
    /// For each sum, each move's turn.
    pub(super) turns: Vec<[Turn; MOVES]>,
}

impl Schedule {
    pub(super) fn new(
        Estimator { lookups, lookups_of, sums, .. }: &Estimator,
    ) -> Result<Self, Error> {
        let atlas = Atlas::new(lookups.iter().map(|lookup| &lookup.entries))?;
        let mut probes = Vec::new();
        let starts = array::from_fn(|step| {
            let (start, tile, direction) = (probes.len(), step / 4, Direction::ALL[step % 4]);
            let probe =
                |&slot: &usize| lookups[slot].probe(slot, atlas.pages[slot], tile, direction);
            probes.extend(lookups_of[tile].iter().map(probe));
            start
        });
        probes.extend([Probe::IDLE; MAX_TERMS]);
        let turn = |sum: &[usize], step: usize| {
            let all = &lookups_of[step / 4];
            let own = all.iter().position(|slot| sum.contains(slot));
            let (place, count) = (own.unwrap_or(all.len()), all.len() - usize::from(own.is_some()));
            let first = own.map_or(Probe::IDLE, |place| probes[starts[step] + place]);
            Turn { first, count: count as u16, place: place as u16 }
        };
        let turns = sums.iter().map(|sum| array::from_fn(|step| turn(sum, step))).collect();
        Ok(Self { atlas, probes, starts, turns })
    }

    /// A move's probes, of which there are no more than the plan has sums, and whatever follows
    /// them. A copy of a fixed length needs no loop.
    #[inline(always)]
    pub(super) fn probes<const SUMS: usize>(&self, step: usize) -> &[Probe; SUMS] {
        self.probes[self.starts[step % MOVES]..].first_chunk().expect("the list is padded")
    }
}
