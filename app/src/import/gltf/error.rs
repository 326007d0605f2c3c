//! What can be wrong with a glTF file, in an artist's words.

use super::{MAX_FILE_BYTES, MAX_OBJECTS, MAX_TRIANGLES};
use std::path::{Path, PathBuf};
use topple_sim::limits::MAX_MODEL_MATERIALS;

#[derive(Debug, thiserror::Error)]
#[error("{}: {}", path.display(), self.without_path())]
pub struct GltfError {
    pub path: PathBuf,
    /// Such as `mesh "Wall"` or `line 3, column 9`; empty when the whole file is at fault.
    pub place: String,
    pub cause: Cause,
}

impl GltfError {
    pub fn without_path(&self) -> String {
        if self.place.is_empty() { self.cause.to_string() } else { format!("{}: {}", self.place, self.cause) }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("the file cannot be read: {0}")]
    Unreadable(std::io::Error),
    #[error("this is a folder or a device, not a file")]
    NotAFile,
    #[error("this is not a glTF file; export the model as glTF 2.0 (.glb or .gltf)")]
    NotGltf,
    #[error("this is a Git LFS placeholder; run `git lfs pull` to fetch the real file")]
    LfsPointer,
    #[error("this is glTF {0}; export the model as glTF 2.0")]
    Version(String),
    #[error("the file is cut short ({found} of {expected} bytes); copy or export it again")]
    Truncated { found: u64, expected: u64 },
    #[error("{0}; the file is damaged, so export it again")]
    Damaged(String),
    #[error("its data file \"{0}\" is missing; keep it with the model, or export a single .glb")]
    MissingFile(String),
    #[error("{0}: {1}")]
    InDataFile(String, Box<Cause>),
    #[error("its data is at the URL {0}, and only local files are read; export a single .glb")]
    Url(String),
    #[error(
        "it uses Draco compression; export again without it \
         (in Blender, untick Compression under Data)"
    )]
    Draco,
    #[error("it uses Meshopt compression; export again without it (with gltfpack, drop -c and -cc)")]
    Meshopt,
    #[error("it needs the extension {0}, which Topple cannot read; export again without it")]
    Extension(String),
    #[error("it is inside itself: its chain of parents forms a loop")]
    Cycle,
    #[error("a vertex is infinite or not a number; check the mesh and the object's transform")]
    NonFinite,
    #[error(
        "the model is larger than the limit of {} GiB; export it without textures, or in parts",
        MAX_FILE_BYTES >> 30
    )]
    TooManyBytes,
    #[error(
        "the model passes the limit of {} million triangles, copies included; \
         decimate it or export it in parts",
        MAX_TRIANGLES / 1_000_000
    )]
    TooManyTriangles,
    #[error(
        "the model has too many objects (the limit is {} million, copies included); \
         join them or export it in parts",
        MAX_OBJECTS / 1_000_000
    )]
    TooManyObjects,
    #[error("the model has more than {MAX_MODEL_MATERIALS} materials; merge some of them")]
    TooManyMaterials,
}

impl Cause {
    pub(super) fn damaged(what: impl Into<String>) -> Self {
        Self::Damaged(what.into())
    }
}

/// A cause and its place, before the file's name is added.
#[derive(Debug)]
pub(super) struct Fault {
    place: String,
    cause: Cause,
}

impl Fault {
    pub fn new(place: impl Into<String>, cause: Cause) -> Self {
        let place = place.into();
        Self { place, cause }
    }

    pub fn in_file(self, path: &Path) -> GltfError {
        GltfError { path: path.to_owned(), place: self.place, cause: self.cause }
    }
}

pub(super) trait At<T> {
    fn at(self, place: impl FnOnce() -> String) -> Result<T, Fault>;
}

impl<T> At<T> for Result<T, Cause> {
    fn at(self, place: impl FnOnce() -> String) -> Result<T, Fault> {
        self.map_err(|cause| Fault::new(place(), cause))
    }
}

/// Follows a reference from one part of the file to another.
pub(super) fn look_up<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T, Cause> {
    items.get(index).ok_or_else(|| Cause::Damaged(format!("it refers to {kind} {index}, which does not exist")))
}
