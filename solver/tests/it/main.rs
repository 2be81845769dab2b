//! The built binary and the public API, as a user meets them. One crate, so that it links once.

mod api;
mod commands;
mod compare;
mod conformance;
mod corners_first;
mod cube;
mod cube_goals;
mod cube_input;
mod faults;
mod forms;
mod golden;
mod input;
mod layers;
mod limits;
mod manual;
mod misuse;
mod options;
mod release;
mod rotation;
mod stickers;
mod support;
mod tiles;
mod toolkit;
mod tws;
