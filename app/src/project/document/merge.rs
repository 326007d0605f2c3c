//! Brings what another program has changed on disk into a document that may have edits of its own.

use super::{Document, File};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use topple_sim::Name;
use topple_sim::design::Design;
use topple_sim::text::{self, Side};

/// A conflict is a value that has an unsaved edit, and that another program has changed in another way.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    pub file: PathBuf,
    pub field: String,
    pub mine: String,
    pub theirs: String,
}

pub(super) struct Merge<'a> {
    /// The content of each file when it was last read or saved, and now.
    pub before: &'a BTreeMap<PathBuf, Vec<u8>>,
    pub now: &'a BTreeMap<PathBuf, Vec<u8>>,
    /// The winner's value is taken in a conflict.
    pub winner: Side,
    pub conflicts: Vec<Conflict>,
}

type Folder<T> = BTreeMap<Name, File<T>>;

impl Merge<'_> {
    /// Makes `current` the merged document, and `saved` the one on disk.
    pub fn documents(&mut self, current: &mut Document, saved: &mut Document, found: &Document) {
        self.file(&mut current.project, &mut saved.project, &found.project);
        self.file(&mut current.materials, &mut saved.materials, &found.materials);
        self.folder(&mut current.buildings, &mut saved.buildings, &found.buildings);
        self.folder(&mut current.scenarios, &mut saved.scenarios, &found.scenarios);
    }

    fn has_changed(&self, path: &Path) -> bool {
        self.before.get(path) != self.now.get(path)
    }

    fn file<T: Design + Clone + PartialEq + Debug>(
        &mut self,
        current: &mut File<T>,
        saved: &mut File<T>,
        found: &File<T>,
    ) {
        if self.has_changed(found.path()) {
            // Their text is the one to keep, with whatever comments they wrote.
            let value = self.value(found.path(), saved.get(), current.get(), found.get());
            *saved = found.clone();
            *current = found.clone();
            *current.edit() = value;
        }
    }

    fn folder<T: Design + Clone + PartialEq + Debug>(
        &mut self,
        current: &mut Folder<T>,
        saved: &mut Folder<T>,
        found: &Folder<T>,
    ) {
        let names: BTreeSet<Name> = saved.keys().chain(found.keys()).cloned().collect();
        for name in names {
            let Some(path) = found.get(&name).or(saved.get(&name)).map(|file| file.path().to_owned()) else { continue };
            if !self.has_changed(&path) {
                continue;
            }
            let (mine, base) = (current.remove_entry(&name), saved.remove(&name));
            let theirs = found.get_key_value(&name).map(|(name, file)| (name.clone(), file.clone()));
            saved.extend(theirs.clone());
            let kept = match (base, mine, theirs) {
                (Some(mut base), Some((_, mut mine)), Some((name, theirs))) => {
                    self.file(&mut mine, &mut base, &theirs);
                    Some((name, mine))
                }
                (base, mine, theirs) => {
                    let [my_file, their_file] =
                        [&mine, &theirs].map(|entry| entry.as_ref().map(|(_, file)| file.get()));
                    match self.whole_file(&path, base.as_ref().map(File::get), my_file, their_file) {
                        Side::Mine => mine,
                        Side::Theirs => theirs,
                    }
                }
            };
            current.extend(kept);
        }
    }

    fn value<T: Design + Clone + PartialEq + Debug>(&mut self, path: &Path, base: &T, mine: &T, theirs: &T) -> T {
        if mine == base {
            return theirs.clone();
        }
        let merged_for = |winner| {
            let merged = text::merge(path, base, mine, theirs, winner)?;
            Ok::<_, text::Diagnostic>((T::from_source(&merged.source)?, merged.conflicts))
        };
        // Both results must be valid, or one of the answers to a conflict could not be carried out.
        let (if_mine, if_theirs) = match (merged_for(Side::Mine), merged_for(Side::Theirs)) {
            (Ok((if_mine, conflicts)), Ok((if_theirs, _))) => {
                self.add_conflicts(path, conflicts);
                (if_mine, if_theirs)
            }
            (Err(invalid), _) | (_, Err(invalid)) => {
                self.conflicts.push(Conflict {
                    file: path.to_owned(),
                    field: format!("the whole file, since the edits do not go together: {}", invalid.cause),
                    mine: changes(path, base, mine),
                    theirs: changes(path, base, theirs),
                });
                (mine.clone(), theirs.clone())
            }
        };
        if self.winner == Side::Mine { if_mine } else { if_theirs }
    }

    fn add_conflicts(&mut self, path: &Path, conflicts: Vec<text::Conflict>) {
        let shown = |value: Option<String>| value.unwrap_or_else(|| "removed".into());
        self.conflicts.extend(conflicts.into_iter().map(|conflict| Conflict {
            file: path.to_owned(),
            field: conflict.field.to_string(),
            mine: shown(conflict.mine),
            theirs: shown(conflict.theirs),
        }));
    }

    /// Chooses the side to take, for a file that one of them has made or deleted.
    fn whole_file<T: Design + PartialEq>(
        &mut self,
        path: &Path,
        base: Option<&T>,
        mine: Option<&T>,
        theirs: Option<&T>,
    ) -> Side {
        if mine == base || mine == theirs {
            return Side::Theirs;
        }
        let shown = |own: Option<&T>, other: Option<&T>| match (own, base.or(other)) {
            (None, _) => "deleted".to_owned(),
            (Some(own), Some(from)) if own != from => changes(path, from, own),
            (Some(_), _) => "new comments or layout".to_owned(),
        };
        let (mine, theirs) = (shown(mine, theirs), shown(theirs, mine));
        self.conflicts.push(Conflict { file: path.to_owned(), field: "the whole file".into(), mine, theirs });
        self.winner
    }
}

/// The lines of `edited` that `base` does not have.
fn changes<T: Design>(path: &Path, base: &T, edited: &T) -> String {
    let [base, edited] =
        [base, edited].map(|value| text::Source::new(path, value).map(|source| source.text().to_owned()));
    let (base, edited) = (base.unwrap_or_default(), edited.unwrap_or_default());
    let known: BTreeSet<&str> = base.lines().collect();
    let new: Vec<&str> = edited.lines().filter(|line| !known.contains(line)).map(str::trim).collect();
    if new.is_empty() { "some of it removed".into() } else { new.join(" ") }
}
