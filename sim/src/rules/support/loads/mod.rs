//! `Stress`: feeds the solver what stands and what falls, within a budget, and breaks what it says.

mod loose;
mod pressure;

use super::network::{Break, Network};
use crate::data::archetype::Archetype;
use crate::data::geometry::Solid;
use crate::data::id::ChunkId;
use crate::data::math::{Pose, Vec3};
use crate::data::memory::{Allocation, List};
use crate::data::report::Event;
use crate::rules::building::{self, BuildingId, Group, Holder, Instance, Tuned};
use crate::rules::stress::{Mode, Progress};
use crate::runtime::debris::{Doom, Wreckage, split};
use crate::runtime::physics::{Motions, Physics};
use crate::runtime::site::Site;
use loose::Loose;
use pressure::Pressures;
pub(crate) use pressure::{chunk_at, contact_forces};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Instant;

/// What holds for every untouched building. The game's own gravity takes over once one is woken.
pub(crate) const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// A tower tips on a hinge that yields and still bears. Rigid chunks cannot yield, and would be
/// crushed at once, so they are spared for this many seconds: until it leans the way it will fall.
const HINGE_SECS: f32 = 1.6;

/// Each overruns its share of the work by up to a stage, so only this many buildings are solved in one step.
const MOST_AT_ONCE: usize = 4;
const BODIES_THAT_HALVE_WORK: f32 = 150.0;

/// The answer for a building that nothing has touched.
pub(crate) struct AtRest {
    network: Network,
    pub failures: List<Break>,
}

impl AtRest {
    pub fn of(instance: &Instance) -> Self {
        let mut network = Network::standing(instance);
        network.set_loads(instance.pose.inverse_transform_vector(GRAVITY), std::iter::empty());
        let failures = network.solver.solve(Mode::Report);
        network.solver.shelve();
        Self { failures: network.breaks(&failures), network }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Loads {
    /// Upright instances of one archetype with one tuning share their answer.
    shared: Vec<(Arc<Archetype>, Arc<Tuned>, Arc<AtRest>)>,
    stressed: BTreeSet<BuildingId>,
    pressures: Pressures,
    loose: Loose,
}

impl Loads {
    /// Call it when a building is spawned or retuned.
    pub fn prepare(&mut self, id: BuildingId, instance: &mut Instance) {
        instance.at_rest = None;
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
            let solve = |pose| AtRest::of(&Instance { state: Default::default(), pose, ..instance.clone() });
            let at_rest = match is_usual {
                true => instance.archetype.memo.get_or_make(&instance.tuned, || solve(Pose::IDENTITY)),
                false => Arc::new(solve(instance.pose)),
            };
            self.shared.extend(is_usual.then(|| (instance.archetype.clone(), instance.tuned.clone(), at_rest.clone())));
            at_rest
        });
        instance.at_rest = Some(at_rest);
    }

    pub fn forget(&mut self, building: BuildingId) {
        self.pressures.forget(building);
        self.loose.forget(building);
    }

    pub fn despawn(&mut self, building: BuildingId) {
        self.stressed.remove(&building);
    }

    /// Reads the forces of the step that has just been taken.
    pub fn gather(&mut self, site: &mut Site, physics: &Physics, motions: &Motions) {
        if !self.stressed.is_empty() {
            self.pressures.gather(site, physics, motions, &self.stressed);
            self.loose.choose(site, physics);
        }
    }

    pub fn solve(&mut self, site: &mut Site, physics: &mut Physics) {
        if self.stressed.is_empty() {
            return;
        }
        for building in self.pressures.loaded() {
            building::wake(site, physics, building);
        }
        // The budget is for a sixtieth of a second, and gives way to the bodies that are moving.
        let crowding = 1.0 + site.report.counters.moving as f32 / BODIES_THAT_HALVE_WORK;
        let budget = (site.settings.budgets.stress_work as f32 * physics.step_secs() * 60.0 / crowding).round() as u64;
        // Islands get what is left over, and half if they are waiting.
        let kept = if self.loose.is_busy() { budget / 2 } else { 0 };
        let mut left = kept + self.solve_standing(site, physics, budget - kept);
        self.loose.solve(site, physics, &mut left);
        site.report.charge(None);
    }

    /// Returns what is left of `work`.
    fn solve_standing(&mut self, site: &mut Site, physics: &mut Physics, work: u64) -> u64 {
        let rebuilding = Allocation::RebuildingSolver.begin();
        let mut busy = Vec::new();
        // The first in line changes, so that none is starved.
        for turn in 0..site.awake.len() {
            let building = site.awake[(turn + site.step as usize) % site.awake.len()];
            let instance = &mut site.buildings[building];
            if busy.len() < MOST_AT_ONCE && instance.tuned.has_stress() && !instance.state.hooks.is_performing {
                let network = self.network_of(building, instance, physics);
                match network.solver.is_idle() {
                    true => instance.state.support.network = Some(network),
                    false => busy.push((building, network)),
                }
            }
        }
        let (mut left, share) = (if busy.is_empty() { work } else { 0 }, work / busy.len().max(1) as u64);
        let advanced = crate::data::threads::map(busy, 1, |(building, mut network)| {
            let (started, mut work) = (Instant::now(), share.max(1));
            let progress = Allocation::RebuildingSolver.during(|| network.solver.advance(&mut work));
            (building, network, progress, work, started.elapsed())
        });
        drop(rebuilding);
        for (building, network, progress, unspent, time) in advanced {
            left += unspent;
            site.report.add_charge(building, time);
            conclude(site, physics, building, network, progress);
        }
        left
    }

    /// Takes a building's network out of it, told of what has changed.
    fn network_of(&mut self, building: BuildingId, instance: &mut Instance, physics: &Physics) -> Box<Network> {
        let mut network = instance.state.support.network.take().unwrap_or_else(|| {
            let mut network = instance
                .at_rest
                .as_ref()
                .filter(|_| instance.state.hooks.protected().next().is_none())
                .map_or_else(|| Network::standing(instance), |at_rest| at_rest.network.clone());
            network.solver.set_mode(Mode::Break);
            self.pressures.resend(building);
            Box::new(network)
        });
        // The structure and its loads are frozen while an answer is sought, or it might never come.
        if network.is_between_answers {
            network.catch_up(instance);
            if let Some(loads) = self.pressures.take_if_changed(building, physics) {
                network.set_loads(instance.pose.inverse_transform_vector(physics.gravity), loads.iter().copied());
            }
        }
        network
    }
}

/// Gives a building its network back, and breaks what an answer says.
fn conclude(
    site: &mut Site,
    physics: &mut Physics,
    building: BuildingId,
    mut network: Box<Network>,
    progress: Progress,
) {
    let (instance, rebuilding) = (&mut site.buildings[building], Allocation::RebuildingSolver.begin());
    network.is_between_answers = progress != Progress::Working;
    let mut breaks = if let Progress::Settled(failures) = progress { network.breaks(&failures) } else { List::new() };
    instance.state.support.network = Some(network);
    let torn = super::tipping::consequences(instance, &breaks, instance.pose.inverse_transform_vector(physics.gravity));
    if !torn.is_empty() {
        instance.state.support.hinged_until = site.step + physics.steps_in(HINGE_SECS);
    }
    breaks.extend(torn);
    drop(rebuilding);

    for &Break { bond, kind, stress, .. } in &breaks {
        let at = instance.pose.transform_point(instance.archetype.bonds()[bond].centre);
        site.report.events.push(Event::Overloaded { building, bond, at, kind, stress });
    }
    apply(site, physics, building, &breaks);
}

/// Breaks the bonds, wherever their chunks are by now.
fn apply(site: &mut Site, physics: &mut Physics, building: BuildingId, breaks: &[Break]) {
    if breaks.is_empty() {
        return;
    }
    let archetype = site.buildings[building].archetype.clone();
    let instance = &site.buildings[building];
    let holding = breaks.iter().enumerate().filter(|(_, broken)| instance.state.holds(broken.bond));
    let mut breaks: List<((Holder, usize), Break)> = holding
        .map(|(order, &broken)| ((instance.holder(archetype.bonds()[broken.bond].chunks[0]), order), broken))
        .collect();
    breaks.sort_unstable_by_key(|&(key, _)| key);
    for batch in breaks.chunk_by(|a, b| a.0.0 == b.0.0) {
        let ((holder, _), worst) = batch[0];
        let instance = &mut site.buildings[building];
        let crushed: List<(ChunkId, Break)> =
            batch.iter().filter_map(|&(_, broken)| Some((broken.crushed_chunk(instance)?, broken))).collect();
        let state = &mut instance.state;
        state.causes.blame(site.step, worst.reason(), state.causes.latest());
        batch.iter().for_each(|(_, broken)| state.weaken(&archetype, broken.bond, 1.0));
        if holder == Holder::Standing {
            state.causes.promote_blame();
        }

        // A crushed bond that only let go would leave the load sitting where it was.
        let face = |broken: &Break| &archetype.bonds()[broken.bond];
        let is_powder = |solid: &Solid| {
            crushed.iter().any(|(chunk, broken)| {
                let (bond, own) = (face(broken), &archetype.chunks()[*chunk].solid);
                solid.centre.distance(bond.centre) <= own.centre.distance(bond.centre) * 1.2
            })
        };
        let doomed =
            crushed.iter().map(|(chunk, broken)| (*chunk, Doom::Shatter { at: face(broken).centre })).collect();
        split(site, physics, Group { building, holder }, Wreckage { doomed, in_the_way: Some(&is_powder) });
    }
}
