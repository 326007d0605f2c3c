//! Keeps the timeline's expectations and actions on their subjects when the project changes under it.

use super::Document;
use crate::project::subjects::{HasSubject, SubjectNames};
use topple_sim::Name;
use topple_sim::design::Scenario;

/// The documents are all there is to go by, because a change may come from a file saved elsewhere.
pub fn keep_subjects(scenario: &mut Scenario, old: &Document, new: &Document) {
    scenario.expect.retain_mut(|expectation| follows(expectation, old, new));
    scenario.actions.retain_mut(|action| follows(action, old, new));
}

/// Updates the names in an expectation or an action, and returns whether its placement still exists.
fn follows(item: &mut impl HasSubject, old: &Document, new: &Document) -> bool {
    let Some(SubjectNames { building, placement, part }) = item.subject_names_mut() else { return true };
    if let Some(part) = part
        && let Some(renamed) = old.buildings.keys().find_map(|name| renamed_part(name, part, old, new))
    {
        *part = renamed.clone();
    }
    if let Some(name) = building
        && let Some(renamed) = renamed_building(name, old, new)
    {
        *name = renamed.clone();
    }
    let Some(index) = placement else { return true };
    let Some(moved) = moved_placement(*index, old, new) else { return false };
    *index = moved;
    true
}

fn moved_placement(index: usize, old: &Document, new: &Document) -> Option<usize> {
    let (old, new) = (&old.project.get().placed, &new.project.get().placed);
    let is_in_place = old.len() == new.len() || old.get(index) == new.get(index);
    if is_in_place { Some(index) } else { new.iter().position(|placement| Some(placement) == old.get(index)) }
}

fn renamed_building<'a>(name: &Name, old: &Document, new: &'a Document) -> Option<&'a Name> {
    let index = old.project.get().placed.iter().position(|placement| placement.building == *name)?;
    let now = &new.project.get().placed.get(index)?.building;
    (!new.buildings.contains_key(name) && !old.buildings.contains_key(now)).then_some(now)
}

fn renamed_part<'a>(building: &Name, part: &Name, old: &Document, new: &'a Document) -> Option<&'a Name> {
    let (old, new) = (&old.buildings[building].get().parts, &new.buildings.get(building)?.get().parts);
    let now = &new.get(old.iter().position(|known| known.name == *part)?)?.name;
    let is_new = old.iter().all(|known| known.name != *now);
    (old.len() == new.len() && is_new && new.iter().all(|known| known.name != *part)).then_some(now)
}
