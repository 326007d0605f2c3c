use crate::support::cli::Folder;
use crate::support::driver::Driver;
use crate::support::{glb, yard};
use egui::{Key, Modifiers};
use topple::editor::Question;
use topple::editor::state::Command;
use topple::editor::tools::Tool;
use topple_sim::design::Shape;

/// A box of 2 by 1 by 2 units with no underside, as artists leave them.
const HUT: &str = "mtllib hut.mtl\nv 0 0 0\nv 2 0 0\nv 2 0 2\nv 0 0 2\nv 0 1 0\nv 2 1 0\nv 2 1 2\nv 0 1 2\n\
                   usemtl Stone_Dark\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\nf 5 8 7 6\n";

fn with_hut() -> Folder {
    let folder = yard::folder();
    folder.write("hut.obj", HUT);
    folder.write("hut.mtl", "newmtl Stone_Dark\nKd 1 0 0\n");
    folder
}

fn await_preview(editor: &mut Driver) {
    editor.wait_until("the preview is baked", |editor| editor.shows("Visual only") && !editor.shows("Repairing"));
}

fn volume_of(editor: &Driver, building: &str) -> f64 {
    editor.state().run.scene.buildings[&building.into()].archetype.volume()
}

#[test]
fn the_dialog_makes_a_placed_building_that_follows_its_model_and_keeps_its_paint() {
    let folder = with_hut();
    let Some(mut editor) = Driver::open_rendered(folder.path("yard")) else { return };
    editor.answer(Question::ImportModel, Some(folder.path("hut.obj")));
    editor.press(Modifiers::COMMAND, Key::I);
    await_preview(&mut editor);
    editor.click("1 hole capped");
    editor.type_number("Height", 3.0);
    await_preview(&mut editor);
    editor.choose(&["Stone_Dark", "steel"]);
    await_preview(&mut editor);
    let red = editor.picture().pixels().filter(|pixel| pixel[0] > 120 && pixel[1] < 70 && pixel[2] < 70).count();
    assert!(red > 2_000, "the preview has {red} pixels of the model's own red");
    assert!(!editor.state().session.has_unsaved_edits());

    editor.click("Import");
    let Shape::Model { scale, materials, .. } = &editor.design("hut").parts[0].shape else { panic!("not a model") };
    assert_eq!((*scale, materials[&"Stone_Dark".into()].as_str()), (3.0, "steel"));
    assert!((volume_of(&editor, "hut") - (108.0 - 5.4 * 5.4 * 2.4)).abs() < 0.01);
    assert!(editor.placed().last().is_some_and(|placement| placement.building == "hut".into() && placement.at.x > 2.0));
    let west = editor.placed().last().unwrap().at.x;
    editor.wait_until("the camera looks at the hut", |editor| editor.state().view.camera.target.x > west);

    editor.press(Modifiers::COMMAND, Key::S);
    let paint =
        "paint: [(brush: EraseAnchor, region: Box(min: (-1.0, -1.0, -1.0), max: (3.0, 9.0, 9.0)))],\n    parts:";
    folder.replace("yard/buildings/hut.ron", "parts:", paint);
    folder.replace(
        "yard/models/hut.obj",
        "v 0 1 0\nv 2 1 0\nv 2 1 2\nv 0 1 2",
        "v 0 1.1 0\nv 2 1.1 0\nv 2 1.1 2\nv 0 1.1 2",
    );
    folder.replace("yard/models/hut.mtl", "Kd 1 0 0", "Kd 0 0 1");
    editor.wait_until("the model is read again", |editor| {
        let hut = &editor.state().run.scene.buildings[&"hut".into()].archetype;
        let is_painted = hut.chunks().iter().all(|chunk| !chunk.anchor || chunk.solid.centre().x > 3.0);
        is_painted && hut.bounds().maxs.y > 3.29 && hut.finishes().iter().all(|finish| finish.color[2] == 1.0)
    });
}

#[test]
fn a_dropped_model_joins_a_building_in_one_edit_and_can_be_hollowed_later() {
    let folder = with_hut();
    let mut editor = Driver::open(folder.path("yard"));
    let (before, east) = (volume_of(&editor, "wall"), editor.building().archetype().bounds().maxs.x);
    editor.drop_files(&[folder.path("hut.mtl"), folder.path("hut.obj")]);
    await_preview(&mut editor);
    editor.choose(&["Import as", "Part of wall"]);
    editor.type_number("Height", 3.0);
    await_preview(&mut editor);
    // The dialog has ticked it, and does not tick it again.
    editor.click("Hollow");
    editor.type_number("Height", 2.0);
    await_preview(&mut editor);
    editor.click("Import");
    assert!((volume_of(&editor, "wall") - before - 32.0).abs() < 0.01);
    assert!((editor.building().archetype().bounds().maxs.x - east - 4.0).abs() < 1e-3);

    editor.click("Hollow");
    assert!((volume_of(&editor, "wall") - before - (32.0 - 3.4 * 3.4 * 1.4)).abs() < 0.01);
    (0..2).for_each(|_| editor.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(volume_of(&editor, "wall"), before);
}

#[test]
fn a_bad_model_says_why_and_cancelling_leaves_nothing_behind() {
    let folder = with_hut();
    folder.write("cut.glb", &glb::cubes(&[[0.0; 3]], "Stone")[..100]);
    let before = folder.files("");
    let mut editor = Driver::open(folder.path("yard"));
    editor.drop_files(&[folder.path("cut.glb"), folder.path("hut.obj")]);
    editor.wait_until("the cause is shown", |editor| editor.shows("cut short"));
    editor.click("Cancel");
    editor.wait_until("the next model is shown", |editor| editor.shows("Import hut.obj"));
    editor.press(Modifiers::NONE, Key::Escape);
    assert!(!editor.shows("Import hut.obj") && !editor.state().session.has_unsaved_edits());
    assert!(folder.files("") == before);
}

#[test]
fn the_dialog_takes_voxels_and_follows_their_file() {
    let folder = with_hut();
    let cube = |side| crate::support::vox::Vox::default().model([side; 3], |_| 1).palette().bytes();
    folder.write("cube.vox", cube(8));
    let Some(mut editor) = Driver::open_rendered(folder.path("yard")) else { return };
    editor.answer(Question::ImportModel, Some(folder.path("cube.vox")));
    editor.press(Modifiers::COMMAND, Key::I);
    await_preview(&mut editor);
    assert!(editor.shows("Voxels") && !editor.shows("Up axis"));
    editor.choose(&["#ff0000", "brick"]);
    await_preview(&mut editor);
    let red = editor.picture().pixels().filter(|pixel| pixel[0] > 120 && pixel[1] < 70 && pixel[2] < 70).count();
    assert!(red > 2_000, "the preview has {red} pixels of the palette's red");

    editor.click("Import");
    let Shape::Voxels { cell, materials, .. } = &editor.design("cube").parts[0].shape else { panic!("not voxels") };
    assert_eq!((*cell, materials[&"#ff0000".into()].as_str()), (0.25, "brick"));
    assert!((volume_of(&editor, "cube") - 8.0).abs() < 1e-4);
    editor.press(Modifiers::COMMAND, Key::S);
    folder.write("yard/models/cube.vox", cube(4));
    editor.wait_until("the file is read again", |editor| (volume_of(editor, "cube") - 1.0).abs() < 1e-4);
}

#[test]
fn the_dialog_hollows_a_solid_house_and_leaves_out_the_object_that_is_chosen() {
    let folder = yard::folder();
    let parts = [("House", [0.0; 3], [4.0, 3.0, 4.0]), ("Tree", [6.0, 0.0, 0.0], [7.0, 2.0, 1.0])];
    folder.write("plot.obj", crate::support::obj::boxes(&parts));
    let mut editor = Driver::open(folder.path("yard"));
    editor.answer(Question::ImportModel, Some(folder.path("plot.obj")));
    editor.press(Modifiers::COMMAND, Key::I);
    await_preview(&mut editor);
    editor.choose(&["Leave out", "Tree"]);
    await_preview(&mut editor);
    editor.click("Import");
    assert!((volume_of(&editor, "plot") - (48.0 - 3.4 * 3.4 * 2.4)).abs() < 0.01);
}

#[test]
fn hollow_follows_the_height_and_the_repairs_are_in_view() {
    let folder = with_hut();
    let mut editor = Driver::open(folder.path("yard"));
    editor.drop_files(&[folder.path("hut.obj")]);
    await_preview(&mut editor);
    for (height, is_hollow) in [(8.0, true), (1.5, false), (3.0, true)] {
        editor.type_number("Height", height);
        await_preview(&mut editor);
        assert_eq!(editor.shows("Storey height"), is_hollow, "at {height} m");
        assert!(editor.rect_of("1 hole capped").bottom() < editor.rect_of("Cancel").top());
    }
    assert!(!editor.shows("small for a building"));
    editor.type_number("Height", 0.2);
    await_preview(&mut editor);
    assert!(editor.shows("small for a building"));
}

#[test]
fn an_import_replaces_a_new_project_s_floor_and_each_is_framed() {
    let folder = with_hut();
    let mut editor = Driver::open(folder.path("yard"));
    editor.answer(Question::SaveProjectIn, Some(folder.path("new")));
    editor.apply(Command::NewProject);
    for count in [1, 2] {
        editor.drop_files(&[folder.path("hut.obj")]);
        await_preview(&mut editor);
        editor.click("Import");
        editor.wait_until("it is framed", |editor| !editor.state().view.wants_framing);
        let (state, last) = (editor.state(), &editor.placed()[count - 1]);
        assert_eq!((state.session.document().buildings.len(), editor.placed().len()), (count, count));
        assert_eq!((editor.placed()[0].at.x, state.view.tool), (0.0, Tool::Fire));
        assert!((state.view.camera.target.x - last.at.x - 1.0).abs() < 0.5, "{}", state.view.camera.target);
    }
}
