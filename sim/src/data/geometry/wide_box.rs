//! A box as wide as a ground, on which small pieces get true contacts.
//!
//! parry finds a hull's contact with a box from the box's corners, in single precision. With those 150 m away and a gap of
//! a few millimetres, one normal in twenty is tilted, which rocks rubble and now and then throws it. For contacts, this shape
//! is a smaller box with a border round it, so the gap that parry measures is never small.

use crate::data::math::{Aabb, Pose, Vec3, grown};
use rapier3d::parry::bounding_volume::BoundingSphere;
use rapier3d::parry::mass_properties::MassProperties;
use rapier3d::parry::query::{
    PointProjection, PointQuery, Ray, RayCast, RayIntersection, ShapeCastOptions, cast_shapes,
};
use rapier3d::parry::shape::{
    Cuboid, FeatureId, PolygonalFeatureMap, Shape, ShapeType, SharedShape, SubShapeId, SupportMap, TypedShape,
};

/// A box is wide if two of its sides are this many metres, or more.
const WIDE_METRES: f32 = 40.0;
/// The border rounds the edges, so it is no more than this share of the longest side, or this share of the shortest.
const BORDER_OF_LONGEST: f32 = 1.0 / 800.0;
const BORDER_OF_SHORTEST: f32 = 0.4;
/// A cast onto a wide box sees this many metres of it around its path.
const CAST_MARGIN: f32 = 0.5;

#[derive(Clone)]
struct WideBox {
    whole: Cuboid,
    core: Cuboid,
    border: f32,
}

fn is_wide(cuboid: &Cuboid) -> bool {
    cuboid.half_extents.to_array().into_iter().filter(|&half| half * 2.0 >= WIDE_METRES).count() >= 2
}

/// Makes the collision shape of a box. Unlike rapier's cuboid, it gives true contacts even if it is as wide as a ground.
pub fn box_shape(half_size: Vec3) -> SharedShape {
    let (size, whole) = (half_size * 2.0, Cuboid::new(half_size));
    if !is_wide(&whole) {
        return SharedShape::new(whole);
    }
    let border = (size.max_element() * BORDER_OF_LONGEST).min(size.min_element() * BORDER_OF_SHORTEST);
    SharedShape::new(WideBox { whole, core: Cuboid::new(half_size - border), border })
}

/// Casts a shape onto one that stays still, and returns the time of impact and the still one's normal.
///
/// On a wide box parry's cast can go 9 cm too far, or miss. So it is given only the part that is near the path.
pub(crate) fn cast_onto(
    still: (&Pose, &dyn Shape),
    (pose, shape): (&Pose, &dyn Shape),
    velocity: Vec3,
    options: ShapeCastOptions,
) -> Option<(f32, Vec3)> {
    let cast = |at: &Pose, onto: &dyn Shape| cast_shapes(at, Vec3::ZERO, onto, pose, velocity, shape, options).ok()?;
    let hit = match still.1.as_typed_shape() {
        TypedShape::Cuboid(whole) if is_wide(whole) => {
            let end = pose.append_translation(velocity * options.max_time_of_impact);
            let path = shape.compute_swept_aabb(&still.0.inv_mul(pose), &still.0.inv_mul(&end));
            let part = whole.local_aabb().intersection(&grown(path, CAST_MARGIN))?;
            cast(&still.0.prepend_translation(part.center()), &Cuboid::new(part.half_extents()))
        }
        _ => cast(still.0, still.1),
    }?;
    Some((hit.time_of_impact, still.0.rotation * hit.normal1))
}

impl RayCast for WideBox {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, farthest: f32, solid: bool) -> Option<RayIntersection> {
        self.whole.cast_local_ray_and_get_normal(ray, farthest, solid)
    }
}

impl PointQuery for WideBox {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        self.whole.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        self.whole.project_local_point_and_get_feature(point)
    }
}

impl Shape for WideBox {
    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        self.whole.as_typed_shape()
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((&self.core, self.border))
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(&self.whole)
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vec3, _: u32) -> Option<Box<dyn Shape>> {
        Some(box_shape(self.whole.half_extents * scale.abs()).clone_dyn())
    }

    fn compute_local_aabb(&self) -> Aabb {
        self.whole.local_aabb()
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.whole.local_bounding_sphere()
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        self.whole.mass_properties(density)
    }

    fn ccd_thickness(&self) -> f32 {
        self.whole.ccd_thickness()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.whole.ccd_angular_thickness()
    }

    fn feature_normal_at_point(&self, part: SubShapeId, feature: FeatureId, point: Vec3) -> Option<Vec3> {
        self.whole.feature_normal_at_point(part, feature, point)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::math::euler_degrees;
    use crate::data::random::Random;
    use rapier3d::parry::query::{ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher};

    /// Returns the largest sine by which a contact's normal leans, over many poses of a wedge that just touches a ground.
    fn worst_lean(ground: &SharedShape) -> f32 {
        let wedge = SharedShape::convex_hull(&[Vec3::ZERO, Vec3::X * 0.4, Vec3::Y * 0.3, Vec3::Z * 0.2]).unwrap();
        let lean = |index: u16| {
            let turn = euler_degrees(Vec3::new(37.0, 71.0, 13.0) * f32::from(index));
            let lowest = wedge.compute_aabb(&Pose::from_parts(Vec3::ZERO, turn)).mins.y;
            let pose = Pose::from_parts(Vec3::new(f32::from(index) * 0.03, 10.002 - lowest, 3.0), turn);
            let mut manifolds: Vec<ContactManifold<(), ()>> = Vec::new();
            DefaultQueryDispatcher
                .contact_manifolds(&pose, &**ground, &*wedge, 0.02, &mut manifolds, &mut None)
                .unwrap();
            manifolds[0].local_n1.with_y(0.0).length()
        };
        (0..500).map(lean).fold(0.0, f32::max)
    }

    #[test]
    fn its_contacts_point_up_where_a_plain_box_s_lean() {
        let half = Vec3::new(170.0, 10.0, 170.0);
        let [wide, plain] = [box_shape(half), SharedShape::new(Cuboid::new(half))].map(|ground| worst_lean(&ground));
        assert!(wide < 0.001 && plain > 0.005, "{wide} and {plain}");
    }

    #[test]
    fn a_cast_onto_it_stops_at_its_face_however_near_that_is() {
        let (ground, mut random) = (box_shape(Vec3::new(170.0, 10.0, 170.0)), Random::new(1));
        let wedge = SharedShape::convex_hull(&[Vec3::ZERO, Vec3::X * 0.4, Vec3::Y * 0.3, Vec3::Z * 0.2]).unwrap();
        let options = ShapeCastOptions { max_time_of_impact: 9.0, stop_at_penetration: false, ..Default::default() };
        for gap in [0.0005, 0.002, 0.04, 3.0].repeat(2000) {
            let turn = euler_degrees(random.in_unit_ball() * 360.0);
            let height = 10.0 + gap - wedge.compute_aabb(&Pose::from_parts(Vec3::ZERO, turn)).mins.y;
            let pose = Pose::from_parts((random.in_unit_ball() * 20.0).with_y(height), turn);
            let hit = cast_onto((&Pose::IDENTITY, &*ground), (&pose, &*wedge), Vec3::NEG_Y, options);
            assert!(hit.is_some_and(|(fall, _)| (fall - gap).abs() < 0.005), "{hit:?} from {gap} m");
        }
    }
}
