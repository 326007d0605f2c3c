//! What a game or the editor asked of a step, as a capture keeps it.

use super::Destruction;
use crate::data::Name;
use crate::data::design::{Action, Design, Invalid, Lifecycle, LodDistances};
use crate::data::id::{BuildingId, stored_id};
use crate::data::math::Vec3;
use crate::data::tuning::Tuning;
use crate::runtime::settings::Settings;
use rapier3d::prelude::PhysicsWorld;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What a scenario does is not among these: the capture has the scenario.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Input {
    Act {
        action: Action,
    },
    Viewers {
        at: Vec<Vec3>,
    },
    Tune {
        #[serde(with = "stored_id")]
        building: BuildingId,
        tuning: Arc<Tuning>,
    },
    Settings {
        lod: LodDistances,
        lifecycle: Lifecycle,
        energy_seconds: f32,
    },
    Reset {
        #[serde(with = "stored_id")]
        building: BuildingId,
    },
    Despawn {
        #[serde(with = "stored_id")]
        building: BuildingId,
    },
    Protect {
        #[serde(with = "stored_id")]
        building: BuildingId,
        part: Name,
        is_on: bool,
    },
    Release {
        #[serde(with = "stored_id")]
        building: BuildingId,
        part: Name,
    },
    /// A building, a save or a set piece came from outside. The step shows what it did.
    Guest,
    /// Something was changed between the two halves of the step, where it cannot be repeated.
    MidStep,
}

impl crate::data::Sealed for Input {}

impl Design for Input {
    /// Each is checked by the call that repeats it.
    fn validate(&self) -> Result<(), Invalid> {
        Ok(())
    }
}

impl Input {
    pub fn repeat(&self, destruction: &mut Destruction, world: &mut PhysicsWorld) -> Result<(), Invalid> {
        match *self {
            Self::Act { ref action } => destruction.act(action.clone(), None)?,
            Self::Viewers { ref at } => destruction.set_viewers(at),
            Self::Tune { building, ref tuning } => destruction.set_tuning(world, building, tuning)?,
            Self::Settings { lod, lifecycle, energy_seconds } => {
                destruction.set_settings(&Settings { lod, lifecycle, energy_seconds, ..Settings::default() })?
            }
            Self::Reset { building } => destruction.reset(world, building),
            Self::Despawn { building } => destruction.despawn(world, building),
            Self::Protect { building, ref part, is_on } => destruction.protect(building, part, is_on)?,
            Self::Release { building, ref part } => destruction.release(building, part, None)?,
            Self::Guest | Self::MidStep => {}
        }
        Ok(())
    }
}
