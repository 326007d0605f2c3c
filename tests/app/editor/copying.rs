//! Openings, strokes and pieces of a model, each copied without what holds it.

use super::model_parts::{shop, volume_of};
use super::several::{entries, is_open, open, selected, terrace};
use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Event, Modifiers, PointerButton};

#[test]
fn a_window_is_named_and_pasted_into_a_wall_of_another_project() {
    let (from, to) = (terrace(), yard::folder());
    let mut editor = open(&from);
    editor.click_at([0.0, 1.5, 0.0]);
    editor.enter("Name", "hatch");
    let text = editor.copy();
    assert!(text.contains("hatch") && !text.contains("Wall("), "{text}");

    let mut editor = Driver::open(to.path("yard"));
    editor.paste(&text);
    assert!(editor.shows("select a wall") && entries(&editor).is_empty(), "{:?}", editor.texts());
    editor.choose(&["Parts of wall", "panel"]);
    editor.paste(&text);
    assert_eq!((editor.value_of("Name"), editor.problems()), ("hatch".into(), vec![]));
    editor.paste(&text);
    let panes = editor.building().archetype().chunks().iter().filter(|chunk| chunk.is_pane());
    assert_eq!(panes.map(|pane| (pane.solid.centre().x * 10.0).round()).collect::<Vec<_>>(), [10.0, -4.0]);
    editor.click("Save");
    assert!(to.read(yard::WALL).contains("name: \"hatch\""));
}

#[test]
fn a_door_is_cut_and_pasted_back() {
    let folder = terrace();
    let mut editor = open(&folder);
    editor.click_at([-2.0, 1.0, 0.0]);
    let text = editor.copy();
    editor.harness.event(Event::Cut);
    editor.settle();
    assert!(!is_open(&editor, -2.0));
    editor.paste(&text);
    assert!(is_open(&editor, -2.0));
}

#[test]
fn a_stroke_is_pasted_onto_another_part() {
    let folder = terrace();
    let mut editor = open(&folder);
    editor.choose(&["Parts of wall", "tall", "Anchored", "anchors on tall"]);
    let text = editor.copy();
    assert!(!text.contains("Box("), "{text}");
    editor.click("short");
    editor.paste(&text);
    assert_eq!((editor.value_of("Name"), editor.design("wall").parts.len()), ("anchors on short".into(), 4));
    let archetype = editor.building().archetype();
    assert!(archetype.chunks().iter().filter(|chunk| chunk.solid.centre().x < -4.0).all(|chunk| chunk.anchor));
}

#[test]
fn pieces_of_a_model_are_duplicated_and_dragged_to_another_building_without_the_rest() {
    let (folder, mut editor) = shop();
    let shed = r#"(parts: [(name: "pad", shape: Box(min: (0, 0, 0), max: (1, 1, 1)), material: "stone")])"#;
    folder.write("yard/buildings/shed.ron", shed);
    editor.wait_until("the shed is read", |editor| editor.state().run.scene.buildings.len() == 2);
    editor.click_at([1.4, 0.4, 1.8]);
    editor.choose(&["Make it a part", "Material", "wood", "Duplicate"]);
    assert_eq!(selected(&editor), ["Bin 2"]);
    assert_eq!(["wood", "concrete"].map(|material| volume_of(&editor, material)), [1.02, 3.6]);

    editor.choose(&["Delete", "Parts of wall", "Bin"]);
    editor.drag(
        PointerButton::Primary,
        Modifiers::NONE,
        editor.rect_of("Bin").center(),
        editor.rect_of("shed").center(),
    );
    assert_eq!(["wood", "concrete"].map(|material| volume_of(&editor, material)), [0.0, 3.6]);
    let shed = editor.state().run.scene.buildings[&"shed".into()].archetype.volume();
    assert!((shed - 1.512).abs() < 0.005, "{shed}");
    assert!(editor.problems().iter().all(|problem| problem.contains("no material file")), "{:?}", editor.problems());
}
