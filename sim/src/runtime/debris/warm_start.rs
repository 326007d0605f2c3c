//! Has rapier forget the contact impulses that would throw a body.
//!
//! rapier starts each step from the impulses that ended the last, and corrects them only a little. Under a crash or in a
//! wedge they grow large, and they go on pushing after the crash is over, or after what they pushed against has gone.

use super::island::Island;
use super::{Debris, ground, jam, overlap};
use crate::data::id::IslandId;
use crate::data::math::{Vec3, squared};
use crate::data::memory::Allocation;
use crate::runtime::physics::Physics;
use crate::runtime::physics::contacts::{Contact, Contacts};
use crate::runtime::world::World;
use rapier3d::prelude::{ColliderHandle, ContactPair, RigidBody, RigidBodyHandle};

/// Impulses are forgotten if they would give a body the energy of this speed, in m/s.
/// With less, the blocks of a loaded pile would lose theirs in step after step, which is slow and makes the pile soft.
const THROWING_SPEED: f32 = 3.0;
/// An island is strained if what the solver leaves of its impulses, taken all one way, is this share of what throws it.
/// Friction and spin can make up the rest.
const STRAINING_SHARE: f32 = 0.4;
/// The solver leaves at least this share of a push uncorrected, and more if it comes through a body that is light.
const UNCORRECTED: f32 = 0.125;
/// Where a crash has driven two bodies this many metres into each other, the solver may correct nothing.
const OVERRUN_DEPTH: f32 = 0.05;

/// Returns how much one step must add to a speed to throw a body. A fast one gains the same energy from less.
fn throwing_gain(physics: &Physics, speed: f32) -> f32 {
    // A step under a sixtieth of a second gives less, but the push lasts for more steps.
    ((squared(speed) + squared(THROWING_SPEED)).sqrt() - speed) * (physics.step_secs() * 60.0).min(1.0)
}

/// Returns the share of a push on an island that the solver leaves uncorrected, because the other body gives way.
fn share_through(physics: &Physics, island: &Island, other: Option<RigidBodyHandle>) -> f32 {
    let other = physics.body(other).filter(|other| other.is_dynamic());
    other.map_or(0.0, |other| squared(island.mass / (island.mass + other.mass())))
}

/// Notes which islands are strained. Unless `are_all_read`, the contacts of slow ones are missing.
pub fn note_strain(debris: &mut Debris, physics: &Physics, contacts: &Contacts, are_all_read: bool) {
    for &id in &debris.live {
        let island = &mut debris.islands[id];
        let left = |(patch, side): (&[Contact], usize)| {
            let share = share_through(physics, island, patch[0].bodies[1 - side]);
            patch.iter().map(|contact| contact.lingering).sum::<f32>() * share.max(UNCORRECTED)
        };
        let impulse: f32 = contacts.patches_on(island.body).map(left).sum();
        let throws = || island.mass * throwing_gain(physics, island.motion.linear.length());
        let is_strained = impulse > 0.0 && impulse > throws() * STRAINING_SHARE;
        island.is_strained = is_strained || (island.is_strained && !are_all_read);
    }
}

/// Call it after every other change to the bodies, just before rapier's step.
pub fn forget_stale(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    let _allocating = Allocation::Rapier.begin();
    let mut open: Vec<IslandId> = std::mem::take(&mut debris.scratch.phase);
    open.extend(debris.live().filter(|(_, island)| island.is_strained).map(|(id, _)| id));
    while let Some(id) = open.pop() {
        let island = &debris.islands[id];
        // New contacts would wake a sleeper, and its whole pile.
        let is_thrown = |body: &&RigidBody| !body.is_sleeping() && would_throw(physics, island, body);
        let Some(body) = physics.body(island.body).filter(is_thrown) else { continue };
        let mut loaded = Vec::new();
        for push in pushes_on(physics, body) {
            let other = ground::island_id_of(debris, &world.colliders, push.other);
            // What it pressed against is about to lose one side of its load.
            open.extend(other.filter(|other| debris.islands[*other].pool.is_some() && !open.contains(other)));
            loaded.push(push.own);
        }
        loaded.dedup();
        loaded.into_iter().for_each(|collider| world.colliders.renew(physics, collider));
    }
    debris.scratch.phase = open;
}

/// What one pair of colliders will give a body over the coming step, if the solver corrects nothing.
struct Push {
    own: ColliderHandle,
    other: ColliderHandle,
    linear: Vec3,
    angular: Vec3,
    /// How many metres the two overlap.
    depth: f32,
}

fn pushes_on<'a>(physics: &'a Physics, body: &'a RigidBody) -> impl Iterator<Item = Push> + 'a {
    let substeps = physics.integration_parameters.num_solver_iterations as f32;
    let push = move |own: ColliderHandle, pair: &ContactPair| {
        let is_first = pair.collider1 == own;
        let other = if is_first { pair.collider2 } else { pair.collider1 };
        let (mut linear, mut angular, mut depth) = (Vec3::ZERO, Vec3::ZERO, 0.0_f32);
        for manifold in pair.solver_manifolds() {
            let contacts = &manifold.data.solver_contacts;
            for contact in contacts {
                let Some(point) = manifold.points.get(contact.contact_indices()[0] as usize) else { continue };
                let (first, second) = manifold.data.solver_contact_world_points(contact, physics.bodies);
                depth = depth.max((first - second).dot(manifold.data.normal));
                // Each point holds the friction of its whole manifold.
                let friction = point.data.warmstart_tangent_world / contacts.len() as f32;
                let on_first = (friction - manifold.data.normal * point.data.warmstart_impulse) * substeps;
                let (impulse, arm) =
                    if is_first { (on_first, point.data.solver_dp1) } else { (-on_first, point.data.solver_dp2) };
                linear += impulse;
                angular += arm.cross(impulse);
            }
        }
        (linear != Vec3::ZERO && physics.is_present(other)).then_some(Push { own, other, linear, angular, depth })
    };
    let pairs_of = move |&own| physics.narrow_phase.contact_pairs_with(own).filter_map(move |pair| push(own, pair));
    body.colliders().iter().flat_map(pairs_of)
}

fn would_throw(physics: &Physics, island: &Island, body: &RigidBody) -> bool {
    let (mut linear, mut angular, mut through_bodies) = (Vec3::ZERO, Vec3::ZERO, 0.0);
    let mut is_pushed_hard = false;
    for push in pushes_on(physics, body) {
        linear += push.linear;
        angular += push.angular;
        let share = share_through(physics, island, physics.colliders[push.other].parent());
        let is_hard = push.linear.length() > island.mass * THROWING_SPEED;
        let is_overrun = share > 0.0 && is_hard && push.depth > OVERRUN_DEPTH;
        is_pushed_hard |= is_hard;
        through_bodies += push.linear.length() * if is_overrun { 1.0 } else { share };
    }
    // In a jam the impulses grow from step to step, and they cancel only until one of their normals turns.
    let is_caught =
        || jam::is_squeezed(physics, island, overlap::DEPTH) || jam::is_hooked(physics, island, overlap::DEPTH);
    if is_pushed_hard && is_caught() {
        return true;
    }
    let left = (through_bodies / linear.length().max(f32::EPSILON)).clamp(UNCORRECTED, 1.0);
    let (mass, linear, angular) = (body.mass_properties(), linear * left, angular * left);
    let (spin, more_spin) = (body.angvel(), mass.effective_world_inv_inertia * angular);
    let speed = |linvel: Vec3, spin: Vec3| {
        (linvel.length_squared() + spin.dot(mass.effective_angular_inertia() * spin) / island.mass).sqrt()
    };
    let before = speed(body.linvel(), spin);
    speed(body.linvel() + linear / island.mass, spin + more_spin) - before > throwing_gain(physics, before)
}
