//! `patdb check`: a planted fault of each kind is caught, and what `solve` prints passes.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, column};

/// The first needs six moves, and the second is unsolvable.
const BOARD: &str = "413726058";
const SWAPPED: &str = "213456780";
/// It needs 31 moves.
const HARDEST: &str = "867254301";

fn check(puzzle: &str, input: &str, answers: Option<&str>) -> Run {
    let sandbox = Sandbox::new();
    let answers = answers.map(|text| format!("--answers={}", sandbox.write("answers", text)));
    let words = ["check", "--format", "json"].into_iter().chain(puzzle.split(' '));
    sandbox.run(&words.chain(answers.as_deref()).collect::<Vec<_>>(), input)
}

fn verdicts(run: &Run) -> Value {
    column(&run.json(), "verdict")
}

#[test]
fn each_kind_of_claim_gets_its_verdict_and_status() {
    for (name, claim, state, verdict, status, says) in [
        ("solution", "UURDDR", BOARD, "shortest", 0, "100%"),
        ("solution", "u u r d d r", BOARD, "shortest", 0, "100%"),
        ("solution", "UURLRDDR", BOARD, "longer", 1, "move 4, `L`, is the first that is wasted"),
        ("solution", "UURDDRLR", BOARD, "longer", 1, "Mean excess, in moves: 2.000"),
        ("solution", "UURDD", BOARD, "wrong", 1, "stands at 1 2 3 4 5 6 7 0 8"),
        ("solution", "UUU", BOARD, "wrong", 1, "move 3, U, would take the blank off"),
        ("solution", "", BOARD, "wrong", 1, "after 0 moves"),
        ("solution", "", "123456780", "shortest", 0, "100%"),
        ("solution", "unsolvable", BOARD, "wrong", 1, "it is solvable"),
        ("solution", "unsolvable", SWAPPED, "valid", 0, "100%"),
        ("length", "6.0", BOARD, "shortest", 0, "100%"),
        ("length", "8", BOARD, "longer", 1, "6 moves will do"),
        ("optimal", "4", BOARD, "wrong", 1, "at least 6"),
        ("length", "4", SWAPPED, "wrong", 1, "it is unsolvable"),
        ("length", "4.5", BOARD, "invalid", 2, "no number of moves"),
        ("h", "4.5", BOARD, "admissible", 0, "h over the distance: 0.750"),
        ("h", "6", BOARD, "admissible", 0, "100%"),
        ("h", "6.01", BOARD, "overestimates", 1, "The worst"),
        ("h", "99", SWAPPED, "admissible", 0, "100%"),
        ("h", "1,000", BOARD, "invalid", 2, "expected a number"),
        ("h", "NaN", BOARD, "unknown", 4, "no answer"),
        ("solution", "#N/A", BOARD, "unknown", 4, "no answer"),
        ("solution", "`UURDDR`", BOARD, "shortest", 0, "Claims read: solution 1, length 0"),
        ("solution", "['Up', 'up', 'Right', 'D', 'D', 'right']", BOARD, "shortest", 0, "100%"),
        ("colour", "red", BOARD, "invalid", 2, "nothing is claimed"),
    ] {
        let run = check("8-puzzle -H manhattan", &format!("state;{name}\n{state};{claim}\n"), None);
        assert_eq!(verdicts(run.exits(status).says(says)), json!([verdict]), "{name} {claim}");
    }
}

#[test]
fn of_several_claims_the_false_one_decides() {
    let rows = [("6", "3"), ("5", "3"), ("6", "7")].map(|(length, h)| {
        format!(r#"{{"state":"{BOARD}","solution":["U","U","R","D","D","R"],"length":{length},"h":{h}}}"#)
    });
    let run = check("8-puzzle", &rows.join("\n"), None);
    assert_eq!(verdicts(run.exits(1)), json!(["shortest", "wrong", "overestimates"]));
    assert_eq!(column(&run.json(), "claimed"), json!([6, 6, 7]));
    assert_eq!(column(&run.json(), "distance"), json!([6, 6, 6]));
}

#[test]
fn the_cells_beside_a_solution_neither_excuse_nor_accuse_it() {
    check("pancake:4", "state,solution,optimal,depth\n3124,3.0 2.0,1,9\n", None).exits(0);
    check("pancake:4", "state,solution,length\n2134,4,timeout\n", None).exits(1);
    check("pancake:4", "state,solution,length\n3124,[],2\n", None).exits(1);
    check("pancake:4", "state,h\n2134,7\n", Some("2\n")).exits(1).says("overestimates");
}

#[test]
fn what_a_limit_leaves_open_is_never_guessed() {
    let solved = Sandbox::new().json(&["solve", "8-puzzle", "--state", HARDEST], "");
    let moves = solved[0]["solution"].as_str().unwrap();
    let table = format!(
        "state,solution,length,h\n{HARDEST},{moves},,\n{HARDEST},,31,\n{HARDEST},,,30\n{HARDEST},,,20\n"
    );
    let puzzle = "8-puzzle -H manhattan --max-depth 22";
    let run = check(puzzle, &table, None);
    assert_eq!(verdicts(run.exits(4)), json!(["valid", "unknown", "unknown", "admissible"]));
    assert_eq!(column(&run.json(), "distance"), json!([null, null, null, null]));
    check(puzzle, &format!("{table}{HARDEST},,9,\n"), None).exits(1);
}

#[test]
fn the_rotation_game_is_held_to_the_judges_tie_rule_and_digit() {
    let sandbox = Sandbox::new();
    let board = "321313212323121332211321\n";
    let tied = sandbox.run(&["scramble", "rotation", "--seed", "1"], "").stdout;
    let all = sandbox.run(&["solve", "rotation", "--all"], &tied).stdout;
    let second: Vec<_> = all.lines().skip(2).take(2).collect();
    for (board, answer, verdict, says) in [
        (board, "CDEFDHBBHF\r\n3\r\n", "shortest", "100%"),
        (board, "CDEFDHBBHF\n2\n", "wrong", "brings 3 to the centre"),
        (board, "CDEFDHBBHF\n", "wrong", "no digit"),
        (&tied, &second.join("\n"), "wrong", "first in dictionary order"),
        ("111111222112211222333333", "No moves needed\n2\n", "shortest", "100%"),
    ] {
        assert_eq!(verdicts(check("rotation", board, Some(answer)).says(says)), json!([verdict]));
    }
}

#[test]
fn whatever_solve_prints_passes_as_answers() {
    let sandbox = Sandbox::new();
    for (puzzle, input) in [
        (
            "rotation",
            "a: 321313212323121332211321\n123456789123456789123456\n111111222112211222333333",
        ),
        ("8-puzzle", "first: 413726058\n213456780\n123456780"),
        ("cube", "first: R U2 F\nR R'\n[R, U]"),
        ("burnt-pancake:3", "-1 2 3\n3 -2 1"),
        ("topspin:8", "3 4 5 6 7 8 1 2\n8 1 3 2 5 4 6 7"),
        ("hanoi:4", "1 1 1 1\n4444"),
        ("data/puzzles/pyraminx.tws", "U L' R"),
    ] {
        for format in ["text", "json", "csv"] {
            let answers = sandbox.run(&["solve", puzzle, "--format", format], input).stdout;
            assert_eq!(
                check(puzzle, input, Some(&answers)).exits(0).json().len(),
                input.lines().count()
            );
        }
    }
}

#[test]
fn answers_that_are_out_of_step_are_refused() {
    let (boards, puzzle) = ("a: 123456708\nb: 123456780\nc: 123456078\n", "8-puzzle -H zero");
    check(puzzle, boards, Some("R\n\nRR\n")).exits(0);
    check(puzzle, boards, Some("a: R (1 move)\nc: RR (2 moves)\n")).exits(2).says("is for `c`");
    check(puzzle, boards, Some("R\nAlready solved\n")).exits(2).says("answers end");
    check(puzzle, boards, Some("R\n\nRR\nU\n")).exits(2).says("more answers");
    check(puzzle, boards, Some("R (2 moves)\n\nRR\n")).exits(1).says("and not 2");
    check(puzzle, boards, Some("(1 move)\n\nRR\n")).exits(1).says("after 0 moves");
    let boards = "123456708\n123456078\n";
    check(puzzle, boards, Some("0: R\n1: RR\n")).exits(0);
    check(puzzle, boards, Some("2: RR\n1: R\n")).exits(2).says("is for instance 2");
    check(puzzle, boards, Some("index;solution\n2;RR\n1;R\n")).exits(2).says("is for instance 2");
    check(puzzle, boards, Some(",\"Solution\"\n0,R\n1,RR\n")).exits(0);
    check(puzzle, boards, Some("[{\"solution\":\"R\"}]")).exits(2).says("one object to a line");
}

#[test]
fn a_solution_is_measured_in_the_moves_that_are_searched() {
    let run = check("cube", "scramble,solution\nM,M'\nR U,y y' U' R'\n", None);
    assert_eq!(column(&run.json(), "claimed"), json!([2, 2]));
    assert_eq!(verdicts(&run), json!(["shortest", "shortest"]));
    // These flips spell a stack, and are no goal for all that.
    check("burnt-pancake:3", "state,solution\n-3 -1 2,3 1 2\n", None).exits(1);
}
