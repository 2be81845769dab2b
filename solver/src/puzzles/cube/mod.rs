//! Not yet built: no name opens this puzzle.

use std::sync::Arc;

use patdb_generator::Abstraction;

use super::registry::{Job, Variant};
use crate::error::Result;

pub(super) fn open<J: Job>(_: &str, _: &Variant, _: &mut J) -> Option<Result<J::Output>> {
    None
}

pub(super) fn rebuild(_scheme: &str, _recipe: &str) -> Option<Arc<dyn Abstraction>> {
    None
}
