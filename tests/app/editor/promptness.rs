//! An edit shows in the frame after the one that made it, and so before its bake.

use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Event, Key, Modifiers, PointerButton};
use std::sync::Arc;

/// Plays some input in one frame, draws one more, and checks that no bake has come in since.
fn one_frame_after(editor: &mut Driver, events: impl IntoIterator<Item = Event>) {
    let (baked, edits) = (editor.building().archetype().clone(), editor.state().session.revision());
    editor.harness.input_mut().events.extend(events);
    editor.harness.step();
    assert!(editor.state().session.revision() > edits, "the input made no edit");
    editor.harness.step();
    assert!(editor.state().session.is_baking() && Arc::ptr_eq(&baked, editor.building().archetype()));
}

fn enter_key() -> Event {
    Event::Key { key: Key::Enter, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE }
}

/// Returns the colour that the last frame has at a point of the world.
fn color_at(editor: &mut Driver, point: [f32; 3]) -> [u8; 4] {
    let at = editor.on_screen(point) * editor.harness.ctx.pixels_per_point();
    editor.harness.render().expect("a frame")[(at.x as u32, at.y as u32)].0
}

#[test]
fn a_new_colour_is_drawn_one_frame_later_just_as_its_bake_draws_it() {
    let folder = yard::folder();
    let Some(mut editor) = Driver::open_rendered(folder.path("yard")) else { return };
    editor.click("concrete");
    editor.type_into("Colour", "#FF0000");
    one_frame_after(&mut editor, [enter_key()]);
    let prompt @ [red, green, ..] = color_at(&mut editor, [0.25, 1.25, 0.15]);
    assert!(red > 150 && green < 60, "{prompt:?}");
    editor.settle();
    assert_eq!(color_at(&mut editor, [0.25, 1.25, 0.15]), prompt);
}

#[test]
fn paint_is_drawn_one_frame_later() {
    let folder = yard::folder();
    let Some(mut editor) = Driver::open_rendered(folder.path("yard")) else { return };
    let point = [0.25, 2.25, 0.15];
    editor.click("Paint anchors");
    editor.hover_at(point);
    let (pos, before) = (editor.on_screen(point), color_at(&mut editor, point));
    let button =
        |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
    one_frame_after(&mut editor, [button(true), button(false)]);
    let prompt = color_at(&mut editor, point);
    editor.settle();
    assert!(prompt != before && prompt == color_at(&mut editor, point), "{before:?} and {prompt:?}");
}

#[test]
fn the_gizmo_of_a_part_that_is_moved_is_in_its_new_place_one_frame_later() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["Parts of wall", "panel"]);
    editor.type_into("Place x", "-1");
    one_frame_after(&mut editor, [enter_key()]);
    assert!(editor.rect_of("Move on the level").center().distance(editor.on_screen([1.0, 1.5, 0.0])) < 1.0);
}

#[test]
fn a_part_that_is_moved_is_drawn_as_a_box_one_frame_later_until_its_bake_comes() {
    let folder = yard::folder();
    let Some(mut editor) = Driver::open_rendered(folder.path("yard")) else { return };
    let has_blue_edge = |editor: &mut Driver| {
        let at = editor.on_screen([-1.0, 2.25, 0.15]) * editor.harness.ctx.pixels_per_point();
        let frame = editor.harness.render().expect("a frame");
        let is_blue = |[red, _, blue, _]: [u8; 4]| i32::from(blue) - i32::from(red) > 100;
        (at.x as u32 - 2..at.x as u32 + 3).any(|x| is_blue(frame[(x, at.y as u32)].0))
    };
    editor.choose(&["Parts of wall", "panel"]);
    assert!(!has_blue_edge(&mut editor));
    editor.type_into("Place x", "-1");
    one_frame_after(&mut editor, [enter_key()]);
    assert!(has_blue_edge(&mut editor));
}
