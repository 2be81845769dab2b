//! The abstractions: where one digit's tokens are, on all the cells or on some.

use std::sync::Arc;

use patdb_generator::internal::{Buffer, HUGE_PAGE, check_projection, project};
use patdb_generator::{
    Abstraction, Assurance, Blueprint, Compressed, Encoding, Error, Space, Store, Table, binomial,
    fill_distances, prove, rank_subset, unrank_subset,
};

use super::{CELLS, CENTRE, FEWEST_TOKENS, MOVES, Mask, Ranker, moved, shifted};
use crate::input::format_number_list;
use crate::model::ones;

pub(super) const ALL_CELLS: Mask = (1 << CELLS) - 1;
/// No digit is more than 14 moves from filling the centre, so four bits are enough, and the smaller
/// table stays in a faster cache.
pub(super) const ENCODING: Encoding = Encoding::Nibble;
const SCHEME: &str = "rotation-subset";

/// The abstraction that keeps one digit, which has `tokens` tokens, and sees only the cells in
/// `watched`.
///
/// With every cell watched, the table is exact. Otherwise it is a projection: tokens come and go
/// through the hidden cells, so a search over what is seen would overestimate.
#[derive(Clone, Copy, Debug)]
pub(super) struct Digit {
    pub tokens: u32,
    pub watched: Mask,
}

impl Digit {
    pub(super) fn compressed(self, factor: u64) -> Arc<dyn Abstraction> {
        match Compressed::new(Arc::new(self), factor) {
            Ok(compressed) if factor > 1 => Arc::new(compressed),
            _ => Arc::new(self),
        }
    }

    pub(super) fn from_recipe(scheme: &str, recipe: &str) -> Option<Self> {
        let (tokens, watched) = recipe.strip_prefix("rotation tokens=")?.split_once(" watched=")?;
        let (tokens, watched) = (tokens.parse().ok()?, Mask::from_str_radix(watched, 16).ok()?);
        let is_valid = (FEWEST_TOKENS..=CELLS as u32).contains(&tokens) && watched <= ALL_CELLS;
        (scheme == SCHEME && is_valid).then_some(Self { tokens, watched })
    }

    fn whole(self) -> Self {
        Self { watched: ALL_CELLS, ..self }
    }

    /// The number of entries that show fewer than `shown` tokens. Entries are in order of that
    /// number, then of the subset's rank.
    fn entries_before(self, shown: u32) -> u64 {
        let cells = self.watched.count_ones();
        let fewest = self.tokens.saturating_sub(CELLS as u32 - cells);
        (fewest..shown).map(|count| binomial(cells, count)).sum()
    }

    fn entries(self) -> u64 {
        self.entries_before(self.tokens + 1)
    }

    /// A function from a mask to its entry.
    pub(super) fn indexer(self) -> impl Fn(Mask) -> u64 + Send + Sync + use<> {
        let starts: Vec<u64> = (0..=self.tokens).map(|shown| self.entries_before(shown)).collect();
        let squeeze = |mask: Mask| {
            let cells = (0..CELLS).filter(|cell| self.watched >> cell & 1 == 1);
            cells.enumerate().map(|(place, cell)| (mask >> cell & 1) << place).sum::<Mask>()
        };
        // A subset's rank is a sum over its members, so each byte of the mask adds a part that
        // depends only on that byte and on how many members come before it.
        let part = |byte: usize, before: u32, value: usize| {
            let (members, earlier) =
                (u64::from(squeeze((value as Mask) << (8 * byte))), (1 << before) - 1);
            let rank = if members & earlier == 0 { rank_subset(members | earlier) } else { 0 };
            (rank as u32, before + members.count_ones())
        };
        let parts: [Vec<[(u32, u32); 256]>; 3] = std::array::from_fn(|byte| {
            let after = |before| std::array::from_fn(|value| part(byte, before, value));
            (0..=8 * byte as u32).map(after).collect()
        });
        move |mask| {
            let (mut rank, mut shown) = (0, 0);
            for (parts, byte) in parts.iter().zip(mask.to_le_bytes()) {
                let (part, now_shown) = parts[shown as usize][usize::from(byte)];
                (rank, shown) = (rank + part, now_shown);
            }
            starts[shown as usize] + u64::from(rank)
        }
    }

    /// Sends an entry of the whole table to its entry in this one.
    fn image(self) -> impl Fn(u64) -> u64 {
        let (masks, index) = (Ranker::new(self.tokens).masks(), self.indexer());
        move |rank| index(masks[rank as usize])
    }
}

impl Abstraction for Digit {
    fn blueprint(&self) -> Blueprint {
        let Self { tokens, watched } = *self;
        let cells: Vec<usize> = ones(watched.into()).collect();
        let pattern = match watched {
            ALL_CELLS => format!("{tokens} tokens"),
            _ => format!("{tokens} tokens on cells {}", format_number_list(&cells)),
        };
        Blueprint {
            puzzle: "rotation".to_owned(),
            pattern,
            scheme: SCHEME.to_owned(),
            encoding: ENCODING.name().to_owned(),
            recipe: format!("rotation tokens={tokens} watched={watched:06x}"),
            entries: self.entries(),
            bytes: ENCODING.bytes(self.entries()),
        }
    }

    fn working_bytes(&self) -> u64 {
        (size_of::<Mask>() as u64 + 3) * self.whole().entries()
    }

    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
        let mut distances = Buffer::zeroed(self.entries())?;
        if self.watched == ALL_CELLS {
            let counts = ByMask::fill(self.tokens, &mut distances, store)?;
            ENCODING.pack(&distances, payload)?;
            return Ok(Some(counts));
        }
        project(&store.transient_table(&self.whole())?, self.image(), &mut distances);
        ENCODING.pack(&distances, payload)?;
        Ok(Some(ENCODING.count(payload, self.entries())))
    }

    fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error> {
        match self.watched {
            ALL_CELLS => {
                prove(&ByCell(self.tokens), |index| table.distance(index), store.monitor())
            }
            _ => check_projection(table, &self.whole(), self.image(), store),
        }
    }
}

/// The space from which the table is built. It lists every mask by rank, so nothing is unranked,
/// and a move is three look-ups.
struct ByMask<'a> {
    ranker: Ranker,
    masks: &'a [Mask],
}

impl ByMask<'_> {
    fn fill(tokens: u32, distances: &mut [u8], store: &Store) -> Result<Vec<u64>, Error> {
        // The buffer is rounded up to huge pages, because faulting in small ones would take a tenth
        // of this short build.
        let bytes = distances.len() * size_of::<Mask>();
        let mut buffer = Buffer::zeroed(bytes.next_multiple_of(HUGE_PAGE) as u64)?;
        let (ranker, masks) = (Ranker::new(tokens), bytemuck::cast_slice_mut(&mut buffer[..bytes]));
        ranker.list(masks);
        fill_distances(&ByMask { ranker, masks }, distances, store.monitor())
    }
}

impl Space for ByMask<'_> {
    const UNIT_COSTS: bool = true;

    fn size(&self) -> u64 {
        self.masks.len() as u64
    }

    fn goals(&self, visit: impl FnMut(u64)) {
        let goals = self.masks.iter().filter(|&mask| mask & CENTRE == CENTRE);
        goals.map(|&mask| self.ranker.rank(mask)).for_each(visit);
    }

    #[inline(always)]
    fn successors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        let mask = self.masks[index as usize];
        let ranks: [u64; MOVES] =
            std::array::from_fn(|letter| self.ranker.rank(moved(mask, letter)));
        for rank in ranks {
            visit(rank, 1);
        }
    }

    #[inline(always)]
    fn predecessors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.successors(index, visit);
    }
}

/// The same space by the board's own move code and the textbook's ranking, for the proof.
struct ByCell(u32);

impl Space for ByCell {
    fn size(&self) -> u64 {
        binomial(CELLS as u32, self.0)
    }

    fn goals(&self, visit: impl FnMut(u64)) {
        let is_goal = |&index: &u64| unrank_subset(index, self.0) as Mask & CENTRE == CENTRE;
        (0..self.size()).filter(is_goal).for_each(visit);
    }

    fn successors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        let mask = unrank_subset(index, self.0);
        let cells: [u64; CELLS] = std::array::from_fn(|cell| mask >> cell & 1);
        for letter in 0..MOVES {
            let mask = shifted(&cells, letter).iter().rfold(0, |mask, bit| mask * 2 + bit);
            visit(rank_subset(mask), 1);
        }
    }

    fn predecessors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.successors(index, visit);
    }
}
