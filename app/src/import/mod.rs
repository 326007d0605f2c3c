//! Makes buildings of model files. The file stays the source: a building only names it.

mod adoption;
mod base;
mod files;
mod materials;
mod plan;
mod reading;
mod stamps;
mod summary;
mod support;
mod surfaces;
mod survey;
mod textures;
mod unit;

pub use adoption::{add_file, adopt, adopt_texture};
pub use files::ModelFiles;
pub use plan::{Opened, Plan};
pub use reading::{endings, files_of, is_model};
pub use summary::{is_solid_block, repair_lines};
pub use surfaces::{SurfaceFile, is_heightmap, scenery_endings};
pub use textures::read_image;
pub use unit::Unit;
