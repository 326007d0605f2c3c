use crate::support::driver::Driver;
use crate::support::yard;
use topple::editor::DeviceLoss;
use topple::picture::{Preset, Settings, frame_cost};
use topple_sim::design::Rule;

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
