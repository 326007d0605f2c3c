//! Random choices that follow from a seed.

use xxhash_rust::xxh3::xxh3_64;

pub struct Dice {
    seed: u64,
    draws: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { seed, draws: 0 }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.draws += 1;
        xxh3_64(&[self.seed, self.draws].map(u64::to_le_bytes).concat()) as usize % count
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(10_000) as f32 / 10_000.0
    }

    /// A number with two decimals, as a designer would type it.
    pub fn round(&mut self, low: f32, high: f32) -> f32 {
        (self.between(low, high) * 100.0).round() / 100.0
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
