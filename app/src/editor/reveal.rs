//! Leads from a problem to the thing that it is about.

use super::Editor;
use crate::editor::tools::Tool;
use crate::project::document::{Document, Item, PlacementIndex, SceneryIndex, StrokeIndex};
use topple_sim::text::{Diagnostic, FieldPath, Source};
use topple_sim::{Id, PartId};

/// Returns the item of the last value that is written at or before the problem's place.
fn last_before(source: &Source, problem: &Diagnostic, values: impl Iterator<Item = (FieldPath, Item)>) -> Option<Item> {
    let place = |diagnostic: &Diagnostic| diagnostic.place.as_ref().map(|place| (place.line, place.column));
    let placed = values.map(|(path, selection)| (place(&source.diagnostic(&path, "")), selection));
    placed.filter(|(start, _)| *start <= place(problem)).max_by_key(|(start, _)| *start).map(|(_, selection)| selection)
}

fn subject_of(problem: &Diagnostic, document: &Document) -> Option<Item> {
    let field = |name| FieldPath::root().field(name);
    if let Some((name, file)) = document.buildings.iter().find(|(_, file)| file.path() == problem.path) {
        let (design, whole) = (file.get(), Item::Building(name.clone()));
        let part = |index| Item::Part(name.clone(), PartId::from_index(index));
        let parts = (0..design.parts.len()).map(|index| (field("parts").index(index), part(index)));
        let strokes = (0..design.paint.len())
            .map(|index| (field("paint").index(index), Item::Stroke(name.clone(), StrokeIndex(index))));
        let rest = ["support", "storeys", "repeats", "overrides"].map(|name| (field(name), whole.clone()));
        return last_before(&file.to_source().ok()?, problem, parts.chain(strokes).chain(rest)).or(Some(whole));
    }
    if document.materials.path() == problem.path {
        let names = document.materials.get().materials.keys();
        let materials = names.map(|name| (field("materials").key(name.as_str()), Item::Material(name.clone())));
        return last_before(&document.materials.to_source().ok()?, problem, materials);
    }
    if document.project.path() == problem.path {
        let placed = (0..document.project.get().placed.len())
            .map(|index| (field("placed").index(index), Item::Placement(PlacementIndex(index))));
        let scenery = (0..document.project.get().scenery.len())
            .map(|index| (field("scenery").index(index), Item::Scenery(SceneryIndex(index))));
        let rest = ["budgets", "lod"].map(|name| (field(name), Item::Project));
        return last_before(&document.project.to_source().ok()?, problem, placed.chain(scenery).chain(rest))
            .or(Some(Item::Project));
    }
    let (name, _) = document.scenarios.iter().find(|(_, file)| file.path() == problem.path)?;
    Some(Item::Scenario(name.clone()))
}

impl Editor {
    pub(super) fn reveal(&mut self, problem: &Diagnostic) {
        let Some(selection) = subject_of(problem, self.state.session.document()) else { return };
        let view = &mut self.state.view;
        let is_arranged = matches!(selection, Item::Placement(_) | Item::Scenery(_));
        if is_arranged || selection.building().is_some() {
            view.tool = if is_arranged { Tool::Arrange } else { Tool::Select };
            view.wants_framing = true;
        }
        self.state.select(selection);
    }
}
