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

#[derive(Clone)]
struct Cloud {
    at: Vec3,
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
        let is_open =
            |cloud: &&mut Cloud| cloud.life < JOINING_LIFE && cloud.at.distance(cue.at) < 0.8 * cloud.full_radius();
        if let Some(cloud) = self.0.iter_mut().find(is_open) {
            cloud.volume += volume;
        } else if volume >= MIN_VOLUME {
            let color = Srgb([0, 1, 2].map(|channel| look.color[channel] / 3 + [150, 141, 127][channel]));
            let cloud = Cloud {
                at: cue.at,
                volume,
                radius: 0.0,
                color,
                life: 0.0,
                seed: (cue.at.element_sum() * 37.0) % 200.0,
            };
            if self.0.len() < MAX_CLOUDS {
                self.0.push(cloud);
            } else if let Some(least) = self.0.iter_mut().min_by(|a, b| a.prominence().total_cmp(&b.prominence()))
                && least.prominence() < 0.45 * cloud.prominence()
            {
                *least = cloud;
            }
        }
    }

    pub fn step(&mut self) {
        self.0.retain_mut(|cloud| {
            cloud.life += STEP_SECS / cloud.lifetime_secs();
            cloud.radius += (cloud.full_radius() * (0.8 + 0.7 * cloud.life) - cloud.radius) * 0.09;
            cloud.at += BREEZE * STEP_SECS * cloud.radius.sqrt();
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
            Puff::new(cloud.at, cloud.radius, cloud.color)
                .with_opacity(MAX_OPACITY * fade / crowd.max(1.0).powf(0.7))
                .with_seed(cloud.seed)
        })
    }
}
