//! Scramble files, and lines that each hold a sequence of moves. The two may be mixed.

use std::sync::Arc;

use super::super::model::Model;
use super::super::transform::Position;
use super::block::{Block, Form};
use super::{Fault, compact, words};
use crate::input::{Found, Instance, Reader, quote};

const KEYWORDS: [&str; 5] = ["Scramble", "ScrambleState", "StartState", "ScrambleAlg", "CPOS"];
const KSOLVE_COMMANDS: [&str; 6] =
    ["MaxDepth", "Slack", "QTM", "HTM", "MoveLimits", "RandomScramble"];

#[derive(Debug)]
enum Body {
    Rows(Block),
    Moves(Position),
    /// Skipped up to its `End`, so that one fault is one bad instance.
    Faulty(Fault),
}

#[derive(Debug)]
struct Entry {
    line: usize,
    name: Option<String>,
    body: Body,
}

#[derive(Debug)]
pub(in super::super) struct Scrambles {
    model: Arc<Model>,
    open: Option<Entry>,
}

fn add(
    found: &mut Found<Position>,
    line: usize,
    name: Option<String>,
    read: Result<Position, Fault>,
) {
    let line = read.as_ref().map_or_else(|fault| fault.line, |_| line) as u64;
    found.instances.push(Instance { line, name, state: read.map_err(|fault| fault.message) });
}

impl Scrambles {
    pub(in super::super) fn new(model: &Arc<Model>) -> Self {
        Self { model: Arc::clone(model), open: None }
    }

    fn opened_by(&self, line: usize, keyword: &str) -> Option<Body> {
        Some(match keyword {
            "Scramble" => Body::Rows(Block::new(line, Form::FromOne)),
            "ScrambleState" | "StartState" => Body::Rows(Block::new(line, Form::FromZero)),
            "ScrambleAlg" => Body::Moves(self.model.definition.goal.clone()),
            _ => return None,
        })
    }

    /// `CPOS` and its word, or moves to apply to the goal.
    fn one_line(
        &self,
        line: usize,
        words: &[&str],
        found: &mut Found<Position>,
    ) -> Result<Position, Fault> {
        let is_move = self.model.definition.notation.find(words[0]).is_some();
        let read = match *words {
            ["CPOS", word] => compact::parse(&self.model.definition, word),
            ["CPOS", ..] => Err("expected one word after `CPOS`".to_owned()),
            ["End", ..] if !is_move => {
                Err("this `End` closes nothing; start with `Scramble` or `ScrambleAlg`".to_owned())
            }
            [word, ..] if !is_move && KSOLVE_COMMANDS.contains(&word) => Err(format!(
                "`{word}` is a ksolve+ command; remove it, and see --max-depth, --metric and \
                 `patdb scramble`"
            )),
            _ => return self.apply_moves(self.model.definition.goal.clone(), line, words, found),
        };
        read.map_err(|message| Fault::new(line, message))
    }

    fn apply_moves(
        &self,
        mut position: Position,
        line: usize,
        words: &[&str],
        found: &mut Found<Position>,
    ) -> Result<Position, Fault> {
        let mut first_illegal = None;
        for word in words {
            let power =
                self.model.definition.notation.read(word).map_err(|text| Fault::new(line, text))?;
            position = self.model.definition.apply(&position, power);
            first_illegal =
                first_illegal.or(self.model.definition.broken_ban(&position).map(|_| word));
        }
        if let Some(word) = first_illegal {
            let note =
                format!("{} leads to a position that an `Illegal` rule forbids", quote(word));
            found.notes.push((line as u64, note));
        }
        Ok(position)
    }
}

impl Reader<Position> for Scrambles {
    fn resembles_instance(&self, text: &str) -> bool {
        let words = words(text);
        let is_move = |word: &&&str| self.model.definition.notation.read(word).is_ok();
        // A mistyped move is short, or made of what names are made of, unlike the words of a title.
        let bases = self.model.definition.notation.bases();
        let is_in_a_name =
            |c| "0123456789'()".contains(c) || bases.iter().any(|base| base.name.contains(c));
        let is_like_a_move =
            |word: &&str| word.chars().count() <= 3 || word.chars().all(is_in_a_name);
        words.first().is_some_and(|word| KEYWORDS.contains(word) || KSOLVE_COMMANDS.contains(word))
            || 2 * words.iter().filter(is_move).count() >= words.len()
            || words.iter().all(is_like_a_move)
    }

    fn line(&mut self, text: &str, number: u64, found: &mut Found<Position>) {
        let (words, line) = (words(text), number as usize);
        let Some(&first) = words.first() else { return };
        if let Some(body) = self.opened_by(line, first) {
            self.finish(found);
            let name = Some(words[1..].join(" ")).filter(|name| !name.is_empty());
            self.open = Some(Entry { line, name, body });
            return;
        }
        let Some(mut entry) = self.open.take() else {
            let position = self.one_line(line, &words, found);
            return add(found, line, None, position);
        };
        entry.body = match entry.body {
            Body::Rows(mut block) => block
                .push(&self.model.definition.sets, line, &words)
                .map_or_else(Body::Faulty, |_| Body::Rows(block)),
            Body::Moves(position) if words != ["End"] => self
                .apply_moves(position, line, &words, found)
                .map_or_else(Body::Faulty, Body::Moves),
            body => body,
        };
        if first != "End" {
            self.open = Some(entry);
            return;
        }
        let position = match entry.body {
            Body::Rows(block) => block.into_scramble(&self.model.definition),
            Body::Moves(position) => Ok(position),
            Body::Faulty(fault) => Err(fault),
        };
        add(found, entry.line, entry.name, position);
    }

    fn finish(&mut self, found: &mut Found<Position>) {
        let Some(Entry { line, name, body }) = self.open.take() else { return };
        let fault = match body {
            Body::Faulty(fault) => fault,
            _ => Fault::new(line, "this scramble is never closed; add `End` on a line of its own"),
        };
        add(found, line, name, Err(fault));
    }
}
