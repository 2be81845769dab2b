//! Solves a board of the Rotation Game: `cargo run --release --example solve [BOARD]`.

use patdb::{Options, Puzzle, Rotation, RotationBoard, Solver, Status};

fn main() -> Result<(), patdb::Error> {
    let text = std::env::args().nth(1).unwrap_or("321313212323121332211321".to_owned());
    let board: RotationBoard = text.parse()?;
    // The table is built in the user's cache folder on the first run, and mapped on later ones.
    let solver = Solver::new(Rotation, &Options::default())?;
    match solver.solve(&board)?.status {
        Status::Solved(moves) => println!("{}", Rotation.format_moves(&moves)),
        unsolved => println!("{unsolved:?}"),
    }
    Ok(())
}
