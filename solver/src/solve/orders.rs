//! The orders in which a solution's commuting moves can be played, and what makes one wasteful.
//!
//! A [`Puzzle`] does not say which moves commute or merge, so that is tried out. Two sequences may
//! agree on one state by chance, where pieces are identical. They count as the same only if they
//! also agree on some *witnesses*: states that random walks have reached.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;

use crate::model::{Puzzle, Random};
use crate::search::Move;

const WITNESSES: usize = 24;
/// The moves that are tried between one witness and the next.
const WALK: usize = 25;

pub(super) struct Orders<'a, P: Puzzle> {
    puzzle: &'a P,
    witnesses: Vec<P::State>,
    /// Whether no witness tells two moves' orders apart.
    commuting: HashMap<[Move; 2], bool>,
    /// For a sequence, the shorter ones that no witness tells from it.
    shorter: HashMap<Vec<Move>, Vec<Vec<Move>>>,
}

impl<'a, P: Puzzle> Orders<'a, P> {
    pub(super) fn new(puzzle: &'a P, start: &P::State) -> Self {
        let (mut random, mut state) = (Random::new(0), start.clone());
        let mut walk = |_| {
            for _ in 0..WALK {
                let next = random.below(puzzle.move_count().into()) as Move;
                state = puzzle.apply(&state, next).unwrap_or_else(|| state.clone());
            }
            state.clone()
        };
        let witnesses = (0..WITNESSES).map(&mut walk).collect();
        Self { puzzle, witnesses, commuting: HashMap::new(), shorter: HashMap::new() }
    }

    /// Whether two sequences lead to the same state. `None` if either is illegal.
    fn agree(&self, state: &P::State, first: &[Move], second: &[Move]) -> Option<bool> {
        Some(self.puzzle.apply_all(state, first)? == self.puzzle.apply_all(state, second)?)
    }

    fn may_be_same(&self, first: &[Move], second: &[Move]) -> bool {
        self.witnesses.iter().all(|witness| self.agree(witness, first, second) != Some(false))
    }

    fn may_commute(&mut self, [first, second]: [Move; 2]) -> bool {
        let known = self.commuting.get(&[first, second]).copied();
        known.unwrap_or_else(|| {
            let commutes = first != second && self.may_be_same(&[first, second], &[second, first]);
            *self.commuting.entry([first, second]).or_insert(commutes)
        })
    }

    /// The same moves from `state` with the one at `place` first, if it commutes with those before it.
    fn with_first(&mut self, state: &P::State, moves: &[Move], place: usize) -> Option<Vec<Move>> {
        if !moves[..place].iter().rev().all(|&other| self.may_commute([other, moves[place]])) {
            return None;
        }
        let mut order = moves.to_vec();
        order[..=place].rotate_right(1);
        self.agree(state, &order[..=place], &moves[..=place])?.then_some(order)
    }

    /// An order of the moves for each that can come first, with the state after that one.
    fn openings(&mut self, state: &P::State, moves: &[Move]) -> Vec<(Vec<Move>, P::State)> {
        let opening = |place| {
            let order = self.with_first(state, moves, place)?;
            self.puzzle.apply(state, order[0]).map(|next| (order, next))
        };
        (0..moves.len()).filter_map(opening).collect()
    }

    /// Whether some moves cancel or merge: fewer repeats of one move do the same.
    fn merge(&mut self, state: &P::State, moves: &[Move]) -> bool {
        if !self.shorter.contains_key(moves) {
            let runs = |next| (1..moves.len()).map(move |count| vec![next; count]);
            let others = (0..self.puzzle.move_count()).flat_map(runs).chain([Vec::new()]);
            let others = others.filter(|other| self.may_be_same(moves, other)).collect();
            self.shorter.insert(moves.to_vec(), others);
        }
        self.shorter[moves].iter().any(|other| self.agree(state, moves, other) == Some(true))
    }

    /// Whether two moves may stand together in the [least order](Self::is_least) of a solution that
    /// is not wasteful.
    pub(super) fn may_adjoin(&mut self, state: &P::State, pair: [Move; 2]) -> bool {
        !self.merge(state, &pair)
            && (pair[0] <= pair[1] || self.with_first(state, &pair, 1).is_none())
    }

    /// Whether no other order of a solution comes before it in the order of moves.
    pub(super) fn is_least(&mut self, start: &P::State, solution: &[Move]) -> bool {
        let mut state = start.clone();
        (0..solution.len()).all(|done| {
            let openings = self.openings(&state, &solution[done..]);
            state = openings[0].1.clone();
            openings.iter().all(|(order, _)| order[0] >= solution[done])
        })
    }

    /// Whether, in some order, a solution has moves that merge, or reaches a goal before its end.
    pub(super) fn is_wasteful(&mut self, start: &P::State, solution: &[Move]) -> bool {
        // Each state on the way in any order, with the moves that are then left.
        let (mut pending, mut seen) = (vec![(start.clone(), solution.to_vec())], HashSet::new());
        while let Some((state, rest)) = pending.pop() {
            if !rest.is_empty() && self.puzzle.is_goal(&state) {
                return true;
            }
            for (order, next) in self.openings(&state, &rest) {
                if self.opens_with_merge(&state, &order, &next) {
                    return true;
                }
                if seen.insert(order[1..].to_vec()) {
                    pending.push((next, order[1..].to_vec()));
                }
            }
        }
        false
    }

    /// Whether the first of some moves, which leads to `next`, merges with another or with its repeats.
    fn opens_with_merge(&mut self, state: &P::State, moves: &[Move], next: &P::State) -> bool {
        let (mut run, mut openings) = (vec![moves[0]], self.openings(next, &moves[1..]));
        if openings.iter().any(|(order, _)| self.merge(state, &[moves[0], order[0]])) {
            return true;
        }
        while let Some((order, next)) = openings.into_iter().find(|(order, _)| order[0] == moves[0])
        {
            run.push(moves[0]);
            if self.merge(state, &run) {
                return true;
            }
            openings = self.openings(&next, &order[1..]);
        }
        false
    }

    /// Calls `visit` with each order of the moves from place `done` on, where they start in `state`.
    pub(super) fn for_each(
        &mut self,
        state: &P::State,
        (moves, done): (&[Move], usize),
        visit: &mut impl FnMut(&[Move]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if done == moves.len() {
            return visit(moves);
        }
        self.openings(state, &moves[done..]).iter().try_for_each(|(order, next)| {
            self.for_each(next, (&[&moves[..done], order].concat(), done + 1), visit)
        })
    }
}
