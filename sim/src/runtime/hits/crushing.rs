//! Makes contacts yield. rapier's are infinitely strong, so a few bricks or one pane could carry a falling building.
//!
//! A piece that a heavy island presses harder than it can bear is crushed, and the island feels only what it bore.

use super::{gather, jams};
use crate::data::id::{BuildingId, IslandId, PieceId};
use crate::data::math::{Vec3, around};
use crate::data::memory::Allocation;
use crate::data::motion::Motion;
use crate::data::state::{DebrisState, Lod, Trigger};
use crate::data::time::Time;
use crate::rules::building::Group;
use crate::rules::building::causes::{Reason, Striker};
use crate::rules::building::state::Holder;
use crate::rules::commands::FractureBatch;
use crate::rules::damage::bearing;
use crate::rules::yielding;
use crate::runtime::collapse::spill;
use crate::runtime::debris::island::Island;
use crate::runtime::debris::{Debris, dropping, ground, lifecycle, rest};
use crate::runtime::physics::contacts::{Contacts, Force};
use crate::runtime::physics::motion::Motions;
use crate::runtime::physics::{Physics, Touch};
use crate::runtime::world::World;
use crate::runtime::{fracture, standing};
use rapier3d::prelude::ColliderHandle;

/// An island of this many kilograms is heavy, and so is one that is a large part of its building.
const HEAVY_KG: f32 = 5000.0;
/// Contacts under this many newtons crush nothing.
pub const LEAST_FORCE: f32 = 50.0;
/// An island presses with no more than this many times its weight. More is a jolt, whose force depends on the step.
const HARDEST_LOAD: f32 = 3.0;
/// A heap bears what has lain on it for this many seconds. Its twitches would else crush a piece now and then for ever.
const BORNE_SECS: f32 = 5.0;
/// Jams are looked for this often, in seconds.
const JAM_CHECK_SECS: f32 = 0.1;
/// Rubble pins a prop if it is this many metres into it. With less, it only lies there.
const PINNING_DEPTH: f32 = 0.01;
/// A heavy island seldom presses at more points than this.
const USUAL_CONTACTS: usize = 2048;

/// The force of one heavy island on one piece.
#[derive(Clone, Copy)]
pub struct Pinch {
    pub building: BuildingId,
    pub piece: PieceId,
    /// The point, in the intact building's space.
    pub at: Vec3,
    pub newtons: f32,
    pub by: Striker,
    /// The heavy island's centre, which the piece's remains are pushed away from.
    pub under: Vec3,
}

#[derive(Clone, Default)]
pub struct Crushing {
    /// The pinches of one island, before they are summed for each piece.
    contacts: Vec<Pinch>,
    /// The pieces that this step has crushed.
    crushed: Vec<Pinch>,
    /// The jammed pieces that crushing may leave in place: lone ones may not break up, and others may find no body.
    jammed: Vec<(BuildingId, PieceId)>,
    /// The islands that fixed things hold fast.
    locked: Vec<IslandId>,
    next_jam_check: Time,
}

pub fn is_heavy(island: &Island, world: &World) -> bool {
    let instance = &world.buildings[island.building];
    let is_bulk = || island.pieces.len() > 1 && instance.is_bulk(island.volume, &world.settings.budgets);
    (island.mass >= HEAVY_KG || is_bulk()) && !instance.is_given_up(&island.pieces)
}

pub fn is_borne(island: &Island, world: &World) -> bool {
    world.now >= island.last_fell.after(BORNE_SECS)
}

impl Crushing {
    pub fn reserve(&mut self) {
        self.contacts.reserve(USUAL_CONTACTS);
        self.crushed.reserve(USUAL_CONTACTS);
        self.jammed.reserve(USUAL_CONTACTS);
        self.locked.reserve(USUAL_CONTACTS);
    }

    pub fn looks_for_jams(&self, now: Time) -> bool {
        now >= self.next_jam_check
    }

    /// Finds what the last step has crushed, and gives each heavy island back the speed that it could not have taken.
    pub fn find(&mut self, debris: &mut Debris, world: &World, physics: &mut Physics, step: (&Motions, &Contacts)) {
        let (motions, _) = step;
        let mut heavy = std::mem::take(&mut debris.scratch.phase);
        let presses = |island: &Island| {
            island.state == DebrisState::Moving && is_heavy(island, world) && !is_borne(island, world)
        };
        heavy.extend(debris.live().filter(|(_, island)| presses(island)).map(|(id, _)| id));
        for id in heavy.drain(..) {
            let unborne = self.find_under(debris, world, physics, step, id);
            if unborne > 0.0 {
                let island = &mut debris.islands[id];
                let mut free = motions.before(island.body);
                free.linear += physics.gravity * physics.step_secs();
                let Motion { linear, angular, .. } = island.motion.rewound(&free, unborne);
                island.set_velocity(physics, linear, angular, world.settings.budgets.launch_speed);
            }
        }
        debris.scratch.phase = heavy;
        if self.looks_for_jams(world.now) {
            self.next_jam_check = world.now.after(JAM_CHECK_SECS);
            for (id, island) in debris.live() {
                match jams::pinch_of(debris, world, physics, step, island) {
                    Some(pinch) => self.add_jam(debris, world, id, pinch),
                    None => self.locked.extend(jams::is_locked(physics, step.1, island).then_some(id)),
                }
            }
        }
        for (id, pinch) in jams::squashed(debris, world, physics, step) {
            self.add_jam(debris, world, id, pinch);
        }
    }

    fn add_jam(&mut self, debris: &Debris, world: &World, id: IslandId, pinch: Pinch) {
        let Pinch { building, piece, .. } = pinch;
        let is_known = self.crushed.iter().any(|known| (known.building, known.piece) == (building, piece));
        if !is_known && !world.buildings[building].material(piece).is_unbreakable() {
            self.crushed.push(pinch);
        }
        let island = &debris.islands[id];
        if (island.pieces.len() == 1 || island.awaits_split) && !rest::is_whole_prop(debris, &world.buildings, id) {
            self.jammed.push((building, piece));
        }
    }

    /// Returns the share of the forces on one island that its contacts could not bear.
    fn find_under(
        &mut self,
        debris: &Debris,
        world: &World,
        physics: &Physics,
        (motions, contacts): (&Motions, &Contacts),
        id: IslandId,
    ) -> f32 {
        let island = &debris.islands[id];
        let by = Striker::Debris { building: island.building, piece: island.pieces[0] };
        let (instance, before) = (&world.buildings[island.building], motions.before(island.body));
        let spares_itself = instance.is_prop || instance.lod == Lod::Far;
        let (is_upright, mut total) = (instance.is_upright(&island.pose), 0.0);
        for Force { own, other, at, newtons: force } in contacts.forces_on(physics, island.body, LEAST_FORCE) {
            let newtons = force.length();
            total += newtons;
            let pinch = |(building, piece, at)| Pinch { building, piece, at, newtons, by, under: island.motion.centre };
            self.contacts.extend(piece_at(debris, world, other, at).map(pinch));
            // A landing is judged by its energy, and an island that stands flat on the ground bears on its whole base.
            let is_arriving = before.at(at).dot(-force / newtons) > gather::RESTING_SPEED;
            let is_flat = is_upright && !world.colliders.is_ours(other);
            let first_chunk = world.colliders.get(own).and_then(|owner| owner.chunks.iter().next());
            let is_pane = first_chunk.is_some_and(|chunk| instance.archetype.chunks()[chunk].is_pane());
            if is_pane || !(spares_itself || is_arriving || is_flat) {
                self.contacts.extend(piece_at(debris, world, own, at).map(pinch));
            }
        }
        let steady_share = (HARDEST_LOAD * island.mass * physics.gravity.length() / total).min(1.0);
        self.contacts.sort_unstable_by(|a, b| {
            (a.building, a.piece).cmp(&(b.building, b.piece)).then(b.newtons.total_cmp(&a.newtons))
        });
        let mut unborne = 0.0;
        for contacts in self.contacts.chunk_by(|a, b| (a.building, a.piece) == (b.building, b.piece)) {
            let Pinch { building, piece, .. } = contacts[0];
            let instance = &world.buildings[building];
            let pressed = instance.holder(piece).island().map(|id| &debris.islands[id]);
            let rubble = pressed.filter(|pressed| !is_heavy(pressed, world));
            let knock = rubble.map_or(0.0, |rubble| knock_on(physics, motions, rubble));
            let newtons = contacts.iter().map(|contact| contact.newtons).sum::<f32>() - knock;
            let pose = pressed.map_or(instance.pose, |pressed| pressed.pose);
            let strength = bearing::force(instance, piece, &pose);
            let is_seated = |chunk| yielding::is_seated(instance, chunk, Holder::Island(id), &island.pose);
            if newtons * steady_share > strength && !instance.as_chunk(piece).is_some_and(is_seated) {
                unborne += newtons - strength;
                self.crushed.push(contacts[0]);
            }
        }
        self.contacts.clear();
        if unborne > 0.0 { (unborne / total).min(1.0) } else { 0.0 }
    }

    /// Crushes the pieces that were found, wherever the step's other damage has left them.
    pub fn apply(&mut self, debris: &mut Debris, world: &mut World, physics: &mut Physics) {
        let _allocating = Allocation::Fracturing.begin();
        while let Some(&Pinch { building, piece, at, by, under, .. }) = self.crushed.last() {
            standing::activate(debris, world, physics, building);
            let instance = &world.buildings[building];
            let group = Group { building, holder: instance.holder(piece) };
            let frame = debris.frame_of(&world.buildings, group).filter(|_| group.holder.is_solid());
            let at = frame.map_or(at, |(pose, _)| pose.transform_point(at));
            let mut batch = FractureBatch::blaming(Reason::Hit { by, at, joules: 0.0 }, None);
            let is_of_group =
                |pinch: &mut Pinch| pinch.building == building && instance.holder(pinch.piece) == group.holder;
            for pinch in self.crushed.extract_if(.., is_of_group) {
                if let Some(chunk) = instance.as_chunk(pinch.piece) {
                    bearing::crush(instance, chunk, pinch.at, &mut batch);
                }
            }
            if frame.is_none() || debris.is_scripted(&world.buildings, group) {
                continue;
            }
            if let (None, Some(fragment)) = (instance.as_chunk(piece), group.holder.island()) {
                lifecycle::crumble(debris, world, physics, fragment);
                continue;
            }
            for id in fracture::apply(debris, world, physics, group, batch) {
                if !is_heavy(&debris.islands[id], world) {
                    spill::push_aside(debris, world, physics, id, under);
                }
            }
        }
        // What is still whole would be thrown about in its jam for ever.
        for (building, piece) in self.jammed.drain(..) {
            let whole = world.buildings[building].holder(piece).island();
            let Some(id) = whole.filter(|&id| debris.islands[id].pool.is_some()) else { continue };
            if debris.islands[id].awaits_split {
                fracture::split_without_bodies(debris, world, physics, Group { building, holder: Holder::Island(id) });
            } else {
                dropping::begin(debris, world, physics, id, Trigger::Touched);
            }
        }
        for id in self.locked.drain(..) {
            // What held it may have been crushed since.
            let is_live = debris.islands.get(id).is_some_and(|island| island.pool.is_some());
            if !is_live || !ground::is_clamped(debris, &world.colliders, physics, id) {
                continue;
            }
            if rest::is_whole_prop(debris, &world.buildings, id) {
                // A prop is never frozen, so the rubble that pins it down must give way.
                let mut thawing = std::mem::take(&mut debris.disturbances.thawing);
                let pins = |touch: &Touch| touch.gap < -PINNING_DEPTH && touch.normal.y < 0.0;
                for touch in physics.touches(debris.islands[id].body).filter(pins) {
                    thawing.extend(debris.rubble_near(&around(touch.at, 0.0)).map(|(id, _)| id));
                }
                debris.disturbances.thawing = thawing;
            } else {
                rest::settle(debris, world, physics, id, Trigger::Calm);
                rest::freeze(debris, world, physics, id, Trigger::Calm);
            }
        }
    }
}

/// Returns the force that went into changing an island's speed, which does not squeeze it.
pub fn knock_on(physics: &Physics, motions: &Motions, island: &Island) -> f32 {
    island.mass * (island.motion.linear - motions.before(island.body).linear).length() / physics.step_secs()
}

/// Returns the piece that a collider of ours has at a point, and that point in the intact building's space.
pub fn piece_at(
    debris: &Debris,
    world: &World,
    collider: ColliderHandle,
    at: Vec3,
) -> Option<(BuildingId, PieceId, Vec3)> {
    let owner = world.colliders.get(collider)?;
    let (building, instance) = (owner.group.building, world.buildings.get(owner.group.building)?);
    let local = debris.frame_of(&world.buildings, owner.group)?.0.inverse_transform_point(at);
    let piece = match owner.group.holder.island() {
        Some(id) if debris.islands[id].pieces.len() == 1 => debris.islands[id].pieces[0],
        _ => owner.chunk_at(instance, local)?.into(),
    };
    (instance.holder(piece) == owner.group.holder).then_some((building, piece, local))
}
