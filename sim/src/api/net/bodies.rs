//! A client's islands and projectiles, by the server's numbers.

use super::bits::{Numbered, Runs};
use super::course::{Gauge, Key, Millis, seconds_of, size_class};
use super::follower::{Follower, News};
use super::inbox::Inbox;
use super::message::{Ball, Collision, Rest};
use super::replica::Born;
use crate::data::flight::Flight;
use crate::data::id::IslandId;
use crate::data::limits::MAX_BODIES;
use crate::data::math::{Pose, Quat};
use crate::data::motion::Motion;
use crate::data::state::DebrisState;
use crate::runtime::debris::Debris;
use crate::runtime::physics::Physics;
use crate::runtime::playback::following;
use crate::runtime::simulation::Simulation;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy)]
enum Body {
    Island(IslandId),
    Ball { radius: f32 },
}

#[derive(Clone, Default)]
pub struct Bodies {
    pub inbox: Inbox,
    /// The moment that the coming step is to show, in seconds on the server's clock.
    pub now: f64,
    /// In m/s².
    pub gravity: f32,
    all: BTreeMap<u32, (Body, Follower)>,
    numbers: BTreeMap<IslandId, u32>,
    moving: BTreeSet<u32>,
    balls: BTreeSet<u32>,
}

fn news_of(gauge: &Gauge, time: Millis, key: &Key, gravity: f32) -> News {
    News { time: seconds_of(time), flight: gauge.flight_of(key, gravity), resting: None }
}

fn state_of(collision: Collision) -> DebrisState {
    match collision {
        Collision::Solid => DebrisState::Frozen,
        Collision::Proxy => DebrisState::Proxy,
        Collision::Nothing => DebrisState::Disabled,
    }
}

impl Bodies {
    pub fn are_still(&self) -> bool {
        self.moving.is_empty()
    }

    pub fn add_island(&mut self, Born { number, island, gauge, flight }: Born) {
        self.numbers.insert(island, number);
        self.add(number, Body::Island(island), gauge, flight);
    }

    pub fn replace_balls(&mut self, gone: &Runs, fired: Numbered<Ball>) {
        for number in self.balls.extract_if(.., |&number| gone.contains(number)) {
            self.all.remove(&number);
        }
        for (number, Ball { middle, radius }) in fired.0.into_iter().take(MAX_BODIES as usize - self.balls.len()) {
            let gauge = Gauge::new(&Pose::IDENTITY, f32::MIN, middle, size_class(radius));
            self.add(number, Body::Ball { radius }, gauge, Flight::at_rest(gauge.middle, Quat::IDENTITY));
            self.balls.insert(number);
        }
    }

    /// A body's keys may have come before it did.
    fn add(&mut self, number: u32, body: Body, gauge: Gauge, flight: Flight) {
        let mut follower = Follower::new(gauge, flight, self.now);
        if let Some((time, key)) = self.inbox.last_taken(number) {
            follower.hear(news_of(&gauge, time, key, self.gravity), self.now);
        }
        self.all.insert(number, (body, follower));
        self.moving.insert(number);
    }

    /// Takes note of an island that has lost some of its pieces, or all.
    pub fn note_shrunk(&mut self, debris: &Debris, island: IslandId) {
        if debris.islands.contains_key(island) {
            self.moving.extend(self.numbers.get(&island));
        } else if let Some(number) = self.numbers.remove(&island) {
            self.all.remove(&number);
        }
    }

    /// Forgets the islands of buildings that have gone, or have been stood again.
    pub fn forget_lost(&mut self, debris: &Debris) {
        for (_, number) in self.numbers.extract_if(.., |&id, _| !debris.islands.contains_key(id)) {
            self.all.remove(&number);
        }
    }

    pub fn rest(&mut self, rests: &Numbered<Rest>, time: Millis, is_at_once: bool) {
        for (number, Rest { place, collision }) in &rests.0 {
            let Some((_, follower)) = self.all.get_mut(number) else { continue };
            let flight = follower.gauge.resting_at(*place);
            let news = News { time: seconds_of(time), flight, resting: Some(*collision) };
            if is_at_once {
                follower.jump(news);
            } else {
                follower.hear(news, self.now);
            }
            self.moving.insert(*number);
        }
    }

    pub fn wake(&mut self, woken: &Numbered<()>) {
        for (number, ()) in &woken.0 {
            if let Some((_, follower)) = self.all.get_mut(number) {
                follower.wake();
                self.moving.insert(*number);
            }
        }
    }

    /// Takes in the keys that have come, and moves the bodies on by a step.
    pub fn advance(&mut self, physics: &mut Physics, simulation: &mut Simulation) {
        for (number, time, key) in self.inbox.take_new() {
            if let Some((_, follower)) = self.all.get_mut(&number) {
                follower.hear(news_of(&follower.gauge, time, key, self.gravity), self.now);
                self.moving.insert(number);
            }
        }
        let Simulation { debris, world, projectiles, .. } = simulation;
        self.moving.retain(|number| {
            let Some((body, follower)) = self.all.get_mut(number) else { return false };
            let resting = follower.advance(self.now, physics.step_secs());
            let Body::Island(id) = *body else { return resting.is_none() };
            if !debris.islands.contains_key(id) {
                return false;
            }
            let pose = follower.shown.pose(follower.gauge.middle);
            match resting {
                Some(collision) => following::rest(debris, world, physics, id, pose, state_of(collision)),
                None => following::steer(debris, world, physics, id, pose),
            }
            resting.is_none()
        });
        projectiles.show(self.balls.iter().filter_map(|number| {
            let (Body::Ball { radius }, follower) = self.all.get(number)? else { return None };
            let Flight { centre, rotation, linear, angular, .. } = follower.shown;
            Some((Pose::from_parts(centre, rotation), Motion { centre, linear, angular }, *radius))
        }));
    }
}
