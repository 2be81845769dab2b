//! The two simple traits that a user of the library can implement.

use std::fmt::Debug;
use std::hash::Hash;

use crate::search::Move;

/// A puzzle whose moves all cost 1.
pub trait Puzzle: Send + Sync + 'static {
    /// A position.
    type State: Clone + Debug + Eq + Hash + Send + Sync + 'static;

    /// A short name, such as `rotation`.
    fn name(&self) -> String;

    /// The moves are `0..move_count`, and are tried in that order.
    fn move_count(&self) -> Move;

    /// The state after a move, or `None` if the move is not legal there.
    fn apply(&self, state: &Self::State, next: Move) -> Option<Self::State>;

    /// The state after all the moves, unless one is illegal. Override it to work in place.
    fn apply_all(&self, start: &Self::State, moves: &[Move]) -> Option<Self::State> {
        moves.iter().try_fold(start.clone(), |state, &next| self.apply(&state, next))
    }

    /// Whether a state is solved.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// A state on one line, in a form that the puzzle reads.
    fn format_state(&self, state: &Self::State) -> String;

    /// Appends a move's name to `text`.
    fn write_move(&self, next: Move, text: &mut String);

    /// What stands between the moves of a solution.
    fn move_separator(&self) -> &'static str {
        " "
    }

    /// Whether `next` is worth trying straight after `last`. Return `false` only if the pair equals
    /// a shorter sequence, or another pair that is tried.
    fn may_follow(&self, _last: Move, _next: Move) -> bool {
        true
    }

    /// Why a state cannot be solved, if an invariant shows it. Without one, a search for such a
    /// state ends only at a limit.
    fn why_unsolvable(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// A solution as text.
    fn format_moves(&self, moves: &[Move]) -> String {
        let separator = self.move_separator();
        let mut text = String::with_capacity(moves.len() * (1 + 2 * separator.len()));
        for (place, &next) in moves.iter().enumerate() {
            if place > 0 {
                text.push_str(separator);
            }
            self.write_move(next, &mut text);
        }
        text
    }
}

/// A lower bound on the number of moves that solve a state.
pub trait Heuristic<P: Puzzle>: Send + Sync + 'static {
    /// The name in reports.
    fn name(&self) -> String;

    /// The bound, or [`NO_WAY`](crate::NO_WAY) if the state cannot be solved. If it is ever too
    /// high, solutions may not be shortest; [`compare`](crate::compare()) reports that.
    fn estimate(&self, state: &P::State) -> u32;

    /// The size of the tables behind it.
    fn bytes(&self) -> u64 {
        0
    }
}
