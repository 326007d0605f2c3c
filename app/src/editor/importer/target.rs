//! Where an imported model goes in the document.

use crate::disk::Additions;
use crate::editor::state::{Action, Command, State};
use crate::editor::tools::Tool;
use crate::import::{Opened, Plan, adopt};
use crate::paths::{canonical, folder_of, relative_path};
use crate::project::document::location::{BUILDINGS_FOLDER, member};
use crate::project::document::{Document, Item, Location};
use crate::project::edits::buildings::beside_the_others;
use crate::project::edits::parts;
use std::path::{Path, PathBuf};
use topple_sim::design::Placement;
use topple_sim::text::{Diagnostic, Source};
use topple_sim::{Archetype, Id, Name, PartId};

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
        (Location::Sample(_), _) => canonical(model).map_err(failed),
        (_, Some(root)) => {
            let mut additions = Additions::default();
            let way = adopt(model, root, folder, &mut additions)?;
            additions.keep();
            Ok(way)
        }
        (_, None) => relative_path(folder, model).map_err(failed),
    }
}

/// One edit, and what shows it.
pub fn actions(
    opened: &Opened,
    plan: &Plan,
    baked: &Archetype,
    target: &Target,
    state: &State,
) -> Result<Vec<Action>, Diagnostic> {
    let (edit, imported) = edit(opened, plan, baked, target, state)?;
    let mut actions = vec![edit, Action::Select(imported), Command::Frame.into()];
    // The next click is meant for the model, and would otherwise draw a wall.
    if state.view.tool == Tool::Build {
        actions.push(Command::Tool(Tool::default()).into());
    }
    Ok(actions)
}

/// Returns the edit, and the item that it adds.
fn edit(
    opened: &Opened,
    plan: &Plan,
    baked: &Archetype,
    target: &Target,
    state: &State,
) -> Result<(Action, Item), Diagnostic> {
    let document = state.session.document();
    if let Some((name, file)) = target.as_ref().and_then(|name| document.buildings.get_key_value(name)) {
        let mut plan = plan.clone();
        if let Some(built) = state.run.scene.buildings.get(name) {
            opened.snap(&mut plan, file.get(), built.archetype.bounds());
        }
        let (part, own) = (opened.part(&plan, &way_to(&opened.path, document, folder_of(file.path()))?), name.clone());
        let add = |document: &mut Document| document.change_building(&own, |building| _ = parts::add(building, part));
        let selection = Item::Part(name.clone(), PartId::from_index(file.get().parts.len()));
        return Ok((state.edit("import", add), selection));
    }

    let name = document.free_building_name(opened.name().as_str());
    let folder = member(document.location.root().unwrap_or(Path::new("")), BUILDINGS_FOLDER);
    let source = |path| Source::new(path, &opened.building(plan, &way_to(&opened.path, document, &folder)?, baked));
    let file = document.building_file(&name, source)?;
    let placeholder = document.placeholder();
    let placement = if placeholder.is_some() {
        Placement::new(name.clone())
    } else {
        beside_the_others(&state.run.scene, name.clone(), opened.bounds(plan.up).mins.x * plan.scale)
    };
    let add = |document: &mut Document| {
        if let Some(placeholder) = &placeholder {
            document.delete_building(placeholder);
        }
        document.buildings.insert(placement.building.clone(), file);
        document.project.edit().placed.push(placement);
    };

    Ok((state.edit("import", add), Item::Building(name)))
}
