//! The order of the work, and how threads share it.
//!
//! A cube is as hard about each of its three axes, and so is its inverse, but their first phases
//! differ. A round takes one of those six *views*, and every first phase of one length.
//!
//! A round is a list of tasks, which go in *waves*. All tasks of a wave try to beat the solution
//! that was best when it began, and count in order, so nothing depends on the threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::Metric;
use super::coordinates::{Permutation, Quad, turnings};
use super::first_phase::{FirstPhase, Levels, Node};
use super::guide::SYMMETRIES_OF_AXIS;
use super::second_phase::{self, SecondPhase};
use crate::model::{is_odd, ones};
use crate::puzzles::cube::moves::push_cancelling;
use crate::puzzles::cube::symmetry::{SYMMETRIES, inverse_symmetry};
use crate::puzzles::cube::{Cube, FACE_TURN_COUNT, Turn, piece_of};
use crate::search::{Incumbent, Move, Nodes};

const VIEWS: u32 = 6;
/// How many nodes of IDA* take as long as one of these.
pub(super) const COST: u64 = 2;
/// The most tasks in a wave.
const LONGEST_WAVE: usize = 1024;

/// The cube, or its inverse, with one of its axes turned to that of U and D.
#[derive(Clone, Copy)]
struct View(u32);

impl View {
    fn symmetry(self) -> usize {
        (self.0 / 2) as usize * SYMMETRIES_OF_AXIS
    }

    fn is_inverse(self) -> bool {
        self.0 % 2 == 1
    }

    fn of(self, cube: &Cube) -> Cube {
        SYMMETRIES[self.symmetry()].apply(&if self.is_inverse() { cube.inverse() } else { *cube })
    }

    /// The turns that solve the cube, given those that solve this view of it.
    fn undo(self, turns: &[usize]) -> Vec<Turn> {
        let mut own = Vec::new();
        for &turn in turns {
            let turn = inverse_symmetry(self.symmetry()).turn(turn);
            push_cancelling(&mut own, Turn::from_index(turn as u16).expect("it is a face turn"));
        }
        if self.is_inverse() { own.iter().rev().map(|turn| turn.inverse()).collect() } else { own }
    }
}

/// What the tasks of one wave share.
#[derive(Clone, Copy)]
struct Wave<'a> {
    incumbent: &'a Incumbent<'a>,
    /// The view's edges of U and of D, before any move.
    edges: [Quad; 2],
    /// The moves of phase 1 that each task makes.
    moves_left: u32,
    /// The shortest and the longest second phase to look for.
    lengths: (u8, u8),
}

/// The buffers that a thread keeps from task to task.
#[derive(Default)]
struct Scratch<const GUIDES: usize> {
    first: Levels<GUIDES>,
    starts: Vec<second_phase::Node>,
    second: Vec<Vec<second_phase::Node>>,
}

struct Report {
    nodes: Nodes,
    /// The task's shortest solution. It ends the task, so it took all the nodes.
    turns: Option<Vec<usize>>,
}

pub(super) struct TwoPhase<const GUIDES: usize> {
    pub(super) metric: Metric,
    first: FirstPhase<GUIDES>,
    second: SecondPhase,
    /// The puzzle's moves that make each face turn.
    spellings: [Vec<Move>; FACE_TURN_COUNT],
}

impl<const GUIDES: usize> TwoPhase<GUIDES> {
    /// `moves` has the puzzle's number for each of the metric's turns.
    pub(super) fn new(
        metric: Metric,
        first: FirstPhase<GUIDES>,
        second: SecondPhase,
        moves: &[Move],
    ) -> Self {
        let mut spellings: [Vec<Move>; FACE_TURN_COUNT] = Default::default();
        for (turn, &number) in ones(metric.moves().into()).zip(moves) {
            spellings[turn] = vec![number];
            if metric.cost(turn / 3 * 3 + 1) == 2 && turn.is_multiple_of(3) {
                spellings[turn + 1] = vec![number; 2];
            }
        }
        Self { metric, first, second, spellings }
    }

    /// The moves of phase 1 that a task makes, which give it some thousands of nodes.
    fn task_depth(&self) -> u32 {
        let weaker = u32::from(GUIDES > 1);
        [11, 12][self.metric as usize] - weaker
    }

    /// The longest solution to look for after so long a first phase. A long second phase is dear,
    /// and a later first phase soon does better; but one is tried if it could be shortest.
    fn longest(&self, first_phase: u32, incumbent: &Incumbent<'_>) -> u32 {
        let metric = self.metric;
        let second_phase = [11, 16][metric as usize];
        let wanted =
            incumbent.best().map_or(incumbent.budget.max_depth(), |it| it.len() as u32 - 1);
        (first_phase + second_phase).max(metric.diameter()).min(wanted)
    }

    /// The least length from `least` on that a solution of this cube can have.
    fn possible_length(&self, cube: &Cube, least: u32) -> u32 {
        match self.metric {
            Metric::Half => least,
            Metric::Quarter => least + (least + u32::from(is_odd(&cube.corners, piece_of))) % 2,
        }
    }

    /// The nodes that a round starts from, last first, each with the moves that it has left. What a
    /// symmetry makes equal to an earlier view, or to an earlier first turn, is left out.
    fn openings(&self, start: &Cube, view: View, length: u32) -> Vec<(Node<GUIDES>, u32)> {
        let cube = view.of(start);
        let Some(root) = self.first.root(&cube, length) else { return Vec::new() };
        let images = SYMMETRIES[..SYMMETRIES_OF_AXIS].iter().map(|it| (it, it.apply(&cube)));
        let (images, mut children): (Vec<_>, _) = (images.collect(), Vec::new());
        let is_image = |other: Cube| images.iter().any(|(_, image)| *image == other);
        if (0..view.0).any(|earlier| is_image(View(earlier).of(start))) {
            return Vec::new();
        }
        let keeping: Vec<_> = images[1..].iter().filter(|(_, image)| *image == cube).collect();
        if keeping.is_empty() || length == 0 {
            return vec![(root, length)];
        }
        self.first.expand(&[root], length, &mut children);
        // A mirror would turn the first half of a half turn anticlockwise, where none goes on.
        let may_be_half = |turn: usize| self.metric == Metric::Quarter && turn.is_multiple_of(3);
        let is_first =
            |turn| may_be_half(turn) || keeping.iter().all(|(it, _)| it.turn(turn) >= turn);
        children.retain(|child| is_first(child.last.into()));
        children.into_iter().rev().map(|child| (child, length - 1)).collect()
    }

    /// Tries every first phase of one length. Returns whether it got through them all.
    fn search(&self, start: &Cube, view: View, length: u32, incumbent: &mut Incumbent<'_>) -> bool {
        let cube = view.of(start);
        incumbent.count(Nodes { generated: 1, expanded: 0 }, COST);
        let mut pending = self.openings(start, view, length);
        let moves_left = pending.last().map_or(0, |&(_, left)| left.min(self.task_depth()));
        let wave_length = LONGEST_WAVE.min(4 << (2 * (length - moves_left).min(8)));
        let (mut tasks, mut children, mut scratch) = (Vec::new(), Vec::new(), Scratch::default());
        while !pending.is_empty() {
            tasks.clear();
            while tasks.len() < wave_length
                && let Some((node, left)) = pending.pop()
            {
                if left == moves_left {
                    tasks.push(node);
                    continue;
                }
                self.first.expand(&[node], left, &mut children);
                incumbent.count(Nodes { generated: children.len() as u64, expanded: 1 }, COST);
                pending.extend(children.drain(..).rev().map(|child| (child, left - 1)));
            }
            let Some(longest) = self.longest(length, incumbent).checked_sub(length) else { break };
            let lengths = ((self.possible_length(&cube, length) - length) as u8, longest as u8);
            let edges = Permutation::of(&cube).edges;
            let wave = Wave { incumbent, edges, moves_left, lengths };
            let reports = self.run(wave, &tasks, &mut scratch);
            for (Report { mut nodes, turns }, done) in reports.into_iter().zip(1..) {
                let is_cut = nodes.generated > incumbent.nodes_left();
                nodes.generated = nodes.generated.min(incumbent.nodes_left());
                incumbent.count(nodes, COST);
                if let Some(turns) = turns.filter(|_| !is_cut) {
                    incumbent.offer(self.spell(&view.undo(&turns)));
                }
                if is_cut || incumbent.upper_bound() <= incumbent.good_enough() {
                    let is_last = done == tasks.len() && pending.is_empty();
                    return is_last && !is_cut && !incumbent.is_late();
                }
            }
            if incumbent.is_over() {
                return false;
            }
        }
        true
    }

    /// The reports of a wave's tasks, in order, up to one that is good enough or to the deadline.
    fn run(
        &self,
        wave: Wave<'_>,
        tasks: &[Node<GUIDES>],
        scratch: &mut Scratch<GUIDES>,
    ) -> Vec<Report> {
        let (incumbent, last_needed) = (wave.incumbent, AtomicUsize::new(usize::MAX));
        let run = |scratch: &mut Scratch<GUIDES>, (rank, task): (usize, &Node<GUIDES>)| {
            if rank > last_needed.load(Relaxed) || incumbent.is_late() {
                return None;
            }
            let report = self.task(wave, task, scratch);
            let cost = |&turn: &usize| u32::from(self.metric.cost(turn));
            let length = report.turns.as_ref().map(|turns| turns.iter().map(cost).sum::<u32>());
            if length.is_some_and(|length| length <= incumbent.good_enough()) {
                last_needed.fetch_min(rank, Relaxed);
            }
            Some(report)
        };
        if !incumbent.parallel || tasks.len() == 1 {
            return tasks.iter().enumerate().map_while(|task| run(scratch, task)).collect();
        }
        // Handing the tasks out in order keeps every thread on those that count.
        let ranked = |scratch: &mut _, task: (usize, _)| Some((task.0, run(scratch, task)?));
        let shared = tasks.iter().enumerate().par_bridge().map_init(Scratch::default, ranked);
        let mut reports: Vec<_> = shared.flatten_iter().collect();
        reports.sort_unstable_by_key(|(rank, _)| *rank);
        reports.into_iter().map(|(_, report)| report).collect()
    }

    /// Finds the best solution that begins with an opening.
    fn task(
        &self,
        wave: Wave<'_>,
        opening: &Node<GUIDES>,
        scratch: &mut Scratch<GUIDES>,
    ) -> Report {
        let mut search = self.second.search(wave.incumbent, &mut scratch.second);
        let endings =
            self.first.endings(opening, wave.moves_left, &mut scratch.first, &mut search.nodes);
        let turnings = turnings();
        let play = |edges, turn: usize| turnings[turn].edges(edges);
        let edges = opening.path.turns().fold(wave.edges, play);
        scratch.starts.clear();
        for (&Node { path, coset, corners, last, .. }, place) in endings.iter().zip(0..) {
            if search.corners_need(corners, coset.slice) <= wave.lengths.1 {
                let cube = Permutation {
                    corners,
                    edges: path.turns().fold(edges, play),
                    slice: coset.slice,
                };
                scratch.starts.push(second_phase::Node::start(cube, last, place));
            }
        }
        let turns = search.solve(&mut scratch.starts, wave.lengths).map(|(place, second)| {
            opening.path.turns().chain(endings[place].path.turns()).chain(second).collect()
        });
        Report { nodes: search.nodes, turns }
    }

    /// The face turns that some of the puzzle's moves are.
    pub(super) fn turns_of(&self, moves: &[Move]) -> impl Iterator<Item = Turn> {
        let is_spelled = |turn: Turn, next: Move| self.spelling(turn) == [next];
        moves.iter().filter_map(move |&next| Turn::face_turns().find(|&it| is_spelled(it, next)))
    }

    fn spelling(&self, turn: Turn) -> &[Move] {
        &self.spellings[turn.face().index() * 3 + usize::from(turn.quarters()) - 1]
    }

    pub(super) fn spell(&self, turns: &[Turn]) -> Vec<Move> {
        turns.iter().flat_map(|&turn| self.spelling(turn)).copied().collect()
    }

    /// Runs the incumbent's next round.
    pub(super) fn round(&self, cube: &Cube, incumbent: &mut Incumbent<'_>) {
        if incumbent.round == 0 {
            let needed = |view| self.first.distances(&View(view).of(cube)).into_iter().max();
            let needed: Vec<_> = (0..VIEWS).filter_map(needed).collect();
            incumbent.round = VIEWS * needed.iter().min().unwrap_or(&0);
            incumbent
                .rule_out_below(self.possible_length(cube, *needed.iter().max().unwrap_or(&0)));
        }
        let (length, view) = (incumbent.round / VIEWS, View(incumbent.round % VIEWS));
        if self.search(cube, view, length, incumbent) {
            // Every solution is a first phase and a second, in each view.
            incumbent.rule_out_below(self.possible_length(cube, length + 1));
            incumbent.round += 1;
        }
    }
}
