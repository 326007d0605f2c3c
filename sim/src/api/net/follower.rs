//! One body on a client: it glides from key to key, and is guessed at when there is no next one.

use super::course::Gauge;
use super::message::Collision;
use crate::data::flight::Flight;
use std::collections::VecDeque;

/// News that is late takes this many seconds to take effect, so that nothing jumps.
const BLEND_SECS: f64 = 0.1;
const MOST_UPCOMING: usize = 64;

/// How a body moves from a moment on. Times are in seconds on the server's clock.
#[derive(Clone, Copy)]
pub struct News {
    pub time: f64,
    pub flight: Flight,
    /// It is there only if the body rests.
    pub resting: Option<Collision>,
}

#[derive(Clone)]
pub struct Follower {
    pub gauge: Gauge,
    /// Where it is now, with the velocity that it is thought to have.
    pub shown: Flight,
    latest: News,
    /// The time of the newest news that it has had.
    newest: f64,
    /// The news that it is gliding toward, each with the time at which it is to get there.
    upcoming: VecDeque<(f64, News)>,
}

impl Follower {
    pub fn new(gauge: Gauge, flight: Flight, now: f64) -> Self {
        let latest = News { time: now, flight, resting: None };
        Self { gauge, shown: flight, latest, newest: f64::MIN, upcoming: VecDeque::new() }
    }

    /// Takes in news, unless it has had newer or the news cannot be true.
    pub fn hear(&mut self, news: News, now: f64) {
        if news.time < self.newest || !news.flight.is_plausible() {
            return;
        }
        self.newest = news.time;
        let due = news.time.max(now + BLEND_SECS);
        while self.upcoming.back().is_some_and(|&(other, _)| other >= due) || self.upcoming.len() >= MOST_UPCOMING {
            self.upcoming.pop_back();
        }
        self.upcoming.push_back((due, news));
    }

    /// Goes to where the news has it at once, and on from there to any that is newer.
    pub fn jump(&mut self, news: News) {
        if news.flight.is_plausible() {
            self.upcoming.retain(|(_, other)| other.time > news.time);
            self.newest = self.newest.max(news.time);
            self.shown = news.flight;
            self.latest = news;
        }
    }

    /// Ends its rest. Rests come in order with this, so none that it has heard of is later.
    pub fn wake(&mut self) {
        self.latest.resting = None;
        self.upcoming.iter_mut().for_each(|(_, news)| news.resting = None);
    }

    /// Moves on by a step that ends `now`, and returns what it is to the physics world if it has come to rest.
    pub fn advance(&mut self, now: f64, step_secs: f32) -> Option<Collision> {
        while let Some((_, news)) = self.upcoming.pop_front_if(|(due, _)| *due <= now) {
            self.latest = news;
        }
        let at = |time: f64, news: &News| self.gauge.guess(&news.flight, (time - news.time) as f32);
        let Some((due, news)) = self.upcoming.front() else {
            self.shown = at(now, &self.latest);
            return self.latest.resting;
        };
        let (target, share) = (at(*due, news), step_secs / (step_secs + (due - now) as f32));
        self.shown = Flight {
            centre: self.shown.centre.lerp(target.centre, share),
            rotation: self.shown.rotation.lerp(target.rotation, share),
            ..target
        };
        None
    }
}
