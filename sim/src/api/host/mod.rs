//! Topple in an engine that has physics of its own. The C library and the Godot add-on are built on this.
//!
//! A [`HostedWorld`] keeps a private rapier world. In each of its steps the host:
//!
//! 1. tells it where the host's own [bodies](BodyDef) are,
//! 2. steps it,
//! 3. gives its bodies the [impulses](HostedWorld::impulses), and copies the [`Colliders`] that have changed,
//! 4. steps its own physics.
//!
//! In that order a wall has gone before the host's physics could stop a truck against it, and no contact counts twice.

mod bodies;
mod colliders;
mod shape;
mod world;

pub use bodies::{BodyDef, BodyId, BodyKind, BodyState, Impulse};
pub use colliders::{Collider, ColliderChange, ColliderId, Colliders, Convex};
pub use shape::Shape;
pub use world::{HostedWorld, StepError};
