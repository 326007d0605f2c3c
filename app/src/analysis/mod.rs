//! Measures and describes runs, for the commands and the editor alike. Nothing here needs a window.

pub mod describe;
pub mod profile;
pub mod trials;
