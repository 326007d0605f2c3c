//! Watches a project's files and its models' files for saves by other programs.

use crate::paths::{folder_of, resolved};
use crate::project::document::location::{BUILDINGS_FOLDER, SCENARIOS_FOLDER, is_ron};
use crate::project::document::{Document, Location};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use topple_sim::text::Diagnostic;
use topple_sim::{Name, Watcher};

const RELOAD_HELP: &str = "Reload from disk, in the File menu, reads the files again";

/// Says which kinds of file may have changed.
#[derive(Clone, Copy, Default)]
pub struct Touched {
    pub designs: bool,
    pub models: bool,
}

pub struct Watching {
    watcher: Option<Watcher>,
    folders: BTreeSet<PathBuf>,
    /// The names of the models and of the files that they use or lack.
    model_files: BTreeSet<Name>,
    pub error: Option<Diagnostic>,
}

fn file_name(path: &Path) -> Name {
    path.file_name().unwrap_or_default().to_string_lossy().as_ref().into()
}

impl Watching {
    /// `wake` is called from another thread when a file changes.
    pub fn new(location: &Location, wake: impl Fn() + Send + 'static) -> Self {
        let unwatched = |error| Diagnostic::new(location.path(), format!("cannot be watched for changes: {error}"));
        let watcher = Watcher::new(wake).map_err(|error| unwatched(error).with_help(RELOAD_HELP));
        let error = watcher.as_ref().err().cloned();
        Self { watcher: watcher.ok(), folders: BTreeSet::new(), model_files: BTreeSet::new(), error }
    }

    /// Adds the folders of a document and of the files that its last bake read.
    pub fn watch(&mut self, document: &Document, baked_files: &BTreeSet<PathBuf>) {
        let Some(watcher) = &mut self.watcher else { return };
        // A link changes where it lies, and its content where it leads.
        let with_target = |file: PathBuf| [resolved(&file), file];
        let models: Vec<PathBuf> =
            document.model_files().chain(baked_files.iter().cloned()).flat_map(with_target).collect();
        self.model_files = models.iter().map(|file| file_name(file)).collect();

        let files = document.design_files().into_iter().flat_map(with_target).chain(models);
        let mut folders: BTreeSet<PathBuf> = files.map(|file| resolved(folder_of(&file))).collect();
        if document.location.own_folder().is_some() {
            let own = [BUILDINGS_FOLDER, SCENARIOS_FOLDER].map(|name| document.location.member(name));
            folders.extend(own.iter().flatten().map(|folder| resolved(folder)));
        }
        let errors = folders.iter().filter_map(|folder| watcher.watch(folder).err());
        self.error = errors.last().map(|error| error.with_help(RELOAD_HELP)).or(self.error.take());
        self.folders = folders;
    }

    /// Forgets the last error. One that still holds comes back when the folders are next added.
    pub fn retry(&mut self) {
        if self.watcher.is_some() {
            self.error = None;
        }
    }

    /// Returns which kinds of file have been saved since the last call.
    pub fn touched(&mut self) -> Touched {
        let mut touched = Touched::default();
        let Some(watcher) = &self.watcher else { return touched };
        self.error = watcher.error().map(|error| error.with_help(RELOAD_HELP)).or(self.error.take());
        for path in watcher.changed() {
            let is_whole_folder = self.folders.contains(&path);
            // A name with no extension may be a folder of the project, in another letter case.
            touched.designs |= is_whole_folder || is_ron(&path) || path.extension().is_none();
            touched.models |= is_whole_folder || self.model_files.contains(&file_name(&path));
        }
        touched
    }
}
