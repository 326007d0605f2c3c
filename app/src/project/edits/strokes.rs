//! Names, finds and moves one stroke of paint.

use super::{Body, Change, tidy};
use topple_sim::Name;
use topple_sim::design::{Brush, Region, Stroke};
use topple_sim::math::{Pose, Vec3, turn_degrees};

pub fn kind(brush: &Brush) -> &'static str {
    match brush {
        Brush::Anchor => "anchors",
        Brush::EraseAnchor => "erased anchors",
        Brush::Support { .. } => "support",
        Brush::Material { .. } => "material",
        Brush::Strength { .. } => "strength",
        Brush::Unbreakable => "unbreakable",
        Brush::Finer { .. } => "finer",
        Brush::Denser { .. } => "denser",
        Brush::Radial { .. } => "radial pattern",
        Brush::Cluster { .. } => "clustered pattern",
        Brush::Cut { .. } => "cut",
        Brush::Rough { .. } => "rough edges",
        Brush::Together => "kept together",
        Brush::Seam => "seam",
        _ => "paint",
    }
}

/// Says what a brush does, with the value that tells it from others of its kind.
fn describe(brush: &Brush) -> String {
    match brush {
        Brush::Material { name } => format!("{name} paint"),
        Brush::Support { value } => format!("support {value}"),
        Brush::Strength { factor } => format!("strength × {factor}"),
        _ => kind(brush).to_owned(),
    }
}

pub fn name(stroke: &Stroke) -> String {
    match (&stroke.name, &stroke.part) {
        (Some(name), _) => name.to_string(),
        (None, Some(part)) => format!("{} on {part}", describe(&stroke.brush)),
        (None, None) => describe(&stroke.brush),
    }
}

/// Returns the stroke that anchors all of a part.
pub fn anchoring(part: &Name) -> Stroke {
    let mut stroke = Stroke::fill(Brush::Anchor);
    stroke.part = Some(part.clone());
    stroke
}

pub fn body_of(stroke: &Stroke, space: Pose) -> Option<Body> {
    let bounds = stroke.bounds()?;
    Some(Body { centre: space.transform_point(bounds.center()), turn: space.rotation, half: bounds.half_extents() })
}

/// Puts every point of a stroke somewhere else, and multiplies its radius.
pub fn remap(stroke: &mut Stroke, factor: f32, place: impl Fn(Vec3) -> Vec3) {
    let tidied = |point: Vec3| place(point).map(tidy);
    if let Some(normal) = stroke.brush.normal_mut() {
        *normal = (place(*normal) - place(Vec3::ZERO)).normalize_or(*normal).map(tidy);
    }
    stroke.through.iter_mut().for_each(|point| *point = tidied(*point));
    match &mut stroke.region {
        Some(Region::Sphere { at, radius }) => (*at, *radius) = (tidied(*at), tidy(*radius * factor).max(0.001)),
        Some(Region::Box { min, max }) => {
            let [a, b] = [*min, *max].map(tidied);
            (*min, *max) = (a.min(b), a.max(b));
        }
        _ => {}
    }
}

impl Change {
    pub fn of_stroke(self, original: &Stroke, space: Pose) -> Stroke {
        let (mut stroke, within) = (original.clone(), space.rotation.inverse());
        let Some(body) = body_of(original, Pose::IDENTITY) else { return stroke };
        let mut scale = |factor: f32| remap(&mut stroke, factor, |point| body.centre.lerp(point, factor));
        match self {
            Self::Scale(factor) => scale(factor),
            Self::Stretch { axis, by, .. } => scale(Self::factor(&body, axis, by)),
            Self::Move(by) => remap(&mut stroke, 1.0, |point| point + within * by),
            // A box stays square to its space.
            Self::Turn { .. } if original.sphere().is_none() => {}
            Self::Turn { axis, degrees } => {
                let turn = turn_degrees(within * Vec3::AXES[axis], degrees);
                remap(&mut stroke, 1.0, |point| body.centre + turn * (point - body.centre));
            }
        }
        stroke
    }
}
