//! The definition that a building is made from.

use crate::data::Name;
use crate::data::archetype::Archetype;
use crate::data::math::{Aabb, Pose};
use crate::data::obstacle::Obstacle;
use crate::data::scene::Blueprint;
use crate::data::tuning::Tuning;
use rapier3d::prelude::InteractionGroups;
use std::sync::Arc;

/// What to spawn, and where.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spawn {
    /// The baked building.
    pub archetype: Arc<Archetype>,
    /// For people to know it by, in captures and overlays. Saves and live tuning find it by this too.
    pub name: Name,
    /// Where it stands.
    pub pose: Pose,
    /// Its size, against the archetype's.
    pub scale: f32,
    /// Replaces the tuning that the archetype was baked with.
    pub tuning: Option<Tuning>,
    /// Boxes in the world's space. The chunks that touch one are anchors too.
    pub anchor_to: Vec<Aabb>,
    /// The terrain and scenery that it stands on. Chunks that touch one are anchors, and those buried in one stay for good.
    pub obstacles: Vec<Obstacle>,
    /// The collision groups of what stands.
    pub groups: InteractionGroups,
    /// Those of its debris, rubble and proxies.
    pub debris_groups: InteractionGroups,
    /// Any number of the game's, such as its entity's id. Topple only keeps it.
    pub user_data: u64,
}

impl Spawn {
    /// The archetype as it was baked, at the origin.
    pub fn new(archetype: Arc<Archetype>) -> Self {
        Self {
            archetype,
            name: Name::default(),
            pose: Pose::IDENTITY,
            scale: 1.0,
            tuning: None,
            anchor_to: Vec::new(),
            obstacles: Vec::new(),
            groups: InteractionGroups::all(),
            debris_groups: InteractionGroups::all(),
            user_data: 0,
        }
    }
}

impl From<&Blueprint> for Spawn {
    /// The archetype with the blueprint's tuning, at the origin.
    fn from(blueprint: &Blueprint) -> Self {
        Self { tuning: Some(blueprint.tuning.clone()), ..Self::new(blueprint.archetype.clone()) }
    }
}
