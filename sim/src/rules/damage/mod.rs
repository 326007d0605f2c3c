//! Works out what a hit does to a building. It reads the building, changes nothing, and returns commands.
//!
//! An [`impact`] or an [`explosion`] gives the damage to each chunk, and [`chunks`] turns that into commands.
//! A [`landing`] and a piece past its [`bearing`] give commands directly.

pub mod bearing;
pub mod chunks;
pub mod explosion;
pub mod impact;
pub mod landing;
pub mod ramming;
pub mod seams;
pub mod voxels;
