//! The library, given a move that a puzzle lacks or a state of another puzzle.

use patdb::{
    Builtin, Error, Move, Options, Puzzle, Rotation, RotationBoard, RubiksCube, Solver, Status,
    Store, Tiles, Tws,
};

/// A ring of beads with so many orientations, and the lines of its goal.
fn ring(beads: usize, orientations: u8, goal: &str) -> Tws {
    let slots: String = (2..=beads).map(|slot| slot.to_string() + " ").collect();
    let twists = format!("{} {}", orientations - 1, "0 ".repeat(beads - 1));
    format!("Set A {beads} {orientations}\nSolved\n{goal}End\nMove T\nA\n{slots}1\n{twists}\nEnd")
        .parse()
        .unwrap()
}

fn lacks_the_moves_beyond_its_count<P: Puzzle>(puzzle: &P, state: &P::State) {
    for next in [puzzle.move_count(), Move::MAX] {
        assert_eq!(puzzle.apply(state, next), None);
        assert_eq!(puzzle.apply_all(state, &[next]), None);
        // What these give is not specified, but they must return.
        let _ = puzzle.format_moves(&[next]);
        let _ = (puzzle.may_follow(0, next), puzzle.may_follow(next, 0));
    }
}

#[test]
fn a_move_out_of_range_is_not_legal() {
    let (cube, tiles, ring) = (RubiksCube::new(), Tiles::new(2, 2).unwrap(), ring(4, 1, ""));
    lacks_the_moves_beyond_its_count(&cube, &cube.parse_state("R").unwrap());
    lacks_the_moves_beyond_its_count(&tiles, &tiles.parse_state("1 2 0 3").unwrap());
    lacks_the_moves_beyond_its_count(&ring, &ring.parse_state("T").unwrap());
    let board = RotationBoard::new(std::array::from_fn(|cell| cell as u8 % 3 + 1)).unwrap();
    lacks_the_moves_beyond_its_count(&Rotation, &board);
}

fn refuses<P: Builtin>(puzzle: P, spec: &str, foreign: &P::State, reason: &str) {
    assert!(!puzzle.is_goal(foreign));
    let _ = puzzle.format_state(foreign);
    for next in 0..puzzle.move_count() {
        assert!(puzzle.apply(foreign, next).is_none_or(|after| !puzzle.is_goal(&after)));
    }
    let options = Options::default().heuristic(spec).store(Store::in_memory());
    let solver = Solver::new(puzzle, &options).unwrap();
    let status = solver.solve(foreign).unwrap().status;
    assert!(matches!(&status, Status::Unsolvable(why) if why.contains(reason)), "{status:?}");
    assert!(matches!(solver.estimate(foreign), Err(Error::Invalid(_))));
}

#[test]
fn a_board_of_another_puzzle_is_refused() {
    let large = Tiles::new(5, 5).unwrap();
    let goal: String = (1..25).map(|tile| tile.to_string() + " ").collect();
    let board = large.parse_state(&(goal + "0")).unwrap();
    refuses(Tiles::new(3, 2).unwrap(), "pdb(1-2)", &board, "25 cells");
    let small = Tiles::new(2, 2).unwrap().parse_state("1 2 3 0").unwrap();
    assert!((0..4).all(|next| large.apply(&small, next).is_none()));
    refuses(large, "pdb(1-2)", &small, "4 cells");
}

#[test]
fn a_position_of_another_puzzle_is_refused() {
    let others = [
        ring(3, 2, ""),
        ring(5, 2, ""),
        ring(4, 2, ""),
        ring(4, 9, "A\n1 1 2 2\n8 8 8 8\n"),
        ring(4, 2, "A\n1 1 2 2\n? ? ? ?\n"),
    ];
    for other in others {
        let position = other.parse_state("T").unwrap();
        refuses(ring(4, 2, "A\n1 1 2 2\n"), "pdb", &position, "another puzzle");
    }
}
