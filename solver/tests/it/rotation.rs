//! The Rotation Game, against a naive solver written here.

use std::sync::LazyLock;

use patdb::{Limits, Options, Puzzle, Rotation, RotationBoard, Solver, Store, compare};
use proptest::prelude::*;
use serde_json::json;

use crate::support::{Sandbox, column, seeded_cases};

pub const EASY: &str = "1 1 1 1 3 2 3 2 3 1 3 2 2 3 1 2 2 2 3 1 2 1 3 3";
pub const BLOCKS: &str = "1 1 1 1 1 1 1 1 2 2 2 2 2 2 2 2 3 3 3 3 3 3 3 3";

const CENTRE: [usize; 8] = [6, 7, 8, 11, 12, 15, 16, 17];
const LINES: [[usize; 7]; 4] = [
    [0, 2, 6, 11, 15, 20, 22],
    [1, 3, 8, 12, 17, 21, 23],
    [10, 9, 8, 7, 6, 5, 4],
    [19, 18, 17, 16, 15, 14, 13],
];
const OPPOSITE: [usize; 8] = [5, 4, 7, 6, 1, 0, 3, 2];

fn turn(cells: [u8; 24], letter: usize) -> [u8; 24] {
    let (line, step) = if letter < 4 { (LINES[letter], 1) } else { (LINES[OPPOSITE[letter]], 6) };
    let mut turned = cells;
    (0..7).for_each(|place| turned[line[place]] = cells[line[(place + step) % 7]]);
    turned
}

fn misplaced(cells: &[u8; 24]) -> u32 {
    let wrong = |digit| CENTRE.iter().filter(|&&cell| cells[cell] != digit).count() as u32;
    (1..=3).map(wrong).min().unwrap()
}

/// The textbook's IDA*.
struct Naive<'a> {
    estimate: &'a dyn Fn(&[u8; 24]) -> u32,
    path: Vec<u16>,
    generated: u64,
    expanded: u64,
}

impl Naive<'_> {
    fn solve(cells: [u8; 24], estimate: &dyn Fn(&[u8; 24]) -> u32) -> (Vec<u16>, u64, u64) {
        let mut naive = Naive { estimate, path: Vec::new(), generated: 1, expanded: 0 };
        let mut bound = estimate(&cells);
        while let Err(next) = naive.search(cells, bound) {
            bound = next;
        }
        (naive.path, naive.generated, naive.expanded)
    }

    fn search(&mut self, cells: [u8; 24], bound: u32) -> Result<(), u32> {
        let cost = self.path.len() as u32 + (self.estimate)(&cells);
        if cost > bound {
            return Err(cost);
        } else if misplaced(&cells) == 0 {
            return Ok(());
        }
        self.expanded += 1;
        let (mut next, undo) =
            (u32::MAX, self.path.last().map(|&last| OPPOSITE[usize::from(last)]));
        for letter in (0..8).filter(|&letter| Some(letter) != undo) {
            self.generated += 1;
            self.path.push(letter as u16);
            let Err(cost) = self.search(turn(cells, letter), bound) else { return Ok(()) };
            next = next.min(cost);
            self.path.pop();
        }
        Err(next)
    }
}

static STORE: LazyLock<Store> = LazyLock::new(Store::in_memory);

fn solver(spec: &str) -> Solver<Rotation> {
    Solver::new(Rotation, &Options::default().heuristic(spec).store(STORE.clone())).unwrap()
}

fn boards() -> impl Strategy<Value = RotationBoard> {
    let digits = Just([[1; 8], [2; 8], [3; 8]].concat()).prop_shuffle();
    digits.prop_map(|digits| RotationBoard::new(digits.try_into().unwrap()).unwrap())
}

fn specs() -> impl Strategy<Value = String> {
    let cells =
        prop::sample::subsequence((0..24).map(|cell| cell.to_string()).collect::<Vec<_>>(), 1..24);
    let table = prop_oneof![
        Just("pdb".to_owned()),
        cells.prop_map(|cells| format!("pdb({})", cells.join(",")))
    ];
    let term = prop_oneof![
        Just("misplaced".to_owned()),
        Just("zero".to_owned()),
        table.clone(),
        (table, 1..40).prop_map(|(table, factor)| format!("compress({table},{factor})")),
    ];
    prop::collection::vec(term, 1..3).prop_map(|terms| format!("max({})", terms.join(",")))
}

proptest! {
    #![proptest_config(seeded_cases(16))]

    #[test]
    fn answers_and_counts_are_the_textbooks(board in boards()) {
        let solvers = ["misplaced", "compress(pdb,16)", "pdb(2-21)", "pdb"].map(solver);
        let trials = compare(&solvers, &[board], Limits::default()).unwrap();
        let shortest = Naive::solve(*board.cells(), &misplaced).0;
        prop_assert_eq!(solvers[0].estimate(&board).unwrap(), misplaced(board.cells()));
        for (solver, trial) in solvers.iter().zip(trials) {
            let estimate = |cells: &[u8; 24]| solver.estimate(&RotationBoard::new(*cells).unwrap()).unwrap();
            let (moves, generated, expanded) = Naive::solve(*board.cells(), &estimate);
            prop_assert_eq!(&moves, &shortest);
            prop_assert_eq!(trial.answers[0].solution().unwrap(), moves);
            prop_assert_eq!((trial.nodes().generated, trial.nodes().expanded), (generated, expanded));
        }
    }

    #[test]
    fn no_spec_overestimates(spec in specs(), boards in prop::collection::vec(boards(), 200)) {
        let (tried, exact) = (solver(&spec), solver("pdb"));
        for mut board in boards {
            let moves = exact.solve(&board).unwrap().solution().unwrap().to_vec();
            for (done, &letter) in moves.iter().enumerate() {
                prop_assert!(tried.estimate(&board).unwrap() as usize <= moves.len() - done);
                board = Rotation.apply(&board, letter).unwrap();
            }
            prop_assert_eq!((misplaced(board.cells()), tried.estimate(&board).unwrap()), (0, 0));
        }
    }
}

#[test]
fn the_tables_have_the_known_counts_and_are_proved() {
    let sandbox = Sandbox::new();
    sandbox.json(&["solve", "rotation"], "111111111111222222222333");
    sandbox.json(&["generate", "rotation"], "");
    let tables = sandbox.json(&["tables", "list"], "");
    assert_eq!(column(&tables, "entries"), json!([2_704_156, 735_471, 1_307_504]));
    let counts = [
        "[1820,9464,39168,123312,303096,569338,766457,642192,233796,15475,38]",
        "[1,8,44,208,876,3220,10498,30236,73982,146466,208170,178588,72941,10045,188]",
        "[16,116,596,2596,9700,30912,83564,187740,323764,374352,232368,57888,3876,16]",
    ];
    assert_eq!(column(&tables, "counts").to_string(), format!("[{}]", counts.join(",")));
    sandbox.run(&["tables", "remove", "--puzzle", "rotation"], "").exits(0);
    sandbox.json(&["generate", "rotation", "-H", "max(pdb,compress(pdb(0-15),3))"], "");
    let proofs = sandbox.json(&["tables", "verify", "--prove"], "");
    assert_eq!(column(&proofs, "status"), json!(["proved", "proved"]));
}

#[test]
fn text_is_the_judges_format() {
    let input = format!("{EASY}\n{BLOCKS}\n112212999119923999223333\n0\n");
    let run = Sandbox::new().run(&["solve", "rotation"], input);
    assert_eq!(run.exits(0).stdout, "AC\n2\nDDHH\n2\nNo moves needed\n9\n");
}

#[test]
fn all_solutions_are_listed_in_order_by_every_method() {
    let expected = json!(["DDHH", "DHDH", "DHHD", "HDDH", "HDHD", "HHDD"]);
    for way in [["-H", "pdb"], ["-H", "zero"], ["--method", "bfs"]] {
        let lines =
            Sandbox::new().json(&[&["solve", "rotation", "--all"], &way[..]].concat(), BLOCKS);
        assert_eq!((&lines[0]["solutions"], &lines[0]["solution"]), (&expected, &json!("DDHH")));
    }
}

#[test]
fn the_census_has_the_known_counts() {
    let census = Sandbox::new().json(&["census", "rotation"], "");
    let counts = "[38610,308880,1698840,8030880,33820248,124134840,400278348,1098954804,2316756348,\
                  3172593156,1992066648,312776400,4053576,192]";
    assert_eq!(census[0].to_string(), format!(r#"{{"counts":{counts},"complete":true}}"#));
}

#[test]
fn scrambles_lie_at_their_depth() {
    let sandbox = Sandbox::new();
    let lengths = |arguments: &[&str]| {
        let boards = sandbox.run(&[&["scramble", "rotation"], arguments].concat(), "");
        column(&sandbox.json(&["solve", "rotation"], &boards.exits(0).stdout), "length")
    };
    for depth in [0, 1, 7, 12, 13] {
        assert_eq!(
            lengths(&["--depth", &depth.to_string(), "--count", "20"]),
            json!(vec![depth; 20])
        );
    }
    assert_eq!(lengths(&["--hardest"]), json!(vec![13; 192]));
    sandbox.run(&["scramble", "rotation", "--depth", "14"], "").exits(2).says("hardest need 13");
    sandbox.run(&["scramble", "rotation", "--hardest", "--count", "193"], "").exits(2).says("192");
}

#[test]
fn a_seed_gives_the_same_boards_in_every_release() {
    let sandbox = Sandbox::new();
    let boards = [&[][..], &["--depth", "5"], &["--hardest", "--count", "1"]].map(|arguments| {
        let run = sandbox.run(&[&["scramble", "rotation", "--seed", "7"], arguments].concat(), "");
        run.exits(0).stdout.replace([' ', '\n'], "")
    });
    assert_eq!(
        boards,
        ["321221113333323223122111", "131233221133231222311321", "332121211212333233322111"]
    );
}
