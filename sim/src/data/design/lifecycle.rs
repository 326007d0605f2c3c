//! What becomes of debris once it has fallen.

use super::{Field, Invalid};
use crate::data::limits::MAX_SECONDS;
use serde::{Deserialize, Serialize};

/// What is done with a body that has settled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Policy {
    /// The piece is put to sleep. It keeps its body, and anything that hits it wakes it.
    Sleep,
    /// The piece's body is switched off. The piece is still drawn, and may leave a proxy.
    Disable,
    /// The piece sleeps for `sleep_seconds`, and is then disabled.
    SleepThenDisable,
    /// Nothing is done until rapier puts the piece to sleep.
    EngineSleep,
}

/// The collider that stands in for a disabled piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ProxyShape {
    /// The piece leaves no collider.
    Nothing,
    /// The piece's bounding box, along its own axes.
    Box,
    /// A ball of the piece's volume.
    Sphere,
    /// A capsule along the piece's longest side.
    Capsule,
    /// The piece's convex hull.
    Hull,
}

/// A named set of lifecycle values to start from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Preset {
    /// Pieces sleep, then merge into one static collider.
    #[default]
    Rubble,
    /// Pieces are left to rapier, and stay bodies for as long as the pools allow.
    Physical,
    /// Pieces are put to sleep, and stay bodies for as long as the pools allow.
    Dormant,
    /// Pieces are disabled, and nothing can touch them.
    Scenery,
    /// Pieces are disabled, and leave boxes that stop rays and characters.
    Cover,
    /// Pieces are disabled, and leave merged hulls for collisions and navigation.
    Walkable,
}

impl Preset {
    /// Every preset.
    pub const ALL: &[Self] = &[Self::Rubble, Self::Physical, Self::Dormant, Self::Scenery, Self::Cover, Self::Walkable];

    /// Returns the preset's values.
    pub fn lifecycle(self) -> Lifecycle {
        let all = |policy| Lifecycle { policy, island_policy: policy, merge: false, ..Lifecycle::default() };
        match self {
            Self::Rubble => Lifecycle::default(),
            Self::Physical => all(Policy::EngineSleep),
            Self::Dormant => all(Policy::Sleep),
            Self::Scenery => all(Policy::Disable),
            Self::Cover => Lifecycle { proxy: ProxyShape::Box, ..all(Policy::SleepThenDisable) },
            Self::Walkable => Lifecycle {
                proxy: ProxyShape::Hull,
                proxy_collides: true,
                proxy_navigation: true,
                merge_hulls: true,
                ..all(Policy::Disable)
            },
        }
    }
}

macro_rules! lifecycle {
    ($($field:ident: $kind:ty = $default:expr, $help:literal;)*) => {
        /// The lifecycle of debris, with every value filled in.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct Lifecycle {
            $(#[doc = $help] pub $field: $kind,)*
        }

        impl Default for Lifecycle {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        /// The lifecycle values that a project, an archetype or a placement sets.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, rename = "Lifecycle")]
        #[non_exhaustive]
        pub struct LifecycleChange {
            /// The preset to start from, in place of the inherited values.
            #[serde(skip_serializing_if = "Option::is_none")]
            pub preset: Option<Preset>,
            $(#[doc = $help] #[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<$kind>,)*
        }

        impl LifecycleChange {
            /// Returns one change that has the effect of `inherited` followed by this one.
            pub(crate) fn laid_over(&self, inherited: &Self) -> Self {
                let inherited = if self.preset.is_some() { self } else { inherited };
                Self { preset: inherited.preset, $($field: self.$field.or(inherited.$field),)* }
            }

            /// Returns the `inherited` values with this change made.
            pub fn applied_to(&self, inherited: Lifecycle) -> Lifecycle {
                let base = self.preset.map_or(inherited, Preset::lifecycle);
                Lifecycle { $($field: self.$field.unwrap_or(base.$field),)* }
            }
        }
    };
}

lifecycle! {
    policy: Policy = Policy::Sleep, "What is done with a piece that has settled.";
    island_policy: Policy = Policy::Sleep, "What is done with a settled body of several chunks and `large_volume` or more.";
    moving_seconds: f32 = 0.5, "How long a piece moves before its checks begin.";
    recheck_seconds: f32 = 0.5, "The time between checks.";
    most_rechecks: u32 = 20, "After this many checks a supported piece is processed, calm or not.";
    calm_checks: u32 = 2, "This many calm checks in a row count as settled.";
    calm_speed: f32 = 0.05, "A piece of which no part moves faster between checks is calm, in m/s.";
    least_move: f32 = 0.05, "A piece that settles this near to where it stood is only put to sleep, in metres.";
    sleep_seconds: f32 = 3.0, "How long `SleepThenDisable` sleeps.";
    proxy: ProxyShape = ProxyShape::Nothing, "What a disabled piece leaves.";
    proxy_collides: bool = false, "Bodies collide with proxies. Otherwise only queries find them.";
    proxy_navigation: bool = false, "Proxies are flagged for the game's navigation.";
    proxy_seconds: f32 = 0.0, "How long a proxy lasts. Zero means for ever.";
    merge_hulls: bool = false, "Neighbouring hull proxies become one.";
    merge: bool = true, "Settled pieces merge into one static collider for each building.";
    merge_seconds: f32 = 1.0, "How long a piece has been settled when it merges.";
}

impl Lifecycle {
    pub(crate) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        let times = [
            ("moving_seconds", self.moving_seconds),
            ("sleep_seconds", self.sleep_seconds),
            ("proxy_seconds", self.proxy_seconds),
            ("merge_seconds", self.merge_seconds),
        ];
        times.into_iter().try_for_each(|(name, seconds)| field.get(name).within(seconds, 0.0, MAX_SECONDS))?;
        field.get("recheck_seconds").within(self.recheck_seconds, 0.05, MAX_SECONDS)?;
        field.get("most_rechecks").within(self.most_rechecks, 1, 10_000)?;
        field.get("calm_checks").within(self.calm_checks, 1, 10_000)?;
        field.get("calm_speed").positive(self.calm_speed, 10.0)?;
        field.get("least_move").within(self.least_move, 0.0, 100.0)
    }
}

impl LifecycleChange {
    pub(crate) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        self.applied_to(Lifecycle::default()).validate(field)
    }
}
