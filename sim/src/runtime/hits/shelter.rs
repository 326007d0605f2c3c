//! What stands between a blast and the things near it.

use crate::data::design::damage::Blast;
use crate::data::id::{BuildingId, ChunkId, PartId, PieceId};
use crate::data::math::{Aabb, Pose, Vec3, nearest_on_segment};
use crate::rules::building::Group;
use crate::rules::damage::explosion::Explosion;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::probe;
use crate::runtime::world::World;
use std::collections::BTreeMap;

/// A loose island shelters what is behind it if it reaches this many metres from its centre.
const LEAST_RADIUS: f32 = 1.0;
/// A chunk is looked for at its centre, and this share of the way from there to each corner.
const TOWARD_CORNER: f32 = 0.8;
/// The side of the cubes in which cosmetic debris is sheltered alike, in metres.
const COSMETIC_CUBE: f32 = 0.5;

/// A group that may shelter something.
struct Wall {
    group: Group,
    pose: Pose,
    /// The centre and the radius of an island. Most lines miss that ball, and need no search among its building's chunks.
    ball: Option<(Vec3, f32)>,
}

/// The groups that may shelter something from one blast.
pub struct Shelter {
    blast: Blast,
    walls: Vec<Wall>,
}

impl Shelter {
    pub fn within(debris: &Debris, world: &World, blast: &Blast, bounds: &Aabb) -> Self {
        let walls = debris.groups_near(&world.buildings, bounds).filter_map(|group| {
            let (pose, motion) = debris.frame_of(&world.buildings, group)?;
            let ball = group.holder.island().map(|id| (motion.centre, debris.islands[id].radius));
            ball.is_none_or(|(_, radius)| radius >= LEAST_RADIUS).then_some(Wall { group, pose, ball })
        });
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
        self.walls.retain(|wall| wall.ball.is_none());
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
        let stops = |&Wall { group: wall, pose, ball }: &Wall| {
            if ball.is_some_and(|(centre, radius)| {
                centre.distance(nearest_on_segment(self.blast.at, point, centre)) > radius
            }) {
                return false;
            }
            let explosion = Explosion(Blast { at: pose.inverse_transform_point(self.blast.at), ..self.blast });
            let (to, aimed_at) = (pose.inverse_transform_point(point), part.filter(|_| wall.building == building));
            Some(wall) != own && explosion.is_stopped(&world.buildings[wall.building], wall.holder, to, aimed_at)
        };
        !self.walls.iter().any(stops) && !probe::is_behind_scenery(world, physics, self.blast.at, point)
    }
}
