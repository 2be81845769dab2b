//! The proof that a table holds a space's exact distances.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::memory::out_of_memory;
use crate::{Assurance, Error, Monitor, Space};

const CHUNK: u64 = 1 << 14;

/// Proves that `distance` gives every index its distance to the nearest goal, or `None` where
/// there is no way.
///
/// Goals are 0 and no move lowers a value by more than its cost, so no value is too high. Every
/// other value has a move that lowers it by just its cost, so none is too low. Only
/// [`Space::successors`] is used.
///
/// # Errors
/// [`Error::Disproved`] names the first entry that is wrong.
pub fn prove(
    space: &impl Space,
    distance: impl Fn(u64) -> Option<u32> + Sync,
    monitor: &Monitor,
) -> Result<Assurance, Error> {
    let (mut goals, mut goal_count) = (HashSet::new(), 0);
    space.goals(|_| goal_count += 1);
    goals
        .try_reserve(goal_count)
        .map_err(|_| out_of_memory((goal_count as u64).saturating_mul(8)))?;
    space.goals(|goal| _ = goals.insert(goal));
    if let Some(goal) = goals.iter().filter(|&&goal| distance(goal) != Some(0)).min() {
        return Err(Error::Disproved(format!("entry {goal} is a goal, and is not 0")));
    }
    let proof = Proof { space, distance, goals };
    let (size, done) = (space.size(), AtomicU64::new(0));
    let check_chunk = |chunk: u64| {
        monitor.check()?;
        monitor.progress(done.fetch_add(CHUNK, Relaxed), size);
        (chunk * CHUNK..size.min((chunk + 1) * CHUNK)).try_for_each(|index| proof.check(index))
    };
    let chunks = (0..size.div_ceil(CHUNK)).into_par_iter();
    chunks.find_map_first(|chunk| check_chunk(chunk).err()).map_or(Ok(Assurance::Proved), Err)
}

struct Proof<'a, S, D> {
    space: &'a S,
    distance: D,
    goals: HashSet<u64>,
}

impl<S: Space, D: Fn(u64) -> Option<u32>> Proof<'_, S, D> {
    /// A value is *supported* if some move lowers it by just that move's cost.
    fn check(&self, index: u64) -> Result<(), Error> {
        let value = (self.distance)(index);
        let (mut best, mut is_supported) = (None::<u32>, false);
        self.space.successors(index, |next, cost| {
            if let Some(route) = (self.distance)(next).map(|rest| rest + u32::from(cost)) {
                best = Some(best.map_or(route, |best| best.min(route)));
                is_supported |= cost > 0 && Some(route) == value;
            }
        });
        let fault = match (value, best) {
            (None, Some(best)) => format!("is marked unreachable, but has a route of {best}"),
            (Some(value), Some(best)) if best < value => {
                format!("is {value}, but has a route of {best}")
            }
            (Some(value), _) if !is_supported && !self.is_supported_by_free_moves(index, value) => {
                format!("is {value}, but has no route that short")
            }
            _ => return Ok(()),
        };
        Err(Error::Disproved(format!("entry {index} {fault}")))
    }

    /// Whether moves of cost 0 lead to a goal, or to a move that lowers the value by its cost.
    /// Without this, the entries on a cycle of such moves could all be too low, and each would
    /// still agree with the next.
    fn is_supported_by_free_moves(&self, start: u64, value: u32) -> bool {
        let (mut seen, mut pending) = (HashSet::from([start]), vec![start]);
        let mut is_supported = false;
        while let Some(index) = pending.pop().filter(|_| !is_supported) {
            is_supported = self.goals.contains(&index);
            self.space.successors(index, |next, cost| {
                if (self.distance)(next).map(|rest| rest + u32::from(cost)) == Some(value) {
                    is_supported |= cost > 0;
                    pending.extend(seen.insert(next).then_some(next));
                }
            });
        }
        is_supported
    }
}
