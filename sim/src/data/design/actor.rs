//! Something of the game's that a scenario moves through the buildings: a vehicle, or a monster.

use super::{Field, Invalid, is_default};
use crate::data::Name;
use crate::data::limits::MAX_SECONDS;
use crate::data::math::{Pose, Vec3, turn_degrees};
use serde::{Deserialize, Serialize};

const MAX_KILOGRAMS: f32 = 1e12;
/// A carried viewer is at this share of the height.
const EYE_SHARE: f32 = 0.9;

/// A kinematic body on a timed path. Nothing stops it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Actor {
    /// For people to know it by.
    #[serde(default)]
    pub name: Name,
    /// Its form.
    pub shape: ActorShape,
    /// What it hits with, in kg. By default, 500 for each cubic metre of the box around it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mass: Option<f32>,
    /// In order of time. It appears at the first key, moves in straight lines, and stays at the last.
    pub path: Vec<Waypoint>,
    /// Its head is a viewer.
    #[serde(default, skip_serializing_if = "is_default")]
    pub carries_viewer: bool,
}

/// The form of an [`Actor`], in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ActorShape {
    /// An upright capsule.
    Capsule {
        /// Of its ends.
        radius: f32,
        /// From end to end, so at least twice the radius.
        height: f32,
    },
    /// A box.
    Box {
        /// Its width, height and length.
        size: Vec3,
    },
}

/// Where an [`Actor`] is at a time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Waypoint {
    /// In seconds.
    #[serde(default)]
    pub time: f32,
    /// The middle of its underside.
    pub at: Vec3,
    /// Its turn about the upward axis.
    #[serde(default, skip_serializing_if = "is_default")]
    pub yaw_degrees: f32,
}

impl Waypoint {
    /// With no turn.
    pub fn new(time: f32, at: Vec3) -> Self {
        Self { time, at, yaw_degrees: 0.0 }
    }
}

impl ActorShape {
    /// The size of the box around it.
    pub fn size(&self) -> Vec3 {
        match *self {
            Self::Capsule { radius, height } => Vec3::new(radius * 2.0, height, radius * 2.0),
            Self::Box { size } => size,
        }
    }
}

impl Actor {
    /// One of the usual mass that carries no viewer.
    pub fn new(name: impl Into<Name>, shape: ActorShape, path: Vec<Waypoint>) -> Self {
        Self { name: name.into(), shape, mass: None, path, carries_viewer: false }
    }

    /// Its mass, in kg.
    pub fn kilograms(&self) -> f32 {
        self.mass.unwrap_or(self.shape.size().element_product() * 500.0)
    }

    /// When it appears, in seconds.
    pub fn appears(&self) -> f32 {
        self.path.first().map_or(0.0, |first| first.time)
    }

    /// The pose of its centre at a time. Before it appears, that is where it will.
    pub fn pose_at(&self, seconds: f32) -> Pose {
        let (past, coming) = self.path.split_at(self.path.partition_point(|key| key.time <= seconds));
        let (at, yaw_degrees) = match (past.last(), coming.first()) {
            (Some(from), Some(to)) => {
                let share = (seconds - from.time) / (to.time - from.time);
                (from.at.lerp(to.at, share), from.yaw_degrees + (to.yaw_degrees - from.yaw_degrees) * share)
            }
            (past, coming) => past.or(coming).map_or((Vec3::ZERO, 0.0), |key| (key.at, key.yaw_degrees)),
        };
        Pose::from_parts(at + Vec3::Y * (self.shape.size().y / 2.0), turn_degrees(Vec3::Y, yaw_degrees))
    }

    pub(super) fn eye_at(&self, seconds: f32) -> Vec3 {
        self.pose_at(seconds).translation + Vec3::Y * (self.shape.size().y * (EYE_SHARE - 0.5))
    }

    pub(super) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        let shape = field.get("shape");
        match self.shape {
            ActorShape::Capsule { radius, height } => {
                shape.get("radius").length(radius).and(shape.get("height").length(height))?;
                shape
                    .get("height")
                    .require(height >= radius * 2.0, || format!("be at least twice `radius`, but is {height}"))?
            }
            ActorShape::Box { size } => shape.get("size").each(&size.to_array(), |&side, field| field.length(side))?,
        }
        field.get("mass").positive(self.mass.unwrap_or(1.0), MAX_KILOGRAMS)?;
        field.get("path").require(!self.path.is_empty(), || "have at least one key".into())?;
        let mut earlier = None;
        for (index, key) in self.path.iter().enumerate() {
            let field = field.get("path").item(index);
            field.get("time").within(key.time, 0.0, MAX_SECONDS)?;
            field
                .get("time")
                .require(earlier.replace(key.time) < Some(key.time), || "be after that of the key before".into())?;
            field.get("at").point(key.at)?;
            field.get("yaw_degrees").within(key.yaw_degrees, -3600.0, 3600.0)?;
        }
        Ok(())
    }
}
