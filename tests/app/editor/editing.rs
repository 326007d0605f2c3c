use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers, PointerButton, vec2};
use topple_sim::design::Rule;

fn break_speed(editor: &Driver, material: &str) -> f32 {
    let library = editor.state().session.document().library().expect("good materials");
    library.get(&material.into()).expect(material).physical.break_speed
}

#[test]
fn each_gesture_is_one_undo_entry() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let look = |editor: &Driver| (editor.anchors(), editor.building().rules().to_vec());
    let mut looks = vec![look(&editor)];

    editor.click("Paint anchors");
    for height in [1.25, 2.25] {
        editor.drag_across([-1.25, height, 0.15], [1.25, height, 0.15]);
        looks.push(look(&editor));
    }
    let field = editor.rect_of("Margin").center();
    editor.drag(PointerButton::Primary, Modifiers::NONE, field, field - vec2(60.0, 0.0));
    looks.push(look(&editor));
    assert!(looks.windows(2).all(|pair| pair[0] != pair[1]), "{looks:?}");

    for earlier in looks.iter().rev().skip(1) {
        editor.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(look(&editor), *earlier);
    }
    assert_eq!(editor.state().session.history().undo_name(), None);
    for later in &looks[1..] {
        editor.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
        assert_eq!(look(&editor), *later);
    }
}

#[test]
fn a_wall_whose_anchors_are_erased_comes_loose() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("Erase anchors");
    editor.type_number("Radius", 0.2);
    editor.click_at([0.25, 0.25, 0.15]);
    assert_eq!(editor.anchors(), 7);

    editor.type_number("Radius", 0.9);
    editor.drag_across([-1.75, 0.25, 0.15], [1.75, 0.25, 0.15]);
    assert_eq!(editor.anchors(), 0);
    editor.click("Play");
    editor.wait_until("it comes loose", |editor| editor.fixed() == 0.0);
}

#[test]
fn paint_lands_under_the_pointer_on_a_moved_turned_and_scaled_building() {
    let folder = yard::folder();
    folder.replace(yard::PROJECT, r#""wall""#, r#""WALL", at: (10.0, 0.0, 0.0), yaw_degrees: 180.0, scale: 2.0"#);
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("Paint anchors");
    editor.click_at([12.5, 4.5, 0.3]);

    let building = editor.building();
    let anchors = building.archetype().chunks().iter().filter(|chunk| chunk.anchor);
    let centres = anchors.map(|chunk| building.pose().transform_point(chunk.solid.centre()));
    let painted: Vec<_> = centres.filter(|centre| centre.y > 1.0).collect();
    assert!(matches!(painted[..], [only] if only.distance([12.5, 4.5, 0.0].into()) < 0.01), "{painted:?}");
}

#[test]
fn a_layout_edit_cuts_the_part_again_in_the_exploded_view() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("Select");
    editor.click_at([0.25, 1.25, 0.15]);
    assert!(editor.shows("part of wall"));

    editor.click("Exploded view");
    editor.type_number("Cell", 1.0);
    assert_eq!(editor.building().archetype().chunks().len(), 12);
    editor.choose(&["Layout", "Whole"]);
    assert_eq!(editor.building().archetype().chunks().len(), 1);
    assert!(editor.state().view.is_exploded);
}

#[test]
fn entering_and_leaving_a_field_keeps_a_number_finer_than_it_shows() {
    let folder = yard::folder();
    folder.replace(yard::WALL, "margin: 10.0", "margin: 1.33333");
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("Margin");
    editor.press(Modifiers::NONE, Key::Enter);
    assert_eq!(editor.building().rules(), [Rule::Margin { margin: 1.33333 }]);
    assert!(!editor.shows("Unsaved edits"));
}

#[test]
fn a_number_may_be_typed_with_its_unit_and_nonsense_changes_nothing() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.click("concrete");
    for (typed, expected) in [("12.5 m/s", 12.5), ("fast", 12.5), ("NaN", 12.5), ("9,5", 9.5), ("1,000", 9.5)] {
        editor.type_into("Break speed", typed);
        editor.press(Modifiers::NONE, Key::Enter);
        assert_eq!(break_speed(&editor, "concrete"), expected, "after `{typed}`");
    }
}

#[test]
fn a_number_left_in_a_field_goes_to_the_material_that_it_was_typed_for() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let stone = break_speed(&editor, "stone");
    editor.click("concrete");
    editor.type_into("Break speed", "33");
    editor.click("stone");
    assert_eq!((break_speed(&editor, "concrete"), break_speed(&editor, "stone")), (33.0, stone));
}
