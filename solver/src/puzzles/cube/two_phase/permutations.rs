//! The tables of phase 2: the distance, within the subgroup, of some of the pieces from home.

use patdb_generator::{
    Abstraction, Assurance, Blueprint, Encoding, Error, Space, Store, Table, fill_distances, prove,
};

use super::Metric;
use super::coordinates::{LAYERS, ORDERS, Permutation, Quad, SLICES, turnings};
use crate::puzzles::cube::{Cube, FACE_TURNS};

/// What a table sees, beside the order of the middle slice's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pieces {
    Corners,
    /// The edges of U and D.
    Edges,
    /// The corners, and which of the edges in U and D belong in U.
    CornersAndLayers,
    /// The edges of U and D, and which corners belong in U.
    EdgesAndLayers,
}

impl Pieces {
    pub(super) const ALL: [Self; 4] =
        [Self::Corners, Self::Edges, Self::CornersAndLayers, Self::EdgesAndLayers];

    const ARRANGEMENTS: usize = LAYERS * ORDERS * ORDERS * ORDERS;

    fn size(self) -> u64 {
        (Self::ARRANGEMENTS * if matches!(self, Self::Corners | Self::Edges) { 1 } else { LAYERS })
            as u64
    }

    /// The index of the corners, or of the edges, in their own table. Those of D are in the slots
    /// that those of U leave.
    #[inline(always)]
    pub(super) fn arrangement([up, down]: [Quad; 2], slice: Quad) -> usize {
        ((up.set() * ORDERS + up.order()) * ORDERS + down.order()) * ORDERS + slice.order()
    }

    #[inline(always)]
    pub(super) fn index(self, Permutation { corners, edges, slice }: &Permutation) -> usize {
        match self {
            Self::Corners => Self::arrangement(*corners, *slice),
            Self::Edges => Self::arrangement(*edges, *slice),
            Self::CornersAndLayers => {
                edges[0].set() * Self::ARRANGEMENTS + Self::arrangement(*corners, *slice)
            }
            Self::EdgesAndLayers => {
                corners[0].set() * Self::ARRANGEMENTS + Self::arrangement(*edges, *slice)
            }
        }
    }

    /// A permutation that has this index.
    #[inline(always)]
    fn permutation(self, index: usize) -> Permutation {
        let layers = |set, up, down| [Quad::new(set, up), Quad::new(LAYERS - 1 - set, down)];
        let [slice, down, up] = [0, 1, 2].map(|digit| index / ORDERS.pow(digit) % ORDERS);
        let seen = layers(index / ORDERS.pow(3) % LAYERS, up, down);
        let other = layers(index / Self::ARRANGEMENTS, 0, 0);
        let (corners, edges) = if matches!(self, Self::Edges | Self::EdgesAndLayers) {
            (other, seen)
        } else {
            (seen, other)
        };
        Permutation { corners, edges, slice: Quad::new(SLICES - 1, slice) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct PermutationTable {
    pub(super) metric: Metric,
    pub(super) pieces: Pieces,
}

/// A table's space, with some way of making a turn.
struct Turned<F, const UNIT_COSTS: bool>(PermutationTable, F);

impl<F, const UNIT_COSTS: bool> Space for Turned<F, UNIT_COSTS>
where
    F: Fn(&Permutation, usize) -> Permutation + Sync,
{
    const UNIT_COSTS: bool = UNIT_COSTS;

    fn size(&self) -> u64 {
        self.0.pieces.size()
    }

    fn goals(&self, mut visit: impl FnMut(u64)) {
        visit(self.0.pieces.index(&Permutation::of(&Cube::SOLVED)) as u64);
    }

    #[inline(always)]
    fn successors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        let Self(PermutationTable { metric, pieces }, turned) = self;
        let permutation = pieces.permutation(index as usize);
        for (turn, cost) in metric.subgroup_turns() {
            visit(pieces.index(&turned(&permutation, turn)) as u64, cost);
        }
    }

    #[inline(always)]
    fn predecessors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.successors(index, visit);
    }
}

impl Abstraction for PermutationTable {
    fn blueprint(&self) -> Blueprint {
        let seen =
            ["corners", "edges", "corners and layers", "edges and layers"][self.pieces as usize];
        Blueprint {
            puzzle: "cube".to_owned(),
            pattern: format!("phase 2 in {} turns, {seen}", self.metric.name()),
            scheme: "two-phase/quads".to_owned(),
            encoding: Encoding::Byte.name().to_owned(),
            recipe: format!("{} {seen}", self.metric.name()),
            entries: self.pieces.size(),
            bytes: self.pieces.size(),
        }
    }

    fn working_bytes(&self) -> u64 {
        self.pieces.size() / 8
    }

    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
        let turnings = turnings();
        let turned = |before: &Permutation, turn: usize| turnings[turn].permutation(before);
        Ok(Some(match self.metric {
            Metric::Half => {
                fill_distances(&Turned::<_, true>(*self, turned), payload, store.monitor())?
            }
            Metric::Quarter => {
                fill_distances(&Turned::<_, false>(*self, turned), payload, store.monitor())?
            }
        }))
    }

    fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error> {
        let turned = |it: &Permutation, turn| Permutation::of(&it.cube().then(&FACE_TURNS[turn]));
        prove(&Turned::<_, false>(*self, turned), |index| table.distance(index), store.monitor())
    }
}
