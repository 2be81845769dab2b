//! The one forgiving reader. It knows no puzzle.
//!
//! `lines` decodes a stream, `instances` takes out comments, titles, `columns` and `json`, and the puzzle's
//! [`Reader`] makes states of the rest. `grid` is that reader for every board of numbers.

mod cells;
mod columns;
mod grid;
mod instances;
mod json;
mod lines;
mod reader;
mod source;
mod text;

pub(crate) use columns::Column;
pub(crate) use grid::{Grid, GridReader};
pub(crate) use instances::Instances;
pub use lines::lines;
pub(crate) use lines::read_text;
pub(crate) use reader::{Found, Instance, Reader};
pub(crate) use source::Batch;
pub use source::Input;
pub use text::{counted, is_space, printable, quote};
pub(crate) use text::{format_number_list, is_separator, narrow, nesting, number_list, tokens};

/// The deepest that brackets may nest in an instance.
pub(crate) const MAX_NESTING: usize = 100;

const AFTER_THE_END: &str = "there are boards after the 0 that ends the input; they were not read";
