//! Mirroring of what is not a plain part.

use super::several::{entries, is_open, open, terrace};
use crate::support::driver::Driver;
use crate::support::{obj, yard};
use egui::vec2;
use topple_sim::math::Vec3;

/// The buttons are far down the inspector.
fn tall(mut editor: Driver) -> Driver {
    editor.harness.set_size(vec2(1280.0, 1400.0));
    editor.settle();
    editor
}

/// Returns the height of whatever is built or stands as scenery at a place, in decimetres.
fn top(editor: &Driver, x: f32, z: f32) -> f32 {
    let (run, [from, to]) = (&editor.state().run, [9.0, -1.0].map(|y| Vec3::new(x, y, z)));
    let built = run.destruction().cast_ray(from, to).map(|hit| hit.at);
    (built.or(run.terrain().cast(from, to).map(|spot| spot.at)).map_or(0.0, |at| at.y) * 10.0).round()
}

#[test]
fn a_row_of_copies_is_mirrored_whole_and_leaves_another_in_its_repeat_alone() {
    let folder = yard::folder();
    folder.write(
        yard::WALL,
        r#"(repeats: {"row": (times: 3, step: (2, 0, 1))}, parts: [
            (name: "post", shape: Box(min: (0, 0, 0), max: (0.5, 1, 0.5)), material: "stone", repeat: ["row"]),
            (name: "pole", shape: Box(min: (0, 0, 5), max: (0.5, 2, 5.5)), material: "stone", repeat: ["row"]),
        ])"#,
    );
    let mut editor = tall(Driver::open(folder.path("yard")));
    editor.choose(&["Parts of wall", "post", "Mirror: x"]);
    let places = [[4.25, 0.25], [2.25, 1.25], [0.25, 2.25], [0.25, 0.25], [4.25, 7.25]];
    assert_eq!(places.map(|[x, z]| top(&editor, x, z)), [10.0, 10.0, 10.0, 0.0, 20.0]);
}

#[test]
fn a_placement_is_mirrored_with_its_building_or_with_a_copy_that_is_made_once() {
    let folder = terrace();
    let mut editor = tall(Driver::open(folder.path("yard")));
    let buildings = |editor: &Driver| editor.state().session.document().buildings.len();
    editor.choose(&["wall #0", "Mirror: x"]);
    assert_eq!((top(&editor, -4.25, 2.25), is_open(&editor, 2.0), buildings(&editor)), (20.0, true, 1));

    editor.choose(&["Duplicate", "wall #0", "Mirror: z"]);
    assert_eq!([[-4.25, 0.1], [4.25, 1.1], [-4.25, 2.25]].map(|[x, z]| top(&editor, x, z)), [20.0, 10.0, 0.0]);
    assert_eq!(editor.placed().iter().map(|own| own.building.as_str()).collect::<Vec<_>>(), ["wall mirrored", "wall"]);
    editor.click("Mirror: z");
    assert_eq!((top(&editor, -4.25, 2.25), buildings(&editor), editor.problems()), (20.0, 2, vec![]));
}

#[test]
fn a_box_and_a_model_of_the_scenery_are_mirrored_together() {
    let folder = yard::folder();
    let steps = [("Low", [0.0, 0.0, 0.0], [1.0, 1.0, 1.0]), ("High", [1.0, 0.0, 1.0], [2.0, 2.0, 2.0])];
    folder.write("yard/steps.obj", obj::boxes(&steps));
    let scenery = r#"scenery: [Model(file: "steps.obj", at: (0, 0, 4)), Box(min: (5, 0, 4), max: (6, 3, 5))],"#;
    folder.replace(yard::PROJECT, "placed:", &format!("{scenery} placed:"));
    let mut editor = tall(Driver::open(folder.path("yard")));
    editor.click("steps.obj");
    editor.click_with(egui::Modifiers::COMMAND, editor.rect_of("box").center());
    editor.click("Mirror: x");
    let places = [[5.5, 4.4], [4.5, 5.4], [0.5, 4.4], [4.5, 4.4]];
    assert_eq!((places.map(|[x, z]| top(&editor, x, z)), editor.problems()), ([10.0, 20.0, 30.0, 0.0], vec![]));
}

#[test]
fn a_stroke_is_mirrored_about_its_middle_and_two_openings_about_theirs() {
    let folder = terrace();
    let stroke = r#"paint: [(brush: Seam, part: "front", region: Sphere(at: (2, 0.2, 0.1), radius: 0.3), through: [(5, 0.8, 0.1)])],"#;
    folder.replace(yard::WALL, "parts:", &format!("{stroke} parts:"));
    let mut editor = tall(open(&folder));
    editor.choose(&["Parts of wall", "seam on front", "Mirror: y"]);
    let ends: Vec<_> = editor.design("wall").paint[0].segments().flatten().map(|end| end.to_array()).collect();
    assert_eq!(ends, [[2.0, 0.8, 0.1], [5.0, 0.2, 0.1]]);

    editor.choose(&["front", "door 1"]);
    editor.click_with(egui::Modifiers::COMMAND, editor.rect_of("window 1").center());
    editor.click("Mirror: x");
    assert_eq!([-2.0, 0.0].map(|x| is_open(&editor, x)), [false, true]);
    assert_eq!(entries(&editor), ["mirroring seam on front", "mirroring 2 things"]);
}
