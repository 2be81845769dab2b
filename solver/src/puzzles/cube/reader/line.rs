//! What the text of one line holds: moves, a whole cube, or one row of a picture.

use std::ops::RangeInclusive;

use super::super::facelets::distinct;
use super::super::geometry::{
    CORNER_FACELETS, CORNER_FACES, EDGE_FACELETS, EDGE_FACES, FACELETS, Face,
};
use super::super::moves::Turn;
use super::super::notation;
use super::heading::{COLOUR_WORDS, Heading};
use crate::input::moves::{Sequence, is_prime};
use crate::input::{is_separator, is_space, narrow, nesting, printable};

/// So many symbols are a cube's facelets, give or take some mistakes.
const NEARLY_A_CUBE: RangeInclusive<usize> = 45..=63;
/// So many symbols may be one row of a cube that is written on several lines.
const ROW: RangeInclusive<usize> = 2..=14;
/// No way of writing 54 facelets takes more bytes than this.
const LONGEST_FACELETS: usize = 2048;

/// The slots in the order of Michael Reid's notation, each with its sides in the order given.
const REID: &str = "UF UR UB UL DF DR DB DL FR FL BR BL UFR URB UBL ULF DRF DFL DLB DBR";

const COLOUR_SQUARES: [(char, char); 6] =
    [('⬜', 'W'), ('🟨', 'Y'), ('🟩', 'G'), ('🟦', 'B'), ('🟥', 'R'), ('🟧', 'O')];

pub(super) enum Content {
    /// Nothing, or the border of a picture.
    Blank,
    Moves(Result<Vec<Turn>, String>),
    Facelets(Vec<char>),
    /// Facelets in Kociemba's order, from a form that says where each belongs.
    Pieces(Result<Vec<char>, String>),
    /// Six faces on one line, each after its label.
    Faces(Vec<(Heading, Vec<char>)>),
    /// A few symbols. Only the lines around it can tell whether they are stickers or moves.
    Row {
        symbols: Vec<char>,
        moves: Result<Vec<Turn>, String>,
    },
}

impl Content {
    /// `margin` is the number of characters before `text` on its line.
    pub(super) fn of(text: &str, margin: usize) -> Self {
        let sequence = notation::sequence(text);
        let count = sequence.as_ref().map(|sequence| sequence.moves.len()).ok();
        let moves = sequence
            .map_err(|fault| format!("column {}: {fault}", margin + fault.column))
            .and_then(Sequence::into_scramble);
        if text.len() > LONGEST_FACELETS {
            return Self::Moves(moves);
        }
        if count.is_none()
            && let Some(symbols) = nine_each_of_six_marks(text)
        {
            return Self::Facelets(symbols);
        }
        if text.chars().all(|mark| is_separator(mark) || "+-=_.".contains(mark)) {
            let is_decoration = count.is_some() || !text.contains(['(', '[', ')', ']']);
            return if is_decoration { Self::Blank } else { Self::Moves(moves) };
        }
        let words: Vec<&str> = words(text).collect();
        if count.is_none()
            && let Some(content) =
                reid(&words).map(Self::Pieces).or_else(|| faces(text).map(Self::Faces))
        {
            return content;
        }
        let symbols: Vec<char> = words.iter().flat_map(|word| symbols_of(word)).collect();
        let is_spaced = words.iter().all(|word| word.chars().count() == 1);
        let could_be_stickers = match count {
            Some(count) => is_spaced && count == symbols.len(),
            // A list of faces of rows has three levels of brackets. More can only be groups of moves.
            None => !words.iter().any(|word| is_marked_move(word)) && nesting(text) <= 3,
        };
        if !could_be_stickers {
            return Self::Moves(moves);
        }
        if ROW.contains(&symbols.len()) {
            return Self::Row { symbols, moves };
        }
        let (is_near, kinds) = (NEARLY_A_CUBE.contains(&symbols.len()), distinct(&symbols));
        let digits = symbols.iter().filter(|symbol| symbol.is_ascii_digit()).count();
        let is_facelets = match count {
            // No scramble of this length turns five faces without one prime or half turn.
            Some(_) => is_near && kinds >= 5,
            None if is_near => kinds <= 12,
            // Far from 54, letters among digits are likelier to be mistyped moves such as `R2F2Q2`.
            None => !is_spaced && kinds <= 7 && (digits == 0 || digits == symbols.len()),
        };
        if is_facelets { Self::Facelets(symbols) } else { Self::Moves(moves) }
    }
}

/// Whether a text's words are all of one kind and length, as stickers are and a name among them
/// is not.
pub(super) fn is_even(text: &str) -> bool {
    let mut forms = words(text).map(|word| {
        (symbols_of(word).len(), word.starts_with(|first: char| first.is_ascii_digit()))
    });
    forms.next().is_some_and(|first| forms.all(|form| form == first))
}

/// The facelets of a cube that is written as its twenty pieces, if these words are near to that.
fn reid(words: &[&str]) -> Option<Result<Vec<char>, String>> {
    let is_piece = |word: &&str| {
        matches!(word.len(), 2 | 3)
            && word.bytes().all(|letter| b"URFDLB".contains(&letter.to_ascii_uppercase()))
    };
    let edges = words.iter().filter(|word| word.len() == 2).count();
    if !(16..=24).contains(&words.len()) || edges < 8 || !words.iter().all(is_piece) {
        return None;
    }
    if !words.iter().map(|word| word.len()).eq(REID.split(' ').map(str::len)) {
        let corners = words.len() - edges;
        return Some(Err(format!(
            "found {edges} edges and {corners} corners, but Reid's notation has 12 edges and then 8 \
             corners, in the order {REID}"
        )));
    }
    let slots = (EDGE_FACES.iter().zip(&EDGE_FACELETS).map(|(a, b)| (&a[..], &b[..])))
        .chain(CORNER_FACES.iter().zip(&CORNER_FACELETS).map(|(a, b)| (&a[..], &b[..])));
    let mut stickers: Vec<char> = (0..FACELETS).map(|at| Face::ALL[at / 9].letter()).collect();
    for (faces, facelets) in slots {
        let is_slot = |(slot, _): &(&str, &&str)| {
            slot.len() == faces.len() && faces.iter().all(|face| slot.contains(face.letter()))
        };
        let (slot, piece) = REID.split(' ').zip(words).find(is_slot)?;
        for (face, &facelet) in faces.iter().zip(facelets) {
            stickers[facelet] =
                char::from(piece.as_bytes()[slot.find(face.letter())?].to_ascii_uppercase());
        }
    }
    Some(Ok(stickers))
}

/// The faces of `U: … R: … F: …`, if a line has just six.
fn faces(text: &str) -> Option<Vec<(Heading, Vec<char>)>> {
    let mut parts: Vec<Vec<&str>> =
        text.split([':', '=']).map(|part| words(part).collect()).collect();
    if parts.len() != 7 || parts[0].len() != 1 {
        return None;
    }
    let headings: Vec<Heading> =
        parts[..6].iter_mut().map(|part| Heading::of(part.pop()?)).collect::<Option<_>>()?;
    let symbols =
        parts[1..].iter().map(|part| part.iter().flat_map(|word| symbols_of(word)).collect());
    Some(headings.into_iter().zip(symbols).collect())
}

/// Punctuation is a symbol like any other where the count proves it.
fn nine_each_of_six_marks(text: &str) -> Option<Vec<char>> {
    let marks: Vec<char> = printable(&text.replace(is_space, "")).chars().collect();
    let is_colour = |&symbol: &char| {
        !is_square(symbol) && marks.iter().filter(|&&mark| mark == symbol).count() == 9
    };
    (marks.len() == FACELETS && marks.iter().all(is_colour)).then_some(marks)
}

fn is_square(mark: char) -> bool {
    COLOUR_SQUARES.iter().any(|&(square, _)| square == mark)
}

/// The words between separators. A mark that opens a word is a quote; one that only ends it is a prime.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_quoted = text.trim_start_matches(is_space).starts_with(is_prime);
    text.split(|mark| is_separator(mark) && !is_prime(mark))
        .map(move |word| {
            if is_quoted || word.starts_with(is_prime) { word.trim_matches(is_prime) } else { word }
        })
        .filter(|word| !word.is_empty())
}

fn symbols_of(word: &str) -> Vec<char> {
    if COLOUR_WORDS.iter().any(|colour| word.eq_ignore_ascii_case(colour)) {
        return word.chars().take(1).map(|initial| initial.to_ascii_uppercase()).collect();
    }
    let letter = |mark| {
        COLOUR_SQUARES.iter().find(|pair| pair.0 == mark).map_or(narrow(mark), |pair| pair.1)
    };
    // Some keyboards follow a square with the mark that asks for its coloured form.
    printable(word).chars().filter(|&mark| mark != '\u{fe0f}').map(letter).collect()
}

/// Whether a word has a prime, or is one move with an amount. Stickers look like neither.
fn is_marked_move(word: &str) -> bool {
    word.contains(is_prime) || (word.chars().count() == 2 && notation::sequence(word).is_ok())
}

/// Whether a line starts with words that are mostly moves or facelets.
pub(super) fn has_cube_words(text: &str) -> bool {
    let words: Vec<&str> = words(text).take(64).collect();
    let cube_words = words.iter().filter(|word| is_cube_word(word)).count();
    let is_terse = words.iter().all(|word| word.chars().nth(2).is_none());
    2 * cube_words > words.len()
        || (cube_words > 0 && is_terse)
        || (2 * cube_words == words.len() && words.first().is_none_or(|first| is_cube_word(first)))
}

fn is_cube_word(word: &str) -> bool {
    let is_letter = |mark: char| Turn::from_letter(mark).is_some() || "WGOwgo".contains(mark);
    let is_suffix = |mark: char| mark.is_ascii_digit() || is_prime(mark) || "+-".contains(mark);
    let fitting = word.chars().filter(|&mark| is_letter(mark) || is_suffix(mark)).count();
    let small_letters = word.strip_prefix(char::is_uppercase).unwrap_or_default();
    let is_prose = small_letters.len() > 2 && small_letters.chars().all(char::is_lowercase);
    !is_prose && word.contains(is_letter) && 4 * fitting >= 3 * word.chars().count()
}
