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
use crate::model::View;
use crate::puzzles::tws::Tws;
use crate::search::Move;

pub(super) struct Views {
    /// The first has the moves under the user's own names.
    pub(super) engines: Vec<Engine>,
    endings: Vec<Ending>,
}

/// How the cube is viewed for one of the holdings in which its centres may end.
struct Ending {
    /// If the moves leave the centres in place, it serves only the cubes that have one of these drifts.
    drifts: Vec<Holding>,
    /// Its place among the engines.
    engine: usize,
    /// The symmetry of the goal that renames the pieces.
    renaming: Holding,
    /// The rotation of the whole cube.
    rotation: Holding,
    /// The user's own move for each of the engine's.
    moves: Vec<Move>,
}

impl Views {
    pub(super) fn new(own: Engine, goal: &Goal) -> Result<Self> {
        let is_still = !own.list.carries_centres();
        // A person may carry the centres where the search cannot: by turning the cube in `play`.
        let mut ends = goal.holdings.clone();
        if is_still && goal.anchor.is_none() {
            ends = Holding::all().filter(|&end| own.is_rotated(&own, end)).collect();
        }
        let (mut engines, mut endings) = (vec![own], Vec::new());
        for end in ends {
            let shared = goal.symmetries.iter().filter_map(|&renaming| {
                let rotation = renaming.then(end).inverse();
                let engine = engines.iter().position(|it| it.is_rotated(&engines[0], rotation))?;
                Some((rotation, renaming, engine))
            });
            let (rotation, renaming, engine) =
                shared.min().unwrap_or((end.inverse(), Holding::HOME, engines.len()));
            if engine == engines.len() {
                engines.push(engines[0].rotated(rotation)?);
            }
            let own = |&turn| engines[0].index_of(rotation.inverse().rename(turn));
            let moves = engines[engine].turns.iter().map(own).collect();
            let serves = |&drift: &Holding| !is_still || goal.ending(drift) == Some(end);
            let drifts = Holding::all().filter(serves).collect();
            endings.push(Ending { drifts, engine, renaming, rotation, moves });
        }
        Ok(Self { engines, endings })
    }

    pub(super) fn own(&self) -> &Engine {
        &self.engines[0]
    }

    fn all(&self, held: &HeldCube) -> impl Iterator<Item = View<'_, Tws>> {
        let HeldCube { cube, drift, .. } = *held;
        self.endings.iter().filter(move |it| it.drifts.contains(&drift)).map(move |ending| {
            let Ending { engine, renaming, rotation, .. } = *ending;
            let named = renaming.then(drift);
            let pieces = named.pieces().then(&cube).then(rotation.pieces());
            let start = self.engines[engine].position(&pieces, named.then(rotation));
            let moves = (rotation != Holding::HOME).then_some(&ending.moves[..]);
            View { base: engine, start, moves }
        })
    }

    fn may_solve(&self, view: &View<'_, Tws>) -> bool {
        self.engines[view.base].may_solve(&view.start)
    }

    pub(super) fn is_solvable(&self, held: &HeldCube) -> bool {
        self.all(held).any(|view| self.may_solve(&view))
    }

    /// The cube in each view that is worth searching. Where there is a choice, an invariant often
    /// leaves only one: a piece that no move carries decides which way up the solved cube is.
    pub(super) fn starts(&self, held: &HeldCube) -> Vec<View<'_, Tws>> {
        let mut views: Vec<_> = self.all(held).collect();
        if views.len() > 1 {
            views.retain(|view| self.may_solve(view));
        }
        views
    }
}
