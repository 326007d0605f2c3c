use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers};
use topple::editor::Question;

const QUESTION: &str = "Save the changes to yard?";

#[test]
fn one_changed_number_changes_one_line_and_keeps_comments_and_line_endings() {
    let folder = yard::folder();
    let text = format!("\u{feff}{}", folder.read(yard::WALL).replace('\n', "\r\n"));
    folder.write(yard::WALL, &text);
    let mut expected = folder.files("yard");
    let mut editor = Driver::open(folder.path("yard"));

    editor.type_number("Margin", 1.7);
    assert!(editor.shows("Unsaved edits"));
    editor.press(Modifiers::COMMAND, Key::S);
    assert!(!editor.shows("Unsaved edits"));
    let text = text.replace("margin: 10.0", "margin: 1.7");
    assert_eq!(folder.read(yard::WALL), text);
    expected.insert("buildings/wall.ron".into(), text.into());
    assert_eq!(folder.files("yard"), expected);
}

#[test]
fn undoing_everything_and_saving_gives_back_the_same_files() {
    let folder = yard::folder();
    // So that tuning a material has to make the file.
    folder.rename(yard::MATERIALS, "aside.ron");
    let before = folder.files("yard");
    let mut editor = Driver::open(folder.path("yard"));

    editor.type_number("Margin", 2.0);
    editor.click("concrete");
    editor.type_number("Break speed", 11.0);
    editor.click("Paint anchors");
    editor.click_at([0.25, 2.25, 0.15]);
    editor.click("Save");
    let edited = folder.files("yard");
    assert_eq!(edited.iter().filter(|(name, bytes)| before.get(*name) != Some(bytes)).count(), 2);

    editor.choose(&["Undo", "Undo", "Undo", "Save"]);
    assert!(folder.files("yard") == before, "{:?}", folder.files("yard").keys());
    editor.choose(&["Redo", "Redo", "Redo", "Save"]);
    assert!(folder.files("yard") == edited);
}

#[test]
fn leaving_with_unsaved_edits_asks_and_each_answer_does_what_it_says() {
    let folder = yard::folder();
    let before = folder.read(yard::WALL);
    let mut editor = Driver::open(folder.path("yard"));
    let reopen_and = |editor: &mut Driver, answer: &str| {
        editor.answer(Question::Open, Some(folder.path(yard::PROJECT)));
        editor.press(Modifiers::COMMAND, Key::O);
        assert!(editor.shows(QUESTION));
        editor.click(answer);
        assert!(!editor.shows(QUESTION));
    };

    editor.type_number("Margin", 2.0);
    reopen_and(&mut editor, "Cancel");
    assert!(editor.shows("Unsaved edits"));
    reopen_and(&mut editor, "Discard");
    assert!(!editor.shows("Unsaved edits"));
    assert_eq!(folder.read(yard::WALL), before);

    editor.type_number("Margin", 3.0);
    reopen_and(&mut editor, "Save changes");
    assert!(folder.read(yard::WALL).contains("margin: 3.0"));
    assert_eq!(editor.state().session.history().undo_name(), None, "it was not opened again");

    editor.type_number("Margin", 4.0);
    editor.press(Modifiers::COMMAND, Key::Q);
    assert!(editor.shows(QUESTION));
}

#[test]
fn a_sample_is_saved_as_a_project_and_watched_there() {
    let folder = yard::folder();
    let yard_files = folder.files("yard");
    let mut editor = Driver::open("five-walls");
    editor.type_number("Bodies", 321.0);

    for (answer, notice) in [(None, "Unsaved edits"), (Some(folder.path("yard")), "already has `project.ron`")] {
        editor.answer(Question::SaveProjectIn, answer);
        editor.click("Save");
        assert!(editor.shows(notice) && editor.shows("five-walls project"));
    }
    assert!(folder.files("yard") == yard_files);

    editor.answer(Question::SaveProjectIn, Some(folder.path("mine")));
    editor.click("Save");
    assert!(editor.shows("mine project") && !editor.shows("Unsaved edits"));
    assert!(folder.read("mine/project.ron").contains("bodies: 321"));
    folder.json("new fresh --from five-walls");
    assert!(folder.files("mine").keys().eq(folder.files("fresh").keys()));

    folder.replace("mine/project.ron", "bodies: 321", "bodies: 123");
    editor.wait_until("it is reloaded", |editor| editor.state().run.scene.project.budgets.bodies == 123);
}

#[test]
fn saving_never_writes_over_an_outside_edit_that_did_not_load() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.type_number("Margin", 2.0);
    folder.replace(yard::WALL, "parts: [", "parts: [ (name: ");
    let half_written = folder.read(yard::WALL);
    editor.click("Save");
    assert!(editor.shows("another program has changed this file"));
    assert_eq!(folder.read(yard::WALL), half_written);
}
