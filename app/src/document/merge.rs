//! Brings the files that another program has changed into a document that may have edits of its own.

use super::{Document, File};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use topple_sim::Name;
use topple_sim::design::Design;

/// Whose version of a file is kept when both have changed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Editor,
    Disk,
}

pub(super) struct Merge<'a> {
    pub before: &'a BTreeMap<PathBuf, Vec<u8>>,
    pub now: &'a BTreeMap<PathBuf, Vec<u8>>,
    pub winner: Option<Side>,
    pub conflicts: Vec<PathBuf>,
}

type Folder<T> = BTreeMap<Name, File<T>>;

impl Merge<'_> {
    pub fn documents(&mut self, current: &mut Document, saved: &mut Document, found: &Document) {
        self.file(&mut current.project, &mut saved.project, &found.project);
        self.file(&mut current.materials, &mut saved.materials, &found.materials);
        self.folder(&mut current.buildings, &mut saved.buildings, &found.buildings);
        self.folder(&mut current.scenarios, &mut saved.scenarios, &found.scenarios);
    }

    /// Nothing if the file is as it was on disk, or else whether the editor's copy gives way.
    fn gives_way<T: Design + Clone + PartialEq>(
        &mut self,
        [current, saved, found]: [Option<&File<T>>; 3],
    ) -> Option<bool> {
        let path = found.or(saved)?.path();
        if self.before.get(path) == self.now.get(path) {
            return None;
        }
        let is_conflict = current != saved && current.map(File::get) != found.map(File::get);
        self.conflicts.extend(is_conflict.then(|| path.to_owned()));
        Some(!is_conflict || self.winner != Some(Side::Editor))
    }

    fn file<T: Design + Clone + PartialEq>(&mut self, current: &mut File<T>, saved: &mut File<T>, found: &File<T>) {
        let Some(gives_way) = self.gives_way([Some(&*current), Some(&*saved), Some(found)]) else { return };
        *saved = found.clone();
        if gives_way {
            *current = found.clone();
        }
    }

    fn folder<T: Design + Clone + PartialEq>(
        &mut self,
        current: &mut Folder<T>,
        saved: &mut Folder<T>,
        found: &Folder<T>,
    ) {
        let names: BTreeSet<Name> = saved.keys().chain(found.keys()).cloned().collect();
        for name in names {
            let Some(gives_way) = self.gives_way([&*current, &*saved, found].map(|files| files.get(&name))) else {
                continue;
            };
            for files in [Some(&mut *saved), gives_way.then_some(&mut *current)].into_iter().flatten() {
                files.remove(&name);
                files.extend(found.get_key_value(&name).map(|(name, file)| (name.clone(), file.clone())));
            }
        }
    }
}
