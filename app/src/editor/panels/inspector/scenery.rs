//! A box, a model or a heightmap of the scenery.

use crate::editor::state::{Action, State};
use crate::editor::widgets::property::{Number, choice};
use crate::editor::widgets::row::{Row, hint};
use crate::project::document::SceneryIndex;
use crate::project::edits::{scenery, tidy};
use egui::Ui;
use topple_sim::design::{Scenery, UpAxis};
use topple_sim::limits::MAX_COORDINATE_METRES;
use topple_sim::math::Vec3;

pub fn show(ui: &mut Ui, state: &State, index: SceneryIndex, actions: &mut Vec<Action>) -> Option<()> {
    let original = state.session.document().project.get().scenery.get(index.0)?;
    let (name, mut edited) = (scenery::name(original), original.clone());
    super::title_with_buttons(ui, &name, "scenery", state, actions);
    super::name(ui, "What the outliner lists it by.", &name, state, actions);
    super::several::group(ui, state, actions);
    if let Some(file) = original.file() {
        Row::new("File").show_value(ui, file.to_string());
    }
    match &mut edited {
        Scenery::Box { min, max, rotation_degrees, .. } => {
            corners(ui, min, max, "Its size before it is turned.");
            rotation(ui, rotation_degrees);
        }
        Scenery::Heightmap { min, max, .. } => corners(ui, min, max, "Its y is the height from black to white."),
        Scenery::Model { scale, at, up, rotation_degrees, .. } => {
            *at = place(ui, "Where its origin is.", *at).unwrap_or(*at);
            rotation(ui, rotation_degrees);
            // The sign says that it is mirrored.
            let size = Number::new("Scale", "×", 0.0001..=1000.0, "The metres in one of the file's units.");
            *scale = size.show(ui, scale.abs()).map_or(*scale, |metres| metres.copysign(*scale));
            let axes = [UpAxis::Y, UpAxis::Z].map(|axis| (format!("{axis:?}"), axis));
            *up = choice(ui, "Up", "The file's axis that points up.", &format!("{up:?}"), axes).unwrap_or(*up);
        }
        _ => {}
    }
    super::several::mirror(ui, state, actions);
    hint(ui, "Scenery never breaks, and anchors the chunks that touch it.");
    if edited != *original {
        actions
            .push(state.edit(format!("changing {name}"), |document| document.project.edit().scenery[index.0] = edited));
    }
    Some(())
}

fn place(ui: &mut Ui, help: &str, at: Vec3) -> Option<Vec3> {
    Number::new("Place", "m", -MAX_COORDINATE_METRES..=MAX_COORDINATE_METRES, help).show_vector(ui, at)
}

fn corners(ui: &mut Ui, min: &mut Vec3, max: &mut Vec3, size_help: &str) {
    let (foot, size) = (min.midpoint(*max).with_y(min.y), *max - *min);
    let moved = place(ui, "The middle of its underside.", foot);
    let resized = Number::new("Size", "m", 0.01..=MAX_COORDINATE_METRES, size_help).show_vector(ui, size);
    if moved.is_some() || resized.is_some() {
        let size = resized.unwrap_or(size);
        *min = (moved.unwrap_or(foot) - size.with_y(0.0) / 2.0).map(tidy);
        *max = (*min + size).map(tidy);
    }
}

fn rotation(ui: &mut Ui, degrees: &mut Vec3) {
    let turn = Number::new("Turn", "°", -360.0..=360.0, "It turns about x, then z and then y.");
    *degrees = turn.show_vector(ui, *degrees).unwrap_or(*degrees);
}
