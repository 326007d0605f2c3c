use super::*;
use topple_sim::design::{Bounds, Hollow, Layout};
use topple_sim::geometry::{Coat, Facet};
use topple_sim::math::Vec3;
use topple_sim::{ModelError, Models};

/// In faces of a voxel: what is drawn of the intact building.
fn drawn(archetype: &Archetype, is_wanted: impl Fn(Coat) -> bool) -> f32 {
    let area = |facet: Facet| {
        let [a, b, c] = [0, 1, 2].map(|corner| facet.corners[corner].position);
        (b - a).cross(c - b).dot(facet.corners[0].normal) * 16.0
    };
    let facets = archetype.chunks().iter().flat_map(|chunk| chunk.solid.facets());
    facets.filter(|facet| facet.covered_by.is_none() && is_wanted(facet.coat)).map(area).sum()
}

#[test]
fn clumps_hold_every_voxel_once_and_break_into_them() {
    let mut grid = grid([11, 7, 5]);
    grid.fill(cells([2, 0, 0], [6, 4, 5]), None);
    let archetype = baked_from(&design(), grid);
    assert_near(archetype.volume() / VOXEL, 11 * 7 * 5 - 80, 1e-3);
    assert!(archetype.chunks().len() < 30 && archetype.unsupported().is_empty(), "{archetype:?}");
    for chunk in archetype.chunks().iter() {
        let voxels = archetype.fragments(chunk);
        assert_near(voxels.len() as f64 * VOXEL, chunk.solid.volume(), 1e-5);
        voxels.iter().for_each(|voxel| assert_near(voxel.volume(), VOXEL, 1e-6));
    }
    assert_eq!(Archetype::from_bytes(&archetype.to_bytes()).unwrap().to_bytes(), archetype.to_bytes());
}

#[test]
fn only_exposed_faces_are_drawn_and_each_in_its_own_colour() {
    let mut grid = grid([9, 8, 7]);
    let mut random = (0..).map(|index: u32| index.wrapping_mul(2_654_435_761) >> 28);
    let all = || (0..9 * 8 * 7).map(|index| IVec3::new(index % 9, index / 9 % 8, index / 72));
    all().for_each(|cell| grid.set(cell, [None, BLUE, RED, RED][random.next().unwrap() as usize % 4]));
    let exposed = |swatch| {
        let sides = |cell| IVec3::AXES.into_iter().flat_map(move |axis| [cell + axis, cell - axis]);
        all().filter(|&cell| grid.get(cell) == swatch).flat_map(sides).filter(|&cell| grid.get(cell).is_none()).count()
    };
    // Behind another part, so that its chunks are not numbered from zero.
    let mut design = design();
    design.parts.insert(0, whole([-9.0, 0.0, 0.0], [-8.0, 1.0, 1.0]));
    let archetype = baked_from(&design, grid.clone());
    for (swatch, color) in [(RED, [1.0, 0.0, 0.0, 1.0]), (BLUE, [0.0, 0.0, 1.0, 1.0])] {
        let has_color = |coat| matches!(coat, Coat::Finish(finish) if archetype.finishes()[finish].color == color);
        assert_near(drawn(&archetype, has_color), exposed(swatch) as f64, 0.01);
    }
    for (id, chunk) in archetype.chunks().entries() {
        for other in chunk.solid.facets().filter_map(|facet| facet.covered_by) {
            assert!(archetype.bonds().iter().any(|bond| bond.chunks == [id.min(other), id.max(other)]));
        }
    }
}

#[test]
fn colours_are_kept_from_afar() {
    let mut grid = grid([12, 12, 1]);
    grid.fill(cells([5, 5, 0], [7, 7, 1]), BLUE);
    let archetype = baked_from(&design(), grid);
    let [(solid, _)] = archetype.coarse_solids().collect::<Vec<_>>()[..] else { panic!("it is one box") };
    let is_blue = |coat| matches!(coat, Coat::Finish(finish) if archetype.finishes()[finish].name == "blue".into());
    assert_eq!(solid.facets().filter(|facet| is_blue(facet.coat)).count(), 2);
}

#[test]
fn a_window_is_one_pane_and_its_reveal_is_drawn() {
    let mut grid = grid([16, 12, 1]);
    grid.fill(cells([3, 2, 0], [13, 10, 1]), WINDOW);
    let archetype = baked_from(&design(), grid);
    let panes: Vec<_> = archetype.chunks().iter().filter(|chunk| chunk.is_pane()).collect();
    assert_eq!(panes.len(), 1);
    assert_near(f64::from(panes[0].solid.volume()) / VOXEL, 80, 1e-3);
    assert_near(drawn(&archetype, |coat| coat == Coat::Outer), 160, 0.01);
    assert_near(drawn(&archetype, |coat| coat != Coat::Outer), 2 * (192 - 80) + 56 + 36, 0.01);
}

#[test]
fn a_turned_part_with_an_opening_gives_way_to_a_later_part() {
    let mut design = design();
    design.parts[0].openings.push(Bounds { min: Vec3::ZERO, max: at(0.5, 0.5, 9.0) });
    design.parts[0].rotation_degrees.y = 30.0;
    design.parts.push(whole([-9.0, 1.1, -9.0], [9.0, 1.3, 9.0]));
    let archetype = baked_from(&design, grid([8, 8, 4]));
    let volume = 2.0 * 1.8 - 0.25;
    assert_near(archetype.volume(), volume + 18.0 * 18.0 * 0.2, 1e-3);
    let voxels = archetype.chunks().iter().filter(|chunk| archetype.parts()[chunk.part].is_voxels);
    let voxels = voxels.flat_map(|chunk| {
        Some(archetype.fragments(chunk)).filter(|own| !own.is_empty()).unwrap_or(std::slice::from_ref(&chunk.solid))
    });
    assert_near(voxels.map(|voxel| voxel.volume()).sum::<f32>(), volume, 1e-3);
    assert_eq!(archetype.unsupported(), []);
}

#[test]
fn hollowing_leaves_walls_and_floors() {
    let mut design = design();
    let Shape::Voxels { hollow, .. } = &mut design.parts[0].shape else { unreachable!() };
    *hollow = Some(Hollow::new(0.25));
    assert_near(baked_from(&design, grid([10, 24, 10])).volume() / VOXEL, 2400 - 8 * 8 * 21, 1e-2);
}

#[test]
fn any_part_can_be_voxelised_however_thin() {
    let volume = |min, max| baked(&building([block("brick", min, max).with_layout(Layout::VOXELS)])).volume() / VOXEL;
    assert_near(volume([0.0; 3], [2.0, 1.0, 0.5]), 8 * 4 * 2, 1e-3);
    assert_near(volume([0.0, 0.0, 0.3], [2.05, 1.0, 0.31]), 8 * 4, 1e-3);
    let roof = Shape::Roof { min: Vec3::ZERO, max: at(2.0, 2.0, 5.0), thickness: 0.05, ridge: Default::default() };
    let roof = baked(&building([Part::new("roof", roof, "tile").with_layout(Layout::VOXELS)]));
    assert!(roof.unsupported().is_empty() && roof.bonds().iter().all(|bond| bond.normal.abs().max_element() > 0.999));
}

#[test]
fn vast_grids_are_refused() {
    let too_large = Grid::new(cells([0; 3], [10_000; 3]), Vec::new()).unwrap_err();
    assert_eq!(too_large, ModelError::GridTooLarge([10_000; 3].into()));
    assert!(too_large.to_string().contains("10000 by 10000 by 10000"));
    assert!(Grid::new(cells([i32::MIN; 3], [i32::MAX; 3]), Vec::new()).is_err());
    let dust = block("brick", [0.0; 3], [100.0; 3]).with_layout(Layout::Voxels { cell: 0.01 });
    let refusal = topple_sim::bake(&building([dust]), &MaterialLibrary::default(), &mut ()).unwrap_err();
    assert!(refusal.cause.contains("use larger cells"), "{refusal:?}");
}

#[test]
fn a_game_s_reader_reports_errors_as_text_or_in_a_type_of_its_own() {
    struct AsText;
    impl Models for AsText {
        fn voxels(&mut self, _: &FilePath) -> Result<Arc<Grid>, String> {
            Ok(Grid::new(cells([0; 3], [10_000; 3]), Vec::new())?.into())
        }
    }
    struct Typed;
    impl Models<Box<dyn std::error::Error>> for Typed {
        fn voxels(&mut self, _: &FilePath) -> Result<Arc<Grid>, Box<dyn std::error::Error>> {
            Err(std::io::Error::other("the archive is locked").into())
        }
    }
    let design = building([Part::new("wall", Shape::voxels(FilePath::new("wall".as_ref())), "brick")]);
    let library = MaterialLibrary::default();
    let errors = [
        (topple_sim::bake(&design, &library, &mut AsText), "10000 by 10000"),
        (topple_sim::bake(&design, &library, &mut Typed), "the archive is locked"),
        (topple_sim::bake(&design, &library, &mut ()), "cannot read voxels"),
    ];
    for (result, expected) in errors {
        let message = result.unwrap_err().to_string();
        assert!(message.contains("shape.file") && message.contains(expected), "{message}");
    }
}

#[test]
fn a_part_that_starts_or_ends_between_grid_lines_is_held_by_what_it_was_built_on() {
    for floor in [2.6, 2.63, 2.7, 2.8, 2.87] {
        let wall =
            block("brick", [0.0, floor, 0.0], [2.0, floor + 1.9, 0.5]).with_layout(topple_sim::design::Layout::VOXELS);
        let [slab, lintel] =
            [[0.0, floor], [floor + 1.9, floor + 2.2]].map(|[low, high]| whole([0.0, low, 0.0], [2.0, high, 0.5]));
        assert_eq!(baked(&building([slab, wall, lintel])).unsupported(), [], "from {floor} m");
    }
}
