//! The side that follows: it takes in a server's packets, and makes a world show what they say.

use super::bits::Numbered;
use super::course::{Gauge, Key, Millis, size_class};
use super::error::NetError;
use super::follower::{Follower, News};
use super::message::{Changes, Message, Rest, Spawned};
use super::packet::{HISTORY, Move, Packet};
use super::replica::{self, Born};
use super::stream::Receiver;
use crate::api::destruction::Destruction;
use crate::api::destruction::spawn::Spawn;
use crate::data::archetype::Archetype;
use crate::data::design::Design;
use crate::data::flight::Flight;
use crate::data::id::{BuildingId, IslandId};
use crate::data::math::{Pose, Quat};
use crate::data::motion::Motion;
use crate::data::state::DebrisState;
use crate::data::text::Source;
use crate::data::tuning::Tuning;
use crate::runtime::physics::Physics;
use crate::runtime::playback::following;
use crate::runtime::simulation::Simulation;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

/// A clock that is more than this many seconds off is set. One that is less off runs up to this share fast or slow.
const MOST_DRIFT_SECS: f64 = 0.5;
const MOST_SLEW: f64 = 0.05;
const MOST_BALLS: usize = crate::data::limits::MAX_BODIES as usize;

/// A packet's keys, kept for later ones to differ from.
#[derive(Clone)]
struct Heard {
    number: u32,
    time: Millis,
    keys: Numbered<Key>,
}

#[derive(Clone, Copy)]
enum Body {
    Island(IslandId),
    Ball { radius: f32 },
}

/// Makes a world follow a [`Server`](super::Server). That world does no damage of its own.
#[derive(Clone)]
pub struct Client {
    /// How many seconds it stays behind the newest packet, so that it has a pose to move toward. The default is 0.1.
    pub delay_secs: f32,
    /// What the buildings that it spawns are made from, by their checksums.
    templates: BTreeMap<u64, Spawn>,
    stream: Receiver,
    /// The message that waits for its time.
    next: Option<Message>,
    heard: VecDeque<Heard>,
    /// The newest packet whose keys the bodies have been given.
    used: u32,
    owes_answer: bool,
    answer: Option<Vec<u8>>,
    /// The moment that the world shows, in seconds on the server's clock, and how far that is behind where it should be.
    clock: Option<f64>,
    drift: f64,
    tuning: Option<Tuning>,
    buildings: BTreeMap<u32, BuildingId>,
    /// The game's own buildings that the server has not yet named. It has them until the introduction ends.
    unclaimed: Option<Vec<BuildingId>>,
    bodies: BTreeMap<u32, (Body, Follower)>,
    numbers: BTreeMap<IslandId, u32>,
    moving: BTreeSet<u32>,
    balls: BTreeSet<u32>,
    failure: Option<NetError>,
}

fn seconds(time: Millis) -> f64 {
    time as f64 / 1000.0
}

fn unusable(error: impl ToString) -> NetError {
    NetError::Unusable(error.to_string())
}

impl Client {
    /// Makes a world a client's, for good. From now on it refuses damage, and only the server changes it.
    ///
    /// Buildings that stand in it when the server is first heard are kept if the server has one of the same name in the
    /// same place. The others are despawned.
    pub fn new(destruction: &mut Destruction) -> Self {
        destruction.become_client();
        Self {
            delay_secs: 0.1,
            templates: BTreeMap::new(),
            stream: Receiver::default(),
            next: None,
            heard: VecDeque::new(),
            used: 0,
            owes_answer: false,
            answer: None,
            clock: None,
            drift: 0.0,
            tuning: None,
            buildings: BTreeMap::new(),
            unclaimed: None,
            bodies: BTreeMap::new(),
            numbers: BTreeMap::new(),
            moving: BTreeSet::new(),
            balls: BTreeSet::new(),
            failure: None,
        }
    }

    /// Lets the server spawn buildings of this archetype.
    pub fn add_archetype(&mut self, archetype: Arc<Archetype>) {
        self.add_template(Spawn::new(archetype));
    }

    /// The same, with collision groups for them. The name, the place and the tuning are the server's.
    pub fn add_template(&mut self, template: Spawn) {
        let archetype = template.archetype.unscaled().clone();
        self.templates.insert(archetype.checksum(), Spawn { archetype, ..template });
    }

    /// Takes in a packet from the server. One that is refused changes nothing.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), NetError> {
        let Packet::News { number: number @ 1.., time, segments, moves } = Packet::from_bytes(packet)? else {
            return Err(NetError::Damaged);
        };
        self.stream.receive(segments)?;
        self.owes_answer = true;
        if self.heard.back().is_some_and(|newest| newest.number >= number) {
            return Ok(());
        }
        let key_of = |&(body, Move { age, key }): &(u32, Move)| {
            if age == 0 {
                return Some((body, key));
            }
            let base = self.heard.iter().rfind(|heard| number - heard.number == age)?;
            Some((body, key.plus(&base.keys.get(body)?.carried_on(time.saturating_sub(base.time)))))
        };
        let keys = Numbered(moves.0.iter().filter_map(key_of).collect());
        self.heard.retain(|heard| number - heard.number < HISTORY);
        self.heard.push_back(Heard { number, time, keys });

        let target = seconds(time) - f64::from(self.delay_secs.max(0.0));
        let clock = self.clock.filter(|clock| (target - clock).abs() <= MOST_DRIFT_SECS).unwrap_or(target);
        self.clock = Some(clock);
        self.drift = target - clock;
        Ok(())
    }

    /// Returns the packet to send to the server after this step, if there is one.
    pub fn packet(&self) -> Option<&[u8]> {
        self.answer.as_deref()
    }

    /// Returns whether anything that the server has told of still moves, or waits for its time.
    pub fn is_busy(&self) -> bool {
        !self.moving.is_empty() || self.has_waiting_news()
    }

    pub(super) fn has_waiting_news(&self) -> bool {
        self.next.is_some()
    }

    /// Call this in place of [`Destruction::before_step`].
    ///
    /// An error means that this server cannot be followed. The world can still be stepped, and the error comes again.
    pub fn before_step<'a>(
        &mut self,
        physics: impl Into<Physics<'a>>,
        destruction: &mut Destruction,
    ) -> Result<(), NetError> {
        let physics = &mut physics.into();
        destruction.before_step(&mut *physics);
        let is_owed = std::mem::take(&mut self.owes_answer);
        self.answer = self.heard.back().filter(|_| is_owed).map(|newest| {
            let arrived = self.heard.iter().fold(0_u64, |bits, heard| bits | 1 << (newest.number - heard.number));
            Packet::Ack { newest: newest.number, arrived: arrived.to_le_bytes() }.to_bytes()
        });
        if let Some(clock) = self.clock.filter(|_| self.failure.is_none() && !physics.is_paused()) {
            let step_secs = f64::from(physics.step_secs());
            let slew = self.drift.clamp(-step_secs * MOST_SLEW, step_secs * MOST_SLEW);
            self.drift -= slew;
            self.clock = Some(clock + step_secs + slew);
            self.failure = self.follow(physics, destruction, clock + step_secs + slew).err();
        }
        destruction.simulation_mut().begin_physics();
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn follow(&mut self, physics: &mut Physics, destruction: &mut Destruction, now: f64) -> Result<(), NetError> {
        loop {
            if self.next.is_none() {
                self.next = self.stream.next_message()?;
            }
            let Some(message) = self.next.take_if(|next| next.time().is_none_or(|time| seconds(time) <= now)) else {
                break;
            };
            self.obey(physics, destruction, message, now)?;
        }
        let gravity = -physics.gravity.y;
        for heard in self.heard.iter().filter(|heard| heard.number > self.used) {
            for (number, key) in &heard.keys.0 {
                if let Some((_, follower)) = self.bodies.get_mut(number) {
                    follower.hear(news_of(&follower.gauge, heard.time, key, gravity), now);
                    self.moving.insert(*number);
                }
            }
        }
        self.used = self.heard.back().map_or(0, |newest| newest.number);
        self.move_bodies(physics, destruction.simulation_mut(), now);
        Ok(())
    }

    fn obey(
        &mut self,
        physics: &mut Physics,
        destruction: &mut Destruction,
        message: Message,
        now: f64,
    ) -> Result<(), NetError> {
        // The game may have despawned a building itself.
        let own = |number: u32| self.buildings.get(&number).copied().filter(|&id| destruction.building(id).is_some());
        match message {
            Message::Tuning { text } => {
                let source = Source::from_bytes("the server's tuning", text.as_bytes());
                self.tuning = Some(source.and_then(|source| Tuning::from_source(&source)).map_err(unusable)?);
            }
            Message::Spawn { building, spawn } => {
                if self.buildings.contains_key(&building) || self.buildings.len() >= crate::data::limits::MAX_PLACEMENTS
                {
                    return Err(unusable("a building is spawned twice, or there are too many"));
                }
                let id = self.spawn(physics, destruction, *spawn)?;
                self.buildings.insert(building, id);
            }
            Message::Retune { building } => {
                if let Some((id, tuning)) = own(building).zip(self.tuning.as_ref()) {
                    destruction.set_tuning(physics, id, tuning).map_err(unusable)?;
                }
            }
            Message::Despawn { building } => {
                self.buildings.remove(&building).into_iter().for_each(|id| destruction.despawn(&mut *physics, id));
                self.forget_lost_islands(destruction);
            }
            Message::Introduced => {
                // The game may have fired some before its world was a client's.
                destruction.simulation_mut().projectiles.clear(physics);
                let strays = std::mem::take(self.unclaimed(destruction));
                strays.into_iter().for_each(|id| destruction.despawn(&mut *physics, id));
            }
            Message::Changed { building, time, changes } => {
                if let Some(id) = own(building) {
                    self.change(physics, destruction, id, &changes, (time, now), false);
                }
            }
            Message::State { building, time, changes } => {
                if let Some(id) = own(building) {
                    stand_again(physics, destruction, id);
                    self.forget_lost_islands(destruction);
                    self.change(physics, destruction, id, &changes, (time, now), true);
                }
            }
            Message::Balls { time, fired, rests, gone } => {
                for number in self.balls.extract_if(.., |&number| gone.contains(number)) {
                    self.bodies.remove(&number);
                }
                for (number, ball) in fired.0.into_iter().take(MOST_BALLS.saturating_sub(self.balls.len())) {
                    let gauge = Gauge::new(&Pose::IDENTITY, f32::MIN, ball.middle, size_class(ball.radius));
                    let follower = Follower::new(gauge, Flight::at_rest(gauge.middle, Quat::IDENTITY), now);
                    self.add_body(number, Body::Ball { radius: ball.radius }, follower, physics, now);
                    self.balls.insert(number);
                }
                self.rest(&rests, time, now, false);
            }
        }
        Ok(())
    }

    fn unclaimed(&mut self, destruction: &Destruction) -> &mut Vec<BuildingId> {
        if self.unclaimed.is_none() {
            for building in destruction.buildings() {
                let archetype = building.archetype().unscaled();
                self.templates.entry(archetype.checksum()).or_insert_with(|| Spawn::new(archetype.clone()));
            }
        }
        self.unclaimed.get_or_insert_with(|| destruction.buildings().map(|building| building.id()).collect())
    }

    /// Finds the game's own building for one of the server's, or else spawns one.
    fn spawn(
        &mut self,
        physics: &mut Physics,
        destruction: &mut Destruction,
        told: Spawned,
    ) -> Result<BuildingId, NetError> {
        let (name, pose) = (told.name.into(), Pose::from_parts(told.position.into(), Quat::from_array(told.rotation)));
        let is_it = |&id: &BuildingId| {
            destruction.building(id).is_some_and(|own| {
                let archetype = own.archetype();
                own.instance.is(&name, &pose)
                    && (archetype.unscaled().checksum(), archetype.scale()) == (told.checksum, told.scale)
            })
        };
        let unclaimed = self.unclaimed(destruction);
        if let Some(id) = unclaimed.iter().position(is_it).map(|place| unclaimed.remove(place)) {
            stand_again(physics, destruction, id);
            self.tuning
                .iter()
                .try_for_each(|tuning| destruction.set_tuning(&mut *physics, id, tuning))
                .map_err(unusable)?;
            return Ok(id);
        }
        let Some(template) = self.templates.get(&told.checksum) else { return Err(NetError::OtherBake { name }) };
        // Where rapier is given the numbers, they name things of this host's, and the server's would name the wrong ones.
        let is_hosts_own = destruction.world().colliders.user_data.fallback.is_some();
        let user_data = if is_hosts_own { template.user_data } else { told.user_data };
        let (scale, tuning) = (told.scale, self.tuning.clone());
        destruction.spawn(physics, Spawn { name, pose, scale, user_data, tuning, ..template.clone() }).map_err(unusable)
    }

    fn forget_lost_islands(&mut self, destruction: &Destruction) {
        for (_, number) in self.numbers.extract_if(.., |&id, _| !destruction.debris().islands.contains_key(id)) {
            self.bodies.remove(&number);
        }
    }

    fn change(
        &mut self,
        physics: &mut Physics,
        destruction: &mut Destruction,
        building: BuildingId,
        changes: &Changes,
        (time, now): (Millis, f64),
        is_whole_state: bool,
    ) {
        let Simulation { debris, world, .. } = destruction.simulation_mut();
        let (born, shrunk) = replica::apply(debris, world, physics, building, changes, is_whole_state);
        for island in shrunk {
            if debris.islands.contains_key(island) {
                self.moving.extend(self.numbers.get(&island));
            } else if let Some(number) = self.numbers.remove(&island) {
                self.bodies.remove(&number);
            }
        }
        for Born { number, island, gauge, flight } in born {
            self.numbers.insert(island, number);
            self.add_body(number, Body::Island(island), Follower::new(gauge, flight, now), physics, now);
        }
        self.rest(&changes.rests, time, now, is_whole_state);
    }

    /// A body's keys may have come before it did.
    fn add_body(&mut self, number: u32, body: Body, mut follower: Follower, physics: &Physics, now: f64) {
        let earlier = self.heard.iter().filter(|heard| heard.number <= self.used);
        if let Some((time, key)) = earlier.rev().find_map(|heard| Some((heard.time, heard.keys.get(number)?))) {
            follower.hear(news_of(&follower.gauge, time, key, -physics.gravity.y), now);
        }
        self.bodies.insert(number, (body, follower));
        self.moving.insert(number);
    }

    fn rest(&mut self, rests: &Numbered<Rest>, time: Millis, now: f64, is_at_once: bool) {
        for (number, Rest { place, collision }) in &rests.0 {
            let Some((_, follower)) = self.bodies.get_mut(number) else { continue };
            let news =
                News { time: seconds(time), flight: follower.gauge.resting_at(*place), resting: Some(*collision) };
            if is_at_once {
                follower.jump(news);
            } else {
                follower.hear(news, now);
            }
            self.moving.insert(*number);
        }
    }

    fn move_bodies(&mut self, physics: &mut Physics, simulation: &mut Simulation, now: f64) {
        let Simulation { debris, world, projectiles, .. } = simulation;
        self.moving.retain(|number| {
            let Some((body, follower)) = self.bodies.get_mut(number) else { return false };
            let resting = follower.advance(now, physics.step_secs());
            let Body::Island(id) = *body else { return resting.is_none() };
            let (pose, is_there) = (follower.shown.pose(follower.gauge.middle), debris.islands.contains_key(id));
            match resting {
                _ if !is_there => {}
                Some(collision) => following::rest(debris, world, physics, id, pose, collision.state()),
                None => following::steer(debris, world, physics, id, pose),
            }
            is_there && resting.is_none()
        });
        projectiles.show(self.balls.iter().filter_map(|number| {
            let (Body::Ball { radius }, follower) = self.bodies.get(number)? else { return None };
            let Flight { centre, rotation, linear, angular, .. } = follower.shown;
            Some((Pose::from_parts(centre, rotation), Motion { centre, linear, angular }, *radius))
        }));
    }
}

fn news_of(gauge: &Gauge, time: Millis, key: &Key, gravity: f32) -> News {
    News { time: seconds(time), flight: gauge.flight_of(key, gravity), resting: None }
}

fn stand_again(physics: &mut Physics, destruction: &mut Destruction, id: BuildingId) {
    if destruction.building(id).is_some_and(|building| !building.is_intact()) {
        destruction.reset(physics, id);
    }
}

impl super::message::Collision {
    fn state(self) -> DebrisState {
        match self {
            Self::Solid => DebrisState::Frozen,
            Self::Proxy => DebrisState::Proxy,
            Self::Nothing => DebrisState::Disabled,
        }
    }
}
