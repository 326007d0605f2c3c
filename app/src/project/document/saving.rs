//! Writes a document to its files, and takes in what other programs write there.

use super::location::{BUILDINGS_FOLDER, MATERIALS_FILE, PROJECT_FILE, SCENARIOS_FOLDER, is_hidden, member};
use super::merge::{Conflict, Merge};
use super::transaction::{self, Change};
use super::{Document, File, Location};
use crate::disk::{self, Additions};
use crate::import;
use crate::paths::folder_of;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use topple_sim::design::{FilePath, Placement, Project, Shape};
use topple_sim::text::{Diagnostic, Side, Source};

impl Document {
    fn sources(&self) -> Result<Vec<Source>, Diagnostic> {
        let fixed = [self.project.to_needed_source(), self.materials.to_needed_source()];
        let buildings = self.buildings.values().map(File::to_needed_source);
        let scenarios = self.scenarios.values().map(File::to_needed_source);
        fixed.into_iter().chain(buildings).chain(scenarios).filter_map(Result::transpose).collect()
    }

    /// Returns whether the document has files for all that it holds. If not, it must be saved as a project.
    pub fn has_home(&self) -> bool {
        match &self.location {
            Location::Sample(_) => false,
            Location::Building { project: None, .. } => self.sources().is_ok_and(|sources| sources.len() == 1),
            _ => true,
        }
    }

    /// Makes it a project in `root`, with copies of its models and textures. No RON is written yet.
    pub(crate) fn move_to(&mut self, root: &Path, additions: &mut Additions) -> Result<(), Diagnostic> {
        if matches!(self.location, Location::Building { .. }) {
            self.project.edit().placed = self.buildings.keys().cloned().map(Placement::new).collect();
            self.project.edit().scenery.clear();
        }
        self.move_scenery_to(root, additions)?;
        self.move_textures_to(root, additions)?;
        self.location = Location::Project(root.to_owned());
        self.project.move_to(root.join(PROJECT_FILE));
        self.materials.move_to(root.join(MATERIALS_FILE));
        for (name, file) in &mut self.scenarios {
            file.move_to(root.join(SCENARIOS_FOLDER).join(format!("{name}.ron")));
        }
        let buildings = root.join(BUILDINGS_FOLDER);
        additions.folder(&buildings).map_err(|error| disk::unwritable(root, &error))?;
        for (name, file) in &mut self.buildings {
            let old_folder = folder_of(file.path()).to_owned();
            file.move_to(buildings.join(format!("{name}.ron")));
            for part in &mut file.edit().parts {
                if let Shape::Model { file: model, .. } | Shape::Voxels { file: model, .. } = &mut part.shape {
                    *model =
                        FilePath::new(&import::adopt(&model.from_folder(&old_folder), root, &buildings, additions)?);
                }
            }
        }
        Ok(())
    }

    /// Writes a copy as a new project in `root`, or leaves nothing there. Returns what it wrote.
    pub fn save_as(&self, root: &Path) -> Result<OnDisk, Diagnostic> {
        Self::check_is_free(root)?;
        let mut additions = Additions::default();
        let mut copy = self.clone();
        copy.move_to(root, &mut additions)?;
        let mut on_disk = OnDisk { document: copy.clone(), bytes: BTreeMap::new() };
        on_disk.save(&copy)?;
        additions.keep();
        Ok(on_disk)
    }

    /// Writes a project that has nothing in it.
    pub fn write_empty(root: &Path) -> Result<(), Diagnostic> {
        Self::check_is_free(root)?;
        let project = Source::new(root.join(PROJECT_FILE), &Project::default())?;
        let mut additions = Additions::default();
        additions.file(project.path(), &project.to_bytes()).map_err(|error| disk::unwritable(root, &error))?;
        additions.keep();
        Ok(())
    }

    /// Refuses a folder in which a new project would replace anything.
    pub fn check_is_free(root: &Path) -> Result<(), Diagnostic> {
        let holds_anything = |path: &Path| match path.read_dir() {
            Ok(entries) => entries.flatten().any(|entry| !is_hidden(&entry.path())),
            Err(_) => path.exists(),
        };
        let taken = [PROJECT_FILE, MATERIALS_FILE, BUILDINGS_FOLDER, SCENARIOS_FOLDER]
            .into_iter()
            .find(|name| holds_anything(&member(root, name)));
        taken.map_or(Ok(()), |name| {
            Err(Diagnostic::new(root, format!("this folder already has `{name}`")).with_help("choose an empty folder"))
        })
    }
}

/// Records what a document's files held when they were last read or written.
#[derive(Clone)]
pub struct OnDisk {
    document: Document,
    bytes: BTreeMap<PathBuf, Vec<u8>>,
}

impl OnDisk {
    /// Records the files of a document that has just been read.
    pub fn of(document: &Document) -> Result<Self, Diagnostic> {
        let bytes = document.sources()?.iter().map(|source| (source.path().to_owned(), source.to_bytes())).collect();
        Ok(Self { document: document.clone(), bytes })
    }

    pub fn matches(&self, document: &Document) -> bool {
        self.document == *document
    }

    /// The document as it was last read or saved.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// Writes the files that have changed and removes those that have gone, or does nothing. It
    /// never writes over a change that has not been loaded.
    pub fn save(&mut self, document: &Document) -> Result<(), Diagnostic> {
        let now = Self::of(document)?;
        // The project's own file is first, so that a new folder can be opened as soon as it holds anything.
        let mut paths: Vec<&PathBuf> = now.bytes.keys().collect();
        paths.sort_by_key(|path| *path != document.project.path());
        paths.extend(self.bytes.keys().filter(|path| !now.bytes.contains_key(*path)));
        let mut changes = Vec::new();
        for path in paths.into_iter().filter(|path| self.bytes.get(*path) != now.bytes.get(*path)) {
            let before = disk::read_if_present(path).map_err(|error| transaction::unsaved(path, &error))?;
            if before.is_some() && before.as_ref() != self.bytes.get(path) {
                return Err(Diagnostic::new(path, "another program has changed this file, so nothing was saved")
                    .with_help("mend it so that it loads, or use Save as"));
            }
            changes.push(Change { path: path.clone(), before, after: now.bytes.get(path).cloned() });
        }
        transaction::commit(document.location.own_folder(), &changes)?;
        *self = now;
        Ok(())
    }

    /// Reads the files again, and returns `current` with what another program has changed in them.
    ///
    /// If that conflicts with unsaved edits and no `winner` is given, it returns the conflicts and takes nothing in.
    pub fn reload(
        &mut self,
        current: &Document,
        winner: Option<Side>,
    ) -> Result<Result<Document, Vec<Conflict>>, Diagnostic> {
        let found = Document::read(current.location.clone())?;
        let now = Self::of(&found)?;
        let mut saved = self.document.clone();
        let mut merged = current.clone();
        let mut merge =
            Merge { before: &self.bytes, now: &now.bytes, winner: winner.unwrap_or(Side::Mine), conflicts: Vec::new() };
        merge.documents(&mut merged, &mut saved, &found);
        if winner.is_none() && !merge.conflicts.is_empty() {
            return Ok(Err(merge.conflicts));
        }
        *self = Self { document: saved, ..now };
        Ok(Ok(merged))
    }
}
