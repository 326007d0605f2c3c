//! Parts by name and tag, events with their instigator, and collision groups.

use super::*;
use topple_sim::Id;
use topple_sim::design::Placement;
use topple_sim::rapier3d::prelude::{ColliderBuilder, Group, InteractionGroups, InteractionTestMode, RigidBodyBuilder};
use topple_sim::{Lod, Reason, Shot, Spawn};

fn protect(yard: &mut Yard, part: &str, is_on: bool) {
    let id = yard.id();
    yard.runner.destruction_mut().protect(id, &part.into(), is_on).expect("such a part");
}

#[test]
fn a_protected_part_takes_nothing_from_any_damage_or_rule_until_that_ends() {
    for support in [vec![Rule::Margin { margin: 1.32 }, Rule::Upward], vec![Rule::Stress]] {
        let mut design = hut();
        design.support = support;
        let mut yard = Yard::new(&design);
        protect(&mut yard, "WEST", true);
        yard.damage(charge(-1.8, 0.0)).damage(Shot::new(at(-8.0, 1.0, 0.0), at(0.0, 1.0, 0.0)));
        yard.damage(Damage::Remove(region([-3.0, 0.0, -2.0], [3.0, 1.0, 2.0]))).run(3.0);
        assert!(fixed_of(&yard, "west") == 1.0 && fixed_of(&yard, "east") < 0.5);
        assert!(yard.ball_velocity().x <= 0.0 && yard.building().protected().count() == 1);

        protect(&mut yard, "walls", false);
        assert!(fixed_of(yard.damage(charge(-1.8, 0.0)).step(), "west") < 0.8);
    }
}

#[test]
fn a_protected_part_that_nothing_holds_falls_whole() {
    let mut design = wall("concrete");
    design.parts[0].shift(Vec3::Y * 12.0);
    let mut yard = Yard::new(&design);
    protect(&mut yard, "concrete", true);
    assert_eq!((yard.run(4.0).fixed(), yard.building().islands().count()), (0.0, 1));
}

#[test]
fn protection_holds_against_felling_at_lod2_and_ends_with_a_reset() {
    let mut design = hut();
    design.collapse_energy = Some(100.0);
    let mut yard = Yard::new(&design);
    protect(&mut yard, "west", true);
    yard.view_from(Vec3::Z * 500.0).damage(charge(1.8, 0.0)).run(1.0);
    assert!(yard.building().lod() == Lod::Far && fixed_of(&yard, "west") == 1.0 && fixed_of(&yard, "roof") == 0.0);
    let id = yard.id();
    yard.runner.destruction_mut().reset(&mut yard.world, id);
    assert_eq!(yard.building().protected().count(), 0);
}

#[test]
fn a_released_part_comes_loose_whole_and_says_why_and_by_whom() {
    let mut yard = Yard::new(&hut());
    let id = yard.id();
    protect(&mut yard, "roof", true);
    yard.runner.destruction_mut().release(id, &"roof".into(), Some(PLAYER)).unwrap();
    yard.step();
    assert_eq!([fixed_of(&yard, "roof"), fixed_of(&yard, "walls")], [0.0, 1.0]);
    let island = yard.building().islands().next().unwrap();
    assert_eq!(
        (yard.building().islands().count(), yard.building().why(island.pieces[0])[0].reason),
        (1, Reason::Released)
    );
    // It is not lost while it lies on the walls.
    let is_lost = |event: &Event| matches!(event, Event::PartLost { by: Some(PLAYER), .. });
    assert_eq!(yard.run(0.5).count(is_lost), 0);
    let body = yard.building().islands().find_map(|island| island.body).unwrap();
    yard.world.bodies[body].set_linvel(Vec3::Y * 5.0, true);
    assert_eq!(yard.run(0.2).count(is_lost), 1);
}

#[test]
fn a_scenario_protects_and_releases_by_tag_in_the_order_written() {
    let mut scene = hut_scene();
    scene.project.placed.push(Placement::new("hut"));
    scene.project.placed[1].at.z = 20.0;
    let scenario = r#"(seconds: 1, actions: [
        Protect(part: "walls", placement: 0), Blast(at: (1.8, 1, 0)), Blast(at: (1.8, 1, 20)),
        Release(time: 0.5, part: "pane", building: "hut"),
    ], expect: [
        Standing(time: 0.4, part: "walls", placement: 0, at_least: 1),
        Standing(time: 0.4, part: "walls", placement: 1, at_most: 0.9),
    ])"#;
    scene.scenarios.insert("it".into(), from_ron(scenario).unwrap());
    let mut yard = Yard::playing(&scene, Some("it"));
    assert_eq!(yard.run(1.0).runner.verdict(), Some(topple_sim::Verdict::Passes));
    let is_fixed_pane = |piece: Piece| piece.state == PieceState::Standing && piece.part.index() == 3;
    assert!(!yard.destruction().buildings().any(|hut| hut.pieces().any(is_fixed_pane)));
    let mistake = scene.check_scenario(&from_ron(r#"(actions: [Release(part: "wals")])"#).unwrap()).unwrap_err();
    assert!(format!("{mistake:?}").contains("walls"), "{mistake:?}");
}

#[test]
fn each_loss_is_told_once_with_whoever_began_it() {
    let mut yard = Yard::new(&hut());
    for x in [-1.8, 1.8] {
        yard.runner.destruction_mut().queue_by(charge(x, 0.0), PLAYER).unwrap();
    }
    yard.run(6.0);
    let mut lost = Vec::new();
    for event in &yard.events {
        if let Event::StoreyFailed { by, .. }
        | Event::Collapsed { by, .. }
        | Event::PartLost { by, .. }
        | Event::Debris { by, .. } = event
        {
            assert_eq!(*by, Some(PLAYER), "{event:?}");
        }
        if let Event::PartLost { part, .. } = *event {
            lost.push(yard.building().archetype().parts()[part].name.clone());
        }
    }
    lost.sort();
    assert_eq!(lost, ["east", "pane", "roof", "west"].map(Name::from));
    assert_eq!(yard.count(|event| matches!(event, Event::Collapsed { .. })), 1);
    assert!(yard.count(|event| matches!(event, Event::StoreyFailed { .. } | Event::Debris { .. })) > 10);
}

#[test]
fn the_instigator_passes_through_a_ball_a_body_of_the_game_s_and_another_building_s_debris() {
    let hits_by = |yard: &Yard, wanted| yard.count(|event| matches!(*event, Event::Hit { by, .. } if by == wanted));
    let mut yard = Yard::new(&wall("concrete"));
    yard.runner.destruction_mut().queue_by(Shot::default(), PLAYER).unwrap();
    assert!(hits_by(yard.run(0.3), Some(PLAYER)) > 0 && hits_by(&yard, None) == 0);

    for by in [None, Some(PLAYER)] {
        let mut yard = Yard::new(&wall("concrete"));
        let body = RigidBodyBuilder::dynamic().translation(at(0.0, 2.0, 2.0)).linvel(Vec3::NEG_Z * 15.0);
        let (ram, _) = yard.world.insert(body, ColliderBuilder::ball(0.5).mass(2000.0));
        yard.runner.destruction_mut().credit(ram, by);
        assert!(hits_by(yard.run(0.3), by) > 0 && hits_by(&yard, by.xor(Some(PLAYER))) == 0);
    }

    let mut yard = Yard::new(&wall("concrete"));
    let mut weight = building([whole([-1.0, 14.0, -1.0], [1.0, 16.0, 1.0])]);
    weight.paint = from_ron::<Building>(
        r#"(parts: [(shape: Box(min: (0, 0, 0), max: (1, 1, 1)), material: "wood")],
        paint: [(brush: Anchor, region: Sphere(at: (0, 15, 0), radius: 2))])"#,
    )
    .unwrap()
    .paint;
    let destruction = yard.runner.destruction_mut();
    let above = destruction.spawn(&mut yard.world, Spawn::new(baked(&weight))).unwrap();
    destruction.release(above, &"concrete".into(), Some(PLAYER)).unwrap();
    let below = yard.run(2.0).id();
    assert!(
        yard.count(|event| matches!(*event, Event::Hit { building, by: Some(PLAYER), .. } if building == below)) > 0
    );
}

#[test]
fn every_collider_of_a_building_has_its_groups_and_shots_obey_theirs() {
    let only = |group| InteractionGroups::new(group, Group::ALL, InteractionTestMode::And);
    let mut world = topple_sim::rapier3d::prelude::PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::cuboid(50.0, 1.0, 50.0).translation(Vec3::NEG_Y), None);
    let mut settings = topple_sim::Settings::default();
    settings.projectile_groups = InteractionGroups::all().with_filter(Group::GROUP_1);
    let mut destruction = topple_sim::Destruction::new(settings).unwrap();
    let mut spawn = Spawn::new(baked(&wall("concrete")));
    (spawn.groups, spawn.debris_groups) = (only(Group::GROUP_2), only(Group::GROUP_3));
    let id = destruction.spawn(&mut world, spawn).unwrap();
    destruction.queue(Shot::default()).unwrap();
    for step in 0..600 {
        if step == 30 {
            assert!(destruction.building(id).unwrap().is_intact());
            destruction.queue(charge(0.0, 0.3)).unwrap();
        }
        destruction.before_step(&mut world);
        world.step();
        destruction.after_step(&mut world);
    }
    assert_eq!(destruction.counters().piles, 1);
    let ours = world
        .colliders
        .iter()
        .filter_map(|(handle, collider)| Some((collider, destruction.piece_at(handle, Vec3::ZERO)?.1)));
    let groups: Vec<_> =
        ours.map(|(collider, piece)| (collider.collision_groups(), piece.state == PieceState::Standing)).collect();
    assert!(groups.len() > 10);
    assert!(
        groups.iter().all(|&(groups, stands)| groups == only(if stands { Group::GROUP_2 } else { Group::GROUP_3 }))
    );
}
