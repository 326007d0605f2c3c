//! The planes worth cutting a cell by: those of the model's own faces in it, and those that bound them.

use super::super::shell::Bounds;
use super::super::volume::Volume;
use crate::data::geometry::{Plane, Polytope, polygon};
use crate::data::math::DVec3;
use crate::data::random::Random;
use std::collections::BTreeMap;

/// About this many faces of a dense mesh suggest planes. They are drawn by area, so that no surface goes without.
const MOST_FACE_PIECES: usize = 20_000;
const FACE_PLANES: usize = 20;
/// A curved surface has many planes and no large one. If the others have this share of the area, some are tried too.
const CURVED_SHARE: f64 = 0.5;
const CURVED_PLANES: u32 = 12;
const BOUNDED_DIRECTIONS: usize = 3;
/// A buried face counts for this share of its area.
const BURIED: f64 = 0.02;
/// Normals that agree to one part in this many are the same.
const NORMAL_STEPS: f64 = 100.0;

/// The part of one face that lies in a cell.
pub struct FacePiece {
    corners: Vec<DVec3>,
    area: f64,
    /// How many faces of its size the piece stands for.
    weight: f64,
    /// The piece seems to be inside the solid, but is too large to be sure of.
    is_buried: bool,
    /// The index of the piece's plane among the distinct planes.
    plane: usize,
}

impl FacePiece {
    /// Returns the parts behind and in front of the plane. A piece that lies in the plane has been dealt with, and is
    /// dropped.
    pub fn split(self, plane: Plane, margin: f64) -> [Option<Self>; 2] {
        let (low, high) = polygon::heights(&self.corners, plane);
        match (low < -margin, high > margin) {
            (false, false) => [None, None],
            (true, false) => [Some(self), None],
            (false, true) => [None, Some(self)],
            (true, true) => [plane, plane.flipped()].map(|plane| {
                let corners = polygon::clipped(&self.corners, plane);
                Some(Self { area: polygon::measure(&corners).0, corners, ..self })
            }),
        }
    }
}

pub struct Planes(Vec<Plane>);

impl Planes {
    /// Collects the planes and the faces of a volume. `differs` tells whether two points have different fillings. A
    /// face with the same on both sides is buried.
    pub fn of(
        volume: &Volume,
        margin: f64,
        large_area: f64,
        differs: impl Fn(DVec3, DVec3) -> bool,
    ) -> (Self, Vec<FacePiece>) {
        let measured = || volume.boundary().iter().map(|triangle| (polygon::measure(&triangle.corners), triangle));
        let total: f64 = measured().map(|((area, _), _)| area).sum();
        let least_area = if volume.boundary().len() > MOST_FACE_PIECES { total / MOST_FACE_PIECES as f64 } else { 0.0 };
        let mut random = Random::new(0);
        let mut boundary: Vec<_> =
            measured().filter(|((area, _), _)| *area >= random.between(0.0, 1.0) * least_area).collect();
        boundary.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
        let (mut planes, mut known, mut pieces) = (Vec::new(), BTreeMap::new(), Vec::new());
        for ((area, centre), triangle) in boundary {
            let step = triangle.plane.normal * margin;
            let mut spots = [centre].into_iter().chain(triangle.corners.map(|corner| corner.lerp(centre, 0.05)));
            let is_buried = !spots.any(|spot| differs(spot - step, spot + step));
            if is_buried && area < large_area {
                continue;
            }
            let key = |plane: Plane| {
                (
                    (plane.normal * NORMAL_STEPS).round().as_ivec3().to_array(),
                    (plane.offset / margin / 4.0).round() as i64,
                )
            };
            let plane = *known.entry(key(triangle.plane).max(key(triangle.plane.flipped()))).or_insert_with(|| {
                planes.push(triangle.plane);
                planes.len() - 1
            });
            let weight = (least_area / area).max(1.0);
            pieces.push(FacePiece { corners: triangle.corners.into(), area, weight, is_buried, plane });
        }
        (Self(planes), pieces)
    }

    /// Returns the planes to try for a cell, each with a factor for its score.
    pub fn for_cell(&self, cell: &Polytope, pieces: &[FacePiece], margin: f64) -> Vec<(Plane, f64)> {
        let mut areas: BTreeMap<usize, f64> = BTreeMap::new();
        pieces.iter().for_each(|piece| {
            *areas.entry(piece.plane).or_default() +=
                piece.area * piece.weight * if piece.is_buried { BURIED } else { 1.0 }
        });
        let mut ranked: Vec<(usize, f64)> = areas.into_iter().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (largest, others) = ranked.split_at(FACE_PLANES.min(ranked.len()));
        let [all, rest] = [&ranked[..], others].map(|planes| planes.iter().map(|&(_, area)| area).sum::<f64>());
        let mut passed = 0.0;
        let curved = others.iter().filter(|&&(_, area)| {
            let step = |passed: f64| (passed / rest * f64::from(CURVED_PLANES)).round();
            passed += area;
            rest > all * CURVED_SHARE && step(passed) > step(passed - area)
        });
        let chosen: Vec<Plane> = largest.iter().chain(curved).map(|&(plane, _)| self.0[plane]).collect();
        let faces = chosen.iter().copied();

        let mut directions = DVec3::AXES.to_vec();
        for Plane { normal, .. } in faces.clone() {
            if directions.len() < 3 + BOUNDED_DIRECTIONS
                && directions.iter().all(|known| known.dot(normal).abs() < 0.999)
            {
                directions.push(normal);
            }
        }
        let bounding = directions.into_iter().flat_map(|normal| {
            let heights = pieces
                .iter()
                .filter(|piece| !piece.is_buried)
                .map(|piece| polygon::heights(&piece.corners, Plane { normal, offset: 0.0 }));
            let (low, high) = heights.fold((f64::MAX, f64::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)));
            [low, high].map(|offset| Plane { normal, offset })
        });
        // Halving makes progress in a cell that is full of small faces.
        let middle = Bounds::of(cell.vertices.iter().copied()).centre();
        let halving = DVec3::AXES.map(|axis| (Plane::through(middle, axis), 0.25));

        // Level cuts come first, so that a lintel spans its opening and rests on the piers.
        let bias = |plane: Plane| if plane.normal.y.abs() > 0.999 { 1.2 } else { 1.0 };
        let all = faces.map(|plane| (plane, bias(plane))).chain(bounding.map(|plane| (plane, bias(plane) * 0.9)));
        let crosses = |(plane, _): &(Plane, f64)| {
            let (low, high) = polygon::heights(&cell.vertices, *plane);
            low < -margin * 3.0 && high > margin * 3.0
        };
        all.chain(halving).filter(crosses).collect()
    }
}
