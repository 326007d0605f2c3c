//! Why a mesh or a grid cannot be made or read.

use crate::data::Name;
use crate::data::limits::{MAX_GRID_CELLS, MAX_GRID_COORDINATE, MAX_MODEL_TRIANGLES, MAX_SWATCHES};
use crate::data::math::IVec3;

/// Why a [`Mesh`](crate::mesh::Mesh) or a [`Grid`](crate::voxels::Grid) cannot be made or read.
///
/// Each message is worded to follow the name of the model's file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The design names a mesh, and the bake's [`Models`](crate::Models) reads none.
    #[error("this program cannot read models; export the building with the editor")]
    MeshesUnsupported,
    /// The design names a grid, and the bake's [`Models`](crate::Models) reads none.
    #[error("this program cannot read voxels; export the building with the editor")]
    VoxelsUnsupported,
    /// A material names a texture, and the bake's [`Models`](crate::Models) reads none.
    #[error("this program cannot read textures; export the building with the editor")]
    TexturesUnsupported,
    /// The mesh has more than [`MAX_MODEL_TRIANGLES`].
    #[error("it has more than {MAX_MODEL_TRIANGLES} triangles")]
    TooManyTriangles,
    /// The finish of this name has a colour outside 0 to 1, or an image that the mesh lacks.
    #[error("the material `{0}` has a colour or an image that is out of range")]
    FinishOutOfRange(Name),
    /// The object of this name has a position, a normal or a texture coordinate that is not finite.
    #[error("a vertex of `{0}` is infinite or not a number")]
    VertexNotFinite(String),
    /// The object of this name refers to a vertex or a finish that the mesh lacks.
    #[error("a face of `{0}` uses a vertex or a material that does not exist")]
    IndexOutOfRange(String),
    /// A grid of this size has more than [`MAX_GRID_CELLS`].
    #[error("its grid is {} by {} by {} cells, and the limit is {MAX_GRID_CELLS} in all", .0.x, .0.y, .0.z)]
    GridTooLarge(IVec3),
    /// The grid reaches past [`MAX_GRID_COORDINATE`].
    #[error("its grid lies more than {MAX_GRID_COORDINATE} cells from the origin")]
    GridTooFar,
    /// The palette has this many swatches, which is more than [`MAX_SWATCHES`].
    #[error("it has {0} kinds of voxel, and the limit is {MAX_SWATCHES}")]
    TooManySwatches(usize),
}

/// Lets `?` pass the error up from a function that reports its errors as text.
impl From<ModelError> for String {
    fn from(error: ModelError) -> Self {
        error.to_string()
    }
}
