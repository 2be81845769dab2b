//! Towers and moves as people write and see them.

use super::{Hanoi, PEGS, Towers, pegs_of};
use crate::input::{Grid, GridReader, Reader, narrow, pasted_words, quote};
use crate::model::{Notation, Puzzle};

/// A cell is a disc's peg, from 0.
struct PegList([usize; 1]);

impl Grid for PegList {
    type State = Towers;

    fn name(&self) -> String {
        format!("hanoi:{}", self.0[0])
    }

    fn rows(&self) -> &[usize] {
        &self.0
    }

    fn may_run_together(&self) -> bool {
        true
    }

    fn cell(&self, token: &str) -> Result<u8, String> {
        match token.as_bytes() {
            &[peg @ b'1'..=b'4'] => Ok(peg - b'1'),
            _ => Err(format!(
                "{} is no peg: give each disc's, from 1 to 4, the smallest disc first",
                quote(token)
            )),
        }
    }

    fn state(&self, cells: &[u8]) -> Result<Towers, String> {
        Ok(Towers(cells.iter().rfold(0, |bits, &peg| bits << 2 | u64::from(peg))))
    }

    fn check_goal(&self, goal: &Towers) -> Result<(), String> {
        let reason =
            "another goal is given, but this puzzle's has every disc on peg 4: renumber the pegs";
        Hanoi { discs: self.0[0] as u32 }
            .is_goal(goal)
            .then_some(())
            .ok_or_else(|| reason.to_owned())
    }
}

impl Notation for Hanoi {
    fn reader(&self) -> Box<dyn Reader<Towers>> {
        Box::new(GridReader::new(PegList([self.discs as usize])))
    }

    /// Any arrow will do, or none, since a shell takes `>` for its own.
    fn apply_text(&self, towers: &Towers, text: &str) -> Result<(Towers, usize), String> {
        let words: String = pasted_words(text).flat_map(str::chars).map(narrow).collect();
        let pegs: Vec<char> = words.chars().filter(|&c| !"->→".contains(c)).collect();
        pegs.chunks(2).try_fold((*towers, 0), |(towers, done), pair| {
            let named = format!(
                "move {}, {}",
                done + 1,
                quote(&pair.iter().map(char::to_string).collect::<Vec<_>>().join(">"))
            );
            let is_meant = |&next: &_| {
                <[u32; 2]>::from(pegs_of(next)).map(|peg| char::from(b'1' + peg as u8)) == pair
            };
            let next = (0..self.move_count()).find(is_meant);
            let next = next.ok_or_else(|| format!("{named}, is no move: {}", self.move_help()))?;
            let is_empty = self.top(towers, pegs_of(next).0) == u64::BITS;
            let fault =
                if is_empty { "takes from an empty peg" } else { "puts a disc on a smaller one" };
            Ok((self.apply(&towers, next).ok_or_else(|| format!("{named}, {fault}"))?, done + 1))
        })
    }

    fn move_help(&self) -> String {
        "1>4 takes the top disc from peg 1 to peg 4".to_owned()
    }

    fn cells(&self, towers: &Towers) -> Vec<i32> {
        (0..self.discs).map(|disc| towers.peg_of(disc) as i32 + 1).collect()
    }

    /// A line for each peg, with its discs from the bottom up.
    fn draw(&self, towers: &Towers, _colour: bool) -> String {
        let line = |peg: u32| {
            let discs = (0..self.discs).rev().filter(|&disc| towers.peg_of(disc) == peg);
            let discs: Vec<_> = discs.map(|disc| format!(" {}", disc + 1)).collect();
            format!("peg {} |{}\n", peg + 1, discs.concat())
        };
        (0..PEGS).map(line).collect()
    }
}
