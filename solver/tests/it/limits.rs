//! `--timeout`, `--memory` and the depth limit hold outside the main search too.

#![cfg(unix)]

use std::fmt::Write;

use serde_json::{Value, json};

use crate::faults::after;
use crate::support::{Run, Sandbox, column};

/// So many switches, each with a move of its own. All the moves commute.
fn switches(count: usize) -> String {
    let mut text = format!("Set S {count} 2\nSolved\nEnd\n");
    for switch in 0..count {
        let row = |cell: fn(usize, usize) -> usize| {
            (0..count).map(|slot| cell(slot, switch).to_string()).collect::<Vec<_>>().join(" ")
        };
        let (slots, flips) = (row(|slot, _| slot + 1), row(|slot, own| (slot == own).into()));
        let name = char::from(b'A' + switch as u8);
        writeln!(text, "Move {name}\nS\n{slots}\n{flips}\nEnd").unwrap();
    }
    text
}

/// The search finds one order of the nine moves at once. Listing all 362,880 takes seconds.
#[test]
fn listing_all_solutions_stops_at_the_time_limit() {
    let sandbox = Sandbox::new();
    let puzzle = sandbox.write("switches.tws", switches(9));
    let arguments =
        ["solve", &puzzle, "-H", "pdb", "--all", "--timeout", "0.05", "--format", "json"];
    let run = sandbox.run(&arguments, "A B C D E F G H I");
    let answer = &run.exits(4).says("time limit").json()[0];
    assert_eq!((&answer["lower_bound"], &answer["solutions"]), (&json!(9), &Value::Null));
}

#[test]
fn a_prediction_is_left_out_at_the_time_limit() {
    let sandbox = Sandbox::new();
    let arguments = ["compare", "rotation", "-H", "pdb", "--random", "1", "--seed", "1"];
    let run =
        sandbox.run(&[&arguments[..], &["--timeout", "0.005", "--format", "json"]].concat(), "");
    assert_eq!(run.exits(0).says("is left out").json()[0]["predicted"], Value::Null);
}

#[test]
fn a_scramble_is_the_same_within_the_memory_or_is_refused() {
    for (puzzle, way, enough) in [
        ("15-puzzle", ["--depth", "24"], "16M"),
        ("data/puzzles/2x2x2.tws", ["--depth", "8"], "4M"),
        ("8-puzzle", ["--hardest", "--count=1"], "1M"),
    ] {
        let scramble = |memory: &[&str]| {
            let arguments = [&["scramble", puzzle, "--seed", "1"][..], &way, memory].concat();
            Sandbox::new().run(&arguments, "")
        };
        assert_eq!(scramble(&["--memory", enough]).exits(0).stdout, scramble(&[]).stdout);
        assert_eq!(scramble(&["--memory", "100K"]).exits(2).says("raise --memory").stdout, "");
    }
}

#[test]
fn no_search_goes_on_for_ever_in_a_circle() {
    let sandbox = Sandbox::new();
    let definition = "Set A 5 1\nSolved\nA\n1 1 2 2 2\nEnd\n\
                      Move P\nA\n5 4 3 2 1\nEnd\nMove Q\nA\n1 5 4 3 2\nEnd\n";
    let puzzle = sandbox.write("ring.tws", definition);
    let run = |way| {
        sandbox.run(&["solve", &puzzle, "--format=json", way], "Scramble s\nA\n1 2 1 2 2\nEnd\n")
    };
    assert_eq!(column(&run("-Hzero").exits(4).json(), "lower_bound"), json!([2001]));
    run("--method=bfs").exits(1).says("no sequence of moves");
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_a_message_and_a_status() {
    let sandbox = Sandbox::new();
    let commands: [&[&str]; 5] = [
        &["census", "15-puzzle"],
        &["census", "cube", "--moves", "R,U,F"],
        &["scramble", "cube", "--moves", "R,U", "--hardest"],
        &["solve", "cube", "--method", "bfs", "--state", "R U F L D B R U F L D B"],
        &["compare", "rotation", "-H", "pdb", "--random", "1000000"],
    ];
    for limit in ["ulimit -d 50000", "ulimit -v 100000"] {
        for arguments in commands {
            let run = Run::of(&mut after(&sandbox, limit, arguments), b"");
            assert!(matches!(run.code, Some(3 | 4)), "{limit}, {arguments:?}: {run:?}");
            run.says("memory");
        }
    }
}
