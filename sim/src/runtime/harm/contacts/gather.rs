//! Reads the step's contacts as hits, each with its share of the energy.

use crate::data::math::Vec3;
use crate::data::memory::List;
use crate::rules::building::{Group, Holder};
use crate::runtime::physics::{Motions, Physics};
use crate::runtime::site::Site;
use rapier3d::prelude::{ContactPair, RigidBodyHandle};

/// Contacts that close more slowly, in m/s, are resting, sliding or settling, and carry no energy.
const RESTING_SPEED: f32 = 1.0;
/// But a body of this many kilograms that runs into another building counts down to this speed.
const HUGE_MASS: f32 = 20_000.0;
const CREEPING_SPEED: f32 = 0.15;

/// One contact point on one of our colliders, in the world's space.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub group: Group,
    pub striker: Option<RigidBodyHandle>,
    /// The striker is something that moves, and is not debris.
    pub is_sharp: bool,
    pub at: Vec3,
    /// Into the group.
    pub direction: Vec3,
    pub closing_speed: f32,
    pub joules: f32,
}

/// The hits, in order of their groups.
pub fn hits(site: &Site, physics: &Physics, motions: &Motions) -> List<Hit> {
    let is_fast = |handle: RigidBodyHandle| {
        let Some(body) = physics.bodies.get(handle) else { return false };
        let least = if body.mass() >= HUGE_MASS { CREEPING_SPEED } else { RESTING_SPEED };
        motions.before(physics, Some(handle)).top_speed(body.mass_properties().max_extent()) > least / 2.0
    };
    let movers: List<RigidBodyHandle> = motions.awake().iter().copied().filter(|&body| is_fast(body)).collect();
    let mut indices: List<u32> = movers.iter().map(|body| body.into_raw_parts().0).collect();
    indices.sort_unstable();
    let is_mover = |body: RigidBodyHandle| indices.binary_search(&body.into_raw_parts().0).is_ok();
    let mut hits = List::new();
    for mover in movers {
        let first_hit = hits.len();
        for (pair, is_first) in physics.pairs_of(Some(mover)).filter(|(pair, _)| pair.has_any_active_contact()) {
            // Two movers meet twice, and the first of the pair speaks for both.
            let first = pair.solver_manifolds().first().and_then(|manifold| manifold.data.rigid_body1);
            if is_first || !first.is_some_and(is_mover) {
                read_pair(site, physics, motions, pair, &mut hits);
            }
        }
        // A kinematic body has no impulse to tell its contacts' shares by, so they share equally.
        if physics.bodies.get(mover).is_some_and(|body| body.is_kinematic()) {
            let is_unshared = |hit: &&mut Hit| hit.group.holder == Holder::Standing;
            let count = hits[first_hit..].iter_mut().filter(is_unshared).count() as f32;
            hits[first_hit..].iter_mut().filter(is_unshared).for_each(|hit| hit.joules /= count);
        }
    }
    let mut numbered: List<(usize, Hit)> = hits.into_iter().enumerate().collect();
    numbered.sort_unstable_by_key(|&(order, hit)| (hit.group, order));
    numbered.into_iter().map(|(_, hit)| hit).collect()
}

fn read_pair(site: &Site, physics: &Physics, motions: &Motions, pair: &ContactPair, hits: &mut List<Hit>) {
    let colliders = [pair.collider1, pair.collider2];
    let groups = colliders.map(|collider| site.owners.get(collider).map(|owner| owner.group));
    if groups == [None, None] {
        return;
    }
    let bodies = colliders.map(|collider| physics.colliders.get(collider).and_then(|collider| collider.parent()));
    let before = bodies.map(|body| motions.before(physics, body));
    let kinematic =
        bodies.iter().flatten().filter_map(|&body| physics.bodies.get(body)).find(|body| body.is_kinematic());
    let meets_standing = groups.iter().flatten().any(|group| group.holder == Holder::Standing);

    let is_huge = bodies.iter().any(|&body| physics.body(body).is_some_and(|body| body.mass() >= HUGE_MASS));
    let [first, second] = groups.map(|group| group.map(|group| group.building));
    let least_speed = if is_huge && meets_standing && first != second { CREEPING_SPEED } else { RESTING_SPEED };
    for manifold in pair.solver_manifolds() {
        let normal = manifold.data.normal;
        for contact in &manifold.data.solver_contacts {
            let ram = kinematic.filter(|_| meets_standing);
            let point = manifold.points.get(contact.contact_indices()[0] as usize);
            let impulse = point.map_or(0.0, |point| point.data.impulse) / (1.0 + manifold.data.restitution);
            if impulse == 0.0 && ram.is_none() {
                continue;
            }
            let (first, second) = manifold.data.solver_contact_world_points(contact, physics.bodies);
            let closing_speed = (before[0].at(first) - before[1].at(second)).dot(normal);
            if closing_speed < least_speed {
                continue;
            }
            // Half the impulse times the speed it removed is the energy of the effective mass.
            let impulse = ram.map_or(impulse, |body| body.mass() * closing_speed);
            let joules = impulse * closing_speed / 2.0;
            for (side, at, direction) in [(0, first, -normal), (1, second, normal)] {
                let other = 1 - side;
                if let Some(group) = groups[side].filter(|_| joules > 0.0) {
                    let is_sharp = groups[other].is_none() && !physics.is_fixed(colliders[other]);
                    hits.push(Hit { group, striker: bodies[other], is_sharp, at, direction, closing_speed, joules });
                }
            }
        }
    }
}
