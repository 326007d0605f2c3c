//! An edit as plain data: a version of the document, and what the user made of it.

use super::{Document, File};
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::path::Path;
use topple_sim::Name;
use topple_sim::design::{Design, Scenario};
use topple_sim::text::{self, Side};

/// Both versions share whatever the edit left alone.
#[derive(Clone, Debug)]
pub struct Edit<T> {
    /// Undo shows this after its verb.
    pub name: String,
    pub before: T,
    pub after: T,
}

impl<T: Clone> Edit<T> {
    pub fn new(name: impl Into<String>, before: &T, change: impl FnOnce(&mut T)) -> Box<Self> {
        let mut after = before.clone();
        change(&mut after);
        Box::new(Self { name: name.into(), before: before.clone(), after })
    }
}

/// Changes `current` as `before` was changed into `after`.
///
/// One click can both commit a typed value and press a button, which makes two edits of the same version. The second
/// is then merged field by field. If the two conflict, the first stands.
fn apply<T: Design + Clone + PartialEq + Debug>(current: &mut T, before: &T, after: &T) {
    if current == before {
        current.clone_from(after);
    } else if let Ok(merged) = text::merge(Path::new("the edit"), before, current, after, Side::Mine)
        && let Ok(merged) = T::from_source(&merged.source)
    {
        *current = merged;
    }
}

fn apply_to_file<T: Design + Clone + PartialEq + Debug>(current: &mut File<T>, before: &File<T>, after: &File<T>) {
    if before != after {
        apply(current.edit(), before.get(), after.get());
    }
}

type Folder<T> = BTreeMap<Name, File<T>>;

fn apply_to_folder<T: Design + Clone + PartialEq + Debug>(
    current: &mut Folder<T>,
    before: &Folder<T>,
    after: &Folder<T>,
) {
    current.retain(|name, _| after.contains_key(name) || !before.contains_key(name));
    for (name, after) in after {
        match (before.get(name), current.get_mut(name)) {
            (Some(before), Some(current)) => apply_to_file(current, before, after),
            (None, None) => _ = current.insert(name.clone(), after.clone()),
            (Some(_), None) | (None, Some(_)) => {}
        }
    }
}

impl Edit<Document> {
    pub fn apply_to(&self, document: &mut Document) {
        let Self { before, after, .. } = self;
        apply_to_file(&mut document.project, &before.project, &after.project);
        apply_to_file(&mut document.materials, &before.materials, &after.materials);
        apply_to_folder(&mut document.buildings, &before.buildings, &after.buildings);
        apply_to_folder(&mut document.scenarios, &before.scenarios, &after.scenarios);
    }
}

impl Edit<Scenario> {
    pub fn apply_to(&self, scenario: &mut Scenario) {
        apply(scenario, &self.before, &self.after);
    }
}
