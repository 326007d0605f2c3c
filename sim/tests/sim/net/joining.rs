//! Clients that have missed something.

use super::*;
use std::sync::Arc;
use topple_sim::design::Placement;
use topple_sim::net::{Client, NetError, Server};
use topple_sim::rapier3d::prelude::PhysicsWorld;
use topple_sim::{Destruction, SetPiece, Spawn};

#[test]
fn clients_that_join_in_mid_collapse_end_alike_and_hear_nothing_of_the_past() {
    let mut game = Match::new(sample_scene("house"), Some("demolition"), poor_link(4));
    for _ in 0..3 {
        game.run(0.9).join();
    }
    game.run(10.0).settle().join();
    for _ in 0..120 {
        game.step();
        let events = game.trial.peers[4].destruction.events();
        assert!(events.iter().all(|event| matches!(event, Event::Debris { .. })), "{events:?}");
    }
    game.settle().assert_agreement();
    let last = &game.trial.peers[4].destruction;
    assert!(last.counters().cosmetic > 100 && last.counters().cosmetic_moving == 0);
    assert!(
        last.buildings().flat_map(|own| own.pieces()).all(|piece| !piece.is_cosmetic() || piece.centre().y > -0.01)
    );
}

#[test]
fn a_set_piece_is_followed_from_its_start_and_from_its_middle() {
    let scene = sample_scene("bridge");
    let fall = Arc::new(SetPiece::bake(&scene, &scene.scenarios[&"pier".into()], |_| true).unwrap());
    let mut game = Match::new(scene, None, poor_link(5));
    let id = game.run(1.0).yard.id();
    game.yard.runner.destruction_mut().play(id, &fall, None).unwrap();
    game.run(1.5).join();
    assert!(game.run(1.0).yard.building().is_performing() && game.trial.peers[1].destruction.counters().scripted > 0);
    game.settle().assert_agreement();
}

#[test]
fn a_far_building_costs_nothing_until_the_viewer_comes_near() {
    let mut scene = wall_scene();
    let mut far = Placement::new("wall");
    far.at.x = 2000.0;
    scene.project.placed.push(far);
    let mut game = Match::new(scene, None, poor_link(6));
    let client = game.client().id;
    game.trial.server.set_viewer(client, Some(at(2000.0, 2.0, 10.0)));
    let bytes = game.settle().client().bandwidth.total_bytes();
    game.yard.damage(breach());
    assert_eq!(game.settle().client().bandwidth.total_bytes(), bytes);
    assert!(game.client().destruction.buildings().all(|own| own.is_intact()));

    game.trial.server.set_viewer(client, Some(at(0.0, 2.0, 10.0)));
    game.settle().assert_agreement();
    game.trial.server.set_viewer(client, Some(at(2000.0, 2.0, 10.0)));
    game.run(0.5).yard.damage(Blast::new(at(-2.0, 1.0, 0.3)));
    game.settle().trial.server.set_viewer(client, None);
    game.settle().assert_agreement();
}

#[test]
fn the_games_own_buildings_are_kept_if_the_server_has_them_and_another_bake_is_refused_by_name() {
    let scene = wall_scene();
    let mut yard = Yard::playing(&scene, None);
    let mut server = Server::new(ServerSettings::default()).unwrap();
    let id = server.add_client();
    let mut packets = Vec::new();
    for _ in 0..20 {
        server.update(yard.step().destruction());
        packets.extend(server.packets(id).map(<[u8]>::to_vec));
    }
    let follow = |archetype| {
        let (mut world, mut destruction) = (PhysicsWorld::new(), Destruction::new(Default::default()).unwrap());
        let mut spawn = Spawn::new(archetype);
        spawn.name = "wall".into();
        let own = destruction.spawn(&mut world, spawn.clone()).unwrap();
        spawn.pose.translation.x = 30.0;
        destruction.spawn(&mut world, spawn).unwrap();
        let mut client = Client::new(&mut destruction);
        packets.iter().for_each(|packet| client.receive(packet).unwrap());
        let outcome = client.before_step(&mut world, &mut destruction);
        outcome.map(|()| destruction.buildings().map(|building| building.id() == own).collect::<Vec<_>>())
    };
    assert_eq!(follow(yard.building().archetype().clone()), Ok(vec![true]));
    let refusal = follow(baked(&wall("stone"))).unwrap_err();
    assert!(matches!(refusal, NetError::OtherBake { .. }) && refusal.to_string().contains("`wall`"));
}

#[test]
fn a_client_that_stops_answering_is_not_queued_for_without_end_and_catches_up() {
    let mut settings = ServerSettings::default();
    settings.kbit_per_sec = 2000.0;
    let mut game = Match::with(wall_scene(), None, poor_link(10), settings);
    let (wall, mut tuning) = (game.run(1.0).yard.id(), game.yard.building().tuning().clone());
    game.trial.conditions.loss = 1.0;
    // Each of these takes over a kilobyte.
    for turn in 0..3000 {
        tuning.collapse_energy = Some(1000.0 + turn as f32);
        game.yard.runner.destruction_mut().set_tuning(&mut game.yard.world, wall, &tuning).unwrap();
        game.run(0.05);
    }
    game.yard.damage(breach());
    let before = game.run(2.0).client().bandwidth.total_bytes();
    game.trial.conditions.loss = 0.0;
    game.settle().assert_agreement();
    assert_eq!(game.client().destruction.buildings().next().unwrap().tuning(), &tuning);
    let caught_up = game.client().bandwidth.total_bytes() - before;
    assert!((1_000_000..1_500_000).contains(&caught_up), "{caught_up}");
}
