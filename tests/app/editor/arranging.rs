use crate::support::cli::Folder;
use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers};
use topple::editor::overlays::{Overlay, plates};
use topple::project::document::{Item, PlacementIndex};

/// The yard, with 300 walls.
fn district() -> Folder {
    let folder = yard::folder();
    let place = |index| format!(r#"(building: "wall", at: ({}, 0, {})),"#, index % 20 * 6, index / 20 * 6);
    folder.replace(yard::PROJECT, r#"(building: "wall"),"#, &(0..300).map(place).collect::<String>());
    folder
}

#[test]
fn a_building_is_placed_moved_turned_scaled_duplicated_and_removed() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.scroll(-400.0);
    editor.click("Place a building");
    editor.click_at([1.0, 0.0, 4.0]);
    assert_eq!(editor.placed()[1].at.to_array(), [1.0, 0.0, 4.0]);

    editor.drag_handle("Move on the level", [1.0, 1.5, 4.0], [2.0, 1.5, 3.0]);
    editor.drag_handle("Resize +y", [2.0, 3.0, 3.0], [2.0, 4.5, 3.0]);
    editor.type_number("Turn", 90.0);
    let placed = editor.state().run.destruction().buildings().nth(1).unwrap().bounds();
    assert!(
        placed.mins.distance([1.775, 0.0, 0.0].into()) + placed.maxs.distance([2.225, 4.5, 6.0].into()) < 0.01,
        "{placed:?}"
    );

    editor.press(Modifiers::COMMAND, Key::D);
    let [.., original, copy] = editor.placed() else { panic!() };
    assert!((copy.scale, copy.yaw_degrees) == (1.5, 90.0) && copy.at.x > original.at.x + 0.45);
    editor.click("wall #0");
    editor.press(Modifiers::NONE, Key::Delete);
    editor.click("Save");
    assert_eq!(folder.read(yard::PROJECT).matches("scale: 1.5").count(), 2);
    assert_eq!(editor.state().run.destruction().buildings().count(), 2);
}

#[test]
fn deleting_or_renaming_a_building_takes_its_placements_and_its_file_along() {
    let folder = yard::folder();
    let before = folder.files("yard");
    let mut editor = Driver::open(folder.path("yard"));
    for (typed, expected) in [("../fence", "wall"), ("fence", "fence")] {
        editor.type_into("Name", typed);
        editor.press(Modifiers::NONE, Key::Enter);
        assert_eq!(editor.placed()[0].building.as_str(), expected);
    }
    editor.click("Save");
    assert!(
        folder.read("yard/buildings/fence.ron").starts_with("// A garden wall.") && !folder.path(yard::WALL).exists()
    );

    editor.choose(&["Delete", "Save"]);
    assert!(
        editor.placed().is_empty() && editor.problems().is_empty() && !folder.path("yard/buildings/fence.ron").exists()
    );
    editor.choose(&["Undo", "Undo", "Save"]);
    assert!(folder.files("yard") == before);
}

#[test]
fn the_outliner_finds_one_of_300_placements_and_follows_the_viewport() {
    let folder = district();
    let mut editor = Driver::open(folder.path("yard"));
    let rows = |editor: &Driver| editor.texts().into_iter().filter(|text| text.starts_with("wall #")).count();
    assert!((5..15).contains(&rows(&editor)) && editor.shows("shot"));

    editor.click("Arrange buildings");
    editor.click_at([114.0, 2.0, 84.15]);
    assert_eq!(editor.state().selected(), &Item::Placement(PlacementIndex(299)));
    assert!(editor.shows("wall #299"));

    editor.type_into("Find in the outliner", "137");
    editor.settle();
    editor.click("wall #137");
    assert_eq!(editor.state().selected(), &Item::Placement(PlacementIndex(137)));
}

#[test]
fn overlays_combine_and_their_labels_stay_apart_in_a_district() {
    let folder = district();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["LOD state", "Pin LOD state", "Energy per building"]);
    assert_eq!(editor.state().view.overlays(), [Overlay::Lod, Overlay::Energy]);
    assert!(editor.shows("LOD0, all debris") && editor.shows("Pin Energy per building"));

    editor.scroll(700.0);
    let (view, state) = (editor.rect_of("Viewport"), editor.state());
    let plates = plates(&state.view.overlays(), state.run.destruction(), &state.view.camera, view, &[]);
    assert!((4..=24).contains(&plates.len()), "{}", plates.len());
    for (index, plate) in plates.iter().enumerate() {
        assert!(plate.labels.len() == 2 && plates[..index].iter().all(|other| !other.rect.intersects(plate.rect)));
    }
    editor.click("LOD state");
    assert_eq!(editor.state().view.overlays(), [Overlay::Energy]);
}

#[test]
fn expectations_follow_what_is_renamed_or_renumbered_and_go_with_what_is_deleted() {
    let folder = yard::folder();
    folder.replace(
        yard::PROJECT,
        r#"(building: "wall"),"#,
        r#"(building: "wall"), (building: "wall", at: (9, 0, 0)),"#,
    );
    let own = r#"Collapses(within: 1, placement: 0),
        Standing(time: 1, at_least: 0.5, building: "wall", placement: 1, part: "panel"), // the far one"#;
    folder.replace(yard::SHOT, "expect: [", &format!("expect: [\n        {own}"));
    let mut editor = Driver::open(folder.path("yard"));
    for (clicks, name) in [(&["Parts of wall", "panel"][..], "boards"), (&["wall"], "fence")] {
        editor.choose(clicks);
        editor.type_into("Name", name);
        editor.press(Modifiers::NONE, Key::Enter);
    }
    editor.choose(&["fence #0", "Delete"]);
    assert!(editor.shows("1 of their expectations"));
    editor.click("Save");
    let saved = folder.read(yard::SHOT);
    assert!(saved.contains(r#"building: "fence", placement: 0, part: "boards"), // the far one"#), "{saved}");
    assert!(!saved.contains("Collapses") && editor.problems().is_empty());

    editor.choose(&["fence", "Delete"]);
    assert_eq!((editor.state().session.document().expectations(), editor.problems()), (2, vec![]));
}
