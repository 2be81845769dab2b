//! A comparison's figures as people read them, for the terminal and the report alike.

use patdb_generator::Size;

use super::{Bound, Prediction, Trial};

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
pub(super) fn rounded(value: f64) -> String {
    match value {
        100.0.. => grouped(value.round() as u64),
        1e-6.. => format!("{value:.*}", (2.0 - value.log10().floor()) as usize),
        0.0 => "0".to_owned(),
        _ => format!("{value:.2e}"),
    }
}

fn header(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

/// One row for each heuristic. `≥` and `≤` mark what limits have made a bound.
pub(crate) fn trial_table(trials: &[Trial]) -> Cells {
    let row = |(place, trial): (usize, &Trial)| {
        let first = Some(&trials[0]).filter(|_| place > 0);
        let at_least = if trial.limited() > 0 { "≥ " } else { "" };
        let ratio = first.and_then(|first| trial.ratio_to(first)).map(|ratio| {
            let mean = rounded(ratio.mean);
            match (ratio.bound, ratio.interval) {
                (Bound::AtLeast, _) => format!("≥ {mean}"),
                (Bound::AtMost, _) => format!("≤ {mean}"),
                (_, Some((low, high))) => format!("{mean} ({} to {})", rounded(low), rounded(high)),
                (_, None) => mean,
            }
        });
        let pays_after = first.and_then(|first| {
            let at_most = if first.limited() > 0 { "≤ " } else { "" };
            Some(format!("{at_most}{}", grouped(trial.pays_after(first)?)))
        });
        let has_tables = trial.bytes > 0;
        let cells = [
            Some(trial.heuristic.clone()),
            has_tables.then(|| Size(trial.bytes).to_string()),
            trial.build_time.filter(|_| has_tables).map(|time| rounded(time.as_secs_f64())),
            trial.mean_h().map(|mean| format!("{mean:.2}")),
            Some(format!("{}/{}", trial.solved(), trial.answers.len())),
            Some(format!("{at_least}{}", grouped(trial.nodes().generated))),
            Some(format!("{at_least}{}", grouped(trial.nodes().expanded))),
            Some(format!("{at_least}{}", rounded(trial.time().as_secs_f64()))),
            ratio,
            pays_after,
        ];
        cells.map(|cell| cell.unwrap_or_else(|| NOTHING.to_owned())).to_vec()
    };
    let names = header(&[
        "heuristic",
        "tables",
        "build s",
        "mean h",
        "solved",
        "generated",
        "expanded",
        "seconds",
        "ratio to first (95%)",
        "pays after",
    ]);
    [names].into_iter().chain(trials.iter().enumerate().map(row)).collect()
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
    Some([header(&names)].into_iter().chain(rows).collect()).filter(|rows: &Cells| rows.len() > 1)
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
