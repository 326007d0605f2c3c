//! Reads the forces of the last step's contacts.

use super::Physics;
use crate::data::math::Vec3;
use rapier3d::prelude::{ColliderHandle, ContactPair, RigidBodyHandle};

/// Each contact of a body that is harder than `least` newtons, as the two colliders (its own first), the point and the
/// force on the body.
pub fn contact_forces(
    physics: &Physics,
    body: Option<RigidBodyHandle>,
    least: f32,
) -> impl Iterator<Item = ([ColliderHandle; 2], Vec3, Vec3)> {
    physics.pairs_of(body).flat_map(move |(pair, is_first)| forces_in(physics, pair, is_first, least))
}

/// The same for one pair of colliders.
pub fn forces_in(
    physics: &Physics,
    pair: &ContactPair,
    is_first: bool,
    least: f32,
) -> impl Iterator<Item = ([ColliderHandle; 2], Vec3, Vec3)> {
    let (colliders, sign) =
        if is_first { ([pair.collider1, pair.collider2], -1.0) } else { ([pair.collider2, pair.collider1], 1.0) };
    pair.solver_manifolds().iter().flat_map(move |manifold| {
        manifold.data.solver_contacts.iter().filter_map(move |contact| {
            let force = manifold.points.get(contact.contact_indices()[0] as usize)?.data.impulse / physics.step_secs();
            (force > least).then(|| {
                let (first, second) = manifold.data.solver_contact_world_points(contact, physics.bodies);
                (colliders, first.midpoint(second), manifold.data.normal * (sign * force))
            })
        })
    })
}
