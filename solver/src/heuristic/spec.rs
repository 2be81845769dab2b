//! The syntax of a spec: `name`, `name(spec, …)`, and `pdb(TEXT)`.

use std::ops::Range;

use crate::input::{is_space, printable};

const MAX_NESTING: usize = 32;
const MAX_LENGTH: usize = 16_384;

/// A parsed spec, with its place in the text.
#[derive(Debug)]
pub(super) struct Spec<'a> {
    pub span: Range<usize>,
    pub form: Form<'a>,
}

#[derive(Debug)]
pub(super) enum Form<'a> {
    /// A preset, or a number.
    Word(&'a str),
    /// `pdb(…)`, whose inside is the puzzle's to read.
    Table(&'a str),
    Call(&'a str, Vec<Spec<'a>>),
}

/// What is wrong with a spec, and where.
#[derive(Debug)]
pub(super) struct Mistake {
    pub span: Range<usize>,
    pub message: String,
}

impl Mistake {
    pub(super) fn at(span: &Range<usize>) -> impl Fn(String) -> Self {
        move |message| Self { span: span.clone(), message }
    }

    /// The message, then the neighbourhood of the mistake with carets under it.
    pub(super) fn render(&self, text: &str) -> String {
        const CONTEXT: usize = 40;
        let before: Vec<char> = text[..self.span.start].chars().rev().take(CONTEXT).collect();
        let width = text[self.span.clone()].chars().count().clamp(1, CONTEXT);
        let rest = text[self.span.start..].chars().take(width + CONTEXT);
        let shown: String = before.iter().rev().copied().chain(rest).collect();
        let (indent, carets) = (" ".repeat(before.len()), "^".repeat(width));
        format!("{}\n  {}\n  {indent}{carets}", self.message, printable(&shown))
    }
}

pub(super) fn parse(text: &str) -> Result<Spec<'_>, Mistake> {
    let mut parser = Parser { text, at: 0 };
    let spec = parser.spec(0)?;
    match parser.peek() {
        None => Ok(spec),
        Some(',') => Err(parser.mistake("expected one heuristic: repeat -H, or write max(A,B)")),
        Some(_) => Err(parser.mistake("expected the end of the heuristic")),
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    /// Skips spaces, and returns the next character.
    fn peek(&mut self) -> Option<char> {
        let rest = self.text[self.at..].trim_start_matches(is_space);
        self.at = self.text.len() - rest.len();
        rest.chars().next()
    }

    fn eat(&mut self, wanted: char) -> bool {
        let is_there = self.peek() == Some(wanted);
        self.at += usize::from(is_there);
        is_there
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let taken = &rest[..rest.find(ends).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn mistake(&self, message: &str) -> Mistake {
        Mistake { span: self.at..self.at, message: message.to_owned() }
    }

    fn spec(&mut self, nesting: usize) -> Result<Spec<'a>, Mistake> {
        if nesting > MAX_NESTING || self.at > MAX_LENGTH {
            let limits = format!("{MAX_NESTING} levels of nesting and {MAX_LENGTH} characters");
            return Err(self.mistake(&format!("a heuristic is limited to {limits}")));
        }
        self.peek();
        let start = self.at;
        let name = self.take_until(|c| is_space(c) || "(),".contains(c));
        if name.is_empty() {
            return Err(self.mistake("expected a heuristic, such as `pdb`"));
        }
        if !self.eat('(') {
            return Ok(Spec { span: start..start + name.len(), form: Form::Word(name) });
        }
        let form = if name == "pdb" {
            Form::Table(self.take_until(|c| "()".contains(c)).trim_matches(is_space))
        } else {
            let mut arguments = vec![self.spec(nesting + 1)?];
            while self.eat(',') {
                arguments.push(self.spec(nesting + 1)?);
            }
            Form::Call(name, arguments)
        };
        if !self.eat(')') {
            return Err(self.mistake("expected `)`"));
        }
        Ok(Spec { span: start..self.at, form })
    }
}
