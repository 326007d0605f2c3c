//! Connects `topple-view` to the editor: the egui texture, the overlays, the user's settings and the sound.

mod adaptive_quality;
mod annotate;
mod overlays;
mod screen;
mod settings;
#[cfg(any(feature = "sound", test))]
mod sound;

pub use annotate::annotate;
pub use overlays::ShownOverlays;
pub use screen::{Screen, device_loss, frame_cost};
pub use settings::{Preset, Settings};
pub use topple_view::{DrawRequest, Effects, Highlight, Outlined, Prop, Section, Which, bounds_of, framing};
