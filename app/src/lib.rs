//! The Topple editor and command line.
//!
//! This library exists so that the tests can drive the real program. It is not a public API.

mod analysis;
mod bench;
pub mod cli;
mod disk;
pub mod editor;
mod import;
mod jobs;
mod paths;
pub mod picture;
pub mod project;
pub mod run;
