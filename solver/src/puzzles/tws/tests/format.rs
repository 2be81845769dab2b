//! What definitions and scrambles mean, and what is refused.

use super::{census, variant};
use crate::model::Builtin;
use crate::model::Settings;
use crate::model::{Notation, Puzzle, Surveyable};
use crate::puzzles::tws::Tws;
use crate::puzzles::tws::transform::WILD;

const MOVES: &str = "Move M\nA\n2 3 1 4\n1 2 0 0\nEnd\nMove N\nA\n1 2 4 3\nEnd\n";

fn text(goal: &str, more: &str) -> String {
    format!("Set A 4 3\n{goal}\nEnd\n{MOVES}{more}")
}

fn puzzle(goal: &str, more: &str) -> Tws {
    text(goal, more).parse().unwrap()
}

/// The labels from 1, then the orientations.
fn rows(puzzle: &Tws, scramble: &str) -> String {
    let position = puzzle.parse_state(scramble).unwrap();
    let written = |&rank: &u8| puzzle.model.definition.sets[0].labels[usize::from(rank)] + 1;
    let labels: String = position.labels.iter().map(|rank| written(rank).to_string()).collect();
    let twist = |&twist: &u8| if twist == WILD { '?' } else { char::from(b'0' + twist) };
    format!("{labels}/{}", position.twists.iter().map(twist).collect::<String>())
}

#[test]
fn moves_act_as_the_format_says() {
    let plain = puzzle("Solved", "");
    assert_eq!(rows(&plain, "M"), "2314/2010");
    assert_eq!(rows(&plain, "M'"), "3124/2100");
    assert_eq!(rows(&plain, "M N"), "2341/2001");
    assert_eq!(rows(&plain, "N,M"), "2413/2010");
    for (twists, expected) in [("2 0 1 0", "2314/2010"), ("1 2 0 0", "2314/1200")] {
        let more = format!("MoveTransformation T\nA\n1 2 0 3\n{twists}\nEnd");
        assert_eq!(rows(&puzzle("Solved", &more), "T"), expected);
    }
}

#[test]
fn goals_may_be_twisted_wild_or_have_gaps() {
    assert_eq!(rows(&puzzle("Solved\nA\n4 3 2 1\n1 0 0 2", ""), "M"), "3241/2022");
    assert_eq!(rows(&puzzle("StartState\nA\n3 2 1 0\n1 0 0 2", ""), "M"), "3241/2022");
    assert_eq!(rows(&puzzle("Solved\nA\n1 2 3 4\n? 0 0 0", ""), "M"), "2314/20?0");
    assert_eq!(rows(&puzzle("Solved\nA\n1 9 9 4", ""), "M"), "9914/2010");
}

#[test]
fn every_form_of_scramble_gives_the_same_position() {
    let puzzle = puzzle("Solved", "");
    assert_eq!(puzzle.format_state(&puzzle.parse_state("M").unwrap()), "CPOS 5619");
    for scramble in [
        "CPOS 5619",
        "Scramble a\nA\n2 3 1 4\n2 0 1 0\nEnd",
        "ScrambleState a\nA\n1 2 0 3\n2 0 1 0\nEnd",
        "StartState a\n# remark\nA\n1 2 0 3\n2 0 1 0\nEnd",
        "ScrambleAlg a\nM N\n N\nEnd",
    ] {
        assert_eq!(rows(&puzzle, scramble), "2314/2010", "{scramble}");
    }
}

#[test]
fn sequences_are_searched_and_aliases_and_rotations_are_not() {
    let counts = |more| census(&puzzle("Solved", more), u32::MAX).counts;
    for more in ["", "MoveAlias Q M", "MoveAlias Q Pv,N\nMoveSequence Pv M'", "MoveSequence x M N"]
    {
        assert_eq!(counts(more), [1, 3, 4, 6, 6, 3, 1], "{more}");
    }
    assert_eq!(counts("MoveSequence Q M N"), [1, 6, 9, 7, 1]);
    let moves = Settings { moves: Some("M,N,x".to_owned()), ..Settings::default() };
    let named = variant(&text("Solved", "MoveSequence x M N"), &moves);
    assert_eq!(census(&named, u32::MAX).counts, [1, 6, 9, 7, 1]);
    assert!(puzzle("Solved", "MoveSequence x M N").notice().unwrap().contains("not searched: x"));
    assert_eq!(named.notice(), None);
}

#[test]
fn illegal_positions_are_not_entered() {
    let text = "Set A 4 1\nSolved\nEnd\nMove M\nA\n2 3 4 1\nEnd\nMove N\nA\n2 1 3 4\nEnd\n";
    let counts = |text: &str| census(&text.parse().unwrap(), u32::MAX).counts;
    assert_eq!(counts(text), [1, 4, 6, 10, 3]);
    assert_eq!(counts(&format!("{text}Illegal A 1 3")), [1, 3, 3, 3, 3, 3, 2]);
}

#[test]
fn selected_powers_are_single_moves_in_the_quarter_metric() {
    let text = "Set A 12 1\nSolved\nEnd\nMove M\nA\n2 3 4 5 6 7 8 9 10 11 12 1\nEnd";
    let (moves, metric) = (Some("M2".to_owned()), Some("quarter".to_owned()));
    let puzzle = variant(text, &Settings { moves, metric, ..Settings::default() });
    assert_eq!(puzzle.format_moves(&[0, 1]), "M2 M2'");
    assert_eq!(census(&puzzle, u32::MAX).counts, [1, 2, 2, 1]);
    assert_eq!(puzzle.apply_text(&puzzle.goal().unwrap(), "M4 M2' (3 moves)").unwrap().1, 3);
}

#[test]
fn faulty_definitions_are_refused_with_their_line() {
    let end = |more| text("Solved", more);
    for (text, expected) in [
        (String::new(), ":1: the file ends with no goal"),
        ("Set A 2 1\nSet A 3 1".to_owned(), ":2: there is already a set called A"),
        ("Set A 256 1".to_owned(), ":1: found `256`, expected a number of slots from 1 to 255"),
        (text("Solved\nA\n1 ? 3 4", ""), ":4: `?` cannot stand for a piece"),
        (text("Solved\nA\n0 1 2 3", ""), ":4: found `0`, expected a piece from 1"),
        (text("Solved\nA\n1 1 2 2\n? 0 0 0", ""), ":5: only some pieces labelled 1"),
        (text("Solved\nA\n1 9 9 4", "Illegal A 1 2"), ":15: the goal's labels for A have gaps"),
        (end("Move P\nA\n2 2 1 4\nEnd"), ":15: this row is not a permutation: it lacks 3"),
        (end("Move P\nA\n1 2 3\nEnd"), ":15: found 3 numbers, expected 4"),
        (end("Move P\nA\n1 2 3 4\n0 3 0 0\nEnd"), ":16: found `3`, expected an orientation"),
        (end("Move P\nA\nEnd"), ":14: set A has no row"),
        (end("Move P\nA\n1 2 3 4"), ":13: this block is never closed"),
        (end("Move M\nA\n2 1 3 4\nEnd"), ":13: the name M would mean two different moves"),
        (end("Move Mé\nEnd"), ":13: `Mé` is not a name"),
        (end("MoveAlias P Q\nMoveAlias Q P"), ":13: P uses `Q`, which is not defined"),
        (end("Illegal A 1 1"), ":13: this rule forbids the goal"),
        (end("Ignore"), ":13: `Ignore` belongs to ksolve+"),
        ("Set A 2 1\nSolved\nEnd\nMove x\nA\n2 1\nEnd".to_owned(), "mean rotations"),
    ] {
        let error = text.parse::<Tws>().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn faulty_scrambles_are_refused() {
    let puzzle = puzzle("Solved\nA\n1 9 9 4\n1 0 0 0", "");
    for (scramble, expected) in [
        ("Scramble a\nA\n1 5 9 4\nEnd", "the goal has no piece 5"),
        ("Scramble a\nA\n1 1 9 4\nEnd", "found 2 of piece 1 in set A, expected 1"),
        ("Scramble a\nA\n1 9 9 4\n? 0 0 0\nEnd", "piece 1 has an orientation"),
        ("Scramble a\nEnd", "set A is left out"),
        ("ScrambleAlg a\nM", "never closed"),
        ("M X", "`X` is not a move"),
        ("CPOS 561", "found 3 characters after CPOS, expected 4"),
        ("MaxDepth 3", "ksolve+"),
    ] {
        let error = puzzle.parse_state(scramble).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
