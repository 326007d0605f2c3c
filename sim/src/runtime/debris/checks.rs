//! The timer on which a moving island is checked, until it counts as settled.

use super::ground::Ground;
use super::island::Island;
use super::rest::RestPose;
use super::{Debris, ground, rest};
use crate::data::design::{Lifecycle, Policy};
use crate::data::id::IslandId;
use crate::data::math::{Pose, Vec3, grown, spread_evenly};
use crate::data::state::{DebrisState, Lod, Trigger};
use crate::data::time::Time;
use crate::rules::building::{Buildings, Instance};
use crate::runtime::physics::Physics;
use crate::runtime::world::World;

/// A body that stays within this many metres of one place has not left it.
const STILL_METRES: f32 = 0.04;
/// Nothing faster settles, in m/s, unless it has run out of checks.
pub const SETTLING_SPEED: f32 = 0.3;
/// Nor then, if it is really going somewhere.
const TRAVELLING_SPEED: f32 = 1.0;
/// How soon, in seconds, a piece that lies on a restless one asks again.
const RETRY_SECS: f32 = 0.1;
/// A body that has been still for this many seconds is resting, whatever speed its contacts make it twitch at.
const RESTING_SECS: f32 = 0.4;
/// Pieces that have been still for this many seconds need not wait for each other to settle.
const STILL_HEAP_SECS: f32 = 1.5;
/// A body that has settled before, and has now only twitched for this many seconds, need not run out of checks again.
const TWITCHING_SECS: f32 = 2.0;
/// A body whose centre stays within this many metres of one point is going nowhere, however it rocks or twitches.
const IN_PLACE_METRES: f32 = 0.25;
/// A tall one sways farther, by this share of its radius.
const SWAYING_SHARE: f32 = 0.25;
/// It sways once it has been found on its way back to that point in this many checks. What topples never comes back.
const SWAYING_CHECKS: u32 = 3;
/// rapier puts a body to sleep if no point of it is faster than about this, in m/s.
const SLEEPING_SPEED: f32 = 0.05;
/// A body that has only turned about its centre for this many checks is rocking.
const ROCKING_CHECKS: u32 = 2;
/// A body whose centre has been calm for this many times the `calm_checks` only rocks or twitches, and will go on so.
const CALM_CENTRE_FACTOR: u32 = 3;
/// A body of this many kilograms can take seconds to start toppling.
const TOPPLING_KG: f32 = 2000.0;

#[derive(Clone, Copy)]
pub struct Settled {
    pub since: Time,
    pub trigger: Trigger,
}

#[derive(Clone, Copy, Default)]
pub struct Timer {
    /// When it is next looked at, for whatever reason.
    pub due: Time,
    pub settled: Option<Settled>,
    /// Where the body was when it last moved noticeably, and when.
    still_since: (Pose, Time),
    next_check: Time,
    /// Where it was at the last check, and when.
    last_check: (Pose, Time),
    checks: u32,
    calm_checks: u32,
    /// A point that its centre has stayed near, and for how many checks.
    in_place: (Vec3, u32),
    /// How many of those found it on its way back to that point.
    returning_checks: u32,
    /// For how many checks in a row its centre has been calm, while it has at most turned slowly about it.
    calm_centre_checks: u32,
    /// For how many checks in a row it has turned about its centre, and done nothing else.
    rocking_checks: u32,
    /// It, or what lies on it, has been too fast for rapier to put it to sleep: since the last check, and between the two before.
    has_stirred: bool,
    stirs: bool,
    /// It is heavy and was not calm at the last check, so it may be starting to topple.
    may_topple: bool,
    /// Once it has settled, rapier should have put it to sleep by then.
    pub sleep_by: Time,
    /// It has settled on something that is about to be disabled.
    pub must_freeze: bool,
    /// It had settled, and something has only nudged it or may have taken its support.
    is_on_trial: bool,
    is_ordered: bool,
    /// It has settled before, and left that pose again.
    pub has_relapsed: bool,
}

impl Timer {
    pub fn start(instance: &mut Instance, body: Pose, now: Time) -> Self {
        let (started, lifecycle) = (&mut instance.state.timers_started, &instance.lifecycle);
        *started = started.wrapping_add(1);
        let first = lifecycle.moving_seconds + lifecycle.recheck_seconds * spread_evenly(*started);
        let due = now.after(first);
        Self {
            due,
            settled: None,
            still_since: (body, now),
            next_check: due,
            last_check: (body, now),
            checks: 0,
            calm_checks: 0,
            in_place: (body.translation, 0),
            returning_checks: 0,
            calm_centre_checks: 0,
            rocking_checks: 0,
            has_stirred: false,
            stirs: false,
            may_topple: false,
            must_freeze: false,
            sleep_by: Time::NEVER,
            is_on_trial: false,
            is_ordered: false,
            has_relapsed: false,
        }
    }

    /// Once its checks have begun, it need not wait for the next: a neighbour may have woken it by then.
    pub fn note_sleep(&mut self, now: Time) {
        if self.checks > 0 && self.settled.is_none() {
            self.due = now;
        }
    }

    /// It has been through its checks before, so it settles again as soon as it rests.
    pub fn put_on_trial(&mut self, now: Time) {
        self.is_on_trial = true;
        self.due = now.after(RESTING_SECS);
    }

    pub fn has_started_within(&self, seconds: f32, now: Time) -> bool {
        self.checks == 0 && now.since(self.last_check.1) <= seconds
    }

    pub fn checks(&self) -> u32 {
        self.checks
    }

    pub fn is_rocking(&self) -> bool {
        self.rocking_checks >= ROCKING_CHECKS || self.returning_checks >= SWAYING_CHECKS
    }

    pub fn is_resting(&self, now: Time) -> bool {
        self.is_still_for(RESTING_SECS, now)
    }

    pub fn is_still_for(&self, seconds: f32, now: Time) -> bool {
        now >= self.still_since.1.after(seconds)
    }

    /// One that has settled in this place before gets half as many checks there.
    pub fn is_out_of_checks(&self, lifecycle: &Lifecycle) -> bool {
        let twitches = self.has_relapsed && !self.may_topple;
        self.checks > lifecycle.most_rechecks
            || (twitches && self.in_place.1 * 2 > lifecycle.most_rechecks)
            || self.calm_centre_checks >= lifecycle.calm_checks * CALM_CENTRE_FACTOR
    }

    /// Starts again, and remembers how long the body has been going nowhere. Pieces that wake each other would
    /// otherwise never run out of checks.
    pub fn restarted(self, instance: &mut Instance, (body, radius): (Pose, f32), now: Time) -> Self {
        let fresh = Self::start(instance, body, now);
        let Self { in_place, returning_checks, has_relapsed, .. } = self;
        if self.is_in_place(&body, radius) { Self { in_place, returning_checks, has_relapsed, ..fresh } } else { fresh }
    }

    fn is_in_place(&self, body: &Pose, radius: f32) -> bool {
        self.in_place.0.distance(body.translation) <= IN_PLACE_METRES.max(radius * SWAYING_SHARE)
    }

    pub fn order_to_freeze(&mut self, now: Time) {
        if self.settled.is_some() {
            self.must_freeze = true;
            self.due = now;
        }
    }

    pub fn order_to_settle(&mut self) {
        self.is_ordered = self.settled.is_none();
        self.due = Time::default();
    }
}

/// The farthest that any point within `radius` of the origin can have moved between two poses.
pub fn drift(from: &Pose, to: &Pose, radius: f32) -> f32 {
    from.translation.distance(to.translation) + 2.0 * radius * (to.rotation * from.rotation.inverse()).xyz().length()
}

/// An island that leaves the place where it settled lets down what lay on it. Unless it crept, it is settled no more.
///
/// `start` is its body's pose before the step.
pub fn note_movement(
    debris: &mut Debris,
    buildings: &mut Buildings,
    now: Time,
    physics: &mut Physics,
    (id, start): (IslandId, &Pose),
) {
    let island = &mut debris.islands[id];
    let pose = island.body_pose();
    let timer = &mut island.timer;
    // A light piece on a hinge can have a speed that never moves it.
    timer.has_stirred = timer.has_stirred
        || island.motion.top_speed(island.radius) > SLEEPING_SPEED
        || drift(start, &pose, island.radius) > SLEEPING_SPEED * physics.step_secs();
    let creeps = timer.is_resting(now) && island.motion.linear.length() < SETTLING_SPEED;
    if drift(&timer.still_since.0, &pose, island.radius) > STILL_METRES {
        timer.still_since = (pose, now);
    }
    let Some(rest_pose) =
        island.rest_pose.take_if(|rest_pose| drift(&rest_pose.pose, &pose, island.radius) > STILL_METRES)
    else {
        return;
    };
    if timer.settled.is_some() && creeps {
        island.rest_pose = Some(RestPose { pose, bounds: grown(rest_pose.bounds, STILL_METRES) });
    } else if timer.settled.is_some() {
        // One that only rocks goes on counting its checks, or it would never run out of them.
        let Timer { checks, next_check, last_check, .. } = *timer;
        *timer = Timer {
            has_relapsed: true,
            ..timer.restarted(&mut buildings[island.building], (pose, island.radius), now)
        };
        if island.motion.linear.length() < TRAVELLING_SPEED {
            *timer = Timer { checks, next_check, last_check, ..*timer };
        }
        timer.put_on_trial(now);
        rest::restore_sleep_threshold(physics, island);
    }
    debris.disturb(rest_pose.bounds);
}

/// Checks an island, and returns why it should settle now, if it should.
pub fn check(debris: &mut Debris, world: &mut World, physics: &Physics, id: IslandId) -> Option<Trigger> {
    let trigger = verdict(debris, world, id)?;
    let ground = ground::ground_under(debris, world, physics, id);
    let is_in_still_heap = ground == Ground::Restless && lies_in_a_still_heap(debris, world, physics, id);
    let timer = &mut debris.islands[id].timer;
    match ground {
        Ground::Firm => return Some(trigger),
        Ground::Restless if is_in_still_heap => return Some(trigger),
        Ground::Restless => {
            timer.due = timer.due.min(world.now.after(RETRY_SECS));
            if timer.stirs {
                stir_carriers(debris, world, physics, id);
            }
        }
        Ground::Nothing => timer.is_ordered = false,
    }
    None
}

/// rapier keeps what carries a stirring island awake too, so that would wait in vain to be put to sleep.
fn stir_carriers(debris: &mut Debris, world: &World, physics: &Physics, id: IslandId) {
    for touch in physics.touches(debris.islands[id].body).filter(ground::carries) {
        if let Some(carrier) = ground::island_id_of(debris, &world.colliders, touch.other) {
            debris.islands[carrier].timer.has_stirred = true;
        }
    }
}

/// Whether an island and all that carries it have long been still. Such pieces may each be waiting for another.
///
/// It keeps its body until they have settled too. At LOD2 it would not, so there it waits.
fn lies_in_a_still_heap(debris: &Debris, world: &World, physics: &Physics, id: IslandId) -> bool {
    let island = &debris.islands[id];
    let is_still = |island: &Island| island.timer.is_still_for(STILL_HEAP_SECS, world.now);
    let mut carriers = physics.touches(island.body).filter(ground::carries).peekable();
    world.buildings[island.building].lod != Lod::Far
        && is_still(island)
        && carriers.peek().is_some()
        && carriers.all(|touch| ground::island_of(debris, &world.colliders, touch.other).is_some_and(is_still))
}

/// Counts a check if one is due, and says why the island should settle if it is supported.
fn verdict(debris: &mut Debris, world: &World, id: IslandId) -> Option<Trigger> {
    let policy = rest::policy(debris, &world.buildings, &world.settings, id);
    let island = &mut debris.islands[id];
    let instance = &world.buildings[island.building];
    let pose = island.body_pose();
    let (lifecycle, timer) = (&instance.lifecycle, &mut island.timer);
    let is_slow = island.motion.top_speed(island.radius) < SETTLING_SPEED;
    let is_resting = timer.is_resting(world.now);
    if world.now >= timer.next_check {
        let seconds = world.now.since(timer.last_check.1);
        let has_stayed = drift(&timer.last_check.0, &pose, island.radius) <= lifecycle.calm_speed * seconds;
        // A whole turn between two checks would show no drift.
        let is_calm = has_stayed && (is_resting || is_slow);
        timer.calm_checks = if is_calm { timer.calm_checks + 1 } else { 0 };
        timer.checks += 1;
        timer.stirs = std::mem::take(&mut timer.has_stirred);
        let (point, checks) = timer.in_place;
        let strayed = point.distance(pose.translation);
        let is_in_place = timer.is_in_place(&pose, island.radius);
        timer.in_place = if is_in_place { (point, checks + 1) } else { (pose.translation, 0) };
        let centre_moved = timer.last_check.0.translation.distance(pose.translation);
        let has_shifted = centre_moved > lifecycle.calm_speed * seconds;
        let returns = has_shifted && strayed < point.distance(timer.last_check.0.translation);
        timer.returning_checks = if is_in_place { timer.returning_checks + u32::from(returns) } else { 0 };
        timer.may_topple = island.mass >= TOPPLING_KG && has_shifted;
        let spins = island.motion.top_speed(island.radius) >= TRAVELLING_SPEED;
        timer.calm_centre_checks = if has_shifted || spins { 0 } else { timer.calm_centre_checks + 1 };
        timer.rocking_checks = if has_shifted || is_calm { 0 } else { timer.rocking_checks + 1 };
        timer.last_check = (pose, world.now);
        timer.next_check = world.now.after(lifecycle.recheck_seconds);
    }
    timer.due = if timer.is_on_trial { timer.next_check.min(world.now.after(RETRY_SECS)) } else { timer.next_check };

    let speed = island.motion.linear.length();
    timer.is_ordered &= is_slow;
    timer.is_on_trial &= !timer.is_out_of_checks(lifecycle);
    let twitches_again = timer.is_on_trial && timer.is_still_for(TWITCHING_SECS, world.now);
    if timer.is_ordered {
        Some(Trigger::Ordered)
    } else if island.state == DebrisState::Asleep {
        Some(Trigger::EngineSleep)
    } else if instance.lod == Lod::Far && is_slow && timer.calm_checks > 0 {
        Some(Trigger::FarAway)
    } else if policy == Policy::EngineSleep && !(timer.stirs && (twitches_again || timer.is_out_of_checks(lifecycle))) {
        None
    } else if (timer.is_on_trial && is_resting)
        || (timer.calm_checks >= lifecycle.calm_checks && (is_resting || is_slow))
    {
        Some(Trigger::Calm)
    } else if !timer.is_out_of_checks(lifecycle) || speed >= TRAVELLING_SPEED {
        None
    } else if speed < SETTLING_SPEED && !is_slow && !is_resting {
        Some(Trigger::Spinning)
    } else {
        Some(Trigger::OutOfChecks)
    }
}
