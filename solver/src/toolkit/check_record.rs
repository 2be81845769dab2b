//! The verdict on one claim, as a row and as text, and the summary of many.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use serde::{Serialize, Serializer};

use crate::compare::{Verdict, grouped};
use crate::input::printable;

/// The false claims that a summary names.
const WORST: usize = 5;

/// The verdict on what is claimed of one instance. It displays as the line that `patdb check` prints.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CheckRecord {
    /// The instance's place in the input, from 1 and on through all files.
    pub index: u64,
    /// The input's own label.
    pub name: Option<String>,
    /// Where several things are claimed, it is on the one that fares worst.
    pub verdict: Verdict,
    /// The length that is claimed, or the value of h.
    #[serde(serialize_with = "whole_if_it_is")]
    pub claimed: Option<f64>,
    /// The length of a shortest solution, if that is known.
    pub distance: Option<u32>,
    /// Why the claim is not shown to be right, and where the instance is.
    pub error: Option<String>,
    /// The `error` without the place.
    #[serde(skip)]
    pub(super) reason: Option<String>,
    #[serde(skip)]
    pub(super) h: Option<f64>,
    /// Whether a solution, a length and an h were claimed.
    #[serde(skip)]
    pub(super) parts: [bool; 3],
}

#[allow(clippy::ref_option, reason = "serde passes the field by reference")]
fn whole_if_it_is<S: Serializer>(number: &Option<f64>, to: S) -> Result<S::Ok, S::Error> {
    match *number {
        Some(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            to.serialize_i64(number as i64)
        }
        other => other.serialize(to),
    }
}

impl CheckRecord {
    fn write_label(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => f.write_str(&printable(name)),
            None => fmt::Display::fmt(&self.index, f),
        }
    }

    /// How far a false claim is from the truth. A solution that fails is worse than any.
    fn badness(&self) -> f64 {
        let figures = self.claimed.zip(self.distance).filter(|_| self.verdict != Verdict::Wrong);
        figures.map_or(f64::INFINITY, |(claimed, distance)| claimed - f64::from(distance))
    }
}

impl fmt::Display for CheckRecord {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_label(f)?;
        f.write_str(": ")?;
        f.write_str(self.verdict.into())?;
        match (&self.reason, self.verdict, self.claimed.zip(self.distance)) {
            (Some(_), Verdict::Invalid, _) | (None, Verdict::Shortest, _) => Ok(()),
            (Some(reason), Verdict::Longer, Some((length, distance))) => {
                write!(f, " by {}: {reason}", length - f64::from(distance))
            }
            (Some(reason), ..) => write!(f, ": {reason}"),
            (None, Verdict::Valid, _) => f.write_str(": it has no solution"),
            (None, _, Some((h, distance))) => write!(f, " ({h} of {distance})"),
            (None, _, None) => Ok(()),
        }?;
        f.write_str("\n")
    }
}

/// What many records say together. It displays as the lines with which `patdb check` ends.
#[derive(Clone, Debug, Default)]
pub struct CheckSummary {
    counts: BTreeMap<Verdict, u64>,
    right: u64,
    parts: [u64; 3],
    /// The moves beyond the shortest, and h over the distance.
    excess: Mean,
    strength: Mean,
    worst: Vec<CheckRecord>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        (self.sum, self.count) = (self.sum + value, self.count + 1);
    }

    fn write(self, f: &mut Formatter<'_>, name: &str) -> fmt::Result {
        if self.count == 0 {
            return Ok(());
        }
        let (mean, count) = (self.sum / self.count as f64, grouped(self.count));
        writeln!(f, "{name}: {mean:.3}, over {count} of known distance")
    }
}

impl CheckSummary {
    /// Takes in one more record. Their order does not matter.
    pub fn add(&mut self, record: &CheckRecord) {
        *self.counts.entry(record.verdict).or_default() += 1;
        self.right += u64::from(record.error.is_none());
        self.parts.iter_mut().zip(record.parts).for_each(|(count, it)| *count += u64::from(it));
        let distance = record.distance.map(f64::from);
        if let (Verdict::Shortest | Verdict::Longer, Some((length, distance))) =
            (record.verdict, record.claimed.zip(distance))
        {
            self.excess.add(length - distance);
        }
        if let Some((h, distance)) =
            record.h.zip(distance).filter(|it| it.0.is_finite() && it.1 > 0.0)
        {
            self.strength.add(h / distance);
        }
        if record.verdict.is_false() {
            let rank = |it: &CheckRecord| (-it.badness(), it.index);
            let place = self.worst.partition_point(|known| rank(known) < rank(record));
            if place < WORST {
                self.worst.insert(place, record.clone());
                self.worst.truncate(WORST);
            }
        }
    }
}

impl fmt::Display for CheckSummary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let all: u64 = self.counts.values().sum();
        if all == 0 {
            return writeln!(f, "There was nothing to check.");
        }
        let count = |(&verdict, &count)| format!("{} {}", grouped(count), <&str>::from(verdict));
        let counts: Vec<_> = self.counts.iter().map(count).collect();
        // Rounding down keeps 100% for a file with no fault.
        let share = (self.right * 1000 / all) as f64 / 10.0;
        let (right, all) = (grouped(self.right), grouped(all));
        let [solutions, lengths, estimates] = self.parts.map(grouped);
        writeln!(f, "Claims read: solution {solutions}, length {lengths}, h {estimates}")?;
        writeln!(f, "Right: {right} of {all} ({share}%): {}", counts.join(", "))?;
        self.excess.write(f, "Mean excess, in moves")?;
        self.strength.write(f, "Mean of h over the distance")?;
        if !self.worst.is_empty() {
            writeln!(f, "The worst:")?;
        }
        self.worst.iter().try_for_each(|record| write!(f, "  {record}"))
    }
}
