//! Predicts the work of an iteration of IDA*, by stratified sampling (Knuth, 1975; Chen, 1992).
//!
//! The tree is walked a level at a time. Of the nodes of a level that have the same estimate, only a
//! few go on, and each stands for its share of the others. The result is unbiased for any heuristic,
//! and its cost does not grow with the size of the tree.

use super::{Answer, Limit, Request, Status, Tree, fingerprint};
use crate::error::Result;

/// The nodes that go on from one level with one estimate.
const KEPT: usize = 8;

/// An answer whose `generated` is the prediction.
#[inline(never)]
pub(super) fn sample<T: Tree>(tree: &T, bound: u32, request: &Request<'_>) -> Result<Answer> {
    let (root, mut generated) = (tree.root(), 1.0);
    let seed = tree.fingerprint(&root);
    // Each node has the number of nodes that it stands for.
    let mut level = Vec::from_iter((tree.estimate(&root) <= bound).then_some((root, 1.0)));
    let mut strata = vec![Vec::new(); bound as usize];
    for moves_left in (0..bound as usize).rev() {
        request.budget.monitor.check()?;
        for (node, share) in level.drain(..) {
            for child in tree.moves(&node).filter_map(|next| tree.child(&node, next)) {
                generated += share;
                if let Some(stratum) = strata[..=moves_left].get_mut(tree.estimate(&child) as usize)
                {
                    stratum.push((child, share));
                }
            }
        }
        for (estimate, stratum) in strata.iter_mut().enumerate() {
            if stratum.len() > KEPT {
                let draw = fingerprint(&(seed, moves_left, estimate)) as f64 / u128::MAX as f64;
                thin(stratum, draw);
            }
            level.append(stratum);
        }
    }
    let mut answer = Answer::new(Status::Limit(Limit::Depth));
    answer.nodes.generated = generated.round() as u64;
    Ok(answer)
}

/// Keeps about [`KEPT`] nodes, each with a chance in proportion to its share, so that the shares'
/// sum stays the same. They are those at even steps along that sum, from a `draw` between 0 and 1.
fn thin<N>(nodes: &mut Vec<(N, f64)>, draw: f64) {
    let step = nodes.iter().map(|(_, share)| share).sum::<f64>() / KEPT as f64;
    let mut passed = draw;
    nodes.retain_mut(|(_, share)| {
        let before = passed.floor();
        passed += *share / step;
        *share = step * (passed.floor() - before);
        *share > 0.0
    });
}
