//! The binary files.
//!
//! Every file has the same [`framing`]. Its records are the frozen types of one version, such as [`v1`], which never
//! change once they are released. [`convert`] and [`stored`] turn them into the live types and back, so a live
//! type can gain a field without breaking a user's files.

mod archetype;
mod convert;
pub(crate) mod framing;
pub(crate) mod scenery;
pub(crate) mod stored;
pub(crate) mod v1;
pub(crate) mod v2;

pub use framing::FormatError;
