//! Buildings in a game's world: placed, tuned, reset and taken away.

use crate::scenes::*;
use topple_sim::design::Scenery;
use topple_sim::math::Vec3;
use topple_sim::{Blast, Damage, PieceState, Ray, Shot, Spawn};

fn collapsing() -> Yard {
    let mut design = frame(2, |_| "brick");
    design.support = vec![topple_sim::design::Rule::Margin { margin: 1.1 }];
    let mut yard = Yard::new(&design);
    yard.damage(Blast::new(at(0.5, 1.5, 0.5))).run(0.5);
    assert!(yard.destruction().counters().moving > 5);
    yard
}

#[test]
fn a_scaled_and_turned_instance_stands_where_it_is_placed_and_breaks_there() {
    let mut yard = Yard::with(&baked(&building([cubes("concrete", [0.0; 3], [3.0, 3.0, 0.2])])), 0, |project| {
        let placement = &mut project.placed[0];
        (placement.at, placement.yaw_degrees, placement.scale) = (at(10.0, 0.0, 0.0), 90.0, 2.0);
    });
    let bounds = yard.building().bounds();
    assert!(bounds.mins.abs_diff_eq(at(10.0, 0.0, -6.0), 1e-4) && bounds.maxs.abs_diff_eq(at(10.4, 6.0, 0.0), 1e-4));
    yard.damage(Ray::new(at(20.0, 3.0, -5.0), at(0.0, 3.0, -5.0))).step();
    let island = yard.building().islands().next().unwrap();
    assert!(island.centre.abs_diff_eq(at(10.2, 3.0, -5.0), 0.05));
    assert_near(island.mass, 2.0 * 2.0 * 0.4 * 2400.0, 0.1);
    assert!(yard.world.bodies[island.body.unwrap()].linvel().x < 0.0);
}

#[test]
fn chunks_that_touch_scenery_are_anchors() {
    let shelf = baked(&building([cubes("concrete", [0.0, 3.0, 0.0], [4.0, 4.0, 1.0])]));
    let cliff = Scenery::cuboid(at(-2.0, 0.0, -2.0), at(0.0, 6.0, 2.0));
    let mut yard = Yard::with(&shelf, 0, |project| project.scenery.push(cliff));
    let anchored: Vec<bool> = yard.run(0.5).pieces(PieceState::Standing).map(|piece| piece.anchored).collect();
    assert_eq!(anchored, [true, false, false, false]);
    yard.damage(Damage::Remove(region([1.0, 3.0, 0.0], [2.0, 4.0, 1.0]))).step();
    assert_eq!(yard.pieces(PieceState::Moving).count(), 2);
}

#[test]
fn the_same_inputs_give_the_same_hash_at_every_step_and_another_seed_another() {
    let archetype = baked(&wall("concrete"));
    let hashes = |seed| {
        let mut yard = Yard::seeded(&archetype, seed);
        yard.damage(Shot::default()).damage(Blast::new(at(1.5, 1.0, 0.2)));
        (0..90).map(|_| yard.step().destruction().hash()).collect::<Vec<_>>()
    };
    let first = hashes(0);
    assert_eq!(first, hashes(0));
    assert!(first.iter().zip(hashes(1)).all(|(&first, other)| first != other));
}

#[test]
fn a_hundred_hits_and_a_reset_give_back_the_building_that_was_baked() {
    for material in FIVE_WALLS {
        let mut yard = Yard::new(&wall(material));
        let (id, bytes) = (yard.id(), yard.building().archetype().to_bytes());
        let fresh = (yard.destruction().hash(), yard.building().piece_count(), yard.world.colliders.len(), 0);
        for hit in 0..100 {
            let spot = at((hit % 10) as f32 * 0.5 - 2.3, (hit / 10) as f32 * 0.3 + 0.3, 0.0);
            let mut ray = Ray::new(spot + Vec3::Z * 5.0, spot);
            ray.energy = 40_000.0;
            yard.damage(ray).step();
        }
        assert!(yard.fixed() < 0.7);
        yard.runner.destruction_mut().reset(&mut yard.world, id);
        let (building, world) = (yard.run(0.5).building().piece_count(), &yard.world);
        assert_eq!((yard.destruction().hash(), building, world.colliders.len(), world.bodies.len()), fresh);
        assert!(yard.building().archetype().to_bytes() == bytes && yard.building().total_energy() == 0.0);
    }
}

#[test]
fn a_threshold_that_is_changed_while_it_runs_holds_for_the_next_hit() {
    let mut yard = Yard::new(&wall("concrete"));
    assert_eq!(yard.damage(point_blank(at(-1.5, 2.0, 0.15), 3.0)).run(0.3).fixed(), 1.0);
    let (id, mut tuning) = (yard.id(), yard.building().archetype().tuning().clone());
    let concrete = tuning.materials.values_mut().next().unwrap();
    (concrete.break_speed, concrete.damage_speed) = (2.0, 1.0);
    yard.runner.destruction_mut().set_tuning(&mut yard.world, id, &tuning).unwrap();
    assert!(yard.damage(point_blank(at(1.5, 2.0, 0.15), 3.0)).run(0.3).fixed() < 1.0);
    tuning.materials.clear();
    assert!(yard.runner.destruction_mut().set_tuning(&mut yard.world, id, &tuning).is_err());
}

#[test]
fn a_despawn_in_mid_collapse_leaves_only_the_ground() {
    let mut yard = collapsing();
    let id = yard.id();
    yard.runner.destruction_mut().despawn(&mut yard.world, id);
    yard.run(0.5);
    assert_eq!(
        (yard.world.bodies.len(), yard.world.colliders.len(), yard.destruction().counters().bodies()),
        (0, 1, 0)
    );
}

#[test]
fn a_stale_id_never_reaches_the_building_that_took_its_place() {
    let mut yard = collapsing();
    let (stale, archetype) = (yard.id(), yard.building().archetype().clone());
    let (destruction, world) = (yard.runner.destruction_mut(), &mut yard.world);
    destruction.despawn(&mut *world, stale);
    destruction.spawn(&mut *world, Spawn::new(archetype.clone())).unwrap();
    let hash = yard.damage(cut_column(0)).run(0.5).destruction().hash();
    let (destruction, world) = (yard.runner.destruction_mut(), &mut yard.world);
    destruction.reset(&mut *world, stale);
    destruction.despawn(&mut *world, stale);
    destruction.set_tuning(world, stale, archetype.tuning()).unwrap();
    assert!(destruction.building(stale).is_none());
    assert_eq!(destruction.hash(), hash);
    yard.run(0.1);
}

#[test]
fn a_body_that_the_game_removes_at_any_moment_turns_to_dust() {
    let mut yard = collapsing();
    for round in 0..6 {
        let island = yard.building().islands().next().unwrap();
        let (body, pieces) = (island.body.unwrap(), island.pieces.to_vec());
        for moment in 0..3 {
            if moment == round % 3 {
                yard.world.remove_body(body);
            }
            match moment {
                0 => yard.runner.before_step(&mut yard.world),
                1 => yard.world.step(),
                _ => yard.runner.after_step(&mut yard.world),
            }
        }
        assert!(pieces.iter().all(|&piece| !yard.building().piece(piece).unwrap().is_solid()), "round {round}");
    }
    yard.run(1.0);
}

#[test]
fn a_ball_that_the_game_removes_is_forgotten() {
    let mut yard = Yard::new(&wall("stone"));
    let ball = yard.damage(Shot::default()).step().world.bodies.iter().next().unwrap().0;
    yard.world.remove_body(ball);
    assert!(yard.run(0.3).building().is_intact());
    assert_eq!(yard.destruction().projectiles().count(), 0);
}

/// How a blast sends off the pieces of a wall. Another wall stands 300 m away.
///
/// They are read before rapier's step, which orders the contacts of the whole world together.
fn blasted_wall(prepare: impl FnOnce(&mut Yard)) -> Vec<(PieceState, Vec3)> {
    let mut yard = Yard::with(&baked(&wall("concrete")), 3, |project| {
        project.placed.push(project.placed[0].clone());
        project.placed[1].at.x = 300.0;
    });
    prepare(&mut yard);
    yard.damage(Blast::new(at(0.0, 1.0, 0.0)));
    yard.step_watching(|yard| yard.building().pieces().map(|piece| (piece.state, piece.velocity)).collect())
}

#[test]
fn a_blast_far_away_does_not_change_how_a_wall_breaks_and_scatters() {
    let alone = blasted_wall(|_| {});
    assert!(alone.iter().filter(|(_, velocity)| velocity.length() > 1.0).count() > 20);
    assert!(blasted_wall(|yard| _ = yard.damage(Blast::new(at(300.0, 3.0, 0.0))).run(0.5)) == alone);
}

#[test]
fn a_wall_that_is_reset_scatters_as_a_new_one_does() {
    let again = blasted_wall(|yard| {
        let id = yard.damage(Blast::new(at(1.0, 3.0, 0.0))).run(0.5).id();
        yard.runner.destruction_mut().reset(&mut yard.world, id);
    });
    assert!(again == blasted_wall(|_| {}));
}

#[test]
fn each_of_many_scales_collides_and_breaks_at_its_own_size() {
    let archetype = baked(&building([cubes("concrete", [0.0; 3], [3.0, 3.0, 0.2])]));
    let mut yard = Yard::with(&archetype, 0, |project| {
        for copy in (1..40_u8).map(f32::from) {
            let mut placement = project.placed[0].clone();
            (placement.at.x, placement.scale) = (copy * 10.0, 1.0 + copy / 39.0);
            project.placed.push(placement);
        }
    });
    yard.step();
    for building in yard.destruction().buildings() {
        let down = topple_sim::rapier3d::prelude::Ray::new(building.bounds().center().with_y(9.0), Vec3::NEG_Y);
        let depth = yard.world.cast_ray(&down, 9.0, true, Default::default()).unwrap().1;
        assert_near(9.0 - depth, 3.0 * building.archetype().scale(), 1e-4);
        assert!(std::sync::Arc::ptr_eq(building.archetype().unscaled(), &archetype));
    }
    yard.damage(Ray::new(at(393.0, 5.0, 9.0), at(393.0, 5.0, 0.0))).step();
    let island = yard.destruction().buildings().last().unwrap().islands().next().unwrap();
    assert_near(island.mass, 2.0 * 2.0 * 0.4 * 2400.0, 0.1);
}
