//! The game's bodies go through what they break, and Topple's queries heed the game's collision groups.

use super::*;
use topple_sim::rapier3d::prelude::{Group, InteractionGroups, InteractionTestMode};
use topple_sim::{Ray, Shot};

#[test]
fn a_dynamic_ball_leaves_a_wall_about_as_fast_as_a_shot_of_its_mass() {
    for (material, speed) in FIVE_WALLS.into_iter().flat_map(|material| [(material, 40.0), (material, 20.0)]) {
        let archetype = baked(&wall(material));
        for x in [-1.3, 0.0, 0.9] {
            let mut shot = Yard::seeded(&archetype, 0);
            let expected = -shot.damage(point_blank(at(x, 2.0, 0.5), speed)).run(0.25).ball_velocity().z;
            let mut yard = Yard::seeded(&archetype, 0);
            let ball = launch(&mut yard, ColliderBuilder::ball(0.2).mass(Shot::REFERENCE_MASS), at(x, 2.0, 0.8), speed);
            let found = slowest(&mut yard, ball, 0.25);
            assert!((found / expected - 1.0).abs() < 0.2, "{material} at {x}: {found} m/s, and the shot {expected}");
        }
    }
}

#[test]
fn a_truck_never_stalls_at_a_wall_whatever_its_speed_and_the_bodies_left() {
    for material in FIVE_WALLS {
        let archetype = baked(&wall(material));
        for (speed, bodies) in [(8.0, 600), (14.0, 600), (30.0, 600), (14.0, 3)] {
            let mut yard = Yard::with(&archetype, 0, |project| project.budgets.bodies = bodies);
            let truck = launch(&mut yard, truck(40_000.0), at(0.0, 1.5, 3.5), speed);
            let least = slowest(&mut yard, truck, 4.0 / speed);
            assert!(least > speed * 0.5, "{material} with {bodies} bodies: {least} of {speed} m/s");
        }
    }
}

#[test]
fn nor_does_it_at_the_next_wall_with_the_first_one_s_rubble_ahead_of_it() {
    for material in ["concrete", "brick", "wood"] {
        let walls = [0.0, -2.0, -6.0].map(|z| block(material, [-3.0, 0.0, z - 0.15], [3.0, 4.2, z + 0.15]));
        let mut yard = Yard::new(&building(walls));
        let truck = launch(&mut yard, truck(40_000.0), at(0.0, 1.3, 3.5), 14.0);
        let least = slowest(&mut yard, truck, 1.0);
        assert!(least > 5.0, "{material}: {least} m/s");
    }
}

#[test]
fn a_strong_wall_stops_a_car_and_a_body_that_slides_over_a_floor_breaks_none_of_it() {
    let mut yard = Yard::new(&wall("reinforced concrete"));
    let car = launch(&mut yard, truck(1500.0), at(0.0, 1.5, 3.5), 8.0);
    assert!(yard.run(1.0).world.bodies[car].translation().z > TRUCK.z - 0.5);

    let mut yard = Yard::new(&building([block("concrete", [-3.0, 0.0, -12.0], [3.0, 0.3, 12.0])]));
    let sledge = launch(&mut yard, truck(9000.0).friction(0.0), at(0.0, 0.298 + TRUCK.y, 8.0), 14.0);
    assert!(slowest(&mut yard, sledge, 1.0) > 13.5 && yard.building().is_intact());
}

#[test]
fn a_van_that_a_wall_stops_breaks_none_of_it_with_its_corners_and_a_ball_of_its_energy_does() {
    let breaks_any = |collider: ColliderBuilder, distance: f32| {
        let mut yard = Yard::new(&building([block("concrete", [-3.0, 0.0, -0.6], [3.0, 3.0, 0.6])]));
        launch(&mut yard, collider, at(0.0, 1.5, 0.7 + distance), 6.0);
        yard.run(1.0).count(|event| matches!(event, Event::Hit { broke: true, .. })) > 0
    };
    assert!(!breaks_any(truck(1800.0), TRUCK.z));
    assert!(breaks_any(ColliderBuilder::ball(0.2).mass(1800.0), 0.2));
}

#[test]
fn a_shot_keeps_a_speed_that_is_past_rapier_s_and_falls_as_it_should() {
    let mut yard = Yard::new(&wall("concrete"));
    let mut shot = Shot::new(at(0.0, 3.0, 300.0), at(0.0, 3.0, 0.0));
    (shot.speed, shot.mass, shot.radius) = (1000.0, 0.2, 0.02);
    let ball = yard.damage(shot).run(0.25).destruction().projectiles().next().unwrap();
    assert!(ball.pose.translation.distance(shot.position_after(0.25, GRAVITY)) < 0.1, "{ball:?}");
    assert_near(ball.velocity.z, -1000.0, 0.1);
    let joules = yard.run(0.1).events.iter().find_map(|event| match *event {
        Event::Hit { joules, .. } => Some(joules),
        _ => None,
    });
    assert_near(joules.unwrap(), 100_000.0, 100.0);
}

#[test]
fn a_collider_that_is_only_for_players_stops_no_ray_shelters_nothing_and_bears_no_rubble() {
    let only = |filter| InteractionGroups::new(Group::GROUP_1, filter, InteractionTestMode::And);
    let mut world = topple_sim::rapier3d::prelude::PhysicsWorld::new();
    let mut settings = topple_sim::Settings::default();
    settings.projectile_groups = only(Group::ALL);
    let mut destruction = topple_sim::Destruction::new(settings).unwrap();
    let mut spawn = topple_sim::Spawn::new(baked(&wall("concrete")));
    spawn.debris_groups = only(Group::ALL);
    let id = destruction.spawn(&mut world, spawn).unwrap();
    world.insert_collider(ColliderBuilder::cuboid(50.0, 1.0, 50.0).translation(Vec3::NEG_Y), None);
    for (half, centre) in [(at(9.0, 9.0, 0.1), at(0.0, 0.0, 0.4)), (at(20.0, 0.1, 20.0), at(0.0, 1.4, 0.0))] {
        let fence = ColliderBuilder::cuboid(half.x, half.y, half.z).translation(centre);
        world.insert_collider(fence.collision_groups(only(Group::GROUP_2)), None);
    }
    destruction.set_viewers(&[at(0.0, 0.0, 400.0)]);
    let mut blast = Blast::new(at(0.0, 3.5, 0.7));
    blast.radius = 2.0;
    for damage in [topple_sim::Damage::from(Ray::new(at(-2.5, 2.0, 5.0), at(-2.5, 2.0, 0.0))), blast.into()] {
        destruction.queue(damage).unwrap();
        for step in 0..240 {
            destruction.before_step(&mut world);
            world.step();
            destruction.after_step(&mut world);
            assert!(step > 0 || destruction.events().iter().any(|event| matches!(event, Event::Hit { .. })));
        }
    }
    let fallen: Vec<_> = destruction.building(id).unwrap().islands().map(|island| island.centre).collect();
    assert!(!fallen.is_empty() && fallen.iter().all(|centre| centre.y < 1.4 || centre.z.abs() < 0.8), "{fallen:?}");
}

/// No push frees it. The monitor fails the run if the solver's attempts give it energy.
#[test]
fn a_beam_that_jaws_close_into_from_both_sides_is_not_flung_out() {
    for skew in [0.0, 0.05, 0.15] {
        let mut yard = Yard::new(&building([cubes("steel", [-1.0, 0.2, -0.5], [1.0, 1.2, 0.5])]));
        yard.step();
        for side in [-1.0, 1.0] {
            let jaw = ColliderBuilder::cuboid(0.3, 0.3, 0.3).rotation(Vec3::X * skew * side);
            yard.world.colliders.insert(jaw.translation(at(0.2 * side, 0.7, 0.65 * side)));
        }
        let highest = |yard: &Yard| yard.building().islands().map(|island| island.centre.y).fold(0.0, f32::max);
        assert!((0..60).all(|_| highest(yard.step()) < 1.2), "skewed by {skew}");
    }
}
