//! Spells a part out before it is cut: one plain part for each copy, with its doors and windows as openings.

use crate::data::archetype::Origin;
use crate::data::design::{Bounds, Building, Field, Invalid, Part, Shape, WallOpening, long_axis};
use crate::data::limits::MAX_CHUNKS;
use crate::data::math::{Quat, Vec3};

/// The first copy's origin, and what `stocks_of` makes of all the copies.
pub fn stocks<S>(
    building: &Building,
    part: &Part,
    mut stocks_of: impl FnMut(&Part) -> Result<(Origin, Vec<S>), Invalid>,
) -> Result<(Origin, Vec<S>), Invalid> {
    let (mut origin, mut stocks) = (None, Vec::new());
    for copy in spelt_out(building, part) {
        let (own_origin, own_stocks) = stocks_of(&copy)?;
        origin.get_or_insert(own_origin);
        stocks.extend(own_stocks);
        if stocks.len() > MAX_CHUNKS {
            let index = building.parts.iter().position(|other| std::ptr::eq(other, part)).unwrap_or_default();
            let cause = format!("its copies take the building past its limit of {MAX_CHUNKS} chunks");
            return Err(Field::root().get("parts").item(index).get("repeat").invalid(cause));
        }
    }
    // Panes come and go with the windows, so none of them can hold the strokes.
    let origin = origin.filter(|_| !matches!(part.shape, Shape::Glazing { .. }));
    Ok((origin.unwrap_or(Origin { at: Vec3::ZERO, turn: Quat::IDENTITY }), stocks))
}

fn spelt_out(building: &Building, part: &Part) -> Vec<Part> {
    match part.shape {
        Shape::Glazing { thickness } => {
            building.parts.iter().flat_map(|wall| repeated(building, wall, panes(wall, part, thickness))).collect()
        }
        _ => repeated(building, part, vec![with_openings(part)]),
    }
}

/// `originals` wherever `part` has a copy.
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
        (window.min[through], window.max[through]) = (middle[through] - half, middle[through] + half);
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
