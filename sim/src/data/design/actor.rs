//! Something of the game's that a scenario moves through the buildings: a vehicle, or a monster.

use super::{Field, Invalid, is_default};
use crate::data::Name;
use crate::data::limits::{MAX_SECONDS, MAX_SPEED};
use crate::data::math::{Pose, Vec3, turn_degrees};
use serde::{Deserialize, Serialize};

const MAX_KILOGRAMS: f32 = 1e12;
/// A viewer that an actor carries is at this share of the actor's height.
const EYE_SHARE: f32 = 0.9;

/// A kinematic body on a timed path, which nothing stops, or with a `speed` a dynamic vehicle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Actor {
    /// The name that the editor shows.
    #[serde(default)]
    pub name: Name,
    /// The shape of the actor's collider.
    pub shape: ActorShape,
    /// The mass that the actor hits with, in kg. The default is 500 for each cubic metre of its bounding box.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mass: Option<f32>,
    /// With a speed, in m/s, a box is a vehicle that drives through its waypoints as it can, and brakes past the last.
    /// Only the first one's time then counts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed: Option<f32>,
    /// The waypoints, in order of time. The actor appears at the first, moves in straight lines, and stays at the last.
    pub path: Vec<Waypoint>,
    /// Whether a viewer rides at the actor's head.
    #[serde(default, skip_serializing_if = "is_default")]
    pub carries_viewer: bool,
}

/// The shape of an [`Actor`], in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ActorShape {
    /// An upright capsule.
    Capsule {
        /// The radius of the capsule's ends.
        radius: f32,
        /// The capsule's height from end to end, which is at least twice its radius.
        height: f32,
    },
    /// A box.
    Box {
        /// The box's width, height and length.
        size: Vec3,
    },
}

/// The place of an [`Actor`] at one time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Waypoint {
    /// The time at which the actor is here, in seconds.
    #[serde(default)]
    pub time: f32,
    /// The position of the middle of the actor's underside.
    pub at: Vec3,
    /// The actor's rotation about the upward axis.
    #[serde(default, skip_serializing_if = "is_default")]
    pub yaw_degrees: f32,
}

impl Waypoint {
    /// Makes a waypoint with no rotation.
    pub fn new(time: f32, at: Vec3) -> Self {
        Self { time, at, yaw_degrees: 0.0 }
    }
}

impl ActorShape {
    /// Returns the size of the shape's bounding box.
    pub fn size(&self) -> Vec3 {
        match *self {
            Self::Capsule { radius, height } => Vec3::new(radius * 2.0, height, radius * 2.0),
            Self::Box { size } => size,
        }
    }
}

impl Actor {
    /// Makes an actor of the default mass that carries no viewer.
    pub fn new(name: impl Into<Name>, shape: ActorShape, path: Vec<Waypoint>) -> Self {
        Self { name: name.into(), shape, mass: None, speed: None, path, carries_viewer: false }
    }

    /// Returns the actor's mass, in kg.
    pub fn kilograms(&self) -> f32 {
        self.mass.unwrap_or(self.shape.size().element_product() * 500.0)
    }

    /// Returns the time at which the actor appears, in seconds.
    pub fn appears(&self) -> f32 {
        self.path.first().map_or(0.0, |first| first.time)
    }

    /// Returns whether the actor is a dynamic vehicle.
    pub fn is_driven(&self) -> bool {
        self.speed.is_some()
    }

    /// Returns the pose of the actor's centre at a time. Before the actor appears, that is its first pose.
    ///
    /// Only a run can say where a driven actor gets to, so this is always where it starts, facing its second waypoint.
    pub fn pose_at(&self, seconds: f32) -> Pose {
        let lift = Vec3::Y * (self.shape.size().y / 2.0);
        if let ([first, rest @ ..], true) = (&self.path[..], self.is_driven()) {
            let way = rest.first().map_or(Vec3::ZERO, |second| second.at - first.at);
            let yaw =
                if way.with_y(0.0) == Vec3::ZERO { first.yaw_degrees } else { libm::atan2f(way.x, way.z).to_degrees() };
            return Pose::from_parts(first.at + lift, turn_degrees(Vec3::Y, yaw));
        }
        let (past, coming) = self.path.split_at(self.path.partition_point(|key| key.time <= seconds));
        let (at, yaw_degrees) = match (past.last(), coming.first()) {
            (Some(from), Some(to)) => {
                let share = (seconds - from.time) / (to.time - from.time);
                (from.at.lerp(to.at, share), from.yaw_degrees + (to.yaw_degrees - from.yaw_degrees) * share)
            }
            (past, coming) => past.or(coming).map_or((Vec3::ZERO, 0.0), |key| (key.at, key.yaw_degrees)),
        };
        Pose::from_parts(at + lift, turn_degrees(Vec3::Y, yaw_degrees))
    }

    pub(crate) fn eye(&self, pose: &Pose) -> Vec3 {
        pose.translation + Vec3::Y * (self.shape.size().y * (EYE_SHARE - 0.5))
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
        field.get("speed").positive(self.speed.unwrap_or(1.0), MAX_SPEED)?;
        let is_box = matches!(self.shape, ActorShape::Box { .. });
        shape.require(is_box || !self.is_driven(), || "be a `Box`, since the actor has a `speed`".into())?;
        field.get("path").require(!self.path.is_empty(), || "have at least one key".into())?;
        let mut earlier = None;
        for (index, key) in self.path.iter().enumerate() {
            let field = field.get("path").item(index);
            field.get("time").within(key.time, 0.0, MAX_SECONDS)?;
            field
                .get("time")
                .require(self.is_driven() || earlier < Some(key.time), || "be after that of the key before".into())?;
            earlier = Some(key.time);
            field.get("at").point(key.at)?;
            field.get("yaw_degrees").within(key.yaw_degrees, -3600.0, 3600.0)?;
        }
        Ok(())
    }
}
