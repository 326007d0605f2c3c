//! What a server knows of one client, and what it has still to tell it.

use super::course::Millis;
use super::link::Link;
use super::message::Message;
use super::roster::Roster;
use super::settings::ServerSettings;
use super::stream::framed;
use super::tracks::{Balls, Track, Tracks};
use crate::api::destruction::Destruction;
use crate::data::id::BuildingId;
use crate::data::math::{Vec3, distance_to_bounds};
use slotmap::SecondaryMap;
use std::collections::{BTreeMap, VecDeque};

/// A client that is this many bytes behind hears no more until it has caught up, and is then sent whole states.
const MOST_BACKLOG: usize = 1 << 20;
/// A client is given the next ruin that it has missed only when fewer bytes than this are still to arrive.
const MOST_JOINING_BACKLOG: usize = 1 << 16;
/// A building that a client follows is dropped only at this many times the view distance.
const LEAVING_FACTOR: f32 = 1.2;

/// What all clients' messages of one send are made from.
pub struct Sending<'a> {
    pub destruction: &'a Destruction,
    pub tracks: &'a Tracks,
    pub balls: &'a Balls,
    /// The message of what has changed of the projectiles, if anything has.
    pub ball_changes: Option<Vec<u8>>,
    pub settings: &'a ServerSettings,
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
pub struct Connection {
    pub link: Link,
    pub viewer: Option<Vec3>,
    buildings: BTreeMap<BuildingId, Interest>,
    /// The buildings whose changes it is sent, for a quick look.
    followed: SecondaryMap<BuildingId, ()>,
    /// The roster's revision that it has been told of, and the last tuning.
    pub roster: Option<u64>,
    tuning: u32,
    /// It has been told of the projectiles that there were when it joined.
    knows_balls: bool,
    /// Where each send's messages end in the stream, with its time, until they have been sent.
    marks: VecDeque<(u64, Millis)>,
    /// Everything up to this time has been sent.
    told_until: Option<Millis>,
    /// Where what it had missed ends in the stream.
    join_end: u64,
    pub join_bytes: u64,
    pub is_joining: bool,
    pub is_due: bool,
    pub packets: Vec<Vec<u8>>,
}

impl Connection {
    /// Queues what it is to be told at this send.
    pub fn queue(&mut self, send: &Sending, roster: &mut Roster, may_make_state: &mut bool) {
        self.is_due = true;
        let start = self.link.stream.end();
        if self.link.stream.backlog().min((start - self.join_end) as usize) > MOST_BACKLOG {
            return self.fall_behind();
        }
        self.tell_roster(roster);
        if std::mem::replace(&mut self.knows_balls, true) {
            send.ball_changes.iter().for_each(|bytes| self.link.stream.push(bytes));
        } else {
            self.link.stream.push(&framed(&send.balls.state(send.tracks)));
        }
        self.tell_damage(send, roster, may_make_state);
        if self.link.stream.end() > start {
            self.marks.push_back((self.link.stream.end(), send.tracks.now));
        }
    }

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
    fn tell_damage(&mut self, send: &Sending, roster: &mut Roster, may_make_state: &mut bool) {
        let (Sending { destruction, tracks, .. }, view_distance) = (send, send.settings.view_distance);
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

    pub fn send(&mut self, settings: &ServerSettings, now: Millis, tracks: &Tracks) {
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
