//! A scenario file: what happens when, and what should come of it.

use super::{Design, Field, Invalid, Region};
use crate::damage::{Blast, Damage, Ray, Shot, Sweep};
use crate::limits::MAX_SECONDS;
use crate::math::Vec3;
use serde::{Deserialize, Serialize};

/// Timed actions, in the world's coordinates, with the expectations that test them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Scenario {
    /// The format's version.
    pub version: u32,
    /// How long it runs.
    pub seconds: f32,
    /// In any order; those at one time happen in the order written.
    pub actions: Vec<Action>,
    /// What must hold.
    pub expect: Vec<Expectation>,
}

impl Default for Scenario {
    fn default() -> Self {
        Self { version: super::VERSION, seconds: 10.0, actions: Vec::new(), expect: Vec::new() }
    }
}

/// Something that happens `time` seconds in. Other fields are those of the [`Damage`] of that name.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the fields are documented on the kinds of damage")]
#[non_exhaustive]
pub enum Action {
    /// See [`Shot`].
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
    /// See [`Blast`].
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
    /// See [`Ray`].
    Ray {
        #[serde(default)]
        time: f32,
        from: Vec3,
        toward: Vec3,
        #[serde(default = "ray_energy")]
        energy: f32,
    },
    /// See [`Sweep`].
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
    /// A key on the viewer's path. It moves in straight lines between keys.
    Viewer {
        #[serde(default)]
        time: f32,
        at: Vec3,
    },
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
    /// The action that does `damage` at `time`.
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

    /// When it happens, in seconds.
    pub fn time(&self) -> f32 {
        let (Self::Shot { time, .. }
        | Self::Blast { time, .. }
        | Self::Ray { time, .. }
        | Self::Sweep { time, .. }
        | Self::Remove { time, .. }
        | Self::Settle { time }
        | Self::Clear { time, .. }
        | Self::Viewer { time, .. }) = *self;
        time
    }

    /// What it does to buildings, if anything.
    pub fn damage(&self) -> Option<Damage> {
        Some(match *self {
            Self::Shot { from, toward, speed, mass, radius, .. } => Shot { from, toward, speed, mass, radius }.into(),
            Self::Blast { at, radius, push, soft_radius, hard_radius, core, .. } => {
                Blast { at, radius, push, soft_radius, hard_radius, core }.into()
            }
            Self::Ray { from, toward, energy, .. } => Ray { from, toward, energy }.into(),
            Self::Sweep { ends, by, radius, speed, mass, .. } => Sweep { ends, by, radius, speed, mass }.into(),
            Self::Remove { region, .. } => Damage::Remove(region),
            Self::Settle { .. } | Self::Clear { .. } | Self::Viewer { .. } => return None,
        })
    }
}

/// Something that must hold at a time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Expectation {
    /// Bounds on the share of the volume that stood at the start and still does.
    Standing {
        /// In seconds.
        time: f32,
        /// From 0 to 1.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at_least: Option<f32>,
        /// From 0 to 1.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        at_most: Option<f32>,
    },
}

impl Scenario {
    pub(crate) fn validate_at(&self, root: &Field) -> Result<(), Invalid> {
        root.version(self.version)?;
        root.get("seconds").positive(self.seconds, MAX_SECONDS)?;
        root.get("actions").each(&self.actions, |action, field| {
            field.get("time").within(action.time(), 0.0, MAX_SECONDS)?;
            match action {
                Action::Viewer { at, .. } => field.get("at").point(*at),
                Action::Clear { region, .. } => region.validate(&field.get("region")),
                _ => action.damage().map_or(Ok(()), |damage| damage.validate(field)),
            }
        })?;
        root.get("expect").each(&self.expect, |&Expectation::Standing { time, at_least, at_most }, field| {
            field.get("time").require((0.0..=self.seconds).contains(&time), || {
                format!("fall within the scenario's {} seconds, but is {time}", self.seconds)
            })?;
            if at_least.or(at_most).is_none() {
                return Err(field.invalid("`Standing` needs `at_least`, `at_most` or both"));
            }
            field.get("at_least").within(at_least.unwrap_or(0.0), 0.0, 1.0)?;
            field.get("at_most").within(at_most.unwrap_or(1.0), at_least.unwrap_or(0.0), 1.0)
        })
    }
}

impl Design for Scenario {
    fn validate(&self) -> Result<(), Invalid> {
        self.validate_at(&Field::root())
    }
}
