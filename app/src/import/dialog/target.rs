//! Where an imported model goes in the document.

use super::super::plan::{add_part, free_name};
use super::super::{Opened, Plan, adopt};
use crate::document::location::{BUILDINGS_FOLDER, folder_of, member};
use crate::document::{Document, File, Location, relative_path};
use crate::editor::{Action, Selection, State};
use std::path::{Path, PathBuf};
use topple_sim::Name;
use topple_sim::design::{Building, Placement};
use topple_sim::text::Diagnostic;

/// Between a new building and the others.
const STREET_METRES: f32 = 4.0;

/// A new building, or the one that the model joins as a part.
pub type Target = Option<Name>;

pub fn label(target: &Target) -> String {
    target.as_ref().map_or("A new building".into(), |name| format!("Part of {name}"))
}

/// The first is the usual one. A building that is open by itself can only gain parts.
pub fn choices(document: &Document) -> Vec<Target> {
    let new = (!matches!(document.location, Location::Building { .. })).then_some(None);
    new.into_iter().chain(document.buildings.keys().cloned().map(Some)).collect()
}

/// The way to the model from a building in `folder`. A project gets its own copy; a sample does when it is saved.
fn way_to(model: &Path, document: &Document, folder: &Path) -> Result<PathBuf, Diagnostic> {
    let failed = |error| Diagnostic::new(model, format!("cannot be reached from the building: {error}"));
    match (&document.location, document.location.root()) {
        (Location::Sample(_), _) => model.canonicalize().map_err(failed),
        (_, Some(root)) => std::fs::create_dir_all(folder).map_err(failed).and_then(|()| adopt(model, root, folder)),
        (_, None) => relative_path(folder, model).map_err(failed),
    }
}

/// One edit, and what shows it.
pub fn actions(opened: &Opened, plan: &Plan, target: &Target, state: &State) -> Result<Vec<Action>, Diagnostic> {
    let document = state.session.document();
    let (name, edit) = match target.as_ref().and_then(|name| document.buildings.get_key_value(name)) {
        Some((name, file)) => {
            let mut plan = plan.clone();
            if let Some(built) = state.run.scene.buildings.get(name) {
                opened.snap(&mut plan, file.get(), built.archetype.bounds());
            }
            let (part, own) =
                (opened.part(&plan, &way_to(&opened.path, document, folder_of(file.path()))?), name.clone());
            let add = move |document: &mut Document| {
                document.buildings.get_mut(&own).map(|file| add_part(file.edit(), part)).unwrap_or_default()
            };
            (name.clone(), Action::edit("import", add))
        }
        None => {
            let name = free_name(&opened.name().as_str().trim_start_matches('.').into(), |name| {
                name.as_str().is_empty() || document.buildings.contains_key(name)
            });
            let folder = member(document.location.root().unwrap_or(Path::new("")), BUILDINGS_FOLDER);
            let mut file = File::absent(folder.join(format!("{name}.ron")), Building::default());
            *file.edit() = opened.building(plan, &way_to(&opened.path, document, &folder)?);
            let mut placement = Placement::new(name.clone());
            let east = state.run.destruction().buildings().map(|building| building.bounds().maxs.x).reduce(f32::max);
            placement.at.x =
                east.map_or(0.0, |east| (east + STREET_METRES - opened.bounds(plan.up).mins.x * plan.scale).ceil());
            let add = move |document: &mut Document| {
                document.buildings.insert(placement.building.clone(), file);
                document.project.edit().placed.push(placement);
            };
            (name, Action::edit("import", add))
        }
    };
    Ok(vec![edit, Action::Select(Selection::Building(name))])
}
