//! What the page can ask.

use std::io::Cursor;
use std::iter;

use patdb::text::{csv_header, csv_row};
use patdb::{
    CompareOptions, Error, HeuristicRecord, Input, Item, Position, ScrambleOptions, Size,
    SolveOptions, Stage, Toolkit,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::host;

/// Tables of this size take a moment to build, so the page uses them unasked.
const SMALL: Size = Size::mib(2);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Request {
    Describe {},
    Scramble(ScrambleOptions),
    /// The state that a text gives, or else the goal, and then the state after each of the moves.
    Play {
        text: Option<String>,
        moves: String,
    },
    Solve {
        state: String,
        options: SolveOptions,
    },
    /// Without a spec, it takes the strongest heuristic that there is no waiting for.
    Estimate {
        states: Vec<String>,
        spec: Option<String>,
    },
    Measure {
        spec: String,
    },
    Generate {
        spec: String,
    },
    Compare(CompareOptions),
}

impl Request {
    pub(crate) fn answer(self, toolkit: &Toolkit, memory: Size) -> Result<Value, Error> {
        let offer = |heuristic: &HeuristicRecord| offer(heuristic, memory);
        Ok(match self {
            Self::Describe {} => json!({
                "name": toolkit.name(),
                "moves": toolkit.moves(),
                "methods": toolkit.methods(),
                "heuristics": toolkit.heuristics().iter().map(offer).collect::<Vec<_>>(),
            }),
            Self::Scramble(options) => json!(toolkit.scramble(&options)?.next().transpose()?),
            Self::Play { text, moves } => {
                // A stream's last instance is seen only once it has ended.
                let start = text.map(|text| Input::stream("the text", Cursor::new(text + "\n\n")));
                let mut position = toolkit.apply(start, "")?;
                let mut frames = vec![frame(&position, "")];
                for word in toolkit.split_moves(&moves) {
                    position = position.after(word)?;
                    frames.push(frame(&position, word));
                }
                json!({ "frames": frames, "unsolvable": position.why_unsolvable(), "notes": host::take_notes() })
            }
            Self::Solve { state, options } => {
                let answer = toolkit.apply(Some(Input::state(state)), "")?.solve(&options)?;
                let stage = |Stage { name, goal, steps, moves, .. }: &Stage| json!({ "name": name, "goal": goal, "steps": steps, "words": toolkit.split_moves(moves).len() });
                json!({ "answer": answer, "stages": answer.stages().iter().map(stage).collect::<Vec<_>>() })
            }
            Self::Estimate { states, spec } => {
                let at_hand =
                    || toolkit.heuristics().into_iter().rfind(|it| it.built || is_small(it));
                let spec = spec.or_else(|| Some(at_hand()?.heuristic)).unwrap_or("zero".to_owned());
                let states =
                    Input::lists(iter::once(Ok(states.into_iter().map(Item::from).collect())));
                json!({ "values": toolkit.estimate(states, Some(&spec))?, "spec": spec })
            }
            Self::Measure { spec } => offer(&toolkit.heuristic(&spec)?),
            Self::Generate { spec } => json!(toolkit.generate(Some(&spec), true)?),
            Self::Compare(options) => {
                let comparison = toolkit.compare(None, &options, &mut Err)?;
                let rows: Vec<_> = comparison.per_heuristic().collect();
                let csv = rows.first().map(csv_header).into_iter().chain(rows.iter().map(csv_row));
                json!({ "table": comparison.summary(), "plots": comparison.plots()?, "csv": csv.collect::<String>() })
            }
        })
    }
}

fn is_small(heuristic: &HeuristicRecord) -> bool {
    Size(heuristic.bytes) <= SMALL
}

fn offer(heuristic: &HeuristicRecord, memory: Size) -> Value {
    let size = (heuristic.bytes > 0).then(|| Size(heuristic.bytes).to_string());
    json!({
        "spec": heuristic.heuristic,
        "about": heuristic.about,
        "size": size,
        "small": is_small(heuristic),
        "fits": Size(heuristic.bytes) <= memory,
    })
}

fn frame(position: &Position, word: &str) -> Value {
    let record = position.record();
    json!({ "move": word, "length": record.length, "state": record.state, "solved": record.solved, "squares": position.diagram() })
}
