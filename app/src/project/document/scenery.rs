//! The files that a project's scenery names, each read once for as long as it stays the same.

use super::{Document, Location};
use crate::disk::Additions;
use crate::import::{self, SurfaceFile, files_of};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use topple_sim::Surface;
use topple_sim::design::{FilePath, Invalid, Scenery};
use topple_sim::text::{Diagnostic, FieldPath};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Model(PathBuf),
    Heightmap(PathBuf),
    /// A sample's heightmap is part of the program.
    BuiltIn(&'static Path, &'static [u8]),
}

impl Origin {
    fn of(scenery: &Scenery, location: &Location) -> Option<Self> {
        let (file, root) = (scenery.file()?, location.root()?);
        let built_in = match location {
            Location::Sample(sample) => sample.0.get_file(root.join(file.to_string())),
            _ => None,
        };
        Some(match (built_in, scenery) {
            (Some(file), _) => Self::BuiltIn(file.path(), file.contents()),
            (None, Scenery::Heightmap { .. }) => Self::Heightmap(file.from_folder(root)),
            (None, _) => Self::Model(file.from_folder(root)),
        })
    }

    fn on_disk(self) -> Option<PathBuf> {
        match self {
            Self::Model(path) | Self::Heightmap(path) => Some(path),
            Self::BuiltIn(..) => None,
        }
    }

    fn read(&self) -> Result<SurfaceFile, Diagnostic> {
        match self {
            Self::Model(path) => SurfaceFile::model(path),
            Self::Heightmap(path) => SurfaceFile::heightmap(path),
            Self::BuiltIn(path, bytes) => SurfaceFile::heightmap_of(path, bytes),
        }
    }
}

#[derive(Clone, Default)]
pub struct SceneryFiles {
    read: BTreeMap<Origin, Arc<SurfaceFile>>,
    /// A change to one of these may mend the file that could not be read.
    failed: Vec<PathBuf>,
}

impl SceneryFiles {
    fn current(&self, origin: &Origin) -> Option<Arc<SurfaceFile>> {
        self.read.get(origin).filter(|file| file.stamps.are_current()).cloned()
    }

    pub fn covers(&self, document: &Document) -> bool {
        document.scenery_origins().all(|(.., origin)| self.current(&origin).is_some())
    }

    /// Lists every file that has been read or looked for.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.read.values().flat_map(|file| file.stamps.paths()).chain(self.failed.iter().map(PathBuf::as_path))
    }

    /// Returns the content of the document's files, and forgets all others.
    pub fn load(&mut self, document: &Document) -> Result<BTreeMap<FilePath, Arc<Surface>>, Invalid> {
        let (mut now, mut surfaces) = (Self::default(), BTreeMap::new());
        for (index, name, origin) in document.scenery_origins() {
            let known = now.current(&origin).or_else(|| self.current(&origin));
            let file = known.map_or_else(|| origin.read().map(Arc::new), Ok).map_err(|error| {
                self.failed = origin.clone().on_disk().iter().flat_map(|path| files_of(path)).collect();
                Invalid::new(FieldPath::root().field("scenery").index(index).field("file"), error.to_string())
            })?;
            surfaces.insert(name.clone(), file.surface.clone());
            now.read.insert(origin, file);
        }
        *self = now;
        Ok(surfaces)
    }
}

impl Document {
    fn scenery_origins(&self) -> impl Iterator<Item = (usize, &FilePath, Origin)> {
        // A building that is open by itself stands on bare ground.
        let is_alone = matches!(self.location, Location::Building { .. });
        let scenery = self.project.get().scenery.iter().enumerate().filter(move |_| !is_alone);
        scenery.filter_map(|(index, scenery)| Some((index, scenery.file()?, Origin::of(scenery, &self.location)?)))
    }

    pub(super) fn scenery_files(&self) -> impl Iterator<Item = PathBuf> {
        self.scenery_origins().filter_map(|(.., origin)| origin.on_disk())
    }

    /// Copies the scenery's files into `root`, which is about to become the project's folder.
    pub(super) fn move_scenery_to(&mut self, root: &Path, additions: &mut Additions) -> Result<(), Diagnostic> {
        let origins: Vec<_> = self.scenery_origins().map(|(index, _, origin)| (index, origin)).collect();
        for (index, origin) in origins {
            let (Scenery::Model { file, .. } | Scenery::Heightmap { file, .. }) =
                &mut self.project.edit().scenery[index]
            else {
                continue;
            };
            match origin {
                Origin::Model(path) | Origin::Heightmap(path) => {
                    *file = FilePath::new(&import::adopt(&path, root, root, additions)?)
                }
                Origin::BuiltIn(_, bytes) => import::add_file(&file.from_folder(root), bytes, additions)?,
            }
        }
        Ok(())
    }
}
