//! The batched expander for H48.
//!
//! A node has two *sides*, a cube and its inverse (see [`node`]), and the table's bound for either
//! holds for the node. A turn `m` takes the turned side `X` to `X m`, and the other side `Y` to
//! `m' Y`.
//!
//! Half turns are in the H48 group, so one in front of a cube does not change its entry. Both
//! quarter turns of a face therefore give the other side the same bound, and the half turn leaves
//! it the parent's. So the expander first makes one read for each *face*, on the other side. That
//! rules out most faces, and only the turns that pass it are read on the turned side.
//!
//! Throughout, `limit` is the number of moves that a child has left: the highest bound that passes.

mod candidates;
mod node;
mod perimeter;

use candidates::{BATCH, CAPACITY, Candidate, Candidates};
use node::{ASYMMETRIC, Node, OTHER, TURNED, TURNS, Turns, narrower_side, solution_of};
pub(super) use perimeter::Perimeter;

use super::estimator::Estimator;
use super::h48::{Pipeline, Reader};
use super::vector::{Kernel, Lanes};
use crate::puzzles::cube::Cube;
use crate::puzzles::cube::symmetry::symmetries_where;
use crate::puzzles::cube::turns::ALL_FACES;
use crate::search::{Aim, Children, Expander, Link, Move, Step};

/// The faces that are read first when a single read can rule out the whole parent, which saves the
/// reads of its other faces. They are D and L: these lie on different axes, and a turn forbids only
/// faces of its own axis next, so it leaves at least one of them to read.
const FIRST_FACES: u8 = 0b01_1000;

pub(super) struct Scratch {
    pipeline: Box<Pipeline>,
    /// The candidates of the current round of reads, the bound read for each, and those that
    /// passed.
    candidates: Candidates,
    bounds: Box<[u8; CAPACITY]>,
    passed: Candidates,
    /// For each parent, the faces that are not ruled out.
    faces: [u8; BATCH],
    /// For each parent, the highest bound on the other side at which a face still has a turn to
    /// try. It is `limit`, or one more if half turns may be tried.
    face_limits: [u8; BATCH],
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            pipeline: Box::default(),
            candidates: Candidates::default(),
            bounds: Box::new([0; CAPACITY]),
            passed: Candidates::default(),
            faces: [0; BATCH],
            face_limits: [0; BATCH],
        }
    }
}

/// The search of one cube with an H48 table, which extends a solution at both of its ends.
pub(super) struct TwoEnded<'a, K> {
    estimator: &'a Estimator<K>,
    table: Reader<'a>,
    turns: &'static Turns,
    start: Node,
    first_bound: u32,
    perimeter: Option<&'a Perimeter>,
}

impl<'a, K: Kernel> TwoEnded<'a, K> {
    pub(super) fn new(
        estimator: &'a Estimator<K>,
        table: Reader<'a>,
        cube: &Cube,
        aim: Aim,
    ) -> Self {
        let sides = [Lanes::new(cube), Lanes::new(&cube.inverse())];
        // A symmetry that fixes the start maps solutions to solutions. When one solution is enough,
        // only the first of these images in move order is needed, so a turn is skipped if a
        // symmetry that fixes the start and the turns so far maps it to an earlier one.
        let symmetries = match aim {
            Aim::First => symmetries_where(|symmetry| symmetry.apply(cube) == *cube),
            _ => ASYMMETRIC,
        };
        let bounds = sides.map(|side| table.read(estimator.kernel(), &side));
        let start = Node { sides, symmetries, bounds, faces: [ALL_FACES; 2], is_inverse: false };
        let first_bound = estimator.estimate(cube).into();
        Self { estimator, table, turns: &TURNS, start, first_bound, perimeter: None }
    }

    /// The same search from a later bound on, with a perimeter.
    pub(super) fn resumed(self, first_bound: u32, perimeter: &'a Perimeter) -> Self {
        Self { first_bound, perimeter: Some(perimeter), ..self }
    }

    /// Records the faces that each parent may turn and its limit for them. Returns the number of
    /// children, which all count as generated.
    #[inline(always)]
    fn select_faces(parents: &[Node], limit: u8, scratch: &mut Scratch) -> u64 {
        let mut children = 0;
        for ((parent, faces), face_limit) in
            parents.iter().zip(&mut scratch.faces).zip(&mut scratch.face_limits)
        {
            // The last turn to be chosen joins the two ends of the solution, so the move pruning of
            // both ends must allow it.
            *faces =
                parent.faces[TURNED] & if limit == 0 { parent.faces[OTHER] } else { ALL_FACES };
            let half_turns = u8::from(parent.allows_half_turns(limit + 1));
            *face_limit = limit + half_turns;
            children += u64::from(faces.count_ones() * u32::from(2 + half_turns));
        }
        children
    }

    /// Reads the other side's bound for each parent's faces that are in `wanted`, and appends the
    /// faces that pass to `scratch.passed`.
    #[inline(always)]
    fn read_faces(&self, parents: &[Node], wanted: u8, scratch: &mut Scratch) {
        let Scratch { pipeline, candidates, bounds, passed, faces, face_limits } = scratch;
        let (kernel, turns) = (self.estimator.kernel(), self.turns);
        candidates.clear().append(
            #[inline(always)]
            |candidates| {
                for (parent, faces) in faces[..parents.len()].iter().enumerate() {
                    let faces = faces & wanted & ALL_FACES;
                    candidates.push_turns(
                        parent,
                        turns.clockwise[usize::from(faces)],
                        faces.count_ones(),
                    );
                }
            },
        );
        self.table.read_all(
            kernel,
            pipeline,
            candidates.as_slice(),
            #[inline(always)]
            |child| {
                kernel
                    .compose(&turns.each[child.turn()].cube, &parents[child.parent()].sides[OTHER])
            },
            &mut bounds[..],
        );
        passed.append(|passed| {
            for (child, &bound) in candidates.as_slice().iter().zip(&**bounds) {
                passed
                    .push_if(bound <= face_limits[child.parent()], child.with_bound(OTHER, bound));
            }
        });
    }

    /// Replaces each face in `scratch.passed` by those of its turns that pass on the turned side
    /// too.
    #[inline(always)]
    fn read_turns(&self, parents: &[Node], limit: u8, scratch: &mut Scratch) {
        let Scratch { pipeline, candidates, bounds, passed, faces, face_limits } = scratch;
        let (kernel, turns) = (self.estimator.kernel(), self.turns);
        candidates.clear().append(|candidates| {
            for &child in passed.as_slice() {
                let is_open = faces[child.parent()] & child.face() != 0;
                let quarters = is_open & (child.bound(OTHER) <= limit);
                let allows_half = face_limits[child.parent()] > limit;
                let half = child.without_bounds().turned_further(1);
                let half = half.with_bound(OTHER, parents[child.parent()].bounds[OTHER]);
                candidates.push_if(quarters, child);
                candidates.push_if(is_open & allows_half, half);
                candidates.push_if(quarters, child.turned_further(2));
            }
        });
        self.table.read_all(
            kernel,
            pipeline,
            candidates.as_slice(),
            #[inline(always)]
            |child| {
                kernel
                    .compose(&parents[child.parent()].sides[TURNED], &turns.each[child.turn()].cube)
            },
            &mut bounds[..],
        );
        passed.clear().append(|passed| {
            for (child, &bound) in candidates.as_slice().iter().zip(&**bounds) {
                passed.push_if(bound <= limit, child.with_bound(TURNED, bound));
            }
        });
        self.rule_out(limit, scratch);
    }

    /// Uses the bounds just read to prune siblings. A child is one turn from the others of its
    /// face, and two from the rest. So a bound that exceeds `limit` by 2 rules out its whole face,
    /// and one that exceeds it by 3 rules out all of its parent's children.
    #[inline(always)]
    fn rule_out(&self, limit: u8, scratch: &mut Scratch) {
        if limit >= self.table.encoding().farthest() {
            return;
        }
        for (child, &bound) in scratch.candidates.as_slice().iter().zip(&*scratch.bounds) {
            let face = child.face() * u8::from(bound > limit + 1);
            scratch.faces[child.parent()] &= !(face | (ALL_FACES * u8::from(bound > limit + 2)));
        }
    }

    #[inline(always)]
    fn make_children(
        &self,
        parents: &[Node],
        limit: u8,
        scratch: &mut Scratch,
        children: &mut Children<Node>,
    ) {
        let Scratch { candidates, passed, faces, .. } = scratch;
        candidates.clear().append(|candidates| {
            for &candidate in passed.as_slice() {
                candidates.push_if(faces[candidate.parent()] & candidate.face() != 0, candidate);
            }
        });
        // The lists are grown first so that each child is written in place. Building a node and
        // then pushing it would copy it field by field.
        let (first, room) = (children.nodes.len(), candidates.as_slice().len());
        children.nodes.resize(first + room, self.start);
        children.links.resize(first + room, Link::default());
        let (nodes, links) = (&mut children.nodes[first..], &mut children.links[first..]);
        let mut count = 0;
        for &candidate in candidates.as_slice() {
            let parent = &parents[candidate.parent()];
            links[count] =
                Link { parent: candidate.parent() as u32, step: parent.step(candidate.turn()) };
            if self.make_child(parent, candidate, limit, &mut nodes[count]) {
                count += 1;
            }
        }
        children.nodes.truncate(first + count);
        children.links.truncate(first + count);
    }

    /// Writes the child for a candidate that passed both H48 reads, and says whether it also passes
    /// the table of slices, the perimeter, the symmetry pruning and any other tables.
    #[inline(always)]
    fn make_child(&self, parent: &Node, candidate: Candidate, limit: u8, child: &mut Node) -> bool {
        let (kernel, turn) = (self.estimator.kernel(), &self.turns.each[candidate.turn()]);
        let turned = kernel.compose(&parent.sides[TURNED], &turn.cube);
        let other = kernel.compose(&turn.inverse, &parent.sides[OTHER]);
        // The table is not consistent, but true distances change by at most 1 in a move. So the
        // parent's bound less 1 holds for the child, and may beat its own (pathmax).
        let inherited = parent.bounds[TURNED].saturating_sub(1);
        let mut bounds = [candidate.bound(TURNED).max(inherited), candidate.bound(OTHER)];
        // Low bounds on both sides are rare, unless the cube is hard because of flips that this
        // table does not tell apart. Only then is the table of slices worth reading.
        if bounds[TURNED].max(bounds[OTHER]) <= self.table.encoding().base() {
            let slices = [self.estimator.slices(&turned), self.estimator.slices(&other)];
            bounds[TURNED] = bounds[TURNED].max(slices[TURNED]);
            bounds[OTHER] = bounds[OTHER].max(slices[OTHER]);
            if bounds[TURNED].max(bounds[OTHER]) > limit {
                return false;
            }
            if let Some(perimeter) = self.perimeter
                && perimeter.rules_out(&[turned, other], slices[TURNED].max(slices[OTHER]), limit)
            {
                return false;
            }
        }
        let faces = [turn.next_faces[usize::from(parent.is_inverse)], parent.faces[OTHER]];
        child.symmetries = parent.symmetries & turn.kept_by;
        // Symmetry pruning is valid only for turns at the start of the solution, so the sides are
        // not swapped while any symmetry is left.
        let swap =
            narrower_side(faces, bounds, limit) & usize::from(child.symmetries == ASYMMETRIC);
        (child.sides[swap], child.sides[1 - swap]) = (turned, other);
        (child.bounds[swap], child.bounds[1 - swap]) = (bounds[TURNED], bounds[OTHER]);
        (child.faces[swap], child.faces[1 - swap]) = (faces[TURNED], faces[OTHER]);
        child.is_inverse = parent.is_inverse ^ (swap == 1);
        parent.symmetries & turn.lowered_by == 0
            && !(self.estimator.has_other_tables()
                && self.estimator.other_tables_bound(&child.sides) > limit)
    }
}

impl<K: Kernel> Expander for TwoEnded<'_, K> {
    type Node = Node;
    type Scratch = Scratch;

    const BATCH: usize = BATCH;
    const PREFIXES: usize = 50_000;
    const DEPTH_WEIGHT: u64 = 3;

    fn first_bound(&self) -> u32 {
        self.first_bound
    }

    fn root(&self, _bound: u32) -> Node {
        self.start
    }

    fn expand(
        &self,
        parents: &[Node],
        moves_left: u32,
        scratch: &mut Scratch,
        children: &mut Children<Node>,
    ) -> u64 {
        // No bound is above 15, so capping the limit to fit a byte changes no test.
        let limit = (moves_left - 1).min(100) as u8;
        self.estimator.kernel().run(
            #[inline(always)]
            || {
                let generated = Self::select_faces(parents, limit, scratch);
                scratch.passed.clear();
                // Near the goal a bound can exceed the limit by 3 and so rule out its parent.
                // There, two faces are read first, in the hope of saving the other reads.
                let is_near = limit <= self.table.encoding().base();
                let rounds = if is_near { &[FIRST_FACES, !FIRST_FACES][..] } else { &[ALL_FACES] };
                for &faces in rounds {
                    self.read_faces(parents, faces, scratch);
                    if is_near {
                        self.rule_out(limit, scratch);
                    }
                }
                self.read_turns(parents, limit, scratch);
                self.make_children(parents, limit, scratch, children);
                generated
            },
        )
    }

    fn solution(&self, node: &Node, steps: &[Step]) -> Option<Vec<Move>> {
        (node.sides[TURNED] == Lanes::SOLVED).then(|| solution_of(steps))
    }
}
