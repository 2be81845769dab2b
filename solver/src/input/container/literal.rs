//! Gathers a value that may take many lines, and rewrites it as strict JSON.
//!
//! Values copied from Python or JavaScript differ from JSON only in their quotes, their tuples and
//! their last commas. The objects of an outermost list are given one by one, so that such a list
//! may be of any length.

use std::mem;

use serde_json::{Number, Value};

use super::row::LONGEST_ROW;
use crate::input::lines::MAX_LINE;
use crate::input::{MAX_NESTING, is_space, quote};

/// The most tokens in one value. A parsed number takes forty times the memory of its text.
const MAX_TOKENS: usize = 4_000_000;
const OPENERS: [char; 3] = ['[', '{', '('];
const CLOSERS: [char; 3] = [']', '}', ')'];

/// Whether a line starts an object, or a list of them.
pub(super) fn opens_object(text: &str) -> bool {
    let body = text.trim_start_matches(|c| is_space(c) || c == '[').strip_prefix('{');
    body.and_then(|body| body.split_once(':')).is_some_and(|(key, _)| {
        let key = key.trim_matches(is_space);
        key.starts_with(['"', '\'']) || key.chars().all(|c| c.is_alphanumeric() || c == '_')
    })
}

/// Whether a list that starts with a number is gathered. The rows of a board are not: they are read
/// as they come.
pub(super) fn takes_numbers(text: &str, has_moves: bool) -> bool {
    has_moves || text.len() <= LONGEST_ROW && !is_open(text) && text.contains(',')
}

/// Whether a line starts a list that is gathered, or has nothing after its brackets.
pub(super) fn opens_list(text: &str, has_moves: bool) -> bool {
    let text = text.trim_start_matches(is_space);
    let first = text.trim_start_matches(|c| is_space(c) || OPENERS.contains(&c)).chars().next();
    let is_square = text.trim_start_matches('(').starts_with(['[', '{']);
    text.starts_with(OPENERS)
        && match first {
            Some('"' | '\'') => true,
            Some('0'..='9') => is_square && takes_numbers(text, has_moves),
            first => first.is_none() && is_square && text.len() <= MAX_NESTING,
        }
}

/// Whether a line opens more brackets than it closes.
pub(super) fn is_open(text: &str) -> bool {
    text.matches(OPENERS).count() > text.matches(CLOSERS).count()
}

pub(super) struct Literal {
    /// The name that the value is given, as in `scrambles = [`.
    pub label: Option<String>,
    takes_numbers: bool,
    /// The lines so far, kept until a field shows that they are no plain lines.
    lines: String,
    first_line: u64,
    /// The value that is being gathered, and the line on which it starts.
    json: String,
    line: u64,
    tokens: usize,
    /// The brackets that are open.
    open: Vec<char>,
    /// How many of them lie outside the values that are given.
    outside: usize,
    has_fields: bool,
    has_items: bool,
    values: Vec<(u64, Value)>,
}

impl Literal {
    pub(super) fn new(label: Option<&str>, takes_numbers: bool) -> Self {
        Self {
            label: label.map(str::to_owned),
            takes_numbers,
            lines: String::new(),
            first_line: 0,
            json: String::new(),
            line: 0,
            tokens: 0,
            open: Vec::new(),
            outside: 0,
            has_fields: false,
            has_items: false,
            values: Vec::new(),
        }
    }

    pub(super) fn has_fields(&self) -> bool {
        self.has_fields
    }

    pub(super) fn is_closed(&self) -> bool {
        self.open.is_empty()
    }

    /// The line on which the unfinished value starts.
    pub(super) fn line(&self) -> u64 {
        self.line
    }

    /// The values that are whole, each with the line on which it starts.
    pub(super) fn take_values(&mut self) -> Vec<(u64, Value)> {
        mem::take(&mut self.values)
    }

    /// The lines as they were written, with their numbers.
    pub(super) fn lines(&self) -> impl Iterator<Item = (u64, &str)> {
        (self.first_line..).zip(self.lines.lines())
    }

    /// Whether a line can belong to the value. A broken line of JSON must not swallow the next.
    pub(super) fn may_go_on_with(&self, text: &str) -> bool {
        match text.trim_start_matches(is_space).chars().next() {
            None | Some(',' | ':' | ']' | '}' | ')' | '#' | '/') => true,
            Some('{') if self.open.last() == Some(&'{') && self.json.ends_with(',') => false,
            Some(_) => self.awaits_value(),
        }
    }

    fn awaits_value(&self) -> bool {
        self.json.is_empty() || self.json.ends_with([',', ':', '[', '{'])
    }

    /// Adds a line, of which `rest` is the part that belongs to the value.
    pub(super) fn push(&mut self, text: &str, mut rest: &str, line: u64) -> Result<(), String> {
        if !self.has_fields {
            if self.lines.is_empty() {
                self.first_line = line;
            }
            self.lines.extend([text, "\n"]);
        }
        loop {
            rest = rest.trim_start_matches(is_space);
            if rest.is_empty() || rest.starts_with('#') || rest.starts_with("//") {
                break;
            }
            if self.json.is_empty() {
                (self.line, self.tokens) = (line, 0);
            }
            self.tokens += 1;
            if self.tokens > MAX_TOKENS {
                return Err(format!("it has more than the limit of {MAX_TOKENS} tokens"));
            }
            rest = self.token(rest)?;
            if self.open.len() == self.outside && !self.json.is_empty() {
                let value = serde_json::from_str(&mem::take(&mut self.json));
                let value = value.map_err(|_| "its names, colons and commas do not pair up")?;
                self.values.push((self.line, value));
            }
        }
        if self.json.len() > MAX_LINE || !self.has_fields && self.lines.len() > MAX_LINE {
            return Err(format!("it is longer than the limit of {} MiB", MAX_LINE >> 20));
        }
        Ok(())
    }

    /// Copies one token, and returns what follows it.
    fn token<'a>(&mut self, text: &'a str) -> Result<&'a str, String> {
        let mark = text.chars().next().unwrap_or_default();
        let rest = &text[mark.len_utf8()..];
        let is_between_values = self.open.len() == self.outside;
        match mark {
            ',' | ';' if is_between_values => {}
            ',' | ':' => {
                self.has_fields |= mark == ':' && self.open.last() == Some(&'{');
                self.json.push(mark);
            }
            ']' | '}' | ')' if is_between_values => {
                self.outside -= usize::from(self.open.pop().is_some());
            }
            ']' | '}' | ')' => {
                self.json.truncate(self.json.trim_end_matches(',').len());
                self.open.pop();
                self.json.push(if mark == '}' { '}' } else { ']' });
            }
            _ if !self.awaits_value() => {
                return Err(format!("a comma is missing before {}", quote(text)));
            }
            '[' | '{' | '(' if self.open.len() == MAX_NESTING => {
                return Err(format!("brackets nest more than the limit of {MAX_NESTING} deep"));
            }
            '[' | '{' | '(' => {
                if mark == '{' && self.open.len() == 1 && self.json == "[" {
                    (self.outside, self.json) = (1, String::new());
                }
                self.open.push(mark);
                self.json.push(if mark == '{' { '{' } else { '[' });
            }
            _ if self.open.is_empty() => {
                return Err(format!("{} stands after its end", quote(text)));
            }
            '"' | '\'' => return self.string(rest, mark),
            _ => return self.word(text),
        }
        Ok(rest)
    }

    /// Copies a string whose opening quote has been read. A `'` that is not followed by
    /// punctuation is a prime, and does not end it.
    fn string<'a>(&mut self, text: &'a str, quote: char) -> Result<&'a str, String> {
        self.has_items = true;
        self.json.push('"');
        let mut characters = text.chars();
        while let Some(c) = characters.next() {
            let ends_item = || {
                let next = characters.as_str().trim_start().chars().next();
                next.is_none_or(|next| ",:]})#".contains(next))
            };
            match c {
                _ if c == quote && (quote == '"' || ends_item()) => {
                    self.json.push('"');
                    return Ok(characters.as_str());
                }
                '\\' => match characters.next() {
                    Some('\'') => self.json.push('\''),
                    escaped => self.json.extend(['\\'].into_iter().chain(escaped)),
                },
                '"' => self.json.push_str("\\\""),
                '\t' => self.json.push_str("\\t"),
                _ => self.json.push(c),
            }
        }
        Err("a quotation mark is opened and never closed".to_owned())
    }

    /// Copies a number, a constant, or a name that has no quotes.
    fn word<'a>(&mut self, text: &'a str) -> Result<&'a str, String> {
        let end = text.find(|c| is_space(c) || ",:[]{}()\"".contains(c)).unwrap_or(text.len());
        let (word, rest) = text.split_at(end);
        let is_key = rest.trim_start().starts_with(':');
        let is_number = word.parse::<Number>().is_ok();
        if !(self.has_items || self.has_fields || is_key || is_number && self.takes_numbers) {
            return Err("it is a plain list".to_owned());
        }
        self.has_items = true;
        match word {
            // The name of a function, as in `array([1, 2])`.
            _ if rest.starts_with('(') => {}
            "null" | "None" | "NaN" if !is_key => self.json.push_str("null"),
            "true" | "false" if !is_key => self.json.push_str(word),
            _ if is_number && !is_key => self.json.push_str(word),
            _ => self.json.push_str(&Value::from(word).to_string()),
        }
        Ok(rest)
    }
}
