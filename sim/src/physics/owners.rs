//! Which colliders are ours, kept here because `user_data` is the game's.

use crate::building::{BuildingId, Group};
use crate::design::Physical;
use crate::geometry::PlacedShape;
use crate::id::{ChunkId, Span};
use crate::memory::Allocation;
use rapier3d::prelude::*;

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
pub(crate) struct Owners(Vec<Option<(ColliderHandle, Entry)>>);

impl Owners {
    /// Adds a weightless collider: mass is baked, and set on the body.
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
            .density(0.0)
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
        self.record(physics.colliders.insert(collider.density(0.0)), Entry::Rubble(building))
    }

    fn record(&mut self, handle: ColliderHandle, entry: Entry) -> ColliderHandle {
        let index = handle.into_raw_parts().0 as usize;
        if self.0.len() <= index {
            self.0.resize(index + 1, None);
        }
        self.0[index] = Some((handle, entry));
        handle
    }

    /// Handles are generational, so the entry of a removed collider never matches a live one.
    fn entry(&self, collider: ColliderHandle) -> Option<Entry> {
        let &(handle, entry) = self.0.get(collider.into_raw_parts().0 as usize)?.as_ref()?;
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
