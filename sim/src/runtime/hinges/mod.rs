//! Keeps a rapier joint for each hinge that has a moving end, and parts the hinges that go too far.

mod joint;
pub mod latches;
pub mod passes;

use crate::data::archetype::Bond;
use crate::data::design::Lifecycle;
use crate::data::event::Event;
use crate::data::id::{BondId, BuildingId, ChunkId, IslandId};
use crate::data::math::{Pose, Quat, Vec3};
use crate::data::memory::Allocation;
use crate::data::state::{DebrisState, Trigger};
use crate::data::time::Time;
use crate::rules::building::state::Holder;
use crate::rules::building::{Group, Instance};
use crate::rules::yielding::hinge::Hinge;
use crate::rules::yielding::{self, hinge};
use crate::runtime::debris::Debris;
use crate::runtime::debris::checks::SETTLING_SPEED;
use crate::runtime::debris::ground;
use crate::runtime::debris::island::{Hinged, Island};
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use joint::Joint;
use rapier3d::prelude::{RigidBodyBuilder, RigidBodyHandle};
use std::collections::BTreeMap;

/// How often, in seconds, hinges are looked for that lie in a heap. Their ends are that old, and under this many m/s.
const HEAP_CHECK_SECS: f32 = 0.25;
const HEAP_SPEED: f32 = 1.0;
/// Rigid hinges fight each other with forces that a real frame sheds by bending a little. So the stress rule is told
/// of no more, on one group, than this many times the weight that hangs.
const MOST_PULL: f32 = 1.25;

/// A hinge has a joint only while one of its ends has a body from a pool.
#[derive(Clone)]
struct Tracked {
    hinge: Hinge,
    joint: Option<Joint>,
    /// The rotation from the space of the first end's pieces to that of the second's.
    relative: Quat,
}

#[derive(Clone, Default)]
struct OfBuilding {
    hinges: Vec<Tracked>,
    /// These counts change whenever a bond does, and whenever an island is made.
    found_at: (u64, u32),
    /// The weight of all the islands that have a hinge, in newtons.
    weight: f32,
}

#[derive(Clone, Default)]
pub struct Hinges {
    buildings: BTreeMap<BuildingId, OfBuilding>,
    /// What stands has no body, so its joints and those of rubble share this fixed one, while there are any.
    anchor: Option<RigidBodyHandle>,
    next_heap_check: Time,
}

fn island_at(debris: &Debris, end: Holder) -> Option<&Island> {
    debris.islands.get(end.island()?)
}

fn poses_of(debris: &Debris, instance: &Instance, hinge: &Hinge) -> [Pose; 2] {
    hinge.ends.map(|end| island_at(debris, end).map_or(instance.pose, |island| island.pose))
}

/// Returns the body of each end that can move.
fn bodies_of(debris: &Debris, hinge: &Hinge) -> [Option<RigidBodyHandle>; 2] {
    hinge.ends.map(|end| island_at(debris, end).and_then(|island| island.pool.and(island.body)))
}

/// Whether an island has crept out of its rest by itself. If that woke its neighbours, they would take turns for ever.
fn only_creeps(island: &Island) -> bool {
    island.timer.has_relapsed
        && island.trigger != Trigger::SupportLost
        && island.motion.top_speed(island.radius) < SETTLING_SPEED
}

/// Lets an end fall if the hinge was all that held it.
fn let_go(debris: &mut Debris, physics: &mut Physics, end: Holder) {
    let Some((id, island)) = end.island().and_then(|id| Some((id, debris.islands.get_mut(id)?))) else { return };
    island.hinged = Hinged::default();
    match island.pool.and(island.body) {
        Some(body) => physics.wake(body),
        None if island.state == DebrisState::Dropping => {}
        None => debris.disturbances.thawing.push(id),
    }
}

impl OfBuilding {
    /// Finds the hinges again if anything has changed. Those that are as they were keep their joints.
    fn refresh(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics, building: BuildingId) {
        let instance = &world.buildings[building];
        let counts = (instance.state.revision, instance.state.islands_made);
        let is_unchanged = std::mem::replace(&mut self.found_at, counts) == counts;
        if is_unchanged && self.hinges.iter().all(|tracked| tracked.hinge.is_current(instance)) {
            return;
        }
        let _allocating = Allocation::FindingHinges.begin();
        let mut old = std::mem::take(&mut self.hinges);
        let mut known: Vec<BondId> = old.iter().flat_map(|tracked| &tracked.hinge.bonds).copied().collect();
        known.sort_unstable();
        for hinge in if instance.state.hooks.is_performing { Vec::new() } else { hinge::find(instance) } {
            let is_same = |other: &Hinge| other.ends == hinge.ends && other.bonds.contains(&hinge.bonds[0]);
            let same = old.iter().position(|tracked| is_same(&tracked.hinge)).map(|place| old.swap_remove(place));
            let is_new = hinge.bonds.iter().all(|bond| known.binary_search(bond).is_err());
            if is_new && hinge.pivot.is_none() && bodies_of(debris, &hinge) != [None; 2] {
                let at = poses_of(debris, instance, &hinge)[0].transform_point(hinge.frame.translation);
                world.report.events.push(Event::Yielded { building, bond: hinge.bonds[0], at });
            }
            self.hinges.push(Tracked { hinge, joint: same.and_then(|same| same.joint), relative: Quat::IDENTITY });
        }
        for Tracked { hinge, joint, .. } in old {
            joint.into_iter().for_each(|joint| joint.remove(physics));
            hinge.ends.into_iter().for_each(|end| let_go(debris, physics, end));
        }
    }

    /// Parts the hinges that `is_lost` picks.
    fn part(
        &mut self,
        debris: &mut Debris,
        instance: &mut Instance,
        physics: &mut Physics,
        mut is_lost: impl FnMut(&Debris, &Physics, &Hinge) -> bool,
    ) {
        self.hinges.retain_mut(|Tracked { hinge, joint, .. }| {
            let is_lost = is_lost(debris, physics, hinge);
            if is_lost {
                hinge.bonds.iter().for_each(|&bond| instance.state.part(bond));
                joint.take().into_iter().for_each(|joint| joint.remove(physics));
                hinge.ends.into_iter().for_each(|end| let_go(debris, physics, end));
            }
            !is_lost
        });
    }

    /// Tells each island what it is hinged to, and wakes the rubble that a moving one pulls at.
    fn tell_islands(&mut self, debris: &mut Debris, instance: &Instance, gravity: f32) {
        self.weight = 0.0;
        let ends =
            || self.hinges.iter().flat_map(|Tracked { hinge: Hinge { ends: [a, b], .. }, .. }| [(*a, *b), (*b, *a)]);
        ends().filter_map(|(own, _)| own.island()).for_each(|id| debris.islands[id].hinged = Hinged::default());
        for (own, other) in ends() {
            let Some(id) = own.island() else { continue };
            let is_firm = island_at(debris, other).is_none_or(|other| other.timer.settled.is_some());
            let pulls = island_at(debris, other).is_some_and(|other| !is_firm && !only_creeps(other));
            let island = &mut debris.islands[id];
            if !island.hinged.is_held() {
                self.weight += island.mass * gravity;
            }
            island.hinged.to_standing |= other == Holder::Standing;
            island.hinged.to_firm |= is_firm;
            island.hinged.to_restless |= !is_firm;
            debris.disturbances.thawing.extend((pulls && island.pool.is_none()).then_some(id));
        }
        for pivot in self.hinges.iter().filter_map(|tracked| tracked.hinge.pivot) {
            let leaf = instance.holder(latches::own_chunk(&instance.archetype, &pivot)).island();
            leaf.into_iter().for_each(|id| debris.islands[id].hinged.swings = true);
        }
    }
}

/// Whether an end is gone, or has no place in the physics world.
fn has_lost_an_end(debris: &Debris, hinge: &Hinge) -> bool {
    let is_dropping = |end| island_at(debris, end).is_some_and(|island| island.state == DebrisState::Dropping);
    hinge.ends.into_iter().any(|end| !end.is_solid() || is_dropping(end))
}

/// Whether both ends have come down on something. Bars that hold nothing up would only keep the heap from resting.
///
/// Steel is left bent, unless it has kept an end from resting: its hinges then fight the contacts that they press on.
fn lies_in_a_heap(debris: &Debris, physics: &Physics, (now, lifecycle): (Time, &Lifecycle), hinge: &Hinge) -> bool {
    let is_of_an_end = |collider| {
        let body = physics.colliders.get(collider).and_then(|collider| collider.parent());
        body.is_some() && bodies_of(debris, hinge).contains(&body)
    };
    let lies = |island: &Island| {
        let is_slow = now >= island.born.after(HEAP_CHECK_SECS) && island.motion.linear.length() < HEAP_SPEED;
        island.pool.is_none()
            || (is_slow
                && physics.touches(island.body).any(|touch| ground::carries(&touch) && !is_of_an_end(touch.other)))
    };
    let never_rests = |island: &Island| island.timer.settled.is_none() && island.timer.is_out_of_checks(lifecycle);
    (!hinge.is_plastic || hinge.ends.iter().any(|&end| island_at(debris, end).is_some_and(never_rests)))
        && bodies_of(debris, hinge) != [None; 2]
        && hinge.ends.iter().all(|&end| island_at(debris, end).is_some_and(lies))
}

impl Hinges {
    pub fn has_anchor(&self) -> bool {
        self.anchor.is_some()
    }

    /// Drops a building's hinges, which is for when its debris goes too.
    pub fn forget(&mut self, physics: &mut Physics, building: BuildingId) {
        let hinges = self.buildings.remove(&building).into_iter().flat_map(|own| own.hinges);
        hinges.filter_map(|tracked| tracked.joint).for_each(|joint| joint.remove(physics));
        self.drop_unused_anchor(physics);
    }

    fn drop_unused_anchor(&mut self, physics: &mut Physics) {
        let is_unused = |anchor: &mut RigidBodyHandle| !physics.has_joints(*anchor);
        self.anchor.take_if(is_unused).into_iter().for_each(|anchor| physics.remove_body(anchor));
    }

    pub fn before_physics(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics) {
        let looks_at_heaps = world.now >= self.next_heap_check;
        if looks_at_heaps {
            self.next_heap_check = world.now.after(HEAP_CHECK_SECS);
        }
        for place in 0..world.active.len() {
            let building = world.active[place];
            if world.buildings[building].state.yielded.is_empty() && !self.buildings.contains_key(&building) {
                continue;
            }
            let own = Allocation::FindingHinges.during(|| self.buildings.entry(building).or_default());
            own.refresh(debris, world, physics, building);
            let lifecycle = world.buildings[building].lifecycle;
            own.part(debris, &mut world.buildings[building], physics, |debris, physics, hinge| {
                has_lost_an_end(debris, hinge)
                    || (looks_at_heaps && lies_in_a_heap(debris, physics, (world.now, &lifecycle), hinge))
            });
        }
        self.keep_to_budget(debris, world, physics);
        self.anchor.take_if(|anchor| !physics.bodies.contains(*anchor));
        for (&building, own) in &mut self.buildings {
            own.tell_islands(debris, &world.buildings[building], physics.gravity.length());
            let user_data = [None, Some(building)].map(|owner| world.colliders.user_data.of(owner));
            for tracked in &mut own.hinges {
                tracked.aim(debris, &world.buildings[building], physics, &mut self.anchor, user_data);
            }
        }
        self.drop_unused_anchor(physics);
    }

    /// Parts the hinges that hold the least, while more could move than there are joints.
    fn keep_to_budget(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics) {
        let all = || self.buildings.iter().flat_map(|(&id, own)| own.hinges.iter().map(move |each| (id, &each.hinge)));
        // A leaf has one joint at most, so the pools bound those.
        let moving = || all().filter(|(_, hinge)| hinge.pivot.is_none() && bodies_of(debris, hinge) != [None; 2]);
        let excess = moving().count().saturating_sub(world.settings.budgets.joints as usize);
        if excess == 0 {
            return;
        }
        let _allocating = Allocation::FindingHinges.begin();
        let held = |hinge: &Hinge| {
            hinge
                .ends
                .iter()
                .filter_map(|&end| island_at(debris, end))
                .map(|island| island.mass)
                .fold(f32::MAX, f32::min)
        };
        let mut lightest: Vec<_> = moving().map(|(building, hinge)| (held(hinge), building, hinge.bonds[0])).collect();
        lightest.sort_by(|a, b| a.0.total_cmp(&b.0));
        lightest.truncate(excess);
        for &(_, building, bond) in &lightest {
            let instance = &world.buildings[building];
            let Bond { chunks: [chunk, _], centre, .. } = instance.archetype.bonds()[bond];
            let pose = island_at(debris, instance.holder(chunk)).map_or(instance.pose, |island| island.pose);
            world.report.events.push(Event::Parted { building, bond, at: pose.transform_point(centre) });
        }
        for (&building, own) in &mut self.buildings {
            own.part(debris, &mut world.buildings[building], physics, |_, _, hinge| {
                lightest.iter().any(|&(_, of, bond)| (of, bond) == (building, hinge.bonds[0]))
            });
        }
    }

    /// Reads the joints, and tears the bonds that the step has turned or stretched too far.
    pub fn after_physics(&mut self, debris: &Debris, world: &mut World, physics: &Physics) {
        for (&building, own) in &mut self.buildings {
            let instance = &mut world.buildings[building];
            for Tracked { hinge, joint, relative } in &mut own.hinges {
                let Some(joint) = joint.as_mut().filter(|joint| joint.exists(physics) && joint.is_awake(physics))
                else {
                    continue;
                };
                joint.read(physics, hinge);
                let ends = poses_of(debris, instance, hinge);
                *relative = ends[1].rotation.inverse() * ends[0].rotation;
                for &bond in &hinge.bonds {
                    if yielding::strain(instance, bond, ends) >= 1.0 {
                        instance.state.part(bond);
                    }
                }
                if !hinge.bonds.iter().any(|bond| instance.state.yielded.contains(bond)) {
                    let at = ends[0].transform_point(hinge.frame.translation);
                    world.report.events.push(Event::Parted { building, bond: hinge.bonds[0], at });
                }
            }
        }
    }

    /// Returns the newtons with which a building's hinged islands can load one of its groups.
    pub fn most_pull(&self, building: BuildingId) -> f32 {
        self.buildings.get(&building).map_or(0.0, |own| own.weight * MOST_PULL)
    }

    /// Returns the joints at one group, each with the load on its first end.
    fn loaded(&self, group: Group) -> impl Iterator<Item = (&Tracked, [Vec3; 2])> {
        let own = self.buildings.get(&group.building);
        let hinges = own.into_iter().flat_map(|own| &own.hinges);
        let loaded = hinges
            .filter(move |tracked| tracked.hinge.ends.contains(&group.holder))
            .filter_map(|tracked| Some((tracked, tracked.joint.as_ref()?.load)));
        let total: f32 = loaded.clone().map(|(_, [force, _])| force.length()).sum();
        let share = (self.most_pull(group.building) / total).min(1.0);
        loaded.map(move |(tracked, load)| (tracked, load.map(|vector| vector * share)))
    }

    /// Returns the forces of the last step's joints on a group: each a chunk, a point and a force, in its pieces' space.
    pub fn pushes_on<'a>(
        &'a self,
        instance: &'a Instance,
        group: Group,
    ) -> impl Iterator<Item = (ChunkId, Vec3, Vec3)> {
        self.loaded(group).flat_map(move |(Tracked { hinge, relative, .. }, load)| {
            let load = if hinge.ends[0] == group.holder { load } else { load.map(|vector| *relative * -vector) };
            hinge.spread(instance, group.holder, load)
        })
    }

    /// Returns the weight that islands hang on what stands of a building, each with the island.
    pub fn pulls_on_standing<'a>(
        &'a self,
        instance: &'a Instance,
        building: BuildingId,
    ) -> impl Iterator<Item = (IslandId, (ChunkId, Vec3, Vec3))> {
        let hanging =
            self.loaded(Group { building, holder: Holder::Standing }).filter_map(|(tracked, [force, _])| match tracked
                .hinge
                .ends
            {
                [Holder::Standing, Holder::Island(island)] => Some((&tracked.hinge, island, force)),
                _ => None,
            });
        hanging.flat_map(move |(hinge, island, force)| {
            hinge.spread(instance, Holder::Standing, [force, Vec3::ZERO]).map(move |push| (island, push))
        })
    }
}

impl Tracked {
    /// Gives it a joint between the bodies that its ends now have, or none if both are at rest.
    fn aim(
        &mut self,
        debris: &Debris,
        instance: &Instance,
        physics: &mut Physics,
        anchor: &mut Option<RigidBodyHandle>,
        [anchor_data, joint_data]: [u128; 2],
    ) {
        let _allocating = Allocation::Rapier.begin();
        let moving = bodies_of(debris, &self.hinge);
        let mut fixed =
            || *anchor.get_or_insert_with(|| physics.bodies.insert(RigidBodyBuilder::fixed().user_data(anchor_data)));
        let bodies = (moving != [None; 2]).then(|| moving.map(|body| body.unwrap_or_else(&mut fixed)));
        let stale = self.joint.take_if(|joint| Some(joint.bodies) != bodies || !joint.exists(physics));
        stale.into_iter().for_each(|joint| joint.remove(physics));
        let Some(bodies) = bodies else { return };
        let joint = self.joint.get_or_insert_with(|| Joint::new(physics, bodies, &self.hinge, joint_data));
        joint.aim(physics, instance, &self.hinge, poses_of(debris, instance, &self.hinge));
    }
}
