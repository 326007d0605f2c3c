//! Carries changes to exported tuning into a running game.

use crate::api::destruction::Destruction;
use crate::api::watch::Watcher;
use crate::data::design::Budgets;
use crate::data::design::{Design, Overrides};
use crate::data::scene::{Scene, TUNING_ENDING};
use crate::data::text::{Diagnostic, Source};
use crate::data::tuned::Tuned;
use crate::data::tuning::Tuning;
use crate::data::{Name, pending};
use crate::runtime::physics::Physics;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Watches an export's folder, so that a save in the editor reaches the game at once.
///
/// Buildings are found by the name that they were spawned with. Those that stand where `scene.ron` places them keep
/// their placement's overrides, and its LOD distances and lifecycle follow too.
///
#[doc = crate::api::example!()]
/// # let folder = std::env::temp_dir();
/// let mut live = LiveTuning::new(folder)?;
/// // Before each step:
/// if let Err(mistake) = live.apply(&mut world, &mut destruction) {
///     eprintln!("{mistake}");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LiveTuning {
    folder: PathBuf,
    watcher: Watcher,
    /// The files that have changed, and were held up by a mistake in one of them.
    waiting: BTreeSet<Name>,
    /// The budgets that the export last had.
    budgets: Option<Budgets>,
}

impl LiveTuning {
    /// Starts to watch. Files are taken in only when they change. The folder may later be deleted and made again.
    pub fn new(folder: impl Into<PathBuf>) -> Result<Self, Diagnostic> {
        let folder = folder.into();
        let folder = std::path::absolute(&folder).map_err(|error| Diagnostic::new(folder, error.to_string()))?;
        if !folder.is_dir() {
            return Err(Diagnostic::new(folder, "cannot be watched for changes: there is no such folder"));
        }
        let mut watcher = Watcher::new(|| {}).map_err(|error| Diagnostic::new(&folder, error.to_string()))?;
        watcher.watch(&folder)?;
        let budgets = Scene::read_project(&folder.join(Scene::FILE_NAME)).ok().map(|project| project.budgets);
        Ok(Self { folder, watcher, waiting: BTreeSet::new(), budgets })
    }

    /// Takes in what has been saved since the last call, and returns the names of the buildings that it retuned.
    /// A file with a mistake is reported once, with its place, and the old numbers stay. So is a failure to watch.
    pub fn apply<'a>(
        &mut self,
        physics: impl Into<Physics<'a>>,
        destruction: &mut Destruction,
    ) -> Result<Vec<Name>, Diagnostic> {
        self.watcher.error().map_or(Ok(()), Err)?;
        let files: Vec<Name> = self.watcher.changed().iter().filter_map(|path| self.file_to_read(path)).collect();
        if files.is_empty() {
            return Ok(Vec::new());
        }
        self.waiting.extend(files);
        let listing = self.folder.join(Scene::FILE_NAME);
        let project = pending::exists(&listing).then(|| Scene::read_project(&listing)).transpose()?;
        let is_all = self.waiting.contains(&Scene::FILE_NAME.into());

        let mut names: BTreeSet<Name> = destruction.buildings().map(|building| building.name().clone()).collect();
        let file_of = |name: &Name| format!("{name}.{TUNING_ENDING}");
        names.retain(|name| {
            (is_all || self.waiting.contains(&file_of(name).into()))
                && pending::exists(&self.folder.join(file_of(name)))
        });
        let mut tunings = Vec::new();
        for name in &names {
            let source = pending::read_newest(&self.folder.join(file_of(name)), Source::read)?;
            let tuning = Tuning::from_source(&source)?;
            for building in destruction.buildings().filter(|building| building.name() == name) {
                Tuned::new(&tuning, building.archetype()).map_err(|invalid| invalid.in_file(&source))?;
                let mut placed = project.iter().flat_map(|project| &project.placed);
                let own = placed.find(|placement| building.instance.is(&placement.building, &placement.pose()));
                let own = tuning.overridden(own.map_or(&Overrides::default(), |placement| &placement.overrides));
                tunings.push((building.id(), own.map_err(|invalid| Diagnostic::new(&listing, invalid.to_string()))?));
            }
        }

        let refused = |invalid: crate::data::design::Invalid| Diagnostic::new(&self.folder, invalid.to_string());
        let physics = &mut physics.into();
        match project.filter(|_| is_all) {
            Some(project) => {
                let were = self.budgets.unwrap_or(project.budgets);
                destruction.follow_project(physics, tunings, &project, &were).map_err(refused)?;
                self.budgets = Some(project.budgets);
            }
            None => destruction.set_tunings(physics, tunings).map_err(refused)?,
        }
        self.waiting.clear();
        Ok(names.into_iter().collect())
    }

    /// The file that a change at `path` calls for. The scene's file stands for all of them.
    fn file_to_read(&self, path: &Path) -> Option<Name> {
        let is_export_cut_short = path.ends_with(Scene::PENDING_FOLDER) && path.exists();
        if path == self.folder || is_export_cut_short {
            return Some(Scene::FILE_NAME.into());
        }
        let file = path.file_name()?.to_str()?;
        (file == Scene::FILE_NAME || file.ends_with(TUNING_ENDING)).then(|| file.into())
    }
}
