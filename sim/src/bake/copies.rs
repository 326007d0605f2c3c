//! Expands a part before it is cut, into one plain part for each copy, with its doors and windows as openings.

use crate::data::design::{Bounds, Building, Part, Shape, WallOpening, long_axis};
use crate::data::math::Vec3;

pub fn expand(building: &Building, part: &Part) -> Vec<Part> {
    match part.shape {
        Shape::Glazing { thickness } => {
            building.parts.iter().flat_map(|wall| repeated(building, wall, panes(wall, part, thickness))).collect()
        }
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
        Shape::Slab { min, max, ref holes } => {
            plain.shape = Shape::Box { min, max };
            plain.openings.extend(holes.iter().filter_map(|hole| hole.bounds(min, max)));
        }
        _ => {}
    }
    plain
}

fn panes(wall: &Part, glazing: &Part, thickness: f32) -> Vec<Part> {
    let Shape::Wall { min, max, ref windows, .. } = wall.shape else { return Vec::new() };
    let (middle, through) = (min.midpoint(max), 2 - long_axis(max - min));
    let pane = |mut window: Bounds| {
        let half = thickness.min(max[through] - min[through]) / 2.0;
        window.min[through] = middle[through] - half;
        window.max[through] = middle[through] + half;
        let mut pane = glazing.clone();
        pane.shape = Shape::Box { min: window.min, max: window.max };
        // A part turns about its own middle, and a pane must turn about the wall's.
        let arm = window.min.midpoint(window.max) - middle;
        pane.shift(wall.turn() * arm - arm);
        pane.rotation_degrees = wall.rotation_degrees;
        pane
    };
    boxes(windows, min, max).map(pane).collect()
}
