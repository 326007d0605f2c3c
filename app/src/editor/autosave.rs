//! Keeps a copy of the unsaved edits outside the project, and offers it after a kill.

use crate::document::{Location, Unsaved};
use crate::state::Session;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use topple_sim::text::{Diagnostic, write_atomically};

/// At most this much work is lost.
const INTERVAL: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Autosave {
    /// With no folder, nothing is kept.
    folder: Option<PathBuf>,
    /// The copy on disk, with the revision of the document that it holds and when it was made.
    written: Option<(PathBuf, u64, Instant)>,
    /// What an earlier run left, until the user has said what to do with it.
    pub found: Option<Unsaved>,
}

/// FNV-1a, which unlike the standard hasher is the same in every build.
fn fingerprint(path: &Path) -> u64 {
    let bytes = path.as_os_str().as_encoded_bytes().iter();
    bytes.fold(0xCBF2_9CE4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3))
}

impl Autosave {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..Self::default() }
    }

    fn file_for(&self, location: &Location) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{:016x}.json", fingerprint(&location.lasting_path()))))
    }

    /// Call it when a project has been opened.
    pub fn look_for_leftovers(&mut self, location: &Location) -> Result<(), Diagnostic> {
        let Some((bytes, file)) = self.file_for(location).and_then(|file| Some((std::fs::read(&file).ok()?, file)))
        else {
            return Ok(());
        };
        let unreadable = |error| Diagnostic::new(&file, format!("these unsaved edits cannot be recovered: {error}"));
        self.found = Some(serde_json::from_slice(&bytes).map_err(unreadable)?);
        self.written = Some((file, 0, Instant::now()));
        Ok(())
    }

    /// The edits have been saved, or given up.
    pub fn forget(&mut self) {
        if let Some((file, ..)) = self.written.take().filter(|_| self.found.take().is_none()) {
            _ = std::fs::remove_file(file);
        }
    }

    /// Call it each frame. Returns how soon it must be called again.
    pub fn update(&mut self, session: &Session) -> Result<Option<Duration>, Diagnostic> {
        match &self.written {
            _ if self.found.is_some() => return Ok(None),
            _ if !session.has_unsaved_edits() => self.forget(),
            Some((_, revision, _)) if *revision == session.revision() => {}
            Some((.., at)) if at.elapsed() < INTERVAL => return Ok(Some(INTERVAL.saturating_sub(at.elapsed()))),
            _ => self.write(session)?,
        }
        Ok(None)
    }

    pub fn write(&mut self, session: &Session) -> Result<(), Diagnostic> {
        let (Some(folder), Some(file)) = (&self.folder, self.file_for(&session.document().location)) else {
            return Ok(());
        };
        // Noted first, so that a failure is reported once and not every frame.
        self.written = Some((file.clone(), session.revision(), Instant::now()));
        let Some(unsaved) = session.unsaved()? else { return Ok(()) };
        let written =
            std::fs::create_dir_all(folder).and_then(|()| write_atomically(&file, &serde_json::to_vec(&unsaved)?));
        written.map(drop).map_err(|error| Diagnostic::new(&file, format!("the autosave cannot be written: {error}")))
    }
}
