//! The steps of cubers' methods, each a named goal.

use super::super::geometry::Face;
use super::engine::{Pieces, translate_pieces};
use crate::error::{Error, Result};
use crate::input::quote;

pub(super) struct Step {
    name: &'static str,
    /// The pieces that must be at home, the right way round.
    solved: &'static str,
    /// Groups of pieces that must be oriented, and may change places only within their group.
    oriented: &'static [&'static str],
    /// The step is also done in each state that these moves lead to from the solved cube.
    pub(super) up_to: &'static str,
    /// The only centre that counts, if not all do.
    anchor: Option<Face>,
}

const NOTHING: Step = Step { name: "", solved: "", oriented: &[], up_to: "", anchor: None };
const E_SLICE: &str = "FR FL BL BR";

const STEPS: [Step; 10] = [
    Step { name: "cross", solved: "DF DR DB DL", ..NOTHING },
    Step { name: "xcross", solved: "DF DR DB DL FR DFR", ..NOTHING },
    Step { name: "eo", oriented: &["edges"], ..NOTHING },
    Step { name: "eoline", solved: "DF DB", oriented: &["edges"], ..NOTHING },
    Step { name: "eocross", solved: "DF DR DB DL", oriented: &["edges"], ..NOTHING },
    Step { name: "222", solved: "DBL DB DL BL", ..NOTHING },
    // Seen from centres that M has turned, a finished block looks like one that L has turned.
    Step { name: "roux", solved: "DL FL BL DLF DBL", up_to: "L", anchor: Some(Face::L), ..NOTHING },
    Step { name: "dr", oriented: &["corners", "UR UF UL UB DR DF DL DB", E_SLICE], ..NOTHING },
    // Half turns reach any arrangement of the edges within their slices, but only 96 of the corners.
    Step {
        name: "htr",
        solved: "corners",
        oriented: &["UR UL DR DL", "UF UB DF DB", E_SLICE],
        up_to: "U2 R2 F2 D2 L2 B2",
        ..NOTHING
    },
    Step { name: "corners", solved: "corners", ..NOTHING },
];

impl Step {
    pub(super) fn named(name: &str) -> Result<&'static Self> {
        STEPS.iter().find(|step| step.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = STEPS.map(|step| step.name).join(", ");
            Error::invalid(format!("there is no step {}: expected one of {names}", quote(name)))
        })
    }

    pub(super) fn pieces(&self) -> Pieces {
        let translated = |names| translate_pieces(names).expect("the steps name real pieces");
        // The engine writes a group as `EDGE.twist:1,2,3`.
        let group = |&names: &_| {
            let items = translated(names);
            let set = if items.starts_with("EDGE") { "EDGE" } else { "CORNER" };
            items.replace(&format!(",{set}:"), ",").replace(set, &format!("{set}.twist"))
        };
        let items: Vec<_> =
            self.oriented.iter().map(group).chain([translated(self.solved)]).collect();
        Pieces { names: items.join(","), anchor: self.anchor }
    }
}
