//! A comparison's results as records: per heuristic, per instance or per iteration.

use serde::Serialize;

use super::{Extra, Outcome};
use crate::compare::{Bound, Prediction, Trial, prediction_table, trial_table};
use crate::input::quote;
use crate::search::{Iteration, Status};
use crate::solve::Method;

/// What [`Toolkit::compare`](super::Toolkit::compare) found.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The puzzle's name.
    pub puzzle: String,
    /// The seed that repeats it.
    pub seed: u64,
    pub(super) entries: Vec<Entry>,
    pub(super) trials: Vec<Trial>,
    pub(super) predictions: Vec<Option<Prediction>>,
}

/// An instance of the input.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub index: u64,
    pub name: Option<String>,
    /// Its place in each trial, or why it is invalid.
    pub place: Result<usize, String>,
}

impl Entry {
    pub(super) fn label(&self) -> String {
        let name = self.name.as_ref().map(|name| format!(", {}", quote(name)));
        format!("instance {}{}", self.index, name.unwrap_or_default())
    }
}

/// What one method did with one heuristic on all the instances. Where some met a limit, totals are
/// lower bounds.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TrialRecord {
    /// The resolved spec.
    pub heuristic: String,
    /// The size of the tables that the instances used.
    pub bytes: u64,
    /// The mean of h over the start states.
    pub mean_h: Option<f64>,
    /// The number of instances solved.
    pub solved: usize,
    /// The nodes generated.
    pub generated: u64,
    /// The nodes expanded.
    pub expanded: u64,
    /// The time spent searching.
    pub seconds: f64,
    /// The number of valid instances.
    pub instances: usize,
    /// The number that met a limit.
    pub limited: usize,
    /// How long the tables took to build, if that is known.
    pub build_seconds: Option<f64>,
    /// The number of start states at each value of h.
    pub h_counts: Vec<u64>,
    /// The geometric mean of the nodes generated over those of the first heuristic.
    pub ratio: Option<f64>,
    /// The low end of that ratio's 95% confidence interval.
    pub ratio_low: Option<f64>,
    /// The high end.
    pub ratio_high: Option<f64>,
    /// Whether limits have made the ratio only a bound.
    pub ratio_bound: Option<Bound>,
    /// After how many such instances the time saved has paid for the build.
    pub pays_after: Option<u64>,
    /// The bound of the iteration that is predicted.
    pub prediction_bound: Option<u32>,
    /// The nodes that it is predicted to expand from a random start.
    pub predicted: Option<f64>,
    /// Whether the distribution of h was sampled, which makes the prediction run low.
    pub prediction_sampled: Option<bool>,
    /// The nodes that it was measured to expand.
    pub measured: Option<f64>,
    /// The standard error of that mean.
    pub measured_error: Option<f64>,
    /// The number of starts that it was measured on.
    pub prediction_starts: Option<usize>,
    /// The method. One that takes no heuristic is listed with `zero`.
    pub method: Method,
    /// The most states that were kept at once. IDA* keeps only those on its path.
    pub stored: u64,
    /// The mean length of the solutions.
    pub mean_length: Option<f64>,
    /// The mean of the nodes generated for an instance.
    pub mean_generated: Option<f64>,
    /// Their median.
    pub median_generated: Option<f64>,
    /// Every record has it, or none does.
    #[serde(skip_serializing_if = "Option::is_none")]
    overestimates: Extra<String>,
}

impl TrialRecord {
    /// For a heuristic of the caller's own that is not vouched for, a message on the first state on
    /// which it was found to overestimate.
    pub fn overestimates(&self) -> Option<&str> {
        self.overestimates.as_ref()?.as_deref()
    }
}

/// What one method did with one heuristic on one instance.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InstanceRecord {
    /// The resolved spec.
    pub heuristic: String,
    /// The instance's place in the input, from 1.
    pub index: u64,
    /// The input's own label.
    pub name: Option<String>,
    /// What became of it.
    pub status: Outcome,
    /// The heuristic's value at the start.
    pub h: Option<u32>,
    /// The length of the solution, which is a shortest one if it equals the `lower_bound`.
    pub length: Option<usize>,
    /// No solution is shorter than this.
    pub lower_bound: Option<u32>,
    /// The nodes generated.
    pub generated: Option<u64>,
    /// The nodes expanded.
    pub expanded: Option<u64>,
    /// The time spent searching.
    pub seconds: Option<f64>,
    /// Why it is invalid or unsolvable.
    pub error: Option<String>,
    /// The method.
    pub method: Method,
    /// The most states that were kept at once.
    pub stored: Option<u64>,
}

/// One depth-first pass of one heuristic on one instance.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct IterationRecord {
    /// The resolved spec.
    pub heuristic: String,
    /// The instance's place in the input, from 1.
    pub index: u64,
    /// The input's own label.
    pub name: Option<String>,
    /// The longest solution that the pass could find.
    pub bound: u32,
    /// The nodes generated, without the start.
    pub generated: u64,
    /// The nodes expanded.
    pub expanded: u64,
    /// Whether it ran to its end, and was not stopped by a solution or a limit.
    pub complete: bool,
}

impl Comparison {
    /// For each method in turn, a record for each heuristic that it was run with.
    pub fn per_heuristic(&self) -> impl Iterator<Item = TrialRecord> {
        let may_overestimate = self.trials.iter().any(|trial| !trial.is_vouched_for);
        self.trials.iter().zip(&self.predictions).map(move |(trial, &prediction)| {
            let (ratio, nodes) = (trial.ratio_to(&self.trials[0]), trial.nodes());
            let (ratio_low, ratio_high) = ratio.and_then(|ratio| ratio.interval).unzip();
            let (mean_generated, median_generated) = trial.typical_nodes().unzip();
            TrialRecord {
                heuristic: trial.heuristic.clone(),
                bytes: trial.bytes,
                mean_h: trial.mean_h(),
                solved: trial.solved(),
                generated: nodes.generated,
                expanded: nodes.expanded,
                seconds: trial.time().as_secs_f64(),
                instances: trial.answers.len(),
                limited: trial.limited(),
                build_seconds: trial.build_time.map(|time| time.as_secs_f64()),
                h_counts: trial.h_counts(),
                ratio: ratio.map(|ratio| ratio.mean),
                ratio_low,
                ratio_high,
                ratio_bound: ratio.map(|ratio| ratio.bound),
                pays_after: trial.pays_after(&self.trials[0]),
                prediction_bound: prediction.map(|it| it.bound),
                predicted: prediction.map(|it| it.predicted),
                prediction_sampled: prediction.map(|it| it.is_sampled),
                measured: prediction.map(|it| it.measured),
                measured_error: prediction.map(|it| it.error),
                prediction_starts: prediction.map(|it| it.starts),
                method: trial.method,
                stored: trial.stored(),
                mean_length: trial.mean_length(),
                mean_generated,
                median_generated,
                overestimates: may_overestimate.then(|| trial.overestimate.clone()),
            }
        })
    }

    /// For each of those in turn, a record for each instance.
    pub fn per_instance(&self) -> impl Iterator<Item = InstanceRecord> {
        self.pairs().map(|(trial, Entry { index, name, place })| {
            let (heuristic, index, name) = (trial.heuristic.clone(), *index, name.clone());
            let method = trial.method;
            let record = InstanceRecord { heuristic, index, name, method, ..Default::default() };
            match place.clone().map(|place| (trial.estimates[place], &trial.answers[place])) {
                Err(error) => InstanceRecord { error: Some(error), ..record },
                Ok((_, answer)) if let Status::Unsolvable(why) = &answer.status => InstanceRecord {
                    status: Outcome::Unsolvable,
                    error: Some(why.clone()),
                    ..record
                },
                Ok((h, answer)) => InstanceRecord {
                    status: answer.found().map_or(Outcome::Limit, |_| Outcome::Solved),
                    h,
                    length: answer.found().map(<[_]>::len),
                    lower_bound: Some(answer.lower_bound),
                    generated: Some(answer.nodes.generated),
                    expanded: Some(answer.nodes.expanded),
                    seconds: Some(answer.time.as_secs_f64()),
                    stored: Some(answer.stored),
                    ..record
                },
            }
        })
    }

    /// In the same order, a record for each iteration of IDA*.
    pub fn per_iteration(&self) -> impl Iterator<Item = IterationRecord> {
        self.pairs().flat_map(|(trial, entry)| {
            let iterations = entry.place.iter().flat_map(|&place| &trial.answers[place].iterations);
            iterations.map(|&Iteration { bound, nodes, is_complete }| IterationRecord {
                heuristic: trial.heuristic.clone(),
                index: entry.index,
                name: entry.name.clone(),
                bound,
                generated: nodes.generated,
                expanded: nodes.expanded,
                complete: is_complete,
            })
        })
    }

    /// A message for each instance that cannot be solved.
    pub fn unsolvable(&self) -> impl Iterator<Item = String> {
        self.entries.iter().zip(self.per_instance()).filter_map(|(entry, record)| {
            let reason = record.error.filter(|_| record.status == Outcome::Unsolvable)?;
            Some(format!("{} is unsolvable: {reason}", entry.label()))
        })
    }

    /// The main figures as people read them: rows of cells, of which the first is the header.
    pub fn summary(&self) -> Vec<Vec<String>> {
        trial_table(&self.trials)
    }

    /// The same for the predictions, if any heuristic has one.
    pub fn prediction_summary(&self) -> Option<Vec<Vec<String>>> {
        prediction_table(&self.trials, &self.predictions)
    }

    /// One HTML page with the summaries and the plots, which loads nothing from outside. It shows
    /// `command` as the way to repeat the comparison. This needs the feature `report`.
    ///
    /// # Errors
    /// [`Error::Fault`](crate::Error::Fault) if a plot cannot be drawn.
    #[cfg(feature = "report")]
    pub fn html(&self, command: &str) -> crate::error::Result<String> {
        let Self { puzzle, seed, trials, predictions, .. } = self;
        crate::compare::report::Report { puzzle, command, seed: *seed, trials, predictions }.html()
    }

    /// Each plot as an SVG image, with a name for its file. This needs the feature `report`.
    ///
    /// # Errors
    /// As for [`html`](Self::html).
    #[cfg(feature = "report")]
    pub fn plots(&self) -> crate::error::Result<Vec<(&'static str, String)>> {
        let plots = crate::compare::report::plots(&self.trials)?;
        Ok(plots.into_iter().map(|plot| (plot.file, plot.svg)).collect())
    }

    fn pairs(&self) -> impl Iterator<Item = (&Trial, &Entry)> {
        self.trials.iter().flat_map(|trial| self.entries.iter().map(move |entry| (trial, entry)))
    }
}
