//! Tile boards of more than 25 cells.

use patdb::{Builtin, Limits, Options, Puzzle, Solver, Store, Tiles};
use serde_json::json;

use crate::fast::{fast, number, scrambles};
use crate::support::{Sandbox, column};

#[test]
fn any_shape_is_scrambled_drawn_read_back_and_solved() {
    let sandbox = Sandbox::new();
    for shape in ["tiles:10x10", "tiles:2x50", "tiles:13x2", "tiles:9x4 --goal=blank-first"] {
        let board = scrambles(&sandbox, shape, "");
        fast(&sandbox, shape, "--max-nodes=1", &board);
        let puzzle: Vec<_> = shape.split(' ').collect();
        let apply = |state: &str, more| {
            let arguments = [&["apply"], &puzzle[..], &["", "--state", state, more]].concat();
            sandbox.run(&arguments, "").exits(0).stdout.clone()
        };
        let drawing = apply(&board, "--show");
        let grid: Vec<_> = drawing.lines().filter(|line| !line.contains("move")).collect();
        let grid = grid.iter().filter(|&&line| line != board.trim()).copied().collect::<Vec<_>>();
        assert_eq!(apply(&grid.join("\n"), "--quiet"), apply(&board, "--quiet"));
    }
    let board = scrambles(&sandbox, "99-puzzle", "");
    let answer = &fast(&sandbox, "99-puzzle", "", &board)[0];
    assert!(number(answer, "length") < 2 * number(answer, "lower_bound"), "{answer}");
}

#[test]
fn easy_boards_are_solved_optimally_and_counted() {
    let sandbox = Sandbox::new();
    let boards = scrambles(&sandbox, "35-puzzle", "--count 3 --depth 14");
    for way in ["--heuristic=zero", "--heuristic=manhattan", "--heuristic=pdb", "--method=bfs"] {
        let answers = sandbox.json(&["solve", "35-puzzle", way], &boards);
        assert_eq!(column(&answers, "length"), json!([14, 14, 14]));
    }
    let census = &sandbox.json(&["census", "48-puzzle", "--max-depth=4"], "")[0];
    assert_eq!(census["counts"], json!([1, 2, 4, 10, 26]));
    assert_eq!(sandbox.json(&["compare", "35-puzzle", "--seed=1"], "").len(), 2);
}

#[test]
fn what_so_large_a_board_lacks_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run(&["generate", "35-puzzle", "-H", "pdb(1-3)"], "").exits(2).says("at most 25 cells");
    sandbox.run(&["scramble", "tiles:11x10"], "").exits(2).says("limit of 100");
    sandbox.run(&["scramble", "48-puzzle", "--hardest"], "").exits(2).says("too many");
    let tiles: Vec<_> =
        [2, 1].into_iter().chain(3..36).chain([0]).map(|it| it.to_string()).collect();
    sandbox.run(&["solve", "35-puzzle"], tiles.join(" ")).exits(1).says("wrong parity");
    let twice = tiles.join(" ").replace("34", "35");
    sandbox.run(&["solve", "35-puzzle"], twice).exits(2).says("tile 34 is missing");
}

#[test]
fn the_library_has_them_too() {
    let puzzle = Tiles::large(6, 6).unwrap();
    let board = puzzle.parse_state(&scrambles(&Sandbox::new(), "35-puzzle", "")).unwrap();
    let solver = Solver::new(puzzle, &Options::default().store(Store::in_memory())).unwrap();
    let answer = solver.solve_fast(&board, Limits::default()).unwrap();
    let end = solver.puzzle().apply_all(&board, answer.best().unwrap()).unwrap();
    assert!(end.tiles()[..35].is_sorted() && end.blank() == 35);
    assert!(Tiles::new(6, 6).is_err());
}
