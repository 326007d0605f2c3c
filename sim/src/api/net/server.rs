//! The side that does the damage, and tells each client what it needs to know of it.

use super::course::Millis;
use super::error::NetError;
use super::link::Link;
use super::message::Message;
use super::packet::Packet;
use super::roster::Roster;
use super::settings::ServerSettings;
use super::stream::framed;
use super::tracks::{Balls, Track, Tracks};
use crate::api::destruction::Destruction;
use crate::data::design::Invalid;
use crate::data::id::BuildingId;
use crate::data::math::{Vec3, distance_to_bounds};
use crate::data::time::Time;
use slotmap::{SecondaryMap, SlotMap};
use std::collections::{BTreeMap, VecDeque};

/// A client that is this many bytes behind hears no more until it has caught up, and is then sent whole states.
const MOST_BACKLOG: usize = 1 << 20;
/// A client is given the next ruin that it has missed only when fewer bytes than this are still to arrive.
const MOST_JOINING_BACKLOG: usize = 1 << 16;
/// While the world is paused, each update counts for this many seconds, so that clients can still join.
const PAUSED_STEP_SECS: f32 = 1.0 / 60.0;
/// A building that a client follows is dropped only at this many times the view distance.
const LEAVING_FACTOR: f32 = 1.2;

slotmap::new_key_type! {
    /// A client of a [`Server`]. After it is removed it names nothing, and is harmless.
    pub struct ClientId;
}

/// What a client knows of a building.
#[derive(Clone, Copy)]
struct Interest {
    number: u32,
    tuning: u32,
    /// The epoch whose changes it is sent. With none, it needs the whole state first.
    follows: Option<u32>,
    /// It has been told of no damage.
    has_it_intact: bool,
}

#[derive(Clone, Default)]
struct Connection {
    link: Link,
    viewer: Option<Vec3>,
    buildings: BTreeMap<BuildingId, Interest>,
    /// The buildings whose changes it is sent, for a quick look.
    followed: SecondaryMap<BuildingId, ()>,
    /// The roster's revision that it has been told of, and the last tuning.
    roster: Option<u64>,
    tuning: u32,
    /// It has been told of the projectiles that there were when it joined.
    knows_balls: bool,
    /// Where each send's messages end in the stream, with its time, until they have been sent.
    marks: VecDeque<(u64, Millis)>,
    /// Everything up to this time has been sent.
    told_until: Option<Millis>,
    /// Where what it had missed ends in the stream.
    join_end: u64,
    join_bytes: u64,
    is_joining: bool,
    is_due: bool,
    packets: Vec<Vec<u8>>,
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
        let balls = self.balls.update(destruction, &mut self.tracks).map(|message| framed(&message));
        let mut may_make_state = true;
        for connection in self.clients.values_mut() {
            connection.is_due = true;
            let start = connection.link.stream.end();
            let since_joining = (start - connection.join_end) as usize;
            if connection.link.stream.backlog().min(since_joining) > MOST_BACKLOG {
                connection.fall_behind();
                continue;
            }
            connection.tell_roster(&self.roster);
            if std::mem::replace(&mut connection.knows_balls, true) {
                balls.iter().for_each(|bytes| connection.link.stream.push(bytes));
            } else {
                connection.link.stream.push(&framed(&self.balls.state(&self.tracks)));
            }
            let news = (destruction, &self.tracks, self.settings.view_distance);
            connection.tell_damage(&mut self.roster, news, &mut may_make_state);
            if connection.link.stream.end() > start {
                connection.marks.push_back((connection.link.stream.end(), self.tracks.now));
            }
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

impl Connection {
    fn fall_behind(&mut self) {
        self.buildings.values_mut().for_each(|interest| interest.follows = None);
        self.followed.clear();
        self.knows_balls = false;
    }

    /// Tells it of the buildings that have come, gone or been retuned.
    fn tell_roster(&mut self, roster: &Roster) {
        let known = self.roster.replace(roster.revision);
        if known == self.roster {
            return;
        }
        let stream = &mut self.link.stream;
        for (id, gone) in self.buildings.extract_if(.., |id, _| !roster.entries.contains_key(id)) {
            stream.push(&framed(&Message::Despawn { building: gone.number }));
            self.followed.remove(id);
        }
        let differs = |id, tuning| self.buildings.get(id).is_none_or(|interest| interest.tuning != tuning);
        let mut changed: Vec<_> =
            roster.entries.iter().filter(|(id, entry)| differs(id, entry.tuning.number)).collect();
        changed.sort_by_key(|(_, entry)| entry.tuning.number);
        for (&id, entry) in changed {
            let (number, tuning) = (entry.number, entry.tuning.number);
            if std::mem::replace(&mut self.tuning, tuning) != tuning {
                stream.push(&entry.tuning.message);
            }
            if let Some(interest) = self.buildings.get_mut(&id) {
                interest.tuning = tuning;
                stream.push(&framed(&Message::Retune { building: number }));
            } else {
                self.buildings.insert(id, Interest { number, tuning, follows: None, has_it_intact: true });
                stream.push(&entry.spawn);
            }
        }
        if known.is_none() {
            stream.push(&framed(&Message::Introduced));
        }
    }

    /// Tells it what has happened to the buildings that are near enough, or their whole state if it has missed some.
    fn tell_damage(
        &mut self,
        roster: &mut Roster,
        (destruction, tracks, view_distance): (&Destruction, &Tracks, f32),
        may_make_state: &mut bool,
    ) {
        for ((&id, entry), interest) in roster.entries.iter_mut().zip(self.buildings.values_mut()) {
            let reach = view_distance * if interest.follows.is_some() { LEAVING_FACTOR } else { 1.0 };
            let is_near = self.viewer.is_none_or(|viewer| distance_to_bounds(&entry.bounds, viewer) <= reach);
            let is_in_step = interest.follows == Some(entry.epoch) || (interest.has_it_intact && entry.was_intact);
            let building = destruction.building(id).filter(|_| is_near);
            interest.follows = match building {
                Some(_) if is_in_step => {
                    entry.changes.iter().for_each(|bytes| self.link.stream.push(bytes));
                    Some(entry.epoch)
                }
                Some(_) if self.link.stream.backlog() > MOST_JOINING_BACKLOG => None,
                Some(building) => entry.state(&building, tracks, may_make_state).map(|bytes| {
                    self.link.stream.push(bytes);
                    if !building.is_intact() {
                        self.join_bytes += bytes.len() as u64;
                        self.join_end = self.link.stream.end();
                    }
                    building.instance.epoch()
                }),
                None => None,
            };
            if interest.follows.is_some() {
                interest.has_it_intact = entry.is_intact;
                self.followed.insert(id, ());
            } else {
                self.followed.remove(id);
            }
        }
    }

    fn send(&mut self, settings: &ServerSettings, now: Millis, tracks: &Tracks) {
        self.is_due = false;
        self.link.time_out(now, tracks);
        self.is_joining = self.link.stream.sent() < self.join_end;
        let mut budget = settings.bytes_per_send(self.is_joining);
        // A body's first key may go in the same packet as its birth.
        let reach = self.link.stream.sent() + budget as u64 / 2;
        while let Some((_, time)) = self.marks.pop_front_if(|(end, _)| *end <= reach) {
            self.told_until = Some(time);
        }
        let is_known = |track: &Track| {
            Some(track.born) <= self.told_until && track.building.is_none_or(|id| self.followed.contains_key(id))
        };
        let mut ranked = self.link.rank(tracks, self.viewer, is_known);
        while let Some(packet) = self.link.packet(budget.min(settings.packet_bytes as usize), now, tracks, &mut ranked)
        {
            budget -= packet.len();
            self.packets.push(packet);
        }
    }
}
