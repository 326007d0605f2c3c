//! A move, a turn or a stretch, applied to what was there when the drag began.

use super::{Body, scaling, tidy};
use topple_render::glam::Vec3Swizzles;
use topple_sim::design::{Part, Placement, Profile, Shape, long_axis};
use topple_sim::limits::MIN_SIZE_METRES;
use topple_sim::math::{Vec3, degrees_of, euler_degrees, turn_degrees};

pub(super) const LEAST_SIZE_METRES: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Move(Vec3),
    /// Turns the body about its centre, and one of the axes of the space that it is in.
    Turn {
        axis: usize,
        degrees: f32,
    },
    /// Multiplies every length, about the body's centre.
    Scale(f32),
    /// Moves the face on one `side`, 1 or -1, of the body's own `axis` outward. Models and placements keep their proportions.
    Stretch {
        axis: usize,
        side: f32,
        by: f32,
    },
}

fn turned(degrees: f32, by: f32) -> f32 {
    tidy(180.0 - (180.0 - degrees - by).rem_euclid(360.0))
}

pub(super) fn swung(point: Vec3, about: Vec3, axis: usize, degrees: f32) -> Vec3 {
    (about + turn_degrees(Vec3::AXES[axis], degrees) * (point - about)).map(tidy)
}

/// Returns the angles of a rotation after a further turn. One about y changes no other angle, since y comes last.
pub(super) fn turned_about(mut angles: Vec3, axis: usize, degrees: f32) -> Vec3 {
    if axis == 1 {
        angles.y = turned(angles.y, degrees);
        return angles;
    }
    degrees_of(turn_degrees(Vec3::AXES[axis], degrees) * euler_degrees(angles))
        .map(|angle| tidy((angle * 1e3).round() / 1e3))
}

pub(super) fn tidy_part(part: &mut Part) {
    let openings = part.openings.iter_mut().flat_map(|opening| [&mut opening.min, &mut opening.max]);
    let corners = part.shape.corners_mut().into_iter().flatten();
    corners
        .chain(openings)
        .chain(part.hinge.iter_mut().map(|hinge| &mut hinge.at))
        .for_each(|point| *point = point.map(tidy));
    if let Some((at, _)) = part.shape.placing_mut() {
        *at = at.map(tidy);
    }
}

impl Change {
    pub fn verb(self) -> &'static str {
        match self {
            Self::Move(_) => "moving",
            Self::Turn { .. } => "turning",
            Self::Scale(_) | Self::Stretch { .. } => "resizing",
        }
    }

    pub fn factor(body: &Body, axis: usize, by: f32) -> f32 {
        (1.0 + by / (body.half[axis] * 2.0)).max(0.01)
    }

    /// `body` is where the part is written, without the offset of any repeat.
    pub fn of_part(self, original: &Part, body: &Body) -> Part {
        let mut part = original.clone();
        match (self, part.shape.placing_mut()) {
            (Self::Move(by), _) => part.shift(by),
            (Self::Turn { axis, degrees }, placing) => {
                let swing = placing.map_or(Vec3::ZERO, |(at, _)| swung(*at, body.centre, axis, degrees) - *at);
                part.shift(swing);
                part.rotation_degrees = turned_about(part.rotation_degrees, axis, degrees);
            }
            (Self::Scale(factor), _) => scaling::scale(&mut part, body.centre, factor),
            (Self::Stretch { axis, by, .. }, Some(_)) => {
                scaling::scale(&mut part, body.point(Vec3::NEG_Y), Self::factor(body, axis, by))
            }
            (Self::Stretch { axis, side, by }, None) => stretch(&mut part, axis, side, by),
        }
        tidy_part(&mut part);
        part
    }

    pub fn of_placement(self, original: &Placement, body: &Body) -> Placement {
        let mut placement = original.clone();
        match self {
            Self::Move(by) => placement.at = (placement.at + by).map(tidy),
            Self::Scale(factor) => {
                placement.at = body.centre.lerp(placement.at, factor).map(tidy);
                placement.scale = tidy(placement.scale * factor).clamp(0.01, 100.0);
            }
            Self::Turn { axis, degrees } => {
                let [x, z] = placement.tilt_degrees.to_array();
                let angles = turned_about(Vec3::new(x, placement.yaw_degrees, z), axis, degrees);
                placement.at = swung(placement.at, body.centre, axis, degrees);
                (placement.yaw_degrees, placement.tilt_degrees) =
                    (angles.y, angles.xz().map(|tilt| tilt.clamp(-90.0, 90.0)));
            }
            Self::Stretch { axis, by, .. } => {
                // Each scale costs a copy of the archetype, so round ones are worth having.
                let scale = (placement.scale * Self::factor(body, axis, by) * 20.0).round() / 20.0;
                placement.scale = scale.clamp(0.05, 100.0);
            }
        }
        placement
    }
}

/// The opposite face stays where it is, and so do doors, windows and holes.
fn stretch(part: &mut Part, axis: usize, side: f32, by: f32) {
    let Some([min, max]) = part.shape.corners_mut() else { return };
    let size = *max - *min;
    let by = by.max(LEAST_SIZE_METRES.min(size[axis]) - size[axis]);
    (if side > 0.0 { max } else { min })[axis] += side * by;
    match &mut part.shape {
        Shape::Wall { doors, windows, .. } if side < 0.0 && axis == long_axis(size) => {
            doors.iter_mut().chain(windows).for_each(|opening| opening.at = tidy(opening.at + by));
        }
        Shape::Slab { holes, .. } | Shape::Floor { holes, .. } if side < 0.0 && axis != 1 => {
            holes.iter_mut().for_each(|hole| hole.at[axis / 2] = tidy(hole.at[axis / 2] + by));
        }
        _ => {}
    }
    if side < 0.0 {
        part.cutouts.iter_mut().for_each(|cutout| cutout.at[axis] = tidy(cutout.at[axis] + by));
    }
    // It turns about its middle, which has moved.
    let middle_moved = Vec3::AXES[axis] * (side * by / 2.0);
    part.shift(part.turn() * middle_moved - middle_moved);
    keep_valid(&mut part.shape);
}

/// Thins whatever has become too thick for the shape's box.
pub fn keep_valid(shape: &mut Shape) {
    let Some([min, max]) = shape.corners() else { return };
    let size = max - min;
    let (thickness, most) = match shape {
        Shape::Arch { thickness, .. } => (thickness, size.y.min(size.x.max(size.z) / 2.0) * 0.85),
        Shape::Tower { thickness, .. } => (thickness, size.x.min(size.z) * 0.4),
        Shape::Column { profile: Profile::I { thickness }, .. }
        | Shape::Beam { profile: Profile::I { thickness }, .. } => (thickness, size.min_element() * 0.35),
        _ => return,
    };
    *thickness = thickness.min(tidy(most).max(MIN_SIZE_METRES));
}
