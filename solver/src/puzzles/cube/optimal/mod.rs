//! Shortest solutions in the half-turn metric: the cube's tables, and the searches that read them.
//!
//! - `spec` turns a heuristic's words into terms, and `estimator` opens their tables.
//! - The tables are `h48`, the default; `edges`, its small companion; and `pieces`.
//! - `tetrads` and `slices` are the coordinates of the first two.
//! - `expander` is the fast search, on the kernels in `vector`, with a perimeter for the cubes
//!   that those tables cannot tell from solved. `one_ended` is the textbook one.

mod edges;
mod estimator;
mod expander;
mod h48;
mod nibbles;
mod one_ended;
mod pieces;
mod slices;
mod spec;
#[cfg(test)]
mod tests;
mod tetrads;
mod vector;

use std::sync::Arc;

use estimator::Estimator;
use h48::H48;
use patdb_generator::{Monitor, Store};
use spec::Term;
pub(crate) use spec::rebuild;
use vector::{Kernel, Portable, for_each_vector_kernel};

use super::held::HeldCube;
use super::two_phase::{self, Metric};
use super::{FACE_TURN_COUNT, RubiksCube};
use crate::error::Result;
use crate::heuristic::Plan;
use crate::model::{
    AnySearcher, Distribution, FinderPlan, Ladder, OFTEN_SHORTEST, Searchable, Searcher, StandIn,
};
use crate::search::{Answer, Request};

impl Searchable for RubiksCube {
    /// Opens a plan's tables, for the best kernel that this processor has.
    fn compile(self: &Arc<Self>, plan: &Plan<Term>, store: &Store) -> Result<AnySearcher<Self>> {
        if !crate::model::wants_portable_code() {
            for_each_vector_kernel!(kernel => return Ok(Box::new(Estimator::open(kernel, plan, store)?)));
        }
        Ok(Box::new(Estimator::open(Portable, plan, store)?))
    }

    fn finders(self: &Arc<Self>) -> Vec<FinderPlan<Self>> {
        two_phase::plans(Metric::Half, &(0..FACE_TURN_COUNT).collect::<Vec<_>>())
    }

    fn companion_divisor(&self) -> u64 {
        OFTEN_SHORTEST
    }

    /// No table, then the two that take a moment to build.
    fn stand_ins(&self, plan: &Plan<Term>) -> Vec<StandIn<Term>> {
        let mut stand_ins = vec![
            StandIn { plan: Plan::max("zero", []), allowance: 1_000_000 },
            StandIn { plan: spec::slices_plan(), allowance: 10_000_000 },
            StandIn { plan: spec::h48_plan(H48::SMALLEST), allowance: 300_000_000 },
        ];
        stand_ins.retain(|stand_in| stand_in.plan != *plan);
        stand_ins
    }

    fn ladder(&self) -> Ladder {
        let specs = ["pdb(corners)", "slices", "korf", "pdb(32M)"];
        Ladder { specs: specs.map(str::to_owned).into(), count: 10, depth: Some(10) }
    }
}

impl<K: Kernel> Searcher<RubiksCube> for Estimator<K> {
    fn estimate(&self, state: &HeldCube) -> Result<u32> {
        Ok(self.estimate(&state.cube).into())
    }

    fn search(&self, state: &HeldCube, request: &Request<'_>) -> Result<Answer> {
        self.search(&state.cube, request)
    }

    fn distribution(&self, _: &Monitor) -> Result<Option<Distribution>> {
        Ok(self.distribution())
    }
}
