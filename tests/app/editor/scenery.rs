use crate::support::cli::Folder;
use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers};
use image::{GrayImage, Luma};
use topple::editor::Question;
use topple::project::document::{Item, SceneryIndex};
use topple_sim::design::{Actor, Scenery};
use topple_sim::math::Vec3;

fn scenery(editor: &Driver) -> &[Scenery] {
    &editor.state().session.document().project.get().scenery
}

/// The yard, with a platform 1 m high in front of its wall.
fn with_platform() -> (Folder, Driver) {
    let folder = yard::folder();
    folder.replace(yard::PROJECT, "placed:", "scenery: [Box(min: (-3, 0, 2), max: (3, 1, 5))],\n    placed:");
    let mut editor = Driver::open(folder.path("yard"));
    editor.scroll(-400.0);
    (folder, editor)
}

#[test]
fn a_box_is_picked_moved_resized_turned_duplicated_and_deleted() {
    let (folder, mut editor) = with_platform();
    editor.press(Modifiers::NONE, Key::G);
    editor.click_at([1.0, 1.0, 4.0]);
    assert_eq!(*editor.state().selected(), Item::Scenery(SceneryIndex(0)));
    editor.drag_handle("Move on the level", [0.0, 0.5, 3.5], [1.0, 0.5, 3.5]);
    editor.drag_handle("Resize +y", [1.0, 1.0, 3.5], [1.0, 2.0, 3.5]);
    assert_eq!(scenery(&editor), [Scenery::cuboid(Vec3::new(-2.0, 0.0, 2.0), Vec3::new(4.0, 2.0, 5.0))]);
    editor.type_number("Turn y", 90.0);
    let size = editor.state().run.terrain().scenery[0].bounds().extents();
    assert!(size.distance(Vec3::new(3.0, 2.0, 6.0)) < 0.01, "{size}");

    editor.press(Modifiers::COMMAND, Key::D);
    editor.click("Save");
    assert_eq!(folder.read(yard::PROJECT).matches("rotation_degrees").count(), 2);
    editor.press(Modifiers::NONE, Key::Delete);
    editor.choose(&["Edit", "New scenery box"]);
    assert_eq!((scenery(&editor).len(), editor.state().run.terrain().scenery.len()), (2, 2));
}

#[test]
fn a_building_is_set_down_on_the_surface_and_follows_it_as_it_slides_and_can_tilt() {
    let (_folder, mut editor) = with_platform();
    editor.click("Place a building");
    editor.click_at([0.0, 1.0, 4.0]);
    assert_eq!(editor.placed()[1].at.to_array(), [0.0, 1.0, 4.0]);
    editor.drag_handle("Move on the level", [0.0, 2.5, 4.0], [0.0, 2.5, 1.0]);
    assert_eq!(editor.placed()[1].at.to_array(), [0.0, 0.0, 1.0]);
    editor.type_number("Tilt about z", 10.0);
    let up = editor.state().run.destruction().buildings().nth(1).unwrap().pose().rotation * Vec3::Y;
    assert!((up.x + 10.0_f32.to_radians().sin()).abs() < 1e-4, "{up}");
}

#[test]
fn a_heightmap_is_copied_into_the_project_and_reloads_when_it_is_saved() {
    let folder = yard::folder();
    let paint = |name: &str, grey| GrayImage::from_pixel(3, 3, Luma([grey])).save(folder.path(name)).unwrap();
    paint("hill.png", 0);
    let mut editor = Driver::open(folder.path("yard"));
    editor.answer(Question::AddScenery, Some(folder.path("hill.png")));
    editor.choose(&["Add scenery from a file", "Save"]);
    assert!(folder.read(yard::PROJECT).contains("models/hill.png") && editor.problems().is_empty());

    paint("yard/models/hill.png", 255);
    let height = |editor: &Driver| editor.state().run.terrain().top_at(Vec3::new(5.0, 0.0, 7.0)).unwrap().y;
    editor.wait_until("the terrain rises", |editor| (height(editor) - 12.0).abs() < 1e-3);
}

#[test]
fn a_driven_truck_s_keys_are_dragged_onto_scenery_and_added_in_the_viewport() {
    let (_folder, mut editor) = with_platform();
    let actor = |editor: &Driver| -> Actor { editor.state().session.timeline().scenario.actors[0].clone() };
    editor.choose(&["Timeline", "Actor", "Driven truck"]);
    for (axis, value) in [("x", 1.0), ("z", -3.0)] {
        editor.type_number(&format!("At {axis}"), value);
    }
    let key = actor(&editor).path.iter().position(|key| key.at == Vec3::new(1.0, 0.0, -3.0)).unwrap();
    editor.drag_handle(&format!("Move key {}", key + 1), [1.0, 0.0, -3.0], [2.0, 1.0, 4.0]);
    assert!(actor(&editor).path[key].at.distance(Vec3::new(2.0, 1.0, 4.0)) < 0.05, "{:?}", actor(&editor));
    editor.scroll(-600.0);
    editor.click("Add a key after key 1");
    assert!(actor(&editor).is_driven() && actor(&editor).path.len() == 3);
    assert!(editor.state().session.timeline().scenario.actions.is_empty(), "a click on a handle fired the tool");
}

#[test]
fn a_budget_changes_while_the_run_goes_on() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.play_to("shot", 45);
    editor.choose(&["Replay on every edit", "yard project"]);
    editor.type_number("Bodies", 20.0);
    editor.click("Step");
    assert_eq!((editor.steps(), editor.state().run.destruction().settings().budgets.bodies), (46, 20));
}
