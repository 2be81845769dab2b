//! Turns a knowledge base into routes for every case of every step, or says why it cannot.

use super::cases;
use super::cases::Cases;
use super::knowledge::{Knowledge, Refusal};
use super::routes::{Action, ActionKind, Routes};
use super::stages::{Stage, Task};
use crate::puzzles::cube::{Cube, HeldCube, draw, facelets};

/// A stage whose every case has a route to its goal.
#[derive(Debug)]
pub(super) struct ProvedStage {
    pub(super) stage: Stage,
    pub(super) actions: Vec<Action>,
    /// For each step, the routes of each task that could be that step.
    pub(super) steps: Vec<Vec<Routes>>,
}

pub(super) fn prove(stage: Stage, knowledge: &Knowledge) -> Result<ProvedStage, Refusal> {
    let actions = Action::all(stage, knowledge);
    check_sequences(stage, knowledge, &actions)?;
    let prove_step =
        |tasks: Vec<Task>| tasks.into_iter().map(|task| route(stage, task, &actions)).collect();
    let steps = stage.steps().into_iter().map(prove_step).collect::<Result<_, _>>()?;
    Ok(ProvedStage { stage, actions, steps })
}

fn route(stage: Stage, task: Task, actions: &[Action]) -> Result<Routes, Refusal> {
    let refuse = |reason| Refusal { line: None, reason };
    let routes = Routes::search(Cases::of(task), actions)
        .map_err(|error| refuse(format!("the routes of {stage} are too long: {error}")))?;
    let Some(case) = routes.gap() else { return Ok(routes) };
    let mut signs = String::new();
    stage.recognise(&(*case).into(), &mut signs);
    Err(refuse(format!(
        "{stage} has a gap: no sequences and set-up turns solve this case ({signs}); add a sequence for \
         it. Dots do not matter.\n{}One such cube is {}",
        draw::letters(&task.wanted.stickers(case)),
        HeldCube::from(*case),
    )))
}

/// Refuses a sequence that undoes an earlier stage however the cube is held.
fn check_sequences(stage: Stage, knowledge: &Knowledge, actions: &[Action]) -> Result<(), Refusal> {
    // What a stage achieves is what the first step of the next one keeps.
    let achievements: Vec<Vec<Task>> =
        Stage::ALL[1..stage.number()].iter().map(|next| next.steps().swap_remove(0)).collect();
    let stages_spared = |cube: &Cube| {
        let is_spared =
            |tasks: &&Vec<Task>| tasks.iter().any(|task| cases::looks_solved(&task.kept, cube));
        achievements.iter().take_while(is_spared).count()
    };
    for (wanted, sequence) in knowledge.sequences.iter().enumerate() {
        let holds = actions.iter().filter(
            |action| matches!(action.kind, ActionKind::Sequence { index, .. } if index == wanted),
        );
        let best = holds
            .rev()
            .map(|action| (stages_spared(&action.effect), action.effect))
            .max_by_key(|hold| hold.0);
        if let Some((spared, effect)) = best.filter(|hold| hold.0 < achievements.len()) {
            let broken = Stage::ALL[spared];
            return Err(Refusal {
                line: Some(sequence.line),
                reason: format!(
                    "`{}`, a sequence of {stage}, breaks {broken}, whose goal is that {}; check its \
                     moves. It makes this of a solved cube:\n{}",
                    sequence.name,
                    broken.goal(),
                    draw::letters(&facelets::stickers(&effect.into())).trim_end(),
                ),
            });
        }
    }
    Ok(())
}
