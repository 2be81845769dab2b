//! Compares a heuristic of your own with patdb's: `cargo run --release --example own_heuristic`.

use patdb::{Heuristic, Limits, Options, Rotation, RotationBoard, Solver, Store, compare};

/// The centre cells that do not hold the centre's commonest digit, times `weight`.
///
/// A move brings one new token into the centre, so with a weight of 1 this never overestimates.
struct Strangers {
    weight: u32,
}

impl Heuristic<Rotation> for Strangers {
    fn name(&self) -> String {
        format!("strangers × {}", self.weight)
    }

    fn estimate(&self, board: &RotationBoard) -> u32 {
        let mut counts = [0; 10];
        for digit in board.centre() {
            counts[usize::from(digit)] += 1;
        }
        self.weight * (8 - counts.into_iter().max().unwrap_or(0))
    }
}

fn main() -> Result<(), patdb::Error> {
    let boards =
        ["321313212323121332211321", "123123123123123123123123", "112233112233112233112233"];
    let boards: Vec<RotationBoard> =
        boards.into_iter().map(str::parse).collect::<Result<_, _>>()?;
    let options = Options::default().store(Store::in_memory());
    for weight in [1, 3] {
        let solvers = [
            Solver::with_heuristic(Rotation, Strangers { weight }),
            Solver::new(Rotation, &options)?,
        ];
        match compare(&solvers, &boards, Limits::default()) {
            Ok(trials) => {
                for trial in &trials {
                    println!("{:<14} {:>9} nodes", trial.heuristic, trial.nodes().generated);
                }
            }
            // The weight of 3 overestimates, and the error shows a board on which it does.
            Err(error) => println!("{error}"),
        }
    }
    Ok(())
}
