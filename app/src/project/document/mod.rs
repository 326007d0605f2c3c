//! A project as its files have it: what is saved, and what undo goes back through.

mod baking;
mod edit;
mod file;
mod following;
mod history;
mod ids;
mod inputs;
pub mod location;
mod merge;
mod respelling;
mod samples;
mod saving;
mod scenery;
mod siting;
mod strays;
mod textures;
pub mod timeline;
mod transaction;
mod unsaved;

pub use baking::{BakeCache, BakedScene};
pub use edit::Edit;
pub use file::File;
pub use history::{History, Work};
pub use ids::{Item, ItemId, PlacementIndex, SceneryIndex, StrokeIndex};
pub use inputs::inputs_near;
pub use location::Location;
pub use merge::Conflict;
pub use samples::Sample;
pub use saving::OnDisk;
pub use timeline::{Timed, Timeline};
pub use unsaved::Unsaved;

use location::{BUILDINGS_FOLDER, MATERIALS_FILE, PROJECT_FILE, SCENARIOS_FOLDER};
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use topple_sim::Name;
use topple_sim::design::{Building, Design, Materials, Project, Scenario};
use topple_sim::text::Diagnostic;

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub location: Location,
    pub project: File<Project>,
    pub materials: File<Materials>,
    pub buildings: BTreeMap<Name, File<Building>>,
    pub scenarios: BTreeMap<Name, File<Scenario>>,
}

fn name_of(path: &Path) -> Name {
    path.file_stem().unwrap_or_default().to_string_lossy().as_ref().into()
}

fn read_or_default<T>(location: &Location, name: &str) -> Result<File<T>, Diagnostic>
where
    T: Design + Clone + PartialEq + Debug + Default,
{
    let path = location.member(name).unwrap_or_else(|| name.into());
    match location.root().map(|_| location.read(&path)).transpose()?.flatten() {
        Some(source) => File::parse(source),
        None => Ok(File::absent(path, T::default())),
    }
}

fn read_all<T>(location: &Location, paths: Vec<PathBuf>) -> Result<BTreeMap<Name, File<T>>, Diagnostic>
where
    T: Design + Clone + PartialEq + Debug,
{
    let mut files = BTreeMap::new();
    for path in paths {
        let source = location.read(&path)?.ok_or_else(|| Diagnostic::new(&path, "there is no such file"))?;
        if let Some(twin) = files.insert(name_of(&path), File::<T>::parse(source)?) {
            let cause = format!("its name differs from that of {} only in letter case", twin.path().display());
            return Err(Diagnostic::new(&path, cause).with_help("rename one of them"));
        }
    }
    Ok(files)
}

impl Document {
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let location = Location::of(path)?;
        location.own_folder().map_or(Ok(()), transaction::finish_interrupted)?;
        Self::read(location)
    }

    pub fn read(location: Location) -> Result<Self, Diagnostic> {
        if let Some(missing) = location.member(PROJECT_FILE)
            && !matches!(location, Location::Sample(_))
            && !missing.exists()
        {
            return Err(Diagnostic::new(missing, "there is no such file"));
        }
        let list = |folder: &str| location.member(folder).map_or(Ok(Vec::new()), |folder| location.list(&folder));
        let buildings = match &location {
            Location::Building { file, .. } => vec![file.clone()],
            _ => list(BUILDINGS_FOLDER)?,
        };
        Ok(Self {
            project: read_or_default(&location, PROJECT_FILE)?,
            materials: read_or_default(&location, MATERIALS_FILE)?,
            buildings: read_all(&location, buildings)?,
            scenarios: read_all(&location, list(SCENARIOS_FOLDER)?)?,
            location,
        })
    }

    /// The model files that the buildings and the scenery name, and the materials' textures.
    pub fn model_files(&self) -> impl Iterator<Item = PathBuf> {
        self.buildings.values().flat_map(baking::model_files).chain(self.scenery_files()).chain(self.texture_files())
    }

    /// Lists the document's RON files, whether or not they exist yet.
    pub fn design_files(&self) -> Vec<PathBuf> {
        if matches!(self.location, Location::Sample(_)) {
            return Vec::new();
        }
        let mut files: Vec<&Path> = self.buildings.values().map(File::path).collect();
        files.extend(self.scenarios.values().map(File::path));
        if self.location.root().is_some() {
            files.extend([self.project.path(), self.materials.path()]);
        }
        files.into_iter().map(Path::to_owned).collect()
    }
}
