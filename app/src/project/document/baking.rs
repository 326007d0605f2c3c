//! Makes a scene of a document, baking only the buildings whose geometry has changed.

use super::scenery::SceneryFiles;
use super::{Document, File, Location, siting, strays};
use crate::import::{ModelFiles, files_of};
use crate::paths::folder_of;
use crate::project::edits::openings;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use topple_sim::design::{Building, Invalid, Layout, Look, MaterialLibrary, Placement, Rule, Shape, Textures};
use topple_sim::mesh::Mesh;
use topple_sim::text::{Diagnostic, FieldPath};
use topple_sim::{Archetype, Blueprint, Models, Name, Oven, Progress, Scene, Structure, Tuning};

#[derive(Clone, Debug, Default)]
pub struct BakedScene {
    pub scene: Scene,
    pub warnings: Vec<Diagnostic>,
    /// The files that it was made from.
    pub inputs: Vec<PathBuf>,
    /// The triangles of each part that is a model, by the names of its building and itself.
    pub meshes: BTreeMap<(Name, Name), Arc<Mesh>>,
}

/// The inputs hold everything that a bake depends on, and nothing that is only tuning.
#[derive(Clone, PartialEq)]
struct Inputs {
    building: Building,
    materials: Vec<Option<(Layout, f32, Look)>>,
    textures: Vec<Option<Textures>>,
}

#[derive(Clone)]
struct Entry {
    inputs: Inputs,
    archetype: Arc<Archetype>,
    warnings: Vec<Invalid>,
    /// The oven keeps what the next bake of this building can reuse.
    oven: Oven,
    models: ModelFiles,
    /// These are the places where the building would not stand under `Stress`, with the tuning that they were found
    /// for.
    overloads: Option<(Tuning, Vec<Invalid>)>,
}

#[derive(Clone, Default)]
pub struct BakeCache {
    entries: BTreeMap<Name, Arc<Entry>>,
    /// The model files of the buildings that could not be baked. A change to one may mend them.
    failed_files: Vec<PathBuf>,
    scenery: SceneryFiles,
}

pub(super) fn model_files(file: &File<Building>) -> impl Iterator<Item = PathBuf> {
    file.get().parts.iter().filter_map(|part| Some(part.shape.placing()?.0.from_folder(folder_of(file.path()))))
}

fn inputs(file: &File<Building>, library: &MaterialLibrary) -> Inputs {
    let mut building = file.get().clone();
    building.support.clear();
    building.collapse_energy = None;
    for part in &mut building.parts {
        part.group = None;
        openings::indices(part).for_each(|index| openings::rename(part, index, None));
    }
    building.paint.iter_mut().for_each(|stroke| stroke.name = None);
    building.overrides = Default::default();
    building.storeys.retain(|storey| storey.floor.or(storey.ceiling).is_some());
    for storey in &mut building.storeys {
        storey.threshold = None;
        storey.margin = None;
    }
    let materials = building.materials().map(|name| library.get(name));
    Inputs {
        materials: materials
            .map(|found| found.map(|material| (material.layout, material.fragment_size, material.look)))
            .collect(),
        textures: building.materials().map(|name| library.textures(name).cloned()).collect(),
        building,
    }
}

impl Entry {
    fn bake(
        file: &File<Building>,
        library: &MaterialLibrary,
        root: &Path,
        last: Option<&Self>,
        progress: &Progress,
    ) -> Result<Self, Invalid> {
        let (mut oven, models) = last.map(|last| (last.oven.clone(), last.models.clone())).unwrap_or_default();
        let textures = file.get().materials().filter_map(|name| library.textures(name)).flat_map(Textures::files);
        let mut models = models.for_building(folder_of(file.path()), model_files(file)).with_textures(root, textures);
        let bake = oven.bake(file.get(), library, &mut models, progress)?;
        let mut warnings = bake.warnings;
        for (index, part) in file.get().parts.iter().enumerate() {
            if let Some((file, ..)) = part.shape.placing() {
                let at = FieldPath::root().field("parts").index(index).field("shape").field("file");
                warnings.extend(models.warnings(file).iter().map(|cause| Invalid::new(at.clone(), cause)));
            }
        }
        Ok(Self {
            inputs: inputs(file, library),
            archetype: bake.archetype.into(),
            warnings,
            oven,
            models,
            overloads: None,
        })
    }

    fn is_checked_for(&self, tuning: &Tuning) -> bool {
        self.overloads.as_ref().map(|(checked, _)| checked) == tuning.support.contains(&Rule::Stress).then_some(tuning)
    }

    fn checked_for(self: Arc<Self>, tuning: Tuning) -> Result<Arc<Self>, Invalid> {
        if self.is_checked_for(&tuning) {
            return Ok(self);
        }
        let has_stress = tuning.support.contains(&Rule::Stress);
        let structure = has_stress.then(|| Structure::new(self.archetype.clone(), &tuning)).transpose()?;
        Ok(Arc::new(Self {
            overloads: structure.map(|structure| (tuning, structure.overloads())),
            ..Arc::unwrap_or_clone(self)
        }))
    }
}

impl BakeCache {
    fn fresh(&self, name: &Name, file: &File<Building>, library: &MaterialLibrary, root: &Path) -> Option<Arc<Entry>> {
        let entry = self.entries.get(name).filter(|entry| entry.inputs == inputs(file, library))?;
        let are_models_current = model_files(file).all(|model| entry.models.is_current(&model));
        (are_models_current && entry.models.are_textures_current(root)).then(|| entry.clone())
    }

    /// The models that have been baked, and their buffers, materials and textures.
    pub fn model_files(&self) -> impl Iterator<Item = &Path> {
        self.entries
            .values()
            .flat_map(|entry| entry.models.paths())
            .chain(self.failed_files.iter().map(PathBuf::as_path))
            .chain(self.scenery.paths())
    }

    /// Returns whether a bake of `old` has to cut a building that `new` has reshaped or removed since.
    pub fn is_bake_stale(&self, old: &Document, new: &Document) -> bool {
        let (Ok(old_library), Ok(new_library)) = (old.materials.get().resolve(), new.materials.get().resolve()) else {
            return false;
        };
        old.buildings.iter().any(|(name, file)| {
            let baking = inputs(file, &old_library);
            let is_cached = self.entries.get(name).is_some_and(|entry| entry.inputs == baking);
            !is_cached && new.buildings.get(name).is_none_or(|file| inputs(file, &new_library) != baking)
        })
    }

    /// Returns whether [`Document::bake`] would return at once.
    pub fn covers(&self, document: &Document) -> bool {
        let Ok(library) = document.materials.get().resolve() else { return true };
        self.scenery.covers(document)
            && document.buildings.iter().all(|(name, file)| {
                self.fresh(name, file, &library, document.texture_root())
                    .is_some_and(|entry| entry.is_checked_for(&Tuning::of(file.get(), &library)))
            })
    }
}

impl Document {
    pub fn library(&self) -> Result<MaterialLibrary, Diagnostic> {
        self.materials.get().resolve().map_err(|invalid| self.materials.locate(&invalid))
    }

    pub fn bake(&self, cache: &mut BakeCache) -> Result<BakedScene, Diagnostic> {
        self.bake_with_progress(cache, &Progress::default())
    }

    /// Bakes the document. If the bake fails or is cancelled, the cache still keeps the buildings that were finished.
    pub fn bake_with_progress(&self, cache: &mut BakeCache, progress: &Progress) -> Result<BakedScene, Diagnostic> {
        let library = self.library()?;
        let bake = |(name, file): (&Name, &File<Building>)| {
            let (root, last) = (self.texture_root(), cache.entries.get(name).map(Arc::as_ref));
            let anew = || Entry::bake(file, &library, root, last, progress).map(Arc::new);
            let entry = cache.fresh(name, file, &library, root).map_or_else(anew, Ok);
            entry
                .and_then(|entry| entry.checked_for(Tuning::of(file.get(), &library)))
                .map_err(|invalid| file.locate(&invalid))
        };
        // Collected whole, so that the first file's error is reported whichever thread finds one first.
        let entries: Vec<Result<Arc<Entry>, Diagnostic>> = self.buildings.par_iter().map(bake).collect();
        let failed = self.buildings.values().zip(&entries).filter(|(_, entry)| entry.is_err());
        cache.failed_files =
            failed.flat_map(|(file, _)| model_files(file)).flat_map(|model| files_of(&model)).collect();
        let finished = self.buildings.keys().zip(&entries);
        cache.entries.extend(finished.filter_map(|(name, entry)| Some((name.clone(), entry.clone().ok()?))));

        let mut baked = BakedScene {
            warnings: strays::warnings(&self.location),
            inputs: self.design_files(),
            ..BakedScene::default()
        };
        baked.warnings.extend(strays::bad_names(self));
        for ((name, file), entry) in self.buildings.iter().zip(entries) {
            let entry = entry?;
            let mut blueprint = Blueprint::new(entry.archetype.clone());
            blueprint.tuning = Tuning::of(file.get(), &library);
            baked.scene.buildings.insert(name.clone(), blueprint);
            baked.warnings.extend(entry.warnings.iter().map(|warning| file.locate(warning)));
            let overloads = entry.overloads.iter().flat_map(|(_, overloads)| overloads);
            let help = "in the editor, Strengthen in the building's inspector raises what is needed";
            baked.warnings.extend(overloads.map(|overload| file.locate(overload).with_help(help)));
            baked.inputs.extend(entry.models.paths().map(Path::to_owned));
            let mut models = entry.models.clone();
            for part in &file.get().parts {
                if let Shape::Model { file, .. } = &part.shape {
                    baked.meshes.extend(models.mesh(file).ok().map(|mesh| ((name.clone(), part.name.clone()), mesh)));
                }
            }
        }
        baked.scene.scenarios = self.scenarios.iter().map(|(name, file)| (name.clone(), file.get().clone())).collect();
        baked.scene.project = self.project.get().clone();
        if matches!(self.location, Location::Building { .. }) {
            baked.scene.project.placed = self.buildings.keys().cloned().map(Placement::new).collect();
            baked.scene.project.scenery.clear();
        }
        baked.scene.surfaces = cache.scenery.load(self).map_err(|invalid| self.project.locate(&invalid))?;
        baked.inputs.extend(cache.scenery.paths().map(Path::to_owned));
        baked.scene.validate().map_err(|invalid| self.project.locate(&invalid))?;
        baked.warnings.extend(siting::warnings(&baked.scene).map(|warning| self.project.locate(&warning)));
        // A building that is open by itself has none of the project's other placements around it.
        if matches!(self.location, Location::Building { .. }) {
            return Ok(baked);
        }
        for file in self.scenarios.values() {
            baked.scene.check_scenario(file.get()).map_err(|invalid| file.locate(&invalid))?;
        }
        Ok(baked)
    }
}
