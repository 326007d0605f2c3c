//! Simulated time. Delays are kept in it, and not in steps, because a game may change the length of its step.

/// A tick is fine enough to hold a step's length exactly, and a `u64` of them lasts for eight years.
const TICKS_PER_SECOND: f64 = (1_u64 << 36) as f64;

/// A moment since the simulation began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(u64);

impl Time {
    pub const NEVER: Self = Self(u64::MAX);

    pub fn from_secs(seconds: f64) -> Self {
        Self((seconds * TICKS_PER_SECOND) as u64)
    }

    pub fn secs(self) -> f64 {
        self.0 as f64 / TICKS_PER_SECOND
    }

    /// Returns the moment that is this many seconds later, or earlier if they are negative.
    pub fn after(self, seconds: f32) -> Self {
        Self(self.0.saturating_add_signed((f64::from(seconds) * TICKS_PER_SECOND) as i64))
    }

    /// Returns the seconds from another moment to this one.
    pub fn since(self, other: Self) -> f32 {
        let seconds = Self(self.0.abs_diff(other.0)).secs() as f32;
        if self >= other { seconds } else { -seconds }
    }
}
