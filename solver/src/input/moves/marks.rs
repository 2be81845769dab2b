//! Primes, separators and quotes, as people and their programs write them.

use std::borrow::Cow;

use crate::input::{is_space, narrow};

/// Whether a character is one of the marks that people and word processors use for a prime.
pub(crate) fn is_prime(character: char) -> bool {
    matches!(character, '\'' | '’' | '‘' | '′' | '‵' | '`' | '´' | 'ʼ' | 'ʹ' | '＇')
}

pub(crate) fn is_minus(character: char) -> bool {
    matches!(character, '-' | '−' | '–' | '⁻')
}

pub(super) fn is_quote(character: char) -> bool {
    matches!(character, '"' | '“' | '”' | '„' | '«' | '»')
}

pub(crate) fn is_separator(character: char) -> bool {
    is_space(character) || is_quote(character) || matches!(character, ';' | '|' | '、')
}

/// Folds full-width forms and superscripts to ASCII.
fn folded(character: char) -> char {
    match character {
        '¹' => '1',
        '²' => '2',
        '³' => '3',
        _ => narrow(character),
    }
}

/// Blanks the quotes around the whole text, or the punctuation of a list such as `['R', "U'"]`,
/// whose commas make no commutator. Every character keeps its column.
pub(super) fn without_quotes(text: &str) -> Cow<'_, str> {
    let may_quote = |character| is_prime(character) || character == '"';
    let inside = text.trim_start_matches(|c| is_space(c) || c == '[' || c == '(');
    let is_list = text.trim_start().len() > inside.len() && inside.starts_with(may_quote);
    if text.is_ascii() && !is_list && !text.trim_start().starts_with(is_prime) {
        return Cow::Borrowed(text);
    }
    let mut characters: Vec<char> = text.chars().map(folded).collect();
    let mut open = None;
    for place in 0..characters.len() {
        let character = characters[place];
        let after = &characters[place + 1..];
        let ends_item = || {
            let next = after.iter().find(|next| !next.is_whitespace());
            next.is_none_or(|&next| is_list && ",])".contains(next))
        };
        let starts_item = || {
            let last = characters[..place].iter().rfind(|last| !last.is_whitespace());
            last.is_none_or(|&last| is_list && ",[(".contains(last))
        };
        match open {
            None if may_quote(character) && starts_item() => open = Some(place),
            Some(start)
                if may_quote(character)
                    && (character == '"') == (characters[start] == '"')
                    && ends_item() =>
            {
                (characters[start], characters[place], open) = ('"', '"', None);
            }
            _ => {}
        }
    }
    let mut quoted = false;
    let blank_punctuation = |character| {
        quoted ^= character == '"';
        if is_list && !quoted && "[](),".contains(character) { ' ' } else { character }
    };
    Cow::Owned(characters.into_iter().map(blank_punctuation).collect())
}
