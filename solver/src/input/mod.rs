//! The one forgiving reader. It knows no puzzle.
//!
//! Reading has two steps. A `container` (plain lines, a table or JSON) takes the `lines` of a stream
//! apart into labels, states and what else the file says. Then the puzzle's [`Reader`] makes a state
//! of each state's text. Between the two, `intake` holds every instance to the file's `premises`:
//! its goal, event, size and count.
//!
//! A record may also make a `claim` about its state, and a file of `answers` makes one for each
//! instance of another file. A program may also hand over a `list` of states, with no container.
//!
//! Two readers of states are shared: `grid` for every board of numbers, and `moves` for every
//! puzzle that is written in moves.

mod answers;
mod claim;
mod container;
mod grid;
mod instances;
mod intake;
mod lines;
mod list;
pub(crate) mod moves;
mod premises;
mod reader;
mod record;
mod role;
mod source;
mod text;

pub(crate) use answers::Answers;
pub(crate) use claim::Claim;
pub(crate) use grid::{Grid, GridReader};
pub(crate) use instances::Instances;
pub use lines::lines;
pub(crate) use lines::read_text;
pub use list::Item;
pub(crate) use list::expect_cells;
pub(crate) use reader::{Column, Entry, Found, Instance, Look, Profile, Progress, Reader};
pub(crate) use source::Batch;
pub use source::Input;
pub use text::{counted, is_space, printable, quote};
pub(crate) use text::{
    format_number_list, is_separator, narrow, nesting, number_list, pasted_words, tokens,
};

/// The deepest that brackets may nest in an instance.
pub(crate) const MAX_NESTING: usize = 100;

const AFTER_THE_END: &str = "there are boards after the 0 that ends the input; they were not read";
