//! What the plugin tells the game.

use crate::topple::Topple;
use bevy::prelude::*;
use topple_sim::design::Invalid;
use topple_sim::net::NetError;
use topple_sim::rapier3d::prelude::RigidBodySet;

/// Something that happened in a step.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ToppleEvent {
    /// The building that it happened to. For `Resisted`, this is the kinematic body.
    pub entity: Option<Entity>,
    /// What happened.
    pub event: topple_sim::Event,
}

impl ToppleEvent {
    pub(crate) fn new(event: topple_sim::Event, topple: &Topple, bodies: &RigidBodySet) -> Self {
        let entity = match event {
            topple_sim::Event::Resisted { body, .. } => {
                bodies.get(body).and_then(|body| Entity::try_from_bits(body.user_data as u64))
            }
            _ => event.building().and_then(|building| topple.entity_of(building)),
        };
        Self { entity, event }
    }
}

/// Something that the plugin could not do. Each is logged too.
#[derive(Message, Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ToppleError {
    /// A building or a scene could not be spawned or retuned.
    #[error("Topple refused the entity {entity}: {cause}")]
    Refused {
        /// The building or the scene.
        entity: Entity,
        /// What is wrong with it.
        cause: Invalid,
    },
    /// The server has sent what this client cannot follow.
    #[error(transparent)]
    CannotFollowServer(NetError),
    /// No schedule has `bevy_rapier3d`'s step, so nothing will be spawned.
    #[error(
        "Topple cannot find rapier's step: add `RapierPhysicsPlugin`, and if that has hooks, name them with \
         `TopplePlugin::with_hooks`"
    )]
    NoRapierStep,
}

impl ToppleError {
    pub(crate) fn logged(self) -> Self {
        error!("{self}");
        self
    }
}
