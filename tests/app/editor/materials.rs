use crate::support::cli::Folder;
use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers, PointerButton, vec2};
use image::{Rgb, RgbImage};
use topple::editor::Question;
use topple::editor::state::Command;
use topple::project::document::Item;
use topple_sim::design::Material;

const RUST: [u8; 3] = [180, 70, 30];
const FLAT_NORMAL: [u8; 3] = [128, 128, 255];

fn material(editor: &Driver, name: &str) -> Option<Material> {
    editor.state().session.document().library().expect("sound materials").get(&name.into()).copied()
}

fn edits(editor: &Driver) -> usize {
    editor.state().session.history().entries().1
}

fn paint_image(folder: &Folder, name: &str, color: [u8; 3]) {
    RgbImage::from_pixel(4, 4, Rgb(color)).save(folder.path(name)).expect("an image can be written");
}

/// The colour of each image in the baked building.
fn baked_images(editor: &Driver) -> Vec<[u8; 3]> {
    let color = |bytes: &[u8]| image::load_from_memory(bytes).expect("a sound image").into_rgb8()[(0, 0)].0;
    editor.building().archetype().images().iter().map(|bytes| color(bytes)).collect()
}

fn choose_image(editor: &mut Driver, button: &str, folder: &Folder, name: &str) {
    editor.answer(Question::ChooseTexture, Some(folder.path(name)));
    editor.click(button);
}

/// The yard with a material `adobe`, which a part, a stroke, another material and two overrides name.
fn adobe_yard() -> Folder {
    let folder = yard::folder();
    let materials = r#"// "adobe": dried in the sun
        "adobe": (like: "brick", /* light */ density: 1500.0, color: (200, 160, 110)), // from the pit
        "wet adobe": (like: "adobe", friction: 0.3),
        "concrete":"#;
    folder.replace(yard::MATERIALS, r#""concrete":"#, materials);
    folder.replace(yard::WALL, r#"material: "concrete""#, r#"material: "Adobe""#);
    let extras = r#"paint: [(brush: Material(name: "adobe"))],
    overrides: (materials: {"adobe": (/* old */ spread: 0.2)}),
    parts:"#;
    folder.replace(yard::WALL, "parts:", extras);
    let placement = r#"(building: "wall", overrides: (materials: {"adobe": (friction: 0.5)}))"#;
    folder.replace(yard::PROJECT, r#"(building: "wall")"#, placement);
    folder
}

#[test]
fn a_new_material_is_named_coloured_given_to_a_part_and_saved() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("New material");
    editor.enter("Name", "adobe");
    editor.choose(&["Based on", "brick"]);
    editor.enter("Colour", "#C8A06E");
    editor.enter("Interior colour", "b4461e");
    editor.enter("Colour", "sandy");
    assert_eq!(edits(&editor), 5);

    editor.choose(&["Parts of wall", "panel", "Material", "adobe", "Save"]);
    let archetype = editor.building().archetype().clone();
    let chunk = archetype.chunks().iter().next().unwrap();
    assert_eq!(archetype.materials()[chunk.material].look.color, [200, 160, 110]);
    assert_eq!(archetype.inner_color(chunk), RUST);
    assert!(folder.read(yard::MATERIALS).contains("// as poured"));
    let reopened = Driver::open(folder.path("yard"));
    assert_eq!(material(&reopened, "adobe"), material(&editor, "adobe"));
    assert_eq!(material(&editor, "adobe").unwrap().physical, material(&editor, "brick").unwrap().physical);
}

#[test]
fn a_drag_in_the_colour_picker_is_one_edit_and_can_be_reverted() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let before = material(&editor, "concrete");
    editor.choose(&["concrete", "Pick colour"]);
    let square = editor.rect_of("Shades").center();
    editor.drag(PointerButton::Primary, Modifiers::NONE, square, square + vec2(-40.0, 40.0));
    assert_ne!(material(&editor, "concrete"), before);
    assert_eq!(edits(&editor), 1);
    editor.click("Revert colour");
    assert_eq!(material(&editor, "concrete"), before);
}

#[test]
fn a_rename_is_one_edit_that_all_users_follow_and_that_changes_only_the_name_in_the_files() {
    let folder = adobe_yard();
    let files = [yard::MATERIALS, yard::WALL, yard::PROJECT];
    let before = files.map(|file| folder.read(file));
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["Paint material", "Paint with", "adobe", "adobe"]);
    editor.enter("Name", "cob");
    assert_eq!((edits(&editor), editor.problems()), (1, Vec::new()));
    assert_eq!(*editor.state().selected(), Item::Material("cob".into()));
    assert_eq!(editor.state().view.tools.material.as_str(), "cob");

    editor.click("Save");
    let renamed = |text: String| {
        let text = text.replace(r#""adobe""#, r#""cob""#).replace(r#""Adobe""#, r#""cob""#);
        text.replace(r#"// "cob""#, r#"// "adobe""#)
    };
    assert_eq!(files.map(|file| folder.read(file)), before.clone().map(renamed));

    editor.apply(Command::Undo);
    editor.click("Save");
    assert_eq!(files.map(|file| folder.read(file)), before);
    assert_eq!(editor.state().view.tools.material.as_str(), "adobe");
}

#[test]
fn a_renamed_built_in_material_hands_over_its_changes_and_a_taken_name_is_refused() {
    let folder = yard::folder();
    folder.replace(yard::MATERIALS, "8.0", "11.0");
    let mut editor = Driver::open(folder.path("yard"));
    let tuned = material(&editor, "concrete");
    editor.click("concrete");
    editor.enter("Name", "Brick");
    assert!(editor.shows("already a material called Brick") && edits(&editor) == 0);

    editor.enter("Name", "screed");
    assert_eq!(editor.design("wall").parts[0].material.as_str(), "screed");
    assert_eq!(material(&editor, "screed"), tuned);
    assert_eq!(material(&editor, "concrete").unwrap().physical.break_speed, 8.0);
}

#[test]
fn a_duplicate_has_the_same_values_and_is_deleted_at_once_while_a_built_in_material_stays() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["wood", "Duplicate"]);
    assert_eq!(*editor.state().selected(), Item::Material("wood 2".into()));
    assert_eq!(material(&editor, "wood 2"), material(&editor, "wood"));
    editor.click("Delete");
    assert_eq!(material(&editor, "wood 2"), None);
    editor.choose(&["wood", "Delete"]);
    assert!(editor.shows("wood is built in") && edits(&editor) == 2);
}

#[test]
fn deleting_a_material_in_use_asks_for_another_and_leaves_those_based_on_it_as_they_were() {
    let folder = adobe_yard();
    let mut editor = Driver::open(folder.path("yard"));
    let wet = material(&editor, "wet adobe");
    editor.choose(&["adobe", "Delete"]);
    assert!(editor.shows("It is used in wall"));
    editor.click("Cancel");
    assert_eq!(edits(&editor), 0);

    editor.choose(&["Delete", "Replace with", "stone", "Replace and delete"]);
    assert_eq!((edits(&editor), editor.problems()), (1, Vec::new()));
    assert!(editor.design("wall").materials().all(|name| name.as_str() == "stone"));
    assert_eq!((material(&editor, "adobe"), material(&editor, "wet adobe")), (None, wet));
}

#[test]
fn a_building_that_is_open_alone_cannot_rename_the_project_s_materials() {
    let folder = adobe_yard();
    let mut editor = Driver::open(folder.path(yard::WALL));
    editor.click("adobe");
    editor.enter("Name", "cob");
    assert!(editor.shows("Open the whole project") && edits(&editor) == 0);
}

#[test]
fn a_texture_is_copied_into_the_project_baked_resized_reloaded_and_removed() {
    let folder = yard::folder();
    paint_image(&folder, "rust.png", RUST);
    paint_image(&folder, "flat.bmp", FLAT_NORMAL);
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("concrete");
    choose_image(&mut editor, "Choose colour texture", &folder, "rust.png");
    choose_image(&mut editor, "Choose normal map", &folder, "flat.bmp");
    editor.type_number("Texture size", 2.5);
    assert_eq!((baked_images(&editor), edits(&editor)), (vec![RUST, FLAT_NORMAL], 3));
    assert_eq!(material(&editor, "concrete").unwrap().look.color, RUST);
    let tiled = editor.building().archetype().materials().iter().find_map(|material| material.texture);
    assert_eq!(tiled.map(|(_, metres)| metres), Some(2.5));
    editor.click("Save");
    assert!(folder.read(yard::MATERIALS).contains("textures/rust.png"));

    paint_image(&folder, "yard/textures/rust.png", [0, 90, 0]);
    editor.wait_until("the new image is baked", |editor| baked_images(editor).contains(&[0, 90, 0]));
    editor.choose(&["Remove colour texture", "Remove normal map", "Save"]);
    assert!(baked_images(&editor).is_empty() && !folder.read(yard::MATERIALS).contains("textures"));
}

#[test]
fn a_file_that_is_no_image_or_no_normal_map_is_refused_and_not_copied() {
    let folder = yard::folder();
    folder.write("notes.png", "not a picture");
    paint_image(&folder, "heights.png", [90, 90, 90]);
    let before = folder.files("yard");
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("concrete");
    choose_image(&mut editor, "Choose colour texture", &folder, "notes.png");
    assert!(editor.shows("the image is not a PNG"), "{:?}", editor.texts());
    choose_image(&mut editor, "Choose normal map", &folder, "heights.png");
    assert!(editor.shows("is a bump map") && edits(&editor) == 0);
    assert!(folder.files("yard") == before);
}

#[test]
fn a_missing_texture_is_a_warning_until_it_appears_and_save_as_takes_it_along() {
    let folder = yard::folder();
    folder.replace(yard::MATERIALS, "break_speed: 8.0", r#"textures: (color: "art/rust.png")"#);
    folder.write("yard/art/credits.txt", "");
    let mut editor = Driver::open(folder.path("yard"));
    assert!(editor.problems().iter().any(|problem| problem.contains("without its texture")));
    paint_image(&folder, "yard/art/rust.png", RUST);
    editor.wait_until("the image is baked", |editor| baked_images(editor) == [RUST]);

    editor.answer(Question::SaveProjectIn, Some(folder.path("copy")));
    editor.apply(Command::SaveAs);
    editor.settle();
    assert_eq!(baked_images(&Driver::open(folder.path("copy"))), [RUST]);
    paint_image(&folder, "copy/art/rust.png", [0, 90, 0]);
    editor.wait_until("the copy's image is baked", |editor| baked_images(editor) == [[0, 90, 0]]);
}

#[test]
fn a_change_of_letter_case_alone_renames_a_material_and_a_part() {
    let folder = adobe_yard();
    let files = [yard::MATERIALS, yard::WALL, yard::PROJECT];
    let before = files.map(|file| folder.read(file));
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("adobe");
    editor.enter("Name", "ADOBE");
    assert_eq!((edits(&editor), editor.value_of("Name")), (1, "ADOBE".into()));
    editor.choose(&["Parts of wall", "panel"]);
    editor.enter("Name", "Panel");
    editor.click("Save");
    let respelt = |text: &String| {
        let text = text.replace("\"adobe\"", "\"ADOBE\"").replace("\"Adobe\"", "\"ADOBE\"");
        text.replace("// \"ADOBE\"", "// \"adobe\"").replace("\"panel\"", "\"Panel\"")
    };
    assert_eq!(files.map(|file| folder.read(file)), before.each_ref().map(respelt));
    editor.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(editor.design("wall").parts[0].name.as_str(), "panel");
}
