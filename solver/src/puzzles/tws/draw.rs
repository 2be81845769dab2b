//! A picture of a position. A definition has no geometry, so it is a table.

use std::fmt::Write;

use super::{Model, Position, WILD};

/// The slots on one line.
const LINE_SLOTS: usize = 12;

/// Each set's labels by slot, with `+` and the twist where there is one. Colour marks what is
/// not as in `goal`.
pub(super) fn draw(model: &Model, position: &Position, goal: &Position, colour: bool) -> String {
    let Model { definition, target, .. } = model;
    let margin = definition.sets.iter().map(|set| set.name.len()).max().unwrap_or(0);
    let mut picture = String::new();
    for set in &definition.sets {
        let twist_width = if set.modulus > 1 { format!("+{}", set.modulus - 1).len() } else { 0 };
        for (at, slot) in set.slots.clone().enumerate() {
            if at % LINE_SLOTS == 0 {
                let name = if at == 0 { &set.name } else { "" };
                let _ = write!(picture, "{name:margin$}");
            }
            let label = usize::from(position.labels[slot]) + 1;
            let twist = match position.twists[slot] {
                0 | WILD => String::new(),
                twist => format!("+{twist}"),
            };
            let look = |of| target.look_at(set, of, slot);
            let is_marked = colour && look(position) != look(goal);
            let (on, off) = if is_marked { ("\x1b[1;31m", "\x1b[0m") } else { ("", "") };
            let _ = write!(picture, " {on}{label:3}{twist:twist_width$}{off}");
            if (at + 1) % LINE_SLOTS == 0 || slot + 1 == set.slots.end {
                picture.truncate(picture.trim_end().len());
                picture.push('\n');
            }
        }
    }
    picture
}
