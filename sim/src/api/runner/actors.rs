//! Gives a scenario's actors bodies, and moves them.

use super::vehicle;
use crate::data::design::{Actor, ActorShape};
use crate::data::memory::Allocation;
use crate::runtime::physics::Physics;
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};

#[derive(Clone, Copy)]
pub struct Appeared {
    pub body: RigidBodyHandle,
    /// The waypoint that a driven actor is heading for.
    next: usize,
}

fn kinematic_body(actor: &Actor, now: f32) -> (RigidBodyBuilder, ColliderBuilder) {
    let collider = match actor.shape {
        ActorShape::Capsule { radius, height } => ColliderBuilder::capsule_y(height / 2.0 - radius, radius),
        ActorShape::Box { size } => ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
    };
    (RigidBodyBuilder::kinematic_position_based().pose(actor.pose_at(now)), collider.mass(actor.kilograms()))
}

/// `now` and `next` are the times at which the step starts and ends.
pub fn steer(physics: &mut Physics, actor: &Actor, appeared: &mut Option<Appeared>, [now, next]: [f32; 2]) {
    let _allocating = Allocation::Rapier.begin();
    let appeared = appeared.get_or_insert_with(|| {
        let (body, collider) =
            actor.speed.map_or_else(|| kinematic_body(actor, now), |speed| vehicle::body(actor, speed));
        let body = physics.bodies.insert(body);
        physics.colliders.insert_with_parent(collider.friction(0.1), body, physics.bodies);
        Appeared { body, next: 1 }
    });
    if let Some(speed) = actor.speed {
        return vehicle::drive(physics, actor, speed, appeared.body, &mut appeared.next);
    }
    let moves = Some(appeared.body).filter(|_| actor.pose_at(now) != actor.pose_at(next));
    physics.change_body(moves, |body| body.set_next_kinematic_position(actor.pose_at(next)));
}
