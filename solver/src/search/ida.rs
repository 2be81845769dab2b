//! The plain IDA* of Korf (1985): a fixed move order, and the textbook's node counts.

use std::mem;
use std::ops::ControlFlow::{self, Continue};

use super::deepen::deepen;
use super::walk::{Prefix, Walk, Walker};
use super::{Aim, Answer, NO_WAY, Nodes, Request, Tree, Weight};
use crate::error::Result;

/// An iteration is cut into at least this many prefixes, if its tree is that wide.
const PREFIXES: usize = 256;

/// Finds the shortest solution that is first in the order of moves, unless there is a weight.
#[inline]
pub(super) fn ida(tree: &impl Tree, request: &Request<'_>) -> Result<Answer> {
    let Request { pathmax, weight, budget, .. } = *request;
    let pathmax = pathmax && weight.is_none();
    deepen(&Ida { tree, pathmax, weight, longest: budget.longest() }, request)
}

struct Ida<'a, T> {
    tree: &'a T,
    pathmax: bool,
    weight: Option<Weight>,
    longest: u32,
}

impl<T: Tree> Ida<'_, T> {
    /// What the bound is held against.
    #[inline(always)]
    fn cost(&self, node: &T::Node, depth: u32) -> u32 {
        let estimate = self.tree.estimate(node);
        match self.weight {
            None => estimate.saturating_add(depth),
            Some(_) if estimate == NO_WAY => NO_WAY,
            // A weighted bound says little of the depth, so that limit is kept here.
            Some(_) if estimate.saturating_add(depth) > self.longest => NO_WAY - 1,
            Some(weight) => weight.times(estimate) + depth,
        }
    }

    /// Expands a node, and hands each child within the bound to `visit`.
    #[inline(always)]
    fn expand(
        &self,
        node: &T::Node,
        walk: &mut Walk<'_>,
        mut visit: impl FnMut(&T::Node, &mut Walk<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        walk.proceed()?;
        walk.report.nodes.expanded += 1;
        let depth = walk.path.len() as u32 + 1;
        for next in self.tree.moves(node) {
            let least = self.tree.estimate_after(node, next);
            if least > 0 && self.weight.is_none() && least + depth > walk.bound {
                walk.report.nodes.generated += 1;
                walk.report.next_bound = walk.report.next_bound.min(least + depth);
                continue;
            }
            let Some(child) = self.tree.child(node, next) else { continue };
            walk.report.nodes.generated += 1;
            let cost = self.cost(&child, depth);
            if cost > walk.bound {
                walk.report.next_bound = walk.report.next_bound.min(cost);
                continue;
            }
            walk.path.push(next);
            visit(&child, walk)?;
            walk.path.pop();
        }
        Continue(())
    }

    fn search(&self, node: &T::Node, walk: &mut Walk<'_>) -> ControlFlow<()> {
        match walk.aim {
            Aim::First if self.tree.is_goal(node) => {
                let moves = mem::take(&mut walk.path);
                walk.solved(moves)
            }
            Aim::All if self.tree.is_goal(node) => walk.solved(walk.path.clone()),
            _ => self.expand(node, walk, |child, walk| self.search(child, walk)),
        }
    }

    /// Like `search`, with bidirectional pathmax (Felner and others, 2005). A move changes the true
    /// distance by at most 1, so a node's `estimate` less 1 holds for its children, and a child's for
    /// its parent. Returns the estimate as the children have raised it.
    fn search_with_pathmax(
        &self,
        node: &T::Node,
        mut estimate: u32,
        walk: &mut Walk<'_>,
    ) -> ControlFlow<(), u32> {
        if !matches!(walk.aim, Aim::Iteration(_)) && self.tree.is_goal(node) {
            return walk.solved(walk.path.clone()).map_continue(|()| 0);
        }
        walk.proceed()?;
        walk.report.nodes.expanded += 1;
        let depth = walk.path.len() as u32;
        for next in self.tree.moves(node) {
            let Some(child) = self.tree.child(node, next) else { continue };
            walk.report.nodes.generated += 1;
            let mut own = self.tree.estimate(&child).max(estimate.saturating_sub(1));
            if own.saturating_add(depth + 1) <= walk.bound {
                walk.path.push(next);
                own = self.search_with_pathmax(&child, own, walk)?;
                walk.path.pop();
            }
            estimate = estimate.max(own.saturating_sub(1));
            let costs = [own.saturating_add(depth + 1), estimate.saturating_add(depth)];
            if let Some(cost) = costs.into_iter().filter(|&cost| cost > walk.bound).min() {
                walk.report.next_bound = walk.report.next_bound.min(cost);
            }
            if costs[1] > walk.bound {
                break;
            }
        }
        Continue(estimate)
    }

    /// Like `search`, but stops at `depth`, or at a goal, and lists the nodes there.
    fn collect(
        &self,
        node: &T::Node,
        depth: usize,
        walk: &mut Walk<'_>,
        prefixes: &mut Vec<Prefix<T::Node>>,
    ) -> ControlFlow<()> {
        if walk.path.len() < depth && !self.tree.is_goal(node) {
            return self
                .expand(node, walk, |child, walk| self.collect(child, depth, walk, prefixes));
        }
        let lead = walk.take_nodes();
        prefixes.push(Prefix { node: node.clone(), path: walk.path.clone(), lead });
        Continue(())
    }
}

impl<T: Tree> Walker for Ida<'_, T> {
    type Node = T::Node;
    type Scratch = ();

    fn first_bound(&self) -> u32 {
        self.cost(&self.tree.root(), 0)
    }

    fn root(&self, _bound: u32) -> T::Node {
        self.tree.root()
    }

    fn walk(&self, node: &T::Node, (): &mut (), walk: &mut Walk<'_>) {
        // Other bounds start at the root's estimate; a fixed one may lie below it.
        if matches!(walk.aim, Aim::Iteration(bound) if self.tree.estimate(node) > bound) {
            return;
        }
        if self.pathmax {
            let _ = self.search_with_pathmax(node, self.tree.estimate(node), walk);
        } else {
            let _ = self.search(node, walk);
        }
    }

    fn split(&self, _: Nodes, walk: &mut Walk<'_>) -> Vec<Prefix<T::Node>> {
        let mut prefixes = Vec::new();
        for depth in 1..=walk.bound as usize {
            prefixes.clear();
            walk.take_nodes();
            let flow = self.collect(&self.tree.root(), depth, walk, &mut prefixes);
            if flow.is_break() || prefixes.len() >= PREFIXES {
                break;
            }
        }
        prefixes
    }
}
