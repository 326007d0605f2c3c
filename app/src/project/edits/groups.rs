//! The groups that the outliner lists parts, placements and scenery in.

use crate::project::document::{Document, Item, PlacementIndex, SceneryIndex};
use topple_sim::{Id, Name, PartId};

pub fn can_join(item: &Item) -> bool {
    matches!(item, Item::Part(..) | Item::Placement(_) | Item::Scenery(_))
}

pub fn of<'a>(document: &'a Document, item: &Item) -> Option<&'a Name> {
    match item {
        Item::Part(name, id) => document.buildings.get(name)?.get().parts.get(id.index())?.group.as_ref(),
        Item::Placement(index) => document.project.get().placed.get(index.0)?.group.as_ref(),
        Item::Scenery(index) => document.project.get().scenery.get(index.0)?.group(),
        _ => None,
    }
}

pub fn set(document: &mut Document, item: &Item, group: Option<Name>) {
    match item {
        Item::Part(name, id) => document.change_building(name, |building| building.parts[id.index()].group = group),
        Item::Placement(index) => document.project.edit().placed[index.0].group = group,
        Item::Scenery(index) => document.project.edit().scenery[index.0].regroup(group),
        _ => {}
    }
}

/// Lists everything that is in a group, with that group.
pub fn members(document: &Document) -> impl Iterator<Item = (Item, &Name)> {
    let parts = document.buildings.iter().flat_map(|(name, file)| {
        (0..file.get().parts.len()).map(|index| Item::Part(name.clone(), PartId::from_index(index)))
    });
    let placed = (0..document.project.get().placed.len()).map(|index| Item::Placement(PlacementIndex(index)));
    let scenery = (0..document.project.get().scenery.len()).map(|index| Item::Scenery(SceneryIndex(index)));
    parts.chain(placed).chain(scenery).filter_map(|item| of(document, &item).map(|group| (item, group)))
}
