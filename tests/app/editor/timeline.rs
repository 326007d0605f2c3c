use crate::support::cli::Folder;
use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers, PointerButton, vec2};
use topple_sim::design::{Action, Scenario};

const TARGET: [f32; 3] = [0.25, 1.25, 0.15];

fn timeline(editor: &Driver) -> &Scenario {
    &editor.state().session.timeline().scenario
}

/// Makes the yard's scenario ten seconds long, and returns the project's path.
fn lengthened(folder: &Folder) -> std::path::PathBuf {
    folder.replace(yard::SHOT, "seconds: 2.0", "seconds: 10.0");
    folder.path("yard")
}

/// Pauses the yard's scenario at its start, with the timeline open.
fn playing_the_shot(mut editor: Driver) -> Driver {
    editor.choose(&["shot", "Play scenario", "Reset", "Timeline"]);
    editor
}

fn scrub_to(editor: &mut Driver, seconds: f32) {
    editor.click_on(editor.on_timeline(seconds, 10.0));
    assert_eq!(editor.steps(), (seconds * 60.0).round() as u64);
}

#[test]
fn scrubbing_back_and_playing_on_gives_the_uninterrupted_run_s_hash() {
    let folder = yard::folder();
    folder.replace(yard::WALL, "margin: 10.0", "margin: 1.01");
    folder.replace(yard::WALL, "cell: 0.5", "cell: 0.2");
    let mut editor = playing_the_shot(Driver::open(lengthened(&folder)));
    for seconds in [6.0, 0.7, 4.0, 1.5, 8.0] {
        scrub_to(&mut editor, seconds);
        assert_eq!(editor.hash(), folder.hash(&format!("yard --scenario shot --seconds {seconds}")));
    }
    scrub_to(&mut editor, 2.0);
    editor.choose(&["Step back", "Play"]);
    editor.run_for(1.0);
    editor.click("Pause");
    assert_eq!(editor.hash(), folder.hash(&format!("yard --scenario shot --seconds {}", editor.steps() as f32 / 60.0)));
    assert!(editor.building().standing() < 0.5);
}

#[test]
fn slow_motion_moves_between_steps_and_keeps_the_hash() {
    let folder = yard::folder();
    let mut editor = playing_the_shot(Driver::open(lengthened(&folder)));
    scrub_to(&mut editor, 0.55);
    editor.choose(&["Playback speed", "0.05×", "Play"]);
    let mut seen = Vec::new();
    while editor.steps() < 38 {
        editor.next_frame();
        let ball = editor.state().run.destruction().projectiles().next().unwrap();
        seen.push((editor.steps(), ball.pose.translation.z.to_bits()));
    }
    seen.dedup();
    assert!(seen.windows(2).any(|pair| pair[0].0 == pair[1].0), "it only jumps from step to step");
    editor.click("Pause");
    assert_eq!(editor.hash(), folder.hash(&format!("yard --scenario shot --seconds {}", editor.steps() as f32 / 60.0)));
}

#[test]
fn what_is_fired_can_be_moved_edited_deleted_and_saved_as_a_scenario() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("Timeline");
    editor.click_at(TARGET);
    editor.click("Blast");
    editor.click_at([-1.5, 2.0, 0.15]);
    editor.click("Pause");
    assert!(matches!(timeline(&editor).actions[..], [Action::Shot { .. }, Action::Blast { .. }]));

    let (mark, length) = (editor.rect_of("Blast 2").center(), timeline(&editor).seconds);
    editor.drag(
        PointerButton::Primary,
        Modifiers::NONE,
        mark,
        vec2(editor.on_timeline(3.0, length).x, mark.y).to_pos2(),
    );
    assert_eq!(timeline(&editor).actions[1].time(), 3.0);
    editor.press(Modifiers::NONE, Key::Delete);
    assert_eq!(timeline(&editor).actions.len(), 1);
    editor.choose(&["Undo deleting on the timeline", "Shot 1"]);
    editor.type_number("Its speed", 55.0);
    editor.click_on(editor.on_timeline(4.0, length));

    editor.type_into("Scenario name", "two hits");
    editor.choose(&["Save as scenario", "Save"]);
    let saved = folder.read("yard/scenarios/two hits.ron");
    assert!(saved.contains("speed: 55.0") && saved.contains("time: 3.0"), "{saved}");
    let run =
        folder.topple_with(&["run", "yard", "--scenario", "two hits", "--seconds", "4", "--json"]).exits(0).json();
    assert_eq!(run["hash"], editor.hash());
}

#[test]
fn firing_after_a_rewind_branches_and_drops_what_was_to_come() {
    let folder = yard::folder();
    let mut editor = playing_the_shot(Driver::open(lengthened(&folder)));
    scrub_to(&mut editor, 3.0);
    scrub_to(&mut editor, 0.25);
    editor.click("Ray");
    editor.click_at([1.75, 2.75, 0.15]);
    assert!(matches!(timeline(&editor).actions[..], [Action::Ray { time: 0.25, .. }]));
    editor.run_for(1.0);
    assert_eq!(editor.state().run.destruction().projectiles().count(), 0);
    assert!(!editor.state().session.has_unsaved_edits());
}

#[test]
fn with_auto_replay_an_edit_or_an_outside_save_replays_to_the_playhead_and_shows_before_and_after() {
    let folder = yard::folder();
    let Some(editor) = Driver::open_rendered(lengthened(&folder)) else { return };
    let mut editor = playing_the_shot(editor);
    scrub_to(&mut editor, 2.0);
    let holed = editor.building().standing();
    editor.click("concrete");
    editor.type_number("Break speed", 900.0);
    assert_eq!((editor.steps(), editor.building().standing()), (120, 1.0));
    assert!(editor.shows(&format!("Standing {:.1}% to 100.0%", holed * 100.0)), "{:?}", editor.texts());
    let haunted = editor.picture();
    editor.click("Ghost");
    assert!(editor.picture() != haunted);

    editor.click("Save");
    folder.replace(yard::MATERIALS, "break_speed: 900.0", "break_speed: 5.0");
    editor.wait_until("it is replayed", |editor| editor.shows("Standing 100.0% to"));
    assert_eq!(editor.hash(), folder.hash("yard --scenario shot --seconds 2"));
}

#[test]
fn a_truck_that_is_put_on_the_timeline_drives_through_the_wall() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["Timeline", "Actor", "Truck"]);
    assert!(editor.shows("truck, key 2") && editor.shows("Carries the viewer"));
    editor.click("Play");
    editor.run_for(4.0);
    assert!(editor.building().standing() < 0.7 && editor.state().run.destruction().violations().is_empty());
}

#[test]
fn the_debris_commands_go_on_the_timeline_too() {
    let folder = yard::folder();
    let mut editor = playing_the_shot(Driver::open(lengthened(&folder)));
    scrub_to(&mut editor, 2.0);
    assert!(editor.building().islands().count() > 0);
    editor.choose(&["Run", "Settle resting debris", "Run", "Clear away debris"]);
    assert!(matches!(timeline(&editor).actions[1..], [Action::Settle { .. }, Action::Clear { .. }]));
    assert_eq!(editor.building().islands().count(), 0);
}

#[test]
fn deleting_a_shot_while_it_is_dragged_moves_no_other() {
    let folder = yard::folder();
    folder.replace(yard::SHOT, "actions: [", "actions: [Blast(time: 1.5, at: (9.0, 9.0, 9.0)),");
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["shot", "Play scenario", "Timeline"]);
    let grip = editor.rect_of("Blast 1").center();
    editor.harness.hover_at(grip);
    editor.harness.drag_at(grip);
    for across in [-20.0, -40.0, -60.0, -80.0] {
        editor.harness.hover_at(grip + egui::vec2(across, 0.0));
        if across == -60.0 {
            editor.harness.key_press(egui::Key::Delete);
        }
        editor.settle();
    }
    assert_eq!(
        editor.state().session.timeline().scenario.actions.iter().map(|action| action.time()).collect::<Vec<_>>(),
        [0.5]
    );
}

#[test]
fn a_new_expectation_is_judged_and_leaves_no_ghost() {
    let folder = yard::folder();
    let mut editor = playing_the_shot(Driver::open(lengthened(&folder)));
    scrub_to(&mut editor, 3.0);
    let hash = editor.hash();
    editor.choose(&["Expectation", "Still stands now"]);
    assert_eq!((editor.hash(), editor.state().run.runner.outcomes().len()), (hash, 3));
    assert!(editor.state().run.before().is_none());
}
