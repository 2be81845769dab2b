//! A comparison's results as rows: per heuristic, per instance or per iteration.

use serde_json::{Value, json};

use crate::cli::output::{Format, Rows, aligned};
use crate::compare::{Prediction, prediction_table, trial_table};
use crate::input::quote;
use crate::{Bound, Status, Trial};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Per {
    Heuristic,
    Instance,
    Iteration,
}

/// An instance of the input.
pub(super) struct Entry {
    pub index: u64,
    pub name: Option<String>,
    /// Its place in each trial, or why it is invalid.
    pub place: Result<usize, String>,
}

impl Entry {
    pub(super) fn label(&self) -> String {
        match &self.name {
            Some(name) => format!("instance {}, {}", self.index, quote(name)),
            None => format!("instance {}", self.index),
        }
    }
}

pub(super) struct Results<'a> {
    pub entries: &'a [Entry],
    pub trials: &'a [Trial],
    pub predictions: &'a [Option<Prediction>],
}

#[rustfmt::skip]
const PER_HEURISTIC: &[&str] = &[
    "heuristic", "bytes", "mean_h", "solved", "generated", "expanded", "seconds",
    "instances", "limited", "build_seconds", "h_counts",
    "ratio", "ratio_low", "ratio_high", "ratio_bound", "pays_after",
    "prediction_bound", "predicted", "prediction_sampled", "measured", "measured_error", "prediction_starts",
];
#[rustfmt::skip]
const PER_INSTANCE: &[&str] = &[
    "heuristic", "index", "name", "status", "h", "length", "lower_bound", "generated", "expanded",
    "seconds", "error",
];
const PER_ITERATION: &[&str] =
    &["heuristic", "index", "name", "bound", "generated", "expanded", "complete"];

impl Results<'_> {
    pub(super) fn render(&self, per: Per, format: Format) -> String {
        let pairs = self
            .trials
            .iter()
            .flat_map(|trial| self.entries.iter().map(move |entry| (trial, entry)));
        let (fields, objects): (_, Box<dyn Iterator<Item = Value>>) = match per {
            Per::Heuristic if format == Format::Text => return self.summary(),
            Per::Heuristic => {
                (PER_HEURISTIC, Box::new((0..self.trials.len()).map(|at| self.heuristic(at))))
            }
            Per::Instance => (PER_INSTANCE, Box::new(pairs.map(instance))),
            Per::Iteration => (PER_ITERATION, Box::new(pairs.flat_map(iterations))),
        };
        if format != Format::Text {
            return Rows::new(format, fields).all(objects);
        }
        // The errors have been shown already.
        let fields = fields.strip_suffix(&["error"]).unwrap_or(fields);
        let mut rows = vec![fields.iter().map(|&field| field.to_owned()).collect()];
        rows.extend(
            objects.map(|object| fields.iter().map(|field| cell(&object[field])).collect()),
        );
        aligned(&rows, 1..)
    }

    fn summary(&self) -> String {
        let mut text = aligned(&trial_table(self.trials), 1..);
        if self.trials.iter().any(|trial| trial.limited() > 0) {
            text += "\n≥ and ≤ mark bounds: a search met a limit.\n";
        }
        if let Some(rows) = prediction_table(self.trials, self.predictions) {
            text += "\nNodes expanded in one complete iteration from a random start (Korf, Reid and \
                     Edelkamp):\n";
            text += &aligned(&rows, 1..);
        }
        text
    }

    fn heuristic(&self, place: usize) -> Value {
        let (trial, first, prediction) =
            (&self.trials[place], &self.trials[0], self.predictions[place]);
        let ratio = trial.ratio_to(first);
        let interval = ratio.and_then(|ratio| ratio.interval);
        json!({
            "heuristic": trial.heuristic,
            "bytes": trial.bytes,
            "mean_h": trial.mean_h(),
            "solved": trial.solved(),
            "generated": trial.nodes().generated,
            "expanded": trial.nodes().expanded,
            "seconds": trial.time().as_secs_f64(),
            "instances": trial.answers.len(),
            "limited": trial.limited(),
            "build_seconds": trial.build_time.map(|time| time.as_secs_f64()),
            "h_counts": trial.h_counts(),
            "ratio": ratio.map(|ratio| ratio.mean),
            "ratio_low": interval.map(|(low, _)| low),
            "ratio_high": interval.map(|(_, high)| high),
            "ratio_bound": ratio.map(|ratio| match ratio.bound {
                Bound::Exact => "exact",
                Bound::AtLeast => "at least",
                Bound::AtMost => "at most",
            }),
            "pays_after": trial.pays_after(first),
            "prediction_bound": prediction.map(|prediction| prediction.bound),
            "predicted": prediction.map(|prediction| prediction.predicted),
            "prediction_sampled": prediction.map(|prediction| prediction.is_sampled),
            "measured": prediction.map(|prediction| prediction.measured),
            "measured_error": prediction.map(|prediction| prediction.error),
            "prediction_starts": prediction.map(|prediction| prediction.starts),
        })
    }
}

fn instance((trial, entry): (&Trial, &Entry)) -> Value {
    let mut object =
        json!({ "heuristic": trial.heuristic, "index": entry.index, "name": entry.name });
    let (status, error) = match entry.place.as_ref().map(|&place| (place, &trial.answers[place])) {
        Err(error) => ("invalid", Some(error.clone())),
        Ok((_, answer)) if let Status::Unsolvable(why) = &answer.status => {
            ("unsolvable", Some(why.clone()))
        }
        Ok((place, answer)) => {
            object["h"] = trial.estimates[place].into();
            object["length"] = answer.solution().map(<[_]>::len).into();
            object["lower_bound"] = answer.lower_bound.into();
            object["generated"] = answer.nodes.generated.into();
            object["expanded"] = answer.nodes.expanded.into();
            object["seconds"] = answer.time.as_secs_f64().into();
            (answer.solution().map_or("limit", |_| "solved"), None)
        }
    };
    object["status"] = status.into();
    object["error"] = error.into();
    object
}

fn iterations<'a>((trial, entry): (&'a Trial, &'a Entry)) -> impl Iterator<Item = Value> + 'a {
    let iterations = entry.place.iter().flat_map(|&place| &trial.answers[place].iterations);
    iterations.map(|iteration| {
        json!({
            "heuristic": trial.heuristic,
            "index": entry.index,
            "name": entry.name,
            "bound": iteration.bound,
            "generated": iteration.nodes.generated,
            "expanded": iteration.nodes.expanded,
            "complete": iteration.is_complete,
        })
    })
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => {
            format!("{:.6}", number.as_f64().unwrap_or_default())
        }
        other => other.to_string(),
    }
}
