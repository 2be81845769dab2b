//! The corners-first method, replayed on an independent model, and its knowledge base.

use serde_json::{Value, json};

use crate::stickers::{SOLVED, Stickers};
use crate::support::{Sandbox, cases, column, root, tsv_rows};

const SOLVE: [&str; 4] = ["solve", "cube", "--method", "corners-first"];
const SCRAMBLE: &str = "D2 F' U R2 B L' U2 F R D' B2 L U' F2 R' D B' U L2 F";

/// Where the side faces start, each with the sticker of its top edge on U and of its bottom edge on D.
const SIDES: [(usize, usize, usize); 4] = [(9, 5, 32), (18, 7, 28), (36, 3, 30), (45, 1, 34)];

/// Whether each stage's goal holds, judged from the stickers alone.
fn goals(Stickers(cube): &Stickers) -> [bool; 8] {
    let has_x =
        |face: usize| [0, 2, 6, 8].iter().all(|corner| cube[face + corner] == cube[face + 4]);
    let on_all_sides = |holds: &dyn Fn(usize) -> bool| SIDES.iter().all(|side| holds(side.0));
    let top_edges = SIDES
        .iter()
        .filter(|&&(side, top, _)| cube[top] == cube[4] && cube[side + 1] == cube[side])
        .count();
    let bottom_edges = SIDES
        .iter()
        .all(|&(side, _, bottom)| cube[bottom] == cube[31] && cube[side + 7] == cube[side]);
    let is_placed = |(left, right): (usize, usize)| {
        let (edge, centres) =
            ([cube[left + 5], cube[right + 3]], [cube[left + 4], cube[right + 4]]);
        edge == centres || edge == [centres[1], centres[0]]
    };
    [
        has_x(0),
        has_x(27),
        on_all_sides(&|side| [2, 6, 8].iter().all(|corner| cube[side + corner] == cube[side])),
        top_edges >= 3,
        bottom_edges,
        top_edges == 4,
        on_all_sides(&|side| cube[side + 4] == cube[side])
            && [(36, 18), (18, 9), (9, 45), (45, 36)].into_iter().all(is_placed),
        Stickers(cube.clone()).is_solved(),
    ]
}

/// Checks every promise about one answer, and returns its length.
fn check(facelets: &str, answer: &Value) -> usize {
    let stages = answer["stages"].as_array().unwrap();
    let moves: Vec<&str> = stages.iter().map(|stage| stage["moves"].as_str().unwrap()).collect();
    assert_eq!((moves.len(), &answer["optimal"]), (8, &json!(false)));
    let mut cube = Stickers::new(facelets);
    for (stage, moves) in moves.iter().enumerate() {
        cube = cube.after(moves);
        assert!(
            goals(&cube)[..=stage].iter().all(|&holds| holds),
            "stage {} of {facelets}",
            stage + 1
        );
        assert_eq!(cube.0[4], facelets.as_bytes()[4], "the top stays on top");
        let letters: Vec<&str> = moves.split_whitespace().map(|word| &word[..1]).collect();
        assert!(letters.windows(2).all(|pair| pair[0] != pair[1]), "{moves} cancels");
    }
    let words: Vec<&str> = moves.iter().flat_map(|moves| moves.split_whitespace()).collect();
    let length = words.iter().filter(|word| !word.starts_with(['x', 'y', 'z'])).count();
    assert_eq!((&answer["solution"], &answer["length"]), (&json!(words.join(" ")), &json!(length)));
    length
}

fn total_length(sandbox: &Sandbox, cubes: &[String]) -> usize {
    let answers = sandbox.json(&SOLVE, cubes.join("\n"));
    assert_eq!(answers.len(), cubes.len());
    cubes.iter().zip(&answers).map(|(cube, answer)| check(cube, answer)).sum()
}

fn built_in_sequences() -> String {
    std::fs::read_to_string(root().join("solver/src/puzzles/cube/corners_first/sequences.txt"))
        .unwrap()
}

#[test]
fn random_cubes_meet_every_stages_goal_with_no_table() {
    let sandbox = Sandbox::new();
    let scrambles = sandbox.json(&["scramble", "cube", "--count", "2000", "--seed", "3"], "");
    let cubes: Vec<String> =
        scrambles.iter().map(|line| line["state"].as_str().unwrap().to_owned()).collect();
    assert!(total_length(&sandbox, &cubes) < 72 * cubes.len());
    assert_eq!(sandbox.json(&["tables", "list"], ""), [Value::Null; 0]);
}

#[test]
fn a_cube_is_solved_as_it_is_held_and_a_solved_one_needs_nothing() {
    let held = ["x", "z' y", "M E", "Rw Fw2"]
        .map(|hold| Stickers::new(SOLVED).after(SCRAMBLE).after(hold).to_string());
    assert!(total_length(&Sandbox::new(), &held) > 0);
    assert_eq!(total_length(&Sandbox::new(), &[SOLVED.to_owned()]), 0);
}

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_with_known_answers_are_solved() {
    let cases = cases();
    let rows = tsv_rows(&cases.join("cube/optimal.tsv"));
    let optimal: usize = rows.iter().map(|row| row[1].parse::<usize>().unwrap()).sum();
    let cubes: Vec<String> = rows.into_iter().map(|mut row| row.swap_remove(0)).collect();
    assert!(total_length(&Sandbox::new(), &cubes) > optimal);
}

#[test]
fn bad_cubes_keep_their_place() {
    let flipped = SOLVED.replacen("UUUUUUUUURR", "UUUUURUUURU", 1);
    let arguments = [&SOLVE[..], &["--format", "json"]].concat();
    let answers = Sandbox::new().run(&arguments, format!("R\n{flipped}\nR Q2\nU")).exits(2).json();
    assert_eq!(column(&answers, "status"), json!(["solved", "unsolvable", "invalid", "solved"]));
}

#[test]
fn the_text_teaches_and_show_draws_every_stage() {
    let run = Sandbox::new().run(&[&SOLVE[..], &["--show", "--state", SCRAMBLE]].concat(), "");
    run.exits(0).says("1. top X: the four top corners").says("matched pair").says("(R E");
    let nets = run.stdout.lines().filter(|line| line.split_whitespace().map(str::len).eq([1; 12]));
    assert_eq!(nets.count(), 3 * 9);
}

#[test]
fn a_users_own_sequence_is_used_where_it_is_cheapest() {
    let sandbox = Sandbox::new();
    let own = built_in_sequences().replace('\n', "\r\n") + "4, 5 big lift: R E2 R'";
    let file = sandbox.write("own.txt", own);
    let cubes = sandbox.run(&["scramble", "cube", "--count", "20", "--seed", "1"], "").stdout;
    let arguments = [&SOLVE[..], &["--sequences", &file]].concat();
    sandbox.run(&arguments, &cubes).exits(0).says("big lift (R E2 R')");
    for (cube, answer) in cubes.lines().zip(&sandbox.json(&arguments, &cubes)) {
        check(cube, answer);
    }
}

#[test]
fn a_knowledge_base_with_a_gap_or_a_wrong_sequence_is_refused() {
    let (sandbox, text) = (Sandbox::new(), built_in_sequences());
    let run_with = |text: String| {
        let file = sandbox.write("own.txt", text);
        sandbox.run(&[&SOLVE[..], &["--sequences", &file]].concat(), "R")
    };
    let gap = run_with(text.replace("\n6  fill back", "\n#").replace("\n6  fill front", "\n#"));
    gap.exits(2).says("stage 6 (last top edge) has a gap").says("       D D D");
    let wrong = run_with(text.replace("R2 U2 R U2 R2", "R2 U2 R U2 R"));
    wrong.exits(2).says("own.txt:").says("`H`, a sequence of stage 2").says("breaks stage 1");
    assert_eq!((gap.stdout, wrong.stdout), (String::new(), String::new()));
}

#[test]
fn play_takes_signed_turns_and_hands_over() {
    let sandbox = Sandbox::new();
    let [before, after] = ["before", "after"].map(|name| sandbox.path(name).display().to_string());
    let script = format!("f+ r-\nM y\nR Q\nU\nundo\nsave {before}\nh\nsave {after}\nquit\n");
    let run = sandbox.run(&["play", "cube", "--state", SCRAMBLE], script);
    run.exits(0).says("nothing was changed").says("8. orient the middle edges").says("Solved in");
    let saved = |path| Stickers::new(std::fs::read_to_string(path).unwrap().trim());
    assert_eq!(saved(&before), Stickers::new(SOLVED).after(SCRAMBLE).after("F R' M y"));
    assert!(saved(&after).is_solved());
}

#[test]
fn apply_replays_a_solution_with_its_slices_and_rotations() {
    let sandbox = Sandbox::new();
    let answer = sandbox.json(&SOLVE, SCRAMBLE).remove(0);
    let applied = sandbox
        .json(&["apply", "cube", answer["solution"].as_str().unwrap(), "--state", SCRAMBLE], "");
    assert_eq!((&applied[0]["solved"], &applied[0]["length"]), (&json!(true), &answer["length"]));
}

#[test]
fn a_hint_stays_with_its_stage_when_the_cube_is_turned_over() {
    let top_x = "R U2 F' L D B2 R' F U' L2 D' B U2 F U' R F";
    let run = Sandbox::new().run(&["play", "cube", "--state", top_x], "hint\nx2\nhint\nz\nhint\n");
    assert_eq!(run.exits(0).stdout.matches("(bottom X: ").count(), 3, "{run:?}");
}
