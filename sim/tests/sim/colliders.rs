//! Chunks share colliders, which must neither close a hole nor stray from what is drawn.

use crate::scenes::*;
use topple_sim::design::{Layout, Rule};
use topple_sim::math::Vec3;
use topple_sim::rapier3d::prelude::{ColliderHandle, QueryFilter, Ray, RigidBodyHandle};
use topple_sim::{Blast, Damage, Event, PieceState};

const LAYOUTS: [(&str, Option<Layout>); 4] = [
    ("brick", None),
    ("wood", None),
    ("concrete", Some(Layout::Grid { cell: 0.4 })),
    ("concrete", Some(Layout::Voronoi { cell: 0.4, unevenness: 0.6 })),
];

/// A wall that has lost two holes and a notch. It is anchored only if it `stands`, and weighs nothing either way.
fn holed_wall((material, layout): (&str, Option<Layout>), stands: bool) -> Yard {
    let mut design = building([block(material, [-3.0, 0.0, -0.15], [3.0, 4.2, 0.15])]);
    design.parts[0].layout = layout;
    let mut yard = Yard::new(&design);
    yard.world.gravity = Vec3::ZERO;
    let cuts =
        [([-2.1, 1.0], [-1.0, 2.2]), ([0.4, 2.0], [1.1, 2.6]), ([2.0, 3.1], [3.1, 4.3]), ([-4.0, -1.0], [4.0, 0.5])];
    for ([left, bottom], [right, top]) in cuts.into_iter().take(if stands { 3 } else { 4 }) {
        yard.damage(Damage::Remove(region([left, bottom, -1.0], [right, top, 1.0]))).run(0.1);
    }
    assert_eq!(yard.fixed() > 0.5, stands, "{material}");
    yard
}

fn is_drawn(yard: &Yard, spot: Vec3) -> bool {
    yard.destruction().cast_ray(spot + Vec3::Z, spot - Vec3::Z).is_some()
}

/// Returns points all over the wall, with whether the game's ray and Topple's exact one meet anything there.
fn probes(yard: &Yard) -> Vec<(Vec3, bool, bool)> {
    let probe = |index: u16| {
        let spot = at(f32::from(index % 90) * 0.0713 - 3.2, f32::from(index / 90) * 0.0711 + 0.02, 0.0);
        let from = spot + Vec3::Z;
        let collides = yard.world.cast_ray(&Ray::new(from, Vec3::NEG_Z), 2.0, true, QueryFilter::default()).is_some();
        (spot, collides, is_drawn(yard, spot))
    };
    (0..90 * 62).map(probe).collect()
}

#[test]
fn what_stands_collides_exactly_where_it_is_drawn() {
    for kind in LAYOUTS {
        let yard = holed_wall(kind, true);
        let probes = probes(&yard);
        assert!(
            probes.iter().filter(|(spot, collides, _)| !collides && spot.x.abs() < 2.9 && spot.y < 4.0).count() > 300
        );
        // rapier's ray meets a hull that it passes within a few millimetres.
        let is_wrong = |&&(spot, collides, _): &&(Vec3, bool, bool)| {
            [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y]
                .iter()
                .all(|&aside| is_drawn(&yard, spot + aside * 0.005) != collides)
        };
        let wrong: Vec<_> = probes.iter().filter(is_wrong).collect();
        assert!(wrong.is_empty(), "{kind:?}: {wrong:?}");
    }
}

#[test]
fn a_loose_wall_keeps_its_holes_and_collides_to_within_a_tooth_of_its_edges() {
    for kind in LAYOUTS {
        let yard = holed_wall(kind, false);
        let (probes, counters) = (probes(&yard), yard.destruction().counters());
        let solid: Vec<Vec3> = probes.iter().filter(|(_, collides, _)| *collides).map(|&(spot, ..)| spot).collect();
        for &(spot, collides, is_drawn) in &probes {
            assert!(is_drawn || !collides, "{kind:?}: a collider covers the hole at {spot}");
            let is_near = || solid.iter().any(|other| (*other - spot).abs().max_element() < 0.18 + 0.0713);
            assert!(collides || !is_drawn || is_near(), "{kind:?}: nothing collides near {spot}");
        }
        let chunks = yard.pieces(PieceState::Moving).count();
        assert!(
            counters.moving_colliders as usize * if kind.0 == "wood" { 2 } else { 4 } < chunks,
            "{kind:?}: {} for {chunks}",
            counters.moving_colliders
        );
    }
}

fn largest_body(yard: &Yard) -> (RigidBodyHandle, f32, Vec<ColliderHandle>) {
    let island = yard.building().islands().max_by(|a, b| a.mass.total_cmp(&b.mass)).expect("an island");
    let body = island.body.expect("a body");
    (body, yard.world.bodies[body].mass(), yard.world.bodies[body].colliders().to_vec())
}

#[test]
fn an_island_that_loses_a_corner_keeps_its_body_and_its_other_colliders() {
    let mut yard = Yard::new(&frame(2, |_| "concrete"));
    yard.world.gravity = Vec3::ZERO;
    let (body, mass, colliders) = largest_body(yard.damage(Damage::Remove(region([0.0; 3], [9.0, 1.0, 9.0]))).run(0.1));
    let after = largest_body(yard.damage(Damage::Remove(region([8.0, 7.0, 8.0], [9.0, 8.0, 9.0]))).run(0.1));
    assert_eq!(after.0, body);
    assert_near(mass - after.1, physical("concrete").density, 1.0);
    assert_eq!(colliders.iter().filter(|old| !after.2.contains(old)).count(), 1);
}

#[test]
fn the_counters_agree_with_rapier() {
    let mut yard = Yard::new(&wall("concrete"));
    let (counters, world) =
        (*yard.damage(Blast::new(at(0.0, 1.0, 0.0))).run(0.5).destruction().counters(), &yard.world);
    let moving = yard.building().islands().filter(|island| island.state == topple_sim::DebrisState::Moving);
    let colliders: usize =
        moving.filter_map(|island| island.body).map(|body| world.bodies[body].colliders().len()).sum();
    assert!(colliders > 20 && counters.contact_pairs > 20);
    assert_eq!(counters.moving_colliders as usize, colliders);
    assert_eq!(counters.contact_pairs as usize, world.narrow_phase.contact_pairs().count());
}

#[test]
fn panes_that_break_together_are_cut_over_a_few_steps_and_none_is_forgotten() {
    let pane = |side: u8| block("glass", [-0.5, 0.0, f32::from(side) * 0.3], [0.5, 1.0, f32::from(side) * 0.3 + 0.01]);
    let mut yard = Yard::new(&building((0..8).map(pane)));
    for side in (0..8_u8).map(f32::from) {
        let spot = at(0.0, 0.5, side * 0.3);
        yard.damage(topple_sim::Ray::new(spot + Vec3::Z * 0.1, spot));
    }
    let cut = |yard: &Yard| yard.count(|event| matches!(event, Event::Shattered { .. }));
    let totals: Vec<usize> = (0..15).map(|_| cut(yard.step())).collect();
    assert!((1..5).contains(&totals[0]) && totals[14] == 8, "{totals:?}");
}

#[test]
fn a_frame_of_cubes_that_cannot_break_up_is_not_ground_to_dust() {
    let materials: topple_sim::design::Materials =
        from_ron(r#"(materials: {"concrete": (compression: 10e6, fragment_size: 10.0)})"#).unwrap();
    let mut design = frame(6, |_| "concrete");
    design.support = vec![Rule::Stress];
    let archetype = topple_sim::bake(&design, &materials.resolve().unwrap(), &mut ()).unwrap().archetype.into();
    let mut yard = Yard::seeded(&archetype, 0);
    yard.damage(Damage::Remove(region([1.0, 1.0, -1.0], [9.0, 3.0, 9.0]))).run(8.0);
    let dust = yard.pieces(PieceState::Dust).count();
    assert!(yard.building().mean_height() < 4.0, "{}", yard.building().mean_height());
    assert!(dust * 20 < archetype.chunks().len(), "{dust} of {}", archetype.chunks().len());
}

#[test]
fn a_miniature_makes_no_more_pairs_than_a_few_times_the_original_s() {
    let pairs = [1.0, 0.01].map(|scale| {
        let mut yard = Yard::with(&baked(&wall("brick")), 0, |project| project.placed[0].scale = scale);
        let mut blast = Blast::new(at(0.0, 0.5, 0.0) * scale);
        blast.radius *= scale;
        yard.damage(blast);
        let pairs = (0..60).map(|_| yard.step().destruction().counters().contact_pairs).max();
        assert!(yard.fixed() < 0.95, "at {scale}");
        pairs.unwrap()
    });
    assert!(pairs[1] < pairs[0] * 3, "{pairs:?}");
}

#[test]
fn no_new_collider_takes_a_slot_whose_old_pairs_rapier_would_then_keep() {
    let mut yard = Yard::playing(&sample_scene("house"), Some("demolition"));
    for _ in 0..240 {
        yard.step_watching(|Yard { world, .. }| {
            for (handle, collider) in world.colliders.iter() {
                let mut pairs = world.narrow_phase.contact_pairs_with_unknown_gen(handle.into_raw_parts().0);
                assert!(pairs.all(|pair| [pair.collider1, pair.collider2].contains(&handle)));
                assert!(!collider.is_sensor(), "a plug is left");
            }
        });
    }
    assert!(yard.fixed() < 0.5);
}
