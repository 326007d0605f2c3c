//! The motion of a piece between two changes of its course.

use crate::data::limits::{MAX_COORDINATE_METRES, MAX_SPEED};
use crate::data::math::{Pose, Quat, Vec3};

/// Where a cosmetic piece is, and how it goes on until something changes its course. All is in the world's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flight {
    /// Its centre of mass.
    pub centre: Vec3,
    /// How it is turned from the intact building's space.
    pub rotation: Quat,
    /// In m/s.
    pub linear: Vec3,
    /// In rad/s.
    pub angular: Vec3,
    /// Its acceleration along -y, in m/s². That of a piece that lies or slides on something is zero.
    pub fall: f32,
}

impl Flight {
    /// Returns the flight of a piece that lies still.
    pub fn at_rest(centre: Vec3, rotation: Quat) -> Self {
        Self { centre, rotation, ..Self::default() }
    }

    /// Returns whether the piece lies still.
    pub fn is_at_rest(&self) -> bool {
        self.linear == Vec3::ZERO && self.angular == Vec3::ZERO && self.fall == 0.0
    }

    /// Returns the same flight this many seconds later, or earlier if they are negative.
    pub fn after(&self, seconds: f32) -> Self {
        if seconds == 0.0 || self.is_at_rest() {
            return *self;
        }
        let linear = self.linear - Vec3::Y * (self.fall * seconds);
        let rotation = (Quat::from_scaled_axis(self.angular * seconds) * self.rotation).normalize();
        Self { centre: self.centre + self.linear.midpoint(linear) * seconds, rotation, linear, ..*self }
    }

    /// Returns the pose that takes a solid with this centre to the world.
    pub fn pose(&self, solid_centre: Vec3) -> Pose {
        Pose::from_parts(self.centre - self.rotation * solid_centre, self.rotation)
    }

    /// Returns the flight in another space. It still falls along -y.
    pub(crate) fn carried_by(&self, pose: &Pose) -> Self {
        Self {
            centre: pose.transform_point(self.centre),
            rotation: (pose.rotation * self.rotation).normalize(),
            linear: pose.rotation * self.linear,
            angular: pose.rotation * self.angular,
            fall: self.fall,
        }
    }

    /// Returns false for values that no run gives. They can come from a file or a graphics driver.
    pub(crate) fn is_plausible(&self) -> bool {
        let rates = [self.linear.length(), self.angular.length(), self.fall.abs()];
        self.centre.length() <= MAX_COORDINATE_METRES * 100.0
            && self.rotation.is_normalized()
            && rates.iter().all(|&rate| rate <= MAX_SPEED * 10.0)
    }
}
