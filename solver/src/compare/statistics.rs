//! Means and their uncertainty.

use std::f64::consts::PI;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// It is that figure.
    Exact,
    /// That figure is at least this one.
    AtLeast,
    /// That figure is at most this one.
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

/// The 97.5% quantile of Student's t: in closed form for one or two degrees of freedom, and beyond
/// by the Cornish-Fisher series, to within 0.2%.
fn t_975(freedom: usize) -> f64 {
    const P: f64 = 0.975;
    const Z: f64 = 1.959_963_984_540_054;
    let odd_powers = |factors: &[f64]| factors.iter().fold(0.0, |sum, f| sum * Z * Z + f) * Z;
    let terms = [
        odd_powers(&[79.0, 776.0, 1482.0, -1920.0, -945.0]) / 92160.0,
        odd_powers(&[3.0, 19.0, 17.0, -15.0]) / 384.0,
        odd_powers(&[5.0, 16.0, 3.0]) / 96.0,
        odd_powers(&[1.0, 1.0]) / 4.0,
        Z,
    ];
    match freedom {
        1 => (PI * (P - 0.5)).tan(),
        2 => (2.0 * P - 1.0) / (2.0 * P * (1.0 - P)).sqrt(),
        _ => terms.iter().fold(0.0, |sum, term| sum / freedom as f64 + term),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_the_printed_tables() {
        for (freedom, printed) in [(1, 12.706), (2, 4.303), (3, 3.182), (9, 2.262), (99, 1.984)] {
            assert!((t_975(freedom) / printed - 1.0).abs() < 0.002, "{freedom}");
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
