//! `--method fast`.

use std::time::Duration;

use patdb::{Heuristic, Limit, Limits, Move, Puzzle, Solver, Status};
use serde_json::{Value, json};

use crate::support::{Sandbox, cases, column, tsv_rows};

pub const SUPERFLIP: &str = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2";

/// The puzzle with its options, and then other arguments.
fn words<'a>(command: &'a str, puzzle: &'a str, more: &'a str) -> Vec<&'a str> {
    [command].into_iter().chain(puzzle.split(' ')).chain(more.split_whitespace()).collect()
}

pub fn scrambles(sandbox: &Sandbox, puzzle: &str, more: &str) -> String {
    sandbox
        .run(&[words("scramble", puzzle, more), vec!["--seed=1"]].concat(), "")
        .exits(0)
        .stdout
        .clone()
}

pub fn number(answer: &Value, field: &str) -> u64 {
    answer[field].as_u64().unwrap_or_else(|| panic!("no {field} in {answer}"))
}

/// Plays an answer's best solution, and holds it to its bounds.
#[track_caller]
pub fn replay(sandbox: &Sandbox, puzzle: &str, state: &str, answer: &Value) {
    let moves = answer["best"].as_str().unwrap_or_else(|| panic!("no best in {answer}"));
    let arguments = [words("apply", puzzle, ""), vec![moves, "--state", state]].concat();
    let end = &sandbox.json(&arguments, "")[0];
    assert_eq!((&end["solved"], &end["length"]), (&json!(true), &answer["upper_bound"]));
    assert!(number(answer, "lower_bound") <= number(answer, "upper_bound"), "{answer}");
}

/// Solves each line, and replays the answers.
#[track_caller]
pub fn fast(sandbox: &Sandbox, puzzle: &str, more: &str, states: &str) -> Vec<Value> {
    let answers =
        sandbox.json(&[words("solve", puzzle, more), vec!["--method=fast"]].concat(), states);
    assert_eq!(answers.len(), states.lines().count());
    for (state, answer) in states.lines().zip(&answers) {
        replay(sandbox, puzzle, state, answer);
        assert_eq!(
            (&answer["solution"], &answer["length"]),
            (&answer["best"], &answer["upper_bound"])
        );
        assert_eq!(answer["optimal"], answer["lower_bound"] == answer["length"], "{answer}");
    }
    answers
}

#[track_caller]
fn bracket(answers: &[Value], shortest: impl IntoIterator<Item = u64>) {
    for (answer, shortest) in answers.iter().zip(shortest) {
        let bounds = number(answer, "lower_bound")..=number(answer, "upper_bound");
        assert!(bounds.contains(&shortest), "{shortest}: {answer}");
    }
}

fn lengths(answers: &[Value]) -> Vec<u64> {
    answers.iter().map(|answer| number(answer, "upper_bound")).collect()
}

#[test]
fn a_random_cube_is_solved_with_small_tables_and_not_called_shortest() {
    let sandbox = Sandbox::new();
    let cubes = scrambles(&sandbox, "cube", "--count 6");
    let answers = fast(&sandbox, "cube", "", &cubes);
    assert!(lengths(&answers).iter().all(|length| (17..=21).contains(length)), "{answers:?}");
    assert_eq!(column(&answers, "optimal"), json!([false; 6].to_vec()));
    let tables = sandbox.json(&["tables", "list"], "");
    assert!(tables.iter().map(|table| number(table, "bytes")).sum::<u64>() < 8 << 20);

    // The text can be pasted back as it is.
    let cube = cubes.lines().next().unwrap();
    let run = sandbox.run(&["solve", "cube", "--method=fast", "--state", cube], "");
    let text = run.exits(0).says("not proved shortest").stdout.trim();
    sandbox.run(&["apply", "cube", text, "--state", cube], "").exits(0).says("solved after");
}

#[test]
fn solved_easy_symmetric_and_turned_cubes() {
    let sandbox = Sandbox::new();
    let cubes =
        ["x y", "U", "R2 L2 U2 D2 F2 B2", "M E S", "x R U z2 F' D", "F R U R' U' F' D2 L B' U2"];
    let answers = fast(&sandbox, "cube", "", &cubes.join("\n"));
    assert_eq!(lengths(&answers), [0, 1, 6, 6, 4, 10]);
    assert_eq!(column(&answers, "optimal"), json!([true; 6].to_vec()));
    let answers = fast(&sandbox, "cube --metric=quarter", "", "U2\nR U2 F' L2 D");
    assert_eq!((lengths(&answers), column(&answers, "optimal")), (vec![2, 7], json!([true, true])));

    for (puzzle, shortest) in [("cube", 20), ("cube --metric=quarter", 24)] {
        for limit in ["", "--timeout=0"] {
            let answers = fast(&sandbox, puzzle, limit, SUPERFLIP);
            bracket(&answers, [shortest]);
            assert!(lengths(&answers)[0] < 2 * shortest, "{answers:?}");
        }
    }
}

#[test]
fn the_bounds_hold_the_shortest_length() {
    let sandbox = Sandbox::new();
    for (puzzle, depth, more) in [
        ("cube", 8, "--max-nodes=3000"),
        ("cube --metric=quarter", 8, ""),
        ("cube --moves=R,U", 9, ""),
        ("rotation", 11, "-H misplaced"),
        ("15-puzzle --memory=20M", 40, "-H manhattan --max-nodes=4000"),
        ("15-puzzle --memory=20M", 40, "-H pdb(1M) --max-nodes=4000"),
        ("15-puzzle --memory=20M", 40, "-H max(pdb(1-3),pdb(4-6))"),
        (
            "tiles:3x5 --goal=blank-first --memory=20M",
            30,
            "-H sum(pdb(1-4),pdb(5-8),pdb(9-11),pdb(12-14))",
        ),
        ("data/puzzles/2x2x2.tws", 7, "-H max(pdb(CORNER:1-4),pdb(CORNER:4-7))"),
    ] {
        let states = scrambles(&sandbox, puzzle, &format!("--count 4 --depth {depth}"));
        let puzzle = puzzle.trim_end_matches(" --memory=20M");
        let arguments =
            [words("solve", puzzle, more), vec!["--method=fast", "--format=json"]].concat();
        let answers = sandbox.run(&arguments, &states).json();
        let found = states.lines().zip(&answers).filter(|(_, answer)| !answer["best"].is_null());
        assert!(found.clone().count() > 0 && answers.len() == 4, "{puzzle}: {answers:?}");
        for (state, answer) in found {
            replay(&sandbox, puzzle, state, answer);
            bracket(std::slice::from_ref(answer), [depth]);
            assert!(answer["optimal"] != true || answer["length"] == depth, "{answer}");
        }
    }
}

#[test]
fn an_exact_table_gives_the_optimal_answer() {
    let sandbox = Sandbox::new();
    for puzzle in ["rotation", "8-puzzle", "data/puzzles/pyraminx.tws"] {
        let states = scrambles(&sandbox, puzzle, "--count 8");
        let (quick, optimal) =
            (fast(&sandbox, puzzle, "", &states), sandbox.json(&["solve", puzzle], &states));
        assert_eq!(column(&quick, "optimal"), json!([true; 8].to_vec()));
        let field = if puzzle == "rotation" { "solution" } else { "length" };
        assert_eq!(column(&quick, field), column(&optimal, field));
    }
}

const HARD: [&str; 3] = ["cube", "24-puzzle -H pdb(4M)", "35-puzzle"];

fn split(puzzle: &str) -> (&str, &str) {
    puzzle.split_once(' ').unwrap_or((puzzle, ""))
}

#[test]
fn more_nodes_never_give_a_longer_answer() {
    let sandbox = Sandbox::new();
    for (puzzle, heuristic) in HARD.map(split) {
        let states = scrambles(&sandbox, puzzle, "--count 3");
        let runs = [100_000, 170_000, 400_000, 1_500_000].map(|nodes| {
            let answers =
                fast(&sandbox, puzzle, &format!("{heuristic} --max-nodes={nodes}"), &states);
            assert!(answers.iter().all(|it| number(it, "generated") < nodes + nodes / 20));
            lengths(&answers)
        });
        assert!(runs.is_sorted_by(|a, b| a.iter().zip(b).all(|(a, b)| a >= b)), "{runs:?}");
        assert_ne!(runs[0], runs[3]);
    }
}

/// On a narrow board, a beam that got stuck can be worse than solving row by row from the start.
#[test]
fn that_holds_from_the_first_node_on() {
    let sandbox = Sandbox::new();
    let boards = scrambles(&sandbox, "tiles:2x13", "--count 10");
    let runs = ["0", "3000", "20000"].map(|nodes| {
        lengths(&fast(&sandbox, "tiles:2x13", &format!("--max-nodes={nodes}"), &boards))
    });
    assert!(runs.is_sorted_by(|a, b| a.iter().zip(b).all(|(a, b)| a >= b)), "{runs:?}");
}

#[test]
fn threads_change_neither_answers_nor_counts() {
    let sandbox = Sandbox::new();
    for (puzzle, heuristic) in HARD.map(split) {
        let states = scrambles(&sandbox, puzzle, "--count 3");
        for limit in ["", "--max-nodes=2000000"] {
            let [one, three] = [1, 3].map(|threads| {
                let more = format!("{heuristic} {limit} --threads={threads} --method=fast");
                let answers = sandbox.json(&words("solve", puzzle, &more), &states);
                ["solution", "lower_bound", "generated"].map(|field| column(&answers, field))
            });
            assert_eq!(one, three, "{puzzle} {limit}");
        }
    }
}

#[test]
fn the_smallest_limit_still_leaves_a_solution() {
    let sandbox = Sandbox::new();
    let cubes = scrambles(&sandbox, "cube", "--count 5") + "x M U";
    for puzzle in ["cube", "cube --metric=quarter"] {
        assert!(lengths(&fast(&sandbox, puzzle, "--max-nodes=1", &cubes))[0] > 30);
    }
    fast(&sandbox, "8-puzzle", "--max-nodes=0", "123456780\n867254301");
}

/// Symmetry leaves out some first turns, and must never lose the shortest solution with them.
#[test]
fn symmetric_cubes_get_their_shortest_solutions() {
    let sandbox = Sandbox::new();
    let cubes =
        "U2\nU D\nU D'\nU2 D2\nR2 L2 U D'\nR L U2 R' L'\nR L' F B' U D'\nF2 B2 U D R2 L2\nR L F B";
    for puzzle in ["cube", "cube --metric=quarter"] {
        let reference = sandbox.json(&words("solve", puzzle, "--all"), cubes);
        let answers = fast(&sandbox, puzzle, "--timeout=3600", cubes);
        assert_eq!(column(&answers, "length"), column(&reference, "length"), "{puzzle}");
    }
}

#[test]
fn a_depth_limit_is_a_target() {
    let sandbox = Sandbox::new();
    let cubes = scrambles(&sandbox, "cube", "--count 5");
    let [loose, tight] =
        [22, 20].map(|it| fast(&sandbox, "cube", &format!("--max-depth={it}"), &cubes));
    assert!(
        lengths(&loose).iter().all(|&it| it <= 22) && lengths(&tight).iter().all(|&it| it <= 20)
    );
    assert!(lengths(&loose).iter().any(|&length| length > 20));

    let cube = cubes.lines().next().unwrap();
    for (limits, cause) in
        [("--max-depth=16 --max-nodes=200000", "node limit"), ("--max-depth=11", "depth limit")]
    {
        let more = format!("{limits} --method=fast --format=json");
        let run = sandbox.run(&words("solve", "cube", &more), cube);
        let answer = &run.exits(4).says(cause).json()[0];
        assert_eq!((&answer["status"], &answer["solution"]), (&json!("limit"), &Value::Null));
        replay(&sandbox, "cube", cube, answer);
    }
}

#[test]
fn a_time_limit_is_no_failure_and_a_proof_ends_the_search_before_it() {
    let sandbox = Sandbox::new();
    let board = scrambles(&sandbox, "48-puzzle", "");
    assert_eq!(fast(&sandbox, "48-puzzle", "--timeout=0.05", &board)[0]["optimal"], false);
    let board = scrambles(&sandbox, "15-puzzle --memory=20M", "--depth 36");
    assert_eq!(fast(&sandbox, "15-puzzle", "-H manhattan --timeout=3600", &board)[0]["length"], 36);
    assert_eq!(
        fast(&sandbox, "cube", "--timeout=3600", "R U F L D B R U F L D")[0]["optimal"],
        true
    );
}

#[test]
fn unsolvable_states_are_refused_before_any_table_is_built() {
    let sandbox = Sandbox::new();
    let flipped = "UUUUUUUFURRRRRRRRRFUFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";
    for (puzzle, state) in
        [("cube", flipped), ("15-puzzle", "2 1 3 4 5 6 7 8 9 10 11 12 13 14 15 0")]
    {
        let run = sandbox.run(&["solve", puzzle, "--method=fast", "--format=json"], state);
        assert_eq!(run.exits(1).says("unsolvable").json()[0]["best"], Value::Null);
    }
    assert!(!sandbox.path("tables").exists());
}

#[test]
fn generate_builds_the_tables_that_fit_and_they_can_be_proved() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json(&["generate", "cube", "--method=fast", "--memory=64M"], "").len(), 4);
    let small = sandbox.json(&["tables", "list"], "");
    let phase_2 = small.iter().find(|it| it["scheme"] == "two-phase/quads").unwrap();
    let path = phase_2["path"].as_str().unwrap();
    assert_eq!(sandbox.json(&["tables", "verify", "--prove", path], "")[0]["status"], "proved");
    let run = sandbox.run(&["solve", "cube", "--method=fast", "--state", SUPERFLIP], "");
    assert_eq!(run.exits(0).stderr, "");
    sandbox.run(&["generate", "cube", "--method=fast", "-H", "korf"], "").exits(2).says("its own");
}

#[test]
fn play_says_when_a_solution_is_not_proved_shortest() {
    let sandbox = Sandbox::new();
    for puzzle in ["cube", "35-puzzle"] {
        let run = sandbox.run(&["play", puzzle, "--seed", "1"], "hint\nsolve\n");
        assert_eq!(
            run.exits(0).says("Solved, after").stdout.matches("not proved shortest").count(),
            2
        );
    }
    let run = sandbox.run(&["play", "cube", "--state", "R U F L D B R U F"], "hint\nsolve\n");
    run.says("F' starts a shortest solution, of 9 moves").says("A shortest solution: F'");
}

/// A stack of pancakes, of which a move flips the top few.
struct Pancakes;

impl Puzzle for Pancakes {
    type State = Vec<u8>;

    fn name(&self) -> String {
        "pancakes".to_owned()
    }

    fn move_count(&self) -> Move {
        39
    }

    fn apply(&self, stack: &Vec<u8>, next: Move) -> Option<Vec<u8>> {
        let mut stack = stack.clone();
        stack.get_mut(..usize::from(next) + 2)?.reverse();
        Some(stack)
    }

    fn is_goal(&self, stack: &Vec<u8>) -> bool {
        stack.is_sorted()
    }

    fn format_state(&self, stack: &Vec<u8>) -> String {
        format!("{stack:?}")
    }

    fn write_move(&self, next: Move, text: &mut String) {
        text.push_str(&(next + 2).to_string());
    }
}

/// The neighbours that differ in size by more than 1, less so many that IDA* is helpless.
struct Gaps;

impl Heuristic<Pancakes> for Gaps {
    fn name(&self) -> String {
        "gaps".to_owned()
    }

    fn estimate(&self, stack: &Vec<u8>) -> u32 {
        let gaps = stack.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) > 1).count();
        u32::try_from(gaps * 3 / 4).unwrap()
    }
}

#[test]
fn a_library_users_puzzle_gets_a_beam_on_its_heuristic() {
    let (solver, mut limits) = (Solver::with_heuristic(Pancakes, Gaps), Limits::default());
    let stack: Vec<_> = (1..=30).map(|place| (place * 7 % 31_u8) - 1).collect();
    let answer = solver.solve_fast(&stack, limits).unwrap();
    let Status::Unproved(moves) = &answer.status else { panic!("{answer:?}") };
    assert!(Pancakes.is_goal(&Pancakes.apply_all(&stack, moves).unwrap()) && moves.len() < 50);
    assert_eq!((answer.solution(), answer.best()), (None, Some(&moves[..])));
    assert_eq!(solver.solve_fast(&vec![1, 0, 2], limits).unwrap().status, Status::Solved(vec![0]));

    (limits.max_nodes, limits.timeout) = (Some(300_000), Some(Duration::MAX));
    let answer = solver.solve_within(&stack, limits).unwrap();
    assert!(answer.status == Status::Limit(Limit::Nodes) && answer.best().is_some());
    limits.max_nodes = Some(10);
    let answer = solver.solve_fast(&stack, limits).unwrap();
    assert_eq!((answer.best(), &answer.status), (None, &Status::Limit(Limit::Nodes)));
}

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_have_their_shortest_lengths_within_the_bounds() {
    let sandbox = Sandbox::new();
    for (file, puzzle, more, state, shortest) in [
        ("cube/optimal.tsv", "cube", "", 0..1, 1),
        ("deepcubea/cube.tsv", "cube --metric=quarter", "", 1..2, 2),
        ("tiles/korf100.tsv", "15-puzzle --goal=blank-first", "-H pdb(4M)", 1..17, 17),
        ("tiles/korf50-24.tsv", "24-puzzle --goal=blank-first", "-H pdb(4M)", 1..26, 26),
        ("deepcubea/24-puzzle.tsv", "24-puzzle", "-H manhattan", 1..26, 26),
    ] {
        let rows = tsv_rows(&cases().join(file));
        let states: Vec<_> = rows.iter().map(|row| row[state.clone()].join(" ")).collect();
        let answers =
            fast(&sandbox, puzzle, &format!("{more} --max-nodes=400000"), &states.join("\n"));
        bracket(&answers, rows.iter().map(|row| row[shortest].parse().unwrap()));
    }
}

#[test]
#[ignore = "builds and proves 620 MiB of tables, which takes tens of minutes"]
fn the_large_two_phase_tables_are_proved() {
    let sandbox = Sandbox::new();
    sandbox.json(&["generate", "cube", "--method=fast"], "");
    let proofs = sandbox.json(&["tables", "verify", "--prove"], "");
    assert_eq!(column(&proofs, "status"), json!(["proved"; 7].to_vec()));
    let answers =
        fast(&sandbox, "cube", "--max-depth=19", &scrambles(&sandbox, "cube", "--count 20"));
    assert_eq!(answers[19]["heuristic"], "two-phase(large)");
}
