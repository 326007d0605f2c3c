//! Makes the simulation follow a server's.

use crate::messages::ToppleError;
use bevy::prelude::*;
use topple_sim::net::Client;
use topple_sim::{Destruction, Physics};

/// While the app has this resource, its buildings follow a server's. It derefs to the simulation's [`Client`], which
/// takes the server's packets and gives the answers.
///
/// Insert it once the level's buildings stand, so that they are matched with the server's and keep their entities.
#[derive(Resource, Deref, DerefMut)]
pub struct ToppleClient {
    #[deref]
    client: Client,
    has_failed: bool,
}

impl ToppleClient {
    /// Makes the [`Topple`](crate::Topple) resource a client's, for good.
    pub fn new(topple: &mut Destruction) -> Self {
        Self { client: Client::new(topple), has_failed: false }
    }

    /// Begins a step. The client gives an error again in every step, and this returns it only the first time.
    pub(crate) fn begin_step(&mut self, physics: Physics, destruction: &mut Destruction) -> Option<ToppleError> {
        let error = self.client.before_step(physics, destruction).err().filter(|_| !self.has_failed)?;
        self.has_failed = true;
        Some(ToppleError::CannotFollowServer(error))
    }
}
