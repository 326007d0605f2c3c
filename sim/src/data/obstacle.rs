//! A piece of scenery as a shape in the world.

use crate::data::design::{Scenery, UpAxis};
use crate::data::geometry::box_shape;
use crate::data::math::{Aabb, Pose, Quat, Vec3, euler_degrees, turn_degrees};
use crate::data::surface::Surface;
use rapier3d::parry::query;
use rapier3d::parry::query::RayCast;
use rapier3d::parry::shape::{Shape, SharedShape, Triangle, TypedShape};
use rapier3d::prelude::{Collider, ColliderBuilder, Ray};

pub(crate) const FRICTION: f32 = 0.8;
/// A ray that counts crossings starts this far aside, in metres, so that it runs along no edge of a regular grid.
const OFF_GRID: Vec3 = Vec3::new(0.000_37, 0.0, 0.000_61);

/// Something fixed and unbreakable that buildings stand on or against.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Obstacle {
    /// Where it is.
    pub pose: Pose,
    /// Any of rapier's shapes.
    pub shape: SharedShape,
}

impl From<&Collider> for Obstacle {
    fn from(collider: &Collider) -> Self {
        let shape = match collider.shape().as_typed_shape() {
            TypedShape::Cuboid(&cuboid) => SharedShape::new(cuboid),
            _ => collider.shared_shape().clone(),
        };
        Self { pose: *collider.position(), shape }
    }
}

impl Obstacle {
    /// `surface` is the content of the scenery's file, if it has one.
    pub(crate) fn of(scenery: &Scenery, surface: Option<&Surface>) -> Result<Self, String> {
        let loaded = |is_mesh: bool| match surface {
            Some(surface) if surface.is_mesh() == is_mesh => Ok(surface),
            Some(_) => Err("it is used both as a model and as a heightmap"),
            None => Err("it is not among the scene's `surfaces`"),
        };
        Ok(match *scenery {
            Scenery::Box { min, max, rotation_degrees, .. } => {
                let half = (max - min) / 2.0;
                let pose = Pose::from_parts(min.midpoint(max), euler_degrees(rotation_degrees));
                Self { pose, shape: SharedShape::cuboid(half.x, half.y, half.z) }
            }
            Scenery::Model { scale, at, up, rotation_degrees, .. } => {
                let upright = if up == UpAxis::Z { turn_degrees(Vec3::X, -90.0) } else { Quat::IDENTITY };
                let pose = Pose::from_parts(at, euler_degrees(rotation_degrees) * upright);
                Self { pose, shape: loaded(true)?.shape(Vec3::splat(scale))? }
            }
            Scenery::Heightmap { min, max, .. } => Self {
                pose: Pose::from_translation(min.midpoint(max).with_y(min.y)),
                shape: loaded(false)?.shape(max - min)?,
            },
        })
    }

    /// Returns the collider that the editor's runs give it.
    pub fn collider(&self) -> ColliderBuilder {
        let shape = self.shape.as_cuboid().map_or_else(|| self.shape.clone(), |cuboid| box_shape(cuboid.half_extents));
        ColliderBuilder::new(shape).position(self.pose).friction(FRICTION)
    }

    /// Returns the box around it.
    pub fn bounds(&self) -> Aabb {
        self.shape.compute_aabb(&self.pose)
    }

    /// Returns where a segment first meets it, and the normal there on the side of `from`.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<(Vec3, Vec3)> {
        let (direction, length) = (to - from).normalize_and_length();
        let hit = self.shape.cast_ray_and_get_normal(&self.pose, &Ray::new(from, direction), length, false)?;
        Some((
            from + direction * hit.time_of_impact,
            hit.normal.normalize_or(Vec3::Y) * -hit.normal.dot(direction).signum(),
        ))
    }

    /// Returns the corners and the triangles of a box, a mesh or a heightfield, in its own space.
    pub fn triangles(&self) -> Option<(Vec<Vec3>, Vec<[u32; 3]>)> {
        if let Some(field) = self.shape.as_heightfield() {
            let (rows, columns) = (field.nrows() as u32 + 1, field.ncols() as u32 + 1);
            let corner = |place: u32| {
                let (row, column) = ((place % rows) as usize, (place / rows) as usize);
                let across = |index: usize, count: u32| index as f32 / (count - 1) as f32 - 0.5;
                Vec3::new(across(column, columns), field.heights()[(row, column)], across(row, rows)) * field.scale()
            };
            let cells = (0..rows * (columns - 1)).filter(|place| place % rows != rows - 1);
            let triangles = cells.flat_map(|a| [[a, a + 1, a + rows], [a + 1, a + rows + 1, a + rows]]);
            return Some(((0..rows * columns).map(corner).collect(), triangles.collect()));
        }
        let mesh = self.shape.as_trimesh().map(|mesh| (mesh.vertices().to_vec(), mesh.indices().to_vec()));
        mesh.or_else(|| Some(self.shape.as_cuboid()?.to_trimesh()))
    }

    /// Calls `visit` for each triangle near a box in the world, unless the shape is a solid. Returns whether it is not.
    fn for_triangles_near(&self, bounds: &Aabb, mut visit: impl FnMut(&Triangle)) -> bool {
        let local = bounds.transform_by(&self.pose.inverse());
        if let Some(field) = self.shape.as_heightfield() {
            field.map_elements_in_local_aabb(&local, &mut |_, triangle| visit(triangle));
        } else if let Some(mesh) = self.shape.as_trimesh() {
            mesh.bvh().intersect_aabb(&local).for_each(|index| visit(&mesh.triangle(index)));
        } else {
            return false;
        }
        true
    }

    /// Whether a convex shape comes within `gap` metres of it.
    pub(crate) fn touches(&self, pose: &Pose, shape: &dyn Shape, gap: f32) -> bool {
        let is_near =
            |own: &dyn Shape| query::distance(&self.pose, own, pose, shape).is_ok_and(|apart| apart.distance <= gap);
        let (bounds, mut touches) = (crate::data::math::grown(shape.compute_aabb(pose), gap), false);
        let is_surface = self.for_triangles_near(&bounds, |triangle| touches = touches || is_near(triangle));
        if is_surface { touches } else { is_near(&*self.shape) }
    }

    /// Whether a point is inside it, or under its surface: it then has an odd number of triangles above it.
    pub(crate) fn buries(&self, point: Vec3) -> bool {
        let (start, mut crossings) = (point + OFF_GRID, 0_u32);
        let top = self.bounds().maxs.y.max(start.y);
        let ray = Ray::new(start, Vec3::Y).inverse_transform_by(&self.pose);
        let is_surface = self.for_triangles_near(&Aabb::new(start, start.with_y(top)), |triangle| {
            crossings += u32::from(triangle.intersects_local_ray(&ray, f32::MAX));
        });
        if is_surface { crossings % 2 == 1 } else { self.shape.contains_point(&self.pose, point) }
    }
}
