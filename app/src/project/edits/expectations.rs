//! Keeps the scenarios' expectations and actions on their subjects as those are renamed, renumbered and deleted.

use crate::project::document::Document;
use crate::project::subjects::{HasSubject, SubjectNames};
use topple_sim::Name;

/// Says what an edit does to the things that scenarios name.
pub(super) enum Shift<'a> {
    None,
    BuildingRenamed { old: &'a Name, new: &'a Name },
    PartRenamed { building: &'a Name, old: &'a Name, new: &'a Name },
    PlacementRemoved(usize),
}

impl Document {
    pub fn expectations(&self) -> usize {
        self.scenarios.values().map(|file| file.get().expect.len()).sum()
    }

    /// The building of each placement that has something of a subject.
    fn subjects<'a>(&'a self, item: &'a impl HasSubject) -> impl Iterator<Item = &'a Name> {
        let subject = item.subject_names();
        let placed = self.project.get().placed.iter().enumerate();
        let chosen = placed.filter(move |(index, _)| subject.placement.is_none_or(|wanted| wanted == *index));
        chosen.map(|(_, placement)| &placement.building).filter(move |&name| {
            let mut parts = self.buildings.get(name).into_iter().flat_map(|file| &file.get().parts);
            subject.building.is_none_or(|wanted| wanted == name)
                && subject
                    .part
                    .is_none_or(|wanted| parts.any(|part| part.name == *wanted || part.tags.contains(wanted)))
        })
    }

    /// Returns an expectation or an action with its names updated, or `None` if it has lost its subject.
    fn followed<T: HasSubject>(&self, before: &Self, original: &T, shift: &Shift) -> Option<T> {
        // One that was wrong already is its author's to mend.
        if original.subject_names() == Default::default() || before.subjects(original).next().is_none() {
            return Some(original.clone());
        }
        let mut followed = original.clone();
        match (shift, followed.subject_names_mut()?) {
            (Shift::BuildingRenamed { old, new }, SubjectNames { building: Some(name), .. }) if name == *old => {
                *name = (*new).clone()
            }
            (Shift::PartRenamed { building, old, new }, SubjectNames { part: Some(name), .. })
                if name == *old && before.subjects(original).all(|other| other == *building) =>
            {
                *name = (*new).clone();
            }
            (Shift::PlacementRemoved(removed), SubjectNames { placement: Some(index), .. }) if *index >= *removed => {
                *index = (*index != *removed).then(|| *index - 1)?
            }
            _ => {}
        }
        let has_subject = self.subjects(&followed).next().is_some();
        has_subject.then_some(followed)
    }

    pub(super) fn shifting(&mut self, shift: &Shift, change: impl FnOnce(&mut Self)) {
        let before = self.clone();
        change(self);
        for (name, file) in &before.scenarios {
            let mut kept = file.get().clone();
            kept.expect = kept.expect.iter().filter_map(|original| self.followed(&before, original, shift)).collect();
            kept.actions = kept.actions.iter().filter_map(|original| self.followed(&before, original, shift)).collect();
            if kept != *file.get()
                && let Some(own) = self.scenarios.get_mut(name)
            {
                *own.edit() = kept;
            }
        }
    }
}
