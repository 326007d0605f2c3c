//! Finds placements that are under the ground, or above everything that could bear them.

use crate::project::edits::{Body, Space, buildings};
use topple_sim::archetype::Chunk;
use topple_sim::design::{Invalid, Placement};
use topple_sim::math::Vec3;
use topple_sim::rapier3d::parry::bounding_volume::BoundingVolume;
use topple_sim::text::FieldPath;
use topple_sim::{Obstacle, Scene};

/// A building floats if it is clear of all else by this many metres.
const GAP: f32 = 0.1;

/// Returns a warning for the first placement that has each fault.
pub fn warnings(scene: &Scene) -> impl Iterator<Item = Invalid> {
    let (placed, obstacles) = (&scene.project.placed, scene.obstacles().unwrap_or_default());
    let faults = [
        (
            placed.iter().position(|placement| is_buried(scene, placement)),
            "part of it is under the ground and not anchored; raise it, lower `ground`, or paint anchors there",
        ),
        (
            (0..placed.len()).find(|&index| floats(scene, &obstacles, index)),
            "it floats, since its anchors touch neither the ground nor the scenery; lower it, or put scenery under it",
        ),
    ];
    let warning = |index, cause| Invalid::new(FieldPath::root().field("placed").index(index), cause);
    faults.into_iter().filter_map(move |(index, cause)| Some(warning(index?, cause)))
}

/// Whether chunks could come loose under the ground, which would throw them out.
fn is_buried(scene: &Scene, placement: &Placement) -> bool {
    let (archetype, space) = (&scene.buildings[&placement.building].archetype, Space::of(placement));
    let is_under = |height: f32| scene.project.ground.is_some_and(|ground| height < ground);
    let mut loose = archetype.chunks().iter().filter(|chunk| !chunk.anchor);
    is_under(Body::of_placement(placement, archetype).bounds().mins.y + 0.01)
        && loose.any(|chunk| is_under(space.to_world(chunk.solid.centre()).y))
}

fn floats(scene: &Scene, obstacles: &[Obstacle], index: usize) -> bool {
    let (ground, placement) = (scene.project.ground, &scene.project.placed[index]);
    let (archetype, space) = (&scene.buildings[&placement.building].archetype, Space::of(placement));
    let near = Body::of_placement(placement, archetype).bounds().loosened(GAP);
    if ground.map_or(obstacles.is_empty(), |ground| near.mins.y < ground) {
        return false;
    }
    let anchors = || archetype.chunks().iter().filter(|chunk| chunk.anchor);
    let holds = |obstacle: &Obstacle| {
        let bounds = obstacle.bounds();
        let is_under_surface = |chunk: &Chunk| {
            let mut corners = chunk.solid.hull().vertices().iter().map(|&corner| space.to_world(corner));
            corners.any(|at| obstacle.cast_ray(at.with_y(bounds.maxs.y + GAP), at - Vec3::Y * GAP).is_some())
        };
        bounds.intersects(&near) && (obstacle.shape.as_cuboid().is_some() || anchors().any(is_under_surface))
    };
    anchors().next().is_some()
        && !obstacles.iter().any(holds)
        && !buildings::footprints(scene).any(|(other, bounds)| other.0 != index && bounds.intersects(&near))
}
