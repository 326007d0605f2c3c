//! The outliner's search, groups, hiding, locking and renaming, and the standard views.

use super::several::{selected, terrace};
use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers, PointerButton};

fn drag_row(editor: &mut Driver, from: &str, to: &str) {
    editor.drag(PointerButton::Primary, Modifiers::NONE, editor.rect_of(from).center(), editor.rect_of(to).center());
}

#[test]
fn shift_selects_a_stretch_and_rows_are_grouped_dragged_and_found() {
    let folder = terrace();
    folder.write(
        "yard/buildings/shed.ron",
        r#"(parts: [(name: "pad", shape: Box(min: (0, 0, 0), max: (1, 1, 1)), material: "stone")])"#,
    );
    let mut editor = Driver::open(folder.path("yard"));
    let groups = |editor: &Driver| -> Vec<bool> {
        editor.design("wall").parts.iter().map(|part| part.group.is_some()).collect()
    };
    editor.choose(&["Parts of wall", "short"]);
    editor.click_with(Modifiers::SHIFT, editor.rect_of("tall").center());
    assert_eq!(selected(&editor), ["short", "tall"]);
    editor.choose(&["Edit", "Group"]);
    drag_row(&mut editor, "front", "group");
    assert_eq!(groups(&editor), [true, true, true, false]);

    editor.click("tall");
    drag_row(&mut editor, "tall", "shed");
    assert_eq!(["wall", "shed"].map(|name| editor.design(name).parts.len()), [3, 2]);
    editor.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(["wall", "shed"].map(|name| editor.design(name).parts.len()), [4, 1]);

    editor.type_into("Find in the outliner", "PAD");
    editor.settle();
    let is_listed = |text: &str| editor.texts().iter().any(|shown| shown == text);
    assert!(is_listed("pad") && !is_listed("short"), "{:?}", editor.texts());
}

#[test]
fn the_pointer_goes_through_what_is_hidden_and_cannot_take_what_is_locked() {
    let folder = terrace();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["Parts of wall", "front", "Edit", "Hide or show"]);
    editor.click_at([2.6, 2.6, 0.15]);
    assert_eq!(selected(&editor), [""; 0]);
    editor.choose(&["Edit", "Show all"]);
    editor.click_at([2.6, 2.6, 0.15]);
    assert_eq!(selected(&editor), ["front"]);

    editor.choose(&["Edit", "Lock or unlock", "Delete"]);
    editor.click_at([2.6, 2.6, 0.15]);
    assert_eq!((selected(&editor), editor.state().session.has_unsaved_edits()), (vec![], false));
}

#[test]
fn a_placement_and_a_scenario_are_renamed_in_their_rows_and_a_scenario_is_duplicated() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    for (row, name) in [("wall #0", "north gate"), ("shot", "opening shot")] {
        editor.click(row);
        editor.press(Modifiers::NONE, Key::F2);
        editor.type_into("New name", name);
        editor.press(Modifiers::NONE, Key::Enter);
    }
    editor.choose(&["opening shot", "Duplicate", "Save"]);
    assert!(editor.shows("north gate #0") && folder.read(yard::PROJECT).contains("north gate"));
    let files = folder.files("yard/scenarios");
    assert_eq!(files.len(), 2, "{:?}", files.keys());
    assert_eq!(folder.read("yard/scenarios/opening shot.ron"), folder.read("yard/scenarios/opening shot 2.ron"));
}

#[test]
fn the_standard_views_look_along_the_axes_and_the_arrows_fly() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    for (view, axis) in [("Top view", 1), ("Side view", 0), ("Front view", 2)] {
        editor.choose(&["View", view]);
        let camera = editor.state().view.camera;
        assert!((camera.eye() - camera.target).normalize()[axis] > 0.999, "{view}");
    }
    let before = editor.state().view.camera.target;
    editor.hover_at([0.0, 1.0, 0.0]);
    editor.press(Modifiers::NONE, Key::ArrowUp);
    let flown = editor.state().view.camera.target - before;
    assert!(flown.z < 0.0 && flown.x.abs() < 1e-4, "{flown}");
}

/// The yard, with two boxes of scenery before its wall.
fn with_kerbs() -> crate::support::cli::Folder {
    let folder = yard::folder();
    let scenery = r#"scenery: [Box(name: "kerb", min: (-1, 0, 0.5), max: (0, 1, 1)), Box(name: "step", min: (1, 0, 0.5), max: (2, 1, 1))],"#;
    folder.replace(yard::PROJECT, "placed:", &format!("{scenery} placed:"));
    folder
}

#[test]
fn scenery_is_grouped_and_the_group_is_renamed_in_its_row() {
    let folder = with_kerbs();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["kerb", "Edit", "Group"]);
    drag_row(&mut editor, "step", "group");
    editor.click("group");
    editor.press(Modifiers::NONE, Key::F2);
    editor.enter("New name", "street");
    editor.click("Save");
    let saved = folder.read(yard::PROJECT);
    assert!(
        saved.matches("group: \"street\"").count() == 2 && saved.contains("kerb") && saved.contains("step"),
        "{saved}"
    );
}

#[test]
fn the_pointer_goes_through_hidden_scenery() {
    let folder = with_kerbs();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["kerb", "Edit", "Hide or show"]);
    editor.click_at([-0.5, 0.8, 1.0]);
    assert_eq!(selected(&editor), ["Placement(PlacementIndex(0))"]);
}

#[test]
fn what_is_hidden_is_drawn_as_if_it_were_not_there() {
    let folder = with_kerbs();
    let post = r#"parts: [(name: "post", shape: Box(min: (0.3, 0, 1), max: (0.7, 2, 1.4)), material: "wood"),"#;
    folder.replace(yard::WALL, "parts: [", post);
    let Some(mut editor) = Driver::open_rendered(folder.path("yard")) else { return };
    // The Fire tool draws no outline or gizmo.
    let view = |editor: &mut Driver| {
        editor.click("Fire");
        let (rect, scale) = (editor.rect_of("Viewport").shrink(90.0), editor.harness.ctx.pixels_per_point());
        let [x, y, width, height] =
            [rect.left(), rect.top(), rect.width(), rect.height()].map(|own| (own * scale) as u32);
        image::imageops::crop_imm(&editor.picture(), x, y, width, height).to_image()
    };
    let differing = |a: &image::RgbaImage, b: &image::RgbaImage| {
        a.pixels().zip(b.pixels()).filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 12)).count()
    };
    editor.click("Parts of wall");
    for row in ["post", "kerb", "wall #0"] {
        let shown = view(&mut editor);
        editor.choose(&[row, "Edit", "Hide or show"]);
        let hidden = view(&mut editor);
        editor.choose(&["Edit", "Show all", row, "Delete"]);
        let deleted = view(&mut editor);
        let counts = [differing(&shown, &hidden), differing(&hidden, &deleted)];
        assert!(counts[0] > 200 && counts[1] < 10, "{row}: {counts:?}");
    }
}
