//! A building's state, and what damage, support and stress do to it. Nothing here knows of rapier or of pools.
//!
//! The rules read a building and return [`commands`]. The runtime carries those out.

pub mod building;
pub mod commands;
pub mod damage;
pub mod stress;
pub mod structure;
pub mod support;
#[cfg(all(test, feature = "bake"))]
mod tests;
pub mod yielding;
