//! Pieces that rapier's solver flings with energy that nothing gave them.
//!
//! It happens where bodies interlock, or where a light one is pinched under a heavy one: opposed contacts build up
//! great impulses, and then one side lets go.

use super::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::physics::motion::Motions;
use rapier3d::prelude::{RigidBody, RigidBodyHandle};

/// A body that gains this many joules a kilogram in one step was flung. From rest, that is 1 m/s.
const FLUNG_GAIN: f32 = 0.5;
/// Bodies may gain this many joules a kilogram by being lifted out of overlaps.
const LIFT_GAIN: f32 = 0.25;

/// Finds the bodies that touch one of ours, however indirectly.
#[derive(Clone, Default)]
pub struct Heap {
    /// All of our bodies, in order of handle.
    ours: Vec<RigidBodyHandle>,
    is_seen: Vec<bool>,
    members: Vec<RigidBodyHandle>,
}

/// Takes back from flung bodies what they, and all that they touch, have gained in sum.
pub fn calm(
    debris: &mut Debris,
    physics: &mut Physics,
    motions: &Motions,
    balls: impl Iterator<Item = RigidBodyHandle> + Clone,
) {
    let bodies = debris.live.iter().filter_map(|&id| debris.islands[id].body).chain(balls);
    // Debris as a whole loses energy in nearly every step, and this spares those steps the search.
    if surplus(physics, motions, bodies.clone().filter(|&body| motions.was_awake(body))) <= 0.0 {
        return;
    }
    let heap = &mut debris.scratch.heap;
    heap.ours.extend(bodies);
    heap.ours.sort_unstable_by_key(|body| body.into_raw_parts());
    heap.is_seen.resize(heap.ours.len(), false);
    for place in 0..heap.ours.len() {
        if !heap.is_seen[place]
            && flung_with(physics, motions, heap.ours[place]).is_some()
            && heap.gather(physics, place)
        {
            take_back_surplus(physics, motions, &heap.members);
        }
        heap.members.clear();
    }
    heap.ours.clear();
    heap.is_seen.clear();
}

fn surplus(physics: &Physics, motions: &Motions, bodies: impl Iterator<Item = RigidBodyHandle>) -> f32 {
    let of_one = |body| Some(motions.energy_gained(physics, body)? - physics.bodies[body].mass() * LIFT_GAIN);
    bodies.filter_map(of_one).sum()
}

/// The joules that a body gained, if it was flung.
fn flung_with(physics: &Physics, motions: &Motions, body: RigidBodyHandle) -> Option<f32> {
    motions.energy_gained(physics, body).filter(|&gained| gained > physics.bodies[body].mass() * FLUNG_GAIN)
}

impl Heap {
    pub fn reserve(&mut self, bodies: usize) {
        self.ours.reserve(bodies);
        self.is_seen.reserve(bodies);
        self.members.reserve(bodies);
    }

    /// Gathers the heap around one of our bodies, and returns whether the game can bring no energy to it.
    fn gather(&mut self, physics: &Physics, first: usize) -> bool {
        self.members.push(self.ours[first]);
        self.is_seen[first] = true;
        let mut is_closed = true;
        let mut next = 0;
        while let Some(&member) = self.members.get(next) {
            is_closed &= !is_driven(physics, member);
            let loose = physics.touches(Some(member)).filter(|touch| !physics.is_fixed(touch.other));
            for other in loose.filter_map(|touch| physics.colliders.get(touch.other)?.parent()) {
                match self.ours.binary_search_by_key(&other.into_raw_parts(), |body| body.into_raw_parts()) {
                    Ok(place) if self.is_seen[place] => {}
                    Ok(place) => {
                        self.is_seen[place] = true;
                        self.members.push(other);
                    }
                    Err(_) => is_closed = false,
                }
            }
            next += 1;
        }
        is_closed
    }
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
