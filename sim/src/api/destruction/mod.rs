//! The object that a game holds, and the order of a step.

mod buildings;
mod input;
mod orders;
mod reading;
mod saving;

pub(crate) use input::Input;
pub(crate) use orders::Order;
pub use reading::{Projectile, RayHit};

use crate::api::ruin::Performance;
use crate::data::archetype::Archetype;
use crate::data::design::Invalid;
use crate::data::math::Vec3;
use crate::data::memory::List;
use crate::data::report::Phase;
use crate::rules::building::{Instigator, losses};
use crate::rules::support::collapse;
use crate::rules::support::loads::Loads;
use crate::runtime::debris::{burst, lifecycle, trample};
use crate::runtime::harm::{Projectiles, contacts};
use crate::runtime::lod::Viewers;
use crate::runtime::monitor::Monitor;
use crate::runtime::physics::{Motions, Physics};
use crate::runtime::site::{Settings, Site};
use std::sync::Arc;

/// Every destructible building in one physics world, with their debris.
///
/// The same calls in the same order give the same [`hash`](Self::hash), at any thread count.
#[derive(Clone)]
pub struct Destruction {
    site: Site,
    projectiles: Projectiles,
    motions: Motions,
    loads: Loads,
    queued: List<(Order, Option<Instigator>)>,
    performances: Vec<Performance>,
    /// What has been asked since the last step began, and what was asked of that step.
    inputs: [List<Input>; 2],
    is_in_step: bool,
    viewers: Viewers,
    /// Each original, with a scale and the copy at that scale which its instances share.
    scaled: Vec<(Arc<Archetype>, f32, Arc<Archetype>)>,
    checked: Option<Arc<buildings::Checked>>,
    monitor: Option<Monitor>,
}

impl Destruction {
    /// An empty site. Fails if a setting is out of range.
    pub fn new(settings: Settings) -> Result<Self, Invalid> {
        settings.validate()?;
        Ok(Self::with_valid(settings))
    }

    pub(crate) fn with_valid(settings: Settings) -> Self {
        Self {
            site: Site::new(settings),
            projectiles: Projectiles::with_room_for(settings.budgets.projectiles),
            motions: Motions::default(),
            loads: Loads::default(),
            queued: List::new(),
            performances: Vec::new(),
            inputs: Default::default(),
            is_in_step: false,
            viewers: Viewers::default(),
            scaled: Vec::new(),
            checked: None,
            monitor: settings.monitor.then(Monitor::default),
        }
    }

    /// Sets the points that LOD is measured from. With none, everything is at LOD0.
    pub fn set_viewers(&mut self, viewers: &[Vec3]) {
        if self.move_viewers(viewers) {
            self.inputs[0].push(Input::Viewers { at: self.viewers.at.to_vec() });
        }
    }

    /// Whether they were elsewhere.
    pub(crate) fn move_viewers(&mut self, viewers: &[Vec3]) -> bool {
        self.viewers.move_to(viewers)
    }

    /// For a change that takes effect at once.
    pub(crate) fn journal(&mut self, input: Input) {
        match self.is_in_step {
            true => self.inputs[1].push(Input::MidStep),
            false => self.inputs[0].push(input),
        }
    }

    /// Call this just before stepping the physics world.
    pub fn before_step<'a>(&mut self, physics: impl Into<Physics<'a>>) {
        let (site, physics) = (&mut self.site, &mut physics.into());
        site.report.clear();
        (self.inputs[1], self.is_in_step) = (std::mem::take(&mut self.inputs[0]), true);
        site.report.time(Some(Phase::Debris));
        lifecycle::begin(site, physics);
        self.viewers.update(site);

        site.report.time(Some(Phase::Damage));
        self.carry_out_orders(physics);
        let site = &mut self.site;
        self.projectiles.sweep(site, physics);

        site.report.time(Some(Phase::Stress));
        self.loads.solve(site, physics);

        site.report.time(Some(Phase::Collapse));
        collapse::step(site, physics);

        site.report.time(Some(Phase::Debris));
        lifecycle::prepare(site, physics);
        let islands = site.debris.live().filter_map(|(_, island)| island.body);
        self.motions.record(physics, islands.chain(self.projectiles.iter().map(|ball| ball.body)));

        site.report.time(None);
        if let Some(monitor) = &mut self.monitor {
            monitor.before_physics(site, physics, &self.projectiles);
        }
        site.report.time(Some(Phase::Physics));
    }

    /// Call this just after stepping the physics world.
    pub fn after_step<'a>(&mut self, physics: impl Into<Physics<'a>>) {
        let (site, physics) = (&mut self.site, &mut physics.into());
        site.report.time(Some(Phase::Debris));
        burst::calm(site, physics, &self.motions, self.projectiles.iter().map(|ball| ball.body));

        site.report.time(None);
        if let Some(monitor) = &mut self.monitor {
            monitor.after_physics(site, physics, &self.motions);
        }

        site.report.time(Some(Phase::Debris));
        lifecycle::follow(site, physics);
        trample::crush(site, physics, &self.motions);

        site.report.time(Some(Phase::Stress));
        self.loads.gather(site, physics, &self.motions);

        site.report.time(Some(Phase::Damage));
        contacts::apply(site, physics, &self.motions);

        site.report.time(Some(Phase::Debris));
        self.projectiles.follow(site, physics);
        lifecycle::settle(site, physics);
        for index in 0..site.awake.len() {
            losses::look(site, site.awake[index]);
        }
        count(site, physics, &self.projectiles);

        site.report.time(None);
        if let Some(monitor) = &mut self.monitor {
            monitor.after_step(site, physics);
        }
        self.is_in_step = false;
        site.report.end_step();
        site.step += 1;
        site.seconds += f64::from(physics.step_secs());
    }
}

fn count(site: &mut Site, physics: &Physics, projectiles: &Projectiles) {
    let states = || site.awake.iter().map(|&id| &site.buildings[id].state);
    let counters = &mut site.report.counters;
    site.debris.count(counters);
    counters.projectiles = projectiles.iter().len() as u32;
    let ours = counters.bodies() + counters.scripted + counters.frozen + counters.disabled + counters.projectiles;
    counters.other_bodies = (physics.bodies.len() as u32).saturating_sub(ours);
    counters.waiting = states().map(|state| state.support.waiting_islands() as u32).sum();
    counters.bonds_broken = states().map(|state| state.bonds_broken).sum();
    counters.dust_volume = states().fold(0.0, |sum, state| sum + state.dust_volume);
}
