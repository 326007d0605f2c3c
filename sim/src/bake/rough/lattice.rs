//! The triangles that the plane of one block is divided into, and how far their corners are shifted.

use crate::bake::paint::Roughening;
use crate::data::geometry::{Hull, Plane, Solid, polygon};
use crate::data::math::{DVec2, DVec3, Pose, Vec3, grown};
use crate::data::random::Random;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// The triangles are this many times as wide as the zigzag is deep, so that none turns over.
const SPACING: f32 = 2.2;
/// Corners within this many triangles of a block's edge stay where they are.
const MARGIN: f32 = 1.5;
/// The cosines from which a face is a block's front or back, and not its edge. Those of a model are seldom parallel.
const FLAT: f32 = 0.9999;
const FLAT_IN_A_MODEL: f32 = 0.95;

/// Its own space is measured in triangles, and has z through the wall.
pub struct Lattice<'a> {
    pose: Pose,
    pub spacing: f32,
    pub block: &'a Hull,
    pub is_of_a_model: bool,
    /// The block's two faces lie at these z, in metres.
    faces: [f32; 2],
    pub strokes: &'a [&'a Roughening<'a>],
    known_shifts: RefCell<BTreeMap<[i64; 2], DVec2>>,
}

impl<'a> Lattice<'a> {
    /// Returns nothing if there are no strokes. The z of `pose` runs through the block.
    pub fn new(block: &'a Solid, pose: Pose, strokes: &'a [&'a Roughening<'a>]) -> Option<Self> {
        let spacing = strokes.iter().map(|stroke| stroke.depth).reduce(f32::max)? * SPACING;
        let heights = || block.hull.vertices().iter().map(|&corner| pose.inverse_transform_point(corner).z);
        Some(Self {
            pose,
            spacing,
            block: &block.hull,
            is_of_a_model: block.skin.is_some(),
            faces: [heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max)],
            strokes,
            known_shifts: RefCell::default(),
        })
    }

    pub fn within(&self, in_building: Vec3) -> DVec3 {
        (self.pose.inverse_transform_point(in_building) / self.spacing).as_dvec3()
    }

    pub fn direction_within(&self, in_building: Vec3) -> DVec3 {
        self.pose.inverse_transform_vector(in_building).as_dvec3()
    }

    pub fn in_building(&self, point: DVec3) -> Vec3 {
        self.pose.transform_point(point.as_vec3() * self.spacing)
    }

    pub fn thickness(&self) -> f32 {
        self.faces[1] - self.faces[0]
    }

    pub fn may_move(&self, chunk: &Hull) -> bool {
        let through = (self.pose.rotation * Vec3::Z).abs() * self.thickness();
        let near = grown(chunk.bounds(), self.spacing * MARGIN).add_half_extents(through);
        self.strokes.iter().any(|stroke| stroke.filter.meets(&near))
    }

    /// Returns about how many triangles a chunk's faces are split into.
    pub fn triangles_on(&self, chunk: &Hull) -> f32 {
        2.0 * chunk.faces().iter().map(|face| chunk.area(face)).sum::<f32>() / (self.spacing * self.spacing)
    }

    pub fn node_shift(&self, node: DVec2) -> DVec2 {
        *self.known_shifts.borrow_mut().entry([node.x as i64, node.y as i64]).or_insert_with(|| self.new_shift(node))
    }

    fn new_shift(&self, node: DVec2) -> DVec2 {
        let ends = self.faces.map(|z| self.pose.transform_point((node.as_vec2() * self.spacing).extend(z)));
        let (through, flat) = (self.pose.rotation * Vec3::Z, if self.is_of_a_model { FLAT_IN_A_MODEL } else { FLAT });
        let mut edges = self.block.faces().iter().filter(|face| face.normal.dot(through).abs() < flat);
        if edges.any(|face| ends.iter().any(|&end| self.block.height_over(face, end) > -MARGIN * self.spacing)) {
            return DVec2::ZERO;
        }
        let stroke = self.strokes.iter().rfind(|stroke| ends.iter().any(|&end| stroke.filter.reaches(end)));
        let half = stroke.map_or(0.0, |stroke| f64::from(stroke.depth / self.spacing) / 2.0);
        let mut random = Random::new(node.x as i64 as u64).keyed(node.y as i64 as u64);
        DVec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0)) * half
    }

    /// Returns the shift of a point, from the corners of its triangle.
    fn shift(&self, point: DVec2) -> DVec2 {
        let (node, share) = (point.floor(), point - point.floor());
        let (step, more, less) =
            if share.x > share.y { (DVec2::X, share.x, share.y) } else { (DVec2::Y, share.y, share.x) };
        self.node_shift(node) * (1.0 - more)
            + self.node_shift(node + step) * (more - less)
            + self.node_shift(node + 1.0) * less
    }

    /// Splits a polygon of the building along the triangles. Returns each piece in its new place, and whether it moved.
    pub fn moved(&self, corners: &[Vec3]) -> impl Iterator<Item = (Vec<Vec3>, bool)> {
        let whole = corners.iter().map(|&corner| self.within(corner)).collect();
        let pieces = [DVec3::X, DVec3::Y, DVec3::X - DVec3::Y].into_iter().fold(vec![whole], strips);
        pieces.into_iter().map(|piece| {
            let shifts: Vec<DVec2> = piece.iter().map(|corner| self.shift(corner.truncate())).collect();
            let moved = piece.iter().zip(&shifts).map(|(corner, shift)| self.in_building(corner + shift.extend(0.0)));
            (moved.collect(), shifts.iter().any(|&shift| shift != DVec2::ZERO))
        })
    }
}

/// Returns the triangles that may lie over a polygon once they have moved, as they were before. Each is anticlockwise.
pub fn triangles_over(corners: &[DVec3]) -> impl Iterator<Item = [DVec2; 3]> + use<> {
    let span = |normal: DVec3| {
        let (low, high) = polygon::heights(corners, Plane { normal, offset: 0.0 });
        let most_shift = f64::from(0.5 / SPACING);
        (low - most_shift).floor() as i64..=(high + most_shift).floor() as i64
    };
    let (columns, rows) = (span(DVec3::X), span(DVec3::Y));
    let nodes = columns.flat_map(move |x| rows.clone().map(move |y| DVec2::new(x as f64, y as f64)));
    nodes.flat_map(|node| [[node, node + DVec2::X, node + 1.0], [node, node + 1.0, node + DVec2::Y]])
}

/// Splits polygons wherever their height along `normal` is a whole number.
fn strips(polygons: Vec<Vec<DVec3>>, normal: DVec3) -> Vec<Vec<DVec3>> {
    let mut strips = Vec::new();
    for mut rest in polygons {
        let (low, high) = polygon::heights(&rest, Plane { normal, offset: 0.0 });
        for line in (low + 1e-4).ceil() as i64..=(high - 1e-4).floor() as i64 {
            let plane = Plane { normal, offset: line as f64 };
            strips.push(polygon::clipped(&rest, plane));
            rest = polygon::clipped(&rest, plane.flipped());
        }
        strips.push(rest);
    }
    strips
}
