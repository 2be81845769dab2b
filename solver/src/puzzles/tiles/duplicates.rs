//! A finite-state machine that forbids move strings which an earlier string duplicates.
//!
//! Taylor and Korf (1993) search the blank's walks breadth-first and forbid each that ends in a
//! state met before. As in Clausecker's 24-puzzle solver, the walks here are those of the real
//! board, from each of its cells, so the machine also knows where the blank is.
//!
//! A walk is forbidden only for a shorter one, or an equally long one that comes earlier in the
//! move order. The first optimal solution in that order thus holds no forbidden walk, and survives.

use patdb_generator::internal::prefetch;
use rustc_hash::FxHashSet;

use super::{Direction, Shape};

/// A state of the machine. The first states are the cells, before any move.
pub(super) type State = u16;

/// The machine's transitions: for each state, the directions that are allowed, and the state to
/// which each leads.
pub(super) struct Machine {
    next: Vec<[State; 4]>,
    allowed: Vec<u8>,
}

impl Machine {
    /// A machine that forbids every duplicate of at most `length` moves. With 2, that is only
    /// undoing the last move, which keeps every optimal solution.
    pub(super) fn new(shape: Shape, length: usize) -> Self {
        let mut walks = Walks::new(shape);
        for _ in 0..length {
            walks.lengthen();
        }
        walks.machine()
    }

    pub(super) fn start(blank: usize) -> State {
        blank as State
    }

    /// The directions open to the blank, one bit each. It starts to fetch their states.
    #[inline]
    pub(super) fn allowed(&self, state: State) -> u8 {
        prefetch(&self.next, state.into());
        self.allowed[usize::from(state)]
    }

    /// The state after a move that is allowed.
    #[inline]
    pub(super) fn next(&self, state: State, direction: usize) -> State {
        self.next[usize::from(state)][direction % 4]
    }
}

/// Marks a step into the frame or one that completes a forbidden walk.
const CLOSED: u32 = u32::MAX;

/// A walk of the blank that contains no forbidden walk, as a node of a trie. Walks refer to each
/// other by their indexes in [`Walks::all`]. An empty walk is its own parent and tail.
struct Walk {
    /// This walk without its last step.
    parent: u32,
    /// This walk without its first step.
    tail: u32,
    /// This walk with one more step in each direction, or [`CLOSED`].
    longer: [u32; 4],
    /// Whether this is a prefix of a forbidden walk, or is empty. These walks are the machine's
    /// states.
    is_prefix: bool,
}

/// The effect of a walk. `board` has five bits for each cell, which name the cell that its content
/// came from. Two walks from one start are duplicates if their boards are equal.
#[derive(Clone, Copy)]
struct Outcome {
    board: u128,
    start: u8,
    blank: u8,
}

/// All walks up to some length, shortest first and then in move order.
struct Walks {
    shape: Shape,
    all: Vec<Walk>,
    /// The outcomes of the longest walks, which are the last of `all`.
    longest: Vec<Outcome>,
    /// The boards met from each starting cell.
    met: Vec<FxHashSet<u128>>,
}

impl Walks {
    fn new(shape: Shape) -> Self {
        let cells = (0..=u8::MAX).take(shape.cells());
        let board = cells.clone().map(|cell| u128::from(cell) << (5 * cell)).sum();
        let empty = |cell| Walk { parent: cell, tail: cell, longer: [CLOSED; 4], is_prefix: true };
        let unmoved = |cell| Outcome { board, start: cell, blank: cell };
        Self {
            shape,
            all: cells.clone().map(u32::from).map(empty).collect(),
            longest: cells.clone().map(unmoved).collect(),
            met: cells.map(|_| [board].into_iter().collect()).collect(),
        }
    }

    fn lengthen(&mut self) {
        let outcomes = std::mem::take(&mut self.longest);
        for (outcome, index) in outcomes.iter().zip(self.all.len() - outcomes.len()..) {
            for direction in Direction::ALL {
                let blank = usize::from(outcome.blank);
                let tail = if index < self.shape.cells() {
                    self.shape.step(blank, direction).map_or(CLOSED, |target| target as u32)
                } else {
                    self.all[self.all[index].tail as usize].longer[direction as usize]
                };
                let Some(target) =
                    (tail != CLOSED).then(|| self.shape.step(blank, direction)).flatten()
                else {
                    continue;
                };
                let swap = (outcome.board >> (5 * blank) ^ outcome.board >> (5 * target)) & 31;
                let board = outcome.board ^ swap << (5 * blank) ^ swap << (5 * target);
                if self.met[usize::from(outcome.start)].insert(board) {
                    self.all[index].longer[direction as usize] = self.all.len() as u32;
                    let parent = index as u32;
                    self.all.push(Walk { parent, tail, longer: [CLOSED; 4], is_prefix: false });
                    self.longest.push(Outcome { board, start: outcome.start, blank: target as u8 });
                } else {
                    self.mark_prefixes(index);
                }
            }
        }
    }

    fn mark_prefixes(&mut self, mut index: usize) {
        while !std::mem::replace(&mut self.all[index].is_prefix, true) {
            index = self.all[index].parent as usize;
        }
    }

    /// The Aho-Corasick automaton of the forbidden walks. Its state is the longest suffix of the
    /// path so far that is a prefix of one.
    fn machine(&self) -> Machine {
        let mut states: Vec<State> = Vec::with_capacity(self.all.len());
        let mut prefixes = Vec::new();
        for walk in &self.all {
            if walk.is_prefix {
                states.push(State::try_from(prefixes.len()).expect("the lengths in use fit"));
                prefixes.push(walk.longer);
            } else {
                states.push(states[walk.tail as usize]);
            }
        }
        let state = |walk: u32| states.get(walk as usize).copied().unwrap_or_default();
        let open = |longer: &[u32; 4]| {
            (0..4).map(|way| u8::from(longer[way] != CLOSED) << way).sum::<u8>()
        };
        Machine {
            next: prefixes.iter().map(|longer| longer.map(state)).collect(),
            allowed: prefixes.iter().map(open).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::tiles::board::{Board, Goal};
    use crate::puzzles::tiles::shape::all_shapes;

    /// The boards at each number of moves from the start, along the walks that `machine` allows.
    fn levels(shape: Shape, machine: &Machine, depth: usize) -> Vec<Vec<Board>> {
        let start = Goal::blank_first(shape).board.moved(shape, Direction::Down).unwrap();
        let mut level = vec![(start, Machine::start(start.blank()))];
        let mut levels = Vec::new();
        for _ in 0..=depth {
            levels.push(level.iter().map(|&(board, _)| board).collect());
            let children = |&(board, state): &(Board, State)| {
                let open = (0..4).filter(move |way| machine.allowed(state) >> way & 1 == 1);
                open.map(move |way| {
                    (board.moved(shape, Direction::ALL[way]).unwrap(), machine.next(state, way))
                })
            };
            level = level.iter().flat_map(children).collect();
        }
        levels
    }

    #[test]
    fn every_board_is_still_reached_as_soon() {
        for shape in all_shapes() {
            let all = levels(shape, &Machine::new(shape, 2), 12);
            let pruned = levels(shape, &Machine::new(shape, 8), 12);
            let (mut expected, mut found) = (FxHashSet::default(), FxHashSet::default());
            for (depth, (all, pruned)) in all.into_iter().zip(pruned).enumerate() {
                let (known, walks) = (found.len(), pruned.len());
                expected.extend(all);
                found.extend(pruned);
                assert_eq!(found, expected, "{shape}, depth {depth}");
                assert!(depth > 8 || found.len() == known + walks, "{shape} repeats at {depth}");
            }
        }
    }
}
