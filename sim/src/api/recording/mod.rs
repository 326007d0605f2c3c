//! Writes down what becomes of buildings, so that it can be made so again.
//!
//! Captures, saves and set pieces share one list of changes to pieces. A save is a set piece of a single frame.

pub mod capture;
mod flights;
pub mod frames;
pub mod save;
pub mod set_piece;
