//! Strokes take the chunks whose centres lie in them.

use crate::scenes::*;
use topple_sim::design::{Brush, Building, Region, Stroke};
use topple_sim::math::Vec3;
use topple_sim::{Damage, PieceState};

fn anchors(design: &Building) -> Vec<Vec3> {
    let archetype = baked(design);
    let anchors = archetype.chunks().iter().filter(|chunk| chunk.anchor);
    anchors.map(|chunk| (chunk.solid.centre() * 100.0).round() / 100.0).collect()
}

fn post() -> Building {
    building([cubes("concrete", [0.0; 3], [1.0, 4.0, 1.0])])
}

fn on_top(brush: Brush) -> Stroke {
    Stroke::new(brush, Region::Sphere { at: at(0.5, 3.5, 0.5), radius: 0.9 })
}

#[test]
fn the_later_stroke_wins_even_over_the_ground() {
    let mut design = post();
    design.paint = vec![on_top(Brush::Anchor), Stroke::new(Brush::EraseAnchor, region([0.0; 3], [9.0; 3]))];
    assert_eq!(anchors(&design), []);
    design.paint.reverse();
    assert_eq!(anchors(&design), [at(0.5, 3.5, 0.5)]);
}

#[test]
fn a_stroke_tied_to_a_part_moves_and_turns_with_it() {
    let mut design = post();
    design.anchor_ground = false;
    design.paint = vec![on_top(Brush::Anchor)];
    design.paint[0].part = Some("CONCRETE".into());
    design.parts[0] = cubes("concrete", [10.0, 0.0, 0.0], [11.0, 4.0, 1.0]);
    assert_eq!(anchors(&design), [at(10.5, 3.5, 0.5)]);
    design.parts[0].rotation_degrees.z = 90.0;
    assert_eq!(anchors(&design), [at(9.0, 2.0, 0.5)]);
}

#[test]
fn a_stroke_that_takes_no_chunk_is_warned_of() {
    let mut design = post();
    design.paint = vec![on_top(Brush::Anchor), Stroke::new(Brush::Anchor, region([0.0; 3], [0.4, 4.0, 1.0]))];
    let places: Vec<String> = bake(&design).warnings.iter().map(|warning| warning.at.to_string()).collect();
    assert_eq!(places, ["paint[1]"]);
}

#[test]
fn an_anchor_holds_what_hangs_from_it_until_a_hit_breaks_that_chunk() {
    let mut design = post();
    design.paint = vec![on_top(Brush::Anchor)];
    let mut yard = Yard::new(&design);
    yard.damage(Damage::Remove(region([0.0; 3], [1.0; 3]))).run(0.5);
    assert_eq!(yard.pieces(PieceState::Standing).count(), 3);
    yard.damage(point_blank(at(0.5, 3.5, 1.0), 10.0)).run(0.5);
    assert_eq!(yard.pieces(PieceState::Standing).count(), 0);
}
