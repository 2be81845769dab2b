//! Heuristics for the cube. So far there is only `zero`.

use std::sync::Arc;

use patdb_generator::{Abstraction, Size, Store};

use super::{HeldCube, RubiksCube};
use crate::error::Result;
use crate::heuristic::{Offer, Plan, Vocabulary};
use crate::puzzles::{Ladder, Searcher, SimpleTree, WarmUp};
use crate::search::{Answer, Request, plain};

impl Vocabulary for RubiksCube {
    type Term = ();
    fn offers(&self, _: Size) -> Vec<Offer> {
        vec![Offer::new("zero", "blind search")]
    }
    fn preset(&self, _: &str) -> Option<Result<Plan<()>, String>> {
        None
    }
    fn default_family(&self, _: Size) -> Result<Plan<()>, String> {
        Ok(Plan::max("zero", []))
    }
    fn pieces(&self, _: &str) -> Result<(), String> {
        Err("there are no tables".to_owned())
    }
    fn compress(&self, (): &(), _: u64) -> Result<(), String> {
        Err("there are no tables".to_owned())
    }
    fn tables(&self, (): &()) -> Vec<Arc<dyn Abstraction>> {
        Vec::new()
    }
    fn is_consistent(&self, (): &()) -> bool {
        true
    }
}

struct Blind;

impl Searcher<RubiksCube> for Blind {
    fn estimate(&self, _: &HeldCube) -> Result<u32> {
        Ok(0)
    }
    fn search(&self, start: &HeldCube, request: &Request<'_>) -> Result<Answer> {
        plain(
            &SimpleTree { puzzle: &RubiksCube::new(), start, estimate: |_: &HeldCube| 0 },
            request,
        )
    }
}

#[allow(clippy::unnecessary_wraps)]
pub(super) fn compile(_: &Plan<()>, _: &Store) -> Result<Box<dyn Searcher<RubiksCube>>> {
    Ok(Box::new(Blind))
}
pub(super) fn ladder() -> Ladder {
    Ladder { specs: vec!["zero".to_owned()], count: 10, depth: Some(4) }
}
pub(super) fn warm_ups(_: &Plan<()>) -> Vec<WarmUp<()>> {
    Vec::new()
}
pub(super) fn rebuild(_: &str, _: &str) -> Option<Arc<dyn Abstraction>> {
    None
}
