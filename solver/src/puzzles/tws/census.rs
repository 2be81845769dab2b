//! Counts the states at each distance: with a bit for every state if the whole puzzle fits and
//! enough of it is wanted, and otherwise by keeping the positions that are met.

use patdb_generator::{Size, count_blocks};

use super::search::{Cells, Levels};
use super::{Blocks, Layout, Model, Split, Storage};
use crate::error::{Error, Result};
use crate::model::Census;
use crate::search::Budget;

/// Keeping one position costs as much as this many states of a whole-puzzle search.
const POSITION_COST: f64 = 32.0;

pub(super) fn census(
    model: &Model,
    budget: Budget<'_>,
    on_level: &mut dyn FnMut(u64),
) -> Result<Census> {
    if !model.target_decides_bans() {
        return Err(Error::invalid(
            "for a census, --only must keep the pieces that `Illegal` names",
        ));
    }
    let (monitor, levels_wanted) = (budget.monitor, budget.max_depth() as usize + 1);
    model.pruning.resume(monitor, || false)?;
    let layout = whole_layout(model, budget.max_depth(), budget.state_memory());
    let mut counts = Vec::new();
    let mut report = |count| {
        if counts.len() < levels_wanted {
            counts.push(count);
            on_level(count);
        }
    };
    let is_complete = if let Some(layout) = layout {
        // One level more shows whether the last one wanted is the last there is.
        let blocks = Blocks::new(&layout, Storage::Residues);
        count_blocks(&blocks, budget.max_depth().saturating_add(1), monitor, &mut report)?.len()
            <= levels_wanted
    } else {
        let (cells, pruning) = (Cells::new(model), model.pruning());
        let mut levels = Levels::new(&cells);
        let mut level = Some(1);
        while let Some(count @ 1..) = level {
            report(count as u64);
            if levels.depth + 1 == levels_wanted {
                break;
            }
            let progress = |done, total| monitor.progress(done, total);
            level = levels.grow(&cells, pruning, budget.state_memory(), monitor, progress)?;
        }
        level.is_some() && !levels.has_more(&cells, pruning)
    };
    Ok(Census { counts, is_complete })
}

/// The layout of the whole puzzle, if searching that is possible and the cheaper way.
fn whole_layout(model: &Model, max_depth: u32, memory: Size) -> Option<Layout> {
    let sequences = model.sequences_within(max_depth);
    if !model.definition.bans.is_empty() || sequences < 1e4 {
        return None;
    }
    let split = Split::best(model, &model.target).ok()?;
    let is_cheaper = split.cost <= sequences.min(model.states_at_most()) * POSITION_COST;
    let fits = split.working_bytes <= memory.0 as f64;
    (is_cheaper && fits).then(|| Layout::new(model, &split))?
}
