//! Turns a set of goals into questions for the general engine, which knows only one goal.
//!
//! Each goal has a *view* of the cube in which it is the engine's goal. The cube is rotated so that
//! the centres will end at home, which renames the moves: `Rw,U` may become `Rw,F`. Views in which
//! the moves have the same names share an engine and its tables. A symmetry of the goal may rename
//! the pieces instead, so the whole cube never needs more than one engine.

use super::super::held::HeldCube;
use super::super::holding::Holding;
use super::engine::Engine;
use super::goal::Goal;
use crate::error::Result;
use crate::puzzles::tws::Position;
use crate::search::Move;

pub(super) struct Views {
    /// The first has the moves under the user's own names.
    pub(super) engines: Vec<Engine>,
    views: Vec<View>,
}

pub(super) struct View {
    /// Its place among the engines.
    pub(super) engine: usize,
    /// The symmetry of the goal that renames the pieces.
    renaming: Holding,
    /// The rotation of the whole cube.
    pub(super) rotation: Holding,
}

impl Views {
    pub(super) fn new(own: Engine, goal: &Goal) -> Result<Self> {
        let (mut engines, mut views) = (vec![own], Vec::new());
        for &end in &goal.holdings {
            let rotation = |renaming: Holding| renaming.then(end).inverse();
            let shared = goal.symmetries.iter().filter_map(|&renaming| {
                let rotation = rotation(renaming);
                let engine = engines.iter().position(|it| it.is_rotated(&engines[0], rotation))?;
                Some(View { engine, renaming, rotation })
            });
            if let Some(view) = shared.min_by_key(|view| view.rotation) {
                views.push(view);
            } else {
                let (renaming, rotation) = (Holding::HOME, end.inverse());
                views.push(View { engine: engines.len(), renaming, rotation });
                engines.push(engines[0].rotated(rotation)?);
            }
        }
        Ok(Self { engines, views })
    }

    pub(super) fn own(&self) -> &Engine {
        &self.engines[0]
    }

    fn all(&self, held: &HeldCube) -> impl Iterator<Item = (&View, Position)> {
        let HeldCube { cube, drift, .. } = *held;
        self.views.iter().map(move |view| {
            let named = view.renaming.then(drift);
            let pieces = named.pieces().then(&cube).then(view.rotation.pieces());
            (view, self.engines[view.engine].position(&pieces, named.then(view.rotation)))
        })
    }

    fn may_solve(&self, (view, position): &(&View, Position)) -> bool {
        self.engines[view.engine].may_solve(position)
    }

    pub(super) fn is_solvable(&self, held: &HeldCube) -> bool {
        self.all(held).any(|start| self.may_solve(&start))
    }

    /// The cube in each view that is worth searching. Where there is a choice, an invariant often
    /// leaves only one: a piece that no move carries decides which way up the solved cube is.
    pub(super) fn starts(&self, held: &HeldCube) -> Vec<(&View, Position)> {
        self.all(held).filter(|start| self.views.len() == 1 || self.may_solve(start)).collect()
    }

    /// Gives a view's solution the user's own moves.
    pub(super) fn translate(&self, view: &View, moves: &mut [Move]) {
        let (engine, back) = (&self.engines[view.engine], view.rotation.inverse());
        for next in &mut *moves {
            *next = self.own().index_of(back.rename(engine.turns[usize::from(*next)]));
        }
        // A rotation may reverse a slice. Of `M M` and `M' M'` a searcher must give the one that
        // move pruning allows, since the other is made from that.
        for run in moves.chunk_by_mut(|a, b| a == b).filter(|run| run.len() == 2) {
            let turn = self.own().turns[usize::from(run[0])];
            if turn.quarters() == 3 {
                run.fill(self.own().index_of(turn.inverse()));
            }
        }
    }
}
