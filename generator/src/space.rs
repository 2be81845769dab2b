//! The simple form of a space.

/// A graph on the indexes `0..size`, in the form that anyone can implement in a page.
///
/// Moves may be one-way, may cost 0, and may leave some indexes with no way to a goal.
pub trait Space: Sync {
    /// Whether every move costs 1, which allows a faster search.
    const UNIT_COSTS: bool = false;

    /// The number of indexes.
    fn size(&self) -> u64;

    /// Visits every goal.
    fn goals(&self, visit: impl FnMut(u64));

    /// Visits each index that one move leads to from `index`, with the move's cost.
    fn successors(&self, index: u64, visit: impl FnMut(u64, u8));

    /// Visits each index from which one move leads to `index`, with the move's cost.
    ///
    /// Where every move has an inverse of the same cost, these are the successors.
    fn predecessors(&self, index: u64, visit: impl FnMut(u64, u8));
}
