//! The bodies that a server replicates: islands and projectiles, each as it was at the last send.

use super::bits::{Numbered, Runs};
use super::course::{Gauge, Key, Millis, middle_near, secs_between, size_class};
use super::message::{Ball, Collision, Message, Rest};
use crate::api::destruction::Destruction;
use crate::data::flight::Flight;
use crate::data::id::BuildingId;
use crate::data::math::Pose;
use crate::data::motion::Motion;
use rapier3d::prelude::RigidBodyHandle;
use slotmap::SlotMap;

/// A body that rests is sent again once any part of it is this many metres from where the clients have it.
const RESTING_TOLERANCE: f32 = 0.009;
/// A body that has woken is left to lie on the clients until it has moved this many metres, or has been awake for
/// this many seconds. Most that are nudged go back to sleep before either.
const WAKING_METRES: f32 = 0.03;
const WAKING_SECS: f32 = 1.0;
/// A body is falling if it has lately gained this share of the speed that gravity gives.
const FALLING_SHARE: f32 = 0.6;
/// A projectile rests if it is slower than this, in m/s.
const RESTING_BALL_SPEED: f32 = 1e-3;

slotmap::new_key_type! {
    pub struct TrackId;
}

#[derive(Clone)]
pub struct Track {
    /// What messages and packets call it.
    pub number: u32,
    /// A projectile has none.
    pub building: Option<BuildingId>,
    pub middle: [i32; 3],
    pub size_class: u32,
    pub gauge: Gauge,
    pub born: Millis,
    /// How it truly moves, and the same as it is sent.
    pub flight: Flight,
    pub key: Key,
    measured: Millis,
    /// The last place at which it rested, as the clients have it, and when they were told.
    pub rest: Option<(Rest, Flight, Millis)>,
    pub is_moving: bool,
    /// When it was first found awake, if it is.
    awake_since: Option<Millis>,
}

#[derive(Clone, Default)]
pub struct Tracks {
    pub all: SlotMap<TrackId, Track>,
    /// Those that move.
    pub moving: Vec<TrackId>,
    pub now: Millis,
    /// In m/s².
    pub gravity: f32,
    made: u32,
}

impl Tracks {
    pub fn add(
        &mut self,
        building: Option<BuildingId>,
        (pose, floor): (&Pose, f32),
        middle: [i32; 3],
        radius: f32,
    ) -> TrackId {
        let size_class = size_class(radius);
        self.made = self.made.wrapping_add(1);
        self.all.insert(Track {
            number: self.made,
            building,
            middle,
            size_class,
            gauge: Gauge::new(pose, floor, middle, size_class),
            born: self.now,
            flight: Flight::default(),
            key: Key::default(),
            measured: self.now,
            rest: None,
            is_moving: true,
            awake_since: None,
        })
    }

    /// Notes how a body moves, and returns where it rests if the clients must be told that.
    pub fn measure(&mut self, id: TrackId, mut flight: Flight, resting: Option<Collision>) -> Option<Rest> {
        let (now, track) = (self.now, &mut self.all[id]);
        let gained = track.flight.linear.y - flight.linear.y;
        let seconds = secs_between(std::mem::replace(&mut track.measured, now), now);
        let is_falling = seconds == 0.0 || gained > self.gravity * seconds * FALLING_SHARE;
        flight.fall = if is_falling { self.gravity } else { 0.0 };
        track.flight = flight;
        let lying = track.rest.filter(|_| !track.is_moving);
        let off = lying.map_or(f32::INFINITY, |(_, told, _)| track.gauge.apart(&told, &flight));
        let Some(collision) = resting else {
            let awake_secs = secs_between(*track.awake_since.get_or_insert(now), now);
            track.is_moving = off > WAKING_METRES || awake_secs > WAKING_SECS;
            if track.is_moving {
                track.key = track.gauge.key_of(&flight);
                self.moving.push(id);
            }
            return None;
        };
        track.awake_since = None;
        let rest = Rest { place: track.gauge.place_of(&flight), collision };
        let is_known =
            |(told, ..): (Rest, _, _)| told == rest || (off <= RESTING_TOLERANCE && told.collision == collision);
        if lying.is_some_and(is_known) {
            return None;
        }
        track.is_moving = false;
        track.rest = Some((rest, track.gauge.resting_at(rest.place), now));
        Some(rest)
    }
}

impl Track {
    /// Returns where a client that has just joined should put it. Keys follow for one that moves.
    pub fn first_place(&self) -> Rest {
        let told = self.rest.filter(|_| !self.is_moving).map(|(rest, ..)| rest);
        told.unwrap_or(Rest { place: self.gauge.place_of(&self.flight), collision: Collision::Solid })
    }
}

/// Returns the flight of the point `middle` of a body at this pose.
pub fn flight_of(pose: &Pose, motion: &Motion, middle: crate::data::math::Vec3) -> Flight {
    let centre = pose.transform_point(middle);
    Flight { centre, rotation: pose.rotation, linear: motion.at(centre), angular: motion.angular, fall: 0.0 }
}

/// The projectiles that the clients know of, each with its radius.
#[derive(Clone, Default)]
pub struct Balls(Vec<(RigidBodyHandle, TrackId, f32)>);

impl Balls {
    /// Returns what has changed of them, if anything.
    pub fn update(&mut self, destruction: &Destruction, tracks: &mut Tracks) -> Option<Message> {
        let gone = self.0.extract_if(.., |(body, ..)| destruction.balls().all(|ball| ball.body != *body));
        let gone: Runs = gone.filter_map(|(_, id, _)| tracks.all.remove(id)).map(|track| track.number).collect();
        let (mut fired, mut rests) = (Vec::new(), Vec::new());
        for ball in destruction.balls() {
            let known = self.0.iter().find(|(body, ..)| *body == ball.body).map(|&(_, id, _)| id);
            let id = known.unwrap_or_else(|| {
                let middle = middle_near(ball.pose.translation);
                let id = tracks.add(None, (&Pose::IDENTITY, f32::MIN), middle, ball.radius);
                fired.push((tracks.all[id].number, Ball { middle, radius: ball.radius }));
                self.0.push((ball.body, id, ball.radius));
                id
            });
            let resting = (ball.motion.top_speed(ball.radius) < RESTING_BALL_SPEED).then_some(Collision::Solid);
            let rest = tracks.measure(id, flight_of(&ball.pose, &ball.motion, Default::default()), resting);
            rests.extend(rest.map(|rest| (tracks.all[id].number, rest)));
        }
        (fired.len() + rests.len() > 0 || gone != Runs::default()).then(|| Message::Balls {
            time: tracks.now,
            fired: fired.into_iter().collect(),
            rests: rests.into_iter().collect(),
            gone,
        })
    }

    /// Returns them all, in place of any that a client has.
    pub fn state(&self, tracks: &Tracks) -> Message {
        let all = || self.0.iter().map(|&(_, id, radius)| (&tracks.all[id], radius));
        let fired: Numbered<_> =
            all().map(|(track, radius)| (track.number, Ball { middle: track.middle, radius })).collect();
        let rests = all().map(|(track, _)| (track.number, track.first_place())).collect();
        Message::Balls { time: tracks.now, fired, rests, gone: Runs::all() }
    }
}
