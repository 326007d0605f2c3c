//! Writes a model's building, and brings the model into its project.

use crate::disk::{self, Additions, names};
use crate::import::{Opened, Plan, Unit, adopt, is_solid_block};
use crate::paths::{folder_of, relative_path};
use crate::project::document::location::{is_ron, project_around};
use crate::project::document::{BakeCache, Document, Location, OnDisk};
use std::path::Path;
use topple_sim::design::{FilePath, Hollow, MaterialLibrary, Placement, UpAxis};
use topple_sim::math::Vec3;
use topple_sim::text::{Diagnostic, Source};
use topple_sim::{Bake, Name, Oven, Progress};

pub struct Request<'a> {
    pub model: &'a Path,
    pub building: &'a Path,
    pub height_metres: Option<f32>,
    pub unit: Option<Unit>,
    pub skip: &'a [String],
    pub up: UpAxis,
    pub material: Option<Name>,
    pub hollow: Option<Hollow>,
    pub is_prop: bool,
    /// Whether the building exists, and the model joins it.
    pub adds: bool,
    pub at: Option<Vec3>,
}

/// The model as it was read, and what it gave by itself.
pub struct Imported {
    pub opened: Opened,
    pub bake: Bake,
    pub warnings: Vec<String>,
    /// The building was its project's first, and has been placed in it.
    pub is_placed: bool,
}

/// Writes the building, once it is known to bake.
pub fn import(request: &Request, progress: &Progress) -> Result<Imported, Diagnostic> {
    if !is_ron(request.building) {
        return Err(Diagnostic::new(request.building, "a building's file must be named like NAME.ron"));
    }
    if !request.adds {
        check_is_free(request.building)?;
    }
    let project = project_around(request.building);
    let location = Location::Building { file: request.building.to_owned(), project: project.clone() };
    let existing = request.adds.then(|| Document::read(location)).transpose()?;
    let opened = Opened::read(request.model)?.skipping(request.skip.to_vec())?;
    let library = match &project {
        Some(root) => Document::read(Location::Project(root.clone()))?.library()?,
        None => MaterialLibrary::default(),
    };

    let mut warnings = opened.warnings.clone();
    let mut plan = opened.plan(&library, request.up);
    plan.hollow = request.hollow;
    plan.is_prop = request.is_prop;
    if let Some(material) = &request.material {
        let unknown = Diagnostic::new("--material", format!("there is no material named `{material}`"));
        library
            .get(material)
            .ok_or_else(|| unknown.suggesting(material.as_str(), library.names().map(Name::as_str)))?;
        plan.material = material.clone();
        plan.materials.clear();
    } else {
        warnings.extend(opened.unnamed_materials(&plan));
    }
    let file = existing.as_ref().and_then(|document| document.buildings.values().next()).cloned();
    let flat = || Diagnostic::new(request.model, "it lies flat, so it has no height to scale").with_help("try --up z");
    let kit = file.as_ref().and_then(|file| opened.kit_scale(file.get()));
    let height = request.height_metres.map(|height| opened.scale_for(height, plan.up).ok_or_else(flat)).transpose()?;
    match height.or(request.unit.map(|unit| opened.scale_in(unit))).or(kit) {
        Some(scale) => plan.scale = scale,
        None => {
            warnings.extend(opened.seems_millimetres(plan.up).map(|cause| format!("{cause}; --unit names another")));
            let tiny = opened.seems_tiny(&plan).filter(|_| file.is_none());
            warnings.extend(tiny.map(|cause| format!("{cause}; give it a --height or a --unit")));
        }
    }
    if let Some(at) = request.at {
        plan.at = at;
    } else if let (Some(document), Some(file)) = (&existing, &file) {
        for built in document.bake(&mut BakeCache::default())?.scene.buildings.values() {
            opened.snap(&mut plan, file.get(), built.archetype.bounds());
        }
    }
    // The model is baked alone and on the ground, since what will hold it up is not there.
    let alone = Plan { at: plan.at.with_y(0.0), ..plan.clone() };
    let bake = opened.bake(&alone, &library, &mut Oven::default(), progress)?;
    warnings.extend(bake.warnings.iter().map(|warning| warning.cause.clone()));
    if plan.hollow.is_none() && !plan.is_prop && bake.models.iter().any(is_solid_block) {
        let walls = Hollow::default().walls;
        warnings.push(format!("it is solid right through; if it is a house, import it with --hollow {walls}"));
    }

    let folder = folder_of(request.building);
    let unwritable = |error| disk::unwritable(request.building, &error);
    let mut additions = Additions::default();
    additions.folder(folder).map_err(unwritable)?;
    let model_path = match &project {
        Some(root) => adopt(request.model, root, folder, &mut additions)?,
        None => relative_path(folder, request.model).map_err(unwritable)?,
    };
    if let Some(mut document) = existing {
        let mut on_disk = OnDisk::of(&document)?;
        for file in document.buildings.values_mut() {
            crate::project::edits::parts::add(file.edit(), opened.part(&plan, &model_path));
        }
        on_disk.save(&document)?;
    } else {
        let source = Source::new(request.building, &opened.building(&plan, &model_path, &bake.archetype))?;
        additions.file(request.building, &source.to_bytes()).map_err(unwritable)?;
    }
    let is_placed = match project {
        Some(root) if !request.adds => place_if_first(&root, request.building)?,
        _ => false,
    };
    additions.keep();
    Ok(Imported { opened, bake, warnings, is_placed })
}

/// Stands a project's only building at the origin, if nothing is placed. Returns whether it did.
fn place_if_first(root: &Path, building: &Path) -> Result<bool, Diagnostic> {
    let mut document = Document::read(Location::Project(root.to_owned()))?;
    if document.buildings.len() > 1 || !document.project.get().placed.is_empty() {
        return Ok(false);
    }
    let mut on_disk = OnDisk::of(&document)?;
    let name = building.file_stem().unwrap_or_default().to_string_lossy();
    document.project.edit().placed.push(Placement::new(Name::from(name.as_ref())));
    on_disk.save(&document)?;
    Ok(true)
}

fn check_is_free(building: &Path) -> Result<(), Diagnostic> {
    let twin = FilePath::new(building.file_name().unwrap_or_default().as_ref()).from_folder(folder_of(building));
    if let Some(existing) = [building, &twin].into_iter().find(|path| path.exists()) {
        let error = Diagnostic::new(existing, "this file exists, and may hold paint and tuning");
        return Err(error.with_help("a building follows its model by itself; --add puts another model into it"));
    }
    let name = building.file_stem().unwrap_or_default().to_string_lossy();
    names::check_stem(&name).map_err(|bad| Diagnostic::new(building, bad.to_string()))
}
