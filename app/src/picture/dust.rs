//! Puffs of dust, made from the events that any game gets.

use topple_render::{Puff, Srgb};
use topple_sim::math::Vec3;
use topple_sim::{Destruction, Event, STEP_SECS};

const MOST_CLOUDS: usize = 24;
const LIFETIME_SECS: f32 = 1.6;
/// Dust that rises within this many metres and seconds of a cloud joins it.
const JOIN_METRES: f32 = 1.2;
const JOIN_SECS: f32 = 0.3;
/// The share of a hit's or a shattered chunk's worth that it raises, in m³.
const PUFF_VOLUME: f32 = 0.004;

#[derive(Clone)]
struct Cloud {
    at: Vec3,
    volume: f32,
    color: [u8; 3],
    age_secs: f32,
}

#[derive(Clone, Default)]
pub struct Dust(Vec<Cloud>);

impl Dust {
    /// Call it after each step.
    pub fn step(&mut self, destruction: &Destruction) {
        self.0.retain_mut(|cloud| {
            cloud.age_secs += STEP_SECS;
            cloud.age_secs < LIFETIME_SECS
        });
        for event in destruction.events() {
            let (building, material, at, volume) = match *event {
                Event::Dust { building, material, at, volume, .. } => (building, material, at, volume),
                Event::Hit { building, material, at, broke: true, .. } => (building, material, at, PUFF_VOLUME),
                _ => continue,
            };
            let look = destruction.building(building).map(|building| building.archetype().materials()[material].look);
            let Some(look) = look.filter(|look| look.opacity == 1.0) else { continue };
            let is_full = self.0.len() == MOST_CLOUDS;
            match self.0.iter_mut().find(|cloud| cloud.age_secs < JOIN_SECS && cloud.at.distance(at) < JOIN_METRES) {
                Some(cloud) => cloud.volume += volume,
                None if is_full => {}
                None => self.0.push(Cloud { at, volume, color: look.color, age_secs: 0.0 }),
            }
        }
    }

    pub fn is_clear(&self) -> bool {
        self.0.is_empty()
    }

    pub fn puffs(&self) -> Vec<Puff> {
        let puff = |cloud: &Cloud| {
            let life = cloud.age_secs / LIFETIME_SECS;
            Puff {
                at: cloud.at + Vec3::Y * (0.4 * life),
                radius: (0.3 + 1.6 * cloud.volume.cbrt()).min(2.5) * (0.6 + life.sqrt()),
                color: Srgb(cloud.color.map(|channel| channel / 3 + 140)),
                opacity: 0.35 * (1.0 - life) * (1.0 - life),
            }
        };
        self.0.iter().map(puff).collect()
    }
}
