//! Scales a part, with all that is measured within it.

use super::{keep_valid, tidy};
use topple_sim::design::{Part, Shape};
use topple_sim::math::Vec3;

/// Scales a part about a point of the space that it is written in.
pub(super) fn scale(part: &mut Part, about: Vec3, factor: f32) {
    let (moved, sized) = (
        |point: &mut Vec3| *point = about.lerp(*point, factor).map(tidy),
        |metres: &mut f32| *metres = tidy(*metres * factor),
    );
    part.shape.corners_mut().into_iter().flatten().for_each(moved);
    if let Some((at, scale)) = part.shape.placing_mut() {
        moved(at);
        *scale *= factor;
    }
    part.openings.iter_mut().flat_map(|own| [&mut own.min, &mut own.max]).for_each(moved);
    part.hinge.iter_mut().for_each(|hinge| moved(&mut hinge.at));
    for cutout in &mut part.cutouts {
        (cutout.at, cutout.size) = ((cutout.at * factor).map(tidy), (cutout.size * factor).map(tidy));
    }
    match &mut part.shape {
        Shape::Wall { doors, windows, .. } => {
            let rows = doors.iter_mut().chain(windows);
            rows.flat_map(|row| [&mut row.at, &mut row.sill, &mut row.width, &mut row.height, &mut row.step])
                .for_each(sized);
        }
        Shape::Slab { holes, .. } | Shape::Floor { holes, .. } => {
            holes.iter_mut().flat_map(|hole| hole.at.iter_mut().chain(&mut hole.size)).for_each(sized);
        }
        Shape::Roof { thickness, .. }
        | Shape::HippedRoof { thickness, .. }
        | Shape::ShedRoof { thickness, .. }
        | Shape::ShedWalls { thickness, .. }
        | Shape::Tower { thickness, .. }
        | Shape::Arch { thickness, .. } => sized(thickness),
        _ => {}
    }
    keep_valid(&mut part.shape);
}
