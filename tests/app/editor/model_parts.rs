//! The objects and pieces of an imported model.

use crate::support::cli::Folder;
use crate::support::driver::Driver;
use crate::support::{obj, yard};

fn export(folder: &Folder, roof_top: f64) {
    let boxes = [
        ("Roof", [-2.2, 3.0, -0.6], [2.2, roof_top, 0.6]),
        ("Wall", [-2.0, 0.0, -0.15], [2.0, 3.0, 0.15]),
        ("Bin", [1.0, 0.0, 1.0], [1.8, 0.8, 1.8]),
    ];
    folder.write("yard/buildings/shop.obj", obj::boxes(&boxes));
}

pub fn shop() -> (Folder, Driver) {
    let folder = yard::folder();
    export(&folder, 3.4);
    folder.write(yard::WALL, r#"(parts: [(name: "shop", shape: Model(file: "shop.obj", materials: {"Roof": "tile"}), material: "concrete")])"#);
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("Select");
    (folder, editor)
}

pub fn volume_of(editor: &Driver, material: &str) -> f32 {
    let archetype = editor.building().archetype();
    let own = archetype.chunks().iter().filter(|chunk| archetype.materials()[chunk.material].name == material.into());
    (own.map(|chunk| chunk.solid.volume()).sum::<f32>() * 100.0).round() / 100.0
}

#[test]
fn a_roof_gets_its_own_material_and_a_bin_is_left_out_through_a_new_export() {
    let (folder, mut editor) = shop();
    editor.click_at([-1.5, 3.2, 0.6]);
    editor.click("Make it a part");
    assert_eq!(editor.design("wall").parts[1].material, "tile".into());
    editor.choose(&["Material", "wood", "Anchored"]);
    assert_eq!([volume_of(&editor, "wood"), volume_of(&editor, "concrete")], [2.11, 4.11]);
    let archetype = editor.building().archetype();
    assert!(archetype.chunks().iter().filter(|chunk| chunk.solid.centre().y > 3.0).all(|chunk| chunk.anchor));

    editor.click_at([1.4, 0.4, 1.8]);
    editor.click("Leave it out");
    export(&folder, 3.8);
    editor.wait_until("the new roof is read", |editor| volume_of(editor, "wood") == 4.22);
    assert_eq!(volume_of(&editor, "concrete"), 3.6);
}

#[test]
fn the_door_tool_cuts_a_model_and_hangs_a_leaf_in_it() {
    let (_folder, mut editor) = shop();
    editor.choose(&["Build", "Door"]);
    editor.click_at([-1.0, 1.0, 0.15]);
    assert!((volume_of(&editor, "concrete") - (4.11 - 2.16 * 0.3)).abs() < 0.02, "{}", volume_of(&editor, "concrete"));
    assert_eq!(
        (editor.building().archetype().hinge_count(), editor.building().archetype().unsupported()),
        (1, &[][..])
    );
}

#[test]
fn a_model_is_pasted_into_another_project_with_its_file_and_its_parts() {
    let ((_from, mut editor), to) = (shop(), yard::folder());
    editor.click_at([-1.5, 3.2, 0.6]);
    editor.choose(&["Make it a part", "Material", "wood"]);
    editor.click_with(egui::Modifiers::COMMAND, editor.on_screen([-1.5, 1.0, 0.15]));
    let text = editor.copy();
    let mut editor = Driver::open(to.path("yard"));
    editor.paste(&text);
    editor.click("Save");
    assert_eq!((volume_of(&editor, "wood"), editor.design("wall").parts.len()), (2.11, 3));
    assert!(to.read(yard::WALL).contains("\"../models/shop.obj\"") && to.path("yard/models/shop.obj").exists());
}

#[test]
fn rough_edges_are_painted_on_a_model() {
    let (_folder, mut editor) = shop();
    let facets = |editor: &Driver| -> usize {
        editor.building().archetype().chunks().iter().map(|chunk| chunk.solid.facets().count()).sum()
    };
    let (plain, problems) = (facets(&editor), editor.problems());
    editor.click("Paint rough edges");
    editor.drag_across([-1.0, 1.5, 0.15], [0.0, 1.5, 0.15]);
    assert_eq!(editor.problems(), problems);
    assert!(facets(&editor) > plain + 100, "{plain} and {}", facets(&editor));
}
