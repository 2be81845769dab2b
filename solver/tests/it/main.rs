//! The built binary and the public API, as a user meets them. One crate, so that it links once.

mod corners_first;
mod cube;
mod cube_input;
mod stickers;
mod support;
mod tiles;
mod tws;
