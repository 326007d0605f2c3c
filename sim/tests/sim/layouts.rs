//! Each material is cut its own way, by seed, within the budgets.

use crate::scenes::*;
use topple_sim::design::{Building, Layout, MaterialLibrary};
use topple_sim::limits::CHUNK_BUDGET_PER_PART;
use topple_sim::math::Vec3;

fn seeded_wall(material: &str, seed: u64) -> Building {
    let mut design = wall(material);
    design.seed = seed;
    design
}

fn centres_of(design: &Building, part: &str) -> Vec<Vec3> {
    let archetype = baked(design);
    let own = archetype.chunks().iter().filter(|chunk| archetype.parts()[chunk.part].name.as_str() == part);
    own.map(|chunk| chunk.solid.centre()).collect()
}

fn sorted(values: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values
}

#[test]
fn a_wall_gives_slabs_of_concrete_boulders_of_stone_and_one_pane() {
    for seed in 0..5 {
        let count = |material| baked(&seeded_wall(material, seed)).chunks().len();
        assert_near(count("concrete") as f64, 150, 150.0 * 0.25);
        assert!((5..=12).contains(&count("stone")));
        assert_eq!(count("glass"), 1);
    }
}

#[test]
fn concrete_mixes_fine_cells_with_coarse_ones() {
    let volumes = sorted(baked(&wall("concrete")).chunks().iter().map(|chunk| chunk.solid.volume()));
    let (fine, coarse) = (volumes[volumes.len() / 10], volumes[volumes.len() * 9 / 10]);
    assert!(coarse > fine * 2.0, "{fine} and {coarse}");
}

#[test]
fn wood_is_about_ten_times_as_long_as_it_is_wide_along_the_longest_side() {
    for (max, grain, across) in [([6.0, 4.2, 0.12], 0, 1), ([4.2, 6.0, 0.12], 1, 0), ([4.2, 0.12, 6.0], 2, 0)] {
        let archetype = baked(&building([block("wood", [0.0; 3], max)]));
        let sizes = archetype.chunks().iter().map(|chunk| chunk.solid.hull().bounds().extents());
        let ratios = sorted(sizes.map(|size| size[grain] / size[across]));
        assert_near(ratios[ratios.len() / 2], 10.0, 2.5);
    }
}

#[test]
fn bricks_lie_in_level_courses_each_half_a_brick_along_from_the_last() {
    let archetype = baked(&building([block("brick", [0.0; 3], [3.6, 1.2, 0.2])]));
    assert_eq!(archetype.chunks().len(), 5 * 10 + 5 * 11);
    for bounds in archetype.chunks().iter().map(|chunk| chunk.solid.hull().bounds()) {
        let course = (bounds.mins.y / 0.12).round();
        assert_near(bounds.mins.y, course * 0.12, 1e-5);
        assert_near(bounds.extents().y, 0.12, 1e-5);
        let half_bricks = bounds.mins.x / 0.18;
        assert_near(half_bricks, half_bricks.round(), 1e-4);
        assert!(half_bricks < 0.5 || half_bricks.round() % 2.0 == course % 2.0);
    }
}

#[test]
fn changing_adding_or_reordering_parts_never_reshuffles_another() {
    let mut design = wall("concrete");
    let alone = centres_of(&design, "concrete");
    design.parts.insert(0, block("stone", [3.0, 0.0, -1.0], [5.0, 3.0, 1.0]));
    assert_eq!(centres_of(&design, "concrete"), alone);
    design.parts[0] = block("wood", [-3.0, 4.2, -1.0], [3.0, 4.4, 1.0]);
    design.parts[0].seed = 9;
    assert_eq!(centres_of(&design, "concrete"), alone);
    design.parts.reverse();
    assert_eq!(centres_of(&design, "concrete"), alone);
}

#[test]
fn the_seed_of_a_building_or_of_a_part_cuts_it_anew() {
    for material in ["concrete", "stone", "wood"] {
        let mut design = wall(material);
        let first = centres_of(&design, material);
        assert_ne!(centres_of(&seeded_wall(material, 1), material), first);
        design.parts[0].seed = 1;
        assert_ne!(centres_of(&design, material), first);
    }
}

#[test]
fn a_materials_own_layout_coarsens_to_the_budget_with_a_warning() {
    for material in ["brick", "concrete"] {
        let bake = bake(&building([block(material, [0.0; 3], [60.0, 20.0, 0.3])]));
        let count = bake.archetype.chunks().len();
        assert!((CHUNK_BUDGET_PER_PART * 3 / 4..=CHUNK_BUDGET_PER_PART).contains(&count), "{count} of {material}");
        assert!(matches!(&bake.warnings[..], [only] if only.cause.contains("coarser")));
    }
}

#[test]
fn an_explicit_layout_past_the_limit_is_refused() {
    for layout in [Layout::Grid { cell: 0.001 }, Layout::VORONOI, Layout::BRICKS, Layout::SPLINTERS] {
        let design = building([block("concrete", [0.0; 3], [100.0; 3]).with_layout(layout)]);
        let refusal = topple_sim::bake(&design, &MaterialLibrary::default(), &mut ()).unwrap_err();
        assert_eq!(refusal.at.to_string(), "parts[0].layout");
    }
}
