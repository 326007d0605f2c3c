//! Remembers the bodies' velocities from before rapier's step.

use super::Physics;
use crate::data::memory::Allocation;
use crate::data::motion::Motion;
use rapier3d::prelude::{RigidBody, RigidBodyHandle};

impl Motion {
    pub fn of(body: &RigidBody) -> Self {
        Self { centre: body.center_of_mass(), linear: body.linvel(), angular: body.angvel() }
    }
}

/// The velocities that awake bodies took into the step. A contact is reported only after its bounce.
#[derive(Clone, Default)]
pub struct Motions {
    awake: Vec<RigidBodyHandle>,
    by_index: Vec<Option<Record>>,
}

#[derive(Clone, Copy)]
struct Record {
    body: RigidBodyHandle,
    motion: Motion,
    is_kinematic: bool,
}

impl Motions {
    /// `ours` may be too new for rapier to list as active.
    pub fn record(&mut self, physics: &Physics, ours: impl Iterator<Item = RigidBodyHandle>) {
        for body in self.awake.drain(..) {
            self.by_index[body.into_raw_parts().0 as usize] = None;
        }
        for handle in ours.chain(physics.islands.active_bodies()) {
            let Some(body) = physics.bodies.get(handle).filter(|body| !body.is_sleeping() && !body.is_fixed()) else {
                continue;
            };
            let index = handle.into_raw_parts().0 as usize;
            if self.by_index.len() <= index {
                // Both grow with rapier's own table of bodies.
                let _allocating = Allocation::Rapier.begin();
                self.by_index.resize(index + 1, None);
                self.awake.reserve(index + 1);
            }
            let record = Record { body: handle, motion: Motion::of(body), is_kinematic: body.is_kinematic() };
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

    pub fn is_kinematic(&self, body: RigidBodyHandle) -> bool {
        self.of(body).is_some_and(|record| record.is_kinematic)
    }

    /// Moves each record to where its body's centre is after the step.
    pub fn follow(&mut self, physics: &Physics) {
        for &handle in &self.awake {
            let record = &mut self.by_index[handle.into_raw_parts().0 as usize];
            let Some((record, body)) = record.as_mut().zip(physics.bodies.get(handle)) else { continue };
            record.motion.centre = body.center_of_mass();
            // Nothing slows a kinematic body, and one moved by position gets its velocity in the step.
            if record.is_kinematic {
                record.motion = Motion::of(body);
            }
        }
    }

    /// How the body moved before the step, about where its centre was at the end.
    pub fn before(&self, body: Option<RigidBodyHandle>) -> Motion {
        body.and_then(|body| self.of(body)).map(|record| record.motion).unwrap_or_default()
    }
}
