//! The game's own bodies that move, as they are about to enter a step.

use super::projectiles::Projectiles;
use super::ramming::Stop;
use super::{grinding, ramming, waking};
use crate::data::geometry::PlacedShape;
use crate::data::math::Vec3;
use crate::data::memory::Allocation;
use crate::data::motion::Motion;
use crate::data::time::Time;
use crate::runtime::debris::Debris;
use crate::runtime::hinges::latches;
use crate::runtime::physics::Physics;
use crate::runtime::probe;
use crate::runtime::world::World;
use rapier3d::prelude::{ColliderHandle, InteractionGroups, RigidBody, RigidBodyHandle, RigidBodyType};

/// A body that is slower than this, in m/s, is at rest.
const LEAST_SPEED: f32 = 0.05;
/// A stalled vehicle has only the speed that one step gives it, so in short steps this many m/s² are enough.
const LEAST_ACCELERATION: f32 = 3.0;
/// A parked body twitches at up to this speed, in m/s, and for up to this many seconds, when the rubble under it changes.
const TWITCHING_SPEED: f32 = 0.3;
const TWITCHING_SECS: f32 = 0.1;
/// rapier starts to brake a body before it touches, so a sweep looks this many metres farther than the step goes.
pub const LOOK_AHEAD: f32 = 0.05;

/// One solid collider of a body of the game's.
pub struct Mover {
    pub body: RigidBodyHandle,
    pub shape: PlacedShape,
    pub groups: InteractionGroups,
    /// The mass is the whole body's, and the velocity the collider's own.
    pub mass: f32,
    pub velocity: Vec3,
    pub is_kinematic: bool,
}

impl Mover {
    pub fn of(physics: &Physics, collider: ColliderHandle) -> Option<Self> {
        let collider = physics.colliders.get(collider).filter(|own| own.is_enabled() && !own.is_sensor())?;
        let body = physics.bodies.get(collider.parent()?)?;
        // The game may have moved the body since rapier last placed its colliders.
        let pose = *body.position() * *collider.position_wrt_parent()?;
        let velocity = if body.body_type() == RigidBodyType::KinematicPositionBased {
            let next = *body.next_position() * *collider.position_wrt_parent()?;
            (next.translation - pose.translation) / physics.step_secs()
        } else {
            Motion::of(body).at(pose.translation)
        };
        let is_solid = collider.solver_groups().test(InteractionGroups::all());
        let least_speed = LEAST_SPEED.min(LEAST_ACCELERATION * physics.step_secs());
        (is_solid && velocity.is_finite() && velocity.length() > least_speed).then_some(Self {
            body: collider.parent()?,
            shape: (pose, collider.shared_shape().clone()),
            groups: collider.collision_groups(),
            mass: body.mass(),
            velocity,
            is_kinematic: body.is_kinematic(),
        })
    }

    /// Returns where the coming step takes it, and `extra` metres more.
    pub fn path(&self, physics: &Physics, extra: f32) -> Vec3 {
        self.velocity * physics.step_secs() + self.velocity.normalize() * extra
    }
}

#[derive(Clone, Default)]
pub struct Movers {
    /// A buffer for their colliders.
    colliders: Vec<ColliderHandle>,
    /// Those that the coming step will stop against a building.
    pub stops: Vec<Stop>,
    /// The colliders of heavy bodies that are moving, and when each began to.
    underway: Vec<(ColliderHandle, Time)>,
    /// How many bodies the world had when the last step ended.
    known_bodies: usize,
}

impl Movers {
    pub fn note_step_end(&mut self, physics: &Physics) {
        self.known_bodies = physics.bodies.len();
    }

    /// Lists the game's colliders that may move. Call it before Topple adds or removes any body in the step.
    pub fn find(&mut self, world: &World, physics: &Physics, projectiles: &Projectiles) {
        let mut add = |handle: RigidBodyHandle, body: &RigidBody| {
            let is_ours = body.colliders().first().is_some_and(|&collider| world.colliders.is_ours(collider));
            if !is_ours && !body.is_fixed() && body.is_enabled() && projectiles.iter().all(|ball| ball.body != handle) {
                self.colliders.extend(body.colliders());
            }
        };
        // rapier lists a new body as active only after its first step.
        if physics.bodies.len() != self.known_bodies {
            physics.bodies.iter().for_each(|(handle, body)| add(handle, body));
        } else {
            let active = physics.islands.active_bodies();
            active
                .filter_map(|handle| Some((handle, physics.bodies.get(handle)?)))
                .for_each(|(handle, body)| add(handle, body));
        }
    }

    /// Breaks what they would break in the coming step, and wakes the rubble that they would move.
    pub fn sweep(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics) {
        self.stops.clear();
        self.underway.retain(|&(collider, _)| Mover::of(physics, collider).is_some());
        let mut colliders = std::mem::take(&mut self.colliders);
        for collider in colliders.drain(..) {
            let stop = ramming::sweep(debris, world, physics, collider);
            Allocation::Fracturing.during(|| self.stops.extend(stop));
            if let Some(mover) = Mover::of(physics, collider) {
                let bounds = probe::swept_bounds(&mover.shape, mover.path(physics, LOOK_AHEAD), 0.0);
                latches::free_near(debris, world, physics, bounds, 0.0);
                if !self.only_twitches(collider, &mover, world.now) {
                    waking::ahead_of(debris, world, physics, &mover);
                }
                grinding::ahead_of(debris, world, physics, &mover);
            }
        }
        self.colliders = colliders;
    }

    /// Whether a heavy body is slow, and has only just begun to move. If it woke the rubble that it is parked on, that
    /// would settle, make it twitch, and be woken again for ever.
    fn only_twitches(&mut self, collider: ColliderHandle, mover: &Mover, now: Time) -> bool {
        if mover.is_kinematic || mover.mass < waking::PLOUGHING_KG {
            return false;
        }
        let since = self.underway.iter().find(|(known, _)| *known == collider).map(|&(_, since)| since);
        Allocation::Rapier.during(|| self.underway.extend(since.is_none().then_some((collider, now))));
        mover.velocity.length() < TWITCHING_SPEED && now < since.unwrap_or(now).after(TWITCHING_SECS)
    }
}
