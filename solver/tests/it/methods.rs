//! A*, breadth-first search from one end and from both, and weights, on every puzzle.

use patdb::{
    Input, Method, Outcome, ScrambleOptions, Settings, Size, SolveOptions, SolveRecord, Store,
    Toolkit,
};
use proptest::prelude::*;
use serde_json::json;

use crate::support::{Sandbox, column, root, seeded_cases, words};

const EXACT: [Method; 3] = [Method::AStar, Method::BreadthFirst, Method::Bidirectional];

/// A puzzle with its `--moves` and `--only`, a depth that blind search can reach, and a heuristic.
/// Most of those are compressed or dual, so that A* has to reopen nodes.
#[rustfmt::skip]
const PUZZLES: [([&str; 3], u32, &str); 14] = [
    (["rotation", "", ""], 5, "compress(pdb(4-19),3)"),
    (["8-puzzle", "", ""], 18, "sum(compress(pdb(1-4),3),pdb(5-8))"),
    (["35-puzzle", "", ""], 9, "manhattan"),
    (["cube", "", ""], 4, "dual(pdb(UF,UR,UFR))"),
    (["cube", "M,U", ""], 6, "pdb(UF,UB)"),
    (["cube", "M,U,R", "UF,DF,UFR"], 4, "pdb(UF)"),
    (["data/puzzles/2x2x2.tws", "", ""], 3, "compress(pdb(CORNER:1-3),5)"),
    (["data/puzzles/pyraminx.tws", "", "EDGE:1-3"], 3, "pdb(EDGE:1)"),
    (["solver/tests/release/banned.tws", "", ""], 6, "pdb(A:1-3)"),
    (["solver/tests/release/beads.tws", "", ""], 3, "zero"),
    (["pancake:7", "", ""], 6, "max(gap,dual(pdb(1-3)))"),
    (["burnt-pancake:5", "", ""], 7, "gap"),
    (["topspin:8", "", ""], 5, "compress(pdb(2-5),3)"),
    (["hanoi:5", "", ""], 9, "sum(compress(pdb(1-3),4),pdb(4-5))"),
];

fn open([name, moves, only]: [&str; 3], store: &Store) -> Toolkit {
    let mut settings = Settings::default();
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    (settings.moves, settings.only) = (given(moves), given(only));
    (settings.store, settings.memory) = (Some(store.clone()), Some(Size::mib(64)));
    let path = root().join(name);
    Toolkit::open(if path.is_file() { path.to_str().unwrap() } else { name }, &settings).unwrap()
}

fn solve(puzzle: &Toolkit, state: &str, change: impl FnOnce(&mut SolveOptions)) -> SolveRecord {
    let mut options = SolveOptions::default();
    change(&mut options);
    puzzle.solve(Input::state(state), &options).unwrap().into_iter().next().unwrap().unwrap()
}

proptest! {
    #![proptest_config(seeded_cases(5))]

    #[test]
    fn exact_methods_agree_and_weights_keep_their_promise(seed: u64, shallower in 0..3_u32) {
        let store = Store::in_memory();
        for (options, deepest, spec) in PUZZLES {
            let (puzzle, mut draw) = (open(options, &store), ScrambleOptions::default());
            (draw.seed, draw.depth) = (Some(seed), Some(deepest - shallower));
            let state = puzzle.scramble(&draw).unwrap().next().unwrap().unwrap().state;
            let run = |method: Method, all, weight| solve(&puzzle, &state, |it| {
                let is_guided = [Method::Optimal, Method::AStar].contains(&method);
                (it.method, it.all, it.weight) = (method, all, weight);
                it.heuristic = is_guided.then(|| spec.to_owned());
            });
            let (first, all) = (run(Method::Optimal, false, None), run(Method::Optimal, true, None));
            let shortest = (deepest - shallower) as usize;
            prop_assert_eq!(first.length, Some(shortest), "{:?} {}", options, state);
            for method in EXACT {
                let (own, listed) = (run(method, false, None), run(method, true, None));
                let place = format!("{method:?} on {options:?} {state}");
                prop_assert_eq!((own.length, own.optimal), (first.length, Some(true)), "{}", place);
                prop_assert_eq!(listed.solutions(), all.solutions(), "{}", place);
                prop_assert!(options[0] != "rotation" || own.to_string() == first.to_string(), "{}", place);
            }
            for method in [Method::Optimal, Method::AStar] {
                let own = run(method, false, Some(2.5));
                prop_assert_eq!(own.optimal, Some(false));
                prop_assert!(own.length.unwrap() * 2 <= shortest * 5);
                prop_assert!(own.lower_bound.unwrap() as usize <= shortest);
            }
        }
    }
}

#[test]
fn every_exact_method_keeps_the_judges_tie_rule() {
    let sandbox = Sandbox::new();
    let boards =
        sandbox.run(&["scramble", "rotation", "--count", "12", "--depth", "6", "--seed", "1"], "");
    let boards = boards.stdout + "111122223333111122224455\n111111111122222222223333\n";
    let judged = sandbox.run(&["solve", "rotation"], &boards).stdout;
    for way in ["astar -H misplaced", "astar -H compress(pdb,7)", "astar", "bidirectional", "bfs"] {
        let arguments: Vec<_> =
            ["solve", "rotation", "--method"].into_iter().chain(way.split(' ')).collect();
        assert_eq!(sandbox.run(&arguments, &boards).exits(0).stdout, judged, "{way}");
    }
}

#[test]
fn a_search_that_stores_states_stops_at_the_memory_with_a_lower_bound() {
    let sandbox = Sandbox::new();
    // Korf's first board needs 57 moves.
    let board = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3";
    for (way, least) in
        [("astar -H manhattan", 45), ("astar", 47), ("bidirectional", 25), ("bfs", 13)]
    {
        let line = "solve 15-puzzle --goal blank-first --memory 2M --format json --method";
        let arguments: Vec<_> = line.split(' ').chain(way.split(' ')).collect();
        let run = sandbox.run(&arguments, board);
        let answer = &run.exits(4).says("memory limit").json()[0];
        assert!((least..=57).contains(&answer["lower_bound"].as_u64().unwrap()), "{answer}");
    }
}

#[test]
fn a_search_that_has_met_every_state_knows_that_there_is_no_way() {
    // The twins hide the parity from the invariants, and no move parts them.
    let sandbox = Sandbox::new();
    let ring =
        sandbox.write("ring.tws", "Set A 4 1\nSolved\nA\n1 1 2 2\nEnd\nMove T\nA\n2 3 4 1\nEnd\n");
    let puzzle = open([&ring, "", ""], &Store::in_memory());
    for method in EXACT {
        let answer = solve(&puzzle, "Scramble s\nA\n1 2 1 2\nEnd", |it| it.method = method);
        assert_eq!(answer.status, Outcome::Unsolvable, "{method:?} {answer:?}");
    }
}

#[test]
fn a_weight_of_one_is_exact_and_others_are_refused_where_they_mean_nothing() {
    let sandbox = Sandbox::new();
    let run = |more: &str| {
        let line = format!("solve 8-puzzle --state 867254301 -H manhattan --format json {more}");
        sandbox.run(&words(&line), "")
    };
    assert_eq!(column(&run("--weight 1").json(), "optimal"), json!([true]));
    for wrong in ["--weight 0.9", "--weight NaN", "--weight 2 --all", "--weight 2 --method fast"] {
        run(wrong).exits(2).says("weight");
    }
}

#[test]
fn the_judges_format_gets_a_note_where_an_answer_need_not_be_shortest() {
    let sandbox = Sandbox::new();
    let is_noted = |flags| {
        let line = format!("solve rotation --state 321313212323121332211321 {flags}");
        sandbox.run(&words(line.trim()), "").exits(0).stderr.contains("need not be shortest")
    };
    assert!(is_noted("--weight 3 -H misplaced") && is_noted("--method fast -H misplaced"));
    assert!(!is_noted("") && !is_noted("--method fast") && !is_noted("--weight 3 --format json"));
}

#[test]
fn no_command_takes_a_method_that_the_puzzle_lacks() {
    for command in ["generate 8-puzzle", "solve 8-puzzle --state 413726058"] {
        let line = format!("{command} --method corners-first");
        Sandbox::new().run(&words(&line), "").exits(2).says("has no method corners-first");
    }
}
