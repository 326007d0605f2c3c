//! A server's packets to one client: what goes in each, and what to do when one arrives or is lost.

use super::bits::size_of_unsigned;
use super::course::{Key, Millis, secs_between};
use super::packet::{AGE_ORDER, HISTORY, Move, Packet};
use super::stream::Sender;
use super::tracks::{Track, TrackId, Tracks};
use crate::data::flight::Flight;
use crate::data::math::Vec3;
use slotmap::SecondaryMap;
use std::ops::Range;

/// No packet's header is longer than this many bytes, and no segment's than that many.
const HEADER_BYTES: usize = 26;
const SEGMENT_HEADER_BYTES: usize = 11;
/// A body's number takes about this many bits.
const NUMBER_BITS: u32 = 8;
/// Poses keep this share of a packet, however much else is waiting.
const LEAST_SHARE_FOR_POSES: f32 = 0.3;
/// A body is left alone while the client's guess is within this many metres, or this angle as its viewer sees it.
const GOOD_ENOUGH_METRES: f32 = 0.05;
const GOOD_ENOUGH_RADIANS: f32 = 0.001;
/// A body that the client has had no key of counts as this many metres off.
const UNTOLD_METRES: f32 = 0.4;
/// Nothing counts as nearer than this many metres, and with no viewer everything counts as that near.
const NEAREST_METRES: f32 = 5.0;
/// With no answer at all, a packet is given this many milliseconds more than one that has been overtaken.
const GRACE_MILLIS: f32 = 120.0;
/// A packet that a later one has overtaken is taken for lost after this many round trips.
const OVERTAKEN_ROUND_TRIPS: f32 = 1.25;
const FIRST_ROUND_TRIP_MILLIS: f32 = 400.0;

#[derive(Clone, Copy)]
struct SentKey {
    packet: u32,
    time: Millis,
    key: Key,
}

/// What the client has been told of a body.
#[derive(Clone, Default)]
struct Told {
    /// The newest key that is not known to be lost, with the flight that the client makes of it.
    sent: Option<(SentKey, Flight)>,
    arrived: Option<SentKey>,
}

#[derive(Clone)]
struct OnItsWay {
    number: u32,
    sent_at: Millis,
    /// The time that its keys are of.
    time: Millis,
    stretches: Vec<Range<u64>>,
    keys: Vec<(TrackId, Key)>,
}

#[derive(Clone)]
pub struct Link {
    pub stream: Sender,
    told: SecondaryMap<TrackId, Told>,
    on_their_way: Vec<OnItsWay>,
    sent: u32,
    round_trip_millis: f32,
}

impl Default for Link {
    fn default() -> Self {
        let (stream, told, on_their_way) = Default::default();
        Self { stream, told, on_their_way, sent: 0, round_trip_millis: FIRST_ROUND_TRIP_MILLIS }
    }
}

impl Link {
    /// Returns the moving bodies that the client has wrong, with the one that matters most last.
    ///
    /// That is the one whose error looks largest. A fast body's error grows quickly, and a large or near one shows more.
    pub fn rank(
        &self,
        tracks: &Tracks,
        viewer: Option<Vec3>,
        is_known: impl Fn(&Track) -> bool,
    ) -> Vec<(f32, TrackId)> {
        let priority = |&id: &TrackId| {
            let track = Some(&tracks.all[id]).filter(|track| is_known(track))?;
            let sent = self.told.get(id).and_then(|told| told.sent).map(|(sent, flight)| (sent.time, flight));
            let rested = track.rest.map(|(_, flight, time)| (time, flight));
            let error = match sent.into_iter().chain(rested).max_by_key(|&(time, _)| time) {
                Some((time, flight)) => {
                    track.gauge.apart(&track.gauge.guess(&flight, secs_between(time, tracks.now)), &track.flight)
                }
                None => UNTOLD_METRES + track.flight.linear.length() * secs_between(track.born, tracks.now),
            };
            let away = viewer.map_or(0.0, |viewer| viewer.distance(track.flight.centre) - track.gauge.radius);
            let away = away.max(NEAREST_METRES);
            (error > GOOD_ENOUGH_METRES.max(away * GOOD_ENOUGH_RADIANS))
                .then(|| (error * track.gauge.radius / away, id))
        };
        let mut ranked: Vec<_> = tracks.moving.iter().filter_map(priority).collect();
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        ranked
    }

    /// Makes a packet of no more than `size` bytes, if there is anything to say. The bodies in it leave `ranked`.
    pub fn packet(
        &mut self,
        size: usize,
        now: Millis,
        tracks: &Tracks,
        ranked: &mut Vec<(f32, TrackId)>,
    ) -> Option<Vec<u8>> {
        let (number, room) = (self.sent.checked_add(1)?, size.checked_sub(HEADER_BYTES + SEGMENT_HEADER_BYTES + 1)?);
        let room_for_poses =
            room.saturating_sub(self.stream.waiting()).max((room as f32 * LEAST_SHARE_FOR_POSES) as usize);
        let (mut moves, mut bits) = (Vec::new(), 0);
        while let Some(&(_, id)) = ranked.last() {
            let next = self.move_of(number, tracks, id);
            let with_it =
                bits + (NUMBER_BITS + size_of_unsigned(next.age, AGE_ORDER) + next.key.size_in_bits()) as usize;
            if with_it > room_for_poses * 8 {
                break;
            }
            bits = with_it;
            moves.push((id, next));
            ranked.pop();
        }
        let (mut segments, mut room) = (Vec::new(), room + SEGMENT_HEADER_BYTES - bits.div_ceil(8));
        while room > SEGMENT_HEADER_BYTES
            && let Some(segment) = self.stream.take(room - SEGMENT_HEADER_BYTES)
        {
            room -= SEGMENT_HEADER_BYTES + segment.bytes.len();
            segments.push(segment);
        }
        if moves.is_empty() && segments.is_empty() {
            return None;
        }
        let stretches = segments.iter().map(|own| own.offset..own.offset + own.bytes.len() as u64).collect();
        // The bodies' numbers may take more than was allowed for them.
        let bytes = loop {
            let numbered = moves.iter().map(|&(id, own)| (tracks.all[id].number, own)).collect();
            let bytes =
                Packet::News { number, time: tracks.now, segments: segments.clone(), moves: numbered }.to_bytes();
            if bytes.len() <= size || moves.is_empty() {
                break bytes;
            }
            moves.truncate(moves.len().saturating_sub((bytes.len() - size).div_ceil(4)));
        };
        for &(id, _) in &moves {
            let Track { key, gauge, .. } = tracks.all[id];
            let sent = (SentKey { packet: number, time: tracks.now, key }, gauge.flight_of(&key, tracks.gravity));
            self.told.entry(id).into_iter().for_each(|told| told.or_default().sent = Some(sent));
        }
        let keys = moves.iter().map(|&(id, _)| (id, tracks.all[id].key)).collect();
        self.on_their_way.push(OnItsWay { number, sent_at: now, time: tracks.now, stretches, keys });
        self.sent = number;
        Some(bytes)
    }

    fn move_of(&self, packet: u32, tracks: &Tracks, id: TrackId) -> Move {
        let key = tracks.all[id].key;
        match self.told.get(id).and_then(|told| told.arrived).filter(|base| packet - base.packet < HISTORY) {
            Some(base) => {
                Move { age: packet - base.packet, key: key.minus(&base.key.carried_on(tracks.now - base.time)) }
            }
            None => Move { age: 0, key },
        }
    }

    /// Returns whether an acknowledgement names only packets that have been sent.
    pub fn has_sent(&self, newest: u32) -> bool {
        newest <= self.sent
    }

    pub fn acknowledge(&mut self, newest: u32, arrived: u64, now: Millis, tracks: &Tracks) {
        let has_arrived =
            |packet: &OnItsWay| arrived.checked_shr(newest - packet.number).is_some_and(|bits| bits & 1 == 1);
        let patience = (self.round_trip_millis * OVERTAKEN_ROUND_TRIPS) as Millis;
        let is_settled = |packet: &mut OnItsWay| {
            packet.number <= newest && (has_arrived(packet) || packet.sent_at + patience <= now)
        };
        for packet in self.on_their_way.extract_if(.., is_settled).collect::<Vec<_>>() {
            if !has_arrived(&packet) {
                self.lose(packet, tracks);
                continue;
            }
            self.round_trip_millis += ((now - packet.sent_at) as f32 - self.round_trip_millis) / 8.0;
            for (id, key) in packet.keys {
                let is_news = |told: &&mut Told| told.arrived.is_none_or(|known| known.packet < packet.number);
                if let Some(told) = self.told.get_mut(id).filter(is_news) {
                    told.arrived = Some(SentKey { packet: packet.number, time: packet.time, key });
                }
            }
        }
        self.stream.free(self.on_their_way.iter().flat_map(|packet| &packet.stretches).map(|range| range.start));
    }

    /// Gives up on the packets that have had no answer for too long.
    pub fn time_out(&mut self, now: Millis, tracks: &Tracks) {
        let patience = (self.round_trip_millis * OVERTAKEN_ROUND_TRIPS + GRACE_MILLIS) as Millis;
        for packet in self.on_their_way.extract_if(.., |packet| packet.sent_at + patience < now).collect::<Vec<_>>() {
            // The link may only be slower than was thought, and then no answer would ever be in time.
            self.round_trip_millis = (self.round_trip_millis * 1.05).min(10_000.0);
            self.lose(packet, tracks);
        }
    }

    fn lose(&mut self, packet: OnItsWay, tracks: &Tracks) {
        packet.stretches.into_iter().for_each(|range| self.stream.note_lost(range));
        for (id, _) in packet.keys {
            let Some((told, track)) = self.told.get_mut(id).zip(tracks.all.get(id)) else { continue };
            if told.sent.is_some_and(|(sent, _)| sent.packet == packet.number) {
                told.sent = told.arrived.map(|sent| (sent, track.gauge.flight_of(&sent.key, tracks.gravity)));
            }
        }
    }

    /// Returns whether all that has been said is known to have arrived.
    pub fn is_idle(&self) -> bool {
        self.stream.backlog() == 0
    }
}
