//! The results of one method with one heuristic.

use std::time::Duration;

use super::statistics::mean_and_error;
use super::{Bound, Ratio};
use crate::search::{Answer, Nodes, Status, Weight};
use crate::solve::Method;

/// What one heuristic did on all the instances of a comparison.
#[derive(Clone, Debug, Default)]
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
    pub(crate) method: Method,
    pub(crate) weight: Option<Weight>,
    /// If the heuristic is not, a state on which it overestimates is a finding and no fault.
    pub(crate) is_vouched_for: bool,
    pub(crate) overestimate: Option<String>,
}

impl Trial {
    /// The method as people know it, with its weight.
    pub(super) fn method_name(&self) -> String {
        let name = match self.method {
            Method::Optimal => "IDA*",
            Method::AStar => "A*",
            other => other.name(),
        };
        self.weight.map_or_else(|| name.to_owned(), |it| format!("{name} ×{}", it.factor()))
    }

    /// Whether the heuristic has no say.
    pub(super) fn is_blind(&self) -> bool {
        matches!(self.method, Method::BreadthFirst | Method::Bidirectional)
    }

    /// Whether it is the textbook's IDA*, which goes without saying.
    pub(crate) fn is_plain_deepening(&self) -> bool {
        self.method == Method::Optimal && self.weight.is_none()
    }

    pub(super) fn label(&self) -> String {
        if self.is_blind() {
            return self.method_name();
        }
        format!("{}, {}", self.method_name(), self.heuristic)
    }

    /// The number of instances that were solved.
    pub fn solved(&self) -> usize {
        self.answers.iter().filter_map(Answer::found).count()
    }

    /// The mean length of the solutions that were found.
    pub(crate) fn mean_length(&self) -> Option<f64> {
        let lengths = self.answers.iter().filter_map(Answer::found).map(|it| it.len() as f64);
        Some(mean_and_error(&lengths.collect::<Vec<_>>())?.0)
    }

    /// The most states that any search kept at once.
    pub(crate) fn stored(&self) -> u64 {
        self.answers.iter().map(|answer| answer.stored).max().unwrap_or(0)
    }

    /// The answers to the instances that are not unsolvable, each with its place.
    pub(super) fn searched(&self) -> impl Iterator<Item = (usize, &Answer)> {
        let answers = self.answers.iter().enumerate();
        answers.filter(|(_, answer)| !matches!(answer.status, Status::Unsolvable(_)))
    }

    /// The mean and the median of the nodes generated for an instance.
    pub(crate) fn typical_nodes(&self) -> Option<(f64, f64)> {
        let mut nodes: Vec<_> = self.searched().map(|(_, it)| it.nodes.generated as f64).collect();
        let (mean, _) = mean_and_error(&nodes)?;
        nodes.sort_by(f64::total_cmp);
        Some((mean, nodes[nodes.len() / 2].midpoint(nodes[(nodes.len() - 1) / 2])))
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
            bytes: 1,
            build_time: Some(Duration::from_secs(10)),
            estimates: vec![Some(1), None, Some(4), Some(1)],
            answers: runs.iter().map(answer).collect(),
            ..Trial::default()
        }
    }

    #[test]
    fn estimates_leave_out_the_unsolvable() {
        assert_eq!(trial(&[]).mean_h(), Some(2.0));
        assert_eq!(trial(&[]).h_counts(), [0, 2, 0, 0, 1]);
    }

    #[test]
    fn the_median_of_an_even_number_lies_between_the_middle_two() {
        let runs = [100, 1, 5, 2].map(|nodes| (nodes, 1, true));
        assert_eq!(trial(&runs).typical_nodes(), Some((27.0, 3.5)));
        assert_eq!(trial(&runs[1..]).typical_nodes().map(|it| it.1), Some(2.0));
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
