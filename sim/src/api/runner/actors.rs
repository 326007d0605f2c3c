//! Moves a scenario's actors as kinematic bodies.

use crate::data::design::{Actor, ActorShape};
use crate::data::memory::Allocation;
use crate::runtime::physics::Physics;
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};

/// `body` is made when the actor appears. `now` and `next` are the times at which the step starts and ends.
pub fn steer(physics: &mut Physics, actor: &Actor, body: &mut Option<RigidBodyHandle>, [now, next]: [f32; 2]) {
    let _allocating = Allocation::Rapier.begin();
    let handle = *body.get_or_insert_with(|| {
        let handle = physics.bodies.insert(RigidBodyBuilder::kinematic_position_based().pose(actor.pose_at(now)));
        let collider = match actor.shape {
            ActorShape::Capsule { radius, height } => ColliderBuilder::capsule_y(height / 2.0 - radius, radius),
            ActorShape::Box { size } => ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
        };
        physics.colliders.insert_with_parent(collider.mass(actor.kilograms()).friction(0.1), handle, physics.bodies);
        handle
    });
    let moves = Some(handle).filter(|_| actor.pose_at(now) != actor.pose_at(next));
    physics.change_body(moves, |body| body.set_next_kinematic_position(actor.pose_at(next)));
}
