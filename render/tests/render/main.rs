//! Draws small scenes and looks at their pixels.

mod editing;
mod particles;
mod references;
mod robustness;
mod scenes;
mod solids;
