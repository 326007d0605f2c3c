//! A whole project, baked: what an export writes and a game loads.

use crate::data::archetype::Archetype;
use crate::data::design::{Design, Field, FilePath, Invalid, Placement, Project, Scenario, Subject};
use crate::data::formats::{FormatError, framing, scenery};
use crate::data::obstacle::Obstacle;
use crate::data::surface::Surface;
use crate::data::text::{Diagnostic, Source};
use crate::data::tuned::Tuned;
use crate::data::tuning::Tuning;
use crate::data::{Name, design, pending};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A kind of building: its baked form, and the numbers to run it with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Blueprint {
    /// The baked form.
    pub archetype: Arc<Archetype>,
    /// The numbers.
    pub tuning: Tuning,
}

impl Blueprint {
    /// An archetype with the tuning that it was baked with.
    pub fn new(archetype: impl Into<Arc<Archetype>>) -> Self {
        let archetype = archetype.into();
        Self { tuning: archetype.tuning().clone(), archetype }
    }

    /// Loads `NAME.topple`, with `NAME.tuning.ron` if that lies beside it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let (blueprint, tuning_path) =
            (Self::new(Archetype::read(&path)?), path.as_ref().with_extension(TUNING_ENDING));
        if !pending::exists(&tuning_path) {
            return Ok(blueprint);
        }
        blueprint.with_tuning(&pending::read_newest(&tuning_path, Source::read)?)
    }

    /// Loads the content of `NAME.topple`, and of `NAME.tuning.ron` if there is one. `path` is only for messages.
    pub fn from_bytes(path: impl AsRef<Path>, archetype: &[u8], tuning: Option<&[u8]>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        let blueprint = Self::new(Archetype::from_bytes(archetype).map_err(|error| unusable(path, &error))?);
        let Some(tuning) = tuning else { return Ok(blueprint) };
        blueprint.with_tuning(&Source::from_bytes(path.with_extension(TUNING_ENDING), tuning)?)
    }

    /// Returns the same archetype with the numbers of a tuning file, if they fit it.
    pub fn with_tuning(self, source: &Source) -> Result<Self, Diagnostic> {
        let tuning = Tuning::from_source(source)?;
        Tuned::new(&tuning, &self.archetype).map_err(|invalid| invalid.in_file(source))?;
        Ok(Self { tuning, ..self })
    }
}

fn unusable(path: &Path, error: &FormatError) -> Diagnostic {
    Diagnostic::new(path, error.to_string())
}

const SCENERY_FILE: &str = "scene.scenery";
const ARCHETYPE_ENDING: &str = "topple";
pub(crate) const TUNING_ENDING: &str = "tuning.ron";

/// Buildings, where they stand, and the scenarios that test them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// Placements, budgets, LOD distances, ground and scenery.
    pub project: Project,
    /// The kinds of building, placed or not.
    pub buildings: BTreeMap<Name, Blueprint>,
    /// The scenarios.
    pub scenarios: BTreeMap<Name, Scenario>,
    /// The content of each file that the scenery names.
    pub surfaces: BTreeMap<FilePath, Arc<Surface>>,
}

/// The content of `scene.ron`.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Scene")]
struct SceneFile {
    #[serde(default = "design::version")]
    version: u32,
    buildings: Vec<Name>,
    project: Project,
    #[serde(default)]
    scenarios: BTreeMap<Name, Scenario>,
}

impl SceneFile {
    fn has_scenery_files(&self) -> bool {
        self.project.scenery.iter().any(|scenery| scenery.file().is_some())
    }

    fn load(
        self,
        blueprint: impl Fn(&Name) -> Result<Blueprint, Diagnostic>,
        surfaces: impl FnOnce() -> Result<BTreeMap<FilePath, Arc<Surface>>, Diagnostic>,
    ) -> Result<Scene, Diagnostic> {
        let load = |name: &Name| Ok((name.clone(), blueprint(name)?));
        let buildings = self.buildings.iter().map(load).collect::<Result<_, Diagnostic>>()?;
        let surfaces = self.has_scenery_files().then(surfaces).transpose()?.unwrap_or_default();
        Ok(Scene { project: self.project, buildings, scenarios: self.scenarios, surfaces })
    }
}

impl crate::data::Sealed for SceneFile {}

impl Design for SceneFile {
    fn validate(&self) -> Result<(), Invalid> {
        let root = Field::root();
        root.version(self.version)?;
        let names_a_file = |name: &Name, field: &Field| {
            let is_plain = !name.as_str().is_empty() && !name.as_str().contains(['/', '\\', ':', '\0']);
            if is_plain { Ok(()) } else { Err(field.invalid(format!("`{name}` cannot be the name of a file"))) }
        };
        root.get("buildings").each(&self.buildings, names_a_file)?;
        self.scenarios.keys().try_for_each(|name| names_a_file(name, &root.get("scenarios")))?;
        self.project.validate_at(&root.get("project"))?;
        check_placed(&self.project, &root.get("project"), self.buildings.iter())?;
        let scenarios = root.get("scenarios");
        self.scenarios.iter().try_for_each(|(name, scenario)| scenario.validate_at(&scenarios.entry(name.as_str())))
    }
}

fn check_placed<'a>(
    project: &'a Project,
    root: &Field,
    known: impl Iterator<Item = &'a Name> + Clone,
) -> Result<(), Invalid> {
    for (index, Placement { building, .. }) in project.placed.iter().enumerate() {
        if !known.clone().any(|name| name == building) {
            return Err(Invalid::unknown(
                root.get("placed").item(index).get("building").path,
                "building",
                building,
                known,
            ));
        }
    }
    Ok(())
}

impl Scene {
    /// The name of the file that lists an export.
    pub const FILE_NAME: &str = "scene.ron";

    /// The hidden folder in which an export's new files wait to be moved into place.
    #[doc(hidden)]
    pub const PENDING_FOLDER: &str = pending::FOLDER;

    /// One building at the origin, with default budgets.
    pub fn of(name: impl Into<Name>, blueprint: Blueprint) -> Self {
        let name = name.into();
        let project = Project { placed: vec![Placement::new(name.clone())], ..Project::default() };
        Self { project, buildings: BTreeMap::from([(name, blueprint)]), ..Self::default() }
    }

    /// Finds the first value of the project that is out of range, or places an unknown building.
    pub fn validate(&self) -> Result<(), Invalid> {
        self.project.validate()?;
        check_placed(&self.project, &Field::root(), self.buildings.keys())?;
        let mut reserved = 0_u32;
        for (index, Placement { building, overrides, .. }) in self.project.placed.iter().enumerate() {
            let (tuning, field) = (&self.buildings[building].tuning, Field::root().get("placed").item(index));
            if !overrides.materials.is_empty() {
                tuning.overridden_at(overrides, &field.get("overrides"))?;
            }
            reserved += overrides.reserved_bodies.or(tuning.overrides.reserved_bodies).unwrap_or(0);
            self.project.budgets.check_reserved(reserved, &field)?;
        }
        self.obstacles().map(drop)
    }

    /// The project's scenery as shapes, in its order. Fails if a file is not among the `surfaces`.
    pub fn obstacles(&self) -> Result<Vec<Obstacle>, Invalid> {
        let obstacle = |(index, scenery): (usize, &design::Scenery)| {
            let surface = scenery.file().and_then(|file| self.surfaces.get(file));
            let field = || Field::root().get("scenery").item(index).get("file").path;
            Obstacle::of(scenery, surface.map(Arc::as_ref)).map_err(|cause| Invalid::new(field(), cause))
        };
        self.project.scenery.iter().enumerate().map(obstacle).collect()
    }

    /// Finds the first action or expectation that is about a building, a placement or a part that does not stand here.
    pub fn check_scenario(&self, scenario: &Scenario) -> Result<(), Invalid> {
        let root = Field::root();
        root.get("actions").each(&scenario.actions, |action, field| self.check_subject(action.subject(), field))?;
        root.get("expect").each(&scenario.expect, |expectation, field| self.check_subject(expectation.subject(), field))
    }

    /// Whether there is such a building, placement and part.
    pub fn has(&self, subject: Subject) -> bool {
        self.check_subject(subject, &Field::root()).is_ok()
    }

    fn check_subject(&self, Subject { building, placement, part }: Subject, field: &Field) -> Result<(), Invalid> {
        let placed = &self.project.placed;
        if let Some(place) = placement {
            let must = || format!("be under {}, the number of placements, but is {place}", placed.len());
            field.get("placement").require(place < placed.len(), must)?;
        }
        let chosen = placed.iter().enumerate().filter(|&(place, _)| placement.is_none_or(|wanted| wanted == place));
        let names = chosen.map(|(_, placement)| &placement.building);
        if let Some(name) = building.filter(|&name| !names.clone().any(|known| known == name)) {
            return Err(Invalid::unknown(field.get("building").path, "placed building", name, names));
        }
        let blueprints = names
            .filter(|&name| building.is_none_or(|wanted| wanted == name))
            .filter_map(|name| self.buildings.get(name));
        let parts = blueprints.flat_map(|blueprint| blueprint.archetype.parts().iter().flat_map(|part| part.names()));
        match part.filter(|&name| !parts.clone().any(|known| known == name)) {
            Some(name) => Err(Invalid::unknown(field.get("part").path, "part or tag", name, parts)),
            None => Ok(()),
        }
    }

    /// The tuning that one of its placements runs with.
    pub fn tuning_of(&self, placement: &Placement) -> Result<Tuning, Invalid> {
        let unknown = || Invalid::unknown(Field::root().path, "building", &placement.building, self.buildings.keys());
        self.buildings.get(&placement.building).ok_or_else(unknown)?.tuning.overridden(&placement.overrides)
    }

    /// Loads an exported `scene.ron` and the files beside it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        let blueprint = |name: &Name| {
            let file = FilePath::new(format!("{name}.{ARCHETYPE_ENDING}").as_ref());
            Blueprint::read(file.from_folder(path.parent().unwrap_or(path)))
        };
        let surfaces = || framing::read_file(&path.with_file_name(SCENERY_FILE), scenery::from_bytes);
        SceneFile::from_source(&pending::read_newest(path, Source::read)?)?.load(blueprint, surfaces)
    }

    /// Returns the names of the other files of an export, given the content of its `scene.ron`.
    pub fn files_listed_in(listing: &[u8]) -> Result<Vec<String>, Diagnostic> {
        let listing = SceneFile::from_source(&Source::from_bytes(Self::FILE_NAME, listing)?)?;
        let files_of = |name| [ARCHETYPE_ENDING, TUNING_ENDING].map(|ending| format!("{name}.{ending}"));
        let scenery = listing.has_scenery_files().then(|| SCENERY_FILE.to_owned());
        Ok(listing.buildings.iter().flat_map(files_of).chain(scenery).collect())
    }

    /// Loads an export from memory. `file` gives the content of `scene.ron` and of the
    /// [files that it lists](Self::files_listed_in), by name. Those of tunings may be missing.
    pub fn from_files<'a>(file: impl Fn(&str) -> Option<&'a [u8]>) -> Result<Self, Diagnostic> {
        let needed = |name: &str| file(name).ok_or_else(|| Diagnostic::new(name, "is not among the files"));
        let blueprint = |name: &Name| {
            let path = format!("{name}.{ARCHETYPE_ENDING}");
            Blueprint::from_bytes(&path, needed(&path)?, file(&format!("{name}.{TUNING_ENDING}")))
        };
        let surfaces =
            || scenery::from_bytes(needed(SCENERY_FILE)?).map_err(|error| unusable(SCENERY_FILE.as_ref(), &error));
        SceneFile::from_source(&Source::from_bytes(Self::FILE_NAME, needed(Self::FILE_NAME)?)?)?
            .load(blueprint, surfaces)
    }

    /// The project of an exported `scene.ron`, without the files beside it.
    #[cfg(feature = "watch")]
    pub(crate) fn read_project(path: &Path) -> Result<Project, Diagnostic> {
        Ok(SceneFile::from_source(&pending::read_newest(path, Source::read)?)?.project)
    }

    /// The files that [`read`](Self::read) needs, each with its name within their folder.
    pub fn to_files(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, Diagnostic> {
        let listing = SceneFile {
            version: design::VERSION,
            buildings: self.buildings.keys().cloned().collect(),
            project: self.project.clone(),
            scenarios: self.scenarios.clone(),
        };
        listing.validate().map_err(|invalid| Diagnostic::new(Self::FILE_NAME, invalid.cause))?;
        let mut files = Vec::new();
        for (name, Blueprint { archetype, tuning }) in &self.buildings {
            files.push((format!("{name}.{ARCHETYPE_ENDING}").into(), archetype.to_bytes_with(tuning)));
            let path = PathBuf::from(format!("{name}.{TUNING_ENDING}"));
            files.push((path.clone(), tuning.to_commented_text(&path)?.into_bytes()));
        }
        if !self.surfaces.is_empty() {
            files.push((SCENERY_FILE.into(), scenery::to_bytes(&self.surfaces)));
        }
        files.push((Self::FILE_NAME.into(), Source::new(Self::FILE_NAME, &listing)?.to_bytes()));
        Ok(files)
    }
}
