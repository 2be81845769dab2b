//! The batched search's expander.
//!
//! A child starts as just a parent and a move. Each test takes all that are left, prefetches their
//! entries, then reads them and keeps the survivors. Only the few that pass every test are made.

use std::marker::PhantomData;

use patdb_generator::internal::prefetch;

use super::classes::Classes;
use super::filter::{may_hold, prefetch_all};
use super::node::{Nodes, Words};
use crate::error::Result;
use crate::model::{ones, vectorised};
use crate::puzzles::tws::{Edge, Pruning};
use crate::search::{Answer, Children, Expander, Move, Request, Step, batched};

/// One instance, and all that prunes its search.
#[derive(Clone, Copy)]
pub(super) struct Instance<'a> {
    pub(super) nodes: &'a Nodes<'a>,
    pub(super) classes: &'a Classes,
    pub(super) pruning: &'a Pruning,
    /// The perimeter's filters, from distance 0.
    pub(super) filters: &'a [&'a [u64]],
    /// No solution is shorter.
    pub(super) first_bound: u32,
    pub(super) is_start_legal: bool,
}

impl Instance<'_> {
    pub(super) fn search(self, request: &Request<'_>) -> Result<Answer> {
        match self.nodes.root.len() {
            ..=40 => batched(&Batch::<[u32; 40]>(self, PhantomData), request),
            41..=104 => batched(&Batch::<[u32; 104]>(self, PhantomData), request),
            _ => batched(&Batch::<Vec<u32>>(self, PhantomData), request),
        }
    }
}

struct Batch<'a, W>(Instance<'a>, PhantomData<fn() -> W>);

#[derive(Clone)]
struct Node<W> {
    words: W,
    history: u16,
    /// Whether the position breaks no `Illegal` rule, as only the start can. The pruning assumes a
    /// legal start, so it begins afresh at the children of an illegal one.
    is_legal: bool,
}

#[derive(Clone, Copy)]
struct Candidate {
    parent: u32,
    edge: Edge,
}

#[derive(Default)]
struct Scratch {
    candidates: Vec<Candidate>,
    /// For each candidate, its key or its entry in the test that is under way.
    probes: Vec<u64>,
    terms: Vec<u64>,
}

impl Scratch {
    /// Keeps the candidates that pass, without a branch on the outcome.
    #[inline(always)]
    fn keep(&mut self, passes: impl Fn(Candidate, u64) -> bool) {
        let mut kept = 0;
        for (at, &probe) in self.probes.iter().enumerate() {
            let candidate = self.candidates[at];
            self.candidates[kept] = candidate;
            kept += usize::from(passes(candidate, probe));
        }
        self.candidates.truncate(kept);
        self.probes.clear();
    }
}

impl<W: Words> Batch<'_, W> {
    #[inline(always)]
    fn list(&self, parents: &[Node<W>], candidates: &mut Vec<Candidate>) {
        let cells = self.0.nodes.cells;
        candidates.clear();
        for (parent, node) in (0..).zip(parents) {
            let edges = self.0.pruning.edges(node.history).iter();
            candidates.extend(edges.map(|&edge| Candidate { parent, edge }));
        }
        if cells.has_guards() {
            let words = |parent: u32| parents[parent as usize].words.as_ref();
            candidates.retain(|child| cells.allows(words(child.parent), child.edge.turn.into()));
        }
    }

    #[inline(always)]
    fn test_filter(&self, filter: &[u64], parents: &[Node<W>], scratch: &mut Scratch) {
        for siblings in scratch.candidates.chunk_by(|a, b| a.parent == b.parent) {
            let words = parents[siblings[0].parent as usize].words.as_ref();
            let turns = siblings.iter().map(|child| Some(child.edge.turn.into()));
            self.0.classes.push_keys(words, turns, &mut scratch.terms, &mut scratch.probes);
        }
        prefetch_all(filter, &scratch.probes);
        scratch.keep(|_, key| may_hold(filter, key));
    }

    #[inline(always)]
    fn test_table(&self, index: usize, parents: &[Node<W>], most: u32, scratch: &mut Scratch) {
        let table = self.0.nodes.tables[index];
        let mut neighbourhoods = [(table.layout.around(<_>::default()), 0); BATCH];
        // After the first tests most parents have no child left.
        let waiting = scratch.candidates.iter().fold(0, |all, child| all | 1 << child.parent);
        for parent in ones(waiting) {
            let (state, value) = self.0.nodes.in_table(parents[parent].words.as_ref(), index);
            let around = table.layout.around(state);
            around.prefetch();
            neighbourhoods[parent] = (around, table.passing(value, most));
        }
        scratch.probes.resize(scratch.candidates.len(), 0);
        for (probe, child) in scratch.probes.iter_mut().zip(&scratch.candidates) {
            let turn = table.turns[usize::from(child.edge.turn)];
            *probe = table.entry(neighbourhoods[child.parent as usize % BATCH].0.after(turn.into()))
                as u64;
        }
        for &entry in &scratch.probes {
            prefetch(table.payload, table.byte(entry as usize));
        }
        scratch.keep(|child, entry| {
            table.passes(entry as usize, neighbourhoods[child.parent as usize % BATCH].1)
        });
    }

    #[inline(always)]
    fn expand_inline(
        &self,
        parents: &[Node<W>],
        moves_left: u32,
        scratch: &mut Scratch,
        children: &mut Children<Node<W>>,
    ) -> u64 {
        self.list(parents, &mut scratch.candidates);
        let generated = scratch.candidates.len() as u64;
        if let Some(filter) = self.0.filters.get(moves_left as usize - 1) {
            self.test_filter(filter, parents, scratch);
        }
        for table in 0..self.0.nodes.tables.len() {
            if !scratch.candidates.is_empty() {
                self.test_table(table, parents, moves_left - 1, scratch);
            }
        }
        for &Candidate { parent, edge } in &scratch.candidates {
            let node = &parents[parent as usize];
            children.push(node.clone(), parent as usize, edge.turn);
            let last = children.nodes.len() - 1;
            let child = &mut children.nodes[last];
            self.0.nodes.make(node.words.as_ref(), edge.turn.into(), child.words.as_mut());
            child.history = if node.is_legal { edge.next } else { Pruning::START };
            child.is_legal = true;
        }
        generated
    }
}

/// A set of parents fits in a word.
const BATCH: usize = 64;

impl<W: Words> Expander for Batch<'_, W> {
    type Node = Node<W>;
    type Scratch = Scratch;

    const BATCH: usize = BATCH;

    fn first_bound(&self) -> u32 {
        self.0.first_bound.max(self.0.nodes.estimate(&self.0.nodes.root))
    }

    fn root(&self, _bound: u32) -> Node<W> {
        let words = W::starting_with(&self.0.nodes.root);
        Node { words, history: Pruning::START, is_legal: self.0.is_start_legal }
    }

    fn expand(
        &self,
        parents: &[Node<W>],
        moves_left: u32,
        scratch: &mut Scratch,
        children: &mut Children<Node<W>>,
    ) -> u64 {
        vectorised(
            #[inline(always)]
            || self.expand_inline(parents, moves_left, scratch, children),
        )
    }

    fn solution(&self, node: &Node<W>, steps: &[Step]) -> Option<Vec<Move>> {
        self.0.nodes.cells.is_goal(node.words.as_ref()).then(|| steps.to_vec())
    }
}
