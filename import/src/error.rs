//! What can be wrong with a model file, in an artist's words.

use crate::{MAX_FILE_BYTES, MAX_OBJECTS, MAX_TRIANGLES};
use std::fmt;
use std::path::Path;
use topple_sim::ModelError;
use topple_sim::limits::{MAX_MODEL_MATERIALS, MAX_VOXELS};
use topple_sim::text::Diagnostic;

/// Why a model could not be read, and where in the file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Error {
    /// The part of the file that is at fault.
    pub place: Place,
    /// What is wrong there.
    pub cause: Cause,
}

/// A part of a model file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// The file as a whole.
    File,
    /// A part of a glTF, such as `mesh "Wall"` or `line 3, column 9`.
    Item(String),
    /// A line of an OBJ file.
    Line {
        /// The line's number, counted from 1.
        number: u32,
        /// The line's text.
        text: String,
    },
}

impl Error {
    pub(crate) fn new(item: impl Into<String>, cause: Cause) -> Self {
        Self { place: Place::Item(item.into()), cause }
    }

    /// Adds the file's name, and gives the error the form that Topple's other file errors have.
    pub fn in_file(&self, path: &Path) -> Diagnostic {
        match &self.place {
            Place::Line { number, text } => Diagnostic::new(path, self.cause.to_string()).on_line(*number, text),
            Place::File | Place::Item(_) => Diagnostic::new(path, self.to_string()),
        }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        Self { place: Place::File, cause }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Place::File => write!(f, "{}", self.cause),
            Place::Item(item) => write!(f, "{item}: {}", self.cause),
            Place::Line { number, .. } => write!(f, "line {number}: {}", self.cause),
        }
    }
}

impl std::error::Error for Error {}

/// What is wrong with a model. Each variant displays as advice for the artist.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message describes it")]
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
    #[error("it has no vertices, so it is empty or not a Wavefront OBJ file")]
    NotObj,
    /// A statement of an OBJ file is malformed, or uses a vertex that does not exist.
    #[error("{0}")]
    BadStatement(String),
    #[error("a face has more than {0} corners; triangulate it")]
    TooManyCorners(usize),
    #[error("the model passes the limit of {limit} {what}")]
    OverLimit { limit: usize, what: &'static str },
    #[error("it cannot be read as {format}: {cause}")]
    NotReadableAs { format: &'static str, cause: String },
    #[error("it is not a MagicaVoxel file")]
    NotVox,
    #[error("it is damaged: {0}")]
    DamagedVox(String),
    #[error("its scene has more than {MAX_OBJECTS} objects")]
    TooManyVoxObjects,
    #[error("it has {0} voxels, and the limit is {MAX_VOXELS}")]
    TooManyVoxels(usize),
    #[error("there is no solid in it: it has no visible voxels")]
    NoVoxels,
    /// The file is sound, but `topple-sim` refuses the mesh or grid that it holds.
    #[error("{0}")]
    Unbakeable(ModelError),
}

impl Cause {
    pub(crate) fn damaged(what: impl Into<String>) -> Self {
        Self::Damaged(what.into())
    }
}

/// Adds the name of the part of a glTF that is at fault.
pub(crate) trait At<T> {
    fn at(self, place: impl FnOnce() -> String) -> Result<T, Error>;
}

impl<T> At<T> for Result<T, Cause> {
    fn at(self, place: impl FnOnce() -> String) -> Result<T, Error> {
        self.map_err(|cause| Error::new(place(), cause))
    }
}

/// Follows a reference from one part of the file to another.
pub(crate) fn look_up<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T, Cause> {
    items.get(index).ok_or_else(|| Cause::Damaged(format!("it refers to {kind} {index}, which does not exist")))
}
