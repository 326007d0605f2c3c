//! Our own icons, built into the program.

use super::theme::ICON;
use egui::{Color32, Image, ImageSource, include_image};

macro_rules! icons {
    ($($name:ident $file:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Icon {
            $($name,)*
        }

        impl Icon {
            fn source(self) -> ImageSource<'static> {
                match self {
                    $(Self::$name => include_image!(concat!(env!("CARGO_MANIFEST_DIR"), "/icons/", $file, ".svg")),)*
                }
            }
        }
    };
}

icons! {
    Anchor "anchor"
    Blast "blast"
    Bonds "bonds"
    Building "building"
    Chart "chart"
    Check "check"
    ChevronDown "chevron-down"
    ChevronRight "chevron-right"
    Close "close"
    Dice "dice"
    Energy "energy"
    Erase "erase"
    Error "error"
    Explode "explode"
    Export "export"
    Eye "eye"
    Fire "fire"
    Frame "frame"
    Lod "lod"
    Material "material"
    Open "open"
    Part "part"
    Pause "pause"
    Play "play"
    Pools "pools"
    Project "project"
    Ray "ray"
    Record "record"
    Redo "redo"
    Remove "remove"
    Reset "reset"
    Save "save"
    Scenario "scenario"
    Select "select"
    Step "step"
    Stress "stress"
    Support "support"
    Sweep "sweep"
    Undo "undo"
    Warning "warning"
    WeakPoints "weak-points"
}

impl Icon {
    pub fn image(self, color: Color32) -> Image<'static> {
        Image::new(self.source()).fit_to_exact_size(egui::Vec2::splat(ICON)).tint(color)
    }
}

/// The application's icon, for the window.
pub fn application() -> Option<egui::IconData> {
    let svg = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/icons/app.svg"));
    let image = egui_extras::image::load_svg_bytes(svg, &Default::default()).ok()?;
    let rgba = image.pixels().iter().flat_map(Color32::to_srgba_unmultiplied).collect();
    Some(egui::IconData { rgba, width: image.width() as u32, height: image.height() as u32 })
}
