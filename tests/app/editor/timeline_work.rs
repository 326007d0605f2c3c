//! What is on the timeline is work: it is undone, asked about and autosaved like the rest.

use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers};
use topple::editor::Question;
use topple_sim::design::{Rule, Scenario};

const TARGET: [f32; 3] = [0.25, 1.25, 0.15];

fn timeline(editor: &Driver) -> Scenario {
    let scenario = Scenario::clone(&editor.state().session.timeline().scenario);
    assert_eq!(*editor.state().run.scenario(), scenario, "the run plays something else");
    scenario
}

fn undo(editor: &mut Driver) {
    editor.press(Modifiers::COMMAND, Key::Z);
}

#[test]
fn undo_takes_back_the_last_edit_whether_of_the_timeline_or_the_project() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["Timeline", "Actor", "Truck"]);
    let with_truck = timeline(&editor);
    editor.press(Modifiers::COMMAND, Key::N);
    editor.apply(editor.state().edit_timeline("editing on the timeline", |scenario| {
        scenario.actors[0].path[1].time += 1.0;
    }));
    let edited = timeline(&editor);

    undo(&mut editor);
    assert_eq!((timeline(&editor), editor.placed().len()), (with_truck.clone(), 2));
    undo(&mut editor);
    assert_eq!((timeline(&editor), editor.placed().len()), (with_truck, 1));
    undo(&mut editor);
    assert!(timeline(&editor).actors.is_empty() && !editor.state().session.has_unsaved_work());
    editor.choose(&["Redo", "Redo", "Redo"]);
    assert_eq!((timeline(&editor), editor.placed().len()), (edited, 2));
}

#[test]
fn playing_a_scenario_is_an_edit_only_if_it_replaces_unsaved_shots() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.type_number("Margin", 2.0);
    editor.choose(&["shot", "Play scenario", "Pause"]);
    let saved = timeline(&editor);
    undo(&mut editor);
    assert_eq!((timeline(&editor), editor.building().rules()), (saved.clone(), &[Rule::Margin { margin: 10.0 }][..]));
    assert!(!editor.state().session.has_unsaved_work());

    editor.click_at([1.75, 2.75, 0.15]);
    let fired = timeline(&editor);
    assert_ne!(fired, saved);
    editor.click("Leave the scenario");
    assert!(timeline(&editor).actions.is_empty() && editor.shows("Undo brings back"));
    undo(&mut editor);
    assert_eq!(timeline(&editor), fired);
}

#[test]
fn quitting_asks_about_shots_and_saves_them_beside_the_scenario_that_was_loaded() {
    let folder = yard::folder();
    let before = folder.read(yard::SHOT);
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["shot", "Play scenario", "Reset"]);
    editor.click_at(TARGET);
    editor.click("Save");
    assert!(editor.shows("Saved, without the timeline") && editor.shows("Unsaved timeline"));

    editor.press(Modifiers::COMMAND, Key::Q);
    editor.type_into("Name for the timeline", "aux");
    editor.click("Save changes");
    assert!(editor.shows("Windows reserves the name `aux`"));
    editor.click("Cancel");
    editor.press(Modifiers::COMMAND, Key::Q);
    editor.click("Save changes");
    assert!(folder.read("yard/scenarios/shot 2.ron").contains("Shot("));
    assert_eq!(folder.read(yard::SHOT), before);
}

#[test]
fn the_shots_at_a_lone_building_are_saved_with_it_as_a_project() {
    let folder = yard::folder();
    folder.write("wall.ron", folder.read(yard::WALL));
    let mut editor = Driver::open(folder.path("wall.ron"));
    editor.click_at(TARGET);
    editor.press(Modifiers::COMMAND, Key::Q);
    editor.answer(Question::SaveProjectIn, Some(folder.path("mine")));
    editor.click("Save changes");
    assert_ne!(folder.json("run mine --scenario shots")["bonds_broken"], 0);
}

#[test]
fn shots_and_actors_are_offered_after_a_kill() {
    let folder = yard::folder();
    let open = || Driver::open_with_autosaves(folder.path("yard"), folder.path("autosave"));
    let mut editor = open();
    editor.click_at(TARGET);
    editor.choose(&["Pause", "Timeline", "Actor", "Truck"]);
    let before = timeline(&editor);
    let has_truck = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains("truck");
    editor.wait_until("the autosave is written", |_| folder.files("autosave").values().any(has_truck));
    drop(editor);

    let mut editor = open();
    editor.click("Recover");
    assert_eq!((before.actions.len(), before.actors.len()), (1, 1));
    assert_eq!(timeline(&editor), before);
}

#[test]
fn an_outside_edit_of_the_loaded_scenario_keeps_what_was_added_to_the_timeline() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["shot", "Play scenario", "Reset", "Timeline", "Actor", "Truck"]);
    folder.replace(yard::SHOT, "time: 0.5", "time: 0.75");
    editor.wait_until("it is reloaded", |editor| timeline(editor).actions[0].time() == 0.75);
    assert_eq!(timeline(&editor).actors.len(), 1);
}
