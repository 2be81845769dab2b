//! Phase 2: the shortest solution, within the subgroup, of any of some cubes.
//!
//! It is IDA* on all the cubes at once, a batch of nodes at a time, so that look-ups overlap.

use patdb_generator::internal::prefetch;
use patdb_generator::{Error, Store, Table};

use super::Metric;
use super::coordinates::{Permutation, Quad, turnings};
use super::metric::Successors;
use super::permutations::{PermutationTable, Pieces};
use crate::model::ones;
use crate::puzzles::cube::Cube;
use crate::search::{Incumbent, Nodes};

/// The parents that are expanded together.
const BATCH: usize = 32;
/// The search looks at the clock after so many batches.
const CHECK_EVERY: u32 = 64;

#[derive(Clone, Copy)]
pub(super) struct Node {
    cube: Permutation,
    last: u8,
    /// The moves that are left, and the most that any table read so far says are needed.
    moves: u8,
    estimate: u8,
    /// The parent's place in its batch. At the start of phase 2, the caller's number for the cube.
    parent: u32,
}

impl Node {
    #[inline]
    pub(super) fn start(cube: Permutation, last: u8, number: u32) -> Self {
        Self { cube, last, moves: 0, estimate: 0, parent: number }
    }
}

pub(super) struct SecondPhase {
    metric: Metric,
    successors: Successors,
    solved: Permutation,
    /// In the order of [`Pieces`]. The large ones may be missing.
    tables: Vec<Table>,
}

impl SecondPhase {
    pub(super) fn open(metric: Metric, pieces: &[Pieces], store: &Store) -> Result<Self, Error> {
        let tables = pieces.iter().map(|&pieces| store.table(&PermutationTable { metric, pieces }));
        Ok(Self {
            metric,
            successors: Successors::new(metric),
            solved: Permutation::of(&Cube::SOLVED),
            tables: tables.collect::<Result<_, _>>()?,
        })
    }

    /// A search that gives up at the incumbent's limits.
    pub(super) fn search<'a>(
        &'a self,
        incumbent: &'a Incumbent<'a>,
        buffers: &'a mut Vec<Vec<Node>>,
    ) -> Search<'a> {
        let tables =
            Pieces::ALL.map(|it| self.tables.get(it as usize).map_or(&[][..], Table::payload));
        let (nodes, max_nodes) = (Nodes::default(), incumbent.nodes_left());
        Search { phase: self, tables, incumbent, buffers, nodes, max_nodes, batches: 0 }
    }
}

pub(super) struct Search<'a> {
    phase: &'a SecondPhase,
    tables: [&'a [u8]; Pieces::ALL.len()],
    incumbent: &'a Incumbent<'a>,
    /// Spare room for children, which a thread keeps from search to search.
    buffers: &'a mut Vec<Vec<Node>>,
    pub(super) nodes: Nodes,
    /// The search gives up once it has generated more. A late one sets this to 0.
    max_nodes: u64,
    batches: u32,
}

impl Search<'_> {
    /// The moves that the corners need. Most cubes fail by that alone.
    #[inline]
    pub(super) fn corners_need(&self, corners: [Quad; 2], slice: Quad) -> u8 {
        self.tables[Pieces::Corners as usize][Pieces::arrangement(corners, slice)]
    }

    #[inline(always)]
    fn read(&self, pieces: Pieces, cube: &Permutation) -> u8 {
        self.tables[pieces as usize].get(pieces.index(cube)).copied().unwrap_or(0)
    }

    /// Keeps the nodes that a table allows, and starts to fetch their entries in the `next`.
    #[inline(always)]
    fn sift(&self, nodes: &mut Vec<Node>, pieces: Pieces, next: Option<Pieces>) {
        // Reading in a loop of its own keeps each read from waiting for the one before.
        for node in &mut *nodes {
            node.estimate = node.estimate.max(self.read(pieces, &node.cube));
        }
        let mut kept = 0;
        for place in 0..nodes.len() {
            let node = nodes[place];
            nodes[kept] = node;
            kept += usize::from(node.estimate <= node.moves);
        }
        nodes.truncate(kept);
        if let Some(next) = next {
            for node in nodes {
                prefetch(self.tables[next as usize], next.index(&node.cube));
            }
        }
    }

    /// Keeps the nodes that all the tables allow, the corners' apart.
    #[inline(always)]
    fn prune(&self, nodes: &mut Vec<Node>) {
        if self.tables[Pieces::CornersAndLayers as usize].is_empty() {
            return self.sift(nodes, Pieces::Edges, None);
        }
        self.sift(nodes, Pieces::Edges, Some(Pieces::CornersAndLayers));
        self.sift(nodes, Pieces::CornersAndLayers, Some(Pieces::EdgesAndLayers));
        self.sift(nodes, Pieces::EdgesAndLayers, None);
    }

    /// The number of the first cube with a shortest solution of one of these lengths, and its turns.
    pub(super) fn solve(
        &mut self,
        starts: &mut Vec<Node>,
        (shortest, longest): (u8, u8),
    ) -> Option<(usize, Vec<usize>)> {
        for start in &mut *starts {
            start.moves = longest;
        }
        self.sift(starts, Pieces::Corners, None);
        self.prune(starts);
        let mut allowed = Vec::new();
        for moves in (shortest..=longest).step_by(self.phase.metric.length_step() as usize) {
            allowed.clear();
            allowed.extend(
                starts.iter().filter(|it| it.estimate <= moves).map(|&it| Node { moves, ..it }),
            );
            if let Some((start, mut turns)) = self.descend(&allowed) {
                turns.reverse();
                return Some((start.parent as usize, turns));
            }
        }
        None
    }

    /// A node that its moves solve, and those turns from the last to the first.
    fn descend(&mut self, nodes: &[Node]) -> Option<(Node, Vec<usize>)> {
        if let Some(&solved) = nodes.iter().find(|node| node.cube == self.phase.solved) {
            return Some((solved, Vec::new()));
        }
        let mut children = self.buffers.pop().unwrap_or_default();
        let found = nodes.chunks(BATCH).find_map(|parents| {
            self.expand(parents, &mut children);
            let (child, mut turns) = self.descend(&children)?;
            turns.push(child.last.into());
            Some((parents[child.parent as usize], turns))
        });
        self.buffers.push(children);
        found
    }

    /// Gives the children that the tables allow, or none once a limit is met.
    fn expand(&mut self, parents: &[Node], children: &mut Vec<Node>) {
        children.clear();
        self.batches += 1;
        if self.batches.is_multiple_of(CHECK_EVERY) && self.incumbent.is_late() {
            self.max_nodes = 0;
        }
        if self.nodes.generated > self.max_nodes {
            return;
        }
        let (SecondPhase { metric, successors, .. }, turnings) = (self.phase, turnings());
        for (node, parent) in parents.iter().zip(0..) {
            for turn in ones(successors.second_phase[usize::from(node.last)].into()) {
                let Some(moves) = node.moves.checked_sub(metric.cost(turn)) else { continue };
                let (turning, Permutation { corners, edges, slice }) = (&turnings[turn], node.cube);
                let cube = Permutation {
                    corners: turning.corners(corners),
                    edges,
                    slice: turning.slice(slice),
                };
                children.push(Node { cube, last: turn as u8, moves, estimate: 0, parent });
            }
        }
        self.nodes += Nodes { generated: children.len() as u64, expanded: parents.len() as u64 };
        // Only the children that the corners allow get their edges turned.
        self.sift(children, Pieces::Corners, None);
        for Node { cube, last, .. } in &mut *children {
            cube.edges = turnings[usize::from(*last)].edges(cube.edges);
        }
        self.prune(children);
    }
}
