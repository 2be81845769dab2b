//! Building and proving a table of phase 1: first the distances, and from those the entries.
//!
//! A block is all the flips of one twist and slice. A turn takes it to one other block.

use patdb_generator::internal::Buffer;
use patdb_generator::{
    Abstraction, Assurance, BlockSpace, Blueprint, Encoding, Error, Frontier, Monitor, Space,
    Store, Table, block_search_bytes, fill_blocks, prove,
};
use rayon::prelude::*;

use super::entry::{CASE_WEIGHTS, Decoder, ENTRY_BYTES, Slopes, codes};
use super::lens::{Lens, Numbering, Place, images};
use crate::model::{ones, set_bits};
use crate::puzzles::cube::symmetry::inverse_index;
use crate::puzzles::cube::turns::inverse_turn;
use crate::puzzles::cube::two_phase::Metric;
use crate::puzzles::cube::two_phase::coordinates::{Coset, FLIPS, oriented, turnings};
use crate::puzzles::cube::{Cube, FACE_TURNS};

#[derive(Clone, Copy, Debug)]
pub(crate) struct GuideTable {
    pub(crate) metric: Metric,
    pub(crate) lens: Lens,
}

impl GuideTable {
    fn blocks(self) -> usize {
        let (classes, slices) = self.lens.sizes();
        classes * slices
    }

    fn entries(self) -> u64 {
        (self.blocks() * FLIPS) as u64
    }

    fn space(self) -> Cosets {
        Cosets { table: self, numbering: Numbering::new(self.lens) }
    }
}

/// Both a [`BlockSpace`], which builds the distances, and a [`Space`] of whole cubes for the proof.
struct Cosets {
    table: GuideTable,
    numbering: Numbering,
}

impl Cosets {
    fn turns(&self) -> impl Iterator<Item = usize> {
        ones(self.table.metric.moves().into())
    }

    fn goal(&self) -> usize {
        self.numbering.place(Coset::of(&Cube::SOLVED)).index()
    }

    /// Where a turn takes a block's first entry. The others go to the same block.
    fn neighbour(&self, block: usize, turn: usize) -> Place {
        self.numbering.place(self.numbering.coset(block * FLIPS).turned(&turnings()[turn]))
    }

    /// The distance of each entry, and the number at each distance.
    fn distances(&self, monitor: &Monitor) -> Result<(Buffer, Vec<u64>), Error> {
        let mut distances = Buffer::zeroed(self.table.entries())?;
        let counts = fill_blocks(self, &mut distances, monitor)?;
        Ok((distances, counts))
    }

    /// Writes one block's entries.
    fn encode(&self, block: usize, distances: &[[u8; FLIPS]], entries: &mut [[u8; ENTRY_BYTES]]) {
        let (codes, own) = (codes(self.table.metric), &distances[block]);
        for face in 0..6 {
            // Each case starts as that in which no turn changes the distance.
            let mut cases = [CASE_WEIGHTS.iter().sum::<u8>(); FLIPS];
            for turn in self.turns().filter(|turn| turn / 3 == face) {
                let (first, turned) = (self.neighbour(block, turn), &turnings()[turn].flips);
                let (theirs, image) =
                    (&distances[first.index() / FLIPS], &images()[first.symmetry()].flips);
                let image = |flip: u16| usize::from(image[usize::from(flip) % FLIPS]);
                let (toggled, weight) = (first.index() ^ image(turned[0]), CASE_WEIGHTS[turn % 3]);
                for ((case, &flip), &own) in cases.iter_mut().zip(turned).zip(own) {
                    let change = theirs[(image(flip) ^ toggled) % FLIPS].wrapping_sub(own);
                    *case = case.wrapping_add(change.wrapping_mul(weight));
                }
            }
            for (entry, case) in entries.iter_mut().zip(cases) {
                entry[face % 3] |= codes[usize::from(case) % codes.len()] << (face / 3 * 4);
            }
        }
    }
}

impl BlockSpace for Cosets {
    fn blocks(&self) -> usize {
        self.table.blocks()
    }

    fn states(&self, _: usize) -> u64 {
        FLIPS as u64
    }

    fn words(&self, _: usize) -> usize {
        FLIPS / 64
    }

    fn goals(&self, mut visit: impl FnMut(usize, usize)) {
        visit(self.goal() / FLIPS, self.goal() % FLIPS);
    }

    /// A turn and a symmetry only permute the flips' bits and toggle some, so undoing both takes
    /// two look-ups.
    fn gather(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        _: &[u64],
        reached: &mut [u64],
        _: &mut Vec<u64>,
    ) -> bool {
        let (mut is_reached, mut any) = ([false; FLIPS], false);
        for turn in self.turns() {
            let first = self.neighbour(block, turn);
            let Some(theirs) = frontier.block(first.index() / FLIPS) else { continue };
            let source = &images()[inverse_index(first.symmetry())].flips;
            let (back, flipped) =
                (&turnings()[inverse_turn(turn)].flips, turnings()[turn].flips[0]);
            set_bits(theirs).for_each(|flip| {
                let turned = source[(flip ^ first.index()) % FLIPS] ^ flipped;
                is_reached[usize::from(back[usize::from(turned) % FLIPS]) % FLIPS] = true;
            });
            any = true;
        }
        for (word, flags) in reached.iter_mut().zip(is_reached.chunks(64)).filter(|_| any) {
            *word = flags.iter().rfold(0, |word, &flag| word << 1 | u64::from(flag));
        }
        any
    }

    fn bytes(&self, _: usize) -> usize {
        FLIPS
    }

    fn max_distance(&self) -> u32 {
        Encoding::Byte.max_distance()
    }

    fn record(&self, _: usize, distance: u32, fresh: &[u64], bytes: &mut [u8]) {
        set_bits(fresh).for_each(|flip| bytes[flip] = distance as u8);
    }
}

impl Space for Cosets {
    fn size(&self) -> u64 {
        self.table.entries()
    }

    fn goals(&self, mut visit: impl FnMut(u64)) {
        visit(self.goal() as u64);
    }

    fn successors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        let Coset { twist, flip, slice } = self.numbering.coset(index as usize);
        let cube = oriented(twist.into(), flip.into(), slice.set());
        for turn in self.turns() {
            visit(self.numbering.place_of_cube(&cube.then(&FACE_TURNS[turn])).index() as u64, 1);
        }
    }

    fn predecessors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.successors(index, visit);
    }
}

impl Abstraction for GuideTable {
    fn blueprint(&self) -> Blueprint {
        let seen = match self.lens {
            Lens::Twists | Lens::TwistsAcross => "twists and flips",
            Lens::Slices => "slice and flips",
            Lens::Whole => "twists, slice and flips",
        };
        Blueprint {
            puzzle: "cube".to_owned(),
            pattern: format!("phase 1 in {} turns, {seen}", self.metric.name()),
            scheme: "two-phase/twist-class/slice/flips".to_owned(),
            encoding: "slopes".to_owned(),
            recipe: format!("{} {seen}", self.metric.name()),
            entries: self.entries(),
            bytes: self.entries() * ENTRY_BYTES as u64,
        }
    }

    fn working_bytes(&self) -> u64 {
        self.entries() + block_search_bytes(self.blocks() as u64, self.entries() / 64)
    }

    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
        let (space, monitor) = (self.space(), store.monitor());
        let (distances, counts) = space.distances(monitor)?;
        monitor.status("marking the turns that lead nearer");
        let blocks = payload.as_chunks_mut().0.par_chunks_mut(FLIPS).enumerate();
        blocks.try_for_each(|(block, entries)| {
            monitor.check().map(|()| space.encode(block, distances.as_chunks().0, entries))
        })?;
        Ok(Some(counts))
    }

    /// The distances are built again and proved, and every entry is held to them.
    fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error> {
        let (space, monitor, decoder) = (self.space(), store.monitor(), Decoder::new(self.metric));
        let (distances, _) = space.distances(monitor)?;
        let distance = |index: u64| distances[index as usize];
        let check = |(index, &entry): (usize, &[u8; ENTRY_BYTES])| {
            let (mut changes, own) = (Vec::with_capacity(FACE_TURNS.len()), distance(index as u64));
            space.successors(index as u64, |next, _| {
                changes.push(i32::from(distance(next)) - i32::from(own));
            });
            if decoder.decode(entry, 0) != Slopes::of(space.turns().zip(changes)) {
                return Some(Error::Disproved(format!("entry {index} marks the wrong turns")));
            }
            monitor.check().err()
        };
        match table.payload().as_chunks().0.par_iter().enumerate().find_map_first(check) {
            Some(error) => Err(error),
            None => prove(&space, |index| Some(distance(index).into()), monitor),
        }
    }
}
