//! Keeps the timeline's expectations and actions on their subjects when the project changes under it.

use super::Document;
use crate::subjects::{HasSubject, SubjectNames};
use topple_sim::Name;
use topple_sim::design::Scenario;

/// The documents are all there is to go by, because a change may come from a file saved elsewhere.
pub fn keep_subjects(scenario: &mut Scenario, old: &Document, new: &Document) {
    scenario.expect.retain_mut(|expectation| follows(expectation, old, new));
    scenario.actions.retain_mut(|action| follows(action, old, new));
}

/// Whether its placement is still there.
fn follows(item: &mut impl HasSubject, old: &Document, new: &Document) -> bool {
    let Some(SubjectNames { building, placement, part }) = item.subject_names_mut() else { return true };
    if let Some(part) = part {
        let mut renamed = old.buildings.keys().filter_map(|name| renamed_part(name, part, old, new));
        renamed.next().cloned().into_iter().for_each(|name| *part = name);
    }
    if let Some(name) = building {
        renamed_building(name, old, new).cloned().into_iter().for_each(|renamed| *name = renamed);
    }
    placement.as_mut().is_none_or(|index| moved_placement(*index, old, new).map(|moved| *index = moved).is_some())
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
