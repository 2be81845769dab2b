//! The cheapest route out of every case of a task, by retrograde search.

use patdb_generator::{Monitor, Space, UNREACHABLE, fill_distances};

use super::cases::Cases;
use super::knowledge::Knowledge;
use super::stages::Stage;
use crate::puzzles::cube::{Cube, FACE_LETTERS, HeldCube, Turn, held, moves};

/// One weighted move of the search: a set-up turn, or a sequence with the cube held some way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Action {
    pub(super) kind: ActionKind,
    /// What it does to the pieces, with the cube turned back to how it was held.
    pub(super) effect: Cube,
    cost: u8,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ActionKind {
    SetUp(Turn),
    /// The sequence at `index` of the knowledge base, after the rotation `hold`.
    Sequence {
        index: usize,
        hold: &'static [Turn],
    },
}

impl Action {
    /// Everything that may be done in a stage, set-up turns first.
    pub(super) fn all(stage: Stage, knowledge: &Knowledge) -> Vec<Self> {
        let set_up = |turn| Self::new(ActionKind::SetUp(turn), &[], &[turn]);
        let mut actions: Vec<Self> = stage.set_up_turns().into_iter().map(set_up).collect();
        for (index, sequence) in knowledge.sequences.iter().enumerate() {
            if sequence.stages.contains(&stage) {
                let held =
                    |hold| Self::new(ActionKind::Sequence { index, hold }, hold, &sequence.turns);
                actions.extend(held::rotations_with_top(stage.tops()).map(held));
            }
        }
        actions
    }

    fn new(kind: ActionKind, hold: &[Turn], turns: &[Turn]) -> Self {
        let effect = HeldCube::SOLVED.after(hold).after(turns).held_with(FACE_LETTERS).cube;
        Self { kind, effect, cost: moves::length(turns) as u8 }
    }
}

/// An edge of the graph of cases: an action, as its index among the stage's actions, and the case
/// at the edge's other end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub(super) action: u16,
    pub(super) case: u16,
}

/// The cheapest ways out of each of a task's cases.
#[derive(Debug)]
pub(super) struct Routes {
    pub(super) cases: Cases,
    distances: Vec<u8>,
    /// For each case, the links that start a cheapest route, in the order of the actions.
    onward: Vec<Vec<Link>>,
}

impl Routes {
    pub(super) fn search(cases: Cases, actions: &[Action]) -> Result<Self, patdb_generator::Error> {
        let graph = Graph::new(&cases, actions);
        let mut distances = vec![0; cases.cubes.len()];
        fill_distances(&graph, &mut distances, &Monitor::default())?;
        let cheapest = |(links, distance): (&Vec<Link>, &u8)| {
            let is_on_route = |link: &Link| {
                let left = distance.checked_sub(actions[usize::from(link.action)].cost);
                left == Some(distances[usize::from(link.case)])
            };
            links.iter().copied().filter(is_on_route).collect()
        };
        let onward = graph.forward.iter().zip(&distances).map(cheapest).collect();
        Ok(Self { cases, distances, onward })
    }

    /// A case that no route solves, if there is one.
    pub(super) fn gap(&self) -> Option<&Cube> {
        let case = self.distances.iter().position(|&distance| distance == UNREACHABLE)?;
        Some(&self.cases.cubes[case])
    }

    /// The number of moves that a case needs.
    pub(super) fn distance(&self, case: u16) -> u8 {
        self.distances[usize::from(case)]
    }

    /// The links that start a cheapest route. A goal has none.
    pub(super) fn onward(&self, case: u16) -> &[Link] {
        &self.onward[usize::from(case)]
    }
}

/// The cases as a space. An action is a move only where it leads to another case, which is to say
/// where it spares everything that the task keeps.
struct Graph<'a> {
    cases: &'a Cases,
    actions: &'a [Action],
    forward: Vec<Vec<Link>>,
    backward: Vec<Vec<Link>>,
}

impl<'a> Graph<'a> {
    fn new(cases: &'a Cases, actions: &'a [Action]) -> Self {
        let no_links = || cases.cubes.iter().map(|_| Vec::with_capacity(actions.len())).collect();
        let [mut forward, mut backward]: [Vec<Vec<Link>>; 2] = [no_links(), no_links()];
        for (from, cube) in (0..).zip(&cases.cubes) {
            for (action, Action { effect, .. }) in (0..).zip(actions) {
                if let Some(to) = cases.number(&cube.then(effect)) {
                    forward[usize::from(from)].push(Link { action, case: to });
                    backward[usize::from(to)].push(Link { action, case: from });
                }
            }
        }
        Self { cases, actions, forward, backward }
    }

    fn follow(&self, links: &[Link], mut visit: impl FnMut(u64, u8)) {
        for link in links {
            visit(link.case.into(), self.actions[usize::from(link.action)].cost);
        }
    }
}

impl Space for Graph<'_> {
    fn size(&self) -> u64 {
        self.cases.cubes.len() as u64
    }

    fn goals(&self, visit: impl FnMut(u64)) {
        self.cases.goals().map(u64::from).for_each(visit);
    }

    fn successors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.follow(&self.forward[index as usize], visit);
    }

    fn predecessors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.follow(&self.backward[index as usize], visit);
    }
}
