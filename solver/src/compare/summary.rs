//! A comparison's figures as people read them, for the terminal and the report alike.

use std::iter;

use patdb_generator::Size;

use super::{Bound, Prediction, Ratio, Trial};

/// Rows of cells. The first is the header.
type Cells = Vec<Vec<String>>;

const NOTHING: &str = "-";

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Three significant digits, or all those before the point.
pub(crate) fn rounded(value: f64) -> String {
    match value {
        100.0.. => grouped(value.round() as u64),
        1e-6.. => format!("{value:.*}", (2.0 - value.log10().floor()) as usize),
        0.0 => "0".to_owned(),
        _ => format!("{value:.2e}"),
    }
}

/// One row for each trial. `≥` and `≤` mark what limits have made a bound. A column that no trial
/// has a figure for is left out.
pub(crate) fn trial_table(trials: &[Trial]) -> Cells {
    let has_methods = !trials.iter().all(Trial::is_plain_deepening);
    let row = |(place, trial): (usize, &Trial)| {
        let first = Some(&trials[0]).filter(|_| place > 0);
        let at_least = |figure| format!("{}{figure}", if trial.limited() > 0 { "≥ " } else { "" });
        let whole = |nodes: f64| at_least(grouped(nodes.round() as u64));
        let pays_after = first.and_then(|first| {
            let at_most = if first.limited() > 0 { "≤ " } else { "" };
            Some(format!("{at_most}{}", grouped(trial.pays_after(first)?)))
        });
        let (has_tables, (mean, median)) = (trial.bytes > 0, trial.typical_nodes().unzip());
        let build_time = trial.build_time.filter(|_| has_tables);
        let mean_h = trial.mean_h().filter(|_| !trial.is_blind());
        [
            ("heuristic", (!trial.is_blind()).then(|| trial.heuristic.clone())),
            ("method", has_methods.then(|| trial.method_name())),
            ("tables", has_tables.then(|| Size(trial.bytes).to_string())),
            ("build s", build_time.map(|time| rounded(time.as_secs_f64()))),
            ("mean h", mean_h.map(|mean| format!("{mean:.2}"))),
            ("solved", Some(format!("{}/{}", trial.solved(), trial.answers.len()))),
            ("length", trial.mean_length().map(|mean| format!("{mean:.2}"))),
            ("generated", Some(at_least(grouped(trial.nodes().generated)))),
            ("mean", mean.map(whole)),
            ("median", median.map(whole)),
            ("expanded", Some(at_least(grouped(trial.nodes().expanded)))),
            ("stored", has_methods.then(|| grouped(trial.stored()))),
            ("seconds", Some(at_least(rounded(trial.time().as_secs_f64())))),
            ("ratio to first (95%)", first.and_then(|first| trial.ratio_to(first)).map(ratio)),
            ("pays after", pays_after),
        ]
    };
    let rows: Vec<_> = trials.iter().enumerate().map(row).collect();
    let mut cells = vec![Vec::new(); rows.len() + 1];
    for (column, (name, _)) in rows.first().into_iter().flatten().enumerate() {
        let figures = rows.iter().map(|row| row[column].1.as_deref());
        if figures.clone().any(|figure| figure.is_some()) {
            let texts = iter::once(*name).chain(figures.map(|it| it.unwrap_or(NOTHING)));
            cells.iter_mut().zip(texts).for_each(|(row, text)| row.push(text.to_owned()));
        }
    }
    cells
}

fn ratio(Ratio { mean, bound, interval }: Ratio) -> String {
    let mean = rounded(mean);
    match (bound, interval) {
        (Bound::AtLeast, _) => format!("≥ {mean}"),
        (Bound::AtMost, _) => format!("≤ {mean}"),
        (_, Some((low, high))) => format!("{mean} ({} to {})", rounded(low), rounded(high)),
        (_, None) => mean,
    }
}

/// One row for each heuristic that has a prediction, or `None` if none has.
pub(crate) fn prediction_table(
    trials: &[Trial],
    predictions: &[Option<Prediction>],
) -> Option<Cells> {
    let rows = trials.iter().zip(predictions).filter_map(|(trial, prediction)| {
        let Prediction { bound, predicted, is_sampled, measured, error, starts } = (*prediction)?;
        Some(vec![
            trial.heuristic.clone(),
            bound.to_string(),
            rounded(predicted),
            format!("{} ± {}", rounded(measured), rounded(error)),
            grouped(starts as u64),
            if is_sampled { "sampled" } else { "exact" }.to_owned(),
        ])
    });
    let names = ["heuristic", "bound", "predicted", "measured", "starts", "distribution of h"];
    Some(iter::once(names.map(str::to_owned).to_vec()).chain(rows).collect())
        .filter(|rows: &Cells| rows.len() > 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits() {
        let shown = [1_234_567.8, 12.345, 0.001_234, 0.0, 1.234e-9].map(rounded);
        assert_eq!(shown, ["1,234,568", "12.3", "0.00123", "0", "1.23e-9"]);
    }
}
