use patdb_generator::{Assurance, Error, Monitor, Table};
use proptest::prelude::*;

use super::coordinates::{Coset, Permutation, turnings};
use super::*;
use crate::puzzles::cube::symmetry::SYMMETRIES;
use crate::puzzles::cube::testing::{STORE, any_cube, scrambled};
use crate::puzzles::cube::{Cube, FACE_TURN_COUNT, FACE_TURNS, RubiksCube};
use crate::search::{Budget, Incumbent, Limits};

#[test]
fn the_small_tables_are_proved() {
    for table in Metric::ALL.into_iter().flat_map(|it| abstractions(it, &SMALL.0, SMALL.1)) {
        let built = STORE.table(&*table).unwrap();
        assert_eq!(table.prove(&built, &STORE).unwrap(), Assurance::Proved);
        assert_eq!(built.header().counts().unwrap().iter().sum::<u64>(), table.blueprint().entries);
    }
}

#[test]
fn the_corners_of_phase_2_are_as_far_as_rob_twophase_counts() {
    let table = PermutationTable { metric: Metric::Half, pieces: Pieces::Corners };
    let table = STORE.table(&table).unwrap();
    assert_eq!(table.header().counts().unwrap()[..6], [1, 10, 67, 404, 2023, 8504]);
}

/// A table with one wrong entry.
struct Tampered(GuideTable);

impl Abstraction for Tampered {
    fn blueprint(&self) -> patdb_generator::Blueprint {
        self.0.blueprint()
    }

    fn working_bytes(&self) -> u64 {
        0
    }

    fn fill(&self, payload: &mut [u8], store: &Store) -> Result<Option<Vec<u64>>, Error> {
        payload.copy_from_slice(STORE.table(&self.0)?.payload());
        payload[3 * 777] ^= 1;
        store.monitor().check().map(|()| None)
    }

    fn prove(&self, table: &Table, store: &Store) -> Result<Assurance, Error> {
        self.0.prove(table, store)
    }
}

#[test]
fn a_wrong_entry_fails_the_proof() {
    let table = Tampered(GuideTable { metric: Metric::Half, lens: Lens::Twists });
    let refusal = table.prove(&Store::in_memory().table(&table).unwrap(), &STORE).unwrap_err();
    assert!(refusal.to_string().contains("entry 777 "), "{refusal}");
}

#[test]
fn the_search_proves_short_solutions_of_cubes_in_and_near_the_subgroup() {
    let plans = plans::<RubiksCube>(Metric::Half, &(0..FACE_TURN_COUNT).collect::<Vec<_>>());
    let (finder, monitor) = ((plans[0].open)(&STORE).unwrap(), Monitor::default());
    for (turns, shortest) in [
        ("U", 1),
        ("U R", 2),
        ("R2 L2 U2 D2 F2 B2", 6),
        ("R L' U2 R' L F2", 6),
        ("U R2 D' F2 U2 L2 D B2 R", 9),
        ("F R U R' U' F' D2 L B'", 9),
    ] {
        let budget = Budget { limits: Limits::default(), memory: None, monitor: &monitor };
        let (cube, mut incumbent) = (scrambled(turns), Incumbent::new(budget, true));
        while !incumbent.is_over() {
            finder.improve(&cube.into(), &mut incumbent);
        }
        let moves = incumbent.answer().solution().unwrap().to_vec();
        assert_eq!(moves.len(), shortest, "{turns}");
        assert!(RubiksCube::new().apply_all(&cube.into(), &moves).unwrap().is_solved());
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(256))]

    #[test]
    fn coordinates_turn_as_the_cube_does(cube in any_cube(), turn in 0..FACE_TURN_COUNT) {
        let (turned, turning) = (cube.then(&FACE_TURNS[turn]), &turnings()[turn]);
        prop_assert_eq!(Coset::of(&cube).turned(turning), Coset::of(&turned));
        prop_assert_eq!(turning.permutation(&Permutation::of(&cube)), Permutation::of(&turned));
    }
}

#[test]
fn the_lens_across_sees_what_the_other_sees_of_the_cube_turned_about_its_axis() {
    let first = FirstPhase::open(Metric::Half, SMALL.0, &STORE).unwrap();
    let mut cube = Cube::SOLVED;
    for turn in (0..200).map(|step| step * step % 17) {
        cube = cube.then(&FACE_TURNS[turn]);
        let ([twists, across, slices], turned) =
            (first.distances(&cube), SYMMETRIES[8].apply(&cube));
        assert_eq!(first.distances(&turned), [across, twists, slices]);
    }
}
