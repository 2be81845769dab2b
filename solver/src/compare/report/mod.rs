//! A comparison as one HTML page that loads nothing from outside.

mod chart;
mod plots;

use plots::Plot;
pub(crate) use plots::plots;

use super::{Prediction, Trial, prediction_table, trial_table};
use crate::error::Result;
use crate::input::{counted, printable};

/// What a page is made from.
pub(crate) struct Report<'a> {
    pub puzzle: &'a str,
    /// The command that reproduces it.
    pub command: &'a str,
    pub seed: u64,
    pub trials: &'a [Trial],
    pub predictions: &'a [Option<Prediction>],
}

impl Report<'_> {
    pub(crate) fn html(&self) -> Result<String> {
        let figure = |Plot { svg, caption, .. }| {
            format!("<figure>{svg}<figcaption>{caption}</figcaption></figure>\n")
        };
        let figures: String = plots(self.trials)?.into_iter().map(figure).collect();
        let predictions = prediction_table(self.trials, self.predictions).map_or_else(
            || "<p>The formula holds for none of these heuristics.</p>".to_owned(),
            |rows| table(&rows),
        );
        let instances = self.trials.first().map_or(0, |trial| trial.answers.len());
        Ok(format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            puzzle = escape(self.puzzle),
            runs = counted(self.trials.len(), "run"),
            instances = counted(instances, "instance"),
            version = env!("CARGO_PKG_VERSION"),
            seed = self.seed,
            command = escape(self.command),
            trials = table(&trial_table(self.trials)),
            figures = figures,
            predictions = predictions,
        ))
    }
}

fn table(rows: &[Vec<String>]) -> String {
    let row = |(place, cells): (usize, &Vec<String>)| {
        let tag = if place == 0 { "th" } else { "td" };
        let cells: Vec<_> =
            cells.iter().map(|text| format!("<{tag}>{}</{tag}>", escape(text))).collect();
        format!("<tr>{}</tr>\n", cells.concat())
    };
    let rows: String = rows.iter().enumerate().map(row).collect();
    format!("<div class=\"wide\"><table>\n{rows}</table></div>")
}

fn escape(text: &str) -> String {
    html_escape::encode_text(&printable(text)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Answer, Status};

    #[test]
    fn hostile_names_stay_text_in_html_and_svg() {
        let name = "</text><script>alert(1)</script>&";
        let trials = [Trial {
            heuristic: name.to_owned(),
            bytes: 9,
            estimates: vec![Some(1)],
            answers: vec![Answer::new(Status::Solved(vec![0]))],
            ..Trial::default()
        }];
        let report =
            Report { puzzle: name, command: name, seed: 1, trials: &trials, predictions: &[None] };
        let page = report.html().unwrap();
        assert!(!page.contains("<script"));
        assert_eq!(page.matches("<svg").count(), 6);
        assert!(page.matches("&lt;script&gt;").count() >= 8);
    }
}
