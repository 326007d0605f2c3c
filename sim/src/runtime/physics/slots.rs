//! Keeps a new collider out of the slot of one that was removed since rapier last stepped.
//!
//! rapier 0.36 lists a collider's pairs by its slot. If another takes the slot first, the broad phase keeps the old
//! pairs for ever. So such slots are plugged with disabled colliders, which are gone before the game can see them.

use super::Physics;
use crate::data::math::Vec3;
use crate::data::memory::Allocation;
use rapier3d::prelude::{Collider, ColliderBuilder, ColliderHandle, InteractionGroups, RigidBodyHandle};

const FAR_AWAY: Vec3 = Vec3::new(0.0, -1e7, 0.0);

#[derive(Clone, Default)]
pub struct Slots {
    /// Outside a step nothing would take the plugs away, so none are made.
    are_guarded: bool,
    plugs: Vec<ColliderHandle>,
}

impl Slots {
    pub fn guard(&mut self) {
        self.are_guarded = true;
    }

    pub fn release(&mut self, physics: &mut Physics) {
        let _allocating = Allocation::Rapier.begin();
        self.are_guarded = false;
        self.plugs.drain(..).for_each(|plug| physics.remove_collider(plug));
    }

    pub fn insert(
        &mut self,
        physics: &mut Physics,
        collider: Collider,
        body: Option<RigidBodyHandle>,
    ) -> ColliderHandle {
        let _allocating = Allocation::Rapier.begin();
        if self.are_guarded {
            // A query can still reach it through the old collider's bounds, so it is made to match none.
            let plug = ColliderBuilder::new(collider.shared_shape().clone()).translation(FAR_AWAY);
            self.plug_stale(physics, &plug.enabled(false).sensor(true).collision_groups(InteractionGroups::none()));
        }
        match body {
            Some(body) => physics.colliders.insert_with_parent(collider, body, physics.bodies),
            None => physics.colliders.insert(collider),
        }
    }

    /// Fills free slots until the next one has no old pairs. rapier gives out the slot that was freed last.
    fn plug_stale(&mut self, physics: &mut Physics, plug: &ColliderBuilder) {
        loop {
            let handle = physics.colliders.insert(plug.build());
            if physics.narrow_phase.contact_pairs_with_unknown_gen(handle.into_raw_parts().0).next().is_none() {
                return physics.remove_collider(handle);
            }
            self.plugs.push(handle);
        }
    }
}
