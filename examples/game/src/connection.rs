//! A player's connection to the game's server.

use super::intent::{GAME_PROTOCOL, Intent};
use super::play::{Controls, Game};
use renet::{ConnectionConfig, DefaultChannel, RenetClient};
use renet_netcode::{ClientAuthentication, NetcodeClientTransport};
use std::error::Error;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::{Duration, SystemTime};
use topple_sim::net::Client;
use topple_sim::{Instigator, STEP_SECS};

/// The server hears where a player is at every this many steps, and at once when they attack.
const STEPS_BETWEEN_REPORTS: u64 = 10;

pub struct Connection {
    network: RenetClient,
    transport: NetcodeClientTransport,
}

impl Connection {
    /// From now on the game's world follows the server's.
    pub fn open(game: &mut Game, server_addr: SocketAddr) -> Result<Self, Box<dyn Error>> {
        let now = SystemTime::UNIX_EPOCH.elapsed()?;
        let client_id = now.as_micros() as u64;
        let who =
            ClientAuthentication::Unsecure { server_addr, client_id, user_data: None, protocol_id: GAME_PROTOCOL };
        let any: IpAddr =
            if server_addr.is_ipv4() { Ipv4Addr::UNSPECIFIED.into() } else { Ipv6Addr::UNSPECIFIED.into() };
        let transport = NetcodeClientTransport::new(now, who, UdpSocket::bind((any, 0))?)?;
        game.client = Some(Client::new(&mut game.destruction));
        game.player = Instigator(client_id);
        Ok(Self { network: RenetClient::new(ConnectionConfig::default()), transport })
    }

    /// Takes one step of the game, between hearing from the server and answering it.
    pub fn step(&mut self, game: &mut Game, controls: Controls) -> Result<(), Box<dyn Error>> {
        self.network.update(Duration::from_secs_f32(STEP_SECS));
        self.transport.update(Duration::from_secs_f32(STEP_SECS), &mut self.network)?;
        while let Some(packet) = self.network.receive_message(DefaultChannel::Unreliable) {
            game.client.iter_mut().try_for_each(|client| client.receive(&packet))?;
        }
        let is_due =
            controls.shoots || controls.charges || game.destruction.steps().is_multiple_of(STEPS_BETWEEN_REPORTS);
        if is_due && self.network.is_connected() {
            self.network.send_message(DefaultChannel::ReliableOrdered, Intent { at: game.at, controls }.to_bytes());
        }
        game.step(controls)?;
        if let Some(answer) = game.client.as_ref().and_then(Client::packet) {
            self.network.send_message(DefaultChannel::Unreliable, answer.to_vec());
        }
        Ok(self.transport.send_packets(&mut self.network)?)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.transport.disconnect();
    }
}
