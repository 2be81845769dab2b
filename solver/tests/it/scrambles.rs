//! `scramble --as moves`.

use serde_json::Value;

use crate::stickers::{SOLVED, Stickers};
use crate::support::{Sandbox, column, words};

/// Scrambles as moves, of the same states as without them.
fn scrambles(sandbox: &Sandbox, puzzle: &str) -> Vec<(String, String)> {
    let line = format!("scramble {puzzle} --count 5 --seed 7");
    let drawn = sandbox.json(&words(&format!("{line} --as moves")), "");
    assert_eq!(column(&drawn, "state"), column(&sandbox.json(&words(&line), ""), "state"));
    let text = |it: &Value| it.as_str().unwrap().to_owned();
    drawn.iter().map(|it| (text(&it["scramble"]), text(&it["state"]))).collect()
}

#[test]
fn a_cubes_moves_are_few_and_lead_to_its_very_stickers() {
    let sandbox = Sandbox::new();
    for options in [
        "",
        "--metric quarter",
        "--step cross --depth 4",
        "--metric slice --depth 3",
        "--moves M,U",
        "--neutral --auf",
        "--step cross --neutral --moves R,U --depth 2",
    ] {
        for (moves, state) in scrambles(&sandbox, &format!("cube {options}")) {
            assert_eq!(
                Stickers::new(SOLVED).after(&moves).to_string(),
                state,
                "{options}: {moves}"
            );
            assert!(words(&moves).len() <= 21, "{options}: {moves}");
        }
    }
}

#[test]
fn the_moves_lead_from_the_goal_to_the_state_on_every_puzzle() {
    let sandbox = Sandbox::new();
    for puzzle in [
        "2x2x2",
        "2x2x2 --moves R,U2",
        "skewb --goal R",
        "pyraminx",
        "8-puzzle --goal blank-first",
        "pancake:12",
        "burnt-pancake:6",
        "hanoi:5",
        "data/puzzles/2x2x2.tws --only CORNER:1-4",
        "cube --goal F",
    ] {
        for (moves, state) in scrambles(&sandbox, puzzle) {
            let end = sandbox.json(&[&["apply"], &words(puzzle)[..], &[&moves]].concat(), "");
            assert_eq!(end[0]["state"], state, "{puzzle}: {moves}");
        }
    }
}

#[test]
fn a_state_that_is_held_another_way_starts_with_a_rotation() {
    let sandbox = Sandbox::new();
    let drawn = scrambles(&sandbox, "2x2x2 --moves R,L,U --memory 1M");
    assert!(drawn.iter().any(|(moves, _)| moves.starts_with(['x', 'y', 'z'])));
    for (moves, state) in drawn {
        assert_eq!(sandbox.json(&["apply", "2x2x2", &moves], "")[0]["state"], state);
    }
}

#[test]
fn a_ring_is_reached_up_to_its_rotation() {
    let sandbox = Sandbox::new();
    for (moves, state) in scrambles(&sandbox, "topspin:8") {
        let end = sandbox.json(&["apply", "topspin:8", &moves], "");
        assert!(format!("{state} {state}").contains(end[0]["state"].as_str().unwrap()), "{moves}");
    }
}

#[test]
fn the_moves_do_not_depend_on_what_is_built() {
    let sandbox = Sandbox::new();
    for (puzzle, built) in [("2x2x2", "pdb"), ("tiles:4x3", "pdb"), ("cube", "slices")] {
        let before = scrambles(&sandbox, puzzle);
        sandbox.run(&["generate", puzzle, "-H", built], "").exits(0);
        assert_eq!(scrambles(&sandbox, &format!("{puzzle} --threads 1")), before);
    }
}

#[test]
fn many_goals_are_refused_and_no_way_is_a_limit() {
    let sandbox = Sandbox::new();
    sandbox.run(&words("scramble rotation --as moves"), "").exits(2).says("many goals");
    let run = sandbox.run(&words("scramble hanoi:24 --as moves --seed 1 --memory 1K"), "");
    assert_eq!(run.exits(4).says("found no moves").stdout, "");
}

#[test]
fn moves_that_solve_would_not_read_as_their_state_get_a_note() {
    let sandbox = Sandbox::new();
    let scramble =
        |puzzle| sandbox.run(&words(&format!("scramble {puzzle} --as moves --seed 1")), "");
    for puzzle in ["burnt-pancake:3", "8-puzzle", "hanoi:3"] {
        scramble(puzzle).exits(0).says("these moves are for apply");
    }
    assert!(!scramble("2x2x2").exits(0).stderr.contains("for apply"));
    scramble("2x2x2 --depth 0").exits(0).says("scramble 1 has no moves");
}
