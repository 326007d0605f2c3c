//! Makes buildings of model files. The file stays the source: a building only names it.

mod adoption;
mod files;
mod materials;
mod plan;
mod reading;
mod summary;

pub use adoption::adopt;
pub use files::ModelFiles;
pub use plan::{Opened, Plan};
pub use reading::{endings, files_of, is_model};
pub use summary::repair_lines;
