//! An iteration cut into prefixes, and the order in which they are searched.
//!
//! A prefix that had many descendants within the last bound is likelier to hold a solution within
//! this one, so those go first (Tomas Rokicki's idea, from nxopt).

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Step;

/// All the nodes at one depth of an iteration.
pub(super) struct Cut<N> {
    nodes: Vec<N>,
    depth: usize,
    /// `depth` steps for each node.
    paths: Vec<Step>,
    /// The weight of each node's descendants, once it has been searched.
    promise: Vec<AtomicU64>,
}

impl<N> Cut<N> {
    pub(super) fn new(nodes: Vec<N>, depth: usize, paths: Vec<Step>) -> Self {
        let promise = nodes.iter().map(|_| AtomicU64::new(0)).collect();
        Self { nodes, depth, paths, promise }
    }

    /// The nodes' places, the most promising first by the cut of the `last` iteration. That one
    /// ran to its end, so the order does not depend on its threads.
    pub(super) fn order(&self, last: Option<&Self>) -> Vec<u32> {
        let promise = last.map_or_else(|| vec![0; self.nodes.len()], |last| self.inherit(last));
        let mut order: Vec<_> = promise.into_iter().map(Reverse).zip(0..).collect();
        order.sort_by_key(|&(promise, _)| promise);
        order.into_iter().map(|(_, place)| place).collect()
    }

    /// For each node, the promise of the prefixes in `last` that begin as it does.
    fn inherit(&self, last: &Self) -> Vec<u64> {
        let promise = last.promise.iter().map(|promise| promise.load(Relaxed));
        if (self.depth, &self.paths) == (last.depth, &last.paths) {
            return promise.collect();
        }
        let shared = self.depth.min(last.depth);
        let mut by_path = HashMap::<&[Step], u64>::with_capacity(last.nodes.len());
        for (place, promise) in promise.enumerate() {
            *by_path.entry(&last.path(place)[..shared]).or_default() += promise;
        }
        let find = |place| by_path.get(&self.path(place)[..shared]).copied().unwrap_or(0);
        (0..self.nodes.len()).map(find).collect()
    }

    fn path(&self, place: usize) -> &[Step] {
        &self.paths[place * self.depth..][..self.depth]
    }
}

/// Some prefixes that one thread searches together.
pub(super) struct Part<N> {
    cut: Arc<Cut<N>>,
    places: Box<[u32]>,
}

impl<N> Part<N> {
    pub(super) fn new(cut: &Arc<Cut<N>>, places: &[u32]) -> Self {
        Self { cut: Arc::clone(cut), places: places.into() }
    }

    /// The length of each prefix.
    pub(super) fn depth(&self) -> usize {
        self.cut.depth
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = &N> {
        self.places.iter().map(|&place| &self.cut.nodes[place as usize])
    }

    /// The steps to the node at this place in [`nodes`](Self::nodes).
    pub(super) fn path(&self, origin: usize) -> &[Step] {
        self.cut.path(self.places[origin] as usize)
    }

    /// Keeps each prefix's promise for the next iteration.
    pub(super) fn record(&self, promise: &[u64]) {
        for (&place, &promise) in self.places.iter().zip(promise) {
            self.cut.promise[place as usize].store(promise, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(depth: usize, paths: &[Step]) -> Arc<Cut<()>> {
        Arc::new(Cut::new(vec![(); paths.len() / depth], depth, paths.to_vec()))
    }

    #[test]
    fn promise_carries_over_to_a_cut_at_any_depth() {
        let last = cut(2, &[0, 0, 0, 1, 1, 0]);
        Part::new(&last, &[2, 0, 1]).record(&[5, 3, 4]);
        assert_eq!(last.order(None), [0, 1, 2]);
        assert_eq!(cut(2, &[0, 0, 0, 1, 1, 0]).order(Some(&last)), [2, 1, 0]);
        assert_eq!(cut(1, &[2, 1, 0]).order(Some(&last)), [2, 1, 0]);
        assert_eq!(cut(3, &[1, 1, 0, 0, 0, 7, 1, 0, 7, 1, 0, 8]).order(Some(&last)), [2, 3, 1, 0]);
    }
}
