//! The textbook search tree, which adds turns only at the end of a solution. As a [`Tree`] it
//! serves the plain search with any plan, and as an [`Expander`] the batched search with tables of
//! pieces.

use std::sync::LazyLock;

use super::estimator::Estimator;
use super::vector::{Kernel, Lanes};
use crate::puzzles::cube::turns::{ALL_FACES, faces_after, inverse_turn, turns_of};
use crate::puzzles::cube::{Cube, FACE_TURN_COUNT, FACE_TURNS};
use crate::search::{Children, Expander, Move, Step, Tree, fingerprint};

static TURNS: LazyLock<[Lanes; FACE_TURN_COUNT]> =
    LazyLock::new(|| FACE_TURNS.each_ref().map(Lanes::new));

pub(super) struct OneEnded<'a, K> {
    pub estimator: &'a Estimator<K>,
    pub start: Cube,
}

impl<K: Kernel> Tree for OneEnded<'_, K> {
    /// The cube and its inverse, and the faces that may be turned next.
    type Node = ([Lanes; 2], u8);

    fn root(&self) -> Self::Node {
        ([Lanes::new(&self.start), Lanes::new(&self.start.inverse())], ALL_FACES)
    }

    fn move_count(&self) -> Move {
        FACE_TURN_COUNT as Move
    }

    #[inline]
    fn moves(&self, &(_, faces): &Self::Node) -> impl Iterator<Item = Move> {
        turns_of(faces).map(|turn| turn as Move)
    }

    #[inline]
    fn child(&self, ([cube, inverse], _): &Self::Node, next: Move) -> Option<Self::Node> {
        let (kernel, turns, turn) = (self.estimator.kernel(), &*TURNS, usize::from(next));
        let sides = kernel.run(
            #[inline(always)]
            || {
                [
                    kernel.compose(cube, &turns[turn]),
                    kernel.compose(&turns[inverse_turn(turn)], inverse),
                ]
            },
        );
        Some((sides, faces_after(turn / 3)))
    }

    #[inline]
    fn estimate(&self, (sides, _): &Self::Node) -> u32 {
        self.estimator.estimate_sides(sides).into()
    }

    #[inline]
    fn is_goal(&self, (sides, _): &Self::Node) -> bool {
        sides[0] == Lanes::SOLVED
    }

    #[inline]
    fn fingerprint(&self, ([cube, _], _): &Self::Node) -> u128 {
        fingerprint(cube)
    }
}

/// A child that has passed the tables so far.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    inverse: Cube,
    parent: u16,
    turn: u8,
    entry: u64,
}

impl<K: Kernel> Expander for OneEnded<'_, K> {
    /// The cube's inverse, and the faces that may be turned next.
    type Node = (Cube, u8);
    type Scratch = Vec<Candidate>;

    const BATCH: usize = 32;

    fn first_bound(&self) -> u32 {
        self.estimator.estimate(&self.start).into()
    }

    fn root(&self, _bound: u32) -> (Cube, u8) {
        (self.start.inverse(), ALL_FACES)
    }

    fn expand(
        &self,
        parents: &[(Cube, u8)],
        moves_left: u32,
        candidates: &mut Vec<Candidate>,
        children: &mut Children<(Cube, u8)>,
    ) -> u64 {
        candidates.clear();
        for (parent, (inverse, faces)) in (0..).zip(parents) {
            turns_of(*faces).for_each(|turn| {
                let inverse = FACE_TURNS[inverse_turn(turn)].then(inverse);
                candidates.push(Candidate { inverse, parent, turn: turn as u8, entry: 0 });
            });
        }
        let generated = candidates.len() as u64;
        for table in self.estimator.piece_tables() {
            for candidate in &mut *candidates {
                candidate.entry = table.entry(&candidate.inverse);
            }
            for candidate in &*candidates {
                table.prefetch(candidate.entry);
            }
            // A child that is too far by 3 shows that its parent is too far (bidirectional pathmax).
            let mut hopeless = 0_u64;
            candidates.retain(|candidate| {
                let bound = u32::from(table.read(candidate.entry));
                hopeless |= u64::from(bound > moves_left + 1) << candidate.parent;
                bound < moves_left
            });
            if hopeless != 0 {
                candidates.retain(|candidate| hopeless >> candidate.parent & 1 == 0);
            }
        }
        for &Candidate { inverse, parent, turn, .. } in &*candidates {
            if self.estimator.slices_allow(&inverse, moves_left - 1) {
                let faces = faces_after(usize::from(turn) / 3);
                children.push((inverse, faces), parent.into(), turn.into());
            }
        }
        generated
    }

    fn solution(&self, (inverse, _): &(Cube, u8), steps: &[Step]) -> Option<Vec<Move>> {
        (*inverse == Cube::SOLVED).then(|| steps.to_vec())
    }
}
