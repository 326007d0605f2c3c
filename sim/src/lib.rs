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
//! All that these pages show keeps working in later versions. rapier 0.36 and its glam are part of that surface.
//! Items that the pages hide are the editor's, and may change. So may what serde makes of any type: the stable forms
//! are RON and the files that this crate writes. The values in [`limits`] may rise. A hash holds within one version.

#![warn(missing_docs)]
#![cfg_attr(not(feature = "bake"), allow(dead_code, reason = "the bake shares its geometry with the run"))]

pub mod archetype;
#[cfg(feature = "bake")]
mod bake;
mod binary;
mod building;
pub mod capture;
mod cost;
mod debris;
pub mod design;
mod destruction;
pub mod draw;
pub mod effects;
mod event;
mod example;
pub mod geometry;
mod harm;
mod hash;
mod id;
pub mod limits;
#[cfg(feature = "watch")]
mod live;
mod lod;
pub mod math;
mod memory;
mod monitor;
mod name;
mod pending;
mod physics;
mod random;
mod report;
mod ruin;
mod runner;
mod scene;
mod site;
mod stress;
mod structure;
mod support;
pub mod text;
mod threads;
mod tuning;
#[cfg(feature = "watch")]
mod watch;

mod sealed {
    /// Keeps a trait to this crate's types, so that it can gain methods.
    pub trait Sealed {}
}

use example::example;
use sealed::Sealed;

pub use rapier3d;

pub use archetype::Archetype;
#[cfg(feature = "bake")]
pub use bake::{Bake, Models, Oven, Progress, bake, mesh, voxels};
pub use binary::FormatError;
pub use building::{
    BuildingId, BuildingView, Cause, EnergySource, Instigator, IslandView, Piece, PieceState, Reason, Spawn,
    StoreySupport, Striker, Tally,
};
pub use cost::Cost;
pub use debris::{DebrisState, Pool, Proxy, Trigger};
pub use design::damage::{Blast, Damage, Ray, Shot, Sweep};
pub use destruction::{Destruction, Projectile, RayHit};
pub use hash::StateHash;
pub use id::{BondId, ChunkId, FinishId, Id, ImageId, MaterialId, PartId, PieceId, StoreyId, Table};
#[cfg(feature = "watch")]
pub use live::LiveTuning;
pub use lod::Lod;
pub use memory::Allocation;
pub use monitor::{Fault, Violation};
pub use name::Name;
pub use physics::{Physics, copy_of};
pub use report::{Counters, Event, Moved, Phase, Timings};
pub use ruin::{LoadError, Save, SetPiece};
pub use runner::{Outcome, RunOptions, Runner, STEP_SECS, Verdict};
pub use scene::{Blueprint, Scene};
pub use site::Settings;
pub use stress::{Load, Overload, Utilisation};
pub use structure::{BondStress, Strengthening, Structure};
pub use tuning::Tuning;
#[cfg(feature = "watch")]
pub use watch::Watcher;
