//! The labels and headings that people give the faces of a cube.

use super::super::geometry::Face;

pub(super) const COLOUR_WORDS: [&str; 6] = ["white", "yellow", "green", "blue", "red", "orange"];

/// What a label says of a face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Heading {
    /// Its side, as `U`, `Top face` and `Up (white)` do.
    Side(Face),
    /// Only its colour, which may be on any side.
    Colour,
    /// Only that it is one, as `Face 3` does.
    Other,
}

impl Heading {
    pub(super) fn of(label: &str) -> Option<Self> {
        const SIDES: [&[&str]; 6] = [
            &["up", "top", "upper"],
            &["right"],
            &["front"],
            &["down", "bottom"],
            &["left"],
            &["back", "rear"],
        ];
        let label = Some(label).filter(|label| label.len() <= 40)?.to_lowercase();
        let (mut side, mut letter, mut colour, mut noun, mut number) = (None, None, 0, 0, 0);
        for word in
            label.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty())
        {
            let named = Face::ALL.into_iter().find(|face| SIDES[face.index()].contains(&word));
            let lettered =
                Face::ALL.into_iter().find(|face| word.chars().eq(face.letter().to_lowercase()));
            match word {
                _ if named.is_some() && side.is_none() => side = named,
                _ if lettered.is_some() && letter.is_none() => letter = lettered,
                _ if COLOUR_WORDS.contains(&word) => colour += 1,
                "w" | "y" | "g" | "o" => colour += 1,
                "face" | "side" | "centre" | "center" => noun += 1,
                "0" | "1" | "2" | "3" | "4" | "5" | "6" => number += 1,
                _ => return None,
            }
        }
        match side.or(letter) {
            _ if colour > 1 || number > noun => None,
            Some(face) => Some(Self::Side(face)),
            None if colour > 0 => Some(Self::Colour),
            None => (number > 0).then_some(Self::Other),
        }
    }
}
