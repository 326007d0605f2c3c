//! The selection stays on its item while the project changes around it.

use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers};
use topple::editor::state::{Action, Command};
use topple::project::document::{Document, History, Item, PlacementIndex, Timed};
use topple_sim::design::Rule;
use topple_sim::{Id, PartId};

const PLINTH: &str = r#"(name: "plinth", shape: Box(min: (9, 0, 0), max: (10, 1, 1)), material: "stone"),"#;

fn part(building: &str, index: usize) -> Item {
    Item::Part(building.into(), PartId::from_index(index))
}

fn placement(index: usize) -> Item {
    Item::Placement(PlacementIndex(index))
}

fn three_walls() -> crate::support::cli::Folder {
    let folder = yard::folder();
    let walls = r#"(building: "wall"), (building: "wall", at: (9, 0, 0)), (building: "wall", at: (18, 0, 0)),"#;
    folder.replace(yard::PROJECT, r#"(building: "wall"),"#, walls);
    folder
}

#[test]
fn a_part_stays_selected_through_a_reload_renames_and_undo() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["Parts of wall", "panel"]);
    folder.replace(yard::WALL, "parts: [", &format!("parts: [{PLINTH}"));
    editor.wait_until("it is reloaded", |editor| editor.design("wall").parts.len() == 2);
    editor.settle();
    assert_eq!(editor.state().selected(), &part("wall", 1));

    editor.type_into("Name", "boards");
    editor.press(Modifiers::NONE, Key::Enter);
    editor.apply(Action::Rename(Item::Building("wall".into()), "fence".into()));
    editor.settle();
    assert_eq!(editor.state().selected(), &part("fence", 1));
    assert!(editor.shows("plinth"), "the building's parts are still listed");

    editor.apply(Action::GoToEdit(0));
    assert_eq!(editor.state().selected(), &part("wall", 0));
}

#[test]
fn undo_and_redo_restore_the_selection_and_files_hold_no_ids() {
    let folder = three_walls();
    let before = folder.files("yard");
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["wall #1", "Delete"]);
    assert_eq!(editor.state().selected(), &Item::Project);
    editor.choose(&["wall #0", "Duplicate", "concrete"]);

    let steps = [
        (Command::Undo, placement(0)),
        (Command::Undo, placement(1)),
        (Command::Redo, Item::Project),
        (Command::Redo, placement(2)),
    ];
    for (command, selected) in steps {
        editor.apply(command);
        assert_eq!(editor.state().selected(), &selected, "after {command:?}");
    }
    editor.apply(Action::GoToEdit(0));
    editor.apply(Command::Save);
    assert!(folder.files("yard") == before);
}

#[test]
fn a_selection_that_a_reload_deletes_does_not_pass_to_its_neighbour() {
    let folder = three_walls();
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("wall #1");
    folder.replace(yard::PROJECT, r#"(building: "wall", at: (9, 0, 0)),"#, "");
    editor.wait_until("it is reloaded", |editor| editor.placed().len() == 2);
    assert_eq!(editor.state().selected(), &Item::Project);
    editor.apply(Command::Undo);
    assert_eq!(editor.state().selected(), &placement(1));
}

#[test]
fn a_timeline_item_stays_selected_when_one_is_added_before_it_and_goes_when_a_shot_replaces_it() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["shot", "Play scenario", "Reset", "Timeline", "Shot 1"]);
    folder.replace(yard::SHOT, "actions: [", "actions: [Settle(time: 0.0),");
    editor.wait_until("it is reloaded", |editor| editor.state().session.timeline().scenario.actions.len() == 2);
    editor.settle();
    editor.type_number("Time", 1.0);
    assert_eq!(editor.state().selected(), &Item::Timed(Timed::Action(1)));

    editor.click_at([0.25, 1.25, 0.15]);
    assert_eq!(editor.state().session.timeline().scenario.actions.len(), 2);
    assert_eq!(editor.state().selected(), &Item::Project);
}

#[test]
fn every_member_of_a_selection_follows_its_own_item() {
    let folder = three_walls();
    let mut history = History::new(Document::open(&folder.path("yard")).unwrap());
    history.select(&[placement(1), placement(2)]);
    let mut work = history.current().clone();
    let placed = &mut work.document.project.edit().placed;
    placed.remove(0);
    placed[0].at.z = 5.0;
    placed.swap(0, 1);
    history.edit("rearranging", work);
    assert_eq!(history.selection().collect::<Vec<_>>(), [&placement(1), &placement(0)]);
}

#[test]
fn two_edits_that_were_made_from_one_version_both_take_effect() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let (state, wall) = (editor.state(), "wall".into());
    let edits = [
        state.edit_building(&wall, "margin", |building| building.support[0] = Rule::Margin { margin: 2.0 }),
        state.edit_building(&wall, "re-roll", |building| building.seed = 7),
    ];
    edits.into_iter().for_each(|edit| editor.apply(edit));
    let design = editor.design("wall");
    assert_eq!((&design.support[..], design.seed), (&[Rule::Margin { margin: 2.0 }][..], 7));
}
