//! Several things at once, openings, and the clipboard.

use crate::support::cli::Folder;
use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers, PointerButton};
use topple::project::document::Item;
use topple_sim::design::OpeningIndex;
use topple_sim::math::Vec3;
use topple_sim::{Id, PartId};

/// A wall with a door and two windows, and two posts before its ends.
pub fn terrace() -> Folder {
    let folder = yard::folder();
    folder.write(yard::MATERIALS, r#"Materials(materials: {"adobe": (like: "brick", color: (200, 150, 90))})"#);
    folder.write(
        yard::WALL,
        r#"// A terrace.
Building(parts: [
    (name: "front", material: "adobe", shape: Wall(min: (-3, 0, -0.15), max: (3, 3, 0.15), doors: [(at: 1, width: 1, height: 2)],
        windows: [(at: 3, sill: 1, width: 1, height: 1), (at: 4.5, sill: 1, width: 1, height: 1)])),
    (name: "short", shape: Box(min: (-4.5, 0, 1), max: (-4, 1, 1.5)), material: "stone"), // by the gate
    (name: "tall", shape: Box(min: (4, 0, 2), max: (4.5, 2, 2.5)), material: "wood"),
    (name: "glass", shape: Glazing(), material: "glass"),
])"#,
    );
    folder
}

pub fn open(folder: &Folder) -> Driver {
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("Select");
    editor.scroll(-150.0);
    editor
}

pub fn selected(editor: &Driver) -> Vec<String> {
    let name = |item: &Item| match item {
        Item::Part(building, id) => editor.design(building.as_str()).parts[id.index()].name.to_string(),
        other => format!("{other:?}"),
    };
    editor.state().session.history().selection().map(name).collect()
}

fn select_the_posts(editor: &mut Driver) {
    editor.click_at([-4.25, 0.5, 1.5]);
    editor.click_with(Modifiers::COMMAND, editor.on_screen([4.25, 1.5, 2.5]));
    assert_eq!(selected(editor), ["short", "tall"]);
}

fn middles(editor: &Driver) -> [[f32; 3]; 2] {
    [1, 2].map(|part| editor.design("wall").parts[part].pivot().to_array())
}

pub fn entries(editor: &Driver) -> Vec<&str> {
    editor.state().session.history().entries().0.collect()
}

pub fn is_open(editor: &Driver, x: f32) -> bool {
    editor.state().run.destruction().cast_ray(Vec3::new(x, 1.5, 0.5), Vec3::new(x, 1.5, -0.5)).is_none()
}

#[test]
fn two_parts_are_moved_aligned_scaled_and_given_a_material_together() {
    let folder = terrace();
    let mut editor = open(&folder);
    select_the_posts(&mut editor);
    editor.drag_handle("Move on the level", [0.0, 1.0, 1.75], [0.0, 1.0, 2.75]);
    assert_eq!(middles(&editor), [[-4.25, 0.5, 2.25], [4.25, 1.0, 3.25]]);
    editor.click("Align in z: High");
    editor.type_number("Size y", 4.0);
    assert_eq!(middles(&editor), [[-8.5, 1.0, 3.25], [8.5, 2.0, 3.25]]);
    editor.choose(&["Material", "concrete"]);
    assert!(editor.design("wall").parts[1..3].iter().all(|part| part.material == "concrete".into()));
    assert_eq!(entries(&editor), ["moving 2 things", "aligning 2 things", "resizing 2 things", "part material"]);
    editor.click("Save");
    assert!(folder.read(yard::WALL).contains("// by the gate"));
}

#[test]
fn a_turn_about_x_swings_every_part_about_their_common_middle() {
    let folder = terrace();
    let mut editor = open(&folder);
    select_the_posts(&mut editor);
    let (before, middle) = (middles(&editor), Vec3::new(0.0, 1.0, 1.75));
    let (grip, centre) = (editor.rect_of("Turn about x").center(), editor.on_screen(middle.into()));
    editor.drag(PointerButton::Primary, Modifiers::NONE, grip, centre + (grip - centre).rot90());
    let parts = &editor.design("wall").parts;
    assert!(parts[1].rotation_degrees.x != 0.0 && parts[1].rotation_degrees == parts[2].rotation_degrees, "{parts:?}");
    for (part, was) in parts[1..3].iter().zip(before) {
        assert!(part.pivot().distance(middle + part.turn() * (Vec3::from(was) - middle)) < 1e-3);
    }
}

#[test]
fn a_box_selects_all_and_they_are_mirrored_duplicated_and_deleted_in_one_entry_each() {
    let folder = terrace();
    let mut editor = open(&folder);
    let view = editor.rect_of("Viewport").shrink2(egui::vec2(100.0, 60.0));
    editor.drag(PointerButton::Primary, Modifiers::NONE, view.min, view.max);
    assert_eq!(selected(&editor), ["front", "short", "tall"]);
    editor.click("Mirror: x");
    assert_eq!(middles(&editor), [[4.25, 0.5, 1.25], [-4.25, 1.0, 2.25]]);
    assert_eq!([-2.4, 2.0].map(|x| is_open(&editor, x)), [false, true]);
    editor.click("Duplicate");
    assert_eq!(selected(&editor), ["front 2", "short 2", "tall 2"]);
    editor.click("Delete");
    assert_eq!((editor.design("wall").parts.len(), editor.problems()), (4, vec![]));
    assert_eq!(entries(&editor), ["mirroring 3 things", "duplicating 3 things", "deleting 3 things"]);
}

#[test]
fn a_click_selects_one_window_or_door_and_delete_takes_only_that() {
    let folder = terrace();
    let mut editor = open(&folder);
    let panes = |editor: &Driver| editor.building().archetype().chunks().iter().filter(|chunk| chunk.is_pane()).count();
    let opening = |index| Item::Opening("wall".into(), PartId::from_index(0), index);
    editor.click_at([1.5, 1.5, 0.0]);
    assert_eq!(*editor.state().selected(), opening(OpeningIndex::Window(1)));
    editor.press(Modifiers::NONE, Key::Delete);
    assert_eq!((panes(&editor), is_open(&editor, 1.5)), (1, false));

    editor.click_at([-2.0, 1.0, 0.0]);
    assert_eq!(*editor.state().selected(), opening(OpeningIndex::Door(0)));
    editor.drag_handle("Move along x", [-2.0, 1.0, 0.0], [-1.6, 1.0, 0.0]);
    assert_eq!([-2.3, -1.3].map(|x| is_open(&editor, x)), [false, true]);
    editor.choose(&["Leaf", "Hinged right"]);
    assert_eq!((editor.building().archetype().hinge_count(), editor.problems()), (1, vec![]));
}

#[test]
fn a_wall_is_pasted_into_another_project_with_its_material_and_its_glass() {
    let (from, to) = (terrace(), yard::folder());
    let mut editor = open(&from);
    editor.click_at([2.6, 2.6, 0.15]);
    let text = editor.copy();
    assert!(text.contains("Wall(") && text.contains("adobe"), "{text}");

    let mut editor = Driver::open(to.path("yard"));
    editor.paste("parts: [(nme: 1)]");
    assert!(editor.shows("the clipboard") && entries(&editor).is_empty(), "{:?}", editor.texts());
    editor.paste(&text);
    assert_eq!((selected(&editor), entries(&editor)), (vec!["front".to_owned()], vec!["pasting"]));
    editor.type_number("Place z", 2.0);
    editor.click("Save");
    assert!(to.read(yard::MATERIALS).contains("adobe") && to.read(yard::WALL).contains("Glazing"));
    assert_eq!(editor.problems(), [""; 0]);
}

#[test]
fn a_part_is_hinged_in_the_inspector_and_keeps_its_gizmo_after_damage() {
    let folder = terrace();
    let mut editor = open(&folder);
    editor.click("Fire");
    editor.click_at([2.6, 2.6, 0.15]);
    editor.wait_until("the shot lands", |editor| editor.building().standing() < 1.0);
    editor.choose(&["Parts of wall", "tall"]);
    editor.drag_handle("Move on the level", [4.25, 1.0, 2.25], [4.25, 1.0, 3.25]);
    assert_eq!(middles(&editor)[1], [4.25, 1.0, 3.25]);
    editor.scroll_at(editor.rect_of("Material").center(), -300.0);
    editor.click("Hinged");
    assert_eq!(editor.design("wall").parts[2].hinge.map(|hinge| hinge.axis), Some(Vec3::Y));
}

#[test]
fn parts_of_different_layouts_show_mixed_until_one_is_chosen() {
    let folder = terrace();
    let mut editor = open(&folder);
    select_the_posts(&mut editor);
    assert_eq!(editor.value_of("Layout"), "Mixed");
    editor.choose(&["Layout", "Voronoi"]);
    assert_eq!(editor.value_of("Layout"), "Voronoi");
    assert!(
        editor.design("wall").parts[1..3].iter().all(|part| part.layout == Some(topple_sim::design::Layout::VORONOI))
    );
}
