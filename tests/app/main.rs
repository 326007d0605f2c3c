//! End-to-end tests of the commands and the editor, in one binary so that it is linked once.

mod commands;
mod editor;
mod picture;
mod support;
