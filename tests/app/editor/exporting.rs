//! Exporting on every save, and what gameplay can do to parts.

use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers};
use topple::editor::Question;

#[test]
fn a_save_exports_to_the_remembered_folder_and_what_fails_is_listed() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.answer(Question::ExportTo, Some(folder.path("game")));
    editor.choose(&["File", "Export on every save"]);
    editor.await_jobs();
    assert!(folder.read("game/wall.tuning.ron").contains("break_speed: 8.0") && !editor.shows("Exported, but"));
    assert!(editor.remembered().export().is_some_and(|export| export.on_save));

    editor.click("concrete");
    editor.type_number("Break speed", 900.0);
    editor.press(Modifiers::COMMAND, Key::S);
    editor.await_jobs();
    assert!(folder.read("game/wall.tuning.ron").contains("break_speed: 900.0"));
    editor.click("Problems");
    assert!(editor.shows("it misses an expectation: at most 99.5% stands"), "{:?}", editor.texts());

    editor.choose(&["File", "Export on every save"]);
    editor.type_number("Break speed", 9.0);
    editor.press(Modifiers::COMMAND, Key::S);
    editor.await_jobs();
    assert!(folder.read("game/wall.tuning.ron").contains("break_speed: 900.0"));
}

#[test]
fn a_part_is_tagged_and_released_and_the_timeline_follows_its_new_name() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["Parts of wall", "panel"]);
    editor.type_into("Tags", "front, weak");
    editor.press(Modifiers::NONE, Key::Enter);
    assert_eq!(editor.design("wall").parts[0].tags, ["front".into(), "weak".into()]);

    editor.click("Release");
    assert_eq!(editor.fixed(), 0.0);
    editor.type_into("Name", "screen");
    editor.press(Modifiers::NONE, Key::Enter);
    assert_eq!(editor.state().session.timeline().scenario.actions[0].subject().part, Some(&"screen".into()));
}

#[test]
fn the_glb_files_can_be_left_out_and_the_choice_is_remembered() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["File", "Include .glb files in exports"]);
    editor.answer(Question::ExportTo, Some(folder.path("game")));
    editor.press(Modifiers::COMMAND, Key::E);
    editor.await_jobs();
    assert!(folder.path("game/wall.topple").exists() && !folder.path("game/wall.glb").exists());
    assert!(!editor.remembered().exports_glb());
}
