//! The resource that holds the simulation.

use bevy::prelude::*;
use topple_sim::{BuildingId, Destruction};

/// Every building, with its debris. It derefs to the simulation's [`Destruction`], so it queues damage, casts rays and
/// saves. The calls that change rapier's world also take [`TopplePhysics`](crate::TopplePhysics).
///
/// A building's `user_data` is the bits of its entity.
#[derive(Resource, Deref, DerefMut)]
pub struct Topple {
    #[deref]
    destruction: Destruction,
    unowned: Entity,
}

/// Marks the entity that `bevy_rapier3d` reports for shots, and for any building that has no entity of its own.
#[derive(Component)]
#[require(Name::new("Topple's unowned colliders"))]
pub struct Unowned;

impl Topple {
    pub(crate) fn new(destruction: Destruction, unowned: Entity) -> Self {
        let mut topple = Self { destruction, unowned };
        topple.name_entities_to_rapier();
        topple
    }

    /// Returns the entity of a building that an event or a ray names.
    pub fn entity_of(&self, building: BuildingId) -> Option<Entity> {
        Entity::try_from_bits(self.building(building)?.user_data())
    }

    /// `bevy_rapier3d` takes every `user_data` for an entity, and panics at a zero.
    pub(crate) fn name_entities_to_rapier(&mut self) {
        self.destruction.fill_user_data(self.unowned.to_bits());
    }
}
