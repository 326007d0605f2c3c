//! The records that version 2 changes or adds. They are frozen as [`v1`](super::v1)'s are.
//!
//! Version 2 only adds variants at the ends of enums, and records to a save and to an archetype, so these types read version 1 as it is.

mod archetype;
mod capture;
mod event;
mod recording;

pub(crate) use {archetype::*, capture::*, event::*, recording::*};
