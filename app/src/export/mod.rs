//! Writes the files that a game loads.

mod animation;
mod checks;
mod folder;
mod glb;
mod nodes;

pub use checks::check;

use crate::document::location::{BUILDINGS_FOLDER, SCENARIOS_FOLDER, project_over};
use crate::trials::{Progress, cores};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use topple_sim::design::Scenario;
use topple_sim::text::Diagnostic;
use topple_sim::{Name, Scene, SetPiece};

type Files = Vec<(PathBuf, Vec<u8>)>;

/// Writes all the files or none. Returns their paths, and a warning for each set piece that has nothing to show.
pub fn export(
    scene: &Scene,
    folder: &Path,
    progress: &Progress,
) -> Result<(Vec<PathBuf>, Vec<Diagnostic>), Diagnostic> {
    if [BUILDINGS_FOLDER, SCENARIOS_FOLDER].iter().any(|name| project_over(folder, name).is_some()) {
        let error = Diagnostic::new(folder, "its project reads every .ron file here, and an export's would break it");
        return Err(error.with_help("choose another folder"));
    }
    // These come last, so that a game which sees one of them change finds the rest in place.
    let mut own = scene.to_files()?;
    let buildings: Vec<_> = scene.buildings.iter().collect();
    let mut files: Files = cores::map(&buildings, |(name, blueprint)| {
        (format!("{name}.glb").into(), nodes::to_glb(name, &blueprint.archetype))
    });
    let scenarios: Vec<_> = scene.scenarios.iter().filter(|(_, scenario)| scenario.set_piece).collect();
    let mut warnings = Vec::new();
    for baked in cores::map(&scenarios, |&(name, scenario)| set_piece(scene, name, scenario, progress)) {
        baked.map_or_else(|warning| warnings.push(warning), |baked| files.extend(baked));
    }
    files.append(&mut own);
    folder::replace(folder, &files, progress)?;
    Ok((files.into_iter().map(|(name, _)| folder.join(name)).collect(), warnings))
}

fn set_piece(scene: &Scene, name: &Name, scenario: &Scenario, progress: &Progress) -> Result<Files, Diagnostic> {
    let failed =
        |cause: String| Diagnostic::new(format!("scenario `{name}`"), format!("it gives no set piece: {cause}"));
    let baked = SetPiece::bake(scene, scenario, |_| progress.step()).map_err(|invalid| failed(invalid.cause))?;
    let (bytes, baked) = (baked.to_bytes(), Arc::new(baked));
    let film =
        animation::to_glb(name, &scene.buildings[baked.building()], &baked).map_err(|invalid| failed(invalid.cause))?;
    Ok(vec![(format!("{name}.setpiece").into(), bytes), (format!("{name}.setpiece.glb").into(), film)])
}
