//! Scramble files, and lines that each hold a sequence of moves. The two may be mixed.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::super::model::Model;
use super::super::notation::Power;
use super::super::transform::Position;
use super::block::{Block, Form};
use super::{Fault, compact, kpuzzle, moves, words};
use crate::input::{
    Column, Entry, Found, Instance, Look, Profile, Progress, Reader, is_separator, quote,
};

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
struct Scramble {
    line: usize,
    name: Option<String>,
    body: Body,
    /// Whether nothing has followed its first line.
    is_empty: bool,
}

#[derive(Debug)]
pub(in super::super) struct Scrambles {
    model: Arc<Model>,
    /// What is to be reached. A scramble starts from the definition's own goal all the same.
    goal: Position,
    open: Option<Scramble>,
}

fn add(
    found: &mut Found<Position>,
    line: usize,
    name: Option<String>,
    read: Result<Position, Fault>,
) {
    let line = read.as_ref().map_or_else(|fault| fault.line, |_| line) as u64;
    found.instances.push(Instance::new(line, name, read.map_err(|fault| fault.message)));
}

/// The words between spaces, brackets and punctuation, with their primes.
fn tokens_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| c != '\'' && c != '’' && is_separator(c)).filter(|word| !word.is_empty())
}

impl Scrambles {
    pub(in super::super) fn new(model: &Arc<Model>, goal: &Position) -> Self {
        Self { model: Arc::clone(model), goal: goal.clone(), open: None }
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
        entry: Entry<'_>,
        words: &[&str],
        found: &mut Found<Position>,
    ) -> Result<Position, String> {
        let notation = &self.model.definition.notation;
        let is_move = || notation.find(words[0]).is_some();
        match *words {
            ["CPOS", word] => compact::parse(&self.model.definition, word),
            ["CPOS", ..] => Err("expected one word after `CPOS`".to_owned()),
            ["End", ..] if !is_move() => {
                Err("this `End` closes nothing; start with `Scramble` or `ScrambleAlg`".to_owned())
            }
            [word, ..] if KSOLVE_COMMANDS.contains(&word) && !is_move() => Err(format!(
                "`{word}` is a ksolve+ command; remove it, and see --max-depth, --metric and \
                 `patdb scramble`"
            )),
            _ => {
                let mut powers = moves::sequence(notation, entry.text)?.into_scramble()?;
                let mut start = &self.model.definition.goal;
                if entry.column == Column::Algorithm {
                    start = &self.goal;
                    powers =
                        powers.into_iter().rev().map(|it| moves::inverse(notation, it)).collect();
                }
                Ok(self.after(start.clone(), &powers, entry.line, found))
            }
        }
    }

    /// Whether a block's first line shows that `Scramble 1` was only a heading above some moves.
    fn was_heading(&self, scramble: &Scramble, text: &str, first: &str) -> bool {
        let definition = &self.model.definition;
        scramble.is_empty
            && matches!(scramble.body, Body::Rows(_))
            && definition.sets.iter().all(|set| set.name != first)
            && moves::sequence(&definition.notation, text).is_ok()
    }

    fn after(
        &self,
        mut position: Position,
        powers: &[Power],
        line: u64,
        found: &mut Found<Position>,
    ) -> Position {
        let definition = &self.model.definition;
        let mut first_illegal = None;
        for &power in powers {
            position = definition.apply(&position, power);
            first_illegal = first_illegal.or(definition.broken_ban(&position).map(|_| power));
        }
        if let Some(power) = first_illegal {
            let name = quote(&moves::name(&definition.notation, power));
            found.note(line, format!("{name} leads to a position that an `Illegal` rule forbids"));
        }
        position
    }
}

impl Reader<Position> for Scrambles {
    fn numbers(&mut self, cells: &[i32]) -> Result<Position, String> {
        compact::position(&self.model.definition, cells)
    }

    fn name(&self) -> String {
        self.model.name.clone()
    }

    fn profile(&self) -> Profile {
        Profile { has_moves: true, ..Profile::default() }
    }

    fn look(&self, text: &str) -> Look {
        let notation = &self.model.definition.notation;
        let count = |text| Some(moves::sequence(notation, text).ok()?.into_scramble().ok()?.len());
        let first = text.split_whitespace().next().unwrap_or_default();
        if KEYWORDS.contains(&first) || KSOLVE_COMMANDS.contains(&first) {
            // `Scramble 1: R U` is a label and its moves.
            let is_label = text
                .split_once(':')
                .or(text.split_once(" - "))
                .and_then(|(_, rest)| count(rest))
                .is_some_and(|count| count > 0);
            return match first {
                "CPOS" if !text.contains([',', '\t']) || words(text).len() == 2 => Look::Whole,
                "CPOS" => Look::Flawed,
                _ if is_label => Look::Flawed,
                _ => Look::Own,
            };
        }
        match count(text) {
            Some(0) => return Look::Prose,
            Some(1) => return Look::Move,
            Some(_) => return Look::Whole,
            None => {}
        }
        let words: Vec<&str> = tokens_of(text).take(64).collect();
        let moves = words.iter().filter(|word| notation.find(word).is_some()).count();
        // A mistyped move is short, or made of what names are made of, unlike the words of a title.
        let is_in_a_name = |c| {
            "0123456789'".contains(c) || notation.bases().iter().any(|base| base.name.contains(c))
        };
        let is_like_a_move =
            |word: &&str| word.chars().count() <= 3 || word.chars().all(is_in_a_name);
        match moves {
            _ if words.contains(&"CPOS") => Look::Flawed,
            0 if words.iter().all(is_like_a_move) => Look::Part,
            1.. if 2 * moves >= words.len() || words.iter().all(is_like_a_move) => Look::Flawed,
            _ => Look::Prose,
        }
    }

    fn object(&self, object: &Map<String, Value>) -> Option<Result<String, String>> {
        let definition = &self.model.definition;
        Some(kpuzzle::pattern(definition, object)?.map(|it| compact::format(definition, &it)))
    }

    fn progress(&self) -> Progress {
        if self.open.is_some() { Progress::InBlock } else { Progress::Idle }
    }

    fn line(&mut self, entry: Entry<'_>, found: &mut Found<Position>) {
        let (words, line) = (words(entry.text), entry.line as usize);
        let Some(&first) = words.first() else { return };
        if let Some(body) = self.opened_by(line, first) {
            self.finish(found);
            let name = Some(words[1..].join(" ")).filter(|name| !name.is_empty());
            self.open = Some(Scramble { line, name, body, is_empty: true });
            return;
        }
        let mut scramble = match self.open.take() {
            Some(scramble) if !self.was_heading(&scramble, entry.text, first) => scramble,
            heading => {
                let name =
                    heading.and_then(|heading| heading.name).or(entry.label.map(str::to_owned));
                let state = self.one_line(entry, &words, found);
                return found.instances.push(Instance::new(entry.line, name, state));
            }
        };
        scramble.is_empty = false;
        scramble.body = match scramble.body {
            Body::Rows(mut block) => block
                .push(&self.model.definition.sets, line, &words)
                .map_or_else(Body::Faulty, |_| Body::Rows(block)),
            Body::Moves(position) if words != ["End"] => {
                match moves::sequence(&self.model.definition.notation, entry.text) {
                    Ok(read) => Body::Moves(self.after(position, &read.moves, entry.line, found)),
                    Err(reason) => Body::Faulty(Fault::new(line, reason)),
                }
            }
            body => body,
        };
        if first != "End" {
            self.open = Some(scramble);
            return;
        }
        let position = match scramble.body {
            Body::Rows(block) => block.into_scramble(&self.model.definition),
            Body::Moves(position) => Ok(position),
            Body::Faulty(fault) => Err(fault),
        };
        add(found, scramble.line, scramble.name, position);
    }

    fn check_goal(&self, goal: &Position) -> Result<(), String> {
        if *goal == self.goal {
            return Ok(());
        }
        let own = if self.goal == self.model.definition.goal {
            "the definition's"
        } else {
            "that of --goal"
        };
        Err(format!("the goal that is given is not {own}: pass it as --goal, or remove it"))
    }

    fn finish(&mut self, found: &mut Found<Position>) {
        let Some(Scramble { line, name, body, .. }) = self.open.take() else { return };
        let fault = match body {
            Body::Faulty(fault) => fault,
            _ => Fault::new(line, "this scramble is never closed; add `End` on a line of its own"),
        };
        add(found, line, name, Err(fault));
    }
}
