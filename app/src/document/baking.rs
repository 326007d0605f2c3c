//! Makes a scene of a document, baking only the buildings whose geometry has changed.

use super::location::folder_of;
use super::{Document, File, Location, strays};
use crate::import::ModelFiles;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;
use topple_sim::design::{Building, Invalid, Layout, Look, MaterialLibrary, Placement, Shape};
use topple_sim::text::Diagnostic;
use topple_sim::{Archetype, Blueprint, Name, Scene, Tuning};

#[derive(Clone, Debug, Default)]
pub struct BakedScene {
    pub scene: Scene,
    pub warnings: Vec<Diagnostic>,
}

/// Everything that a bake depends on, and nothing that is only tuning.
#[derive(Clone, PartialEq)]
struct Inputs {
    building: Building,
    materials: Vec<Option<(Layout, f32, Look)>>,
    models: Vec<Option<(SystemTime, u64)>>,
}

#[derive(Clone)]
struct Entry {
    inputs: Inputs,
    archetype: Arc<Archetype>,
    warnings: Vec<Invalid>,
}

#[derive(Clone, Default)]
pub struct BakeCache(BTreeMap<Name, Arc<Entry>>);

pub(super) fn model_files(file: &File<Building>) -> impl Iterator<Item = PathBuf> {
    file.get().parts.iter().filter_map(|part| match &part.shape {
        Shape::Model { file: model, .. } => Some(model.from_folder(folder_of(file.path()))),
        _ => None,
    })
}

fn inputs(file: &File<Building>, library: &MaterialLibrary) -> Inputs {
    let mut building = file.get().clone();
    (building.support, building.collapse_energy) = (Vec::new(), None);
    let materials = building.parts.iter().map(|part| library.get(&part.material));
    let stamp = |path: PathBuf| std::fs::metadata(path).and_then(|found| Ok((found.modified()?, found.len()))).ok();
    Inputs {
        materials: materials
            .map(|found| found.map(|material| (material.layout, material.fragment_size, material.look)))
            .collect(),
        models: model_files(file).map(stamp).collect(),
        building,
    }
}

impl BakeCache {
    fn fresh(&self, name: &Name, inputs: &Inputs) -> Option<Arc<Entry>> {
        self.0.get(name).filter(|entry| entry.inputs == *inputs).cloned()
    }

    /// Whether [`Document::bake`] would return at once.
    pub fn covers(&self, document: &Document) -> bool {
        let Ok(library) = document.materials.get().resolve() else { return true };
        document.buildings.iter().all(|(name, file)| self.fresh(name, &inputs(file, &library)).is_some())
    }
}

impl Document {
    pub fn library(&self) -> Result<MaterialLibrary, Diagnostic> {
        self.materials.get().resolve().map_err(|invalid| self.materials.locate(&invalid))
    }

    pub fn bake(&self, cache: &mut BakeCache) -> Result<BakedScene, Diagnostic> {
        let library = self.library()?;
        let bake = |(name, file): (&Name, &File<Building>)| {
            let inputs = inputs(file, &library);
            if let Some(entry) = cache.fresh(name, &inputs) {
                return Ok(entry);
            }
            let bake = topple_sim::bake(file.get(), &library, &mut ModelFiles::in_folder(folder_of(file.path())));
            let bake = bake.map_err(|invalid| file.locate(&invalid))?;
            Ok(Arc::new(Entry { inputs, archetype: bake.archetype.into(), warnings: bake.warnings }))
        };
        // Collected whole, so that the first file's error is reported whichever thread finds one first.
        let entries: Vec<Result<Arc<Entry>, Diagnostic>> = self.buildings.par_iter().map(bake).collect();

        let mut baked = BakedScene { warnings: strays::warnings(&self.location), ..BakedScene::default() };
        for ((name, file), entry) in self.buildings.iter().zip(entries) {
            let entry = entry?;
            let mut blueprint = Blueprint::new(entry.archetype.clone());
            blueprint.tuning = Tuning::of(file.get(), &library);
            baked.scene.buildings.insert(name.clone(), blueprint);
            baked.warnings.extend(entry.warnings.iter().map(|warning| file.locate(warning)));
            cache.0.insert(name.clone(), entry);
        }
        baked.scene.scenarios = self.scenarios.iter().map(|(name, file)| (name.clone(), file.get().clone())).collect();
        baked.scene.project = self.project.get().clone();
        if matches!(self.location, Location::Building { .. }) {
            baked.scene.project.placed = self.buildings.keys().cloned().map(Placement::new).collect();
            baked.scene.project.scenery.clear();
        }
        baked.scene.validate().map_err(|invalid| self.project.locate(&invalid))?;
        Ok(baked)
    }
}
