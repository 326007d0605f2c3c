//! Scales and mirrors a part, with all that is measured within it.

use super::{Body, keep_valid, strokes, tidy};
use topple_sim::design::{Building, Heading, Jamb, Part, Shape, long_axis};
use topple_sim::math::{Quat, Vec3, degrees_of, turn_degrees};
use topple_sim::{Id, PartId};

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

fn flipped(vector: Vec3, axis: usize) -> Vec3 {
    vector - Vec3::AXES[axis] * (2.0 * vector[axis])
}

fn other_side(leaf: &mut Option<Jamb>) {
    *leaf = leaf.map(|jamb| if jamb == Jamb::Left { Jamb::Right } else { Jamb::Left });
}

fn turn_back(up: &mut Heading, axis: usize) {
    *up = Heading::ALL.into_iter().find(|own| own.direction() == flipped(up.direction(), axis)).unwrap_or(*up);
}

/// Mirrors what a shape holds across its own x or z.
fn flip_shape(shape: &mut Shape, axis: usize) {
    let size = shape.corners().map_or(Vec3::ZERO, |[min, max]| max - min);
    if let Shape::Floor { outline, .. }
    | Shape::HippedRoof { outline, .. }
    | Shape::ShedRoof { outline, .. }
    | Shape::ShedWalls { outline, .. } = shape
    {
        outline.0.iter_mut().for_each(|corner| corner[axis / 2] = tidy(size[axis] - corner[axis / 2]));
    }
    match shape {
        Shape::Wall { doors, windows, .. } if long_axis(size) == axis => {
            for row in doors.iter_mut().chain(windows) {
                row.at = tidy(size[axis] - row.at - row.step * row.times.saturating_sub(1) as f32);
                other_side(&mut row.leaf);
            }
        }
        Shape::Slab { holes, .. } | Shape::Floor { holes, .. } => {
            holes
                .iter_mut()
                .for_each(|hole| hole.at[axis / 2] = tidy(size[axis] - hole.at[axis / 2] - hole.size[axis / 2]));
        }
        Shape::Stairs { up, .. } | Shape::ShedRoof { up, .. } | Shape::ShedWalls { up, .. } => turn_back(up, axis),
        Shape::Model { mirrored, .. } | Shape::Voxels { mirrored, .. } => *mirrored = !*mirrored,
        _ => {}
    }
}

/// Mirrors a part and its paint in the plane that faces along one of the building's axes, through `about`.
pub fn mirror(building: &mut Building, id: PartId, axis: usize, about: &Body) {
    let Some(offset) = building.parts.get(id.index()).map(|part| building.first_offset(part)) else { return };
    let part = &mut building.parts[id.index()];
    // Only some mirror images can be written. Any other is one of those, and half a turn.
    let own = if axis == 2 && part.shape.corners().is_some() { 2 } else { 0 };
    let rest = if own == axis { Quat::IDENTITY } else { turn_degrees(Vec3::AXES[3 - axis], 180.0) };
    let turn = part.turn();
    part.rotation_degrees = degrees_of(Quat::from_vec4((-flipped(turn.xyz(), axis)).extend(turn.w)) * rest).map(tidy);

    let (pivot, origin) = (part.pivot(), part.origin());
    let across = |point: Vec3| (pivot + flipped(point - pivot, own)).map(tidy);
    let from_origin = |point: Vec3| (across(origin + point) - origin).map(tidy);
    flip_shape(&mut part.shape, own);
    for opening in &mut part.openings {
        let [a, b] = [opening.min, opening.max].map(across);
        (opening.min, opening.max) = (a.min(b), a.max(b));
    }
    for cutout in &mut part.cutouts {
        (cutout.at, cutout.yaw_degrees) = (from_origin(cutout.at), tidy(-cutout.yaw_degrees));
        if own == 0 {
            other_side(&mut cutout.leaf);
        }
    }
    if let Some(hinge) = &mut part.hinge {
        (hinge.at, hinge.axis) = (across(hinge.at), (-flipped(hinge.axis, own)).map(tidy));
    }
    let arm = pivot + offset - about.centre;
    part.shift(flipped(arm, axis) - arm);
    super::change::tidy_part(part);

    let owner = part.name.clone();
    let pieces = building.parts.iter().filter(|part| building.owner_of(part) == Some(id.index()));
    let names: Vec<_> = pieces.map(|part| part.name.clone()).chain([owner]).collect();
    let tied = building.paint.iter_mut().filter(|stroke| stroke.part.as_ref().is_some_and(|name| names.contains(name)));
    tied.for_each(|stroke| strokes::remap(stroke, 1.0, from_origin));
}
