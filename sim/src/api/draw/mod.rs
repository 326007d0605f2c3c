//! Triangles and debug lines, as plain arrays for any renderer.
//!
//! [`Batches`] keeps a whole world ready to draw, as a few skinned meshes. [`Mesh`] and [`Lines`] are the parts for a
//! renderer that batches in its own way.
//!
#![doc = crate::api::example!()]
//! use topple_sim::draw::{Lines, Mesh};
//!
//! let whole = Mesh::intact(&archetype, Lod::Coarse);
//! assert_eq!(whole.iter().map(|mesh| mesh.indices.len() / 3).sum::<usize>(), 12);
//!
//! let wall = destruction.building(wall).unwrap();
//! let of_pieces: Vec<Vec<Mesh>> = wall.pieces().map(|piece| Mesh::of_piece(&archetype, &piece)).collect();
//! assert_eq!(of_pieces.len(), archetype.chunks().len());
//! assert_eq!(Lines::Bonds.of(&wall).len(), archetype.bonds().len());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batches;
mod interior;
mod lines;
mod material;
mod mesh;
mod model;
mod store;

pub use batches::Batches;
pub use interior::break_color;
pub use lines::{Line, Lines};
pub use material::{Material, MaterialKey};
pub use mesh::Mesh;
pub use model::{Model, ModelId, SkinnedMesh};
pub use store::{Batch, BatchId, Bone, Change};
