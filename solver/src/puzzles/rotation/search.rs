//! The search tree over digit masks, and a plan as a function of one mask.

use std::collections::HashSet;
use std::sync::OnceLock;

use patdb_generator::{Blueprint, Monitor, Store, Table};

use super::descent::Routes;
use super::{
    ALL_CELLS, CELLS, CENTRE, Digit, ENCODING, EXACT, FEWEST_TOKENS, MOVES, Mask, Ranker, Rotation,
    RotationBoard, Term, census, descent, inverse, moved,
};
use crate::error::Result;
use crate::model::{Distribution, Searcher};
use crate::search::{Answer, Move, NO_WAY, Request, Tree, fingerprint, plain};

/// A plan, with its tables for each number of tokens that a board has needed so far.
pub(super) struct RotationSearcher {
    terms: Vec<Term>,
    store: Store,
    by_tokens: [OnceLock<Estimator>; CELLS + 1],
}

/// A plan for digits of one number of tokens.
pub(super) struct Estimator {
    pub ranker: Ranker,
    counts_misplaced: bool,
    lookups: Vec<Lookup>,
    routes: OnceLock<Routes>,
}

struct Lookup {
    table: Table,
    factor: u64,
    /// `None` where every cell is watched, and the index is the mask's rank.
    indexer: Option<Box<dyn Fn(Mask) -> u64 + Send + Sync>>,
}

impl Estimator {
    pub(super) fn new(terms: &[Term], tokens: u32, store: &Store) -> Result<Self> {
        let mut lookups = Vec::new();
        for term in terms {
            if let Term::Table { watched, factor } = *term {
                let digit = Digit { tokens, watched };
                let table = store.table(&*digit.compressed(factor))?;
                let indexer = (watched != ALL_CELLS).then(|| Box::new(digit.indexer()) as _);
                lookups.push(Lookup { table, factor, indexer });
            }
        }
        let counts_misplaced = terms.contains(&Term::Misplaced);
        Ok(Self { ranker: Ranker::new(tokens), counts_misplaced, lookups, routes: OnceLock::new() })
    }

    #[inline]
    pub(super) fn estimate(&self, mask: Mask) -> u32 {
        let start = if self.counts_misplaced { misplaced(mask) } else { 0 };
        self.lookups.iter().fold(start, |best, Lookup { table, factor, indexer }| {
            let index =
                indexer.as_ref().map_or_else(|| self.ranker.rank(mask), |index| index(mask));
            best.max(ENCODING.raw(table.payload(), index / factor).into())
        })
    }

    /// The cache of shortest solutions. The plan must be just the exact table.
    #[inline]
    pub(super) fn routes(&self) -> &Routes {
        self.routes.get_or_init(|| Routes::new(self.lookups[0].table.blueprint().entries))
    }

    /// As `estimate`, for a plan that is just the exact table.
    #[inline]
    pub(super) fn exact(&self) -> impl Fn(Mask) -> u32 + Copy + Sync {
        let (ranker, payload) = (&self.ranker, self.lookups[0].table.payload());
        move |mask| ENCODING.raw(payload, ranker.rank(mask)).into()
    }
}

#[inline(always)]
fn misplaced(mask: Mask) -> u32 {
    // The centre's cells lie within twelve consecutive bits. A look-up is faster than `count_ones`
    // in a build that may not assume a popcount instruction.
    const SHIFT: u32 = CENTRE.trailing_zeros();
    static COUNTS: [u8; 1 << 12] = {
        let (mut counts, mut bits) = ([0; 1 << 12], 0);
        while bits < counts.len() {
            counts[bits] = (CENTRE & !((bits as Mask) << SHIFT)).count_ones() as u8;
            bits += 1;
        }
        counts
    };
    COUNTS[(mask >> SHIFT) as usize % COUNTS.len()].into()
}

impl RotationSearcher {
    pub(super) fn new(terms: Vec<Term>, store: &Store) -> Self {
        Self { terms, store: store.clone(), by_tokens: std::array::from_fn(|_| OnceLock::new()) }
    }

    #[inline(always)]
    fn estimator(&self, tokens: u32) -> Result<&Estimator> {
        self.by_tokens[tokens as usize].get().map_or_else(|| self.open(tokens), Ok)
    }

    #[cold]
    fn open(&self, tokens: u32) -> Result<&Estimator> {
        let estimator = Estimator::new(&self.terms, tokens, &self.store)?;
        Ok(self.by_tokens[tokens as usize].get_or_init(|| estimator))
    }
}

impl Searcher<Rotation> for RotationSearcher {
    fn estimate(&self, board: &RotationBoard) -> Result<u32> {
        board.candidates().try_fold(NO_WAY, |least, (mask, tokens)| {
            Ok(least.min(self.estimator(tokens)?.estimate(mask)))
        })
    }

    fn search(&self, board: &RotationBoard, request: &Request<'_>) -> Result<Answer> {
        let mut digits = [None; 3];
        for (digit, (mask, tokens)) in digits.iter_mut().zip(board.candidates()) {
            *digit = Some((mask, self.estimator(tokens)?));
        }
        match self.terms[..] {
            [EXACT] if descent::suits(request) && digits[0].is_some() => {
                Ok(descent::descend(&digits, request))
            }
            [EXACT] => {
                search(digits.map(|digit| digit.map(|(mask, plan)| (mask, plan.exact()))), request)
            }
            [Term::Misplaced] => search(digits.map(|digit| Some((digit?.0, misplaced))), request),
            _ => {
                let general = |(mask, plan)| (mask, move |mask| Estimator::estimate(plan, mask));
                search(digits.map(|digit| digit.map(general)), request)
            }
        }
    }

    fn opened_tables(&self) -> Option<Vec<Blueprint>> {
        let lookups = self.by_tokens.iter().filter_map(OnceLock::get).flat_map(|it| &it.lookups);
        let tables: HashSet<_> = lookups.map(|lookup| lookup.table.blueprint()).collect();
        Some(tables.into_iter().cloned().collect())
    }

    fn distribution(&self, monitor: &Monitor) -> Result<Option<Distribution>> {
        let counts = census::count_boards(self.estimator(FEWEST_TOKENS)?, monitor)?;
        Ok(Some(vec![counts.into_iter().map(|count| count as f64).collect()]))
    }
}

/// Runs the plain search on a tree whose nodes hold just as many masks as the board has digits that
/// could fill the centre.
#[inline]
fn search<H>(digits: [Option<(Mask, H)>; 3], request: &Request<'_>) -> Result<Answer>
where
    H: Fn(Mask) -> u32 + Sync,
{
    let mut digits = digits.into_iter().flatten();
    match (digits.next(), digits.next(), digits.next()) {
        (Some(a), Some(b), Some(c)) => plain(&Digits([a, b, c]), request),
        (Some(a), Some(b), _) => plain(&Digits([a, b]), request),
        (Some(a), ..) => plain(&Digits([a]), request),
        _ => plain(&Digits::<H, 0>([]), request),
    }
}

/// The search tree. It holds each digit's mask at the start, and the heuristic for that digit.
struct Digits<H, const N: usize>([(Mask, H); N]);

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    masks: [Mask; N],
    /// The move that would undo the last one.
    undo: Move,
}

impl<H: Fn(Mask) -> u32 + Sync, const N: usize> Tree for Digits<H, N> {
    type Node = Node<N>;

    fn root(&self) -> Node<N> {
        Node { masks: self.0.each_ref().map(|digit| digit.0), undo: Move::MAX }
    }

    fn move_count(&self) -> Move {
        MOVES as Move
    }

    #[inline(always)]
    fn moves(&self, node: &Node<N>) -> impl Iterator<Item = Move> {
        // Stepping over the undo by arithmetic spares a branch that cannot be predicted.
        let undo = node.undo;
        let count = MOVES as Move - Move::from(undo != Move::MAX);
        (0..count).map(move |place| place + Move::from(place >= undo))
    }

    #[inline(always)]
    fn child(&self, node: &Node<N>, letter: Move) -> Option<Node<N>> {
        // An array's `map` is not always inlined, which would double the time of a search.
        let mut masks = node.masks;
        for mask in &mut masks {
            *mask = moved(*mask, letter.into());
        }
        Some(Node { masks, undo: inverse(letter) })
    }

    #[inline(always)]
    fn estimate(&self, node: &Node<N>) -> u32 {
        (0..N).fold(NO_WAY, |least, at| least.min(self.0[at].1(node.masks[at])))
    }

    #[inline(always)]
    fn is_goal(&self, node: &Node<N>) -> bool {
        node.masks.iter().any(|mask| mask & CENTRE == CENTRE)
    }

    #[inline]
    fn fingerprint(&self, node: &Node<N>) -> u128 {
        fingerprint(&node.masks)
    }
}
