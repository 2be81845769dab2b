//! The searches, held to each other and to a plain breadth-first search.

use std::collections::{BTreeSet, HashMap};

use patdb_generator::{Abstraction, Assurance, Monitor};
use proptest::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::edges::Slices;
use super::expander::Perimeter;
use super::pieces::Pieces;
use super::*;
use crate::heuristic::Vocabulary;
use crate::puzzles::cube::state::{Cube, FACE_TURN_COUNT, FACE_TURNS};
use crate::puzzles::cube::symmetry::SYMMETRIES;
use crate::puzzles::cube::testing::{STORE, scrambled};
use crate::search::{Aim, Budget, Limits, Move};

const FOURTEEN_TURNS: &str = "R U2 F' L D B2 R' F U' L2 D' B R2 U";

fn estimator<K: Kernel>(kernel: K, terms: &[Term]) -> Estimator<K> {
    Estimator::open(kernel, &Plan::max("test", terms.to_vec()), &STORE).unwrap()
}

fn h48() -> Estimator<Portable> {
    estimator(Portable, &[Term::H48(H48::SMALLEST)])
}

fn pieces(names: &str, factor: u64) -> Term {
    Term::Pieces {
        pieces: Pieces::parse(names).unwrap(),
        factor,
        view: super::spec::View::default(),
    }
}

fn search(estimator: &Estimator<impl Kernel>, cube: &Cube, aim: Aim, plain: bool) -> Answer {
    let monitor = Monitor::default();
    let request = Request {
        aim,
        plain,
        ..Request::new(Budget { limits: Limits::default(), memory: None, monitor: &monitor })
    };
    let answer = estimator.search(cube, &request).unwrap();
    assert_eq!(after(cube, answer.solution().unwrap()), Cube::SOLVED);
    answer
}

fn after(cube: &Cube, turns: &[Move]) -> Cube {
    turns.iter().fold(*cube, |cube, &turn| cube.then(&FACE_TURNS[usize::from(turn)]))
}

fn length(estimator: &Estimator<impl Kernel>, cube: &Cube) -> usize {
    search(estimator, cube, Aim::First, false).solution().unwrap().len()
}

#[test]
fn no_estimate_is_above_the_distance_by_breadth_first_search() {
    let estimator = h48();
    let mut distances = HashMap::from([(Cube::SOLVED, 0)]);
    let (mut frontier, mut counts) = (vec![Cube::SOLVED], vec![1]);
    for distance in 1..=5 {
        let children = frontier.iter().flat_map(|cube| FACE_TURNS.map(|turn| cube.then(&turn)));
        let mut next = Vec::new();
        for child in children {
            distances.entry(child).or_insert_with(|| {
                next.push(child);
                distance
            });
        }
        counts.push(next.len());
        frontier = next;
    }
    assert_eq!(counts, [1, 18, 243, 3240, 43_239, 574_908]);
    assert!(distances.iter().all(|(cube, &distance)| estimator.estimate(cube) <= distance));
    assert!(
        frontier.iter().filter(|cube| estimator.estimate(cube) == 5).count() > frontier.len() / 2
    );
}

#[test]
fn the_smallest_table_passes_its_check() {
    let table = STORE.table(&H48::SMALLEST).unwrap();
    assert!(matches!(H48::SMALLEST.prove(&table, &STORE), Ok(Assurance::Checked(_))));
}

#[test]
fn each_layout_keeps_its_bytes() {
    let tables = [Term::H48(H48::SMALLEST), Term::Slices, pieces("URF,DBL,UF,BL", 1)];
    let hashes = tables.map(|term| xxh3_64(STORE.table(&*term.table()).unwrap().payload()));
    assert_eq!(hashes, [0x2900_90a2_f8e7_b866, 0xca0b_c242_c8e4_fe1e, 0x6b1f_3a9c_d584_772a]);
}

#[test]
fn each_size_fits_the_memory_that_names_it() {
    for shape in H48::all() {
        let memory = shape.size_name().parse().unwrap();
        assert_eq!(RubiksCube::default().default_family(memory), Ok(spec::h48_plan(shape)));
        let tables = shape.blueprint().bytes + Slices.blueprint().bytes;
        assert!(tables + Perimeter::BYTES <= memory.0);
    }
}

#[test]
fn every_recipe_rebuilds_its_table() {
    let others = [Term::Slices, pieces("corners,UF", 1)];
    for term in H48::all().map(Term::H48).chain(others) {
        let blueprint = term.table().blueprint();
        assert_eq!(rebuild(&blueprint.scheme, &blueprint.recipe).unwrap().blueprint(), blueprint);
    }
    assert!(rebuild(&Slices.blueprint().scheme, "h48 256M").is_none());
    assert!(rebuild(&H48::SMALLEST.blueprint().scheme, "h48 128G").is_none());
}

#[test]
fn every_kernel_has_the_same_node_count_signature() {
    let cube = scrambled(FOURTEEN_TURNS);
    let portable = search(&h48(), &cube, Aim::First, false);
    assert_eq!((portable.nodes.generated, portable.nodes.expanded), (228_707, 23_146));
    for_each_vector_kernel!(kernel => {
        let own = search(&estimator(kernel, &[Term::H48(H48::SMALLEST)]), &cube, Aim::First, false);
        assert_eq!((&own.status, own.nodes), (&portable.status, portable.nodes), "{kernel:?}");
    });
}

#[test]
fn all_symmetries_and_inversion_keep_the_length() {
    let (estimator, cube) = (h48(), scrambled("F R' D2 B L U' R2 F' D L' B2"));
    for image in SYMMETRIES.iter().map(|symmetry| symmetry.apply(&cube)) {
        assert_eq!([length(&estimator, &image), length(&estimator, &image.inverse())], [11, 11]);
    }
}

#[test]
fn dropping_symmetric_turns_loses_no_length() {
    let estimator = h48();
    for (turns, shortest) in [
        ("U D", 2),
        ("U2 D2 F2 B2 L2 R2", 6),
        ("U D' R L' F B' U D'", 8),
        ("F2 B2 U D' R2 L2 U D'", 8),
        ("R L F B R L F B R L F B", 12),
    ] {
        let cube = scrambled(turns);
        let [first, all] = [Aim::First, Aim::All].map(|aim| search(&estimator, &cube, aim, false));
        assert_eq!(first.solution().unwrap().len(), shortest, "{turns}");
        assert_eq!(all.solution().unwrap().len(), shortest, "{turns}");
        assert!(first.nodes.generated < all.nodes.generated, "{turns}");
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(60))]

    /// Half turns are drawn often, since they are what the two-ended search reasons about.
    #[test]
    fn the_batched_searches_find_just_the_plain_solutions(
        turns in prop::collection::vec(
            prop_oneof![0..FACE_TURN_COUNT as Move, (0..6_u16).prop_map(|face| face * 3 + 1)],
            0..11,
        ),
    ) {
        let cube = after(&Cube::SOLVED, &turns);
        let some_pieces = [pieces("URF,DBL,UF,BL", 1), pieces("URF,DLF,DBL,ULB", 3)];
        let mixed = [&some_pieces[..], &[Term::H48(H48::SMALLEST)]].concat();
        let mut estimators = vec![h48(), estimator(Portable, &mixed)];
        if turns.len() <= 7 {
            estimators.push(estimator(Portable, &some_pieces));
            estimators.push(estimator(Portable, &[some_pieces[0], Term::Slices]));
        }
        let expected = search(&estimators[1], &cube, Aim::All, true).solutions;
        let distinct: BTreeSet<_> = expected.iter().collect();
        for estimator in &estimators {
            let found = search(estimator, &cube, Aim::All, false).solutions;
            prop_assert_eq!(found.len(), expected.len());
            prop_assert_eq!(&found.iter().collect::<BTreeSet<_>>(), &distinct);
            prop_assert_eq!(length(estimator, &cube), expected[0].len());
        }
    }
}
