//! What holds for all the buildings of a world.

use crate::data::design::{Budgets, Field, Invalid, Lifecycle, LodDistances, Project};
use rapier3d::prelude::InteractionGroups;

/// What holds for all buildings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The bounds on debris.
    pub budgets: Budgets,
    /// Where detail drops.
    pub lod: LodDistances,
    /// What becomes of debris.
    pub lifecycle: Lifecycle,
    /// How long a hit counts toward a building's energy sum, in seconds.
    pub energy_seconds: f32,
    /// Varies how pieces scatter and storeys let go.
    pub seed: u64,
    /// Checks the invariants at every step. Off, it costs nothing.
    pub monitor: bool,
    /// The height of an endless ground, if the game has one, for the monitor to check against.
    pub ground: Option<f32>,
    /// The collision groups of shots.
    pub projectile_groups: InteractionGroups,
}

impl Default for Settings {
    fn default() -> Self {
        Self::of(&Project { ground: None, ..Project::default() })
    }
}

impl Settings {
    /// The settings that a project asks for, with seed 0 and no monitor.
    pub fn of(project: &Project) -> Self {
        let &Project { budgets, lod, energy_seconds, ground, .. } = project;
        let lifecycle = project.lifecycle.applied_to(Lifecycle::default());
        Self {
            budgets,
            lod,
            lifecycle,
            energy_seconds,
            ground,
            seed: 0,
            monitor: false,
            projectile_groups: InteractionGroups::all(),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Invalid> {
        self.budgets.validate(&Field::root().get("budgets"))?;
        self.lifecycle.validate(&Field::root().get("lifecycle"))?;
        Field::root().get("energy_seconds").positive(self.energy_seconds, crate::data::limits::MAX_ENERGY_SECONDS)?;
        self.lod.validate(&Field::root().get("lod"))
    }
}
