//! Finds the height at which a model meets the ground, from the length of its outline at each height.

use topple_render::glam::Vec3Swizzles;
use topple_sim::math::{Aabb, Vec2, Vec3};

/// Only this share of the height can be under the ground.
const LOWEST: f32 = 0.25;
/// An outline that has this share of the longest one down there is the structure's own.
const WALLS: f64 = 0.25;
/// So is one with this share, if it surrounds the middle of the model, as stilts and trunks do.
const STILTS: f64 = 0.04;

/// The triangles and their `bounds` have y up.
pub fn height(triangles: impl Iterator<Item = [Vec3; 3]>, bounds: Aabb) -> f32 {
    let tall = bounds.extents().y;
    // Each triangle adds its mean width to the outline where it begins, and takes it away where it ends.
    let mut changes: Vec<(f32, f64, Aabb)> = Vec::new();
    for [a, b, c] in triangles {
        let own = Aabb::from_points([a, b, c]);
        if own.mins.y < bounds.mins.y + tall * LOWEST && own.extents().y > tall * 1e-5 {
            let width = f64::from((b - a).cross(c - a).xz().length() / 2.0 / own.extents().y);
            changes.extend([(own.mins.y, width, own), (own.maxs.y, -width, own)]);
        }
    }
    changes.sort_by(|a, b| a.0.total_cmp(&b.0));

    let (mut length, mut min, mut max) = (0.0, Vec2::MAX, Vec2::MIN);
    let middle = bounds.center().xz();
    let mut levels = Vec::new();
    for level in changes.chunk_by(|a, b| b.0 - a.0 <= tall * 1e-6) {
        for (_, width, own) in level {
            (length, min, max) = (length + width, min.min(own.mins.xz()), max.max(own.maxs.xz()));
        }
        levels.push((level[0].0, length, min.cmple(middle).all() && max.cmpge(middle).all()));
    }
    let longest = levels.iter().map(|level| level.1).fold(0.0, f64::max);
    let carries =
        |&(_, length, surrounds): &(f32, f64, bool)| length >= longest * if surrounds { STILTS } else { WALLS };
    levels.into_iter().find(carries).map_or(bounds.mins.y, |level| level.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use topple_sim::rapier3d::parry::shape::Cuboid;

    fn base_of(boxes: &[([f32; 3], [f32; 3])]) -> f32 {
        let mut triangles = Vec::new();
        for &(min, max) in boxes {
            let own = Aabb::new(min.into(), max.into());
            let (points, corners) = Cuboid::new(own.half_extents()).to_trimesh();
            triangles.extend(corners.iter().map(|corners| corners.map(|at| points[at as usize] + own.center())));
        }
        height(triangles.iter().copied(), Aabb::from_points(triangles.iter().flatten().copied()))
    }

    #[test]
    fn pipes_and_steps_reach_under_the_ground_and_stilts_stand_on_it() {
        let house = ([0.0, 0.0, 0.0], [8.0, 6.0, 6.0]);
        let post = |x: f32, z: f32, width: f32| ([x, -1.0, z], [x + width, 1.0, z + width]);
        assert_eq!(base_of(&[house]), 0.0);
        assert_eq!(base_of(&[house, post(8.0, 0.0, 0.1)]), 0.0);
        assert_eq!(base_of(&[house, post(8.0, 0.0, 0.1), post(-0.1, 6.0, 0.1)]), 0.0);
        assert_eq!(base_of(&[house, post(8.0, 2.0, 1.0)]), 0.0);
        let stilts = [(0.0, 0.0), (7.8, 0.0), (0.0, 5.8), (7.8, 5.8)].map(|(x, z)| post(x, z, 0.2));
        assert_eq!(base_of(&[stilts.as_slice(), &[house]].concat()), -1.0);
    }
}
