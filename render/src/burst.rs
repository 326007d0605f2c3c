//! Particles as they are born.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::Srgb;

/// The size of the pool. Past it, each new particle replaces the oldest.
pub const MOST_PARTICLES: u32 = 1 << 17;

/// The shape of a particle. The numbers are those of `particles.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Grain {
    /// A lump.
    #[default]
    Chip = 0,
    /// A long, thin sliver.
    Splinter = 1,
    /// A flat piece that glints.
    Shard = 2,
}

/// Particles that are thrown together. They bounce on the ground and on steady pieces, and stay where they come to rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Burst {
    /// When the burst happens, on the clock of [`Frame::tick`](crate::Frame::tick). One in the past catches up.
    pub tick: u32,
    /// The middle of the ball that the particles start in.
    pub at: Vec3,
    /// The radius of the ball that the particles start in, in metres.
    pub radius: f32,
    /// The velocity that all the particles share, in m/s.
    pub velocity: Vec3,
    /// The most speed that each particle adds in a direction of its own, in m/s.
    pub scatter: f32,
    /// The number of particles.
    pub count: u32,
    /// The width of the largest particle, in metres. Most are under half of it.
    pub size: f32,
    /// The particles' shape.
    pub grain: Grain,
    /// The colour that the particles vary around.
    pub color: Srgb,
}

/// `Particle` in `particle.wgsl`. All zeros is an empty slot.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct GpuParticle {
    pub position: Vec3,
    size: f32,
    velocity: Vec3,
    tick: u32,
    color_and_grain: [u8; 4],
    seed: u32,
    tumble: f32,
    is_resting: u32,
}

/// Numbers that depend only on their seed, so that a burst looks the same each time it is replayed.
struct Dice(u32);

impl Dice {
    fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        let word = (self.0 >> ((self.0 >> 28) + 4) ^ self.0).wrapping_mul(277_803_737);
        ((word >> 22 ^ word) >> 8) as f32 / (1 << 24) as f32
    }

    /// Returns a point in the unit ball. Points are denser towards the middle.
    fn in_ball(&mut self) -> Vec3 {
        let (height, (sin, cos)) = (2.0 * self.unit() - 1.0, (self.unit() * std::f32::consts::TAU).sin_cos());
        let width = (1.0 - height * height).sqrt();
        Vec3::new(cos * width, height, sin * width) * self.unit().sqrt()
    }
}

impl Burst {
    /// Makes the burst's particles. There are none if any of its numbers is not finite.
    pub(crate) fn particles(&self) -> impl Iterator<Item = GpuParticle> {
        let is_sound =
            (self.at + self.velocity + self.radius + self.scatter + self.size).is_finite() && self.size > 0.0;
        let mut dice = Dice(self.at.element_sum().to_bits() ^ self.tick.wrapping_mul(0x9e37_79b1));
        (0..if is_sound { self.count.min(MOST_PARTICLES) } else { 0 }).map(move |_| {
            let (outward, shade) = (dice.in_ball(), 0.8 + 0.35 * dice.unit());
            let [red, green, blue] = self.color.0.map(|channel| (f32::from(channel) * shade) as u8);
            GpuParticle {
                position: self.at + outward * self.radius,
                size: self.size * (0.25 + 0.75 * dice.unit().powi(3)),
                velocity: self.velocity * (0.6 + 0.4 * dice.unit()) + (outward + dice.in_ball()) * self.scatter / 2.0,
                tick: self.tick,
                color_and_grain: [red, green, blue, self.grain as u8],
                seed: dice.0,
                tumble: dice.unit() * 6.0,
                is_resting: 0,
            }
        })
    }
}
