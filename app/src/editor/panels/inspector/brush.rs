//! The numbers of a brush, for the tool that paints it and for a stroke of it.

use crate::editor::widgets::property::Number;
use egui::Ui;
use topple_sim::design::Brush;

pub fn support(ui: &mut Ui, value: &mut f32) {
    let help = "Where brick is 1. Raise it to make a storey depend on these chunks.";
    Number::new("Support value", "", 0.0..=1000.0, help).edit(ui, value);
}

pub fn strength(ui: &mut Ui, factor: &mut f32) {
    let help = "Raise it to make the chunks take more. At 1 it takes strength and unbreakable paint off.";
    Number::new("Strength", "×", 0.01..=100.0, help).edit(ui, factor);
}

pub fn show(ui: &mut Ui, brush: &mut Brush) {
    match brush {
        Brush::Support { value } => support(ui, value),
        Brush::Strength { factor } => strength(ui, factor),
        Brush::Finer { pieces } => {
            Number::new("Pieces", "", 1.0..=32.0, "Raise it to cut each chunk into more.").edit_count(ui, pieces)
        }
        Brush::Denser { times, falloff } => {
            Number::new("Density", "×", 1.0..=64.0, "Raise it for finer debris at more cost.").edit(ui, times);
            Number::new("Falloff", "", 0.0..=1.0, "Raise it to fade out over more of the radius.").edit(ui, falloff);
        }
        Brush::Radial { spokes, rings, .. } => {
            Number::new("Spokes", "", 4.0..=64.0, "Raise it for narrower wedges.").edit_count(ui, spokes);
            Number::new("Rings", "", 1.0..=32.0, "Raise it for shorter wedges.").edit_count(ui, rings);
        }
        Brush::Cluster { pieces, .. } => {
            Number::new("Pieces", "", 2.0..=400.0, "Raise it for smaller chunks.").edit_count(ui, pieces)
        }
        Brush::Cut { slices, spacing, tilt_degrees, .. } => {
            Number::new("Slices", "", 1.0..=200.0, "Raise it for more cuts, side by side.").edit_count(ui, slices);
            Number::new("Spacing", "m", 0.02..=1000.0, "Raise it to set the cuts farther apart.").edit(ui, spacing);
            Number::new("Random tilt", "°", 0.0..=45.0, "Raise it for less even slices.").edit(ui, tilt_degrees);
        }
        Brush::Rough { depth } => {
            Number::new("Depth", "m", 0.02..=0.3, "Raise it for more jagged edges.").edit(ui, depth)
        }
        _ => {}
    }
}
