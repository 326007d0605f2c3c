//! Pieces that rapier's solver flings with energy that nothing gave them.
//!
//! It happens where bodies interlock, or where a light one is pinched under a heavy one: opposed contacts build up
//! great impulses, and then one side lets go.

use crate::data::memory::List;
use crate::runtime::physics::{Motions, Physics};
use crate::runtime::site::Site;
use rapier3d::prelude::{RigidBody, RigidBodyHandle};

/// A body that gains this many joules a kilogram in one step was flung. From rest, that is 1 m/s.
const FLUNG_GAIN: f32 = 0.5;
/// Bodies may gain this many joules a kilogram by being lifted out of overlaps.
const LIFT_GAIN: f32 = 0.25;

/// Takes back from flung bodies what they, and all that they touch, have gained in sum.
pub(crate) fn calm(
    site: &Site,
    physics: &mut Physics,
    motions: &Motions,
    balls: impl Iterator<Item = RigidBodyHandle>,
) {
    let mut ours: List<_> = site.debris.live().filter_map(|(_, island)| island.body).chain(balls).collect();
    // Debris as a whole loses energy in nearly every step, and this spares those steps the search.
    if surplus(physics, motions, ours.iter().copied().filter(|&body| motions.was_awake(body))) <= 0.0 {
        return;
    }
    ours.sort_unstable_by_key(|body| body.into_raw_parts());
    let mut is_seen: List<bool> = ours.iter().map(|_| false).collect();
    for place in 0..ours.len() {
        if !is_seen[place]
            && flung_with(physics, motions, ours[place]).is_some()
            && let Some(heap) = closed_heap(physics, &ours, &mut is_seen, place)
        {
            take_back_surplus(physics, motions, &heap);
        }
    }
}

fn surplus(physics: &Physics, motions: &Motions, bodies: impl Iterator<Item = RigidBodyHandle>) -> f32 {
    let of_one = |body| Some(motions.energy_gained(physics, body)? - physics.bodies[body].mass() * LIFT_GAIN);
    bodies.filter_map(of_one).sum()
}

/// The joules that it gained, if it was flung.
fn flung_with(physics: &Physics, motions: &Motions, body: RigidBodyHandle) -> Option<f32> {
    motions.energy_gained(physics, body).filter(|&gained| gained > physics.bodies[body].mass() * FLUNG_GAIN)
}

/// One of our sorted bodies and all that touch it, however indirectly, unless the game can bring energy to them.
fn closed_heap(
    physics: &Physics,
    ours: &[RigidBodyHandle],
    is_seen: &mut [bool],
    first: usize,
) -> Option<List<RigidBodyHandle>> {
    let (mut heap, mut next, mut is_closed) = (List::from([ours[first]]), 0, true);
    is_seen[first] = true;
    while let Some(&member) = heap.get(next) {
        is_closed &= !is_driven(physics, member);
        let loose = physics.touches(Some(member)).filter(|touch| !physics.is_fixed(touch.other));
        for other in loose.filter_map(|touch| physics.colliders.get(touch.other)?.parent()) {
            match ours.binary_search_by_key(&other.into_raw_parts(), |body| body.into_raw_parts()) {
                Ok(place) if !std::mem::replace(&mut is_seen[place], true) => heap.push(other),
                Ok(_) => {}
                Err(_) => is_closed = false,
            }
        }
        next += 1;
    }
    is_closed.then_some(heap)
}

fn is_driven(physics: &Physics, handle: RigidBodyHandle) -> bool {
    let is_pushed = |body: &RigidBody| {
        !body.is_dynamic()
            || body.gravity_scale() != 1.0
            || body.user_force().length_squared() + body.user_torque().length_squared() > 0.0
    };
    physics.bodies.get(handle).is_none_or(is_pushed)
        || physics.impulse_joints.attached_joints(handle).next().is_some()
        || physics.multibody_joints.rigid_body_link(handle).is_some()
}

fn take_back_surplus(physics: &mut Physics, motions: &Motions, heap: &[RigidBodyHandle]) {
    let surplus = surplus(physics, motions, heap.iter().copied());
    if surplus <= 0.0 {
        return;
    }
    let share = (surplus / heap.iter().filter_map(|&body| flung_with(physics, motions, body)).sum::<f32>()).min(1.0);
    for &body in heap {
        let Some(gained) = flung_with(physics, motions, body) else { continue };
        physics.change_body(Some(body), |body| {
            let kept = (1.0 - gained * share / body.kinetic_energy()).max(0.0).sqrt();
            body.set_linvel(body.linvel() * kept, false);
            body.set_angvel(body.angvel() * kept, false);
        });
    }
}
