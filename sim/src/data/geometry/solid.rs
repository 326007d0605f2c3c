//! A hull with its mass properties and collision shape.

use super::{Hull, Plane, Polytope, Side, Skin};
use crate::data::math::{Aabb, DMat3, DVec3, Mat3, Pose, Quat, Vec3};
use crate::data::memory::Allocation;
use rapier3d::geometry::SharedShape;
use rapier3d::parry::query;
use rapier3d::parry::shape::Segment;
use rapier3d::parry::transformation::try_convex_hull;
use std::sync::{Arc, OnceLock};

/// A collision shape and where it lies in the building.
pub(crate) type PlacedShape = (Pose, SharedShape);

/// How closely a collision shape follows its solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fit {
    /// What stands fits exactly, so that no ray slips between two chunks.
    Exact,
    /// What moves is slightly smaller than its solid, because shapes that touch exactly jam and get wrong contacts.
    Loose,
}

/// Two loose shapes that touched are then farther apart than rapier's usual prediction distance. So pieces that have
/// just parted and fall together make no contacts, which would be most of those in a landing.
pub(crate) const CLEARANCE_METRES: f32 = 0.011;
/// A thin shape loses no more than this share of its depth on each side.
const CLEARANCE_SHARE: f32 = 0.045;
/// A corner that is this near to an edge, in metres, is part of the edge.
const CORNER_METRES: f32 = 0.002;
/// The sine of the sharpest bend that still counts as a straight edge.
const STRAIGHT: f32 = 0.05;

impl Fit {
    /// Returns how far a face moves inward, given the depth of the solid behind it.
    fn inset(self, depth: f32) -> f32 {
        if self == Self::Loose { CLEARANCE_METRES.min(depth * CLEARANCE_SHARE) } else { 0.0 }
    }

    /// Returns the width of a hull's border, by which its faces move farther in.
    fn border(self) -> f32 {
        if self == Self::Loose { super::stable_hull::BORDER_METRES } else { 0.0 }
    }

    /// Returns the shape of a box that lies along `axes`.
    pub(crate) fn cuboid(self, axes: Quat, bounds: Aabb) -> PlacedShape {
        let half = bounds.half_extents() - bounds.extents().map(|depth| self.inset(depth));
        (Pose::from_parts(axes * bounds.center(), axes), SharedShape::cuboid(half.x, half.y, half.z))
    }
}

/// The body of a chunk or fragment, in the intact building's space.
#[derive(Clone, Debug)]
pub struct Solid {
    pub(crate) hull: Hull,
    pub(crate) centre: Vec3,
    pub(crate) volume: f32,
    /// The inertia about the centre, for each kilogram.
    pub(crate) inertia: Mat3,
    /// What is drawn in place of the hull, if it was cut from a model.
    pub(crate) skin: Option<Arc<Skin>>,
    /// The collision shape for each [`Fit`]. It is made on first use, because most pieces never collide on their own.
    pub(in crate::data) shapes: [OnceLock<PlacedShape>; 2],
}

/// Returns the inertia of one kilogram at `offset`.
pub(crate) fn point_inertia(offset: Vec3) -> Mat3 {
    Mat3::from_diagonal(Vec3::splat(offset.length_squared()))
        - Mat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z)
}

fn outer_square(v: DVec3) -> DMat3 {
    DMat3::from_cols(v * v.x, v * v.y, v * v.z)
}

/// Returns the convex hull without the points that lie along an edge. parry takes a face's plane from its first three
/// corners, and reports contacts far outside the shape if they are in line.
fn hull_of_true_corners(mut points: Vec<Vec3>, tolerance: f32) -> Option<(Vec<Vec3>, Vec<[u32; 3]>)> {
    loop {
        let (corners, triangles) = try_convex_hull(&points).ok()?;
        let mut edges: Vec<[u32; 2]> = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        edges.sort_unstable();
        let mut is_kept = vec![true; corners.len()];
        for fan in edges.chunk_by(|a, b| a[0] == b[0]) {
            let own = fan[0][0] as usize;
            let spokes = fan.iter().map(|edge| edge[1] as usize).filter(|&other| is_kept[other]);
            let spokes = spokes.map(|other| corners[other] - corners[own]);
            let are_in_line = |a: Vec3, b: Vec3| {
                let is_straight = a.cross(b).length() < STRAIGHT * a.length() * b.length();
                let off_line = a.cross(b).length() / a.distance(b);
                a.dot(b) < 0.0 && off_line < if is_straight { tolerance } else { tolerance / 10.0 }
            };
            let is_on_edge = spokes.clone().any(|a| spokes.clone().any(|b| are_in_line(a, b)));
            is_kept[own] = !is_on_edge;
        }
        points = corners.iter().zip(is_kept).filter_map(|(&corner, is_kept)| is_kept.then_some(corner)).collect();
        if points.len() == corners.len() || points.len() < 4 {
            return Some((corners, triangles));
        }
    }
}

/// Returns the collision shape of the hull of some points, unless they are flat.
pub(crate) fn convex_shape(points: Vec<Vec3>) -> Option<SharedShape> {
    let (corners, triangles) = hull_of_true_corners(points, CORNER_METRES)?;
    SharedShape::convex_mesh(corners, &triangles)
}

impl Solid {
    pub(crate) fn new(polytope: &Polytope) -> Option<Self> {
        let hull = Hull::new(polytope)?;
        let apex = hull.vertices()[0].as_dvec3();
        let (mut volume, mut first_moment, mut second_moment) = (0.0, DVec3::ZERO, DMat3::ZERO);
        for triangle in hull.faces().iter().flat_map(|face| hull.triangles(face)) {
            let [a, b, c] = triangle.map(|corner| corner.as_dvec3() - apex);
            let part = a.dot(b.cross(c)) / 6.0;
            volume += part;
            first_moment += (a + b + c) * (part / 4.0);
            second_moment +=
                (outer_square(a) + outer_square(b) + outer_square(c) + outer_square(a + b + c)) * (part / 20.0);
        }
        let centre = first_moment / volume;
        let spread = second_moment * (1.0 / volume) - outer_square(centre);
        let trace = spread.x_axis.x + spread.y_axis.y + spread.z_axis.z;
        Some(Self {
            hull,
            centre: (centre + apex).as_vec3(),
            volume: volume as f32,
            inertia: (DMat3::from_diagonal(DVec3::splat(trace)) - spread).as_mat3(),
            skin: None,
            shapes: Default::default(),
        })
        .filter(Self::is_well_formed)
    }

    pub(crate) fn is_well_formed(&self) -> bool {
        self.hull.is_well_formed()
            && self.volume.is_normal()
            && self.volume > 0.0
            && self.centre.is_finite()
            && self.inertia.is_finite()
    }

    /// Returns whether the numbers of a stored solid could be those of its hull. parry panics on some that could not.
    pub(crate) fn is_plausible(&self) -> bool {
        if !self.is_well_formed() || !self.hull.is_plausible() {
            return false;
        }
        let bounds = self.hull.bounds();
        let (size, inertia) = (bounds.extents().length(), self.inertia);
        let least = [inertia.x_axis.x, inertia.y_axis.y, inertia.z_axis.z].into_iter().fold(f32::MAX, f32::min);
        self.centre.distance(bounds.center()) <= size
            && (1e-9..=1.0).contains(&(self.volume / (size * size * size)))
            && least >= size * size * 1e-12
            && inertia.to_cols_array().iter().all(|moment| moment.abs() <= size * size)
    }

    /// Returns the solid's shape.
    pub fn hull(&self) -> &Hull {
        &self.hull
    }

    /// Returns the centre of mass.
    pub fn centre(&self) -> Vec3 {
        self.centre
    }

    /// Returns the volume, in m³.
    pub fn volume(&self) -> f32 {
        self.volume
    }

    /// Returns the inertia about the centre for each kilogram, as its principal moments and the turn to their axes.
    pub fn principal_inertia(&self) -> (Vec3, Quat) {
        if let Some(axes) = self.box_axes() {
            let moment = |axis: Vec3| axis.dot(self.inertia * axis);
            return (Vec3::from_array(Vec3::AXES.map(|axis| moment(axes * axis))), axes);
        }
        let (moments, axes) = crate::data::math::principal_axes(self.inertia);
        let axes = DMat3::from_cols(axes.x_axis, axes.y_axis, axes.x_axis.cross(axes.y_axis));
        (moments.as_vec3(), Quat::from_mat3(&axes.as_mat3()).normalize())
    }

    /// Returns the box around the solid when it is at `pose`.
    pub fn bounds_at(&self, pose: &Pose) -> Aabb {
        Aabb::from_points(self.hull.vertices().iter().map(|&vertex| pose.transform_point(vertex)))
    }

    pub(crate) fn scaled(&self, scale: f32) -> Self {
        let mut skin = self.skin.clone();
        skin.iter_mut().for_each(|skin| Arc::make_mut(skin).scale(scale));
        let mut copy = Self {
            hull: self.hull.scaled(scale),
            centre: self.centre * scale,
            volume: self.volume * scale * scale * scale,
            inertia: self.inertia * (scale * scale),
            skin,
            shapes: Default::default(),
        };
        // Rounding can spoil a hull at another scale, and the copy then takes the original's shapes.
        if !copy.can_collide() {
            let scaled_shape = |fit| {
                let (pose, shape) = self.make_shape(fit)?;
                let shape = SharedShape(shape.scale_dyn(Vec3::splat(scale), 0)?.into());
                Some((Pose::from_parts(pose.translation * scale, pose.rotation), shape).into())
            };
            copy.shapes = [Fit::Exact, Fit::Loose].map(|fit| scaled_shape(fit).unwrap_or_default());
        }
        copy
    }

    /// Returns the solid's axes, if it is a box.
    pub(crate) fn box_axes(&self) -> Option<Quat> {
        let faces = self.hull.faces();
        if faces.len() != 6 || self.hull.vertices().len() != 8 {
            return None;
        }
        let x = faces[0].normal;
        let y = faces.iter().map(|face| face.normal).find(|normal| normal.dot(x).abs() < 1e-5)?;
        let axes = Mat3::from_cols(x, y, x.cross(y));
        let is_square = |normal: Vec3| (axes.transpose() * normal).abs().element_sum() < 1.0 + 1e-4;
        faces.iter().all(|face| is_square(face.normal)).then(|| Quat::from_mat3(&axes).normalize())
    }

    /// Returns whether the solid has collision shapes. The bake and the readers of files refuse one that has none.
    ///
    /// Making every shape would take many times as long as loading, so a watertight hull is taken on trust.
    pub(crate) fn can_collide(&self) -> bool {
        self.hull.is_watertight() || [Fit::Exact, Fit::Loose].into_iter().all(|fit| self.make_shape(fit).is_some())
    }

    /// Returns the collision shape of a solid that [can collide](Self::can_collide).
    pub(crate) fn shape(&self, fit: Fit) -> &PlacedShape {
        self.shapes[fit as usize].get_or_init(|| self.make_shape(fit).expect("the solid was checked when it was made"))
    }

    fn make_shape(&self, fit: Fit) -> Option<PlacedShape> {
        let _allocating = Allocation::Rapier.begin();
        // Boxes collide about twice as fast as hulls.
        if let Some(axes) = self.box_axes() {
            let corners = self.hull.vertices().iter().map(|&corner| axes.inverse() * corner);
            return Some(fit.cuboid(axes, Aabb::from_points(corners)));
        }
        let shape = self.shape_from_corners(fit).or_else(|| self.shape_from_faces(fit))?;
        Some((Pose::from_translation(self.centre), shape))
    }

    /// Makes the shape with parry's convex hull algorithm, which rounding can defeat.
    fn shape_from_corners(&self, fit: Fit) -> Option<SharedShape> {
        let (whole, thickness) = (self.hull.to_polytope(), self.hull.thickness());
        let moved_in = |&Side { plane, .. }: &Side| {
            let depth = whole.vertices.iter().map(|&corner| -plane.distance(corner)).fold(0.0, f64::max);
            Plane { offset: plane.offset - f64::from(fit.inset(depth as f32) + fit.border()), ..plane }
        };
        let planes = whole.sides.iter().map(moved_in);
        let shrunk = if fit == Fit::Loose { whole.clone().clipped_by_all(planes, false) } else { None };
        let corners = shrunk.as_ref().unwrap_or(&whole).vertices.iter();
        let points: Vec<Vec3> = corners.map(|&corner| (corner - self.centre.as_dvec3()).as_vec3()).collect();
        let (points, triangles) = hull_of_true_corners(points, CORNER_METRES.min(thickness * 0.02))?;
        super::stable_hull::shape(points, &triangles, fit.border())
    }

    /// Makes the shape of the hull's own triangles, which cannot fail if the hull is watertight.
    fn shape_from_faces(&self, fit: Fit) -> Option<SharedShape> {
        if !self.hull.is_watertight() {
            return None;
        }
        let scale = 1.0 - fit.inset(self.hull.thickness()) / self.hull.bounds().half_extents().max_element();
        let points = self.hull.vertices().iter().map(|&vertex| (vertex - self.centre) * scale).collect();
        super::stable_hull::shape(points, &self.hull.triangle_indices().collect::<Vec<_>>(), fit.border())
    }

    /// Returns the distance to a point, which is zero inside the solid.
    pub(crate) fn distance_to_point(&self, point: Vec3) -> f32 {
        if self.hull.faces().iter().all(|face| self.hull.height_over(face, point) <= 0.0) {
            return 0.0;
        }
        let (pose, shape) = self.shape(Fit::Exact);
        shape.distance_to_point(pose, point, true)
    }

    /// Returns the distance to a segment, which is zero if the segment passes through the solid.
    pub(crate) fn distance_to_segment(&self, from: Vec3, to: Vec3) -> f32 {
        if from == to {
            return self.distance_to_point(from);
        }
        if self.hull.chord(from, to - from).is_some_and(|(entry, exit, _)| entry <= 1.0 && exit >= 0.0) {
            return 0.0;
        }
        let (pose, shape) = self.shape(Fit::Exact);
        query::distance(&Pose::IDENTITY, &Segment::new(from, to), pose, &**shape)
            .map_or(f32::MAX, |apart| apart.distance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_a_hair_off_an_edge_are_no_corners_and_a_real_bend_is() {
        let corners_with = |bulge: f32| {
            let cube = Aabb::new(Vec3::ZERO, Vec3::ONE).vertices();
            let along_edge =
                [0.1, 0.15, 0.6].map(|x| Vec3::new(x, 1.0, 1.0) + Vec3::new(0.0, bulge, bulge) * x * (1.0 - x));
            hull_of_true_corners([&cube[..], &along_edge].concat(), CORNER_METRES).unwrap().0.len()
        };
        assert_eq!(corners_with(0.002), 8);
        assert_eq!(corners_with(0.4), 11);
    }

    #[test]
    fn a_watertight_hull_s_own_faces_make_a_shape_of_its_volume() {
        let corner = Plane::through(DVec3::splat(0.75), DVec3::ONE.normalize());
        let solid = Solid::new(&Polytope::cuboid(DVec3::ZERO, DVec3::ONE).clipped(corner, true).unwrap()).unwrap();
        let volume = |fit| solid.shape_from_faces(fit).unwrap().mass_properties(1.0).mass();
        assert!((volume(Fit::Exact) - solid.volume).abs() < 1e-4);
        assert!((solid.volume * 0.92..solid.volume * 0.999).contains(&volume(Fit::Loose)));
    }
}
