//! Destructible buildings for games that run on [rapier](rapier3d).
//!
//! The game owns and steps its physics world. [`Destruction`] borrows it once before each step and
//! once after. Damage goes in as data; events and moved pieces come out as slices.
//!
//! ```
//! use std::sync::Arc;
//! use topple_sim::design::{Building, MaterialLibrary, Part, Shape};
//! use topple_sim::rapier3d::prelude::PhysicsWorld;
//! use topple_sim::{Destruction, Settings, Shot, Spawn, math::Vec3};
//!
//! // A game would load an exported file here, with `Archetype::read`.
//! let wall = Shape::Box { min: Vec3::new(-3.0, 0.0, -0.15), max: Vec3::new(3.0, 4.2, 0.15) };
//! let mut design = Building::default();
//! design.parts.push(Part::new("wall", wall, "concrete"));
//! let archetype = Arc::new(topple_sim::bake(&design, &MaterialLibrary::default(), &mut ())?.archetype);
//!
//! let mut world = PhysicsWorld::new();
//! let mut destruction = Destruction::new(Settings::default())?;
//! let wall = destruction.spawn(&mut world, Spawn::new(archetype))?;
//! destruction.queue(Shot::new(Vec3::new(0.0, 2.0, 6.0), Vec3::new(0.0, 2.0, 0.0)))?;
//! for _ in 0..30 {
//!     destruction.before_step(&mut world);
//!     world.step();
//!     destruction.after_step(&mut world);
//! }
//! assert!(destruction.building(wall).is_some_and(|wall| wall.standing() < 0.99));
//! # Ok::<(), topple_sim::design::Invalid>(())
//! ```
//!
//! # What is promised
//!
//! All that the manual and its examples show keeps working in later versions. rapier 0.36 and its glam are part of that
//! surface. Other public items may change. So may what serde makes of any type: the stable forms
//! are RON and the files that this crate writes. The values in [`limits`] may rise. A hash holds within one version.

#![warn(missing_docs)]
#![cfg_attr(not(feature = "bake"), allow(dead_code, reason = "the bake shares its geometry with the run"))]

mod api;
#[cfg(feature = "bake")]
mod bake;
mod data;
mod rules;
mod runtime;

pub use api::destruction::Destruction;
pub use api::destruction::cosmetic::{CosmeticDebris, CosmeticPiece};
pub use api::destruction::reading::{Projectile, RayHit};
pub use api::destruction::spawn::Spawn;
#[cfg(feature = "watch")]
pub use api::live::LiveTuning;
pub use api::recording::capture;
pub use api::recording::save::{LoadError, Save};
pub use api::recording::set_piece::SetPiece;
pub use api::runner::{Outcome, RunOptions, Runner, STEP_SECS, Verdict};
pub use api::view::BuildingView;
pub use api::view::facts::{IslandView, Piece};
pub use api::view::hinges::{Bar, YieldedBond};
#[cfg(feature = "watch")]
pub use api::watch::Watcher;
pub use api::{draw, effects, host, net};
#[cfg(feature = "bake")]
pub use bake::{Bake, ModelError, Models, Oven, Progress, bake, mesh, voxels};
pub use data::archetype::Archetype;
pub use data::design::damage::{Blast, Damage, Ray, Shot, Sweep};
pub use data::event::{Event, Instigator};
pub use data::flight::Flight;
pub use data::formats::FormatError;
pub use data::id::{BondId, BuildingId, ChunkId, FinishId, Id, ImageId, MaterialId, PartId, PieceId, StoreyId, Table};
pub use data::memory::Allocation;
pub use data::name::Name;
pub use data::obstacle::Obstacle;
pub use data::report::{Counters, Launch, Moved, Phase, Timings};
pub use data::scene::{Blueprint, Scene};
pub use data::stamp::Stamp;
pub use data::state::{DebrisState, Lod, Overload, PieceState, Pool, Trigger};
pub use data::surface::Surface;
pub use data::tuning::Tuning;
pub use data::{archetype, design, geometry, limits, math, text};
pub use rapier3d;
pub use rules::building::causes::{Cause, Reason, Striker};
pub use rules::building::energy::EnergySource;
pub use rules::building::tally::{StoreySupport, Tally};
pub use rules::stress::{Load, Utilisation};
pub use rules::structure::{BondStress, Strengthening, Structure};
pub use runtime::cost::Cost;
pub use runtime::debris::proxy::Proxy;
pub use runtime::hash::StateHash;
pub use runtime::monitor::{Fault, Violation};
pub use runtime::physics::{Physics, copy_of};
pub use runtime::settings::Settings;
