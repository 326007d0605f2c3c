//! `Stress`: feeds the solver what stands and what falls, within a budget, and breaks what it says.

pub mod loose;
pub mod pressure;

use crate::data::archetype::Archetype;
use crate::data::clock::Instant;
use crate::data::event::Event;
use crate::data::id::BuildingId;
use crate::data::math::{Vec3, squared};
use crate::data::memory::Allocation;
use crate::data::time::Time;
use crate::data::tuned::Tuned;
use crate::rules::building::state::Holder;
use crate::rules::building::{Group, Instance};
use crate::rules::stress::Mode;
use crate::rules::support::network::{BrokenBond, Network};
use crate::rules::support::overload::AtRest;
use crate::rules::support::{overload, tipping};
use crate::runtime::debris::Debris;
use crate::runtime::hinges::Hinges;
use crate::runtime::physics::Physics;
use crate::runtime::physics::contacts::Contacts;
use crate::runtime::physics::motion::Motions;
use crate::runtime::world::World;
use crate::runtime::{fracture, standing};
use loose::Loose;
use pressure::Pressures;
use slotmap::SecondaryMap;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Each overruns its share of the work by up to a stage, so only this many buildings are solved in one step.
const MOST_AT_ONCE: usize = 4;
const BODIES_THAT_HALVE_WORK: f32 = 150.0;
/// With more than this many bodies moving, loose islands get less again.
const BODIES_OF_A_LANDING: f32 = 280.0;
/// The solver starts from the answer at rest under this many tunings of one archetype, and from nothing under others.
const KEPT_TUNINGS: usize = 2;
/// A solver's workspace is most of a damaged building's memory. It is freed after this many idle seconds.
const KEPT_WORKSPACE_SECS: f32 = 1.0;

#[derive(Clone, Default)]
pub struct Loads {
    /// Upright instances of one archetype with one tuning share their answer. The oldest comes first.
    shared: Vec<(Arc<Archetype>, Arc<Tuned>, Arc<AtRest>)>,
    stressed: BTreeSet<BuildingId>,
    /// The answer for each of those buildings when it is untouched, which its network starts from.
    at_rest: SecondaryMap<BuildingId, Arc<AtRest>>,
    networks: SecondaryMap<BuildingId, Box<Network>>,
    /// When each solver that has a workspace last used it.
    last_worked: SecondaryMap<BuildingId, Time>,
    pressures: Pressures,
    loose: Loose,
}

impl Loads {
    /// Call it when a building is spawned or retuned.
    pub fn prepare(&mut self, id: BuildingId, instance: &Instance) {
        self.at_rest.remove(id);
        self.networks.remove(id);
        self.stressed.remove(&id);
        self.shared.retain(|(.., at_rest)| Arc::strong_count(at_rest) > 1);
        if !instance.tuned.has_stress() {
            return;
        }
        self.stressed.insert(id);
        let is_usual = instance.extra_anchors.is_empty() && instance.pose.transform_vector(Vec3::Y).y > 1.0 - 1e-6;
        let known = self.shared.iter().find(|(archetype, tuned, _)| {
            is_usual
                && Arc::ptr_eq(archetype, &instance.archetype)
                && (Arc::ptr_eq(tuned, &instance.tuned) || *tuned == instance.tuned)
        });
        let at_rest = known.map(|(.., at_rest)| at_rest.clone()).unwrap_or_else(|| {
            let at_rest = if is_usual {
                AtRest::of_archetype(instance)
            } else {
                Arc::new(AtRest::of(&Instance { state: Default::default(), ..instance.clone() }))
            };
            self.shared.extend(is_usual.then(|| (instance.archetype.clone(), instance.tuned.clone(), at_rest.clone())));
            at_rest
        });
        self.at_rest.insert(id, at_rest);
        self.drop_oldest_network(&instance.archetype);
    }

    /// Leaves only the verdict of an archetype's oldest tuning, once it has too many. A game that retunes buildings one
    /// by one would otherwise keep a network for each.
    fn drop_oldest_network(&mut self, archetype: &Arc<Archetype>) {
        let has_one =
            |(own, _, at_rest): &&mut (_, _, Arc<AtRest>)| Arc::ptr_eq(own, archetype) && at_rest.network.is_some();
        let Some((.., oldest)) = self.shared.iter_mut().rev().filter(has_one).nth(KEPT_TUNINGS) else { return };
        let verdict = Arc::new(oldest.without_network());
        self.at_rest.values_mut().filter(|own| Arc::ptr_eq(own, oldest)).for_each(|own| *own = verdict.clone());
        *oldest = verdict;
    }

    /// Whether a building may not bear its own weight, even untouched.
    pub fn is_overloaded_at_rest(&self, building: BuildingId, gravity: Vec3) -> bool {
        self.at_rest.get(building).is_some_and(|at_rest| !at_rest.stands_under(gravity))
    }

    /// Whether any building is under the stress rule, to which even resting bodies matter.
    pub fn feels_weight(&self) -> bool {
        !self.stressed.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.networks.values().map(|network| network.bytes()).sum::<usize>() + self.loose.bytes()
    }

    pub fn forget(&mut self, building: BuildingId) {
        self.pressures.forget(building);
        self.loose.forget(building);
        self.networks.remove(building);
    }

    pub fn despawn(&mut self, building: BuildingId) {
        self.stressed.remove(&building);
        self.at_rest.remove(building);
    }

    /// Reads the forces of the step that has just been taken.
    pub fn gather(
        &mut self,
        debris: &mut Debris,
        world: &mut World,
        physics: &Physics,
        step: (&Motions, &Contacts),
        hinges: &Hinges,
    ) {
        let _allocating = Allocation::RebuildingSolver.begin();
        if !self.stressed.is_empty() {
            self.pressures.gather(debris, world, physics, step, hinges, &self.stressed);
        }
        self.loose.choose(debris, world, physics, step.1, hinges);
    }

    pub fn solve(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics) {
        if std::mem::replace(&mut world.gravity, physics.gravity) != physics.gravity {
            for &building in &self.stressed {
                if self.is_overloaded_at_rest(building, physics.gravity) || world.buildings[building].is_active() {
                    standing::activate(debris, world, physics, building);
                    self.pressures.resend(building);
                }
            }
        }
        if self.stressed.is_empty() && !self.loose.is_busy() {
            return;
        }
        for building in self.pressures.loaded() {
            standing::activate(debris, world, physics, building);
        }
        // The budget is for a sixtieth of a second, and gives way to the bodies that are moving.
        let crowding = 1.0 + world.report.counters.moving as f32 / BODIES_THAT_HALVE_WORK;
        let budget = (world.settings.budgets.stress_work as f32 * physics.step_secs() * 60.0 / crowding).round() as u64;
        // Islands get what is left over, and half if they are waiting.
        let kept = if self.loose.is_busy() { budget / 2 } else { 0 };
        let left = kept + self.solve_standing(debris, world, physics, budget - kept);
        // In a crowd, landings break islands up faster than their answers could.
        let landing = squared(world.report.counters.moving as f32 / BODIES_OF_A_LANDING).max(1.0);
        self.loose.solve(debris, world, physics, (left as f32 / landing).ceil() as u64);
        world.report.switch_timed_building(None);
        self.free_idle_workspaces(world.now);
    }

    fn free_idle_workspaces(&mut self, now: Time) {
        self.last_worked.retain(|building, &mut worked| {
            let Some(network) = self.networks.get_mut(building) else { return false };
            // Among many buildings, one that is in mid-search may wait longer than this for its turn.
            let is_kept = now < worked.after(KEPT_WORKSPACE_SECS) || !network.solver.is_idle();
            if !is_kept {
                network.solver.free_workspace();
            }
            is_kept
        });
    }

    /// Returns what is left of `work`.
    fn solve_standing(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics, work: u64) -> u64 {
        let _allocating = Allocation::RebuildingSolver.begin();
        let mut busy = Vec::new();
        // The first in line changes, so that none is starved.
        for turn in 0..world.active.len() {
            let building = world.active[(turn + world.step as usize) % world.active.len()];
            let instance = &mut world.buildings[building];
            if busy.len() < MOST_AT_ONCE && instance.tuned.has_stress() && !instance.state.hooks.is_performing {
                let network = self.network_of(building, instance, physics);
                if network.solver.is_idle() {
                    self.networks.insert(building, network);
                } else {
                    self.last_worked.insert(building, world.now);
                    busy.push((building, network));
                }
            }
        }
        let (mut left, share) = (if busy.is_empty() { work } else { 0 }, work / busy.len().max(1) as u64);
        let advanced = crate::data::threads::map(busy, 1, |(building, mut network)| {
            let started = Instant::now();
            let (progress, spent) = Allocation::RebuildingSolver.during(|| network.solver.advance(share.max(1)));
            (building, network, progress, share.saturating_sub(spent), Instant::now() - started)
        });
        for (building, mut network, progress, unspent, time) in advanced {
            left += unspent;
            world.report.add_charge(building, time);
            let breaks = network.conclude(progress);
            self.networks.insert(building, network);
            break_standing(debris, world, physics, building, breaks);
        }
        left
    }

    /// Takes a building's network out of the table, and tells it what has changed.
    fn network_of(&mut self, building: BuildingId, instance: &mut Instance, physics: &Physics) -> Box<Network> {
        if !std::mem::replace(&mut instance.state.support.has_network, true) {
            self.networks.remove(building);
        }
        let mut network = self.networks.remove(building).unwrap_or_else(|| {
            // Protected parts have other strengths than the answer at rest was found for, and its cracks are Earth's.
            let is_usual = instance.state.hooks.protected().next().is_none() && overload::is_earthly(physics.gravity);
            let mut network = match self.at_rest.get(building).and_then(|at_rest| at_rest.network.as_ref()) {
                Some(network) if is_usual => network.clone(),
                _ => Network::standing(instance),
            };
            network.solver.set_mode(Mode::Break);
            self.pressures.resend(building);
            Box::new(network)
        });
        // The structure and its loads are frozen while an answer is sought, or it might never come.
        if network.is_between_answers {
            network.catch_up(instance);
            if let Some(loads) = self.pressures.take_if_changed(building) {
                network.set_loads(instance.pose.inverse_transform_vector(physics.gravity), loads.iter().copied());
            }
        }
        network
    }
}

/// Breaks the bonds that an answer has found overloaded in what stands, and any that cannot hold without them.
fn break_standing(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    building: BuildingId,
    mut breaks: Vec<BrokenBond>,
) {
    let _allocating = Allocation::Fracturing.begin();
    let instance = &world.buildings[building];
    let torn = tipping::consequences(instance, &breaks, instance.pose.inverse_transform_vector(physics.gravity));
    breaks.extend(torn);
    for &BrokenBond { bond, kind, stress, .. } in &breaks {
        let at = instance.pose.transform_point(instance.archetype.bonds()[bond].centre);
        world.report.events.push(Event::Overloaded { building, bond, at, kind, stress });
    }
    break_bonds(debris, world, physics, building, &breaks);
}

/// Breaks the bonds, wherever their chunks are by now.
fn break_bonds(
    debris: &mut Debris,
    world: &mut World,
    physics: &mut Physics,
    building: BuildingId,
    breaks: &[BrokenBond],
) {
    let _allocating = Allocation::Fracturing.begin();
    let instance = &world.buildings[building];
    let holder_of = |broken: &BrokenBond| instance.holder(instance.archetype.bonds()[broken.bond].chunks[0]);
    let mut by_holder: BTreeMap<Holder, Vec<BrokenBond>> = BTreeMap::new();
    for broken in breaks.iter().filter(|broken| instance.state.holds(broken.bond)) {
        by_holder.entry(holder_of(broken)).or_default().push(*broken);
    }
    for (holder, breaks) in by_holder {
        let instance = &mut world.buildings[building];
        let mut batch = overload::break_bonds(instance, &breaks);
        batch.apply_to_graph(instance, world.step);
        if holder == Holder::Standing {
            instance.state.causes.promote_blame();
        }
        fracture::apply(debris, world, physics, Group { building, holder }, batch);
    }
}
