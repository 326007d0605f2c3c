use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers, PointerButton, vec2};
use image::RgbaImage;
use topple::editor::overlays::{Analyses, Overlay};

/// The share of the window's middle that differs. Only the building and the ground are there.
fn change(before: &RgbaImage, after: &RgbaImage) -> f32 {
    let (width, height) = before.dimensions();
    let middle = (width * 4 / 10..width / 2).flat_map(|x| (height * 3 / 10..height / 2).map(move |y| (x, y)));
    middle.clone().filter(|&at| before[at] != after[at]).count() as f32 / middle.count() as f32
}

#[test]
fn the_transport_plays_pauses_steps_and_resets() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let hash = |editor: &Driver| editor.state().run.destruction().hash();
    let baked = hash(&editor);
    assert_eq!(editor.steps(), 0);

    editor.click("Step");
    assert_eq!(editor.steps(), 1);
    editor.click("Play");
    editor.click_at([0.25, 1.25, 0.15]);
    editor.wait_until("the shot lands", |editor| editor.building().standing() < 1.0);

    editor.press(Modifiers::NONE, Key::Space);
    let paused = editor.steps();
    editor.settle();
    editor.press(Modifiers::NONE, Key::Period);
    assert_eq!(editor.steps(), paused + 1);
    assert_ne!(hash(&editor), baked);

    editor.click("Reset");
    assert_eq!((editor.steps(), hash(&editor)), (0, baked));
    assert!(!editor.state().session.has_unsaved_edits());
}

#[test]
fn the_camera_orbits_pans_zooms_and_frames_without_firing() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let camera = |editor: &Driver| editor.state().view.camera;
    let (framed, middle) = (camera(&editor), editor.rect_of("Viewport").center());

    editor.drag(PointerButton::Primary, Modifiers::NONE, middle, middle + vec2(80.0, 0.0));
    let orbited = camera(&editor);
    assert!(orbited.yaw_radians < framed.yaw_radians - 0.1);
    assert_eq!((orbited.target, orbited.distance), (framed.target, framed.distance));

    editor.drag(PointerButton::Primary, Modifiers::SHIFT, middle, middle + vec2(120.0, 0.0));
    assert!(editor.on_screen(framed.target.into()).distance(middle + vec2(120.0, 0.0)) < 5.0);
    assert_eq!(camera(&editor).yaw_radians, orbited.yaw_radians);

    editor.scroll(400.0);
    assert!(camera(&editor).distance < framed.distance * 0.7);

    editor.press(Modifiers::NONE, Key::F);
    let corners = [[-2.0, 0.0, 0.0], [2.0, 3.0, 0.0]].map(|corner| editor.on_screen(corner));
    assert!(corners[0].lerp(corners[1], 0.5).distance(middle) < 50.0, "{corners:?}");
    assert_eq!(editor.state().run.destruction().projectiles().count(), 0);
}

#[test]
fn each_overlay_colours_the_building_and_shows_its_legend() {
    let folder = yard::folder();
    let Some(mut editor) = Driver::open_rendered(folder.path("yard")) else { return };
    let plain = editor.picture();
    for &overlay in Overlay::all() {
        let destruction = editor.state().run.destruction();
        let legend = overlay.legend(destruction, &Analyses::finished(Some(overlay), destruction));
        assert!(!legend.keys.is_empty() && !editor.shows(&legend.note), "{overlay:?}");
        editor.click(overlay.title());
        editor.wait_until(overlay.title(), |editor| {
            editor.shows(&legend.note) && legend.keys.iter().all(|key| editor.shows(&key.name))
        });
        assert!(change(&plain, &editor.picture()) > 0.05, "{overlay:?}");
    }
    editor.click(Overlay::all().last().unwrap().title());
    assert_eq!(change(&plain, &editor.picture()), 0.0);
}

#[test]
fn the_exploded_view_parts_the_chunks_and_rests_the_tools() {
    let folder = yard::folder();
    let Some(mut editor) = Driver::open_rendered(folder.path("yard")) else { return };
    let whole = editor.picture();
    editor.click("Exploded view");
    editor.click_at([0.25, 1.25, 0.15]);
    assert!(change(&whole, &editor.picture()) > 0.2);
    assert_eq!(editor.steps(), 0, "a shot was fired");

    editor.click("Exploded view");
    editor.settle();
    assert_eq!(change(&whole, &editor.picture()), 0.0);
}

#[test]
fn zooming_keeps_what_is_under_the_pointer_in_place() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let (corner, distance) = ([1.5, 2.5, 0.15], editor.state().view.camera.distance);
    let before = editor.on_screen(corner);
    editor.scroll_at(before, 400.0);
    assert!(editor.on_screen(corner).distance(before) < 1.0 && editor.state().view.camera.distance < distance * 0.7);
}

#[test]
fn a_key_that_is_still_held_after_a_flight_chooses_no_tool() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    let (pos, before) = (editor.rect_of("Viewport").center(), editor.state().view.camera.target);
    let (tool, modifiers) = (editor.state().view.tool, Modifiers::NONE);
    let button = |pressed| egui::Event::PointerButton { pos, button: PointerButton::Secondary, pressed, modifiers };
    editor.harness.hover_at(pos);
    editor.harness.event(button(true));
    editor.harness.key_down(Key::E);
    editor.harness.event(button(false));
    editor.harness.key_down(Key::E);
    editor.harness.key_up(Key::E);
    editor.settle();
    assert!(editor.state().view.camera.target.y > before.y);
    assert_eq!(editor.state().view.tool, tool);
}
