//! What the report's four plots show.

use std::collections::BTreeMap;

use super::chart::{Axis, Chart, Series};
use crate::compare::{Trial, grouped};
use crate::error::Result;
use crate::search::{Answer, Status};

/// A curve of instances solved has at most so many steps.
const STEPS: usize = 200;

/// Each plot as SVG, with its caption.
pub(super) fn all(trials: &[Trial]) -> Result<Vec<(String, &'static str)>> {
    let chart = |title, x, y, series: &dyn Fn(&Trial) -> Series<'static>| {
        let series = trials.iter().map(|trial| Series { name: &trial.heuristic, ..series(trial) });
        Chart { title, x, y, series: series.collect() }.svg()
    };
    let nodes = || logarithmic("nodes generated per instance");
    let length = Axis { starts_at_zero: false, ..linear("moves in the shortest solution") };
    let bytes = Axis { name: "bytes of tables", label: bytes_label, starts_at_zero: false };
    let seconds = logarithmic("seconds");
    Ok(vec![
        (
            chart("Distribution of h", linear("h at the start"), linear("instances"), &estimates)?,
            "A stronger heuristic lies farther to the right.",
        ),
        (
            chart("Nodes against solution length", length, nodes(), &|t| by_length(t, trials))?,
            "Geometric means. A triangle is a lower bound: a search there met a limit. Where no \
             heuristic solved an instance, it stands at the best lower bound on its length.",
        ),
        (
            chart("Nodes against table size", bytes, nodes(), &by_size)?,
            "Geometric means over all instances. A triangle is a lower bound.",
        ),
        (
            chart("Instances solved against time", seconds, linear("instances"), &by_time)?,
            "How many instances were each solved within the given time.",
        ),
    ])
}

fn linear(name: &str) -> Axis<'_> {
    Axis { name, label: |value| grouped(value.round() as u64), starts_at_zero: true }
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

fn estimates(trial: &Trial) -> Series<'static> {
    let counts = trial.h_counts().into_iter().enumerate().skip_while(|&(_, count)| count == 0);
    let dots: Vec<_> = counts.map(|(h, count)| (h as f64, count as f64)).collect();
    Series { line: dots.clone(), dots, ..Series::default() }
}

/// Adds the geometric mean of some answers' nodes, as a dot or as a bound.
fn add_mean(series: &mut Series<'_>, x: f64, answers: &[&Answer]) -> Option<(f64, f64)> {
    let logs = answers.iter().map(|answer| log(answer.nodes.generated.max(1) as f64));
    let point = (x, logs.reduce(|a, b| a + b)? / answers.len() as f64);
    let is_bound = answers.iter().any(|answer| matches!(answer.status, Status::Limit(_)));
    if is_bound { &mut series.bounds } else { &mut series.dots }.push(point);
    Some(point)
}

fn searched(trial: &Trial) -> impl Iterator<Item = (usize, &Answer)> {
    let answers = trial.answers.iter().enumerate();
    answers.filter(|(_, answer)| !matches!(answer.status, Status::Unsolvable(_)))
}

fn by_length(trial: &Trial, trials: &[Trial]) -> Series<'static> {
    let mut groups: BTreeMap<u32, Vec<&Answer>> = BTreeMap::new();
    for (place, answer) in searched(trial) {
        let length = trials.iter().map(|other| other.answers[place].lower_bound).max();
        groups.entry(length.unwrap_or_default()).or_default().push(answer);
    }
    let mut series = Series::default();
    for (length, answers) in groups {
        let point = add_mean(&mut series, length.into(), &answers);
        series.line.extend(point);
    }
    series
}

fn by_size(trial: &Trial) -> Series<'static> {
    let (mut series, answers) = (Series::default(), searched(trial).map(|(_, answer)| answer));
    add_mean(&mut series, log(trial.bytes.max(1) as f64), &answers.collect::<Vec<_>>());
    series
}

fn by_time(trial: &Trial) -> Series<'static> {
    let solved = trial.answers.iter().filter(|answer| answer.solution().is_some());
    let mut times: Vec<f64> = solved.map(|answer| log(answer.time.as_secs_f64())).collect();
    times.sort_by(f64::total_cmp);
    let (mut line, mut count) = (Vec::new(), 0.0);
    for step in times.chunks(times.len().div_ceil(STEPS).max(1)) {
        let time = step[step.len() - 1];
        line.push((time, count));
        count += step.len() as f64;
        line.push((time, count));
    }
    Series { line, ..Series::default() }
}
