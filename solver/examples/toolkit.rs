//! Solves a file and compares two heuristics: `cargo run --release --example toolkit [PUZZLE FILE]`.

use patdb::{CompareOptions, Input, Settings, SolveOptions, Toolkit};

fn main() -> Result<(), patdb::Error> {
    let argument = |place, default: &str| std::env::args().nth(place).unwrap_or(default.to_owned());
    let puzzle = Toolkit::open(&argument(1, "rotation"), &Settings::default())?;
    let file = || Input::files([argument(2, "data/rotation/sample.txt")]);
    for answer in puzzle.solve(file(), &SolveOptions::default())? {
        let answer = answer?;
        println!("{}: {}", answer.index, answer.solution.or(answer.error).unwrap_or_default());
    }
    let mut options = CompareOptions::default();
    options.heuristics = vec!["misplaced".to_owned(), "pdb".to_owned()];
    for trial in puzzle.compare(Some(file()), &options, &mut Err)?.per_heuristic() {
        println!("{} generated {} nodes", trial.heuristic, trial.generated);
    }
    Ok(())
}
