//! What stands between a blast and the things near it.

use std::collections::BTreeMap;
use crate::data::design::damage::Blast;
use crate::data::id::{BuildingId, ChunkId, PartId, PieceId};
use crate::data::math::{Aabb, Pose, Vec3};
use crate::rules::building::Group;
use crate::rules::damage::explosion::Explosion;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::probe;
use crate::runtime::world::World;

/// A loose island shelters what is behind it if it reaches this many metres from its centre.
const LEAST_RADIUS: f32 = 1.0;
/// A chunk is looked for at its centre, and this share of the way from there to each corner.
const TOWARD_CORNER: f32 = 0.8;
/// The side of the cubes in which cosmetic debris is sheltered alike, in metres.
const COSMETIC_CUBE: f32 = 0.5;

/// The groups that may shelter something from one blast, each with its pose.
pub struct Shelter {
    blast: Blast,
    walls: Vec<(Group, Pose)>,
}

impl Shelter {
    pub fn within(debris: &Debris, world: &World, blast: &Blast, bounds: &Aabb) -> Self {
        let is_wall = |group: &Group| group.holder.island().is_none_or(|id| debris.islands[id].radius >= LEAST_RADIUS);
        let walls = debris.groups_near(&world.buildings, bounds).filter(is_wall);
        let walls = walls.filter_map(|group| Some((group, debris.frame_of(&world.buildings, group)?.0)));
        Self { blast: *blast, walls: walls.collect() }
    }

    /// Whether the blast reaches any of a chunk that is at this pose.
    pub fn exposes_chunk(
        &self,
        world: &World,
        physics: &Physics,
        building: BuildingId,
        chunk: ChunkId,
        pose: &Pose,
    ) -> bool {
        let chunk = &world.buildings[building].archetype.chunks()[chunk];
        let corners = chunk.solid.hull.vertices().iter().map(|&corner| chunk.solid.centre.lerp(corner, TOWARD_CORNER));
        let mut points = std::iter::once(chunk.solid.centre).chain(corners);
        points.any(|point| self.exposes(world, physics, pose.transform_point(point), building, Some(chunk.part), None))
    }

    /// Whether the blast reaches a point of a loose group.
    pub fn exposes_group(&self, world: &World, physics: &Physics, group: Group, point: Vec3) -> bool {
        self.exposes(world, physics, point, group.building, None, Some(group))
    }

    /// Leaves only the pieces of cosmetic debris that the blast reaches. There can be thousands, so only what stands
    /// shelters them, and the first in each small cube answers for the rest.
    pub fn keep_exposed(mut self, world: &World, physics: &Physics, pieces: &mut Vec<(BuildingId, PieceId, Vec3)>) {
        self.walls.retain(|(wall, _)| wall.holder.island().is_none());
        let mut known = BTreeMap::new();
        pieces.retain(|&(building, _, centre)| {
            let cube = (centre / COSMETIC_CUBE).floor().as_ivec3().to_array();
            *known.entry(cube).or_insert_with(|| self.exposes(world, physics, centre, building, None, None))
        });
    }

    fn exposes(
        &self,
        world: &World,
        physics: &Physics,
        point: Vec3,
        building: BuildingId,
        part: Option<PartId>,
        own: Option<Group>,
    ) -> bool {
        let stops = |&(wall, pose): &(Group, Pose)| {
            let explosion = Explosion(Blast { at: pose.inverse_transform_point(self.blast.at), ..self.blast });
            let (to, aimed_at) = (pose.inverse_transform_point(point), part.filter(|_| wall.building == building));
            Some(wall) != own && explosion.is_stopped(&world.buildings[wall.building], wall.holder, to, aimed_at)
        };
        !self.walls.iter().any(stops) && !probe::is_behind_scenery(world, physics, self.blast.at, point)
    }
}
