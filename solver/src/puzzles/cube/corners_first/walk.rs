//! Follows the proved routes with a real cube, and words them as a person would make them.

use std::ops::Range;

use super::super::geometry::Face;
use super::super::held::{self, Centres, HeldCube};
use super::super::moves::{self, Turn};
use super::knowledge::{Knowledge, Sequence};
use super::proof::ProvedStage;
use super::routes::{ActionKind, Link, Routes};
use super::stages::{self, Stage};

#[derive(Debug)]
pub(super) struct SolvedStage<'a> {
    pub(super) stage: Stage,
    pub(super) legs: Vec<Leg<'a>>,
    /// The set-up turns of all the legs.
    pub(super) set_ups: Vec<Turn>,
    /// The moves of the legs, after cancelling.
    pub(super) turns: Vec<Turn>,
    /// How many of the stage's first steps were done already, but for lining the layers up.
    pub(super) steps_done: usize,
}

/// Set-up turns and the sequence that they prepare. A stage may end with a leg that has no sequence.
#[derive(Debug)]
pub(super) struct Leg<'a> {
    /// On the first leg of a step, the cube as it was recognised.
    pub(super) case: Option<HeldCube>,
    /// Its part of the stage's set-up turns.
    pub(super) set_up: Range<usize>,
    pub(super) sequence: Option<&'a Sequence>,
}

/// Takes `cube` through a stage, with `top` as the first colour, on whichever side that is. `None`
/// means that it is none of the cases, so it is unsolvable.
pub(super) fn through<'a>(
    proved: &ProvedStage,
    knowledge: &'a Knowledge,
    cube: &mut HeldCube,
    top: char,
) -> Option<SolvedStage<'a>> {
    let mut walk = Walk {
        proved,
        knowledge,
        cube,
        top,
        legs: Vec::with_capacity(10),
        case: None,
        set_ups: Vec::with_capacity(24),
    };
    let mut steps_done = 0;
    for tasks in &proved.steps {
        walk.step(tasks)?;
        steps_done += usize::from(!walk.has_worked());
    }
    walk.finish();
    let mut turns = Vec::with_capacity(56);
    for leg in &walk.legs {
        let sequence = leg.sequence.map_or(&[][..], |sequence| &sequence.turns);
        walk.set_ups[leg.set_up.clone()]
            .iter()
            .chain(sequence)
            .for_each(|&turn| moves::push_cancelling(&mut turns, turn));
    }
    let Walk { legs, set_ups, .. } = walk;
    Some(SolvedStage { stage: proved.stage, legs, set_ups, turns, steps_done })
}

struct Walk<'a, 'b> {
    proved: &'b ProvedStage,
    knowledge: &'a Knowledge,
    /// The cube in the hand, after all the moves so far.
    cube: &'b mut HeldCube,
    /// The colour of the first X, which the stages call the top.
    top: char,
    legs: Vec<Leg<'a>>,
    set_ups: Vec<Turn>,
    /// The cube as it was when the current step began, until the step's first leg takes it.
    case: Option<HeldCube>,
}

impl<'a> Walk<'a, '_> {
    /// Does the easiest of the tasks that could come next.
    fn step(&mut self, tasks: &[Routes]) -> Option<()> {
        let upright = self.cube.after(self.uprighting());
        let fronts = if self.proved.stage.chooses_an_edge() { 4 } else { 1 };
        let views =
            held::rotations_with_top(&[Face::U]).take(fronts).map(|turns| upright.after(turns));
        let (mut case, routes, view) = views
            .flat_map(|view| {
                // Only a task whose kept edges are right can fit, which saves most look-ups.
                let matched = stages::matched_edges(&view.cube);
                tasks
                    .iter()
                    .filter(move |routes| routes.cases.task.edges_done & !matched == 0)
                    .filter_map(move |routes| {
                        Some((routes.cases.number(&view.cube)?, routes, view))
                    })
            })
            .min_by_key(|&(case, routes, _)| routes.distance(case))?;
        if routes.distance(case) > 0 {
            self.case = Some(view);
        }
        while let links @ [first, ..] = routes.onward(case) {
            let action = |link: &Link| &self.proved.actions[usize::from(link.action)];
            let needs_no_rotation = |link: &&Link| match action(link).kind {
                ActionKind::SetUp(_) => true,
                ActionKind::Sequence { hold, .. } => {
                    held::centres_after(view.centres, hold) == self.cube.centres
                }
            };
            let link = links.iter().find(needs_no_rotation).unwrap_or(first);
            self.perform(action(link).kind, view.centres);
            case = link.case;
        }
        Some(())
    }

    /// Makes an action that is stated for the cube held with its centres at `frame`.
    fn perform(&mut self, action: ActionKind, frame: Centres) {
        match action {
            ActionKind::SetUp(turn) => {
                let rotation = held::rotation_between(frame, self.cube.centres);
                let turn = renamed(turn, rotation);
                *self.cube = self.cube.turned(turn);
                self.set_ups.push(turn);
            }
            ActionKind::Sequence { index, hold } => {
                let sequence = &self.knowledge.sequences[index];
                let rotation =
                    held::rotation_between(self.cube.centres, held::centres_after(frame, hold));
                *self.cube = self.cube.after(rotation).after(&sequence.turns);
                // People rotate the cube first and only then look for the set-up, so the rotation
                // goes in front of this leg's set-up turns, which are renamed to match.
                let start = self.leg_start();
                for turn in &mut self.set_ups[start..] {
                    *turn = renamed(*turn, rotation);
                }
                self.set_ups.extend(rotation);
                self.set_ups[start..].rotate_right(rotation.len());
                self.end_leg(Some(sequence));
            }
        }
    }

    /// Whether the stage has taken more than turns that line the layers up. The first stage has no
    /// sequences, so there every turn counts.
    fn has_worked(&self) -> bool {
        !self.legs.is_empty() || (self.proved.stage == Stage::TopX && !self.set_ups.is_empty())
    }

    /// Ends the stage: rotates the cube until the first colour is on top, and makes a last leg of
    /// any turns that no sequence follows. A stage with nothing to do leaves the cube as it is held.
    fn finish(&mut self) {
        if self.legs.is_empty() && self.set_ups.is_empty() {
            return;
        }
        let rotation = self.uprighting();
        *self.cube = self.cube.after(rotation);
        self.set_ups.extend(rotation);
        if self.leg_start() < self.set_ups.len() {
            // In a stage that places edges, the closing turns only line the layers up, so they are
            // not reported as the case of an edge.
            self.case = self.case.filter(|_| !self.proved.stage.chooses_an_edge());
            self.end_leg(None);
        }
    }

    fn leg_start(&self) -> usize {
        self.legs.last().map_or(0, |leg| leg.set_up.end)
    }

    fn end_leg(&mut self, sequence: Option<&'a Sequence>) {
        let set_up = self.leg_start()..self.set_ups.len();
        self.legs.push(Leg { case: self.case.take(), set_up, sequence });
    }

    /// The rotation that brings the colour `top` back to the top.
    fn uprighting(&self) -> &'static [Turn] {
        let mut sides = Face::ALL.into_iter();
        let side =
            sides.find(|side| self.cube.centres[side.index()] == self.top).unwrap_or(Face::U);
        held::rotations_with_top(&[side]).next().unwrap_or_default()
    }
}

/// The name that the same physical turn has after the cube is turned by `rotation`.
fn renamed(turn: Turn, rotation: &[Turn]) -> Turn {
    rotation.iter().fold(turn, |turn, &part| turn.after(part))
}
