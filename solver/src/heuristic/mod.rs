//! The spec language, and the plan that a spec compiles to.
//!
//! `spec` parses text to a tree. `plan` flattens the tree to a maximum of sums of terms, asking the
//! puzzle's [`Vocabulary`] what its presets and pieces mean. An `alphabet` spells specs from patterns.

mod alphabet;
mod plan;
mod spec;
mod vocabulary;

pub(crate) use alphabet::{Alphabet, Patterns};
pub(crate) use plan::{MAX_TERMS, Plan, family_sizes};
pub(crate) use vocabulary::{DEFAULT_MEMORY, Offer, Vocabulary};
