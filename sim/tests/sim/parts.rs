//! Parametric parts, repeats, and the brushes that change what a chunk is.

use crate::scenes::*;
use topple_sim::design::{Brush, Building, Stroke};
use topple_sim::{Archetype, Blast, Damage, PieceState};

fn design(fields: &str) -> Building {
    from_ron(&format!("Building({fields})")).unwrap_or_else(|error| panic!("{error}"))
}

fn volume_of(archetype: &Archetype, part: &str) -> f32 {
    let chunks = archetype.chunks().iter().filter(|chunk| archetype.parts()[chunk.part].name == part.into());
    chunks.map(|chunk| chunk.solid.volume()).sum()
}

const WALL: &str = r#"(name: "wall", material: "brick", shape: Wall(min: (0, 0, 0), max: (8, 3, 0.25),
    doors: [(at: 1, width: 1, height: 2)], windows: [(at: 3, sill: 1, width: 1.2, height: 1, times: 3, step: 2)])"#;

#[test]
fn each_shape_has_the_volume_of_its_closed_form_and_stands() {
    let twelve_sides = 12.0 * 15.0_f64.to_radians().tan();
    for (shape, volume) in [
        ("Wall(min: (0, 0, 0), max: (0.2, 3, 5), doors: [(at: 1, width: 1, height: 2)])", 0.2 * 13.0),
        ("Wall(min: (0, 0, 0), max: (5, 3, 0.2), windows: [(at: 5, sill: 1, width: 2, height: 1)])", 0.2 * 14.0),
        ("Slab(min: (1, 0, 1), max: (5, 0.2, 4), holes: [(at: (1, 1), size: (2, 1))])", 0.2 * 10.0),
        ("Column(min: (0, 0, 0), max: (0.4, 3, 0.4))", 0.16 * 3.0),
        ("Column(min: (0, 0, 0), max: (0.4, 3, 0.6), profile: Round)", twelve_sides * 0.2 * 0.3 * 3.0),
        ("Column(min: (0, 0, 0), max: (0.4, 3, 0.3), profile: I(thickness: 0.05))", (0.6 + 0.3) * 0.05 * 3.0),
        ("Beam(min: (0, 0, 0), max: (0.2, 0.5, 6), profile: I(thickness: 0.05))", (0.4 + 0.4) * 0.05 * 6.0),
        ("Stairs(min: (0, 0, 0), max: (1, 2, 3), up: MinusZ, steps: 10)", 19.0 * 0.2 * 0.3),
    ] {
        let bake = bake(&design(&format!(r#"parts: [(shape: {shape}, material: "concrete")]"#)));
        assert_near(bake.archetype.volume(), volume, volume * 1e-3);
        assert_eq!(bake.warnings, [], "{shape}");
    }
}

#[test]
fn glazing_fills_the_windows_of_turned_and_repeated_walls() {
    let bake = bake(&design(&format!(
        r#"repeats: {{"storey": (times: 3, step: (0, 3, 0))}}, parts: [
            {WALL}, repeat: ["Storey"], rotation_degrees: (0, 30, 0)),
            (name: "glass", shape: Glazing(), material: "glass")]"#
    )));
    assert_near(volume_of(&bake.archetype, "wall"), 3.0 * 0.25 * (24.0 - 2.0 - 3.6), 0.01);
    assert_near(volume_of(&bake.archetype, "glass"), 9.0 * 1.2 * 0.02, 1e-3);
    assert_eq!(bake.archetype.chunks().iter().filter(|chunk| chunk.is_pane()).count(), 9);
    assert_eq!(bake.warnings, []);
}

fn tower(storeys: u64, bays: u64) -> String {
    format!(
        r#"repeats: {{"storey": (times: {storeys}, step: (0, 4, 0)), "x": (times: {bays}, step: (4, 0, 0)),
                      "z": (times: {bays}, step: (0, 0, 4))}},
        parts: [
            (shape: Column(min: (0, 0, 0), max: (1, 3, 1)), material: "concrete", layout: Grid(cell: 1),
             repeat: ["storey", "x", "z"]),
            (shape: Slab(min: (0, 3, 0), max: (9, 4, 9)), material: "concrete", layout: Grid(cell: 1), repeat: ["storey"]),
            (name: "tank", shape: Box(min: (0, 4, 0), max: (1, 5, 1)), material: "steel", after: "storey"),
        ]"#
    )
}

#[test]
fn a_repeated_storey_is_the_building_that_is_written_out_in_full() {
    let mut written_out = frame(5, |_| "concrete");
    written_out.parts.push(block("steel", [0.0, 20.0, 0.0], [1.0, 21.0, 1.0]));
    let look = |archetype: &Archetype| {
        let mut centres: Vec<_> = archetype
            .chunks()
            .iter()
            .map(|chunk| (chunk.solid.centre() * 10.0).round().as_ivec3().to_array())
            .collect();
        centres.sort_unstable();
        (centres, archetype.bonds().len(), archetype.storeys().len())
    };
    assert_eq!(look(&baked(&design(&tower(5, 3)))), look(&baked(&written_out)));
}

#[test]
fn too_many_repeats_and_unknown_ones_are_refused_as_the_file_is_read() {
    for (fields, cause) in [
        (tower(1_000_000_000, 3), "`times` must be from 1 to 100000"),
        (tower(1000, 1000), "is built 1000000000 times"),
        (tower(0, 3), "`times` must be from 1"),
        (tower(2, 2).replace(r#"after: "storey""#, r#"after: "story""#), "did you mean `storey`?"),
        (tower(2, 2).replace("(0, 4, 0)),", "(0, 0, 0)),"), "`step` must not be zero"),
        (format!("parts: [{})]", WALL.replace("times: 3", "times: 1000000000")), "`times` must be from 1 to 1000"),
    ] {
        let error = from_ron::<Building>(&format!("Building({fields})")).unwrap_err();
        assert!(error.to_string().contains(cause) && error.place.is_some(), "{error}");
    }
}

fn panel(brush: Brush) -> Building {
    let mut design = building([cubes("concrete", [-2.0, 0.0, -0.3], [2.0, 3.0, 0.0])]);
    design.paint.push(Stroke::fill(brush));
    design
}

fn is_broken_by(design: &Building, damage: impl Into<Damage>) -> bool {
    let mut yard = Yard::new(design);
    yard.damage(damage.into()).run(0.5);
    yard.pieces(PieceState::Standing).count() != 12
}

#[test]
fn four_times_the_strength_takes_twice_the_speed() {
    let (design, speed) = (panel(Brush::Strength { factor: 4.0 }), physical("concrete").break_speed * 2.0);
    assert!(!is_broken_by(&design, point_blank(at(0.5, 1.5, 0.0), speed * 0.9)));
    assert!(is_broken_by(&design, point_blank(at(0.5, 1.5, 0.0), speed * 1.1)));
}

#[test]
fn what_is_unbreakable_outlasts_shots_and_blasts_until_it_is_painted_over() {
    let mut design = panel(Brush::Unbreakable);
    let mut blast = Blast::default();
    (blast.at, blast.radius) = (at(0.5, 1.5, 0.0), 4.0);
    assert!(!is_broken_by(&design, point_blank(at(0.5, 1.5, 0.0), 400.0)) && !is_broken_by(&design, blast));
    design.paint.push(Stroke::fill(Brush::Strength { factor: 1.0 }));
    assert!(is_broken_by(&design, blast));
}

#[test]
fn painted_material_gives_its_weight_and_is_checked_by_name() {
    let mut design = panel(Brush::Material { name: "Wood".into() });
    design.paint[0].region = Some(region([0.0, 0.0, -1.0], [9.0; 3]));
    let archetype = baked(&design);
    let densities = physical("concrete").density + physical("wood").density;
    assert_near(archetype.mass(archetype.tuning()), 1.8 * densities, 1.0);

    design.paint[0].brush = Brush::Material { name: "wod".into() };
    let error = topple_sim::bake(&design, &Default::default(), &mut ()).unwrap_err();
    assert_eq!(error.at.to_string(), "paint[0].brush.name");
}

#[test]
fn finer_paint_cuts_only_the_chunks_under_it_and_keeps_their_volume() {
    let mut design = panel(Brush::Finer { pieces: 5 });
    design.paint[0].region = Some(region([0.0, 1.0, -1.0], [2.0, 2.0, 1.0]));
    let archetype = baked(&design);
    assert_eq!((archetype.chunks().len(), archetype.unsupported().len()), (10 + 2 * 5, 0));
    assert_near(archetype.volume(), 3.6, 1e-4);
}

#[test]
fn a_fill_takes_a_part_or_a_colour() {
    let mut design =
        building([cubes("brick", [0.0; 3], [1.0, 2.0, 1.0]), cubes("wood", [0.0, 2.0, 0.0], [1.0, 5.0, 1.0])]);
    design.anchor_ground = false;
    let anchors = |design: &Building| baked(design).chunks().iter().filter(|chunk| chunk.anchor).count();
    design.paint = vec![Stroke::fill(Brush::Anchor)];
    design.paint[0].part = Some("wood".into());
    assert_eq!(anchors(&design), 3);
    let archetype = baked(&design);
    (design.paint[0].part, design.paint[0].color) =
        (None, archetype.chunks().first().map(|first| archetype.unpainted_color(first)));
    assert_eq!(anchors(&design), 2);
}
