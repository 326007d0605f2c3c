use crate::support::cli::Folder;
use crate::support::driver::Driver;
use crate::support::{beam, yard};

/// The beam, of a material that bears it.
fn sound_beam() -> Folder {
    let folder = beam::folder();
    folder.replace(beam::BEAM, r#""concrete""#, r#""reinforced concrete""#);
    folder
}

#[test]
fn hovering_with_the_remove_tool_says_what_would_fall_and_a_click_fells_that() {
    let folder = sound_beam();
    let mut editor = Driver::open(folder.path("site"));
    editor.click("Remove");
    editor.type_number("Radius", 0.2);
    for (x, words) in [(5.75, "Nothing else would fall"), (2.25, "7 more would fall: 41.2%")] {
        editor.hover_at([x, 2.25, 0.25]);
        editor.wait_until(words, |editor| editor.shows(words));
    }
    assert!(editor.building().is_intact());
    editor.click_at([2.25, 2.25, 0.25]);
    editor.wait_until("it falls", |editor| editor.building().standing() < 1.0);
    assert!((editor.fixed() - 9.0 / 17.0).abs() < 1e-4);
}

#[test]
fn a_click_tells_what_holds_a_piece_up_or_why_it_fell() {
    let folder = beam::folder();
    let mut editor = Driver::open(folder.path("site"));
    editor.click("Select");
    editor.click_at([2.25, 2.25, 0.25]);
    assert!(editor.shows("What holds it up") && editor.shows("5 bonds lead to an anchor, through arm, post."));

    for _ in 0..4 {
        editor.click("Step");
    }
    editor.click_at([3.25, 2.25, 0.25]);
    for words in ["Why it fell", "MPa of tension, against a strength of 3", "12 chunks had no path"] {
        assert!(editor.shows(words), "no `{words}` in {:?}", editor.texts());
    }
    assert!(!editor.shows("What holds it up"));
}

#[test]
fn strengthen_clears_the_warning_and_the_building_stands() {
    let folder = beam::folder();
    let mut editor = Driver::open(folder.path("site"));
    editor.click("Problems (1)");
    assert!(editor.shows("will not stand untouched"), "{:?}", editor.texts());
    editor.click("Strengthen");
    editor.wait_until("the warning goes", |editor| !editor.shows("will not stand") && !editor.shows("Problems (1)"));
    editor.click("Play");
    editor.run_for(1.0);
    assert_eq!(editor.building().standing(), 1.0);
}

#[test]
fn strengthen_changes_no_other_building_of_the_same_material() {
    let folder = beam::folder();
    let (name, text) = folder.files("site/buildings").pop_first().unwrap();
    folder.write("site/buildings/twin.ron", text);
    let mut before = folder.files("site");
    let mut editor = Driver::open(folder.path("site"));
    let twin = |editor: &Driver| editor.state().run.scene.buildings[&"twin".into()].tuning.clone();
    let shared = twin(&editor);
    editor.apply(topple::editor::state::Action::Select(topple::project::document::Item::Building(
        editor.building().name().clone(),
    )));
    editor.settle();
    editor.choose(&["Strengthen", "Save"]);
    assert_eq!(twin(&editor), shared);
    let own = format!("buildings/{name}");
    assert!(folder.read(&format!("site/{own}")).contains("tension"));
    before.insert(own.clone(), folder.files("site")[&own].clone());
    assert!(folder.files("site") == before);
}

#[test]
fn the_stress_overlay_follows_the_anchor_brush() {
    let folder = beam::folder();
    let mut editor = Driver::open(folder.path("site"));
    editor.click("Stress utilisation");
    editor.wait_until("the root is read", |editor| editor.shows("170%"));
    editor.click("Paint anchors");
    editor.type_number("Radius", 0.2);
    editor.click_at([2.75, 2.25, 0.25]);
    // Half the overhang bends a quarter as much.
    editor.wait_until("the new root is read", |editor| editor.shows("42%") && !editor.shows("170%"));
}

#[test]
fn the_support_brush_changes_what_a_storey_counts() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let count = |editor: &Driver| editor.building().storeys().map(|storey| storey.count.original).sum::<f32>();
    assert_eq!(count(&editor), 48.0 * 1.5);
    editor.click("Paint support");
    editor.type_number("Radius", 0.2);
    editor.type_number("Support value", 10.0);
    editor.click_at([0.25, 1.25, 0.15]);
    assert_eq!(count(&editor), 47.0 * 1.5 + 10.0);
}

#[test]
fn a_storey_can_be_given_a_margin_of_its_own() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let limit = |editor: &Driver| editor.building().storeys().next().and_then(|storey| storey.area.fails_under);
    assert_eq!(limit(&editor), Some(0.1));
    // With no tool's numbers above them, the storeys are in view.
    editor.choose(&["Select", "Storey 1"]);
    editor.type_number("Own margin", 2.0);
    assert_eq!(limit(&editor), Some(0.5));
    editor.press(egui::Modifiers::COMMAND, egui::Key::S);
    let saved = folder.read(yard::WALL);
    assert!(saved.contains("storey: 1, margin: 2.0") && saved.contains("Margin(margin: 10.0)"), "{saved}");
}
