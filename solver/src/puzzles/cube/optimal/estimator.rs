//! A plan with its tables open, and the choice of a search for it.

use std::sync::OnceLock;

use patdb_generator::internal::prefetch;
use patdb_generator::{Encoding, Store, Table};

use super::edges::Slices;
use super::expander::{Perimeter, TwoEnded};
use super::h48::{H48, Reader};
use super::one_ended::OneEnded;
use super::pieces::Pieces;
use super::spec::{Term, View};
use super::vector::{Kernel, Lanes};
use crate::error::Result;
use crate::heuristic::Plan;
use crate::model::Distribution;
use crate::puzzles::cube::state::Cube;
use crate::puzzles::cube::symmetry::SYMMETRIES;
use crate::search::{Aim, Answer, Expander, Limit, Request, Status, batched, plain};

/// A cube whose estimate is at most this looks nearly solved.
const LOW_ESTIMATE: u32 = 3;
/// If it has no solution of so many moves, the tables are blind to what is wrong with it.
const SHALLOW: u32 = 6;

/// An open table of some pieces.
pub(super) struct PieceTable {
    pieces: Pieces,
    factor: u64,
    view: View,
    table: Table,
}

impl PieceTable {
    /// The entry for the cube that has this inverse.
    #[inline]
    pub(super) fn entry(&self, inverse: &Cube) -> u64 {
        let mut seen = if self.view.is_dual { inverse.inverse() } else { *inverse };
        if self.view.symmetry != 0 {
            seen = SYMMETRIES[self.view.symmetry].apply(&seen);
        }
        let index = self.pieces.index(&seen);
        if self.factor == 1 { index } else { index / self.factor }
    }

    #[inline]
    pub(super) fn prefetch(&self, entry: u64) {
        prefetch(self.table.payload(), (entry / 2) as usize);
    }

    #[inline]
    pub(super) fn read(&self, entry: u64) -> u8 {
        Encoding::Nibble.raw(self.table.payload(), entry)
    }
}

/// The heuristic that a plan describes: the maximum over its open tables.
pub(super) struct Estimator<K> {
    kernel: K,
    /// The H48 tables, the largest first. The two-ended search is built around that one.
    h48: Vec<(H48, Table)>,
    slices: Option<Table>,
    pieces: Vec<PieceTable>,
    /// Built in memory when a cube first needs it.
    perimeter: OnceLock<Perimeter>,
}

impl<K: Kernel> Estimator<K> {
    pub(super) fn open(kernel: K, plan: &Plan<Term>, store: &Store) -> Result<Self> {
        let mut estimator = Self {
            kernel,
            h48: Vec::new(),
            slices: None,
            pieces: Vec::new(),
            perimeter: OnceLock::new(),
        };
        for &term in plan.terms() {
            let table = store.table(&*term.table())?;
            match term {
                Term::H48(shape) => {
                    estimator.h48.push((shape, table));
                    estimator.slices = Some(store.table(&Slices)?);
                }
                Term::Slices => estimator.slices = Some(table),
                Term::Pieces { pieces, factor, view } => {
                    estimator.pieces.push(PieceTable { pieces, factor, view, table });
                }
            }
        }
        estimator.h48.sort_by_key(|&(shape, _)| std::cmp::Reverse(shape));
        Ok(estimator)
    }

    pub(super) fn search(&self, cube: &Cube, request: &Request<'_>) -> Result<Answer> {
        let one_ended = OneEnded { estimator: self, start: *cube };
        match self.h48.first() {
            _ if request.plain => plain(&one_ended, request),
            Some((shape, table)) => {
                let table = Reader::new(*shape, table);
                self.two_ended(TwoEnded::new(self, table, cube, request.aim), request)
            }
            None if self.pieces.is_empty() => plain(&one_ended, request),
            None => batched(&one_ended, request),
        }
    }

    /// A cube that looks nearly solved and then turns out not to be gets the perimeter. That depends
    /// on the cube alone, and not on whether an earlier one has had the perimeter built.
    fn two_ended<'a>(&'a self, search: TwoEnded<'a, K>, request: &Request<'_>) -> Result<Answer> {
        let stays_shallow = request.budget.max_depth() <= SHALLOW;
        if search.first_bound() > LOW_ESTIMATE
            || stays_shallow
            || matches!(request.aim, Aim::Iteration(_))
        {
            return batched(&search, request);
        }
        let mut shallow = *request;
        shallow.budget.limits.max_depth = Some(SHALLOW);
        let first = batched(&search, &shallow)?;
        if first.status != Status::Limit(Limit::Depth) {
            return Ok(first);
        }
        let perimeter = self.perimeter.get_or_init(|| Perimeter::new(self));
        let rest = Request { budget: request.budget.after(&first), ..*request };
        let later = batched(&search.resumed(first.lower_bound, perimeter), &rest)?;
        Ok(first.followed_by(later))
    }

    pub(super) fn estimate(&self, cube: &Cube) -> u8 {
        self.estimate_sides(&[Lanes::new(cube), Lanes::new(&cube.inverse())])
    }

    /// The estimate for a cube that comes with its inverse.
    #[inline]
    pub(super) fn estimate_sides(&self, sides: &[Lanes; 2]) -> u8 {
        self.symmetric_bound(sides, 0).max(self.pieces_bound(&sides[1]))
    }

    /// The number of abstract states at each value. It is known only for a plan with no table, or
    /// with one uncompressed table of pieces.
    pub(super) fn distribution(&self) -> Option<Distribution> {
        match (&self.slices, &self.pieces[..]) {
            (None, []) => Some(vec![vec![1.0]]),
            (None, [PieceTable { factor: 1, table, .. }]) => {
                Some(vec![table.header().counts()?.iter().map(|&count| count as f64).collect()])
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn kernel(&self) -> K {
        self.kernel
    }

    pub(super) fn piece_tables(&self) -> &[PieceTable] {
        &self.pieces
    }

    /// One side's bound by the table of slices, if there is one.
    #[inline(always)]
    pub(super) fn slices(&self, side: &Lanes) -> u8 {
        match &self.slices {
            Some(table) => Slices::read(self.kernel, table.payload(), side),
            None => 0,
        }
    }

    /// Whether the table of slices, if there is one, allows a cube to be solved in so many moves.
    #[inline]
    pub(super) fn slices_allow(&self, cube: &Cube, moves: u32) -> bool {
        let sides = || [Lanes::new(cube), Lanes::new(&cube.inverse())];
        self.slices.is_none() || u32::from(self.symmetric_bound(&sides(), self.h48.len())) <= moves
    }

    /// Whether there is more to the plan than one H48 term.
    #[inline(always)]
    pub(super) fn has_other_tables(&self) -> bool {
        self.h48.len() > 1 || !self.pieces.is_empty()
    }

    /// The bound by all but the largest H48 table. The sides may come in either order.
    #[inline(never)]
    pub(super) fn other_tables_bound(&self, sides: &[Lanes; 2]) -> u8 {
        let pieces = sides.iter().map(|side| self.pieces_bound(side));
        pieces.fold(self.symmetric_bound(sides, 1), u8::max)
    }

    /// The bound from the table of slices and the H48 tables, each read for both sides. The
    /// `skipped` largest H48 tables are left out.
    #[inline]
    fn symmetric_bound(&self, sides: &[Lanes; 2], skipped: usize) -> u8 {
        if self.slices.is_none() {
            return 0;
        }
        self.kernel.run(
            #[inline(always)]
            || {
                let mut bound = self.slices(&sides[0]).max(self.slices(&sides[1]));
                for (shape, table) in self.h48.iter().skip(skipped) {
                    let table = Reader::new(*shape, table);
                    for side in sides {
                        bound = bound.max(table.read(self.kernel, side));
                    }
                }
                bound
            },
        )
    }

    #[inline]
    fn pieces_bound(&self, inverse: &Lanes) -> u8 {
        if self.pieces.is_empty() {
            return 0;
        }
        let inverse = inverse.cube();
        self.pieces.iter().map(|table| table.read(table.entry(&inverse))).fold(0, u8::max)
    }
}
