//! The object that a game holds.

pub mod buildings;
pub mod cosmetic;
pub mod input;
pub mod orders;
pub mod reading;
pub mod spawn;

use crate::data::archetype::Archetype;
use crate::data::design::{Field, Invalid};
use crate::data::math::{Pose, Vec3};
use crate::runtime::physics::Physics;
use crate::runtime::settings::Settings;
use crate::runtime::simulation::Simulation;
use input::Input;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

/// Every destructible building in one physics world, with their debris.
///
/// The same calls in the same order give the same [`hash`](Self::hash), at any thread count.
#[derive(Clone)]
pub struct Destruction {
    simulation: Simulation,
    /// What has been asked since the last step began, and what was asked of that step.
    pending_inputs: Vec<Input>,
    step_inputs: Vec<Input>,
    is_in_step: bool,
    /// How many seconds before the end of the last step poses are read at.
    display_lag: f32,
    /// The copy of an archetype that its instances at one scale share, by the archetype's address and the scale's bits.
    /// The first pointer keeps that address from being reused.
    scaled: BTreeMap<(usize, u32), (Weak<Archetype>, Weak<Archetype>)>,
    checked: Option<Arc<buildings::Checked>>,
    /// Where a runner's driven actors are, by their places in its scenario. It is kept here for captures to record.
    pub(crate) vehicles: Vec<(u32, Pose)>,
}

impl Destruction {
    /// A world with no buildings. Fails if a setting is out of range.
    pub fn new(settings: Settings) -> Result<Self, Invalid> {
        settings.validate()?;
        Ok(Self::with_valid(settings))
    }

    pub(crate) fn with_valid(settings: Settings) -> Self {
        Self {
            simulation: Simulation::new(settings),
            pending_inputs: Vec::new(),
            step_inputs: Vec::new(),
            is_in_step: false,
            display_lag: 0.0,
            scaled: BTreeMap::new(),
            checked: None,
            vehicles: Vec::new(),
        }
    }

    /// Sets the points that LOD is measured from. With none, everything is at LOD0.
    pub fn set_viewers(&mut self, viewers: &[Vec3]) {
        if self.simulation.viewers.move_to(viewers) {
            self.note_input(Input::Viewers { at: self.simulation.viewers.at.clone() });
        }
    }

    /// Fills in rapier's `user_data` of the colliders, bodies and joints that Topple makes from now on, for a host that
    /// reads it from all of them. Each gets its building's [`user_data`](crate::Spawn::user_data), or `fallback` if that
    /// is zero or it has no building, as a shot has none.
    ///
    /// A building that a server spawns then has its [template's](crate::net::Client::add_template) number.
    pub fn fill_user_data(&mut self, fallback: u64) {
        self.simulation.world.colliders.user_data.fallback = Some(fallback);
    }

    /// Returns whether it follows a server, as a [client's](crate::net::Client) world.
    pub fn is_client(&self) -> bool {
        self.simulation.world.colliders.are_replicas
    }

    pub(crate) fn become_client(&mut self) {
        self.simulation.world.colliders.are_replicas = true;
        self.simulation.orders.clear();
    }

    /// Fails in a client's world.
    pub(crate) fn check_authority(&self) -> Result<(), Invalid> {
        if self.is_client() {
            return Err(Field::root().invalid("a client's world only follows its server; ask the server to do this"));
        }
        Ok(())
    }

    /// Notes for captures something that takes effect in the next step.
    pub(crate) fn note_input(&mut self, input: Input) {
        self.pending_inputs.push(input);
    }

    /// Notes for captures a change that takes effect at once.
    pub(crate) fn journal(&mut self, input: Input) {
        if self.is_in_step {
            self.step_inputs.push(Input::MidStep);
        } else {
            self.note_input(input);
        }
    }

    /// Call this just before stepping the physics world.
    pub fn before_step<'a>(&mut self, physics: impl Into<Physics<'a>>) {
        std::mem::swap(&mut self.step_inputs, &mut self.pending_inputs);
        self.pending_inputs.clear();
        self.is_in_step = true;
        self.simulation.before_step(&mut physics.into());
    }

    /// Call this just after stepping the physics world.
    pub fn after_step<'a>(&mut self, physics: impl Into<Physics<'a>>) {
        self.simulation.after_step(&mut physics.into());
        self.is_in_step = false;
    }
}
