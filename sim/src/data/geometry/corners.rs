//! A hull's corners, laid out so that four are measured at once. rapier asks for their extremes many times a step.

use crate::data::math::{Aabb, Mat3, Pose, Vec3};
use wide::f32x4;

#[derive(Clone)]
pub(super) struct Corners {
    /// The x, y and z of four corners. The last corner is repeated to fill the last four.
    fours: Box<[[f32x4; 3]]>,
}

fn along([x, y, z]: &[f32x4; 3], direction: Vec3) -> f32x4 {
    *x * direction.x + *y * direction.y + *z * direction.z
}

fn greatest(values: f32x4) -> f32 {
    let [a, b, c, d] = values.to_array();
    let larger = |a: f32, b: f32| if a > b { a } else { b };
    larger(larger(a, b), larger(c, d))
}

impl Corners {
    pub fn new(points: &[Vec3]) -> Self {
        let four = |points: &[Vec3]| {
            [0, 1, 2].map(|axis| [0, 1, 2, 3].map(|lane| points[lane.min(points.len() - 1)][axis]).into())
        };
        Self { fours: points.chunks(4).map(four).collect() }
    }

    /// Returns the index of a corner that is farthest in a direction.
    pub fn farthest(&self, direction: Vec3) -> usize {
        let (mut best, mut first, mut firsts) = (f32x4::splat(f32::MIN), f32x4::ZERO, f32x4::ZERO);
        for four in &self.fours {
            let reach = along(four, direction);
            firsts = reach.simd_gt(best).select(first, firsts);
            best = best.fast_max(reach);
            first += f32x4::splat(4.0);
        }
        // Of equal lanes the first wins, so a repeated corner is never the answer.
        let lane = best.simd_eq(f32x4::splat(greatest(best))).to_bitmask().trailing_zeros() as usize % 4;
        firsts.to_array()[lane] as usize + lane
    }

    pub fn bounds_at(&self, pose: &Pose) -> Aabb {
        let rows = Mat3::from_quat(pose.rotation).transpose();
        let (mut least, mut most) = ([f32x4::splat(f32::MAX); 3], [f32x4::splat(f32::MIN); 3]);
        for four in &self.fours {
            for (axis, row) in [rows.x_axis, rows.y_axis, rows.z_axis].into_iter().enumerate() {
                let reach = along(four, row);
                least[axis] = least[axis].fast_min(reach);
                most[axis] = most[axis].fast_max(reach);
            }
        }
        let (mins, maxs) = (least.map(|lanes| -greatest(-lanes)), most.map(greatest));
        Aabb::new(pose.translation + Vec3::from(mins), pose.translation + Vec3::from(maxs))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::math::turn_degrees;
    use crate::data::random::Random;

    #[test]
    fn the_extremes_are_those_of_a_plain_search_for_any_count_of_corners() {
        let mut random = Random::new(1);
        for count in 1..40 {
            let points: Vec<Vec3> = (0..count).map(|_| random.in_unit_ball()).collect();
            let (corners, direction) = (Corners::new(&points), random.in_unit_ball());
            let farthest = points.iter().map(|point| point.dot(direction)).fold(f32::MIN, f32::max);
            assert_eq!(points[corners.farthest(direction)].dot(direction), farthest);

            let pose = Pose::from_parts(direction, turn_degrees(direction.normalize(), 50.0));
            let (found, plain) = (corners.bounds_at(&pose), Aabb::from_points(points.iter().map(|&own| pose * own)));
            assert!(found.mins.distance(plain.mins) + found.maxs.distance(plain.maxs) < 1e-5);
        }
    }
}
