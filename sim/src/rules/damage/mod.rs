//! Works out what a hit does to a building. It reads the building, changes nothing, and returns commands.
//!
//! An [`impact`] or an [`explosion`] gives the damage to each chunk, and [`chunks`] turns that into commands.
//! A [`landing`] gives commands directly.

pub mod chunks;
pub mod explosion;
pub mod impact;
pub mod landing;
pub mod voxels;
