//! The velocity of a rigid thing.

use crate::data::math::{Pose, Quat, Vec3};

/// How a rigid thing moves, in the world's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motion {
    pub centre: Vec3,
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Motion {
    pub fn at(&self, point: Vec3) -> Vec3 {
        self.linear + self.angular.cross(point - self.centre)
    }

    /// No point within `radius` of the centre moves faster.
    pub fn top_speed(&self, radius: f32) -> f32 {
        self.linear.length() + self.angular.length() * radius
    }

    /// Where something at `pose` that moves like this was a moment ago.
    pub fn rewind(&self, pose: Pose, seconds: f32) -> Pose {
        if seconds == 0.0 {
            return pose;
        }
        let turn = Quat::from_vec4((self.angular * (-seconds / 2.0)).extend(1.0)).normalize();
        let translation = self.centre - self.linear * seconds + turn * (pose.translation - self.centre);
        Pose::from_parts(translation, turn * pose.rotation)
    }

    /// Takes back `share` of the change since `earlier`.
    pub fn rewound(&self, earlier: &Self, share: f32) -> Self {
        Self {
            centre: self.centre,
            linear: self.linear.lerp(earlier.linear, share),
            angular: self.angular.lerp(earlier.angular, share),
        }
    }
}
