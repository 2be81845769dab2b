//! Means and their uncertainty.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The geometric mean of paired ratios. Node counts span orders of magnitude, so a ratio of totals
/// would speak only for the hardest instances.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ratio {
    /// The geometric mean.
    pub mean: f64,
    /// Whether limits have made it only a bound.
    pub bound: Bound,
    /// The 95% confidence interval, by Student's t on the logarithms. A bound, or a single pair,
    /// has none.
    pub interval: Option<(f64, f64)>,
}

/// How a figure relates to the one that searches without limits would have given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Bound {
    /// It is that figure.
    #[serde(rename = "exact")]
    Exact,
    /// That figure is at least this one.
    #[serde(rename = "at least")]
    AtLeast,
    /// That figure is at most this one.
    #[serde(rename = "at most")]
    AtMost,
}

impl Ratio {
    pub(super) fn geometric_mean(ratios: &[f64], bound: Bound) -> Option<Self> {
        let logarithms: Vec<f64> = ratios.iter().map(|ratio| ratio.ln()).collect();
        let (mean, error) = mean_and_error(&logarithms)?;
        let margin = error.filter(|_| bound == Bound::Exact).map(|e| e * t_975(ratios.len() - 1));
        let interval = margin.map(|margin| ((mean - margin).exp(), (mean + margin).exp()));
        Some(Self { mean: mean.exp(), bound, interval })
    }
}

/// A sample's mean, and that mean's standard error if there are two values or more.
pub(super) fn mean_and_error(sample: &[f64]) -> Option<(f64, Option<f64>)> {
    let count = sample.first().map(|_| sample.len() as f64)?;
    let mean = sample.iter().sum::<f64>() / count;
    let squares: f64 = sample.iter().map(|value| (value - mean).powi(2)).sum();
    Some((mean, (sample.len() > 1).then(|| (squares / (count - 1.0) / count).sqrt())))
}

/// The 97.5% quantile of Student's t, with at least one degree of freedom.
fn t_975(freedom: usize) -> f64 {
    StudentsT::new(0.0, 1.0, freedom as f64).map_or(f64::NAN, |t| t.inverse_cdf(0.975))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_the_printed_tables() {
        for (freedom, printed) in
            [(1, 12.706), (2, 4.303), (3, 3.182), (99, 1.984), (999_999, 1.960)]
        {
            assert!((t_975(freedom) / printed - 1.0).abs() < 0.0005, "{freedom}");
        }
    }

    #[test]
    fn three_ratios_worked_by_hand() {
        // The logarithms to base 2 are 1, 2, 3: mean 2, error 1/√3, margin 4.303/√3 = 2.484.
        let ratio = Ratio::geometric_mean(&[2.0, 4.0, 8.0], Bound::Exact).unwrap();
        let (low, high) = ratio.interval.unwrap();
        assert!((ratio.mean - 4.0).abs() < 1e-9);
        assert!((low.log2() + 0.484).abs() < 1e-3 && (high.log2() - 4.484).abs() < 1e-3);
        assert_eq!(Ratio::geometric_mean(&[2.0], Bound::Exact).unwrap().interval, None);
        assert_eq!(Ratio::geometric_mean(&[], Bound::Exact), None);
    }
}
