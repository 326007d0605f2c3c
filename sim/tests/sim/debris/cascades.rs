//! What falls from one building damages the next.

use super::*;
use topple_sim::{Blueprint, EnergySource, Scene};

/// A tower, and a loose concrete block that the game sends at its first row of columns.
fn rammed(size: Vec3, velocity: Vec3, viewer: Option<Vec3>) -> Yard {
    let corner = at(4.5 - size.x / 2.0, 1.2, -0.2 - size.z);
    let mut scene = Scene::of("a tower", Blueprint::new(baked(&tower(3))));
    scene
        .buildings
        .insert("block".into(), Blueprint::new(baked(&building([whole(corner.into(), (corner + size).into())]))));
    scene.project.placed.push(Placement::new("block"));
    scene.project.placed[1].overrides.pin_lod0 = Some(true);
    let mut yard = Yard::playing(&scene, None);
    yard.runner.destruction_mut().set_viewers(viewer.as_slice());
    let block = yard.runner.placed()[1];
    let body =
        yard.step().destruction().building(block).and_then(|block| block.islands().next()?.body).expect("it is loose");
    yard.world.bodies[body].set_gravity_scale(0.0, true);
    yard.world.bodies[body].set_linvel(velocity, true);
    yard
}

#[test]
fn a_small_fast_piece_fells_nothing_at_any_level() {
    for distance in [10.0, 120.0, 400.0] {
        let mut yard = rammed(Vec3::splat(0.0747), Vec3::Z * 100.0, Some(Vec3::Z * distance));
        let energy = yard.run(3.0).building().total_energy();
        assert!(yard.fixed() == 1.0 && energy > 0.0 && energy < 5500.0, "{energy} J");
    }
}

#[test]
fn a_huge_slow_piece_is_not_ignored_and_is_named_as_the_source() {
    let mut yard = rammed(at(9.0, 1.5, 60.0), Vec3::Z * 0.7, None);
    let sources = yard.run(1.5).building().energy_sources();
    assert!(yard.fixed() < 1.0);
    assert!(sources[0].0 == EnergySource::Debris(yard.runner.placed()[1]) && sources[0].1 > 100e3, "{sources:?}");
}

#[test]
fn the_window_of_the_energy_sum_is_tunable() {
    let mut yard = Yard::with(&baked(&wall("concrete")), 0, |project| project.energy_seconds = 5.0);
    let ray = topple_sim::Ray::new(at(0.0, 2.0, 5.0), at(0.0, 2.0, 0.0));
    assert_eq!(yard.damage(ray).run(4.9).building().energy_sources(), [(EnergySource::Tools, ray.energy)]);
    assert_eq!(yard.run(0.2).building().recent_energy(), 0.0);
}

#[test]
fn collapses_that_start_together_are_spread_over_100_to_300_ms() {
    let cut_all = region([-1.0, 1.0, -1.0], [100.0, 2.0, 10.0]);
    for (design, cut) in [(tower(2), region([-1.0, 1.0, 0.0], [100.0, 2.0, 1.0])), (frame(2, |_| "concrete"), cut_all)]
    {
        let mut yard =
            Yard::with(&baked(&design), 0, |project| project.placed.extend([20.0, 40.0, 60.0, 80.0].map(placed_at)));
        let mut starts = std::collections::BTreeMap::new();
        yard.damage(Damage::Remove(cut));
        for step in 0..60 {
            for event in yard.step().destruction().events() {
                match *event {
                    Event::StoreyFailed { building, .. } | Event::Loosened { building, pieces: 50.., .. } => {
                        starts.entry(building).or_insert(step);
                    }
                    _ => {}
                }
            }
        }
        let mut steps: Vec<i32> = starts.into_values().collect();
        steps.sort_unstable();
        steps.dedup();
        assert!(steps.len() == 5 && steps[1] - steps[0] >= 6 && steps[4] - steps[0] <= 18, "{steps:?}");
    }
}

#[test]
fn no_piece_dropped_from_100_m_passes_through_a_5_cm_collider_of_the_game_s() {
    let sizes = [at(0.3, 0.3, 0.3), at(1.0, 0.1, 1.0), at(0.6, 0.6, 0.6), at(3.0, 0.2, 3.0), at(2.0, 2.0, 2.0)];
    let kinds = [None, Some(RigidBodyType::Fixed), Some(RigidBodyType::KinematicPositionBased)];
    for (size, kind) in sizes.into_iter().flat_map(|size| kinds.map(|kind| (size, kind))) {
        // Several heights, so that the steps meet the plate at several depths.
        let parts = (0..4_u8).map(|lane| at(f32::from(lane) * 8.0, 110.0 + f32::from(lane) * 0.19, 0.0));
        let mut yard = Yard::new(&building(parts.map(|corner| whole(corner.into(), (corner + size).into()))));
        let plate = ColliderBuilder::cuboid(150.0, 0.025, 150.0).translation(Vec3::Y * 10.0);
        let body = kind.map(|kind| yard.world.bodies.insert(RigidBodyBuilder::new(kind)));
        match body {
            Some(body) => yard.world.colliders.insert_with_parent(plate, body, &mut yard.world.bodies),
            None => yard.world.colliders.insert(plate),
        };
        let pieces = yard.run(7.0).building().pieces().filter(|piece| piece.is_solid());
        let lowest = pieces.map(|piece| piece.centre().y).fold(f32::MAX, f32::min);
        assert!((10.0..12.0).contains(&lowest), "{size} on {kind:?}: {lowest}");
    }
}

#[test]
fn nor_does_one_whose_last_whole_step_ends_at_any_gap_above_it() {
    let part = |lane: u8| whole([f32::from(lane), 5.0, 0.0], [f32::from(lane) + 0.3, 5.3, 0.3]);
    let mut yard = Yard::new(&building((0..60).map(part)));
    yard.world.colliders.insert(ColliderBuilder::cuboid(150.0, 0.025, 150.0).translation(Vec3::Y * 2.0));
    yard.step();
    for (lane, (_, body)) in (0_u8..).zip(yard.world.bodies.iter_mut()) {
        body.set_translation(body.translation().with_y(2.67 + f32::from(lane) * 0.001), true);
        body.set_linvel(Vec3::NEG_Y * 30.0, true);
    }
    let pieces = yard.run(1.0).building().pieces().filter(|piece| piece.is_solid());
    assert!(pieces.map(|piece| piece.centre().y).fold(f32::MAX, f32::min) > 2.0);
}
