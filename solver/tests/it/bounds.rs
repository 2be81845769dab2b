//! What an optimal search knows before its proof is done: at a limit, and when it is interrupted.

use serde_json::{Value, json};

use crate::fast::{SUPERFLIP, number, replay, scrambles};
use crate::support::{Sandbox, column};

#[test]
fn a_limit_leaves_the_best_solution_beside_the_released_fields() {
    let sandbox = Sandbox::new();
    for (puzzle, spec) in [("cube", "slices"), ("24-puzzle", "manhattan"), ("48-puzzle", "pdb")] {
        let states = scrambles(&sandbox, puzzle, "--count 3");
        let arguments = ["solve", puzzle, "-H", spec, "--max-nodes=100000"];
        let run = |more: &[&str]| sandbox.run(&[&arguments, more].concat(), &states);
        let answers = run(&["--format=json", "--threads=3"]).exits(4).json();
        for (state, answer) in states.lines().zip(&answers) {
            replay(&sandbox, puzzle, state, answer);
            let released = ["status", "length", "solution", "optimal"].map(|field| &answer[field]);
            assert_eq!(json!(released), json!(["limit", null, null, null]));
            assert!(number(answer, "generated") < 110_000);
        }
        let alone = run(&["--format=json", "--threads=1"]).json();
        assert_eq!(column(&alone, "best"), column(&answers, "best"));
        let (least, most) = (&answers[0]["lower_bound"], &answers[0]["upper_bound"]);
        run(&[])
            .says(&format!("the shortest needs {least} to {most} moves; here is one of {most}: "));
    }
}

#[test]
fn a_time_limit_leaves_one_too() {
    let sandbox = Sandbox::new();
    let board = scrambles(&sandbox, "tiles:10x10", "");
    let run = sandbox.run(&["solve", "tiles:10x10", "--timeout=0.05", "--format=json"], &board);
    replay(&sandbox, "tiles:10x10", &board, &run.exits(4).says("time limit").json()[0]);
}

#[test]
fn a_depth_limit_alone_and_all_look_for_no_other_solution() {
    let sandbox = Sandbox::new();
    for more in [&["--max-depth=5"][..], &["--all", "--max-nodes=2000000"]] {
        let arguments = [&["solve", "cube", "-H", "zero", "--format=json"], more].concat();
        let answer = &sandbox.run(&arguments, SUPERFLIP).exits(4).json()[0];
        assert_eq!((&answer["best"], &answer["upper_bound"]), (&Value::Null, &Value::Null));
    }
    assert!(!sandbox.path("tables").exists());
}

#[test]
fn a_long_proof_ends_when_the_bounds_meet_and_an_easy_one_needs_nothing_more() {
    let sandbox = Sandbox::new();
    let easy = &sandbox.json(&["solve", "cube", "-H", "zero"], "R U F D")[0];
    assert_eq!((&easy["best"], &easy["upper_bound"]), (&easy["solution"], &json!(4)));
    assert!(!sandbox.path("tables").exists());

    // With no heuristic, IDA* alone would take a hundred billion nodes.
    let hard = &sandbox.json(&["solve", "cube", "-H", "zero"], "R U F L D B R U F L")[0];
    let fields = ["length", "optimal", "lower_bound"].map(|field| &hard[field]);
    assert_eq!(json!(fields), json!([10, true, 10]));
    assert!(number(hard, "generated") < 1_000_000_000);
}

#[test]
fn a_long_proof_keeps_the_rotation_games_tie_rule() {
    let sandbox = Sandbox::new();
    let boards = scrambles(&sandbox, "rotation", "--count 3 --depth 13");
    let weak = sandbox.json(&["solve", "rotation", "-H", "misplaced"], &boards);
    assert!(weak.iter().all(|answer| number(answer, "generated") > 10_000_000), "{weak:?}");
    assert_eq!(
        column(&weak, "solution"),
        column(&sandbox.json(&["solve", "rotation"], &boards), "solution")
    );
}

#[test]
fn cancelling_gives_the_best_so_far_and_then_the_error() {
    use std::sync::{Arc, OnceLock};

    use patdb::{Event, Input, Method, Monitor, Outcome, Settings, SolveOptions, Store, Toolkit};

    // The board's proof spends hours in one iteration, with few nodes before it.
    let board = scrambles(&Sandbox::new(), "tiles:10x10", "");
    for (puzzle, state, method, outcome) in [
        ("cube", SUPERFLIP, Method::Optimal, Outcome::Limit),
        ("cube", SUPERFLIP, Method::Fast, Outcome::Solved),
        ("tiles:10x10", &board, Method::Optimal, Outcome::Limit),
    ] {
        let own = Arc::new(OnceLock::<Monitor>::new());
        let seen = Arc::clone(&own);
        let monitor = own.get_or_init(|| {
            Monitor::new(move |event| {
                if matches!(event, Event::Best(text) if text.contains("here is one of")) {
                    seen.wait().cancel();
                }
            })
        });
        let (mut settings, mut options) = (Settings::default(), SolveOptions::default());
        settings.store = Some(Store::in_memory().with_monitor(monitor.clone()));
        options.method = method;
        let toolkit = Toolkit::open(puzzle, &settings).unwrap();
        let mut answers = toolkit.solve(Input::state(state), &options).unwrap().into_iter();
        let answer = answers.next().unwrap().unwrap();
        assert!(answer.status == outcome && answer.upper_bound >= Some(20), "{answer:?}");
        assert_eq!(answers.next().unwrap().unwrap_err().to_string(), "interrupted");
        assert!(answers.next().is_none());
    }
}
