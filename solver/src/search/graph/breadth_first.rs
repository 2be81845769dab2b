//! Breadth-first search with no heuristic, from the start alone or from both ends.
//!
//! A node is only its parent and its move. States are remade on the way through a level, where
//! neighbours share most of their path.

use std::ops::ControlFlow::{self, Break, Continue};

use super::trace::{Waypoints, trace};
use super::visited::Visited;
use super::{Account, neighbours, run};
use crate::error::Result;
use crate::search::{Aim, Answer, Limit, Move, Request, Tree};

/// So many children are looked up together, so that their reads of the visited set overlap.
const BATCH: usize = 128;

/// Finds the shortest solution that is first in the order of moves.
pub(crate) fn breadth_first(tree: &impl Tree, request: &Request<'_>) -> Result<Answer> {
    run(request, &mut |account| search(tree, None, request, account))
}

/// Finds a shortest solution by growing whichever end has the smaller last level (Pohl, 1971).
/// `goals` must have every goal that the start can reach.
pub(crate) fn bidirectional<T: Tree>(
    tree: &T,
    goals: &mut dyn Iterator<Item = T::Node>,
    request: &Request<'_>,
) -> Result<Answer> {
    run(request, &mut |account| search(tree, Some(goals), request, account))
}

fn search<T: Tree>(
    tree: &T,
    goals: Option<&mut dyn Iterator<Item = T::Node>>,
    request: &Request<'_>,
    account: &mut Account<'_>,
) -> ControlFlow<()> {
    if tree.is_goal(&tree.root()) {
        return account.walk.solved(Vec::new());
    }
    account.walk.bound = 1;
    let has_two_ends = goals.is_some();
    let mut forward = End::new(tree, [tree.root()], account)?;
    let mut backward = End::new(tree, goals.into_iter().flatten(), account)?;
    account.walk.report.nodes.generated += backward.levels.width() as u64;
    while account.walk.bound <= request.budget.longest() {
        // The start goes first, since no move leads back to one that breaks a rule of the puzzle.
        let (from, to) = (forward.levels.depth(), backward.levels.depth());
        let goes_back =
            has_two_ends && from > 0 && backward.levels.width() < forward.levels.width();
        let (end, other) =
            if goes_back { (&mut backward, &forward) } else { (&mut forward, &backward) };
        // A level is tested before it is kept, so the last and largest takes no memory. Going
        // forward, the first meeting is on the first solution in the order of moves.
        let wants_all = request.aim == Aim::All || goes_back && request.has_tie_rule;
        let mut nodes = Vec::new();
        let _ = end.levels.each_child(account, true, |_, child, _| {
            let is_known = || other.visited.depth(tree.fingerprint(child)).is_some();
            let meets = if has_two_ends { is_known() } else { tree.is_goal(child) };
            nodes.extend(meets.then(|| child.clone()));
            if meets && !wants_all { Break(()) } else { Continue(()) }
        });
        if account.walk.report.stop.is_some() {
            return Break(());
        } else if !nodes.is_empty() {
            let (depth, left) = if goes_back { (from, to + 1) } else { (from + 1, to) };
            let depths = (&forward.visited, &mut backward.visited);
            return trace(tree, Waypoints { nodes, depth, left }, depths, true, account);
        }
        account.walk.bound += 1;
        if account.walk.bound <= request.budget.longest() && end.keep_level(account)? == 0 {
            return Continue(());
        }
    }
    account.walk.meet(Limit::Depth)
}

/// The search from the start, or from the goals.
struct End<'a, T: Tree> {
    levels: Levels<'a, T>,
    visited: Visited,
}

impl<'a, T: Tree> End<'a, T> {
    fn new(
        tree: &'a T,
        nodes: impl IntoIterator<Item = T::Node>,
        account: &mut Account<'_>,
    ) -> ControlFlow<(), Self> {
        let (mut roots, mut visited) = (Vec::new(), Visited::new());
        for node in nodes {
            if visited.lower(tree.fingerprint(&node), 0, account)? {
                account.charge(tree.heap_bytes())?;
                push(&mut roots, node, account)?;
            }
        }
        Continue(Self { levels: Levels { tree, roots, links: Vec::new() }, visited })
    }

    /// Adds the states that are one move deeper, and returns their number.
    fn keep_level(&mut self, account: &mut Account<'_>) -> ControlFlow<(), usize> {
        let Self { levels, visited } = self;
        let (mut links, mut waiting, depth) =
            (Vec::new(), (Vec::new(), Vec::new()), levels.depth() + 1);
        let mut admit = |waiting: &mut (Vec<u128>, Vec<Link>), account: &mut Account<'_>| {
            visited.prefetch(&waiting.0);
            for (fingerprint, link) in waiting.0.drain(..).zip(waiting.1.drain(..)) {
                if links.len() == u32::MAX as usize {
                    return account.walk.meet(Limit::Memory);
                } else if visited.lower(fingerprint, depth, account)? {
                    push(&mut links, link, account)?;
                }
            }
            Continue(())
        };
        levels.each_child(account, false, |link, child, account| {
            waiting.extend([(levels.tree.fingerprint(child), link)]);
            if waiting.0.len() < BATCH { Continue(()) } else { admit(&mut waiting, account) }
        })?;
        admit(&mut waiting, account)?;
        Continue(levels.links.push_mut(links).len())
    }
}

/// Appends to a list that grows in small steps, so that little of the memory lies idle.
fn push<I>(items: &mut Vec<I>, item: I, account: &mut Account<'_>) -> ControlFlow<()> {
    if items.len() == items.capacity() {
        let more = items.len() / 8 + 16;
        account.charge(more * size_of::<I>())?;
        if items.try_reserve_exact(more).is_err() {
            return account.walk.meet(Limit::Memory);
        }
    }
    items.push(item);
    Continue(())
}

/// A node: its parent's place in the level above, and the move from there.
#[derive(Clone, Copy)]
#[repr(C, packed(2))]
struct Link {
    parent: u32,
    next: Move,
}

struct Levels<'a, T: Tree> {
    tree: &'a T,
    roots: Vec<T::Node>,
    /// The nodes at depth 1, 2, …
    links: Vec<Vec<Link>>,
}

impl<T: Tree> Levels<'_, T> {
    fn depth(&self) -> u32 {
        self.links.len() as u32
    }

    /// The number of nodes in the deepest level.
    fn width(&self) -> usize {
        self.links.last().map_or(self.roots.len(), Vec::len)
    }

    /// Visits the children of the deepest level, in order.
    fn each_child(
        &self,
        account: &mut Account<'_>,
        is_counted: bool,
        mut visit: impl FnMut(Link, &T::Node, &mut Account<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let depth = self.links.len();
        // The nodes from a root down to the parent, and the place of each in its level.
        let (mut line, mut places) = (Vec::new(), vec![u32::MAX; depth + 1]);
        for parent in 0..self.width() as u32 {
            let (mut shared, mut place) = (depth + 1, parent);
            while shared > 0 && places[shared - 1] != place {
                shared -= 1;
                places[shared] = place;
                place = shared.checked_sub(1).map_or(0, |it| self.links[it][place as usize].parent);
            }
            line.truncate(shared);
            for (level, &place) in places.iter().enumerate().skip(shared) {
                let node = match line.last() {
                    None => Some(self.roots[place as usize].clone()),
                    Some(above) => {
                        self.tree.child(above, self.links[level - 1][place as usize].next)
                    }
                };
                line.push(node.expect("a move that was legal once"));
            }
            if is_counted || parent % 1024 != 0 {
                account.walk.proceed()?;
            } else {
                account.walk.check()?;
            }
            account.walk.report.nodes.expanded += u64::from(is_counted);
            for (next, child) in neighbours(self.tree, &line[depth]) {
                account.walk.report.nodes.generated += u64::from(is_counted);
                visit(Link { parent, next }, &child, account)?;
            }
        }
        Continue(())
    }
}
