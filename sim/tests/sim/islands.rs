//! What loses its anchors falls as one body, and breaks again where it lands.

use crate::scenes::*;
use topple_sim::math::Vec3;
use topple_sim::{Damage, Event, PieceState};

/// A wall that has been cut free, this far over the ground.
fn dropped_wall(height: f32) -> Yard {
    Yard::new(&building([block("concrete", [-3.0, height, -0.15], [3.0, height + 4.2, 0.15])]))
}

#[test]
fn what_is_cut_off_falls_as_one_body_of_its_own_mass() {
    let mut yard = Yard::new(&frame(2, |_| "concrete"));
    (0..8).for_each(|column| _ = yard.damage(cut_column(column)));
    assert_eq!(yard.run(0.2).building().islands().count(), 0);
    yard.damage(cut_column(8)).run(0.3);
    let islands: Vec<_> = yard.building().islands().collect();
    let cubes = 2 * (27 + 81) - 18;
    assert_eq!((islands.len(), islands[0].pieces.len()), (1, cubes));
    assert_near(yard.world.bodies[islands[0].body.unwrap()].mass(), cubes as f64 * 2400.0, 10.0);
    assert_eq!(yard.count(|event| matches!(event, Event::Loosened { .. })), 1);
    assert_near(yard.chunk_at(at(0.0, 8.0, 0.0)).centre().y, 7.5 - GRAVITY * 0.3 * 0.3 / 2.0, 0.02);
}

#[test]
fn the_halves_of_a_spinning_island_keep_their_places_and_point_velocities() {
    let mut yard = Yard::new(&building([cubes("concrete", [0.0, 20.0, 0.0], [7.0, 21.0, 1.0])]));
    let body = yard.step().building().islands().next().unwrap().body.unwrap();
    yard.world.bodies[body].set_linvel(at(2.0, 1.0, 0.0), true);
    yard.world.bodies[body].set_angvel(at(0.3, 1.0, 2.0), true);
    let motions = |yard: &Yard| -> Vec<(Vec3, Vec3)> {
        yard.building().pieces().map(|piece| (piece.centre(), piece.velocity)).collect()
    };
    let before = motions(yard.run(0.3));
    let cut = Damage::Remove(topple_sim::design::Region::Sphere { at: before[2].0, radius: 0.1 });
    let after = yard.damage(cut).step_watching(motions);
    assert_eq!(yard.building().islands().count(), 2);
    for chunk in [0, 1, 3, 4, 5, 6] {
        assert!(after[chunk].0.abs_diff_eq(before[chunk].0, 1e-4) && after[chunk].1.abs_diff_eq(before[chunk].1, 1e-4));
    }
}

#[test]
fn a_wall_survives_a_short_drop_and_breaks_where_it_lands_from_a_long_one() {
    assert_eq!(dropped_wall(0.05).run(1.0).building().islands().count(), 1);
    let mut yard = dropped_wall(8.0);
    assert_eq!(yard.run(1.2).building().islands().count(), 1);
    assert!(yard.run(1.0).building().islands().count() > 20);
}

#[test]
fn debris_comes_to_rest_and_gives_its_bodies_back() {
    let mut yard = dropped_wall(4.0);
    yard.run(20.0);
    assert_eq!((yard.pieces(PieceState::Moving).count(), yard.destruction().counters().bodies()), (0, 0));
    assert_eq!(yard.destruction().moved(), []);
}

#[test]
fn rubble_falls_when_what_it_lay_on_goes() {
    let mut yard = Yard::new(&building([whole([0.0; 3], [1.0, 2.0, 1.0]), whole([0.2, 2.1, 0.2], [0.8, 2.7, 0.8])]));
    assert_eq!(yard.run(4.0).destruction().counters().rubble(), 1);
    yard.damage(Damage::Remove(region([0.0; 3], [1.0, 1.5, 1.0]))).run(2.0);
    assert_near(yard.chunk_at(at(0.5, 2.4, 0.5)).centre().y, 0.3, 0.02);
}

#[test]
fn a_loose_piece_bounces_off_a_ball() {
    let mut yard = Yard::new(&building([whole([-0.1, 1.5, -0.1], [0.1, 1.7, 0.1])]));
    let mut ball = topple_sim::Shot::new(at(0.0, 0.2, 0.0), Vec3::ZERO);
    ball.speed = 0.0;
    yard.damage(ball).run(0.55);
    assert!(yard.chunk_at(Vec3::ZERO).centre().y > 0.47);
}

#[test]
fn the_moved_list_alone_keeps_a_renderer_right() {
    let mut yard = Yard::new(&wall("concrete"));
    let mut drawn = std::collections::BTreeMap::new();
    yard.damage(topple_sim::Blast::new(at(0.0, 1.0, 0.2))).damage(topple_sim::Shot::default());
    for _ in 0..300 {
        drawn.extend(yard.step().destruction().moved().iter().map(|moved| (moved.piece, (moved.state, moved.pose))));
        for piece in yard.building().pieces() {
            let told = drawn.get(&piece.id).copied().unwrap_or((PieceState::Standing, yard.building().pose()));
            assert_eq!(told, (piece.state, piece.pose));
        }
    }
}
