//! Shapes become chunks, and shared faces become bonds.

use crate::scenes::*;
use topple_sim::design::{Bounds, Building, Layout, Part, Ridge, Shape};
use topple_sim::math::{Vec3, turn_degrees};

/// Of the bonds between a unit cube and one other box.
fn areas_beside_a_cube(min: [f32; 3], max: [f32; 3]) -> Vec<f32> {
    let archetype = baked(&building([whole([0.0; 3], [1.0; 3]), whole(min, max)]));
    archetype.bonds().iter().map(|bond| (bond.area * 1e4).round() / 1e4).collect()
}

#[test]
fn a_grid_has_the_rounded_count_of_equal_boxes_and_a_bond_on_each_inner_face() {
    let archetype = baked(&building([cubes("concrete", [0.0; 3], [4.4, 2.7, 0.3])]));
    assert_eq!(archetype.chunks().len(), 4 * 3);
    archetype.chunks().iter().for_each(|chunk| assert_near(chunk.solid.volume(), 1.1 * 0.9 * 0.3, 1e-5));
    assert_eq!(archetype.chunks().iter().filter(|chunk| chunk.anchor).count(), 4);
    assert_eq!(archetype.bonds().len(), 3 * 3 + 4 * 2);
    for bond in archetype.bonds().iter() {
        let [first, second] = bond.chunks.map(|chunk| archetype.chunks()[chunk].solid.centre());
        assert!(bond.normal.abs_diff_eq((second - first).normalize(), 1e-5));
        assert!(bond.centre.abs_diff_eq(first.midpoint(second), 1e-5));
        assert_near(bond.area, if bond.normal.y == 0.0 { 0.9 * 0.3 } else { 1.1 * 0.3 }, 1e-5);
    }
    assert_near(archetype.mass(archetype.tuning()), 4.4 * 2.7 * 0.3 * 2400.0, 0.1);
}

#[test]
fn parts_bond_by_the_area_that_they_share() {
    assert_eq!(areas_beside_a_cube([0.5, 1.0, 0.25], [2.0, 2.0, 2.0]), [0.375]);
}

#[test]
fn faces_bond_across_five_millimetres_and_no_more() {
    assert_eq!(areas_beside_a_cube([0.0, 1.0049, 0.0], [1.0, 2.0, 1.0]), [1.0]);
    assert_eq!(areas_beside_a_cube([0.0, 1.005, 0.0], [1.0, 2.0, 1.0]), [1.0]);
    assert_eq!(areas_beside_a_cube([0.0, 1.006, 0.0], [1.0, 2.0, 1.0]), []);
}

#[test]
fn the_gap_is_less_for_small_chunks() {
    assert_eq!(areas_beside_a_cube([0.0, 1.004, 0.0], [0.02, 1.024, 0.02]), []);
    assert_eq!(areas_beside_a_cube([0.0, 1.0005, 0.0], [0.02, 1.0205, 0.02]), [0.0004]);
}

#[test]
fn edges_corners_and_slivers_make_no_bond() {
    for min in [[1.0, 1.0, 0.0], [1.0, 1.0, 1.0], [0.99, 1.0, 0.0], [0.95, 1.0, 0.95]] {
        assert_eq!(areas_beside_a_cube(min, [2.0; 3]), [], "from {min:?}");
    }
}

#[test]
fn the_later_of_two_overlapping_parts_keeps_the_volume() {
    let archetype = baked(&building([block("brick", [0.0; 3], [2.0; 3]), block("stone", [1.0; 3], [3.0; 3])]));
    for (part, expected) in archetype.parts().ids().zip([7.0, 8.0]) {
        let chunks = archetype.chunks().iter().filter(|chunk| chunk.part == part);
        assert_near(chunks.map(|chunk| chunk.solid.volume()).sum::<f32>(), expected, 1e-3);
    }
    assert_eq!(archetype.unsupported(), []);
}

#[test]
fn a_part_that_another_swallows_is_warned_of() {
    let bake = bake(&building([whole([0.0; 3], [1.0; 3]), whole([0.0; 3], [2.0; 3])]));
    assert_near(bake.archetype.volume(), 8.0, 1e-5);
    assert!(matches!(&bake.warnings[..], [only] if only.cause.contains("nothing is left")));
}

#[test]
fn openings_take_their_volume_and_can_be_seen_through() {
    for material in FIVE_WALLS {
        let mut design = wall(material);
        design.parts[0].openings = vec![
            Bounds { min: at(-2.0, -1.0, -1.0), max: at(-1.0, 2.0, 1.0) },
            Bounds { min: at(0.5, 1.0, -1.0), max: at(2.0, 2.0, 1.0) },
        ];
        let (yard, corner) = (Yard::new(&design), wall_corner(material));
        assert_near(yard.building().archetype().volume(), (2.0 * corner.x * corner.y - 3.5) * 2.0 * corner.z, 1e-4);
        assert_eq!(yard.building().archetype().unsupported(), []);
        let is_open = |x| yard.destruction().cast_ray(at(x, 1.5, 2.0), at(x, 1.5, -2.0)).is_none();
        assert_eq!([-1.5, 0.0, 1.0].map(is_open), [true, false, true]);
    }
}

#[test]
fn a_turned_part_is_cut_along_its_own_axes() {
    for material in FIVE_WALLS {
        let mut design = wall(material);
        let square = baked(&design);
        design.parts[0].rotation_degrees = at(10.0, 30.0, 0.0);
        let turned = baked(&design);
        assert_eq!((turned.chunks().len(), turned.bonds().len()), (square.chunks().len(), square.bonds().len()));
        let (turn, middle) = (turn_degrees(Vec3::Y, 30.0) * turn_degrees(Vec3::X, 10.0), square.bounds().center());
        for (before, after) in square.chunks().iter().zip(turned.chunks().iter()) {
            let expected = middle + turn * (before.solid.centre() - middle);
            assert!(after.solid.centre().abs_diff_eq(expected, 1e-3), "{material}");
        }
    }
}

#[test]
fn a_gable_is_half_its_box() {
    let gable = Part::new("gable", Shape::Gable { min: Vec3::ZERO, max: at(6.0, 2.0, 0.3) }, "brick");
    assert_near(baked(&building([gable])).volume(), 6.0 * 2.0 * 0.3 / 2.0, 1e-4);
}

#[test]
fn a_roof_is_the_difference_of_two_prisms_and_is_bonded_at_the_ridge() {
    for (ridge, max) in [(Ridge::X, at(10.0, 3.0, 8.0)), (Ridge::Z, at(8.0, 3.0, 10.0))] {
        let roof = Part::new("roof", Shape::Roof { min: Vec3::ZERO, max, thickness: 0.2, ridge }, "tile");
        // A 3-4-5 slope: the inner triangle is 0.25 m lower.
        let volume = 10.0 * (4.0 * 3.0 - 2.75 * 2.75 * 4.0 / 3.0);
        assert_near(baked(&building([roof.clone()])).volume(), volume, 1e-3);
        let halves = baked(&building([roof.with_layout(Layout::Whole)]));
        assert_eq!(halves.bonds().len(), 1);
        assert_near(halves.bonds().first().unwrap().area, 10.0 * 0.25, 1e-4);
    }
}

#[test]
fn a_frame_has_a_storey_of_columns_under_each_slab() {
    let archetype = baked(&frame(3, |_| "concrete"));
    let storeys: Vec<_> =
        archetype.storeys().iter().map(|storey| (storey.floor, storey.ceiling, storey.carriers.len())).collect();
    assert_eq!(storeys, [(0.0, 3.0, 27), (4.0, 7.0, 27), (8.0, 11.0, 27)]);
}

#[test]
fn a_part_in_the_air_is_warned_of_and_falls_untouched() {
    let design: Building = from_ron(
        r#"(parts: [(name: "lamp", shape: Box(min: (0, 2, 0), max: (2, 3, 1)), material: "Steel", layout: Grid(cell: 1))])"#,
    )
    .unwrap();
    let bake = bake(&design);
    assert_eq!(bake.archetype.unsupported().len(), 2);
    assert!(matches!(&bake.warnings[..], [only] if only.cause.contains("`lamp` has no path")));
    assert_near(Yard::new(&design).run(2.0).chunk_at(Vec3::ZERO).centre().y, 0.5, 0.02);
}

#[test]
fn the_air_between_two_parts_is_no_storey() {
    let archetype =
        baked(&building([cubes("concrete", [0.0; 3], [1.0, 2.0, 1.0]), whole([0.0, 10.0, 0.0], [1.0, 11.0, 1.0])]));
    assert!(archetype.storeys().iter().all(|storey| !storey.carriers.is_empty()));
    assert_eq!(archetype.unsupported().len(), 1);
}
