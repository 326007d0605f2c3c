//! Packets that no server sent. Each is refused and changes nothing, or is safe to follow.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use topple_sim::net::{Client, MOST_PACKET_BYTES, NetError, PROTOCOL_VERSION, Server};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Destruction, Shot};

/// `TOPPLE_FORGERIES=100000` makes a long search of it.
fn runner(cases: u32) -> TestRunner {
    let cases = std::env::var("TOPPLE_FORGERIES").ok().and_then(|count| count.parse().ok()).unwrap_or(cases);
    TestRunner::new(Config { cases, rng_seed: RngSeed::Fixed(23), failure_persistence: None, ..Config::default() })
}

/// Gives bytes the checksum that makes them a packet.
fn sealed(content: &[u8]) -> Vec<u8> {
    [content, &(xxhash_rust::xxh3::xxh3_64(content) as u32).to_le_bytes()].concat()
}

/// The packets of a wall's first second under fire, which come after those of the introduction.
fn recorded(scene: &Scene) -> [Vec<Vec<u8>>; 2] {
    let mut game = Match::new(scene.clone(), None, LinkConditions::default());
    let record = |game: &mut Match| {
        let step = |_| {
            game.step();
            game.trial.server.packets(game.client().id).map(<[u8]>::to_vec).collect::<Vec<_>>()
        };
        (0..60).flat_map(step).collect()
    };
    let introduction = record(&mut game);
    game.yard.damage(breach()).damage(Shot::default());
    [introduction, record(&mut game)]
}

struct Follower {
    world: PhysicsWorld,
    destruction: Destruction,
    client: Client,
}

impl Follower {
    fn new(scene: &Scene) -> Self {
        let mut destruction = Destruction::new(Default::default()).expect("the defaults");
        let mut client = Client::new(&mut destruction);
        scene.buildings.values().for_each(|blueprint| client.add_archetype(blueprint.archetype.clone()));
        client.delay_secs = 0.0;
        Self { world: PhysicsWorld::new(), destruction, client }
    }

    fn step(&mut self) -> Result<(), NetError> {
        let outcome = self.client.before_step(&mut self.world, &mut self.destruction);
        self.world.step();
        self.destruction.after_step(&mut self.world);
        outcome
    }
}

#[test]
fn a_damaged_cut_or_oversized_packet_is_refused_and_changes_nothing() {
    let scene = wall_scene();
    let (mut clean, mut pestered) = (Follower::new(&scene), Follower::new(&scene));
    for packet in recorded(&scene).iter().flatten() {
        for place in 0..packet.len() {
            let mut flipped = packet.clone();
            flipped[place] ^= 1 << (place % 8);
            assert_eq!(pestered.client.receive(&flipped), Err(NetError::Damaged));
            assert_eq!(pestered.client.receive(&packet[..place]), Err(NetError::Damaged));
        }
        let oversized = pestered.client.receive(&vec![0; MOST_PACKET_BYTES + 1]);
        assert!(matches!(oversized, Err(NetError::Oversized { .. })));
        for follower in [&mut clean, &mut pestered] {
            follower.client.receive(packet).unwrap();
            follower.step().unwrap();
        }
        assert_eq!(clean.client.packet(), pestered.client.packet());
    }
    assert!(clean.destruction.buildings().any(|own| own.standing() < 0.95));
    assert_eq!(clean.destruction.hash(), pestered.destruction.hash());
}

#[test]
fn another_version_of_the_protocol_is_refused_by_name() {
    let packet = sealed(&[PROTOCOL_VERSION + 1, 1, 2, 3]);
    let mut server = Server::new(ServerSettings::default()).unwrap();
    let id = server.add_client();
    for refusal in [Follower::new(&wall_scene()).client.receive(&packet), server.receive(id, &packet)] {
        assert!(
            refusal
                .unwrap_err()
                .to_string()
                .contains("speaks version 2 of Topple's protocol, and this program version 1")
        );
    }
    assert!(server.remove_client(id) && server.receive(id, &packet) == Err(NetError::NoSuchClient));
}

#[test]
fn forged_packets_with_sound_checksums_never_harm_a_client() {
    let scene = wall_scene();
    let [introduction, news] = recorded(&scene);
    let flips = prop::collection::vec((0..news.len().min(6), any::<prop::sample::Index>(), 0..8_u8), 1..5);
    let followed = std::cell::Cell::new(0);
    let property = |flips: Vec<(usize, prop::sample::Index, u8)>| {
        let mut follower = Follower::new(&scene);
        introduction.iter().for_each(|packet| follower.client.receive(packet).expect("a true packet"));
        for (number, packet) in news.iter().enumerate().take(8) {
            let mut content = packet[..packet.len() - 4].to_vec();
            for (_, place, bit) in flips.iter().filter(|flip| flip.0 == number) {
                *place.get_mut(&mut content) ^= 1 << bit;
            }
            _ = follower.client.receive(&sealed(&content));
            _ = follower.step();
        }
        followed.set(followed.get() + u32::from(follower.step().is_ok()));
        for building in follower.destruction.buildings() {
            prop_assert!(building.piece_count() < 10_000 && building.pieces().all(|piece| piece.centre().is_finite()));
        }
        Ok(())
    };
    runner(400).run(&flips, property).unwrap();
    assert!(followed.get() > 40, "too few forgeries got past the decoder to test what is behind it");
}

#[test]
fn random_bytes_never_harm_either_side() {
    let scene = wall_scene();
    let mut yard = Yard::playing(&scene, None);
    yard.damage(breach()).run(0.2);
    let property = |bodies: Vec<Vec<u8>>| {
        let (mut follower, mut server) =
            (Follower::new(&scene), Server::new(ServerSettings::default()).expect("defaults"));
        let id = server.add_client();
        for body in bodies {
            server.update(yard.destruction());
            let packet = sealed(&[&[PROTOCOL_VERSION][..], &body].concat());
            _ = (follower.client.receive(&packet), server.receive(id, &packet), follower.step());
        }
        prop_assert!(follower.destruction.buildings().next().is_none() && server.has_client(id));
        Ok(())
    };
    runner(200).run(&prop::collection::vec(prop::collection::vec(any::<u8>(), 0..24), 1..30), property).unwrap();
}
