//! Exported buildings and scenes as Bevy's assets.

mod building;
mod files;
mod scene;
mod watch;

pub use building::BuildingAsset;
pub use files::LoadError;
pub use scene::ToppleSceneAsset;

use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;

pub fn plugin(app: &mut App) {
    let watched = watch::Watched::new(app);
    app.init_asset::<BuildingAsset>()
        .init_asset::<ToppleSceneAsset>()
        .register_asset_loader(building::BuildingLoader(watched.clone()))
        .register_asset_loader(scene::SceneLoader(watched.clone()))
        .insert_resource(watched)
        .add_systems(First, watch::reload_changed.run_if(on_real_timer(watch::INTERVAL)));
}
