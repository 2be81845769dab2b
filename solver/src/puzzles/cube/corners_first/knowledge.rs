//! The knowledge base: named sequences, read from lines of the form `STAGES NAME: MOVES`.

use super::stages::Stage;
use crate::input::{printable, quote};
use crate::puzzles::cube::{Turn, moves, notation};

pub(super) const BUILT_IN: &str = include_str!("sequences.txt");

const MAX_SEQUENCES: usize = 500;
/// The most moves in a sequence, rotations included. The length of a route, which may take several
/// sequences, must fit in one byte of a table of distances.
const MAX_TURNS: usize = 60;
const MAX_NAME: usize = 60;

const FORM: &str = "expected STAGES NAME: MOVES, as in `2 Sune: R U R' U R U2 R'`";

#[derive(Clone, Debug)]
pub(super) struct Sequence {
    pub(super) line: u64,
    pub(super) stages: Vec<Stage>,
    pub(super) name: String,
    pub(super) turns: Vec<Turn>,
}

/// Why a knowledge base is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Refusal {
    /// The line at fault, or `None` if the fault is that no sequence solves some case.
    pub(super) line: Option<u64>,
    pub(super) reason: String,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Knowledge {
    pub(super) sequences: Vec<Sequence>,
}

impl Knowledge {
    pub(super) fn parse(text: &str) -> Result<Self, Refusal> {
        let mut sequences = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            let refuse = |reason| Refusal { line: Some(number), reason };
            let line = line.split('#').next().unwrap_or_default().trim();
            if line.is_empty() || line.starts_with("//") {
                continue;
            }
            if sequences.len() == MAX_SEQUENCES {
                let reason = format!("a knowledge base holds at most {MAX_SEQUENCES} sequences");
                return Err(refuse(reason));
            }
            sequences.push(parse_sequence(number, line).map_err(refuse)?);
        }
        Ok(Self { sequences })
    }
}

fn parse_sequence(number: u64, line: &str) -> Result<Sequence, String> {
    let malformed = || format!("found {}; {FORM}", quote(line));
    let (head, moves) = line.split_once(':').ok_or_else(malformed)?;
    let (stages, name) = split_stages(head).ok_or_else(malformed)?;
    let stages = stages.split(',').map(parse_stage).collect::<Result<_, _>>()?;
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.chars().count() > MAX_NAME || printable(&name) != name {
        return Err(format!("a name is plain text of at most {MAX_NAME} characters"));
    }
    let turns = notation::parse(moves).map_err(|error| format!("in `{name}`, {error}"))?;
    if moves::length(&turns) == 0 || turns.len() > MAX_TURNS {
        return Err(format!(
            "`{name}` must have 1 to {MAX_TURNS} moves, not all of them rotations"
        ));
    }
    Ok(Sequence { line: number, stages, name, turns })
}

/// Splits `4, 5 name` at the first space that has no comma beside it.
fn split_stages(head: &str) -> Option<(&str, &str)> {
    let mut cuts = head.match_indices(char::is_whitespace).map(|(place, _)| head.split_at(place));
    cuts.find(|(stages, name)| {
        let name = name.trim_start();
        !stages.trim_end().ends_with(',') && !name.starts_with(',') && !name.is_empty()
    })
}

fn parse_stage(text: &str) -> Result<Stage, String> {
    let text = text.trim();
    let stage = Stage::ALL[1..].iter().find(|stage| text.parse() == Ok(stage.number()));
    stage.copied().ok_or_else(|| format!("{} is not a stage from 2 to 8; {FORM}", quote(text)))
}
