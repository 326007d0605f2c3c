//! Floors, towers and roofs on plans that are no rectangles.

use crate::scenes::*;
use std::sync::Arc;
use topple_sim::Archetype;
use topple_sim::design::Building;

/// An L of 8 by 8 m, with wings 4 m wide.
const L: &str = "outline: [(0, 0), (8, 0), (8, 4), (4, 4), (4, 8), (0, 8)]";

fn text(shape: &str, more: &str) -> String {
    format!(r#"(parts: [(name: "part", material: "concrete", shape: {shape}, {more})])"#)
}

fn shape(shape: &str) -> Arc<Archetype> {
    let archetype = baked(&from_ron(&text(shape, "")).expect("a sound design"));
    assert_eq!(archetype.unsupported(), [], "{shape}");
    archetype
}

#[test]
fn a_floor_fills_its_outline() {
    assert_near(shape(&format!("Floor(min: (0, 0, 0), max: (8, 0.25, 8), {L})")).volume(), 48.0 * 0.25, 0.01);
}

#[test]
fn a_hipped_roof_covers_its_plan_once_at_one_pitch() {
    // Half a wing is 2 m wide and the roof is 1.5 m high, so a slope is 1.25 times its plan.
    for (plan, depth, area) in [("", 4, 32.0), (L, 8, 48.0)] {
        let roof = shape(&format!("HippedRoof(min: (0, 0, 0), max: (8, 1.5, {depth}), thickness: 0.02, {plan})"));
        assert_near(roof.volume(), area * 1.25 * 0.02, 0.03);
        assert_near(roof.bounds().maxs.y, 1.5, 0.01);
    }
}

#[test]
fn a_roof_of_one_pitch_climbs_the_way_that_it_is_told() {
    let roof = shape("ShedRoof(min: (0, 0, 0), max: (4, 3, 2), thickness: 0.05, up: MinusX)");
    assert_near(roof.volume(), 10.0 * 0.05, 0.02);
    for centre in roof.chunks().iter().map(|chunk| chunk.solid.centre()) {
        assert_near(centre.y, 3.0 - 0.75 * centre.x, 0.08);
    }
}

#[test]
fn a_tower_is_a_ring_and_takes_a_door() {
    let tower = "Tower(min: (-2, 0, -2), max: (2, 4, 2), thickness: 0.3, sides: 32)";
    let whole = shape(tower).volume();
    assert_near(whole, std::f64::consts::PI * (2.0 * 2.0 - 1.7 * 1.7) * 4.0, 0.15);
    let door = "cutouts: [(at: (3.85, 1, 2), size: (1, 2, 1), yaw_degrees: 90)]";
    assert_near(whole - baked(&from_ron(&text(tower, door)).unwrap()).volume(), 0.6, 0.02);
}

#[test]
fn an_outline_that_crosses_itself_is_refused_by_name() {
    let crossed = "Floor(min: (0, 0, 0), max: (4, 1, 4), outline: [(0, 0), (4, 3), (4, 0), (0, 4)])";
    let error = from_ron::<Building>(&text(crossed, "")).unwrap_err().to_string();
    assert!(error.contains("outline") && error.contains("cross itself"), "{error}");
}
