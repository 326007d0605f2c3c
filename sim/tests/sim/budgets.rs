//! Pools, the energy sum and levels of detail.

use crate::scenes::*;
use topple_sim::design::Budgets;
use topple_sim::{Blast, Event, Lod, PieceState, Pool, Ray, Shot};

fn ray(energy: f32) -> Ray {
    let mut ray = Ray::new(at(0.0, 2.0, 5.0), at(0.0, 2.0, 0.0));
    ray.energy = energy;
    ray
}

#[test]
fn no_pool_is_ever_exceeded_and_what_is_cut_off_still_falls() {
    for material in FIVE_WALLS {
        let archetype = baked(&wall(material));
        for (bodies, small, large, glass) in [(1, 400, 80, 600), (5, 400, 80, 600), (40, 400, 80, 600), (600, 9, 1, 20)]
        {
            let mut budgets = Budgets::default();
            (budgets.bodies, budgets.small, budgets.large, budgets.glass) = (bodies, small, large, glass);
            let mut yard = Yard::with(&archetype, 0, |project| project.budgets = budgets);
            for x in [-2.4, -0.8, 0.8, 2.4] {
                let mut blast = Blast::new(at(x, 1.0, 0.2));
                // It takes more to cut through stone.
                blast.radius *= if material == "stone" { 1.4 } else { 1.0 };
                yard.damage(blast);
            }
            for _ in 0..360 {
                let dynamic = yard.step().world.bodies.iter().filter(|(_, body)| body.is_dynamic()).count() as u32;
                let counters = yard.destruction().counters();
                assert!(dynamic == counters.bodies() && dynamic <= bodies, "{material}: {dynamic} of {budgets:?}");
                assert!(Pool::ALL.iter().all(|&pool| counters.in_pool(pool) <= pool.capacity(&budgets)));
            }
            let hanging = yard.pieces(PieceState::Standing).filter(|piece| piece.centre().y > 2.5).count();
            assert!(hanging == 0 || bodies == 1, "{material}: {hanging} chunks hang with {budgets:?}");
        }
    }
}

#[test]
fn a_new_projectile_replaces_the_oldest() {
    let mut yard = Yard::with(&baked(&wall("stone")), 0, |project| project.budgets.projectiles = 2);
    [10.0, 20.0, 30.0].into_iter().for_each(|x| _ = yard.damage(point_blank(at(x, 2.0, 0.0), 5.0)));
    let lanes: Vec<f32> = yard.step().destruction().projectiles().map(|ball| ball.pose.translation.x).collect();
    assert_eq!((lanes, yard.world.bodies.len()), (vec![20.0, 30.0], 2));
}

#[test]
fn the_energy_sum_adds_hits_and_forgets_them_after_two_seconds() {
    let mut yard = Yard::new(&wall("concrete"));
    yard.damage(ray(1000.0)).run(1.0).damage(ray(500.0)).run(0.5);
    assert_eq!(yard.building().recent_energy(), 1500.0);
    assert_eq!(yard.run(1.0).building().recent_energy(), 500.0);
    assert_eq!((yard.run(1.0).building().recent_energy(), yard.building().total_energy()), (0.0, 1500.0));
}

#[test]
fn a_ball_adds_the_energy_that_it_loses_to_the_wall() {
    let mut yard = Yard::new(&wall("concrete"));
    assert_near(yard.damage(point_blank(at(0.0, 2.0, 0.15), 3.0)).run(0.2).building().total_energy(), 1125.0, 60.0);
    let mut yard = Yard::new(&wall("concrete"));
    let (left, sum) = yard
        .damage(point_blank(at(0.0, 2.0, 0.15), 40.0))
        .step_watching(|yard| (yard.ball_velocity().length_squared(), yard.building().total_energy()));
    assert_near(sum, 125.0 * (1600.0 - left), 1.0);
}

#[test]
fn the_level_of_detail_changes_only_once_a_boundary_is_well_passed() {
    use Lod::{Coarse, Far, Full};
    let mut yard = Yard::new(&wall("stone"));
    let distances = [62.0, 64.0, 58.0, 209.0, 211.0, 191.0, 189.0, 56.0, 500.0, 1.0];
    let lods = distances.map(|distance| yard.view_from(at(3.0 + distance, 1.0, 0.0)).step().building().lod());
    assert_eq!(lods, [Full, Coarse, Coarse, Coarse, Far, Far, Coarse, Full, Far, Full]);
    assert_eq!(yard.count(|event| matches!(event, Event::LodChanged { .. })), 6);
}

#[test]
fn a_hit_opens_the_same_hole_at_every_level_but_leaves_no_small_bodies_far_away() {
    let [near, coarse, far] = [10.0, 100.0, 300.0].map(|distance| {
        let mut yard = Yard::new(&wall("concrete"));
        yard.view_from(at(0.0, 0.0, distance)).damage(point_blank(at(0.0, 2.0, 0.15), 40.0));
        yard.step_watching(|yard| (yard.fixed(), yard.building().islands().count()))
    });
    assert!(near.0 < 1.0 && near.1 > 5);
    assert_near(coarse.0, near.0, 1e-6);
    assert_near(far.0, near.0, 1e-6);
    assert_eq!((coarse.1, far.1), (0, 0));
}

#[test]
fn enough_energy_fells_a_far_building_with_no_bodies() {
    let mut design = wall("concrete");
    design.collapse_energy = Some(50_000.0);
    let mut yard = Yard::new(&design);
    yard.view_from(at(0.0, 0.0, 300.0)).damage(ray(1000.0)).run(0.1);
    assert_eq!(yard.fixed(), 1.0);
    yard.damage(Shot::default()).run(0.3);
    assert_eq!(yard.count(|event| matches!(event, Event::Felled { .. })), 1);
    assert!(yard.building().pieces().all(|piece| piece.anchored || piece.state != PieceState::Standing));
    assert_eq!(yard.destruction().counters().bodies(), 0);
}
