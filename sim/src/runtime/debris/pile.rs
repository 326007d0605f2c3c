//! Each building's rubble, and the one static collider that it merges into.

use super::island::Island;
use super::{Debris, Leaving, dropping, ground, island, overlap, remove_first, rest};
use crate::data::geometry::PlacedShape;
use crate::data::id::{BuildingId, IslandId};
use crate::data::math::{Aabb, Vec3};
use crate::data::memory::Allocation;
use crate::data::state::{DebrisState, Trigger};
use crate::data::time::Time;
use crate::rules::building::Buildings;
use crate::runtime::colliders::Colliders;
use crate::runtime::physics::Physics;
use crate::runtime::world::World;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, SharedShape};
use std::sync::{Arc, OnceLock};

/// A merge lands this many seconds after it starts, however fast the machine, and the next starts this much later.
const MERGE_SECS: f32 = 0.1;
const PAUSE_SECS: f32 = 0.5;
/// Fewer shapes than this are not worth a thread.
const SHAPES_FOR_A_THREAD: usize = 64;
/// How many bodies in piles are looked for in a step, in case the game has removed them.
const AUDITED_PER_STEP: usize = 32;

/// Whichever thread asks first builds the compound.
struct Build {
    shapes: Vec<PlacedShape>,
    compound: OnceLock<SharedShape>,
}

impl Build {
    fn compound(&self) -> &SharedShape {
        self.compound.get_or_init(|| SharedShape::compound(self.shapes.clone()))
    }
}

#[derive(Clone)]
struct Merge {
    lands: Time,
    added: Vec<(IslandId, PlacedShape)>,
    build: Arc<Build>,
}

#[derive(Clone)]
pub struct Pile {
    building: BuildingId,
    /// Every island of the building that has no body from a pool.
    pub members: Vec<IslandId>,
    /// The box around all that have ever been members.
    bounds: Aabb,
    /// The members that wait to merge, or are merging.
    pub joining: Vec<IslandId>,
    merge: Option<Merge>,
    next_merge: Time,
    shapes: Vec<(IslandId, PlacedShape)>,
    collider: Option<ColliderHandle>,
    /// The collider still has shapes of islands that have left.
    is_stale: bool,
}

#[derive(Clone, Default)]
pub struct Piles {
    piles: Vec<Pile>,
    pub colliders: u32,
    /// The pile and the member that the audit has come to.
    audited: (usize, usize),
}

impl Piles {
    fn get(&self, building: BuildingId) -> Option<&Pile> {
        self.piles.iter().find(|pile| pile.building == building)
    }

    pub fn of(&mut self, building: BuildingId) -> &mut Pile {
        let place = self.piles.iter().position(|pile| pile.building == building).unwrap_or_else(|| {
            self.piles.push(Pile {
                building,
                members: Vec::new(),
                bounds: Aabb::new_invalid(),
                joining: Vec::new(),
                merge: None,
                next_merge: Time::default(),
                shapes: Vec::new(),
                collider: None,
                is_stale: false,
            });
            self.piles.len() - 1
        });
        &mut self.piles[place]
    }

    pub fn members(&self, building: BuildingId) -> &[IslandId] {
        self.get(building).map_or(&[], |pile| &pile.members)
    }

    pub fn collider(&self, building: BuildingId) -> Option<ColliderHandle> {
        self.get(building)?.collider
    }

    /// The islands of a building's merged collider that come within `radius` of a point. `bounds` hold that ball.
    pub fn merged_at<'a>(
        &'a self,
        building: BuildingId,
        physics: &'a Physics,
        bounds: &'a Aabb,
        point: Vec3,
        radius: f32,
    ) -> impl Iterator<Item = IslandId> {
        let pile = self.get(building);
        let compound = pile.and_then(|pile| physics.colliders.get(pile.collider?)?.shape().as_compound());
        let near = compound.into_iter().flat_map(|compound| compound.bvh().intersect_aabb(bounds));
        let shapes = near.filter_map(move |index| pile?.shapes.get(index as usize));
        shapes.filter(move |(_, (pose, shape))| shape.distance_to_point(pose, point, true) <= radius).map(|&(id, _)| id)
    }

    /// The members of the piles that reach into `bounds`.
    pub fn near<'a>(&'a self, bounds: &'a Aabb) -> impl Iterator<Item = IslandId> + 'a {
        self.piles.iter().filter(|pile| pile.bounds.intersects(bounds)).flat_map(|pile| pile.members.iter().copied())
    }

    pub fn add(&mut self, id: IslandId, island: &Island) {
        self.of(island.building).members.push(id);
        self.reach(island.building, &island.bounds());
    }

    pub fn reach(&mut self, building: BuildingId, bounds: &Aabb) {
        self.of(building).bounds.merge(bounds);
    }

    pub fn remove(&mut self, id: IslandId, island: &Island) {
        let pile = self.of(island.building);
        remove_first(&mut pile.members, id);
        remove_first(&mut pile.joining, id);
        let was_merged = island.state == DebrisState::Merged;
        pile.merge.take_if(|merge| was_merged || merge.added.iter().any(|(added, _)| *added == id));
        pile.is_stale |= was_merged;
    }

    pub fn call_off_merge(&mut self, building: BuildingId) {
        if let Some(pile) = self.piles.iter_mut().find(|pile| pile.building == building) {
            pile.joining.clear();
            pile.merge = None;
        }
    }

    pub fn forget(&mut self, building: BuildingId, physics: &mut Physics) {
        if let Some(collider) = self.collider(building) {
            physics.remove_collider(collider);
            self.colliders -= 1;
        }
        self.piles.retain(|pile| pile.building != building);
    }
}

/// Adds to `lost` some of the islands in piles whose bodies the game has removed. It comes to all of them in turn.
pub fn audit(debris: &mut Debris, physics: &Physics, lost: &mut Vec<IslandId>) {
    let with_bodies = [DebrisState::Frozen, DebrisState::Disabled, DebrisState::Proxy];
    if with_bodies.iter().all(|&state| debris.counts[state as usize] == 0) {
        return;
    }
    let (pile, first) = debris.piles.audited;
    let members = debris.piles.piles.get(pile).and_then(|pile| pile.members.get(first..)).unwrap_or_default();
    let is_lost = |id: &IslandId| debris.islands[*id].body.is_some_and(|body| !physics.bodies.contains(body));
    lost.extend(members.iter().take(AUDITED_PER_STEP).copied().filter(is_lost));
    let next_pile = ((pile + 1) % debris.piles.piles.len().max(1), 0);
    debris.piles.audited = if members.len() > AUDITED_PER_STEP { (pile, first + AUDITED_PER_STEP) } else { next_pile };
}

/// Starts merges, lands those that are due, and takes what has left out of the colliders.
pub fn merge(debris: &mut Debris, world: &mut World, physics: &mut Physics) {
    for place in 0..debris.piles.piles.len() {
        let (islands, pile) = (&debris.islands, &mut debris.piles.piles[place]);
        if !pile.is_stale && pile.joining.is_empty() {
            continue;
        }
        let _allocating = Allocation::MergingRubble.begin();
        if std::mem::take(&mut pile.is_stale) {
            pile.shapes.retain(|(id, _)| islands.get(*id).is_some_and(|island| island.state == DebrisState::Merged));
            let shapes: Vec<PlacedShape> = pile.shapes.iter().map(|(_, shape)| shape.clone()).collect();
            let compound = (!shapes.is_empty()).then(|| SharedShape::compound(shapes));
            set_collider(debris, &world.buildings, &mut world.colliders, physics, place, compound);
        } else if let Some(merge) = pile.merge.take_if(|merge| merge.lands <= world.now) {
            land(debris, world, physics, place, merge);
        } else if pile.merge.is_none() && world.now >= pile.next_merge {
            start(debris, world.now, physics, place);
        }
    }
}

fn start(debris: &mut Debris, now: Time, physics: &Physics, place: usize) {
    let (islands, pile) = (&debris.islands, &mut debris.piles.piles[place]);
    pile.joining.sort_unstable();
    pile.joining.dedup();
    let mut added = Vec::new();
    for &id in &pile.joining {
        let handles = physics.body(islands[id].body).map_or(&[][..], |body| body.colliders());
        let colliders = handles.iter().filter_map(|&handle| physics.colliders.get(handle));
        added.extend(colliders.map(|collider| (id, (*collider.position(), collider.shared_shape().clone()))));
    }
    pile.next_merge = now.after(MERGE_SECS + PAUSE_SECS);
    if added.is_empty() {
        return;
    }
    let shapes = pile.shapes.iter().chain(&added).map(|(_, shape)| shape.clone()).collect();
    let build = Arc::new(Build { shapes, compound: OnceLock::new() });
    if build.shapes.len() >= SHAPES_FOR_A_THREAD {
        let build = build.clone();
        // Where no thread can be had, the step that it lands on builds it.
        drop(std::thread::Builder::new().name("topple rubble".into()).spawn(move || _ = build.compound()));
    }
    pile.merge = Some(Merge { lands: now.after(MERGE_SECS), added, build });
}

fn land(debris: &mut Debris, world: &mut World, physics: &mut Physics, place: usize, merge: Merge) {
    let mut joined: Vec<IslandId> = merge.added.iter().map(|(id, _)| *id).collect();
    joined.sort_unstable();
    joined.dedup();
    let pile = &mut debris.piles.piles[place];
    pile.joining.retain(|id| joined.binary_search(id).is_err());
    pile.shapes.extend(merge.added);
    // The new shape wakes all that sleeps within the pile's bounds, and so would every later merge.
    for pair in pile.collider.into_iter().flat_map(|collider| physics.narrow_phase.contact_pairs_with(collider)) {
        for collider in [pair.collider1, pair.collider2] {
            let Some(sleeper) = ground::island_id_of(debris, &world.colliders, collider) else { continue };
            rest::freeze_sleeper_early(debris, world, sleeper);
        }
    }
    set_collider(debris, &world.buildings, &mut world.colliders, physics, place, Some(merge.build.compound().clone()));
    for id in joined {
        debris.leaving.extend(debris.islands[id].body.take().map(Leaving::Body));
        island::enter(debris, &world.buildings, &mut world.report, id, DebrisState::Merged, Trigger::Timer);
        // A shard may have slid into it while it waited to merge.
        while let Some(caught) = overlap::live_shard_in(debris, &world.buildings, id) {
            dropping::begin(debris, world, physics, caught, Trigger::Touched);
        }
    }
}

fn set_collider(
    debris: &mut Debris,
    buildings: &Buildings,
    colliders: &mut Colliders,
    physics: &mut Physics,
    place: usize,
    compound: Option<SharedShape>,
) {
    let piles = &mut debris.piles;
    let pile = &mut piles.piles[place];
    piles.colliders -= u32::from(pile.collider.is_some());
    let Some(compound) = compound else {
        return pile.collider.take().into_iter().for_each(|collider| physics.remove_collider(collider));
    };
    piles.colliders += 1;
    if let Some(collider) = pile.collider.and_then(|handle| physics.colliders.get_mut(handle)) {
        return collider.set_shape(compound);
    }
    let material = buildings[pile.building].material(debris.islands[pile.shapes[0].0].pieces[0]);
    let collider = ColliderBuilder::new(compound).friction(material.friction).restitution(material.restitution);
    pile.collider = Some(colliders.insert_rubble(physics, pile.building, collider));
}
