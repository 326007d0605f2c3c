//! The convex cells that a surface is clipped to. Each polygon goes to the nearest cell, and is cut where that cell
//! ends.

use super::super::shell::Bounds;
use crate::data::geometry::{Plane, Polytope, Side, polygon};
use crate::data::math::DVec3;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

/// No polygon is cut more often than this. Only a fault of rounding would do so.
const MOST_CUTS: u32 = 400;

pub struct ClipTargets {
    /// The cells. A side is `cut` if another cell lies against it.
    pub cells: Vec<Polytope>,
    boxes: Vec<Bounds>,
    tree: Bvh,
    /// The distance past its free sides from which a cell still takes polygons.
    pub reach: f64,
    margin: f64,
}

impl ClipTargets {
    /// Marks each side that has a neighbour as `cut`. Sides that are `cut` already stay so.
    pub fn new(cells: Vec<Polytope>, reach: f64, margin: f64) -> Self {
        let boxes: Vec<Bounds> = cells.iter().map(|cell| Bounds::of(cell.vertices.iter().copied())).collect();
        let leaves: Vec<_> = boxes.iter().map(|bounds| bounds.to_aabb()).collect();
        let mut targets =
            Self { tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves), cells, boxes, reach, margin };
        for cell in 0..targets.cells.len() {
            for side in 0..targets.cells[cell].sides.len() {
                let own = &targets.cells[cell];
                targets.cells[cell].sides[side].cut =
                    own.sides[side].cut || targets.has_neighbour(own, &own.sides[side]);
            }
        }
        targets
    }

    pub fn are_opposite(&self, a: Plane, b: Plane, at: DVec3) -> bool {
        a.normal.dot(b.normal) < -0.99999 && (a.distance(at) + b.distance(at)).abs() < self.margin
    }

    fn has_neighbour(&self, cell: &Polytope, side: &Side) -> bool {
        let corners = cell.corners_of(side);
        let meets = |other: &Polytope, facing: &Side| {
            let shared = || polygon::overlap(&corners, &other.corners_of(facing), facing.plane.normal);
            self.are_opposite(side.plane, facing.plane, corners[0])
                && polygon::measure(&shared()).0 > self.margin * self.reach
        };
        let near = Bounds::of(corners.iter().copied()).grown(self.margin).to_aabb();
        let mut others = self.tree.intersect_aabb(&near).map(|other| &self.cells[other as usize]);
        others.any(|other| other.sides.iter().any(|facing| meets(other, facing)))
    }

    /// Returns the distance from a cell to a point, which is negative inside.
    fn distance(&self, cell: usize, point: DVec3) -> f64 {
        let height = self.cells[cell].sides.iter().map(|side| side.plane.distance(point)).fold(f64::MIN, f64::max);
        if height > 0.0 { height.max(self.boxes[cell].distance(point)) } else { height }
    }

    /// Returns the index of the cell that is nearest to a point. There must be a cell.
    pub fn nearest(&self, point: DVec3) -> usize {
        let with_distance = |cell: usize| (self.distance(cell, point), cell);
        let closer = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        for radius in [0.0, self.reach / 2.0, self.reach * 4.0] {
            let near = Bounds::of([point]).grown(radius).to_aabb();
            match self.tree.intersect_aabb(&near).map(|cell| with_distance(cell as usize)).min_by(closer) {
                Some((distance, cell)) if distance <= radius => return cell,
                _ => {}
            }
        }
        (0..self.cells.len()).map(with_distance).min_by(closer).map_or(0, |(_, cell)| cell)
    }

    /// Divides a convex polygon among the cells. Nothing is lost, and nothing is given twice.
    pub fn distribute(&self, corners: Vec<DVec3>, normal: DVec3) -> Vec<(usize, Vec<DVec3>)> {
        if self.cells.len() == 1 {
            return vec![(0, corners)];
        }
        let (mut shares, mut open) = (Vec::new(), vec![(corners, 0)]);
        while let Some((mut corners, cuts)) = open.pop() {
            let behind = corners.iter().sum::<DVec3>() / corners.len() as f64 - normal * self.margin;
            let cell = self.nearest(behind);
            if cuts >= MOST_CUTS {
                shares.push((cell, corners));
                continue;
            }
            for side in &self.cells[cell].sides {
                let height = side.plane.distance(behind);
                let slack = if side.cut && height <= self.margin * 0.1 { 0.0 } else { height.max(0.0) + self.reach };
                let limit = Plane { offset: side.plane.offset + slack, ..side.plane };
                let (low, high) = polygon::heights(&corners, limit);
                if low < -self.margin * 0.1 && high > self.margin * 0.1 {
                    open.push((polygon::clipped(&corners, limit.flipped()), cuts + 1));
                    corners = polygon::clipped(&corners, limit);
                }
            }
            shares.push((cell, corners));
        }
        shares.sort_by_key(|&(cell, _)| cell);
        shares.chunk_by(|a, b| a.0 == b.0).flat_map(|same| rejoined(same, normal)).collect()
    }
}

/// Joins one cell's polygons into a single one, if together they are convex.
fn rejoined(shares: &[(usize, Vec<DVec3>)], normal: DVec3) -> Vec<(usize, Vec<DVec3>)> {
    if let [(cell, _), _, ..] = shares {
        let area: f64 = shares.iter().map(|(_, corners)| polygon::measure(corners).0).sum();
        let outline = polygon::outline(shares.iter().flat_map(|(_, corners)| corners).copied().collect(), normal);
        if (polygon::measure(&outline).0 - area).abs() <= area * 1e-4 {
            return vec![(*cell, outline)];
        }
    }
    shares.to_vec()
}
