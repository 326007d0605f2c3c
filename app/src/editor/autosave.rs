//! Keeps a copy of the unsaved work outside the project, and offers it after a kill.

use crate::disk::{self, Additions, Claim};
use crate::editor::state::Session;
use crate::project::document::{Location, Unsaved};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use topple_sim::text::Diagnostic;

/// Work is autosaved this often, so no more than this is lost.
const INTERVAL: Duration = Duration::from_secs(2);

/// One editor's file. Several editors may have the same project open, and each must leave the others' alone.
struct Slot {
    file: PathBuf,
    /// The names of this project's autosave files begin with this.
    project: String,
    _claim: Claim,
}

#[derive(Default)]
pub struct Autosave {
    /// With no folder, nothing is kept.
    folder: Option<PathBuf>,
    slot: Option<Slot>,
    /// The revision that was last written, and when.
    written: Option<(u64, Instant)>,
    /// An earlier run left these edits, and the user has not yet said what to do with them.
    pub found: Option<Unsaved>,
}

/// FNV-1a of the path as the system gives it. Unlike the standard hasher, it is the same in every build.
fn fingerprint(location: &Location) -> String {
    let real = if matches!(location, Location::Sample(_)) { None } else { location.path().canonicalize().ok() };
    let bytes = real.as_deref().unwrap_or(location.path()).as_os_str().as_encoded_bytes().iter();
    let hash = bytes.fold(0xCBF2_9CE4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3));
    format!("{hash:016x}")
}

impl Slot {
    /// Returns nothing if a running editor has it.
    fn take(file: PathBuf, project: &str) -> io::Result<Option<Self>> {
        let claim = Claim::take(&file.with_extension("lock"))?;
        Ok(claim.map(|claim| Self { file, project: project.to_owned(), _claim: claim }))
    }

    fn unused(folder: &Path, project: &str) -> io::Result<Self> {
        let mut additions = Additions::default();
        additions.folder(folder)?;
        additions.keep();
        let mut number = 0_u32;
        loop {
            number += 1;
            if let Some(slot) = Self::take(folder.join(format!("{project}-{number}.json")), project)?
                && !slot.file.exists()
            {
                return Ok(slot);
            }
        }
    }
}

impl Autosave {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..Self::default() }
    }

    /// Looks for an earlier run's edits. Call it when a project is opened, and again once they have been dealt with.
    pub fn look_for_leftovers(&mut self, location: &Location) -> Result<(), Diagnostic> {
        let project = fingerprint(location);
        let entries = self.folder.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let is_own = |name: &str| name.starts_with(&project) && name.ends_with(".json");
        let mut files: Vec<PathBuf> =
            entries.filter(|entry| entry.file_name().to_str().is_some_and(is_own)).map(|entry| entry.path()).collect();
        files.sort_by_key(|file| std::cmp::Reverse(file.metadata().and_then(|found| found.modified()).ok()));

        let mut outcome = Ok(());
        for slot in files.into_iter().filter_map(|file| Slot::take(file, &project).ok().flatten()) {
            match std::fs::read(&slot.file).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)) {
                Ok(unsaved) => {
                    self.found = Some(unsaved);
                    self.slot = Some(slot);
                    break;
                }
                Err(error) => {
                    let error =
                        Diagnostic::new(&slot.file, format!("these unsaved edits cannot be recovered: {error}"));
                    outcome = Err(error.with_help("delete the file to be rid of this message"));
                }
            }
        }
        outcome
    }

    /// The work has been saved, or given up. What was found and not yet dealt with is offered again next time.
    pub fn forget(&mut self) {
        self.written = None;
        let is_undecided = self.found.take().is_some();
        if let Some(slot) = self.slot.take()
            && !is_undecided
        {
            _ = disk::remove(&slot.file);
        }
    }

    /// Writes the autosave if it is due, and returns how soon the next one is. Call it each frame.
    pub fn update(&mut self, session: &Session) -> Result<Option<Duration>, Diagnostic> {
        match self.written {
            _ if self.found.is_some() => {}
            _ if !session.has_unsaved_work() => self.forget(),
            Some((revision, _)) if revision == session.revision() => {}
            Some((_, at)) if at.elapsed() < INTERVAL => return Ok(Some(INTERVAL.saturating_sub(at.elapsed()))),
            _ => self.write(session)?,
        }
        Ok(None)
    }

    pub fn write(&mut self, session: &Session) -> Result<(), Diagnostic> {
        let Some(folder) = self.folder.clone() else { return Ok(()) };
        if self.found.is_some() || !session.has_unsaved_work() {
            return Ok(());
        }
        // It is noted first, so that a failure is reported once and not every frame.
        self.written = Some((session.revision(), Instant::now()));
        let written = self.write_in(&folder, &fingerprint(&session.document().location), &session.unsaved()?);
        written.map_err(|error| Diagnostic::new(&folder, format!("the autosave cannot be written: {error}")))
    }

    fn write_in(&mut self, folder: &Path, project: &str, unsaved: &Unsaved) -> io::Result<()> {
        let bytes = serde_json::to_vec(unsaved)?;
        if !folder.is_dir() {
            // The folder may have been cleaned away, and the claim with it.
            self.slot = None;
        }
        if let Some(slot) = &self.slot
            && slot.project == project
        {
            return disk::replace(&slot.file, &bytes);
        }
        let slot = Slot::unused(folder, project)?;
        disk::replace(&slot.file, &bytes)?;
        // The project has another slot if it was saved under another name.
        self.slot.replace(slot).map_or(Ok(()), |old| disk::remove(&old.file))
    }
}
