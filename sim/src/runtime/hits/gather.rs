//! Reads the step's contacts as hits, each with its share of the energy.

use crate::data::motion::Motion;
use crate::data::memory::Allocation;
use crate::data::math::Vec3;
use crate::rules::building::Group;
use crate::rules::building::state::Holder;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::physics::motion::Motions;
use crate::runtime::world::World;
use rapier3d::prelude::{ColliderHandle, ContactManifold, RigidBodyHandle};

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

#[derive(Clone, Copy, Default)]
struct Awake {
    before: Motion,
    mass: f32,
    is_kinematic: bool,
    /// It is fast enough to do damage.
    is_mover: bool,
}

fn index_of(body: RigidBodyHandle) -> usize {
    body.into_raw_parts().0 as usize
}

/// Buffers that are reused from step to step.
#[derive(Clone, Default)]
pub struct Contacts {
    /// What the contacts need to know of each awake body, by its index. rapier's own bodies are slow to look up.
    bodies: Vec<Option<Awake>>,
    hits: Vec<Hit>,
}

impl Contacts {
    /// Takes the memory for this many bodies, unless it has been taken.
    pub fn reserve(&mut self, bodies: usize) {
        self.hits.clear();
        self.hits.reserve(bodies * HITS_PER_BODY);
    }

    /// Returns the hits of the last step on what no set piece moves, in order of their groups.
    pub fn gather(&mut self, debris: &Debris, world: &World, physics: &Physics, motions: &Motions) -> &[Hit] {
        let Self { bodies, hits } = self;
        hits.clear();
        for &handle in motions.awake() {
            let Some(body) = physics.bodies.get(handle) else { continue };
            let (before, mass) = (motions.before(physics, Some(handle)), body.mass());
            let least = if mass >= HUGE_MASS { CREEPING_SPEED } else { RESTING_SPEED };
            let is_mover = before.top_speed(body.mass_properties().max_extent()) > least / 2.0;
            if bodies.len() <= index_of(handle) {
                // It grows with rapier's own table of bodies.
                Allocation::Rapier.during(|| bodies.resize(index_of(handle) + 1, None));
            }
            bodies[index_of(handle)] = Some(Awake { before, mass, is_kinematic: body.is_kinematic(), is_mover });
        }
        let awake = |body: Option<RigidBodyHandle>| *bodies.get(index_of(body?))?;
        for &mover in motions.awake() {
            let Some(own) = awake(Some(mover)).filter(|own| own.is_mover) else { continue };
            let first_hit = hits.len();
            physics.pairs_of(Some(mover)).for_each(|(pair, is_first)| {
                for manifold in pair.solver_manifolds().iter().filter(|own| !own.data.solver_contacts.is_empty()) {
                    let both = [manifold.data.rigid_body1, manifold.data.rigid_body2].map(awake);
                    // Two movers meet twice, and the first of the pair speaks for both.
                    if is_first || !both[0].is_some_and(|first| first.is_mover) {
                        read_manifold(world, physics, [pair.collider1, pair.collider2], manifold, both, hits);
                    }
                }
            });
            // A kinematic body has no impulse to tell its contacts' shares by, so they share equally.
            if own.is_kinematic {
                let is_unshared = |hit: &&mut Hit| hit.group.holder == Holder::Standing;
                let count = hits[first_hit..].iter_mut().filter(is_unshared).count() as f32;
                hits[first_hit..].iter_mut().filter(is_unshared).for_each(|hit| hit.joules /= count);
            }
        }
        for &handle in motions.awake() {
            bodies.get_mut(index_of(handle)).map(Option::take);
        }
        hits.retain(|hit| !debris.is_scripted(&world.buildings, hit.group));
        // A stable sort would allocate.
        hits.sort_unstable_by_key(|hit| (hit.group, hit.order));
        hits
    }
}

fn read_manifold(
    world: &World,
    physics: &Physics,
    colliders: [ColliderHandle; 2],
    manifold: &ContactManifold,
    awake: [Option<Awake>; 2],
    hits: &mut Vec<Hit>,
) {
    let kinematic = awake.iter().flatten().find(|body| body.is_kinematic);
    let is_huge = awake.iter().flatten().any(|body| body.mass >= HUGE_MASS);
    let (normal, before) = (manifold.data.normal, awake.map(|body| body.unwrap_or_default().before));
    for contact in &manifold.data.solver_contacts {
        let point = manifold.points.get(contact.contact_indices()[0] as usize);
        let impulse = point.map_or(0.0, |point| point.data.impulse) / (1.0 + manifold.data.restitution);
        if impulse == 0.0 && kinematic.is_none() {
            continue;
        }
        let (first, second) = manifold.data.solver_contact_world_points(contact, physics.bodies);
        let closing_speed = (before[0].at(first) - before[1].at(second)).dot(normal);
        if closing_speed < if is_huge { CREEPING_SPEED } else { RESTING_SPEED } {
            continue;
        }
        let groups = colliders.map(|collider| world.colliders.get(collider).map(|owner| owner.group));
        let meets_standing = groups.iter().flatten().any(|group| group.holder == Holder::Standing);
        let [own, other] = groups.map(|group| group.map(|group| group.building));
        if closing_speed < RESTING_SPEED && !(meets_standing && own != other) {
            continue;
        }
        // Half the impulse times the speed it removed is the energy of the effective mass.
        let impulse = kinematic.filter(|_| meets_standing).map_or(impulse, |body| body.mass * closing_speed);
        let (joules, bodies) = (impulse * closing_speed / 2.0, [manifold.data.rigid_body1, manifold.data.rigid_body2]);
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
