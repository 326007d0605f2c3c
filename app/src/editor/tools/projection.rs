//! Between the window and the space of one placed building.

use crate::project::edits::Space;
use egui::{Painter, Pos2, Rect, Stroke, vec2};
use topple_render::Camera;
use topple_sim::math::{Vec2, Vec3};

/// A ray that meets a plane farther off than this only grazes it, in metres.
const FARTHEST: f32 = 2_000.0;

#[derive(Clone, Copy)]
pub struct Projection {
    pub camera: Camera,
    pub view: Rect,
    pub space: Space,
}

impl Projection {
    fn size(&self) -> Vec2 {
        Vec2::new(self.view.width(), self.view.height())
    }

    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        self.camera.project(self.space.to_world(point), self.size()).map(|at| self.view.min + vec2(at.x, at.y))
    }

    pub fn ray(&self, at: Pos2) -> (Vec3, Vec3) {
        let (eye, direction) = self.camera.ray(Vec2::new(at.x - self.view.min.x, at.y - self.view.min.y), self.size());
        (self.space.point_within(eye), self.space.direction_within(direction))
    }

    /// Returns the direction in which a point is seen.
    pub fn direction_to(&self, point: Vec3) -> Vec3 {
        self.space.direction_within(self.camera.direction_to(self.space.to_world(point)))
    }

    /// The length that covers one point of the screen at this place.
    pub fn metres_per_point(&self, at: Vec3) -> f32 {
        let distance = self.camera.apparent_distance(self.space.to_world(at)) / self.space.scale;
        distance * 2.0 * (self.camera.fov_y_radians / 2.0).tan() / self.view.height()
    }

    /// Returns where the pointer is on a plane.
    pub fn on_plane(&self, pointer: Pos2, through: Vec3, normal: Vec3) -> Option<Vec3> {
        let (eye, direction) = self.ray(pointer);
        let far = (through - eye).dot(normal) / direction.dot(normal);
        (far > 0.0 && far < FARTHEST).then(|| eye + direction * far)
    }

    /// Returns how far along a line the pointer is.
    pub fn along(&self, pointer: Pos2, through: Vec3, direction: Vec3) -> Option<f32> {
        let facing = self.direction_to(through).reject_from(direction).try_normalize()?;
        self.on_plane(pointer, through, facing).map(|at| (at - through).dot(direction))
    }

    pub fn draw(&self, painter: &Painter, edges: impl Iterator<Item = [Vec3; 2]>, stroke: Stroke) {
        for [from, to] in edges {
            if let (Some(from), Some(to)) = (self.project(from), self.project(to)) {
                painter.line_segment([from, to], stroke);
            }
        }
    }
}
