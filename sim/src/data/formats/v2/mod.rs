//! The records of captures, saves and set pieces, which are at version 2. They are frozen as [`v1`](super::v1)'s are.
//!
//! Version 2 only adds variants at the ends of enums, and a second record to a save, so these types read version 1 as it is.

mod capture;
mod event;
mod recording;

pub(crate) use {capture::*, event::*, recording::*};
