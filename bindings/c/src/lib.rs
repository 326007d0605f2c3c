//! Topple's C interface. It only carries calls to `topple-sim`, and `include/topple.h` is generated from it.
//!
//! # Safety
//!
//! A pointer is null or points to what its type says. An array has as many items as its count, and a string ends with a
//! zero. Everything else is checked.

#![allow(unsafe_code, reason = "C passes arrays and strings as pointers")]
#![allow(non_snake_case, non_camel_case_types, reason = "the names are C's, so that one search finds both sides")]
#![allow(clippy::missing_safety_doc, reason = "the crate's docs say it once")]

pub mod assets;
pub mod bodies;
pub mod buildings;
pub mod colliders;
pub mod damage;
pub mod drawing;
pub mod error;
pub mod events;
#[cfg(feature = "files")]
pub mod files;
pub mod ids;
pub mod math;
pub mod net;
mod pointers;
pub mod storage;
pub mod world;
