//! Replicates a scenario over a poor link, and measures what that costs.
//!
//! ```text
//! topple export office -o exported
//! cargo run --release --example replication -- exported/scene.ron topple
//! ```

use std::collections::VecDeque;
use std::error::Error;
use std::time::{Duration, Instant};
use topple_sim::math::Vec3;
use topple_sim::net::{Client, LinkConditions, Server, Trial};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Destruction, PieceState, RunOptions, Runner, STEP_SECS, Scene};

const CROWD: usize = 64;
/// The latency each way, in steps. A client shows the world of twice as long ago, since its own delay is as long.
const LATENCY_STEPS: usize = 6;

/// A server with many clients, which only answer. Each loses one packet in twenty, and hears the rest late.
struct Crowd {
    server: Server,
    clients: Vec<(topple_sim::net::ClientId, Client)>,
    answers: VecDeque<Vec<(topple_sim::net::ClientId, Vec<u8>)>>,
    paused: (PhysicsWorld, Destruction),
    packets: usize,
}

impl Crowd {
    fn new() -> Result<Self, Box<dyn Error>> {
        let (mut server, mut paused) =
            (Server::new(Default::default())?, (PhysicsWorld::new(), Destruction::new(Default::default())?));
        paused.0.integration_parameters.dt = 0.0;
        let join = |place: usize| {
            let (id, (sine, cosine)) = (server.add_client(), (place as f32).sin_cos());
            server.set_viewer(id, Some(Vec3::new(sine, 0.05, cosine) * (20.0 + place as f32)));
            (id, Client::new(&mut paused.1))
        };
        let clients = (0..CROWD).map(join).collect();
        Ok(Self { server, clients, answers: vec![Vec::new(); 2 * LATENCY_STEPS].into(), paused, packets: 0 })
    }

    /// Returns the time that the server took.
    fn step(&mut self, destruction: &Destruction) -> Result<Duration, Box<dyn Error>> {
        let started = Instant::now();
        for (id, answer) in self.answers.pop_front().unwrap_or_default() {
            self.server.receive(id, &answer)?;
        }
        self.server.update(destruction);
        let (time, mut answers) = (started.elapsed(), Vec::new());
        for (id, client) in &mut self.clients {
            for packet in self.server.packets(*id) {
                self.packets += 1;
                if !self.packets.is_multiple_of(19) {
                    client.receive(packet)?;
                }
            }
            client.before_step(&mut self.paused.0, &mut self.paused.1)?;
            answers.extend(client.packet().map(|answer| (*id, answer.to_vec())));
        }
        self.answers.push_back(answers);
        Ok(time)
    }
}

/// Returns where each piece of the first building is, if it has a body and moves.
fn moving_centres(destruction: &Destruction) -> Vec<Option<Vec3>> {
    let pieces = destruction.buildings().take(1).flat_map(|building| building.pieces());
    pieces.map(|piece| (piece.state == PieceState::Moving && !piece.is_cosmetic()).then(|| piece.centre())).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, path, name] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: replication SCENE.ron SCENARIO".into());
    };
    let scene = Scene::read(path)?;
    let scenario = scene.scenarios.get(&name.as_str().into()).ok_or("the scene has no such scenario")?;
    let (mut world, mut options, mut link) = (PhysicsWorld::new(), RunOptions::default(), LinkConditions::default());
    options.monitor = false;
    link.loss = 0.05;
    link.latency_secs = LATENCY_STEPS as f32 * STEP_SECS;
    let (mut runner, mut crowd) = (Runner::new(&mut world, &scene, scenario, options)?, Crowd::new()?);
    let mut trial = Trial::new(Default::default(), link)?;
    trial.join(&scene)?;

    let [mut server_time, mut client_time, mut crowd_time] = [Duration::ZERO; 3];
    let (mut past, mut errors, mut rates) = (VecDeque::new(), Vec::new(), Vec::new());
    // Clients are not told of a body that has only stirred, so the two worlds are compared once the server's is at rest.
    let is_at_rest = |runner: &Runner, trial: &Trial| runner.destruction().counters().moving == 0 && trial.is_quiet();
    while !runner.is_finished() || (!is_at_rest(&runner, &trial) && runner.elapsed_secs() < scenario.seconds + 30.0) {
        runner.step(&mut world);
        trial.step(runner.destruction(), STEP_SECS)?;
        let client = &trial.peers[0];
        server_time += runner.destruction().timings().total();
        client_time += client.destruction.timings().total();
        crowd_time += crowd.step(runner.destruction())?;
        past.push_back(moving_centres(runner.destruction()));
        if let Some(theirs) = (past.len() >= 2 * LATENCY_STEPS).then(|| past.pop_front()).flatten() {
            let pairs = theirs.into_iter().zip(moving_centres(&client.destruction));
            errors.extend(pairs.filter_map(|(theirs, own)| Some(theirs?.distance(own?))));
        }
        rates.extend(runner.destruction().steps().is_multiple_of(60).then(|| client.bandwidth.kbit_per_sec().round()));
    }
    let (agreement, bandwidth) = (trial.peers[0].agreement(runner.destruction()), &trial.peers[0].bandwidth);
    println!("{agreement:?}");
    println!("kbit in each second: {rates:?}; the peak is {:.1}", bandwidth.peak_kbit_per_sec());
    errors.sort_by(f32::total_cmp);
    let [median, p90, p99] =
        [50, 90, 99].map(|percent| errors.get(errors.len() * percent / 100).copied().unwrap_or(0.0));
    println!("a moving piece is off by {median:.3} m at the median, {p90:.3} at p90 and {p99:.3} at p99");
    let share = |time: Duration| time.as_secs_f64() / server_time.as_secs_f64();
    println!(
        "a client's steps cost {:.2} of the server's, and {CROWD} clients add {:.2}",
        share(client_time),
        share(crowd_time)
    );

    let (late, mut longest) = (trial.join(&scene)?, Duration::ZERO);
    crowd.server.add_client();
    while !trial.is_quiet() {
        runner.step(&mut world);
        trial.step(runner.destruction(), STEP_SECS)?;
        longest = longest.max(crowd.step(runner.destruction())?);
    }
    println!("a join takes {} bytes, and {longest:.1?} of one of the server's steps", trial.server.join_bytes(late));
    Ok(())
}
