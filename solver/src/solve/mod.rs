//! Solving instances: one at a time with a [`Solver`], and many with a [`Scheduler`].
//!
//! A `method` says which search is run. `options` choose a plan, and `escalation` tries weaker tables before it. `anytime` finds short
//! solutions, for their own sake or as a proof's `companion`, with a beam or a puzzle's own `finders`.
//! `respell` completes the list of all shortest solutions. `next_best` goes on to longer ones, with
//! the help of `orders`. `staged` replays a solution by a method for people, and `scrambler` plays
//! one backward. `own` and `simple` search under a heuristic of the caller's, or under none.

mod anytime;
mod companion;
mod escalation;
mod finders;
mod method;
mod next_best;
mod options;
mod orders;
mod own;
mod respell;
mod scheduler;
mod scrambler;
mod set_up;
mod simple;
mod solver;
mod staged;

pub(crate) use anytime::describe_bounds;
pub use method::Method;
pub(crate) use next_best::Wanted;
pub use options::{Options, default_folder};
pub use own::OwnHeuristic;
pub(crate) use own::TOLERANCE;
pub(crate) use scheduler::{AnswerFn, Scheduler, Share};
pub(crate) use scrambler::Scrambler;
pub(crate) use set_up::Deferred;
pub(crate) use solver::Solved;
pub use solver::Solver;
pub(crate) use staged::Staged;
