//! Blasts: dust, clumps, and a push that never passes the launch limit.

use crate::scenes::*;
use topple_sim::design::Layout;
use topple_sim::math::Vec3;
use topple_sim::{Blast, Id, PieceState};

const LAUNCH_LIMIT: f32 = 18.0;

fn blast(at: Vec3, radius: f32, push: f32) -> Blast {
    let mut blast = Blast::new(at);
    (blast.radius, blast.push) = (radius, push);
    blast
}

/// The speed that blasts give a loose cube, just clear of their radius.
fn speed_given(material: &str, side: f32, pushes: &[f32]) -> f32 {
    let [min, max] = [-0.5, 0.5].map(|half| (Vec3::Y * 10.0 + half * side).to_array());
    let mut yard = Yard::new(&building([block(material, min, max).with_layout(Layout::Whole)]));
    yard.world.gravity = Vec3::ZERO;
    yard.step();
    for &push in pushes {
        let mut charge = blast(at(-2.0, 10.0, 0.0), 2.0, push);
        (charge.soft_radius, charge.hard_radius, charge.core) = (Some(2.0), Some(2.0), 0.0);
        yard.damage(charge);
    }
    yard.step().chunk_at(Vec3::ZERO).velocity.length()
}

#[test]
fn the_core_goes_to_dust_and_the_shell_comes_loose_out_to_each_materials_radius() {
    for (material, radius) in [("wood", 1.6), ("concrete", 1.1), ("stone", 0.7)] {
        let part = block(material, [-3.0, 0.0, -0.1], [3.0, 6.0, 0.1]).with_layout(Layout::Grid { cell: 0.2 });
        let mut yard = Yard::new(&building([part]));
        let mut charge = blast(at(0.0, 3.0, 0.0), 1.1, 12.0);
        (charge.soft_radius, charge.hard_radius) = (Some(1.6), Some(0.7));
        yard.damage(charge).step_watching(|yard| {
            for chunk in yard.building().pieces().take(900) {
                let distance = chunk.solid.centre().distance(charge.at);
                assert_eq!(chunk.state == PieceState::Standing, distance > radius, "{material} at {distance}");
                assert_eq!(chunk.state == PieceState::Dust, distance < radius * 0.35, "{material} at {distance}");
            }
            assert!(yard.building().islands().any(|island| island.pieces.len() > 2), "{material} has no clumps");
        });
    }
}

#[test]
fn the_push_does_not_depend_on_mass() {
    for (material, side) in [("wood", 0.1), ("concrete", 0.5), ("steel", 1.5)] {
        assert_near(speed_given(material, side, &[12.0]), 12.0, 0.01);
    }
}

#[test]
fn pushes_add_up_and_are_scaled_down_to_the_limit() {
    assert_near(speed_given("concrete", 0.5, &[5.0, 5.0]), 10.0, 0.3);
    assert_near(speed_given("concrete", 0.5, &[12.0, 12.0, 12.0]), LAUNCH_LIMIT, 0.01);
    assert_near(speed_given("concrete", 0.5, &[500.0]), LAUNCH_LIMIT, 0.01);
}

#[test]
fn falling_is_not_limited() {
    let mut yard = Yard::new(&building([whole([0.0, 60.0, 0.0], [1.0, 61.0, 1.0])]));
    assert_near(yard.run(3.0).chunk_at(Vec3::ZERO).velocity.y, -GRAVITY * 3.0, 0.2);
}

/// Three charges, each catching what the last one threw. In 2.5 s, all of it has passed the top of its arc.
fn volley(material: &str) {
    let archetype = baked(&wall(material));
    let rise = LAUNCH_LIMIT * LAUNCH_LIMIT / (2.0 * GRAVITY);
    let (mut highest, mut fastest) = (0.0_f32, 0.0_f32);
    for seed in 0..50 {
        let mut yard = Yard::seeded(&archetype, seed);
        let shift = (seed % 10) as f32 * 0.2 - 0.9;
        for step in 0..150 {
            if matches!(step, 0 | 4 | 8) {
                let before: Vec<f32> = yard.building().pieces().map(|piece| piece.velocity.length()).collect();
                yard.damage(blast(at(shift + step as f32 * 0.1, 1.6 - step as f32 * 0.12, 0.2), 1.2, 16.0));
                yard.step_watching(|yard| {
                    for island in yard.building().islands() {
                        // A piece that has jammed drops with no body, and nothing launches it.
                        let Some(body) = island.body else { continue };
                        let speed = yard.world.bodies[body].linvel().length();
                        // Falling may already have taken a piece past the limit, but the blast must not add to that.
                        let had = island.pieces.iter().filter_map(|piece| before.get(piece.index()));
                        if had.fold(0.0, |most, &had| had.max(most)) + 1e-3 < speed {
                            fastest = fastest.max(speed);
                        }
                    }
                });
            } else {
                yard.step();
            }
            highest = yard.building().islands().map(|island| island.centre.y).fold(highest, f32::max);
        }
    }
    assert!(highest <= wall_corner(material).y + rise, "a piece rose to {highest} m");
    assert_near(fastest, LAUNCH_LIMIT, 0.01);
}

#[test]
fn a_volley_on_concrete_keeps_to_the_launch_limit() {
    volley("concrete");
}

#[test]
fn a_volley_on_stone_keeps_to_the_launch_limit() {
    volley("stone");
}

#[test]
fn a_volley_on_brick_keeps_to_the_launch_limit() {
    volley("brick");
}

#[test]
fn a_volley_on_wood_keeps_to_the_launch_limit() {
    volley("wood");
}

#[test]
fn a_volley_on_glass_keeps_to_the_launch_limit() {
    volley("glass");
}

#[test]
fn what_breaks_off_the_rim_of_a_spinning_beam_keeps_to_the_launch_limit() {
    let mut yard = Yard::new(&building([
        whole([9.0, 0.0, 9.0], [10.0, 1.0, 10.0]),
        cubes("concrete", [-4.0, 30.0, 0.0], [4.0, 31.0, 1.0]),
    ]));
    let beam = yard.run(0.2).building().islands().next().and_then(|island| island.body).expect("it is loose");
    yard.world.bodies[beam].set_angvel(at(0.0, 12.0, 0.0), true);
    yard.step().damage(topple_sim::Damage::Remove(region([-1.0, 20.0, -1.0], [1.0, 40.0, 2.0]))).step();
    let speeds: Vec<f32> = yard
        .building()
        .islands()
        .filter_map(|island| island.body)
        .map(|body| yard.world.bodies[body].linvel().with_y(0.0).length())
        .collect();
    assert!(speeds.len() == 2 && speeds.iter().all(|speed| (17.0..18.1).contains(speed)), "{speeds:?}");
}
