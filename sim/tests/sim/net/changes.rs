//! What a game does to buildings reaches its clients.

use super::*;
use topple_sim::Spawn;

#[test]
fn spawns_resets_loads_and_despawns_replicate() {
    let mut game = Match::new(wall_scene(), None, poor_link(7));
    let wall = game.run(1.0).yard.id();
    let save = game.yard.damage(breach()).step().step().destruction().save();
    game.settle().assert_agreement();

    let Yard { runner, world, .. } = &mut game.yard;
    runner.destruction_mut().reset(&mut *world, wall);
    let mut spawn = Spawn::from(&game.scene.buildings[&"wall".into()]);
    spawn.pose = topple_sim::math::Pose::new(at(0.0, 0.0, -20.0), at(0.0, 0.7, 0.0));
    spawn.scale = 1.5;
    spawn.user_data = 99;
    let second = runner.destruction_mut().spawn(world, spawn).unwrap();
    game.yard.damage(Blast::new(at(0.0, 1.0, -20.0)));
    game.settle().assert_agreement();
    let seen: Vec<_> = game.client().destruction.buildings().map(|own| (own.is_intact(), own.user_data())).collect();
    assert_eq!(seen, [(true, 0), (false, 99)]);
    assert!(game.events.iter().any(|event| matches!(event, Event::Reset { .. })));

    let Yard { runner, world, .. } = &mut game.yard;
    runner.destruction_mut().despawn(&mut *world, second);
    runner.destruction_mut().load(world, &save).unwrap();
    game.settle().assert_agreement();
    assert!(game.client().destruction.buildings().map(|own| own.is_intact()).eq([false]));

    let Yard { runner, world, .. } = &mut game.yard;
    runner.destruction_mut().despawn(world, wall);
    let client = &game.settle().client().world;
    assert_eq!((client.colliders.len(), client.bodies.len()), (1, 0));
}

#[test]
fn live_tuning_replicates() {
    let mut game = Match::new(wall_scene(), None, poor_link(8));
    let (wall, mut tuning) = (game.yard.id(), game.yard.building().tuning().clone());
    tuning.materials.values_mut().for_each(|material| material.friction = 0.123);
    let Yard { runner, world, .. } = &mut game.run(1.0).yard;
    runner.destruction_mut().set_tuning(world, wall, &tuning).unwrap();
    let client = game.settle().client();
    assert_eq!(client.destruction.buildings().next().unwrap().tuning(), &tuning);
    assert!(client.world.colliders.iter().any(|(_, collider)| collider.friction() == 0.123));
}

#[test]
fn cracks_replicate() {
    let mut game = Match::new(wall_scene(), None, poor_link(9));
    let mut ray = topple_sim::Ray::new(at(0.0, 1.5, 3.0), at(0.0, 1.5, 0.0));
    ray.energy = 1500.0;
    game.run(1.0).yard.damage(ray);
    game.settle();
    let pairs = game.yard.building().pieces().zip(game.client().destruction.buildings().next().unwrap().pieces());
    let cracked: Vec<_> = pairs.filter(|(theirs, _)| theirs.is_solid() && theirs.damage > 0.0).collect();
    assert!(!cracked.is_empty());
    assert!(cracked.iter().all(|(theirs, own)| own.damage > 0.0 && (own.damage - theirs.damage).abs() < 0.07));
}
