//! Follows the proved routes with a real cube, and words them as a person would make them.

use super::super::geometry::Face;
use super::super::held::{self, Centres, HeldCube};
use super::super::moves::{self, Turn};
use super::knowledge::{Knowledge, Sequence};
use super::proof::ProvedStage;
use super::routes::{ActionKind, Link, Routes};
use super::stages::Stage;

#[derive(Debug)]
pub(super) struct SolvedStage<'a> {
    pub(super) stage: Stage,
    pub(super) legs: Vec<Leg<'a>>,
    /// The moves of the legs, after cancelling.
    pub(super) turns: Vec<Turn>,
}

/// Set-up turns and the sequence that they prepare. A stage may end with a leg that has no sequence.
#[derive(Debug)]
pub(super) struct Leg<'a> {
    /// What was recognised, on the first leg of a step.
    pub(super) case: Option<String>,
    pub(super) set_up: Vec<Turn>,
    pub(super) sequence: Option<&'a Sequence>,
}

/// Takes `cube` through a stage. `None` means that it is none of the cases, so it is unsolvable.
pub(super) fn through<'a>(
    proved: &ProvedStage,
    knowledge: &'a Knowledge,
    cube: &mut HeldCube,
) -> Option<SolvedStage<'a>> {
    let top = cube.centres[Face::U.index()];
    let mut walk =
        Walk { proved, knowledge, cube, top, legs: Vec::new(), case: None, set_up: Vec::new() };
    for tasks in &proved.steps {
        walk.step(tasks)?;
    }
    walk.finish();
    let mut turns = Vec::new();
    for leg in &walk.legs {
        let sequence = leg.sequence.map_or(&[][..], |sequence| &sequence.turns);
        leg.set_up
            .iter()
            .chain(sequence)
            .for_each(|&turn| moves::push_cancelling(&mut turns, turn));
    }
    Some(SolvedStage { stage: proved.stage, legs: walk.legs, turns })
}

struct Walk<'a, 'b> {
    proved: &'b ProvedStage,
    knowledge: &'a Knowledge,
    /// The cube in the hand, after all the moves so far.
    cube: &'b mut HeldCube,
    /// The colour that was on top when the stage began.
    top: char,
    legs: Vec<Leg<'a>>,
    /// The parts of the next leg.
    case: Option<String>,
    set_up: Vec<Turn>,
}

impl Walk<'_, '_> {
    /// Does the easiest of the tasks that could come next.
    fn step(&mut self, tasks: &[Routes]) -> Option<()> {
        let upright = self.cube.after(self.uprighting());
        let fronts = if self.proved.stage.chooses_an_edge() { 4 } else { 1 };
        let views =
            held::rotations_with_top(&[Face::U]).take(fronts).map(|turns| upright.after(turns));
        let (mut case, routes, view) = views
            .flat_map(|view| {
                tasks.iter().filter_map(move |routes| {
                    Some((routes.cases.number(&view.cube)?, routes, view))
                })
            })
            .min_by_key(|&(case, routes, _)| routes.distance(case))?;
        if routes.distance(case) > 0 {
            self.case = Some(self.proved.stage.recognise(&view));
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
                self.set_up.push(turn);
            }
            ActionKind::Sequence { index, hold } => {
                let sequence = &self.knowledge.sequences[index];
                let rotation =
                    held::rotation_between(self.cube.centres, held::centres_after(frame, hold));
                *self.cube = self.cube.after(rotation).after(&sequence.turns);
                // People turn the cube first, and then look for the set-up.
                let turns = self.set_up.drain(..).map(|turn| renamed(turn, rotation));
                let set_up = rotation.iter().copied().chain(turns).collect();
                self.legs.push(Leg { case: self.case.take(), set_up, sequence: Some(sequence) });
            }
        }
    }

    /// Ends the stage with its last turns, and with the top on top again.
    fn finish(&mut self) {
        let rotation = self.uprighting();
        *self.cube = self.cube.after(rotation);
        self.set_up.extend(rotation);
        if !self.set_up.is_empty() {
            let case = self.case.take().filter(|_| !self.proved.stage.chooses_an_edge());
            self.legs.push(Leg { case, set_up: std::mem::take(&mut self.set_up), sequence: None });
        }
    }

    fn uprighting(&self) -> &'static [Turn] {
        let mut sides = Face::ALL.into_iter();
        let side =
            sides.find(|side| self.cube.centres[side.index()] == self.top).unwrap_or(Face::U);
        held::rotations_with_top(&[side]).next().unwrap_or_default()
    }
}

fn renamed(turn: Turn, rotation: &[Turn]) -> Turn {
    rotation.iter().fold(turn, |turn, &part| turn.after(part))
}
