//! A piece stands until a player would say that it has gone, whether it is fixed or loose.

use crate::scenes::*;
use topple_sim::math::{Quat, Vec3};
use topple_sim::{Event, PieceState};

/// A cube with no anchor, in the air and with no gravity.
fn floating() -> Yard {
    let mut yard = Yard::new(&building([whole([0.0, 5.0, 0.0], [1.0, 6.0, 1.0])]));
    yard.world.gravity = Vec3::ZERO;
    assert_eq!(yard.step().fixed(), 0.0);
    yard
}

/// Puts the cube this far from its place and turns it, and returns the share that then stands.
fn standing_at(yard: &mut Yard, metres: f32, degrees: f32) -> f64 {
    let body = yard.building().islands().find_map(|island| island.body).expect("a body");
    yard.world.bodies[body].set_translation(at(0.5 + metres, 5.5, 0.5), true);
    yard.world.bodies[body].set_rotation(Quat::from_rotation_z(degrees.to_radians()), true);
    yard.step().building().standing()
}

#[test]
fn a_piece_has_gone_at_half_a_metre_or_fifteen_degrees_and_never_stands_again() {
    for (metres, degrees) in [(0.51, 0.0), (0.0, 15.2)] {
        let mut yard = floating();
        assert_eq!(standing_at(&mut yard, 0.49, 14.8), 1.0);
        let is_loss = |event: &Event| matches!(event, Event::PartLost { .. } | Event::Collapsed { .. });
        assert_eq!(yard.count(is_loss), 0);
        assert_eq!((standing_at(&mut yard, metres, degrees), yard.count(is_loss)), (0.0, 2));
        assert_eq!((standing_at(&mut yard, 0.0, 0.0), yard.count(is_loss)), (0.0, 2));
    }
}

#[test]
fn a_building_that_is_cut_loose_and_stays_put_has_not_collapsed() {
    let mut yard = Yard::new(&frame(1, |_| "concrete"));
    let id = yard.id();
    yard.runner.destruction_mut().release(id, &"concrete".into(), None).unwrap();
    yard.run(3.0);
    assert_eq!((yard.fixed(), yard.building().standing(), yard.runner.standing()), (0.0, 1.0, 1.0));
    assert_eq!(yard.count(|event| matches!(event, Event::Collapsed { .. })), 0);
}

#[test]
fn the_shards_of_a_pane_stand_until_each_has_fallen() {
    let mut yard = Yard::new(&wall("glass"));
    yard.damage(point_blank(at(0.0, 2.0, 0.0), 20.0)).run(0.05);
    assert_eq!(yard.chunk_at(Vec3::ZERO).state, PieceState::Split);
    assert!(yard.building().standing() > 0.5);
    assert!(yard.run(2.0).building().standing() < 0.05);
}

#[test]
fn the_mean_height_follows_the_matter() {
    let mut yard = Yard::new(&building([whole([0.0; 3], [1.0; 3]), whole([3.0, 2.0, 0.0], [4.0, 3.0, 1.0])]));
    assert_near(yard.building().mean_height(), 1.5, 1e-5);
    assert_near(yard.run(3.0).building().mean_height(), 0.5, 0.02);
    assert_near(Yard::new(&wall("brick")).building().mean_height(), 2.1, 1e-4);
}
