use super::*;
use crate::scenes::{Yard, assert_near, at, point_blank};
use topple_sim::Event;
use topple_sim::design::{Bounds, Hollow, Layout, UpAxis};

#[test]
fn a_concave_wall_keeps_its_volume_in_every_layout() {
    for material in ["concrete", "brick", "wood", "stone", "glass"] {
        let archetype = bake_as(&model(material), [wall_with_window()]).archetype;
        assert_near(archetype.volume(), 14.0 * 0.3, 0.005);
        assert_eq!(archetype.unsupported(), [], "{material}");
    }
}

#[test]
fn a_ball_passes_through_a_window_and_breaks_the_wall_beside_it() {
    let archetype = Arc::new(bake([wall_with_window()]).archetype);
    let shot_at = |x: f32| {
        let mut yard = Yard::seeded(&archetype, 0);
        yard.damage(point_blank(at(x, 1.5, 0.3), 40.0)).run(0.2);
        (yard.fixed(), yard.ball_velocity().z)
    };
    let (standing, speed) = shot_at(2.5);
    assert!(standing == 1.0 && speed < -39.0, "{standing}, {speed}");
    assert!((0.6..0.99).contains(&shot_at(4.0).0));
}

#[test]
fn tiny_trim_makes_no_chunk_and_rides_whole_on_the_one_it_touches() {
    let bake = bake([cuboid([0.0; 3], [8.0, 4.0, 0.4]), as_trim(cuboid([3.0, 2.0, 0.38], [3.1, 2.1, 0.45]))]);
    assert_near(bake.archetype.volume(), 12.8, 1e-3);
    assert_eq!(repair_count(&bake, RepairKind::Trim), 1);
    let trim = Coat::Finish(FinishId::from_index(1));
    let carriers: Vec<&Solid> =
        solids(&bake.archetype).filter(|solid| solid.facets().any(|facet| facet.coat == trim)).collect();
    assert!(matches!(carriers[..], [only] if only.centre().distance(at(3.05, 2.05, 0.4)) < 0.6));
}

#[test]
fn pieces_stay_as_they_are_and_large_objects_that_touch_are_cut() {
    let stack =
        |side: f32| (0..3).map(move |i| cuboid([0.0, i as f32 * side, 0.0], [side, (i + 1) as f32 * side, side]));
    let pieces = bake(stack(1.0));
    assert_eq!((pieces.archetype.chunks().len(), pieces.archetype.bonds().len(), pieces.models[0].pieces), (3, 2, 3));
    assert!(bake(stack(3.0)).archetype.chunks().len() > 100);

    let mut design = model("concrete");
    design.parts[0].layout = Some(Layout::Grid { cell: 0.5 });
    assert_eq!(bake_as(&design, stack(1.0)).archetype.chunks().len(), 24);
}

#[test]
fn each_shell_is_of_the_material_that_its_finish_is_mapped_to() {
    let mut design = model("stone");
    let Shape::Model { materials, .. } = &mut design.parts[0].shape else { unreachable!() };
    materials.extend([("trim".into(), "glass".into()), ("Trimm".into(), "wood".into())]);
    let Bake { archetype, warnings, .. } =
        bake_as(&design, [wall_with_window(), as_trim(cuboid([2.0, 1.0, 0.14], [3.0, 2.0, 0.16]))]);
    assert_near(archetype.mass(archetype.tuning()), 4.2 * 2600.0 + 0.02 * 2500.0, 2.0);
    let panes: Vec<_> = archetype.chunks().iter().filter(|chunk| chunk.is_pane()).collect();
    assert!(matches!(panes[..], [pane] if archetype.unpainted_color(pane) == [9; 3]));
    assert!(matches!(&warnings[..], [warning] if warning.cause.contains("`Trimm`")), "{warnings:?}");
}

#[test]
fn a_solid_block_is_hollowed_to_walls_and_floors() {
    let mut design = model("concrete");
    let Shape::Model { hollow, .. } = &mut design.parts[0].shape else { unreachable!() };
    *hollow = Some(Hollow::new(0.25));
    let archetype = bake_as(&design, [cuboid([0.0; 3], [6.0, 6.25, 4.0])]).archetype;
    assert_near(archetype.volume(), 6.0 * 6.25 * 4.0 - 2.0 * 5.5 * 2.75 * 3.5, 0.05);
    assert_eq!(
        [0.1, 1.5, 3.1, 4.5, 6.1].map(|y| is_solid_at(&archetype, [3.0, y, 2.0])),
        [true, false, true, false, true]
    );
    assert_eq!((archetype.storeys().len(), archetype.unsupported().len()), (2, 0));
    let lining: f64 = solids(&archetype)
        .flat_map(Solid::facets)
        .filter(|facet| facet.coat == Coat::Outer)
        .map(|facet| area(&facet))
        .sum();
    assert_near(lining, 4.0 * (5.5 * 2.75 + 2.75 * 3.5 + 5.5 * 3.5), 0.05);
}

#[test]
fn an_opening_goes_through_a_model_and_its_skin() {
    let mut design = model("concrete");
    design.parts[0].openings.push(Bounds { min: at(1.0, -1.0, -1.0), max: at(2.0, 2.0, 1.0) });
    let archetype = bake_as(&design, [cuboid([0.0; 3], [4.0, 3.0, 0.3])]).archetype;
    assert_near(archetype.volume(), 10.0 * 0.3, 1e-3);
    assert_near(outer_area(solids(&archetype)), 20.0 + 13.0 * 0.3, 1e-2);
}

#[test]
fn a_model_is_scaled_stood_up_turned_and_placed_with_its_skin() {
    let mut design = model("concrete");
    let Shape::Model { scale, up, at: origin, .. } = &mut design.parts[0].shape else { unreachable!() };
    (*scale, *up, *origin) = (0.01, UpAxis::Z, at(10.0, 0.0, 0.0));
    design.parts[0].rotation_degrees.y = 90.0;
    let archetype = bake_as(&design, [cuboid([0.0; 3], [400.0, 30.0, 200.0])]).archetype;
    let skin = topple_sim::math::Aabb::from_points(
        outer_facets(solids(&archetype)).flat_map(|facet| facet.corners).map(|corner| corner.position),
    );
    for bounds in [archetype.bounds(), skin] {
        assert!(
            bounds.mins.distance(at(9.7, 0.0, -4.0)) + bounds.maxs.distance(at(10.0, 2.0, 0.0)) < 1e-3,
            "{bounds:?}"
        );
    }
}

#[test]
fn a_prop_has_no_anchors_and_no_warning_and_still_breaks() {
    let mut design = model("wood");
    design.prop = true;
    let Bake { archetype, warnings, .. } = bake_as(&design, [cuboid([0.0; 3], [1.0; 3])]);
    assert!(warnings.is_empty() && archetype.chunks().iter().all(|chunk| !chunk.anchor));
    let mut yard = Yard::seeded(&archetype.into(), 0);
    yard.run(1.0).damage(point_blank(at(0.5, 0.5, 1.0), 40.0)).run(0.5);
    assert!(yard.count(|event| matches!(event, Event::Shattered { .. })) > 0);
}

#[test]
fn finer_paint_can_fill_a_source_colour() {
    let objects = || [cuboid([0.0; 3], [4.0, 3.0, 1.0]), as_trim(cuboid([5.0, 0.0, 0.0], [8.0, 3.0, 1.0]))];
    let mut design = model("concrete");
    design.parts[0].layout = Some(Layout::Grid { cell: 1.0 });
    design.paint.push(crate::scenes::from_ron::<Building>(r#"(parts: [(shape: Model(file: "a"), material: "a")], paint: [(brush: Finer(pieces: 2), color: (9, 9, 9))])"#).unwrap().paint.remove(0));
    assert_eq!(bake_as(&design, objects()).archetype.chunks().len(), 12 + 9 * 2);
}
