//! The kind and sizes of a layout, for a material or a part.

use crate::editor::widgets::property::{Change, Number, choice};
use egui::Ui;
use std::mem::discriminant;
use topple_sim::design::Layout;

const KINDS: [(&str, Layout); 7] = [
    ("Whole", Layout::Whole),
    ("Grid", Layout::Grid { cell: 0.5 }),
    ("Voronoi", Layout::VORONOI),
    ("Bricks", Layout::BRICKS),
    ("Splinters", Layout::SPLINTERS),
    ("Pane", Layout::PANE),
    ("Voxels", Layout::VOXELS),
];

/// Shows the list of kinds alone. `inherited` names what the layout goes back to, if it is set here.
pub fn kinds(ui: &mut Ui, current: &str, inherited: Option<&str>) -> Option<Change<Layout>> {
    let kinds = KINDS.map(|(name, layout)| (name.to_owned(), Change::Set(layout)));
    let options = kinds.into_iter().chain(inherited.map(|name| (name.to_owned(), Change::Revert)));
    choice(ui, "Layout", "How it is cut into chunks. The exploded view shows the result.", current, options)
}

/// Shows a layout's kind and its sizes.
pub fn show(ui: &mut Ui, layout: Layout, inherited: Option<&str>) -> Option<Change<Layout>> {
    let kind = KINDS.iter().find(|(_, kind)| discriminant(kind) == discriminant(&layout)).map_or("", |(name, _)| name);
    let chosen = kinds(ui, kind, inherited);

    let mut edited = layout;
    let mut number = |value: &mut f32, name, unit, range, help| Number::new(name, unit, range, help).edit(ui, value);
    let sizes = || 0.02..=100.0;
    match &mut edited {
        Layout::Grid { cell } => number(cell, "Cell", "m", sizes(), "Raise it for fewer, larger boxes."),
        Layout::Voxels { cell } => number(cell, "Voxel", "m", sizes(), "Raise it for fewer, larger voxels."),
        Layout::Voronoi { cell, unevenness } => {
            number(cell, "Cell", "m", sizes(), "Raise it for fewer, larger cells.");
            number(unevenness, "Unevenness", "", 0.0..=1.0, "Raise it to mix fine and coarse patches.");
        }
        Layout::Bricks { length, height } => {
            number(length, "Brick length", "m", sizes(), "Raise it for fewer, longer bricks.");
            number(height, "Course height", "m", sizes(), "Raise it for fewer courses.");
        }
        Layout::Splinters { width, stretch } => {
            number(width, "Width", "m", sizes(), "Raise it for fewer, wider planks.");
            number(stretch, "Stretch", "×", 1.0..=100.0, "Raise it for longer planks.");
        }
        Layout::Pane { shards_per_m2 } => {
            number(shards_per_m2, "Shards", "/m²", 0.1..=1000.0, "Raise it for more, smaller shards.")
        }
        _ => {}
    }
    chosen.or((edited != layout).then_some(Change::Set(edited)))
}
