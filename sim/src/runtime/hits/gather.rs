//! Reads the step's contacts as hits, each with its share of the energy.

use crate::data::math::Vec3;
use crate::rules::building::Group;
use crate::rules::building::state::Holder;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::physics::motion::Motions;
use crate::runtime::world::World;
use rapier3d::prelude::{ContactPair, RigidBodyHandle};

/// Contacts that close more slowly, in m/s, are resting, sliding or settling, and carry no energy.
pub const RESTING_SPEED: f32 = 1.0;
/// A body of this many kilograms that runs into another building counts down to this speed.
const HUGE_MASS: f32 = 20_000.0;
const CREEPING_SPEED: f32 = 0.15;
/// A crash seldom has more contact points than this for each body.
const HITS_PER_BODY: usize = 8;

/// One contact point on one of our colliders, in the world's space.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub group: Group,
    pub striker: Option<RigidBodyHandle>,
    /// The striker is something that moves, and is not debris.
    pub is_sharp: bool,
    pub at: Vec3,
    /// The direction points into the group.
    pub direction: Vec3,
    pub closing_speed: f32,
    pub joules: f32,
    /// How many hits were found before this one.
    order: usize,
}

/// Buffers that are reused from step to step.
#[derive(Clone, Default)]
pub struct Contacts {
    /// The indices of the bodies that are fast enough to do damage, in order.
    movers: Vec<u32>,
    hits: Vec<Hit>,
}

impl Contacts {
    /// Takes the memory for this many bodies, unless it has been taken.
    pub fn reserve(&mut self, bodies: usize) {
        self.movers.clear();
        self.hits.clear();
        self.movers.reserve(bodies * 2);
        self.hits.reserve(bodies * HITS_PER_BODY);
    }

    /// Returns the hits of the last step on what no set piece moves, in order of their groups.
    pub fn gather(&mut self, debris: &Debris, world: &World, physics: &Physics, motions: &Motions) -> &[Hit] {
        let is_fast = |handle: &&RigidBodyHandle| {
            let Some(body) = physics.bodies.get(**handle) else { return false };
            let least = if body.mass() >= HUGE_MASS { CREEPING_SPEED } else { RESTING_SPEED };
            motions.before(physics, Some(**handle)).top_speed(body.mass_properties().max_extent()) > least / 2.0
        };
        let Self { movers, hits } = self;
        movers.clear();
        hits.clear();
        movers.extend(motions.awake().iter().filter(is_fast).map(|body| body.into_raw_parts().0));
        movers.sort_unstable();
        let is_mover = |body: RigidBodyHandle| movers.binary_search(&body.into_raw_parts().0).is_ok();
        for &mover in motions.awake().iter().filter(|&&body| is_mover(body)) {
            let first_hit = hits.len();
            for (pair, is_first) in physics.pairs_of(Some(mover)).filter(|(pair, _)| pair.has_any_active_contact()) {
                // Two movers meet twice, and the first of the pair speaks for both.
                let first = pair.solver_manifolds().first().and_then(|manifold| manifold.data.rigid_body1);
                if is_first || !first.is_some_and(is_mover) {
                    read_pair(world, physics, motions, pair, hits);
                }
            }
            // A kinematic body has no impulse to tell its contacts' shares by, so they share equally.
            if physics.bodies.get(mover).is_some_and(|body| body.is_kinematic()) {
                let is_unshared = |hit: &&mut Hit| hit.group.holder == Holder::Standing;
                let count = hits[first_hit..].iter_mut().filter(is_unshared).count() as f32;
                hits[first_hit..].iter_mut().filter(is_unshared).for_each(|hit| hit.joules /= count);
            }
        }
        hits.retain(|hit| !debris.is_scripted(&world.buildings, hit.group));
        // A stable sort would allocate.
        hits.sort_unstable_by_key(|hit| (hit.group, hit.order));
        hits
    }
}

fn read_pair(world: &World, physics: &Physics, motions: &Motions, pair: &ContactPair, hits: &mut Vec<Hit>) {
    let colliders = [pair.collider1, pair.collider2];
    let groups = colliders.map(|collider| world.colliders.get(collider).map(|owner| owner.group));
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
                    let (striker, order) = (bodies[other], hits.len());
                    hits.push(Hit { group, striker, is_sharp, at, direction, closing_speed, joules, order });
                }
            }
        }
    }
}
