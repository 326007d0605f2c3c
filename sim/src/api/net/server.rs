//! The side that does the damage, and tells each client what it needs to know of it.

use super::connection::{Connection, Sending};
use super::course::Millis;
use super::error::NetError;
use super::packet::Packet;
use super::roster::Roster;
use super::settings::ServerSettings;
use super::stream::framed;
use super::tracks::{Balls, Tracks};
use crate::api::destruction::Destruction;
use crate::data::design::Invalid;
use crate::data::math::Vec3;
use crate::data::time::Time;
use slotmap::SlotMap;

/// While the world is paused, each update counts for this many seconds, so that clients can still join.
const PAUSED_STEP_SECS: f32 = 1.0 / 60.0;

slotmap::new_key_type! {
    /// A client of a [`Server`]. After it is removed it names nothing, and is harmless.
    pub struct ClientId;
}

/// Replicates one world to any number of clients. It only reads that world, so it changes no hash.
#[derive(Clone)]
pub struct Server {
    pub(super) settings: ServerSettings,
    clients: SlotMap<ClientId, Connection>,
    roster: Roster,
    tracks: Tracks,
    balls: Balls,
    /// Its own clock, in seconds, which goes on while the world is paused.
    clock: f64,
    next_send: f64,
    /// The world's time and its count of steps, at the last update.
    world_time: Option<Time>,
    steps: Option<u64>,
}

impl Server {
    /// Makes a server with no clients. Fails if a setting is out of range.
    pub fn new(settings: ServerSettings) -> Result<Self, Invalid> {
        settings.validate()?;
        Ok(Self::with_valid(settings))
    }

    pub(super) fn with_valid(settings: ServerSettings) -> Self {
        let (clients, roster, tracks, balls) = Default::default();
        Self { settings, clients, roster, tracks, balls, clock: 0.0, next_send: 0.0, world_time: None, steps: None }
    }

    /// Adds a client, at any time. It is sent what it has missed.
    pub fn add_client(&mut self) -> ClientId {
        self.clients.insert(Connection::default())
    }

    /// Forgets a client, and returns whether there was one.
    pub fn remove_client(&mut self, client: ClientId) -> bool {
        self.clients.remove(client).is_some()
    }

    /// Returns whether a client has been added, and not removed.
    pub fn has_client(&self, client: ClientId) -> bool {
        self.clients.contains_key(client)
    }

    /// Says where a client looks from. What is near it comes first. With no viewer, all buildings count as near.
    pub fn set_viewer(&mut self, client: ClientId, viewer: Option<Vec3>) {
        if let Some(connection) = self.clients.get_mut(client) {
            connection.viewer = viewer.filter(|viewer| viewer.is_finite());
        }
    }

    /// Reads the step that has just ended, and makes the packets that are due. Call it after every step.
    pub fn update(&mut self, destruction: &Destruction) {
        let now = destruction.world().now;
        let passed = self.world_time.replace(now).map(|last| now.since(last)).filter(|&secs| secs > 0.0);
        let (step_secs, interval) =
            (f64::from(passed.unwrap_or(PAUSED_STEP_SECS)), f64::from(self.settings.sends_per_sec).recip());
        self.clock += step_secs;
        self.clients.values_mut().for_each(|connection| connection.packets.clear());
        if self.steps.replace(destruction.steps()) != self.steps {
            self.roster.note_events(destruction, &mut self.tracks);
        }
        // Without the margin, rounding would put a send off by a whole step now and then.
        let is_due = |next_send: f64, clock: f64| clock + 1e-5 >= next_send;
        if is_due(self.next_send, self.clock) {
            self.next_send = self.next_send.max(self.clock - step_secs / 2.0) + interval;
            self.gather(destruction);
        }
        // The clients take turns over the steps between two sends, so that no step pays for them all.
        let steps_left = ((self.next_send - self.clock - 1e-5) / step_secs).ceil().max(1.0);
        let waiting = self.clients.values().filter(|connection| connection.is_due).count();
        let served = self.clients.values_mut().filter(|connection| connection.is_due);
        for connection in served.take((waiting as f64 / steps_left).ceil() as usize) {
            connection.send(&self.settings, (self.clock * 1000.0) as Millis, &self.tracks);
        }
    }

    /// Finds what has changed, and queues it for each client.
    fn gather(&mut self, destruction: &Destruction) {
        self.tracks.now = (self.clock * 1000.0).round() as Millis;
        self.tracks.gravity = -destruction.world().gravity.y;
        self.tracks.moving.clear();
        self.roster.update(destruction, &mut self.tracks, self.settings.least_size);
        let ball_changes = self.balls.update(destruction, &mut self.tracks).map(|message| framed(&message));
        let mut may_make_state = true;
        let send =
            Sending { destruction, tracks: &self.tracks, balls: &self.balls, ball_changes, settings: &self.settings };
        for connection in self.clients.values_mut() {
            connection.queue(&send, &mut self.roster, &mut may_make_state);
        }
    }

    /// Returns the packets that the last update made for a client. Send each as an unreliable datagram.
    pub fn packets(&self, client: ClientId) -> impl Iterator<Item = &[u8]> {
        self.clients.get(client).into_iter().flat_map(|connection| &connection.packets).map(Vec::as_slice)
    }

    /// Takes in a packet from a client. One that is refused changes nothing.
    pub fn receive(&mut self, client: ClientId, packet: &[u8]) -> Result<(), NetError> {
        let link = &mut self.clients.get_mut(client).ok_or(NetError::NoSuchClient)?.link;
        match Packet::from_bytes(packet)? {
            Packet::Ack { newest, arrived } if link.has_sent(newest) => {
                link.acknowledge(newest, u64::from_le_bytes(arrived), (self.clock * 1000.0) as Millis, &self.tracks);
                Ok(())
            }
            _ => Err(NetError::Damaged),
        }
    }

    /// Returns how many bytes a client has been told of ruins that it had missed, by joining late or being far away.
    pub fn join_bytes(&self, client: ClientId) -> u64 {
        self.clients.get(client).map_or(0, |connection| connection.join_bytes)
    }

    /// Returns whether a client's last packets told it of ruins that it had missed, at the higher rate.
    pub fn is_joining(&self, client: ClientId) -> bool {
        self.clients.get(client).is_some_and(|connection| connection.is_joining)
    }

    /// Returns whether a client has acknowledged everything that it must have.
    pub fn is_up_to_date(&self, client: ClientId) -> bool {
        self.clients.get(client).is_some_and(|connection| connection.roster.is_some() && connection.link.is_idle())
    }
}
