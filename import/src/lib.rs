//! Reads glTF, FBX, OBJ, STL, PLY and MagicaVoxel files into the meshes and grids that `topple-sim` bakes.
//!
//! The readers take bytes and never touch the disk. A model that names other files, such as buffers, materials and
//! textures, gets them from a [`Resolver`].
//!
//! ```
//! use std::collections::BTreeMap;
//! use std::path::PathBuf;
//!
//! let obj = b"mtllib hut.mtl\nusemtl Brick\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
//! let side_files = BTreeMap::from([(PathBuf::from("hut.mtl"), b"newmtl Brick\nKd 0.6 0.2 0.1\n".to_vec())]);
//! let model = topple_import::obj::read(obj, "hut", &side_files)?;
//! let (mesh, warnings) = model.into_mesh()?;
//! assert!(mesh.objects().len() == 1 && warnings.is_empty());
//! # Ok::<(), topple_import::Error>(())
//! ```
//!
//! To bake the result, return it from an implementation of [`topple_sim::Models`].

#![warn(missing_docs)]

mod ears;
mod error;
pub mod fbx;
pub mod gltf;
mod images;
mod model;
pub mod obj;
mod palette;
pub mod ply;
mod resolver;
pub mod stl;
pub mod texture;
mod uri;
pub mod vox;

pub use error::{Cause, Error, Place};
pub use model::Model;
pub use resolver::Resolver;

/// The most triangles in a model, with every instance counted.
pub const MAX_TRIANGLES: usize = topple_sim::limits::MAX_MODEL_TRIANGLES;
/// The most objects in a scene, with groups and instances counted.
pub const MAX_OBJECTS: usize = 1_000_000;
/// Longer names are cut short, because every instance holds a copy of its name.
pub const MAX_NAME_CHARS: usize = 200;
/// The largest model file, and the most that a glTF's side files may add up to.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// The longest side of a texture, in pixels.
pub const MAX_IMAGE_PIXELS: u32 = 8192;

/// The most corners of one face.
const MAX_CORNERS: usize = 1_000;
/// The name of the finish that coloured vertices get where their faces have no material.
const VERTEX_COLORS: &str = "vertex colours";
