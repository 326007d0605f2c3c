//! Reloads the exports whose changes Bevy's watcher misses.
//!
//! That watcher ignores a file that is renamed over another, which is how the editor replaces an export. It also knows
//! nothing of a file that was missing when the asset was loaded.

use bevy::asset::AssetPath;
use bevy::asset::io::AssetSourceId;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

/// A change that Bevy's watcher sees too may be loaded twice, which changes nothing.
pub const INTERVAL: Duration = Duration::from_secs(1);

/// When a file was written and its length, if it exists.
type Version = Option<(SystemTime, u64)>;

fn version_of(path: &Path) -> Version {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The files that each asset was last read from. The loaders share it with the system.
#[derive(Resource, Clone)]
pub struct Watched {
    /// The folder of Bevy's default source, if Bevy watches it.
    folder: Option<PathBuf>,
    assets: Arc<Mutex<HashMap<AssetPath<'static>, HashMap<PathBuf, Version>>>>,
}

impl Watched {
    pub fn new(app: &App) -> Self {
        let is_on = app.world().resource::<AssetServer>().watching_for_changes();
        Self { folder: asset_folder(app).filter(|_| is_on), assets: default() }
    }

    /// Notes that the file called `name` beside an asset is about to be read for it.
    pub fn note(&self, asset: &AssetPath<'static>, name: impl AsRef<Path>) {
        if let (Some(folder), AssetSourceId::Default) = (&self.folder, asset.source()) {
            let file = folder.join(asset.path()).with_file_name(name.as_ref());
            let version = version_of(&file);
            self.lock().entry(asset.clone()).or_default().insert(file, version);
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<AssetPath<'static>, HashMap<PathBuf, Version>>> {
        self.assets.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn asset_folder(app: &App) -> Option<PathBuf> {
    let plugin = *app.get_added_plugins::<AssetPlugin>().first()?;
    Some(bevy::asset::io::file::FileAssetReader::get_base_path().join(&plugin.file_path))
}

#[cfg(target_arch = "wasm32")]
fn asset_folder(_app: &App) -> Option<PathBuf> {
    None
}

pub fn reload_changed(watched: Res<Watched>, server: Res<AssetServer>) {
    // The loader notes the files again, unless nothing uses the asset any more.
    let has_changed = |files: &HashMap<PathBuf, Version>| files.iter().any(|(file, was)| version_of(file) != *was);
    let changed: Vec<_> = watched.lock().extract_if(|_, files| has_changed(files)).collect();
    for (asset, _) in changed {
        info!("Reloading {asset}");
        server.reload(asset);
    }
}
