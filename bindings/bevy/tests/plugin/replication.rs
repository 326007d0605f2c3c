//! One app follows another.

use crate::game::*;
use bevy::prelude::*;
use topple_bevy::sim::net::Server;
use topple_bevy::sim::{Blueprint, Event};
use topple_bevy::{Topple, ToppleClient, ToppleError, Unowned};

fn make_client(game: &mut Game) {
    let client = ToppleClient::new(&mut game.world_mut().resource_mut::<Topple>());
    game.insert_resource(client);
}

/// Runs both games, and carries every packet from one to the other.
fn play(host: &mut Game, guest: &mut Game, frames: usize) {
    let mut server = Server::new(default()).unwrap();
    let player = server.add_client();
    for _ in 0..frames {
        host.run_frames(1);
        server.update(host.topple());
        for packet in server.packets(player) {
            guest.world_mut().resource_mut::<ToppleClient>().receive(packet).unwrap();
        }
        guest.run_frames(1);
        if let Some(packet) = guest.world().resource::<ToppleClient>().packet() {
            server.receive(player, packet).unwrap();
        }
    }
}

#[test]
fn a_clients_house_falls_with_the_servers() {
    let (mut host, mut guest) = (Game::new(), Game::new());
    host.stand(WALL, Transform::from_xyz(60.0, 0.0, 0.0));
    let hosts = host.stand(HOUSE, Transform::IDENTITY);
    let guests = guest.stand(HOUSE, Transform::IDENTITY);
    make_client(&mut guest);
    let wall = Blueprint::read(samples().join(WALL)).unwrap();
    guest.world_mut().resource_mut::<ToppleClient>().add_archetype(wall.archetype);

    host.damage(charges(Vec3::ZERO));
    play(&mut host, &mut guest, 420);
    let standing = [host.building(hosts).standing(), guest.building(guests).standing()];
    assert!(standing[0] < 0.25 && (standing[0] - standing[1]).abs() < 0.02, "{standing:?}");
    let mut events = guest.heard().events.iter();
    assert!(events.any(|own| own.entity == Some(guests) && matches!(own.event, Event::Collapsed { .. })));
    assert_eq!(guest.rapier_ray(Vec3::Y * 20.0, Vec3::NEG_Y).unwrap().0, guests);
    assert_eq!(guest.heard().errors, []);

    // The server has spawned the wall, whose entity there means nothing here.
    let unowned = guest.once(|unowned: Single<Entity, With<Unowned>>| *unowned);
    assert_eq!(guest.rapier_ray(Vec3::new(60.0, 2.0, 5.0), Vec3::NEG_Z).unwrap().0, unowned);
}

#[test]
fn a_server_that_cannot_be_followed_is_reported_once() {
    let (mut host, mut guest) = (Game::new(), Game::new());
    host.stand(WALL, Transform::IDENTITY);
    make_client(&mut guest);
    play(&mut host, &mut guest, 30);
    assert!(matches!(guest.heard().errors[..], [ToppleError::CannotFollowServer(_)]), "{:?}", guest.heard().errors);
}
