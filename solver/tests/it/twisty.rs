//! The 2x2x2, the Skewb and the Pyraminx, and other goals for defined puzzles.

use serde_json::{Value, json};

use crate::stickers::{SOLVED, Stickers};
use crate::support::{Sandbox, column, words};

fn lengths(sandbox: &Sandbox, puzzle: &str, scrambles: &[&str]) -> Value {
    column(&sandbox.json(&words(&format!("solve {puzzle}")), scrambles.join("\n")), "length")
}

/// The stickers of the picture, in reading order.
fn drawn(sandbox: &Sandbox, puzzle: &str, moves: &str) -> String {
    let picture = sandbox.run(&["apply", puzzle, moves, "--show"], "").exits(0).stdout.clone();
    let rows = picture.lines().take_while(|line| !line.starts_with("CPOS"));
    rows.map(|row| row.replace(' ', "")).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_censuses_are_as_published() {
    let counts = |puzzle: &str| {
        Sandbox::new().json(&words(&format!("census {puzzle}")), "")[0]["counts"].to_string()
    };
    assert_eq!(counts("2x2x2"), "[1,9,54,321,1847,9992,50136,227536,870072,1887748,623800,2644]");
    assert_eq!(counts("skewb"), "[1,8,48,288,1728,10248,59304,315198,1225483,1455856,81028,90]");
    assert_eq!(
        counts("pyraminx --moves U,L,R,B"),
        "[1,8,48,288,1728,9896,51808,220111,480467,166276,2457,32]"
    );
}

#[test]
fn they_are_solved_however_they_are_held() {
    let sandbox = Sandbox::new();
    assert_eq!(lengths(&sandbox, "2x2x2", &["R L'", "x y", "L D B", "R L"]), json!([0, 0, 3, 1]));
    assert_eq!(lengths(&sandbox, "2x2x2 --moves R,L,D", &["U", "x U R"]), json!([1, 2]));
    assert_eq!(lengths(&sandbox, "skewb", &["y", "R U y", "x z' L B' U"]), json!([0, 2, 3]));
    assert_eq!(lengths(&sandbox, "pyraminx", &["y", "U u'", "R Lv b l' B"]), json!([0, 2, 3]));
    sandbox.run(&words("solve pyraminx --moves U,L,R,B --state u"), "").exits(1);
}

#[test]
fn their_rotations_draw_no_warning() {
    for puzzle in ["2x2x2", "skewb", "pyraminx"] {
        assert_eq!(Sandbox::new().run(&["apply", puzzle, "R y"], "").exits(0).stderr, "");
    }
}

#[test]
fn the_2x2x2_is_the_corners_of_a_cube() {
    let (sandbox, scramble) = (Sandbox::new(), "R U2 L' F x D B2 y' R' z U F'");
    let Stickers(cube) = Stickers::new(SOLVED).after(scramble);
    let row = |faces: &[usize], row: usize| -> String {
        faces
            .iter()
            .flat_map(|face| [0, 2].map(|it| char::from(cube[9 * face + row + it])))
            .collect()
    };
    let rows = [&[0][..], &[4, 2, 1, 5], &[3]].map(|faces| [row(faces, 0), row(faces, 6)]);
    assert_eq!(drawn(&sandbox, "2x2x2", scramble), rows.as_flattened().join(" "));
    let answer = sandbox.json(&["solve", "2x2x2", "--state", scramble], "");
    let Stickers(end) = Stickers(cube).after(answer[0]["solution"].as_str().unwrap());
    assert!(end.chunks(9).all(|face| [2, 6, 8].iter().all(|&it| face[it] == face[0])));
}

/// A clockwise turn brings the colour on the right of its corner to the left.
#[test]
fn moves_turn_the_corners_that_the_wca_names() {
    let sandbox = Sandbox::new();
    assert_eq!(drawn(&sandbox, "pyraminx", "U"), "FRL FFFRRRLLL LLLLLFFFFFRRRRR DDDDD DDD D");
    assert_eq!(drawn(&sandbox, "pyraminx", "r"), "LFR LLLFFFRRR LLLLLFFFFDFRRRR DDDDR DDD D");
    assert_eq!(drawn(&sandbox, "pyraminx", "l"), "LFR LLLFFFRRR LLLLDLFFFFRRRRR FDDDD DDD D");
    assert_eq!(drawn(&sandbox, "pyraminx", "b"), "LFR LLLFFFRRR RLLLLFFFFFRRRRD DDDDD DDD L");
    // The corner at DRB: D goes to R, R to B, and B to D.
    assert_eq!(
        drawn(&sandbox, "skewb", "R"),
        "UUF UUU UUU LLLFFFRDDRRB LLLFFFDDDRRR ULLFFLDDDRRR DBB BBB BBB"
    );
}

#[test]
fn a_defined_puzzle_reaches_another_goal_with_the_same_tables() {
    let (sandbox, file) = (Sandbox::new(), "data/puzzles/2x2x2.tws");
    for puzzle in [file, "2x2x2"] {
        let answers = sandbox.json(&["solve", puzzle, "--goal", "R U F"], "R U F\nR\nR U F U2 R");
        assert_eq!(column(&answers, "solution"), json!(["", "U F", "R' U2"]));
        let tables =
            |goal: &str| sandbox.json(&words(&format!("generate {puzzle} --memory 9K {goal}")), "");
        assert_eq!(column(&tables("--goal R"), "path"), column(&tables(""), "path"));
    }
    let rows = "alg,goal\nU,R\n";
    assert_eq!(sandbox.json(&["solve", file, "--goal", "R"], rows)[0]["solution"], "U");
    sandbox.run(&["solve", file], rows).exits(2).says("pass it as --goal");
}

#[test]
fn identical_pieces_and_partial_goals_get_tables_of_their_own() {
    let sandbox = Sandbox::new();
    let beads = "Set A 5 1\nSolved\nA\n1 1 2 2 2\nEnd\nMove T\nA\n2 3 4 5 1\nEnd\nMove S\nA\n2 1 3 4 5\nEnd\n";
    let beads = sandbox.write("beads.tws", beads);
    for method in ["optimal", "bfs", "bidirectional", "astar"] {
        let answers =
            sandbox.json(&["solve", &beads, "--goal", "T S", "--method", method], "S\nT S\nT");
        assert_eq!(column(&answers, "length"), json!([2, 0, 1]), "{method}");
    }
    let partial = "data/puzzles/2x2x2.tws --only CORNER:5-8 --goal R";
    assert_eq!(lengths(&sandbox, partial, &["U", "U R", "R F"]), json!([1, 0, 1]));
}
