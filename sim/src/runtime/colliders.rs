//! Knows which colliders are ours, and what each stands for. That is kept here because `user_data` is the game's.

use crate::data::archetype::Covered;
use crate::data::design::Physical;
use crate::data::geometry::PlacedShape;
use crate::data::id::{BuildingId, ChunkId, Table};
use crate::data::math::{Vec3, around};
use crate::data::memory::Allocation;
use crate::rules::building::state::Holder;
use crate::rules::building::{Group, Instance};
use crate::runtime::physics::Physics;
use crate::runtime::physics::slots::Slots;
use rapier3d::prelude::*;
use slotmap::SecondaryMap;

/// Among this many chunks, trying each is quicker than asking the archetype's tree.
const FEW_CHUNKS: usize = 24;

#[derive(Clone, Debug)]
pub struct Owner {
    pub group: Group,
    /// The chunks that it stands for. A fragment has none.
    pub chunks: Covered,
}

impl Owner {
    /// The chunk, of those that the collider stands for, that is nearest a point in the building's space.
    pub fn chunk_at(&self, instance: &Instance, at: Vec3) -> Option<ChunkId> {
        let archetype = &instance.archetype;
        match self.chunks.len() {
            0 | 1 => self.chunks.iter().next(),
            2..=FEW_CHUNKS => archetype.nearest(self.chunks.iter(), at),
            _ => {
                archetype.nearest(archetype.chunks_near(&around(at, 0.15)).filter(|&own| self.chunks.contains(own)), at)
            }
        }
    }
}

#[derive(Clone)]
enum Entry {
    Pieces(Owner),
    /// Merged rubble or a proxy, which takes no damage.
    Rubble(BuildingId),
}

/// The fixed colliders of one building.
#[derive(Clone, Default)]
pub struct Standing {
    /// The one collider that it has until it is active.
    pub intact: Option<ColliderHandle>,
    /// After that, the collider of each chunk that stands. Neighbours often share one.
    pub by_chunk: Table<ChunkId, Option<ColliderHandle>>,
}

impl Standing {
    /// Each collider, with a chunk that it stands for. A shared one comes once for each of its chunks.
    pub fn iter(&self) -> impl Iterator<Item = (ColliderHandle, ChunkId)> {
        let fine = self.by_chunk.entries().filter_map(|(chunk, collider)| Some(((*collider)?, chunk)));
        self.intact.map(|collider| (collider, ChunkId(0))).into_iter().chain(fine)
    }
}

/// What we put in rapier's `user_data`. It is zero unless the game has asked for its own numbers.
#[derive(Clone, Default)]
pub struct UserData {
    pub of_buildings: SecondaryMap<BuildingId, u64>,
    pub fallback: Option<u64>,
}

impl UserData {
    pub fn of(&self, building: Option<BuildingId>) -> u128 {
        let Some(fallback) = self.fallback else { return 0 };
        let own = building.and_then(|building| self.of_buildings.get(building).copied());
        own.filter(|&own| own != 0).unwrap_or(fallback).into()
    }
}

#[derive(Clone, Default)]
pub struct Colliders {
    pub standing: SecondaryMap<BuildingId, Standing>,
    /// The colliders that were added since rapier last stepped, which its queries do not know yet.
    pub unindexed: Vec<ColliderHandle>,
    /// They follow a server's. Nothing is damaged by what they touch, so they need no contacts with each other.
    pub are_replicas: bool,
    /// The entries are listed by the collider's index.
    entries: Vec<Option<(ColliderHandle, Entry)>>,
    /// The collision groups of each building's standing pieces, and those of its debris.
    groups: SecondaryMap<BuildingId, [InteractionGroups; 2]>,
    pub user_data: UserData,
    pub slots: Slots,
}

impl Colliders {
    pub fn add_building(&mut self, building: BuildingId, groups: [InteractionGroups; 2]) {
        self.standing.insert(building, Standing::default());
        self.groups.insert(building, groups);
    }

    pub fn groups(&self, Group { building, holder }: Group) -> InteractionGroups {
        self.groups.get(building).map_or(InteractionGroups::all(), |both| both[usize::from(holder != Holder::Standing)])
    }

    pub fn debris_groups(&self, building: BuildingId) -> InteractionGroups {
        self.groups(Group { building, holder: Holder::Dust })
    }

    /// Adds a weightless collider: mass is baked, and set on the body. With a density of zero rapier would still
    /// integrate the shape.
    pub fn insert(
        &mut self,
        physics: &mut Physics,
        (pose, shape): PlacedShape,
        material: &Physical,
        body: Option<RigidBodyHandle>,
        owner: Owner,
    ) -> ColliderHandle {
        let _allocating = Allocation::Rapier.begin();
        let also_meets =
            if self.are_replicas { ActiveCollisionTypes::empty() } else { ActiveCollisionTypes::KINEMATIC_FIXED };
        let collider = ColliderBuilder::new(shape)
            .position(pose)
            .mass_properties(MassProperties::default())
            .collision_groups(self.groups(owner.group))
            .user_data(self.user_data.of(Some(owner.group.building)))
            .friction(material.friction)
            .restitution(material.restitution)
            .active_collision_types(ActiveCollisionTypes::default() | also_meets);
        let handle = self.slots.insert(physics, collider.build(), body);
        self.record(handle, Entry::Pieces(owner))
    }

    /// Swaps a body's collider for a copy, which has no contacts yet.
    pub fn renew(&mut self, physics: &mut Physics, handle: ColliderHandle) {
        let Some((entry, old)) = self.entry(handle).zip(physics.colliders.get(handle)) else { return };
        let (entry, copy) = (entry.clone(), old.clone());
        let Some(body) = copy.parent() else { return };
        physics.remove_collider(handle);
        let handle = self.slots.insert(physics, copy, Some(body));
        self.record(handle, entry);
    }

    pub fn insert_rubble(
        &mut self,
        physics: &mut Physics,
        building: BuildingId,
        collider: ColliderBuilder,
    ) -> ColliderHandle {
        let groups = self.debris_groups(building);
        let collider = collider.user_data(self.user_data.of(Some(building)));
        let handle = self.slots.insert(physics, collider.density(0.0).collision_groups(groups).build(), None);
        self.record(handle, Entry::Rubble(building))
    }

    fn record(&mut self, handle: ColliderHandle, entry: Entry) -> ColliderHandle {
        let index = handle.into_raw_parts().0 as usize;
        if self.entries.len() <= index {
            self.entries.resize(index + 1, None);
        }
        self.entries[index] = Some((handle, entry));
        Allocation::Rapier.during(|| self.unindexed.push(handle));
        handle
    }

    /// Handles are generational, so the entry of a removed collider never matches a live one.
    fn entry(&self, collider: ColliderHandle) -> Option<&Entry> {
        let (handle, entry) = self.entries.get(collider.into_raw_parts().0 as usize)?.as_ref()?;
        (*handle == collider).then_some(entry)
    }

    /// The pieces that a collider stands for.
    pub fn get(&self, collider: ColliderHandle) -> Option<&Owner> {
        if let Entry::Pieces(owner) = self.entry(collider)? { Some(owner) } else { None }
    }

    pub fn get_mut(&mut self, collider: ColliderHandle) -> Option<&mut Owner> {
        match self.entries.get_mut(collider.into_raw_parts().0 as usize)? {
            Some((handle, Entry::Pieces(owner))) if *handle == collider => Some(owner),
            _ => None,
        }
    }

    pub fn building(&self, collider: ColliderHandle) -> Option<BuildingId> {
        let (Entry::Pieces(Owner { group: Group { building, .. }, .. }) | Entry::Rubble(building)) =
            self.entry(collider)?;
        Some(*building)
    }

    pub fn is_ours(&self, collider: ColliderHandle) -> bool {
        self.building(collider).is_some()
    }
}
