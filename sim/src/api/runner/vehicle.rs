//! Drives an actor as a dynamic box on four springs, so that a wall can stop it.

use crate::data::design::Actor;
use crate::data::geometry::point_inertia;
use crate::data::math::Vec3;
use crate::runtime::physics::Physics;
use rapier3d::prelude::{ColliderBuilder, MassProperties, QueryFilter, Ray, RigidBodyBuilder, RigidBodyHandle};

/// Its belly is clear of the ground by this share of its height, and by no more than this many metres.
const CLEARANCE_SHARE: f32 = 0.2;
const MOST_CLEARANCE: f32 = 0.5;
/// The wheels are at these shares of its width and length from its middle.
const WHEEL_PLACE: Vec3 = Vec3::new(0.45, 0.0, 0.38);
/// The springs' natural frequency in rad/s, and their damping ratio.
const SPRING_FREQUENCY: f32 = 8.0;
const SPRING_DAMPING: f32 = 0.6;
/// The hardest that it speeds up or brakes, and corners, in m/s².
const TRACTION: f32 = 5.0;
const GRIP: f32 = 8.0;
/// It turns toward its waypoint at this many rad/s for each radian off, and no tighter than this many lengths.
const STEERING: f32 = 2.5;
const TIGHTEST_TURN: f32 = 1.2;

fn clearance(actor: &Actor) -> f32 {
    (actor.shape.size().y * CLEARANCE_SHARE).min(MOST_CLEARANCE)
}

pub fn body(actor: &Actor, speed: f32) -> (RigidBodyBuilder, ColliderBuilder) {
    let (size, pose, mass) = (actor.shape.size(), actor.pose_at(0.0), actor.kilograms());
    let half = size.with_y(size.y - clearance(actor)) / 2.0;
    let moments = point_inertia(half) * (mass / 3.0);
    // Its weight is low down, or it would roll over in every bend.
    let inertia = Vec3::new(moments.x_axis.x, moments.y_axis.y, moments.z_axis.z);
    let properties = MassProperties::new(Vec3::NEG_Y * (half.y * 0.8), mass, inertia);
    let collider = ColliderBuilder::cuboid(half.x, half.y, half.z).translation(Vec3::Y * (clearance(actor) / 2.0));
    let body = RigidBodyBuilder::dynamic().pose(pose).linvel(pose.rotation * Vec3::Z * speed);
    (body, collider.mass_properties(properties))
}

/// Applies one step of its springs, engine and tyres. Past its last waypoint it brakes.
pub fn drive(physics: &mut Physics, actor: &Actor, speed: f32, handle: RigidBodyHandle, next: &mut usize) {
    let Some(body) = physics.bodies.get(handle).filter(|body| !body.is_sleeping()) else { return };
    let (pose, size, mass, seconds) = (*body.position(), actor.shape.size(), body.mass(), physics.step_secs());
    let [side, up, ahead] = Vec3::AXES.map(|axis| pose.rotation * axis);
    let sag = physics.gravity.length() / (SPRING_FREQUENCY * SPRING_FREQUENCY);
    let reach = size.y / 2.0 + sag;
    let queries = physics.queries(QueryFilter::default().exclude_sensors().exclude_rigid_body(handle));
    let springs = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|[x, z]| {
        let mount = pose.transform_point(size * WHEEL_PLACE * Vec3::new(x, 0.0, z));
        let (_, hit) = queries.cast_ray_and_get_normal(&Ray::new(mount, -up), reach, true)?;
        // A wheel rides over a lump no higher than the belly, and what is higher is the belly's to push.
        let squeeze = (reach - hit.time_of_impact).min(sag + clearance(actor) / 2.0);
        let rise = body.velocity_at_point(mount).dot(up);
        let lift = SPRING_FREQUENCY * (SPRING_FREQUENCY * squeeze - 2.0 * SPRING_DAMPING * rise);
        Some((mount, up * (lift.max(0.0) * mass / 4.0)))
    });
    let grounded = (springs.iter().flatten().count() as f32 / 2.0).min(1.0) * seconds;

    let has_passed = |place: usize| {
        let (from, to) = (actor.path[place - 1].at, actor.path[place].at);
        let left = (to - pose.translation).with_y(0.0);
        left.dot(to - from) <= 0.0 || (place + 1 < actor.path.len() && left.length() < size.z)
    };
    while *next < actor.path.len() && has_passed(*next) {
        *next += 1;
    }
    let target = actor.path.get(*next).map(|waypoint| (waypoint.at - pose.translation).with_y(0.0).normalize_or(ahead));
    let wanted = if target.is_some() || actor.path.len() == 1 { speed } else { 0.0 };
    let (velocity, limit) = (body.linvel(), |change: f32, most: f32| change.clamp(-most * grounded, most * grounded));
    // The tyres also hold it against the slope, or it would creep down it for ever.
    let mean = velocity + physics.gravity * (seconds / 2.0);
    let push = ahead * limit(wanted - mean.dot(ahead), TRACTION) + side * limit(-mean.dot(side), GRIP);
    let off_course = target.map_or(0.0, |target| libm::atan2f(target.dot(side), target.dot(ahead)));
    let fastest_turn = (velocity.length() / (size.z * TIGHTEST_TURN)).min(GRIP / velocity.length().max(1.0));
    let turn =
        limit((off_course * STEERING).clamp(-fastest_turn, fastest_turn) - body.angvel().dot(up), GRIP * 2.0 / size.z);
    physics.change_body(Some(handle), |body| {
        body.set_linvel(velocity + push, wanted > 0.0);
        body.set_angvel(body.angvel() + up * turn, false);
        // An impulse would make it hop within each step, and so walk over whatever its belly lies on.
        body.reset_forces(false);
        body.reset_torques(false);
        springs.into_iter().flatten().for_each(|(mount, force)| body.add_force_at_point(force, mount, false));
    });
}
