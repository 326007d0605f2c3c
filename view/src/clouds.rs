//! Clouds of dust: few, thin and short-lived, so that they never hide what made them.

use topple_render::{Puff, Srgb};
use topple_sim::STEP_SECS;
use topple_sim::design::{Look, Pattern};
use topple_sim::effects::{Cue, CueKind};
use topple_sim::math::Vec3;

pub const MAX_CLOUDS: usize = 20;
const MAX_RADIUS: f32 = 8.0;
const MAX_OPACITY: f32 = 0.65;
/// Less than this many m³ raises nothing that can be seen.
const MIN_VOLUME: f32 = 0.002;
/// What a landing grinds up, in m³.
const DUST_PER_JOULE: f32 = 1e-5;
/// Dust that rises within a cloud, while that is in this share of its life, joins it.
const JOINING_LIFE: f32 = 0.3;
/// The drift of a cloud of one metre, in m/s. Larger clouds rise faster.
const BREEZE: Vec3 = Vec3::new(0.2, 0.5, -0.1);

/// A landing of this many joules drives a ring of this many clouds out along the ground.
const SURGE_JOULES: f32 = 60_000.0;
const SURGE_CLOUDS: u8 = 7;
/// They start at this many m/s for each metre of their radius, and keep this share of their speed in each step.
const SURGE_SPEED: f32 = 2.6;
const SURGE_KEPT: f32 = 0.985;
/// They are thinner than other clouds, because they pass between the viewer and the fall.
const SURGE_OPACITY: f32 = 0.7;

#[derive(Clone)]
struct Cloud {
    at: Vec3,
    /// The speed at which it rolls along the ground. A cloud that only rises has none.
    velocity: Vec3,
    /// The volume that broke to make the cloud, in m³.
    volume: f32,
    /// The radius grows towards the size that the volume calls for.
    radius: f32,
    color: Srgb,
    /// The share of its lifetime that the cloud has lived, from 0 to 1.
    life: f32,
    seed: f32,
}

impl Cloud {
    fn rolls(&self) -> bool {
        self.velocity != Vec3::ZERO
    }

    fn full_radius(&self) -> f32 {
        (0.35 + 2.3 * self.volume.cbrt()).min(MAX_RADIUS)
    }

    fn lifetime_secs(&self) -> f32 {
        1.1 + 0.45 * self.full_radius()
    }

    /// Returns how visible the cloud is. The least visible one gives way to a new cloud.
    fn prominence(&self) -> f32 {
        self.full_radius() * (1.0 - self.life).powi(2)
    }
}

#[derive(Clone, Default)]
pub struct Clouds(Vec<Cloud>);

impl Clouds {
    pub fn raise(&mut self, cue: &Cue, look: Look) {
        let dustiness = match look.pattern {
            Pattern::Glass | Pattern::Metal => 0.0,
            Pattern::Wood => 0.25,
            _ => 1.0,
        };
        let volume = dustiness
            * match cue.kind {
                CueKind::Break | CueKind::Crumble => cue.volume,
                CueKind::Impact => (cue.joules * DUST_PER_JOULE).min(cue.volume),
                _ => 0.0,
            };
        let color = Srgb([0, 1, 2].map(|channel| look.color[channel] / 3 + [150, 141, 127][channel]));
        if cue.kind == CueKind::Impact && cue.joules * dustiness >= SURGE_JOULES {
            self.surge(cue.at, volume, color);
        }
        let is_open = |cloud: &&mut Cloud| {
            !cloud.rolls() && cloud.life < JOINING_LIFE && cloud.at.distance(cue.at) < 0.8 * cloud.full_radius()
        };
        if let Some(cloud) = self.0.iter_mut().find(is_open) {
            cloud.volume += volume;
        } else if volume >= MIN_VOLUME {
            let cloud = Cloud {
                at: cue.at,
                velocity: Vec3::ZERO,
                volume,
                radius: 0.0,
                color,
                life: 0.0,
                seed: (cue.at.element_sum() * 37.0) % 200.0,
            };
            self.add(cloud);
        }
    }

    /// Sends a ring of clouds out from a landing. One that has only just left there grows instead.
    fn surge(&mut self, at: Vec3, volume: f32, color: Srgb) {
        let share = volume / f32::from(SURGE_CLOUDS);
        let is_fresh =
            |cloud: &Cloud| cloud.rolls() && cloud.life < JOINING_LIFE && cloud.at.distance(at) < 3.0 * MAX_RADIUS;
        if self.0.iter().any(is_fresh) {
            self.0.iter_mut().filter(|cloud| is_fresh(cloud)).for_each(|cloud| cloud.volume += share);
            return;
        }
        for index in (0..SURGE_CLOUDS).map(f32::from) {
            let angle = at.x + index * std::f32::consts::TAU / f32::from(SURGE_CLOUDS);
            let mut cloud =
                Cloud { at, velocity: Vec3::ZERO, volume, radius: 0.0, color, life: 0.0, seed: index * 23.0 };
            cloud.velocity = Vec3::new(angle.cos(), 0.0, angle.sin()) * cloud.full_radius() * SURGE_SPEED;
            self.add(cloud);
        }
    }

    fn add(&mut self, cloud: Cloud) {
        let margin = if cloud.rolls() { f32::INFINITY } else { 0.45 };
        let rising = self.0.iter().enumerate().filter(|(_, other)| !other.rolls());
        let least = rising.min_by(|a, b| a.1.prominence().total_cmp(&b.1.prominence()));
        if self.0.len() < MAX_CLOUDS {
            self.0.push(cloud);
        } else if let Some((place, _)) = least.filter(|(_, least)| least.prominence() < margin * cloud.prominence()) {
            self.0[place] = cloud;
        }
    }

    pub fn step(&mut self) {
        self.0.retain_mut(|cloud| {
            cloud.life += STEP_SECS / cloud.lifetime_secs();
            cloud.radius += (cloud.full_radius() * (0.8 + 0.7 * cloud.life) - cloud.radius) * 0.09;
            cloud.at += STEP_SECS * if cloud.rolls() { cloud.velocity } else { BREEZE * cloud.radius.sqrt() };
            cloud.velocity *= SURGE_KEPT;
            cloud.seed += STEP_SECS;
            cloud.life < 1.0
        });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn puffs(&self) -> impl Iterator<Item = Puff> {
        self.0.iter().map(|cloud| {
            // Clouds that share a place share its opacity.
            let overlap = |other: &Cloud| {
                (1.0 - other.at.distance(cloud.at) / (other.radius + 1e-3)).max(0.0) * (1.0 - other.life)
            };
            let crowd: f32 = self.0.iter().map(overlap).sum();
            let fade = (cloud.life * 20.0).min(1.0) * (1.0 - cloud.life).powf(1.3);
            let fade = if cloud.rolls() { fade * SURGE_OPACITY } else { fade };
            Puff::new(cloud.at, cloud.radius, cloud.color)
                .with_opacity(MAX_OPACITY * fade / crowd.max(1.0).powf(0.7))
                .with_seed(cloud.seed)
        })
    }
}
