//! Reads and edits RON without losing what the user wrote.
//!
//! A [`Source`] holds a file's text and a syntax tree that points into it. Serde reads from that tree, and an edit
//! changes only the text of the values that differ.
//!
//! The `ron` crate writes every value, and this module only chooses where its lines break. Reading does not go through
//! `ron`, which keeps neither the spans nor the comments that hints and edits need, and which finds a tab in
//! `"models\tower.glb"`.

mod diagnostic;
mod edit;
mod encoding;
mod field_path;
mod layout;
mod lexer;
mod merge;
mod number;
mod parser;
mod problem;
mod quoted;
mod read;
mod source;
mod tree;
mod value;

#[cfg(test)]
mod tests;

pub(crate) use diagnostic::excerpt;
pub use diagnostic::{Diagnostic, Place};
pub use field_path::FieldPath;
#[doc(hidden)]
pub use merge::{Conflict, Merged, Side, merge};
pub use source::Source;

/// The size of the largest file that is read or written.
const MAX_FILE_BYTES: u64 = 16 * 1024 * 1024;

/// The most values in one file.
const MAX_VALUES: usize = 2_000_000;

/// The most brackets that may be open at once.
const MAX_NESTING: usize = 64;
