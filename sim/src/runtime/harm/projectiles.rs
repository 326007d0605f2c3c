//! Cannonballs: real bodies, swept before the step so that they pass through what they break.

use super::blow::{self, Blow};
use super::kick::Kick;
use super::probe::{self, Meeting};
use super::tools;
use crate::data::design::damage::Shot;
use crate::data::geometry::Solid;
use crate::data::math::{Pose, Vec3, squared};
use crate::data::memory::{Allocation, List};
use crate::rules::building::{EnergySource, Holder, Striker};
use crate::runtime::debris::{Doom, Trigger, Wreckage, split, thaw};
use crate::runtime::physics::{Motion, Physics};
use crate::runtime::site::Site;
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};
use std::f32::consts::PI;

const RESTITUTION: f32 = 0.3;
const LIFETIME_SECS: f64 = 30.0;
/// The sweep uses a slightly smaller ball, so that it does not catch on the floor that it rolls on.
const SWEPT_SHARE: f32 = 0.9;
/// It clears a slightly wider tunnel, or it would pay for the wall again by hitting the fragments at its rim.
const CLEARED_SHARE: f32 = 1.2;
/// It looks this much farther, in metres, as rapier starts to brake a body before it touches.
const LOOK_AHEAD: f32 = 0.05;
/// Slower than this, in m/s, a ball is only resting or rolling against something.
const LEAST_CLOSING_SPEED: f32 = 0.5;
const MOST_MEETINGS_PER_STEP: usize = 32;

#[derive(Clone)]
pub(crate) struct Ball {
    pub body: RigidBodyHandle,
    pub radius: f32,
    pub mass: f32,
    pub pose: Pose,
    pub motion: Motion,
    fired_at_secs: f64,
}

/// Oldest first.
#[derive(Clone, Default)]
pub(crate) struct Projectiles(Vec<Ball>);

impl Projectiles {
    pub fn with_room_for(balls: u32) -> Self {
        Self(Vec::with_capacity(balls as usize))
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Ball> {
        self.0.iter()
    }

    /// For a capture that is being played. They have no bodies.
    pub fn show(&mut self, balls: impl Iterator<Item = (Pose, f32)>) {
        let (body, motion) = (RigidBodyHandle::invalid(), Motion::default());
        self.0 =
            balls.map(|(pose, radius)| Ball { body, radius, mass: 0.0, pose, motion, fired_at_secs: 0.0 }).collect();
    }

    pub fn fire(&mut self, site: &mut Site, physics: &mut Physics, shot: &Shot) {
        let _reason = Allocation::Rapier.begin();
        let surplus = (self.0.len() + 1).saturating_sub(site.settings.budgets.projectiles as usize);
        self.0.drain(..surplus).for_each(|oldest| physics.remove_body(oldest.body));
        let motion = Motion { centre: shot.from, linear: shot.velocity(), angular: Vec3::ZERO };
        // Damping the spin stops it rolling for ever, and leaves its flight alone.
        let body = RigidBodyBuilder::dynamic()
            .translation(shot.from)
            .linvel(motion.linear)
            .angular_damping(2.5)
            .ccd_enabled(true);
        let body = physics.bodies.insert(body);
        let collider = ColliderBuilder::ball(shot.radius).mass(shot.mass).friction(0.7).restitution(RESTITUTION);
        physics.colliders.insert_with_parent(
            collider.collision_groups(site.settings.projectile_groups),
            body,
            physics.bodies,
        );
        site.credit(body, site.instigator);
        let pose = Pose::from_translation(shot.from);
        self.0.push(Ball { body, radius: shot.radius, mass: shot.mass, pose, motion, fired_at_secs: site.seconds });
    }

    /// Reads the bodies after a step, and drops the balls that are spent.
    pub fn follow(&mut self, site: &Site, physics: &mut Physics) {
        self.0.retain_mut(|ball| {
            let Some(body) = physics.bodies.get(ball.body) else { return false };
            (ball.pose, ball.motion) = (*body.position(), Motion::of(body));
            let is_spent =
                site.seconds - ball.fired_at_secs > LIFETIME_SECS || ball.pose.translation.y < site.kill_height();
            if is_spent {
                physics.remove_body(ball.body);
            }
            !is_spent
        });
    }

    /// Breaks what each ball would break in the coming step, and slows it by that.
    pub fn sweep(&mut self, site: &mut Site, physics: &mut Physics) {
        for ball in &mut self.0 {
            let Some(body) = physics.bodies.get(ball.body).filter(|body| !body.is_sleeping()) else { continue };
            (ball.pose, ball.motion.linear) = (*body.position(), body.linvel());
            let launched = ball.motion.linear;
            site.instigator = site.credited(Some(ball.body));
            for _ in 0..MOST_MEETINGS_PER_STEP {
                if !ball.meet_next(site, physics) {
                    break;
                }
            }
            let slowed = (ball.motion.linear != launched).then_some(ball.body);
            physics.change_body(slowed, |body| body.set_linvel(ball.motion.linear, true));
        }
    }
}

impl Ball {
    fn closing_speed(&self, site: &Site, meeting: &Meeting) -> f32 {
        let target = site.frame_of(meeting.group).map_or(Vec3::ZERO, |(_, motion)| motion.at(meeting.at));
        (target - self.motion.linear).dot(meeting.normal)
    }

    /// Whether it broke or rebounded from the next thing in its way. If not, rapier bounces it and reports the contact.
    fn meet_next(&mut self, site: &mut Site, physics: &mut Physics) -> bool {
        let (from, velocity) = (self.pose.translation, self.motion.linear);
        let Some(direction) = velocity.try_normalize() else { return false };
        let path = velocity * physics.step_secs() + direction * (LOOK_AHEAD + self.radius * (1.0 - SWEPT_SHARE));
        let radius = self.radius * SWEPT_SHARE;

        // Loose bits are rapier's to knock aside, so the sweep looks past them.
        let mut bits = List::new();
        let meeting = probe::first(site, from, path, radius, |meeting| {
            if !site.owners.groups(meeting.group).test(site.settings.projectile_groups) {
                return false;
            }
            let is_bit = match meeting.group.holder {
                Holder::Island(id) => {
                    bits.push(id);
                    site.buildings[meeting.group.building].as_chunk(meeting.piece).is_none()
                        || site.debris.islands[id].mass < self.mass / 2.0
                }
                _ => false,
            };
            !is_bit && self.closing_speed(site, meeting) > LEAST_CLOSING_SPEED
        });
        if velocity.length() > LEAST_CLOSING_SPEED * 4.0 {
            bits.into_iter().for_each(|id| _ = thaw(site, physics, id, Trigger::Struck));
        }
        let Some(meeting) = meeting else { return false };

        let target_mass = match meeting.group.holder {
            Holder::Island(id) => site.debris.islands[id].mass,
            _ => f32::INFINITY,
        };
        let joules = squared(self.closing_speed(site, &meeting)) / 2.0 / (1.0 / self.mass + 1.0 / target_mass);
        let instance = &site.buildings[meeting.group.building];
        let chunk = instance.chunk_of(meeting.piece);
        let breaks = blow::breaks(instance, chunk, instance.material(chunk).harm(joules));
        let can_tunnel = velocity.length() * physics.step_secs() > self.radius;
        if !(breaks || can_tunnel)
            || probe::is_blocked(site, physics, from, path * meeting.share, radius, Some(self.body))
        {
            return false;
        }
        if breaks {
            self.bore(site, physics, &meeting, from + path * meeting.share, joules);
        } else {
            self.rebound(site, physics, &meeting, joules);
        }
        true
    }

    /// rapier's contacts are soft, and would let a ball this fast sink through something thin.
    fn rebound(&mut self, site: &mut Site, physics: &mut Physics, meeting: &Meeting, joules: f32) {
        let Meeting { group, at, normal, .. } = *meeting;
        let restitution = RESTITUTION.midpoint(site.buildings[group.building].material(meeting.piece).restitution);
        let impulse = normal * ((1.0 + restitution) * 2.0 * joules / self.closing_speed(site, meeting));
        self.motion.linear += impulse / self.mass;
        self.pose.translation = at + normal * self.radius;
        physics.change_body(Some(self.body), |body| body.set_translation(self.pose.translation, true));
        match group.holder {
            Holder::Island(id) => {
                let (island, limit) = (&mut site.debris.islands[id], site.settings.budgets.launch_speed);
                island.push(physics, -impulse / island.mass, Vec3::ZERO, limit);
            }
            _ => site.add_energy(group.building, EnergySource::Shots, joules),
        }
        tools::strike(site, physics, group, [at; 2], tools::POINT_RADIUS, joules);
    }

    /// Goes through the wall that `meeting` found, from where the ball's centre is when it touches.
    fn bore(&mut self, site: &mut Site, physics: &mut Physics, meeting: &Meeting, touch: Vec3, joules: f32) {
        let group = meeting.group;
        let Some((pose, _)) = site.frame_of(group) else { return };
        let instance = &site.buildings[group.building];
        let (material, solid) = (*instance.material(meeting.piece), instance.solid(meeting.piece));
        let (speed, direction) = (self.motion.linear.length(), self.motion.linear.normalize());
        let (start, way) = (pose.inverse_transform_point(touch), pose.inverse_transform_vector(direction));

        // How deep the struck chunk is, along the path, just inside the point that was touched.
        let surface = pose.inverse_transform_point(meeting.at);
        let depth = [surface, surface.lerp(solid.centre, 0.5), solid.centre].map(|point| solid.hull.chord(point, way));
        let depth =
            depth.iter().flatten().map(|(entry, exit, _)| exit - entry).fold(0.0, f32::max).min(self.radius * 8.0);
        let entry = start + way * (surface - start).dot(way);
        let blow = Blow { from: entry, to: entry + way * depth, radius: self.radius, joules, is_sharp: true };

        let mut wounds = blow.wounds(instance, group.holder);
        for wound in wounds.iter_mut().filter(|wound| wound.is_struck) {
            wound.doom = Some(Doom::Shatter { at: entry });
        }
        let mut doomed = List::new();
        site.striker = Striker::Shot { mass: self.mass, speed: self.motion.linear.length() };
        blow::inflict(site, physics, group, &wounds, (meeting.at, joules), &mut doomed);
        let in_the_way =
            |solid: &Solid| solid.distance_to_segment(start, blow.to + way * self.radius) < self.radius * CLEARED_SHARE;
        let born = split(site, physics, group, Wreckage { doomed, in_the_way: Some(&in_the_way) });

        // It pays for the break, then shares its momentum with the plug that it drives out.
        let plug = PI * squared(self.radius) * depth * material.density;
        let after_break = (squared(speed) - 2.0 * material.break_energy().min(joules) / self.mass).max(0.0).sqrt();
        let exit_speed = after_break * self.mass / (self.mass + plug);
        self.motion.linear = direction * exit_speed;

        let lost = self.mass * (squared(speed) - squared(exit_speed)) / 2.0;
        if group.holder == Holder::Standing {
            site.add_energy(group.building, EnergySource::Shots, lost);
        }
        Kick {
            from: pose.transform_point(blow.from),
            to: pose.transform_point(blow.to),
            direction,
            radius: self.radius * 3.0,
            speed: (speed + exit_speed) * 0.3,
            joules: lost,
            momentum: self.mass * (speed - exit_speed),
        }
        .apply(site, physics, &born);
    }
}
