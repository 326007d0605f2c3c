//! Wakes whatever rested on something that has gone.

use super::ground::Ground;
use super::{Debris, dropping, eviction, heap, support_contacts};
use crate::data::id::IslandId;
use crate::data::math::{Aabb, Pose, grown, upper_half};
use crate::data::memory::Allocation;
use crate::data::state::DebrisState;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{ColliderHandle, QueryFilter};
use std::collections::VecDeque;

/// What rests within this many metres of a support that goes is woken.
const RESTING_GAP: f32 = 0.05;
/// Rubble that may have lost its support is looked at once in this many steps, as a thaw rebuilds its collider.
const BATCH_STEPS: u64 = 4;
/// One large island can put a whole pile in doubt. Such a batch takes several steps.
const CHECKED_PER_STEP: usize = 128;
/// Rubble seldom lies on more of the game's colliders than this.
const FEW_BEARERS: usize = 64;
const PROVEN_PER_STEP: usize = 16;

#[derive(Clone, Default)]
pub struct Disturbances {
    places: Vec<Aabb>,
    /// Places in heaps that have been given up.
    vacated: Vec<Aabb>,
    /// Rubble from under which something has gone or is moving, and bodies that may have fallen asleep on their own load.
    pub doubtful: Vec<IslandId>,
    /// What is left of the batch of it that is being checked.
    batch: Vec<IslandId>,
    /// Rubble that a recording or a path has laid down, perhaps on nothing. The oldest comes first.
    pub unproven: VecDeque<IslandId>,
    /// Rubble that should be moving, and waits for a body.
    pub thawing: Vec<IslandId>,
    /// The game's colliders that rubble lies on, and where they were then.
    bearers: Vec<(ColliderHandle, Pose)>,
}

impl Disturbances {
    pub fn reserve(&mut self, islands: usize) {
        self.places.reserve(islands);
        self.vacated.reserve(islands);
        self.doubtful.reserve(islands * 4);
        self.batch.reserve(islands * 4);
        self.thawing.reserve(islands);
        self.unproven.reserve(islands);
        self.bearers.reserve(FEW_BEARERS);
    }

    pub fn add(&mut self, bounds: Aabb) {
        let bounds = grown(bounds, RESTING_GAP);
        match self.places.last_mut() {
            // Chunks come in rows, so one query serves many.
            Some(last) if last.merged(&bounds).volume() <= (last.volume() + bounds.volume()) * 1.5 => {
                last.merge(&bounds)
            }
            _ => self.places.push(bounds),
        }
    }

    /// Notes that a place in a heap is empty again. What lies on top of it is woken, and what lies beside it is checked.
    pub fn vacate(&mut self, bounds: Aabb) {
        self.add(upper_half(&bounds));
        self.vacated.push(grown(bounds, RESTING_GAP));
    }

    pub fn ask_for_proof(&mut self, id: IslandId) {
        if !self.unproven.contains(&id) {
            self.unproven.push_back(id);
        }
    }

    pub fn watch(&mut self, bearer: Option<ColliderHandle>, physics: &Physics) {
        let new = bearer.filter(|bearer| self.bearers.iter().all(|(known, _)| known != bearer));
        self.bearers.extend(new.and_then(|handle| Some((handle, *physics.colliders.get(handle)?.position()))));
    }
}

/// On a client no rubble wakes by itself, so only the heaps of cosmetic debris hear of what has gone.
pub fn tell_heaps(debris: &mut Debris, world: &mut World) {
    debris.disturbances.places.drain(..).for_each(|bounds| world.heaps.disturb(&bounds));
    debris.disturbances.vacated.clear();
    debris.pending.clear();
}

pub fn wake(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    // These are from earlier steps, so rapier has the colliders as they now are.
    check_doubtful(debris, world, physics);
    prove(debris, world, physics);
    doubt_beside_vacated(debris, world);
    let Disturbances { places, doubtful, thawing, bearers, .. } = &mut debris.disturbances;
    let has_gone = |&mut (handle, pose): &mut (ColliderHandle, Pose)| {
        !physics.colliders.get(handle).is_some_and(|now| now.is_enabled() && *now.position() == pose)
    };
    for (bearer, _) in bearers.extract_if(.., has_gone) {
        let borne = debris.islands.iter().filter(|(_, island)| island.contacts.bearer == Some(bearer));
        thawing.extend(borne.map(|(id, _)| id));
    }

    let sleepers = &mut debris.scratch.sleepers;
    for bounds in places.drain(..) {
        Allocation::MergingRubble.during(|| world.heaps.disturb(&bounds));
        doubtful
            .extend(debris.piles.near(&bounds).filter(|&id| debris.islands[id].contacts.is_in(&bounds, world.step)));
        // Removing a fixed collider does not always wake what sleeps on it.
        let _allocating = Allocation::Rapier.begin();
        let queries = physics.queries(QueryFilter::only_dynamic());
        sleepers.extend(queries.intersect_aabb_conservative(bounds).filter_map(|(_, collider)| collider.parent()));
    }
    physics.wake_sleepers(sleepers);

    let mut thawing = std::mem::take(thawing);
    thawing.sort_unstable();
    thawing.dedup();
    thawing.retain(|&id| match debris.islands.get(id).map(|island| island.state) {
        Some(DebrisState::Dropping) => {
            dropping::drop_farther(debris, world.now, id);
            false
        }
        Some(DebrisState::Scripted) | None => false,
        Some(_) => !eviction::let_fall(debris, world, physics, id),
    });
    debris.disturbances.thawing = thawing;
}

/// A tilted piece bears others with its lower half too. To wake all that lie that near would never let a heap grow.
fn doubt_beside_vacated(debris: &mut Debris, world: &World) {
    let Debris { disturbances, islands, piles, .. } = debris;
    while let Some(bounds) = disturbances.vacated.pop() {
        for id in piles.near(&bounds).filter(|&id| islands[id].contacts.is_in(&bounds, world.step)) {
            if !islands[id].contacts.are_guessed() {
                disturbances.doubtful.push(id);
            } else if islands[id].state != DebrisState::Dropping {
                disturbances.ask_for_proof(id);
            }
        }
    }
}

fn prove(debris: &mut Debris, world: &World, physics: &Physics) {
    for _ in 0..PROVEN_PER_STEP {
        // No query finds what a save has laid down until rapier has stepped.
        let is_due = |id: &mut IslandId| debris.islands.get(*id).is_none_or(|own| own.contacts.are_heeded(world.step));
        let Some(id) = debris.disturbances.unproven.pop_front_if(is_due) else { break };
        let hangs = debris.islands.contains_key(id) && !heap::is_supported(debris, world, physics, id);
        debris.disturbances.thawing.extend(hangs.then_some(id));
    }
}

/// Before waking rubble, this checks whether something still supports it.
fn check_doubtful(debris: &mut Debris, world: &mut World, physics: &Physics) {
    let mut batch = std::mem::take(&mut debris.disturbances.batch);
    if batch.is_empty() && world.step.is_multiple_of(BATCH_STEPS) {
        std::mem::swap(&mut batch, &mut debris.disturbances.doubtful);
        batch.sort_unstable();
        batch.dedup();
    }
    let mut search = std::mem::take(&mut debris.scratch.search);
    for id in batch.drain(..batch.len().min(CHECKED_PER_STEP)) {
        let Some(island) = debris.islands.get(id) else { continue };
        if island.pool.is_some() {
            let is_still = island.timer.is_resting(world.now);
            let hooked = if is_still { search.hooked_with(debris, world, physics, id) } else { &[] };
            debris.disturbances.thawing.extend(hooked);
            continue;
        }
        let ground = support_contacts::probe_ground(debris, &world.colliders, physics, id);
        let falling = match ground {
            Ground::Nothing => &[id][..],
            // A body that has lost its support can hang on the rubble that lies on it, and would then never move.
            Ground::Restless | Ground::Firm => search.floating_with(debris, world, physics, id),
        };
        debris.disturbances.thawing.extend(falling);
        debris.disturbances.doubtful.extend((ground == Ground::Restless).then_some(id));
    }
    search.forget_grounded();
    debris.scratch.search = search;
    debris.disturbances.batch = batch;
}
