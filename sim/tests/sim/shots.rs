//! What one cannonball does to each material.

use crate::scenes::*;
use topple_sim::design::{MaterialLibrary, Placement};
use topple_sim::math::Vec3;
use topple_sim::{Event, PieceState, Shot};

const SPOTS: [(f32, f32); 5] = [(0.0, 2.0), (-1.3, 0.9), (1.7, 2.6), (0.54, 1.44), (-2.1, 2.83)];

/// Fires once at each spot of a fresh wall, for several bakes, and hands over the yard.
fn at_every_spot(material: &str, speed: f32, seconds: f32, mut check: impl FnMut(&mut Yard, Vec3, &str)) {
    let mut design = wall(material);
    for seed in 0..3 {
        design.seed = seed;
        let archetype = baked(&design);
        for (x, y) in SPOTS {
            let (mut yard, face) = (Yard::seeded(&archetype, seed), at(x, y, wall_corner(material).z));
            // A run-up that differs from spot to spot lands the hit at every moment of a step.
            let mut shot = point_blank(face, speed);
            shot.from.z += (x.abs() + seed as f32) * speed / 200.0;
            yard.damage(shot).run(seconds);
            check(&mut yard, face, &format!("{material} at {face}, seed {seed}"));
        }
    }
}

fn worst_damage(yard: &Yard) -> f32 {
    yard.building().pieces().map(|piece| piece.damage).fold(0.0, f32::max)
}

#[test]
fn a_light_hit_does_nothing() {
    for material in FIVE_WALLS {
        at_every_spot(material, physical(material).damage_speed * 0.9, 0.3, |yard, _, case| {
            assert!(yard.building().is_intact() && yard.ball_velocity().z > 0.0, "{case}");
        });
    }
}

#[test]
fn harder_hits_show_and_add_up() {
    let mut yard = Yard::new(&building([cubes("concrete", [0.0; 3], [3.0, 3.0, 0.3])]));
    // Concrete is damaged from 4 m/s and breaks at 8, in proportion to energy.
    let damage = (6.0 * 6.0 - 4.0 * 4.0) / (8.0 * 8.0 - 4.0 * 4.0);
    for hits in [1.0, 2.0] {
        yard.damage(point_blank(at(1.5, 1.5, 0.3), 6.0)).run(1.0);
        assert_near(worst_damage(&yard), damage * hits, 0.04);
        assert_eq!(yard.fixed(), 1.0);
    }
    yard.damage(point_blank(at(1.5, 1.5, 0.3), 6.0)).run(0.2);
    assert_near(yard.fixed(), 8.0 / 9.0, 1e-5);
}

#[test]
fn at_four_fifths_of_its_speed_nothing_breaks_and_the_ball_bounces_off() {
    for material in MaterialLibrary::default().names().map(|name| name.as_str()) {
        at_every_spot(material, physical(material).break_speed * 0.8, 0.3, |yard, _, case| {
            assert_eq!((yard.fixed(), yard.destruction().counters().bonds_broken), (1.0, 0), "{case}");
            assert!(yard.ball_velocity().z > 0.0, "{case}: {}", yard.ball_velocity());
            assert!(worst_damage(yard) > 0.1, "{case}: {}", worst_damage(yard));
        });
    }
}

#[test]
fn at_five_quarters_of_its_speed_something_breaks() {
    for material in MaterialLibrary::default().names().map(|name| name.as_str()) {
        at_every_spot(material, physical(material).break_speed * 1.25, 0.1, |yard, _, case| {
            assert!(yard.fixed() < 1.0, "{case}");
        });
    }
}

#[test]
fn at_forty_metres_a_second_the_ball_leaves_a_hole_to_see_through() {
    for material in FIVE_WALLS {
        at_every_spot(material, 40.0, 0.1, |yard, face, case| {
            assert!(yard.ball_velocity().z < -15.0, "{case}: {}", yard.ball_velocity());
            yard.run(1.5);
            let first_on = |point: Vec3| yard.destruction().cast_ray(point.with_z(3.0), point.with_z(-3.0));
            let piece = first_on(face).and_then(|hit| yard.building().piece(hit.piece));
            assert!(piece.is_none_or(|piece| piece.state != PieceState::Standing), "{case}");
            // A boulder may drop into the hole, which moves the gap up to where the boulder was.
            let corner = wall_corner(material);
            let points =
                (0..21 * 21).map(|index| face + at((index % 21 - 10) as f32, (index / 21 - 10) as f32, 0.0) * 0.1);
            let in_the_wall = points.filter(|point| point.x.abs() < corner.x && (0.0..corner.y).contains(&point.y));
            assert!(in_the_wall.filter(|&point| first_on(point).is_none()).count() >= 10, "{case}");
        });
    }
}

#[test]
fn each_ordinary_wall_takes_about_three_tenths_of_the_speed() {
    for material in FIVE_WALLS {
        let mut yard = Yard::with(&baked(&wall(material)), 0, |project| {
            project.placed.push(Placement::new("building"));
            project.placed[1].at.z = -4.0;
        });
        yard.damage(point_blank(at(0.0, 2.0, wall_corner(material).z), 40.0));
        let first = -yard.run(0.08).ball_velocity().z;
        let second = -yard.run(0.2).ball_velocity().z;
        let lost = [1.0 - first / 40.0, 1.0 - second / first];
        let expected = match material {
            "concrete" | "brick" | "stone" => 0.22..0.38,
            "wood" => 0.08..0.16,
            _ => 0.01..0.1,
        };
        assert!(lost.iter().all(|lost| expected.contains(lost)), "{material}: {lost:?}");
    }
}

#[test]
fn nothing_tunnels_through_a_thin_pane_at_three_hundred_metres_a_second() {
    let pane = baked(&wall("glass"));
    for (mass, radius, breaks) in [(250.0, 0.2, true), (0.2, 0.01, true), (0.01, 0.005, false)] {
        for distance in [0.3, 1.0, 4.99, 5.01, 7.7, 12.0] {
            let mut shot = Shot::new(at(0.0, 2.0, distance), at(0.0, 2.0, 0.0));
            (shot.speed, shot.mass, shot.radius) = (300.0, mass, radius);
            let mut yard = Yard::seeded(&pane, 0);
            yard.damage(shot).run(0.1);
            let is_behind = yard.destruction().projectiles().any(|ball| ball.pose.translation.z < 0.0);
            assert_eq!((yard.fixed() == 0.0, is_behind), (breaks, breaks), "{mass} kg from {distance} m");
        }
    }
}

#[test]
fn brick_breaks_along_the_mortar_into_clumps() {
    at_every_spot("brick", 40.0, 0.05, |yard, face, case| {
        // Only the bricks that the ball itself passes through are broken across.
        let broken = yard.pieces(PieceState::Split).chain(yard.pieces(PieceState::Dust));
        assert!(broken.into_iter().all(|piece| (piece.solid.centre() - face).truncate().length() < 0.6), "{case}");
        let building = yard.building();
        let courses = |pieces: &[_]| {
            let heights = pieces.iter().filter_map(|&id| building.piece(id)).map(|piece| piece.solid.centre().y);
            heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min)
        };
        assert!(building.islands().any(|island| courses(island.pieces) > 0.1), "{case}");
    });
}

#[test]
fn a_pane_lets_go_at_once_in_about_a_hundred_and_ten_shards_centred_on_the_hit() {
    at_every_spot("glass", 40.0, 0.05, |yard, face, case| {
        assert_eq!(yard.pieces(PieceState::Standing).count(), 0, "{case}");
        assert_eq!(yard.count(|event| matches!(event, Event::Shattered { .. })), 1, "{case}");
        let shards: Vec<_> = yard.building().pieces().skip(1).map(|piece| piece.solid).collect();
        assert_near(shards.len() as f64, 110, 110.0 * 0.25);
        let meet_at_the_hit =
            shards.iter().filter(|shard| shard.hull().vertices().iter().any(|corner| corner.distance(face) < 0.03));
        assert!(meet_at_the_hit.count() >= 10, "{case}");
    });
}

#[test]
fn an_aimed_shot_follows_its_arc_to_the_target() {
    let target = at(1.0, 2.5, 0.15);
    let mut yard = Yard::new(&wall("concrete"));
    yard.damage(Shot::new(at(0.0, 1.0, 60.0), target).aimed_at(target, GRAVITY).unwrap()).run(1.7);
    assert!(matches!(yard.events.iter().find(|event| matches!(event, Event::Hit { .. })),
        Some(Event::Hit { at, broke: true, .. }) if at.distance(target) < 0.15));
}
