//! Replicates a run to clients in the same process, over links that lose and delay packets.

use super::client::Client;
use super::error::NetError;
use super::meter::Bandwidth;
use super::server::{ClientId, Server};
use super::settings::ServerSettings;
use crate::api::destruction::Destruction;
use crate::api::view::BuildingView;
use crate::api::view::facts::Piece;
use crate::data::design::{Field, Invalid};
use crate::data::random::Random;
use crate::data::scene::Scene;
use crate::data::state::PieceState;
use crate::data::time::Time;
use crate::runtime::settings::Settings;
use rapier3d::prelude::PhysicsWorld;

/// What a simulated link does to packets, each way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LinkConditions {
    /// The share that never arrive.
    pub loss: f32,
    /// The share that arrive twice.
    pub repeats: f32,
    /// How long each takes, in seconds.
    pub latency_secs: f32,
    /// Each takes up to this many seconds more, so that some overtake others.
    pub jitter_secs: f32,
    /// Decides which packets suffer.
    pub seed: u64,
}

/// The packets on their way in one direction, each with the time at which it arrives.
struct Wire {
    random: Random,
    packets: Vec<(Time, Vec<u8>)>,
}

impl Wire {
    fn send(&mut self, conditions: &LinkConditions, now: Time, packet: &[u8]) {
        let mut chance = || self.random.between(0.0, 1.0) as f32;
        let copies = if chance() < conditions.loss { 0 } else { 1 + usize::from(chance() < conditions.repeats) };
        for _ in 0..copies {
            self.packets
                .push((now.after(conditions.latency_secs + conditions.jitter_secs * chance()), packet.to_vec()));
        }
    }

    fn arrivals(&mut self, now: Time) -> impl Iterator<Item = Vec<u8>> {
        self.packets.sort_by_key(|&(due, _)| due);
        self.packets.extract_if(.., move |(due, _)| due.since(now) < 1e-4).map(|(_, packet)| packet)
    }
}

/// One client of a [`Trial`], with its world.
#[non_exhaustive]
pub struct Peer {
    /// What the server calls it.
    pub id: ClientId,
    /// Its physics world, with the scene's ground and scenery.
    pub world: PhysicsWorld,
    /// Its buildings.
    pub destruction: Destruction,
    /// What it has been sent, lost packets included, but not the packets of a late join.
    pub bandwidth: Bandwidth,
    client: Client,
    down: Wire,
    up: Wire,
}

/// How far a client's world is from the server's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Agreement {
    /// The pieces that are in another state, or that only one side has. A piece that is each client's own lies where it
    /// fell there, and may still be falling, or have fallen off the world.
    pub pieces_that_differ: usize,
    /// The farthest that a corner of a replicated piece that rests is from where the server has it, in metres.
    pub worst_rest_error: f32,
}

/// A server with clients of its own.
pub struct Trial {
    /// The server.
    pub server: Server,
    /// The clients, in the order in which they joined.
    pub peers: Vec<Peer>,
    /// What their links do. It may be changed at any time.
    pub conditions: LinkConditions,
    now: Time,
}

impl Trial {
    /// Makes a trial with no clients. Fails if a number is out of range.
    pub fn new(settings: ServerSettings, conditions: LinkConditions) -> Result<Self, Invalid> {
        let root = Field::root();
        root.get("loss").within(conditions.loss, 0.0, 1.0)?;
        root.get("repeats").within(conditions.repeats, 0.0, 1.0)?;
        root.get("latency_secs").within(conditions.latency_secs, 0.0, 10.0)?;
        root.get("jitter_secs").within(conditions.jitter_secs, 0.0, 10.0)?;
        Ok(Self { server: Server::new(settings)?, peers: Vec::new(), conditions, now: Time::default() })
    }

    /// Adds a client that has the scene's archetypes, ground and scenery, and no buildings.
    pub fn join(&mut self, scene: &Scene) -> Result<ClientId, Invalid> {
        let (mut world, mut destruction) = (PhysicsWorld::new(), Destruction::new(Settings::of(&scene.project))?);
        for obstacle in scene.ground().iter().chain(&scene.obstacles()?) {
            world.colliders.insert(obstacle.collider());
        }
        let mut client = Client::new(&mut destruction);
        scene.buildings.values().for_each(|blueprint| client.add_archetype(blueprint.archetype.clone()));
        let random = Random::new(self.conditions.seed).keyed(self.peers.len() as u64);
        let [down, up] = [0, 1].map(|way| Wire { random: random.keyed(way), packets: Vec::new() });
        let id = self.server.add_client();
        self.peers.push(Peer { id, world, destruction, bandwidth: Bandwidth::default(), client, down, up });
        Ok(id)
    }

    /// Tells the clients of the step that `destruction` has just taken, and steps each of them by as many seconds.
    pub fn step(&mut self, destruction: &Destruction, step_secs: f32) -> Result<(), NetError> {
        self.now = self.now.after(step_secs);
        self.server.update(destruction);
        for Peer { id, world, destruction, bandwidth, client, down, up } in &mut self.peers {
            let bytes = self.server.packets(*id).map(<[u8]>::len).sum();
            bandwidth.add(self.now, if self.server.is_joining(*id) { 0 } else { bytes });
            self.server.packets(*id).for_each(|packet| down.send(&self.conditions, self.now, packet));
            down.arrivals(self.now).try_for_each(|packet| client.receive(&packet))?;
            world.integration_parameters.dt = step_secs;
            client.before_step(&mut *world, destruction)?;
            world.step();
            destruction.after_step(world);
            client.packet().into_iter().for_each(|packet| up.send(&self.conditions, self.now, packet));
            up.arrivals(self.now).try_for_each(|packet| self.server.receive(*id, &packet))?;
        }
        Ok(())
    }

    /// Returns whether every client has taken in all that it must be told. Bodies may still move.
    pub fn has_delivered(&self) -> bool {
        self.peers.iter().all(|peer| self.server.is_up_to_date(peer.id) && !peer.client.has_waiting_news())
    }

    /// Returns whether every client has taken in all that the server has to tell, and nothing that it told of moves.
    pub fn is_quiet(&self) -> bool {
        self.peers.iter().all(|peer| self.server.is_up_to_date(peer.id) && !peer.client.is_busy())
    }
}

impl Peer {
    /// Compares its world with the server's. Buildings are matched by name and place.
    pub fn agreement(&self, server: &Destruction) -> Agreement {
        let (mut agreement, mut own) = (Agreement::default(), self.destruction.buildings().collect::<Vec<_>>());
        for theirs in server.buildings() {
            match own.iter().position(|own| own.instance.is(theirs.name(), &theirs.pose())) {
                Some(place) => agreement.add(&theirs, &own.swap_remove(place)),
                None => agreement.pieces_that_differ += theirs.piece_count(),
            }
        }
        agreement.pieces_that_differ += own.iter().map(BuildingView::piece_count).sum::<usize>();
        agreement
    }
}

impl Agreement {
    fn add(&mut self, server: &BuildingView, client: &BuildingView) {
        let is_loose = |piece: &Piece| matches!(piece.state, PieceState::Moving | PieceState::Resting);
        self.pieces_that_differ += server.piece_count().abs_diff(client.piece_count());
        for (theirs, own) in server.pieces().zip(client.pieces()) {
            let fell_off = own.state == PieceState::Dust && own.centre().y < client.world.kill_height();
            let is_alike = if own.is_cosmetic() || (fell_off && is_loose(&theirs)) {
                is_loose(&theirs)
            } else {
                own.state == theirs.state
            };
            self.pieces_that_differ += usize::from(!is_alike || own.chunk != theirs.chunk);
            if theirs.state == PieceState::Resting && is_loose(&own) && !own.is_cosmetic() {
                let apart = |&corner| theirs.pose.transform_point(corner).distance(own.pose.transform_point(corner));
                self.worst_rest_error =
                    theirs.solid.hull.vertices().iter().map(apart).fold(self.worst_rest_error, f32::max);
            }
        }
    }
}
