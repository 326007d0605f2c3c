//! Particles, found by their colour.

use crate::scenes::*;
use topple_render::glam::{Vec3, vec3};
use topple_render::*;

fn burst(at: Vec3) -> Burst {
    Burst::default().with_at(at).with_radius(0.3).with_count(200).with_size(0.5).with_color(RED)
}

/// From the side, with the ground at y = -1.
fn shoot(renderer: &mut Renderer, instances: &[Instance<'_>], tick: u32) -> Shot {
    let camera = Camera::looking(FRONT + Vec3::Y * 2.0, Vec3::Y);
    Shot::of(
        renderer,
        Frame::default().with_camera(camera).with_ground_height(Some(-1.0)).with_instances(instances).with_tick(tick),
    )
}

/// Whether there are particles within about half a metre.
fn are_at(shot: &Shot, point: Vec3) -> bool {
    (-4..=4).any(|x| (-2..=2).any(|y| shot.shows(RED, point + vec3(x as f32, y as f32, 0.0) * 0.1)))
}

#[test]
fn particles_fall_bounce_and_come_to_rest() {
    let Some(renderer) = &mut renderer() else { return };
    renderer.emit(&[burst(Vec3::Y * 4.0)]);
    assert!(are_at(&shoot(renderer, &[], 0), Vec3::Y * 4.0));
    let falling = shoot(renderer, &[], 40);
    assert!(are_at(&falling, Vec3::Y * (4.0 - 9.81 / 2.0 * 0.667 * 0.667)) && !are_at(&falling, Vec3::Y * 4.0));
    // They land after about 63 ticks.
    let bouncing = shoot(renderer, &[], 85);
    let [rested, later] = [400, 460].map(|tick| shoot(renderer, &[], tick));
    assert!(are_at(&bouncing, Vec3::Y * -0.1) && !are_at(&rested, Vec3::Y * -0.1));
    assert!(are_at(&rested, Vec3::NEG_Y) && rested.image == later.image);

    renderer.clear_particles();
    assert_eq!(shoot(renderer, &[], 0).count(RED), 0);
    renderer.emit(&[burst(Vec3::Y * 4.0)]);
    assert!(shoot(renderer, &[], 400).image == rested.image, "one leap ends where the steps did");
}

#[test]
fn particles_lie_on_rubble_until_it_moves() {
    let Some(renderer) = &mut renderer() else { return };
    let model = renderer.upload(&cubes(&[Surface::plain(GREY)])).unwrap();
    renderer.emit(&[burst(Vec3::Y * 1.6)]);
    assert!(are_at(&shoot(renderer, &[whole(&model, Piece::default())], 200), Vec3::Y));
    let left = shoot(renderer, &[whole(&model, Piece::default().with_moving(true))], 400);
    assert!(!are_at(&left, Vec3::Y));
}

#[test]
fn the_pool_holds_over_a_hundred_thousand_and_then_replaces_the_oldest() {
    let Some(renderer) = &mut renderer() else { return };
    let specks = burst(Vec3::Y * 50.0).with_count(100_000).with_size(1e-3);
    renderer.emit(&[burst(Vec3::Y * 2.0), specks]);
    assert!(shoot(renderer, &[], 1).count(RED) > 0);
    assert_eq!(renderer.cost().particles, 100_200);
    renderer.emit(&[specks, burst(Vec3::Y * 2.0).with_color(GREEN), specks.with_at(Vec3::NAN)]);
    let shot = shoot(renderer, &[], 2);
    assert!(shot.count(RED) == 0 && shot.count(GREEN) > 0);
    assert_eq!(renderer.cost().particles, MOST_PARTICLES);
}
