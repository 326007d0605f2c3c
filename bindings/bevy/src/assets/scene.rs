//! `scene.ron`, with the files that it lists.

use super::building::BuildingAsset;
use super::files::{LoadError, read_neighbour, read_own};
use super::watch::Watched;
use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::{Asset, Handle, TypePath};
use std::collections::BTreeMap;
use std::sync::Arc;
use topple_sim::{Name, Obstacle, Scene};

/// A whole export. Load it from its `scene.ron`.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct ToppleSceneAsset {
    scene: Arc<Scene>,
    obstacles: Arc<[Obstacle]>,
    buildings: BTreeMap<Name, Handle<BuildingAsset>>,
}

impl ToppleSceneAsset {
    /// Returns its placements, settings and scenarios.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Returns one of its kinds of building, placed or not.
    pub fn building(&self, name: &Name) -> Option<Handle<BuildingAsset>> {
        self.buildings.get(name).cloned()
    }

    pub(crate) fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene)
    }

    pub(crate) fn has_scenery_of(&self, other: &Self) -> bool {
        self.scene.project.scenery == other.scene.project.scenery && self.scene.surfaces == other.scene.surfaces
    }
}

/// It claims no extension, since `.ron` files are of many kinds. Bevy finds it by the asset's type.
#[derive(TypePath)]
pub struct SceneLoader(pub Watched);

impl AssetLoader for SceneLoader {
    type Asset = ToppleSceneAsset;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _settings: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ToppleSceneAsset, LoadError> {
        let listing = read_own(reader, context, &self.0).await?;
        let mut files = BTreeMap::new();
        for name in Scene::files_listed_in(&listing)? {
            if let Some(bytes) = read_neighbour(context, &self.0, &name).await? {
                files.insert(name, bytes);
            }
        }
        files.insert(Scene::FILE_NAME.to_owned(), listing);
        let scene = Scene::from_files(|name| files.get(name).map(Vec::as_slice))?;
        scene.validate()?;

        let mut buildings = BTreeMap::new();
        for (name, blueprint) in &scene.buildings {
            let building = BuildingAsset::new(name.clone(), blueprint.clone());
            buildings.insert(name.clone(), context.add_labeled_asset(name.to_string(), building));
        }
        Ok(ToppleSceneAsset { obstacles: scene.obstacles()?.into(), scene: Arc::new(scene), buildings })
    }
}
