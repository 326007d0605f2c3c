//! One open project: what the user has made of it, its files, and the scene baked from it.

use super::baker::Baker;
use super::watching::{Touched, Watching};
use crate::disk::Additions;
use crate::project::document::{BakedScene, Conflict, Document, History, Item, OnDisk, Timeline, Unsaved, Work};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use topple_sim::design::{Building, Invalid};
use topple_sim::mesh::Mesh;
use topple_sim::text::{Diagnostic, Side};
use topple_sim::{Name, Scene};

const RELOADED: &str = "Reloaded from disk";

pub struct Session {
    history: History,
    on_disk: OnDisk,
    baker: Baker,
    watching: Watching,
    /// The models' files, as they were when the watches were last set.
    model_files: BTreeSet<PathBuf>,
    /// These errors say why the files could not be read again, or the document baked. The last good scene runs on.
    read_error: Option<Diagnostic>,
    bake_error: Option<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// Nothing is reloaded until the user has chosen between the sides of these.
    conflicts: Vec<Conflict>,
    /// This news of a reload is held back until its bake has shown that it is good.
    awaited_news: Option<&'static str>,
    news: Option<Result<&'static str, Diagnostic>>,
    /// Counts changes to the work, and to what it is measured against.
    revision: u64,
    meshes: BTreeMap<(Name, Name), Arc<Mesh>>,
    /// While there is a name here, every edit takes it, and so they all join one undo entry.
    pub(crate) joint_name: Option<String>,
}

impl Session {
    /// `wake` is called from another thread when a file changes.
    pub fn new(document: Document, wake: impl Fn() + Send + 'static) -> Result<Self, Diagnostic> {
        let mut session = Self {
            on_disk: OnDisk::of(&document)?,
            watching: Watching::new(&document.location, wake),
            history: History::new(document),
            baker: Baker::default(),
            model_files: BTreeSet::new(),
            read_error: None,
            bake_error: None,
            warnings: Vec::new(),
            conflicts: Vec::new(),
            awaited_news: None,
            news: None,
            revision: 0,
            meshes: BTreeMap::new(),
            joint_name: None,
        };
        session.request_bake();
        session.watch_folders();
        Ok(session)
    }

    pub fn document(&self) -> &Document {
        &self.history.current().document
    }

    pub fn timeline(&self) -> &Timeline {
        &self.history.current().timeline
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn has_unsaved_edits(&self) -> bool {
        !self.on_disk.matches(self.document())
    }

    pub fn has_unsaved_timeline(&self) -> bool {
        self.timeline().is_unsaved(self.document())
    }

    /// Returns whether closing the project would lose anything.
    pub fn has_unsaved_work(&self) -> bool {
        self.has_unsaved_edits() || self.has_unsaved_timeline()
    }

    pub fn is_baking(&self) -> bool {
        self.baker.is_busy()
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.read_error.iter().chain(&self.bake_error)
    }

    pub fn warnings(&self) -> impl Iterator<Item = &Diagnostic> {
        self.watching.error.iter().chain(&self.warnings)
    }

    /// Returns the triangles of a part's model, as the last bake read them.
    pub fn mesh(&self, building: &Name, part: &Name) -> Option<&Mesh> {
        self.meshes.get(&(building.clone(), part.clone())).map(Arc::as_ref)
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn conflicts(&self) -> &[Conflict] {
        &self.conflicts
    }

    /// The files that the last bake read.
    pub fn inputs(&self) -> Vec<PathBuf> {
        self.document().design_files().into_iter().chain(self.baker.model_files()).collect()
    }

    fn request_bake(&mut self) {
        self.baker.request(&self.history.current().document);
    }

    /// Every change to the work goes through here, so that it is baked and autosaved.
    pub fn change_history(&mut self, change: impl FnOnce(&mut History)) {
        let before = self.history.current().clone();
        change(&mut self.history);
        if before != *self.history.current() {
            self.revision += 1;
        }
        if before.document != *self.document() {
            self.request_bake();
        }
    }

    pub fn edit_work(&mut self, name: &str, change: impl FnOnce(&mut Work)) {
        let mut work = self.history.current().clone();
        change(&mut work);
        let name = self.joint_name.clone().unwrap_or(name.to_owned());
        self.change_history(|history| history.edit(&name, work));
    }

    pub fn edit(&mut self, name: &str, change: impl FnOnce(&mut Document)) {
        self.edit_work(name, |work| {
            let before = work.document.clone();
            change(&mut work.document);
            work.timeline.follow(&before, &work.document);
        });
    }

    pub fn edit_timeline(
        &mut self,
        name: &str,
        change: impl FnOnce(&mut Timeline) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        let mut timeline = self.timeline().clone();
        change(&mut timeline)?;
        self.edit_work(name, |work| work.timeline = timeline);
        Ok(())
    }

    pub fn select(&mut self, items: &[Item]) {
        self.history.select(items);
    }

    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
    }

    pub fn replace_building(&mut self, edit: &str, name: &Name, design: Building) {
        self.edit(edit, |document| document.change_building(name, |building| *building = design));
    }

    pub fn unsaved(&self) -> Result<Unsaved, Diagnostic> {
        Unsaved::of(self.history.current(), self.on_disk.document())
    }

    /// Takes up edits where they were left, and then merges in whatever has changed on disk since.
    pub fn recover(&mut self, unsaved: &Unsaved) -> Result<(), Diagnostic> {
        let recovered = unsaved.applied_to(self.document())?;
        self.on_disk = OnDisk::of(&unsaved.base(self.on_disk.document())?)?;
        self.edit_work("recovery", |work| *work = recovered);
        self.reload(None);
        Ok(())
    }

    pub fn save(&mut self) -> Result<(), Diagnostic> {
        self.revision += 1;
        self.on_disk.save(&self.history.current().document)
    }

    pub fn save_as(&mut self, root: &Path) -> Result<(), Diagnostic> {
        self.on_disk = self.document().save_as(root)?;
        // An earlier version whose model is gone cannot move, and says so if undo reaches it.
        let mut additions = Additions::default();
        self.history.rewrite(|document| _ = document.move_to(root, &mut additions));
        additions.keep();
        self.read_error = None;
        self.revision += 1;
        self.request_bake();
        self.watch_folders();
        Ok(())
    }

    fn watch_folders(&mut self) {
        self.watching.watch(&self.history.current().document, &self.model_files);
    }

    /// Takes in what other programs have saved.
    pub fn reload_if_touched(&mut self) {
        let Touched { designs, models } = self.watching.touched();
        if models {
            self.reload_models();
        }
        if designs {
            self.reload(None);
        }
    }

    /// Reads every file again, for a drive that does not tell of changes.
    pub fn reload_all(&mut self) {
        // An error that is still there is reported again.
        self.read_error = None;
        self.watching.retry();
        self.reload_models();
        self.reload(None);
        if self.read_error.is_none() && self.conflicts.is_empty() && self.awaited_news.is_none() {
            self.news = Some(self.bake_error.clone().map_or(Ok("Nothing has changed on disk"), Err));
        }
    }

    fn reload_models(&mut self) {
        if self.is_baking() {
            // The bake may have read a file just before it changed.
            self.request_bake();
        } else if !self.baker.is_current(self.document()) {
            self.announce_after_bake(RELOADED);
        }
    }

    fn announce_after_bake(&mut self, news: &'static str) {
        self.awaited_news = Some(news);
        self.request_bake();
    }

    /// Reads the RON files again. `winner` is the user's choice about the [`conflicts`](Self::conflicts).
    pub fn reload(&mut self, winner: Option<Side>) {
        // A new folder is watched before it is read, or mending a broken file in it would go unseen.
        self.watch_folders();
        self.conflicts.clear();
        let reloaded = self.on_disk.reload(&self.history.current().document, winner);
        let old_error = std::mem::replace(&mut self.read_error, reloaded.as_ref().err().cloned());
        match reloaded {
            Err(error) if old_error.as_ref() != Some(&error) => self.news = Some(Err(error)),
            Err(_) => {}
            Ok(Err(conflicts)) => self.conflicts = conflicts,
            Ok(Ok(document)) => {
                self.revision += 1;
                if document != *self.document() || old_error.is_some() {
                    self.take_in(document, winner);
                }
            }
        }
    }

    fn take_in(&mut self, reloaded: Document, winner: Option<Side>) {
        self.end_gesture();
        self.edit("reload", |document| *document = reloaded);
        self.end_gesture();
        self.watch_folders();
        self.announce_after_bake(match winner {
            Some(Side::Theirs) => "Reloaded from disk. Undo brings your edits back",
            Some(Side::Mine) => "Kept your values. The next save replaces theirs",
            None if self.has_unsaved_edits() => "Reloaded from disk. Your unsaved edits are kept",
            None => RELOADED,
        });
    }

    /// Takes the news of the last reload.
    pub fn take_news(&mut self) -> Option<Result<&'static str, Diagnostic>> {
        self.news.take()
    }

    /// The scene, when a bake has just finished well.
    pub fn take_baked(&mut self) -> Option<Scene> {
        let outcome = self.baker.poll(self.history.is_in_gesture())?;
        self.bake_error = outcome.as_ref().err().cloned();
        if !self.is_baking()
            && let Some(news) = self.awaited_news.take()
        {
            let error = self.errors().next().cloned();
            self.news = Some(error.map_or(Ok(news), Err));
        }
        let model_files = self.baker.model_files();
        if model_files != self.model_files {
            self.model_files = model_files;
            self.watch_folders();
            // A file in a folder that was not watched may have changed since the bake read it.
            if outcome.is_ok() {
                self.reload_models();
            }
        }
        let BakedScene { scene, warnings, meshes, .. } = outcome.ok()?;
        (self.warnings, self.meshes) = (warnings, meshes);
        Some(scene)
    }
}
