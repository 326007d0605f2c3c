//! Writes the files that a game loads.

mod animation;
mod checks;
mod glb;
mod looks;
mod nodes;

pub use checks::check;

use crate::analysis::trials::cores;
use crate::disk::{FileSet, Kind};
use crate::jobs::Progress;
use crate::project::document::inputs_near;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use topple_sim::design::Scenario;
use topple_sim::text::Diagnostic;
use topple_sim::{Name, Scene, SetPiece};

type Files = Vec<(PathBuf, Vec<u8>)>;

/// An export that is cancelled must not land on top of the one that follows it.
static WRITING: Mutex<()> = Mutex::new(());

/// Says whether an export has the `.glb` files, which only programs other than Topple read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Glb {
    Written,
    LeftOut,
}

/// Writes all the files or none, and never over one of `inputs`.
///
/// Returns their paths, and a warning for each set piece that has nothing to show.
pub fn export(
    scene: &Scene,
    inputs: &[PathBuf],
    folder: &Path,
    glb: Glb,
    progress: &Progress,
) -> Result<(Vec<PathBuf>, Vec<Diagnostic>), Diagnostic> {
    let mut own = scene.to_files()?;
    let buildings: Vec<_> = if glb == Glb::Written { scene.buildings.iter().collect() } else { Vec::new() };
    let scenarios: Vec<_> = scene.scenarios.iter().filter(|(_, scenario)| scenario.set_piece).collect();
    let mut names: Vec<PathBuf> = buildings.iter().map(|(name, _)| model_file(name)).collect();
    names.extend(scenarios.iter().flat_map(|(name, _)| set_piece_files(name)));
    names.extend(own.iter().map(|(name, _)| name.clone()));
    names.retain(|name| glb == Glb::Written || kind_of(name) != Kind::Glb);
    check_are_distinct(&names)?;
    FileSet::check(folder, names.iter().map(|name| (name, kind_of(name))), &inputs_near(folder, inputs))?;

    let mut files: Files =
        cores::map(&buildings, |(name, blueprint)| (model_file(name), nodes::to_glb(name, &blueprint.archetype)));
    let mut warnings = Vec::new();
    for baked in cores::map(&scenarios, |&(name, scenario)| set_piece(scene, name, scenario, glb, progress)) {
        baked.map_or_else(|warning| warnings.push(warning), |baked| files.extend(baked));
    }
    // These come last, so that a game which sees one of them change finds the rest in place.
    files.append(&mut own);

    let _turn = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
    if !progress.is_cancelled() {
        let mut set = FileSet::new(folder)?;
        files.iter().try_for_each(|(name, bytes)| set.add(name.as_os_str(), kind_of(name), bytes))?;
        set.commit()?;
    }
    Ok((files.into_iter().map(|(name, _)| folder.join(name)).collect(), warnings))
}

fn model_file(building: &Name) -> PathBuf {
    format!("{building}.glb").into()
}

fn set_piece_files(scenario: &Name) -> [PathBuf; 2] {
    [format!("{scenario}.setpiece").into(), format!("{scenario}.setpiece.glb").into()]
}

fn kind_of(file: &Path) -> Kind {
    match file.extension().and_then(|ending| ending.to_str()) {
        Some("glb") => Kind::Glb,
        Some("setpiece") => Kind::SetPiece,
        Some("scenery") => Kind::Scenery,
        Some("topple") => Kind::Archetype,
        _ if file == Path::new(Scene::FILE_NAME) => Kind::Scene,
        _ => Kind::Tuning,
    }
}

fn check_are_distinct(files: &[PathBuf]) -> Result<(), Diagnostic> {
    let mut seen = BTreeSet::new();
    for file in files {
        if !seen.insert(Name::from(&*file.to_string_lossy())) {
            let error = Diagnostic::new(file, "a building and a set piece would both be written here");
            return Err(error.with_help("rename one"));
        }
    }
    Ok(())
}

fn set_piece(
    scene: &Scene,
    name: &Name,
    scenario: &Scenario,
    glb: Glb,
    progress: &Progress,
) -> Result<Files, Diagnostic> {
    let failed =
        |cause: String| Diagnostic::new(format!("scenario `{name}`"), format!("it gives no set piece: {cause}"));
    let baked = SetPiece::bake(scene, scenario, |_| progress.step()).map_err(|invalid| failed(invalid.cause))?;
    let (mut contents, baked) = (vec![baked.to_bytes()], Arc::new(baked));
    if glb == Glb::Written {
        let film = animation::to_glb(name, &scene.buildings[baked.building()], &baked);
        contents.push(film.map_err(|invalid| failed(invalid.cause))?);
    }
    Ok(set_piece_files(name).into_iter().zip(contents).collect())
}
