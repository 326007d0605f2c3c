//! Unsaved edits, in a form that outlasts the program.

use super::location::{BUILDINGS_FOLDER, SCENARIOS_FOLDER};
use super::{Document, File, Timeline, Work};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::path::Path;
use std::sync::Arc;
use topple_sim::Name;
use topple_sim::design::{Design, VERSION};
use topple_sim::text::{Diagnostic, Source};

/// Lists files by name with their text. A file with no text was deleted.
type Texts = Vec<(Name, Option<String>)>;
type Folder<T> = BTreeMap<Name, File<T>>;

#[derive(Serialize, Deserialize)]
pub struct Unsaved {
    #[serde(flatten)]
    edited: Differences,
    /// The base holds the same files before the edits, so that later changes on disk can be merged. The first release
    /// kept none.
    #[serde(default)]
    base: Differences,
    #[serde(default)]
    timeline: Option<UnsavedTimeline>,
}

#[derive(Serialize, Deserialize)]
struct UnsavedTimeline {
    name: Option<Name>,
    scenario: String,
}

/// The text of each file in which one document differs from another.
#[derive(Default, Serialize, Deserialize)]
struct Differences {
    project: Option<String>,
    materials: Option<String>,
    buildings: Texts,
    scenarios: Texts,
}

fn text<T: Design + Clone + PartialEq + Debug>(file: Option<&File<T>>) -> Result<Option<String>, Diagnostic> {
    file.map(|file| Ok(file.to_source()?.text().to_owned())).transpose()
}

fn texts<T: Design + Clone + PartialEq + Debug>(current: &Folder<T>, saved: &Folder<T>) -> Result<Texts, Diagnostic> {
    let names: BTreeSet<&Name> = current.keys().chain(saved.keys()).collect();
    let changed = names.into_iter().filter(|name| current.get(name) != saved.get(name));
    changed.map(|name| Ok((name.clone(), text(current.get(name))?))).collect()
}

/// Restores only a file's value, so that comments written since are kept.
fn restore<T: Design + Clone + PartialEq + Debug>(file: &mut File<T>, text: Option<&str>) -> Result<(), Diagnostic> {
    if let Some(text) = text {
        *file.edit() = Source::from_bytes(file.path(), text.as_bytes())?.parse(VERSION)?;
    }
    Ok(())
}

fn restore_all<T: Design + Clone + PartialEq + Debug>(
    files: &mut Folder<T>,
    folder: &Path,
    texts: &Texts,
) -> Result<(), Diagnostic> {
    for (name, text) in texts {
        match (files.get_mut(name), text) {
            (_, None) => drop(files.remove(name)),
            (Some(file), Some(text)) => restore(file, Some(text))?,
            (None, Some(text)) => {
                let source = Source::from_bytes(folder.join(format!("{name}.ron")), text.as_bytes())?;
                files.insert(name.clone(), File::parse(source)?);
            }
        }
    }
    Ok(())
}

impl Unsaved {
    pub fn of(Work { document, timeline }: &Work, saved: &Document) -> Result<Self, Diagnostic> {
        let mut unsaved =
            Self { edited: Differences::of(document, saved)?, base: Differences::of(saved, document)?, timeline: None };
        if timeline.is_unsaved(document) {
            let scenario = Source::new("the timeline", &*timeline.scenario)?.text().to_owned();
            unsaved.timeline = Some(UnsavedTimeline { name: timeline.name.clone(), scenario });
        }
        Ok(unsaved)
    }

    /// The document as it was saved when the edits were made. `document` is how it is now.
    pub fn base(&self, document: &Document) -> Result<Document, Diagnostic> {
        self.base.applied_to(document)
    }

    pub fn applied_to(&self, document: &Document) -> Result<Work, Diagnostic> {
        let mut work = Work { document: self.edited.applied_to(document)?, timeline: Timeline::default() };
        if let Some(UnsavedTimeline { name, scenario }) = &self.timeline {
            let scenario = Source::from_bytes("the timeline", scenario.as_bytes())?.parse(VERSION)?;
            work.timeline = Timeline { scenario: Arc::new(scenario), name: name.clone() };
        }
        Ok(work)
    }
}

impl Differences {
    fn of(current: &Document, saved: &Document) -> Result<Self, Diagnostic> {
        Ok(Self {
            project: text(Some(&current.project).filter(|file| **file != saved.project))?,
            materials: text(Some(&current.materials).filter(|file| **file != saved.materials))?,
            buildings: texts(&current.buildings, &saved.buildings)?,
            scenarios: texts(&current.scenarios, &saved.scenarios)?,
        })
    }

    fn applied_to(&self, document: &Document) -> Result<Document, Diagnostic> {
        let folder = |name| document.location.member(name).unwrap_or_default();
        let mut restored = document.clone();
        restore(&mut restored.project, self.project.as_deref())?;
        restore(&mut restored.materials, self.materials.as_deref())?;
        restore_all(&mut restored.buildings, &folder(BUILDINGS_FOLDER), &self.buildings)?;
        restore_all(&mut restored.scenarios, &folder(SCENARIOS_FOLDER), &self.scenarios)?;
        Ok(restored)
    }
}
