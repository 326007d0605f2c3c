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
    App "app"
    Arch "arch"
    Arrange "arrange"
    Beam "beam"
    Blast "blast"
    Bonds "bonds"
    Brush "brush"
    Build "build"
    Building "building"
    Chart "chart"
    Check "check"
    ChevronDown "chevron-down"
    ChevronRight "chevron-right"
    ChevronUp "chevron-up"
    Close "close"
    Column "column"
    Copy "copy"
    Cut "cut"
    Dice "dice"
    Door "door"
    Energy "energy"
    Erase "erase"
    Error "error"
    Explode "explode"
    Export "export"
    Eye "eye"
    Finer "finer"
    Fire "fire"
    Frame "frame"
    Hidden "hidden"
    History "history"
    Hole "hole"
    Home "home"
    Keyboard "keyboard"
    Kit "kit"
    Lock "lock"
    Lod "lod"
    Magnet "magnet"
    Material "material"
    Open "open"
    Outline "outline"
    Part "part"
    Pause "pause"
    Pin "pin"
    Play "play"
    Plus "plus"
    Pools "pools"
    Project "project"
    Radial "radial"
    Ray "ray"
    Record "record"
    Redo "redo"
    Remove "remove"
    Replay "replay"
    Reset "reset"
    Roof "roof"
    Room "room"
    Rough "rough"
    Save "save"
    Scenario "scenario"
    Seam "seam"
    Search "search"
    Section "section"
    Select "select"
    Shield "shield"
    Slab "slab"
    Stairs "stairs"
    Step "step"
    StepBack "step-back"
    Storey "storey"
    Strength "strength"
    Stress "stress"
    Support "support"
    Sweep "sweep"
    Terrain "terrain"
    Together "together"
    Tower "tower"
    Trash "trash"
    Undo "undo"
    Wall "wall"
    Warning "warning"
    WeakPoints "weak-points"
    Window "window"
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
