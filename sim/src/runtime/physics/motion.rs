//! Velocities, and what they were before the step that changed them.

use super::Physics;
use crate::data::math::{Pose, Quat, Vec3};
use crate::data::memory::{Allocation, List};
use rapier3d::prelude::{RigidBody, RigidBodyHandle};

/// How a rigid thing moves, in the world's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motion {
    pub centre: Vec3,
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Motion {
    pub fn of(body: &RigidBody) -> Self {
        Self { centre: body.center_of_mass(), linear: body.linvel(), angular: body.angvel() }
    }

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

/// The velocities that awake bodies took into the step. A contact is reported only after its bounce.
#[derive(Clone, Default)]
pub(crate) struct Motions {
    awake: List<RigidBodyHandle>,
    by_index: Vec<Option<Record>>,
}

#[derive(Clone, Copy)]
struct Record {
    body: RigidBodyHandle,
    motion: Motion,
    kinetic_joules: f32,
}

impl Motions {
    /// `ours` may be too new for rapier to list as active.
    pub fn record(&mut self, physics: &Physics, ours: impl Iterator<Item = RigidBodyHandle>) {
        for body in std::mem::take(&mut self.awake) {
            self.by_index[body.into_raw_parts().0 as usize] = None;
        }
        for handle in ours.chain(physics.islands.active_bodies()) {
            let Some(body) = physics.bodies.get(handle).filter(|body| !body.is_sleeping() && !body.is_fixed()) else {
                continue;
            };
            let index = handle.into_raw_parts().0 as usize;
            if self.by_index.len() <= index {
                // It grows with rapier's own table of bodies.
                Allocation::Rapier.during(|| self.by_index.resize(index + 1, None));
            }
            let record = Record { body: handle, motion: Motion::of(body), kinetic_joules: body.kinetic_energy() };
            if self.by_index[index].replace(record).is_none() {
                self.awake.push(handle);
            }
        }
    }

    pub fn awake(&self) -> &[RigidBodyHandle] {
        &self.awake
    }

    fn of(&self, body: RigidBodyHandle) -> Option<&Record> {
        self.by_index.get(body.into_raw_parts().0 as usize)?.as_ref().filter(|record| record.body == body)
    }

    pub fn was_awake(&self, body: RigidBodyHandle) -> bool {
        self.of(body).is_some()
    }

    /// The kinetic and potential energy that the step added to a body, in joules.
    pub fn energy_gained(&self, physics: &Physics, handle: RigidBodyHandle) -> Option<f32> {
        let body = physics.bodies.get(handle)?;
        let had = self.of(handle).map_or(0.0, |record| {
            record.kinetic_joules + body.mass() * physics.gravity.dot(body.center_of_mass() - record.motion.centre)
        });
        Some(body.kinetic_energy() - had)
    }

    /// How the body moved before the step, about where its centre is now.
    pub fn before(&self, physics: &Physics, handle: Option<RigidBodyHandle>) -> Motion {
        let Some((handle, body)) = handle.and_then(|handle| Some((handle, physics.bodies.get(handle)?))) else {
            return Motion::default();
        };
        let centre = body.center_of_mass();
        match self.of(handle) {
            // Nothing slows a kinematic body, and one moved by position gets its velocity in the step.
            _ if body.is_kinematic() => Motion::of(body),
            Some(record) => Motion { centre, ..record.motion },
            None => Motion { centre, ..Motion::default() },
        }
    }
}
