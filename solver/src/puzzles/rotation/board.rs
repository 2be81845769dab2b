//! The board, and its moves in their simple form.
//!
//! ```text
//!         A     B
//!         0     1
//!         2     3
//! H  4  5 6  7  8  9 10  C
//!        11    12
//! G 13 14 15 16 17 18 19 D
//!        20    21
//!        22    23
//!         F     E
//! ```

use std::fmt;

use crate::search::Move;

pub(super) const CELLS: usize = 24;
pub(super) const MOVES: usize = 8;
/// The fewest tokens with which a digit can fill the centre.
pub(super) const FEWEST_TOKENS: u32 = 8;
/// The board is drawn in a square of this side.
pub(super) const SIDE: usize = 7;
/// The two rows of that square, and likewise the two columns, that hold cells.
const RAILS: [usize; 2] = [2, 4];

/// A set of cells, a bit each: where one digit's tokens are.
pub(super) type Mask = u32;

/// The cell at each place of the picture, numbered in reading order.
pub(super) const PICTURE: [[Option<usize>; SIDE]; SIDE] = {
    let (mut picture, mut cell, mut place) = ([[None; SIDE]; SIDE], 0, 0);
    while place < SIDE * SIDE {
        let (row, column) = (place / SIDE, place % SIDE);
        if row == RAILS[0] || row == RAILS[1] || column == RAILS[0] || column == RAILS[1] {
            picture[row][column] = Some(cell);
            cell += 1;
        }
        place += 1;
    }
    picture
};

/// A set of cells under each of the picture's eight turns and reflections.
pub(super) fn images(cells: Mask) -> impl Iterator<Item = Mask> {
    (0..8).map(move |symmetry| {
        let image = |place: usize| {
            let flip = |line: usize, bit: u32| {
                if symmetry >> bit & 1 == 1 { SIDE - 1 - line } else { line }
            };
            let (row, column) = (flip(place / SIDE, 0), flip(place % SIDE, 1));
            let image = if symmetry < 4 { PICTURE[row][column] } else { PICTURE[column][row] };
            Some((cells >> PICTURE[place / SIDE][place % SIDE]? & 1) << image?)
        };
        (0..SIDE * SIDE).filter_map(image).sum()
    })
}

/// Each move's cells, from the end at its letter. The letters go clockwise, two to a side.
pub(super) const LINES: [[usize; SIDE]; MOVES] = {
    let (mut lines, mut place) = ([[0; SIDE]; MOVES], 0);
    while place < MOVES * SIDE {
        let (letter, step) = (place / SIDE, place % SIDE);
        let (mut row, mut column, mut turns) = (step, RAILS[letter % 2], 0);
        while turns < letter / 2 {
            (row, column) = (column, SIDE - 1 - row);
            turns += 1;
        }
        lines[letter][step] = PICTURE[row][column].unwrap();
        place += 1;
    }
    lines
};

/// The eight cells in the middle: the middle three of every line.
pub(super) const CENTRE: Mask = {
    let (mut centre, mut letter) = (0, 0);
    while letter < MOVES {
        centre |= 1 << LINES[letter][2] | 1 << LINES[letter][3];
        letter += 1;
    }
    centre
};

/// The move that undoes `letter`, which is the letter at the other end of its line. Flipping bit 2
/// gives the opposite side, and flipping bit 0 the other letter of that side.
pub(super) const fn inverse(letter: Move) -> Move {
    letter ^ 0b101
}

/// The cells after some moves, or `None` if one is no move. Each shifts its line one place toward
/// its letter, and the head wraps to the far end.
#[inline]
pub(super) fn after<T: Copy>(start: &[T; CELLS], letters: &[Move]) -> Option<[T; CELLS]> {
    // Every solution is replayed here. In a power of two of cells, no index needs a check.
    const ROOM: usize = CELLS.next_power_of_two();
    let mut cells = [start[0]; ROOM];
    cells[..CELLS].copy_from_slice(start);
    for &letter in letters {
        let line = LINES.get(usize::from(letter))?;
        let mut carried = cells[line[0] % ROOM];
        for &cell in line.iter().rev() {
            carried = std::mem::replace(&mut cells[cell % ROOM], carried);
        }
    }
    cells.first_chunk().copied()
}

/// The cells after one move.
pub(super) fn shifted<T: Copy>(cells: &[T; CELLS], letter: usize) -> [T; CELLS] {
    after(cells, &[letter as Move]).expect("the letter is a move")
}

/// A board of the Rotation Game: a digit from 1 to 9 on each of 24 cells, in reading order.
///
/// It parses from any form that `patdb solve rotation` reads, and prints as 24 digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RotationBoard(pub(super) [u8; CELLS]);

impl RotationBoard {
    /// A board with these digits, if all are from 1 to 9.
    pub fn new(cells: [u8; CELLS]) -> Option<Self> {
        cells.iter().all(|digit| (1..=9).contains(digit)).then_some(Self(cells))
    }

    /// The digits, in reading order.
    pub fn cells(&self) -> &[u8; CELLS] {
        &self.0
    }

    /// The digits on the eight centre cells.
    #[inline]
    pub fn centre(&self) -> [u8; 8] {
        // Each side's first line gives a corner of the centre, and the cell beside it.
        std::array::from_fn(|place| self.0[LINES[place / 2 * 2][2 + place % 2]])
    }

    /// The digit that fills the centre, if one does.
    #[inline]
    pub fn solved_digit(&self) -> Option<u8> {
        let centre = self.centre();
        (centre == [centre[0]; 8]).then_some(centre[0])
    }

    /// The board with digits 1 and 2 on these cells, and 3 on the rest.
    pub(super) fn from_masks(ones: Mask, twos: Mask) -> Self {
        Self(std::array::from_fn(|cell| {
            3 - 2 * (ones >> cell & 1) as u8 - (twos >> cell & 1) as u8
        }))
    }

    /// The cells that hold `digit`, found eight at a time.
    #[inline]
    pub(super) fn mask(&self, digit: u8) -> Mask {
        const ONES: u64 = u64::MAX / 255;
        const GATHER: u64 = 0x0102_0408_1020_4080;
        self.0.as_chunks().0.iter().rfold(0, |mask, &cells| {
            // Digits differ by less than 16, so taking that from 16 leaves bit 4 only for a match.
            let differences = u64::from_le_bytes(cells) ^ (ONES * u64::from(digit));
            let matches = (ONES * 16 - differences) >> 4 & ONES;
            mask << 8 | (matches.wrapping_mul(GATHER) >> 56) as Mask
        })
    }

    /// The mask and the tokens of each digit that has enough to fill the centre: at most three.
    #[inline]
    pub(super) fn candidates(&self) -> impl Iterator<Item = (Mask, u32)> {
        let largest = self.0.iter().fold(0, |all, digit| all | digit).min(9);
        (0..largest)
            .map(|below| self.mask(below + 1))
            .map(|mask| (mask, mask.count_ones()))
            .filter(|&(_, tokens)| tokens >= FEWEST_TOKENS)
    }
}

impl fmt::Display for RotationBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spaced = self.0.map(|digit| [b'0' + digit, b' ']);
        f.write_str(String::from_utf8_lossy(spaced.as_flattened()).trim_end())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_geometry_is_that_of_the_problem_statement() {
        assert_eq!(LINES[0], [0, 2, 6, 11, 15, 20, 22]);
        assert_eq!(LINES[2], [10, 9, 8, 7, 6, 5, 4]);
        assert_eq!(LINES[4], [23, 21, 17, 12, 8, 3, 1]);
        assert_eq!(LINES[6], [13, 14, 15, 16, 17, 18, 19]);
        let centre: Vec<_> = (0..CELLS).filter(|cell| CENTRE >> cell & 1 == 1).collect();
        assert_eq!(centre, [6, 7, 8, 11, 12, 15, 16, 17]);
        let mut listed = RotationBoard(std::array::from_fn(|cell| cell as u8)).centre();
        listed.sort_unstable();
        assert_eq!(listed, [6, 7, 8, 11, 12, 15, 16, 17]);
    }

    #[test]
    fn each_inverse_undoes_its_move() {
        let cells: [usize; CELLS] = std::array::from_fn(|cell| cell);
        for letter in 0..MOVES {
            let moved = shifted(&cells, letter);
            assert_ne!(moved, cells);
            assert_eq!(shifted(&moved, inverse(letter as Move).into()), cells);
        }
    }

    #[test]
    fn masks_mark_just_their_digit() {
        let board = RotationBoard(std::array::from_fn(|cell| (cell * 7 % 9 + 1) as u8));
        for (digit, cell) in (1..=9).flat_map(|digit| (0..CELLS).map(move |cell| (digit, cell))) {
            assert_eq!(board.mask(digit) >> cell & 1 == 1, board.0[cell] == digit);
        }
    }
}
