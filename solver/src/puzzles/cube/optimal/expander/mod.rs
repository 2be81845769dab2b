//! The batched expander for H48.
//!
//! A turn `m` takes one side `X` to `X m`, and the other side `Y` to `m' Y`. The table does not see
//! a half turn in front of a cube, so both quarter turns of a face give the other side one bound,
//! and the half turn leaves it the parent's. So the first read is one for each *face*, on the other
//! side. It settles most faces, and only the turns that pass it are read on the turned side.

mod jobs;
mod node;

use jobs::{BATCH, JOBS, Job, Jobs};
use node::{ASYMMETRIC, Node, OTHER, TURNED, TURNS, Turns, narrower_side, solution_of};

use super::guide::Guide;
use super::h48::{Pipeline, Reader};
use super::symmetry::symmetries_where;
use super::turns::ALL_FACES;
use super::vector::{Kernel, Lanes};
use crate::puzzles::cube::state::Cube;
use crate::search::{Aim, Children, Expander, Link, Move, Step};

/// D and L. No turn forbids both.
const FIRST_FACES: u8 = 0b01_1000;

pub(super) struct Scratch {
    pipeline: Box<Pipeline>,
    /// The jobs to read, their bounds, and those that passed.
    jobs: Jobs,
    bounds: Box<[u8; JOBS]>,
    passed: Jobs,
    /// For each parent, the faces that are not ruled out.
    faces: [u8; BATCH],
    /// For each parent, the highest bound on a face's other side that leaves a turn to try.
    ceilings: [u8; BATCH],
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            pipeline: Box::default(),
            jobs: Jobs::default(),
            bounds: Box::new([0; JOBS]),
            passed: Jobs::default(),
            faces: [0; BATCH],
            ceilings: [0; BATCH],
        }
    }
}

/// One cube's search under a guide that has an H48 table.
pub(super) struct TwoEnded<'a, K> {
    guide: &'a Guide<K>,
    table: Reader<'a>,
    turns: &'static Turns,
    start: Node,
    first_bound: u32,
}

impl<'a, K: Kernel> TwoEnded<'a, K> {
    pub(super) fn new(guide: &'a Guide<K>, table: Reader<'a>, cube: &Cube, aim: Aim) -> Self {
        let sides = [Lanes::new(cube), Lanes::new(&cube.inverse())];
        // The earliest of a solution's images has no turn that could be made earlier by a symmetry
        // that keeps the start and the turns before it. One solution needs only that image.
        let symmetries = match aim {
            Aim::First => symmetries_where(|symmetry| symmetry.apply(cube) == *cube),
            _ => ASYMMETRIC,
        };
        let bounds = sides.map(|side| table.read(guide.kernel(), &side));
        let start = Node { sides, symmetries, bounds, faces: [ALL_FACES; 2], is_inverse: false };
        Self { guide, table, turns: &TURNS, start, first_bound: guide.estimate(cube).into() }
    }

    /// Notes each parent's faces and ceiling, and counts its children.
    #[inline(always)]
    fn open(parents: &[Node], limit: u8, scratch: &mut Scratch) -> u64 {
        let mut children = 0;
        for ((parent, faces), ceiling) in
            parents.iter().zip(&mut scratch.faces).zip(&mut scratch.ceilings)
        {
            // The last turn lies between the two ends, and must suit both.
            *faces =
                parent.faces[TURNED] & if limit == 0 { parent.faces[OTHER] } else { ALL_FACES };
            let half_turns = u8::from(parent.allows_half_turns(limit + 1));
            *ceiling = limit + half_turns;
            children += u64::from(faces.count_ones() * u32::from(2 + half_turns));
        }
        children
    }

    /// Reads the other side for these of the parents' faces, and appends those that pass.
    #[inline(always)]
    fn read_faces(&self, parents: &[Node], wanted: u8, scratch: &mut Scratch) {
        let Scratch { pipeline, jobs, bounds, passed, faces, ceilings } = scratch;
        let (kernel, turns) = (self.guide.kernel(), self.turns);
        jobs.clear().append(
            #[inline(always)]
            |jobs| {
                for (parent, faces) in faces[..parents.len()].iter().enumerate() {
                    let faces = faces & wanted & ALL_FACES;
                    jobs.push_turns(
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
            jobs.as_slice(),
            #[inline(always)]
            |job| kernel.compose(&turns.each[job.turn()].cube, &parents[job.parent()].sides[OTHER]),
            &mut bounds[..],
        );
        passed.append(|passed| {
            for (job, &bound) in jobs.as_slice().iter().zip(&**bounds) {
                passed.push_if(bound <= ceilings[job.parent()], job.with_bound(OTHER, bound));
            }
        });
    }

    /// Turns the faces that passed into their turns, reads the turned side, and keeps what passes.
    #[inline(always)]
    fn read_turns(&self, parents: &[Node], limit: u8, scratch: &mut Scratch) {
        let Scratch { pipeline, jobs, bounds, passed, faces, ceilings } = scratch;
        let (kernel, turns) = (self.guide.kernel(), self.turns);
        jobs.clear().append(|jobs| {
            for &job in passed.as_slice() {
                let is_open = faces[job.parent()] & job.face() != 0;
                let quarters = is_open & (job.bound(OTHER) <= limit);
                let allows_half = ceilings[job.parent()] > limit;
                let half = job.without_bounds().turned_further(1);
                let half = half.with_bound(OTHER, parents[job.parent()].bounds[OTHER]);
                jobs.push_if(quarters, job);
                jobs.push_if(is_open & allows_half, half);
                jobs.push_if(quarters, job.turned_further(2));
            }
        });
        self.table.read_all(
            kernel,
            pipeline,
            jobs.as_slice(),
            #[inline(always)]
            |job| {
                kernel.compose(&parents[job.parent()].sides[TURNED], &turns.each[job.turn()].cube)
            },
            &mut bounds[..],
        );
        passed.clear().append(|passed| {
            for (job, &bound) in jobs.as_slice().iter().zip(&**bounds) {
                passed.push_if(bound <= limit, job.with_bound(TURNED, bound));
            }
        });
        self.rule_out(limit, scratch);
    }

    /// Draws conclusions from the last reads. A child is one turn from the others of its face and
    /// two from the rest, so being too far by 2 rules out its face, and by 3 its parent.
    #[inline(always)]
    fn rule_out(&self, limit: u8, scratch: &mut Scratch) {
        if limit >= self.table.encoding().farthest() {
            return;
        }
        for (job, &bound) in scratch.jobs.as_slice().iter().zip(&*scratch.bounds) {
            let face = job.face() * u8::from(bound > limit + 1);
            scratch.faces[job.parent()] &= !(face | (ALL_FACES * u8::from(bound > limit + 2)));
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
        let Scratch { jobs, passed, faces, .. } = scratch;
        jobs.clear().append(|jobs| {
            for &job in passed.as_slice() {
                jobs.push_if(faces[job.parent()] & job.face() != 0, job);
            }
        });
        // Children are written in place: one that was built first would be copied in pieces.
        let (first, room) = (children.nodes.len(), jobs.as_slice().len());
        children.nodes.resize(first + room, self.start);
        children.links.resize(first + room, Link::default());
        let (nodes, links) = (&mut children.nodes[first..], &mut children.links[first..]);
        let mut count = 0;
        for &job in jobs.as_slice() {
            let parent = &parents[job.parent()];
            links[count] = Link { parent: job.parent() as u32, step: parent.step(job.turn()) };
            if self.make_child(parent, job, limit, &mut nodes[count]) {
                count += 1;
            }
        }
        children.nodes.truncate(first + count);
        children.links.truncate(first + count);
    }

    /// Writes the child for a job that passed, and says whether it passes the rarer tests too.
    #[inline(always)]
    fn make_child(&self, parent: &Node, job: Job, limit: u8, child: &mut Node) -> bool {
        let (kernel, turn) = (self.guide.kernel(), &self.turns.each[job.turn()]);
        let turned = kernel.compose(&parent.sides[TURNED], &turn.cube);
        let other = kernel.compose(&turn.inverse, &parent.sides[OTHER]);
        // The table is not consistent, but the distances that it bounds are.
        let inherited = parent.bounds[TURNED].saturating_sub(1);
        let mut bounds = [job.bound(TURNED).max(inherited), job.bound(OTHER)];
        // Few cubes look this near from both sides, unless H48 is blind to their trouble.
        if bounds[TURNED].max(bounds[OTHER]) <= self.table.encoding().base() {
            bounds[TURNED] = bounds[TURNED].max(self.guide.slices(&turned));
            bounds[OTHER] = bounds[OTHER].max(self.guide.slices(&other));
            if bounds[TURNED].max(bounds[OTHER]) > limit {
                return false;
            }
        }
        let faces = [turn.next_faces[usize::from(parent.is_inverse)], parent.faces[OTHER]];
        child.symmetries = parent.symmetries & turn.kept_by;
        // Symmetric turns are dropped only at the start of a solution, so that end goes first.
        let swap =
            narrower_side(faces, bounds, limit) & usize::from(child.symmetries == ASYMMETRIC);
        (child.sides[swap], child.sides[1 - swap]) = (turned, other);
        (child.bounds[swap], child.bounds[1 - swap]) = (bounds[TURNED], bounds[OTHER]);
        (child.faces[swap], child.faces[1 - swap]) = (faces[TURNED], faces[OTHER]);
        child.is_inverse = parent.is_inverse ^ (swap == 1);
        parent.symmetries & turn.lowered_by == 0
            && !(self.guide.has_extras() && self.guide.extras(&child.sides) > limit)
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
        // No bound is above 15, so all larger limits are alike.
        let limit = (moves_left - 1).min(100) as u8;
        self.guide.kernel().run(
            #[inline(always)]
            || {
                let generated = Self::open(parents, limit, scratch);
                scratch.passed.clear();
                // Where a read can rule out its parent, a few faces go first.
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
