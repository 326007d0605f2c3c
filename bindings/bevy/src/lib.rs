//! Topple's destructible buildings in Bevy, on `bevy_rapier3d`'s own world.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_rapier3d::prelude::*;
//! use topple_bevy::{Building, Topple, TopplePlugin, sim::Blast};
//!
//! fn stand(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn((Collider::cuboid(100.0, 1.0, 100.0), Transform::from_xyz(0.0, -1.0, 0.0)));
//!     commands.spawn(Building::new(assets.load("house/house.topple")));
//! }
//!
//! fn blow_up(keys: Res<ButtonInput<KeyCode>>, mut topple: ResMut<Topple>) -> Result {
//!     if keys.just_pressed(KeyCode::Space) {
//!         topple.queue(Blast::new(Vec3::new(0.0, 1.0, 2.6)))?;
//!     }
//!     Ok(())
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, RapierPhysicsPlugin::<NoUserData>::default(), TopplePlugin::default()))
//!     .add_systems(Startup, stand)
//!     .add_systems(Update, blow_up)
//!     .run();
//! ```

#![warn(missing_docs)]
#![allow(clippy::type_complexity, reason = "Bevy's queries are spelled out in the systems' signatures")]

mod assets;
mod building;
mod client;
#[cfg(feature = "draw")]
mod draw;
mod messages;
mod physics;
mod plugin;
mod scene;
mod step;
mod timestep;
mod topple;
mod viewers;

pub use assets::{BuildingAsset, LoadError, ToppleSceneAsset};
pub use building::{Building, Spawned, Terrain};
pub use client::ToppleClient;
#[cfg(feature = "draw")]
pub use draw::ToppleDrawing;
pub use messages::{ToppleError, ToppleEvent};
pub use physics::TopplePhysics;
pub use plugin::TopplePlugin;
pub use scene::{Placed, Scenery, ToppleScene};
pub use step::{AfterStep, BeforeStep};
pub use topple::{Topple, Unowned};
pub use topple_sim as sim;
pub use viewers::Viewer;
