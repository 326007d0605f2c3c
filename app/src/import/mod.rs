//! Makes buildings of model files. The file stays the source: a building only names it.

mod adoption;
mod files;
pub mod gltf;
mod materials;
mod model;
mod obj;
mod palette;
mod plan;
mod summary;
mod vox;

pub use adoption::adopt;
pub use files::{ModelFiles, files_of};
pub use model::{MAX_IMAGE_PIXELS, decode_image, endings, is_model};
pub use plan::{Opened, Plan};

pub use summary::repair_lines;

/// The name of the finish that coloured vertices get where their faces have no material.
const VERTEX_COLORS: &str = "vertex colours";
