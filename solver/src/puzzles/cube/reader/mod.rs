//! Reads cubes: as moves from the solved cube, as facelets or pieces, or as a picture on several
//! lines.

mod heading;
mod line;
mod picture;
#[cfg(test)]
mod tests;

use heading::Heading;
use line::{Content, has_cube_words, is_even, words};
use picture::{Pictures, Row, from_faces};

use super::facelets::{self, Layout, distinct};
use super::geometry::FACELETS;
use super::held::{FACE_LETTERS, HeldCube};
use super::moves::Turn;
use super::notation;
use crate::input::{
    Column, Entry, Found, Instance, Look, Profile, Progress, Reader, is_space, quote,
};

pub(super) struct CubeReader {
    layout: Layout,
    pictures: Pictures,
    /// A face's heading that waits for its first row, with its line and its text.
    heading: Option<(Heading, u64, String)>,
    /// The last line, if it was a bare face letter.
    letter: Option<char>,
    /// What is to be reached. A scramble starts from the solved cube all the same.
    pub(super) goal: HeldCube,
}

impl CubeReader {
    pub(super) fn new(layout: Layout) -> Self {
        let pictures = Pictures::new(layout);
        Self { layout, pictures, heading: None, letter: None, goal: HeldCube::SOLVED }
    }

    /// Whether symbols that are no moves are a row of a picture, and no name before some moves.
    fn is_picture_row(&self, text: &str, symbols: &[char]) -> bool {
        let is_expected = words(text).nth(1).is_some() && self.pictures.expects(symbols.len());
        let fields: Vec<usize> = text
            .split(['\t', ',', ';', '|'])
            .map(|field| words(field).count())
            .filter(|&count| count > 0)
            .collect();
        let has_length = matches!(symbols.len(), 3 | 9 | 12)
            && distinct(symbols) <= 6
            && fields.iter().all(|&count| count == fields[0]);
        (has_length || is_expected) && is_even(text)
    }

    /// The cube that an entry gives as moves, if its column says that it holds moves.
    fn cube_of_moves(&self, entry: Entry<'_>) -> Option<Result<HeldCube, String>> {
        let turns = match (entry.column, notation::sequence(entry.text)) {
            (Column::Algorithm, Err(fault)) => Err(fault.message),
            (_, Ok(sequence)) if sequence.moves.is_empty() => return None,
            (Column::Algorithm, Ok(sequence)) => {
                let turns = sequence.into_scramble();
                turns.map(|turns| turns.into_iter().rev().map(Turn::inverse).collect())
            }
            (Column::Scramble, Ok(sequence)) if !sequence.may_be_several => Ok(sequence.moves),
            _ => return None,
        };
        let start = if entry.column == Column::Algorithm { self.goal } else { HeldCube::SOLVED };
        Some(turns.map(|turns| start.after(&turns)))
    }
}

/// A scramble of face turns with single spaces. One turn has an amount or a prime, so it is no row.
fn plain_scramble(bytes: &[u8]) -> Option<HeldCube> {
    let (mut cube, mut is_marked) = (HeldCube::SOLVED, false);
    for word in bytes.trim_ascii_end().split(|&byte| byte == b' ') {
        let (letter, quarters) = match *word {
            [letter] => (letter, 1),
            [letter, b'2'] => (letter, 2),
            [letter, b'\''] => (letter, 3),
            _ => return None,
        };
        let face = b"URFDLB".iter().position(|&known| known == letter)?;
        cube = cube.turned(Turn::from_index(face as u16 * 3 + quarters - 1)?);
        is_marked |= quarters > 1;
    }
    is_marked.then_some(cube)
}

impl Reader<HeldCube> for CubeReader {
    fn name(&self) -> String {
        "3x3x3".to_owned()
    }

    fn profile(&self) -> Profile {
        Profile {
            has_moves: true,
            cells: Some(FACELETS),
            sides: Some([3, 3]),
            ..Profile::default()
        }
    }

    fn numbers(&mut self, colours: &[i32]) -> Result<HeldCube, String> {
        let letter = |&colour: &i32| {
            let refusal = || format!("{colour} is no colour of a facelet: expected 0 to 5");
            FACE_LETTERS.get(colour as usize).copied().ok_or_else(refusal)
        };
        facelets::parse(&colours.iter().map(letter).collect::<Result<Vec<_>, _>>()?, self.layout)
    }

    fn look(&self, text: &str) -> Look {
        match Content::of(text, 0) {
            Content::Blank => Look::Prose,
            Content::Moves(Ok(turns)) if turns.is_empty() => Look::Prose,
            Content::Moves(Ok(turns)) if turns.len() == 1 => Look::Move,
            Content::Moves(Ok(_))
            | Content::Row { moves: Ok(_), .. }
            | Content::Pieces(Ok(_))
            | Content::Faces(_) => Look::Whole,
            Content::Facelets(symbols)
                if symbols.len() == FACELETS
                    || symbols.len() > 44 && words(text).count() > 44 && is_even(text) =>
            {
                Look::Whole
            }
            Content::Facelets(_) | Content::Pieces(Err(_)) => Look::Flawed,
            Content::Row { symbols, .. } if self.is_picture_row(text, &symbols) => Look::Part,
            _ if !has_cube_words(text) => Look::Prose,
            _ if text.len() <= 4 && words(text).count() == 1 => Look::Part,
            _ => Look::Flawed,
        }
    }

    fn is_row(&self, text: &str) -> bool {
        let is_digits = text.trim().bytes().all(|byte| (b'0'..=b'6').contains(&byte));
        is_digits && matches!(text.trim().len(), 3 | 9 | 12)
    }

    fn is_part(&self, label: &str, text: &str) -> bool {
        Heading::of(label).is_some()
            && match Content::of(text, 0) {
                Content::Blank => true,
                Content::Row { symbols, .. } => matches!(symbols.len(), 3 | 8..=10),
                _ => false,
            }
    }

    fn progress(&self) -> Progress {
        let is_idle = self.pictures.is_empty() && self.heading.is_none();
        if is_idle { Progress::Idle } else { Progress::InPicture }
    }

    fn line(&mut self, entry: Entry<'_>, found: &mut Found<HeldCube>) {
        let Entry { line, label, text, margin, column } = entry;
        let (name, own_heading) = (label.map(str::to_owned), label.and_then(Heading::of));
        let moves = if column == Column::State { None } else { self.cube_of_moves(entry) };
        let state = match moves.ok_or_else(|| Content::of(text, margin)) {
            Ok(state) => state,
            Err(Content::Blank) => {
                if let Some((heading, label)) = own_heading.zip(name) {
                    self.heading = Some((heading, line, label));
                }
                return;
            }
            Err(Content::Row { symbols, moves }) => {
                let above = self.heading.take().map(|(heading, ..)| heading);
                let row = Row {
                    line,
                    label: name,
                    heading: own_heading.or(above),
                    letter_above: self.letter.take(),
                    is_indented: margin == 0
                        && text.starts_with(|c| is_space(c) || c == ',' || c == ';'),
                    symbols,
                    moves,
                };
                return self.pictures.add(row, found);
            }
            Err(Content::Moves(moves)) => moves.map(|turns| HeldCube::SOLVED.after(&turns)),
            Err(Content::Facelets(symbols)) => facelets::parse(&symbols, self.layout),
            Err(Content::Pieces(symbols)) => {
                symbols.and_then(|symbols| facelets::parse_exactly(&symbols, Layout::Urfdlb))
            }
            Err(Content::Faces(faces)) => from_faces(faces, self.layout),
        };
        self.pictures.close(found);
        if let Some((_, line, label)) = self.heading.take() {
            found.note(line, format!("skipped as a heading: {}", quote(&label)));
        }
        self.letter = text.trim().parse().ok().filter(|&letter| "URFDLB".contains(letter));
        found.instances.push(Instance::new(line, name, state));
    }

    fn finish(&mut self, found: &mut Found<HeldCube>) {
        self.pictures.close(found);
        self.letter = None;
        if let Some((_, line, label)) = self.heading.take() {
            found.push(line, Err(format!("expected facelets after {}", quote(&label))));
        }
    }

    fn shortcut(&self, bytes: &[u8]) -> Option<HeldCube> {
        if self.progress() != Progress::Idle || self.letter.is_some() {
            return None;
        }
        match <&[u8; FACELETS]>::try_from(bytes) {
            Ok(letters) if letters.iter().all(u8::is_ascii_uppercase) => {
                facelets::parse_exactly(&letters.map(char::from), self.layout).ok()
            }
            _ => plain_scramble(bytes),
        }
    }

    fn check_goal(&self, goal: &HeldCube) -> Result<(), String> {
        if goal.cube == self.goal.cube {
            return Ok(());
        }
        let own = if self.goal.is_solved() { "the solved cube" } else { "that of --goal" };
        Err(format!("the goal that is given is not {own}: pass it as --goal, or remove it"))
    }
}
