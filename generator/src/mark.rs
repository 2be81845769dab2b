//! The marking driver, for projections of spaces too large to hold.
