//! All the state of a simulation, and the order of a step.

use crate::data::design::damage::Damage;
use crate::data::design::{Action, Region};
use crate::data::event::{Event, Instigator};
use crate::data::id::{BuildingId, PartId, PieceId};
use crate::data::math::Vec3;
use crate::data::memory::Allocation;
use crate::data::report::{Moved, Phase};
use crate::data::state::PieceState;
use crate::data::time::Time;
use crate::rules::building::energy::EnergySum;
use crate::rules::building::{Instance, losses};
use crate::runtime::collapse::letting_go;
use crate::runtime::debris::terrain::Terrain;
use crate::runtime::debris::{Debris, body, disturbance, lifecycle, sinking, trample, warm_start};
use crate::runtime::fracture::shatter;
use crate::runtime::hinges::{Hinges, latches, passes};
use crate::runtime::hits::crushing::Crushing;
use crate::runtime::hits::gather::{self, Hits};
use crate::runtime::hits::movers::Movers;
use crate::runtime::hits::projectiles::Projectiles;
use crate::runtime::hits::waking;
use crate::runtime::loads::Loads;
use crate::runtime::lod::Viewers;
use crate::runtime::monitor::Monitor;
use crate::runtime::physics::Physics;
use crate::runtime::physics::contacts::Contacts;
use crate::runtime::physics::motion::Motions;
use crate::runtime::playback::player::SetPiecePlayer;
use crate::runtime::playback::recorded::Fall;
use crate::runtime::settings::Settings;
use crate::runtime::world::World;
use crate::runtime::{collapse, cosmetic, hits, settling, standing};
use std::sync::Arc;

/// Something that was asked for between two steps. It has been checked.
#[derive(Clone)]
pub enum Order {
    Damage(Damage),
    Settle,
    Clear(Region),
    Protect { building: BuildingId, parts: Vec<PartId>, is_on: bool },
    Release { building: BuildingId, parts: Vec<PartId> },
    Play { building: BuildingId, fall: Arc<Fall> },
    Push { building: BuildingId, piece: PieceId, impulse: Vec3 },
}

impl Order {
    /// A viewer's key, and an action that is about parts, give no order.
    pub fn of(action: &Action) -> Option<Self> {
        match *action {
            Action::Settle { .. } => Some(Self::Settle),
            Action::Clear { region, .. } => Some(Self::Clear(region)),
            _ => action.damage().map(Self::Damage),
        }
    }
}

#[derive(Clone)]
pub struct Simulation {
    pub world: World,
    pub debris: Debris,
    pub projectiles: Projectiles,
    pub loads: Loads,
    pub viewers: Viewers,
    pub orders: Vec<(Order, Option<Instigator>)>,
    pub set_pieces: Vec<SetPiecePlayer>,
    pub monitor: Option<Monitor>,
    movers: Movers,
    terrain: Terrain,
    hinges: Hinges,
    crushing: Crushing,
    motions: Motions,
    contacts: Contacts,
    hits: Hits,
}

impl Simulation {
    pub fn new(settings: Settings) -> Self {
        let mut debris = Debris::default();
        debris.pools.budgets = settings.budgets;
        Self {
            world: World::new(settings),
            debris,
            projectiles: Projectiles::with_room_for(settings.budgets.projectiles),
            loads: Loads::default(),
            viewers: Viewers::default(),
            orders: Vec::new(),
            set_pieces: Vec::new(),
            monitor: settings.monitor.then(Monitor::default),
            movers: Movers::default(),
            terrain: Terrain::default(),
            hinges: Hinges::default(),
            crushing: Crushing::default(),
            motions: Motions::default(),
            contacts: Contacts::default(),
            hits: Hits::default(),
        }
    }

    /// Applies settings that have been checked.
    pub fn set_settings(&mut self, settings: Settings) {
        self.debris.pools.budgets = settings.budgets;
        if settings.monitor != self.monitor.is_some() {
            self.monitor = settings.monitor.then(Monitor::default);
        }
        if let Some(monitor) = &mut self.monitor {
            monitor.note_budgets_changed(self.debris.pools.used);
        }
        self.viewers.forget(self.world.buildings.len());
        self.world.set_settings(settings);
    }

    pub fn before_step(&mut self, physics: &mut Physics) {
        let world = &mut self.world;
        world.report.clear();
        if physics.is_paused() {
            return;
        }
        if world.colliders.are_replicas {
            world.gravity = physics.gravity;
            self.viewers.update(world);
            world.report.switch_phase(Some(Phase::Islands));
            return;
        }
        world.first_colliders = (world.now == Time::default()).then(|| {
            let all = physics.colliders.iter_enabled().map(|(handle, _)| handle);
            Allocation::Rapier.during(|| all.filter(|&handle| !world.colliders.is_ours(handle)).collect())
        });
        self.terrain.note_step_start(physics);
        self.movers.find(world, physics, &self.projectiles);
        self.begin_changes();
        let Self { debris, world, .. } = self;
        world.report.switch_phase(Some(Phase::Debris));
        lifecycle::read_game_changes(debris, world, physics);
        self.viewers.update(world);

        world.report.switch_phase(Some(Phase::Damage));
        self.carry_out_orders(physics);
        let Self { debris, world, .. } = self;
        self.set_pieces.retain_mut(|player| player.step(debris, world, physics));
        self.projectiles.sweep(debris, world, physics);
        self.movers.sweep(debris, world, physics);
        waking::under_islands(debris, world, physics);
        latches::step(debris, world, physics);

        world.report.switch_phase(Some(Phase::Stress));
        self.loads.solve(debris, world, physics);

        world.report.switch_phase(Some(Phase::Collapse));
        collapse::step(debris, world, physics);

        world.report.switch_phase(Some(Phase::Debris));
        lifecycle::update_rubble(debris, world, physics);
        passes::update(debris, physics);
        self.hinges.before_physics(debris, world, physics);
        warm_start::forget_stale(debris, world, physics);
        self.end_changes(physics);
        let Self { debris, world, .. } = self;
        let islands = debris.live().filter_map(|(_, island)| island.body);
        self.motions.record(physics, islands.chain(self.projectiles.iter().map(|ball| ball.body)));

        world.report.switch_phase(None);
        if let Some(monitor) = &mut self.monitor {
            monitor.before_physics(debris, &world.settings, world.step, physics, &self.projectiles);
        }
        world.report.switch_phase(Some(Phase::Physics));
    }

    /// Every change to bodies and colliders before rapier's step comes between this and `end_changes`.
    pub fn begin_changes(&mut self) {
        self.world.colliders.slots.guard();
    }

    pub fn end_changes(&mut self, physics: &mut Physics) {
        body::replace_fixed(&mut self.debris, &self.world.colliders, physics);
        self.world.colliders.slots.release(physics);
    }

    pub fn after_step(&mut self, physics: &mut Physics) {
        self.world.pose_time = self.world.now.after(physics.step_secs().max(0.0));
        if self.world.colliders.are_replicas {
            self.end_client_step(physics);
        } else if !physics.is_paused() {
            self.read_step(physics);
            self.movers.note_step_end(physics);
            self.terrain.note_step_end(physics);
        }
        let Self { debris, world, .. } = self;
        update_counters(debris, world, physics, &self.projectiles, &self.hinges);
        world.report.counters.contact_pairs = physics.narrow_phase.contact_pairs().size_hint().0 as u32;
        cosmetic::count(world);
        world.report.end_step();
        world.step += 1;
        world.now = world.pose_time;
    }

    /// A client has only its cosmetic debris to move.
    fn end_client_step(&mut self, physics: &Physics) {
        let Self { debris, world, .. } = self;
        world.report.switch_phase(Some(Phase::Debris));
        if !physics.is_paused() {
            world.colliders.unindexed.clear();
            disturbance::tell_heaps(debris, world);
            cosmetic::step(world, physics);
        }
        world.note_moves();
        world.active.iter().for_each(|&building| _ = world.buildings[building].measure_losses());
        world.report.switch_phase(None);
    }

    fn read_step(&mut self, physics: &mut Physics) {
        let Self { debris, world, motions, contacts, .. } = self;
        world.report.switch_phase(None);
        if let Some(monitor) = &mut self.monitor {
            monitor.after_physics(debris, world, physics, motions);
        }

        world.report.switch_phase(Some(Phase::Debris));
        world.colliders.unindexed.clear();
        world.colliders.slots.guard();
        cosmetic::step(world, physics);
        motions.follow(physics);
        sinking::lift(debris, world, physics, motions);
        self.terrain.hold_back(debris, world, physics);
        lifecycle::read_bodies(debris, world, physics);
        self.hinges.after_physics(debris, world, physics);
        trample::crush(debris, world, physics, motions);

        world.report.switch_phase(Some(Phase::Damage));
        let wants_all = self.crushing.looks_for_jams(world.now) || self.loads.feels_weight();
        let bodies = motions.awake().iter().copied();
        let bodies = bodies.filter(|&body| wants_all || gather::can_do_damage(debris, world, physics, motions, body));
        contacts.read(physics, motions, bodies, |collider| world.colliders.is_ours(collider));
        warm_start::note_strain(debris, physics, contacts, wants_all);
        let step = (&*motions, &*contacts);

        world.report.switch_phase(Some(Phase::Stress));
        self.loads.gather(debris, world, physics, step, &self.hinges);

        world.report.switch_phase(Some(Phase::Damage));
        if !world.active.is_empty() {
            let _allocating = Allocation::WakingBuilding.begin();
            self.hits.reserve(world.settings.budgets.bodies as usize);
            self.crushing.reserve();
        }
        let hits = self.hits.gather(debris, world, physics, step, &self.movers.stops);
        self.crushing.find(debris, world, physics, step);
        hits::contacts::apply(debris, world, physics, motions, hits);
        self.crushing.apply(debris, world, physics);
        shatter::step(debris, world, physics);

        world.report.switch_phase(Some(Phase::Debris));
        self.projectiles.follow(world, physics);
        settling::step(debris, world, physics);
        world.colliders.slots.release(physics);
        world.note_moves();
        for &building in &world.active {
            losses::report(&mut world.buildings[building], building, &mut world.report.events);
        }

        world.report.switch_phase(None);
        if let Some(monitor) = &mut self.monitor {
            monitor.after_step(debris, world, physics);
        }
    }

    fn carry_out_orders(&mut self, physics: &mut Physics) {
        let _allocating = Allocation::Fracturing.begin();
        let Self { debris, world, .. } = self;
        for (order, by) in self.orders.drain(..) {
            let is_free = |building| world.buildings.get(building).is_some_and(|own| !own.state.hooks.is_performing);
            match order {
                Order::Damage(damage) => hits::apply(debris, world, physics, &mut self.projectiles, damage, by),
                Order::Settle => lifecycle::settle_resting(debris),
                Order::Clear(region) => {
                    lifecycle::end_within(debris, world, physics, &region);
                    cosmetic::end_within(world, &region);
                }
                Order::Protect { building, parts, is_on } => {
                    if let Some(Instance { archetype, state, .. }) = world.buildings.get_mut(building) {
                        state.hooks.protect(archetype, &parts, is_on);
                        state.support.review();
                    }
                }
                Order::Release { building, parts } if is_free(building) => {
                    letting_go::release_parts(debris, world, physics, building, &parts, by)
                }
                Order::Play { building, fall } if is_free(building) => {
                    let _allocating = Allocation::PlayingSetPiece.begin();
                    world.buildings[building].state.hooks.instigator = by;
                    self.set_pieces.push(SetPiecePlayer::begin(debris, world, physics, building, fall));
                }
                Order::Push { building, piece, impulse } => {
                    waking::push(debris, world, physics, (building, piece), impulse)
                }
                Order::Release { .. } | Order::Play { .. } => {}
            }
        }
    }

    /// Stands a building that has no state and no colliders.
    pub fn stand(&mut self, physics: &mut Physics, id: BuildingId) {
        self.world.restart_random(id);
        if self.world.colliders.are_replicas {
            return standing::add_intact_collider(&mut self.world, physics, id);
        }
        if self.world.buildings[id].archetype.hinge_count() > 0 {
            self.world.hinged.push(id);
            self.world.newly_hinged.push(id);
        }
        let is_overloaded = self.loads.is_overloaded_at_rest(id, physics.gravity);
        standing::stand_intact(&mut self.debris, &mut self.world, physics, id, is_overloaded);
    }

    /// Stands a building again as it was baked, tells the game of each piece, and returns whether there is such a building.
    pub fn reset(&mut self, physics: &mut Physics, building: BuildingId) -> bool {
        self.world.note_moves();
        let World { buildings, report, .. } = &mut self.world;
        let Some(instance) = buildings.get_mut(building) else { return false };
        instance.resets += 1;
        report.events.push(Event::Reset { building });
        report.moved.extend(instance.state.pieces.ids().map(|piece| {
            let state = if instance.as_chunk(piece).is_some() { PieceState::Standing } else { PieceState::Dust };
            Moved { building, piece, state, pose: instance.pose }
        }));
        self.clear(physics, building);
        self.world.note_moves();
        self.stand(physics, building);
        true
    }

    /// Takes away a building's colliders, state and debris, and returns whether there is such a building.
    pub fn clear(&mut self, physics: &mut Physics, id: BuildingId) -> bool {
        let Self { debris, world, .. } = self;
        let Some(instance) = world.buildings.get_mut(id) else { return false };
        standing::remove(&mut world.colliders.standing[id], physics);
        let foundations = std::mem::take(&mut instance.state.hooks.foundations);
        instance.deactivate();
        instance.state.hooks.foundations = foundations;
        instance.energy = EnergySum::default();
        debris.disturb(instance.bounds);
        world.felling.retain(|&(felled, _)| felled != id);
        for list in [&mut world.active, &mut world.hinged, &mut world.newly_hinged] {
            list.retain(|&other| other != id);
        }
        let neighbours = world.heaps.forget(id);
        cosmetic::let_fall(world, neighbours);
        self.loads.forget(id);
        self.hinges.forget(physics, id);
        self.set_pieces.retain(|player| player.building() != id);
        lifecycle::clear(debris, world, physics, id);
        true
    }
}

fn update_counters(
    debris: &mut Debris,
    world: &mut World,
    physics: &Physics,
    projectiles: &Projectiles,
    hinges: &Hinges,
) {
    let states = || world.active.iter().map(|&id| &world.buildings[id].state);
    let counters = &mut world.report.counters;
    debris.count(counters);
    counters.projectiles = projectiles.iter().len() as u32;
    let ours = counters.bodies() + counters.scripted + counters.frozen + counters.disabled + counters.projectiles;
    counters.other_bodies = (physics.bodies.len() as u32).saturating_sub(ours + u32::from(hinges.has_anchor()));
    counters.waiting = states().map(|state| state.support.waiting_islands() as u32).sum();
    counters.bonds_broken = states().map(|state| state.bonds_broken).sum();
    counters.dust_volume = states().fold(0.0, |sum, state| sum + state.dust_volume);
}
