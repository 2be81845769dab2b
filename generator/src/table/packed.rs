//! The lossy encoding of two bits an entry.
