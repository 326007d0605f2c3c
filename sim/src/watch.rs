//! Notices when another program saves a file.

use crate::text::Diagnostic;
use notify_debouncer_full::notify::{EventKind, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Editors save in several writes or renames. This long without one, the save is taken to be over.
const QUIET: Duration = Duration::from_millis(100);

/// Watches folders rather than files, so that a save by rename is seen like one in place.
pub struct Watcher {
    debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
    changes: Receiver<PathBuf>,
}

impl Watcher {
    /// `wake` is called from another thread whenever [`changed`](Self::changed) has something new.
    pub fn new(wake: impl Fn() + Send + 'static) -> std::io::Result<Self> {
        let (sender, changes) = channel();
        let forward = move |events: DebounceEventResult| {
            let writes = events.into_iter().flatten().filter(|event| !matches!(event.kind, EventKind::Access(_)));
            let mut paths = writes.flat_map(|event| event.event.paths).peekable();
            if paths.peek().is_some() && paths.try_for_each(|path| sender.send(path)).is_ok() {
                wake();
            }
        };
        Ok(Self { debouncer: new_debouncer(QUIET, None, forward).map_err(std::io::Error::other)?, changes })
    }

    /// Adds the files directly in a folder. Adding it again is harmless.
    pub fn watch(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        let watched = self.debouncer.watch(folder, RecursiveMode::NonRecursive);
        watched.map_err(|error| Diagnostic::new(folder, format!("cannot be watched for changes: {error}")))
    }

    /// The paths that were written, made, renamed or removed since the last call.
    pub fn changed(&self) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = self.changes.try_iter().collect();
        paths.sort();
        paths.dedup();
        paths
    }
}
