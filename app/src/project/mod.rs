//! A project's files, the edits that can be made to them, and their export. Nothing here needs a window.

pub mod document;
pub mod edits;
pub(crate) mod export;
pub(crate) mod subjects;
