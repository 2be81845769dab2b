//! `--solutions` and `--all --slack`, held to an enumeration of all sequences.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};

use patdb::{Builtin, Puzzle, Rotation};
use serde_json::{Value, json};

use crate::stickers::{SOLVED, Stickers};
use crate::support::{Sandbox, words};

/// Moves of one axis and different layers commute. Those of one layer merge, unless they are the
/// same move and not too many.
struct Turn {
    name: String,
    axis: usize,
    layer: usize,
}

struct BruteForce<'a, S> {
    turns: Vec<Turn>,
    longest_run: usize,
    separator: &'a str,
    apply: &'a dyn Fn(&S, usize) -> Option<S>,
    is_goal: &'a dyn Fn(&S) -> bool,
}

/// By its length and one of its orders: all the orders of a solution, and whether any passes a goal.
type Classes = BTreeMap<(usize, Vec<usize>), (BTreeSet<String>, bool)>;

impl<S> BruteForce<'_, S> {
    fn walk(
        &self,
        state: &S,
        path: &mut Vec<usize>,
        left: usize,
        has_passed: bool,
        classes: &mut Classes,
    ) {
        let is_goal = (self.is_goal)(state);
        if is_goal {
            let mut sorted = path.clone();
            sorted
                .chunk_by_mut(|&a, &b| self.turns[a].axis == self.turns[b].axis)
                .for_each(<[_]>::sort_unstable);
            let (orders, passes) = classes.entry((path.len(), sorted)).or_default();
            let names: Vec<_> = path.iter().map(|&it| &*self.turns[it].name).collect();
            orders.insert(names.join(self.separator));
            *passes |= has_passed;
        }
        for (next, turn) in self.turns.iter().enumerate().filter(|_| left > 0) {
            let block = path.iter().rev().take_while(|&&it| self.turns[it].axis == turn.axis);
            let run: Vec<_> = block.filter(|&&it| self.turns[it].layer == turn.layer).collect();
            let merges = run.len() == self.longest_run || run.iter().any(|&&it| it != next);
            if let Some(child) = (self.apply)(state, next).filter(|_| !merges) {
                path.push(next);
                self.walk(&child, path, left - 1, has_passed || is_goal, classes);
                path.pop();
            }
        }
    }

    /// Holds both kinds of list to all the solutions of at most `longest` moves.
    fn check(&self, command: &[&str], start: &S, longest: usize) {
        let (sandbox, mut classes) = (Sandbox::new(), Classes::new());
        self.walk(start, &mut Vec::new(), longest, false, &mut classes);
        classes.retain(|_, (_, passes)| !*passes);
        let listed = |options: String| {
            let answer = sandbox.json(&[command, &words(&options)].concat(), "").remove(0);
            serde_json::from_value::<Vec<String>>(answer["solutions"].clone()).unwrap()
        };
        let class_of =
            |text: &String| classes.iter().find(|(_, it)| it.0.contains(text)).expect(text).0;
        let slack = longest - classes.keys().next().unwrap().0;
        assert!(slack > 0 && classes.len() > 2, "{command:?}");

        let all = listed(format!("--all --slack {slack}"));
        let expected: BTreeSet<_> = classes.values().flat_map(|it| &it.0).collect();
        assert_eq!((all.len(), all.iter().collect()), (expected.len(), expected), "{command:?}");
        assert!(all.iter().map(|it| class_of(it).0).is_sorted());

        let best = listed(format!("--solutions {}", classes.len()));
        assert!(best.iter().map(|it| class_of(it).0).is_sorted());
        assert_eq!(
            best.iter().map(class_of).collect::<BTreeSet<_>>(),
            classes.keys().collect(),
            "{command:?}"
        );
    }
}

fn check_cube(options: &str, faces: &str, scramble: &str, stickers: &[usize], longest: usize) {
    let amounts = if options.contains("quarter") { &["", "'"][..] } else { &["", "2", "'"] };
    let turn = |face: char, amount: &str| {
        let layer = "URFDLB".find(face).unwrap();
        Turn { name: format!("{face}{amount}"), axis: layer % 3, layer }
    };
    let turns: Vec<_> =
        faces.chars().flat_map(|face| amounts.iter().map(move |it| turn(face, it))).collect();
    let sources: Vec<_> =
        turns.iter().map(|it| Stickers((0..54).collect()).after(&it.name).0).collect();
    let brute_force = BruteForce::<Vec<u8>> {
        turns,
        longest_run: 4 - amounts.len(),
        separator: " ",
        apply: &|cube, next| Some(sources[next].iter().map(|&it| cube[usize::from(it)]).collect()),
        is_goal: &|cube| stickers.iter().all(|&it| cube[it] == SOLVED.as_bytes()[it]),
    };
    let command = [&["solve", "cube", "--state", scramble], &words(options)[..]].concat();
    brute_force.check(&command, &Stickers::new(SOLVED).after(scramble).0, longest);
}

#[test]
fn the_cubes_lists_are_those_of_a_brute_force() {
    let cross = [28, 25, 32, 16, 34, 52, 30, 43];
    check_cube("--step cross", "URFDLB", "R F' L", &cross, 5);
    check_cube("--step cross --metric quarter --moves R,L,D,U", "RLDU", "R2 D", &cross, 6);
}

#[test]
fn the_rotation_games_lists_are_those_of_a_brute_force() {
    let (puzzle, board) = (Rotation, "111132323132231222312133");
    let lines = [0, 1, 2, 3, 1, 0, 3, 2];
    let turn = |(name, layer): (char, usize)| Turn { name: name.into(), axis: layer / 2, layer };
    let brute_force = BruteForce {
        turns: ('A'..='H').zip(lines).map(turn).collect(),
        longest_run: 3,
        separator: "",
        apply: &|state, next| puzzle.apply(state, next as u16),
        is_goal: &|state| puzzle.is_goal(state),
    };
    brute_force.check(
        &["solve", "rotation", "--state", board],
        &puzzle.parse_state(board).unwrap(),
        7,
    );
}

#[test]
fn the_tiles_lists_are_those_of_a_brute_force() {
    let turn = |(name, axis): (&str, usize)| Turn { name: name.into(), axis, layer: axis };
    let slide = |board: &[u8; 9], next: usize| {
        let (mut board, blank) = (*board, board.iter().position(|&it| it == b'0').unwrap());
        let (row, column) = (blank / 3 + [0, 2, 1, 1][next], blank % 3 + [1, 1, 0, 2][next]);
        ((1..=3).contains(&row) && (1..=3).contains(&column)).then(|| {
            board.swap(blank, 3 * row + column - 4);
            board
        })
    };
    let brute_force = BruteForce {
        turns: [("U", 0), ("D", 0), ("L", 1), ("R", 1)].map(turn).into(),
        longest_run: 3,
        separator: "",
        apply: &slide,
        is_goal: &|board| board == b"123456780",
    };
    brute_force.check(&["solve", "8-puzzle", "--state", "413726058"], b"413726058", 20);
}

#[test]
fn no_slack_is_the_list_of_the_shortest_on_every_puzzle() {
    let sandbox = Sandbox::new();
    for puzzle in [
        "rotation",
        "cube",
        "2x2x2",
        "pyraminx",
        "skewb",
        "8-puzzle",
        "pancake:7",
        "topspin:10",
        "hanoi:4",
    ] {
        let states =
            sandbox.run(&words(&format!("scramble {puzzle} --depth 4 --count 3 --seed 1")), "");
        let lists = |options: &str| {
            let answers =
                sandbox.json(&words(&format!("solve {puzzle} {options}")), &states.exits(0).stdout);
            answers.iter().map(|it| it["solutions"].clone()).collect::<Vec<Value>>()
        };
        assert_eq!(lists("--all --slack 0"), lists("--all"), "{puzzle}");
        assert!(
            lists("--solutions 2").iter().all(|it| it.as_array().unwrap().len() == 2),
            "{puzzle}"
        );
    }
}

#[test]
fn a_list_ends_with_the_solutions_or_at_a_limit_and_keeps_what_it_has() {
    let sandbox = Sandbox::new();
    let solutions =
        |line: &str, code| sandbox.run(&words(line), "").exits(code).json()[0]["solutions"].clone();
    let ring = "solve tiles:2x2 --state 1,2,0,3 --solutions 9 --format json";
    assert_eq!(solutions(ring, 0), json!(["R", "URDLURDLURD"]));
    assert_eq!(
        solutions("solve cube --state R --solutions 9 --max-depth 4 --format json", 0),
        json!(["R'"])
    );
    assert_eq!(
        solutions("solve cube --state R --solutions 9 --max-nodes 500 --format json", 4),
        json!(["R'"])
    );
    assert_eq!(
        solutions("solve cube --step cross --state U --solutions 9 --format json", 0),
        json!([""])
    );
}

#[test]
fn solutions_are_printed_while_the_search_goes_on() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .command(&words("solve cube --state R --solutions 1000000 -H slices"))
        .spawn()
        .unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(first.unwrap().unwrap(), "R' (1 move)");
}
