//! Breadth-first search over a [`BlockSpace`]: a bit for each state, and a block moved at a time.

use std::iter::repeat_n;
use std::mem;
use std::ops::Range;

use rayon::prelude::*;

use super::Levels;
use crate::memory::{Buffer, collect, reserve};
use crate::{Error, Monitor};

/// A worker takes neighbouring blocks until they hold this many words.
const CHUNK_WORDS: usize = 1 << 11;

/// The fast form of a space whose moves all cost 1.
///
/// States are grouped into blocks so that a move sends a block to one other block, and a state is
/// a bit (its *place*) in its block's words. Nothing is ever unranked, and each worker owns the
/// block that it writes, so the result is the same on any number of threads.
pub trait BlockSpace: Sync {
    /// The number of blocks.
    fn blocks(&self) -> usize;

    /// The number of states in a block. Once all are seen, the block is skipped.
    fn states(&self, block: usize) -> u64;

    /// The number of words in a block's bitset, padding included.
    fn words(&self, block: usize) -> usize;

    /// Visits the block and place of every goal.
    fn goals(&self, visit: impl FnMut(usize, usize));

    /// Sets in `reached`, which starts clear, each place of `block` that has a move into the
    /// frontier. Places in `seen` may be set or not; padding must stay clear. Returns `false` only
    /// if it set nothing. `scratch` is the worker's own, to use freely.
    fn gather(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        seen: &[u64],
        reached: &mut [u64],
        scratch: &mut Vec<u64>,
    ) -> bool;

    /// The length of a block's slice of the payload. The slices follow each other.
    fn bytes(&self, block: usize) -> usize;

    /// The largest distance that [`record`](Self::record) can write.
    fn max_distance(&self) -> u32;

    /// Writes `distance` for the `fresh` places of `block` into its slice of the payload, in the
    /// space's own encoding. Distances come in rising order, so a projection keeps the first.
    fn record(&self, block: usize, distance: u32, fresh: &[u64], bytes: &mut [u8]);
}

/// The states of the last level.
#[derive(Debug)]
pub struct Frontier<'a> {
    words: &'a [u64],
    starts: &'a [usize],
    counts: &'a [u64],
}

impl Frontier<'_> {
    /// A block's bitset, or `None` if it is empty.
    #[inline]
    pub fn block(&self, block: usize) -> Option<&[u64]> {
        (self.counts[block] > 0).then(|| &self.words[self.starts[block]..self.starts[block + 1]])
    }

    /// The number of a block's states in the frontier.
    #[inline]
    pub fn count(&self, block: usize) -> u64 {
        self.counts[block]
    }
}

/// The memory that a search over so many blocks and words needs, beside the payload.
pub fn block_search_bytes(blocks: u64, words: u64) -> u64 {
    words.saturating_mul(3 * 8).saturating_add(blocks.saturating_mul(4 * 8))
}

/// Records every reachable state in `payload`, and returns the number at each distance. The caller
/// first fills the payload with whatever marks an unreachable entry.
///
/// # Errors
/// [`Error::Overflow`], [`Error::OutOfMemory`] and [`Error::Cancelled`].
pub fn fill_blocks(
    space: &impl BlockSpace,
    payload: &mut [u8],
    monitor: &Monitor,
) -> Result<Vec<u64>, Error> {
    Bitsets::new(space, Some(payload))?.run(u32::MAX, monitor, &mut |_| {})
}

/// Counts the states at each distance up to `max_distance`, keeping no table. `on_level` gets each
/// count as its level ends.
///
/// # Errors
/// [`Error::OutOfMemory`] and [`Error::Cancelled`].
pub fn count_blocks(
    space: &impl BlockSpace,
    max_distance: u32,
    monitor: &Monitor,
    on_level: &mut dyn FnMut(u64),
) -> Result<Vec<u64>, Error> {
    Bitsets::new(space, None)?.run(max_distance, monitor, on_level)
}

/// One level's bitset. A block whose count is 0 is all clear.
struct Level {
    words: Buffer,
    counts: Vec<u64>,
}

struct Bitsets<'a, S> {
    space: &'a S,
    payload: Option<&'a mut [u8]>,
    /// Where each block's words start, and where the last one's end.
    starts: Vec<usize>,
    /// The blocks that a worker takes at a time, with their share of the payload.
    chunks: Vec<(Range<usize>, usize)>,
    unseen: Vec<u64>,
    seen: Buffer,
    frontier: Level,
    next: Level,
}

/// All that a worker may write for one chunk of neighbouring blocks.
struct Chunk<'a> {
    blocks: Range<usize>,
    unseen: &'a mut [u64],
    counts: &'a mut [u64],
    seen: &'a mut [u64],
    next: &'a mut [u64],
    payload: Option<&'a mut [u8]>,
}

/// Splits off the first `count` items.
#[allow(clippy::mut_mut, reason = "it shortens the slice that it is given")]
fn take<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    items.split_off_mut(..count).expect("the blocks' sizes add up to the whole")
}

impl<'a, S: BlockSpace> Bitsets<'a, S> {
    fn new(space: &'a S, payload: Option<&'a mut [u8]>) -> Result<Self, Error> {
        let blocks = space.blocks();
        let (mut starts, mut chunks) = (vec![0], Vec::new());
        reserve(&mut starts, blocks)?;
        let (mut first, mut bytes) = (0, 0);
        for block in 0..blocks {
            starts.push(starts[block] + space.words(block));
            bytes += if payload.is_some() { space.bytes(block) } else { 0 };
            if starts[block + 1] - starts[first] >= CHUNK_WORDS || block + 1 == blocks {
                reserve(&mut chunks, 1)?;
                chunks.push((first..block + 1, mem::take(&mut bytes)));
                first = block + 1;
            }
        }
        let bitset = || Buffer::zeroed(8 * starts[blocks] as u64);
        let level =
            || Ok::<_, Error>(Level { words: bitset()?, counts: collect(repeat_n(0, blocks))? });
        let (seen, frontier, mut next) = (bitset()?, level()?, level()?);
        space.goals(|block, place| {
            next.words.words_mut()[starts[block] + place / 64] |= 1 << (place % 64);
            next.counts[block] = 1;
        });
        let unseen = collect((0..blocks).map(|block| space.states(block)))?;
        Ok(Self { space, payload, starts, chunks, unseen, seen, frontier, next })
    }

    fn run(
        mut self,
        max_distance: u32,
        monitor: &Monitor,
        on_level: &mut dyn FnMut(u64),
    ) -> Result<Vec<u64>, Error> {
        let size = self.unseen.iter().sum();
        super::run(&mut self, size, max_distance, monitor, on_level)
    }
}

impl Chunk<'_> {
    fn settle(
        mut self,
        space: &impl BlockSpace,
        frontier: &Frontier<'_>,
        distance: u32,
        scratch: &mut Vec<u64>,
    ) -> Result<u64, Error> {
        for ((block, unseen), count) in self.blocks.zip(self.unseen).zip(&mut *self.counts) {
            let words = frontier.starts[block + 1] - frontier.starts[block];
            let (seen, next) = (take(&mut self.seen, words), take(&mut self.next, words));
            let bytes = self.payload.as_mut().map(|payload| take(payload, space.bytes(block)));
            // At distance 0 the goals are waiting in `next`. Later it holds an old level.
            let was_used = mem::take(count) > 0;
            if was_used && distance > 0 {
                next.fill(0);
            }
            let any_reached = match distance {
                0 => was_used,
                _ => *unseen > 0 && space.gather(block, frontier, seen, next, scratch),
            };
            if !any_reached {
                continue;
            }
            for (next, seen) in next.iter_mut().zip(seen) {
                *next &= !*seen;
                *seen |= *next;
            }
            *count = next.iter().map(|word| u64::from(word.count_ones())).sum();
            *unseen -= *count;
            if let Some(bytes) = bytes.filter(|_| *count > 0) {
                if distance > space.max_distance() {
                    return Err(Error::Overflow { limit: space.max_distance() });
                }
                space.record(block, distance, next, bytes);
            }
        }
        Ok(self.counts.iter().sum())
    }
}

impl<S: BlockSpace> Levels for Bitsets<'_, S> {
    fn settle(&mut self, distance: u32, monitor: &Monitor) -> Result<Option<u64>, Error> {
        let (space, starts) = (self.space, &self.starts[..]);
        let (mut unseen, mut counts) = (&mut self.unseen[..], &mut self.next.counts[..]);
        let (mut seen, mut next) = (self.seen.words_mut(), self.next.words.words_mut());
        let mut payload = self.payload.as_deref_mut();
        let split = |(blocks, bytes): &(Range<usize>, usize)| {
            let words = starts[blocks.end] - starts[blocks.start];
            Chunk {
                blocks: blocks.clone(),
                unseen: take(&mut unseen, blocks.len()),
                counts: take(&mut counts, blocks.len()),
                seen: take(&mut seen, words),
                next: take(&mut next, words),
                payload: payload.as_mut().map(|payload| take(payload, *bytes)),
            }
        };
        let chunks = collect(self.chunks.iter().map(split))?;
        let frontier =
            Frontier { words: self.frontier.words.words(), starts, counts: &self.frontier.counts };
        let count = chunks
            .into_par_iter()
            .with_max_len(8)
            .map_init(Vec::new, |scratch, chunk| {
                monitor.check()?;
                chunk.settle(space, &frontier, distance, scratch)
            })
            .try_reduce(|| 0, |a, b| Ok(a + b))?;
        mem::swap(&mut self.frontier, &mut self.next);
        Ok((count > 0).then_some(count))
    }
}
