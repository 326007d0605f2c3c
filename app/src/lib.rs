//! The Topple editor and command line.
//!
//! This library exists so that the tests can drive the real program. It is not a public API.

mod bench;
pub mod cli;
mod describe;
mod disk;
pub mod document;
pub mod editor;
mod export;
mod import;
mod importer;
mod jobs;
pub mod modelling;
pub mod overlays;
mod panels;
mod paths;
pub mod picture;
mod profile;
pub mod run;
pub mod state;
mod subjects;
pub mod tools;
mod trials;
mod ui;
mod viewport;
