//! The object that a game holds, and the order of a step.

use crate::archetype::Archetype;
use crate::building::{self, BuildingId, BuildingView, Instance, Spawn, State, Tuned};
use crate::damage::Damage;
use crate::debris::{Proxy, lifecycle};
use crate::design::{Action, Field, Invalid, Overrides, Region};
use crate::harm::{self, Projectiles, contacts, probe};
use crate::hash::{self, StateHash};
use crate::id::PieceId;
use crate::lod;
use crate::math::{Pose, Vec3};
use crate::memory::List;
use crate::monitor::{Monitor, Violation};
use crate::physics::{Motions, Physics};
use crate::report::{Counters, Event, Moved, Phase, Timings};
use crate::site::{Settings, Site};
use crate::support::collapse;
use crate::support::loads::Loads;
use crate::tuning::Tuning;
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
    queued: List<Order>,
    viewers: List<Vec3>,
    lods_are_stale: bool,
    /// Each original, with a scale and the copy at that scale which its instances share.
    scaled: Vec<(Arc<Archetype>, f32, Arc<Archetype>)>,
    monitor: Option<Monitor>,
}

/// What has been asked of the next step.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    Damage(Damage),
    Settle,
    Clear(Region),
}

impl Order {
    pub fn of(action: &Action) -> Option<Self> {
        match *action {
            Action::Settle { .. } => Some(Self::Settle),
            Action::Clear { region, .. } => Some(Self::Clear(region)),
            _ => action.damage().map(Self::Damage),
        }
    }
}

/// A ball in flight or at rest.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Projectile {
    /// Where it is.
    pub pose: Pose,
    /// In m/s.
    pub velocity: Vec3,
    /// In metres.
    pub radius: f32,
}

/// Where a ray meets a piece, in the world's space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RayHit {
    /// The building that the piece is or was part of.
    pub building: BuildingId,
    /// The piece.
    pub piece: PieceId,
    /// The point.
    pub at: Vec3,
    /// Out of the piece.
    pub normal: Vec3,
}

impl Destruction {
    /// An empty site. Fails if a setting is out of range.
    pub fn new(settings: Settings) -> Result<Self, Invalid> {
        settings.validate()?;
        Ok(Self {
            site: Site::new(settings),
            projectiles: Projectiles::with_room_for(settings.budgets.projectiles),
            motions: Motions::default(),
            loads: Loads::default(),
            queued: List::new(),
            viewers: List::new(),
            lods_are_stale: false,
            scaled: Vec::new(),
            monitor: settings.monitor.then(Monitor::default),
        })
    }

    /// Stands a building in the world.
    pub fn spawn<'a>(&mut self, physics: impl Into<Physics<'a>>, spawn: Spawn) -> Result<BuildingId, Invalid> {
        let root = Field::root();
        root.get("pose").point(spawn.pose.translation)?;
        root.get("pose").require(spawn.pose.rotation.is_normalized(), || "have a rotation of unit length".into())?;
        root.get("scale").within(spawn.scale, 0.01, 100.0)?;
        let archetype = self.at_scale(spawn.archetype, spawn.scale);
        let (tuning, tuned) =
            self.check_tuning(spawn.tuning.as_ref().unwrap_or(archetype.tuning()), &archetype, None)?;
        let instance = Instance { name: spawn.name, ..Instance::new(archetype, spawn.pose, tuned, &spawn.anchor_to) };
        self.site.lowest = self.site.lowest.min(instance.bounds.mins.y);
        let id = self.site.buildings.insert(instance);
        self.adopt(id, tuning);
        building::stand_intact(&mut self.site, &mut physics.into(), id);
        Ok(id)
    }

    fn check_tuning(
        &self,
        tuning: &Tuning,
        archetype: &Archetype,
        id: Option<BuildingId>,
    ) -> Result<(Tuning, Tuned), Invalid> {
        let tuning = tuning.overridden(&Overrides::default())?;
        let reserved = self.site.debris.pools.reserved_by_others(id) + tuning.overrides.reserved_bodies.unwrap_or(0);
        self.site.settings.budgets.check_reserved(reserved, &Field::root().get("overrides").get("reserved_bodies"))?;
        Tuned::new(&tuning, archetype).map(|tuned| (tuning, tuned))
    }

    /// Takes in what a tuning says beyond materials and rules.
    fn adopt(&mut self, id: BuildingId, tuning: Tuning) {
        let instance = &mut self.site.buildings[id];
        self.site.debris.pools.reserve(id, tuning.overrides.reserved_bodies.unwrap_or(0));
        (instance.overrides, instance.is_prop) = (tuning.overrides, tuning.prop);
        self.loads.prepare(instance);
        resolve_lifecycle(&mut self.site, id);
        self.lods_are_stale = true;
    }

    fn at_scale(&mut self, original: Arc<Archetype>, scale: f32) -> Arc<Archetype> {
        if scale == 1.0 {
            return original;
        }
        self.scaled.retain(|(.., copy)| Arc::strong_count(copy) > 1);
        let known = self.scaled.iter().find(|(from, by, _)| Arc::ptr_eq(from, &original) && *by == scale);
        known.map(|(.., copy)| copy.clone()).unwrap_or_else(|| {
            let copy = Arc::new(original.scaled(scale));
            self.scaled.push((original, scale, copy.clone()));
            copy
        })
    }

    /// Takes a building and its debris out of the world.
    pub fn despawn<'a>(&mut self, physics: impl Into<Physics<'a>>, id: BuildingId) {
        if self.clear(&mut physics.into(), id) {
            self.site.buildings.remove(id);
            self.site.debris.pools.reserve(id, 0);
            self.lods_are_stale = true;
        }
    }

    /// Takes a building's debris away, and stands it again exactly as it was baked.
    pub fn reset<'a>(&mut self, physics: impl Into<Physics<'a>>, id: BuildingId) {
        let physics = &mut physics.into();
        if self.clear(physics, id) {
            building::stand_intact(&mut self.site, physics, id);
        }
    }

    fn clear(&mut self, physics: &mut Physics, id: BuildingId) -> bool {
        let site = &mut self.site;
        let Some(instance) = site.buildings.get_mut(id) else { return false };
        building::remove_standing(instance, physics);
        (instance.state, instance.energy) = (State::default(), Default::default());
        site.debris.disturb(instance.bounds);
        site.felling.retain(|&(felled, _)| felled != id);
        site.awake.retain(|&awake| awake != id);
        self.loads.forget(id);
        lifecycle::clear(site, physics, id);
        true
    }

    /// Changes a building's numbers while it runs. Bodies that are already loose keep their mass.
    pub fn set_tuning<'a>(
        &mut self,
        physics: impl Into<Physics<'a>>,
        id: BuildingId,
        tuning: &Tuning,
    ) -> Result<(), Invalid> {
        let Some(instance) = self.site.buildings.get(id) else { return Ok(()) };
        let (tuning, tuned) = self.check_tuning(tuning, &instance.archetype, Some(id))?;
        let instance = &mut self.site.buildings[id];
        instance.tuned = tuned;
        instance.state.support.review();
        self.adopt(id, tuning);
        let physics = &mut physics.into();
        if self.site.buildings[id].is_overloaded_at_rest() {
            building::wake(&mut self.site, physics, id);
        }
        building::refresh_surfaces(&self.site, physics, id);
        Ok(())
    }

    /// Changes the LOD distances, the lifecycle and the energy window. The rest of the settings stay as they were made.
    pub fn set_settings(&mut self, settings: &Settings) -> Result<(), Invalid> {
        let Settings { lod, lifecycle, energy_seconds, .. } = *settings;
        let settings = Settings { lod, lifecycle, energy_seconds, ..self.site.settings };
        settings.validate()?;
        self.site.settings = settings;
        self.site.buildings.keys().collect::<Vec<_>>().into_iter().for_each(|id| resolve_lifecycle(&mut self.site, id));
        self.lods_are_stale = true;
        Ok(())
    }

    /// Sets the points that LOD is measured from. With none, everything is at LOD0.
    pub fn set_viewers(&mut self, viewers: &[Vec3]) {
        if *self.viewers != *viewers {
            self.viewers.clear();
            self.viewers.extend(viewers.iter().copied().filter(|viewer| viewer.is_finite()));
            self.lods_are_stale = true;
        }
    }

    /// Asks for damage, which is done in the next [`before_step`](Self::before_step).
    pub fn queue(&mut self, damage: impl Into<Damage>) -> Result<(), Invalid> {
        let damage = damage.into();
        damage.validate(&Field::root())?;
        self.queued.push(Order::Damage(damage));
        Ok(())
    }

    /// From the next step, settles all debris that is supported and slow, without waiting for its checks.
    pub fn settle_resting(&mut self) {
        self.queued.push(Order::Settle);
    }

    /// In the next step, turns all debris whose centre lies in the region to dust, airborne or not.
    pub fn clear_debris(&mut self, region: Region) -> Result<(), Invalid> {
        region.validate(&Field::root().get("region"))?;
        self.queued.push(Order::Clear(region));
        Ok(())
    }

    pub(crate) fn queue_valid(&mut self, order: Option<Order>) {
        self.queued.extend(order);
    }

    /// Call this just before stepping the physics world.
    pub fn before_step<'a>(&mut self, physics: impl Into<Physics<'a>>) {
        let (site, physics) = (&mut self.site, &mut physics.into());
        site.report.clear();
        site.report.time(Some(Phase::Debris));
        lifecycle::begin(site, physics);
        if std::mem::take(&mut self.lods_are_stale) {
            lod::update(site, &self.viewers);
        }

        site.report.time(Some(Phase::Damage));
        for order in std::mem::take(&mut self.queued) {
            match order {
                Order::Damage(damage) => harm::apply(site, physics, &mut self.projectiles, damage),
                Order::Settle => lifecycle::settle_resting(site),
                Order::Clear(region) => lifecycle::end_within(site, physics, &region),
            }
        }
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
        site.report.time(None);
        if let Some(monitor) = &mut self.monitor {
            monitor.after_physics(site, physics, &self.motions);
        }

        site.report.time(Some(Phase::Debris));
        lifecycle::follow(site, physics);

        site.report.time(Some(Phase::Stress));
        self.loads.gather(site, physics, &self.motions);

        site.report.time(Some(Phase::Damage));
        contacts::apply(site, physics, &self.motions);

        site.report.time(Some(Phase::Debris));
        self.projectiles.follow(site, physics);
        lifecycle::settle(site, physics);
        count(site, &self.projectiles);

        site.report.time(None);
        if let Some(monitor) = &mut self.monitor {
            monitor.after_step(site, physics);
        }
        site.step += 1;
        site.seconds += f64::from(physics.step_secs());
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[Event] {
        &self.site.report.events
    }

    /// The pieces whose pose or state changed in the last step.
    pub fn moved(&self) -> &[Moved] {
        &self.site.report.moved
    }

    /// How much there was of everything after the last step.
    pub fn counters(&self) -> &Counters {
        &self.site.report.counters
    }

    /// How long the last step took. The monitor is not counted.
    pub fn timings(&self) -> &Timings {
        &self.site.report.timings
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.site.settings
    }

    /// The number of steps that have ended.
    pub fn steps(&self) -> u64 {
        self.site.step
    }

    /// One building, unless it has been despawned.
    pub fn building(&self, id: BuildingId) -> Option<BuildingView<'_>> {
        self.site.buildings.get(id).map(|instance| BuildingView { id, instance, site: &self.site })
    }

    /// Every building.
    pub fn buildings(&self) -> impl Iterator<Item = BuildingView<'_>> {
        self.site.buildings.iter().map(|(id, instance)| BuildingView { id, instance, site: &self.site })
    }

    /// The projectiles, oldest first.
    pub fn projectiles(&self) -> impl Iterator<Item = Projectile> {
        self.projectiles.iter().map(|ball| Projectile {
            pose: ball.pose,
            velocity: ball.motion.linear,
            radius: ball.radius,
        })
    }

    /// The colliders that stand in for disabled debris.
    pub fn proxies(&self) -> impl Iterator<Item = Proxy> {
        self.site.debris.proxies()
    }

    /// The first piece, standing or loose, on the line from `from` to `to`.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<RayHit> {
        (to - from).try_normalize()?;
        let meeting = probe::first(&self.site, from, to - from, 0.0, |_| true)?;
        Some(RayHit { building: meeting.group.building, piece: meeting.piece, at: meeting.at, normal: meeting.normal })
    }

    /// One number for the whole state.
    pub fn hash(&self) -> StateHash {
        hash::of(&self.site, &self.projectiles)
    }

    /// What the monitor has found so far. Empty if it is off.
    pub fn violations(&self) -> &[Violation] {
        self.monitor.as_ref().map_or(&[], |monitor| &monitor.violations)
    }

    /// The most steps that the monitor has seen an unsupported piece wait for a body.
    pub fn longest_wait_steps(&self) -> u64 {
        self.monitor.as_ref().map_or(0, |monitor| monitor.longest_wait_steps)
    }
}

fn resolve_lifecycle(site: &mut Site, id: BuildingId) {
    let instance = &mut site.buildings[id];
    let lifecycle = instance.overrides.lifecycle.applied_to(site.settings.lifecycle);
    if std::mem::replace(&mut instance.lifecycle, lifecycle) != lifecycle {
        lifecycle::review(site, id);
    }
}

fn count(site: &mut Site, projectiles: &Projectiles) {
    let states = || site.awake.iter().map(|&id| &site.buildings[id].state);
    let counters = &mut site.report.counters;
    site.debris.count(counters);
    counters.projectiles = projectiles.iter().len() as u32;
    counters.waiting = states().map(|state| state.support.waiting_islands() as u32).sum();
    counters.bonds_broken = states().map(|state| state.bonds_broken).sum();
    counters.dust_volume = states().fold(0.0, |sum, state| sum + state.dust_volume);
}
