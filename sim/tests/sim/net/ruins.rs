//! Clients end with the server's ruin, and see and feel it on the way.

use super::*;
use topple_sim::design::Preset;
use topple_sim::math::Vec3;
use topple_sim::rapier3d::prelude::{PhysicsWorld, Ray};
use topple_sim::{DebrisState, Instigator, PieceState, Shot};

#[test]
fn the_office_falls_alike_within_its_budget_and_then_costs_nothing() {
    let mut game = Match::new(sample_scene("office"), Some("topple"), poor_link(0));
    game.run(18.0).settle().assert_agreement();
    let (peak, bytes) = (game.client().bandwidth.peak_kbit_per_sec(), game.client().bandwidth.total_bytes());
    assert!((50.0..=175.0).contains(&peak), "{peak}");
    assert_eq!(game.run(3.0).client().bandwidth.total_bytes(), bytes);

    let late = game.join();
    game.settle().assert_agreement();
    let bytes = game.trial.server.join_bytes(late);
    assert!((5_000..64_000).contains(&bytes), "{bytes}");
}

#[test]
fn houses_voxels_and_hinges_all_end_alike() {
    let runs = [("house", "demolition"), ("town-block", "blasts"), ("steel-frame", "fold")];
    for (seed, (sample, scenario)) in (0..).zip(runs) {
        let mut game = Match::new(sample_scene(sample), Some(scenario), poor_link(seed));
        let seconds = game.yard.runner.scenario().seconds;
        game.run(seconds).settle().assert_agreement();
        let standing = |world: &topple_sim::Destruction| world.buildings().map(|own| own.standing()).sum::<f64>();
        assert_near(standing(&game.client().destruction), standing(game.yard.destruction()), 0.02);
    }
}

#[test]
fn a_link_that_loses_half_and_has_small_packets_only_takes_longer() {
    let (mut link, mut settings) = (poor_link(3), ServerSettings::default());
    link.loss = 0.5;
    link.jitter_secs = 0.3;
    settings.packet_bytes = 200;
    settings.kbit_per_sec = 60.0;
    let mut game = Match::with(wall_scene(), None, link, settings);
    game.run(8.0).yard.damage(breach());
    for _ in 0..300 {
        game.step();
        assert!(game.trial.server.packets(game.client().id).all(|packet| packet.len() <= 200));
    }
    game.settle().assert_agreement();
    assert!(game.client().bandwidth.peak_kbit_per_sec() <= 60.0);
}

#[test]
fn replication_changes_no_hash() {
    let mut game = Match::new(wall_scene(), None, poor_link(0));
    let mut alone = Yard::playing(&game.scene, None);
    game.yard.damage(breach());
    assert_eq!(game.run(2.0).yard.destruction().hash(), alone.damage(breach()).run(2.0).destruction().hash());
}

#[test]
fn a_client_gets_the_events_for_its_effects() {
    let mut game = Match::new(sample_scene("house"), None, poor_link(1));
    game.run(1.0);
    for x in [-3.5, 0.0, 3.5] {
        game.yard.runner.destruction_mut().queue_by(Blast::new(at(x, 1.0, 2.8)), Instigator(7)).unwrap();
    }
    game.settle();
    let kinds: [fn(&Event) -> bool; 6] = [
        |event| matches!(event, Event::Hit { by: Some(Instigator(7)), .. }),
        |event| matches!(event, Event::Shattered { .. }),
        |event| matches!(event, Event::Dust { .. }),
        |event| matches!(event, Event::Loosened { .. }),
        |event| matches!(event, Event::PartLost { .. }),
        |event| matches!(event, Event::Collapsed { by: Some(Instigator(7)), .. }),
    ];
    for (place, is_wanted) in kinds.into_iter().enumerate() {
        let count = game.yard.count(is_wanted);
        assert!(count > 0 && game.events.iter().filter(|event| is_wanted(event)).count() == count, "kind {place}");
    }
    let landed = |events: &[Event]| -> f32 {
        events.iter().map(|event| if let Event::Impact { joules, .. } = *event { joules } else { 0.0 }).sum()
    };
    assert_near(landed(&game.events) / landed(&game.yard.events), 1.0, 0.09);
}

#[test]
fn a_falling_slab_glides_along_the_servers_path() {
    let scene = Scene::of(
        "slab",
        Blueprint::new(baked(&building([
            whole([-1.0, 0.0, -1.0], [1.0, 20.0, 1.0]),
            whole([1.0, 19.0, -1.0], [3.0, 20.0, 1.0]),
        ]))),
    );
    let mut link = LinkConditions::default();
    link.latency_secs = 0.1;
    let mut game = Match::new(scene, None, link);
    game.run(1.0).yard.damage(topple_sim::Damage::Remove(region([-2.0, 0.0, -2.0], [0.5, 20.0, 2.0])));
    let height = |world: &topple_sim::Destruction| {
        world
            .buildings()
            .flat_map(|own| own.pieces())
            .find(|piece| piece.is_solid() && piece.solid.centre().y > 19.0)
            .expect("the slab")
            .centre()
            .y
    };
    let (mut theirs, mut own) = (Vec::new(), Vec::new());
    for _ in 0..110 {
        game.step();
        theirs.push(height(game.yard.destruction()));
        own.push(height(&game.client().destruction));
    }
    // It is behind by the latency and its delay, which are twelve steps.
    assert!(
        own[109] < 8.0 && (30..110).all(|step| (theirs[step - 10] - 0.1..theirs[step - 14] + 0.1).contains(&own[step])),
        "{own:?} {theirs:?}"
    );
    assert!(own.windows(2).all(|pair| (0.0..0.35).contains(&(pair[0] - pair[1] + 0.02))));
}

#[test]
fn a_client_stands_on_the_same_rubble_whatever_becomes_of_it() {
    for preset in [Preset::Rubble, Preset::Scenery, Preset::Cover] {
        let parts =
            [cubes("stone", [-2.0, 0.0, -0.5], [2.0, 1.0, 0.5]), cubes("stone", [-2.0, 1.0, -0.5], [2.0, 3.0, 0.5])];
        let mut scene = Scene::of("wall", Blueprint::new(baked(&building(parts))));
        scene.project.lifecycle.preset = Some(preset);
        let mut game = Match::new(scene, None, poor_link(2));
        game.run(1.0).yard.damage(topple_sim::Damage::Remove(region([-2.0, 0.0, -1.0], [2.0, 1.0, 1.0])));
        game.settle().run(10.0).assert_agreement();
        let top = |world: &PhysicsWorld, x: f32| {
            9.0 - world
                .cast_ray(&Ray::new(at(x, 9.0, 0.1), Vec3::NEG_Y), 20.0, true, Default::default())
                .expect("ground")
                .1
        };
        for x in [-2.7, -1.4, 0.3, 1.6] {
            let expected = if x < -2.0 || preset == Preset::Scenery { 0.0 } else { 2.0 };
            assert_near(top(&game.yard.world, x), expected, 0.05);
            assert_near(top(&game.client().world, x), top(&game.yard.world, x), 0.01);
        }
    }
}

#[test]
fn small_pieces_are_the_clients_own_and_come_to_rest_there() {
    let mut game = Match::new(wall_scene(), None, poor_link(0));
    game.run(1.0).yard.damage(breach());
    game.settle().run(2.0);
    let building = game.client().destruction.buildings().next().unwrap();
    let is_glass = |piece: &topple_sim::Piece| building.archetype().chunks()[piece.chunk].is_pane();
    let shards: Vec<_> = building.pieces().filter(|piece| piece.is_solid() && is_glass(piece)).collect();
    assert!(shards.len() > 10 && shards.iter().all(|shard| matches!(shard.debris, Some((DebrisState::Cosmetic, _)))));
    assert!(building.pieces().all(|piece| piece.state != PieceState::Moving));
    assert!(shards.iter().all(|shard| (-0.01..1.0).contains(&shard.centre().y)));
}

#[test]
fn a_client_sees_shots_and_refuses_to_do_damage() {
    let mut game = Match::new(wall_scene(), None, poor_link(0));
    let mut shot = Shot::new(at(0.0, 1.0, 6.0), at(0.0, 1.0, 0.0));
    shot.speed = 3.0;
    game.run(1.0).yard.damage(shot);
    game.settle();
    let [theirs, own] =
        [game.yard.destruction(), &game.client().destruction].map(|world| world.projectiles().next().unwrap());
    assert!(theirs.pose.translation.distance(own.pose.translation) < 0.01 && own.radius == 0.2);
    assert_eq!(game.run(30.0).client().destruction.projectiles().count(), 0);
    let refusal = game.trial.peers[0].destruction.queue(breach()).unwrap_err();
    assert!(refusal.cause.contains("only follows its server"));
}

#[test]
fn a_client_has_the_state_of_a_world_that_stops_in_mid_collapse() {
    for seconds in [1.0, 4.0, 5.5] {
        let mut game = Match::new(sample_scene("house"), Some("demolition"), poor_link(11));
        game.run(seconds).join();
        assert!(game.yard.destruction().counters().moving > 0);
        (0..300).for_each(|_| game.trial.step(game.yard.destruction(), STEP_SECS).unwrap());
        game.assert_agreement();
    }
}
