//! An orbiting camera, in perspective or orthographic.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::camera::rh::{
    proj::directx::{orthographic, perspective_infinite_reverse},
    view::look_to_mat4,
};
use glam::{BVec3, Mat4, Vec2, Vec3};

/// Distance to the near plane, in metres. In perspective there is no far plane.
pub(crate) const NEAR: f32 = 0.05;
/// An orthographic camera sees at least this many metres before its target and behind it, wherever its eye is.
const LEAST_REACH: f32 = 500.0;
const MIN_DISTANCE: f32 = 0.2;
const MAX_DISTANCE: f32 = 20_000.0;
const ORBIT_RADIANS_PER_PX: f32 = 0.006;
/// The share of the viewport that a framed box may span.
const FRAME_FILL: f32 = 0.88;

/// A camera that looks at a target. Y is up and the axes are right-handed.
///
/// Pixel positions count from the top left. A field that is not finite is read as its default.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The point at the centre of the picture.
    pub target: Vec3,
    /// At 0 the camera looks from +z towards -z; more moves the eye towards +x.
    pub yaw_radians: f32,
    /// At 0 the camera is level; more raises the eye.
    pub pitch_radians: f32,
    /// From the eye to the target, in metres.
    pub distance: f32,
    /// The angle from the bottom of the picture to its top.
    pub fov_y_radians: f32,
    /// Every ray is parallel. Things at any depth are as large as they would be at the target in perspective.
    pub is_orthographic: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            target: Vec3::new(0.0, 2.0, 0.0),
            yaw_radians: 0.52,
            pitch_radians: 0.32,
            distance: 20.0,
            fov_y_radians: 0.72,
            is_orthographic: false,
        }
    }
}

/// A camera's unit directions in the world.
pub(crate) struct Axes {
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
}

impl Camera {
    /// Makes a camera at `eye` that looks at `target`, with the default field of view.
    pub fn looking(eye: Vec3, target: Vec3) -> Camera {
        let offset = eye - target;
        Camera {
            target,
            yaw_radians: offset.x.atan2(offset.z),
            pitch_radians: offset.y.atan2(offset.x.hypot(offset.z)),
            distance: offset.length(),
            ..Camera::default()
        }
        .sanitized()
    }

    /// Returns where the camera is.
    pub fn eye(&self) -> Vec3 {
        let camera = self.sanitized();
        camera.target - camera.axes().forward * camera.distance
    }

    /// Returns the unit direction in which the camera sees a point.
    pub fn direction_to(&self, point: Vec3) -> Vec3 {
        let forward = self.axes().forward;
        if self.is_orthographic { forward } else { (point - self.eye()).normalize_or(forward) }
    }

    /// Returns the distance that decides how large something at a point looks.
    pub fn apparent_distance(&self, point: Vec3) -> f32 {
        if self.is_orthographic { self.sanitized().distance } else { self.eye().distance(point) }
    }

    /// Looks from these angles, with no perspective.
    pub fn look_square_on(&mut self, yaw_radians: f32, pitch_radians: f32) {
        *self = Camera { yaw_radians, pitch_radians, is_orthographic: true, ..*self };
    }

    /// Turns about the target, so that the near side of the scene follows a drag. That brings perspective back.
    pub fn orbit(&mut self, delta_px: Vec2) {
        if delta_px.is_finite() && delta_px != Vec2::ZERO {
            self.is_orthographic = false;
            let turn = delta_px * ORBIT_RADIANS_PER_PX;
            self.yaw_radians = (self.yaw_radians - turn.x) % TAU;
            self.pitch_radians = (self.pitch_radians + turn.y).clamp(-FRAC_PI_2, FRAC_PI_2);
        }
    }

    /// Slides sideways, so that whatever is at the target's depth follows a drag.
    pub fn pan(&mut self, delta_px: Vec2, viewport_px: Vec2) {
        let Axes { right, up, .. } = self.axes();
        let metres = delta_px * self.slope_per_px(viewport_px) * self.sanitized().distance;
        if metres.is_finite() {
            self.target += up * metres.y - right * metres.x;
        }
    }

    /// Divides the distance by `factor`, keeping it between 0.2 m and 20 km.
    pub fn zoom(&mut self, factor: f32) {
        if factor > 0.0 {
            self.distance = (self.sanitized().distance / factor).clamp(MIN_DISTANCE, MAX_DISTANCE);
        }
    }

    /// Looks at the centre of a box from as near as shows all of it, keeping the direction.
    ///
    /// `aspect` is width over height. A box that is inside out or not finite changes nothing.
    pub fn frame(&mut self, min: Vec3, max: Vec3, aspect: f32) {
        if !(max - min).is_finite() || min.cmpgt(max).any() {
            return;
        }
        let aspect = if aspect > 0.0 { aspect } else { 1.0 };
        let Axes { right, up, forward } = self.axes();
        let slope = self.half_height_slope() * FRAME_FILL;
        self.target = min.midpoint(max);
        self.distance = (0..8)
            .map(|bits| BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0))
            .map(|side| Vec3::select(side, max, min) - self.target)
            .map(|corner| {
                let reach = corner.dot(up).abs().max(corner.dot(right).abs() / aspect);
                (reach / slope).max(2.0 * NEAR) - if self.is_orthographic { 0.0 } else { corner.dot(forward) }
            })
            .fold(MIN_DISTANCE, f32::max)
            .min(MAX_DISTANCE);
    }

    /// Returns the origin and unit direction of the ray through a pixel position.
    pub fn ray(&self, at_px: Vec2, viewport_px: Vec2) -> (Vec3, Vec3) {
        let Axes { right, up, forward } = self.axes();
        let slope = (at_px - viewport_px / 2.0) * self.slope_per_px(viewport_px);
        if self.is_orthographic {
            let aside = (right * slope.x - up * slope.y) * self.sanitized().distance;
            return (self.viewpoint() + if aside.is_finite() { aside } else { Vec3::ZERO }, forward);
        }
        let direction = forward + right * slope.x - up * slope.y;
        (self.eye(), direction.normalize_or(forward))
    }

    /// Returns the pixel position of a point, which may be off the viewport, or `None` if it is behind the camera.
    pub fn project(&self, point: Vec3, viewport_px: Vec2) -> Option<Vec2> {
        let Axes { right, up, forward } = self.axes();
        let offset = point - self.eye();
        let depth = (point - self.viewpoint()).dot(forward);
        let distance = if self.is_orthographic { self.sanitized().distance } else { depth };
        let slope = Vec2::new(offset.dot(right), -offset.dot(up)) / distance;
        let at_px = viewport_px / 2.0 + slope / self.slope_per_px(viewport_px);
        (depth >= NEAR && at_px.is_finite()).then_some(at_px)
    }

    pub(crate) fn sanitized(&self) -> Camera {
        let default = Camera::default();
        let finite_or = |value: f32, default| if value.is_finite() { value } else { default };
        Camera {
            target: if self.target.is_finite() { self.target } else { default.target },
            yaw_radians: finite_or(self.yaw_radians, default.yaw_radians),
            pitch_radians: finite_or(self.pitch_radians, default.pitch_radians),
            distance: finite_or(self.distance, default.distance).clamp(MIN_DISTANCE, MAX_DISTANCE),
            fov_y_radians: finite_or(self.fov_y_radians, default.fov_y_radians).clamp(0.01, 3.0),
            is_orthographic: self.is_orthographic,
        }
    }

    /// Returns how far an orthographic camera sees before its target, and behind it.
    pub(crate) fn reach(&self) -> Option<f32> {
        self.is_orthographic.then(|| LEAST_REACH.max(2.0 * self.sanitized().distance))
    }

    /// Returns a point that all that is seen lies in front of.
    pub(crate) fn viewpoint(&self) -> Vec3 {
        self.reach().map_or(self.eye(), |reach| self.sanitized().target - self.axes().forward * reach)
    }

    /// Builds the axes from the angles, so that looking straight down is no special case.
    pub(crate) fn axes(&self) -> Axes {
        let camera = self.sanitized();
        let (sin_yaw, cos_yaw) = camera.yaw_radians.sin_cos();
        let (sin_pitch, cos_pitch) = camera.pitch_radians.sin_cos();
        let right = Vec3::new(cos_yaw, 0.0, -sin_yaw);
        let forward = -Vec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch);
        Axes { right, up: right.cross(forward), forward }
    }

    /// Depth is reversed: 1 at the near plane and 0 at infinity, or at the end of an orthographic camera's reach.
    pub(crate) fn clip_from_world(&self, aspect: f32) -> Mat4 {
        let (Axes { up, forward, .. }, Camera { distance, fov_y_radians, .. }) = (self.axes(), self.sanitized());
        let half = Vec2::new(aspect, 1.0) * distance * self.half_height_slope();
        let clip_from_view = match self.reach() {
            Some(reach) => orthographic(-half.x, half.x, -half.y, half.y, distance + reach, distance - reach),
            None => perspective_infinite_reverse(fov_y_radians, aspect, NEAR),
        };
        clip_from_view * look_to_mat4(self.eye(), forward, up)
    }

    /// Returns half the height of the picture, one metre from the eye.
    pub(crate) fn half_height_slope(&self) -> f32 {
        (self.sanitized().fov_y_radians / 2.0).tan()
    }

    fn slope_per_px(&self, viewport_px: Vec2) -> f32 {
        2.0 * self.half_height_slope() / viewport_px.y.max(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VIEWPORT: Vec2 = Vec2::new(800.0, 500.0);

    #[test]
    fn yaw_moves_the_eye_towards_x_and_pitch_raises_it() {
        let eye = |yaw_radians, pitch_radians| {
            let camera = Camera::looking(Vec3::Z, Vec3::ZERO);
            Camera { yaw_radians, pitch_radians, ..camera }.eye()
        };
        assert!(eye(0.0, 0.0).abs_diff_eq(Vec3::Z, 1e-6));
        assert!(eye(FRAC_PI_2, 0.0).abs_diff_eq(Vec3::X, 1e-6));
        assert!(eye(0.0, FRAC_PI_2).abs_diff_eq(Vec3::Y, 1e-6));
    }

    #[test]
    fn looking_puts_the_eye_where_asked() {
        let eye = Vec3::new(-3.0, 7.0, -5.0);
        assert!(Camera::looking(eye, Vec3::ONE).eye().abs_diff_eq(eye, 1e-4));
    }

    #[test]
    fn a_point_on_a_ray_projects_to_its_pixel() {
        let camera = Camera::default();
        for at_px in [Vec2::ZERO, Vec2::new(613.0, 77.0), VIEWPORT] {
            let (origin, direction) = camera.ray(at_px, VIEWPORT);
            assert!(direction.is_normalized());
            let projected = camera.project(origin + direction * 9.0, VIEWPORT).unwrap();
            assert!(projected.abs_diff_eq(at_px, 0.01), "{projected} != {at_px}");
            assert_eq!(camera.project(origin - direction, VIEWPORT), None);
        }
    }

    #[test]
    fn an_orthographic_camera_picks_projects_and_draws_alike_at_any_depth() {
        let (camera, at_px) = (Camera::default().with_orthographic(true), Vec2::new(613.0, 77.0));
        let (origin, direction) = camera.ray(at_px, VIEWPORT);
        assert_eq!(direction, camera.ray(Vec2::ZERO, VIEWPORT).1);
        // The first point is behind the eye.
        let depths = [400.0, 500.0, 700.0].map(|metres| {
            let point = origin + direction * metres;
            let clip = camera.clip_from_world(VIEWPORT.x / VIEWPORT.y).project_point3(point);
            assert!(camera.project(point, VIEWPORT).unwrap().abs_diff_eq(at_px, 0.05));
            assert!((Vec2::new(1.0 + clip.x, 1.0 - clip.y) * VIEWPORT / 2.0).abs_diff_eq(at_px, 0.05));
            clip.z
        });
        assert!(Vec3::from(depths).abs_diff_eq(Vec3::new(0.6, 0.5, 0.3), 1e-4), "{depths:?}");
    }

    #[test]
    fn a_framed_box_just_fits() {
        let min = Vec3::new(5.0, 0.0, -9.0);
        for size in [Vec3::ONE, Vec3::new(4.0, 90.0, 4.0), Vec3::new(500.0, 9.0, 300.0)] {
            let mut camera = Camera::default();
            camera.frame(min, min + size, VIEWPORT.x / VIEWPORT.y);
            let reach = (0..8)
                .map(|bits| glam::ivec3(bits & 1, bits >> 1 & 1, bits >> 2).as_vec3())
                .map(|side| camera.project(min + size * side, VIEWPORT).unwrap())
                .map(|at_px| (at_px / VIEWPORT * 2.0 - 1.0).abs().max_element())
                .fold(0.0, f32::max);
            assert!((0.8..0.95).contains(&reach), "{size} reaches {reach}");
        }
    }

    #[test]
    fn pan_follows_the_pointer() {
        let mut camera = Camera::default();
        let (grabbed, drag) = (camera.target, Vec2::new(120.0, -45.0));
        camera.pan(drag, VIEWPORT);
        let at_px = camera.project(grabbed, VIEWPORT).unwrap();
        assert!(at_px.abs_diff_eq(VIEWPORT / 2.0 + drag, 0.01));
    }

    #[test]
    fn zoom_comes_closer_and_stops() {
        let mut camera = Camera::default();
        camera.zoom(2.0);
        assert_eq!(camera.distance, Camera::default().distance / 2.0);
        camera.zoom(f32::INFINITY);
        assert_eq!(camera.distance, MIN_DISTANCE);
    }

    #[test]
    fn bad_gestures_change_nothing() {
        let mut camera = Camera::default();
        camera.orbit(Vec2::NAN);
        camera.pan(Vec2::NAN, Vec2::ZERO);
        camera.zoom(f32::NAN);
        camera.zoom(0.0);
        camera.frame(Vec3::INFINITY, Vec3::NEG_INFINITY, 1.0);
        camera.frame(Vec3::ONE, Vec3::ZERO, 1.0);
        assert_eq!(camera, Camera::default());
    }
}
