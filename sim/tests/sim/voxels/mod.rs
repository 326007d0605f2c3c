//! Parts that are made of voxels.

mod baking;
mod carving;

use crate::scenes::*;
use std::sync::Arc;
use topple_sim::Archetype;
use topple_sim::design::{Building, FilePath, MaterialLibrary, Part, Shape};
use topple_sim::math::IVec3;
use topple_sim::voxels::{Cells, Grid, Swatch};

const VOXEL: f64 = 0.25 * 0.25 * 0.25;
const RED: Option<u8> = Some(0);
const BLUE: Option<u8> = Some(1);
const WINDOW: Option<u8> = Some(2);

fn cells(min: [i32; 3], max: [i32; 3]) -> Cells {
    Cells::new(IVec3::from(min), IVec3::from(max))
}

/// Filled with red.
fn grid(size: [i32; 3]) -> Grid {
    let palette =
        vec![Swatch::colored("red", [255, 0, 0]), Swatch::colored("blue", [0, 0, 255]), Swatch::plain("window")];
    let mut grid = Grid::new(cells([0; 3], size), palette).expect("a small grid");
    grid.fill(grid.bounds(), RED);
    grid
}

/// Concrete, with windows of glass.
fn design() -> Building {
    let mut shape = Shape::voxels(FilePath::new("any".as_ref()));
    if let Shape::Voxels { materials, .. } = &mut shape {
        materials.insert("window".into(), "glass".into());
    }
    building([Part::new("voxels", shape, "concrete")])
}

fn baked_from(design: &Building, grid: Grid) -> Arc<Archetype> {
    Arc::new(topple_sim::bake(design, &MaterialLibrary::default(), &mut Arc::new(grid)).expect("it bakes").archetype)
}

#[test]
fn the_town_block_has_about_fifty_thousand_voxels_in_far_fewer_clumps() {
    let scene = sample_scene("town-block");
    let placed = || scene.project.placed.iter().map(|placed| &scene.buildings[&placed.building].archetype);
    assert_near(placed().map(|archetype| archetype.volume()).sum::<f64>() / VOXEL, 50_000.0, 5_000.0);
    assert!(placed().map(|archetype| archetype.chunks().len()).sum::<usize>() < 8_000);
    assert!(placed().all(|archetype| archetype.parts().iter().all(|part| part.is_voxels)));
}
