//! What the editor remembers from one run to the next. egui keeps the window, the panels' sizes and the zoom.

use super::Tab;
use crate::paths::plain;
use crate::project::document::Location;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

const KEY: &str = "preferences";
const MOST_RECENT: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    /// The project or sample that was open.
    pub last: Option<PathBuf>,
    /// The newest first, without the samples.
    pub recent: Vec<PathBuf>,
    pub tab: Option<Tab>,
    /// Each project has its own export folder. The folders are this machine's, so they are not kept in the projects.
    pub exports: BTreeMap<PathBuf, ExportTo>,
    /// The projects whose exports leave out the `.glb` files.
    pub without_glb: BTreeSet<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExportTo {
    pub folder: PathBuf,
    pub on_save: bool,
}

impl Preferences {
    pub fn load(storage: Option<&dyn eframe::Storage>) -> Self {
        let mut loaded: Self = storage.and_then(|storage| eframe::get_value(storage, KEY)).unwrap_or_default();
        // On Windows, the first release stored these with `\\?\` in front.
        loaded.last = loaded.last.map(plain);
        loaded.recent = loaded.recent.into_iter().map(plain).filter(|path| path.exists()).collect();
        loaded.exports = loaded.exports.into_iter().map(|(project, export)| (plain(project), export)).collect();
        loaded
    }

    pub fn store(&self, storage: &mut dyn eframe::Storage) {
        eframe::set_value(storage, KEY, self);
    }

    /// Returns where the open project was last exported to.
    pub fn export(&self) -> Option<&ExportTo> {
        self.exports.get(self.last.as_ref()?)
    }

    pub fn set_export(&mut self, export: ExportTo) {
        self.exports.extend(self.last.clone().map(|project| (project, export)));
    }

    pub fn exports_glb(&self) -> bool {
        self.last.as_ref().is_none_or(|project| !self.without_glb.contains(project))
    }

    pub fn set_exports_glb(&mut self, has_glb: bool) {
        let Some(project) = self.last.clone() else { return };
        if has_glb {
            self.without_glb.remove(&project);
        } else {
            self.without_glb.insert(project);
        }
    }

    pub fn note_recent(&mut self, location: &Location) {
        let path = self.last.insert(location.lasting_path());
        if !matches!(location, Location::Sample(_)) {
            self.recent.retain(|other| other != path);
            self.recent.insert(0, path.clone());
            self.recent.truncate(MOST_RECENT);
        }
    }
}
