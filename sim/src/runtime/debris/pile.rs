//! Each building's rubble, and the one static collider that it merges into.

use super::{Debris, DebrisState, Island, IslandId, Leaving, Trigger, island};
use crate::data::geometry::PlacedShape;
use crate::data::math::{Aabb, Vec3, around};
use crate::data::memory::{self, Allocation, List};
use crate::rules::building::BuildingId;
use crate::runtime::physics::Physics;
use crate::runtime::site::Site;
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
    lands: u64,
    added: Vec<(IslandId, PlacedShape)>,
    build: Arc<Build>,
}

#[derive(Clone)]
pub(super) struct Pile {
    building: BuildingId,
    /// Every island of the building that has no body from a pool.
    pub members: List<IslandId>,
    /// Around all that have ever been members.
    bounds: Aabb,
    /// Those that wait to merge, or are merging.
    pub joining: List<IslandId>,
    merge: Option<Merge>,
    next_merge: u64,
    shapes: Vec<(IslandId, PlacedShape)>,
    collider: Option<ColliderHandle>,
    /// The collider still has shapes of islands that have left.
    is_stale: bool,
}

#[derive(Clone, Default)]
pub(super) struct Piles {
    piles: List<Pile>,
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
                members: List::new(),
                bounds: Aabb::new_invalid(),
                joining: List::new(),
                merge: None,
                next_merge: 0,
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

    /// The islands of a building's merged collider that come within `radius` of a point.
    pub fn merged_at(&self, building: BuildingId, physics: &Physics, point: Vec3, radius: f32) -> List<IslandId> {
        let Some(pile) = self.get(building) else { return List::new() };
        let compound = pile.collider.and_then(|collider| physics.colliders.get(collider)?.shape().as_compound());
        let bounds = around(point, radius);
        let near = compound.into_iter().flat_map(|compound| compound.bvh().intersect_aabb(&bounds));
        let shapes = near.filter_map(|index| pile.shapes.get(index as usize));
        shapes
            .filter(|(_, (pose, shape))| shape.distance_to_point(pose, point, true) <= radius)
            .map(|&(id, _)| id)
            .collect()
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
        pile.members.remove_item(&id);
        pile.joining.remove_item(&id);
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

/// Some of the islands in piles whose bodies the game has removed. It comes to all of them in turn.
pub(super) fn audit(debris: &mut Debris, physics: &Physics) -> List<IslandId> {
    let with_bodies = [DebrisState::Frozen, DebrisState::Disabled, DebrisState::Proxy];
    if with_bodies.iter().all(|&state| debris.counts[state as usize] == 0) {
        return List::new();
    }
    let (pile, first) = debris.piles.audited;
    let members = debris.piles.piles.get(pile).and_then(|pile| pile.members.get(first..)).unwrap_or_default();
    let is_lost = |id: &IslandId| debris.islands[*id].body.is_some_and(|body| !physics.bodies.contains(body));
    let lost = members.iter().take(AUDITED_PER_STEP).copied().filter(is_lost).collect();
    let next_pile = ((pile + 1) % debris.piles.piles.len().max(1), 0);
    debris.piles.audited = if members.len() > AUDITED_PER_STEP { (pile, first + AUDITED_PER_STEP) } else { next_pile };
    lost
}

/// Starts merges, lands those that are due, and takes what has left out of the colliders.
pub(super) fn merge(site: &mut Site, physics: &mut Physics) {
    for place in 0..site.debris.piles.piles.len() {
        let (islands, pile) = (&site.debris.islands, &mut site.debris.piles.piles[place]);
        if !pile.is_stale && pile.joining.is_empty() {
            continue;
        }
        let _reason = Allocation::MergingRubble.begin();
        if std::mem::take(&mut pile.is_stale) {
            pile.shapes.retain(|(id, _)| islands.get(*id).is_some_and(|island| island.state == DebrisState::Merged));
            let shapes: Vec<PlacedShape> = pile.shapes.iter().map(|(_, shape)| shape.clone()).collect();
            let compound = (!shapes.is_empty()).then(|| SharedShape::compound(shapes));
            set_collider(site, physics, place, compound);
        } else if let Some(merge) = pile.merge.take_if(|merge| merge.lands <= site.step) {
            land(site, physics, place, merge);
        } else if pile.merge.is_none() && site.step >= pile.next_merge {
            start(site, physics, place);
        }
    }
}

fn start(site: &mut Site, physics: &Physics, place: usize) {
    let (islands, pile) = (&mut site.debris.islands, &mut site.debris.piles.piles[place]);
    // Rubble is what makes islands grow in number, so this is the time to find room for more.
    islands.reserve(site.buildings[pile.building].archetype.chunks().len());
    memory::top_up();
    pile.joining.sort_and_dedup();
    let mut added = Vec::new();
    for &id in &pile.joining {
        let handles = physics.body(islands[id].body).map_or(&[][..], |body| body.colliders());
        let colliders = handles.iter().filter_map(|&handle| physics.colliders.get(handle));
        added.extend(colliders.map(|collider| (id, (*collider.position(), collider.shared_shape().clone()))));
    }
    pile.next_merge = site.step + physics.steps_in(MERGE_SECS + PAUSE_SECS);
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
    pile.merge = Some(Merge { lands: site.step + physics.steps_in(MERGE_SECS), added, build });
}

fn land(site: &mut Site, physics: &mut Physics, place: usize, merge: Merge) {
    let mut joined: List<IslandId> = merge.added.iter().map(|(id, _)| *id).collect();
    joined.sort_and_dedup();
    let pile = &mut site.debris.piles.piles[place];
    pile.joining.retain(|id| joined.binary_search(id).is_err());
    pile.shapes.extend(merge.added);
    set_collider(site, physics, place, Some(merge.build.compound().clone()));
    for id in joined {
        site.debris.leaving.extend(site.debris.islands[id].body.take().map(Leaving::Body));
        island::enter(site, id, DebrisState::Merged, Trigger::Timer);
    }
}

fn set_collider(site: &mut Site, physics: &mut Physics, place: usize, compound: Option<SharedShape>) {
    let piles = &mut site.debris.piles;
    let pile = &mut piles.piles[place];
    piles.colliders -= u32::from(pile.collider.is_some());
    let Some(compound) = compound else {
        return pile.collider.take().into_iter().for_each(|collider| physics.remove_collider(collider));
    };
    piles.colliders += 1;
    if let Some(collider) = pile.collider.and_then(|handle| physics.colliders.get_mut(handle)) {
        return collider.set_shape(compound);
    }
    let material = site.buildings[pile.building].material(site.debris.islands[pile.shapes[0].0].pieces[0]);
    let collider = ColliderBuilder::new(compound).friction(material.friction).restitution(material.restitution);
    pile.collider = Some(site.owners.insert_rubble(physics, pile.building, collider));
}
