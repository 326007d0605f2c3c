//! Draws the cuts between chunks as jagged.
//!
//! The plane of a wall is divided into triangles, and their corners are shifted at random. Every face is split along
//! those triangles and moves with them. So neighbours still fit exactly, and the wall's own faces stay flat.

use super::paint::StrokeFilter;
use crate::data::archetype::{Baked, Block};
use crate::data::design::{Field, Invalid};
use crate::data::geometry::{Coat, Corner, Cover, Hull, Plane, Skin, polygon};
use crate::data::limits::MAX_MODEL_TRIANGLES;
use crate::data::math::{DVec2, DVec3, Pose, Vec3, grown};
use crate::data::random::Random;
use std::sync::Arc;

/// The triangles are this many times as wide as the zigzag is deep, so that none turns over.
const SPACING: f32 = 2.2;
/// Corners within this many triangles of a block's edge stay where they are.
const MARGIN: f32 = 1.5;

/// A stroke, and the depth that it gives.
pub type Roughening<'a> = (StrokeFilter<'a>, f32);

struct Lattice<'a> {
    /// The pose takes the lattice's space, in which z is through the wall, to the building's.
    pose: Pose,
    spacing: f32,
    hull: &'a Hull,
    /// The block's two faces lie at these z.
    faces: [f32; 2],
    strokes: Vec<&'a Roughening<'a>>,
}

impl Lattice<'_> {
    fn node_shift(&self, node: DVec2) -> DVec2 {
        let ends = self.faces.map(|z| self.pose.transform_point((node.as_vec2() * self.spacing).extend(z)));
        let mut edges =
            self.hull.faces().iter().filter(|face| face.normal.dot(self.pose.rotation * Vec3::Z).abs() < 0.9999);
        if edges.any(|face| ends.iter().any(|&end| self.hull.height_over(face, end) > -MARGIN * self.spacing)) {
            return DVec2::ZERO;
        }
        let stroke = self.strokes.iter().rfind(|(filter, _)| ends.iter().any(|&end| filter.reaches(end)));
        let half = stroke.map_or(0.0, |&&(_, depth)| f64::from(depth / self.spacing) / 2.0);
        let mut random = Random::new(node.x as i64 as u64).keyed(node.y as i64 as u64);
        DVec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0)) * half
    }

    /// Returns the shift of a point, from the corners of its triangle. Both are in triangles.
    fn shift(&self, point: DVec2) -> DVec2 {
        let (node, share) = (point.floor(), point - point.floor());
        let (step, more, less) =
            if share.x > share.y { (DVec2::X, share.x, share.y) } else { (DVec2::Y, share.y, share.x) };
        self.node_shift(node) * (1.0 - more)
            + self.node_shift(node + step) * (more - less)
            + self.node_shift(node + 1.0) * less
    }

    /// Returns the skin of a chunk, unless none of its corners moves.
    fn skin(&self, hull: &Hull) -> Option<Skin> {
        let (mut skin, mut has_moved) = (Skin::default(), false);
        for (index, face) in (0..).zip(hull.faces()) {
            let corners =
                hull.corners(face).map(|corner| (self.pose.inverse_transform_point(corner) / self.spacing).as_dvec3());
            let lines = [DVec3::X, DVec3::Y, DVec3::X - DVec3::Y];
            for piece in lines.into_iter().fold(vec![corners.collect()], strips) {
                let moved = |corner: &DVec3| {
                    let shift = self.shift(corner.truncate());
                    has_moved |= shift != DVec2::ZERO;
                    self.pose.transform_point((corner + shift.extend(0.0)).as_vec3() * self.spacing)
                };
                let corners: Vec<Vec3> = piece.iter().map(moved).collect();
                let area: Vec3 =
                    corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0])).sum();
                let (coat, normal) = if face.cut {
                    (Coat::Interior, area.normalize_or(face.normal))
                } else {
                    (Coat::Outer, face.normal)
                };
                skin.add(coat, Cover::Face(index), corners.into_iter().map(|corner| Corner::plain(corner, normal)));
            }
        }
        has_moved.then(|| skin.shrunk())
    }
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

/// Models and voxels have skins already, and keep them.
pub fn apply(baked: &mut Baked, strokes: &[Roughening]) -> Result<(), Invalid> {
    let mut triangles = 0.0;
    for Block { solid, chunks, texture, .. } in baked.blocks.iter() {
        let Some(hull) = solid.as_ref().filter(|solid| solid.skin.is_none()).map(|solid| &solid.hull) else { continue };
        let first = &baked.chunks[chunks.first()];
        let is_on_it = |(filter, _): &&Roughening| {
            filter.is_for(first.part)
                && filter.stroke.color.is_none_or(|color| color == baked.unpainted_color(first))
                && filter.meets(&hull.bounds())
        };
        let strokes: Vec<&Roughening> = strokes.iter().filter(is_on_it).collect();
        let Some(depth) = strokes.iter().map(|(_, depth)| *depth).reduce(f32::max) else { continue };
        if baked.parts[first.part].is_voxels {
            continue;
        }
        let pose = texture.building_from_texture();
        let heights = || hull.vertices().iter().map(|&corner| pose.inverse_transform_point(corner).z);
        let faces = [heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max)];
        let lattice = Lattice { pose, spacing: depth * SPACING, hull, faces, strokes };
        for id in chunks.iter() {
            let solid = &mut baked.chunks[id].solid;
            let near = grown(solid.hull.bounds(), lattice.spacing * MARGIN + faces[1] - faces[0]);
            if solid.skin.is_some() || !lattice.strokes.iter().any(|(filter, _)| filter.meets(&near)) {
                continue;
            }
            let area: f32 = solid.hull.faces().iter().map(|face| solid.hull.area(face)).sum();
            triangles += 2.0 * area / (lattice.spacing * lattice.spacing);
            if triangles > MAX_MODEL_TRIANGLES as f32 {
                let cause = format!("its rough edges take more than {MAX_MODEL_TRIANGLES} triangles; make them deeper");
                return Err(Field::root().get("paint").invalid(cause));
            }
            solid.skin = lattice.skin(&solid.hull).map(Arc::new);
        }
    }
    Ok(())
}
