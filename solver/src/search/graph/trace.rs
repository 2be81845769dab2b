//! Spells solutions from the depths that a search has stored.
//!
//! It first goes back toward the start, and marks the states on the ways with their moves left.
//! Then it goes forward over the marks in the order of moves, so the first solution that it spells
//! is the first in that order.

use std::ops::ControlFlow::{self, Continue};

use super::visited::Visited;
use super::{Account, neighbours};
use crate::search::walk::Walk;
use crate::search::{Aim, Tree};

/// States that solutions pass through: goals, or where two searches have met.
pub(super) struct Waypoints<N> {
    pub nodes: Vec<N>,
    /// The moves from the start to each, of which there is at least one.
    pub depth: u32,
    /// The moves from each to a goal.
    pub left: u32,
}

/// Gives the walk the solutions through `waypoints`. `to_goal` has the moves left from the states
/// beyond them. Without `every_way`, only one way back is followed from each state.
pub(super) fn trace<T: Tree>(
    tree: &T,
    Waypoints { nodes, depth, mut left }: Waypoints<T::Node>,
    (from_start, to_goal): (&Visited, &mut Visited),
    every_way: bool,
    account: &mut Account<'_>,
) -> ControlFlow<()> {
    let stored = account.states;
    account.lift_memory_limit();
    for node in &nodes {
        to_goal.lower(tree.fingerprint(node), left, account)?;
    }
    let mut layer: Vec<_> = nodes.into_iter().map(|node| (node, depth)).collect();
    while !layer.is_empty() {
        left += 1;
        for (node, depth) in std::mem::take(&mut layer) {
            // The start is left unmarked. No move may lead to it, if it breaks a rule of the puzzle.
            let earlier = neighbours(tree, &node).filter_map(|(_, neighbour)| {
                let own = from_start.depth(tree.fingerprint(&neighbour))?;
                (1..depth).contains(&own).then_some((neighbour, own))
            });
            for (neighbour, own) in earlier.take(if every_way { usize::MAX } else { 1 }) {
                if to_goal.lower(tree.fingerprint(&neighbour), left, account)? {
                    layer.push((neighbour, own));
                }
            }
        }
    }
    account.states = stored;
    let root = tree.root();
    let marks = neighbours(tree, &root).filter_map(|(_, it)| to_goal.depth(tree.fingerprint(&it)));
    let length =
        1 + marks.min().expect("every stored state but the start has an earlier neighbour");
    account.walk.path.clear();
    descend(tree, &root, length, to_goal, &mut account.walk)
}

fn descend<T: Tree>(
    tree: &T,
    node: &T::Node,
    left: u32,
    to_goal: &Visited,
    walk: &mut Walk<'_>,
) -> ControlFlow<()> {
    if left == 0 {
        if walk.aim == Aim::All {
            walk.check()?;
        }
        return walk.solved(walk.path.clone());
    }
    for (next, child) in neighbours(tree, node) {
        if to_goal.depth(tree.fingerprint(&child)) == Some(left - 1) {
            walk.path.push(next);
            descend(tree, &child, left - 1, to_goal, walk)?;
            walk.path.pop();
        }
    }
    Continue(())
}
