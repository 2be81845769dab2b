//! Additive pattern databases: how they are numbered, built, read and proved.
//!
//! Only the moves of a pattern's own tiles are counted, so the tables of disjoint patterns add up
//! (Korf and Felner, 2002).

mod atlas;
mod blocks;
mod descent;
mod entries;
mod layout;
mod order;
mod pattern;
mod prove;
mod space;

use std::sync::Arc;

use patdb_generator::{
    Abstraction, Assurance, Blueprint, Encoding, Error, Store, Table, UNREACHABLE, arrangements,
    binomial, block_search_bytes, fill_blocks,
};

pub(super) use atlas::Atlas;
pub(super) use blocks::Blocks;
pub(super) use entries::{Entries, Reader};
pub(super) use layout::Layout;
pub(super) use order::{orders, passing, unrank};
pub(super) use pattern::Pattern;
pub(super) use space::{Placement, Placements};

use super::shape::list;
use super::{CellSet, Goal, Shape, TileSet};

/// The most placements that a pattern may have. Its build would need half a terabyte.
const MAX_PLACEMENTS: u64 = 1 << 40;

/// What a table keeps of a pattern's distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// A byte for each placement: the minimum over the blank's regions.
    Classic,
    /// A bit for each placement and region: bit 1 of the distance. A move changes the distance by
    /// exactly 1, so the bit tells which way (Clausecker and Reinefeld, 2019).
    ZeroAware,
    /// A byte for each placement and region, from which the others are compressed and proved.
    Whole,
}

impl Form {
    const ALL: [Self; 3] = [Self::Classic, Self::ZeroAware, Self::Whole];

    /// The bytes that hold every order of the tiles once.
    fn run_bytes(self, orders: usize) -> usize {
        if self == Self::ZeroAware { orders.div_ceil(8) } else { orders }
    }

    fn scheme(self) -> &'static str {
        match self {
            Self::Classic => "tiles-set-order",
            Self::ZeroAware => "tiles-zone-order-aligned",
            Self::Whole => "tiles-zone-order",
        }
    }

    fn encoding(self) -> &'static str {
        if self == Self::ZeroAware { "second-bit" } else { Encoding::Byte.name() }
    }
}

/// All that decides a table: the puzzle's shape, the pattern and the form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Database {
    pub(super) shape: Shape,
    pub(super) pattern: Pattern,
    pub(super) form: Form,
}

/// Refuses a pattern of so many tiles if it is beyond the limits of the numbering.
pub(super) fn check_size(shape: Shape, tiles: usize) -> Result<(), String> {
    let placements = |tiles: usize| arrangements(shape.cells() as u32, tiles as u32);
    let fits = |&tiles: &usize| placements(tiles) <= MAX_PLACEMENTS;
    let most = (1..=order::MAX_TILES).take_while(fits).count();
    if (1..=most).contains(&tiles) {
        return Ok(());
    }
    let entries: f64 = (0..tiles).map(|placed| (shape.cells() - placed) as f64).product();
    Err(format!(
        "a pattern of {tiles} tiles is too large: its table would have {entries:.1e} entries, and \
         the limit on a {shape} board is {most} tiles. Add up smaller patterns with sum(…)"
    ))
}

impl Database {
    /// The database of these tiles, which must pass [`check_size`].
    pub(super) fn new(goal: &Goal, tiles: TileSet, form: Form) -> Self {
        Self { shape: goal.shape, pattern: Pattern::of(goal, goal.homes_of(tiles)).0, form }
    }

    /// The database that wrote this scheme and recipe, which may come from any file.
    pub(super) fn from_recipe(scheme: &str, recipe: &str) -> Option<Self> {
        let numbers = recipe.split(' ').zip(["width=", "height=", "cells=", "blank="]);
        let mut numbers =
            numbers.map(|(field, name)| field.strip_prefix(name)?.parse::<usize>().ok());
        let mut next = || numbers.next().flatten();
        let shape = Shape::new(next()?, next()?)?;
        let (cells, blank) = (CellSet::try_from(next()?).ok()?, next()?);
        let pattern = Pattern { shape: shape.upright(), cells, blank };
        let is_sound = cells <= shape.all()
            && blank < shape.cells()
            && cells >> blank & 1 == 0
            && check_size(shape, pattern.tiles()).is_ok();
        let form = Form::ALL.into_iter().find(|form| form.scheme() == scheme)?;
        is_sound.then_some(Self { shape, pattern, form })
    }

    fn zones(&self) -> u64 {
        layout::count_zones(self.pattern.shape, self.pattern.tiles())
    }

    fn sets(&self) -> u64 {
        binomial(self.shape.cells() as u32, self.pattern.tiles() as u32)
    }

    /// The pattern in words, on the puzzle's own shape.
    fn describe(&self) -> String {
        let symmetry = self.shape.symmetries().next().expect("a shape has symmetries");
        let (cells, blank) =
            (symmetry.preimage(self.pattern.cells), symmetry.preimage(1 << self.pattern.blank));
        let kind = if self.form == Form::Classic { "classic" } else { "zero-aware" };
        format!("{kind}, cells {}, blank {}", list(cells), list(blank))
    }
}

impl Abstraction for Database {
    fn blueprint(&self) -> Blueprint {
        let Self { shape, pattern, form } = *self;
        let runs = if form == Form::Classic { self.sets() } else { self.zones() };
        let orders = order::orders(pattern.tiles());
        let (width, height) = (shape.width(), shape.height());
        let Pattern { cells, blank, .. } = pattern;
        Blueprint {
            puzzle: format!("tiles:{shape}"),
            pattern: self.describe(),
            scheme: form.scheme().to_owned(),
            encoding: form.encoding().to_owned(),
            recipe: format!("width={width} height={height} cells={cells} blank={blank}"),
            entries: runs * orders as u64,
            bytes: runs * form.run_bytes(orders) as u64,
        }
    }

    fn working_bytes(&self) -> u64 {
        let words = self.zones() * order::orders(self.pattern.tiles()) as u64 / 64 + self.sets();
        let layout = self.sets() * (size_of::<CellSet>() + layout::ZONES_BYTES) as u64;
        block_search_bytes(self.sets(), words) + layout
    }

    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
        if self.form != Form::ZeroAware {
            payload.fill(UNREACHABLE);
        }
        let levels = fill_blocks(&Blocks::new(self.pattern, self.form)?, payload, store.monitor())?;
        Ok(Some(match self.form {
            Form::Classic => Encoding::Byte.count(payload, payload.len() as u64),
            Form::ZeroAware | Form::Whole => levels,
        }))
    }

    fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error> {
        prove::prove(self, table, store)
    }

    fn with_whole_distances(&self) -> Option<Arc<dyn Abstraction>> {
        (self.form == Form::ZeroAware).then(|| Arc::new(Self { form: Form::Whole, ..*self }) as _)
    }
}
