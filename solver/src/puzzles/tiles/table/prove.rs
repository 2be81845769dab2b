//! Proves a table, or checks a part of it, by the simple move code, which the build does not use.

use std::collections::HashSet;
use std::sync::Arc;

use patdb_generator::internal::check_projection;
use patdb_generator::{Assurance, Error, Space, Store, Table};
use rayon::prelude::*;

use super::space::{Placement, Placements};
use super::{Database, Entries, Form, Layout};
use crate::model::Random;

/// Of a table that is too large to prove, all states within this many moves are checked, and a
/// random sample of `SAMPLE` more.
const CHECKED_DEPTH: u8 = 8;
const SAMPLE: usize = 20_000;

/// Proves the pattern's table in [`Form::Whole`], and checks every entry of `table` against that.
/// If it does not fit in memory, only a part of `table` is checked.
pub(super) fn prove(database: &Database, table: &Table, store: &Store) -> Result<Assurance, Error> {
    let pattern = database.pattern;
    let layout = Arc::new(Layout::new(pattern.shape, pattern.tiles())?);
    let space = Placements { pattern, layout: &layout };
    let whole = Database { form: Form::Whole, ..*database };
    let outcome = match database.form {
        Form::Whole => return prove_whole(&space, table, store),
        Form::Classic => check_projection(table, &whole, |index| space.classic_index(index), store),
        Form::ZeroAware => store.transient_table(&whole).and_then(|whole| {
            check_bits(&layout, table, &whole)?;
            prove_whole(&space, &whole, store)
        }),
    };
    match outcome {
        Err(Error::TooLarge { .. }) => check_part(database, &layout, table, store),
        outcome => outcome,
    }
}

fn prove_whole(space: &Placements<'_>, table: &Table, store: &Store) -> Result<Assurance, Error> {
    patdb_generator::prove(space, |index| table.distance(index), store.monitor())
}

/// Checks that `packed` holds bit 1 of every distance in `whole`, and no other bit.
fn check_bits(layout: &Layout, packed: &Table, whole: &Table) -> Result<(), Error> {
    let orders = layout.orders;
    let differs = |(zone, bytes): (usize, &[u8])| {
        (0..bytes.len() * 8).find_map(|order| {
            let index = zone * orders + order;
            let distance = whole.distance(index as u64).filter(|_| order < orders);
            let expected = distance.is_some_and(|distance| distance & 2 != 0);
            (expected != (bytes[order / 8] >> (order % 8) & 1 == 1)).then_some(index)
        })
    };
    let runs = packed.payload().par_chunks(Form::ZeroAware.run_bytes(orders));
    match runs.enumerate().find_map_first(differs) {
        Some(index) => Err(Error::Disproved(format!("entry {index} is not its distance's bit"))),
        None => Ok(()),
    }
}

/// Checks the states near the goal against a search, and a sample against their neighbours.
fn check_part(
    database: &Database,
    layout: &Arc<Layout>,
    table: &Table,
    store: &Store,
) -> Result<Assurance, Error> {
    let pattern = database.pattern;
    let space = Placements { pattern, layout };
    let packed = Database { form: Form::ZeroAware, ..*database };
    let packed_table =
        if packed == *database { table.clone() } else { store.transient_table(&packed)? };
    let distances = Entries::new(packed, 1, Arc::clone(layout), packed_table);
    let entries = Entries::new(*database, 1, Arc::clone(layout), table.clone());

    let check = |index: u64, known: Option<u8>| {
        store.monitor().check()?;
        let placement = space.placement(index);
        let distance = distances.value(placement);
        let is_one_away = |next| distances.value(next).abs_diff(distance) == 1;
        // If the pattern leaves out at most one tile, half of its states cannot reach the goal, so
        // a sampled state may have no distance to check.
        let may_be_unsolvable = known.is_none() && pattern.tiles() + 2 >= pattern.shape.cells();
        let is_right = known.is_none_or(|known| known == distance)
            && placement.neighbours(pattern.shape).all(is_one_away)
            && (database.form != Form::Classic
                || entries.value(placement) == least(&distances, placement));
        if is_right || may_be_unsolvable {
            return Ok(());
        }
        Err(Error::Disproved(format!("state {index} does not have its distance")))
    };

    let mut level = vec![space.index(&pattern.goal())];
    let mut seen: HashSet<u64> = level.iter().copied().collect();
    for depth in 0..=CHECKED_DEPTH {
        level.par_iter().try_for_each(|&index| check(index, Some(depth)))?;
        for index in std::mem::take(&mut level) {
            space.successors(index, |next, _| level.extend(seen.insert(next).then_some(next)));
        }
    }
    let mut random = Random::new(0);
    let sample: Vec<u64> = (0..SAMPLE).map(|_| random.below(layout.states()) as u64).collect();
    sample.par_iter().try_for_each(|&index| check(index, None))?;
    Ok(Assurance::Checked(format!(
        "all states within {CHECKED_DEPTH} moves, and a sample of {SAMPLE}"
    )))
}

/// The least distance of a placement, wherever the blank is.
fn least(distances: &Entries, mut placement: Placement) -> u8 {
    let values = distances.pattern().shape.regions(placement.set()).map(|region| {
        placement.blank = region.trailing_zeros() as usize;
        distances.value(placement)
    });
    values.min().expect("the blank has a cell")
}

#[cfg(test)]
mod tests {
    use patdb_generator::{Abstraction, Blueprint};

    use super::*;
    use crate::puzzles::tiles::board::Goal;
    use crate::puzzles::tiles::shape::{Shape, set_of};

    fn database(width: usize, height: usize, cells: &[usize], form: Form) -> Database {
        let goal = Goal::blank_first(Shape::new(width, height).unwrap());
        Database::new(&goal, set_of(cells.iter().copied()), form)
    }

    #[test]
    fn the_block_form_builds_what_the_simple_form_proves() {
        let patterns: [(usize, usize, &[usize]); 8] = [
            (2, 2, &[1, 2, 3]),
            (3, 2, &[1, 2, 3, 4, 5]),
            (3, 3, &[4]),
            (3, 3, &[1, 3]),
            (3, 3, &[1, 2, 3, 4, 5, 6, 8]),
            (6, 2, &[1, 6, 7, 8, 11]),
            (4, 4, &[5, 6, 9, 15]),
            (5, 5, &[1, 5, 24]),
        ];
        let store = Store::in_memory();
        for (width, height, cells) in patterns {
            for form in Form::ALL {
                let database = database(width, height, cells, form);
                let table = store.table(&database).unwrap();
                assert_eq!(database.prove(&table, &store).unwrap(), Assurance::Proved);
                let blueprint = table.blueprint();
                assert_eq!(
                    Database::from_recipe(&blueprint.scheme, &blueprint.recipe),
                    Some(database)
                );
            }
        }
    }

    /// A database whose build goes wrong in one byte.
    struct Faulty(Database, usize);

    impl Abstraction for Faulty {
        fn blueprint(&self) -> Blueprint {
            self.0.blueprint()
        }

        fn working_bytes(&self) -> u64 {
            0
        }

        fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
            let counts = self.0.fill(payload, store)?;
            payload[self.1] ^= 2;
            Ok(counts)
        }

        fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error> {
            self.0.prove(table, store)
        }
    }

    #[test]
    fn one_wrong_entry_fails_the_proof_and_the_check() {
        for form in [Form::Classic, Form::ZeroAware] {
            let database = database(3, 3, &[1, 2, 3], form);
            let layout = Arc::new(Layout::new(database.shape, 3).unwrap());
            let store = Store::in_memory();
            let sound = store.table(&database).unwrap();
            assert!(matches!(
                check_part(&database, &layout, &sound, &store),
                Ok(Assurance::Checked(_))
            ));

            let faulty = Store::in_memory().table(&Faulty(database, 40)).unwrap();
            assert!(matches!(database.prove(&faulty, &store), Err(Error::Disproved(_))));
            assert!(matches!(
                check_part(&database, &layout, &faulty, &store),
                Err(Error::Disproved(_))
            ));
        }
    }
}
