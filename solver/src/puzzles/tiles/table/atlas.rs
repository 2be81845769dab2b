//! The numberings of all a plan's tables in one pair of lists, so that one loop serves them all.

use patdb_generator::Error;
use patdb_generator::internal::{Buffer, prefetch};

use super::layout::{LOW_CELLS, Layout, ZONES_BYTES, Zones};
use super::{Entries, Form};
use crate::puzzles::tiles::{CellSet, MAX_CELLS};

/// Each numbering has a *page* of so many ranks: those of the low cells, and then of the others.
const PAGE: u32 = 2 << (MAX_CELLS - LOW_CELLS);
/// The words of a set's [`Zones`].
const WORDS: u32 = ZONES_BYTES as u32 / 4;

/// The length of each list is a power of two, so that a mask can bound an index.
pub(crate) struct Atlas {
    /// The two that a set has add up to the place of its first word in `zones`.
    ranks: Vec<u32>,
    /// A classic table's sets each have a single zone here.
    zones: Buffer,
    /// Each table's page.
    pub(crate) pages: Vec<u32>,
}

impl Atlas {
    pub(crate) fn new<'a>(tables: impl Iterator<Item = &'a Entries>) -> Result<Self, Error> {
        let mut numberings: Vec<(&Layout, bool)> = Vec::new();
        let page = |table: &'a Entries| {
            let (layout, is_classic) = (table.layout(), table.form() == Form::Classic);
            let is_same = |it: &(&Layout, _)| (it.0.tiles, it.1) == (layout.tiles, is_classic);
            numberings.iter().position(is_same).unwrap_or_else(|| {
                numberings.push((layout, is_classic));
                numberings.len() - 1
            }) as u32
        };
        let pages = tables.map(page).collect();
        let sets: usize = numberings.iter().map(|(layout, _)| layout.sets.len()).sum();
        let mut zones = Buffer::for_random_reads(sets.next_power_of_two() * ZONES_BYTES)?;
        let mut ranks = vec![0; numberings.len().next_power_of_two() * PAGE as usize];
        let mut first = 0;
        for ((layout, is_classic), page) in numberings.into_iter().zip(ranks.chunks_mut(PAGE as _))
        {
            let (low, high) = page.split_at_mut(PAGE as usize / 2);
            for (place, rank) in low.iter_mut().zip(layout.ranks.low) {
                *place = WORDS * (first as u32 + rank);
            }
            for (place, rank) in high.iter_mut().zip(layout.ranks.high) {
                *place = WORDS * rank;
            }
            let places = &mut zones.as_chunks_mut().0[first..][..layout.sets.len()];
            for (rank, place) in places.iter_mut().enumerate() {
                *place = if is_classic { Zones::single(rank) } else { layout.all_zones()[rank] };
            }
            first += layout.sets.len();
        }
        Ok(Self { ranks, zones, pages })
    }

    /// The places of the two ranks of a set.
    #[inline(always)]
    pub(crate) fn halves(page: u32, set: CellSet) -> [u32; 2] {
        [page * PAGE + set % (1 << LOW_CELLS), page * PAGE + PAGE / 2 + (set >> LOW_CELLS)]
    }

    /// Replaces the [`halves`](Self::halves) of the first `count` sets by their zones with the
    /// blank on some cell, which are left in the first list. Nonsense gives nonsense, and no panic.
    #[inline(always)]
    pub(crate) fn find_zones<const N: usize>(
        &self,
        [lows, highs]: &mut [[u32; N]; 2],
        blanks: &[u32; N],
        count: usize,
    ) {
        let words: &[u32] = bytemuck::cast_slice(&self.zones);
        let (rank, word) = (masked(&self.ranks), masked(words));
        for at in 0..count {
            lows[at] = rank(lows[at]) + rank(highs[at]);
            prefetch(words, lows[at] as usize);
        }
        // The last word has the first zone's number, and each has the regions of eight cells.
        for at in 0..count {
            (lows[at], highs[at]) = (lows[at] + WORDS - 1, lows[at] + blanks[at] / 8);
        }
        for at in 0..count {
            (lows[at], highs[at]) = (word(lows[at]), word(highs[at]));
        }
        for at in 0..count {
            let region = u32::from_le(highs[at]) >> (blanks[at] % 8 * 4) & 0xf;
            lows[at] = (u32::from_le(lows[at]) >> (MAX_CELLS % 8 * 4)) + region;
        }
    }
}

/// Reads a list whose length is a power of two, with no bounds check.
#[inline(always)]
fn masked(items: &[u32]) -> impl Fn(u32) -> u32 {
    assert!(items.len().is_power_of_two());
    let mask = items.len() - 1;
    move |index| items[index as usize & mask]
}
