//! The arrows, the rings and the squares of the gizmo: where they are on screen, and how they look.

use super::projection::Projection;
use crate::editor::widgets::theme::color;
use crate::project::edits::Body;
use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use std::f32::consts::TAU;
use topple_sim::math::Vec3;

/// These sizes are in points.
const ARROW_LENGTH: f32 = 56.0;
const RING_RADIUS: f32 = 44.0;
const NEAREST_SQUARE: f32 = 20.0;
const GRAB_WITHIN: f32 = 8.0;
const RING_STEPS: u8 = 48;
/// An axis that looks shorter than this share of its length points at the eye, and cannot be dragged along.
const END_ON: f32 = 0.2;
/// The level is seen edge on from within this many radians of it.
pub const EDGE_ON: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    /// Moves on the level.
    Slide,
    Move(usize),
    Turn(usize),
    /// An axis of the body's own, and the side: 1 or -1.
    Face(usize, f32),
}

pub struct Drawn {
    pub handle: Handle,
    /// One point, or a line through several.
    path: Vec<Pos2>,
}

/// Lays out the handles, with those that win a close call first. A body that keeps its proportions has only the top
/// square.
pub fn lay_out(body: &Body, keeps_proportions: bool, projection: &Projection) -> Vec<Drawn> {
    let Some(centre) = projection.project(body.centre) else { return Vec::new() };
    let unit = projection.metres_per_point(body.centre);
    let heading = |direction: Vec3| {
        let seen = projection.project(body.centre + direction * unit * 10.0)? - centre;
        (seen.length() > END_ON * 10.0).then(|| seen.normalized())
    };
    let mut drawn = vec![Drawn { handle: Handle::Slide, path: vec![centre] }];
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let out = Vec3::AXES[axis] * side;
        let (Some(heading), Some(face)) = (heading(body.turn * out), projection.project(body.point(out))) else {
            continue;
        };
        let at = if face.distance(centre) < NEAREST_SQUARE { centre + heading * NEAREST_SQUARE } else { face };
        drawn.extend(
            (!keeps_proportions || out == Vec3::Y).then(|| Drawn { handle: Handle::Face(axis, side), path: vec![at] }),
        );
    }
    for axis in 0..3 {
        let Some(heading) = heading(Vec3::AXES[axis]) else { continue };
        // An arrow starts beyond any square that would lie on it.
        let offsets = drawn.iter().filter(|other| other.path.len() == 1).map(|other| other.path[0] - centre);
        let in_the_way =
            offsets.filter(|offset| offset.dot(heading.rot90()).abs() < GRAB_WITHIN).map(|offset| offset.dot(heading));
        let start = in_the_way.filter(|&along| along < ARROW_LENGTH * 1.5).fold(0.0, f32::max) + GRAB_WITHIN * 1.5;
        drawn.push(Drawn {
            handle: Handle::Move(axis),
            path: vec![centre + heading * start, centre + heading * (start + ARROW_LENGTH)],
        });
    }
    let facing = projection.direction_to(body.centre);
    // A ring that is seen edge on cannot be dragged round.
    for axis in [1, 0, 2].into_iter().filter(|&axis| facing[axis].abs() > if axis == 1 { EDGE_ON } else { END_ON }) {
        let ring = (0..=RING_STEPS).map(|step| {
            let (sine, cosine) = (f32::from(step) * TAU / f32::from(RING_STEPS)).sin_cos();
            let arm = Vec3::AXES[(axis + 2) % 3] * sine + Vec3::AXES[(axis + 1) % 3] * cosine;
            projection.project(body.centre + arm * unit * RING_RADIUS)
        });
        drawn.extend(ring.collect::<Option<_>>().map(|path| Drawn { handle: Handle::Turn(axis), path }));
    }
    drawn
}

pub fn under(pointer: Pos2, drawn: &[Drawn]) -> Option<Handle> {
    let near = drawn.iter().filter(|drawn| drawn.distance(pointer) < GRAB_WITHIN);
    // A point lies on the lines that pass it, and could not otherwise be had.
    let score = |drawn: &Drawn| drawn.distance(pointer) + if drawn.path.len() == 1 { 0.0 } else { GRAB_WITHIN / 2.0 };
    near.min_by(|a, b| score(a).total_cmp(&score(b))).map(|drawn| drawn.handle)
}

impl Handle {
    pub fn label(self) -> String {
        let name = |axis: usize| ["x", "y", "z"][axis];
        match self {
            Self::Slide => "Move on the level".into(),
            Self::Move(axis) => format!("Move along {}", name(axis)),
            Self::Turn(axis) => format!("Turn about {}", name(axis)),
            Self::Face(axis, side) => format!("Resize {}{}", if side > 0.0 { "+" } else { "-" }, name(axis)),
        }
    }
}

impl Drawn {
    fn distance(&self, pointer: Pos2) -> f32 {
        let to_segment = |ends: &[Pos2]| {
            let along = ends[1] - ends[0];
            let share = ((pointer - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
            pointer.distance(ends[0] + along * share)
        };
        self.path.windows(2).map(to_segment).fold(pointer.distance(self.path[0]), f32::min)
    }

    /// A place at which it can be grabbed, clear of the others if there is one.
    pub fn grip(&self, all: &[Drawn]) -> Rect {
        let clear = self
            .path
            .iter()
            .rev()
            .find(|&&at| all.iter().all(|other| other.handle == self.handle || other.distance(at) > GRAB_WITHIN));
        Rect::from_center_size(*clear.unwrap_or(&self.path[self.path.len() - 1]), Vec2::splat(GRAB_WITHIN))
    }

    pub fn paint(&self, painter: &Painter, is_lit: bool) {
        let tint = match self.handle {
            _ if is_lit => color::TEXT_STRONG,
            Handle::Move(axis) | Handle::Face(axis, _) | Handle::Turn(axis) => color::AXES[axis],
            Handle::Slide => color::TEXT,
        };
        let shadow = Color32::from_black_alpha(150);
        let (edge, end) = (Stroke::new(1.0, shadow), self.path[self.path.len() - 1]);
        if self.path.len() > 1 {
            let width = if matches!(self.handle, Handle::Turn(_)) { 1.5 } else { 2.5 };
            painter.line(self.path.clone(), Stroke::new(width + 2.0, shadow));
            painter.line(self.path.clone(), Stroke::new(width, tint));
        }
        match self.handle {
            Handle::Slide => _ = painter.circle(end, 5.5, tint, edge),
            Handle::Face(..) => {
                _ = painter.rect(Rect::from_center_size(end, vec2(9.0, 9.0)), 1, tint, edge, egui::StrokeKind::Outside)
            }
            Handle::Move(_) => {
                let ahead = (end - self.path[0]).normalized();
                let (base, aside) = (end - ahead * 9.0, ahead.rot90() * 5.5);
                painter.add(Shape::convex_polygon(vec![end + ahead * 5.0, base - aside, base + aside], tint, edge));
            }
            Handle::Turn(_) => {}
        }
    }
}
