//! `--step`, `--neutral`, `--auf`, `--goal` and `--metric slice` on the cube, held to its stickers.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::stickers::{SOLVED, Stickers};
use crate::support::{Sandbox, column, words};

const CROSS: [usize; 8] = [28, 25, 32, 16, 34, 52, 30, 43];
/// Each edge's stickers: the one on U or D, or else on F or B, comes first.
#[rustfmt::skip]
const EDGES: [[usize; 2]; 12] = [
    [5, 10], [7, 19], [3, 37], [1, 46], [32, 16], [28, 25],
    [30, 43], [34, 52], [23, 12], [21, 41], [50, 39], [48, 14],
];

fn corners(faces: &[usize]) -> Vec<usize> {
    (0..6).flat_map(|face| [0, 2, 6, 8].map(|place| faces[9 * face + place])).collect()
}

/// For each sticker, the side whose centre has its colour.
fn faces(Stickers(colours): &Stickers) -> Vec<usize> {
    let side = |colour: &u8| (0..6).find(|side| colours[9 * side + 4] == *colour).unwrap();
    colours.iter().map(side).collect()
}

fn corners_of_half_turns() -> HashSet<Vec<usize>> {
    let (mut seen, mut pending) = (HashSet::new(), vec![Stickers::new(SOLVED)]);
    while let Some(cube) = pending.pop() {
        if seen.insert(corners(&faces(&cube))) {
            pending.extend(["U2", "R2", "F2", "D2", "L2", "B2"].map(|it| cube.clone().after(it)));
        }
    }
    seen
}

fn is_done(step: &str, cube: &Stickers) -> bool {
    let faces = faces(cube);
    let at_home = |stickers: &[usize]| stickers.iter().all(|&it| faces[it] == it / 9);
    let on_axis = |sticker: usize| faces[sticker] % 3 == sticker / 9 % 3;
    let alike = |stickers: &[usize]| stickers.iter().all(|&it| faces[it] == faces[stickers[0]]);
    let is_good =
        |&[first, second]: &[usize; 2]| faces[first] % 3 != 1 && !faces[second].is_multiple_of(3);
    match step {
        "cross" => at_home(&CROSS),
        "xcross" => at_home(&CROSS) && at_home(&[23, 12, 29, 26, 15]),
        "eo" => EDGES.iter().all(is_good),
        "eoline" => is_done("eo", cube) && at_home(&[28, 25, 34, 52]),
        "eocross" => is_done("eo", cube) && at_home(&CROSS),
        "222" => at_home(&[33, 53, 42, 34, 52, 30, 43, 50, 39]),
        "roux" => {
            at_home(&[39, 41, 42, 43, 44])
                && alike(&[27, 30, 33])
                && alike(&[21, 24])
                && alike(&[50, 53])
        }
        "dr" => (0..9).chain(27..36).chain([21, 23, 48, 50]).all(on_axis),
        "htr" => (0..54).all(on_axis) && corners_of_half_turns().contains(&corners(&faces)),
        "corners" => corners(&faces) == corners(&self::faces(&Stickers::new(SOLVED))),
        _ => unreachable!(),
    }
}

fn text<'a>(answer: &'a Value, field: &str) -> &'a str {
    answer[field].as_str().unwrap()
}

fn lengths(answers: &[Value]) -> Vec<u64> {
    answers.iter().map(|it| it["length"].as_u64().unwrap()).collect()
}

const SCRAMBLES: [&str; 3] = ["R U F2 D' L B' U2", "F L2 D B' R U' M", "x B2 R' D F' U2 L y"];

/// Solves the scrambles, and holds each solution's end to the stickers. Returns the lengths.
fn solve_step(
    sandbox: &Sandbox,
    step: &str,
    options: &str,
    scrambles: &[impl AsRef<str>],
) -> Vec<u64> {
    let input: Vec<_> = scrambles.iter().map(AsRef::as_ref).collect();
    let line = format!("solve cube --memory 8M --step {step} {options}");
    let answers = sandbox.json(&words(&line), input.join("\n"));
    assert_eq!(answers.len(), input.len());
    for (scramble, answer) in input.iter().zip(&answers) {
        let solution = text(answer, "solution");
        let end = Stickers::new(SOLVED).after(scramble).after(solution);
        assert!(is_done(step, &end), "{line}: {scramble} // {solution}");
        let turns = words(solution).into_iter().filter(|it| !it.starts_with(['x', 'y', 'z']));
        assert_eq!(answer["length"], turns.count());
    }
    lengths(&answers)
}

const STEPS: [&str; 10] =
    ["cross", "xcross", "eo", "eoline", "eocross", "222", "roux", "dr", "htr", "corners"];

/// The fewest face turns that finish a step, if that is at most `most`.
fn brute_force(step: &str, cube: &Stickers, most: u64) -> Option<u64> {
    let turns = "U U2 U' R R2 R' F F2 F' D D2 D' L L2 L' B B2 B'".split(' ');
    if is_done(step, cube) {
        return Some(0);
    }
    let within = most.checked_sub(1)?;
    turns
        .filter_map(|turn| brute_force(step, &cube.clone().after(turn), within))
        .min()
        .map(|it| it + 1)
}

#[test]
fn each_step_ends_as_its_stickers_should_and_as_soon_as_it_can() {
    let sandbox = Sandbox::new();
    let short = ["L M2 U R2", "R2 F2 U B", "F D' L", "Rw F2 D"];
    for step in STEPS {
        solve_step(&sandbox, step, "", &SCRAMBLES);
        for (scramble, length) in short.iter().zip(solve_step(&sandbox, step, "", &short)) {
            let found = brute_force(step, &Stickers::new(SOLVED).after(scramble), 3);
            assert_eq!(found, Some(length).filter(|&it| it <= 3), "{step}: {scramble}");
        }
    }
}

#[test]
fn neutral_takes_the_best_of_all_the_ways_to_hold_the_cube() {
    let sandbox = Sandbox::new();
    let holds = ["", "x", "x2", "x'", "z", "z'"]
        .map(|top| ["", "y", "y2", "y'"].map(|it| format!("{top} {it}")));
    let steps = STEPS.map(|step| (step, "")).into_iter().filter(|it| it.0 != "htr");
    for (step, options) in steps.chain([("cross", "--moves R,U,F,L,B"), ("roux", "--metric slice")])
    {
        let scramble = "R U F2 D' L B'";
        let held: Vec<_> =
            holds.as_flattened().iter().map(|hold| format!("{scramble} {hold}")).collect();
        let best = solve_step(&sandbox, step, options, &held).into_iter().min().unwrap();
        assert_eq!(
            solve_step(&sandbox, step, &format!("{options} --neutral"), &[scramble]),
            [best],
            "{step}"
        );
    }
}

#[test]
fn a_roux_block_ignores_the_centres_of_the_m_slice() {
    let sandbox = Sandbox::new();
    assert_eq!(solve_step(&sandbox, "roux", "", &["M", "Rw2 U M'", "M F", "E"]), [0, 0, 1, 1]);
    assert_eq!(solve_step(&sandbox, "roux", "--moves R,U,M,Rw,F", &["M U F", "M2"]), [1, 0]);
}

fn census(options: &str, counts: &str) {
    let counts: Vec<u64> = counts.split(' ').map(|it| it.parse().unwrap()).collect();
    let found = Sandbox::new().json(&words(&format!("census cube --step {options}")), "");
    assert_eq!(found[0], json!({"counts": counts, "complete": true}), "{options}");
}

#[test]
fn the_small_censuses_are_as_published() {
    census("cross", "1 15 158 1394 9809 46381 97254 34966 102");
    census("eo", "1 2 25 202 620 900 285 13");
    census("eoline", "1 9 91 851 6831 41703 130239 88683 1927 1");
    census("222", "1 9 90 852 7169 44182 131636 68940 561");
    census("roux", "1 12 132 1406 14099 122279 797145 2638638 1715068 33460");
    census("htr --moves U,D,R2,L2,F2,B2", "1 2 9 36 124 530 1806 3732 5158 7070 7218 3202 488 24");
}

#[test]
#[ignore = "counts two billion states"]
fn the_large_censuses_are_as_published() {
    census("xcross", "1 15 172 1950 21535 220368 1989591 13431990 40963892 16325184 36022");
    census("eocross", "1 15 178 1982 21041 204732 1645039 8477633 12917628 1061851 140");
    census(
        "corners",
        "1 18 243 2874 28000 205416 1168516 5402628 20776176 45391616 15139616 64736",
    );
    census(
        "dr",
        "1 4 50 592 7156 87236 1043817 12070278 124946368 821605960 1199128738 58202444 476",
    );
}

#[test]
fn scrambles_of_a_step_need_just_their_depth() {
    let sandbox = Sandbox::new();
    for options in
        ["cross", "cross --neutral", "eo --metric slice", "roux", "htr --moves U,D,R2,L2,F2,B2"]
    {
        let command = |name: &str| format!("{name} cube --memory 8M --step {options}");
        let states =
            sandbox.run(&words(&(command("scramble") + " --depth 3 --count 4 --seed 1")), "");
        let answers = sandbox.json(&words(&command("solve")), &states.exits(0).stdout);
        assert_eq!(lengths(&answers), [3; 4], "{options}");
    }
}

#[test]
fn heuristics_are_compared_on_a_set_of_goals() {
    let line = "compare cube --step cross --neutral -H pdb -H zero --random 3 --depth 3 --seed 1";
    assert_eq!(column(&Sandbox::new().json(&words(line), ""), "mean_length"), json!([3.0, 3.0]));
}

#[test]
fn the_pll_cases_have_their_published_lengths_with_a_free_last_turn() {
    let answers =
        Sandbox::new().json(&words("solve cube data/cube/pll.csv --auf --memory 32M"), "");
    let groups = [
        ("Aa Ab H Ua Ub", 9),
        ("Ja Jb T", 10),
        ("Ga Gb Gc Gd Z", 12),
        ("F Na Nb Ra Rb Y", 13),
        ("E V", 14),
    ];
    assert_eq!(answers.len(), 21);
    for answer in &answers {
        let group = groups.iter().find(|it| words(it.0).contains(&text(answer, "name"))).unwrap();
        assert_eq!(answer["length"], group.1, "{answer}");
    }
}

#[test]
fn a_free_last_turn_is_in_the_solution_and_not_in_its_length() {
    let sandbox = Sandbox::new();
    let answers = sandbox.json(&words("solve cube --auf"), "U R\nU2\nR U");
    assert_eq!(column(&answers, "solution"), json!(["R' U'", "U2", "U' R'"]));
    assert_eq!(lengths(&answers), [1, 0, 2]);
    let claims = "state,solution\nU R,R' U'\nR U,U' R'";
    let verdicts = sandbox.json(&words("check cube --auf"), claims);
    assert_eq!(column(&verdicts, "verdict"), json!(["shortest", "shortest"]));
}

#[test]
fn a_slice_turn_counts_as_one_move_in_its_metric() {
    let scrambles = ["M2 U M2 U2 M2 U M2", "M E S", "R L'"];
    let answers = Sandbox::new().json(&words("solve cube --metric slice"), scrambles.join("\n"));
    assert_eq!(lengths(&answers), [7, 3, 1]);
    for (scramble, answer) in scrambles.iter().zip(&answers) {
        assert!(Stickers::new(SOLVED).after(scramble).after(text(answer, "solution")).is_solved());
    }
}

#[test]
fn a_pattern_is_reached_with_the_usual_tables() {
    let (sandbox, pattern) = (Sandbox::new(), "U2 D2 R2 L2 F2 B2");
    let goal = Stickers::new(SOLVED).after(pattern);
    for written in [pattern, &goal.to_string()] {
        let answers =
            sandbox.json(&["solve", "cube", "--goal", written], format!("{SOLVED}\n{pattern} R F"));
        assert_eq!(lengths(&answers), [6, 2]);
        assert_eq!(Stickers::new(SOLVED).after(text(&answers[0], "solution")), goal);
    }
    let tables =
        |goal: &[&str]| sandbox.json(&[&["generate", "cube", "-H", "slices"], goal].concat(), "");
    assert_eq!(column(&tables(&["--goal", pattern]), "path"), column(&tables(&[]), "path"));
    sandbox.run(&words("solve cube --moves R,U --goal F --state R"), "").exits(1).says("--goal");
}

#[test]
fn goals_that_make_no_sense_are_refused() {
    let sandbox = Sandbox::new();
    for (options, reason) in [
        ("--step f2l", "expected one of cross"),
        ("--step cross --only UF", "cannot go with --only"),
        ("--goal Q", "--goal: "),
        ("--only UF --auf", "--auf needs"),
        ("--step cross --moves R,U --neutral --method bfs", "the same --moves"),
    ] {
        sandbox.run(&words(&format!("solve cube --state R {options}")), "").exits(2).says(reason);
    }
}
