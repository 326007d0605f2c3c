use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers};
use topple::editor::Question;
use topple_sim::design::Shape;

fn names(editor: &Driver, building: &str) -> Vec<String> {
    editor.design(building).parts.iter().map(|part| part.name.to_string()).collect()
}

/// A new project, whose one building is a floor of 8 by 6 m about the origin, with the build tool in hand.
fn new_project(editor: &mut Driver, root: std::path::PathBuf) {
    editor.answer(Question::SaveProjectIn, Some(root));
    editor.choose(&["File", "New project…"]);
    editor.settle();
}

#[test]
fn a_two_storey_shop_is_built_with_the_mouse_and_stands() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    new_project(&mut editor, folder.path("street"));
    editor.type_into("Name", "shop");
    editor.press(Modifiers::NONE, Key::Enter);

    editor.click("Stairs");
    editor.drag_across([-1.0, 0.2, -2.0], [3.0, 0.2, -2.0]);
    editor.click("Four walls");
    editor.click_at([1.0, 0.2, 1.0]);
    editor.choose(&["Door", "New doors", "Bare"]);
    editor.click_at([2.5, 1.0, 3.0]);
    editor.click("Window");
    editor.drag_across([-1.0, 0.8, 3.0], [1.4, 2.6, 3.0]);
    editor.click("Floor");
    editor.click_at([3.5, 2.0, 3.0]);
    editor.click("Hole");
    editor.drag_across([-1.0, 3.4, 1.0], [0.0, 3.4, 2.0]);
    editor.click("Four walls");
    editor.click_at([2.0, 3.4, 2.0]);
    editor.click("Window");
    [0.0, 2.0].into_iter().for_each(|x| editor.click_at([x, 5.0, 3.0]));
    editor.click("Roof");
    editor.click_at([3.5, 5.0, 3.0]);

    assert_eq!(editor.problems(), [""; 0]);
    let archetype = editor.building().archetype().clone();
    assert_eq!(archetype.chunks().iter().filter(|chunk| chunk.is_pane()).count(), 3);
    assert!(archetype.storeys().len() >= 2 && archetype.bounds().maxs.y > 8.0, "{:?}", archetype.bounds());
    let is_open =
        |from: [f32; 3], to: [f32; 3]| editor.state().run.destruction().cast_ray(from.into(), to.into()).is_none();
    assert!(is_open([2.5, 1.0, 5.0], [2.5, 1.0, 0.0]) && !is_open([3.5, 1.0, 5.0], [3.5, 1.0, 0.0]), "the door");
    let has_hole = |[x, z]: [f32; 2]| is_open([x, 4.0, z], [x, 3.0, z]);
    assert_eq!([[-0.5, 1.5], [0.5, 1.5]].map(has_hole), [true, false], "the hole that was drawn");
    assert_eq!([[0.5, -1.5], [-0.5, -1.5]].map(has_hole), [true, false], "the stairwell");

    editor.click("Save");
    assert!(folder.read("street/buildings/shop.ron").lines().count() < 100);
    assert_eq!(folder.json("run street --seconds 2")["standing"], 1.0);
}

#[test]
fn a_storey_is_repeated_and_the_roof_rides_on_the_last() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    new_project(&mut editor, folder.path("street"));
    editor.click_at([1.0, 0.2, 1.0]);
    for kind in ["Floor", "Roof"] {
        editor.click(kind);
        editor.click_at([3.0, 2.0, 3.0]);
    }
    let height = |editor: &Driver| editor.building().archetype().bounds().maxs.y;
    let one_storey = height(&editor);

    editor.choose(&["Select", "untitled", "Repeat it"]);
    assert!((height(&editor) - one_storey - 3.2).abs() < 1e-3);
    editor.type_number("Times, storey", 3.0);
    assert!((height(&editor) - one_storey - 6.4).abs() < 1e-3);
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn every_other_kind_of_part_can_be_drawn() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    new_project(&mut editor, folder.path("street"));
    for (kind, z) in [("Wall", -2.5), ("Arch", -1.0), ("Beam", 0.5)] {
        editor.click(kind);
        editor.drag_across([0.0, 0.2, z], [3.0, 0.2, z]);
    }
    for (kind, x) in [("Box", 3.0), ("Column", 0.0)] {
        editor.click(kind);
        editor.click_at([x, 0.2, 2.0]);
    }
    assert_eq!(names(&editor, "untitled"), ["ground floor", "wall", "arch", "beam", "box", "column"]);
    assert!(
        matches!(editor.design("untitled").parts[1].shape, Shape::Wall { min, max, .. } if [min.x, min.y, max.x, max.y] == [0.0, 0.2, 3.0, 3.2])
    );
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn a_part_is_renamed_duplicated_and_deleted_with_its_paint() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let tied = |editor: &Driver| -> Vec<String> {
        editor.design("wall").paint.iter().flat_map(|stroke| &stroke.part).map(ToString::to_string).collect()
    };
    editor.click("Paint anchors");
    editor.click_at([0.25, 2.25, 0.15]);
    editor.click("Select");
    editor.click_at([-1.25, 0.75, 0.15]);
    editor.type_into("Name", "pier");
    editor.press(Modifiers::NONE, Key::Enter);
    let anchors = editor.anchors();

    editor.press(Modifiers::COMMAND, Key::D);
    assert_eq!((names(&editor, "wall"), editor.anchors()), (tied(&editor), anchors * 2));
    assert_eq!(tied(&editor), ["pier", "pier 2"]);
    editor.press(Modifiers::NONE, Key::Delete);
    assert_eq!((tied(&editor), editor.problems()), (vec!["pier".to_owned()], vec![]));

    editor.click_at([-1.25, 0.75, 0.15]);
    editor.press(Modifiers::NONE, Key::Delete);
    assert!(editor.shows("A building needs one part") && names(&editor, "wall") == ["pier"]);
}

#[test]
fn deleting_a_part_takes_the_settings_that_needed_it() {
    let folder = yard::folder();
    let steel = r#"overrides: (materials: {"steel": (break_speed: 50)})"#;
    folder.replace(yard::PROJECT, r#""wall""#, &format!(r#""wall", {steel}"#));
    folder.write(
        yard::WALL,
        format!(
            r#"Building({steel}, storeys: [(storey: 1, margin: 2), (storey: 2, margin: 3)],
            repeats: {{"bay": (times: 2, step: (3, 0, 0))}}, parts: [
                (name: "pier", shape: Box(min: (0, 0, 0), max: (4, 3, 1)), material: "concrete", layout: Whole),
                (name: "deck", shape: Slab(min: (0, 3, -1), max: (4, 3.2, 2)), material: "concrete", layout: Whole),
                (name: "posts", shape: Column(min: (0, 3.2, 0), max: (1, 6, 1)), material: "steel", repeat: ["bay"]),
            ])"#
        ),
    );
    let mut editor = Driver::open(folder.path("yard"));
    assert_eq!((editor.problems(), editor.building().archetype().storeys().len()), (vec![], 2));
    editor.choose(&["Parts of wall", "posts", "Delete"]);
    let design = editor.design("wall");
    assert_eq!((design.parts.len(), design.storeys.len(), design.repeats.len(), editor.problems()), (2, 1, 0, vec![]));
    assert!(design.overrides.materials.is_empty() && editor.placed()[0].overrides.materials.is_empty());
}

const L: [[f32; 3]; 7] = [
    [-3.0, 0.2, -2.5],
    [3.0, 0.2, -2.5],
    [3.0, 0.2, 0.0],
    [0.0, 0.2, 0.0],
    [0.0, 0.2, 2.5],
    [-3.0, 0.2, 2.5],
    [-3.0, 0.2, -2.5],
];

fn has_roof_over(editor: &Driver, [x, z]: [f32; 2]) -> bool {
    editor.state().run.destruction().cast_ray([x, 9.0, z].into(), [x, 3.0, z].into()).is_some()
}

#[test]
fn an_l_shaped_shop_takes_each_roof_that_follows_its_outline_and_a_door_that_swings() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    new_project(&mut editor, folder.path("street"));
    editor.click("Outline walls");
    L.into_iter().for_each(|corner| editor.click_at(corner));
    assert_eq!(names(&editor, "untitled").len(), 7);
    editor.click("Door");
    editor.click_at([-1.5, 1.0, 2.5]);
    editor.click("Window");
    editor.click_at([1.8, 1.5, 0.0]);
    assert_eq!(names(&editor, "untitled")[7..], ["door leaves", "glazing", "frames"]);
    assert_eq!(editor.building().archetype().hinge_count(), 1);

    for style in ["Flat", "Single pitch", "Hipped"] {
        editor.choose(&["Roof", "Roof style", style]);
        editor.click_at([2.7, 2.9, 0.0]);
        let covered = [[2.0, -1.0], [-1.5, 2.0], [0.2, 0.2], [2.0, 2.0]].map(|place| has_roof_over(&editor, place));
        assert_eq!((covered, editor.problems()), ([true, true, true, false], vec![]), "{style}");
        editor.click("Save");
        assert_eq!(folder.json("run street --seconds 1")["standing"], 1.0, "{style}");
        editor.press(Modifiers::COMMAND, Key::Z);
    }
}

#[test]
fn a_wall_runs_at_any_angle_and_a_tower_takes_a_window_and_a_cone() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    new_project(&mut editor, folder.path("street"));
    editor.click("Wall");
    editor.drag_across([-2.0, 0.2, 2.0], [2.0, 0.2, -1.0]);
    let wall = &editor.design("untitled").parts[1];
    let [min, max] = wall.shape.corners().unwrap();
    assert!((wall.rotation_degrees.y - 36.87).abs() < 0.01 && (max.x - min.x - 5.0).abs() < 1e-3, "{wall:?}");
    editor.choose(&["Delete", "Tower"]);
    editor.click_at([0.0, 0.2, 0.0]);
    editor.click("Window");
    editor.click_at([0.3, 1.7, 1.98]);
    editor.choose(&["Roof", "Roof style", "Hipped"]);
    editor.click_at([0.3, 2.9, 1.98]);
    assert_eq!(names(&editor, "untitled"), ["ground floor", "tower", "glazing", "frames", "roof"]);
    assert_eq!(
        ([[0.1, 0.1], [2.0, 2.0]].map(|place| has_roof_over(&editor, place)), editor.problems()),
        ([true, false], vec![])
    );
}
