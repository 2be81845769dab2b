//! What the plots show.

use std::collections::BTreeMap;

use super::chart::{Axis, Chart, Series};
use crate::compare::{Trial, grouped};
use crate::error::Result;
use crate::search::{Answer, Status};

/// A curve of instances solved has at most so many steps.
const STEPS: usize = 200;

pub(crate) struct Plot {
    pub file: &'static str,
    pub svg: String,
    pub(super) caption: &'static str,
}

pub(crate) fn plots(trials: &[Trial]) -> Result<Vec<Plot>> {
    let has_methods = !trials.iter().all(Trial::is_plain_deepening);
    let name = |trial: &Trial| if has_methods { trial.label() } else { trial.heuristic.clone() };
    let names: Vec<String> = trials.iter().map(name).collect();
    let named_plot =
        |names: &[String], file, (x, y), series: &dyn Fn(&Trial) -> Series, caption| {
            let series = names.iter().map(String::as_str).zip(trials.iter().map(series)).collect();
            Ok(Plot { file, svg: Chart { x, y, series }.svg()?, caption })
        };
    let plot = |file, axes, series: &dyn Fn(&Trial) -> Series, caption| {
        named_plot(&names, file, axes, series, caption)
    };
    let heuristics: Vec<String> = trials.iter().map(|trial| trial.heuristic.clone()).collect();
    // The estimates are the same under every method, and are drawn for the first.
    let estimates = |trial: &Trial| {
        let first = trials.iter().find(|it| it.heuristic == trial.heuristic && !it.is_blind());
        let is_first = first.is_some_and(|first| std::ptr::eq(first, trial));
        histogram(trial.estimates.iter().flatten().copied().filter(|_| is_first))
    };
    let (nodes, instances) = (logarithmic("nodes generated"), linear("instances"));
    let moves = |name| Axis { starts_at_zero: false, ..linear(name) };
    let shortest = moves("moves in the shortest solution");
    let bytes = Axis { name: "bytes of tables", label: bytes_label, starts_at_zero: false };
    let generated = |answer: &Answer| answer.nodes.generated;
    [
        named_plot(
            &heuristics,
            "estimates.svg",
            (linear("h at the start"), instances),
            &estimates,
            "The distribution of h. A stronger heuristic lies farther to the right.",
        ),
        plot(
            "nodes-by-length.svg",
            (shortest, nodes),
            &|trial| by_length(trial, trials, generated),
            "Nodes for an instance, as geometric means. A hollow marker is a lower bound: a search \
             there met a limit. An instance whose length is not proved stands at its lower bound.",
        ),
        plot(
            "nodes-by-size.svg",
            (bytes, nodes),
            &|trial| means([(log(trial.bytes.max(1) as f64), answers(trial))], generated),
            "Nodes against the size of the tables, as geometric means over all instances.",
        ),
        plot(
            "solved-by-time.svg",
            (logarithmic("seconds"), instances),
            &by_time,
            "How many instances were each solved within the given time.",
        ),
        plot(
            "stored-by-length.svg",
            (shortest, logarithmic("states stored")),
            &|trial| by_length(trial, trials, |answer| answer.stored),
            "The most states kept at once, as geometric means. IDA* keeps only its path.",
        ),
        plot(
            "lengths.svg",
            (moves("moves in the solution found"), instances),
            &|trial| {
                histogram(trial.answers.iter().filter_map(|it| Some(it.found()?.len() as u32)))
            },
            "The lengths of the solutions. Exact methods that solve every instance coincide.",
        ),
    ]
    .into_iter()
    .collect()
}

fn linear(name: &str) -> Axis<'_> {
    let label = |value: f64| match value.round() as u64 {
        many @ 10_000.. if many.is_multiple_of(1000) => format!("{}k", many / 1000),
        few => grouped(few),
    };
    Axis { name, label, starts_at_zero: true }
}

fn logarithmic(name: &str) -> Axis<'_> {
    Axis { name, label: power_of_ten, starts_at_zero: false }
}

fn log(value: f64) -> f64 {
    value.max(1e-7).log10()
}

fn power_of_ten(exponent: f64) -> String {
    let raised = |c: char| c.to_digit(10).and_then(|d| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(d as usize));
    let exponent = (exponent.round() as i32).to_string();
    "10".chars().chain(exponent.chars().map(|c| raised(c).unwrap_or('⁻'))).collect()
}

fn bytes_label(exponent: f64) -> String {
    if exponent < 0.5 { "none".to_owned() } else { power_of_ten(exponent) }
}

/// How often each value occurs.
fn histogram(values: impl Iterator<Item = u32>) -> Series {
    let mut counts: BTreeMap<u32, f64> = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1.0);
    let dots: Vec<_> = counts.into_iter().map(|(value, count)| (value.into(), count)).collect();
    Series { line: dots.clone(), dots, ..Series::default() }
}

fn answers(trial: &Trial) -> Vec<&Answer> {
    trial.searched().map(|(_, answer)| answer).collect()
}

/// For each group of answers, the geometric mean of a count, as a dot or as a bound.
fn means<'a>(
    groups: impl IntoIterator<Item = (f64, Vec<&'a Answer>)>,
    count: fn(&Answer) -> u64,
) -> Series {
    let mut series = Series::default();
    for (x, answers) in groups.into_iter().filter(|(_, answers)| !answers.is_empty()) {
        let logs = answers.iter().map(|answer| log(count(answer).max(1) as f64));
        let point = (x, logs.sum::<f64>() / answers.len() as f64);
        let is_bound = answers.iter().any(|answer| matches!(answer.status, Status::Limit(_)));
        if is_bound { &mut series.bounds } else { &mut series.dots }.push(point);
        series.line.push(point);
    }
    if series.line.len() == 1 {
        series.line.clear();
    }
    series
}

fn by_length(trial: &Trial, trials: &[Trial], count: fn(&Answer) -> u64) -> Series {
    let mut groups: BTreeMap<u32, Vec<&Answer>> = BTreeMap::new();
    for (place, answer) in trial.searched() {
        let length = trials.iter().map(|other| other.answers[place].lower_bound).max();
        groups.entry(length.unwrap_or_default()).or_default().push(answer);
    }
    means(groups.into_iter().map(|(length, answers)| (length.into(), answers)), count)
}

fn by_time(trial: &Trial) -> Series {
    let solved = trial.answers.iter().filter(|answer| answer.found().is_some());
    let mut times: Vec<f64> = solved.map(|answer| log(answer.time.as_secs_f64())).collect();
    times.sort_by(f64::total_cmp);
    let (mut line, mut count) = (Vec::new(), 0.0);
    for step in times.chunks(times.len().div_ceil(STEPS).max(1)) {
        let time = step[step.len() - 1];
        line.push((time, count));
        count += step.len() as f64;
        line.push((time, count));
    }
    // Markers at the middle and the end tell the curves apart.
    let dots = [line.get(line.len() / 2), line.last()].into_iter().flatten().copied().collect();
    Series { line, dots, ..Series::default() }
}
