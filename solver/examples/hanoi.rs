//! A puzzle from outside the crate, the Towers of Hanoi with four pegs, with tables, search and
//! comparison: `cargo run --release --example hanoi`.

use patdb::{Exact, Heuristic, Limits, Move, Puzzle, Solver, Space, Store, Table, compare};

const PEGS: u64 = 4;

/// So many discs, all to be moved to peg 0. A state holds each disc's peg in two bits, the smallest
/// disc lowest. Move `4 × from + to` takes the top disc from one peg to another.
#[derive(Clone, Copy)]
struct Hanoi(u32);

impl Puzzle for Hanoi {
    type State = u64;

    fn name(&self) -> String {
        "hanoi".to_owned()
    }
    fn move_count(&self) -> Move {
        16
    }
    fn apply(&self, &state: &u64, next: Move) -> Option<u64> {
        let (from, to) = (u64::from(next) / PEGS, u64::from(next) % PEGS);
        let top = |peg| (0..self.0).find(|disc| state >> (2 * disc) & 3 == peg);
        let disc = top(from).filter(|&disc| top(to).is_none_or(|under| disc < under))?;
        Some(state ^ (from ^ to) << (2 * disc))
    }
    fn is_goal(&self, &state: &u64) -> bool {
        state == 0
    }
    /// Moving one disc twice running is never needed.
    fn may_follow(&self, last: Move, next: Move) -> bool {
        next / 4 != last % 4
    }
    fn format_state(&self, state: &u64) -> String {
        (0..self.0).map(|disc| char::from(b'a' + (state >> (2 * disc) & 3) as u8)).collect()
    }
    fn write_move(&self, next: Move, text: &mut String) {
        text.extend([next / 4, next % 4].map(|peg| char::from(b'a' + peg as u8)));
    }
}

/// A state is its own index, so the puzzle with fewer discs is its own abstraction.
impl Space for Hanoi {
    fn size(&self) -> u64 {
        PEGS.pow(self.0)
    }
    fn goals(&self, mut visit: impl FnMut(u64)) {
        visit(0);
    }
    fn successors(&self, index: u64, mut visit: impl FnMut(u64, u8)) {
        (0..16).filter_map(|next| self.apply(&index, next)).for_each(|next| visit(next, 1));
    }
    fn predecessors(&self, index: u64, visit: impl FnMut(u64, u8)) {
        self.successors(index, visit);
    }
}

/// A move moves one disc, so the distances of the large discs and of the small ones add up.
struct Split {
    small: u32,
    table: Table,
}

impl Heuristic<Hanoi> for Split {
    fn name(&self) -> String {
        format!("{}, and {} small", self.table.blueprint().pattern, self.small)
    }
    fn estimate(&self, state: &u64) -> u32 {
        let groups = [state >> (2 * self.small), state % PEGS.pow(self.small)];
        groups.iter().filter_map(|&group| self.table.distance(group)).sum()
    }
    fn bytes(&self) -> u64 {
        self.table.blueprint().bytes
    }
}

fn main() -> Result<(), patdb::Error> {
    let (puzzle, store) = (Hanoi(6), Store::in_memory());
    let mut solvers = Vec::new();
    for small in [2, 1, 0] {
        let large = Hanoi(puzzle.0 - small);
        let table = store.table(&Exact::new("hanoi", &format!("{} discs", large.0), large))?;
        solvers.push(Solver::with_heuristic(puzzle, Split { small, table }));
    }
    let all_on_the_last_peg = puzzle.size() - 1;
    for trial in compare(&solvers, &[all_on_the_last_peg], Limits::default())? {
        let moves = trial.answers[0].solution().unwrap_or_default();
        println!("{}: {} nodes, {} moves", trial.heuristic, trial.nodes().generated, moves.len());
        println!("  {}", puzzle.format_moves(moves));
    }
    Ok(())
}
