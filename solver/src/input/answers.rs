//! A file of answers, one for each instance of another file, in any format that `solve` prints.

use std::iter::Peekable;

use serde_json::{Map, Value};

use super::container::Splitter;
use super::text::small_number;
use super::{Claim, Input, Instance, is_space, printable, quote};
use crate::error::{Error, Result};

type Lines = Box<dyn Iterator<Item = Result<String>> + Send>;

pub(crate) struct Answers {
    lines: Peekable<Lines>,
    /// Whether each solution has a digit on the line below it, as the Rotation Game's judge wants.
    has_digits: bool,
    /// The delimiter and the names of the columns, if the answers are a table.
    header: Option<(char, Vec<String>)>,
    splitter: Splitter,
    /// The number of instances so far, and whether the answers count them from 0.
    count: usize,
    counts_from_zero: bool,
}

/// A claim, with whatever says which instance it is for.
#[derive(Default)]
struct Answer {
    name: Option<String>,
    index: Option<usize>,
    claim: Claim,
}

impl Answers {
    pub(crate) fn new(input: Input, has_digits: bool) -> Self {
        let (header, splitter, count, counts_from_zero) = Default::default();
        Self {
            lines: input.lines().peekable(),
            has_digits,
            header,
            splitter,
            count,
            counts_from_zero,
        }
    }

    /// Gives an instance the next answer as its claim. One that has none of its own becomes invalid.
    pub(crate) fn attach<S>(
        &mut self,
        instance: &mut Instance<S>,
        is_goal: impl Fn(&S) -> bool,
    ) -> Result<()> {
        let follows_a_gap = self.skip_blank_lines();
        self.count += 1;
        if self.count == 1 {
            self.read_header()?;
        }
        // Many programs print a solution of no moves as an empty line.
        let says_no_moves = |line: &Result<String>| {
            line.as_ref().is_ok_and(|it| it.starts_with('{') || it.contains(Claim::NO_MOVES))
        };
        let is_empty = follows_a_gap
            && !self.has_digits
            && self.header.is_none()
            && instance.state.as_ref().is_ok_and(is_goal)
            && !self.lines.peek().is_some_and(says_no_moves);
        let name = instance.name.as_deref();
        let line = if is_empty { Some(String::new()) } else { self.lines.next().transpose()? };
        let line = line.ok_or_else(|| "the answers end before this instance".to_owned());
        match line.and_then(|line| self.read(line, name)).and_then(|it| self.matched(it, name)) {
            Ok(claim) => {
                let h = instance.claim.take().and_then(|own| own.h);
                instance.claim = Some(Box::new(Claim { h, ..claim }));
            }
            Err(reason) if instance.state.is_ok() => instance.state = Err(reason),
            Err(_) => {}
        }
        Ok(())
    }

    /// Refuses answers that are left over.
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.skip_blank_lines();
        self.lines.next().transpose()?.map_or(Ok(()), |line| {
            let line = quote(&line);
            Err(Error::invalid(format!(
                "there are more answers than instances, from {line} on; for a list, stages or \
                 pictures, give solve's JSON or CSV"
            )))
        })
    }

    /// Passes over comments and Markdown's fences too. Returns whether there was a blank line.
    fn skip_blank_lines(&mut self) -> bool {
        let is_blank = |line: &String| line.chars().all(is_space);
        let is_idle = |line: &String| {
            is_blank(line) || ["# ", "//", "```"].iter().any(|it| line.starts_with(it))
        };
        let mut has_gap = false;
        while let Some(Ok(line)) = self.lines.next_if(|line| line.as_ref().is_ok_and(is_idle)) {
            has_gap |= is_blank(&line);
        }
        has_gap
    }

    /// Takes the first line, if it names a column `solution`.
    fn read_header(&mut self) -> Result<()> {
        let Some(Ok(line)) = self.lines.peek() else { return Ok(()) };
        if line.starts_with("[{") || matches!(line.trim_matches(is_space), "[" | "{") {
            return Err(Error::invalid(
                "answers in JSON must be one object to a line, with no list around them",
            ));
        }
        self.header = ['\t', ',', ';'].into_iter().find_map(|delimiter| {
            let names = self.splitter.split(&line.to_lowercase(), delimiter)?;
            names.iter().any(|name| name == "solution").then_some((delimiter, names))
        });
        if self.header.is_some() {
            self.lines.next();
            self.skip_blank_lines();
        }
        Ok(())
    }

    fn read(&mut self, line: String, name: Option<&str>) -> Result<Answer, String> {
        if let Some((delimiter, names)) = &self.header {
            let cells = self.splitter.split(&line, *delimiter).unwrap_or_default();
            return Ok(of_record(
                &names.iter().cloned().zip(cells.into_iter().map(Value::from)).collect(),
            ));
        } else if line.starts_with('{') {
            let record = serde_json::from_str(&line)
                .map_err(|why| format!("its answer is not JSON: {why}"))?;
            return Ok(of_record(&record));
        }
        let mut answer = of_line(line, name);
        answer.claim.digit = self.has_digits.then(|| self.digit());
        Ok(answer)
    }

    fn digit(&mut self) -> String {
        self.skip_blank_lines();
        let is_digit =
            |line: &String| matches!(line.trim_matches(is_space).as_bytes(), [b'0'..=b'9' | b'-']);
        let line = self.lines.next_if(|line| line.as_ref().is_ok_and(is_digit));
        line.and_then(Result::ok).unwrap_or_else(|| Claim::NO_DIGIT.to_owned())
    }

    /// An answer's claim, unless it says that it is for another instance than the one with this name.
    fn matched(&mut self, answer: Answer, name: Option<&str>) -> Result<Claim, String> {
        self.counts_from_zero |= self.count == 1 && answer.index == Some(0);
        let other = match (answer.index, answer.name.as_deref().zip(name)) {
            (Some(index), _) if index + usize::from(self.counts_from_zero) != self.count => {
                format!("instance {index}")
            }
            (None, Some((theirs, own))) if theirs != own => quote(theirs),
            _ => return Ok(answer.claim),
        };
        Err(format!("the next answer is for {other}: give each instance one answer, in order"))
    }
}

/// The answer in a row of `solve`'s JSON or CSV.
fn of_record(record: &Map<String, Value>) -> Answer {
    let field = |name: &str| match record.get(name)? {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        other => Some(other.to_string()),
    };
    let unsolved = field("status").filter(|it| ["unsolvable", "limit", "invalid"].contains(&&**it));
    let solution =
        field("solution").map(|it| if it.is_empty() { Claim::NO_MOVES.to_owned() } else { it });
    let claim = Claim::of([unsolved.or(solution), field("length"), None, field("digit")]);
    let (name, index) = (field("name").filter(|it| !it.is_empty()), field("index"));
    Answer {
        name,
        index: index.as_deref().and_then(small_number),
        claim: claim.unwrap_or_default(),
    }
}

/// The answer in a line such as `label: R U (2 moves) // not proved shortest`, or `limit (…)`. The
/// instance's own name may hold any character, and so is looked for first.
fn of_line(line: String, name: Option<&str>) -> Answer {
    if !line.contains([':', '(', '/']) {
        return Answer {
            claim: Claim { solution: Some(line), ..Claim::default() },
            ..Answer::default()
        };
    }
    let own = name.and_then(|name| line.strip_prefix(&*printable(name))?.strip_prefix(':'));
    let labelled =
        line.split_once(':').filter(|(label, _)| own.is_none() && !label.contains(['(', '[', '/']));
    let (label, text) =
        labelled.map_or((None, own.unwrap_or(&line)), |(label, rest)| (Some(label), rest));
    let text = text.split("//").next().unwrap_or_default().trim_matches(is_space);
    let counted = text.rsplit_once('(').and_then(|(moves, count)| {
        Some((moves, count.strip_suffix(" moves)").or(count.strip_suffix(" move)"))?))
    });
    let (solution, length) = match counted {
        _ if text.starts_with("limit (") => ("limit", None),
        Some(("", count)) => (Claim::NO_MOVES, Some(count.to_owned())),
        Some((moves, count)) => (moves, Some(count.to_owned())),
        None => (text, None),
    };
    let claim = Claim { solution: Some(solution.to_owned()), length, ..Claim::default() };
    let index = label.filter(|_| name.is_none()).and_then(small_number);
    Answer { name: label.map(str::to_owned), index, claim }
}
