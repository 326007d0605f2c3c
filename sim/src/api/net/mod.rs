//! Server-authoritative replication: the same holes and heaps on every player's screen.
//!
//! A [`Server`] reads the world that does the damage, and each [`Client`] makes another world follow it. They give and
//! take datagrams, which may be lost, late, repeated or out of order. Sockets are the game's.
//!
#![doc = crate::api::example!()]
//! let mut server = net::Server::new(Default::default())?;
//! let player = server.add_client();
//!
//! // On the player's machine:
//! let (mut their_world, mut theirs) = (PhysicsWorld::new(), Destruction::new(Settings::default())?);
//! let mut client = net::Client::new(&mut theirs);
//! client.add_archetype(archetype);
//!
//! destruction.queue(Blast::new(Vec3::new(0.0, 1.0, 0.0)))?;
//! for _ in 0..60 {
//!     run(&mut destruction, &mut world, 1);
//!     server.update(&destruction);
//!     server.packets(player).try_for_each(|packet| client.receive(packet))?;
//!
//!     client.before_step(&mut their_world, &mut theirs)?;
//!     their_world.step();
//!     theirs.after_step(&mut their_world);
//!     if let Some(packet) = client.packet() {
//!         server.receive(player, packet)?;
//!     }
//! }
//! assert!(theirs.buildings().all(|wall| wall.standing() < 0.99));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bits;
mod bodies;
mod buildings;
mod client;
mod connection;
mod course;
mod error;
mod events;
mod follower;
mod inbox;
mod ledger;
mod link;
mod message;
mod meter;
mod packet;
mod replica;
mod roster;
mod server;
mod settings;
mod stream;
mod tracks;
mod trial;

pub use client::Client;
pub use error::NetError;
pub use meter::{Bandwidth, Meter};
pub use packet::{MOST_PACKET_BYTES, PROTOCOL_VERSION};
pub use server::{ClientId, Server};
pub use settings::ServerSettings;
pub use trial::{Agreement, LinkConditions, Peer, Trial};
