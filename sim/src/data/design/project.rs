//! `project.ron`: what stands where, and what it may cost.

use super::{Design, Field, Invalid, LifecycleChange, Overrides, Platform, Scenery, is_default, is_one, one};
use crate::data::Name;
use crate::data::limits;
use crate::data::math::{Pose, Vec2, Vec3, euler_degrees};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The content of `project.ron`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Project {
    /// The format's version.
    pub version: u32,
    /// The buildings that stand in the project.
    pub placed: Vec<Placement>,
    /// The budgets that all the buildings share.
    pub budgets: Budgets,
    /// The distances at which detail drops.
    pub lod: LodDistances,
    /// Changes to the default lifecycle of debris.
    pub lifecycle: LifecycleChange,
    /// How long a hit counts toward a building's energy sum, in seconds.
    pub energy_seconds: f32,
    /// The height of the ground, or `None` for no ground.
    pub ground: Option<f32>,
    /// Unbreakable things that debris hits. The chunks that touch one are anchors.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub scenery: Vec<Scenery>,
    /// Time budgets for the profiler, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub platforms: BTreeMap<Name, Platform>,
}

impl Default for Project {
    fn default() -> Self {
        Self {
            version: super::VERSION,
            placed: Vec::new(),
            budgets: Budgets::default(),
            lod: LodDistances::default(),
            lifecycle: LifecycleChange::default(),
            energy_seconds: 2.0,
            ground: Some(0.0),
            scenery: Vec::new(),
            platforms: BTreeMap::new(),
        }
    }
}

/// One building, standing somewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placement {
    /// The name of the building's file in `buildings/`, without `.ron`.
    pub building: Name,
    /// The name that the editor lists it by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    /// The group that the editor lists it in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<Name>,
    /// The position of the building's origin.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: Vec3,
    /// The building's rotation about the upward axis.
    #[serde(default, skip_serializing_if = "is_default")]
    pub yaw_degrees: f32,
    /// How far the building leans, about its own x axis and about its own z axis.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tilt_degrees: Vec2,
    /// The building's size, as a multiple of the design's.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub scale: f32,
    /// The values that this placement uses in place of its archetype's and the project's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overrides: Overrides,
}

impl Placement {
    /// Places the building at the origin, as it was designed.
    pub fn new(building: impl Into<Name>) -> Self {
        Self {
            building: building.into(),
            name: None,
            group: None,
            at: Vec3::ZERO,
            yaw_degrees: 0.0,
            tilt_degrees: Vec2::ZERO,
            scale: 1.0,
            overrides: Overrides::default(),
        }
    }

    /// Returns the placement's position and rotation.
    pub fn pose(&self) -> Pose {
        Pose::from_parts(self.at, euler_degrees(Vec3::new(self.tilt_degrees.x, self.yaw_degrees, self.tilt_degrees.y)))
    }
}

/// What happens when a pool has no body left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum WhenFull {
    /// The slowest supported pieces settle where they lie, and new ones fall in larger groups.
    #[default]
    Settle,
    /// The oldest pieces turn to dust.
    Evict,
}

/// The bounds on debris, shared by all buildings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Budgets {
    /// The most debris bodies that can move at once, over all pools. Sleeping ones count; rubble does not.
    pub bodies: u32,
    /// The size of the pool for bodies under `large_volume`.
    pub small: u32,
    /// The size of the pool for bodies of `large_volume` or more.
    pub large: u32,
    /// The size of the pool for shards of glass.
    pub glass: u32,
    /// The most pieces of cosmetic debris that the graphics card simulates at once. The rest follow paths. The run's
    /// hash does not depend on it.
    pub gpu_pieces: u32,
    /// The volume from which a body counts as large, in m³.
    pub large_volume: f32,
    /// What happens when a pool is full.
    pub when_full: WhenFull,
    /// The most pieces that are settled, frozen, disabled or evicted in one step.
    pub transitions: u32,
    /// The most hull proxies that are built in one step.
    pub hulls: u32,
    /// The most hinges that can move at once. Past it, those that hold the lightest pieces part.
    pub joints: u32,
    /// The most projectiles at once. A new one replaces the oldest.
    pub projectiles: u32,
    /// The work that the stress solver may do in 1/60 s, over all buildings, in evaluations of a bond. The solver does
    /// less while debris moves: half with 150 bodies, and a fifth with 600.
    pub stress_work: u32,
    /// The highest speed that an impact or a blast gives a piece, in m/s. Falling is not limited.
    pub launch_speed: f32,
    /// What falls this far below the lowest building turns to dust, in metres.
    pub kill_depth: f32,
}

impl Default for Budgets {
    fn default() -> Self {
        Self {
            bodies: 600,
            small: 400,
            large: 80,
            glass: 600,
            gpu_pieces: 16_384,
            large_volume: 0.5,
            when_full: WhenFull::Settle,
            transitions: 24,
            hulls: 4,
            joints: 96,
            projectiles: 32,
            stress_work: 150_000,
            launch_speed: 18.0,
            kill_depth: 100.0,
        }
    }
}

impl Budgets {
    pub(crate) fn check_reserved(&self, reserved: u32, field: &Field) -> Result<(), Invalid> {
        let limit = self.bodies;
        let cause =
            || format!("this makes {reserved} reserved bodies, of {limit}; lower `reserved_bodies` or raise `bodies`");
        if reserved <= limit { Ok(()) } else { Err(field.invalid(cause())) }
    }

    pub(crate) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        let counts = [
            ("bodies", self.bodies),
            ("small", self.small),
            ("large", self.large),
            ("glass", self.glass),
            ("transitions", self.transitions),
            ("hulls", self.hulls),
            ("projectiles", self.projectiles),
        ];
        counts.into_iter().try_for_each(|(name, count)| field.get(name).within(count, 1, limits::MAX_BODIES))?;
        field.get("joints").within(self.joints, 0, limits::MAX_BODIES)?;
        field.get("gpu_pieces").within(self.gpu_pieces, 0, limits::MAX_GPU_PIECES)?;
        field.get("stress_work").within(self.stress_work, 1000, 1_000_000_000)?;
        field.get("large_volume").positive(self.large_volume, 1e9)?;
        field.get("launch_speed").positive(self.launch_speed, limits::MAX_SPEED)?;
        field.get("kill_depth").length(self.kill_depth)
    }
}

/// The distances from the nearest viewer at which a building's detail drops, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LodDistances {
    /// The distance at which LOD1 begins.
    pub lod1: f32,
    /// The distance at which LOD2 begins.
    pub lod2: f32,
    /// The share of a distance by which a viewer must pass it before anything changes.
    pub hysteresis: f32,
}

impl Default for LodDistances {
    fn default() -> Self {
        Self { lod1: 60.0, lod2: 200.0, hysteresis: 0.05 }
    }
}

impl LodDistances {
    pub(crate) fn validate(&self, field: &Field) -> Result<(), Invalid> {
        field.get("lod1").length(self.lod1)?;
        field.get("lod2").length(self.lod2)?;
        field.get("lod2").require(self.lod2 >= self.lod1, || format!("not be under `lod1`, which is {}", self.lod1))?;
        field.get("hysteresis").within(self.hysteresis, 0.0, 0.5)
    }
}

impl Project {
    pub(crate) fn validate_at(&self, root: &Field) -> Result<(), Invalid> {
        root.version(self.version)?;
        let limit = limits::MAX_PLACEMENTS;
        root.get("placed").require(self.placed.len() <= limit, || format!("list {limit} buildings at most"))?;
        root.get("placed").each(&self.placed, |placement, field| {
            field.get("at").point(placement.at)?;
            field.get("yaw_degrees").within(placement.yaw_degrees, -3600.0, 3600.0)?;
            field
                .get("tilt_degrees")
                .each(&placement.tilt_degrees.to_array(), |&angle, field| field.within(angle, -90.0, 90.0))?;
            field.get("scale").within(placement.scale, 0.01, 100.0)?;
            placement.overrides.validate(&field.get("overrides"))
        })?;
        self.budgets.validate(&root.get("budgets"))?;
        self.lod.validate(&root.get("lod"))?;
        self.lifecycle.validate(&root.get("lifecycle"))?;
        root.get("energy_seconds").positive(self.energy_seconds, limits::MAX_ENERGY_SECONDS)?;
        self.platforms
            .iter()
            .try_for_each(|(name, each)| each.validate(&root.get("platforms").entry(name.as_str())))?;
        self.ground.map_or(Ok(()), |height| root.get("ground").point(Vec3::Y * height))?;
        let limit = limits::MAX_SCENERY;
        root.get("scenery").require(self.scenery.len() <= limit, || format!("list {limit} pieces at most"))?;
        root.get("scenery").each(&self.scenery, Scenery::validate)
    }
}

impl crate::data::Sealed for Project {}

impl Design for Project {
    fn validate(&self) -> Result<(), Invalid> {
        self.validate_at(&Field::root())
    }
}
