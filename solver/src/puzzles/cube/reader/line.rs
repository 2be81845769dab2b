//! What one line of input holds: a label, and then moves, facelets or one row of a picture.

use std::ops::RangeInclusive;

use super::super::facelets::distinct;
use super::super::geometry::{FACELETS, Face};
use super::super::moves::Turn;
use super::super::notation::{self, is_prime};
use crate::input::{is_separator, is_space, narrow, nesting, printable, quote};

/// So many symbols are a cube's facelets, give or take some mistakes.
const NEARLY_A_CUBE: RangeInclusive<usize> = 45..=63;
/// So many symbols may be one row of a cube that is written on several lines.
const ROW: RangeInclusive<usize> = 2..=14;
/// No way of writing 54 facelets takes more bytes than this.
const LONGEST_FACELETS: usize = 2048;

const COLOUR_WORDS: [&str; 6] = ["white", "yellow", "green", "blue", "red", "orange"];
const COLOUR_SQUARES: [(char, char); 6] =
    [('⬜', 'W'), ('🟨', 'Y'), ('🟩', 'G'), ('🟦', 'B'), ('🟥', 'R'), ('🟧', 'O')];

pub(super) struct Line<'a> {
    pub(super) label: Option<&'a str>,
    /// What follows the label.
    pub(super) body: &'a str,
    pub(super) content: Content,
}

pub(super) enum Content {
    /// Nothing, a comment, or the border of a picture.
    Blank,
    Moves(Result<Vec<Turn>, String>),
    Facelets(Vec<char>),
    /// A few symbols. Only the lines around it can tell whether they are stickers or moves.
    Row {
        symbols: Vec<char>,
        moves: Result<Vec<Turn>, String>,
    },
}

impl<'a> Line<'a> {
    pub(super) fn read(text: &'a str) -> Self {
        let text = text.find("//").map_or(text, |comment| &text[..comment]);
        let (label, skipped) = label_of(text).map_or((None, 0), |(label, end)| (Some(label), end));
        let mut body = &text[skipped..];
        if let Some(label) = label {
            if label.matches('"').count() % 2 == 1 {
                body = body.trim_end().strip_suffix('"').unwrap_or(body);
            }
            // A timer may put the date after the scramble.
            body = body.find(" @").map_or(body, |date| &body[..date]);
        }
        let content = match (content_of(body, text[..skipped].chars().count()), label) {
            (Content::Blank, Some(label)) => {
                Content::Moves(Err(format!("expected moves or facelets after {}", quote(label))))
            }
            (content, _) => content,
        };
        Self { label, body, content }
    }

    /// Whether this is a cube or a try at one, and so no title.
    pub(super) fn resembles_cube(&self) -> bool {
        match &self.content {
            Content::Blank
            | Content::Facelets(_)
            | Content::Moves(Ok(_))
            | Content::Row { moves: Ok(_), .. } => true,
            Content::Row { symbols, .. }
                if matches!(symbols.len(), 3 | 9) && distinct(symbols) <= 6 =>
            {
                true
            }
            Content::Row { .. } | Content::Moves(Err(_)) => has_cube_words(self.body),
        }
    }
}

/// `margin` is the number of characters before `text` on its line.
fn content_of(text: &str, margin: usize) -> Content {
    let moves =
        notation::parse(text).map_err(|error| format!("column {}: {error}", margin + error.column));
    if text.len() > LONGEST_FACELETS {
        return Content::Moves(moves);
    }
    if moves.is_err()
        && let Some(symbols) = nine_each_of_six_marks(text)
    {
        return Content::Facelets(symbols);
    }
    if text.chars().all(|mark| is_separator(mark) || is_border(mark) || "+-=_.".contains(mark)) {
        let is_decoration = moves.is_ok() || !text.contains(['(', '[', ')', ']']);
        return if is_decoration { Content::Blank } else { Content::Moves(moves) };
    }
    let words: Vec<&str> = words(text).collect();
    let symbols: Vec<char> = words.iter().flat_map(|word| symbols_of(word)).collect();
    let is_spaced = words.iter().all(|word| word.chars().count() == 1);
    let could_be_stickers = match &moves {
        Ok(turns) => is_spaced && turns.len() == symbols.len(),
        // A list of faces of rows has three levels of brackets. More can only be groups of moves.
        Err(_) => !words.iter().any(|word| is_marked_move(word)) && nesting(text) <= 3,
    };
    if !could_be_stickers {
        return Content::Moves(moves);
    }
    if ROW.contains(&symbols.len()) {
        return Content::Row { symbols, moves };
    }
    let (is_near, kinds) = (NEARLY_A_CUBE.contains(&symbols.len()), distinct(&symbols));
    let digits = symbols.iter().filter(|symbol| symbol.is_ascii_digit()).count();
    let is_facelets = match moves {
        // No scramble of this length turns five faces without one prime or half turn.
        Ok(_) => is_near && kinds >= 5,
        Err(_) if is_near => kinds <= 12,
        // Far from 54, letters among digits are likelier to be mistyped moves such as `R2F2Q2`.
        Err(_) => !is_spaced && kinds <= 7 && (digits == 0 || digits == symbols.len()),
    };
    if is_facelets { Content::Facelets(symbols) } else { Content::Moves(moves) }
}

/// Punctuation is a symbol like any other where the count proves it.
fn nine_each_of_six_marks(text: &str) -> Option<Vec<char>> {
    let marks: Vec<char> = printable(&text.replace(is_space, "")).chars().collect();
    let is_colour = |&symbol: &char| {
        !is_square(symbol) && marks.iter().filter(|&&mark| mark == symbol).count() == 9
    };
    (marks.len() == FACELETS && marks.iter().all(is_colour)).then_some(marks)
}

fn is_border(mark: char) -> bool {
    ('\u{2500}'..='\u{257f}').contains(&mark)
}

fn is_square(mark: char) -> bool {
    COLOUR_SQUARES.iter().any(|&(square, _)| square == mark)
}

/// The words between separators. A mark that opens a word is a quote; one that only ends it is a prime.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_quoted = text.trim_start_matches(is_space).starts_with(is_prime);
    text.split(|mark| (is_separator(mark) && !is_prime(mark)) || is_border(mark))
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
    word.contains(is_prime) || (word.chars().count() == 2 && notation::parse(word).is_ok())
}

/// Whether a line starts with words that are mostly moves or facelets.
fn has_cube_words(text: &str) -> bool {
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

/// The label that opens a line, as in `3.`, `3)` or `warm-up:`, and where the rest starts.
fn label_of(text: &str) -> Option<(&str, usize)> {
    let start = text.trim_start_matches(is_space);
    let after_number = start.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let number = &start[..start.len() - after_number.len()];
    if let Some(rest) = after_number.strip_prefix(['.', ')'])
        && !number.is_empty()
        && (rest.is_empty() || rest.starts_with(is_space))
    {
        return Some((number, text.len() - after_time(rest).len()));
    }
    // A face's name needs no colon before nine symbols that run together.
    if let Some((name, rest)) = start.split_once(|mark| is_space(mark) || mark == '=')
        && face_named(name).is_some()
        && let rest = rest.trim_start_matches(|mark| is_space(mark) || mark == '=')
        && rest.trim_end().len() == 9
        && rest.trim_end().chars().all(char::is_alphabetic)
        && notation::parse(rest).is_err()
    {
        return Some((name, text.len() - rest.len()));
    }
    let (label, rest) = start.split_once(':')?;
    let label = label.trim_end_matches(is_space);
    if label.is_empty() || label.contains('[') {
        return None;
    }
    // `U: ...` names a face, but `F: R U` is a conjugate that lacks its brackets.
    let is_face = label.len() == 1
        && rest.len() <= LONGEST_FACELETS
        && matches!(words(rest).flat_map(symbols_of).count(), 8..=10);
    // F2L is a stage of solving, however much it looks like two moves.
    let is_moves = notation::parse(label).is_ok()
        && !label.starts_with("F2L")
        && (!is_face || words(rest).any(is_marked_move));
    (!is_moves).then(|| (label, text.len() - rest.len()))
}

/// The face that a label names, as `U`, `Up` and `top` do.
pub(super) fn face_named(label: &str) -> Option<Face> {
    const NAMES: [&str; 6] =
        ["u up top", "r right", "f front", "d down bottom", "l left", "b back"];
    let is_named =
        |face: &Face| NAMES[face.index()].split(' ').any(|name| name.eq_ignore_ascii_case(label));
    Face::ALL.into_iter().find(is_named)
}

/// Skips a timer's result: `9.50`, `1:02.34`, `(12.04+)`, `DNF(8.21)` or `9.50[a comment]`.
fn after_time(text: &str) -> &str {
    let time = text.trim_start_matches(is_space);
    let end = time.find(|mark| is_space(mark) || mark == '[').unwrap_or(time.len());
    let word = time[..end].trim_start_matches('(');
    if !(word.starts_with("DNF")
        || (word.starts_with(|first: char| first.is_ascii_digit()) && word.contains('.')))
    {
        return text;
    }
    let comment = time[end..].strip_prefix('[').and_then(|comment| comment.split_once(']'));
    comment.map_or(&time[end..], |(_, rest)| rest.strip_prefix(')').unwrap_or(rest))
}
