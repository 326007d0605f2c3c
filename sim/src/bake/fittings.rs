//! The panes, leaves and frames that go in a building's doors and windows.

use crate::data::design::{Aperture, Bounds, Building, Hinge, Jamb, Part, Shape};
use crate::data::math::{Vec3, degrees_of, turn_degrees};

/// A leaf is clear of its opening by this share of its thickness, which is room for its corners to swing.
const LEAF_GAP: f32 = 0.25;
/// A frame is this many times as deep as its bars are wide.
const FRAME_DEPTH: f32 = 2.0;

/// Returns the width of the bars of the building's frames, which is zero if it has none.
pub fn frame_width(building: &Building) -> f32 {
    let width = |part: &Part| if let Shape::Frames { width } = part.shape { Some(width) } else { None };
    building.parts.iter().find_map(width).unwrap_or(0.0)
}

/// Returns an opening's box, inside a margin, and only this deep about its middle. A door has no margin at its foot.
fn inset(aperture: &Aperture, margin: f32, depth: f32) -> Bounds {
    let (Bounds { mut min, mut max }, through) = (aperture.bounds, 2 - aperture.along);
    let (middle, half) = (min[through].midpoint(max[through]), depth.min(max[through] - min[through]) / 2.0);
    (min[through], max[through]) = (middle - half, middle + half);
    min[aperture.along] += margin;
    max[aperture.along] -= margin;
    min.y += if aperture.is_window { margin } else { 0.0 };
    max.y -= margin;
    Bounds { min, max }
}

fn frame(aperture: &Aperture, width: f32) -> Vec<Bounds> {
    let [outer, inner] = [0.0, width].map(|margin| inset(aperture, margin, width * FRAME_DEPTH));
    let mut left = Bounds { min: outer.min.with_y(inner.min.y), max: outer.max.with_y(inner.max.y) };
    let mut right = left;
    left.max[aperture.along] = inner.min[aperture.along];
    right.min[aperture.along] = inner.max[aperture.along];
    let sill = Bounds { max: outer.max.with_y(inner.min.y), ..outer };
    vec![sill, left, right, Bounds { min: outer.min.with_y(inner.max.y), ..outer }]
}

/// Returns what `fitting` puts in the openings of one part, as plain parts.
pub fn of(wall: &Part, fitting: &Part, frame_width: f32) -> Vec<Part> {
    let mut parts = Vec::new();
    for aperture in wall.apertures() {
        let (margin, mut hinge) = (if aperture.has_frame { frame_width } else { 0.0 }, None);
        let boxes = match (&fitting.shape, aperture.leaf) {
            (&Shape::Glazing { thickness }, None) if aperture.is_window => vec![inset(&aperture, margin, thickness)],
            (&Shape::Frames { width }, _) if aperture.has_frame => frame(&aperture, width),
            (&Shape::Leaves { thickness }, Some(jamb)) => {
                let mut leaf = inset(&aperture, margin + thickness * LEAF_GAP, thickness);
                leaf.min.y += if aperture.is_window { 0.0 } else { thickness * LEAF_GAP };
                let mut at = leaf.min.midpoint(leaf.max);
                at[aperture.along] = match jamb {
                    Jamb::Left => leaf.min[aperture.along] + thickness / 2.0,
                    Jamb::Right => leaf.max[aperture.along] - thickness / 2.0,
                };
                hinge = Some(Hinge { at, axis: Vec3::Y, ..fitting.hinge.unwrap_or_default() });
                vec![leaf]
            }
            _ => Vec::new(),
        };
        let solid = boxes.into_iter().filter(|bounds| bounds.min.cmplt(bounds.max).all());
        parts.extend(solid.map(|Bounds { min, max }| {
            placed(Part { shape: Shape::Box { min, max }, hinge, ..fitting.clone() }, &aperture, wall)
        }));
    }
    parts
}

/// A part turns about its own middle, and a fitting must turn about those of its opening and its wall.
fn placed(mut part: Part, aperture: &Aperture, wall: &Part) -> Part {
    part.rotation_degrees = wall.rotation_degrees;
    if aperture.yaw_degrees != 0.0 {
        let yaw = turn_degrees(Vec3::Y, aperture.yaw_degrees);
        let arm = part.pivot() - aperture.bounds.min.midpoint(aperture.bounds.max);
        part.shift(yaw * arm - arm);
        part.rotation_degrees = degrees_of(wall.turn() * yaw);
    }
    let arm = part.pivot() - wall.pivot();
    part.shift(wall.turn() * arm - arm);
    part
}
