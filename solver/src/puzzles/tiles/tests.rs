//! Every heuristic and both searches, held to breadth-first search and to the simple tree.

use std::collections::HashMap;
use std::sync::Arc;

use patdb_generator::{Monitor, Size, Store};
use proptest::prelude::*;

use super::board::{Board, Goal};
use super::duplicates::Machine;
use super::estimator::{DUPLICATE_LENGTHS, Estimator};
use super::shape::{Shape, all_shapes};
use super::{Tiles, rebuild};
use crate::heuristic::{DEFAULT_MEMORY, Plan, Vocabulary};
use crate::model::{Puzzle, Random, Searcher, SimpleTree, Surveyable};
use crate::search::{Aim, Budget, Limits, Request, plain};

fn estimator(puzzle: &Arc<Tiles>, spec: &str) -> Estimator {
    let plan = Plan::resolve(spec, &**puzzle, DEFAULT_MEMORY).unwrap();
    Estimator::new(puzzle, &plan, &Store::in_memory()).unwrap()
}

fn neighbours<'a>(puzzle: &'a Tiles, board: &'a Board) -> impl Iterator<Item = Board> + 'a {
    (0..4).filter_map(|next| puzzle.apply(board, next))
}

/// Every solvable board, with its distance.
fn distances(puzzle: &Tiles) -> HashMap<Board, u32> {
    let mut level = vec![puzzle.goal.board];
    let mut distances = HashMap::from([(puzzle.goal.board, 0)]);
    for distance in 1.. {
        let reached = level.iter().flat_map(|board| neighbours(puzzle, board));
        let mut next: Vec<Board> = reached.filter(|board| !distances.contains_key(board)).collect();
        next.retain(|&board| distances.insert(board, distance).is_none());
        if next.is_empty() {
            break;
        }
        level = next;
    }
    distances
}

#[test]
fn many_boards_at_once_get_the_values_of_one_at_a_time() {
    for shape in all_shapes() {
        let puzzle = Arc::new(Tiles::new(shape.width(), shape.height()).unwrap());
        let mut random = Random::new(1);
        let mut boards: Vec<_> = (0..150).map(|_| puzzle.random_state(&mut random)).collect();
        boards.extend([puzzle.goal.board, puzzle.goal.board.with_a_swap()]);
        let last = shape.cells() - 1;
        let spec =
            format!("max(zero-aware(pdb(1,2,{last})),zero-aware(pdb({last})),pdb(2-3),misplaced)");
        for spec in [&spec, "zero-aware(pdb(1-3))"] {
            let estimator = estimator(&puzzle, spec);
            let singly: Vec<_> = boards.iter().map(|board| estimator.value(board)).collect();
            let boards: Vec<_> = boards.iter().collect();
            assert_eq!(estimator.estimate_all(&boards).unwrap(), singly, "{shape}, {spec}");
        }
    }
}

#[test]
fn no_heuristic_is_above_any_distance_of_the_8_puzzle() {
    let puzzle = Arc::new(Tiles::new(3, 3).unwrap());
    let distances = distances(&puzzle);
    assert_eq!(distances.len(), 181_440);
    let values = |spec: &str| -> HashMap<Board, u32> {
        let estimator = estimator(&puzzle, spec);
        distances.keys().map(|board| (*board, estimator.value(board))).collect()
    };
    let halves = "sum(pdb(1-4),pdb(5-8))";
    let chains = [
        vec!["misplaced".to_owned(), "manhattan".to_owned(), "linear-conflict".to_owned()],
        vec![
            "sum(compress(pdb(1-4),5),compress(pdb(5-8),3))".to_owned(),
            halves.to_owned(),
            format!("max({halves},reflect({halves}))"),
            format!("zero-aware(max({halves},reflect({halves})))"),
        ],
        vec!["compress(zero-aware(pdb(1-6)),7)".to_owned(), "zero-aware(pdb(1-6))".to_owned()],
    ];
    for chain in chains {
        let mut above = distances.clone();
        for spec in chain.iter().rev() {
            let values = values(spec);
            assert!(values.iter().all(|(board, value)| *value <= above[board]), "{spec}");
            assert_ne!(values, above, "{spec} is weaker");
            let plan = Plan::resolve(spec, &*puzzle, DEFAULT_MEMORY).unwrap();
            if plan.terms().all(|term| puzzle.is_consistent(term)) {
                let is_smooth = |(board, value): (&Board, &u32)| {
                    neighbours(&puzzle, board).all(|next| values[&next].abs_diff(*value) <= 1)
                };
                assert!(values.iter().all(is_smooth), "{spec} is consistent");
            }
            above = values;
        }
    }
    assert_eq!(values("pdb"), distances);
    assert_eq!(values("pdb(1-8)"), distances);
}

#[test]
fn parity_tells_just_which_boards_can_be_solved() {
    for (width, height, goal) in
        [(2, 2, "blank-first"), (3, 2, "5 0 2 1 4 3"), (2, 4, "blank-last")]
    {
        let puzzle = Tiles::new(width, height).unwrap().with_goal(goal).unwrap();
        for board in distances(&puzzle).into_keys() {
            assert_eq!(puzzle.why_unsolvable(&board), None);
            assert!(puzzle.why_unsolvable(&board.with_a_swap()).is_some());
        }
    }
}

#[test]
fn a_board_of_another_shape_is_refused() {
    let puzzle = Arc::new(Tiles::new(3, 3).unwrap());
    let board = Tiles::new(5, 5).unwrap().goal.board;
    assert!(puzzle.why_unsolvable(&board).unwrap().contains("25 cells"));
    assert!(estimator(&puzzle, "pdb(1-3)").estimate(&board).is_err());
}

#[test]
fn the_default_family_fits_grows_and_resolves_to_itself() {
    for shape in all_shapes() {
        let puzzle = Tiles::new(shape.width(), shape.height()).unwrap();
        let mut smaller = Size(0);
        for memory in [0, 1 << 10, 1 << 16, 1 << 22, 1 << 28].map(Size) {
            let plan = puzzle.default_family(memory).unwrap();
            assert!((smaller..=memory).contains(&plan.bytes(&puzzle)), "{shape}, {memory}");
            assert_eq!(Plan::resolve(&plan.spec, &puzzle, memory).unwrap(), plan);
            smaller = plan.bytes(&puzzle);
        }
    }
}

#[test]
fn the_24_puzzles_catalogue_grows_with_memory_and_then_stops() {
    let puzzle = Tiles::new(5, 5).unwrap();
    let first = puzzle.default_family(Size::mib(64)).unwrap();
    assert_eq!(puzzle.leading_partition(&first), None);
    for (mebibytes, sums, tables) in
        [(87, 4, 4), (130, 6, 6), (173, 8, 8), (200, 10, 9), (256, 12, 11), (9000, 12, 11)]
    {
        let plan = puzzle.default_family(Size::mib(mebibytes)).unwrap();
        assert_eq!((plan.sums.len(), plan.tables(&puzzle).len()), (sums, tables), "{mebibytes}");
        assert_eq!(Plan::resolve(&plan.spec, &puzzle, Size(0)).unwrap(), plan);
        assert_eq!(puzzle.weaker_plans(&plan).pop().unwrap().plan, first);
    }
}

/// Each plan has sums that share tables. They have patterns of each size that the probes tell apart.
#[test]
fn shared_look_ups_rule_out_just_what_the_estimate_does() {
    let puzzle = Arc::new(Tiles::new(4, 3).unwrap());
    let start = puzzle.random_state(&mut Random::new(2));
    let monitor = Monitor::default();
    let budget = Budget { limits: Limits::default(), memory: None, monitor: &monitor };
    // In listing all solutions, both searches finish every iteration and prune the same duplicates.
    let request = Request { aim: Aim::All, ..Request::new(budget) };
    for (spec, lookups) in [
        ("sum(max(sum(pdb(1-3),pdb(4-6)),sum(pdb(1-2,5),pdb(3-4,6))),max(pdb(7-11),pdb(8-10)))", 6),
        ("sum(pdb(1-7),max(pdb(8-11),pdb(9-10)))", 3),
        ("sum(pdb(1-9),max(pdb(10),pdb(11),pdb(10-11)))", 4),
    ] {
        let estimator = estimator(&puzzle, &format!("zero-aware({spec})"));
        assert_eq!(estimator.lookups.len(), lookups);
        let [batched, plain] = [false, true]
            .map(|plain| estimator.search(&start, &Request { plain, ..request }).unwrap());
        assert!(plain.nodes.generated > 100, "{spec}");
        assert_eq!(batched.nodes.generated, plain.nodes.generated, "{spec}");
    }
}

/// The 5x5 has the most walks of any shape.
#[test]
fn the_longest_duplicates_fit_the_machine() {
    let (_, length) = DUPLICATE_LENGTHS[DUPLICATE_LENGTHS.len() - 1];
    for (width, height) in [(5, 5), (6, 4)] {
        let machine = Machine::new(Shape::new(width, height).unwrap(), length);
        assert_eq!(machine.allowed(Machine::start(0)), 0b1100);
    }
}

#[test]
fn a_recipe_from_a_file_is_not_trusted() {
    let is_accepted = |recipe| rebuild("tiles-set-order", recipe).is_some();
    assert!(is_accepted("width=4 height=4 cells=254 blank=0"));
    for recipe in [
        "",
        "width=4 height=4 cells=0 blank=0",
        "width=4 height=4 cells=255 blank=0",
        "width=4 height=4 cells=65536 blank=0",
        "width=4 height=4 cells=254 blank=99",
        "width=5 height=5 cells=33554430 blank=0",
        "width=4294967296 height=4294967296 cells=2 blank=0",
    ] {
        assert!(!is_accepted(recipe), "{recipe}");
    }
}

/// A spec of small tables in every form, on tiles drawn at random, of which some are left out.
fn random_spec(puzzle: &Tiles, random: &mut Random) -> String {
    let mut sum = || {
        let mut tiles: Vec<String> =
            (1..puzzle.goal.shape.cells()).map(|tile| tile.to_string()).collect();
        random.shuffle(&mut tiles);
        let tables = tiles[random.below(2)..].chunks(3).take(7).map(|tiles| {
            let table = format!("pdb({})", tiles.join(","));
            match random.below(6) {
                0 => format!("compress({table},2)"),
                1 => format!("compress(zero-aware({table}),2)"),
                2 | 3 => format!("zero-aware({table})"),
                _ => table,
            }
        });
        format!("sum({})", tables.collect::<Vec<_>>().join(","))
    };
    format!("max({},{})", sum(), sum())
}

/// The sizes lie on both sides of each step in the size of a node, up to the largest plan.
#[test]
fn plans_of_many_terms_are_searched_like_small_ones() {
    let puzzle = Arc::new(Tiles::new(4, 3).unwrap());
    let mut random = Random::new(1);
    let step = |board, _| puzzle.apply(&board, random.below(4) as u16).unwrap_or(board);
    let start = (0..40).fold(puzzle.goal.board, step);
    let monitor = Monitor::default();
    let first = Request::new(Budget { limits: Limits::default(), memory: None, monitor: &monitor });
    let textbook = Request { plain: true, ..first };

    let pairs = || (1..12).flat_map(|a| (1..a.min(10)).map(move |b| format!("pdb({a},{b})")));
    let forms = ["#", "zero-aware(#)", "compress(#,2)", "compress(#,3)", "compress(#,4)"];
    let tables: Vec<String> =
        forms.iter().flat_map(|form| pairs().map(|pair| form.replace('#', &pair))).collect();
    for terms in [5, 6, 11, 12, 19, 20, 64, 65, 256] {
        let others = tables[..terms - 4].join(",");
        let spec = format!("max(sum(pdb(1-3),pdb(4-6),pdb(7-9),pdb(10-11)),{others})");
        let estimator = estimator(&puzzle, &spec);
        assert_eq!(estimator.lookups.len(), terms);
        let estimate = |board: &Board| estimator.value(board);
        let simple = SimpleTree { puzzle: &*puzzle, start: &start, estimate };
        let simple = plain(&simple, &textbook).unwrap();
        let updated = estimator.search(&start, &textbook).unwrap();
        assert_eq!((updated.nodes, &updated.status), (simple.nodes, &simple.status), "{terms}");

        let batched = estimator.search(&start, &first).unwrap();
        assert_eq!(batched.lower_bound, simple.lower_bound, "{terms}");
        let end = puzzle.apply_all(&start, batched.solution().unwrap());
        assert_eq!(end, Some(puzzle.goal.board), "{terms}");
        assert_ne!(batched.nodes, simple.nodes, "{terms} terms are searched in batches");
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(48))]

    #[test]
    fn both_searches_agree_with_the_simple_tree(
        shape in prop::sample::select(all_shapes().collect::<Vec<_>>()),
        seed: u64,
    ) {
        let mut random = Random::new(seed);
        let mut tiles: Vec<usize> = (0..shape.cells()).collect();
        random.shuffle(&mut tiles);
        let goal = Goal::new(shape, Board::from_permutation(tiles));
        let puzzle = Arc::new(Tiles { goal, is_goal_assumed: false });
        let step = |board, _| puzzle.apply(&board, random.below(4) as u16).unwrap_or(board);
        let start = (0..60).fold(puzzle.goal.board, step);

        let monitor = Monitor::default();
        let first = Request::new(Budget { limits: Limits::default(), memory: None, monitor: &monitor });
        let textbook = Request { plain: true, ..first };
        let all = Request { aim: Aim::All, ..first };
        let mut expected = estimator(&puzzle, "manhattan").search(&start, &all).unwrap().solutions;
        expected.sort();

        let tables = random_spec(&puzzle, &mut random);
        let mixed = format!("max(misplaced,{tables},linear-conflict)");
        for spec in ["linear-conflict", "pdb(200K)", &tables, &mixed] {
            let estimator = estimator(&puzzle, spec);
            let estimate = |board: &Board| estimator.value(board);
            let simple = SimpleTree { puzzle: &*puzzle, start: &start, estimate };
            let simple = plain(&simple, &textbook).unwrap();
            let updated = estimator.search(&start, &textbook).unwrap();
            prop_assert_eq!(updated.nodes, simple.nodes, "{}", spec);
            prop_assert_eq!(updated.solution(), Some(&expected[0][..]));

            let answer = estimator.search(&start, &first).unwrap();
            let moves = answer.solution().unwrap();
            prop_assert_eq!(moves.len(), expected[0].len());
            prop_assert_eq!(puzzle.apply_all(&start, moves), Some(puzzle.goal.board));
            let mut solutions = estimator.search(&start, &all).unwrap().solutions;
            solutions.sort();
            prop_assert_eq!(&solutions, &expected);
        }
    }
}
