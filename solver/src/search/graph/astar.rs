//! A* (Hart, Nilsson and Raphael, 1968).
//!
//! A state that is met again by a shorter way is opened again, which an inconsistent heuristic
//! needs. Of nodes that cost the same, the latest is expanded first.

use std::ops::ControlFlow::{self, Continue};

use super::trace::{Waypoints, trace};
use super::visited::Visited;
use super::{Account, run};
use crate::error::Result;
use crate::search::{Aim, Answer, Limit, NO_WAY, Request, Tree};

/// The most nodes of one cost that are expanded together, so that their reads of the visited set
/// overlap. A search takes one more for every [`EXPANSIONS_PER_SLOT`], so a short one is the
/// textbook's.
const BATCH: usize = 64;
const EXPANSIONS_PER_SLOT: u64 = 512;

/// The most nodes in one chunk of the open list.
const CHUNK: usize = 1024;

/// Finds a shortest solution, unless there is a weight.
#[inline(never)]
pub(in crate::search) fn astar<T: Tree>(tree: &T, request: &Request<'_>) -> Result<Answer> {
    run(request, &mut |account| {
        let open = Open { stacks: Vec::new(), lowest: 0, heap_bytes: tree.heap_bytes() };
        AStar { tree, request, open, visited: Visited::new(), is_cut: false }.search(account)
    })
}

/// A node and its depth.
type Entry<N> = (N, u16);

/// The nodes that are yet to be expanded, in a stack for each cost. A stack is a list of chunks, so
/// that it never moves and gives its memory back as it empties.
struct Open<N> {
    stacks: Vec<Vec<Vec<Entry<N>>>>,
    /// No stack below this one has a node.
    lowest: usize,
    heap_bytes: usize,
}

impl<N> Open<N> {
    #[inline(always)]
    fn push(&mut self, cost: u32, entry: Entry<N>, account: &mut Account<'_>) -> ControlFlow<()> {
        let cost = cost as usize;
        if cost >= self.stacks.len() {
            self.stacks.resize_with(cost + 1, Vec::new);
        }
        self.lowest = self.lowest.min(cost);
        let stack = &mut self.stacks[cost];
        match stack.last_mut() {
            Some(chunk) if chunk.len() < chunk.capacity() => chunk.push(entry),
            full => {
                let length = full.map_or(16, |full| CHUNK.min(2 * full.len()));
                account.charge(length * self.heap_bytes)?;
                stack.push_mut(account.allocate(length)?).push(entry);
            }
        }
        Continue(())
    }

    /// The least cost of a node, and the latest chunk of such nodes.
    #[inline]
    fn cheapest(&mut self, account: &mut Account<'_>) -> Option<(u32, &mut Vec<Entry<N>>)> {
        loop {
            let stack = self.stacks.get_mut(self.lowest)?;
            if let Some(spent) = stack.pop_if(|chunk| chunk.is_empty()) {
                account.refund(spent.capacity() * (size_of::<Entry<N>>() + self.heap_bytes));
            }
            if !stack.is_empty() {
                return Some((self.lowest as u32, self.stacks[self.lowest].last_mut()?));
            }
            self.lowest += 1;
        }
    }
}

struct AStar<'a, T: Tree> {
    tree: &'a T,
    request: &'a Request<'a>,
    open: Open<T::Node>,
    visited: Visited,
    /// Whether some node was left out for the limit on depth.
    is_cut: bool,
}

impl<T: Tree> AStar<'_, T> {
    fn search(&mut self, account: &mut Account<'_>) -> ControlFlow<()> {
        let (tree, request, root) = (self.tree, self.request, self.tree.root());
        if tree.is_goal(&root) {
            return account.walk.solved(Vec::new());
        }
        account.walk.bound = tree.estimate(&root);
        self.admit(tree.fingerprint(&root), (root, 0), account)?;
        // To choose among the shortest solutions, every node that costs no more must be expanded.
        let is_thorough =
            request.aim == Aim::All || request.has_tie_rule && request.weight.is_none();
        let mut goals = Waypoints { nodes: Vec::new(), depth: NO_WAY, left: 0 };
        let (mut parents, mut children, mut fingerprints) = (Vec::new(), Vec::new(), Vec::new());
        while let Some((cost, chunk)) = self.open.cheapest(account)
            && (goals.nodes.is_empty() || is_thorough && cost <= goals.depth)
        {
            let walk = &mut account.walk;
            walk.bound = walk.bound.max(request.shortest_at(cost));
            walk.proceed()?;
            let batch = BATCH.min(1 + (walk.report.nodes.expanded / EXPANSIONS_PER_SLOT) as usize);
            let latest = chunk.drain(chunk.len().saturating_sub(batch)..);
            parents.extend(latest);
            self.announce(&parents, &mut fingerprints);
            for ((node, depth), &fingerprint) in parents.drain(..).zip(&fingerprints) {
                if self.visited.depth(fingerprint) != Some(depth.into()) {
                    // A shorter way to this state has been found since.
                } else if tree.is_goal(&node) {
                    goals.depth = goals.depth.min(depth.into());
                    goals.nodes.push(node);
                } else {
                    for next in 0..tree.move_count() {
                        if let Some(child) = tree.child(&node, next) {
                            children.push((child, depth + 1));
                        }
                    }
                    walk.report.nodes.expanded += 1;
                }
            }
            walk.report.nodes.generated += children.len() as u64;
            self.announce(&children, &mut fingerprints);
            for (entry, &fingerprint) in children.drain(..).zip(&fingerprints) {
                self.admit(fingerprint, entry, account)?;
            }
        }
        if !goals.nodes.is_empty() {
            return trace(tree, goals, (&self.visited, &mut Visited::new()), is_thorough, account);
        } else if self.is_cut {
            account.walk.bound = request.budget.longest() + 1;
            return account.walk.meet(Limit::Depth);
        }
        Continue(())
    }

    /// Finds the fingerprints of nodes that are soon to be looked up.
    #[inline(always)]
    fn announce(&self, entries: &[Entry<T::Node>], fingerprints: &mut Vec<u128>) {
        fingerprints.clear();
        fingerprints.extend(entries.iter().map(|(node, _)| self.tree.fingerprint(node)));
        self.visited.prefetch(fingerprints);
    }

    /// Opens a node, unless its state is known at no greater depth or is too far from a goal.
    #[inline(always)]
    fn admit(
        &mut self,
        fingerprint: u128,
        entry: Entry<T::Node>,
        account: &mut Account<'_>,
    ) -> ControlFlow<()> {
        let depth = u32::from(entry.1);
        if !self.visited.lower(fingerprint, depth, account)? {
            return Continue(());
        }
        let estimate = self.tree.estimate(&entry.0);
        if estimate.saturating_add(depth) > self.request.budget.longest() {
            self.is_cut |= estimate != NO_WAY;
            return Continue(());
        }
        let weighted = self.request.weight.map_or(estimate, |weight| weight.times(estimate));
        self.open.push(depth + weighted, entry, account)
    }
}
