//! Plain data that every other layer shares: ids, maths, geometry, text, designs, tuning, archetypes, events and
//! the stored formats.

pub mod archetype;
pub(crate) mod clock;
pub mod design;
pub(crate) mod event;
pub(crate) mod flight;
pub(crate) mod formats;
pub mod geometry;
mod ground;
pub(crate) mod id;
pub mod limits;
pub mod math;
pub(crate) mod memory;
pub(crate) mod motion;
pub(crate) mod name;
pub(crate) mod obstacle;
pub(crate) mod pending;
#[cfg(all(feature = "enhanced-determinism", target_os = "linux"))]
mod portable_math;
pub(crate) mod random;
pub(crate) mod report;
pub(crate) mod scene;
pub(crate) mod stamp;
pub(crate) mod state;
pub(crate) mod surface;
pub mod text;
pub(crate) mod threads;
pub(crate) mod time;
pub(crate) mod tuned;
pub(crate) mod tuning;

pub use name::Name;

/// Keeps a trait to this crate's types, so that it can gain methods.
pub trait Sealed {}
