//! The game's server, which has no window. It does all the damage, and `renet` carries Topple's packets.

use super::intent::{GAME_PROTOCOL, Intent};
use super::play::{attacks, eye_over};
use renet::{ConnectionConfig, DefaultChannel, RenetServer, ServerEvent};
use renet_netcode::{NetcodeServerTransport, ServerAuthentication, ServerConfig};
use std::collections::BTreeMap;
use std::error::Error;
use std::net::{SocketAddr, UdpSocket};
use std::path::Path;
use std::time::{Duration, SystemTime};
use topple_sim::math::Vec3;
use topple_sim::net::{ClientId, Server};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Instigator, RunOptions, Runner, STEP_SECS, Scene};

const MOST_PLAYERS: usize = 64;

struct Player {
    client: ClientId,
    eye: Option<Vec3>,
}

pub struct Host {
    world: PhysicsWorld,
    pub runner: Runner,
    replication: Server,
    network: RenetServer,
    transport: NetcodeServerTransport,
    players: BTreeMap<renet::ClientId, Player>,
}

impl Host {
    /// With a scenario, that is played beside whatever the players do.
    pub fn new(scene_file: &Path, scenario: Option<&str>, address: SocketAddr) -> Result<Self, Box<dyn Error>> {
        let (scene, mut world, mut options) = (Scene::read(scene_file)?, PhysicsWorld::new(), RunOptions::default());
        let named =
            |name: &str| scene.scenarios.get(&name.into()).cloned().ok_or(format!("there is no scenario `{name}`"));
        options.monitor = false;
        let runner = Runner::new(&mut world, &scene, &scenario.map(named).transpose()?.unwrap_or_default(), options)?;
        let socket = UdpSocket::bind(address)?;
        let config = ServerConfig {
            current_time: SystemTime::UNIX_EPOCH.elapsed()?,
            max_clients: MOST_PLAYERS,
            protocol_id: GAME_PROTOCOL,
            public_addresses: vec![socket.local_addr()?],
            authentication: ServerAuthentication::Unsecure,
        };
        Ok(Self {
            world,
            runner,
            replication: Server::new(Default::default())?,
            network: RenetServer::new(ConnectionConfig::default()),
            transport: NetcodeServerTransport::new(config, socket)?,
            players: BTreeMap::new(),
        })
    }

    pub fn addresses(&self) -> Vec<SocketAddr> {
        self.transport.addresses()
    }

    pub fn step(&mut self) -> Result<(), Box<dyn Error>> {
        self.network.update(Duration::from_secs_f32(STEP_SECS));
        self.transport.update(Duration::from_secs_f32(STEP_SECS), &mut self.network)?;
        while let Some(event) = self.network.get_event() {
            match event {
                ServerEvent::ClientConnected { client_id } => {
                    println!("Player {client_id} joins after {:.1} s.", self.runner.elapsed_secs());
                    self.players.insert(client_id, Player { client: self.replication.add_client(), eye: None });
                }
                ServerEvent::ClientDisconnected { client_id, reason } => {
                    println!("Player {client_id} leaves: {reason}.");
                    self.players.remove(&client_id).inspect(|player| _ = self.replication.remove_client(player.client));
                }
            }
        }
        for (&id, player) in &mut self.players {
            // Whatever a player sends that is refused changes nothing, so the game goes on.
            while let Some(packet) = self.network.receive_message(id, DefaultChannel::Unreliable) {
                _ = self.replication.receive(player.client, &packet);
            }
            while let Some(message) = self.network.receive_message(id, DefaultChannel::ReliableOrdered) {
                let Some(Intent { at, controls }) = Intent::from_bytes(&message) else { continue };
                player.eye = Some(eye_over(at));
                attacks(at, controls)
                    .for_each(|damage| _ = self.runner.destruction_mut().queue_by(damage, Instigator(id)));
            }
            self.replication.set_viewer(player.client, player.eye);
        }
        let eyes: Vec<Vec3> = self.players.values().filter_map(|player| player.eye).collect();
        self.runner.destruction_mut().set_viewers(&eyes);

        // The world waits for its first player, so that a scenario has somebody to see it.
        if !self.players.is_empty() || self.runner.destruction().steps() > 0 {
            self.runner.step(&mut self.world);
        }
        self.replication.update(self.runner.destruction());
        for (&id, player) in &self.players {
            for packet in self.replication.packets(player.client) {
                self.network.send_message(id, DefaultChannel::Unreliable, packet.to_vec());
            }
        }
        self.transport.send_packets(&mut self.network);
        Ok(())
    }
}
