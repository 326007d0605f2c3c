//! One open project: its document, its files, and the scene baked from it.

use super::baker::Baker;
use crate::document::location::is_ron;
use crate::document::{BakedScene, Document, History, OnDisk, Side, Unsaved};
use std::path::{Path, PathBuf};
use topple_sim::design::Building;
use topple_sim::text::Diagnostic;
use topple_sim::{Name, Scene, Watcher};

pub struct Session {
    history: History,
    on_disk: OnDisk,
    baker: Baker,
    watcher: Option<Watcher>,
    /// Why the files could not be read again, or the document baked. The last good scene runs on.
    read_error: Option<Diagnostic>,
    bake_error: Option<Diagnostic>,
    watch_error: Option<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// Files with unsaved edits that another program has changed. Nothing is reloaded until the user has chosen.
    conflicts: Vec<PathBuf>,
    /// Counts changes to the document.
    revision: u64,
}

impl Session {
    /// `wake` is called from another thread when a file changes.
    pub fn new(document: Document, wake: impl Fn() + Send + 'static) -> Result<Self, Diagnostic> {
        let unwatched =
            |error| Diagnostic::new(document.location.path(), format!("cannot be watched for changes: {error}"));
        let watcher = Watcher::new(wake).map_err(unwatched);
        let mut session = Self {
            on_disk: OnDisk::of(&document)?,
            history: History::new(document),
            baker: Baker::default(),
            watch_error: watcher.as_ref().err().cloned(),
            watcher: watcher.ok(),
            read_error: None,
            bake_error: None,
            warnings: Vec::new(),
            conflicts: Vec::new(),
            revision: 0,
        };
        session.changed();
        session.watch_folders();
        Ok(session)
    }

    pub fn document(&self) -> &Document {
        self.history.current()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn has_unsaved_edits(&self) -> bool {
        !self.on_disk.matches(self.document())
    }

    pub fn is_baking(&self) -> bool {
        self.baker.is_busy()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.read_error.iter().chain(&self.bake_error)
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.watch_error.iter().chain(&self.warnings)
    }

    fn changed(&mut self) {
        self.revision += 1;
        self.baker.request(self.history.current());
    }

    pub fn edit(&mut self, name: &str, change: impl FnOnce(&mut Document)) {
        if self.history.edit(name, change) {
            self.changed();
        }
    }

    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    pub fn replace_building(&mut self, edit: &str, name: &Name, design: Building) {
        self.edit(edit, |document| document.change_building(name, |building| *building = design));
    }

    pub fn abandon_gesture(&mut self) {
        self.history.abandon_gesture();
        self.changed();
    }

    pub fn go_to(&mut self, edits: usize) {
        self.history.go_to(edits);
        self.changed();
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn unsaved(&self) -> Result<Option<Unsaved>, Diagnostic> {
        let saved = self.on_disk.document().filter(|_| self.has_unsaved_edits());
        saved.map(|saved| Unsaved::of(self.document(), saved)).transpose()
    }

    pub fn conflicts(&self) -> &[PathBuf] {
        &self.conflicts
    }

    pub fn undo(&mut self) {
        self.history.undo();
        self.changed();
    }

    pub fn redo(&mut self) {
        self.history.redo();
        self.changed();
    }

    pub fn save(&mut self) -> Result<(), Diagnostic> {
        self.on_disk.save(self.history.current())
    }

    pub fn save_as(&mut self, root: &Path) -> Result<(), Diagnostic> {
        Document::check_is_free(root)?;
        let mut moved = self.document().clone();
        moved.move_to(root)?;
        let mut on_disk = OnDisk::nothing();
        on_disk.save(&moved)?;
        // An earlier version whose model is gone cannot move, and says so if undo reaches it.
        self.history.rewrite(|document| _ = document.move_to(root));
        (self.on_disk, self.read_error) = (on_disk, None);
        self.changed();
        self.watch_folders();
        Ok(())
    }

    fn watch_folders(&mut self) {
        let Some(watcher) = &mut self.watcher else { return };
        let folders = self.history.current().folders();
        self.watch_error = folders.iter().filter_map(|folder| watcher.watch(folder).err()).last();
    }

    /// Takes in what other programs have saved. Returns what to tell the user, if anything came of it.
    pub fn reload_if_touched(&mut self) -> Option<String> {
        let touched = self.watcher.as_ref()?.changed();
        let models: Vec<PathBuf> =
            if touched.is_empty() { Vec::new() } else { self.document().model_files().collect() };
        let is_model = |path: &PathBuf| models.iter().any(|model| model.file_stem() == path.file_stem());
        if touched.iter().any(|path| is_model(path) || self.baker.has_read(path)) {
            self.changed();
        }
        if !touched.iter().any(|path| is_ron(path) || path.extension().is_none()) {
            return None;
        }

        self.reload(None)
    }

    /// `winner` is the user's choice about the [`conflicts`](Self::conflicts).
    pub fn reload(&mut self, winner: Option<Side>) -> Option<String> {
        // A new folder is watched before it is read, or mending a broken file in it would go unseen.
        self.watch_folders();
        self.conflicts.clear();
        let reloaded = self.on_disk.reload(self.history.current(), winner);
        self.read_error = reloaded.as_ref().err().cloned();
        let document = reloaded.ok()?.map_err(|conflicts| self.conflicts = conflicts).ok()?;
        let revision = self.revision;
        self.end_gesture();
        self.edit("reload", |current| *current = document);
        self.end_gesture();
        self.watch_folders();
        (self.revision != revision).then(|| match winner {
            Some(Side::Disk) => "Reloaded from disk. Undo brings your edits back".to_owned(),
            _ => "Reloaded from disk".to_owned(),
        })
    }

    /// The scene, when a bake has just finished well.
    pub fn take_baked(&mut self) -> Option<Scene> {
        let outcome = self.baker.poll()?;
        self.bake_error = outcome.as_ref().err().cloned();
        let BakedScene { scene, warnings } = outcome.ok()?;
        self.warnings = warnings;
        Some(scene)
    }
}
