//! What a scenario does, and when.

use super::damage::{Blast, Damage, Ray, Shot, Sweep};
use super::{Field, Invalid, Region, Subject};
use crate::data::Name;
use crate::data::limits::MAX_SECONDS;
use crate::data::math::Vec3;
use serde::{Deserialize, Serialize};

/// Something that happens `time` seconds in. Other fields are those of the [`Damage`] of that name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are documented on the kinds of damage")]
#[non_exhaustive]
pub enum Action {
    /// Fires a [`Shot`].
    #[non_exhaustive]
    Shot {
        #[serde(default)]
        time: f32,
        #[serde(default = "shot_from")]
        from: Vec3,
        #[serde(default = "shot_toward")]
        toward: Vec3,
        #[serde(default = "shot_speed")]
        speed: f32,
        #[serde(default = "shot_mass")]
        mass: f32,
        #[serde(default = "shot_radius")]
        radius: f32,
    },
    /// Sets off a [`Blast`].
    #[non_exhaustive]
    Blast {
        #[serde(default)]
        time: f32,
        at: Vec3,
        #[serde(default = "blast_radius")]
        radius: f32,
        #[serde(default = "blast_push")]
        push: f32,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        soft_radius: Option<f32>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hard_radius: Option<f32>,
        #[serde(default = "blast_core")]
        core: f32,
    },
    /// Casts a [`Ray`].
    #[non_exhaustive]
    Ray {
        #[serde(default)]
        time: f32,
        from: Vec3,
        toward: Vec3,
        #[serde(default = "ray_energy")]
        energy: f32,
    },
    /// Moves a [`Sweep`].
    #[non_exhaustive]
    Sweep {
        #[serde(default)]
        time: f32,
        ends: [Vec3; 2],
        by: Vec3,
        #[serde(default = "sweep_radius")]
        radius: f32,
        #[serde(default = "sweep_speed")]
        speed: f32,
        #[serde(default = "sweep_mass")]
        mass: f32,
    },
    /// Turns the chunks whose centres lie in the region to dust, with no push.
    #[non_exhaustive]
    Remove {
        #[serde(default)]
        time: f32,
        region: Region,
    },
    /// Settles all debris that is resting.
    Settle {
        #[serde(default)]
        time: f32,
    },
    /// Turns the debris whose centre lies in the region to dust, airborne or not.
    Clear {
        #[serde(default)]
        time: f32,
        region: Region,
    },
    /// Makes the parts with a name or tag safe from damage, or no longer if `on` is false. See [`Subject`].
    #[non_exhaustive]
    Protect {
        #[serde(default)]
        time: f32,
        part: Name,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        building: Option<Name>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        placement: Option<usize>,
        #[serde(default = "is_on")]
        on: bool,
    },
    /// Cuts the parts with a name or tag loose. See [`Subject`].
    #[non_exhaustive]
    Release {
        #[serde(default)]
        time: f32,
        part: Name,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        building: Option<Name>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        placement: Option<usize>,
    },
    /// Sets a key on the viewer's path. The viewer moves in straight lines between keys.
    Viewer {
        #[serde(default)]
        time: f32,
        at: Vec3,
    },
}

fn is_on() -> bool {
    true
}

/// Binds the time of any action, by reference.
macro_rules! time_of {
    ($action:expr) => {{
        let (Action::Shot { time, .. }
        | Action::Blast { time, .. }
        | Action::Ray { time, .. }
        | Action::Sweep { time, .. }
        | Action::Remove { time, .. }
        | Action::Settle { time }
        | Action::Clear { time, .. }
        | Action::Protect { time, .. }
        | Action::Release { time, .. }
        | Action::Viewer { time, .. }) = $action;
        time
    }};
}

macro_rules! defaults {
    ($($name:ident: $kind:ty = $damage:ident.$field:ident;)*) => {$(
        fn $name() -> $kind {
            $damage::default().$field
        }
    )*};
}

defaults! {
    shot_from: Vec3 = Shot.from;
    shot_toward: Vec3 = Shot.toward;
    shot_speed: f32 = Shot.speed;
    shot_mass: f32 = Shot.mass;
    shot_radius: f32 = Shot.radius;
    blast_radius: f32 = Blast.radius;
    blast_push: f32 = Blast.push;
    blast_core: f32 = Blast.core;
    ray_energy: f32 = Ray.energy;
    sweep_radius: f32 = Sweep.radius;
    sweep_speed: f32 = Sweep.speed;
    sweep_mass: f32 = Sweep.mass;
}

impl Action {
    /// Protects the parts with a name or tag, in every building of a kind or in all.
    pub fn protect(time: f32, part: Name, building: Option<Name>) -> Self {
        Self::Protect { time, part, building, placement: None, on: true }
    }

    /// Releases the parts with a name or tag, in every building of a kind or in all.
    pub fn release(time: f32, part: Name, building: Option<Name>) -> Self {
        Self::Release { time, part, building, placement: None }
    }

    /// Returns the action that does `damage` at `time`.
    pub fn new(time: f32, damage: impl Into<Damage>) -> Self {
        match damage.into() {
            Damage::Shot(Shot { from, toward, speed, mass, radius }) => {
                Self::Shot { time, from, toward, speed, mass, radius }
            }
            Damage::Blast(Blast { at, radius, push, soft_radius, hard_radius, core }) => {
                Self::Blast { time, at, radius, push, soft_radius, hard_radius, core }
            }
            Damage::Ray(Ray { from, toward, energy }) => Self::Ray { time, from, toward, energy },
            Damage::Sweep(Sweep { ends, by, radius, speed, mass }) => {
                Self::Sweep { time, ends, by, radius, speed, mass }
            }
            Damage::Remove(region) => Self::Remove { time, region },
        }
    }

    /// Returns the time of the action, in seconds.
    pub fn time(&self) -> f32 {
        *time_of!(self)
    }

    /// Returns the time of the action, for changing it.
    pub fn time_mut(&mut self) -> &mut f32 {
        time_of!(self)
    }

    /// Returns the parts that the action applies to, if any.
    pub fn subject(&self) -> Subject<'_> {
        match self {
            Self::Protect { part, building, placement, .. } | Self::Release { part, building, placement, .. } => {
                Subject { building: building.as_ref(), placement: *placement, part: Some(part) }
            }
            _ => Subject::default(),
        }
    }

    pub(crate) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        field.get("time").within(self.time(), 0.0, MAX_SECONDS)?;
        match self {
            Self::Viewer { at, .. } => field.get("at").point(*at),
            Self::Clear { region, .. } => region.validate(&field.get("region")),
            _ => self.damage().map_or(Ok(()), |damage| damage.validate(field)),
        }
    }

    /// Returns the damage that the action does, if any.
    pub fn damage(&self) -> Option<Damage> {
        Some(match *self {
            Self::Shot { from, toward, speed, mass, radius, .. } => Shot { from, toward, speed, mass, radius }.into(),
            Self::Blast { at, radius, push, soft_radius, hard_radius, core, .. } => {
                Blast { at, radius, push, soft_radius, hard_radius, core }.into()
            }
            Self::Ray { from, toward, energy, .. } => Ray { from, toward, energy }.into(),
            Self::Sweep { ends, by, radius, speed, mass, .. } => Sweep { ends, by, radius, speed, mass }.into(),
            Self::Remove { region, .. } => Damage::Remove(region),
            _ => return None,
        })
    }
}
