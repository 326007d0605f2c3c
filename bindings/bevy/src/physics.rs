//! Lends `bevy_rapier3d`'s world to the simulation.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use topple_sim::Physics;

/// The default rapier context, for the calls on [`Topple`](crate::Topple) that take the physics.
///
/// ```
/// # use bevy::prelude::*;
/// # use topple_bevy::{Spawned, Topple, TopplePhysics};
/// fn rebuild(mut topple: ResMut<Topple>, mut physics: TopplePhysics, buildings: Query<&Spawned>) {
///     for building in &buildings {
///         topple.reset(physics.lend(), building.id());
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct TopplePhysics<'w, 's> {
    context: Single<
        'w,
        's,
        (
            &'static RapierConfiguration,
            &'static mut RapierContextSimulation,
            &'static mut RapierRigidBodySet,
            &'static mut RapierContextColliders,
            &'static mut RapierContextJoints,
        ),
        With<DefaultRapierContext>,
    >,
}

impl TopplePhysics<'_, '_> {
    /// Borrows rapier's sets for one call.
    pub fn lend(&mut self) -> Physics<'_> {
        let (configuration, simulation, bodies, colliders, joints) = &mut *self.context;
        let (simulation, bodies, joints) = (&mut **simulation, &mut **bodies, &mut **joints);
        Physics {
            gravity: configuration.gravity,
            integration_parameters: &simulation.integration_parameters,
            islands: &mut simulation.islands,
            broad_phase: &simulation.broad_phase,
            narrow_phase: &simulation.narrow_phase,
            bodies: &mut bodies.bodies,
            colliders: &mut colliders.colliders,
            impulse_joints: &mut joints.impulse_joints,
            multibody_joints: &mut joints.multibody_joints,
            soft_bodies: &mut bodies.soft_bodies,
        }
    }
}
