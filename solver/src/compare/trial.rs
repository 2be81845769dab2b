//! One heuristic's results.

use std::time::Duration;

use super::{Bound, Ratio};
use crate::search::{Answer, Nodes, Status};

/// What one heuristic did on all the instances of a comparison.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// Its resolved spec, or its name.
    pub heuristic: String,
    /// The size of its tables, each counted once.
    pub bytes: u64,
    /// How long its tables took to build, if that is known.
    pub build_time: Option<Duration>,
    /// h at each start, or `None` where the instance is known to be unsolvable.
    pub estimates: Vec<Option<u32>>,
    /// The answer to each instance.
    pub answers: Vec<Answer>,
}

impl Trial {
    /// The number of instances that were solved.
    pub fn solved(&self) -> usize {
        self.answers.iter().filter_map(Answer::solution).count()
    }

    /// The number of instances that met a limit. If there are any, totals are lower bounds.
    pub fn limited(&self) -> usize {
        self.answers.iter().filter(|answer| matches!(answer.status, Status::Limit(_))).count()
    }

    /// The mean of h over the start states.
    pub fn mean_h(&self) -> Option<f64> {
        let estimates = || self.estimates.iter().flatten().copied().map(f64::from);
        estimates().next().map(|_| estimates().sum::<f64>() / estimates().count() as f64)
    }

    /// The number of start states at each value of h.
    pub(crate) fn h_counts(&self) -> Vec<u64> {
        let estimates = || self.estimates.iter().flatten().map(|&h| h as usize);
        let mut counts = vec![0; estimates().max().map_or(0, |largest| largest + 1)];
        estimates().for_each(|h| counts[h] += 1);
        counts
    }

    /// The nodes of all the searches.
    pub fn nodes(&self) -> Nodes {
        let mut total = Nodes::default();
        self.answers.iter().for_each(|answer| total += answer.nodes);
        total
    }

    /// The time of all the searches.
    pub fn time(&self) -> Duration {
        self.answers.iter().map(|answer| answer.time).sum()
    }

    /// This trial's generated nodes over those of `first`, paired by instance. `None` if both met
    /// limits, since the counts then bound nothing.
    pub fn ratio_to(&self, first: &Self) -> Option<Ratio> {
        let bound = match (self.limited(), first.limited()) {
            (0, 0) => Bound::Exact,
            (_, 0) => Bound::AtLeast,
            (0, _) => Bound::AtMost,
            _ => return None,
        };
        let pairs = self.answers.iter().zip(&first.answers);
        let counts = pairs.map(|(this, first)| (this.nodes.generated, first.nodes.generated));
        let ratios = counts.filter(|&(a, b)| a > 0 && b > 0).map(|(a, b)| a as f64 / b as f64);
        Ratio::geometric_mean(&ratios.collect::<Vec<_>>(), bound)
    }

    /// After how many such instances the time saved over `first` has paid for building the tables:
    /// at most so many, if `first` met a limit. `None` if it never does, or that cannot be told.
    pub fn pays_after(&self, first: &Self) -> Option<u64> {
        let saved = first.time().checked_sub(self.time()).filter(|saved| !saved.is_zero())?;
        let build = self.build_time.filter(|_| self.bytes > 0 && self.limited() == 0)?;
        Some((build.div_duration_f64(saved) * self.answers.len() as f64).ceil() as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Limit;

    /// Each run is its nodes, its seconds and whether it finished.
    fn trial(runs: &[(u64, u64, bool)]) -> Trial {
        let answer = |&(generated, seconds, finished): &(u64, u64, bool)| Answer {
            nodes: Nodes { generated, expanded: 0 },
            time: Duration::from_secs(seconds),
            ..Answer::new(if finished {
                Status::Solved(vec![])
            } else {
                Status::Limit(Limit::Time)
            })
        };
        Trial {
            heuristic: String::new(),
            bytes: 1,
            build_time: Some(Duration::from_secs(10)),
            estimates: vec![Some(1), None, Some(4), Some(1)],
            answers: runs.iter().map(answer).collect(),
        }
    }

    #[test]
    fn estimates_leave_out_the_unsolvable() {
        assert_eq!(trial(&[]).mean_h(), Some(2.0));
        assert_eq!(trial(&[]).h_counts(), [0, 2, 0, 0, 1]);
    }

    #[test]
    fn a_table_pays_for_itself_out_of_the_mean_saving() {
        let (slow, fast) = (trial(&[(9, 5, true), (9, 3, true)]), trial(&[(1, 1, true); 2]));
        // 10 s to build, and 3 s saved on each instance.
        assert_eq!(fast.pays_after(&slow), Some(4));
        assert_eq!(slow.pays_after(&fast), None);
    }

    #[test]
    fn a_time_out_makes_a_ratio_a_bound() {
        let (cut, whole) = (trial(&[(80, 1, false), (20, 1, true)]), trial(&[(10, 1, true); 2]));
        let ratio = cut.ratio_to(&whole).unwrap();
        assert!((ratio.mean - 4.0).abs() < 1e-9);
        assert_eq!((ratio.bound, ratio.interval), (Bound::AtLeast, None));
        assert_eq!(whole.ratio_to(&cut).unwrap().bound, Bound::AtMost);
        assert_eq!(cut.ratio_to(&cut), None);
    }
}
