//! Runs the plugin in real Bevy apps with no window. The `test` script exports the samples that they need.

#![allow(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod bodies;
mod buildings;
#[cfg(feature = "draw")]
mod drawing;
mod game;
mod reloading;
mod replication;
mod scenes;
mod stepping;
