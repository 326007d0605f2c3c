//! The game's rapier world, borrowed.

pub mod contacts;
pub mod motion;
pub mod slots;

use crate::data::design::{Field, Invalid};
use crate::data::math::Vec3;
use crate::data::memory::Allocation;
use rapier3d::prelude::*;

/// Gravity may lean from straight down by 30°, which has this cosine.
const LEAST_DOWNWARD: f32 = 0.866;

/// The parts of a rapier world that Topple uses. Hooks, event handlers and `user_data` stay the game's.
///
/// A `&mut PhysicsWorld` converts into one. A game that keeps loose sets fills it in itself.
#[expect(missing_docs, reason = "the fields are those of rapier's `PhysicsWorld`")]
pub struct Physics<'a> {
    pub gravity: Vec3,
    pub integration_parameters: &'a IntegrationParameters,
    pub islands: &'a mut IslandManager,
    pub broad_phase: &'a BroadPhaseBvh,
    pub narrow_phase: &'a NarrowPhase,
    pub bodies: &'a mut RigidBodySet,
    pub colliders: &'a mut ColliderSet,
    pub impulse_joints: &'a mut ImpulseJointSet,
    pub multibody_joints: &'a mut MultibodyJointSet,
    pub soft_bodies: &'a mut SoftBodySet,
}

impl<'a> From<&'a mut PhysicsWorld> for Physics<'a> {
    fn from(world: &'a mut PhysicsWorld) -> Self {
        Self {
            gravity: world.gravity,
            integration_parameters: &world.integration_parameters,
            islands: &mut world.islands,
            broad_phase: &world.broad_phase,
            narrow_phase: &world.narrow_phase,
            bodies: &mut world.bodies,
            colliders: &mut world.colliders,
            impulse_joints: &mut world.impulse_joints,
            multibody_joints: &mut world.multibody_joints,
            soft_bodies: &mut world.soft_bodies,
        }
    }
}

impl<'a> From<&'a mut Physics<'_>> for Physics<'a> {
    fn from(physics: &'a mut Physics<'_>) -> Self {
        Self {
            gravity: physics.gravity,
            integration_parameters: physics.integration_parameters,
            islands: physics.islands,
            broad_phase: physics.broad_phase,
            narrow_phase: physics.narrow_phase,
            bodies: physics.bodies,
            colliders: physics.colliders,
            impulse_joints: physics.impulse_joints,
            multibody_joints: physics.multibody_joints,
            soft_bodies: physics.soft_bodies,
        }
    }
}

/// A world that goes on exactly as this one will. Shapes are shared, so it is far cheaper than serialising.
pub fn copy_of(world: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        gravity: world.gravity,
        integration_parameters: world.integration_parameters,
        islands: world.islands.clone(),
        broad_phase: world.broad_phase.clone(),
        narrow_phase: world.narrow_phase.clone(),
        bodies: world.bodies.clone(),
        colliders: world.colliders.clone(),
        impulse_joints: world.impulse_joints.clone(),
        multibody_joints: world.multibody_joints.clone(),
        soft_bodies: world.soft_bodies.clone(),
        ..PhysicsWorld::default()
    }
}

/// Where one of a body's colliders meets another.
pub(crate) struct Touch {
    pub other: ColliderHandle,
    /// The normal points out of the other collider.
    pub normal: Vec3,
    /// The gap is negative where they overlap.
    pub gap: f32,
    /// The gap when rapier last measured the pair, which it does again only after some centimetres of movement.
    pub measured_gap: f32,
    /// The point on the body.
    pub at: Vec3,
}

impl Physics<'_> {
    /// Storeys, heaps and all that rests take y for up, and every threshold is in metres.
    pub(crate) fn check_axes_and_units(&self) -> Result<(), Invalid> {
        let (root, gravity, unit) = (Field::root(), self.gravity, self.integration_parameters.length_unit);
        let must = || format!("point along -y, to within 30°, but is {gravity}; give Topple a world with y up");
        root.get("gravity").require(-gravity.y >= gravity.length() * LEAST_DOWNWARD, must)?;
        let must = || format!("be 1, but is {unit}; give Topple a world in metres, and scale what you draw");
        root.get("length_unit").require(unit == 1.0, must)
    }

    pub(crate) fn step_secs(&self) -> f32 {
        self.integration_parameters.dt
    }

    /// A game pauses by stepping with no time.
    pub(crate) fn is_paused(&self) -> bool {
        self.step_secs() <= 0.0
    }

    pub(crate) fn body(&self, body: Option<RigidBodyHandle>) -> Option<&RigidBody> {
        self.bodies.get(body?)
    }

    /// Changes a body, and does nothing if it is gone.
    pub(crate) fn change_body(&mut self, body: Option<RigidBodyHandle>, change: impl FnOnce(&mut RigidBody)) {
        let _allocating = Allocation::Rapier.begin();
        body.and_then(|body| self.bodies.get_mut(body)).map(change);
    }

    /// Has rapier find a fast body's contacts anew, if its sweep stopped it just after it left `start`.
    ///
    /// rapier reuses the contacts of a pair that has hardly moved, even if there were none, and its sweep ignores what a
    /// body starts against. The body would go through what stopped it.
    pub(crate) fn renew_contacts_if_stopped_short(&mut self, handle: RigidBodyHandle, start: Vec3) {
        let (reused_within, step_secs) = (self.integration_parameters.prediction_distance(), self.step_secs());
        let Some(body) = self.bodies.get(handle) else { return };
        if body.translation().distance(start) < reused_within
            && body.linvel().length() * step_secs > 4.0 * reused_within
        {
            let _allocating = Allocation::Rapier.begin();
            for &collider in body.colliders() {
                let shape = self.colliders[collider].shared_shape().clone();
                self.colliders[collider].set_shape(shape);
            }
        }
    }

    /// Returns the impulses that the linear motors of a body's joints gave it in the last step, taken all one way.
    pub(crate) fn joint_impulse_on(&self, body: RigidBodyHandle) -> f32 {
        let of_substep = |(.., joint): (_, _, _, &ImpulseJoint)| {
            Vec3::from_slice(&joint.data.motors.map(|motor| motor.impulse)).length()
        };
        let substeps = self.integration_parameters.num_solver_iterations as f32;
        self.impulse_joints.attached_joints(body).map(of_substep).sum::<f32>() * substeps
    }

    pub(crate) fn wake(&mut self, body: RigidBodyHandle) {
        Allocation::Rapier.during(|| self.islands.wake_up(self.bodies, body, true));
    }

    /// Wakes those of the bodies that sleep, and empties the list.
    pub(crate) fn wake_sleepers(&mut self, bodies: &mut Vec<RigidBodyHandle>) {
        bodies.retain(|&body| self.bodies.get(body).is_some_and(RigidBody::is_sleeping));
        bodies.drain(..).for_each(|body| self.wake(body));
    }

    pub(crate) fn remove_body(&mut self, body: RigidBodyHandle) {
        let _allocating = Allocation::Rapier.begin();
        let Self { islands, colliders, impulse_joints, multibody_joints, soft_bodies, .. } = self;
        self.bodies.remove(body, islands, colliders, impulse_joints, multibody_joints, soft_bodies, true);
    }

    pub(crate) fn remove_collider(&mut self, collider: ColliderHandle) {
        let _allocating = Allocation::Rapier.begin();
        self.colliders.remove(collider, self.islands, self.bodies, self.soft_bodies, true);
    }

    /// The queries see the colliders as they were at the last step.
    pub(crate) fn queries<'s>(&'s self, filter: QueryFilter<'s>) -> QueryPipeline<'s> {
        self.broad_phase.as_query_pipeline(self.narrow_phase.query_dispatcher(), self.bodies, self.colliders, filter)
    }

    /// Whether a collider will take part in the coming step.
    pub(crate) fn is_present(&self, collider: ColliderHandle) -> bool {
        let is_enabled = |body| self.bodies.get(body).is_some_and(RigidBody::is_enabled);
        self.colliders.get(collider).is_some_and(|own| own.is_enabled() && own.parent().is_none_or(is_enabled))
    }

    pub(crate) fn has_joints(&self, body: RigidBodyHandle) -> bool {
        self.impulse_joints.attached_joints(body).next().is_some()
    }

    pub(crate) fn is_fixed(&self, collider: ColliderHandle) -> bool {
        let is_fixed = |body| self.bodies.get(body).is_some_and(RigidBody::is_fixed);
        self.colliders.get(collider).is_some_and(|collider| collider.parent().is_none_or(is_fixed))
    }

    /// The contact pairs of a body, each with whether the body is the pair's first.
    fn pairs_of(&self, body: Option<RigidBodyHandle>) -> impl Iterator<Item = (&ContactPair, bool)> {
        let colliders = self.body(body).map_or(&[][..], RigidBody::colliders);
        colliders
            .iter()
            .flat_map(|&own| self.narrow_phase.contact_pairs_with(own).map(move |pair| (pair, pair.collider1 == own)))
    }

    /// Each point at which a body touched something solid, or nearly did, at the last step.
    pub(crate) fn touches(&self, body: Option<RigidBodyHandle>) -> impl Iterator<Item = Touch> {
        let groups = |collider| self.colliders.get(collider).map(Collider::solver_groups);
        let is_solid = move |pair: &ContactPair| {
            groups(pair.collider1).zip(groups(pair.collider2)).is_some_and(|(a, b)| a.test(b))
        };
        self.pairs_of(body).filter(move |(pair, _)| is_solid(pair)).flat_map(move |(pair, is_first)| {
            pair.solver_manifolds().iter().flat_map(move |manifold| {
                manifold.data.solver_contacts.iter().map(move |contact| {
                    let (first, second) = manifold.data.solver_contact_world_points(contact, self.bodies);
                    Touch {
                        other: if is_first { pair.collider2 } else { pair.collider1 },
                        normal: if is_first { -manifold.data.normal } else { manifold.data.normal },
                        gap: (second - first).dot(manifold.data.normal),
                        measured_gap: contact.dist,
                        at: if is_first { first } else { second },
                    }
                })
            })
        })
    }
}
