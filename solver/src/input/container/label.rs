//! What stands before a state on its line: a bullet, a number, a label, or the code around a value.

use super::{literal, timer};
use crate::input::role::Role;
use crate::input::text::small_number;
use crate::input::{Look, Reader, is_separator, is_space, tokens};

/// A label has at most this many bytes, which bounds the search for its end.
pub(super) const LONGEST: usize = 200;
const BULLETS: [char; 9] = ['-', '*', '+', '>', '•', '◦', '▪', '·', '–'];
/// Cubers' names for sets of cases, which are spelled much like moves.
const CASE_SETS: [&str; 8] = ["F2L", "OLL", "PLL", "CLL", "ELL", "COLL", "CMLL", "ZBLL"];

pub(super) struct Labelled<'a> {
    pub label: Option<&'a str>,
    /// A part of the line, with the label and any wrapping gone.
    pub body: &'a str,
}

/// Takes off whatever punctuation sets apart from the state.
pub(super) fn split<'a, S>(text: &'a str, reader: &dyn Reader<S>) -> Labelled<'a> {
    let has_moves = reader.profile().has_moves;
    let (number, text) = ordinal(without_bullets(text), reader);
    let text = if has_moves { timer::without_time(text) } else { text };
    let named = (reader.look(text) < Look::Whole)
        .then(|| assignment(text, reader).or_else(|| before_colon(text, reader)))
        .flatten()
        .or_else(|| part(text, reader));
    let (label, body) = named.map_or((number, text), |(label, body)| (Some(label), body));
    let (function, mut body) = without_code(body, reader);
    let label = label.or(function.filter(|name| Role::of_label(name).is_some()));
    if label.is_some() {
        body = timer::without_date(body).trim_start_matches(is_space);
        // A spreadsheet puts quotes around a label and its state together.
        if text.trim_start().starts_with('"') && body.matches('"').count() == 1 {
            body = body.trim_end().strip_suffix('"').unwrap_or(body);
        }
    }
    Labelled { label, body: without_markup(body) }
}

/// A label without the quotes, brackets and emphasis around it.
pub(super) fn trimmed(label: &str) -> &str {
    let is_wrapping = |c| is_space(c) || "\"*`,;|".contains(c);
    let label =
        label.trim_matches(is_wrapping).trim_start_matches('{').trim_start_matches(is_wrapping);
    let quoted = label.strip_prefix('\'').and_then(|label| label.strip_suffix('\''));
    let linked = label.strip_prefix('[').and_then(|label| label.strip_suffix("]("));
    quoted.or(linked).unwrap_or(label)
}

fn without_bullets(text: &str) -> &str {
    let start = text.trim_start_matches(is_space);
    let bullet = start.strip_prefix(">>>").or(start.strip_prefix(BULLETS));
    let Some(rest) = bullet.filter(|rest| rest.starts_with(is_space)) else { return text };
    let rest = rest.trim_start_matches(is_space);
    ["[ ] ", "[x] ", "[X] "].iter().find_map(|task| rest.strip_prefix(task)).unwrap_or(rest)
}

/// Markdown's emphasis and code marks, and the punctuation that ends a statement.
fn without_markup(body: &str) -> &str {
    // The emphasis around a label may close after its colon.
    let body = body.strip_prefix("** ").unwrap_or(body);
    let text = body.trim_matches(is_space);
    if text.starts_with(['"', '\'']) {
        return text.trim_end_matches([';', ',']);
    }
    let inside = |mark: &str| text.strip_prefix(mark)?.strip_suffix(mark);
    inside("**").or(inside("`")).unwrap_or(body)
}

/// The number or letter in `3. …`, `(3) …`, `#3. …`, `b) …` or `E1. …`, and the rest.
fn ordinal<'a, S>(text: &'a str, reader: &dyn Reader<S>) -> (Option<&'a str>, &'a str) {
    let start = text.trim_start_matches(is_space);
    let inside = start.strip_prefix(['(', '[']).unwrap_or(start);
    let end = inside.find(|c: char| !c.is_ascii_alphanumeric() && c != '#');
    let (name, rest) = inside.split_at(end.unwrap_or(inside.len()));
    let closers: &[char] = if inside.len() < start.len() { &[')', ']'] } else { &[')', '.'] };
    let Some(rest) = rest.strip_prefix(closers) else { return (None, text) };
    let is_ordinal = match name.as_bytes() {
        _ if small_number(name.trim_start_matches('#')).is_some() => true,
        // In brackets, a move is a group. `E1` is how competitions number an extra scramble.
        [b'a'..=b'z'] | [b'E', b'0'..=b'9'] if inside.len() == start.len() => true,
        [letter] => letter.is_ascii_alphabetic() && reader.look(name) < Look::Move,
        _ => false,
    };
    // numpy writes every number so: `1. 2. 3.`
    let is_cell = tokens(rest).next().is_some_and(|next| next.ends_with('.'));
    let is_apart = rest.chars().next().is_none_or(|next| is_space(next) || next.is_uppercase());
    if is_ordinal && is_apart && !is_cell { (Some(name), rest) } else { (None, text) }
}

/// The places of a mark that could end a label.
fn places(text: &str, mark: char) -> impl Iterator<Item = usize> {
    let near = text.char_indices().take_while(|&(at, _)| at < LONGEST);
    near.filter(move |&(_, c)| c == mark).map(|(at, _)| at)
}

/// `name = value`, with whatever type a program gives the name.
fn assignment<'a, S>(text: &'a str, reader: &dyn Reader<S>) -> Option<(&'a str, &'a str)> {
    let at = places(text, '=').next()?;
    let (left, value) = (text[..at].trim_end_matches(':'), &text[at + 1..]);
    let is_code = value.contains(['[', '(', '{', '"']);
    let is_argument = left.contains('?') || left.ends_with("dtype");
    if is_argument
        || left.contains("://")
        || left.contains(':') && !is_code
        || value.starts_with(['=', '>'])
    {
        return None;
    }
    let mut name = trimmed(left.split_once(": ").map_or(left, |(name, _)| name));
    if reader.is_part(name, value) {
        return Some((name, value));
    }
    if name.is_empty() || holds_state(left, reader) {
        return None;
    }
    while let Some((array, _)) = name.strip_suffix(']').and_then(|name| name.rsplit_once('[')) {
        name = array.trim_end();
    }
    let last = name.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or(name);
    let is_phrase = Role::of_label(name).is_some() || !last.starts_with(char::is_alphabetic);
    Some((if is_phrase { name } else { last }, value))
}

/// `label: state`. A colon also parts hours from minutes, and the halves of a conjugate.
fn before_colon<'a, S>(text: &'a str, reader: &dyn Reader<S>) -> Option<(&'a str, &'a str)> {
    let has_moves = reader.profile().has_moves;
    let mut first = None;
    for at in places(text, ':').take(4) {
        let (label, rest) = (trimmed(&text[..at]), &text[at + 1..]);
        if reader.is_part(label, rest) {
            return Some((label, rest));
        }
        let is_in_brackets = has_moves && label.matches('[').count() > label.matches(']').count();
        if label.is_empty()
            || rest.starts_with("//")
            || rest.starts_with(':')
            || is_in_brackets
            || holds_state(label, reader)
        {
            break;
        }
        if reader.look(rest) >= Look::Whole {
            return Some((label, rest));
        }
        let is_digit = |c: char| c.is_ascii_digit();
        let is_time = text[..at].ends_with(is_digit) && rest.starts_with(is_digit);
        first = first.or((!is_time).then_some((label, rest)));
    }
    first
}

/// Whether a state would be lost if this text were taken for a label.
fn holds_state<S>(label: &str, reader: &dyn Reader<S>) -> bool {
    let pieces = || label.split(['\t', ',', ';', '|', ':', '#']).map(trimmed);
    let is_alone = pieces().count() == 1;
    pieces().filter(|piece| !is_name(piece, reader)).any(|piece| match reader.look(piece) {
        Look::Prose | Look::Part | Look::Own => false,
        Look::Move => is_alone,
        Look::Flawed => !is_alone || tokens(piece.split('(').next().unwrap_or(piece)).count() > 4,
        Look::Whole => true,
    })
}

/// A face's name needs no colon before its nine stickers.
fn part<'a, S>(text: &'a str, reader: &dyn Reader<S>) -> Option<(&'a str, &'a str)> {
    let (name, rest) = text.trim_start_matches(is_space).split_once(is_separator)?;
    let is_face = matches!(tokens(rest).take(10).count(), 1 | 3 | 9)
        && rest.chars().filter(|c| c.is_alphanumeric()).count() == 9;
    (is_face && reader.is_part(name, rest)).then_some((name, rest))
}

/// Takes a value out of `np.array([…], dtype=int)`, `new int[][]{…}` or `vec![…]`. Returns the
/// first name too.
fn without_code<'a, S>(body: &'a str, reader: &dyn Reader<S>) -> (Option<&'a str>, &'a str) {
    let mut rest = body.trim_start_matches(is_space);
    // Go writes an array's lengths before its type.
    let typed = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '[' || c == ']');
    if rest.starts_with('[') && typed.starts_with("int") {
        rest = typed;
    }
    let mut function = None;
    loop {
        let is_code = |c: char| c.is_ascii_alphanumeric() || "_.:!<>&=- ".contains(c);
        let (name, after) = rest.split_at(rest.find(|c| !is_code(c)).unwrap_or(rest.len()));
        let is_call = name.starts_with(char::is_alphabetic)
            && name.len() < LONGEST
            && !name.ends_with(' ')
            && name.contains(char::is_lowercase)
            && after.starts_with(['(', '[', '{'])
            && reader.look(name) <= Look::Part;
        if !is_call {
            break;
        }
        function = function.or(Some(name));
        rest = after.trim_start_matches("[]").trim_start_matches(is_space);
        match rest.strip_prefix('(') {
            Some(inner) if inner.starts_with(char::is_lowercase) => rest = inner,
            _ => break,
        }
    }
    // What follows the value's last bracket or quote is more code: `.reshape(3, 3)`.
    let code = ["dtype", ").", "].", "\".", "'."].iter().filter_map(|mark| {
        let at = rest.find(mark)?;
        let is_method = rest[at + 2..].starts_with(char::is_lowercase);
        is_method.then_some(if *mark == "dtype" { at } else { at + 1 })
    });
    let value = &rest[..code.min().unwrap_or(rest.len())];
    let is_value = value.len() < body.trim_start_matches(is_space).len()
        && (reader.look(value) >= Look::Flawed || reader.is_row(value) || literal::is_open(value));
    if is_value { (function, value) } else { (None, body) }
}

/// Whether a word is one that names a case, and is no slip of the finger among moves.
fn is_name_word<S>(word: &str, reader: &dyn Reader<S>) -> bool {
    let letters = word.chars().filter(|c| c.is_alphabetic()).count();
    let is_variant = matches!(word.as_bytes(), [b'A'..=b'Z', b'a'..=b'd']);
    let is_word = letters >= 3
        && !word.contains('\'')
        && match reader.look(word) {
            Look::Prose => true,
            Look::Part => word.contains(char::is_lowercase),
            _ => word.to_lowercase().ends_with("perm"),
        };
    is_word || CASE_SETS.contains(&word) || is_variant && reader.look(word) < Look::Move
}

/// Whether a short text is a name, however much of it reads as moves: `F perm`, `F2L 12`.
pub(super) fn is_name<S>(text: &str, reader: &dyn Reader<S>) -> bool {
    let words: Vec<&str> = text.split(is_space).filter(|word| !word.is_empty()).take(3).collect();
    let is_short = words.len() <= 2 && words.iter().all(|word| word.len() <= 20);
    is_short
        && !text.contains(|c: char| !is_space(c) && is_separator(c) && !"()".contains(c))
        && words.iter().any(|word| is_name_word(word, reader))
        && words.iter().all(|word| reader.look(word) < Look::Flawed || is_name_word(word, reader))
}

/// A name that only spaces or a dash part from a whole state: `Sune R U R'`, `T - R U`, `12 R U`.
pub(super) fn guess<'a, S>(
    text: &'a str,
    look: Look,
    reader: &dyn Reader<S>,
) -> Option<(&'a str, &'a str)> {
    let has_moves = reader.profile().has_moves;
    let text = text.trim_start_matches(is_space);
    let gaps: Vec<usize> =
        places(text, ' ').filter(|&at| !text[..at].ends_with(' ')).take(6).collect();
    // The longest name wins, so that `Puzzle 1` keeps its number.
    gaps.into_iter().rev().find_map(|at| {
        let (name, rest) = text.split_at(at);
        let after_dash = rest.trim_start().strip_prefix(['-', '–', '—']);
        let after_dash = after_dash.filter(|rest| rest.starts_with(' '));
        let fits = if after_dash.is_some() || has_moves && rest.starts_with("  ") {
            reader.look(name) <= Look::Part || is_name(name, reader)
        } else {
            // A sentence that ends in a move or two is a title.
            let is_title = look == Look::Prose
                && !name.starts_with('#')
                && !name.ends_with("perm")
                && !rest.contains('\'');
            !is_title && needs_no_mark(name, reader)
        };
        let rest = without_markup(without_code(after_dash.unwrap_or(rest), reader).1);
        (fits && reader.look(rest) == Look::Whole).then(|| (trimmed(name), rest))
    })
}

/// Whether words are so plainly a name that a space is enough to part them from the state.
fn needs_no_mark<S>(name: &str, reader: &dyn Reader<S>) -> bool {
    let (numbers, words): (Vec<&str>, Vec<&str>) = name.split_whitespace().partition(|word| {
        small_number(word.trim_start_matches('#')).is_some() && reader.look(word) <= Look::Part
    });
    numbers.len() <= 1
        && match words[..] {
            [] => reader.profile().has_moves || name.starts_with('#'),
            [_, last] if last.eq_ignore_ascii_case("perm") => true,
            _ => {
                words.iter().all(|word| is_name_word(word, reader))
                    || Role::of_label(name).is_some()
            }
        }
}
