//! A real game's world: its bodies, its terrain, its clock and its gravity.

mod bodies;
mod clock;
mod rubble;
mod scenery;
mod terrain;

use crate::scenes::*;
use topple_sim::design::Building;
use topple_sim::math::Vec3;
use topple_sim::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};
use topple_sim::{Blast, DebrisState, Event, PieceState};

const TRUCK: Vec3 = Vec3::new(1.1, 1.0, 2.5);

/// Sends a body along -z, at a steady height.
fn launch(yard: &mut Yard, collider: ColliderBuilder, from: Vec3, speed: f32) -> RigidBodyHandle {
    let body = RigidBodyBuilder::dynamic().translation(from).linvel(Vec3::NEG_Z * speed).gravity_scale(0.0);
    yard.world.insert(body, collider).0
}

fn truck(mass: f32) -> ColliderBuilder {
    ColliderBuilder::cuboid(TRUCK.x, TRUCK.y, TRUCK.z).mass(mass)
}

/// The least speed along -z that a body has after any step of some seconds.
fn slowest(yard: &mut Yard, body: RigidBodyHandle, seconds: f32) -> f32 {
    (0..yard.runner.step_at(seconds)).map(|_| -yard.step().world.bodies[body].linvel().z).fold(f32::MAX, f32::min)
}

fn unsettled(yard: &Yard) -> u32 {
    let counters = yard.destruction().counters();
    counters.moving + counters.dropping + counters.waiting
}

/// Blows the foot out of a [`wall`], so that all of it comes down.
fn undercut(yard: &mut Yard) -> &mut Yard {
    [-2.4, -0.8, 0.8, 2.4].into_iter().for_each(|x| _ = yard.damage(Blast::new(at(x, 1.0, 0.2))));
    yard
}
