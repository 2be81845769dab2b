//! What has to be solved: some pieces, relative to the centres, on whatever side they end.
//!
//! The pieces are named as the cube is held when it is given. Slices and wide turns then carry the
//! centres away, by the cube's `drift`, and the named pieces' places go with them. So seen from a
//! fixed point in space there is a goal for each holding that the moves can give the centres.
//!
//! A goal with an *anchor* is different: it is in one place in space, and only that centre counts.

use super::super::geometry::Face;
use super::super::held::HeldCube;
use super::super::holding::Holding;
use super::super::moves::Turn;
use super::super::state::{Cube, cubie, orientation_of, piece_of};
use super::engine::Engine;

/// The bytes of corners and of edges are below this.
const CUBIES: usize = cubie(0, 3) as usize;

pub(super) struct Goal {
    /// For each corner and each edge in each orientation, the first that the goal takes for the same.
    first_alike: [[u8; CUBIES]; 2],
    pub(super) anchor: Option<Face>,
    /// The holdings in which the moves can leave the centres, [`Holding::HOME`] first.
    pub(super) holdings: Vec<Holding>,
    /// Those of the holdings that map the goal to itself, so that it makes no difference in which
    /// of them the pieces are named. For the whole cube that is all of them.
    pub(super) symmetries: Vec<Holding>,
}

/// Each corner in each orientation, and each edge in each.
fn cubies(set: usize) -> impl Iterator<Item = u8> {
    let sides = [3, 2][set];
    (0..24).map(move |index| cubie(index / sides, index % sides))
}

impl Goal {
    /// The goal of an engine that has the user's own moves.
    pub(super) fn new(engine: &Engine) -> Self {
        let first_alike = [0, 1].map(|set| {
            let parts = |cubie| (piece_of(cubie) as u8, orientation_of(cubie));
            let mut firsts = [0; CUBIES];
            for own in cubies(set) {
                let is_alike = |&other: &u8| engine.tws.look_alike(set, parts(own), parts(other));
                firsts[usize::from(own)] = cubies(set).find(is_alike).unwrap_or(own);
            }
            firsts
        });
        let (mut holdings, mut done) = (vec![Holding::HOME], 0);
        let anchor = engine.pieces.as_ref().and_then(|pieces| pieces.anchor);
        while let Some(&holding) = holdings.get(done).filter(|_| anchor.is_none()) {
            for &turn in &engine.turns {
                if !holdings.contains(&holding.after(turn)) {
                    holdings.push(holding.after(turn));
                }
            }
            done += 1;
        }
        let mut goal = Self { first_alike, anchor, holdings, symmetries: Vec::new() };
        goal.symmetries =
            goal.holdings.iter().copied().filter(|it| goal.is_kept_by(it.pieces())).collect();
        goal
    }

    /// Whether pieces that look alike still do under other names.
    pub(super) fn is_kept_by(&self, renaming: &Cube) -> bool {
        let renamed = |cube: &Cube| self.look(&renaming.then(cube));
        cubies(0).zip(cubies(1)).all(|(corner, edge)| {
            let copies = Cube { corners: [corner; 8], edges: [edge; 12] };
            renamed(&copies) == renamed(&self.look(&copies))
        })
    }

    /// All that the goal sees of some pieces.
    fn look(&self, cube: &Cube) -> Cube {
        Cube {
            corners: cube.corners.map(|corner| self.first_alike[0][usize::from(corner)]),
            edges: cube.edges.map(|edge| self.first_alike[1][usize::from(edge)]),
        }
    }

    /// Cubes with the same key are equally far from the goal.
    pub(super) fn key(&self, held: &HeldCube) -> (Cube, Holding) {
        (self.look(&held.drift.pieces().then(&held.cube)), held.drift)
    }

    pub(super) fn is_met(&self, held: &HeldCube) -> bool {
        self.ending(held.drift).is_some_and(|end| self.key(held).0 == self.look(end.pieces()))
    }

    /// How the goal lies in space when the centres have this drift, unless that displaces the anchor.
    pub(super) fn ending(&self, drift: Holding) -> Option<Holding> {
        let Some(anchor) = self.anchor else { return Some(drift) };
        (drift.centres()[anchor.index()] == anchor).then_some(Holding::HOME)
    }

    /// A solved cube for each key that is a goal.
    pub(super) fn solved_cubes(&self) -> impl Iterator<Item = HeldCube> {
        let drifts = self.holdings.iter().copied().filter(|&drift| self.reduce(drift) == drift);
        drifts.map(|drift| HeldCube { drift, ..HeldCube::SOLVED })
    }

    /// The least of the drifts that differ from this one only by a symmetry.
    pub(super) fn reduce(&self, drift: Holding) -> Holding {
        self.symmetries.iter().map(|symmetry| symmetry.then(drift)).fold(drift, Holding::min)
    }

    /// The cube after a move, with the same pieces still to solve.
    pub(super) fn turned(&self, held: &HeldCube, turn: Turn) -> HeldCube {
        HeldCube { drift: self.reduce(held.drift.after(turn)), ..held.turned(turn) }
    }
}
