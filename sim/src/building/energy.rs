//! The impact energy that a building has taken lately.

use std::collections::VecDeque;

/// How long a hit counts for, in seconds.
pub const WINDOW_SECS: f64 = 2.0;

#[derive(Clone, Default)]
pub(crate) struct EnergySum {
    /// The time of each step that had hits, with their joules.
    recent: VecDeque<(f64, f32)>,
    pub total: f64,
}

impl EnergySum {
    pub fn add(&mut self, now_secs: f64, joules: f32) {
        self.total += f64::from(joules);
        while self.recent.pop_front_if(|(time, _)| now_secs - *time >= WINDOW_SECS).is_some() {}
        match self.recent.back_mut() {
            Some((time, sum)) if *time == now_secs => *sum += joules,
            _ => self.recent.push_back((now_secs, joules)),
        }
    }

    pub fn recent(&self, now_secs: f64) -> f32 {
        self.recent.iter().filter(|(time, _)| now_secs - time < WINDOW_SECS).fold(0.0, |sum, (_, joules)| sum + joules)
    }
}
