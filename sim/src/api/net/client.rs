//! The side that follows: it takes in a server's packets, and makes a world show what they say.

use super::bodies::Bodies;
use super::buildings::{Buildings, stand_again};
use super::course::{Millis, seconds_of};
use super::error::NetError;
use super::message::{Changes, Message};
use super::packet::Packet;
use super::replica;
use super::stream::Receiver;
use crate::api::destruction::Destruction;
use crate::api::destruction::spawn::Spawn;
use crate::data::archetype::Archetype;
use crate::data::id::BuildingId;
use crate::data::report::Phase;
use crate::runtime::physics::Physics;
use crate::runtime::simulation::Simulation;
use std::sync::Arc;

/// A clock that is more than this many seconds off is set. One that is less off runs up to this share fast or slow.
const MOST_DRIFT_SECS: f64 = 0.5;
const MOST_SLEW: f64 = 0.05;

/// Makes a world follow a [`Server`](super::Server). That world does no damage of its own.
#[derive(Clone)]
pub struct Client {
    /// How many seconds it stays behind the newest packet, so that it has a pose to move toward. The default is 0.1.
    pub delay_secs: f32,
    stream: Receiver,
    /// The message that waits for its time.
    next: Option<Message>,
    owes_answer: bool,
    answer: Option<Vec<u8>>,
    /// The moment that the world shows, in seconds on the server's clock, and how far that is behind where it should be.
    clock: Option<f64>,
    drift: f64,
    buildings: Buildings,
    bodies: Bodies,
    failure: Option<NetError>,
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
            stream: Receiver::default(),
            next: None,
            owes_answer: false,
            answer: None,
            clock: None,
            drift: 0.0,
            buildings: Buildings::default(),
            bodies: Bodies::default(),
            failure: None,
        }
    }

    /// Lets the server spawn buildings of this archetype.
    pub fn add_archetype(&mut self, archetype: Arc<Archetype>) {
        self.add_template(Spawn::new(archetype));
    }

    /// The same, with collision groups for them. The name, the place and the tuning are the server's.
    pub fn add_template(&mut self, template: Spawn) {
        self.buildings.add_template(template);
    }

    /// Takes in a packet from the server. One that is refused changes nothing.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), NetError> {
        let Packet::News { number: number @ 1.., time, segments, moves } = Packet::from_bytes(packet)? else {
            return Err(NetError::Damaged);
        };
        self.stream.receive(segments)?;
        self.owes_answer = true;
        if !self.bodies.inbox.add(number, time, &moves) {
            return Ok(());
        }
        let target = seconds_of(time) - f64::from(self.delay_secs.max(0.0));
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
        !self.bodies.are_still() || self.has_waiting_news()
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
        self.answer = is_owed.then(|| self.bodies.inbox.acknowledgement()).flatten().as_ref().map(Packet::to_bytes);
        if let Some(clock) = self.clock.filter(|_| self.failure.is_none() && !physics.is_paused()) {
            let step_secs = f64::from(physics.step_secs());
            let slew = self.drift.clamp(-step_secs * MOST_SLEW, step_secs * MOST_SLEW);
            self.drift -= slew;
            self.clock = Some(clock + step_secs + slew);
            destruction.simulation_mut().begin_changes();
            self.failure = self.follow(physics, destruction, clock + step_secs + slew).err();
        }
        destruction.simulation_mut().end_changes(physics);
        destruction.simulation_mut().world.report.switch_phase(Some(Phase::Physics));
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn follow(&mut self, physics: &mut Physics, destruction: &mut Destruction, now: f64) -> Result<(), NetError> {
        self.bodies.now = now;
        self.bodies.gravity = -physics.gravity.y;
        loop {
            if self.next.is_none() {
                self.next = self.stream.next_message()?;
            }
            let Some(message) = self.next.take_if(|next| next.time().is_none_or(|time| seconds_of(time) <= now)) else {
                break;
            };
            self.obey(physics, destruction, message)?;
        }
        self.bodies.advance(physics, destruction.simulation_mut());
        Ok(())
    }

    fn obey(&mut self, physics: &mut Physics, destruction: &mut Destruction, message: Message) -> Result<(), NetError> {
        match message {
            Message::Tuning { text } => self.buildings.read_tuning(&text)?,
            Message::Spawn { building, spawn } => self.buildings.spawn(physics, destruction, building, *spawn)?,
            Message::Retune { building } => self.buildings.retune(physics, destruction, building)?,
            Message::Despawn { building } => {
                self.buildings.despawn(physics, destruction, building);
                self.bodies.forget_lost(destruction.debris());
            }
            Message::Introduced => {
                self.buildings.despawn_unclaimed(physics, destruction);
                // The game may have fired some before its world was a client's.
                destruction.simulation_mut().projectiles.clear(physics);
            }
            Message::Changed { building, time, changes } => {
                if let Some(id) = self.buildings.get(destruction, building) {
                    self.change(physics, destruction, id, (time, &changes), false);
                }
            }
            Message::State { building, time, changes } => {
                if let Some(id) = self.buildings.get(destruction, building) {
                    stand_again(physics, destruction, id);
                    self.bodies.forget_lost(destruction.debris());
                    self.change(physics, destruction, id, (time, &changes), true);
                }
            }
            Message::Balls { time, fired, rests, gone } => {
                self.bodies.replace_balls(&gone, fired);
                self.bodies.rest(&rests, time, false);
            }
        }
        Ok(())
    }

    fn change(
        &mut self,
        physics: &mut Physics,
        destruction: &mut Destruction,
        building: BuildingId,
        (time, changes): (Millis, &Changes),
        is_whole_state: bool,
    ) {
        let Simulation { debris, world, .. } = destruction.simulation_mut();
        let (born, shrunk) = replica::apply(debris, world, physics, building, changes, is_whole_state);
        shrunk.into_iter().for_each(|island| self.bodies.note_shrunk(debris, island));
        born.into_iter().for_each(|born| self.bodies.add_island(born));
        self.bodies.rest(&changes.rests, time, is_whole_state);
        self.bodies.wake(&changes.woken);
    }
}
