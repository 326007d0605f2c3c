//! The front, side and top views, which have no perspective.

use super::several::{open, selected, terrace};
use egui::{Event, Key, Modifiers, PointerButton, vec2};

#[test]
fn a_standard_view_has_no_perspective_until_the_camera_orbits_or_flies() {
    let folder = terrace();
    let mut editor = open(&folder);
    for (view, behind) in
        [("Front view", [1.0, 1.0, -2.0]), ("Side view", [-2.0, 1.0, 1.0]), ("Top view", [1.0, -2.0, 1.0])]
    {
        editor.choose(&["View", view]);
        assert!(editor.on_screen([1.0; 3]).distance(editor.on_screen(behind)) < 0.01, "{view}");
    }
    let (middle, corner) = (editor.rect_of("Viewport").center(), [2.0, 3.0, 0.0]);
    editor.drag(PointerButton::Secondary, Modifiers::SHIFT, middle, middle + vec2(30.0, 0.0));
    let before = editor.on_screen(corner);
    editor.scroll_at(before, 200.0);
    assert!(editor.state().view.camera.is_orthographic && editor.on_screen(corner).distance(before) < 1.0);

    editor.drag(PointerButton::Secondary, Modifiers::NONE, middle, middle + vec2(30.0, -30.0));
    assert!(!editor.state().view.camera.is_orthographic);
    editor.choose(&["View", "Front view"]);
    editor.hover_at([0.0, 1.0, 0.0]);
    editor.press(Modifiers::NONE, Key::ArrowUp);
    assert!(!editor.state().view.camera.is_orthographic);
}

#[test]
fn a_click_the_gizmo_and_a_box_work_from_the_front_the_side_and_the_top() {
    let folder = terrace();
    let mut editor = open(&folder);
    let mut middle = [4.25, 1.0, 2.25];
    for (view, handle, axis) in [
        ("Front view", "Move on the level", 0),
        ("Front view", "Move along y", 1),
        ("Side view", "Move on the level", 2),
        ("Top view", "Move along z", 2),
        ("Top view", "Move on the level", 0),
    ] {
        editor.choose(&["View", view]);
        editor.click_at([0.0, 4.5, -1.5]);
        assert_eq!(selected(&editor), [""; 0], "{view}");
        editor.click_at(middle);
        assert_eq!(selected(&editor), ["tall"], "{view}");
        let from = middle;
        middle[axis] += if axis == 0 { -0.5 } else { 0.5 };
        editor.drag_handle(handle, from, middle);
        assert_eq!(editor.design("wall").parts[2].pivot().to_array(), middle, "{view}: {handle}");
    }
    let [from, to] = [[-2.0, 0.0, 0.6], [-4.6, 0.0, 2.0]].map(|corner| editor.on_screen(corner));
    editor.drag(PointerButton::Primary, Modifiers::NONE, from, to);
    assert_eq!(selected(&editor), ["short"]);
}

#[test]
fn what_is_drawn_from_the_front_is_where_it_is_picked() {
    let folder = terrace();
    folder.write(
        crate::support::yard::MATERIALS,
        r#"(materials: {"adobe": (), "wood": (color: (255, 0, 0), pattern: Plain)})"#,
    );
    let Some(mut editor) = crate::support::driver::Driver::open_rendered(folder.path("yard")) else { return };
    editor.scroll(-150.0);
    editor.choose(&["View", "Front view"]);
    let picture = editor.picture();
    let is_red = |x: f32, y: f32| {
        let at = editor.on_screen([x, y, -30.0]) * editor.harness.ctx.pixels_per_point();
        let [red, green, ..] = picture[(at.x as u32, at.y as u32)].0;
        red > 150 && green < 60
    };
    assert_eq!([is_red(4.1, 1.9), is_red(4.4, 0.1)], [true; 2]);
    assert_eq!([is_red(3.9, 1.0), is_red(4.6, 1.0), is_red(4.25, 2.1), is_red(4.25, -0.1)], [false; 4]);
}

#[test]
fn a_view_s_key_is_heeded_in_a_frame_that_also_zooms() {
    let folder = terrace();
    let mut editor = open(&folder);
    let key =
        Event::Key { key: Key::Num1, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::ALT };
    let distance = editor.state().view.camera.distance;
    editor.harness.input_mut().events.extend([Event::Zoom(1.5), key]);
    editor.settle();
    let camera = editor.state().view.camera;
    assert!(camera.is_orthographic && camera.distance < distance, "{camera:?}");
}
