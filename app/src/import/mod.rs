//! Makes buildings of model files whose objects are already separate, convex pieces.

mod convex;
pub mod gltf;
mod materials;

pub use convex::ModelFiles;

use crate::document::location::{MODELS_FOLDER, folder_of, is_ron, project_around};
use crate::document::{Document, Location, relative_path};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use topple_sim::Name;
use topple_sim::design::{Building, FilePath, MaterialLibrary, Part, Shape};
use topple_sim::math::Vec3;
use topple_sim::text::{Diagnostic, Source, write_atomically};

pub struct Request<'a> {
    pub model: &'a Path,
    pub building: &'a Path,
    pub height_metres: Option<f32>,
    pub material: Option<Name>,
}

/// The model as it was read, and the building that it gave.
pub struct Imported {
    pub triangles: usize,
    pub min: Vec3,
    pub max: Vec3,
    pub chunks: usize,
    pub volume: f64,
    pub warnings: Vec<String>,
}

fn read(path: &Path) -> Result<gltf::Model, Diagnostic> {
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("glb") || ending.eq_ignore_ascii_case("gltf"))
    {
        return Err(
            Diagnostic::new(path, "only .glb and .gltf files can be imported").with_help("export it as glTF 2.0")
        );
    }
    gltf::read(path).map_err(|error| Diagnostic::new(path, error.without_path()))
}

/// Writes the building, once it is known to bake. The model stays the source of its geometry.
pub fn import(request: &Request) -> Result<Imported, Diagnostic> {
    if !is_ron(request.building) {
        return Err(Diagnostic::new(request.building, "a building's file must be named like NAME.ron"));
    }
    if request.building.exists() {
        let error = Diagnostic::new(request.building, "this file exists, and may hold paint and tuning");
        return Err(error.with_help("a building follows its model by itself; to start again, delete the file first"));
    }
    let model = read(request.model)?;
    let mut warnings = model.warnings.clone();
    let pieces = convex::pieces(&model, &mut warnings).map_err(|cause| Diagnostic::new(request.model, cause))?;
    let (min, max) = model.bounds().unwrap_or_default();
    let scale = request.height_metres.map_or(1.0, |height| height / (max.y - min.y));
    let lowest = pieces.iter().flat_map(|piece| &piece.points).map(|point| point.y).fold(f32::MAX, f32::min);

    let project = project_around(request.building);
    let library = match &project {
        Some(root) => Document::read(Location::Project(root.clone()))?.library()?,
        None => MaterialLibrary::default(),
    };
    if let Some(unknown) = request.material.as_ref().filter(|name| library.get(name).is_none()) {
        let error = Diagnostic::new("--material", format!("there is no material named `{unknown}`"));
        return Err(error.suggesting(unknown.as_str(), library.names().map(Name::as_str)));
    }
    let source_materials: BTreeSet<&Name> = pieces.iter().map(|piece| &piece.material).collect();
    let mut substance = |source: &Name| {
        request.material.clone().or_else(|| materials::guess(source, &library)).unwrap_or_else(|| {
            warnings.push(format!("the material `{source}` does not say what it is made of, so it is concrete"));
            "concrete".into()
        })
    };
    let substances: Vec<(&Name, Name)> =
        source_materials.into_iter().map(|source| (source, substance(source))).collect();
    let building_for = |model_path: &Path| {
        let mut building = Building::default();
        for (source, substance) in &substances {
            let source_material = (substances.len() > 1).then(|| (*source).clone());
            let shape = Shape::Model {
                file: FilePath::new(model_path),
                source_material,
                scale,
                at: Vec3::new(0.0, 0.0 - lowest * scale, 0.0),
            };
            building.parts.push(Part::new((*source).clone(), shape, substance.clone()));
        }
        building
    };

    let bake = topple_sim::bake(&building_for(request.model), &library, &mut ModelFiles::in_folder(Path::new("")))
        .map_err(|invalid| Diagnostic::new(request.model, invalid.cause))?;
    warnings.extend(bake.warnings.into_iter().map(|warning| warning.cause));

    let folder = folder_of(request.building);
    let unwritable = |error| Diagnostic::new(request.building, format!("cannot be written: {error}"));
    std::fs::create_dir_all(folder).map_err(unwritable)?;
    let model_path = match &project {
        Some(root) => adopt(request.model, root, folder)?,
        None => relative_path(folder, request.model).map_err(unwritable)?,
    };
    Source::new(request.building, &building_for(&model_path))?.save()?;
    let (chunks, volume) = (bake.archetype.chunks().len(), bake.archetype.volume());
    Ok(Imported { triangles: model.triangles(), min, max, chunks, volume, warnings })
}

/// Copies a model into the project, unless it lies there already. Returns its path from `folder`.
pub fn adopt(model: &Path, root: &Path, folder: &Path) -> Result<PathBuf, Diagnostic> {
    let failed = |error| Diagnostic::new(model, format!("cannot be copied into the project: {error}"));
    let way = relative_path(root, model).map_err(failed)?;
    if !way.starts_with("..") && way.is_relative() {
        return relative_path(folder, model).map_err(failed);
    }

    let name = PathBuf::from(model.file_name().unwrap_or_default());
    let files: Vec<PathBuf> = read(model)?.side_files.into_iter().chain([name.clone()]).collect();
    let mut copies = Vec::new();
    for file in files {
        let (copy, bytes) =
            (root.join(MODELS_FOLDER).join(&file), std::fs::read(folder_of(model).join(&file)).map_err(failed)?);
        if std::fs::read(&copy).is_ok_and(|found| found != bytes) {
            return Err(
                Diagnostic::new(copy, "the project has another file of this name").with_help("rename one of them")
            );
        }
        copies.push((copy, bytes));
    }
    for (copy, bytes) in copies {
        std::fs::create_dir_all(folder_of(&copy)).and_then(|()| write_atomically(&copy, &bytes)).map_err(failed)?;
    }
    relative_path(folder, &root.join(MODELS_FOLDER).join(name)).map_err(failed)
}
