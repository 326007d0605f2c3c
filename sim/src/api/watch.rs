//! Notices when another program saves a file.

use crate::data::text::Diagnostic;
use notify_debouncer_full::file_id::{FileId, get_file_id};
use notify_debouncer_full::notify::event::ModifyKind;
use notify_debouncer_full::notify::{EventKind, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Editors save in several writes or renames. This long without one, the save is taken to be over.
const QUIET: Duration = Duration::from_millis(100);
/// A folder that is made, or made again, sends no event to its old watch. It is looked for this often.
const FOLDER_CHECK: Duration = Duration::from_millis(400);

/// Watches folders rather than files, so that a save by rename is seen like one in place.
pub struct Watcher {
    folders: Arc<Mutex<Folders>>,
    changes: Receiver<PathBuf>,
    errors: Receiver<Diagnostic>,
}

/// The part that is shared with the watcher's thread.
struct Folders {
    debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
    /// For each path, the folder that its watch is on, if any. A watch follows its folder, and not the path.
    watched: BTreeMap<PathBuf, Option<FileId>>,
    changes: Sender<PathBuf>,
    errors: Sender<Diagnostic>,
    has_news: bool,
}

fn lock(folders: &Mutex<Folders>) -> MutexGuard<'_, Folders> {
    folders.lock().unwrap_or_else(PoisonError::into_inner)
}

fn unwatchable(folder: &Path, error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(folder, format!("cannot be watched for changes: {error}"))
}

impl Watcher {
    /// `wake` is called from another thread whenever there is a new change or error.
    pub fn new(wake: impl Fn() + Send + 'static) -> std::io::Result<Self> {
        let (event_sender, events) = channel();
        let (change_sender, changes) = channel();
        let (error_sender, errors) = channel();
        let folders = Arc::new(Mutex::new(Folders {
            debouncer: new_debouncer(QUIET, None, event_sender).map_err(std::io::Error::other)?,
            watched: BTreeMap::new(),
            changes: change_sender,
            errors: error_sender,
            has_news: false,
        }));
        let shared = Arc::downgrade(&folders);
        std::thread::Builder::new().name("topple watcher".into()).spawn(move || {
            loop {
                let received = events.recv_timeout(FOLDER_CHECK);
                let Some(folders) = shared.upgrade() else { return };
                let mut folders = lock(&folders);
                match received {
                    Ok(events) => folders.pass_on(events),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
                folders.renew_watches();
                if std::mem::take(&mut folders.has_news) {
                    wake();
                }
            }
        })?;
        Ok(Self { folders, changes, errors })
    }

    /// Adds the files directly in a folder. Adding it again is harmless.
    ///
    /// The folder need not exist yet, and may be deleted and made again.
    pub fn watch(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        let folder = std::path::absolute(folder).map_err(|error| unwatchable(folder, error))?;
        let mut folders = lock(&self.folders);
        if folders.watched.contains_key(&folder) {
            return Ok(());
        }
        let id = get_file_id(&folder).ok();
        if id.is_some() {
            folders.start_watch(&folder)?;
        }
        folders.watched.insert(folder, id);
        Ok(())
    }

    /// The paths that were written, made, renamed or removed since the last call.
    ///
    /// A watched folder's own path means that anything in it may have changed, as when events were lost.
    pub fn changed(&self) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = self.changes.try_iter().collect();
        paths.sort();
        paths.dedup();
        paths
    }

    /// The newest error since the last call. After one, changes may go unseen.
    pub fn error(&self) -> Option<Diagnostic> {
        self.errors.try_iter().last()
    }
}

impl Folders {
    fn start_watch(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        self.debouncer.watch(folder, RecursiveMode::NonRecursive).map_err(|error| unwatchable(folder, error))
    }

    fn report_change(&mut self, path: PathBuf) {
        self.has_news |= self.changes.send(path).is_ok();
    }

    fn report_error(&mut self, error: Diagnostic) {
        self.has_news |= self.errors.send(error).is_ok();
    }

    /// Has every folder watched afresh and reported, because its events cannot be trusted.
    fn start_again(&mut self) {
        self.watched.values_mut().for_each(|id| *id = None);
    }

    fn pass_on(&mut self, events: DebounceEventResult) {
        let events = events.unwrap_or_else(|errors| {
            for error in errors {
                let folder = error.paths.first().or(self.watched.keys().next()).cloned().unwrap_or_default();
                self.report_error(unwatchable(&folder, error));
            }
            self.start_again();
            Vec::new()
        });
        for event in events {
            if event.need_rescan() {
                self.start_again();
            }
            let may_be_replaced = match event.kind {
                EventKind::Access(_) => continue,
                EventKind::Remove(_) | EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_)) => true,
                _ => false,
            };
            for path in event.event.paths {
                // A new folder often gets the id of the one that was just deleted.
                if may_be_replaced && let Some(id) = self.watched.get_mut(&path) {
                    *id = None;
                }
                self.report_change(path);
            }
        }
    }

    fn renew_watches(&mut self) {
        let found = self.watched.iter().map(|(folder, known)| (folder, known, get_file_id(folder).ok()));
        let stale: Vec<(PathBuf, Option<FileId>)> =
            found.filter(|(_, known, id)| *known != id).map(|(folder, _, id)| (folder.clone(), id)).collect();
        for (folder, id) in stale {
            _ = self.debouncer.unwatch(&folder);
            if id.is_some()
                && let Err(error) = self.start_watch(&folder)
            {
                // A folder that has gone again is no error, and is looked for as before.
                if !folder.exists() {
                    self.watched.insert(folder, None);
                    continue;
                }
                self.report_error(error);
            }
            self.watched.insert(folder.clone(), id);
            self.report_change(folder);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use notify_debouncer_full::DebouncedEvent;
    use notify_debouncer_full::notify::event::Flag;
    use notify_debouncer_full::notify::{Error, Event};

    /// What the watcher reports after the system has sent it this.
    fn news_after(events: DebounceEventResult) -> (bool, Option<Diagnostic>) {
        let folder = tempfile::tempdir().unwrap();
        let mut watcher = Watcher::new(|| {}).unwrap();
        watcher.watch(folder.path()).unwrap();
        let mut folders = lock(&watcher.folders);
        folders.pass_on(events);
        folders.renew_watches();
        (watcher.changed() == [folder.path()], watcher.error())
    }

    #[test]
    fn after_lost_events_the_whole_folder_counts_as_changed() {
        let overflow = Event::new(EventKind::Other).set_flag(Flag::Rescan);
        assert_eq!(news_after(Ok(vec![DebouncedEvent::new(overflow, std::time::Instant::now())])), (true, None));
        assert_eq!(news_after(Ok(Vec::new())), (false, None));
    }

    #[test]
    fn an_error_is_passed_on_and_the_folder_is_read_again() {
        let (is_changed, error) = news_after(Err(vec![Error::generic("the drive has gone")]));
        assert!(is_changed);
        assert_eq!(error.unwrap().cause, "cannot be watched for changes: the drive has gone");
    }
}
