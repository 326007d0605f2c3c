//! The game's rapier world, borrowed.

mod motion;
mod owners;

pub(crate) use motion::{Motion, Motions};
pub(crate) use owners::{Owner, Owners};

use crate::math::Vec3;
use rapier3d::prelude::*;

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

/// Where one of a body's colliders meets another.
pub(crate) struct Touch {
    pub other: ColliderHandle,
    /// Out of the other collider.
    pub normal: Vec3,
    /// Negative where they overlap.
    pub gap: f32,
    /// The gap when rapier last measured the pair, which it does again only after some centimetres of movement.
    pub measured_gap: f32,
}

impl Physics<'_> {
    pub(crate) fn step_secs(&self) -> f32 {
        self.integration_parameters.dt
    }

    /// The nearest whole number of steps.
    pub(crate) fn steps_in(&self, seconds: f32) -> u64 {
        (seconds / self.step_secs()).round() as u64
    }

    pub(crate) fn remove_body(&mut self, body: RigidBodyHandle) {
        let Self { islands, colliders, impulse_joints, multibody_joints, soft_bodies, .. } = self;
        self.bodies.remove(body, islands, colliders, impulse_joints, multibody_joints, soft_bodies, true);
    }

    pub(crate) fn remove_collider(&mut self, collider: ColliderHandle) {
        self.colliders.remove(collider, self.islands, self.bodies, self.soft_bodies, true);
    }

    pub(crate) fn set_friction(&mut self, body: RigidBodyHandle, friction: f32, rule: CoefficientCombineRule) {
        for &collider in self.bodies.get(body).map_or(&[][..], RigidBody::colliders) {
            self.colliders[collider].set_friction(friction);
            self.colliders[collider].set_friction_combine_rule(rule);
        }
    }

    /// Sees the colliders as they were at the last step.
    pub(crate) fn queries<'s>(&'s self, filter: QueryFilter<'s>) -> QueryPipeline<'s> {
        self.broad_phase.as_query_pipeline(self.narrow_phase.query_dispatcher(), self.bodies, self.colliders, filter)
    }

    pub(crate) fn is_fixed(&self, collider: ColliderHandle) -> bool {
        let is_fixed = |body| self.bodies.get(body).is_some_and(RigidBody::is_fixed);
        self.colliders.get(collider).is_some_and(|collider| collider.parent().is_none_or(is_fixed))
    }

    /// The contact pairs of a body, each with whether the body is the pair's first.
    pub(crate) fn pairs_of(&self, body: RigidBodyHandle) -> impl Iterator<Item = (&ContactPair, bool)> {
        let colliders = self.bodies.get(body).map_or(&[][..], RigidBody::colliders);
        colliders
            .iter()
            .flat_map(|&own| self.narrow_phase.contact_pairs_with(own).map(move |pair| (pair, pair.collider1 == own)))
    }

    /// What a body touched, or nearly did, at the last step.
    pub(crate) fn touches(&self, body: RigidBodyHandle) -> impl Iterator<Item = Touch> {
        self.pairs_of(body).flat_map(move |(pair, is_first)| {
            pair.solver_manifolds().iter().filter_map(move |manifold| {
                let contacts = manifold.data.solver_contacts.iter();
                let gap = |contact| {
                    let (first, second) = manifold.data.solver_contact_world_points(contact, self.bodies);
                    (second - first).dot(manifold.data.normal)
                };
                Some(Touch {
                    other: if is_first { pair.collider2 } else { pair.collider1 },
                    normal: if is_first { -manifold.data.normal } else { manifold.data.normal },
                    gap: contacts.clone().map(gap).reduce(f32::min)?,
                    measured_gap: contacts.map(|contact| contact.dist).reduce(f32::min)?,
                })
            })
        })
    }
}
