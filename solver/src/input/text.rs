//! Characters and tokens as people type them, and user text made safe to show.

use std::borrow::Cow;

/// Any kind of space, with the invisible marks that editors leave behind.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}' | '\u{1a}')
}

/// Whatever may stand between the items of a list: spaces, punctuation, brackets, quotes and the
/// lines of a drawn box.
pub(crate) fn is_separator(c: char) -> bool {
    match c {
        ',' | ';' | '|' | '/' | '(' | ')' | '[' | ']' | '{' | '}' | '"' | '\'' => true,
        _ if c.is_ascii() => is_space(c),
        _ => is_space(c) || is_border(c) || "“”‘’„«»，；、（）".contains(c),
    }
}

/// A character that boxes are drawn with.
pub(super) fn is_border(c: char) -> bool {
    matches!(c, '\u{2500}'..='\u{257f}' | '¦' | '‖' | '｜')
}

/// The value of a text that is nothing but a small whole number.
pub(super) fn small_number(text: &str) -> Option<usize> {
    let is_small = text.len() <= 7 && text.bytes().all(|byte| byte.is_ascii_digit());
    is_small.then(|| text.parse().ok())?
}

/// The items of a list.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|token| !token.is_empty())
}

/// How deep the brackets go.
pub(crate) fn nesting(text: &str) -> usize {
    let depths = text.bytes().scan(0_usize, |depth, mark| {
        let (opens, closes) = (b"([{".contains(&mark), b")]}".contains(&mark));
        *depth = (*depth + usize::from(opens)).saturating_sub(closes.into());
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// Turns a full-width letter, digit or sign into its ASCII twin.
pub(crate) fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        _ => c,
    }
}

/// Replaces what could steer a terminal or reorder a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if text.contains(steers) { text.replace(steers, "\u{fffd}").into() } else { text.into() }
}

/// The user's text for a message: short, printable and in backquotes.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("`{}…`", printable(&text[..end].replace('\t', " "))),
        None => format!("`{}`", printable(&text.replace('\t', " "))),
    }
}

/// `1 move`, `2 moves`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Reads a list such as `1-7,12` of numbers within `allowed`, and returns them sorted.
pub(crate) fn number_list(
    text: &str,
    noun: &str,
    allowed: std::ops::RangeInclusive<usize>,
) -> Result<Vec<usize>, String> {
    let (least, most) = (allowed.start(), allowed.end());
    let number = |item: &str| {
        item.trim().parse().ok().filter(|number| allowed.contains(number)).ok_or_else(|| {
            format!("{} is no {noun}: expected numbers from {least} to {most}", quote(item.trim()))
        })
    };
    let mut numbers: Vec<usize> = Vec::new();
    for item in text.split(',') {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let (first, last) = (number(first)?, number(last)?);
        if first > last {
            return Err(format!("the range {first}-{last} runs backward: write {last}-{first}"));
        }
        if let Some(twice) = numbers.iter().find(|number| (first..=last).contains(number)) {
            return Err(format!("{noun} {twice} is named twice"));
        }
        numbers.extend(first..=last);
    }
    numbers.sort_unstable();
    Ok(numbers)
}

/// The words of a list of moves. An answer of `solve` may be pasted whole, with its `(5 moves)`.
pub(crate) fn pasted_words(text: &str) -> impl Iterator<Item = &str> {
    let is_count = |(_, end): &(&str, &str)| {
        end.starts_with(|c: char| c.is_ascii_digit()) && end.contains("move")
    };
    let text = text.rsplit_once('(').filter(is_count).map_or(text, |(moves, _)| moves);
    tokens(text.trim_start_matches("Already solved"))
}

/// Writes sorted numbers as [`number_list`] reads them.
pub(crate) fn format_number_list(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn number_lists_round_trip() {
        let numbers = number_list("12, 1-3,4", "tile", 1..=15).unwrap();
        assert_eq!(numbers, [1, 2, 3, 4, 12]);
        assert_eq!(format_number_list(&numbers), "1-4,12");
        for bad in ["", "0", "16", "3-1", "1-3,2", "1-", "a"] {
            assert!(number_list(bad, "tile", 1..=15).is_err(), "{bad}");
        }
    }

    #[test]
    fn quoted_text_is_short_and_harmless() {
        assert_eq!(quote("a\x1b[31m"), "`a\u{fffd}[31m`");
        assert_eq!(quote(&"é".repeat(99)).chars().count(), 63);
    }
}
