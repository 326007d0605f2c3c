//! The user's choices about picture and sound. They belong to the machine, so they are kept in egui's memory.

use serde::{Deserialize, Serialize};
use topple_render::Quality;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Preset {
    #[default]
    Automatic,
    Low,
    Medium,
    High,
}

impl Preset {
    const ALL: [(Self, &str); 4] = [
        (Self::Automatic, "Lowers effects and resolution while frames are slow, and sharpens a still picture"),
        (Self::Low, "No anti-aliasing, coarse shadows and few particles"),
        (Self::Medium, "Anti-aliasing, coarse shadows and half the particles"),
        (Self::High, "Anti-aliasing, fine shadows, ambient occlusion and every particle"),
    ];

    pub(super) fn quality(self) -> Option<Quality> {
        match self {
            Self::Automatic => None,
            Self::Low => Some(Quality::Low),
            Self::Medium => Some(Quality::Medium),
            Self::High => Some(Quality::High),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub quality: Preset,
    pub gpu_debris: bool,
    pub shakes: bool,
    pub sounds: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { quality: Preset::default(), gpu_debris: true, shakes: true, sounds: true }
    }
}

impl Settings {
    fn id() -> egui::Id {
        egui::Id::unique("picture and sound")
    }

    pub fn of(context: &egui::Context) -> Self {
        context.data_mut(|data| data.get_persisted(Self::id())).unwrap_or_default()
    }

    pub fn store(self, context: &egui::Context) {
        context.data_mut(|data| data.insert_persisted(Self::id(), self));
    }

    /// Adds the settings' items to a menu.
    pub fn menu(ui: &mut egui::Ui) {
        let mut settings = Self::of(ui.ctx());
        ui.menu_button("Quality", |ui| {
            for (preset, help) in Preset::ALL {
                ui.radio_value(&mut settings.quality, preset, format!("{preset:?}")).on_hover_text(help);
            }
        });
        ui.checkbox(&mut settings.gpu_debris, "Debris on the GPU").on_hover_text(
            "Small pieces collide and pile up. Without it they follow paths, and the run is otherwise the same",
        );
        ui.checkbox(&mut settings.shakes, "Camera shake")
            .on_hover_text("Heavy things shake the view, more so from near");
        let has_sound = cfg!(feature = "sound");
        let mut is_heard = settings.sounds && has_sound;
        let sound = ui.add_enabled(has_sound, egui::Checkbox::new(&mut is_heard, "Sound"));
        if sound.on_disabled_hover_text("This build has no sound. Run `cargo run --release --features sound`").changed()
        {
            settings.sounds = is_heard;
        }
        settings.store(ui.ctx());
    }
}
