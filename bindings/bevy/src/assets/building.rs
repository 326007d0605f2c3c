//! `NAME.topple`, with its tuning.

use super::files::{LoadError, read_neighbour, read_own};
use super::watch::Watched;
use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::{Asset, TypePath};
use std::sync::Arc;
use topple_sim::{Blueprint, Name};

/// A kind of building. Load it from `NAME.topple`, and it takes the `NAME.tuning.ron` that lies beside that.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct BuildingAsset {
    name: Name,
    blueprint: Arc<Blueprint>,
    bake_hash: u64,
}

impl BuildingAsset {
    /// Makes the asset from a building that the game has read or baked itself. Saves find the building by `name`.
    pub fn new(name: impl Into<Name>, blueprint: Blueprint) -> Self {
        Self { name: name.into(), bake_hash: blueprint.archetype.bake_hash(), blueprint: Arc::new(blueprint) }
    }

    /// Returns the name that its buildings have in the simulation.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// Returns its baked form and its tuning.
    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.blueprint, &other.blueprint)
    }

    pub(crate) fn has_bake_of(&self, other: &Self) -> bool {
        self.name == other.name && self.bake_hash == other.bake_hash
    }
}

#[derive(TypePath)]
pub struct BuildingLoader(pub Watched);

impl AssetLoader for BuildingLoader {
    type Asset = BuildingAsset;
    type Settings = ();
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _settings: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<BuildingAsset, LoadError> {
        let path = context.path().path().to_owned();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let archetype = read_own(reader, context, &self.0).await?;
        let tuning = read_neighbour(context, &self.0, &format!("{name}.tuning.ron")).await?;
        Ok(BuildingAsset::new(&*name, Blueprint::from_bytes(&path, &archetype, tuning.as_deref())?))
    }

    fn extensions(&self) -> &[&str] {
        &["topple"]
    }
}
