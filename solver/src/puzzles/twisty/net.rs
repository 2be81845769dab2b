//! Draws a puzzle with its faces side by side.

use super::Twisty;
use super::solid::{Piece, place_of};
use crate::model::{PAINTS, painted};

impl Twisty {
    /// `slots` has the pieces of each set, and `position` the label and the twist in each slot.
    pub(super) fn draw(
        &self,
        slots: &[Vec<Piece>],
        position: &[Vec<(u8, u8)>],
        colour: bool,
    ) -> String {
        let gap = if colour { "   " } else { "  " };
        let cell = |face: char, cell: &str| match self.sticker(slots, position, face, cell) {
            None => gap.to_owned(),
            Some(letter) if colour => painted(letter, PAINTS[self.solid.face(letter).paint]),
            Some(letter) => format!("{letter} "),
        };
        let mut text = String::new();
        for band in self.net {
            for row in 0..self.cells.len() {
                for face in band.chars() {
                    let row = if face.is_lowercase() { self.cells.len() - 1 - row } else { row };
                    text.extend(
                        self.cells[row].split(' ').map(|it| cell(face.to_ascii_uppercase(), it)),
                    );
                    text.push(' ');
                }
                text.truncate(text.trim_end_matches(' ').len());
                text.push('\n');
            }
        }
        text
    }

    /// The face on which the sticker in one cell of a face belongs. `None` for a gap.
    fn sticker(
        &self,
        slots: &[Vec<Piece>],
        position: &[Vec<(u8, u8)>],
        face: char,
        cell: &str,
    ) -> Option<char> {
        let mut marks = cell.chars();
        let initial = marks.next().filter(|_| face != ' ')?;
        let set = self.sets.iter().position(|set| set.initial == initial)?;
        let neighbours = self.solid.face(face).neighbours;
        let neighbour = |digit: char| neighbours.chars().nth(digit.to_digit(10)? as usize);
        let faces: Piece = marks.filter_map(neighbour).chain([face]).collect();
        let slot = place_of(&slots[set], &faces)?;
        let (label, twist) = position[set][slot];
        let side = slots[set][slot].iter().position(|&it| it == face)?;
        Some(
            slots[set][usize::from(label)][(side + faces.len() - usize::from(twist)) % faces.len()],
        )
    }
}
