//! Pins the library's public API: a change that breaks this file breaks users' programs.

use std::time::Duration;

use patdb::{
    Answer, Bound, Builtin, Error, Event, HeldCube, Heuristic, Iteration, Limit, Limits, Monitor,
    Move, NO_WAY, Nodes, Options, Ratio, Rotation, RotationBoard, RubiksCube, Size, Solver, Status,
    Store, TableError, TileBoard, Tiles, Trial, Tws, TwsPosition, compare,
};

// The examples implement `Puzzle`, `Heuristic` and `Space`, and use `Exact` and `Table`.

/// Uses all of a solver, on a state that is two moves from solved in only one way.
fn exercise<P: Builtin>(puzzle: P, spec: &str, state: P::State) {
    let store = Store::in_memory().with_threads(1).with_monitor(Monitor::new(|_: Event<'_>| {}));
    let options = Options::default().heuristic(spec).memory(Size::mib(1)).store(store);
    let solver: Solver<P> = Solver::new(puzzle, &options).unwrap();
    assert_eq!(solver.heuristic(), spec);
    assert!(solver.estimate(&state).unwrap() < NO_WAY);

    let answer: Answer = solver.solve(&state).unwrap();
    let moves: &[Move] = answer.solution().unwrap();
    let puzzle = solver.puzzle();
    assert!(puzzle.is_goal(&puzzle.apply_all(&state, moves).unwrap()));
    assert_eq!((answer.lower_bound, &answer.status), (2, &Status::Solved(moves.to_vec())));
    let Iteration { bound, nodes: Nodes { generated, expanded, .. }, is_complete, .. } =
        *answer.iterations.last().unwrap();
    assert!(bound == 2 && generated >= expanded && !is_complete);
    assert!(answer.time > Duration::ZERO);

    let mut limits = Limits::default();
    assert_eq!(solver.solve_all(&state, limits).unwrap().solutions, [moves]);
    (limits.max_depth, limits.max_nodes, limits.timeout) = (Some(1), None, Some(Duration::MAX));
    assert_eq!(solver.solve_within(&state, limits).unwrap().status, Status::Limit(Limit::Depth));

    let trials: Vec<Trial> = compare(&[solver], &[state], Limits::default()).unwrap();
    let trial @ Trial { heuristic, bytes, build_time, estimates, answers, .. } = &trials[0];
    assert!(heuristic == spec && *bytes > 0 && build_time.is_some());
    assert_eq!((trial.solved(), trial.limited(), trial.pays_after(trial)), (1, 0, None));
    assert_eq!((trial.nodes(), trial.time()), (answers[0].nodes, answers[0].time));
    assert_eq!(trial.mean_h(), estimates[0].map(f64::from));
    assert!(matches!(
        trial.ratio_to(trial),
        Some(Ratio { mean: 1.0, bound: Bound::Exact, interval: None, .. })
    ));
}

#[test]
fn every_puzzle_is_used_through_the_same_few_types() {
    let board: RotationBoard = "111132323132231222312133".parse().unwrap();
    assert_eq!((RotationBoard::new(*board.cells()), board.solved_digit()), (Some(board), None));
    exercise(Rotation, "pdb(0-11)", board);

    exercise(RubiksCube::new(), "pdb(UF,UFR)", "R U".parse::<HeldCube>().unwrap());

    let tiles = Tiles::new(3, 2).unwrap().with_goal("blank-first").unwrap();
    let board: TileBoard = tiles.parse_state("1 2 0 3 4 5").unwrap();
    assert_eq!((board.tiles(), board.blank()), (&[1, 2, 0, 3, 4, 5][..], 2));
    exercise(tiles, "pdb(1-3)", board);

    let definition = "Set A 3 1\nSolved\nEnd\nMove M\nA\n2 1 3\nEnd\nMove N\nA\n1 3 2\nEnd";
    let puzzle: Tws = definition.parse().unwrap();
    let position: TwsPosition = puzzle.parse_state("M N").unwrap();
    exercise(puzzle, "pdb(A)", position);
}

#[test]
fn errors_can_be_told_apart() {
    assert!(matches!("1 2".parse::<RotationBoard>(), Err(Error::Invalid(_))));
    let monitor = Monitor::default();
    monitor.cancel();
    let solver =
        Solver::new(Rotation, &Options::default().store(Store::in_memory().with_monitor(monitor)));
    let answer = solver.unwrap().solve(&"111132323132231222312133".parse().unwrap());
    assert!(matches!(answer, Err(Error::Table(TableError::Cancelled))));
}

#[test]
fn a_solver_with_the_callers_heuristic_can_be_cancelled() {
    struct Zero;

    impl Heuristic<Rotation> for Zero {
        fn name(&self) -> String {
            "zero".to_owned()
        }

        fn estimate(&self, _: &RotationBoard) -> u32 {
            0
        }
    }

    let (monitor, board) = (Monitor::default(), "111132323132231222312133".parse().unwrap());
    let solver = Solver::with_heuristic(Rotation, Zero).with_monitor(monitor.clone());
    assert_eq!(solver.solve(&board).unwrap().lower_bound, 2);
    monitor.cancel();
    assert!(matches!(solver.solve(&board), Err(Error::Table(TableError::Cancelled))));
}
