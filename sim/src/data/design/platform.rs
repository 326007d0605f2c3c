//! The time that destruction may take on a kind of machine. The profiler draws it; no run depends on it.

use super::{Field, Invalid};
use serde::{Deserialize, Serialize};

/// Budgets for one step, in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Platform {
    /// The time for damage, islands, stress and collapse scheduling.
    pub structure: f32,
    /// The time for debris and pools.
    pub debris: f32,
    /// The time for rapier's step.
    pub physics: f32,
    /// The time for particles.
    pub particles: f32,
    /// The time for one active building, at LOD0, LOD1 and LOD2.
    pub building: [f32; 3],
}

impl Default for Platform {
    fn default() -> Self {
        Self { structure: 0.5, debris: 0.8, physics: 2.0, particles: 1.2, building: [2.0, 0.5, 0.05] }
    }
}

impl Platform {
    /// Returns the platforms that every project has, the default first. A project's platform of the same name replaces
    /// one.
    pub fn built_in() -> Vec<(crate::data::Name, Self)> {
        let scaled = |by: f32| {
            let Self { structure, debris, physics, particles, building } = Self::default();
            let [structure, debris, physics, particles] = [structure, debris, physics, particles].map(|time| time * by);
            Self { structure, debris, physics, particles, building: building.map(|time| time * by) }
        };
        [("60 Hz", scaled(1.0)), ("30 Hz", scaled(2.0)), ("120 Hz", scaled(0.5))]
            .map(|(name, own)| (name.into(), own))
            .into()
    }

    pub(super) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        let times = [
            ("structure", self.structure),
            ("debris", self.debris),
            ("physics", self.physics),
            ("particles", self.particles),
        ];
        times.into_iter().try_for_each(|(name, time)| field.get(name).positive(time, 1000.0))?;
        field.get("building").each(&self.building, |&time, field| field.positive(time, 1000.0))
    }
}
