//! An automaton that accepts one spelling of each sequence of moves.
//!
//! Powers of one generator are merged, and commuting generators must come in rising order (the
//! normal form of a trace; Anisimov and Knuth, 1979). Of all the shortest sequences to a position,
//! the first in dictionary order is always accepted.

use std::collections::HashMap;

use super::resumable::Pace;
use super::{Definition, Metric, MoveSet, Symmetry};

/// Beyond this many edges the automaton forgets all but the last move, and so prunes less.
const MAX_EDGES: usize = 1 << 17;
/// Longer runs of one quarter turn are not counted, and so not pruned.
const MAX_RUN: usize = 16;

/// A move that may come next, and the state that it leads to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) turn: u16,
    pub(super) next: u16,
}

#[derive(Debug)]
pub(super) struct Pruning {
    edges: Vec<Vec<Edge>>,
    /// For each pair of moves, whether the second is worth trying after the first, from any start.
    pairs: Vec<Vec<bool>>,
}

/// A state of the automaton: all that it remembers of the moves so far.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct History {
    /// The families that may not come next: the last move's own, and those that commute back to a
    /// place where the normal form would have put them earlier.
    barred: Vec<usize>,
    /// The last move, if it may be repeated, and how many times in a row it has been made.
    run: Option<(usize, usize)>,
}

impl Pruning {
    /// The state before any move. It allows them all.
    pub(super) const START: u16 = 0;

    /// A slot that an `Illegal` rule names is *guarded*. A sequence is pruned in favour of another
    /// only if the other is sure to be legal whenever it is, given a legal start.
    pub(super) async fn new(definition: &Definition, set: &MoveSet) -> Self {
        let mut guarded: Vec<usize> = definition.bans.iter().map(|ban| ban.slot).collect();
        guarded.dedup();
        let families = &set.families;
        let guards: Vec<Vec<usize>> = (set.generators())
            .map(|turn| guarded.iter().copied().filter(|&slot| turn.touches(slot)).collect())
            .collect();
        // If no guarded slot is touched by both, then after either move each such slot holds what
        // it held before both or after both.
        let swaps = |a: usize, b: usize| {
            a != b
                && guards[a].iter().all(|&slot| !families[b].generator.touches(slot))
                && families[a].generator.commutes_with(&families[b].generator, &definition.moduli)
        };
        let (mut commuting, mut pace) = (Vec::<Vec<usize>>::new(), Pace::default());
        for a in 0..families.len() {
            pace.spend(families.len() * definition.moduli.len()).await;
            commuting.push((0..families.len()).filter(|&b| swaps(a, b)).collect());
        }
        let longest_runs: Vec<usize> = (set.moves.iter())
            .map(|turn| match families[turn.family].order {
                order if set.metric == Metric::Half || order <= 3 => 1,
                // On a guarded slot the shorter way round may be illegal, so a run of any length
                // must be allowed.
                _ if !guards[turn.family].is_empty() => usize::MAX,
                order if turn.exponent == 1 => order / 2,
                order => (order - 1) / 2,
            })
            .collect();
        let build = |remember| Self::build(set, &commuting, &longest_runs, remember);
        let edges = match build(true).await {
            Some(edges) => edges,
            None => build(false).await.expect("the forgetful one has few states"),
        };
        let pairs_after = |first: &Edge| {
            let last = set.moves[usize::from(first.turn)].family;
            // From an illegal start, only one order of two guarded moves may be legal.
            let is_guarded =
                |next: usize| next != last && guards[next].len() + guards[last].len() > 0;
            let mut allowed: Vec<_> =
                set.moves.iter().map(|next| is_guarded(next.family)).collect();
            for edge in &edges[usize::from(first.next)] {
                allowed[usize::from(edge.turn)] = true;
            }
            allowed
        };
        Self { pairs: edges[usize::from(Self::START)].iter().map(pairs_after).collect(), edges }
    }

    async fn build(
        set: &MoveSet,
        commuting: &[Vec<usize>],
        longest_runs: &[usize],
        remember: bool,
    ) -> Option<Vec<Vec<Edge>>> {
        let mut histories = vec![History::default()];
        let mut numbers = HashMap::new();
        let (mut edges, mut pace) = (Vec::<Vec<Edge>>::new(), Pace::default());
        while let Some(history) = histories.get(edges.len()).cloned() {
            pace.spend(set.moves.len() * set.families.len()).await;
            if remember && edges.len() * set.moves.len() > MAX_EDGES {
                return None;
            }
            let is_barred = |family: &usize| history.barred.binary_search(family).is_ok();
            let mut allowed = Vec::new();
            // All the powers of a family lead to one state, unless runs are counted.
            let mut previous = None;
            for (turn, family) in set.moves.iter().map(|turn| turn.family).enumerate() {
                let longest = longest_runs[turn];
                let length = match history.run {
                    Some((last, length)) if last == turn => length + 1,
                    _ if is_barred(&family) => continue,
                    _ => 1,
                };
                let counted = if remember && longest <= MAX_RUN { length } else { 0 };
                let run = (length < longest).then_some((turn, counted));
                let next = match previous {
                    Some((same, next)) if same == (family, run) => next,
                    _ => {
                        let stays = |other: &usize| *other < family || remember && is_barred(other);
                        let mut barred: Vec<_> =
                            commuting[family].iter().copied().filter(stays).collect();
                        barred.insert(barred.partition_point(|&other| other < family), family);
                        *numbers.entry(History { barred, run }).or_insert_with_key(|new| {
                            histories.push(new.clone());
                            histories.len() - 1
                        })
                    }
                };
                previous = Some(((family, run), next));
                allowed.push(Edge { turn: turn as u16, next: u16::try_from(next).ok()? });
            }
            edges.push(allowed);
        }
        Some(edges)
    }

    /// A weaker automaton that prunes only what [`may_follow`](Self::may_follow) does. `--all`
    /// needs it, since it can restore only the solutions that pairs of moves rule out.
    pub(super) fn pairwise(&self) -> Self {
        let edges = |allowed: &[bool]| {
            let turns = (0..).zip(allowed).filter(|(_, is_allowed)| **is_allowed);
            turns.map(|(turn, _)| Edge { turn, next: turn + 1 }).collect()
        };
        let start = edges(&vec![true; self.pairs.len()]);
        let others = self.pairs.iter().map(|allowed| edges(allowed));
        Self { edges: [start].into_iter().chain(others).collect(), pairs: self.pairs.clone() }
    }

    /// For sequences from the goal: also refuses one that a symmetry takes to an earlier one. Of all
    /// the shortest sequences to a position's conjugates, the first is still accepted. `None` if
    /// that takes too many states.
    pub(super) fn up_to(&self, symmetries: &[Symmetry]) -> Option<Self> {
        // A state also has the symmetries that keep every move so far.
        let mut states = vec![(Self::START, (0..symmetries.len()).collect::<Vec<_>>())];
        let (mut numbers, mut edges) = (HashMap::new(), Vec::new());
        while let Some((history, keeping)) = states.get(edges.len()).cloned() {
            let mut allowed = Vec::new();
            for &Edge { turn, next } in self.edges(history) {
                let image = |&place: &usize| symmetries[place].moves[usize::from(turn)];
                if keeping.iter().all(|place| image(place) >= turn) {
                    let still = keeping.iter().copied().filter(|place| image(place) == turn);
                    let next = numbers.entry((next, still.collect::<Vec<_>>())).or_insert_with_key(
                        |new| {
                            states.push(new.clone());
                            states.len() - 1
                        },
                    );
                    allowed.push(Edge { turn, next: u16::try_from(*next).ok()? });
                }
            }
            edges.push(allowed);
        }
        Some(Self { edges, pairs: self.pairs.clone() })
    }

    pub(super) fn may_follow(&self, last: u16, next: u16) -> bool {
        self.pairs[usize::from(last)][usize::from(next)]
    }

    pub(super) fn edges(&self, state: u16) -> &[Edge] {
        &self.edges[usize::from(state)]
    }

    /// The number of accepted sequences of length 0, 1, 2, ... from all of `states` together.
    pub(super) fn sequence_counts(&self, states: &[u16]) -> impl Iterator<Item = f64> + use<'_> {
        let mut start = vec![0.0; self.edges.len()];
        for &state in states {
            start[usize::from(state)] += 1.0;
        }
        let longer = |counts: &Vec<f64>| {
            let mut longer = vec![0.0; counts.len()];
            for (edges, count) in self.edges.iter().zip(counts) {
                for edge in edges {
                    longer[usize::from(edge.next)] += count;
                }
            }
            Some(longer)
        };
        std::iter::successors(Some(start), longer).map(|counts| counts.iter().sum())
    }
}
