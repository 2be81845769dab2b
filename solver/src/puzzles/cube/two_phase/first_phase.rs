//! Phase 1: every way into the subgroup that has just so many moves.
//!
//! It goes a level at a time, so that many table entries can be fetched at once.

use std::mem;

use patdb_generator::{Error, Store};

use super::Metric;
use super::coordinates::{Coset, Permutation, Quad, Turning, turnings};
use super::guide::{Guide, Lens, Place, Slopes};
use super::metric::{NO_TURN, Successors};
use crate::model::ones;
use crate::puzzles::cube::{Cube, FACE_TURN_COUNT};
use crate::search::Nodes;

/// The parents whose entries are fetched together.
const BATCH: usize = 64;

/// Up to twelve turns, five bits each, below a leading 1.
#[derive(Clone, Copy)]
pub(super) struct Path(u64);

impl Path {
    const EMPTY: Self = Self(1);

    #[inline]
    fn then(self, turn: usize) -> Self {
        Self(self.0 << 5 | turn as u64)
    }

    #[inline]
    fn last(self) -> usize {
        self.0 as usize % 32
    }

    #[inline]
    pub(super) fn turns(self) -> impl Iterator<Item = usize> {
        (0..self.0.ilog2() / 5).rev().map(move |place| (self.0 >> (5 * place)) as usize % 32)
    }
}

/// A node of phase 1.
#[derive(Clone, Copy)]
pub(super) struct Node<const GUIDES: usize> {
    pub(super) path: Path,
    places: [Place; GUIDES],
    pub(super) coset: Coset,
    pub(super) corners: [Quad; 2],
    /// For each guide, the moves that are left beyond those that it says are needed.
    slack: [u8; GUIDES],
    pub(super) last: u8,
}

/// The buffers that a thread keeps from task to task.
#[derive(Default)]
pub(super) struct Levels<const GUIDES: usize>([Vec<Node<GUIDES>>; 2]);

pub(super) struct FirstPhase<const GUIDES: usize> {
    guides: [Guide; GUIDES],
    successors: Successors,
    turnings: &'static [Turning; FACE_TURN_COUNT],
}

impl<const GUIDES: usize> FirstPhase<GUIDES> {
    pub(super) fn open(
        metric: Metric,
        lenses: [Lens; GUIDES],
        store: &Store,
    ) -> Result<Self, Error> {
        let guides = lenses.iter().map(|&lens| Guide::open(metric, lens, store));
        let guides = guides.collect::<Result<Vec<_>, _>>()?.try_into().ok();
        let guides = guides.expect("there is one for each lens");
        Ok(Self { guides, successors: Successors::new(metric), turnings: turnings() })
    }

    /// What each guide says that phase 1 needs.
    pub(super) fn distances(&self, cube: &Cube) -> [u32; GUIDES] {
        self.guides.each_ref().map(|guide| guide.distance(Coset::of(cube)))
    }

    /// The start of the first phases of just this length, unless it is plainly too short.
    pub(super) fn root(&self, cube: &Cube, length: u32) -> Option<Node<GUIDES>> {
        let (coset, distances) = (Coset::of(cube), self.distances(cube));
        distances.iter().all(|&distance| distance <= length).then(|| Node {
            path: Path::EMPTY,
            places: self.guides.each_ref().map(|guide| guide.reader().locate(coset)),
            coset,
            corners: Permutation::of(cube).corners,
            slack: distances.map(|distance| (length - distance) as u8),
            last: NO_TURN as u8,
        })
    }

    /// Appends the children that can end phase 1 in just `moves_left - 1` more moves. There
    /// must be no more than a [`BATCH`] of parents.
    pub(super) fn expand(
        &self,
        parents: &[Node<GUIDES>],
        moves_left: u32,
        children: &mut Vec<Node<GUIDES>>,
    ) {
        let (readers, turnings) = (self.guides.each_ref().map(Guide::reader), self.turnings);
        let Successors { first_phase, entering, .. } = &self.successors;
        let successors = if moves_left == 1 { entering } else { first_phase };
        // The work is cut into short loops, so that the processor has many reads under way at once.
        for parent in parents {
            readers.iter().zip(parent.places).for_each(|(reader, place)| reader.prefetch(place));
        }
        let mut options = [([Slopes::default(); GUIDES], 0); BATCH];
        for (parent, (slopes, turns)) in parents.iter().zip(&mut options) {
            *slopes = std::array::from_fn(|it| readers[it].slopes(parent.places[it]));
            *turns = successors[usize::from(parent.last)];
            for (slopes, slack) in slopes.iter().zip(parent.slack) {
                *turns &= [slopes.nearer(), !slopes.farther(), !0][usize::from(slack.min(2))];
            }
        }
        let first = children.len();
        for (parent, &(slopes, turns)) in parents.iter().zip(&options) {
            for turn in ones(turns.into()) {
                let change =
                    |it: Slopes| 1 + (it.farther() >> turn & 1) - (it.nearer() >> turn & 1);
                children.push(Node {
                    path: parent.path.then(turn),
                    last: turn as u8 + u8::from(turn as u8 == parent.last),
                    slack: std::array::from_fn(|it| parent.slack[it] - change(slopes[it]) as u8),
                    ..*parent
                });
            }
        }
        for child in &mut children[first..] {
            let turning = &turnings[child.path.last()];
            child.coset = child.coset.turned(turning);
            child.corners = turning.corners(child.corners);
        }
        for child in children[first..].iter_mut().filter(|_| moves_left > 1) {
            child.places = readers.map(|reader| reader.locate(child.coset));
        }
    }

    /// All the ways to end phase 1 in just so many moves after `opening`. Their paths begin there.
    pub(super) fn endings<'a>(
        &self,
        opening: &Node<GUIDES>,
        moves: u32,
        Levels([level, next]): &'a mut Levels<GUIDES>,
        nodes: &mut Nodes,
    ) -> &'a [Node<GUIDES>] {
        level.clear();
        level.push(Node { path: Path::EMPTY, ..*opening });
        for moves_left in (1..=moves).rev() {
            next.clear();
            level.chunks(BATCH).for_each(|parents| self.expand(parents, moves_left, next));
            *nodes += Nodes { generated: next.len() as u64, expanded: level.len() as u64 };
            mem::swap(level, next);
        }
        level
    }
}
