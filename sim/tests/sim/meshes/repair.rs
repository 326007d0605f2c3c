use super::*;
use crate::scenes::assert_near;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use topple_sim::design::Layout;

const BLOCK: ([f32; 3], [f32; 3]) = ([0.0; 3], [3.0, 2.0, 1.0]);

fn reversed(mut side: [Vec3; 4]) -> [Vec3; 4] {
    side.reverse();
    side
}

#[test]
fn a_sound_mesh_needs_no_repair() {
    let bake = bake([cuboid(BLOCK.0, BLOCK.1)]);
    assert_near(bake.archetype.volume(), 6.0, 1e-4);
    assert!(bake.models[0].repairs.is_empty() && bake.warnings.is_empty());
}

#[test]
fn holes_are_capped_and_each_is_reported_where_it_is() {
    let [west, east, _, _, north, south] = sides(BLOCK.0, BLOCK.1);
    let bake = bake([of_quads([west, east, north, south])]);
    assert_near(bake.archetype.volume(), 6.0, 1e-4);
    let mut heights: Vec<f32> = bake.models[0].repairs.iter().map(|repair| repair.bounds.center().y).collect();
    heights.sort_by(f32::total_cmp);
    assert_eq!((repair_count(&bake, RepairKind::Capped), heights), (2, vec![0.0, 2.0]));
}

#[test]
fn one_sided_walls_are_thickened_and_the_room_stays_empty() {
    let [west, east, _, _, north, south] = sides([0.0; 3], [6.0, 1.0, 6.0]);
    let walls = bake([of_quads([west, east, north, south])]).archetype;
    assert_near(walls.volume(), 6.0 * 6.0 - 5.9 * 5.9, 0.02);
    assert!(!is_solid_at(&walls, [3.0, 0.5, 3.0]));
}

#[test]
fn faces_that_look_inward_are_turned() {
    let all = sides(BLOCK.0, BLOCK.1);
    let one_wrong = [all[0], all[1], all[2], reversed(all[3]), all[4], all[5]];
    for quads in [one_wrong, all.map(reversed)] {
        let bake = bake([of_quads(quads)]);
        assert_near(bake.archetype.volume(), 6.0, 1e-4);
        assert_eq!(repair_count(&bake, RepairKind::Flipped), 1);
        let looks_out =
            |facet: Facet| facet.corners[0].normal.dot(facet.corners[0].position - Vec3::new(1.5, 1.0, 0.5)) > 0.0;
        assert!(outer_facets(solids(&bake.archetype)).all(looks_out));
    }
}

#[test]
fn vertices_a_hair_apart_are_welded() {
    let mut quads = sides(BLOCK.0, BLOCK.1);
    quads[3].iter_mut().for_each(|corner| corner.y += 2e-5);
    let bake = bake([of_quads(quads)]);
    assert_eq!(
        [RepairKind::Welded, RepairKind::Capped, RepairKind::Thickened].map(|kind| repair_count(&bake, kind)),
        [1, 0, 0]
    );
}

#[test]
fn an_inward_shell_within_another_is_a_cavity() {
    let cavity = sides([0.5; 3], [2.5; 3]).map(reversed);
    let bake = bake([of_quads(sides([0.0; 3], [3.0; 3]).into_iter().chain(cavity))]);
    assert_near(bake.archetype.volume(), 27.0 - 8.0, 1e-3);
}

#[test]
fn a_sheet_gets_its_thickness_whether_it_has_one_side_or_two() {
    let front = sides(BLOCK.0, BLOCK.1)[5];
    for quads in [vec![front], vec![front, reversed(front)]] {
        let bake = bake([of_quads(quads)]);
        assert_near(bake.archetype.volume(), 6.0 * 0.05, 1e-4);
        assert_eq!((repair_count(&bake, RepairKind::Thickened), bake.archetype.unsupported().len()), (1, 0));
    }
}

#[test]
fn overlapping_shells_count_once_and_hold_each_other_up() {
    let bake = bake([cuboid([0.0; 3], [2.0; 3]), cuboid([1.0; 3], [3.0; 3]), cuboid([0.2; 3], [0.8; 3])]);
    assert_near(bake.archetype.volume(), 15.0, 1e-3);
    assert_eq!((repair_count(&bake, RepairKind::Overlap), bake.archetype.unsupported().len()), (2, 0));
}

#[test]
fn shells_a_hair_apart_are_bonded_and_those_far_apart_are_not() {
    let unsupported = |gap: f32| {
        let mut design = model("concrete");
        design.parts.push(design.parts[0].clone());
        design.parts[1].shift(Vec3::new(0.5, 2.0 + gap, 0.0));
        bake_as(&design, [cuboid(BLOCK.0, BLOCK.1)]).archetype.unsupported().len()
    };
    assert_eq!([0.0, 0.015].map(unsupported), [0, 0]);
    assert!(unsupported(0.3) > 0);
}

#[test]
fn what_stands_on_a_peg_too_thin_for_a_chunk_is_still_held() {
    let (base, peg, top) = (
        cuboid([0.0; 3], [8.0, 1.0, 8.0]),
        cuboid([4.0, 0.9, 4.0], [4.02, 1.7, 4.02]),
        cuboid([3.0, 1.6, 3.0], [5.0, 3.0, 5.0]),
    );
    let bake = bake([base, peg, top]);
    assert!(!is_solid_at(&bake.archetype, [4.01, 1.3, 4.01]));
    assert_eq!(bake.archetype.unsupported(), []);
}

#[test]
fn a_mesh_with_no_surface_is_refused_by_its_cause() {
    let line = of_quads([[Vec3::ZERO, Vec3::X, Vec3::X * 2.0, Vec3::X * 3.0]]);
    for objects in [vec![], vec![line], vec![of_quads([[Vec3::ONE; 4]])]] {
        let refusal =
            topple_sim::bake(&model("concrete"), &MaterialLibrary::default(), &mut mesh(objects)).unwrap_err();
        assert!(refusal.cause.contains("no solid in it"), "{refusal}");
    }
}

/// Corners on a coarse grid share vertices, edges and planes in every wrong way.
fn soup() -> impl Strategy<Value = Object> {
    let corner = || prop::array::uniform3(0..4_u8).prop_map(|at| Vec3::from(at.map(f32::from)));
    let torn_box = (corner(), corner(), any::<[bool; 12]>()).prop_map(|(a, b, faults)| {
        let all = sides(a.into(), b.into()).into_iter().zip(faults.as_chunks::<2>().0.to_vec());
        all.filter(|(_, [torn, turned])| !(*torn && *turned))
            .map(|(side, [_, turned])| if turned { reversed(side) } else { side })
            .collect()
    });
    let quads = prop_oneof![torn_box, prop::collection::vec(prop::array::uniform4(corner()), 1..3)];
    prop::collection::vec(quads, 1..4).prop_map(|quads| of_quads(quads.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_soup_of_triangles_bakes_to_a_sound_file_or_is_refused(objects in prop::collection::vec(soup(), 1..3)) {
        let mut design = model("concrete");
        design.parts[0].layout = Some(Layout::Grid { cell: 1.5 });
        match topple_sim::bake(&design, &MaterialLibrary::default(), &mut mesh(objects)) {
            Ok(Bake { archetype, .. }) => {
                prop_assert!(Archetype::from_bytes(&archetype.to_bytes()).is_ok());
                prop_assert!(archetype.volume() <= f64::from(archetype.bounds().extents().element_product()) * 1.001);
            }
            Err(refusal) => prop_assert!(refusal.cause.contains("no solid in it"), "{}", refusal),
        }
    }
}
