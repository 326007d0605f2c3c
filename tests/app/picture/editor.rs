use crate::support::driver::Driver;
use crate::support::yard;
use egui::{Key, Modifiers};
use std::sync::Arc;
use topple::editor::DeviceLoss;
use topple::editor::state::Action;
use topple::picture::{Preset, Settings, frame_cost};
use topple_sim::capture::Playback;
use topple_sim::design::Rule;
use topple_sim::math::Vec3;
use topple_sim::{Destruction, Piece};

#[test]
fn a_lost_device_is_explained_and_loses_no_edit() {
    // The editor may be the first to notice, or egui may be, as it paints.
    for egui_paints in [false, true] {
        let folder = yard::folder();
        let Some(mut editor) = Driver::open_rendered(folder.path("yard")) else { return };
        editor.harness.state_mut().autosave_in(folder.path("autosave"));
        let device_loss = DeviceLoss::default();
        editor.harness.state_mut().report_device_loss_to(device_loss.clone());
        editor.type_number("Margin", 2.0);
        let autosave = folder.path("autosave");
        let ending = device_loss.catch(move || {
            // Only what is written from now on can be recovered.
            std::fs::remove_dir_all(autosave).unwrap();
            let device = editor.device.take().expect("a device");
            device.destroy();
            device.poll(wgpu::PollType::wait_indefinitely()).ok();
            if egui_paints {
                editor.harness.render().ok();
            }
            editor.harness.step();
            Ok(())
        });
        let message = format!("{:?}", ending.expect_err("the loss is reported"));
        assert!(message.contains("graphics device was lost") && message.contains("edits are kept"), "{message}");

        let mut editor = Driver::open_with_autosaves(folder.path("yard"), folder.path("autosave"));
        editor.click("Recover");
        assert_eq!(editor.building().rules(), [Rule::Margin { margin: 2.0 }]);
    }
}

#[test]
fn the_view_menu_sets_the_quality_and_a_still_picture_is_not_drawn_again() {
    let folder = yard::folder();
    let Some(mut editor) = Driver::open_rendered(folder.path("yard")) else { return };
    let low = frame_cost(&editor.harness.ctx).expect("a frame was timed");
    editor.settle();
    assert_eq!(frame_cost(&editor.harness.ctx), Some(low));

    editor.choose(&["View", "Camera shake"]);
    editor.choose(&["View", "Quality", "High"]);
    assert_eq!(
        Settings::of(&editor.harness.ctx),
        Settings { quality: Preset::High, shakes: false, ..Settings::default() }
    );
}

#[test]
fn gpu_debris_is_on_by_default_and_scrubs_replays_and_is_captured_as_it_was_seen() {
    let folder = yard::folder_of_voxels();
    let Some(mut editor) = Driver::open_rendered(folder.path("yard")) else { return };
    let centres = |destruction: &Destruction| -> Vec<Vec3> {
        let pieces = destruction.buildings().flat_map(|building| building.pieces());
        pieces.filter(Piece::is_cosmetic).map(|piece| piece.centre()).collect()
    };
    let farthest = |a: &[Vec3], b: &[Vec3]| {
        assert!(a.len() > 50 && a.len() == b.len(), "{} and {}", a.len(), b.len());
        a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
    };
    let seen_at = |editor: &mut Driver, step| {
        editor.apply(Action::ScrubTo(step));
        editor.wait_until("the world is there", |editor| editor.steps() == step && !editor.state().run.is_busy());
        centres(editor.state().run.destruction())
    };
    editor.play_to("blast", 70);
    let (flying, lying) = (seen_at(&mut editor, 70), seen_at(&mut editor, 300));
    let (hash, counters) = (editor.hash(), *editor.state().run.destruction().counters());
    assert_eq!((counters.gpu_pieces as usize, counters.cosmetic_moving), (lying.len(), 0));
    editor.press(Modifiers::NONE, Key::Num3);
    assert!(editor.shows("On the GPU"), "{:?}", editor.texts());

    // A recording keeps a course until the piece is 3 cm off it.
    assert!(farthest(&seen_at(&mut editor, 70), &flying) < 0.031);
    assert!(farthest(&seen_at(&mut editor, 300), &lying) < 0.001);
    let mut playback = Playback::new(Arc::new(editor.state().run.capture("blast".into())));
    while playback.step() {}
    assert!(farthest(&centres(playback.runner().destruction()), &lying) < 0.001);

    editor.choose(&["View", "Debris on the GPU"]);
    assert!(farthest(&seen_at(&mut editor, 300), &lying) > 0.1);
    assert_eq!((editor.hash(), editor.state().run.destruction().counters().gpu_pieces), (hash, 0));
}
