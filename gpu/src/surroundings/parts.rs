//! rapier's shapes as convex parts.

use crate::solver::{Convex, MOST_VERTICES};
use glam::{Quat, Vec3};
use std::collections::HashMap;
use std::sync::Arc;
use topple_sim::math::{Aabb, Pose};
use topple_sim::rapier3d::parry::shape::{SharedShape, Triangle, TypedShape};

/// A half-space is a box that reaches this many metres along it, and a hundredth as far into it.
const HALF_SPACE_METRES: f32 = 5000.0;

/// Names a convex part for as long as its shape is kept: the shape's address, and a number within it.
pub type PartKey = (usize, [u32; 4]);

pub struct Part {
    pub key: PartKey,
    /// It keeps the address in the key from being reused.
    pub source: SharedShape,
    /// Where it is in its collider.
    pub pose: Pose,
    pub shape: Convex,
}

pub fn address(shape: &SharedShape) -> usize {
    Arc::as_ptr(&shape.0).addr()
}

/// The hulls that have been made of shapes, each with its centre.
#[derive(Default)]
pub struct Parts(HashMap<usize, (SharedShape, Vec3, Convex)>);

impl Parts {
    /// Forgets the shapes that nothing else has any more.
    pub fn free_unused(&mut self) {
        self.0.retain(|_, (shape, ..)| Arc::strong_count(&shape.0) > 1);
    }

    /// Returns whether a shape has parts that [`split`](Self::split) leaves out when they are out of reach.
    pub fn is_composite(shape: &SharedShape) -> bool {
        shape.as_composite_shape().is_some() || shape.as_heightfield().is_some() || shape.as_voxels().is_some()
    }

    /// Adds the parts of a shape at `pose` that reach into any of some boxes. One may be added twice.
    pub fn split(&mut self, shape: &SharedShape, pose: Pose, near: &[Aabb], parts: &mut Vec<Part>) {
        let part =
            |number, pose, convex| Part { key: (address(shape), number), source: shape.clone(), pose, shape: convex };
        let local = || near.iter().map(|bounds| bounds.transform_by(&pose.inverse()));
        let triangle = |index: u32, &Triangle { a, b, c }: &Triangle, is_one_sided: bool| {
            let centre = (a.min(b).min(c) + a.max(b).max(c)) / 2.0;
            let faces_down = is_one_sided && (b - a).cross(c - a).y < 0.0;
            let corners = if faces_down { [a, c, b] } else { [a, b, c] }.map(|corner| corner - centre);
            part([index, 0, 0, 0], pose.prepend_translation(centre), Convex::triangle(corners, is_one_sided))
        };
        let distinct = |indices: &mut dyn Iterator<Item = u32>| indices.collect::<std::collections::BTreeSet<u32>>();
        match shape.as_typed_shape() {
            TypedShape::Cuboid(cuboid) => parts.push(part([0; 4], pose, Convex::cuboid(cuboid.half_extents))),
            TypedShape::HalfSpace(space) => {
                let half = Vec3::splat(HALF_SPACE_METRES).with_y(HALF_SPACE_METRES / 100.0);
                let within = Pose::from_parts(space.normal * -half.y, Quat::from_rotation_arc(Vec3::Y, space.normal));
                parts.push(part([0; 4], pose * within, Convex::cuboid(half)));
            }
            TypedShape::Triangle(own) => parts.push(triangle(0, own, false)),
            TypedShape::TriMesh(mesh) => {
                let bounds: Vec<Aabb> = local().collect();
                let indices = distinct(&mut bounds.iter().flat_map(|bounds| mesh.bvh().intersect_aabb(bounds)));
                parts.extend(indices.into_iter().map(|index| triangle(index, &mesh.triangle(index), false)));
            }
            TypedShape::HeightField(field) => local().for_each(|bounds| {
                field.map_elements_in_local_aabb(&bounds, &mut |index, own| parts.push(triangle(index, own, true)))
            }),
            TypedShape::Voxels(voxels) => {
                for bounds in local() {
                    for voxel in voxels.voxels_intersecting_local_aabb(&bounds).filter(|voxel| !voxel.state.is_empty())
                    {
                        let number = voxel.grid_coords.extend(0).to_array().map(|along| along as u32);
                        parts.push(part(
                            number,
                            pose.prepend_translation(voxel.center),
                            Convex::cuboid(voxels.voxel_size() / 2.0),
                        ));
                    }
                }
            }
            TypedShape::Compound(compound) => {
                let bounds: Vec<Aabb> = local().collect();
                for index in distinct(&mut bounds.iter().flat_map(|bounds| compound.bvh().intersect_aabb(bounds))) {
                    let (within, child) = &compound.shapes()[index as usize];
                    self.split(child, pose * *within, near, parts);
                }
            }
            _ => parts
                .extend(self.hull_of(shape).map(|(centre, hull)| part([0; 4], pose.prepend_translation(centre), hull))),
        }
    }

    /// Returns a stand-in for any convex shape. One that is round becomes the hull of its farthest points in 32 directions.
    fn hull_of(&mut self, shape: &SharedShape) -> Option<(Vec3, Convex)> {
        if let Some((_, centre, hull)) = self.0.get(&address(shape)) {
            return Some((*centre, hull.clone()));
        }
        let mut points = match shape.as_typed_shape() {
            TypedShape::ConvexPolyhedron(hull) => hull.points().to_vec(),
            _ => directions()
                .map(|direction| Some(shape.as_support_map()?.local_support_point(direction)))
                .collect::<Option<_>>()?,
        };
        let centre = points.iter().sum::<Vec3>() / points.len() as f32;
        points.iter_mut().for_each(|point| *point -= centre);
        let hull = Convex::hull(&points, MOST_VERTICES);
        self.0.insert(address(shape), (shape.clone(), centre, hull.clone()));
        Some((centre, hull))
    }
}

/// The two poles, and rings of seven and of eight, of which the last lie close to the equator, for a capsule's sake.
fn directions() -> impl Iterator<Item = Vec3> {
    let ring = |count: u16, height: f32| {
        (0..count).map(move |place| {
            Quat::from_rotation_y(std::f32::consts::TAU * f32::from(place) / f32::from(count)) * Vec3::X
                + Vec3::Y * height
        })
    };
    [-1.0, 1.0]
        .into_iter()
        .flat_map(move |side: f32| ring(8, side * 0.2).chain(ring(7, side * 1.2)).chain([Vec3::Y * side]))
}
