//! Boards and moves as text: reading them, and drawing the board.

use std::str::FromStr;

use super::board::{CELLS, CENTRE, LINES, MOVES, PICTURE, RotationBoard, SIDE, shifted};
use crate::error::Error;
use crate::input::{Column, Grid, GridReader, Reader, is_separator, narrow, quote};
use crate::model::Square;

/// How the judge spells the empty solution.
pub(crate) const NO_MOVES: &str = "No moves needed";

/// The board, for the shared reader.
pub(super) struct Picture;

impl Grid for Picture {
    type State = RotationBoard;

    const ENDS_AT_ZERO: bool = true;

    fn name(&self) -> String {
        "the Rotation Game".to_owned()
    }

    fn rows(&self) -> &[usize] {
        &[2, 2, SIDE, 2, SIDE, 2, 2]
    }

    fn may_run_together(&self) -> bool {
        true
    }

    fn cell(&self, token: &str) -> Result<u8, String> {
        match token.as_bytes() {
            &[digit @ b'1'..=b'9'] => Ok(digit - b'0'),
            [b'0'] => {
                Err("found 0 in a board, but cells hold 1 to 9: a 0 only ends the input".into())
            }
            _ => Err(format!("found {}, but a cell holds one digit from 1 to 9", quote(token))),
        }
    }

    fn state(&self, cells: &[u8]) -> Result<RotationBoard, String> {
        Ok(RotationBoard(std::array::from_fn(|cell| cells[cell])))
    }

    fn check_goal(&self, _goal: &RotationBoard) -> Result<(), String> {
        Err("a goal is given, but the Rotation Game has only its own, eight equal digits in the \
             middle: remove it"
            .to_owned())
    }

    /// The judge's line: 24 digits with single spaces.
    #[inline]
    fn shortcut(&self, bytes: &[u8]) -> Option<RotationBoard> {
        let mut line = [b' '; 2 * CELLS];
        line[..2 * CELLS - 1]
            .copy_from_slice(<&[u8; 2 * CELLS - 1]>::try_from(bytes.trim_ascii_end()).ok()?);
        let pairs = line.as_chunks().0;
        let cells: [u16; CELLS] = std::array::from_fn(|cell| {
            u16::from_le_bytes(pairs[cell]).wrapping_sub(u16::from_le_bytes(*b"1 "))
        });
        let is_plain = cells.into_iter().fold(0, u16::max) < 9;
        is_plain.then(|| RotationBoard(cells.map(|cell| cell as u8 + 1)))
    }
}

impl FromStr for RotationBoard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        <dyn Reader<Self>>::whole(&mut GridReader::new(Picture), text, Column::State)
            .map_err(Error::Invalid)
    }
}

/// Applies letters in either case, run together or apart.
pub(super) fn apply_text(
    board: &RotationBoard,
    text: &str,
) -> Result<(RotationBoard, usize), String> {
    let text = if text.trim() == NO_MOVES { "" } else { text };
    text.chars().filter(|&c| !is_separator(c)).try_fold((*board, 0), |(board, length), c| {
        match narrow(c).to_ascii_uppercase() {
            letter @ 'A'..='H' => {
                Ok((RotationBoard(shifted(&board.0, letter as usize - 'A' as usize)), length + 1))
            }
            _ => Err(format!("{} is no move: the moves are A to H", quote(&c.to_string()))),
        }
    })
}

/// A colour for each digit from 1.
const FILLS: [&str; 9] = [
    "#9ed3f0", "#ffd97a", "#f5a9b8", "#b5e0a5", "#cdb9f2", "#ffbf8a", "#a5e3d8", "#d9d2c3",
    "#e8ef9a",
];

/// The cells, and each move's letter at the end of its line.
pub(super) fn diagram(board: &RotationBoard) -> Vec<Square> {
    let outward = |at: usize| match at {
        0 => 0,
        _ if at == SIDE - 1 => SIDE + 1,
        _ => at + 1,
    };
    let mut squares = Vec::new();
    for (row, column) in (0..SIDE).flat_map(|row| (0..SIDE).map(move |column| (row, column))) {
        let Some(cell) = PICTURE[row][column] else { continue };
        squares.push(Square {
            x: (column + 1) as f32,
            y: (row + 1) as f32,
            label: board.0[cell].to_string(),
            fill: Some(FILLS[usize::from(board.0[cell] - 1)]),
            marked: CENTRE >> cell & 1 == 1,
            cell: Some(cell),
            piece: Some(cell.to_string()),
            moves: None,
        });
        if let Some(letter) = (0..MOVES).find(|&letter| LINES[letter][0] == cell) {
            let label = char::from(b'A' + letter as u8).to_string();
            let (x, y, moves) = (outward(column) as f32, outward(row) as f32, Some(label.clone()));
            squares.push(Square { x, y, label, moves, ..Square::default() });
        }
    }
    squares
}

/// The diagram as text. Colour tells the digits apart, and makes the centre bold.
pub(super) fn draw(board: &RotationBoard, colour: bool) -> String {
    let mut places = vec![vec![" ".to_owned(); SIDE + 2]; SIDE + 2];
    for Square { x, y, label, marked, cell, .. } in diagram(board) {
        let hue = cell.map(|cell| [35, 36, 33, 31, 32, 34][usize::from(board.0[cell] % 6)]);
        places[y as usize][x as usize] = match hue.filter(|_| colour) {
            Some(hue) => format!("\x1b[{};{hue}m{label}\x1b[0m", u8::from(marked)),
            None => label,
        };
    }
    places.iter().map(|row| row.join(" ").trim_end().to_owned() + "\n").collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(2000))]

        #[test]
        fn the_shortcut_agrees_with_the_forgiving_reader(
            cells in proptest::array::uniform24(1..=9u8),
            slip in proptest::option::of((0..47usize, any::<u8>())),
        ) {
            let mut line = RotationBoard(cells).to_string().into_bytes();
            if let Some((place, byte)) = slip {
                line[place] = byte;
            }
            let slowly = String::from_utf8_lossy(&line).parse::<RotationBoard>().ok();
            let quickly = Picture.shortcut(&line);
            prop_assert!(quickly == slowly || quickly.is_none() && slip.is_some());
        }
    }
}
