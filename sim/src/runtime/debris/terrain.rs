//! Keeps debris on the right side of the game's heightfields and triangle meshes.
//!
//! They have no inside. Once a piece's middle has been pressed through one, rapier pushes it out underneath.

use super::island::Island;
use super::{Debris, sinking};
use crate::data::math::Vec3;
use crate::data::memory::Allocation;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::prelude::{Collider, ColliderHandle, InteractionGroups, QueryFilter, Ray};

/// It is put back with its middle this many metres clear.
const CLEARANCE: f32 = 0.02;
/// Slower pieces, in m/s, are not looked at.
const LEAST_SPEED: f32 = 0.005;

pub fn is_surface(collider: &Collider) -> bool {
    collider.shape().as_heightfield().is_some() || collider.shape().as_trimesh().is_some()
}

/// Returns how far the middle of a lone piece's extent along `up` is under its centre of mass. rapier pushes it out on the
/// side that this middle is on.
fn middle_under_centre(world: &World, island: &Island, up: Vec3) -> f32 {
    if island.pieces.len() > 1 {
        return 0.0;
    }
    let heights = island.corners(&world.buildings[island.building]).map(|corner| (corner - island.origin).dot(up));
    let (lowest, highest) = heights.fold((0.0_f32, 0.0_f32), |(low, high), own| (low.min(own), high.max(own)));
    (-lowest.midpoint(highest)).max(0.0)
}

#[derive(Clone, Default)]
pub struct Terrain {
    /// One such surface, if the world has any.
    sample: Option<ColliderHandle>,
    /// How many colliders the world had when the last step ended, and whether the game has changed them since the search.
    known_colliders: usize,
    is_stale: bool,
}

impl Terrain {
    /// Call it before Topple adds or removes any collider in the step.
    pub fn note_step_start(&mut self, physics: &Physics) {
        self.is_stale |= physics.colliders.len() != self.known_colliders;
        self.is_stale |= self.sample.is_some_and(|sample| !physics.colliders.contains(sample));
    }

    pub fn note_step_end(&mut self, physics: &Physics) {
        self.known_colliders = physics.colliders.len();
    }

    /// Puts back each body whose middle has crossed a surface in the step. Call it before the bodies are read.
    pub fn hold_back(&mut self, debris: &Debris, world: &World, physics: &mut Physics) {
        if debris.live.is_empty() {
            return;
        }
        if std::mem::take(&mut self.is_stale) {
            self.sample = physics.colliders.iter().find(|(_, collider)| is_surface(collider)).map(|(handle, _)| handle);
        }
        if self.sample.is_none() {
            return;
        }
        let _allocating = Allocation::Rapier.begin();
        let is_solid =
            |_, collider: &Collider| is_surface(collider) && collider.solver_groups().test(InteractionGroups::all());
        for (_, island) in debris.live() {
            let Some(pose) = physics.body(island.body).map(|body| *body.position()) else { continue };
            let to = pose.translation;
            // A piece that has just broken off may be under the surface already.
            let is_new = island.born.after(physics.step_secs()) >= world.now;
            let from = island.motion.centre + if is_new { Vec3::Y * sinking::DEEPEST } else { Vec3::ZERO };
            if from.distance(to) < LEAST_SPEED * physics.step_secs() {
                continue;
            }
            let groups = world.colliders.debris_groups(island.building);
            let surfaces = QueryFilter::only_fixed().exclude_sensors().groups(groups).predicate(&is_solid);
            let ray = Ray::new(from, to - from);
            let Some((_, hit)) = physics.queries(surfaces).cast_ray_and_get_normal(&ray, 1.0, true) else { continue };
            let normal = hit.normal.normalize_or(Vec3::Y) * -hit.normal.dot(ray.dir).signum();
            let depth = (ray.point_at(hit.time_of_impact) - to).dot(normal)
                + middle_under_centre(world, island, pose.inverse_transform_vector(normal));
            physics.change_body(island.body, |body| {
                body.set_translation(to + normal * (depth + CLEARANCE), true);
                body.set_linvel(body.linvel() - normal * body.linvel().dot(normal).min(0.0), true);
            });
        }
    }
}
