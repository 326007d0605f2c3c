//! Keeps copies of Topple's colliders in Godot's physics, for characters to walk on and bodies to rest against.

use crate::convert::{transform, vector3};
use crate::physics_server::PhysicsServer;
use godot::prelude::*;
use slotmap::SecondaryMap;
use topple_sim::BuildingId;
use topple_sim::host::{Collider, ColliderChange, ColliderId, Colliders, Convex, HostedWorld};
use topple_sim::math::{Pose, Vec3};

/// A copy of debris is dropped only this many metres beyond the reach, so that none comes and goes in every step.
const SLACK_METRES: f32 = 2.0;
/// Debris of a smaller radius, in metres, carries nobody. A brick that is kicked away would throw whoever stood on it.
const LEAST_CARRYING_RADIUS: f32 = 1.0;

/// The space around a collider, or around one of Godot's moving bodies.
#[derive(Clone, Copy)]
pub struct Ball {
    pub centre: Vec3,
    pub radius: f32,
}

impl Ball {
    pub fn touches(&self, other: &Self) -> bool {
        self.centre.distance_squared(other.centre) < (self.radius + other.radius).powi(2)
    }
}

/// Where the copies go, and on which collision layers.
pub struct Destination {
    pub space: Rid,
    pub layers: u32,
    /// Moving debris has no mass in Godot, so only characters may meet it.
    pub moving_layers: u32,
    /// Debris is copied only within this many metres of one of Godot's moving bodies.
    pub debris_reach: f32,
}

/// A collider in Godot's physics.
struct Body {
    rid: Rid,
    shapes: Vec<Rid>,
    is_moving: bool,
    around: Ball,
    /// Where it was at the end of the step before.
    last_pose: Pose,
    /// Godot has velocities for it that are not zero.
    is_carrying: bool,
}

pub struct Copies {
    destination: Destination,
    server: PhysicsServer,
    colliders: Colliders,
    bodies: SecondaryMap<ColliderId, Body>,
    /// Each collider of debris, with the distance from its origin to its farthest point.
    debris: SecondaryMap<ColliderId, f32>,
}

impl Copies {
    pub fn new(destination: Destination) -> Option<Self> {
        let (colliders, bodies, debris) = Default::default();
        Some(Self { destination, server: PhysicsServer::find()?, colliders, bodies, debris })
    }

    pub fn body_count(&self) -> usize {
        self.bodies.len()
    }

    /// `owner_of` gives the instance id of the object that Godot's queries report for a building.
    ///
    /// Returns the places where something that a body could lie on has gone, or has begun to move.
    pub fn update(&mut self, world: &HostedWorld, movers: &[Ball], owner_of: &dyn Fn(BuildingId) -> i64) -> Vec<Ball> {
        let mut vacated = Vec::new();
        self.colliders.update(world);
        let Self { destination, server, colliders, bodies, debris } = self;
        for &change in colliders.changes() {
            match change {
                ColliderChange::Added(id) => match colliders.get(id) {
                    Some(collider) if collider.is_debris => _ = debris.insert(id, radius_of(collider)),
                    Some(collider) => _ = bodies.insert(id, Body::new(server, destination, collider, owner_of)),
                    None => {}
                },
                ColliderChange::Moved(id) => {
                    if let Some((body, collider)) = bodies.get_mut(id).zip(colliders.get(id)) {
                        if collider.is_moving && !body.is_moving {
                            vacated.push(body.around);
                        }
                        body.follow(server, destination, collider);
                    }
                }
                ColliderChange::Removed(id) => {
                    debris.remove(id);
                    if let Some(body) = bodies.remove(id) {
                        vacated.extend((!body.is_moving).then_some(body.around));
                        body.free(server);
                    }
                }
            }
        }
        for (id, &radius) in debris.iter() {
            let Some(collider) = colliders.get(id) else { continue };
            let is_copied = bodies.contains_key(id);
            let reach = radius + destination.debris_reach + if is_copied { SLACK_METRES } else { 0.0 };
            let around = Ball { centre: collider.pose.translation, radius: reach };
            let is_wanted = reach.is_infinite() || movers.iter().any(|mover| mover.touches(&around));
            if is_wanted && !is_copied {
                bodies.insert(id, Body::new(server, destination, collider, owner_of));
            } else if is_copied && !is_wanted {
                bodies.remove(id).inspect(|body| body.free(server));
            }
        }
        vacated
    }

    /// Gives large debris the velocities that it had in a step of this length, so that it carries characters along.
    pub fn update_velocities(&mut self, step_secs: f32) {
        for (id, body) in self.bodies.iter_mut().filter(|(_, body)| body.is_moving || body.is_carrying) {
            if let Some(collider) = self.colliders.get(id) {
                body.carry(&mut self.server, collider, step_secs);
            }
        }
    }

    /// Makes Godot's queries report another object for a building.
    pub fn set_owner(&mut self, building: BuildingId, owner: i64) {
        for (id, body) in &self.bodies {
            if self.colliders.get(id).is_some_and(|collider| collider.building == building) {
                self.server.set_owner(body.rid, owner);
            }
        }
    }
}

impl Drop for Copies {
    fn drop(&mut self) {
        self.bodies.values().for_each(|body| body.free(&mut self.server));
    }
}

impl Destination {
    fn layers_of(&self, collider: &Collider) -> u32 {
        if collider.is_moving { self.moving_layers } else { self.layers }
    }
}

impl Body {
    fn new(
        server: &mut PhysicsServer,
        destination: &Destination,
        collider: &Collider,
        owner_of: &dyn Fn(BuildingId) -> i64,
    ) -> Self {
        let rid = server.create_body(owner_of(collider.building));
        let add = |convex: &Convex| {
            let (shape, place) = match convex {
                Convex::Box { pose, half_size } => (server.create_box(vector3(*half_size)), transform(*pose)),
                Convex::Hull { points } => {
                    (server.create_hull(&points.iter().copied().map(vector3).collect()), Transform3D::IDENTITY)
                }
            };
            server.add_shape(rid, shape, place);
            shape
        };
        let shapes = collider.shapes.iter().map(add).collect();
        server.set_layers(rid, destination.layers_of(collider));
        server.set_transform(rid, transform(collider.pose));
        // A body in a space would be built again for each shape.
        server.set_space(rid, destination.space);
        let around = Ball { centre: collider.pose.translation, radius: radius_of(collider) };
        Self { rid, shapes, is_moving: collider.is_moving, around, last_pose: collider.pose, is_carrying: false }
    }

    fn follow(&mut self, server: &mut PhysicsServer, destination: &Destination, collider: &Collider) {
        server.set_transform(self.rid, transform(collider.pose));
        self.around.centre = collider.pose.translation;
        if !collider.is_moving {
            self.last_pose = collider.pose;
        }
        if self.is_moving != collider.is_moving {
            self.is_moving = collider.is_moving;
            server.set_layers(self.rid, destination.layers_of(collider));
        }
    }

    fn carry(&mut self, server: &mut PhysicsServer, collider: &Collider, step_secs: f32) {
        let (from, to) = (self.last_pose, collider.pose);
        let carries = collider.is_moving && from != to && self.around.radius >= LEAST_CARRYING_RADIUS;
        if carries {
            let turn = to.rotation * from.rotation.inverse();
            // A quaternion and its negative are the same turn, and only one of them goes the short way round.
            let turn = if turn.w < 0.0 { -turn } else { turn };
            let (linear, angular) = (to.translation - from.translation, turn.to_scaled_axis());
            server.set_velocities(self.rid, vector3(linear / step_secs), vector3(angular / step_secs));
        } else if self.is_carrying {
            server.set_velocities(self.rid, Vector3::ZERO, Vector3::ZERO);
        }
        self.last_pose = to;
        self.is_carrying = carries;
    }

    fn free(&self, server: &mut PhysicsServer) {
        server.free(self.rid);
        self.shapes.iter().for_each(|&shape| server.free(shape));
    }
}

fn radius_of(collider: &Collider) -> f32 {
    let radius = |convex: &Convex| match convex {
        Convex::Box { pose, half_size } => pose.translation.length() + half_size.length(),
        Convex::Hull { points } => points.iter().map(|point| point.length_squared()).fold(0.0, f32::max).sqrt(),
    };
    collider.shapes.iter().map(radius).fold(0.0, f32::max)
}
