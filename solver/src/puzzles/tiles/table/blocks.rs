//! The [`BlockSpace`] that builds a pattern's table. It applies a move to every order of the tiles
//! at once.
//!
//! A block is a set of occupied cells, with one run of `k!` bits for each of its regions. A move
//! takes a run to a run of one other block: unchanged if the tile goes sideways, else by a
//! [`Slide`].

use bytemuck::{cast_slice, cast_slice_mut};
use patdb_generator::{BlockSpace, Encoding, Error, Frontier};

use super::Form;
use super::layout::Layout;
use super::order::{Five, Slide, Slider, widen};
use super::pattern::Pattern;
use crate::model::set_bits;
use crate::puzzles::tiles::{members, members_before};

/// A pattern's space, and the form in which its distances are written.
pub(crate) struct Blocks {
    pattern: Pattern,
    form: Form,
    layout: Layout,
    /// Present if the runs are whole bytes that can be read in place. Otherwise states are moved
    /// one bit at a time.
    slider: Option<Slider>,
}

impl Blocks {
    pub(crate) fn new(pattern: Pattern, form: Form) -> Result<Self, Error> {
        let by_bytes = pattern.tiles() >= Slider::MIN_TILES && cfg!(target_endian = "little");
        let layout = Layout::new(pattern.shape, pattern.tiles())?;
        Ok(Self { pattern, form, layout, slider: by_bytes.then(Slider::new) })
    }

    /// The bytes of one region's run.
    fn run(&self, region: usize) -> std::ops::Range<usize> {
        let length = self.layout.orders / 8;
        region * length..(region + 1) * length
    }

    /// The region and order of every place in a block's bitset.
    fn places(&self, words: &[u64]) -> impl Iterator<Item = (usize, usize)> {
        let orders = self.layout.orders;
        set_bits(words).map(move |bit| (bit / orders, bit % orders))
    }

    /// Writes `distance` for the states of one run that the search has just reached, which are the
    /// bits of `fresh`.
    fn record_run(&self, distance: u32, fresh: &[u8], bytes: &mut [u8]) {
        if self.form == Form::ZeroAware {
            for (byte, fresh) in bytes.iter_mut().zip(fresh) {
                *byte |= fresh;
            }
            return;
        }
        let level = u64::from_ne_bytes([distance as u8; 8]);
        let fives: &[Five] = fresh.as_chunks().0;
        for (fresh, entries) in fives.iter().zip(bytes.as_chunks_mut::<120>().0) {
            if widen(fresh) != 0 {
                let levels = fresh.map(|bits| (level | ABSENT[usize::from(bits)]).to_le_bytes());
                for (entry, &level) in entries.iter_mut().zip(levels.as_flattened()) {
                    *entry = level.min(*entry);
                }
            }
        }
    }
}

/// For each value of a byte, a word whose byte `n` is 0xff if bit `n` is clear, and 0 if it is set.
static ABSENT: [u64; 256] = {
    let mut words = [0; 256];
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        words[byte] |= (!byte as u64 >> bit & 1) * (0xff << (8 * bit));
        index += 1;
    }
    words
};

fn is_filled_with(bytes: &[u8], value: u8) -> bool {
    let (chunks, rest) = bytes.as_chunks::<32>();
    chunks.iter().all(|chunk| *chunk == [value; 32]) && rest.iter().all(|&byte| byte == value)
}

impl BlockSpace for Blocks {
    fn blocks(&self) -> usize {
        self.layout.sets.len()
    }

    fn states(&self, block: usize) -> u64 {
        (self.layout.regions(block) * self.layout.orders) as u64
    }

    fn words(&self, block: usize) -> usize {
        self.states(block).div_ceil(64) as usize
    }

    fn goals(&self, mut visit: impl FnMut(usize, usize)) {
        let block = self.layout.ranks.of(self.pattern.cells);
        visit(block, self.layout.zones(block).region(self.pattern.blank) * self.layout.orders);
    }

    fn gather(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        seen: &[u64],
        reached: &mut [u64],
        _: &mut Vec<u64>,
    ) -> bool {
        let Layout { shape, tiles, orders, sets, ranks, .. } = &self.layout;
        // A move changes a set's parity, so no neighbour of a frontier block is in the frontier.
        if frontier.count(block) > 0 {
            return false;
        }
        let set = sets[block];
        let mut any = false;
        for cell in members(set) {
            for blank in members(shape.around(1 << cell) & !set) {
                // In the frontier, the tile and the blank stand on each other's cells.
                let nearer = set ^ 1 << cell ^ 1 << blank;
                let nearer_block = ranks.of(nearer);
                let Some(source) = frontier.block(nearer_block) else { continue };
                let (from, to) = (
                    self.layout.zones(nearer_block).region(cell),
                    self.layout.zones(block).region(blank),
                );
                let slide =
                    Slide { from: members_before(nearer, blank), to: members_before(set, cell) };
                if let Some(slider) = &self.slider {
                    let source = &cast_slice(source)[self.run(from)];
                    if is_filled_with(&cast_slice(seen)[self.run(to)], 0xff)
                        || is_filled_with(source, 0)
                    {
                        continue;
                    }
                    slider.merge(*tiles, slide, source, &mut cast_slice_mut(reached)[self.run(to)]);
                } else {
                    for (_, order) in self.places(source).filter(|&(region, _)| region == from) {
                        let place = to * orders + slide.rank(*tiles, order);
                        reached[place / 64] |= 1 << (place % 64);
                    }
                }
                any = true;
            }
        }
        any
    }

    fn bytes(&self, block: usize) -> usize {
        let runs = if self.form == Form::Classic { 1 } else { self.layout.regions(block) };
        runs * self.form.run_bytes(self.layout.orders)
    }

    fn max_distance(&self) -> u32 {
        Encoding::Byte.max_distance()
    }

    fn record(&self, block: usize, distance: u32, fresh: &[u64], bytes: &mut [u8]) {
        if self.form == Form::ZeroAware && distance & 2 == 0 {
            return;
        }
        // All the regions of a classic table share one run, which keeps their minimum.
        let length = self.form.run_bytes(self.layout.orders);
        let start = |region| if self.form == Form::Classic { 0 } else { region * length };
        if self.slider.is_some() {
            for region in 0..self.layout.regions(block) {
                let fresh = &cast_slice(fresh)[self.run(region)];
                self.record_run(distance, fresh, &mut bytes[start(region)..][..length]);
            }
            return;
        }
        for (region, order) in self.places(fresh) {
            let run = &mut bytes[start(region)..];
            match self.form {
                Form::ZeroAware => run[order / 8] |= 1 << (order % 8),
                Form::Classic | Form::Whole => run[order] = run[order].min(distance as u8),
            }
        }
    }
}
