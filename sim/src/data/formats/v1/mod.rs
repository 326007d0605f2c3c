//! The records of an archetype, which is at version 1. They must never change.
//!
//! postcard writes no names, so the order of the fields and of the variants is the format. These types hold only
//! numbers, arrays, strings, lists and each other. An id is an index into a list, and each field means what its
//! namesake in the live type does.

mod appearance;
mod archetype;
mod geometry;

pub(crate) use {appearance::*, archetype::*, geometry::*};
