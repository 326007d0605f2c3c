use crate::support::cli::{Folder, assert_at, assert_near, list};
use crate::support::yard;

#[test]
fn a_grid_wall_has_the_counts_that_arithmetic_gives() {
    let report = yard::folder().json("check yard");
    let [wall] = list(&report["buildings"]) else { panic!("{report}") };
    assert_eq!(wall["name"], "wall");
    for (key, count) in
        [("chunks", 8 * 6), ("bonds", 7 * 6 + 8 * 5), ("anchors", 8), ("storeys", 1), ("unsupported", 0)]
    {
        assert_eq!(wall[key], count, "{key}");
    }
    assert_near(&wall["volume"], 3.6, 1e-4);
    assert_near(&wall["mass"], 3.6 * 2400.0, 0.1);
    assert_at(&wall["min"], [-2.0, 0.0, -0.15]);
    assert_at(&wall["max"], [2.0, 3.0, 0.15]);
    assert!(list(&report["warnings"]).is_empty());
}

#[test]
fn a_building_has_its_project_s_materials_and_outside_one_the_built_in() {
    let folder = yard::folder();
    folder.replace(yard::MATERIALS, "break_speed: 8.0", "density: 1000.0");
    folder.write("alone.ron", folder.read(yard::WALL));
    for (path, mass) in [("yard", 3600.0), (yard::PROJECT, 3600.0), (yard::WALL, 3600.0), ("alone.ron", 8640.0)] {
        assert_near(&folder.json(&format!("check {path}"))["buildings"][0]["mass"], mass, 0.1);
    }
}

#[test]
fn chunks_in_the_air_are_counted_and_warned_of() {
    let folder = yard::folder();
    folder.replace(yard::WALL, "(-2.0, 0.0, -0.15)", "(-2.0, 1.0, -0.15)");
    let report = folder.json("check yard");
    assert_eq!(report["buildings"][0]["unsupported"], 8 * 4);
    assert!(!list(&report["warnings"]).is_empty());
}

#[test]
fn a_building_with_rules_layouts_and_paint_bakes_as_written() {
    let folder = Folder::empty();
    let text = r#"Building(
        version: 1,
        support: [Upward],
        anchor_ground: true,
        seed: 7,
        parts: [
            (name: "wall", shape: Box(min: (-3.0, 0.0, -0.15), max: (3.0, 4.2, 0.15)), material: "concrete"),
            (name: "cap", shape: Box(min: (-3.0, 4.2, -0.25), max: (3.0, 4.7, 0.25)), material: "stone",
             layout: Grid(cell: 0.5)),
        ],
        paint: [
            (brush: Anchor, region: Box(min: (-3.0, 4.2, -1.0), max: (-2.5, 4.7, 1.0))),
        ],
    )"#;
    folder.write("capped.ron", text);
    let capped = folder.json("check capped.ron")["buildings"][0].take();
    assert_near(&capped["volume"], 6.0 * (4.2 * 0.3 + 0.5 * 0.5), 1e-3);
    assert_eq!(capped["unsupported"], 0);
    assert_eq!(folder.json("run capped.ron --seconds 1")["standing"], 1.0);

    folder.replace("capped.ron", "anchor_ground: true", "anchor_ground: false");
    assert_eq!(folder.json("check capped.ron")["buildings"][0]["anchors"], 1);
}
