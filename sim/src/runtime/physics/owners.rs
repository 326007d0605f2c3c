//! Which colliders are ours, kept here because `user_data` is the game's.

use crate::data::design::Physical;
use crate::data::geometry::PlacedShape;
use crate::data::id::{ChunkId, Span};
use crate::data::memory::Allocation;
use crate::rules::building::{BuildingId, Group, Holder};
use rapier3d::prelude::*;
use slotmap::SecondaryMap;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Owner {
    pub group: Group,
    /// The chunks that it stands for. Empty for a fragment.
    pub chunks: Span<ChunkId>,
}

#[derive(Clone, Copy)]
enum Entry {
    Pieces(Owner),
    /// Merged rubble or a proxy, which takes no damage.
    Rubble(BuildingId),
}

#[derive(Clone, Default)]
pub(crate) struct Owners {
    /// By the collider's index.
    entries: Vec<Option<(ColliderHandle, Entry)>>,
    /// Of what stands, and of debris.
    groups: SecondaryMap<BuildingId, [InteractionGroups; 2]>,
}

impl Owners {
    pub fn set_groups(&mut self, building: BuildingId, groups: [InteractionGroups; 2]) {
        self.groups.insert(building, groups);
    }

    pub fn groups(&self, Group { building, holder }: Group) -> InteractionGroups {
        self.groups.get(building).map_or(InteractionGroups::all(), |both| both[usize::from(holder != Holder::Standing)])
    }

    /// Adds a weightless collider: mass is baked, and set on the body. With a density of zero rapier would still
    /// integrate the shape.
    pub fn insert(
        &mut self,
        physics: &mut super::Physics,
        (pose, shape): PlacedShape,
        material: &Physical,
        body: Option<RigidBodyHandle>,
        owner: Owner,
    ) -> ColliderHandle {
        let _reason = Allocation::Rapier.begin();
        let collider = ColliderBuilder::new(shape)
            .position(pose)
            .mass_properties(MassProperties::default())
            .collision_groups(self.groups(owner.group))
            .friction(material.friction)
            .restitution(material.restitution)
            .active_collision_types(ActiveCollisionTypes::default() | ActiveCollisionTypes::KINEMATIC_FIXED);
        let handle = match body {
            Some(body) => physics.colliders.insert_with_parent(collider, body, physics.bodies),
            None => physics.colliders.insert(collider),
        };
        self.record(handle, Entry::Pieces(owner))
    }

    pub fn insert_rubble(
        &mut self,
        physics: &mut super::Physics,
        building: BuildingId,
        collider: ColliderBuilder,
    ) -> ColliderHandle {
        let groups = self.groups(Group { building, holder: Holder::Dust });
        self.record(physics.colliders.insert(collider.density(0.0).collision_groups(groups)), Entry::Rubble(building))
    }

    fn record(&mut self, handle: ColliderHandle, entry: Entry) -> ColliderHandle {
        let index = handle.into_raw_parts().0 as usize;
        if self.entries.len() <= index {
            self.entries.resize(index + 1, None);
        }
        self.entries[index] = Some((handle, entry));
        handle
    }

    /// Handles are generational, so the entry of a removed collider never matches a live one.
    fn entry(&self, collider: ColliderHandle) -> Option<Entry> {
        let &(handle, entry) = self.entries.get(collider.into_raw_parts().0 as usize)?.as_ref()?;
        (handle == collider).then_some(entry)
    }

    /// The pieces that a collider stands for.
    pub fn get(&self, collider: ColliderHandle) -> Option<Owner> {
        if let Entry::Pieces(owner) = self.entry(collider)? { Some(owner) } else { None }
    }

    pub fn building(&self, collider: ColliderHandle) -> Option<BuildingId> {
        let (Entry::Pieces(Owner { group: Group { building, .. }, .. }) | Entry::Rubble(building)) =
            self.entry(collider)?;
        Some(building)
    }

    pub fn is_ours(&self, collider: ColliderHandle) -> bool {
        self.building(collider).is_some()
    }
}
