//! Levels of detail change what a collapse costs, and not what falls.

use super::*;
use topple_sim::{Id, Lod};

/// A viewer that keeps a [`tower`] at each level.
const VIEWERS: [Vec3; 3] = [Vec3::new(4.0, 2.0, 30.0), Vec3::new(4.0, 2.0, 120.0), Vec3::new(4.0, 2.0, 400.0)];

fn failed_storeys(yard: &Yard) -> Vec<usize> {
    yard.building().storeys().filter(|storey| storey.failed).map(|storey| storey.storey.index()).collect()
}

#[test]
fn a_viewer_circling_at_a_boundary_causes_no_flicker() {
    let mut yard = Yard::new(&building([whole([-0.5, 0.0, -0.5], [0.5, 1.0, 0.5])]));
    for boundary in [60.0, 200.0] {
        yard.view_from(Vec3::X * boundary).step().events.clear();
        for step in 0..720_u16 {
            let (angle, sway) = (f32::from(step) * 0.02, 1.0 + 0.04 * (f32::from(step) * 0.7).sin());
            yard.view_from(at(angle.cos(), 0.0, angle.sin()) * (boundary * sway + 0.5)).step();
        }
        assert_eq!(yard.events, []);
    }
}

#[test]
fn the_nearest_of_several_viewers_decides() {
    let mut yard = Yard::new(&wall("stone"));
    yard.runner.destruction_mut().set_viewers(&[VIEWERS[2], VIEWERS[1]]);
    assert_eq!(yard.step().building().lod(), Lod::Coarse);
}

/// At each level: the storeys that have failed before anything lands, those at the end, and the most bodies.
fn shoot_out_storey(storey: u8) -> [([Vec<usize>; 2], u32); 3] {
    let (archetype, height) = (baked(&tower(3)), f32::from(storey) * 4.0 + 1.5);
    VIEWERS.map(|viewer| {
        let mut yard = Yard::seeded(&archetype, 0);
        yard.view_from(viewer);
        for x in [0.5, 4.5, 8.5] {
            assert_eq!(failed_storeys(&yard), [0_usize; 0]);
            let mut ray = topple_sim::Ray::new(at(x, height, 12.0), at(x, height, 0.0));
            ray.energy = physical("concrete").break_energy() * 1.5;
            yard.damage(ray).run(1.0);
        }
        let at_first = failed_storeys(&yard);
        let peak = (0..1200).map(|_| yard.step().destruction().counters().bodies()).max().unwrap_or(0);
        let [_, fallen, dust] = volumes(&yard);
        assert!(fallen > 0.85 * (fallen + dust), "{fallen} m³ are left and {dust} are dust from {viewer}");
        // Rubble that merges wakes its sleeping neighbours for a moment, so one step could catch them awake.
        let moving = (0..120).map(|_| yard.step().pieces(PieceState::Moving).count()).min();
        assert_eq!((moving, hovering(&yard, 0.3)), (Some(0), 0), "from {viewer}");
        ([at_first, failed_storeys(&yard)], peak)
    })
}

#[test]
fn the_same_hits_fell_the_same_storeys_at_every_level_for_ever_fewer_bodies() {
    // Whether the floor below survives the roof depends on how the rubble between them lies.
    let top = shoot_out_storey(2);
    assert!(top.iter().all(|([at_first, _], _)| *at_first == [2]), "{top:?}");
    assert!(top[0].1 > top[1].1 && top[1].1 > top[2].1, "{top:?}");
    let ground = shoot_out_storey(0);
    assert!(ground.iter().all(|(storeys, _)| *storeys == ground[0].0 && storeys[1] == [0, 1, 2]), "{ground:?}");
}

#[test]
fn coarse_debris_has_fewer_colliders_for_its_chunks() {
    let mut design = wall("concrete");
    design.parts[0].shape = topple_sim::design::Shape::Box { min: at(-3.0, 8.0, -0.15), max: at(3.0, 12.2, 0.15) };
    let [near, coarse] = [VIEWERS[0], VIEWERS[1]].map(|viewer| {
        let mut yard = Yard::new(&design);
        let colliders = yard.view_from(viewer).run(2.5).world.colliders.len();
        (yard.building().islands().count(), colliders)
    });
    assert!(coarse.0 > 1 && coarse.0 < near.0 && coarse.1 * 3 < near.1, "{coarse:?} against {near:?}");
}

#[test]
fn a_damaged_building_that_is_left_behind_freezes_and_comes_back_as_it_was() {
    let mut yard = yard_with(&wall("concrete"), "preset: Physical");
    yard.damage(topple_sim::Blast::new(at(0.0, 1.0, 0.2))).run(0.3).view_from(VIEWERS[2]).run(12.0);
    assert_eq!(census(&yard)[..2], [0, 0]);
    let (left, standing) = (yard.destruction().hash(), yard.fixed());
    for viewer in [VIEWERS[1], VIEWERS[0], VIEWERS[2], VIEWERS[0]] {
        for _ in 0..30 {
            assert_eq!(yard.view_from(viewer).step().destruction().moved(), []);
        }
    }
    assert!(yard.destruction().hash() == left && standing < 0.95);
}

#[test]
fn a_felled_building_sinks_into_a_heap_with_no_bodies_and_no_jump() {
    let mut design = tower(3);
    design.collapse_energy = Some(1000.0);
    let mut yard = Yard::new(&design);
    yard.view_from(VIEWERS[2]).damage(topple_sim::Ray::new(at(0.5, 2.0, 20.0), at(0.5, 2.0, 0.0)));
    let centres = |yard: &Yard| yard.building().pieces().map(|piece| piece.centre()).collect::<Vec<_>>();
    for _ in 0..420 {
        let before = centres(&yard);
        assert_eq!(yard.step().destruction().counters().bodies(), 0);
        assert!(before.iter().zip(centres(&yard)).all(|(from, to)| from.distance(to) < 0.6));
    }
    let [standing, fallen, dust] = volumes(&yard);
    assert!(standing <= 9.0 && fallen > 0.95 * (fallen + dust) && hovering(&yard, 0.3) == 0);
    assert!(yard.building().pieces().all(|piece| !piece.is_solid() || (0.0..8.0).contains(&piece.centre().y)));
    assert_eq!(yard.destruction().counters().merged as usize, yard.building().islands().count());
    // From near by, a blast scatters it.
    yard.view_from(VIEWERS[0]).damage(topple_sim::Blast::new(at(4.0, 1.0, 4.0))).run(0.1);
    assert!(yard.destruction().counters().bodies() > 10 && yard.destruction().counters().dropping == 0);
    assert!(yard.building().pieces().any(|piece| piece.velocity.length() > 3.0));
    assert_eq!(yard.run(25.0).pieces(PieceState::Moving).count(), 0);
}

#[test]
fn random_viewer_paths_during_collapses_and_merges_cause_no_violation() {
    let archetype = baked(&tower(3));
    for seed in 0..8_u64 {
        let mut yard = Yard::with(&archetype, seed, |project| {
            project.placed.push(placed_at(11.0));
            project.budgets.bodies = [600, 60][seed as usize % 2];
        });
        let mut state = seed;
        let mut draw = |choices: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) % choices
        };
        for turn in 0..60 {
            match turn {
                0 => _ = yard.damage(fail_storey(0.0, draw(3) as u8)),
                10 => _ = yard.damage(fail_storey(11.0, draw(2) as u8)),
                35 => _ = yard.damage(topple_sim::Blast::new(at(9.0, 1.0, 4.0))),
                _ => {}
            }
            yard.view_from(VIEWERS[draw(3) as usize]).run(0.02 + draw(50) as f32 / 100.0);
        }
        assert_near(volumes(yard.run(20.0)).iter().sum::<f64>(), 2.0 * archetype.volume(), 0.05);
        assert_eq!((yard.pieces(PieceState::Moving).count(), hovering(&yard, 0.3)), (0, 0), "seed {seed}");
    }
}

#[test]
fn a_walking_viewer_gives_every_building_the_level_that_its_distance_asks_for() {
    let mut yard = Yard::with(&baked(&building([whole([0.0; 3], [1.0; 3])])), 0, |project| {
        project.placed.extend((1..40_u8).map(|place| placed_at(f32::from(place) * 13.0)));
        project.lod.hysteresis = 0.0;
    });
    for step in 0..2000_u16 {
        let viewer = at(300.0 * (f32::from(step) / 200.0).sin() + 250.0, 0.5, 0.5);
        let mut counts = [0; 3];
        for building in yard.view_from(viewer).step().destruction().buildings() {
            let distance = (building.bounds().center().x - viewer.x).abs() - 0.5;
            counts[building.lod() as usize] += 1;
            let levels =
                [-1e-3, 1e-3].map(|slack| usize::from(distance + slack > 60.0) + usize::from(distance + slack > 200.0));
            assert!(levels.contains(&(building.lod() as usize)), "{:?} at {distance} m", building.lod());
        }
        assert_eq!(yard.destruction().counters().lods, counts);
    }
}
