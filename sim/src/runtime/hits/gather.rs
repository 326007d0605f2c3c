//! Reads the step's contacts as hits, each with its share of the energy.

use super::crushing;
use super::ramming::Stop;
use crate::data::math::Vec3;
use crate::rules::building::Group;
use crate::rules::building::state::Holder;
use crate::runtime::debris::{Debris, ground};
use crate::runtime::loads::loose;
use crate::runtime::physics::Physics;
use crate::runtime::physics::contacts::{Contact, Contacts};
use crate::runtime::physics::motion::Motions;
use crate::runtime::world::World;
use rapier3d::prelude::RigidBodyHandle;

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
    /// The most joules that do damage at this one point.
    pub most_joules: f32,
    /// How many hits were found before this one.
    order: usize,
}

/// A buffer that is reused from step to step.
#[derive(Clone, Default)]
pub struct Hits(Vec<Hit>);

impl Hits {
    /// Takes the memory for this many bodies, unless it has been taken.
    pub fn reserve(&mut self, bodies: usize) {
        self.0.clear();
        self.0.reserve(bodies * HITS_PER_BODY);
    }

    /// Returns the hits of the last step on what no set piece moves, in order of their groups.
    pub fn gather(
        &mut self,
        debris: &Debris,
        world: &World,
        physics: &Physics,
        (motions, contacts): (&Motions, &Contacts),
        stops: &[Stop],
    ) -> &[Hit] {
        let hits = &mut self.0;
        hits.clear();
        for pair in contacts.all().chunk_by(|a, b| a.colliders == b.colliders) {
            read_pair(world, physics, motions, pair, hits);
        }
        // A kinematic body has no impulse to tell its contacts' shares by, so they share equally.
        for &ram in motions.awake().iter().filter(|&&body| motions.is_kinematic(body)) {
            let is_its_own = |hit: &&mut Hit| hit.group.holder == Holder::Standing && hit.striker == Some(ram);
            let count = hits.iter_mut().filter(is_its_own).count() as f32;
            hits.iter_mut().filter(is_its_own).for_each(|hit| hit.joules /= count);
        }
        for stop in stops {
            let own = hits.iter_mut().filter(|hit| hit.striker == Some(stop.body) && hit.group == stop.group);
            own.for_each(|hit| hit.most_joules = hit.most_joules.min(stop.joules));
        }
        hits.retain(|hit| !debris.is_scripted(&world.buildings, hit.group));
        // A stable sort would allocate.
        hits.sort_unstable_by_key(|hit| (hit.group, hit.order));
        hits
    }
}

/// Returns whether a body's contacts can break anything: it is the game's, is fast, or is large enough to crush or snap.
pub fn can_do_damage(
    debris: &Debris,
    world: &World,
    physics: &Physics,
    motions: &Motions,
    body: RigidBodyHandle,
) -> bool {
    let collider = physics.bodies.get(body).and_then(|body| body.colliders().first());
    collider.and_then(|&collider| ground::island_of(debris, &world.colliders, collider)).is_none_or(|island| {
        let is_large = island.radius >= loose::LEAST_RADIUS || crushing::is_heavy(island, world);
        is_large || motions.before(Some(body)).top_speed(island.radius) > RESTING_SPEED / 2.0
    })
}

fn read_pair(world: &World, physics: &Physics, motions: &Motions, contacts: &[Contact], hits: &mut Vec<Hit>) {
    let Contact { colliders, bodies, .. } = contacts[0];
    let before = bodies.map(|body| motions.before(body));
    for &Contact { points: [first, second], normal, impulse, restitution, .. } in contacts {
        let closing_speed = (before[0].at(first) - before[1].at(second)).dot(normal);
        if closing_speed < CREEPING_SPEED {
            continue;
        }
        let groups = colliders.map(|collider| world.colliders.get(collider).map(|owner| owner.group));
        let meets_standing = groups.iter().flatten().any(|group| group.holder == Holder::Standing);
        let [own, other] = groups.map(|group| group.map(|group| group.building));
        let is_huge = || bodies.iter().any(|&body| physics.body(body).is_some_and(|body| body.mass() >= HUGE_MASS));
        if closing_speed < RESTING_SPEED && !(meets_standing && own != other && is_huge()) {
            continue;
        }
        let ram = bodies.into_iter().flatten().find(|&body| meets_standing && motions.is_kinematic(body));
        // Half the impulse times the speed it removed is the energy of the effective mass.
        let impulse = physics.body(ram).map_or(impulse / (1.0 + restitution), |body| body.mass() * closing_speed);
        let joules = impulse * closing_speed / 2.0;
        for (side, at, direction) in [(0, first, -normal), (1, second, normal)] {
            let other = 1 - side;
            if let Some(group) = groups[side].filter(|_| joules > 0.0) {
                let is_sharp = groups[other].is_none() && !physics.is_fixed(colliders[other]);
                let (striker, most_joules, order) = (bodies[other], joules, hits.len());
                hits.push(Hit { group, striker, is_sharp, at, direction, closing_speed, joules, most_joules, order });
            }
        }
    }
}
