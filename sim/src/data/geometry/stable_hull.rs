//! A convex collision shape that lies still on a face of many corners.
//!
//! parry rests a face on its first four corners, which on a hexagon are one half of it. The piece then tips into the
//! ground, is pushed out, and rocks for ever. This shape offers the widest four that include the corner in contact.
//! Against a half-space parry tries only the face that is nearest to level, past which a splinter's tip can sink.
//!
//! The solver holds touching bodies at a gap of zero, where parry now and then finds a contact on the far side of one,
//! which throws it. For contacts this shape can have a thin border, so the gap that parry measures there is not zero.

use super::corners::Corners;
use crate::data::math::{Aabb, Pose, Vec3};
use rapier3d::parry::bounding_volume::BoundingSphere;
use rapier3d::parry::mass_properties::MassProperties;
use rapier3d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use rapier3d::parry::shape::{
    ConvexPolyhedron, FeatureId, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape, ShapeType, SharedShape,
    SubShapeId, SupportMap, TypedShape,
};

/// On a face with more corners than this, only this many, evenly spaced, are tried.
const MOST_TRIED: usize = 12;
/// A loose shape's border. It is far wider than the gaps at which parry errs, which are under 0.02 mm.
pub(super) const BORDER_METRES: f32 = 0.0005;

#[derive(Clone)]
struct StableConvexHull {
    hull: ConvexPolyhedron,
    corners: Corners,
    normals: Corners,
    /// The four corners to rest on for each corner of each face, as indices into parry's list of the faces' corners.
    contact_quads: Vec<[u32; 4]>,
    /// Continuous collision asks for these in every step, and parry would work them out each time.
    unit_mass: MassProperties,
    bounds: Aabb,
    border: f32,
}

/// Makes the collision shape of a convex mesh, or returns `None` if the triangles do not close.
pub(super) fn shape(points: Vec<Vec3>, triangles: &[[u32; 3]], border: f32) -> Option<SharedShape> {
    let hull = ConvexPolyhedron::from_convex_mesh(points, triangles)?;
    let mut contact_quads = vec![[0; 4]; hull.vertices_adj_to_face().len()];
    for face in hull.faces().iter().filter(|face| face.num_vertices_or_edges > 4) {
        let (first, count) = (face.first_vertex_or_edge, face.num_vertices_or_edges);
        let point = |place: u32| hull.points()[hull.vertices_adj_to_face()[place as usize] as usize];
        let area = |[a, b, c, d]: [u32; 4]| (point(c) - point(a)).cross(point(d) - point(b)).length_squared();
        let stride = (count as usize).div_ceil(MOST_TRIED);
        for own in 0..count {
            let after = move |offset: u32| (offset + 1..count).step_by(stride);
            let offsets = after(0).flat_map(|b| after(b).flat_map(move |c| after(c).map(move |d| [0, b, c, d])));
            let quads = offsets.map(|offsets| offsets.map(|offset| first + (own + offset) % count));
            contact_quads[(first + own) as usize] = quads.max_by(|&a, &b| area(a).total_cmp(&area(b)))?;
            contact_quads[(first + own) as usize].sort_unstable();
        }
    }
    let (unit_mass, bounds) =
        (MassProperties::from_convex_polyhedron(1.0, hull.points(), triangles), hull.local_aabb());
    let normals: Vec<Vec3> = hull.faces().iter().map(|face| face.normal).collect();
    let (corners, normals) = (Corners::new(hull.points()), Corners::new(&normals));
    Some(SharedShape::new(StableConvexHull { hull, corners, normals, contact_quads, unit_mass, bounds, border }))
}

impl PolygonalFeatureMap for StableConvexHull {
    fn local_support_feature(&self, direction: Vec3, feature: &mut PolygonalFeature) {
        let points = self.hull.points();
        let reach = |point: Vec3| point.dot(direction);
        let tip = self.corners.farthest(direction);
        self.local_support_feature_toward(direction, points[tip], feature);
        let corners = &feature.vertices[..feature.num_vertices];
        if !corners.contains(&points[tip]) {
            let highest = (0..corners.len()).min_by(|&a, &b| reach(corners[a]).total_cmp(&reach(corners[b])));
            let slot = if corners.len() < 4 { corners.len() } else { highest.unwrap_or_default() };
            feature.num_vertices = feature.num_vertices.max(slot + 1);
            feature.vertices[slot] = points[tip];
            feature.vids[slot] = PackedFeatureId::vertex(tip as u32);
        }
    }

    fn local_support_feature_toward(&self, direction: Vec3, contact: Vec3, feature: &mut PolygonalFeature) {
        let index = self.normals.farthest(direction);
        let face = &self.hull.faces()[index];
        let (first, count) = (face.first_vertex_or_edge as usize, face.num_vertices_or_edges as usize);
        let (corners, points) = (self.hull.vertices_adj_to_face(), self.hull.points());
        let distance = |place: usize| (points[corners[place] as usize].distance_squared(contact), place);
        let quad = if count <= 4 {
            [0, 1, 2, 3].map(|offset| (first + offset) as u32)
        } else {
            let nearest = (first..first + count).map(distance).min_by(|a, b| a.0.total_cmp(&b.0));
            self.contact_quads[nearest.map_or(first, |(_, place)| place)]
        };
        feature.fid = PackedFeatureId::face(index as u32);
        feature.num_vertices = count.min(4);
        for (slot, place) in quad.into_iter().take(count).enumerate() {
            feature.vertices[slot] = points[corners[place as usize] as usize];
            feature.vids[slot] = PackedFeatureId::vertex(corners[place as usize]);
            feature.eids[slot] = PackedFeatureId::edge(self.hull.edges_adj_to_face()[place as usize]);
        }
    }

    fn is_convex_polyhedron(&self) -> bool {
        true
    }
}

impl SupportMap for StableConvexHull {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.hull.points()[self.corners.farthest(direction)]
    }
}

impl RayCast for StableConvexHull {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, farthest: f32, solid: bool) -> Option<RayIntersection> {
        self.hull.cast_local_ray_and_get_normal(ray, farthest, solid)
    }
}

impl PointQuery for StableConvexHull {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        self.hull.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        self.hull.project_local_point_and_get_feature(point)
    }
}

impl Shape for StableConvexHull {
    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    /// Debug drawing, serialising and continuous collision see the plain hull.
    fn as_typed_shape(&self) -> TypedShape<'_> {
        self.hull.as_typed_shape()
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((self, self.border))
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(self)
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vec3, subdivisions: u32) -> Option<Box<dyn Shape>> {
        self.hull.scale_dyn(scale, subdivisions)
    }

    fn compute_local_aabb(&self) -> Aabb {
        self.bounds
    }

    fn compute_aabb(&self, pose: &Pose) -> Aabb {
        self.corners.bounds_at(pose)
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.hull.compute_local_bounding_sphere()
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        let mut scaled = self.unit_mass;
        scaled.set_mass(self.unit_mass.mass() * density, true);
        scaled
    }

    fn ccd_thickness(&self) -> f32 {
        self.bounds.half_extents().min_element()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.hull.ccd_angular_thickness()
    }

    fn feature_normal_at_point(&self, part: SubShapeId, feature: FeatureId, point: Vec3) -> Option<Vec3> {
        self.hull.feature_normal_at_point(part, feature, point)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::math::euler_degrees;
    use crate::data::random::Random;
    use rapier3d::parry::query::{self, ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};
    use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

    fn bordered(points: Vec<Vec3>, triangles: &[[u32; 3]]) -> Option<SharedShape> {
        shape(points, triangles, BORDER_METRES)
    }

    /// Returns how far a plate of ten sides, laid on the ground, ever tilts.
    fn worst_tilt(shape_of: fn(Vec<Vec3>, &[[u32; 3]]) -> Option<SharedShape>) -> f32 {
        let turn = |corner: u8| crate::data::math::turn_degrees(Vec3::Y, f32::from(corner) * 36.0);
        let points: Vec<Vec3> =
            (0..10).flat_map(|corner| [-0.1, 0.1].map(|y| turn(corner) * Vec3::new(1.5, y, 0.0))).collect();
        let (points, triangles) = rapier3d::parry::transformation::convex_hull(&points);
        let mut world = PhysicsWorld::new();
        world.insert_collider(ColliderBuilder::cuboid(9.0, 1.0, 9.0).translation(Vec3::NEG_Y), None);
        let collider = ColliderBuilder::new(shape_of(points, &triangles).unwrap());
        let (plate, _) = world.insert(RigidBodyBuilder::dynamic().translation(Vec3::Y * 0.1), collider);
        let tilt = |_| {
            world.step();
            world.bodies[plate].rotation().xyz().with_y(0.0).length()
        };
        (0..300).map(tilt).fold(0.0, f32::max)
    }

    #[test]
    fn a_plate_of_many_sides_lies_flat_where_parry_s_own_hull_rocks() {
        assert!(worst_tilt(bordered) < 0.001 && worst_tilt(SharedShape::convex_mesh) > 0.005);
    }

    /// Returns how many of some thousands of hulls, each slid up to another until they touch, are found deep in it.
    fn false_depths(shape_of: fn(Vec<Vec3>, &[[u32; 3]]) -> Option<SharedShape>) -> usize {
        let mut random = Random::new(1);
        let [first, second] = [(); 2].map(|()| {
            let points = [(); 12].map(|()| random.in_unit_ball() * Vec3::new(0.7, 0.3, 0.5));
            let (points, triangles) = rapier3d::parry::transformation::convex_hull(&points);
            shape_of(points, &triangles).unwrap()
        });
        let is_deep = |_: &u32| {
            let turn = euler_degrees(random.in_unit_ball() * 360.0);
            let mut pose = Pose::from_parts(random.in_unit_ball().normalize() * 1.5, turn);
            let apart = query::contact(&Pose::IDENTITY, &*first, &pose, &*second, 9.0).unwrap().unwrap();
            pose.translation -= apart.normal1 * (apart.dist - 0.01);
            let mut manifolds: Vec<ContactManifold<(), ()>> = Vec::new();
            let mut gap_at = |pose: Pose| {
                let dispatcher = DefaultQueryDispatcher;
                dispatcher.contact_manifolds(&pose, &*first, &*second, 0.02, &mut manifolds, &mut None).unwrap();
                manifolds[0].points.iter().map(|point| point.dist).fold(0.01, f32::min)
            };
            let gap = gap_at(pose);
            gap_at(pose.append_translation(apart.normal1 * -gap)) < -0.05
        };
        (0..5000).filter(is_deep).count()
    }

    #[test]
    fn hulls_that_only_touch_are_never_found_deep_in_each_other_as_parry_s_own_are() {
        let [own, plain] = [false_depths(bordered), false_depths(SharedShape::convex_mesh)];
        assert!(own == 0 && plain > 5, "{own} and {plain}");
    }
}
