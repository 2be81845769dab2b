//! Instances that a program holds already, and so need no container.

use std::ops::Range;
use std::sync::Arc;

use super::{Claim, Column, Found, Instance, Reader};

/// One instance of an [`Input::lists`](super::Input::lists), with what is claimed of it. It is made
/// from a state's text, or from its [cells](crate::Toolkit::cells).
#[derive(Clone, Debug)]
pub struct Item {
    state: Written,
    claim: Option<Box<Claim>>,
}

#[derive(Clone, Debug)]
enum Written {
    Text(String),
    /// A part of some cells that many items may share.
    Cells(Arc<[i32]>, Range<usize>),
}

impl From<String> for Item {
    fn from(text: String) -> Self {
        Self { state: Written::Text(text), claim: None }
    }
}

impl From<Vec<i32>> for Item {
    fn from(cells: Vec<i32>) -> Self {
        Self { state: Written::Cells(cells[..].into(), 0..cells.len()), claim: None }
    }
}

impl Item {
    /// An item for every `width` cells, which is quicker than making each from a list of its own.
    pub fn rows(cells: &[i32], width: usize) -> Vec<Self> {
        let shared = Arc::<[i32]>::from(cells);
        let row = |start: usize| {
            Written::Cells(Arc::clone(&shared), start..cells.len().min(start.saturating_add(width)))
        };
        (0..cells.len())
            .step_by(width.max(1))
            .map(|start| Self { state: row(start), claim: None })
            .collect()
    }

    /// Sets what [`check`](crate::Toolkit::check) is to judge, in place of any claim in the state's
    /// text. Each is written as in a table's cell.
    #[must_use]
    pub fn claiming(
        self,
        solution: Option<String>,
        length: Option<String>,
        h: Option<String>,
    ) -> Self {
        Self { claim: Claim::of([solution, length, h, None]).map(Box::new), ..self }
    }

    /// Adds it to `found` as just one instance, with its `number` in place of a line.
    pub(super) fn read<S>(self, number: u64, reader: &mut dyn Reader<S>, found: &mut Found<S>) {
        let (mut name, mut claim) = (None, self.claim);
        let state = match self.state {
            Written::Cells(cells, own) => reader.numbers(&cells[own]),
            Written::Text(text) if let Some(state) = reader.shortcut(text.as_bytes()) => Ok(state),
            Written::Text(text) => {
                let mut own = reader.text(&text, Column::State);
                found.notes.extend(own.notes.drain(..).map(|(_, note)| (number, note)));
                if let [only] = &mut own.instances[..] {
                    (name, claim) = (only.name.take(), claim.or(only.claim.take()));
                }
                own.into_only()
            }
        };
        found.instances.push(Instance { line: number, name, state, claim });
    }
}

/// Refuses a list of cells unless it has as many as the puzzle.
pub(crate) fn expect_cells(cells: &[i32], expected: usize) -> Result<(), String> {
    match cells.len() {
        found if found == expected => Ok(()),
        found => Err(format!("found {}, expected {expected}", super::counted(found, "cell"))),
    }
}
