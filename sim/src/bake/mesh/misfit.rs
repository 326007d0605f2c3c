//! Compares a model's blocks with its own surface, so that what the repair or the cuts got wrong is told, with its place.

use super::shell::{Bounds, Kind, area_of, spread};
use super::volume::Volume;
use crate::data::geometry::{Polytope, polygon};
use crate::data::math::DVec3;
use std::collections::BTreeMap;

/// Blocks may be this many of their body's units from its surface.
const TOLERANCE: f64 = 0.3;
const SAMPLES: f64 = 1500.0;
/// Misses are gathered into places that are this many units wide.
const PLACE: f64 = 4.0;

/// Where what collides is not what is seen.
#[derive(Default)]
pub struct Misfit {
    /// The area that was looked at, of the model and of its blocks.
    pub area: f64,
    /// Each place has the box around its misses, and their area.
    pub places: Vec<(Bounds, f64)>,
}

impl Misfit {
    /// `share` is the fraction of its model that the volume is.
    pub fn of(volume: &Volume, blocks: &[(Polytope, usize)], unit: f64, margin: f64, share: f64) -> Self {
        let (tolerance, count) = (unit * TOLERANCE, (SAMPLES * share).max(24.0) as u32);
        let boxes: Vec<Bounds> = blocks.iter().map(|(block, _)| Bounds::of(block.vertices.iter().copied())).collect();
        let is_within = |point: DVec3, metres: f64| {
            let mut near = blocks.iter().zip(&boxes).filter(|(_, bounds)| bounds.distance(point) <= metres);
            near.any(|((block, _), _)| block.sides.iter().all(|side| side.plane.distance(point) <= metres))
        };
        let is_air = |point: DVec3| volume.shells_at(point).is_empty();
        let (mut area, mut misses) = (0.0, BTreeMap::<[i64; 3], (Bounds, f64)>::new());
        let mut note = |point: DVec3, weight: f64, is_miss: bool| {
            area += weight;
            if is_miss {
                let place = (point / (unit * PLACE)).round().as_i64vec3().to_array();
                let (bounds, area) = misses.entry(place).or_insert((Bounds::of([point]), 0.0));
                (*bounds, *area) = (Bounds::of([bounds.min, bounds.max, point]), *area + weight);
            }
        };

        // Each point of the surface should have a block behind it, and none far out in front.
        let seen = volume.boundary().iter().filter(|face| face.kind == Kind::Surface);
        let faces = seen.map(|face| (face.plane.normal, face.corners));
        let weight = faces.clone().map(|(_, corners)| area_of(corners)).sum::<f64>() / f64::from(count);
        for (normal, point) in spread(faces, count) {
            if is_air(point + normal * margin) && !is_air(point - normal * margin) {
                let is_filled = |out: f64| is_within(point + normal * out, 0.0) && is_air(point + normal * out);
                note(
                    point,
                    weight,
                    !is_within(point, tolerance) || [0.5, 1.0].map(|out| is_filled(out * tolerance)) == [true; 2],
                );
            }
        }

        // Each bare point of a block should be near the surface, or inside it.
        let mut sides = Vec::new();
        for (block, side) in blocks.iter().flat_map(|(block, _)| block.sides.iter().map(move |side| (block, side))) {
            sides.extend(polygon::triangles(&block.corners_of(side)).map(|corners| (side.plane.normal, corners)));
        }
        let weight = sides.iter().map(|&(_, corners)| area_of(corners)).sum::<f64>() / f64::from(count);
        for (normal, point) in spread(sides.iter().copied(), count) {
            if !is_within(point + normal * margin, 0.0) {
                let mut near = volume.boundary_in(Bounds::of([point]).grown(tolerance));
                note(point, weight, is_air(point) && !near.any(|face| face.plane.distance(point).abs() <= tolerance));
            }
        }
        Self { area, places: misses.into_values().collect() }
    }
}
