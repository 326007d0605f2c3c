//! Expands a part before it is cut, into one plain part for each copy, with its doors and windows as openings.

use super::fittings;
use crate::data::design::{Bounds, Building, Part, Shape, WallOpening};
use crate::data::math::Vec3;

pub fn expand(building: &Building, part: &Part) -> Vec<Part> {
    match part.shape {
        _ if part.shape.is_fitting() => {
            let frame_width = fittings::frame_width(building);
            let walls = building.parts.iter();
            walls.flat_map(|wall| repeated(building, wall, fittings::of(wall, part, frame_width))).collect()
        }
        // Pieces that were found in their model have become a model themselves.
        Shape::PiecesOf { .. } => Vec::new(),
        _ => repeated(building, part, vec![with_openings(part)]),
    }
}

/// Returns a copy of `originals` at each place where `part` has a copy.
fn repeated(building: &Building, part: &Part, originals: Vec<Part>) -> Vec<Part> {
    let copies = building.offsets(part).flat_map(|offset| {
        originals.iter().cloned().map(move |mut copy| {
            copy.shift(offset);
            copy
        })
    });
    copies.collect()
}

fn boxes(rows: &[WallOpening], min: Vec3, max: Vec3) -> impl Iterator<Item = Bounds> {
    rows.iter().flat_map(move |row| row.boxes(min, max))
}

fn with_openings(part: &Part) -> Part {
    let mut plain = part.clone();
    match part.shape {
        Shape::Wall { min, max, ref doors, ref windows } => {
            plain.shape = Shape::Box { min, max };
            plain.openings.extend(boxes(doors, min, max).chain(boxes(windows, min, max)));
        }
        Shape::Slab { min, max, ref holes } | Shape::Floor { min, max, ref holes, .. } => {
            plain.openings.extend(holes.iter().filter_map(|hole| hole.bounds(min, max)));
        }
        _ => {}
    }
    plain
}
