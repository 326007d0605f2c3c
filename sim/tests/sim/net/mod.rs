//! Replication, over simulated links.

mod changes;
mod joining;
mod packets;
mod ruins;

use crate::scenes::*;
use topple_sim::net::{Agreement, LinkConditions, Peer, ServerSettings, Trial};
use topple_sim::{Blast, Blueprint, Event, STEP_SECS, Scene};

/// 5% loss and 100 ms each way, with some packets repeated and some out of order.
fn poor_link(seed: u64) -> LinkConditions {
    let mut link = LinkConditions::default();
    link.loss = 0.05;
    link.latency_secs = 0.1;
    link.repeats = 0.05;
    link.jitter_secs = 0.06;
    link.seed = seed;
    link
}

fn wall_scene() -> Scene {
    let parts =
        [block("brick", [-3.0, 0.0, -0.15], [3.0, 3.0, 0.15]), block("glass", [3.0, 0.0, 0.0], [4.5, 2.0, 0.02])];
    Scene::of("wall", Blueprint::new(baked(&building(parts))))
}

fn breach() -> Blast {
    let mut blast = Blast::new(at(2.0, 1.2, 0.4));
    blast.radius = 1.6;
    blast
}

/// A server's yard, with its clients.
struct Match {
    scene: Scene,
    yard: Yard,
    trial: Trial,
    /// All that the first client has had.
    events: Vec<Event>,
}

impl Match {
    /// It has one client.
    fn new(scene: Scene, scenario: Option<&str>, link: LinkConditions) -> Self {
        Self::with(scene, scenario, link, ServerSettings::default())
    }

    fn with(scene: Scene, scenario: Option<&str>, link: LinkConditions, settings: ServerSettings) -> Self {
        let (yard, trial) = (Yard::playing(&scene, scenario), Trial::new(settings, link).expect("valid numbers"));
        let mut game = Self { scene, yard, trial, events: Vec::new() };
        game.join();
        game
    }

    fn join(&mut self) -> topple_sim::net::ClientId {
        self.trial.join(&self.scene).expect("a valid scene")
    }

    fn client(&self) -> &Peer {
        &self.trial.peers[0]
    }

    #[track_caller]
    fn step(&mut self) {
        self.trial.step(self.yard.step().destruction(), STEP_SECS).expect("the clients follow");
        self.events.extend(self.trial.peers[0].destruction.events());
    }

    #[track_caller]
    fn run(&mut self, seconds: f32) -> &mut Self {
        (0..self.yard.runner.step_at(seconds)).for_each(|_| self.step());
        self
    }

    /// Goes on until nothing has moved or been said for a second.
    #[track_caller]
    fn settle(&mut self) -> &mut Self {
        let mut quiet = 0;
        for _ in 0..3600 {
            self.step();
            let counters = self.yard.destruction().counters();
            let is_still = counters.moving + counters.dropping + counters.scripted + counters.waiting == 0;
            let balls_rest = self.yard.destruction().projectiles().all(|ball| ball.velocity.length() < 1e-3);
            quiet = if is_still && balls_rest && self.trial.is_quiet() { quiet + 1 } else { 0 };
            if quiet == 60 {
                return self;
            }
        }
        panic!("it never came to rest: {:?}", self.yard.destruction().counters());
    }

    #[track_caller]
    fn assert_agreement(&self) {
        for (place, peer) in self.trial.peers.iter().enumerate() {
            let Agreement { pieces_that_differ, worst_rest_error, .. } = peer.agreement(self.yard.destruction());
            assert!(
                pieces_that_differ == 0 && worst_rest_error <= 0.01,
                "client {place}: {pieces_that_differ}, {worst_rest_error} m"
            );
        }
    }
}
