//! What an import makes of a model that says little about itself.

use crate::support::cli::{Folder, assert_at, assert_mentions, assert_near, list, number};
use crate::support::obj::boxes;
use serde_json::Value;

const WALL: (&str, [f64; 3], [f64; 3]) = ("Wall", [0.0; 3], [4.0, 3.0, 0.25]);

/// Returns what `import` and `check` say.
fn imported(folder: &Folder, obj: String, flags: &str) -> (Value, Value) {
    folder.write("a.obj", obj);
    (folder.json(&format!("import a.obj -o a.ron {flags}")), folder.json("check a.ron")["buildings"][0].take())
}

#[test]
fn a_drainpipe_ends_under_the_ground_and_the_wall_stands_on_it_with_a_support_rule() {
    let folder = Folder::empty();
    let (_, wall) = imported(&folder, boxes(&[WALL, ("Pipe", [4.0, -0.3, 0.0], [4.08, 3.0, 0.08])]), "");
    assert!(number(&wall["anchors"]) > 0.0 && wall["unsupported"] == 0, "{wall}");
    assert_near(&wall["max"][1], 3.0, 1e-4);
    assert!(folder.read("a.ron").contains("Margin("));
}

#[test]
fn a_metal_handle_does_not_make_the_wall_steel_and_a_clear_sheet_is_glass() {
    let folder = Folder::empty();
    folder.write("a.mtl", "newmtl Wall\nnewmtl Metal_Handle\nnewmtl Tinted\nd 0.4\n");
    let parts =
        [WALL, ("Metal_Handle", [1.0, 1.0, 0.25], [1.05, 1.05, 0.3]), ("Tinted", [4.0, 0.0, 0.1], [5.0, 3.0, 0.11])];
    let (_, wall) = imported(&folder, format!("mtllib a.mtl\n{}", boxes(&parts)), "");
    assert_near(&wall["mass"], 3.0 * 2400.0 + 0.03 * 2500.0, 40.0);
    assert!(folder.read("a.ron").contains(r#""Tinted": "glass""#));
}

#[test]
fn helpers_and_skipped_objects_are_listed_and_do_not_count_in_the_height() {
    let parts = [WALL, ("UCX_Wall", [-1.0; 3], [9.0; 3]), ("Tree_1", [6.0, 0.0, 0.0], [7.0, 20.0, 1.0])];
    let (report, wall) = imported(&Folder::empty(), boxes(&parts), "--skip tree* --height 6");
    assert_eq!(report["skipped"], serde_json::json!(["Tree_1", "UCX_Wall"]));
    assert_at(&wall["max"], [8.0, 6.0, 0.5]);
    let folder = Folder::empty();
    folder.write("a.obj", boxes(&parts));
    assert_mentions(&folder.refusal("import a.obj -o a.ron --skip *"), "left out");
}

#[test]
fn a_unit_is_named_or_a_very_tall_model_is_taken_for_millimetres() {
    let obj = || boxes(&[("Wall", [0.0; 3], [4_000.0, 3_000.0, 250.0])]);
    let (report, wall) = imported(&Folder::empty(), obj(), "");
    assert_mentions(&report["warnings"][0], "millimetres");
    assert_at(&wall["max"], WALL.2);
    let (report, wall) = imported(&Folder::empty(), boxes(&[("Wall", [0.0; 3], [10.0, 10.0, 1.0])]), "--unit ft");
    assert!(list(&report["warnings"]).is_empty(), "{report}");
    assert_at(&wall["max"], [3.048, 3.048, 0.3048]);
}

#[test]
fn a_building_of_a_toy_s_size_is_warned_of_unless_it_is_a_prop_or_its_size_was_given() {
    let warnings = |flags: &str| {
        let (report, _) = imported(&Folder::empty(), boxes(&[("Wall", [0.0; 3], [0.4, 0.3, 0.1])]), flags);
        report["warnings"].to_string()
    };
    assert!(warnings("").contains("only 40.0 cm across"), "{}", warnings(""));
    assert!(["--prop", "--height 0.3", "--unit m"].into_iter().all(|flags| !warnings(flags).contains("cm across")));
}

#[test]
fn a_model_in_survey_coordinates_keeps_its_shape_and_comes_to_the_origin() {
    let obj = boxes(&[("Wall", [512_345.67, 310.0, 5_412_345.11], [512_349.67, 313.0, 5_412_345.36])]);
    let (report, wall) = imported(&Folder::empty(), obj, "");
    assert_near(&report["min"][2], 5_412_345.11, 1e-4);
    assert_near(&report["volume"], 3.0, 1e-3);
    assert!(list(&wall["max"]).iter().all(|reach| number(reach).abs() < 4.0) && wall["unsupported"] == 0, "{wall}");
}

#[test]
fn a_solid_house_is_told_of_hollowing_and_a_wall_is_not() {
    let is_told =
        |part, flags| imported(&Folder::empty(), boxes(&[part]), flags).0["warnings"].to_string().contains("--hollow");
    let house = ("House", [0.0; 3], [4.0, 3.0, 4.0]);
    assert_eq!([is_told(house, ""), is_told(house, "--hollow 0.3"), is_told(WALL, "")], [true, false, false]);
}

#[test]
fn a_shell_with_faces_of_glass_is_panes_and_a_wall() {
    let folder = Folder::empty();
    folder.write("a.mtl", "newmtl Brick\nnewmtl Glass\nd 0.3\n");
    let mut lines: Vec<String> = boxes(&[("Brick", [0.0; 3], [4.0, 3.0, 4.0])]).lines().map(Into::into).collect();
    lines.insert(lines.len() - 1, "usemtl Glass".into());
    imported(&folder, format!("mtllib a.mtl\n{}\n", lines.join("\n")), "");
    folder.json("export a.ron -o out --unchecked");
    let stored = topple_sim::Archetype::read(folder.path("out/a.topple")).unwrap();
    let glass: f32 = stored.chunks().iter().filter(|chunk| chunk.is_pane()).map(|chunk| chunk.solid.volume()).sum();
    assert!((0.1..1.0).contains(&glass) && (stored.volume() - 48.0).abs() < 1.0, "{glass} of {}", stored.volume());
}
