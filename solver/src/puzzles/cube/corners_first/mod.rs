//! The corners-first method: an expert system that solves any cube in eight stages.
//!
//! `stages` fixes the goals, and `knowledge` reads the sequences. `cases` lists, without looking at
//! any sequence, every position in which a step can start; `routes` searches back from the goal
//! with set-up turns and sequences as moves; and `proof` refuses what leaves a case out. Solving is
//! then only a `walk` down those routes.

mod cases;
mod knowledge;
mod pattern;
mod proof;
mod routes;
mod stages;
#[cfg(test)]
mod tests;
mod walk;

use std::cmp::Reverse;
use std::path::Path;
use std::sync::LazyLock;

use knowledge::{BUILT_IN, Knowledge, Refusal};
use patdb_generator::Size;
use proof::ProvedStage;
use stages::Stage;
use walk::{Leg, SolvedStage};

use super::geometry::Face;
use super::held::{FACE_LETTERS, HeldCube};
use super::moves::{Turn, push_cancelling};
use super::{Cube, notation};
use crate::error::{Error, Result};
use crate::input::{printable, read_text};
use crate::model::{self, Expert};

const MAX_FILE: Size = Size::mib(1);

/// A knowledge base that is proved to solve every cube.
#[derive(Debug)]
pub(super) struct CornersFirst {
    knowledge: Knowledge,
    stages: Vec<ProvedStage>,
}

impl CornersFirst {
    /// The built-in sequences, which are proved when they are first needed.
    pub(super) fn built_in() -> &'static Self {
        static PROVED: LazyLock<CornersFirst> =
            LazyLock::new(|| CornersFirst::from_text(BUILT_IN).expect("a test proves them"));
        &PROVED
    }

    /// Reads and proves the sequences in a file.
    pub(super) fn load(file: &Path) -> Result<Self> {
        Self::from_text(&read_text(file, MAX_FILE)?).map_err(|Refusal { line, reason }| {
            let line = line.map(|line| format!(":{line}")).unwrap_or_default();
            Error::invalid(format!("{}{line}: {reason}", printable(&file.to_string_lossy())))
        })
    }

    fn from_text(text: &str) -> Result<Self, Refusal> {
        let knowledge = Knowledge::parse(text)?;
        let stages = Stage::ALL.into_iter().map(|stage| proof::prove(stage, &knowledge));
        Ok(Self { stages: stages.collect::<Result<_, _>>()?, knowledge })
    }

    /// A solution of a solvable cube in face turns alone, for a cube whose centres stay put. It is
    /// long, but needs no search.
    pub(super) fn face_turns(&self, cube: &Cube) -> Vec<Turn> {
        let (mut held, mut turns) = (HeldCube::from(*cube), Vec::new());
        let at_rest = |held: &HeldCube| held.held_with(FACE_LETTERS).cube;
        let stages = self.stages_for(&held, Face::U).expect("the stages are proved");
        for &turn in stages.iter().flat_map(|stage| &stage.turns) {
            let before = at_rest(&held);
            held = held.turned(turn);
            // Seen from the centres, any move turns at most two opposite faces.
            let effect = at_rest(&held);
            let singles = Turn::face_turns().map(|turn| vec![turn]);
            let pairs =
                Turn::face_turns().flat_map(|a| Turn::face_turns().map(move |b| vec![a, b]));
            let mut ways = [Vec::new()].into_iter().chain(singles).chain(pairs);
            let way = ways.find(|way| HeldCube::from(before).after(way).cube == effect);
            way.into_iter().flatten().for_each(|turn| push_cancelling(&mut turns, turn));
        }
        turns
    }

    /// The eight stages of a cube's solution that starts with the colour now on the side `first`,
    /// or `None` if it has none.
    fn stages_for(&self, start: &HeldCube, first: Face) -> Option<Vec<SolvedStage<'_>>> {
        let (mut cube, top) = (*start, start.centres[first.index()]);
        let through = |stage| walk::through(stage, &self.knowledge, &mut cube, top);
        self.stages.iter().map(through).collect()
    }

    /// The steps that a solution finds done before its first piece of work.
    fn progress(&self, solution: &[SolvedStage<'_>]) -> usize {
        let mut done = 0;
        for (solved, proved) in solution.iter().zip(&self.stages) {
            done += solved.steps_done;
            if solved.steps_done < proved.steps.len() {
                break;
            }
        }
        done
    }
}

impl Expert<HeldCube> for CornersFirst {
    fn solve(&self, cube: &HeldCube) -> Result<Vec<model::Stage>> {
        Ok(self
            .stages_for(cube, Face::U)
            .ok_or_else(|| no_case(cube))?
            .iter()
            .map(report)
            .collect())
    }

    /// The first colour is taken to be the one with which most is done, and in a tie the one on
    /// top. A stage ends with that colour on top and more done, so following this ends in solved.
    fn next_stage(&self, cube: &HeldCube) -> Result<Option<model::Stage>> {
        let solutions = Face::ALL.into_iter().filter_map(|first| self.stages_for(cube, first));
        let best = solutions.min_by_key(|solution| Reverse(self.progress(solution)));
        let stages = best.ok_or_else(|| no_case(cube))?;
        Ok(stages.iter().find(|stage| !stage.turns.is_empty()).map(report))
    }
}

fn no_case(cube: &HeldCube) -> Error {
    Error::Fault(format!("internal fault: no case of the method fits {cube}"))
}

fn report(solved: &SolvedStage<'_>) -> model::Stage {
    let sequences = solved.legs.iter().filter_map(|leg| leg.sequence);
    model::Stage {
        name: solved.stage.name().to_owned(),
        goal: solved.stage.goal().to_owned(),
        sequences: sequences.map(|sequence| sequence.name.clone()).collect(),
        steps: solved.legs.iter().map(|leg| describe(solved, leg)).collect(),
        moves: notation::format(&solved.turns),
    }
}

/// `edge WB: y2 U, then lift back (R E' R')`, or `finish: U2`.
fn describe(solved: &SolvedStage<'_>, leg: &Leg<'_>) -> String {
    let mut text = String::with_capacity(80);
    match &leg.case {
        Some(case) => solved.stage.recognise(case, &mut text),
        None => text.push_str(if leg.sequence.is_some() { "next" } else { "finish" }),
    }
    text.push_str(": ");
    notation::write(&solved.set_ups[leg.set_up.clone()], &mut text);
    if let Some(sequence) = leg.sequence {
        text.extend([if leg.set_up.is_empty() { "" } else { ", then " }, &sequence.name, " ("]);
        notation::write(&sequence.turns, &mut text);
        text.push(')');
    }
    text
}
