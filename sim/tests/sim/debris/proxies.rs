//! What stands in for disabled pieces.

use super::*;
use topple_sim::rapier3d::control::KinematicCharacterController;

fn disabled_with(proxy: &str) -> Yard {
    let mut yard = yard_with(&loose_cubes(0.1), &format!("policy: Disable, merge: false, {proxy}"));
    assert_eq!(yard.run(4.0).destruction().counters().disabled, 12);
    yard
}

/// The lowest that a character's feet get as it walks along the top of the cubes.
fn lowest_feet(yard: &mut Yard) -> f32 {
    let (capsule, half_height) = (Capsule::new_y(0.5, 0.4), 0.9);
    let controller = KinematicCharacterController { max_slope_climb_angle: 1.3, ..Default::default() };
    let mut centre = at(0.3, 0.8 + half_height, 0.92);
    let mut lowest = f32::MAX;
    for _ in 0..600 {
        let queries = yard.step().world.query_pipeline();
        let (pose, wanted) = (Pose::from_translation(centre), at(0.03, -0.03, 0.0));
        centre += controller.move_shape(topple_sim::STEP_SECS, &queries, &capsule, &pose, wanted, |_| {}).translation;
        lowest = lowest.min(centre.y - half_height);
        if centre.x > 2.1 {
            return lowest;
        }
    }
    panic!("it is stuck at {centre}");
}

fn height_under(yard: &Yard, point: Vec3) -> f32 {
    let hit = yard.world.query_pipeline().cast_ray(&Ray::new(point, Vec3::NEG_Y), 100.0, true);
    point.y - hit.expect("there is a ground").1
}

#[test]
fn a_character_walks_over_a_disabled_pile_with_proxies_and_falls_through_it_without() {
    for shape in ["Box", "Sphere", "Capsule", "Hull", "Hull, merge_hulls: true"] {
        let feet = lowest_feet(&mut disabled_with(&format!("proxy: {shape}")));
        assert!(feet > 0.45, "{shape}: {feet}");
    }
    assert!(lowest_feet(&mut disabled_with("")) < 0.05);
}

#[test]
fn bodies_pass_through_a_proxy_unless_it_collides() {
    for (collides, height) in [(false, 0.1), (true, CUBE + 0.1)] {
        let mut yard = disabled_with(&format!("proxy: Box, proxy_collides: {collides}"));
        let ball = yard.world.bodies.insert(RigidBodyBuilder::dynamic().translation(at(0.3, 1.0, 0.3)));
        yard.world.colliders.insert_with_parent(ColliderBuilder::ball(0.1), ball, &mut yard.world.bodies);
        assert_near(yard.run(2.0).world.bodies[ball].translation().y, height, 0.02);
    }
}

#[test]
fn the_navigation_flag_is_off_unless_it_is_asked_for() {
    let flagged = |yard: Yard| yard.destruction().proxies().filter(|proxy| proxy.navigation).count();
    assert_eq!(flagged(disabled_with("proxy: Box")), 0);
    assert_eq!(flagged(disabled_with("proxy: Box, proxy_navigation: true")), 12);
}

#[test]
fn a_proxy_lasts_for_its_lifetime() {
    let mut yard = disabled_with("proxy: Sphere, proxy_seconds: 5");
    assert_eq!((census(yard.run(1.0))[4], census(yard.run(3.0))), (13, [0, 0, 0, 12, 1]));
    assert_eq!(triggers(&yard, DebrisState::Disabled), [Trigger::ProxyExpired; 12]);
}

#[test]
fn neighbouring_hulls_merge_and_distant_ones_do_not() {
    let mut design = loose_cubes(0.1);
    design.parts.push(cube_at(at(6.0, 0.1, 0.0)));
    let mut yard = yard_with(&design, "preset: Walkable");
    let proxies = yard.run(5.0).destruction().counters().proxies;
    assert!((2..=6).contains(&proxies), "{proxies}");
    assert_near(height_under(&yard, at(4.5, 2.0, 0.3)), 0.0, 1e-3);
    // One member leaves, and the rest are solid throughout.
    yard.runner.destruction_mut().clear_debris(region([0.0; 3], [CUBE; 3])).unwrap();
    for _ in 0..120 {
        assert_near(height_under(yard.step(), at(0.92, 2.0, 0.3)), CUBE, 0.02);
    }
}

#[test]
fn hulls_are_built_under_the_cap_and_there_is_always_something_to_stand_on() {
    for text in ["preset: Walkable, merge: true, recheck_seconds: 0.05, moving_seconds: 2", "", "preset: Cover"] {
        let mut yard = Yard::with(&baked(&loose_cubes(0.1)), 0, |project| {
            (project.lifecycle, project.budgets.hulls) = (lifecycle(text), 1)
        });
        let lowest = |yard: &Yard| {
            yard.building().pieces().map(|piece| height_under(yard, piece.centre() + Vec3::Y)).fold(f32::MAX, f32::min)
        };
        yard.run(0.5);
        for _ in 0..480 {
            yard.events.clear();
            let within_the_step = yard.step_watching(lowest);
            assert!(within_the_step.min(lowest(&yard)) > CUBE - 2.0 * CLEARANCE - 0.008, "{text}");
            assert!(!text.contains("Walkable") || triggers(&yard, DebrisState::Proxy).len() <= 1);
        }
        assert_eq!(yard.destruction().counters().rubble(), 12);
    }
}

#[test]
fn a_piece_that_carries_one_of_the_game_s_bodies_keeps_its_own_shape() {
    let text = "policy: SleepThenDisable, sleep_seconds: 2, merge: false, proxy: Sphere, proxy_collides: true";
    let mut yard = yard_with(&building([cube_at(Vec3::Y * 0.1)]), text);
    let on_its_corner = RigidBodyBuilder::dynamic().translation(at(0.08, CUBE + 0.06, 0.08));
    let (load, _) = yard.run(0.5).world.insert(on_its_corner, ColliderBuilder::cuboid(0.05, 0.05, 0.05));
    assert_near(yard.run(6.0).world.bodies[load].translation().y, CUBE + 0.03, 0.02);
    yard.world.remove_body(load);
    assert_eq!(yard.run(1.0).destruction().counters().proxies, 1);
}
