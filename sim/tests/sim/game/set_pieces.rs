//! A fall that is baked, and played on a trigger.

use super::*;
use std::sync::{Arc, LazyLock};
use topple_sim::design::{Action, Scenario};
use topple_sim::rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};
use topple_sim::{DebrisState, SetPiece, Shot};

/// The hut, with a scenario that fells it after a second, and that as a set piece.
static FALL: LazyLock<(Scene, Arc<SetPiece>)> = LazyLock::new(|| {
    let (mut scene, mut scenario) = (hut_scene(), Scenario::default());
    (scenario.seconds, scenario.actions) = (3.0, [1.8, -1.8].map(|x| Action::new(1.0, charge(x, 0.0))).into());
    let baked = SetPiece::bake(&scene, &scenario, |_| true).expect("it falls");
    scene.scenarios.insert("fall".into(), scenario);
    (scene, Arc::new(SetPiece::from_bytes(&baked.to_bytes()).expect("its own bytes")))
});

fn trigger(yard: &mut Yard) -> &mut Yard {
    let id = yard.id();
    yard.runner.destruction_mut().play(id, &FALL.1, Some(PLAYER)).expect("it fits");
    yard
}

fn to_the_end(yard: &mut Yard) -> &mut Yard {
    assert!(!yard.run(FALL.1.seconds() + 0.1).building().is_performing());
    yard
}

#[test]
fn it_falls_as_it_was_baked_wherever_it_stands_and_whatever_the_player_does() {
    let (mut live, mut elsewhere) = (Yard::playing(&FALL.0, Some("fall")), FALL.0.clone());
    (elsewhere.project.placed[0].at, elsewhere.project.placed[0].yaw_degrees) = (at(30.0, 0.0, -5.0), 70.0);
    let mut played = Yard::playing(&elsewhere, None);
    trigger(&mut played);
    live.run(1.0);
    for _ in 0..8 {
        played.damage(Blast::new(at(30.0, 1.0, -5.0))).damage(Shot::new(at(30.0, 1.0, 3.0), at(30.0, 1.0, -5.0)));
        played.damage(Damage::Remove(region([20.0, 0.0, -15.0], [40.0, 9.0, 5.0])));
        assert_alike(&layout(played.run(0.25)), &layout(live.run(0.25)), 0.005);
    }
    let counters = played.destruction().counters();
    assert!(counters.scripted > 20 && counters.bodies() == 0);
    assert_eq!(played.count(|event| matches!(event, Event::Collapsed { by: Some(PLAYER), .. })), 1);
    assert!(played.events.iter().any(|event| matches!(event, Event::Impact { at, .. } if at.x > 25.0)));
}

#[test]
fn it_is_the_same_at_any_step() {
    let ends = [30.0, 60.0, 144.0].map(|rate: f32| {
        let mut yard = Yard::at_rate(&FALL.0, None, rate);
        [layout(trigger(&mut yard).run(0.5)), layout(to_the_end(&mut yard))]
    });
    for [middle, end] in &ends {
        assert_alike(middle, &ends[1][0], 0.01);
        assert_alike(end, &ends[1][1], 0.01);
    }
}

#[test]
fn it_pushes_the_game_s_bodies_and_ends_as_ordinary_rubble() {
    let mut yard = Yard::playing(&FALL.0, None);
    let body = RigidBodyBuilder::dynamic().translation(at(0.0, 2.0, -0.5)).gravity_scale(0.0);
    let (balloon, _) = yard.world.insert(body, ColliderBuilder::ball(0.2));
    let end = layout(to_the_end(trigger(&mut yard)));
    assert!(yard.world.bodies[balloon].translation().distance(at(0.0, 2.0, -0.5)) > 0.5);

    assert_alike(&layout(yard.run(11.0)), &end, 0.01);
    assert!(yard.building().islands().all(|island| island.state == DebrisState::Merged));
    assert!(yard.damage(Blast::new(at(1.0, 0.3, 0.0))).run(0.2).destruction().counters().moving > 5);
    yard.run(3.0);
}

#[test]
fn what_was_broken_before_stays_broken_and_the_rest_plays_its_part() {
    let (mut whole, mut damaged) = (Yard::playing(&FALL.0, None), Yard::playing(&FALL.0, None));
    damaged.damage(Shot::new(at(0.0, 1.0, 5.0), at(0.0, 1.0, 0.0))).run(0.5);
    assert_eq!([fixed_of(&damaged, "pane"), fixed_of(&damaged, "roof")], [0.0, 1.0]);
    let chunks = whole.building().archetype().chunks().len() - 1;
    let [found, expected] = [&mut damaged, &mut whole].map(|yard| layout(trigger(yard).run(1.5)));
    assert_alike(&found[..chunks], &expected[..chunks], 1e-4);
    to_the_end(&mut damaged).run(1.0);
}

#[test]
fn a_reset_a_despawn_a_save_or_a_removed_body_in_mid_play_does_no_harm() {
    for case in 0..4 {
        let mut yard = Yard::playing(&FALL.0, None);
        let id = trigger(&mut yard).run(0.6).id();
        let (save, body) = (yard.destruction().save(), yard.building().islands().next().unwrap().body.unwrap());
        let destruction = yard.runner.destruction_mut();
        match case {
            0 => destruction.reset(&mut yard.world, id),
            1 => destruction.despawn(&mut yard.world, id),
            2 => destruction.load(&mut yard.world, &save).unwrap(),
            _ => drop(yard.world.remove_body(body)),
        }
        assert_eq!(yard.run(FALL.1.seconds()).destruction().counters().scripted, 0);
        assert_eq!(yard.world.colliders.len() <= 2, case < 2);
    }
}

#[test]
fn another_bake_is_refused_by_name_and_so_is_a_scenario_in_which_nothing_falls() {
    let mut larger = FALL.0.clone();
    larger.project.placed[0].scale = 2.0;
    let mut yard = Yard::playing(&larger, None);
    let id = yard.id();
    assert!(yard.runner.destruction_mut().play(id, &FALL.1, None).unwrap_err().cause.contains("`hut` at scale 1"));
    assert!(SetPiece::bake(&larger, &Scenario::default(), |_| true).unwrap_err().cause.contains("nothing falls"));
}

#[test]
fn a_file_that_is_cut_off_altered_or_newer_is_refused_and_a_forged_one_does_no_harm() {
    let short = SetPiece::bake(&FALL.0, &FALL.0.scenarios[&"fall".into()], |run| run.elapsed_secs() < 1.04);
    let bytes = short.unwrap().to_bytes();
    assert_only_the_whole_is_read(&bytes, |bytes| SetPiece::from_bytes(bytes).err());
    let (mut yard, mut played) = (Yard::playing(&FALL.0, None), 0);
    for set_piece in (0..80).filter_map(|seed| SetPiece::from_bytes(&forged(&bytes, seed)).ok()) {
        let id = yard.id();
        yard.runner.destruction_mut().reset(&mut yard.world, id);
        played += usize::from(yard.runner.destruction_mut().play(id, &set_piece.into(), None).is_ok());
        (0..6).for_each(|_| yard.runner.step(&mut yard.world));
    }
    assert!(played > 30, "{played}");
}

#[test]
fn on_lower_or_higher_ground_its_pieces_end_on_that_ground() {
    for level in [-1.5, 0.6] {
        let mut scene = FALL.0.clone();
        let plinth = topple_sim::design::Scenery::cuboid(at(-2.05, -3.0, -1.55), at(2.05, 0.0, 1.55));
        (scene.project.ground, scene.project.scenery) = (None, vec![plinth]);
        let mut yard = Yard::playing(&scene, None);
        // A triangle mesh leaves nothing to push a buried piece out.
        for side in [-1.0, 1.0] {
            let corners = [[2.1, -60.0], [60.0, -60.0], [60.0, 60.0], [2.1, 60.0]].map(|[x, z]| at(x * side, level, z));
            yard.world.colliders.insert(ColliderBuilder::trimesh(corners.into(), vec![[0, 1, 2], [0, 2, 3]]).unwrap());
        }
        to_the_end(trigger(yard.step())).run(12.0);
        let outside = yard.building().islands().map(|island| island.centre).filter(|centre| centre.x.abs() > 3.5);
        let heights: Vec<f32> = outside.map(|centre| centre.y - level).collect();
        assert!(
            heights.len() > 5 && heights.iter().all(|height| (0.0..1.0).contains(height)),
            "at {level}: {heights:?}"
        );
    }
}

/// The beam's corners are clear of the rock, so it is not let go on its way down. rapier would throw it out.
#[test]
fn what_it_lays_across_a_rock_drops_to_a_free_place_when_it_wakes() {
    let beam = block("steel", [-2.0, 1.0, 0.0], [2.4, 1.4, 0.4]).with_layout(topple_sim::design::Layout::Whole);
    let archetype = baked(&building([whole([0.0, 0.0, 0.0], [0.4, 1.0, 0.4]), beam]));
    let (scene, mut scenario) = (Scene::of("beam", topple_sim::Blueprint::new(archetype)), Scenario::default());
    scenario.actions = vec![Action::new(0.5, Damage::Remove(region([0.0, 0.0, 0.0], [0.4, 0.9, 0.4])))];
    let set_piece = Arc::new(SetPiece::bake(&scene, &scenario, |_| true).expect("it falls"));
    let mut yard = Yard::playing(&scene, None);
    yard.world.colliders.insert(ColliderBuilder::cuboid(0.3, 0.25, 2.0).translation(Vec3::X * 1.2));
    let id = yard.step().id();
    yard.runner.destruction_mut().play(id, &set_piece, None).expect("it fits");
    let beam = yard.run(set_piece.seconds() + 2.0).building().islands().next().unwrap().pieces[0];
    yard.runner.destruction_mut().push(id, beam, Vec3::X).unwrap();
    let state = |yard: &Yard| yard.building().islands().next().unwrap().state;
    assert_eq!([state(yard.step()), state(yard.run(5.0))], [DebrisState::Dropping, DebrisState::Merged]);
}
