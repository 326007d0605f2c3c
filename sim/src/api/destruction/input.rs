//! What a game or the editor asked of a step, as a capture keeps it.

use super::Destruction;
use crate::data::Name;
use crate::data::design::{Action, Budgets, Design, Invalid, Lifecycle, LodDistances};
use crate::data::id::{BuildingId, PieceId};
use crate::data::math::Vec3;
use crate::data::tuning::Tuning;
use crate::runtime::settings::Settings;
use rapier3d::prelude::{Group, InteractionGroups, InteractionTestMode, PhysicsWorld};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// One call that changed the simulation. What a scenario does is not among these: the capture has the scenario.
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
        #[serde(default)]
        budgets: Budgets,
        #[serde(default)]
        seed: u64,
        #[serde(default)]
        ground: Option<f32>,
        /// The memberships, the filter, and whether both sides must agree.
        #[serde(default)]
        projectile_groups: (u32, u32, bool),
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
    Push {
        #[serde(with = "stored_id")]
        building: BuildingId,
        piece: u32,
        impulse: Vec3,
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
    /// The monitor is left out, because it changes no run.
    pub fn of_settings(settings: &Settings) -> Self {
        let Settings { budgets, lod, lifecycle, energy_seconds, seed, ground, projectile_groups, monitor: _ } =
            *settings;
        let InteractionGroups { memberships, filter, test_mode } = projectile_groups;
        let projectile_groups = (memberships.bits(), filter.bits(), test_mode == InteractionTestMode::And);
        Self::Settings { lod, lifecycle, energy_seconds, budgets, seed, ground, projectile_groups }
    }

    pub fn repeat(&self, destruction: &mut Destruction, world: &mut PhysicsWorld) -> Result<(), Invalid> {
        match *self {
            Self::Act { ref action } => destruction.act(action.clone(), None)?,
            Self::Viewers { ref at } => destruction.set_viewers(at),
            Self::Tune { building, ref tuning } => destruction.set_tuning(world, building, tuning)?,
            Self::Settings { lod, lifecycle, energy_seconds, budgets, seed, ground, projectile_groups } => {
                let (memberships, filter, needs_both) = projectile_groups;
                let mode = if needs_both { InteractionTestMode::And } else { InteractionTestMode::Or };
                let [memberships, filter] = [memberships, filter].map(Group::from_bits_retain);
                let projectile_groups = InteractionGroups::new(memberships, filter, mode);
                let monitor = destruction.settings().monitor;
                let settings =
                    Settings { budgets, lod, lifecycle, energy_seconds, seed, monitor, ground, projectile_groups };
                destruction.set_settings(&settings)?
            }
            Self::Reset { building } => destruction.reset(world, building),
            Self::Despawn { building } => destruction.despawn(world, building),
            Self::Protect { building, ref part, is_on } => destruction.protect(building, part, is_on)?,
            Self::Release { building, ref part } => destruction.release(building, part, None)?,
            Self::Push { building, piece, impulse } => destruction.push(building, PieceId(piece), impulse)?,
            Self::Guest | Self::MidStep => {}
        }
        Ok(())
    }
}

/// Writes a building's id as the number that the rest of the capture knows it by.
mod stored_id {
    use crate::data::formats::stored::Stored;
    use crate::data::id::BuildingId;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(id: &BuildingId, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(id.freeze())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BuildingId, D::Error> {
        u64::deserialize(deserializer).map(BuildingId::thaw)
    }
}
