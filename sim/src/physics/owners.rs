//! Which colliders are ours, kept here because `user_data` is the game's.

use crate::building::Group;
use crate::design::Physical;
use crate::geometry::PlacedShape;
use crate::id::{ChunkId, Span};
use rapier3d::prelude::*;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Owner {
    pub group: Group,
    /// The chunks that it stands for. Empty for a fragment.
    pub chunks: Span<ChunkId>,
}

#[derive(Clone, Default)]
pub(crate) struct Owners(Vec<Option<(ColliderHandle, Owner)>>);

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
        let index = handle.into_raw_parts().0 as usize;
        if self.0.len() <= index {
            self.0.resize(index + 1, None);
        }
        self.0[index] = Some((handle, owner));
        handle
    }

    /// Handles are generational, so the entry of a removed collider never matches a live one.
    pub fn get(&self, collider: ColliderHandle) -> Option<Owner> {
        let &(handle, owner) = self.0.get(collider.into_raw_parts().0 as usize)?.as_ref()?;
        (handle == collider).then_some(owner)
    }
}
