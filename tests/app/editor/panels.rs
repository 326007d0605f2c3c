//! The panels agree with each other, and fit a laptop's window.

use crate::support::cli::Folder;
use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers, PointerButton, Rect, vec2};
use egui_kittest::kittest::Queryable;
use topple::editor::overlays::{cards, plates};
use topple::editor::state::Action;

fn on_a_laptop(folder: &Folder) -> Driver {
    let mut editor = Driver::open(folder.path("yard"));
    editor.harness.set_size(vec2(1280.0, 800.0));
    editor.settle();
    editor
}

fn two_walls() -> Folder {
    let folder = yard::folder();
    let both = r#"(building: "wall"), (building: "wall", at: (9, 0, 0)),"#;
    folder.replace(yard::PROJECT, r#"(building: "wall"),"#, both);
    folder
}

fn play_the_shot(editor: &mut Driver) {
    editor.choose(&["shot", "Play scenario"]);
    editor.run_for(1.0);
    editor.click("Pause");
}

#[test]
fn the_profiler_and_the_outliner_give_a_placement_the_same_number() {
    let folder = two_walls();
    let mut editor = on_a_laptop(&folder);
    play_the_shot(&mut editor);
    editor.choose(&["Profiler", "Costs"]);
    assert!(editor.texts().iter().filter(|text| *text == "wall #0").count() >= 2, "{:?}", editor.texts());
    assert!(!editor.shows("wall #2"));
}

#[test]
fn an_empty_profiler_leaves_the_bottom_panel_its_height() {
    let folder = yard::folder();
    let mut editor = on_a_laptop(&folder);
    editor.click("History");
    let view = editor.rect_of("Viewport");
    for tab in ["Profiler", "Tests"] {
        editor.click(tab);
        assert!((editor.rect_of("Viewport").height() - view.height()).abs() < 1.0, "{tab}");
    }
}

#[test]
fn the_profilers_legend_is_whole_and_off_its_plots() {
    let folder = yard::folder();
    let mut editor = on_a_laptop(&folder);
    play_the_shot(&mut editor);
    editor.click("Profiler");
    let (view, times) = (editor.rect_of("Viewport"), editor.rect_of("Step times"));
    let below = Rect::from_x_y_ranges(view.x_range(), times.bottom()..=800.0);
    for name in ["Moving", "Contact pairs", "On the GPU", "Bandwidth, kbit/s"] {
        assert!(below.contains_rect(editor.rect_of(name)), "{name}");
    }
    editor.click("On the GPU");
    editor.harness.run_steps(10);
    assert_eq!(editor.rect_of("Viewport"), view);
}

#[test]
fn legends_stay_off_a_small_picture_and_float_over_a_large_one() {
    let folder = yard::folder();
    let mut editor = on_a_laptop(&folder);
    let view = editor.rect_of("Viewport");
    editor.click("Support per storey");
    let pin = editor.rect_of("Pin Support per storey");
    assert!(!view.contains(pin.center()) && pin.bottom() < 800.0, "{pin:?}");
    assert_eq!(editor.rect_of("Viewport"), view);
    editor.wait_until("it is idle", Driver::is_idle);

    editor.harness.set_size(vec2(1920.0, 1080.0));
    editor.settle();
    assert!(editor.rect_of("Viewport").contains_rect(editor.rect_of("Pin Support per storey")));
}

#[test]
fn a_label_slides_out_from_under_the_toolbar() {
    let folder = yard::folder();
    let mut editor = on_a_laptop(&folder);
    editor.click("LOD state");
    editor.scroll(-400.0);
    let view = editor.rect_of("Viewport");
    let plate = |editor: &Driver, cards: &[Rect]| {
        let state = editor.state();
        plates(&state.view.overlays(), state.run.destruction(), &state.view.camera, view, cards)[0].rect
    };
    let button = editor.rect_of("LOD state");
    let pan = button.center() - plate(&editor, &[]).center();
    editor.drag(PointerButton::Primary, Modifiers::SHIFT, view.center(), view.center() + pan);
    assert!(plate(&editor, &[]).intersects(button));

    let moved = plate(&editor, &cards(&editor.harness.ctx));
    assert!(!moved.intersects(button) && view.contains_rect(moved), "{moved:?}");
}

#[test]
fn a_long_test_result_wraps() {
    let folder = yard::folder();
    folder.replace(yard::SHOT, "at_most: 0.995", r#"at_most: 0.1, building: "wall", placement: 0, part: "panel""#);
    let mut editor = on_a_laptop(&folder);
    editor.choose(&["Tests", "Run all tests"]);
    editor.await_jobs();
    let (result, view) = (editor.harness.get_by_label_contains("seeds fail").rect(), editor.rect_of("Viewport"));
    assert!(result.height() > 28.0 && result.right() < view.center().x + 1.0, "{result:?}");
}

#[test]
fn a_new_expectation_is_about_what_is_selected() {
    let folder = two_walls();
    let mut editor = on_a_laptop(&folder);
    editor.click("Timeline");
    let mut add = |clicks: &[&str], kind: &str| {
        editor.choose(clicks);
        editor.choose(&["Expectation", kind]);
        let about = editor.state().session.timeline().scenario.expect.last().unwrap().subject();
        (about.building.map(ToString::to_string), about.placement)
    };
    assert_eq!(add(&["yard project"], "Still stands now"), (None, None));
    assert_eq!(add(&["wall"], "Is down by now"), (Some("wall".into()), None));
    assert_eq!(add(&["wall #1"], "Collapses within"), (Some("wall".into()), Some(1)));
    assert_eq!(add(&[], "Still stands now"), (Some("wall".into()), Some(1)));
}

#[test]
fn the_history_opens_at_its_current_entry_and_follows_it() {
    let folder = yard::folder();
    let mut editor = on_a_laptop(&folder);
    for edit in 1..=40 {
        let action =
            editor.state().edit(format!("edit {edit}."), |document| document.project.edit().budgets.bodies += 1);
        editor.apply(action);
        editor.settle();
    }
    editor.apply(Action::GoToEdit(20));
    editor.choose(&["Problems", "History"]);
    assert!(editor.shows("Edit 20.") && !editor.shows("Edit 40.") && !editor.shows("As it was opened"));

    editor.apply(Action::GoToEdit(40));
    editor.settle();
    assert!(editor.shows("Edit 40.") && !editor.shows("Edit 20."));
}

#[test]
fn the_shortcuts_have_no_heading_with_nothing_under_it() {
    let folder = yard::folder();
    let mut editor = on_a_laptop(&folder);
    editor.press(Modifiers::NONE, Key::F1);
    assert!(editor.shows("Overlays") && !editor.shows("Captures"));
}
