//! Cubes as people write them, and the cube under `--moves`, `--metric` and `--only`.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::stickers::{SOLVED, Stickers};
use crate::support::{Sandbox, cases, column, tsv_rows};

const BFS: [&str; 4] = ["solve", "cube", "--method", "bfs"];

fn applied(sandbox: &Sandbox, moves: &str, more: &[&str]) -> Value {
    sandbox.json(&[&["apply", "cube", moves], more].concat(), "").remove(0)
}

fn solved_with(sandbox: &Sandbox, options: &[&str], input: &str) -> Vec<Value> {
    sandbox.json(&[&["solve", "cube", "--memory", "4M"], options].concat(), input)
}

#[test]
fn every_move_turns_the_stickers_of_an_independent_model() {
    let sandbox = Sandbox::new();
    for letter in "U R F D L B Uw Rw Fw Dw Lw Bw M E S x y z".split(' ') {
        let moves = format!("R U F' {letter} D {letter}2 B {letter}' L");
        let expected = Stickers::new(SOLVED).after(&moves).to_string();
        assert_eq!(applied(&sandbox, &moves, &[])["state"], expected, "{moves}");
    }
}

#[test]
#[ignore = "needs PATDB_CASES"]
fn cases_each_known_scramble_gives_its_facelets() {
    let cases = cases();
    for row in tsv_rows(&cases.join("cube/optimal.tsv")) {
        assert_eq!(row[2].parse::<patdb::HeldCube>().unwrap().to_string(), row[0]);
    }
}

#[test]
fn an_algorithm_is_the_solution_of_its_state() {
    let answers = Sandbox::new().json(&BFS, "PLL,Alg\nJb,R' D F2\n");
    assert_eq!((&answers[0]["name"], &answers[0]["solution"]), (&json!("Jb"), &json!("R' D F2")));
}

#[test]
fn the_sample_file_holds_one_cube_in_many_forms() {
    let answers = Sandbox::new().json(&[&BFS[..], &["data/cube/forms.txt"]].concat(), "");
    assert_eq!(column(&answers, "solution"), json!(vec!["F' U R U' R'"; 8]));
}

#[test]
fn what_is_printed_reads_back_in_every_layout_with_its_own_symbols() {
    let sandbox = Sandbox::new();
    for layout in ["urfdlb", "ulfrbd", "net"] {
        let state = applied(&sandbox, "R U2 M", &["--layout", layout])["state"]
            .as_str()
            .unwrap()
            .to_lowercase();
        let back = applied(&sandbox, "M' U2 R'", &["--layout", layout, "--state", &state]);
        assert_eq!(
            (&back["solved"], &back["state"].as_str().unwrap()[..9]),
            (&json!(true), "uuuuuuuuu")
        );
    }
    sandbox
        .run(&["apply", "cube", "R", "--layout", "fbudlr"], "")
        .exits(2)
        .says("urfdlb, ulfrbd or net");
}

#[test]
fn impossible_and_unsolvable_cubes_are_told_apart() {
    let sandbox = Sandbox::new();
    for (swaps, code, says) in [
        (&[(5, 10)][..], 1, "the edge UR is flipped"),
        (&[(8, 9), (8, 20)], 1, "the corner URF is twisted clockwise"),
        (&[(10, 19)], 1, "the edges UR and UF are swapped"),
        (&[(9, 20)], 2, "the corner at URF"),
        (&[(10, 28)], 2, "the edge at UR"),
    ] {
        let mut cube = Stickers::new(SOLVED);
        for &(first, second) in swaps {
            cube.0.swap(first, second);
        }
        sandbox.run(&["solve", "cube"], cube.to_string()).exits(code).says(says);
    }
}

#[test]
fn input_past_the_limits_is_refused_and_the_rest_is_read() {
    let nested = "(".repeat(100_000) + "R" + &")".repeat(100_000);
    let doubling = "[".repeat(60) + "R" + &", U]".repeat(60);
    let run =
        Sandbox::new().run(&BFS, format!("{nested}\n{doubling}\n{}\nF2", "U".repeat(1 << 20)));
    run.exits(2)
        .says("nest more than 100")
        .says("limit of 1000000 moves")
        .says("bare letters")
        .says("F2 (1 move)");
}

#[test]
fn a_pipe_is_answered_line_by_line() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command(&BFS).spawn().unwrap();
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let json = r#"{"scramble": "R U F"}"#;
    for line in ["R", "R U", "R U F2", "R U F D", "a: R U'", "[R, U]", SOLVED, json, "R Q", "oops"]
    {
        let mut answer = String::new();
        input.write_all(format!("{line}\n").as_bytes()).unwrap();
        output.read_line(&mut answer).unwrap();
        assert_eq!(answer.contains("move"), !["R Q", "oops"].contains(&line), "{line}: {answer}");
    }
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn a_seed_always_gives_the_same_cube() {
    let lines = Sandbox::new().json(&["scramble", "cube", "--seed", "1"], "");
    assert_eq!(lines[0]["state"], "LDDFURBDUFDLURURFRRFLRFRRDFFLDBDUFBDBLURLFLLUBBULBBBUD");
}

#[test]
fn the_quarter_turn_metric_counts_a_half_turn_twice() {
    let (sandbox, quarter) = (Sandbox::new(), ["--metric", "quarter"]);
    assert_eq!(
        column(&solved_with(&sandbox, &quarter, "R2 U F2\n[R, U]"), "length"),
        json!([5, 4])
    );
    assert_eq!(applied(&sandbox, "R2 y U", &quarter)["length"], 3);
    let census = sandbox.json(&["census", "cube", "--metric", "quarter", "--max-depth", "4"], "");
    assert_eq!(census[0]["counts"], json!([1, 12, 114, 1068, 10011]));
}

#[test]
fn chosen_moves_solve_what_they_can_and_refuse_the_rest() {
    let sandbox = Sandbox::new();
    let sune = Stickers::new(SOLVED).after("R U R' U R U2 R'").to_string();
    assert_eq!(
        solved_with(&sandbox, &["--moves", "R,U"], &sune)[0]["solution"],
        "R U2 R' U' R U' R'"
    );
    sandbox.run(&["solve", "cube", "--moves", "R,U"], "F").exits(1).says("none of R,U moves it");
    sandbox.run(&["solve", "cube", "--moves", "R2,U"], "R").exits(1).says("no sequence of R2,U");
    sandbox.run(&["solve", "cube", "--moves", "R,x"], "R").exits(2).says("--moves: x");
    let census = sandbox.json(&["census", "cube", "--moves", "R2,U2"], "");
    assert_eq!(census[0]["counts"], json!([1, 2, 2, 2, 2, 2, 1]));
}

#[test]
fn slices_solve_a_cube_whose_centres_have_moved() {
    let (sandbox, moves) = (Sandbox::new(), ["--moves", "M,U"]);
    let cubes = sandbox
        .run(&[&["scramble", "cube", "--count", "5", "--seed", "1"], &moves[..]].concat(), "")
        .stdout;
    let answers = solved_with(&sandbox, &moves, &cubes);
    assert_eq!(answers.len(), 5);
    for (cube, answer) in cubes.lines().zip(answers) {
        let solution = answer["solution"].as_str().unwrap();
        assert!(solution.split(' ').all(|word| word.starts_with(['M', 'U'])), "{solution}");
        assert!(Stickers::new(cube).after(solution).is_solved());
    }
    assert_eq!(solved_with(&sandbox, &["--moves", "M,R,L,U"], "R L'")[0]["length"], 1);
}

#[test]
fn only_solves_just_the_named_pieces() {
    let (sandbox, cross) = (Sandbox::new(), ["--only", "DF,DR,DB,DL"]);
    let scramble = "D2 F' U R2 B L' U2 F R D' B2 L U' F2 R' D B' U L2 F";
    let answers = solved_with(&sandbox, &cross, &format!("{scramble}\nU R U' R'"));
    let Stickers(cube) =
        Stickers::new(SOLVED).after(scramble).after(answers[0]["solution"].as_str().unwrap());
    assert_eq!([28, 30, 32, 34, 16, 25, 43, 52].map(|sticker| cube[sticker]), *b"DDDDRFLB");
    assert_eq!(answers[1]["length"], 0);
    let census = sandbox.json(&[&["census", "cube"], &cross[..]].concat(), "");
    assert_eq!(census[0]["counts"], json!([1, 15, 158, 1394, 9809, 46381, 97254, 34966, 102]));
    sandbox.run(&["solve", "cube", "--only", "DF,XY"], "R").exits(2).says("`XY` is no piece");
}
