//! Cannonballs: real bodies, swept before the step so that they pass through what they break.

use super::movers::LOOK_AHEAD;
use super::strike::Strike;
use super::throw::Throw;
use super::tools;
use crate::data::design::damage::Shot;
use crate::data::event::Instigator;
use crate::data::id::IslandId;
use crate::data::math::{Aabb, Pose, Vec3, grown, squared};
use crate::data::memory::Allocation;
use crate::data::motion::Motion;
use crate::data::state::Trigger;
use crate::data::time::Time;
use crate::rules::building::Buildings;
use crate::rules::building::causes::Striker;
use crate::rules::building::state::Holder;
use crate::rules::commands::{Clearance, FractureCommand};
use crate::rules::damage::chunks;
use crate::rules::damage::impact::Impact;
use crate::runtime::debris::{Debris, rest};
use crate::runtime::hinges::latches;
use crate::runtime::physics::Physics;
use crate::runtime::probe;
use crate::runtime::probe::CastHit;
use crate::runtime::world::{Attacker, Credits, World};
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};
use std::f32::consts::PI;

/// A ball that only rocks in a hollow, at about this many m/s, falls asleep. It would else keep the rubble there awake.
const SLEEP_SPEED: f32 = 0.15;
const RESTITUTION: f32 = 0.3;
const LIFETIME_SECS: f32 = 30.0;
/// The sweep uses a slightly smaller ball, so that it does not catch on the floor that it rolls on.
const SWEPT_SHARE: f32 = 0.9;
/// It clears a slightly wider tunnel, or it would pay for the wall again by hitting the fragments at its rim.
const CLEARED_SHARE: f32 = 1.2;
/// Slower than this, in m/s, a ball is only resting or rolling against something.
const LEAST_CLOSING_SPEED: f32 = 0.5;
/// A body is kept to this share of rapier's top speed.
const TOP_SPEED_SHARE: f32 = 0.9;
const MOST_HITS_PER_STEP: usize = 32;
/// A ball seldom has more loose pieces than this in its way in one step.
const FEW_IN_THE_WAY: usize = 256;

#[derive(Clone)]
pub struct Ball {
    pub body: RigidBodyHandle,
    pub radius: f32,
    pub mass: f32,
    pub pose: Pose,
    pub motion: Motion,
    pub fired_at: Time,
    /// It is this many times as fast as its body, which rapier holds under a top speed.
    overspeed: f32,
}

#[derive(Clone, Default)]
pub struct Projectiles {
    /// The oldest is first.
    balls: Vec<Ball>,
    /// A buffer for the loose pieces in a ball's way.
    in_the_way: Vec<IslandId>,
}

impl Projectiles {
    pub fn with_room_for(balls: u32) -> Self {
        Self { balls: Vec::with_capacity(balls as usize), in_the_way: Vec::with_capacity(FEW_IN_THE_WAY) }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Ball> + Clone {
        self.balls.iter()
    }

    /// Shows the balls of a capture or of a server, each with its radius. They have no bodies.
    pub fn show(&mut self, balls: impl Iterator<Item = (Pose, Motion, f32)>) {
        let body = RigidBodyHandle::invalid();
        self.balls = balls
            .map(|(pose, motion, radius)| Ball {
                body,
                radius,
                mass: 0.0,
                pose,
                motion,
                fired_at: Time::default(),
                overspeed: 1.0,
            })
            .collect();
    }

    pub fn fire(&mut self, world: &mut World, physics: &mut Physics, shot: &Shot, by: Option<Instigator>) {
        let _allocating = Allocation::Rapier.begin();
        let surplus = (self.balls.len() + 1).saturating_sub(world.settings.budgets.projectiles as usize);
        self.balls.drain(..surplus).for_each(|oldest| physics.remove_body(oldest.body));
        let motion = Motion { centre: shot.from, linear: shot.velocity(), angular: Vec3::ZERO };
        let user_data = world.colliders.user_data.of(None);
        // Damping the spin stops it rolling for ever, and leaves its flight alone.
        let body = RigidBodyBuilder::dynamic()
            .translation(shot.from)
            .linvel(motion.linear)
            .angular_damping(2.5)
            .user_data(user_data)
            .ccd_enabled(true);
        let body = physics.bodies.insert(body);
        physics.bodies[body].activation_mut().normalized_linear_threshold = SLEEP_SPEED;
        let collider = ColliderBuilder::ball(shot.radius).mass(shot.mass).friction(0.7).restitution(RESTITUTION);
        let collider = collider.collision_groups(world.settings.projectile_groups).user_data(user_data);
        world.colliders.slots.insert(physics, collider.build(), Some(body));
        world.credits.set(body, by);
        let pose = Pose::from_translation(shot.from);
        self.balls.push(Ball {
            body,
            radius: shot.radius,
            mass: shot.mass,
            pose,
            motion,
            fired_at: world.now,
            overspeed: 1.0,
        });
    }

    /// Takes every ball out of the world.
    pub fn clear(&mut self, physics: &mut Physics) {
        self.balls.drain(..).for_each(|ball| physics.remove_body(ball.body));
    }

    /// Puts back a ball that was fired some seconds ago.
    pub fn restore(&mut self, world: &mut World, physics: &mut Physics, shot: &Shot, age_secs: f32) {
        self.fire(world, physics, shot, None);
        self.balls.last_mut().into_iter().for_each(|ball| ball.fired_at = world.now.after(-age_secs));
    }

    /// Reads the bodies after a step, and drops the balls that are spent.
    pub fn follow(&mut self, world: &World, physics: &mut Physics) {
        self.balls.retain_mut(|ball| {
            let Some(body) = physics.bodies.get(ball.body) else { return false };
            let start = ball.pose.translation;
            ball.pose = *body.position();
            ball.motion = Motion { linear: body.linvel() * ball.overspeed, ..Motion::of(body) };
            physics.renew_contacts_if_stopped_short(ball.body, start);
            let is_spent =
                world.now.since(ball.fired_at) > LIFETIME_SECS || ball.pose.translation.y < world.kill_height();
            if is_spent {
                physics.remove_body(ball.body);
            }
            !is_spent
        });
    }

    /// Breaks what each ball would break in the coming step, and slows it by that.
    pub fn sweep(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics) {
        for ball in &mut self.balls {
            let Some(body) = physics.bodies.get(ball.body).filter(|body| !body.is_sleeping()) else { continue };
            ball.pose = *body.position();
            ball.motion.linear = body.linvel() * ball.overspeed;
            let launched = ball.motion.linear;
            let path =
                Aabb::from_points([ball.pose.translation, ball.pose.translation + launched * physics.step_secs()]);
            if launched.length() > latches::LEAST_SPEED {
                let joules = ball.mass * launched.length_squared() / 2.0;
                latches::free_near(debris, world, physics, grown(path, ball.radius), joules);
            }
            for _ in 0..MOST_HITS_PER_STEP {
                if !ball.hit_next(debris, world, physics, &mut self.in_the_way) {
                    break;
                }
            }
            ball.drive_body(world, physics, ball.motion.linear != launched);
        }
    }
}

impl Ball {
    fn is_blocked(&self, world: &World, physics: &Physics, path: Vec3) -> bool {
        let ball = (self.pose.translation, path, self.radius * SWEPT_SHARE);
        probe::is_blocked(world, physics, ball, world.settings.projectile_groups, Some(self.body))
    }

    /// Gives the body the ball's velocity, or as much as rapier allows, and then moves it ahead by the rest.
    fn drive_body(&mut self, world: &World, physics: &mut Physics, has_changed: bool) {
        let top_speed = physics.integration_parameters.max_linear_velocity() * TOP_SPEED_SHARE;
        let overspeed = (self.motion.linear.length() / top_speed).max(1.0);
        if std::mem::replace(&mut self.overspeed, overspeed) == 1.0 && overspeed == 1.0 && !has_changed {
            return;
        }
        let lead = self.motion.linear * ((1.0 - 1.0 / overspeed) * physics.step_secs());
        let has_room = overspeed > 1.0 && !self.is_blocked(world, physics, lead);
        physics.change_body(Some(self.body), |body| {
            body.set_linvel(self.motion.linear / overspeed, true);
            body.set_gravity_scale(1.0 / overspeed, true);
            if has_room {
                body.set_translation(self.pose.translation + lead, true);
            }
        });
    }

    fn closing_speed(&self, debris: &Debris, buildings: &Buildings, hit: &CastHit) -> f32 {
        let target = debris.frame_of(buildings, hit.group).map_or(Vec3::ZERO, |(_, motion)| motion.at(hit.at));
        (target - self.motion.linear).dot(hit.normal)
    }

    fn attacker(&self, credits: &Credits) -> Attacker {
        let striker = Striker::Shot { mass: self.mass, speed: self.motion.linear.length() };
        Attacker { striker, by: credits.of(self.body) }
    }

    /// Breaks or rebounds from the next thing in its way, and returns whether it did.
    /// If not, rapier bounces the ball and reports the contact.
    fn hit_next(
        &mut self,
        debris: &mut Debris,
        world: &mut World,
        physics: &mut Physics,
        bits: &mut Vec<IslandId>,
    ) -> bool {
        let (from, velocity) = (self.pose.translation, self.motion.linear);
        let Some(direction) = velocity.try_normalize() else { return false };
        let path = velocity * physics.step_secs() + direction * (LOOK_AHEAD + self.radius * (1.0 - SWEPT_SHARE));
        let radius = self.radius * SWEPT_SHARE;

        // Loose bits are rapier's to knock aside, so the sweep looks past them.
        let hit = probe::first(debris, &world.buildings, from, path, radius, |hit| {
            if !world.colliders.groups(hit.group).test(world.settings.projectile_groups) {
                return false;
            }
            let is_bit = match hit.group.holder {
                Holder::Island(id) => {
                    bits.push(id);
                    world.buildings[hit.group.building].as_chunk(hit.piece).is_none()
                        || debris.islands[id].mass < self.mass / 2.0
                }
                _ => false,
            };
            !is_bit && self.closing_speed(debris, &world.buildings, hit) > LEAST_CLOSING_SPEED
        });
        if velocity.length() > LEAST_CLOSING_SPEED * 4.0 {
            bits.iter().for_each(|&id| _ = rest::thaw(debris, world, physics, id, Trigger::Struck));
        }
        bits.clear();
        let Some(hit) = hit else { return false };

        let target_mass = match hit.group.holder {
            Holder::Island(id) => debris.islands[id].mass,
            _ => f32::INFINITY,
        };
        let joules =
            squared(self.closing_speed(debris, &world.buildings, &hit)) / 2.0 / (1.0 / self.mass + 1.0 / target_mass);
        let instance = &world.buildings[hit.group.building];
        let chunk = instance.chunk_of(hit.piece);
        let breaks = chunks::breaks(instance, chunk, instance.material(chunk).damage(joules));
        let can_tunnel = velocity.length() * physics.step_secs() > self.radius;
        if !(breaks || can_tunnel) || self.is_blocked(world, physics, path * hit.share) {
            return false;
        }
        let _allocating = Allocation::Fracturing.begin();
        if breaks {
            self.bore(debris, world, physics, &hit, from + path * hit.share, joules);
        } else {
            self.rebound(debris, world, physics, &hit, joules);
        }
        true
    }

    /// rapier's contacts are soft, and would let a ball this fast sink through something thin.
    fn rebound(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics, hit: &CastHit, joules: f32) {
        let CastHit { group, at, normal, .. } = *hit;
        let attacker = self.attacker(&world.credits);
        let restitution = RESTITUTION.midpoint(world.buildings[group.building].material(hit.piece).restitution);
        let impulse = normal * ((1.0 + restitution) * 2.0 * joules / self.closing_speed(debris, &world.buildings, hit));
        self.motion.linear += impulse / self.mass;
        self.pose.translation = at + normal * self.radius;
        physics.change_body(Some(self.body), |body| body.set_translation(self.pose.translation, true));
        match group.holder {
            Holder::Island(id) => {
                let (island, limit) = (&mut debris.islands[id], world.settings.budgets.launch_speed);
                island.push(physics, -impulse / island.mass, Vec3::ZERO, limit);
            }
            _ => world.add_energy(group.building, attacker, joules),
        }
        Strike { group, attacker, at, joules }.along(debris, world, physics, [at; 2], tools::POINT_RADIUS);
    }

    /// Goes through the wall that `hit` found, from where the ball's centre is when it touches.
    fn bore(
        &mut self,
        debris: &mut Debris,
        world: &mut World,
        physics: &mut Physics,
        hit: &CastHit,
        touch: Vec3,
        joules: f32,
    ) {
        let group = hit.group;
        let Some((pose, _)) = debris.frame_of(&world.buildings, group) else { return };
        let instance = &world.buildings[group.building];
        let (material, solid) = (*instance.material(hit.piece), instance.solid(hit.piece));
        let (speed, direction) = (self.motion.linear.length(), self.motion.linear.normalize());
        let (start, way) = (pose.inverse_transform_point(touch), pose.inverse_transform_vector(direction));

        // How deep the struck chunk is, along the path, just inside the point that was touched.
        let surface = pose.inverse_transform_point(hit.at);
        let depth = [surface, surface.lerp(solid.centre, 0.5), solid.centre].map(|point| solid.hull.chord(point, way));
        let depth =
            depth.iter().flatten().map(|(entry, exit, _)| exit - entry).fold(0.0, f32::max).min(self.radius * 8.0);
        let entry = start + way * (surface - start).dot(way);
        let impact = Impact { from: entry, to: entry + way * depth, radius: self.radius, joules, is_sharp: true };

        let mut damaged = impact.damage(instance, group.holder);
        for hit in damaged.iter_mut().filter(|hit| hit.is_struck) {
            hit.destruction = Some(FractureCommand::Shatter { chunk: hit.chunk, at: entry });
        }
        let tunnel =
            Clearance::Capsule { from: start, to: impact.to + way * self.radius, radius: self.radius * CLEARED_SHARE };
        let attacker = self.attacker(&world.credits);
        let born =
            Strike { group, attacker, at: hit.at, joules }.pierce(debris, world, physics, (impact, damaged), tunnel);

        // It pays for the break, then shares its momentum with the plug that it drives out.
        let plug = PI * squared(self.radius) * depth * material.density;
        let after_break = (squared(speed) - 2.0 * material.break_energy().min(joules) / self.mass).max(0.0).sqrt();
        let exit_speed = after_break * self.mass / (self.mass + plug);
        self.motion.linear = direction * exit_speed;

        let lost = self.mass * (squared(speed) - squared(exit_speed)) / 2.0;
        if group.holder == Holder::Standing {
            world.add_energy(group.building, attacker, lost);
        }
        Throw {
            from: pose.transform_point(impact.from),
            to: pose.transform_point(impact.to),
            direction,
            radius: self.radius * 3.0,
            speed: (speed + exit_speed) * 0.3,
            joules: lost,
            momentum: self.mass * (speed - exit_speed),
            is_through_hole: true,
        }
        .apply(debris, world, physics, &born);
    }
}
