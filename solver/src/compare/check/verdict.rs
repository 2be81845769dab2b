//! The verdicts.

/// What was found of a claim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum Verdict {
    /// The solution works and none is shorter, or the length is that of the shortest.
    Shortest,
    /// There is a shorter solution.
    Longer,
    /// The solution works, but a limit left open whether it is shortest. Also a true claim that
    /// there is none.
    Valid,
    /// The solution does not work or breaks the judge's rules, or there is none so short.
    Wrong,
    /// h is at most the distance.
    Admissible,
    /// h is above the distance.
    Overestimates,
    /// A limit left it open.
    Unknown,
    /// The instance or the claim could not be read.
    #[default]
    Invalid,
}

impl Verdict {
    /// Whether the claim is known to be false.
    pub fn is_false(self) -> bool {
        matches!(self, Self::Longer | Self::Wrong | Self::Overestimates)
    }
}

impl From<Verdict> for &str {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Shortest => "shortest",
            Verdict::Longer => "longer",
            Verdict::Valid => "valid",
            Verdict::Wrong => "wrong",
            Verdict::Admissible => "admissible",
            Verdict::Overestimates => "overestimates",
            Verdict::Unknown => "unknown",
            Verdict::Invalid => "invalid",
        }
    }
}
