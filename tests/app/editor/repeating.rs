//! Repeating the top storey of a building that has a roof.

use crate::support::driver::Driver;
use crate::support::yard;
use egui::vec2;
use topple_sim::design::Part;

/// Four walls and a roof whose eaves hang below their tops, with no floor between. A chimney rises from the ground.
const HUT: &str = r#"Building(
    version: 1,
    support: [Margin(margin: 10.0)],
    parts: [
        (name: "front", shape: Box(min: (-2, 0, 1.8), max: (2, 3, 2)), material: "concrete", layout: Grid(cell: 1)),
        (name: "back", shape: Box(min: (-2, 0, -2), max: (2, 3, -1.8)), material: "concrete", layout: Grid(cell: 1)),
        (name: "left", shape: Box(min: (-2, 0, -1.8), max: (-1.8, 3, 1.8)), material: "concrete", layout: Grid(cell: 1)),
        (name: "right", shape: Box(min: (1.8, 0, -1.8), max: (2, 3, 1.8)), material: "concrete", layout: Grid(cell: 1)),
        (name: "roof", shape: Roof(min: (-2.3, 2.8, -2.3), max: (2.3, 4.3, 2.3), thickness: 0.14), material: "concrete",
         layout: Grid(cell: 1)),
        (name: "chimney", shape: Box(min: (0.5, 0, -0.25), max: (1, 5, 0.25)), material: "concrete", layout: Grid(cell: 1)),
    ],
)
"#;

fn repeat(editor: &mut Driver, building: &str) {
    // The button is far down the inspector.
    editor.harness.set_size(vec2(1280.0, 1400.0));
    editor.settle();
    editor.choose(&["Select", building, "Repeat it"]);
}

/// Returns how many times a part is built, and whether it goes on top of the copies.
fn built(editor: &Driver, building: &str, part: &str) -> (u64, bool) {
    let design = editor.design(building);
    let part: &Part = design.parts.iter().find(|other| other.name.as_str() == part).expect("such a part");
    (design.copies(part), part.after.is_some())
}

fn height(editor: &Driver) -> f32 {
    editor.building().archetype().bounds().maxs.y
}

#[test]
fn a_storey_with_no_floor_gets_one_and_the_roof_and_chimney_go_on_top() {
    let folder = yard::folder();
    folder.write(yard::WALL, HUT);
    let mut editor = Driver::open(folder.path("yard"));
    let before = editor.design("wall").clone();
    repeat(&mut editor, "wall");

    let parts = ["front", "floor", "chimney", "roof", "chimney 2"].map(|part| built(&editor, "wall", part));
    assert_eq!(parts, [(2, false), (2, false), (2, false), (1, true), (1, true)]);
    assert!((height(&editor) - 8.4).abs() < 1e-3, "{}", height(&editor));
    let destruction = editor.state().run.destruction();
    assert!(destruction.cast_ray([-0.7, 4.5, 0.3].into(), [-0.7, 2.0, 0.3].into()).is_some(), "the floor");
    assert!(destruction.cast_ray([-0.7, 5.9, 0.3].into(), [-0.7, 3.3, 0.3].into()).is_none(), "a roof in the room");
    assert_eq!(editor.problems(), [""; 0]);

    editor.click("Undo");
    assert_eq!(editor.design("wall"), &before);
}

#[test]
fn the_house_gains_one_storey_though_its_walls_rise_through_two() {
    let mut editor = Driver::open("house");
    let before = height(&editor);
    repeat(&mut editor, "house");

    for part in ["roof", "left gable", "chimney", "chimney cap"] {
        assert_eq!(built(&editor, "house", part), (1, true), "{part}");
    }
    for part in ["front wall 2", "upper partition", "attic floor", "left upper glass"] {
        assert_eq!(built(&editor, "house", part), (2, false), "{part}");
    }
    for part in ["front wall", "front door", "porch", "upper floor"] {
        assert_eq!(built(&editor, "house", part), (1, false), "{part}");
    }
    assert!((height(&editor) - before - 2.82).abs() < 1e-3, "{}", height(&editor));
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn a_model_on_the_roof_moves_up_and_one_on_a_wall_is_repeated() {
    let folder = yard::folder();
    folder.write("yard/buildings/cube.obj", crate::support::obj::boxes(&[("Cube", [0.0; 3], [0.5; 3])]));
    let models = r#"(name: "vane", shape: Model(file: "cube.obj", at: (0.5, 5, -0.25)), material: "steel"),
        (name: "lamp", shape: Model(file: "cube.obj", at: (0, 2, 2)), material: "steel"),
        (name: "chimney""#;
    folder.write(yard::WALL, HUT.replace(r#"(name: "chimney""#, models));
    let mut editor = Driver::open(folder.path("yard"));
    repeat(&mut editor, "wall");
    assert_eq!(["vane", "lamp"].map(|part| built(&editor, "wall", part)), [(1, true), (2, false)]);
    assert!(editor.building().archetype().unsupported().is_empty() && height(&editor) > 8.4, "{}", height(&editor));
}
