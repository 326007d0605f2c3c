//! Summaries of step times.

use std::time::Duration;

/// The typical and the worst of some times.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Spread {
    /// Half are no longer.
    pub median: Duration,
    /// All but one in a hundred are no longer.
    pub p99: Duration,
    /// The longest.
    pub worst: Duration,
}

impl FromIterator<Duration> for Spread {
    fn from_iter<Times: IntoIterator<Item = Duration>>(times: Times) -> Self {
        let mut times: Vec<Duration> = times.into_iter().collect();
        times.sort_unstable();
        let at = |percent: usize| {
            times.get((times.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or_default()
        };
        Self { median: at(50), p99: at(99), worst: at(100) }
    }
}
