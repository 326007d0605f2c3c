//! Seeded numbers.

use crate::data::math::Vec3;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A stream made by hashing a counter. XXH3 is frozen, so a seed means the same for good.
#[derive(Clone, Debug)]
pub(crate) struct Random {
    seed: u64,
    drawn: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { seed, drawn: 0 }
    }

    /// A stream of its own for `key`, whatever has been drawn from this one.
    pub fn keyed(&self, key: u64) -> Self {
        Self::new(xxh3_64_with_seed(&key.to_le_bytes(), !self.seed))
    }

    pub fn named(&self, name: &str) -> Self {
        self.keyed(xxh3_64(name.as_bytes()))
    }

    pub fn bits(&mut self) -> u64 {
        self.drawn += 1;
        xxh3_64_with_seed(&self.drawn.to_le_bytes(), self.seed)
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.bits() >> 11) as f64 / (1_u64 << 53) as f64)
    }

    pub fn in_unit_ball(&mut self) -> Vec3 {
        loop {
            let point = Vec3::from_array([(); 3].map(|()| self.between(-1.0, 1.0) as f32));
            if point.length_squared() <= 1.0 {
                return point;
            }
        }
    }
}
